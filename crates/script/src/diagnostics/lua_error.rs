//! Converts Lua's errors to `ScriptError`, located at the user's line and with a suggested fix where one is known.

use std::collections::BTreeSet;

use luamino_engine::find_closest_name;
use mlua::Value;

use super::confusables;
use crate::parse::{split_identifiers, tokenize};
use crate::vm::{LoadState, Modules, SourceLocation};
use crate::{DEFINITIONS, Data, ScriptError};

const MAX_DISPLAYED_CALLERS: usize = 4;
const STANDARD_NAMES: &str = "true false nil require pairs ipairs print math string table tostring tonumber \
    floor ceil random min max abs insert remove concat sort unpack format";

/// Substrings of Lua's error messages, each with a hint about its usual cause.
const COMMON_MISTAKES: [(&str, &str); 7] = [
    ("near '!'", "Lua writes != as ~=, and ! as not"),
    ("syntax error near '+'", "Lua has no +=; write x = x + 1"),
    ("syntax error near '-'", "Lua has no -=; write x = x - 1"),
    ("<eof> expected near 'end'", "is there one `end` too many?"),
    (
        "<eof> expected",
        "nothing may follow `return`; move this above it",
    ),
    (
        "unexpected symbol near ')'",
        "is an `end` or a value missing before it?",
    ),
    (
        "nil value (local 'game')",
        "define a decision with a dot: function rules.next_piece(game)",
    ),
];

pub(crate) fn get_root_message(error: &mlua::Error) -> String {
    use mlua::Error::{CallbackError, MemoryError, RuntimeError, SyntaxError};
    match error {
        CallbackError { cause: source, .. } => get_root_message(source),
        RuntimeError(message) | MemoryError(message) | SyntaxError { message, .. } => message
            .split("\nstack traceback:")
            .next()
            .unwrap_or_default()
            .into(),
        other => other.to_string(),
    }
}

pub(crate) fn error_to_string(error: &Value) -> String {
    match error {
        Value::Error(error) => get_root_message(error),
        Value::String(text) => text.to_string_lossy(),
        other => {
            let description =
                Data::from_lua_scalar(other).map_or("a table".into(), |value| value.to_string());
            format!("error was called with {description} in place of a message")
        }
    }
}

impl Modules {
    pub(crate) fn create_error_at(&self, location: SourceLocation, message: &str) -> ScriptError {
        let file = self.sources.label(&self.scripts[location.script].id);
        ScriptError::from_file(&file, message).with_line(location.line, self.source_line(location))
    }

    /// Converts the Lua message `error`, which was raised with the script lines `frames` on the stack, innermost first.
    pub(crate) fn diagnose_error(&self, error: &str, frames: &[SourceLocation]) -> ScriptError {
        let (reported_location, raw_message) = self.split_position(error);
        let mut frames = reported_location
            .iter()
            .chain(frames)
            .copied()
            .collect::<Vec<_>>();
        frames.dedup();
        // An error in the top level of a built-in script is not attributed to its caller.
        let is_attributable = |location: &SourceLocation| {
            self.is_user_location(*location) || Some(location.script) == self.find_loading_script()
        };
        let is_syntax_error = reported_location
            .is_some_and(|location| self.scripts[location.script].load_state == LoadState::NotRun);
        let primary_index = if is_syntax_error {
            0
        } else {
            frames.iter().position(is_attributable).unwrap_or(0)
        };
        let invalid_character = reported_location
            .filter(|_| is_syntax_error)
            .and_then(|location| self.find_invalid_character(location, raw_message));
        let message = match invalid_character {
            Some(invalid_character) => confusables::describe_invalid_character(invalid_character),
            None => raw_message.to_string() + &self.suggest_fix(raw_message).unwrap_or_default(),
        };
        let Some(&location) = frames.get(primary_index) else {
            return match self.scripts.is_empty() {
                true => ScriptError::from_file(
                    &self.sources.label(&self.sources.main_script_id()),
                    &message,
                ),
                false => self.create_error_at(self.find_last_code_line(0), &message),
            };
        };
        let callers = frames[primary_index + 1..]
            .iter()
            .filter(|caller| self.is_user_location(**caller) && **caller != location);
        callers.take(MAX_DISPLAYED_CALLERS).fold(
            self.create_error_at(location, &message),
            |script_error, caller| {
                script_error.with_note(&format!(
                    "called from {}",
                    self.create_error_at(*caller, "").format_location()
                ))
            },
        )
    }

    /// Returns the character that caused a syntax error, of which Lua reports only the first byte.
    fn find_invalid_character(&self, location: SourceLocation, raw_message: &str) -> Option<char> {
        if raw_message.starts_with("unfinished string") {
            return self
                .source_line(location)?
                .chars()
                .rfind(|letter| confusables::is_curly_quote(*letter));
        }
        // Lua stops at the first invalid character, so only that one can be the cause.
        let text = &self.scripts[location.script].text;
        let is_invalid = |letter: &char| !letter.is_ascii() || letter.is_control();
        let (offset, invalid_character) = tokenize(text)
            .find_map(|(offset, token)| Some((offset, token.chars().next().filter(is_invalid)?)))?;
        let line = 1 + text[..offset].matches('\n').count();
        (line == location.line).then_some(invalid_character)
    }

    /// Splits `error` into the location in Lua's `chunk:line: ` prefix, and the remaining message.
    fn split_position<'a>(&self, error: &'a str) -> (Option<SourceLocation>, &'a str) {
        let split = |chunk: &str| {
            let (line, raw_message) = error
                .strip_prefix(chunk)?
                .strip_prefix(':')?
                .split_once(": ")?;
            Some((
                self.resolve_location(chunk, line.parse().ok()?),
                raw_message,
            ))
        };
        let mut chunks = self
            .scripts
            .iter()
            .map(|script| script.chunk_name.as_str())
            .chain(["[host]"]);
        chunks.find_map(split).unwrap_or((None, error))
    }

    fn suggest_fix(&self, raw_message: &str) -> Option<String> {
        if raw_message.contains("a boolean value") {
            let script_without_return = self
                .scripts
                .iter()
                .find(|script| script.load_state == LoadState::ReturnedNothing)?;
            return Some(format!(
                "; {} is missing a `return` at its end",
                script_without_return.id.path
            ));
        }
        if let Some((_, hint)) = COMMON_MISTAKES
            .iter()
            .find(|(pattern, _)| raw_message.contains(pattern))
        {
            return Some(format!("; {hint}"));
        }
        let (kind, name) = parse_variable_name(raw_message)
            .filter(|_| raw_message.contains("nil") || raw_message.contains("undeclared"))?;
        if kind == "global" && name == "game" {
            return Some("; the game is a handler's first argument: function(game, event)".into());
        }
        let api = DEFINITIONS[0].1.lines().filter_map(|line| {
            let field = line
                .strip_prefix("---@field ")
                .or(line.strip_prefix("function Rules:"))?;
            split_identifiers(field).next()
        });
        let is_member = kind != "global";
        let mut known: BTreeSet<&str> = api.filter(|_| is_member).collect();
        if known.contains(name) {
            return (name == "piece")
                .then(|| "; game.piece is nil from lock until the next spawn".into());
        }
        let lines = self.scripts.iter().flat_map(|script| script.text.lines());
        known.extend(
            lines
                .flat_map(|line| list_names_in_line(line, is_member))
                .chain(split_identifiers(STANDARD_NAMES)),
        );
        Some(format!(
            "; did you mean \"{}\"?",
            find_closest_name(name, known)?
        ))
    }
}

/// Returns the names in `line` that are used as table keys if `are_keys`, and otherwise those used as variables.
fn list_names_in_line(line: &str, are_keys: bool) -> impl Iterator<Item = &str> {
    let code = line.split("--").next().unwrap_or_default();
    let unquoted = code.split(['"', '\'']).step_by(2);
    unquoted.flat_map(move |code| {
        split_identifiers(code).filter(move |word| {
            let (before, after) = code.split_at(word.as_ptr().addr() - code.as_ptr().addr());
            let is_member_access = before.ends_with(['.', ':']);
            let is_assigned =
                after[word.len()..].trim_start().starts_with('=') && !before.contains("local ");
            word.len() > 1
                && if are_keys {
                    is_member_access || is_assigned
                } else {
                    !is_member_access
                }
        })
    })
}

/// Parses the kind and the name from a suffix such as `(field 'x')` in a Lua error message.
pub(crate) fn parse_variable_name(raw_message: &str) -> Option<(&str, &str)> {
    let (kind, rest) = raw_message.rsplit_once('(')?.1.split_once(" '")?;
    ["field", "global", "method"]
        .contains(&kind)
        .then_some((kind, rest.split_once("')")?.0))
}
