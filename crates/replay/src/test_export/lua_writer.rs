//! Formats plain data as Lua source code.

use luamino_script::{Data, MAX_SCRIPT_BYTES};

use super::error::TestExportError;

const KEYWORDS: [&str; 23] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "global", "goto",
    "if", "in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];
/// A table whose entries total more bytes than this is written with one entry per line.
const MAX_INLINE_LENGTH: usize = 60;

/// Returns a single-line Lua string literal for exactly the bytes of `text`.
pub(super) fn format_string_literal(text: impl AsRef<[u8]>) -> String {
    let escape_bytes =
        |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("\\x{byte:02x}")));
    let mut literal = String::from('"');
    for chunk in text.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' => literal.extend(['\\', character]),
                '\n' => literal += "\\n",
                _ if character.is_control() => {
                    literal += &escape_bytes(character.to_string().as_bytes())
                }
                _ => literal.push(character),
            }
        }
        literal += &escape_bytes(chunk.invalid());
    }
    literal + "\""
}

/// Returns a table constructor with one entry per line, for use at indentation level `depth`.
pub(super) fn format_multiline_table(entries: &[String], depth: usize) -> String {
    if entries.is_empty() {
        return "{}".into();
    }
    let indent = "  ".repeat(depth);
    let lines = String::from_iter(entries.iter().map(|entry| format!("{indent}  {entry},\n")));
    format!("{{\n{lines}{indent}}}")
}

/// Returns a table constructor: on one line if it is short, and otherwise with one entry per line.
pub(super) fn format_table(entries: &[String], depth: usize) -> String {
    let length: usize = entries.iter().map(|entry| entry.len() + 2).sum();
    if (1..=MAX_INLINE_LENGTH).contains(&length) {
        format!("{{ {} }}", entries.join(", "))
    } else {
        format_multiline_table(entries, depth)
    }
}

/// Returns a Lua expression that evaluates to `data`, for use at indentation level `depth`.
pub(super) fn format_value(data: &Data, depth: usize) -> Result<String, TestExportError> {
    Ok(match data {
        Data::Text(text) => format_string_literal(text),
        // Lua would parse the decimal literal of this value as a float.
        Data::Integer(i64::MIN) => "math.mininteger".into(),
        Data::Float(number) if number.0.is_nan() => "0 / 0".into(),
        Data::Float(number) if number.0 == f64::INFINITY => "math.huge".into(),
        Data::Float(number) if number.0 == f64::NEG_INFINITY => "-math.huge".into(),
        Data::Table(pairs) => format_table(&format_entries(pairs, depth + 1)?, depth),
        _ => data.to_string(),
    })
}

fn format_entries(pairs: &[(Data, Data)], depth: usize) -> Result<Vec<String>, TestExportError> {
    let mut keys = pairs.iter().map(|(key, _)| key).zip(1..);
    let is_list = keys.all(|(key, index)| *key == Data::Integer(index));
    let mut entries = Vec::new();
    let mut length = 0;
    for (key, item) in pairs {
        let item = format_value(item, depth)?;
        let entry = match as_identifier(key) {
            _ if is_list => item,
            Some(name) => format!("{name} = {item}"),
            None => format!("[{}] = {item}", format_value(key, depth)?),
        };
        // A table with many references is written once per reference, so the output can grow exponentially.
        length += entry.len();
        if length > MAX_SCRIPT_BYTES {
            return Err(TestExportError::TooLarge);
        }
        entries.push(entry);
    }
    Ok(entries)
}

/// Returns `key` if it is a valid Lua identifier, which needs no brackets in a table constructor.
fn as_identifier(key: &Data) -> Option<&str> {
    let Data::Text(text) = key else { return None };
    let is_identifier_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_identifier = !text.first()?.is_ascii_digit() && text.iter().all(is_identifier_byte);
    str::from_utf8(text)
        .ok()
        .filter(|name| is_identifier && !KEYWORDS.contains(name))
}

/// Returns `data` with each NaN replaced by the string `nan`, because a NaN never compares equal.
/// `path` is the Lua expression for `data`. The expression for each NaN is appended to `nan_paths`.
pub(super) fn replace_nans(
    data: &Data,
    path: &str,
    nan_paths: &mut Vec<String>,
) -> Result<Data, TestExportError> {
    match data {
        Data::Float(number) if number.0.is_nan() => {
            nan_paths.push(path.into());
            Ok(Data::from_text("nan"))
        }
        Data::Table(pairs) => {
            let mut replaced_pairs = Vec::new();
            for (key, item) in pairs.iter() {
                let path = format!("{path}[{}]", format_value(key, 0)?);
                replaced_pairs.push((key.clone(), replace_nans(item, &path, nan_paths)?));
            }
            Ok(Data::from_entries(replaced_pairs))
        }
        _ => Ok(data.clone()),
    }
}
