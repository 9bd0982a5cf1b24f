//! The errors of encoding, decoding and resimulating a replay, and the error that adds a file's path.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use luamino_engine::escape_control_characters;
use luamino_script::{ScriptError, StartError};

use crate::format::{MAX_FILE_BYTES, MAX_SCRIPT_BYTES};

/// The reason why a single-player replay cannot be encoded, decoded or resimulated.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("this file is empty")]
    EmptyFile,
    #[error("this is not a luamino replay")]
    InvalidSignature,
    #[error("this replay is cut off before any of its play")]
    TruncatedBeforePlay,
    /// The field describes the invalid value.
    #[error("this replay is damaged: {0}")]
    Corrupt(String),
    /// The field describes the unsupported value.
    #[error("this replay is from a newer version of luamino: {0}")]
    NewerVersion(String),
    #[error("too large for a replay: the limit is {} MB", MAX_FILE_BYTES >> 20)]
    FileTooLarge,
    #[error("too large for a replay: the limit is {} MB of scripts", MAX_SCRIPT_BYTES >> 20)]
    ScriptsTooLarge,
    #[error("too long for a replay: the limit is {limit} {unit}")]
    TooLong { limit: u64, unit: &'static str },
    #[error("the game of this replay does not start\n{0}")]
    Start(StartError),
    #[error("this replay's scripts are too slow: it opens slower than it plays")]
    WorkBudgetExceeded,
    #[error(transparent)]
    Script(#[from] ScriptError),
}

impl ReplayError {
    pub(crate) fn corrupt(detail: &str) -> Self {
        Self::Corrupt(detail.into())
    }
}

/// An error about one file. Displays as `path: message`, with control characters sanitised.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {message}", escape_control_characters(&path.display().to_string()))]
pub struct FileError {
    pub path: PathBuf,
    pub message: String,
}

impl FileError {
    pub fn new(path: &Path, message: impl Display) -> Self {
        Self {
            path: path.into(),
            message: escape_control_characters(&message.to_string()),
        }
    }
}
