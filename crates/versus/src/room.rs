//! A networked match, as a state machine over messages. `docs/protocol.md` specifies the protocol and its rationale.

mod authority;
mod client;
mod handshake;
mod host;
mod invitation;
mod limits;
mod lobby;
mod members;
mod messages;
mod session;
#[cfg(test)]
mod tests;
mod transport;
#[cfg(test)]
mod wire_format_tests;

pub use client::{JoinRequest, RoomClient};
pub use host::{RoomConfig, RoomHost, RulesetResolver};
pub use invitation::Invitation;
pub(crate) use limits::MAX_RULES_BYTES;
pub use limits::{MAX_BYTES_TO_GUEST, MAX_BYTES_TO_HOST, MAX_FIRST_TO};
pub use lobby::{Lobby, LobbyPlayer};
pub use session::{Room, RoomStatus};
pub use transport::{ClientTransport, ConnectionId, Transport, TransportEvent};
