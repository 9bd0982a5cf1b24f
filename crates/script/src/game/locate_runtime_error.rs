//! Attributes an error that occurred in a built-in script or in the host to the user's line that likely caused it.

use super::Game;
use crate::diagnostics::parse_variable_name;
use crate::parse::{ValueError, has_word};
use crate::{Data, ScriptError};

impl Game {
    /// Creates an error about `path` in `game.state`, at the last line that mentions its first key. This is a
    /// heuristic, as assignments are not observed.
    pub(crate) fn create_state_error(&self, path: &[Data], message: &str) -> ScriptError {
        let modules = self.ruleset.vm.modules.borrow();
        let key = path.first().map_or_else(|| "state".into(), Data::to_string);
        let main_script_end = modules.find_last_code_line(0);
        // The error never points to a built-in script if the main script is the user's.
        let lines = modules.find_all_lines_with_word(&key).filter(|line| {
            modules.is_user_location(*line) || !modules.is_user_location(main_script_end)
        });
        modules.create_error_at(lines.last().unwrap_or(main_script_end), message)
    }

    #[cold]
    pub(super) fn attribute_to_user_line(&self, error: ScriptError) -> ScriptError {
        if self.ruleset.vm.modules.borrow().is_user_file(error.file()) {
            return error;
        }
        match self
            .context
            .attribute_to_event_source(&error)
            .or_else(|| self.attribute_to_initial_value(&error))
        {
            Some(attributed) => attributed.with_note(&format!("in {}", error.format_location())),
            None => error,
        }
    }

    /// If a built-in handler failed on a key of `game.state`, returns an error at the user's line that initialised it.
    fn attribute_to_initial_value(&self, error: &ScriptError) -> Option<ScriptError> {
        let (_, key) = parse_variable_name(error.message())?;
        let message = format!(
            "game.state.{key} broke a built-in rule: {}",
            error.message()
        );
        let attributed = self.ruleset.locate_error(
            &ValueError {
                paths: Vec::new(),
                message,
            }
            .with_candidate_path(&["state", key]),
        );
        let mentions_key = attributed
            .source_line()
            .is_some_and(|line| has_word(line, key));
        let is_user_file = self
            .ruleset
            .vm
            .modules
            .borrow()
            .is_user_file(attributed.file());
        (is_user_file && mentions_key).then_some(attributed)
    }
}
