//! The error type of all commands, and the exit status of each kind of error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use luamino_engine::escape_control_characters;
use luamino_mods::ModError;
use luamino_replay::FileError;
use luamino_script::ScriptError;

pub type CommandResult<T = ()> = Result<T, CommandError>;

/// The reason that a command failed. The message of an error in a file starts with the file name, like a compiler's.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    /// The command-line arguments are invalid.
    #[error("error: {0}")]
    Usage(String),
    /// A file that the command reads or writes is invalid or inaccessible.
    #[error("{path}: {message}")]
    File { path: PathBuf, message: String },
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(transparent)]
    Mod(ModError),
    #[error(transparent)]
    Storage(#[from] FileError),
    /// Writing to standard output or standard error failed. For a file, use [`CommandError::from_file`].
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    /// A failure that is specific to one command, such as a missing display.
    #[error("{0}")]
    Runtime(String),
    /// The command has already printed its errors.
    #[error("the command failed")]
    Reported,
}

impl CommandError {
    pub fn from_file(path: &Path, message: impl Display) -> Self {
        Self::File {
            path: path.into(),
            message: message.to_string(),
        }
    }

    /// Returns the text to print, with control characters escaped, or `None` if it has been printed already.
    pub fn message(&self) -> Option<String> {
        match self {
            Self::Reported => None,
            _ => Some(escape_control_characters(&self.to_string())),
        }
    }
}

impl From<ModError> for CommandError {
    fn from(error: ModError) -> Self {
        if error.is_usage_error() {
            Self::Usage(error.to_string())
        } else {
            Self::Mod(error)
        }
    }
}

/// Prints the error in `result`, if any, and returns the exit status: 0, 2 for a usage error, and otherwise 1.
pub fn report_result(result: CommandResult) -> ExitCode {
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    if let Some(message) = error.message() {
        // An error in writing to standard error cannot be reported anywhere.
        let _ = writeln!(io::stderr(), "{message}");
    }
    match error {
        CommandError::Usage(_) => ExitCode::from(2),
        _ => ExitCode::FAILURE,
    }
}
