//! The messages between host and guest, in postcard's format. The order of fields and variants is the wire format.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lobby::Lobby;
use crate::board_log::BoardLog;
use crate::config::MatchConfig;
use crate::display_name::DisplayName;
use crate::result::MatchResult;
use crate::rules::RulesetPackage;

/// The start of a guest's first message. Its layout is the same in every version, so that a mismatch can be reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct VersionHeader {
    pub protocol: u32,
    pub edition: u32,
    /// The version of the program, for error messages.
    pub version: DisplayName,
    pub code: String,
}

/// The first message that a guest sends on a connection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hello {
    pub header: VersionHeader,
    pub name: DisplayName,
    /// The name of a built-in ruleset to play instead of the room's ruleset.
    pub ruleset: Option<DisplayName>,
    /// The token of an earlier welcome, which a reconnecting guest sends to keep its seat.
    pub token: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum ClientMessage {
    Ping,
    /// The new entries in the log of the guest's board.
    Play(BoardLog),
    Ready(bool),
    /// The guest has received the result of the match.
    AckResult,
    Leave,
    /// A spectator requests a free seat. The host responds with a new welcome.
    RequestSeat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum ServerMessage {
    /// The last message on a connection, with the reason. This must remain the first variant in every version.
    Disconnect(String),
    Ping,
    /// The guest is accepted. `rules` is `None` if the guest has received the rules before.
    Welcome {
        token: u64,
        seat: Option<usize>,
        rules: Option<Arc<RulesetPackage>>,
    },
    Lobby(Lobby),
    /// A match, with its logs from the start up to now. `clock` is negative during the countdown.
    Begin {
        round: u64,
        config: MatchConfig,
        clock: i64,
        logs: Vec<BoardLog>,
    },
    /// The new entries in each log, except the log of the receiver's board.
    Play {
        clock: i64,
        logs: Vec<BoardLog>,
    },
    End(MatchResult),
}

pub(super) fn encode_message(message: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(message).expect("serialising a message into a Vec cannot fail")
}

pub(super) fn decode_message<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
