//! The state machine of one connection, from its handshake until it is closed.

use std::time::{Duration, Instant};

use luamino_versus::{ConnectionId, MAX_BYTES_TO_GUEST, MAX_BYTES_TO_HOST, TransportEvent};
use tungstenite::client::client_with_config;
use tungstenite::handshake::MidHandshake;
use tungstenite::handshake::client::Response;
use tungstenite::http::Uri;
use tungstenite::protocol::Role;
use tungstenite::{ClientHandshake, HandshakeError, WebSocket};

use crate::event_queue::EventQueue;
use crate::handshake::{HandshakeResult, handle_request};
use crate::static_files::{ResponseWriter, StaticFiles};
use crate::stream::Stream;
use crate::websocket::{
    SendQueue, create_config, describe_error, ignore_would_block, receive_message,
};

/// The timeout from the start of a connection attempt to the end of its handshake.
pub(crate) const OPEN_TIMEOUT: Duration = Duration::from_secs(10);
/// The timeout for sending the queued messages and completing the closing handshake.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// The timeout for sending a static file. It allows for the largest one on a slow network.
const FILE_TIMEOUT: Duration = Duration::from_secs(120);

type StreamHandshake = ClientHandshake<Stream>;

enum State {
    /// The TCP connection has not been established yet.
    Connecting,
    ClientHandshake(MidHandshake<StreamHandshake>),
    /// The server is reading the HTTP request, and has received these bytes of it.
    ServerHandshake(Stream, Vec<u8>),
    SendingFile(Stream, ResponseWriter),
    Open(WebSocket<Stream>),
    /// The connection has ended for the given reason.
    Closed(String),
}

pub(crate) struct Connection {
    id: ConnectionId,
    /// The peer's address, without its port.
    pub address: String,
    state: State,
    send_queue: SendQueue,
    /// The time at which opening, closing or sending a file times out.
    pub deadline: Option<Instant>,
    /// Whether the room knows this connection's id and expects a `Closed` event for it.
    reports_close: bool,
    is_closing: bool,
    /// Whether the room has sent to this connection and has not closed it. Such a connection is never evicted.
    pub is_protected: bool,
    /// Whether reading stopped before the socket was drained, in which case no readiness event will follow.
    pub has_unread_data: bool,
}

impl Connection {
    pub(crate) fn new_outgoing(id: ConnectionId, address: String) -> Self {
        Self {
            id,
            address,
            state: State::Connecting,
            send_queue: SendQueue::default(),
            deadline: Some(Instant::now() + OPEN_TIMEOUT),
            reports_close: true,
            is_closing: false,
            is_protected: false,
            has_unread_data: false,
        }
    }

    pub(crate) fn new_incoming(id: ConnectionId, address: String, stream: Stream) -> Self {
        Self {
            state: State::ServerHandshake(stream, Vec::new()),
            reports_close: false,
            ..Self::new_outgoing(id, address)
        }
    }

    /// Starts the WebSocket handshake on a newly connected `stream`.
    pub(crate) fn start_handshake(&mut self, uri: Uri, stream: Stream, event_queue: &EventQueue) {
        let result = client_with_config(uri, stream, Some(create_config(MAX_BYTES_TO_GUEST)));
        self.state = self.handle_handshake_result(result, event_queue);
    }

    pub(crate) fn send(&mut self, message: Vec<u8>) {
        if !self.is_closing {
            self.is_protected = true;
            if let Err(reason) = self.send_queue.push(message) {
                self.abort(reason);
            }
        }
    }

    /// Closes the connection gracefully, after the queued messages have been sent.
    pub(crate) fn close(&mut self) {
        self.reports_close = false;
        self.is_protected = false;
        if !matches!(self.state, State::Open(_)) {
            self.abort(String::new());
        } else if !self.is_closing {
            self.is_closing = true;
            self.deadline = Some(Instant::now() + CLOSE_TIMEOUT);
        }
    }

    /// Ends the connection immediately, for `reason`.
    pub(crate) fn abort(&mut self, reason: String) {
        self.state = State::Closed(reason);
    }

    /// Performs all I/O that is possible without blocking. Returns `None` once the connection has ended.
    pub(crate) fn poll(
        mut self,
        event_queue: &EventQueue,
        static_files: &StaticFiles,
    ) -> Option<Self> {
        let is_expired = self.deadline.is_some_and(|time| time <= Instant::now());
        self.state = match std::mem::replace(&mut self.state, State::Connecting) {
            State::Closed(reason) => State::Closed(reason),
            _ if is_expired => State::Closed(format!(
                "the connection timed out after {} seconds",
                OPEN_TIMEOUT.as_secs()
            )),
            State::ClientHandshake(handshake) => {
                self.handle_handshake_result(handshake.handshake(), event_queue)
            }
            State::ServerHandshake(mut stream, mut request) => {
                match handle_request(&mut stream, &mut request, static_files) {
                    Ok(HandshakeResult::WebSocket) => {
                        let config = Some(create_config(MAX_BYTES_TO_HOST));
                        let socket =
                            WebSocket::from_partially_read(stream, request, Role::Server, config);
                        self.finish_handshake(socket, event_queue)
                    }
                    Ok(HandshakeResult::StaticFile(response)) => {
                        self.deadline = Some(Instant::now() + FILE_TIMEOUT);
                        send_file(stream, response)
                    }
                    Ok(HandshakeResult::Incomplete) => State::ServerHandshake(stream, request),
                    Err(reason) => State::Closed(reason),
                }
            }
            State::SendingFile(stream, response) => send_file(stream, response),
            State::Open(socket) => self.exchange_messages(socket, event_queue),
            State::Connecting => State::Connecting,
        };
        let State::Closed(reason) = self.state else {
            return Some(self);
        };
        if self.reports_close {
            event_queue.push(TransportEvent::Closed(self.id, reason));
        }
        None
    }

    fn handle_handshake_result(
        &mut self,
        result: Result<(WebSocket<Stream>, Response), HandshakeError<StreamHandshake>>,
        event_queue: &EventQueue,
    ) -> State {
        match result {
            Ok((socket, _)) => self.finish_handshake(socket, event_queue),
            Err(HandshakeError::Interrupted(handshake)) => State::ClientHandshake(handshake),
            Err(HandshakeError::Failure(error)) => State::Closed(describe_error(error)),
        }
    }

    fn finish_handshake(&mut self, socket: WebSocket<Stream>, event_queue: &EventQueue) -> State {
        self.deadline = None;
        self.reports_close = true;
        event_queue.push(TransportEvent::Opened(self.id, self.address.clone()));
        self.exchange_messages(socket, event_queue)
    }

    fn exchange_messages(
        &mut self,
        mut socket: WebSocket<Stream>,
        event_queue: &EventQueue,
    ) -> State {
        // Reading comes first, because the last message of a peer that has disconnected may give the reason.
        let result = self.read_messages(&mut socket, event_queue);
        match result.and_then(|()| self.write_messages(&mut socket)) {
            Ok(()) => State::Open(socket),
            Err(reason) => State::Closed(reason),
        }
    }

    /// Reads the available messages. A closing connection still reads, because dropping a socket with unread data
    /// resets it and loses what was sent.
    fn read_messages(
        &mut self,
        socket: &mut WebSocket<Stream>,
        event_queue: &EventQueue,
    ) -> Result<(), String> {
        socket.get_mut().reset_read_budget();
        self.has_unread_data = true;
        while self.is_closing || event_queue.has_capacity_for(self.id) {
            let Some(message) = receive_message(socket)? else {
                self.has_unread_data = socket.get_ref().is_budget_exhausted();
                break;
            };
            if !self.is_closing {
                event_queue.push(TransportEvent::Received(self.id, message));
            }
        }
        Ok(())
    }

    fn write_messages(&mut self, socket: &mut WebSocket<Stream>) -> Result<(), String> {
        let sent = self.send_queue.send(socket);
        if sent.is_err() && self.has_unread_data {
            // Reading will report the same error, after the data that is still unread.
            return Ok(());
        }
        if sent? && self.is_closing {
            ignore_would_block(socket.close(None))?;
        }
        Ok(())
    }
}

fn send_file(mut stream: Stream, mut response: ResponseWriter) -> State {
    match response.write_to(&mut stream) {
        Ok(false) => State::SendingFile(stream, response),
        // The room was never notified of this connection.
        Ok(true) | Err(_) => State::Closed(String::new()),
    }
}
