//! The queries that the bot makes of the rules. The functions in `rules.bot` may modify `game.state`, so the bot
//! calls them on a fork.

use luamino_engine::{QueuedPiece, Settings};
use mlua::{Function, Value};

use super::Game;
use super::start_options::parse_board;
use crate::parse::{ParseResult, ValueError, ValueNode, has_word, parse_goal};
use crate::{BotHints, Data, Goal, NumberSource, ScriptError};

/// An upper bound on the number of entries in any table of `rules.bot`.
const MAX_HINT_ENTRIES: usize = 32;

fn parse_truthiness(result: &ValueNode) -> ParseResult<bool> {
    Ok(!matches!(result.value, Value::Nil | Value::Boolean(false)))
}

impl Game {
    pub fn bot_hints(&self) -> &BotHints {
        &self.ruleset.bot_hints
    }

    /// Returns the current value of `source`, or 0 if its stat is not a number.
    pub fn resolve_number(&self, source: &NumberSource) -> f64 {
        match source {
            NumberSource::Constant(number) => *number,
            NumberSource::Stat(stat) => self.get_stat(stat).as_number().unwrap_or(0.0),
        }
    }

    /// Calls `rules.bot.value`. Returns 0 if it is not defined.
    pub fn evaluate_bot_value(&self) -> Result<f64, ScriptError> {
        let parse = |value: &ValueNode| {
            let number = value.parse_number(f64::MIN..=f64::MAX);
            number.map_err(|_| value.create_type_error("a number"))
        };
        let value = self.call_bot_hook(&["value"], "rules.bot.value", parse)?;
        Ok(value.unwrap_or(0.0))
    }

    /// Calls the function in `rules.bot.use` for `action`. Returns false if it is not defined.
    pub fn should_use_action(&self, action: usize) -> Result<bool, ScriptError> {
        let path = ["use", &self.rules().actions[action].name];
        Ok(self.call_bot_hook(&path, "rules.bot.use", parse_truthiness)? == Some(true))
    }

    /// Calls `rules.bot.wait`. Returns false if it is not defined.
    pub fn should_wait(&self) -> Result<bool, ScriptError> {
        Ok(self.call_bot_hook(&["wait"], "rules.bot.wait", parse_truthiness)? == Some(true))
    }

    /// Calls `rules.bot.goal`. Returns `None` if it is not defined or returns nil.
    pub fn evaluate_bot_goal(&self) -> Result<Option<Goal>, ScriptError> {
        let parse = |goal: &ValueNode| goal.parse_optional(parse_goal);
        let goal = self.call_bot_hook(&["goal"], "rules.bot.goal", parse)?;
        Ok(goal.flatten())
    }

    fn get_bot_hint_value(&self, path: &[&str]) -> Value {
        let rules = ValueNode::from_root("", Value::Table(self.ruleset.table.clone()));
        rules.get("bot").get_value_at(path)
    }

    fn call_bot_hook<T>(
        &self,
        path: &[&str],
        name: &'static str,
        parse: impl FnOnce(&ValueNode) -> ParseResult<T>,
    ) -> Result<Option<T>, ScriptError> {
        let Value::Function(function) = self.get_bot_hint_value(path) else {
            return Ok(None);
        };
        self.context.reset_budget();
        let result = self.context.call_decision(self.lua(), name, &function)?;
        let parsed = parse(&ValueNode::from_root(
            &format!("what {name} returned"),
            result,
        ));
        let to_script_error = |value_error: ValueError| {
            self.context
                .runtime
                .create_return_value_error(&function, &value_error.message)
        };
        parsed.map(Some).map_err(to_script_error)
    }

    /// Returns up to `count` pieces that the rules generate beyond the previews. This modifies the game, so the caller
    /// must restore or discard it.
    pub fn generate_future_pieces(
        &mut self,
        count: usize,
    ) -> Result<Vec<QueuedPiece>, ScriptError> {
        let settings = *self.engine().settings();
        let previews = settings.previews + count;
        self.modify_engine(|engine| {
            engine.set_settings(Settings {
                previews,
                ..settings
            });
        })?;
        let engine = self.engine();
        Ok(engine.previews().skip(settings.previews).cloned().collect())
    }

    /// Replaces the stack with the diagram `board`, so that a probe can test a clear at any stage of a fork. Returns
    /// false, and changes nothing, if `board` is invalid for the rules.
    pub fn load_board(&mut self, board: &str) -> Result<bool, ScriptError> {
        match parse_board(self.rules(), board) {
            Ok(picture) => self.modify_engine(|engine| engine.load_field(&picture).is_ok()),
            Err(_) => Ok(false),
        }
    }

    /// Returns whether one of the user's scripts defines a handler of the event `name`, or the decision `name`.
    pub fn has_user_callback(&self, name: &str) -> bool {
        let modules = self.ruleset.vm.modules.borrow();
        let is_user_function = |function: Function| {
            let location = modules.locate_function(&function);
            location.is_none_or(|location| modules.is_user_location(location))
        };
        let handlers = ValueNode::from_root("", Value::Table(self.ruleset.handlers.clone()));
        let handlers = handlers
            .get(name)
            .parse_list(|entry| entry.get("value").parse_function());
        let decision = self.ruleset.table.raw_get(name).ok();
        handlers
            .into_iter()
            .flatten()
            .chain(decision)
            .any(is_user_function)
    }

    /// Returns an error with `message` at the last line that assigned `path` in `rules.bot` or an entry under it, and
    /// whether that line is in the ruleset's main file.
    pub fn locate_bot_hint_error(&self, path: &[&str], message: &str) -> (ScriptError, bool) {
        let keys = Vec::from_iter(["bot"].iter().chain(path).map(|key| Data::from_text(key)));
        let names =
            ValueNode::from_root("", self.get_bot_hint_value(path)).list_names(MAX_HINT_ENTRIES);
        let entry = |name: &String| [&keys[..], &[Data::from_text(name)]].concat();
        let error = self.ruleset.locate_error(&ValueError {
            paths: Vec::from_iter(names.iter().flatten().map(entry).chain([keys.clone()])),
            message: message.into(),
        });
        // A line in a part is attributed to its caller, which does not mention `rules.bot`.
        let mentions_hint = error.source_line().is_some_and(|line| {
            has_word(line, "bot") || path.iter().any(|key| line.contains(&format!("{key} =")))
        });
        let sources = self.sources();
        let is_in_main_file =
            mentions_hint && error.file() == sources.label(&sources.main_script_id());
        (error, is_in_main_file)
    }
}
