//! Non-blocking sending and receiving on an open WebSocket, with a bounded send queue.

use std::collections::VecDeque;
use std::io::ErrorKind;

use luamino_versus::MAX_BYTES_TO_GUEST;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};
use tungstenite::{Bytes, Error, Message, WebSocket};

use crate::stream::Stream;

/// A long message is fragmented into frames of this size. Each is written only after the previous one was sent.
const FRAME_BYTES: usize = 64 << 10;
/// The size that each queued frame counts as, in addition to its payload.
const FRAME_OVERHEAD_BYTES: usize = 256;
/// The limit allows the longest message, plus those that are queued while it is being sent.
const MAX_QUEUED_BYTES: usize = MAX_BYTES_TO_GUEST + (1 << 20);
const CLOSED_BY_PEER: &str = "the connection was closed by the peer";

pub(crate) fn create_config(max_message_bytes: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(16 << 10)
        .write_buffer_size(0)
        .max_write_buffer_size(4 * FRAME_BYTES)
        .max_message_size(Some(max_message_bytes))
        .max_frame_size(Some(max_message_bytes))
}

#[derive(Default)]
pub(crate) struct SendQueue {
    frames: VecDeque<Frame>,
    queued_bytes: usize,
}

impl SendQueue {
    pub(crate) fn push(&mut self, message: Vec<u8>) -> Result<(), String> {
        let mut rest = Bytes::from(message);
        let mut kind = Data::Binary;
        loop {
            let part = rest.split_to(rest.len().min(FRAME_BYTES));
            self.queued_bytes += FRAME_OVERHEAD_BYTES + part.len();
            if self.queued_bytes > MAX_QUEUED_BYTES {
                return Err(format!(
                    "send queue overflow: {} bytes exceeds the limit of {MAX_QUEUED_BYTES}",
                    self.queued_bytes
                ));
            }
            let frame = Frame::message(part, OpCode::Data(kind), rest.is_empty());
            self.frames.push_back(frame);
            if rest.is_empty() {
                return Ok(());
            }
            kind = Data::Continue;
        }
    }

    /// Writes queued frames until `socket` would block, and returns whether all were sent.
    pub(crate) fn send(&mut self, socket: &mut WebSocket<Stream>) -> Result<bool, String> {
        while ignore_would_block(socket.flush())?.is_some() {
            let Some(frame) = self.frames.pop_front() else {
                return Ok(true);
            };
            self.queued_bytes -= FRAME_OVERHEAD_BYTES + frame.payload().len();
            // A frame whose write would block stays in the socket's buffer.
            ignore_would_block(socket.write(Message::Frame(frame)))?;
        }
        Ok(false)
    }
}

/// Returns the next binary message, or `None` if none has been received completely.
pub(crate) fn receive_message(socket: &mut WebSocket<Stream>) -> Result<Option<Vec<u8>>, String> {
    loop {
        match ignore_would_block(socket.read())? {
            None => return Ok(None),
            Some(Message::Binary(bytes)) => return Ok(Some(bytes.into())),
            Some(Message::Text(_)) => {
                return Err("protocol error: expected a binary message, received text".into());
            }
            Some(Message::Close(_)) => {
                // Flushing sends the close frame that the peer is waiting for.
                let _ = socket.flush();
                return Err(CLOSED_BY_PEER.into());
            }
            Some(Message::Ping(_) | Message::Pong(_) | Message::Frame(_)) => {}
        }
    }
}

pub(crate) fn ignore_would_block<T>(result: Result<T, Error>) -> Result<Option<T>, String> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        Err(error) => Err(describe_error(error)),
    }
}

pub(crate) fn describe_error(error: Error) -> String {
    match error {
        Error::Io(error) => match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(rustls::Error::InvalidMessage(_)) => {
                "the server does not support TLS; try ws:// instead of wss://".into()
            }
            _ => error.to_string(),
        },
        Error::ConnectionClosed | Error::AlreadyClosed => CLOSED_BY_PEER.into(),
        Error::Http(response) => {
            format!(
                "the server is not a luamino room (HTTP {})",
                response.status()
            )
        }
        other => other.to_string(),
    }
}
