//! Helpers that start variant games and let the bot play them.

use luamino_bot::{Bot, EndReason, GameResult, Skill, play_game};
use luamino_script::{Game, Input, StartOptions};
use luamino_testkit::{start_game, variant_sources};

/// Lua edits that remove the custom actions of the `default` ruleset.
pub(crate) const REMOVE_CUSTOM_ACTIONS: &str =
    "rules.actions.bomb, rules.actions.change = nil, nil\n";

/// Starts the built-in ruleset `base` with the Lua code `edits` applied.
pub(crate) fn start_variant(base: &str, edits: &str) -> Game {
    start_game(variant_sources(base, edits), &StartOptions::default())
}

/// Starts a variant of `base` with the piece queue `pieces` and the field diagram `board`.
pub(crate) fn start_with_board(base: &str, edits: &str, pieces: &str, board: &str) -> Game {
    start_game(
        variant_sources(base, edits),
        &StartOptions {
            seed: 0,
            pieces: pieces.into(),
            board: Some(board.into()),
            ..StartOptions::default()
        },
    )
}

/// Returns a diagram of `row_count` rows that no piece can complete, because each has two covered holes.
pub(crate) fn create_garbage_rows(row_count: usize) -> String {
    ["#.####.###\n", "###.####.#\n"]
        .into_iter()
        .cycle()
        .take(row_count)
        .collect()
}

/// Plays up to `piece_count` pieces with the quick node budget.
#[track_caller]
pub(crate) fn play_pieces(game: &mut Game, piece_count: u64) -> GameResult {
    play_with_budget(game, piece_count, Skill::QUICK_NODE_BUDGET)
}

/// Plays up to `piece_count` pieces with `node_budget`, and asserts that no script failed.
#[track_caller]
pub(crate) fn play_with_budget(game: &mut Game, piece_count: u64, node_budget: u64) -> GameResult {
    let mut bot = Bot::with_skill(0, Skill::PERFECT.with_node_budget(node_budget));
    let result = play_game(game, &mut bot, piece_count).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(result.rollout_error, None);
    result
}

/// Asserts that the bot places `piece_count` pieces and clears at least one line per four pieces.
#[track_caller]
pub(crate) fn assert_survives(game: &mut Game, piece_count: u64) -> GameResult {
    let result = play_pieces(game, piece_count);
    assert_eq!(result.end_reason, EndReason::PieceLimit, "{result:?}");
    assert!(result.lines * 4 >= piece_count, "{result:?}");
    result
}

pub(crate) fn read_state_number(game: &Game, key: &str) -> f64 {
    game.copy_state().unwrap().get(key).as_number().unwrap()
}

pub(crate) fn count_presses(game: &Game, result: &GameResult, action: &str) -> u64 {
    result.action_counts[game.rules().find_action(action).unwrap()]
}

/// Lets the bot play one tick, and returns its inputs.
pub(crate) fn play_tick(bot: &mut Bot, game: &mut Game) -> Vec<Input> {
    let inputs = Vec::from_iter(bot.next_inputs(game).unwrap());
    for input in inputs.iter().chain([&Input::Tick]) {
        game.apply_input(*input).unwrap();
    }
    inputs
}

/// Lets the bot play until the next lock, and returns its inputs.
pub(crate) fn play_until_lock(bot: &mut Bot, game: &mut Game) -> Vec<Input> {
    let (lock_count, mut inputs) = (game.engine().lock_count(), Vec::new());
    for _ in 0..1_000 {
        inputs.extend(play_tick(bot, game));
        if game.engine().lock_count() != lock_count {
            return inputs;
        }
    }
    panic!("no piece locked within 1000 ticks");
}
