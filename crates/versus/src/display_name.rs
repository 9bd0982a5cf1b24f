//! A sanitised name for display, such as a player's name. The text may come from an untrusted peer.

use std::fmt;

use luamino_engine::escape_control_characters;
use serde::{Deserialize, Serialize};

const MAX_NAME_CHARS: usize = 24;

/// A single line of at most 24 characters without control characters. Deserialisation also enforces this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct DisplayName(String);

impl DisplayName {
    pub fn new(text: &str) -> Self {
        let prefix: String = text.trim().chars().take(MAX_NAME_CHARS).collect();
        let line = escape_control_characters(&prefix.replace(char::is_whitespace, " "));
        let truncated: String = line.chars().take(MAX_NAME_CHARS).collect();
        Self(match truncated.trim_end() {
            "" => "?".into(),
            name => name.into(),
        })
    }

    /// Returns this name, with the suffix `(2)`, `(3)` and so on if necessary to make `is_taken` false.
    pub fn into_unique(self, is_taken: impl Fn(&Self) -> bool) -> Self {
        let numbered = (2..).map(|number| Self::new(&format!("{self:.19} ({number})")));
        let mut names = [self.clone()].into_iter().chain(numbered);
        names
            .find(|name| !is_taken(name))
            .expect("not every number is taken")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for DisplayName {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for DisplayName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
