//! The mio event loop that serves all of a transport's connections on one thread.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use luamino_versus::ConnectionId;
use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token};
use rustls::{ClientConnection, StreamOwned};
use tungstenite::http::Uri;

use crate::connection::Connection;
use crate::event_queue::EventQueue;
use crate::static_files::StaticFiles;
use crate::stream::Stream;

/// Every event polls every connection, so all sockets share one token.
pub(crate) const TOKEN: Token = Token(0);
/// The limit is far above a room's member count, so there is always an unprotected connection to evict.
pub(crate) const MAX_CONNECTIONS: usize = 128;
const MAX_ACCEPTS_PER_ITERATION: usize = 16;
/// The poll timeout while there is work for which no readiness event will arrive.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A TCP connection that a client has established, before its TLS and WebSocket handshakes.
pub(crate) struct ConnectedSocket {
    pub uri: Uri,
    pub socket: std::net::TcpStream,
    pub tls: Option<Box<ClientConnection>>,
}

pub(crate) enum Command {
    /// Registers a connection attempt to the given host.
    BeginConnect(ConnectionId, String),
    FinishConnect(ConnectionId, Result<ConnectedSocket, String>),
    Send(ConnectionId, Vec<u8>),
    Close(ConnectionId),
    /// Closes all connections and ends the loop.
    Stop,
}

pub(crate) struct EventLoop {
    poll: Poll,
    listener: Option<TcpListener>,
    static_files: StaticFiles,
    event_queue: EventQueue,
    /// The connections by id, and therefore from oldest to newest.
    connections: BTreeMap<ConnectionId, Connection>,
    last_accepted_id: ConnectionId,
    is_stopping: bool,
}

impl EventLoop {
    pub(crate) fn new(
        poll: Poll,
        mut listener: Option<TcpListener>,
        static_files: StaticFiles,
        event_queue: EventQueue,
    ) -> io::Result<Self> {
        if let Some(listener) = &mut listener {
            poll.registry()
                .register(listener, TOKEN, Interest::READABLE)?;
        }
        Ok(Self {
            poll,
            listener,
            static_files,
            event_queue,
            connections: BTreeMap::new(),
            last_accepted_id: 0,
            is_stopping: false,
        })
    }

    pub(crate) fn run(mut self, commands: &Receiver<Command>) {
        let mut events = Events::with_capacity(2 * MAX_CONNECTIONS);
        loop {
            for command in commands.try_iter() {
                self.execute_command(command);
            }
            let may_have_backlog = self.accept_connections();
            self.connections = std::mem::take(&mut self.connections)
                .into_iter()
                .filter_map(|(id, connection)| {
                    Some((id, connection.poll(&self.event_queue, &self.static_files)?))
                })
                .collect();
            if self.is_stopping && self.connections.is_empty() {
                return;
            }
            let timeout = if may_have_backlog
                || self
                    .connections
                    .values()
                    .any(|connection| connection.has_unread_data)
            {
                Some(POLL_INTERVAL)
            } else {
                let deadline = self
                    .connections
                    .values()
                    .filter_map(|connection| connection.deadline)
                    .min();
                deadline.map(|time| time.saturating_duration_since(Instant::now()))
            };
            if self.poll.poll(&mut events, timeout).is_err() {
                std::thread::sleep(POLL_INTERVAL);
            }
        }
    }

    fn execute_command(&mut self, command: Command) {
        match command {
            Command::BeginConnect(id, address) => {
                self.connections
                    .insert(id, Connection::new_outgoing(id, address));
            }
            Command::FinishConnect(id, connected) => {
                let Some(mut connection) = self.connections.remove(&id) else {
                    return;
                };
                match connected.and_then(|connected| self.create_stream(connected)) {
                    Ok((uri, stream)) => connection.start_handshake(uri, stream, &self.event_queue),
                    Err(reason) => connection.abort(reason),
                }
                self.connections.insert(id, connection);
            }
            Command::Send(id, message) => {
                if let Some(connection) = self.connections.get_mut(&id) {
                    connection.send(message);
                }
            }
            Command::Close(id) => {
                if let Some(connection) = self.connections.get_mut(&id) {
                    connection.close();
                }
            }
            Command::Stop => {
                self.is_stopping = true;
                self.listener = None;
                for connection in self.connections.values_mut() {
                    connection.close();
                }
            }
        }
    }

    fn create_stream(&self, connected: ConnectedSocket) -> Result<(Uri, Stream), String> {
        let ConnectedSocket { uri, socket, tls } = connected;
        let socket = socket
            .set_nonblocking(true)
            .and_then(|()| self.register_socket(TcpStream::from_std(socket)))
            .map_err(|error| error.to_string())?;
        let stream = match tls {
            Some(tls) => Stream::new(StreamOwned::new(*tls, socket)),
            None => Stream::new(socket),
        };
        Ok((uri, stream))
    }

    fn register_socket(&self, mut socket: TcpStream) -> io::Result<TcpStream> {
        socket.set_nodelay(true)?;
        let interest = Interest::READABLE | Interest::WRITABLE;
        self.poll
            .registry()
            .register(&mut socket, TOKEN, interest)?;
        Ok(socket)
    }

    /// Accepts up to `MAX_ACCEPTS_PER_ITERATION` connections, and returns whether more may be waiting.
    fn accept_connections(&mut self) -> bool {
        for _ in 0..MAX_ACCEPTS_PER_ITERATION {
            let Some(listener) = &self.listener else {
                return false;
            };
            let (socket, address) = match listener.accept() {
                Ok(accepted_socket) => accepted_socket,
                Err(error) => return error.kind() != ErrorKind::WouldBlock,
            };
            if !self.event_queue.is_full()
                && self.evict_if_full()
                && let Ok(socket) = self.register_socket(socket)
            {
                self.last_accepted_id += 1;
                let address = address.ip().to_canonical().to_string();
                let connection =
                    Connection::new_incoming(self.last_accepted_id, address, Stream::new(socket));
                self.connections.insert(self.last_accepted_id, connection);
            }
        }
        true
    }

    /// At `MAX_CONNECTIONS`, evicts the oldest unprotected connection of the address that has the most of them.
    /// Returns whether there is capacity for a new connection.
    fn evict_if_full(&mut self) -> bool {
        if self.connections.len() < MAX_CONNECTIONS {
            return true;
        }
        let mut ids_by_address: BTreeMap<&str, Vec<ConnectionId>> = BTreeMap::new();
        for (id, connection) in self
            .connections
            .iter()
            .filter(|(_, connection)| !connection.is_protected)
        {
            ids_by_address
                .entry(&connection.address)
                .or_default()
                .push(*id);
        }
        let ids = ids_by_address
            .into_values()
            .max_by_key(|ids| (ids.len(), Reverse(ids[0])));
        let Some(mut connection) = ids.and_then(|ids| self.connections.remove(&ids[0])) else {
            return false;
        };
        connection.abort(format!(
            "too many connections: the limit is {MAX_CONNECTIONS}"
        ));
        connection.poll(&self.event_queue, &self.static_files);
        true
    }
}
