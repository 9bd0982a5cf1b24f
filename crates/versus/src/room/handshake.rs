//! The handshake: holds each new connection until it has sent the room's code and a compatible version.

use std::collections::{BTreeMap, VecDeque};

use luamino_engine::Edition;

use super::limits::{DISCONNECT_TIMEOUT, ONE_SECOND, PROTOCOL_VERSION};
use super::messages::{Hello, ServerMessage, VersionHeader, decode_message, encode_message};
use super::transport::{ConnectionId, Transport};

/// At this limit a new connection evicts the oldest, so that idle connections cannot block others.
const MAX_PENDING_CONNECTIONS: usize = 32;
/// After a wrong code, further codes from the same address are not checked for this many ticks.
const WRONG_CODE_DELAY: i64 = ONE_SECOND;
const MAX_HELLO_BYTES: usize = 1_000;

struct PendingConnection {
    connection: ConnectionId,
    address: String,
    opened_at: i64,
    hello: Option<Vec<u8>>,
}

pub(super) struct HandshakeQueue {
    code: String,
    pending_connections: VecDeque<PendingConnection>,
    /// For each address that has sent a wrong code, the time until which its codes are not checked.
    blocked_until: BTreeMap<String, i64>,
}

/// Sends `reason` to the peer and closes `connection`.
pub(super) fn reject_connection(
    transport: &mut dyn Transport,
    connection: ConnectionId,
    reason: &str,
) {
    transport.send(
        connection,
        encode_message(&ServerMessage::Disconnect(reason.into())),
    );
    transport.close(connection);
}

impl HandshakeQueue {
    pub(super) fn new(code: &str) -> Self {
        Self {
            code: code.into(),
            pending_connections: VecDeque::new(),
            blocked_until: BTreeMap::new(),
        }
    }

    pub(super) fn add_connection(
        &mut self,
        transport: &mut dyn Transport,
        connection: ConnectionId,
        address: String,
        now: i64,
    ) {
        if self.pending_connections.len() == MAX_PENDING_CONNECTIONS
            && let Some(oldest) = self.pending_connections.pop_front()
        {
            transport.close(oldest.connection);
        }
        self.pending_connections.push_back(PendingConnection {
            connection,
            address,
            opened_at: now,
            hello: None,
        });
    }

    /// Stores `message` as the hello of `connection`. Every message after the first is ignored.
    pub(super) fn receive_message(&mut self, connection: ConnectionId, mut message: Vec<u8>) {
        if let Some(pending) = self
            .pending_connections
            .iter_mut()
            .find(|pending| pending.connection == connection)
        {
            message.truncate(MAX_HELLO_BYTES);
            pending.hello.get_or_insert(message);
        }
    }

    pub(super) fn remove_connection(&mut self, connection: ConnectionId) {
        self.pending_connections
            .retain(|pending| pending.connection != connection);
    }

    /// Processes the pending hellos, rejects the invalid ones, and returns the accepted ones. A hello with a known
    /// token is processed even if its address is blocked.
    pub(super) fn accept_connections(
        &mut self,
        transport: &mut dyn Transport,
        now: i64,
        is_known_token: impl Fn(u64) -> bool,
    ) -> Vec<(ConnectionId, Hello)> {
        self.blocked_until.retain(|_, until| *until > now);
        let mut accepted = Vec::new();
        for pending in std::mem::take(&mut self.pending_connections) {
            let hello = pending.hello.as_deref().and_then(decode_message::<Hello>);
            let is_reconnecting = hello
                .as_ref()
                .and_then(|hello| hello.token)
                .is_some_and(&is_known_token);
            let must_wait = !is_reconnecting && self.blocked_until.contains_key(&pending.address);
            let Some(bytes) = pending.hello.as_deref().filter(|_| !must_wait) else {
                if now - pending.opened_at < DISCONNECT_TIMEOUT {
                    self.pending_connections.push_back(pending);
                } else {
                    transport.close(pending.connection);
                }
                continue;
            };
            let Some(header) = decode_message::<VersionHeader>(bytes) else {
                transport.close(pending.connection);
                continue;
            };
            if header.code != self.code {
                self.blocked_until
                    .insert(pending.address, now + WRONG_CODE_DELAY);
                reject_connection(
                    transport,
                    pending.connection,
                    "that is not this room's code",
                );
                continue;
            }
            let edition = Edition::CURRENT.number();
            match hello.filter(|_| (header.protocol, header.edition) == (PROTOCOL_VERSION, edition))
            {
                Some(hello) => accepted.push((pending.connection, hello)),
                None => {
                    let reason = format!(
                        "these versions cannot play together: the host has luamino {} (protocol {PROTOCOL_VERSION}, edition {edition}), and you have {} (protocol {}, edition {})",
                        env!("CARGO_PKG_VERSION"),
                        header.version,
                        header.protocol,
                        header.edition,
                    );
                    reject_connection(transport, pending.connection, &reason);
                }
            }
        }
        accepted
    }
}
