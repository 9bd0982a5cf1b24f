//! The commands that the WebAssembly module returns for JavaScript to execute. They are serialized to JSON by name, so
//! `page/src/messages.ts` must declare the same variants and fields.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use luamino_versus::ConnectionId;
use serde::Serialize;

use crate::status::PageStatus;

/// A range within the bytes that are attached to a response.
pub(crate) type AttachmentRange = Range<usize>;

#[derive(Serialize)]
#[serde(tag = "order", rename_all = "snake_case")]
pub(crate) enum HostCommand {
    /// Displays a frame. `pixels` is the address of its RGBA data, which is valid until the next request.
    Show {
        pixels: usize,
        width: u32,
        height: u32,
    },
    /// Updates the page's interface around the canvas.
    Status(PageStatus),
    /// Enters or leaves full screen.
    FullScreen {
        is_wanted: bool,
    },
    Copy {
        text: String,
    },
    Paste,
    Print {
        text: String,
    },
    Quit,
    /// Downloads the fallback font, and sends it back in a `Glyphs` request.
    FetchGlyphs,
    /// Sends the job in `bytes` to the Web Worker. `job` is its ID, and `brain` is the ID of its bot worker, if any.
    Work {
        job: u32,
        brain: Option<u32>,
        bytes: AttachmentRange,
    },
    /// Drops the bot worker with the ID `brain`.
    Forget {
        brain: u32,
    },
    /// Opens a WebSocket to `url`.
    Dial {
        socket: ConnectionId,
        url: String,
    },
    /// Sends a WebSocket message.
    Send {
        socket: ConnectionId,
        bytes: AttachmentRange,
    },
    /// Closes a WebSocket.
    HangUp {
        socket: ConnectionId,
    },
}

/// The commands and attached bytes for the next response. Clones share the same queue.
#[derive(Clone, Default)]
pub(crate) struct CommandQueue(Rc<RefCell<(Vec<HostCommand>, Vec<u8>)>>);

impl CommandQueue {
    pub(crate) fn push_command(&self, command: HostCommand) {
        self.0.borrow_mut().0.push(command);
    }

    /// Appends `bytes` to the next response, and returns their range among its attachments.
    pub(crate) fn attach_bytes(&self, bytes: &[u8]) -> AttachmentRange {
        let attachments = &mut self.0.borrow_mut().1;
        attachments.extend_from_slice(bytes);
        attachments.len() - bytes.len()..attachments.len()
    }

    pub(crate) fn drain(&self) -> (Vec<HostCommand>, Vec<u8>) {
        self.0.take()
    }
}
