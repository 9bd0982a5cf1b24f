//! The errors that this crate returns to other crates. Their messages are shown to the user.

use luamino_engine::escape_control_characters;
use luamino_script::{MAX_SEATS, ScriptError, StartError};

use crate::replay::{FORMAT_VERSION, MAX_FILE_BYTES};
use crate::room::MAX_RULES_BYTES;
use crate::seat_spec::{EXTERNAL_PREFIX, MAX_BOT_LEVEL};

/// The reason why a match cannot start.
#[derive(Debug, thiserror::Error)]
pub enum MatchStartError {
    #[error("a match has 2 to {MAX_SEATS} seats, not {0}")]
    SeatCountOutOfRange(usize),
    #[error("the match needs edition {0} of the engine, which requires a newer luamino")]
    UnsupportedEdition(u32),
    #[error("the ruleset index of a seat is out of range")]
    RulesetIndexOutOfRange,
    #[error(transparent)]
    Load(#[from] ScriptError),
    /// The start options are invalid under the rules of `seat`, which counts from 0.
    #[error("seat {}: {error}", seat + 1)]
    InvalidStartOptions { seat: usize, error: StartError },
}

/// The reason why the replay of a match cannot be encoded, decoded or resimulated.
#[derive(Debug, thiserror::Error)]
pub enum MatchReplayError {
    #[error("this is not a match's replay")]
    InvalidSignature,
    #[error("this match's replay is damaged or cut off")]
    Corrupt,
    #[error(
        "this match is in format {0}, which requires a newer luamino; this one reads format {FORMAT_VERSION}"
    )]
    UnsupportedVersion(u32),
    #[error("too large for a match's replay: the limit is {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The field is the serialiser's message.
    #[error("{0}")]
    Serialize(String),
    #[error("the match of this replay does not start\n{0}")]
    Start(MatchStartError),
    #[error("this replay's scripts are too slow: it opens slower than it plays")]
    WorkBudgetExceeded,
}

/// The reason why a room cannot be opened.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RoomConfigError {
    #[error("a room has 2 to {MAX_SEATS} seats, not {0}")]
    SeatCountOutOfRange(usize),
    #[error("these rules are too large to send: the limit is {} MB", MAX_RULES_BYTES >> 20)]
    RulesTooLarge,
}

/// The reason why a text is not a [`BotCommand`](crate::BotCommand). The message follows the quoted command.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseBotCommandError {
    #[error("has an open quote, or ends in a backslash")]
    Unterminated,
    #[error("names no program")]
    MissingProgram,
}

/// The reason why a text is not a [`SeatSpec`](crate::SeatSpec).
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseSeatError {
    /// The field is the whole text.
    #[error(
        "a seat is player, bot, bot:1 to bot:{MAX_BOT_LEVEL} or {EXTERNAL_PREFIX}COMMAND, optionally followed by @RULESET, not \"{}\"",
        format_excerpt(.0, 60)
    )]
    InvalidSyntax(String),
    #[error("\"{EXTERNAL_PREFIX}{}\" {error}", format_excerpt(command, 60))]
    InvalidCommand {
        command: String,
        error: ParseBotCommandError,
    },
}

/// The error for a text that is not an [`Invitation`](crate::Invitation). The field is that text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("an invitation looks like ws://HOST:PORT/CODE, not \"{}\"", format_excerpt(.0, 80))]
pub struct ParseInvitationError(pub(crate) String);

/// Returns the first `max_characters` characters of `text`, with control characters escaped.
fn format_excerpt(text: &str, max_characters: usize) -> String {
    escape_control_characters(&format!("{text:.max_characters$}"))
}
