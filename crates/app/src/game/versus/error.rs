//! The error of starting a match or entering a room.

use luamino_script::{ScriptError, StartError};
use luamino_tbp::RulesetError;

use crate::platform::PlatformError;
use crate::settings::MAX_LOCAL_PLAYERS;

/// The reason why a match could not start. A `String` is the message of the crate that detected the failure.
#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    /// The ruleset of seat 0 failed to start.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The ruleset of a seat failed to load.
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error("too many local players: the limit is {MAX_LOCAL_PLAYERS} on one machine")]
    TooManyLocalPlayers,
    /// The rulesets loaded, but the match or room rejected them or its configuration.
    #[error("{0}")]
    Setup(String),
    /// An external bot cannot play its seat's ruleset.
    #[error(transparent)]
    IncompatibleRuleset(RulesetError),
    /// An external bot's process failed to start.
    #[error(transparent)]
    ExternalBot(PlatformError),
    /// The shell cannot listen for a room's guests.
    #[error(transparent)]
    Listen(PlatformError),
    /// The previous match's replay could not be saved.
    #[error("{0}")]
    SaveReplay(String),
}
