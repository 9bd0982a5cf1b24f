//! Builds the report on `rules.bot` for `luamino check`.

use luamino_engine::format_unknown_name;
use luamino_script::{Data, Game, ScriptError};

use crate::search::list_weight_keys;
use crate::simulator::Simulator;
use crate::validation::{HintMismatch, find_mismatches};

/// The problems found in `rules.bot`.
#[derive(Default)]
pub struct ValidationReport {
    /// The errors in hints that the ruleset's own file declares.
    pub errors: Vec<ScriptError>,
    /// The inherited hints that do not match the rules. The last note of each says how the bot handles it.
    pub inherited_mismatches: Vec<ScriptError>,
}

/// Checks the names, declared clears and rewards, and callbacks in the `rules.bot` of `game`.
pub fn validate_bot_hints(game: &Game) -> Result<ValidationReport, ScriptError> {
    let mut simulator = Simulator::new(game)?;
    simulator.advance_to_next_piece();
    let mut report = ValidationReport::default();
    for (path, reason) in find_invalid_names(&simulator.game)? {
        let path = Vec::from_iter(path.iter().map(String::as_str));
        let (error, is_user_defined) =
            game.locate_bot_hint_error(&path, &format!("rules.bot.{}: {reason}", path[0]));
        report
            .errors
            .extend((is_user_defined || path[0] == "weights").then_some(error));
    }
    // The test game would only report an invalid name again, with a less specific message.
    if report.errors.is_empty() {
        for mismatch in find_mismatches(game)? {
            report.add_mismatch(game, &mismatch);
        }
    }
    if simulator.error.is_none() && simulator.game.engine().is_falling() {
        report
            .errors
            .extend(collect_callback_errors(&simulator.game));
    }
    Ok(report)
}

impl ValidationReport {
    fn add_mismatch(&mut self, game: &Game, mismatch: &HintMismatch) {
        let HintMismatch { keys, message, .. } = mismatch;
        let consequence = match mismatch.is_estimate {
            true => "the bot uses it as an estimate",
            false => "the bot ignores it",
        };
        let message = format!("rules.bot.{} {message}", keys[0]);
        let locate_key = |key: &&str| game.locate_bot_hint_error(&[key], &message);
        let mut located_errors = Vec::from_iter(keys.iter().map(locate_key));
        match located_errors
            .iter()
            .position(|(_, is_user_defined)| *is_user_defined)
        {
            Some(index) => self.errors.push(located_errors.swap_remove(index).0),
            None => self
                .inherited_mismatches
                .push(located_errors.swap_remove(0).0.with_note(consequence)),
        }
    }
}

/// Returns the path in `rules.bot` and an error message for each invalid name. `game` must have started, because
/// starting may add keys to its state.
fn find_invalid_names(game: &Game) -> Result<Vec<(Vec<String>, String)>, ScriptError> {
    let (hints, state) = (game.bot_hints(), game.copy_state()?);
    let mut invalid_names = hints.invalid_references.clone();
    let known_weights = list_weight_keys();
    for (name, _) in &hints.weights {
        if !known_weights.contains(name) {
            let path = vec!["weights".into(), name.clone()];
            invalid_names.push((path, format_unknown_name("weight", name, &known_weights)));
        }
    }
    for (path, key) in &hints.state_keys {
        if *state.get(key) == Data::Nil {
            let keys = state.entries().iter().map(|(key, _)| key.to_string());
            invalid_names.push((
                path.clone(),
                format_unknown_name("key of game.state", key, keys),
            ));
        }
    }
    Ok(invalid_names)
}

/// Calls each function in `rules.bot` once, and returns the errors.
fn collect_callback_errors(game: &Game) -> impl Iterator<Item = ScriptError> {
    let usable_actions = game.bot_hints().usable_actions.iter();
    let use_errors = usable_actions.map(|action| game.should_use_action(*action).err());
    let callback_errors = [
        game.evaluate_bot_value().err(),
        game.evaluate_bot_goal().err(),
        game.should_wait().err(),
    ];
    callback_errors.into_iter().chain(use_errors).flatten()
}
