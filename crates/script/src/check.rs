//! Implements `luamino check`: plays games that cover as much of the rules as possible, and reports whatever
//! would break undo, hot reload and replays.

mod handlers;
mod lints;
mod runner;
mod sparse_length;
mod state_leaks;
mod steps;
mod sync;
mod unset_keys;
mod versus;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use luamino_engine::{OptionDomain, is_same_name};

use crate::{Game, LoadOptions, ScriptError, Sources};
use runner::{CheckRunner, StopReason};
use versus::RivalBoards;

/// The number of values that are tested from each end of an option's list of choices.
const CHOICE_SAMPLE_COUNT: usize = 4;

/// Limits how much `check_ruleset` plays.
#[derive(Clone, Copy)]
pub struct CheckOptions {
    /// The number of short games, each with its own seed.
    pub seed_count: u64,
    /// The length of the single long game, in ticks.
    pub long_game_ticks: u64,
    /// The limit on CPU time. Play stops early when it is reached.
    pub time_limit: Option<Duration>,
    /// Returns whether any font has a glyph for the character.
    pub has_glyph: fn(char) -> bool,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            seed_count: 3,
            long_game_ticks: 36_000,
            time_limit: Some(Duration::from_secs(4)),
            has_glyph: |_| true,
        }
    }
}

/// The findings of `check_ruleset`.
#[derive(Debug, Default)]
pub struct CheckReport {
    /// The errors found. An error that stopped play is the last entry.
    pub errors: Vec<ScriptError>,
    /// Likely mistakes that do not fail the check.
    pub warnings: Vec<ScriptError>,
    /// One entry for each of the user's handlers that never ran.
    pub unreached_handlers: Vec<ScriptError>,
    /// The inherited keys of `rules.bot` that no longer match the rules. The bot crate fills this list.
    pub outdated_bot_hints: Vec<ScriptError>,
    /// The path of each image that a drawing function drew.
    pub drawn_images: BTreeSet<String>,
    /// Whether the time limit was reached before all games were played.
    pub timed_out: bool,
}

/// Loads the ruleset in `sources`, plays it within the limits of `options`, and returns the findings.
pub fn check_ruleset(
    sources: Arc<dyn Sources>,
    load_options: &LoadOptions,
    options: CheckOptions,
) -> CheckReport {
    let mut checker = Checker {
        options,
        start_time: ThreadTime::now(),
        report: CheckReport::default(),
    };
    let mut load_options = load_options.clone();
    load_options.instrumentation.profiles_handlers = true;
    let result =
        Game::load_with_options(sources, &load_options).and_then(|game| checker.run_checks(game));
    checker.report.errors.extend(result.err());
    checker.report
}

struct Checker {
    options: CheckOptions,
    start_time: ThreadTime,
    report: CheckReport,
}

impl Checker {
    fn run_checks(&mut self, game: Game) -> Result<(), ScriptError> {
        let mut runner = CheckRunner::new(game)?;
        let play_result = self.play_games(&mut runner);
        let warnings = &mut self.report.warnings;
        warnings.extend(lints::run_lints(&runner.game, self.options.has_glyph));
        warnings.extend(runner.sparse_length_check.list_warnings());
        warnings.extend(runner.handler_cost.create_warning(&runner.game));
        play_result?;
        let unset_key_errors = runner.unset_key_check.list_errors(&runner.game)?;
        self.report.errors.extend(unset_key_errors);
        let mut unreached_handlers = handlers::report_unreached_handlers(&runner.game);
        if self.report.errors.is_empty() {
            self.check_option_values(&runner.game, &mut unreached_handlers)?;
        }
        self.report.unreached_handlers = unreached_handlers;
        Ok(())
    }

    /// Plays the short games and matches twice, then the long game. A cache fills once and does not affect the game,
    /// so a state leak is reported only if the data also changes in the second round, or the rounds end differently.
    fn play_games(&mut self, runner: &mut CheckRunner) -> Result<(), ScriptError> {
        let seed_count = self.options.seed_count;
        let mut rivals = RivalBoards::from_game(&runner.game)?;
        let mut play_round = |runner: &mut CheckRunner| {
            (0..seed_count).try_for_each(|seed| runner.play_short_game(seed))?;
            rivals.play_matches(runner)
        };
        self.play_within_time_fraction(0.3, runner, &mut play_round)?;
        let first_round = runner.leak_check.end_round();
        runner.repeat_last_run(play_round)?;
        self.report.errors = runner.leak_check.list_errors(&runner.game, first_round);
        // A state leak is the more likely cause of a desync, and has the more specific message.
        if self.report.errors.is_empty() {
            let long_game_ticks = self.options.long_game_ticks;
            self.play_within_time_fraction(0.8, runner, |runner| {
                runner.play_long_game(long_game_ticks)
            })?;
            self.report.errors.extend(runner.sync_test.error.take());
        }
        Ok(())
    }

    /// Runs `play` until it returns or `fraction` of the total time limit has elapsed.
    fn play_within_time_fraction(
        &mut self,
        fraction: f32,
        runner: &mut CheckRunner,
        play: impl FnOnce(&mut CheckRunner) -> Result<(), StopReason>,
    ) -> Result<(), ScriptError> {
        let deadline = self
            .options
            .time_limit
            .map(|time_limit| (self.start_time, time_limit.mul_f32(fraction)));
        self.report.timed_out |= !runner.run_with_deadline(deadline, play)?;
        self.report.drawn_images.append(&mut runner.drawn_images);
        Ok(())
    }

    /// Plays one short game for each boundary value of each option that the user did not set.
    fn check_option_values(
        &mut self,
        game: &Game,
        unreached_handlers: &mut Vec<ScriptError>,
    ) -> Result<(), ScriptError> {
        let set_options = game.load_options().options;
        for option in &game.rules().options {
            if set_options
                .keys()
                .any(|name| is_same_name(name, &option.name))
            {
                continue;
            }
            for value in list_boundary_values(&option.domain) {
                if value == option.value.to_string() {
                    continue;
                }
                if self
                    .options
                    .time_limit
                    .is_some_and(|time_limit| self.start_time.elapsed() > time_limit)
                {
                    self.report.timed_out = true;
                    return Ok(());
                }
                let note = format!("with --set {}={value}", option.name);
                let mut load_options = game.load_options().with_print_disabled();
                load_options.instrumentation.profiles_handlers = true;
                load_options.options.insert(option.name.clone(), value);
                let runner = self.play_one_game(game.sources(), &load_options);
                let still_unreached = handlers::report_unreached_handlers(
                    &runner.map_err(|error| error.with_note(&note))?.game,
                );
                unreached_handlers.retain(|handler| still_unreached.contains(handler));
            }
        }
        Ok(())
    }

    fn play_one_game(
        &mut self,
        sources: Arc<dyn Sources>,
        load_options: &LoadOptions,
    ) -> Result<CheckRunner, ScriptError> {
        let mut runner = CheckRunner::new(Game::load_with_options(sources, load_options)?)?;
        self.play_within_time_fraction(1.0, &mut runner, |runner| runner.play_short_game(1))?;
        runner.sync_test.error.take().map_or(Ok(runner), Err)
    }
}

fn list_boundary_values(domain: &OptionDomain) -> Vec<String> {
    match domain {
        OptionDomain::Boolean => vec!["false".into(), "true".into()],
        OptionDomain::Range(range) => vec![range.start().to_string(), range.end().to_string()],
        OptionDomain::Choices(choices) => {
            let is_near_end =
                |index: &usize| *index.min(&(choices.len() - 1 - index)) < CHOICE_SAMPLE_COUNT;
            let indices = (0..choices.len()).filter(is_near_end);
            indices.map(|index| choices[index].to_string()).collect()
        }
    }
}
