//! Matches: the boards, the messages between them, and the result. This crate has no sockets and no attack rules.
//!
//! Internal to luamino: this API may change in any release. Seats count from 0.
//!
//! A board is a pure function of the [`MatchConfig`] and its log. The log holds its inputs and ticks, and the points
//! at which it received each rival's next message. Messages are never stored or transmitted: replaying the sender's
//! log reproduces them. A local [`Match`], a [`MatchReplay`] file and the packets of a [`Room`] all consist of these
//! logs.

mod board;
mod board_log;
mod bot_command;
mod config;
mod controller;
mod display_name;
mod elimination;
mod error;
mod match_state;
mod message_queue;
mod replay;
mod replay_player;
mod result;
mod room;
mod rules;
mod seat_spec;
mod sim_network;

pub use board::{Board, CHOICE_TIMEOUT_TICKS};
pub use bot_command::BotCommand;
pub use config::{MAX_MATCH_TICKS, MatchConfig, SeatConfig, SharedStart};
pub use controller::{BotFailure, Controller};
pub use display_name::DisplayName;
pub use elimination::{Elimination, EliminationCause, ForfeitReason};
pub use error::{
    MatchReplayError, MatchStartError, ParseBotCommandError, ParseInvitationError, ParseSeatError,
    RoomConfigError,
};
pub use match_state::{Match, Participant};
pub use message_queue::DeliveredMessage;
pub use replay::{MAX_FILE_BYTES, MatchReplay, MatchSummary, is_match_replay};
pub use replay_player::MatchReplayPlayer;
pub use result::MatchResult;
pub use room::{
    ClientTransport, ConnectionId, Invitation, JoinRequest, Lobby, LobbyPlayer, MAX_BYTES_TO_GUEST,
    MAX_BYTES_TO_HOST, MAX_FIRST_TO, Room, RoomClient, RoomConfig, RoomHost, RoomStatus,
    RulesetResolver, Transport, TransportEvent,
};
pub use rules::{RulesetPackage, RulesetSnapshot};
pub use seat_spec::{MAX_BOT_LEVEL, PlayerKind, SeatSpec};
pub use sim_network::{SimulatedLink, SimulatedNetwork};
