//! The command line of an external bot. It comes only from user input, so it is never serialised.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::display_name::DisplayName;
use crate::error::ParseBotCommandError;

/// A program and its arguments, parsed from the text after `tbp:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotCommand {
    command_line: String,
    /// The program, followed by its arguments. This is never empty.
    tokens: Vec<String>,
}

impl BotCommand {
    pub fn program(&self) -> &str {
        &self.tokens[0]
    }

    pub fn arguments(&self) -> &[String] {
        &self.tokens[1..]
    }

    /// Returns the name that other players see, which omits the program's directory and arguments.
    pub fn display_name(&self) -> DisplayName {
        let file_stem = Path::new(self.program()).file_stem().unwrap_or_default();
        DisplayName::new(&format!("tbp:{}", file_stem.display()))
    }
}

/// Splits the command line into tokens as a shell would, but performs no expansion.
impl FromStr for BotCommand {
    type Err = ParseBotCommandError;

    fn from_str(command_line: &str) -> Result<Self, Self::Err> {
        let tokens = shlex::split(command_line).ok_or(ParseBotCommandError::Unterminated)?;
        if tokens.first().is_none_or(String::is_empty) {
            return Err(ParseBotCommandError::MissingProgram);
        }
        Ok(Self {
            command_line: command_line.into(),
            tokens,
        })
    }
}

impl fmt::Display for BotCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.command_line)
    }
}
