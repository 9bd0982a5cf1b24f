//! A lexer that splits Lua source into identifiers, operators and strings, skipping comments and whitespace.

/// The operators of more than one character, longest first.
const MULTI_CHAR_OPERATORS: [&str; 10] =
    ["...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"];

/// Returns `text` without comments and formatting. Two scripts with the same result behave identically.
/// The result is hashed into score keys, so it must not change.
pub fn normalize_source(text: &str) -> String {
    let tokens: Vec<&str> = tokenize(text).map(|(_, token)| token).collect();
    let is_closing_brace = |index: usize| tokens.get(index) == Some(&"}");
    // A formatter may add or remove a table's trailing comma, and may change the quote style.
    let retained = tokens
        .iter()
        .zip(1..)
        .filter(|(token, next)| !(**token == "," && is_closing_brace(*next)));
    let normalize_quotes = |(token, _): (&&str, usize)| match token.strip_prefix('\'') {
        Some(rest) if !rest.contains(['"', '\\']) => token.replace('\'', "\""),
        _ => token.to_string(),
    };
    retained.map(normalize_quotes).collect::<Vec<_>>().join(" ")
}

/// Returns each token of `text` with its byte offset. Invalid code is tokenised on a best-effort basis.
pub(crate) fn tokenize(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = text[offset..].trim_start_matches([' ', '\t', '\n', '\r', '\x0b', '\x0c']);
            let start = text.len() - rest.len();
            if let Some(comment) = rest.strip_prefix("--") {
                let line = || comment.find(['\n', '\r']).unwrap_or(comment.len());
                offset = start + 2 + measure_long_bracket(comment).unwrap_or_else(line);
                continue;
            }
            offset = start + measure_token(rest)?;
            return Some((start, &text[start..offset]));
        }
    })
}

fn measure_token(code: &str) -> Option<usize> {
    let first = code.chars().next()?;
    let is_identifier_char =
        |character: char| character.is_ascii_alphanumeric() || character == '_';
    Some(match first {
        '"' | '\'' => measure_quoted_string(code, first),
        _ if is_identifier_char(first) => code
            .find(|character| !is_identifier_char(character))
            .unwrap_or(code.len()),
        _ => {
            let operator = MULTI_CHAR_OPERATORS
                .iter()
                .find(|operator| code.starts_with(**operator));
            measure_long_bracket(code)
                .or(operator.map(|operator| operator.len()))
                .unwrap_or(first.len_utf8())
        }
    })
}

/// Returns the length of the string literal at the start of `code`. An unterminated one ends with its line.
fn measure_quoted_string(code: &str, quote: char) -> usize {
    let mut characters = code.char_indices().skip(1).peekable();
    while let Some((index, character)) = characters.next() {
        match character {
            '\\' => {
                let skips_space = characters.next().is_some_and(|(_, escaped)| escaped == 'z');
                while characters
                    .next_if(|(_, next)| skips_space && next.is_ascii_whitespace())
                    .is_some()
                {}
            }
            '\n' => return index,
            _ if character == quote => return index + 1,
            _ => {}
        }
    }
    code.len()
}

/// Returns the length of the `[==[ ... ]==]` at the start of `code`, if there is one.
fn measure_long_bracket(code: &str) -> Option<usize> {
    let after_equals = code.strip_prefix('[')?.trim_start_matches('=');
    let inside = after_equals.strip_prefix('[')?;
    let opener_length = code.len() - inside.len();
    let closer = format!("]{}]", "=".repeat(opener_length - 2));
    Some(
        inside
            .find(&closer)
            .map_or(code.len(), |end| 2 * opener_length + end),
    )
}

pub(crate) fn split_identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !(character.is_alphanumeric() || character == '_'))
}

/// Returns whether `line`, excluding its comment, contains `word` as a whole word.
pub(crate) fn has_word(line: &str, word: &str) -> bool {
    let code = line.split("--").next().unwrap_or_default();
    if split_identifiers(word).count() > 1 {
        code.contains(word)
    } else {
        split_identifiers(code).any(|found| found == word)
    }
}

#[cfg(test)]
mod tests {
    use super::normalize_source;

    #[test]
    fn normalized_source_ignores_comments_and_formatting() {
        let plain = "local t={a='x',b=1} return t";
        let formatted = "-- top\nlocal t = { --[==[ ]] ]==]\n  a = \"x\", -- it's x\n\tb = 1,\n}\r\nreturn t --";
        assert_eq!(normalize_source(plain), normalize_source(formatted));
    }

    #[test]
    fn normalized_source_differs_if_semantics_differ() {
        let pairs = [
            ("s = 'a b'", "s = 'a  b'"),
            ("s = '--a'", "s = '--b'"),
            ("s = '\\'--a'", "s = '\\'--b'"),
            ("s = 'a\\z\n --a'", "s = 'a\\z\n --b'"),
            ("s = [[--a\n]]", "s = [[--b\n]]"),
            ("x = a - -b", "x = a --b"),
            ("local a b = 1", "local ab = 1"),
        ];
        for (left, right) in pairs {
            assert_ne!(normalize_source(left), normalize_source(right));
        }
    }
}
