//! Helpers for local matches, shared by the tests and the benchmark.

use std::sync::Arc;

use luamino_bot::{Bot, Skill};
use luamino_script::{Game, Input, Sources, parse_moves};
use luamino_testkit::{builtin_sources, variant_sources};
use luamino_versus::{Board, Controller, DisplayName, Match, Participant, SharedStart};

/// The `bomb` action sends a garbage row, which is inserted on receipt. `state.heard` logs each event with its tick.
pub(crate) const GARBAGE_ROW_SCRIPT: &str = r##"
rules.state.heard = ""
local function note(game, text) game.state.heard = game.state.heard .. text .. "@" .. game.tick .. " " end
rules.actions.bomb = { keys = { "b" }, run = function(game) game:send("test:row", { hole = game.seat }) end }
rules:on("test:row", function(game, row)
  note(game, "row" .. row.from)
  game.field:push(("#"):rep(row.hole - 1) .. "." .. ("#"):rep(10 - row.hole))
end)
rules:on("rival_out", function(game, out) note(game, "out" .. out.seat) end)
"##;

pub(crate) fn build_test_rules(edits: &str) -> Arc<dyn Sources> {
    variant_sources("default", &format!("{GARBAGE_ROW_SCRIPT}\n{edits}"))
}

pub(crate) fn start_match(rulesets: Vec<Arc<dyn Sources>>, shared_start: SharedStart) -> Match {
    let to_participant = |sources| Participant {
        name: DisplayName::new("Seat"),
        game: Game::load(sources).unwrap(),
        board: None,
    };
    Match::start(
        rulesets.into_iter().map(to_participant).collect(),
        shared_start,
    )
    .unwrap()
}

pub(crate) fn start_test_match(seat_count: usize, edits: &str) -> Match {
    start_match(
        vec![build_test_rules(edits); seat_count],
        SharedStart::from_seed(1),
    )
}

/// The built-in bot as a controller that panics on a script error.
pub(crate) struct TestBot(pub Bot);

impl Controller for TestBot {
    fn poll_inputs(&mut self, board: &Board) -> Vec<Input> {
        self.0.next_inputs(board.game()).unwrap().collect()
    }
}

/// Plays a match of two built-in `rulesets` to its end, with a bot of `level` in each seat.
pub(crate) fn play_bot_match(rulesets: [&str; 2], level: usize, seed: u64) -> Match {
    let mut match_state = start_match(
        rulesets.map(builtin_sources).into(),
        SharedStart::from_seed(seed),
    );
    let skill = Skill::LEVELS[level - 1].with_node_budget(Skill::DEFAULT_NODE_BUDGET);
    let mut bots = [0, 1].map(|seat| TestBot(Bot::with_skill(2 * seed + seat, skill)));
    while match_state.result().is_none() {
        for (seat, bot) in bots.iter_mut().enumerate() {
            match_state.poll_controller(seat, bot);
        }
        match_state.tick();
    }
    match_state
}

pub(crate) fn play_moves(match_state: &mut Match, seat: usize, moves: &str) {
    for step in parse_moves(match_state.boards()[seat].game().rules(), moves).unwrap() {
        for input in step.to_inputs() {
            match_state.apply_input(seat, input);
        }
    }
}

pub(crate) fn run_ticks(match_state: &mut Match, tick_count: u32) {
    for _ in 0..tick_count {
        match_state.tick();
    }
}

pub(crate) fn get_received_events(match_state: &Match, seat: usize) -> String {
    let state = match_state.boards()[seat].game().copy_state().unwrap();
    state.get("heard").to_string().trim().into()
}

/// Returns `None` if the match is in progress, `Some(None)` for a draw, and otherwise the winning seat.
pub(crate) fn get_winner(match_state: &Match) -> Option<Option<usize>> {
    match_state.result().map(|result| result.winner)
}

/// Formats the observable state of a match, so that two matches can be compared.
pub(crate) fn format_match_state(match_state: &Match) -> String {
    let mut text = format!("{:?}", match_state.result());
    for board in match_state.boards() {
        let engine = board.game().engine();
        let stats = (
            board.clock(),
            engine.ticks(),
            engine.score,
            engine.outcome(),
            engine.piece(),
        );
        text += &format!(
            "\n{stats:?} {:?} {:?}",
            engine.field().to_picture_rows(),
            board.game().copy_state()
        );
    }
    text
}
