//! Lints the user's scripts for likely mistakes: valid Lua that has no effect or names something missing.

use std::collections::BTreeSet;

use luamino_engine::find_closest_name;

use super::{handlers, unset_keys};
use crate::parse::tokenize;
use crate::vm::{Modules, SourceLocation};
use crate::{Asset, Game, ScriptError};

const PIECE_FIELDS: [&str; 5] = ["x", "y", "rotation", "name", "cells"];

/// The limit on each lint's warnings, which bounds the time spent on finding similar names.
const MAX_WARNINGS_PER_LINT: usize = 50;

/// The location and message of a warning.
type LintWarning = (SourceLocation, String);

/// The concatenated tokens of all loaded scripts, with the location of each.
struct TokenStream<'a> {
    modules: &'a Modules,
    tokens: Vec<&'a str>,
    locations: Vec<SourceLocation>,
}

pub(super) fn run_lints(game: &Game, has_glyph: fn(char) -> bool) -> Vec<ScriptError> {
    let modules = game.ruleset.vm.modules.borrow();
    let code = TokenStream::from_modules(&modules);
    let warnings_by_lint = [
        find_unraised_events(game, &code),
        find_unread_keys(game, &code),
        find_writes_to_copies(&code),
        find_missing_files(game, &code),
        find_missing_glyphs(game, &code, has_glyph),
    ];
    let mut warnings: Vec<LintWarning> = warnings_by_lint
        .into_iter()
        .flat_map(|warnings| warnings.into_iter().take(MAX_WARNINGS_PER_LINT))
        .collect();
    warnings.sort();
    warnings
        .iter()
        .map(|(location, message)| modules.create_error_at(*location, message))
        .collect()
}

impl<'a> TokenStream<'a> {
    fn from_modules(modules: &'a Modules) -> Self {
        let mut code = Self {
            modules,
            tokens: Vec::new(),
            locations: Vec::new(),
        };
        for (script, source) in modules.scripts.iter().enumerate() {
            let mut line = 1;
            let mut scanned_offset = 0;
            for (offset, token) in tokenize(&source.text) {
                line += source.text[scanned_offset..offset].matches('\n').count();
                scanned_offset = offset;
                code.tokens.push(token);
                code.locations.push(SourceLocation { script, line });
            }
        }
        code
    }

    /// Returns the token at `index + offset`, or an empty string if that is out of range.
    fn get_relative_token(&self, index: usize, offset: isize) -> &'a str {
        let token = index
            .checked_add_signed(offset)
            .and_then(|token_index| self.tokens.get(token_index));
        token.copied().unwrap_or_default()
    }

    fn iter_user_indices(&self) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(|index| self.modules.is_user_location(self.locations[*index]))
    }

    fn iter_string_literals(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let strip_quotes =
            |token: &'a str| token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']);
        (self.tokens.iter().enumerate())
            .filter_map(move |(index, token)| Some((index, strip_quotes(token)?)))
    }

    /// Returns the location of the first string literal equal to `text`, or else the end of the main script.
    fn locate_string(&self, text: &str) -> SourceLocation {
        let literal = self
            .iter_string_literals()
            .find(|(_, string)| *string == text);
        literal.map_or_else(
            || self.modules.find_last_code_line(0),
            |(index, _)| self.locations[index],
        )
    }
}

fn format_suggestion(suggestion: Option<&&str>) -> String {
    suggestion
        .map(|suggestion| format!("; did you mean \"{suggestion}\"?"))
        .unwrap_or_default()
}

fn find_unraised_events(game: &Game, code: &TokenStream<'_>) -> Vec<LintWarning> {
    let is_subscription =
        |index: usize| ["on", "off"].contains(&code.get_relative_token(index, -2));
    let raised = code.iter_string_literals().filter(|(index, text)| {
        text.contains(':') && !text.contains(' ') && !is_subscription(*index)
    });
    let raised: BTreeSet<&str> = raised.map(|(_, text)| text).collect();
    let is_unraised = |handler: &handlers::HandlerInfo| {
        let event = handler.event.as_str();
        // A literal that ends with a colon is the prefix of a name that is concatenated at run time.
        let can_match =
            |text: &&str| *text == event || (text.ends_with(':') && event.starts_with(text));
        handler.work.is_none()
            && event.contains(':')
            && code.modules.is_user_location(handler.location)
            && !raised.iter().any(can_match)
    };
    let to_warning = |handlers::HandlerInfo {
                          event, location, ..
                      }| {
        (
            location,
            format!(
                "nothing raises \"{event}\"{}",
                format_suggestion(find_closest_name(&event, &raised))
            ),
        )
    };
    handlers::list_handlers(game)
        .into_iter()
        .filter(is_unraised)
        .take(MAX_WARNINGS_PER_LINT)
        .map(to_warning)
        .collect()
}

/// Finds state keys that are set but never read, and resemble a key that is read. Others may exist for tests.
fn find_unread_keys(game: &Game, code: &TokenStream<'_>) -> Vec<LintWarning> {
    let is_field = |index: &usize| code.get_relative_token(*index, -1) == ".";
    let is_state_field =
        |index: &usize| is_field(index) && code.get_relative_token(*index, -2) == "state";
    let is_written = |index: &usize| code.get_relative_token(*index, 1) == "=";
    let reads = || {
        (0..code.tokens.len())
            .filter(is_field)
            .filter(|index| !is_written(index))
    };
    let displayed_keys = unset_keys::list_displayed_keys(game.rules());
    let read_keys = reads()
        .filter(is_state_field)
        .map(|index| code.tokens[index]);
    let read_keys: BTreeSet<&str> = read_keys
        .chain(displayed_keys.iter().map(String::as_str))
        .collect();
    // A key may be read through an alias of the state, or be passed to a part as a string.
    let user_strings = code
        .iter_string_literals()
        .filter(|(index, _)| code.modules.is_user_location(code.locations[*index]));
    let mut used: BTreeSet<&str> = reads().map(|index| code.tokens[index]).collect();
    used.extend(
        user_strings
            .map(|(_, text)| text)
            .chain(read_keys.iter().copied()),
    );
    let to_warning = |index: usize| {
        let key = code.tokens[index];
        // Unrelated short names often differ by one character.
        let suggestion = find_closest_name(key, &read_keys)
            .filter(|suggestion| key.len() > 4 || suggestion.starts_with(key))?;
        Some((
            code.locations[index],
            format!(
                "state.{key} is set but never read{}",
                format_suggestion(Some(suggestion))
            ),
        ))
    };
    let writes = code
        .iter_user_indices()
        .filter(is_state_field)
        .filter(is_written);
    writes
        .filter(|index| !used.contains(code.tokens[*index]))
        .take(MAX_WARNINGS_PER_LINT)
        .filter_map(to_warning)
        .collect()
}

fn find_writes_to_copies(code: &TokenStream<'_>) -> Vec<LintWarning> {
    let to_warning = |index: usize| {
        let [before, owner, dot, member, next_dot, field, operator] =
            [-5, -4, -3, -2, -1, 0, 1].map(|offset| code.get_relative_token(index, offset));
        let hint = match member {
            "piece" => "game:move, game:rotate or game:swap_piece",
            "held" => "game.held = ...",
            _ => return None,
        };
        let is_write =
            [dot, next_dot, operator] == [".", ".", "="] && PIECE_FIELDS.contains(&field);
        let is_game_member = before != "." && !["state", "save", "data"].contains(&owner);
        (is_write && is_game_member).then(|| {
            let message = format!(
                "{owner}.{member} is a copy, so setting its {field} changes nothing; use {hint}"
            );
            (code.locations[index], message)
        })
    };
    code.iter_user_indices().filter_map(to_warning).collect()
}

fn find_missing_files(game: &Game, code: &TokenStream<'_>) -> Vec<LintWarning> {
    let is_file = |(index, text): &(usize, &str)| {
        let is_complete_path = ![
            code.get_relative_token(*index, -1),
            code.get_relative_token(*index, 1),
        ]
        .contains(&"..");
        is_complete_path
            && !text.contains(['%', '{', '$', '\\'])
            && text.rfind('.') > Some(0)
            && Asset::has_asset_extension(text)
    };
    let mut paths = game.rules().asset_paths();
    paths.extend(
        code.iter_string_literals()
            .filter(is_file)
            .map(|(_, text)| text.trim_start_matches("./")),
    );
    let sources = game.sources();
    let to_warning = |path: &str| {
        sources
            .load_asset(path)
            .err()
            .map(|error| (code.locate_string(path), error.to_string()))
    };
    paths
        .into_iter()
        .filter_map(to_warning)
        .take(MAX_WARNINGS_PER_LINT)
        .collect()
}

fn find_missing_glyphs(
    game: &Game,
    code: &TokenStream<'_>,
    has_glyph: fn(char) -> bool,
) -> Vec<LintWarning> {
    let marks = game.rules().tiles.values().filter_map(|tile| tile.mark);
    let to_warning = |mark: char| {
        let message = format!(
            "no font has the mark \"{mark}\" (U+{:04X}); use another, or an image",
            u32::from(mark)
        );
        (code.locate_string(&mark.to_string()), message)
    };
    marks
        .filter(|mark| !has_glyph(*mark))
        .map(to_warning)
        .collect()
}
