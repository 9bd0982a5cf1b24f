//! The errors of opening a window or presenting frames in it.

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("there is no display to open a window on")]
    NoDisplay,
    #[error("cannot connect to the display {variable}={name:?}: {reason}")]
    Unreachable {
        variable: &'static str,
        name: String,
        reason: String,
    },
    #[error(
        "a window needs {library} (Debian's package {package}), which failed to load: {reason}"
    )]
    MissingLibrary {
        library: &'static str,
        package: &'static str,
        reason: String,
    },
    #[error("cannot draw in a window: {0}")]
    Failed(String),
}

impl WindowError {
    pub(super) fn from_error(error: impl ToString) -> Self {
        Self::Failed(error.to_string())
    }

    pub(super) fn into_message(self) -> String {
        match self {
            Self::Failed(reason) => reason,
            other => other.to_string(),
        }
    }
}
