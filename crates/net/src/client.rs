//! The guest's transport: a WebSocket client.

use std::collections::VecDeque;
use std::sync::Arc;

use luamino_engine::escape_control_characters;
use luamino_versus::{ClientTransport, ConnectionId, Transport, TransportEvent};

use crate::endpoint::Endpoint;
use crate::event_loop::Command;
use crate::handle::EventLoopHandle;
use crate::static_files::StaticFiles;

/// A DNS lookup cannot be cancelled, so abandoned connection attempts may still have their threads.
const MAX_PENDING_CONNECTS: usize = 16;

/// Returns a client that connects only to `url`, which must be `ws://` or `wss://`. Any error, including an invalid
/// `url`, is reported as the `Closed` event of a connection attempt.
pub fn create_client(url: &str) -> Box<dyn ClientTransport> {
    let Some(endpoint) = Endpoint::from_url(url) else {
        let message = format!("\"{url:.80}\" is not a URL of the form ws://HOST:PORT/");
        return Box::new(FailingClient::new(escape_control_characters(&message)));
    };
    match EventLoopHandle::start(None, StaticFiles::new()) {
        Ok(handle) => Box::new(WebSocketClient {
            handle,
            endpoint: Arc::new(endpoint),
            last_connection_id: 0,
        }),
        Err(error) => Box::new(FailingClient::new(error.to_string())),
    }
}

struct WebSocketClient {
    handle: EventLoopHandle,
    /// Each connection attempt's thread holds a reference, so the reference count limits the attempts.
    endpoint: Arc<Endpoint>,
    last_connection_id: ConnectionId,
}

impl WebSocketClient {
    fn spawn_connect_thread(&self, connection_id: ConnectionId) -> Result<(), String> {
        if Arc::strong_count(&self.endpoint) > MAX_PENDING_CONNECTS {
            return Err(format!(
                "too many pending connection attempts: the limit is {MAX_PENDING_CONNECTS}"
            ));
        }
        let (endpoint, commands) = (self.endpoint.clone(), self.handle.commands.clone());
        let connect =
            move || commands.send(Command::FinishConnect(connection_id, endpoint.connect()));
        let started = std::thread::Builder::new()
            .name("dial".into())
            .spawn(connect);
        started.map(drop).map_err(|error| error.to_string())
    }
}

impl ClientTransport for WebSocketClient {
    fn connect(&mut self) -> ConnectionId {
        self.last_connection_id += 1;
        let commands = &self.handle.commands;
        commands.send(Command::BeginConnect(
            self.last_connection_id,
            self.endpoint.host.clone(),
        ));
        if let Err(message) = self.spawn_connect_thread(self.last_connection_id) {
            commands.send(Command::FinishConnect(
                self.last_connection_id,
                Err(message),
            ));
        }
        self.last_connection_id
    }
}

impl Transport for WebSocketClient {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.handle.poll()
    }

    fn send(&mut self, connection_id: ConnectionId, message: Vec<u8>) {
        self.handle.send(connection_id, message);
    }

    fn close(&mut self, connection_id: ConnectionId) {
        self.handle.close(connection_id);
    }
}

/// A client whose connection attempts all fail with the same message.
struct FailingClient {
    message: String,
    last_connection_id: ConnectionId,
    events: VecDeque<TransportEvent>,
}

impl FailingClient {
    fn new(message: String) -> Self {
        Self {
            message,
            last_connection_id: 0,
            events: VecDeque::new(),
        }
    }
}

impl ClientTransport for FailingClient {
    fn connect(&mut self) -> ConnectionId {
        self.last_connection_id += 1;
        let event = TransportEvent::Closed(self.last_connection_id, self.message.clone());
        self.events.push_back(event);
        self.last_connection_id
    }
}

impl Transport for FailingClient {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.events.pop_front()
    }

    fn send(&mut self, _connection_id: ConnectionId, _message: Vec<u8>) {}

    fn close(&mut self, _connection_id: ConnectionId) {}
}
