//! JSON Lines framing: each message is one JSON object on its own line.

use std::io::{self, BufRead, Read};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::ParseError;

pub const MAX_LINE_BYTES: usize = 256 << 10;

pub enum InputLine {
    Text(String),
    /// The line exceeds [`MAX_LINE_BYTES`]. The rest of it, which may be endless, has not been read.
    TooLong,
}

/// Reads one line from `input`. Returns `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<InputLine>> {
    let mut bytes = Vec::new();
    let read_limit = MAX_LINE_BYTES as u64 + 1;
    input.take(read_limit).read_until(b'\n', &mut bytes)?;
    Ok(match bytes.len() {
        0 => None,
        1..=MAX_LINE_BYTES => Some(InputLine::Text(String::from_utf8_lossy(&bytes).into())),
        _ => Some(InputLine::TooLong),
    })
}

/// Parses `line` as a JSON object with a `type`, or returns `None` if it is blank. Converts all ASCII text to lower
/// case, so that matching is case-insensitive.
pub(crate) fn parse_object(line: &str) -> Result<Option<Value>, ParseError> {
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() {
        return Ok(None);
    }
    let value: Value = serde_json::from_str(&line.to_ascii_lowercase())
        .map_err(|_| ParseError::InvalidJson { line: line.into() })?;
    if !value["type"].is_string() {
        return Err(ParseError::MissingType { line: line.into() });
    }
    Ok(Some(value))
}

pub(crate) fn deserialize_message<M: DeserializeOwned>(object: &Value) -> Result<M, ParseError> {
    M::deserialize(object).map_err(|error| ParseError::InvalidFields {
        message_type: object["type"].to_string(),
        reason: error.to_string(),
    })
}
