//! The ways in which a board's game ends during a match.

use luamino_script::ScriptError;
use serde::{Deserialize, Serialize};

/// The reason for which a board forfeits. Replays and network messages store the variant index, so the order is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ForfeitReason {
    #[error("left the match")]
    Left,
    #[error("was cut off, and did not come back in time")]
    Disconnected,
    #[error("did not take a message in time")]
    LateMessage,
    #[error("ran ahead of the match clock")]
    ClockAhead,
    #[error("reported another board than those inputs give")]
    Desync,
    #[error("took a message that no rival had sent")]
    ForgedMessage,
    #[error("sent too much, too fast")]
    Flooding,
    #[error("sent something that makes no sense")]
    Malformed,
    #[error("crashed")]
    Crashed,
    #[error("did not answer in time")]
    TimedOut,
    #[error("had no valid move")]
    NoValidMove,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EliminationCause {
    Won,
    Lost,
    ScriptError(ScriptError),
    Forfeit(ForfeitReason),
}

/// When and why a board's game ended. A game that is won by its own rules also ends this way.
#[derive(Clone, Debug, PartialEq)]
pub struct Elimination {
    /// The tick of the match clock at which the game ended.
    pub tick: u64,
    pub cause: EliminationCause,
}
