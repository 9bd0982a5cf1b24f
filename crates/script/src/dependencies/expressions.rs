//! Reads the string expressions of a Lua script that name modules, images and sounds.

use std::collections::HashMap;

use super::path_pattern::{PathPattern, Segment};
use crate::Asset;
use crate::parse::tokenize;

/// Tokens that cannot be part of a concatenation, outside brackets.
const DELIMITERS: [&str; 15] = [
    ",", ";", "=", "==", "~=", "return", "and", "or", "not", "then", "else", "do", "if", "elseif",
    "in",
];
/// The most tokens of one expression that are read, which keeps the scan linear.
const MAX_EXPRESSION_TOKENS: usize = 200;

/// Returns the tokens of `script`, with the value in place of each use of a string constant as an operand of `..`.
fn split_tokens(script: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = tokenize(script).map(|(_, token)| token).collect();
    // The index of each name's string literal, or `None` if the name has any other assignment.
    let mut constants: HashMap<&str, Option<usize>> = HashMap::new();
    for (index, window) in tokens.windows(4).enumerate() {
        if let [before, name, "=", value] = *window {
            let is_constant = before == "local"
                && parse_string(value).is_some()
                && tokens.get(index + 4) != Some(&"..");
            let entry = constants.entry(name).and_modify(|index| *index = None);
            entry.or_insert(is_constant.then_some(index + 3));
        }
    }
    let mut inlined_indices = Vec::new();
    for index in 1..tokens.len() {
        let (before, after) = (
            tokens[index - 1],
            tokens.get(index + 1).copied().unwrap_or_default(),
        );
        let is_operand = (before == ".." || after == "..")
            && before != "."
            && ![":", ".", "[", "("].contains(&after);
        if let Some(&Some(literal_index)) = constants.get(tokens[index]).filter(|_| is_operand) {
            tokens[index] = tokens[literal_index];
            inlined_indices.push(literal_index);
        }
    }
    // An extension that is inlined would otherwise also count as a name of its own.
    for index in inlined_indices {
        if parse_string(tokens[index]).is_some_and(|text| text.rfind('.') == Some(0)) {
            tokens[index] = "nil";
        }
    }
    tokens
}

/// Returns the contents of `token`, if it is a string literal. Escapes are not decoded.
fn parse_string(token: &str) -> Option<&str> {
    if let Some(rest) = token.strip_prefix(['"', '\'']) {
        return rest.strip_suffix(['"', '\'']);
    }
    let rest = token.strip_prefix('[')?.trim_start_matches('=');
    let rest = rest.strip_prefix('[')?.strip_suffix(']')?;
    rest.trim_end_matches('=').strip_suffix(']')
}

/// Returns the change in bracket depth after `token`.
fn get_depth_change(token: &str) -> i32 {
    match token {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Returns the string literals and the table keys of `script`.
pub(super) fn list_words(script: &str) -> Vec<&str> {
    let tokens = split_tokens(script);
    let keys = tokens.windows(3).filter_map(|window| match window {
        ["{" | "," | ";" | ".", key, "="] => Some(*key),
        _ => None,
    });
    let strings = tokens.iter().copied().filter_map(parse_string);
    strings.chain(keys).collect()
}

/// Returns a pattern for the file of each `require` call in `script`.
pub(super) fn list_module_patterns(script: &str) -> Vec<PathPattern> {
    let tokens = split_tokens(script);
    let parse_argument = |rest: &[&str]| {
        let argument = match rest {
            ["(" | ",", arguments @ ..] => {
                &arguments[..count_expression_tokens(arguments.iter().copied(), 1)]
            }
            [name, ..] if parse_string(name).is_some() => &rest[..1],
            _ => return None,
        };
        let segments = parse_concatenation(argument, |text| text.replace('.', "/"));
        let extension = Segment::Literal(".lua".into());
        Some(PathPattern::new(segments.into_iter().chain([extension])))
    };
    (0..tokens.len())
        .filter(|index| tokens[*index] == "require")
        .filter_map(|index| parse_argument(&tokens[index + 1..]))
        .collect()
}

/// Returns patterns for each expression of `script` that ends with the extension of an image or a sound.
pub(super) fn list_asset_patterns(script: &str) -> Vec<PathPattern> {
    let tokens = split_tokens(script);
    let normalize = |text: &str| text.replace("\\\\", "/").replace("./", "");
    let parse_expression = |end: usize| {
        parse_string(tokens[end]).filter(|text| Asset::has_asset_extension(text))?;
        let start = end - count_expression_tokens(tokens[..end].iter().rev().copied(), -1);
        let segments = parse_concatenation(&tokens[start..=end], normalize);
        // The script may put a directory or a name before the value elsewhere.
        let as_suffix = [Segment::Variable].into_iter().chain(segments.clone());
        Some([PathPattern::new(as_suffix), PathPattern::new(segments)])
    };
    (0..tokens.len())
        .filter_map(parse_expression)
        .flatten()
        .collect()
}

/// Counts the tokens before the end of an expression. `direction` is 1 if `tokens` run forwards, and -1 if backwards.
fn count_expression_tokens<'a>(tokens: impl Iterator<Item = &'a str>, direction: i32) -> usize {
    let mut depth = 0;
    let is_inside = |token: &&str| {
        depth += direction * get_depth_change(token);
        depth > 0 || (depth == 0 && !DELIMITERS.contains(token))
    };
    let tokens = tokens.take(MAX_EXPRESSION_TOKENS);
    tokens.take_while(is_inside).count()
}

/// Splits an expression at each `..` outside brackets. `normalize` converts the text of each literal.
fn parse_concatenation(tokens: &[&str], normalize: impl Fn(&str) -> String) -> Vec<Segment> {
    let mut depth = 0;
    let operands = tokens.split(|token| {
        depth += get_depth_change(token);
        depth == 0 && *token == ".."
    });
    let mut segments = Vec::new();
    for operand in operands {
        let literal = match operand {
            [token]
            | ["(", token, ")", ":", "format", ..]
            | ["string", ".", "format", "(", token, ..] => parse_string(token),
            _ => None,
        };
        let Some(literal) = literal else {
            segments.push(Segment::Variable);
            continue;
        };
        segments.extend(parse_template(literal, &normalize));
    }
    segments
}

/// Splits `literal` at its placeholders, since any literal may be a template: `%02d`, `{name}` or `$name`.
fn parse_template(literal: &str, normalize: impl Fn(&str) -> String) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut rest = literal;
    while let Some(start) = rest.find(['%', '{', '$']) {
        segments.extend([
            Segment::Literal(normalize(&rest[..start])),
            Segment::Variable,
        ]);
        let placeholder = &rest[start + 1..];
        rest = match rest.as_bytes()[start] {
            b'%' => placeholder
                .split_once(char::is_alphabetic)
                .map_or("", |(_, after)| after),
            b'{' => placeholder.split_once('}').map_or("", |(_, after)| after),
            _ => placeholder.trim_start_matches(char::is_alphanumeric),
        };
    }
    segments.push(Segment::Literal(normalize(rest)));
    segments
}

#[cfg(test)]
mod tests {
    use super::super::path_pattern::Vocabulary;
    use super::*;

    const FILES: [&str; 11] = [
        "art/f1.png",
        "art/fire.png",
        "art/sketch.png",
        "f12.png",
        "family.png",
        "red.png",
        "20270108.png",
        "photos/1.png",
        "modes/hard.lua",
        "red.lua",
        "diary.lua",
    ];

    fn list_matching_files(script: &str) -> Vec<&'static str> {
        let mut vocabulary = Vocabulary::default();
        for word in list_words(script) {
            vocabulary.add_literal(word);
        }
        let patterns = [list_module_patterns(script), list_asset_patterns(script)].concat();
        let is_match = |path: &&str| {
            let directories = path.match_indices('/').map(|(index, _)| &path[..=index]);
            let paths: Vec<&str> = directories.chain([*path]).collect();
            (patterns.iter())
                .any(|pattern| paths.iter().all(|path| pattern.matches(path, &vocabulary)))
        };
        FILES.into_iter().filter(is_match).collect()
    }

    #[test]
    fn variable_in_named_subdirectory_matches_any_text() {
        for script in [
            "draw:image(1, 1, 'art/f' .. frames[game.tick % 2] .. '.png')",
            "local path = ('art/f%02d.png'):format(n)",
            "return string.format([[./art/f%s.png]], n)",
        ] {
            assert_eq!(list_matching_files(script), FILES[..2], "{script}");
        }
        for script in [
            "require('modes.' .. mode)(rules)",
            "pcall(require, 'modes/' .. mode)",
            "require(('modes.%s'):format(mode))",
            "local name = 'modes.' .. mode require(name)",
        ] {
            assert_eq!(list_matching_files(script), ["modes/hard.lua"], "{script}");
        }
    }

    #[test]
    fn variable_in_root_directory_matches_only_numbers_and_script_words() {
        assert_eq!(list_matching_files("x = 'f' .. n .. '.png'"), ["f12.png"]);
        assert_eq!(
            list_matching_files("t = { red = 1 } x = name .. '.png' require(name)"),
            ["red.png", "red.lua"]
        );
    }

    #[test]
    fn directory_in_variable_is_matched() {
        let script = "local root, suffix = 'art/', '.png' x = root .. name .. suffix";
        assert_eq!(list_matching_files(script), FILES[..3]);
    }

    #[test]
    fn template_placeholder_is_a_variable() {
        for script in [
            "x = ('art/f{n}.png'):gsub('{n}', n)",
            "x = fill('art/f$n.png')",
            "x = fill('art/f${n}.png')",
        ] {
            assert_eq!(list_matching_files(script), FILES[..2], "{script}");
        }
    }

    #[test]
    fn string_constant_narrows_the_pattern() {
        let script =
            "local EXT = '.png' x = 'boss' .. n .. EXT local stem = 'art/f' .. n y = stem .. EXT";
        assert_eq!(list_matching_files(script), FILES[..2]);
    }

    #[test]
    fn path_in_comment_is_ignored() {
        let script = "-- 'family.png', require('diary')\nx = 'red.png'";
        assert_eq!(list_matching_files(script), ["red.png"]);
    }
}
