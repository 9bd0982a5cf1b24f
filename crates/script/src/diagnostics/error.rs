//! The error type for scripts, which carries a source location and is formatted for the script's author.

use std::fmt;

use luamino_engine::escape_control_characters;
use serde::{Deserialize, Serialize};

const MAX_SOURCE_LINE_CHARS: usize = 160;
const MAX_MESSAGE_CHARS: usize = 20_000;

/// An error or warning about a script. Displays as `file:line: message`, then the source line and any notes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptError(Box<ErrorDetails>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct ErrorDetails {
    file: String,
    line: Option<usize>,
    message: String,
    source_line: Option<String>,
    notes: Vec<String>,
}

impl ScriptError {
    /// Creates an error in `file` that has no line number.
    pub fn from_file(file: &str, message: &str) -> Self {
        Self(Box::new(ErrorDetails {
            file: escape_control_characters(file),
            line: None,
            message: truncate_text(message, MAX_MESSAGE_CHARS),
            source_line: None,
            notes: Vec::new(),
        }))
    }

    pub(crate) fn with_line(mut self, line: usize, source_line: Option<&str>) -> Self {
        self.0.line = Some(line);
        self.0.source_line =
            source_line.map(|line| truncate_text(line.trim(), MAX_SOURCE_LINE_CHARS));
        self
    }

    pub fn with_note(mut self, note: &str) -> Self {
        self.0.notes.push(escape_control_characters(note));
        self
    }

    /// Returns `file:line`, or only the file if the line is unknown.
    pub fn format_location(&self) -> String {
        let ErrorDetails { file, line, .. } = &*self.0;
        line.map_or_else(|| file.clone(), |line| format!("{file}:{line}"))
    }

    pub fn file(&self) -> &str {
        &self.0.file
    }

    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn source_line(&self) -> Option<&str> {
        self.0.source_line.as_deref()
    }

    /// Returns the additional lines of the report, such as the callers.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }
}

fn truncate_text(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => escape_control_characters(&text[..end]) + "...",
        None => escape_control_characters(text),
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.format_location(), self.message())?;
        if let (Some(line), Some(source)) = (self.line(), self.source_line()) {
            write!(formatter, "\n{line:>5} | {source}")?;
        }
        self.notes()
            .iter()
            .try_for_each(|note| write!(formatter, "\n      = {note}"))
    }
}

impl std::error::Error for ScriptError {}
