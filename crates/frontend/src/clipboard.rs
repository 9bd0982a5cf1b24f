//! Accesses the system clipboard on a separate thread, because the clipboard's owner may be slow to respond.

use std::sync::mpsc::{Sender, channel};
use std::thread;

use winit::event_loop::EventLoopProxy;

use crate::user_event::UserEvent;

pub(crate) enum ClipboardRequest {
    Copy(String),
    Paste,
}

/// Starts the clipboard thread, which sends pasted text and errors to `proxy`, and runs until the returned sender
/// is dropped. Under X11, this thread also serves copied text to other programs.
pub(crate) fn spawn_thread(proxy: EventLoopProxy<UserEvent>) -> Sender<ClipboardRequest> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        let mut clipboard = arboard::Clipboard::new().map_err(|error| error.to_string());
        for request in receiver {
            let outcome = clipboard
                .as_mut()
                .map_err(|message| message.clone())
                .and_then(|clipboard| {
                    let text = match request {
                        ClipboardRequest::Copy(text) => clipboard.set_text(text).map(|()| None),
                        ClipboardRequest::Paste => clipboard.get_text().map(Some),
                    };
                    text.map_err(|error| error.to_string())
                });
            if let Some(result) = outcome.transpose() {
                let _ = proxy.send_event(UserEvent::Clipboard(result));
            }
        }
    });
    sender
}
