//! Serves static files to browsers on the room's port.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Write};
use std::sync::Arc;

/// File contents by path, with no leading `/`. Nothing else is served, and the disk is never read.
pub type StaticFiles = BTreeMap<String, Arc<[u8]>>;

/// The unsent part of an HTTP response: its header and its body.
pub(crate) struct ResponseWriter([Cursor<Arc<[u8]>>; 2]);

impl ResponseWriter {
    pub(crate) fn from_path(static_files: &StaticFiles, path: &str) -> Self {
        let name = match path.strip_prefix('/') {
            Some("") | None => "index.html",
            Some(name) => name,
        };
        let (status, content_type, body) = match static_files.get(name) {
            Some(body) => {
                let content_type = mime_guess::from_path(name).first_raw();
                (
                    "200 OK",
                    content_type.unwrap_or("application/octet-stream"),
                    body.clone(),
                )
            }
            None => (
                "404 Not Found",
                "text/plain",
                (*b"There is no such page.\n").into(),
            ),
        };
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n\
             Cache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
            body.len()
        );
        Self([head.into_bytes().into(), body].map(Cursor::new))
    }

    /// Writes until `socket` would block, and returns whether the response is complete.
    pub(crate) fn write_to(&mut self, socket: &mut impl Write) -> io::Result<bool> {
        for part in &mut self.0 {
            while let rest @ [_, ..] = &part.get_ref()[part.position() as usize..] {
                match socket.write(rest) {
                    Ok(0) => return Err(ErrorKind::WriteZero.into()),
                    Ok(count) => part.set_position(part.position() + count as u64),
                    Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(false),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(true)
    }
}
