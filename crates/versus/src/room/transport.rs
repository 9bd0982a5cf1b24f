//! The transport that a room requires: connections that deliver complete messages in order.

/// Identifies a connection. Values are never reused.
pub type ConnectionId = u64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransportEvent {
    /// A connection has opened. The string is the peer's address, without the port.
    Opened(ConnectionId, String),
    Received(ConnectionId, Vec<u8>),
    /// A connection has closed, or a connection attempt has failed. The string is the reason.
    Closed(ConnectionId, String),
}

/// A non-blocking message transport. Dropping it flushes the sent messages, if that can be done quickly.
pub trait Transport {
    fn poll(&mut self) -> Option<TransportEvent>;

    /// Sends `message`. Does nothing if `connection` is closed.
    fn send(&mut self, connection: ConnectionId, message: Vec<u8>);

    /// Closes `connection` after its queued messages. The room ignores any later event for it.
    fn close(&mut self, connection: ConnectionId);
}

/// A guest's transport, which connects to one fixed address.
pub trait ClientTransport: Transport {
    /// Starts a connection attempt, whose result arrives as an `Opened` or `Closed` event.
    fn connect(&mut self) -> ConnectionId;
}
