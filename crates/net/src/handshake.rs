//! Handles the HTTP request that begins each incoming connection: a WebSocket upgrade, or a static file request.

use std::io::{ErrorKind, Read, Write};

use tungstenite::handshake::machine::TryParse;
use tungstenite::handshake::server::{Request, create_response, write_response};

use crate::static_files::{ResponseWriter, StaticFiles};
use crate::stream::Stream;

/// The limit is high because a reverse proxy may forward its site's cookies.
const MAX_REQUEST_BYTES: usize = 32 << 10;
const UPGRADE_REQUIRED_BODY: &str =
    "This is a luamino room. To come in, run: luamino join INVITATION\n";

pub(crate) enum HandshakeResult {
    /// The request has not been received completely.
    Incomplete,
    /// The connection was upgraded. The bytes left in `request` are the start of the first frame.
    WebSocket,
    StaticFile(ResponseWriter),
}

/// Appends the available bytes from `stream` to `request`, and responds once the request is complete.
pub(crate) fn handle_request(
    stream: &mut Stream,
    request: &mut Vec<u8>,
    static_files: &StaticFiles,
) -> Result<HandshakeResult, String> {
    let previous_length = request.len();
    let mut limited = stream.take((MAX_REQUEST_BYTES - previous_length) as u64);
    let has_ended = match limited.read_to_end(request) {
        Ok(_) => true,
        Err(error) if error.kind() == ErrorKind::WouldBlock => false,
        Err(error) => return Err(error.to_string()),
    };
    if request.len() == previous_length && !has_ended {
        return Ok(HandshakeResult::Incomplete);
    }
    let upgrade = match Request::try_parse(request) {
        Ok(None) if !has_ended => return Ok(HandshakeResult::Incomplete),
        Ok(Some((_, head)))
            if !static_files.is_empty() && !head.headers().contains_key("upgrade") =>
        {
            return Ok(HandshakeResult::StaticFile(ResponseWriter::from_path(
                static_files,
                head.uri().path(),
            )));
        }
        Ok(Some((length, head))) => create_response(&head).ok().zip(Some(length)),
        Ok(None) | Err(_) => None,
    };
    // Both responses are short enough to fit in a new socket's send buffer.
    let Some((response, length)) = upgrade else {
        let _ = stream.write_all(format_upgrade_required().as_bytes());
        return Err("the request is not a WebSocket upgrade".into());
    };
    let mut bytes = Vec::new();
    write_response(&mut bytes, &response).map_err(|error| error.to_string())?;
    stream
        .write_all(&bytes)
        .map_err(|error| error.to_string())?;
    request.drain(..length);
    Ok(HandshakeResult::WebSocket)
}

fn format_upgrade_required() -> String {
    let length = UPGRADE_REQUIRED_BODY.len();
    format!(
        "HTTP/1.1 426 Upgrade Required\r\nUpgrade: websocket\r\nConnection: close\r\n\
         Content-Type: text/plain\r\nContent-Length: {length}\r\n\r\n{UPGRADE_REQUIRED_BODY}"
    )
}
