//! Exports a game as a Lua file for `luamino test`, which replays its inputs and asserts its current state.

mod error;
mod generator;
mod lua_writer;

use luamino_engine::{Edition, is_same_name};
use luamino_script::{Data, Game, Input, LoadOptions, MAX_SCRIPT_BYTES, ScriptError};

use crate::input_log::{InputLog, LogEvent, LogPosition, LogStep};
use crate::timeline::{Timeline, load_with_print_disabled};
pub use error::TestExportError;
use generator::TestGenerator;
use lua_writer::{
    format_multiline_table, format_string_literal, format_table, format_value, replace_nans,
};

/// Half of a test case's work budget, in the unit of `Game::total_work`.
const MAX_WORK: u64 = 5_000_000_000;
/// The tick limit of one `game:play` call, less a margin for the other moves on the same line.
const MAX_TICKS: u64 = 9_999_000;

/// The values that the exported test asserts.
#[derive(PartialEq)]
struct ExpectedState {
    board: Vec<String>,
    fields: [(&'static str, String); 4],
    state: Data,
}

impl ExpectedState {
    fn from_game(game: &Game) -> Result<Self, ScriptError> {
        let state = game.copy_state()?;
        let engine = game.engine();
        let result = engine
            .outcome()
            .map(|outcome| format_string_literal(outcome.name()));
        Ok(Self {
            board: engine.field().to_picture_rows(),
            fields: [
                ("score", engine.score.to_string()),
                ("lines", engine.lines().to_string()),
                ("placed", engine.placed_count().to_string()),
                ("result", result.unwrap_or("nil".into())),
            ],
            state,
        })
    }

    fn generate_assertions(&self) -> Result<Vec<String>, TestExportError> {
        let rows = Vec::from_iter(self.board.iter().map(format_string_literal));
        let mut lines = vec![format!(
            "t.board(game, {})",
            format_multiline_table(&rows, 1)
        )];
        for (name, expected) in &self.fields {
            lines.push(format!("t.equal(game.{name}, {expected}, \"{name}\")"));
        }
        // Formatting the unmodified state first rejects one that is too large to traverse.
        format_value(&self.state, 1)?;
        let mut nan_paths = Vec::new();
        let state = format_value(&replace_nans(&self.state, "game.state", &mut nan_paths)?, 1)?;
        lines.extend(
            nan_paths
                .iter()
                .map(|nan_path| format!("{nan_path} = tostring({nan_path})")),
        );
        lines.push(format!("t.equal(game.state, {state}, \"state\")"));
        Ok(lines)
    }
}

/// Returns the Lua source of a test that reproduces the game of `timeline`. Fails if it would end in another state.
pub(crate) fn export_test_case(timeline: &Timeline) -> Result<String, TestExportError> {
    let input_log = timeline.input_log();
    let game = timeline.game();
    if i64::try_from(input_log.start.seed).is_err() {
        return Err(TestExportError::SeedOutOfRange);
    }
    let expected = ExpectedState::from_game(game).map_err(TestExportError::Script)?;
    let generator = replay_into_generator(timeline)?;
    if ExpectedState::from_game(generator.game()).ok().as_ref() != Some(&expected) {
        return Err(diagnose_divergence(input_log));
    }

    let ruleset = format_string_literal(game.bundle().main.module_name());
    let game_options = format_game_options(input_log, game)?;
    let mut statements = vec![format!("local game = t.game({ruleset}, {game_options})")];
    statements.extend(generator.into_statements());
    statements.extend(expected.generate_assertions()?);
    let body = statements.join("\n  ");
    let title = format!(
        "seed {}, up to tick {}",
        input_log.start.seed,
        game.engine().ticks()
    );
    let text = format!(
        "local t = require(\"luamino.test\")\n\nt.case(\"{title}\", function()\n  {body}\nend)\n"
    );
    if text.len() > MAX_SCRIPT_BYTES {
        return Err(TestExportError::TooLarge);
    }
    Ok(text)
}

/// Returns the likely reason why replaying `input_log` does not reproduce the game.
fn diagnose_divergence(input_log: &InputLog) -> TestExportError {
    let mut events = input_log.events.iter();
    if events.any(|timed_event| matches!(timed_event.event, LogEvent::Edit(_))) {
        TestExportError::RulesEdited
    } else {
        TestExportError::NotReproducible
    }
}

/// Formats the Lua table that is the second argument of `t.game`.
fn format_game_options(input_log: &InputLog, game: &Game) -> Result<String, TestExportError> {
    let start = &input_log.start;
    let mut entries = vec![format!("seed = {}", start.seed)];
    if !start.pieces.trim().is_empty() {
        entries.push(format!("pieces = {}", format_string_literal(&start.pieces)));
    }
    if let Some(board) = &start.board {
        entries.push(format!("board = {}", format_string_literal(board)));
    }
    // The window ignores an option value that the ruleset does not accept, but a test would fail on it.
    let option_values = Data::from_entries(input_log.load_options.options.iter().filter_map(
        |(name, raw_value)| {
            let mut declared_options = game.rules().options.iter();
            let option = declared_options.find(|option| is_same_name(&option.name, name))?;
            let option_value = option.parse(raw_value).ok()?;
            Some((Data::from_text(&option.name), Data::from(&option_value)))
        },
    ));
    for (name, data) in [("set", &option_values), ("save", &start.save)] {
        if !data.entries().is_empty() {
            entries.push(format!("{name} = {}", format_value(data, 2)?));
        }
    }
    Ok(format_table(&entries, 1))
}

/// Replays all input that was not undone, as the test will: under the current rules from the first tick.
fn replay_into_generator(timeline: &Timeline) -> Result<TestGenerator, TestExportError> {
    let input_log = timeline.input_log();
    if timeline.game().engine().ticks() > MAX_TICKS {
        return Err(TestExportError::TooLarge);
    }
    let load_options = LoadOptions {
        edition: Edition::CURRENT,
        ..input_log.load_options.clone()
    };
    let mut game = load_with_print_disabled(timeline.game().bundle(), &load_options)
        .map_err(TestExportError::Script)?;
    game.begin(&input_log.start)
        .map_err(|_| diagnose_divergence(input_log))?;
    let rules = game.rules().clone();
    let mut generator = TestGenerator::new(game);

    // A logged action index refers to the rules that were active at the time, so it is mapped by name.
    let map_action_indices = |scripts| {
        let earlier_game = load_with_print_disabled(scripts, &input_log.load_options)
            .map_err(TestExportError::Script)?;
        let actions = earlier_game.rules().actions.iter();
        Ok(Vec::from_iter(
            actions.map(|action| rules.find_action(&action.name)),
        ))
    };
    let mut actions = map_action_indices(&input_log.scripts)?;
    let mut undone_ranges = timeline.undone_ranges().iter().peekable();
    for (step, position) in input_log.iter_steps(LogPosition::default(), input_log.end()) {
        undone_ranges.next_if(|range| range.to < position);
        let is_undone = undone_ranges
            .peek()
            .is_some_and(|range| range.from < position);
        let input = match step {
            LogStep::Edit(scripts) => {
                actions = map_action_indices(scripts)?;
                None
            }
            // An undo releases all keys, and keeps the handling.
            LogStep::Undo => Some(Input::ReleaseAll),
            LogStep::Input(Input::Handling(_)) => step.as_input(),
            _ if is_undone => None,
            LogStep::Input(Input::Press(action)) => actions[action].map(Input::Press),
            LogStep::Input(Input::Release(action)) => actions[action].map(Input::Release),
            _ => step.as_input(),
        };
        if let Some(input) = input {
            generator
                .apply(input)
                .map_err(|_| diagnose_divergence(input_log))?;
        }
        if generator.game().total_work() > MAX_WORK {
            return Err(TestExportError::TooLarge);
        }
    }
    Ok(generator)
}
