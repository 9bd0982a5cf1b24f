//! The events that other threads send to the window's event loop. Each one wakes it.

use std::time::Instant;

use luamino_app::GamepadUpdate;

pub(crate) enum UserEvent {
    /// The pasted text, or a clipboard error.
    Clipboard(Result<String, String>),
    /// A gamepad update, and the time at which it was read.
    Gamepad(GamepadUpdate, Instant),
    /// The window's surface has been lost, for the given reason.
    SurfaceLost(String),
    /// Whether the X11 window manager has made the window full screen.
    #[cfg(target_os = "linux")]
    FullScreen(bool),
}
