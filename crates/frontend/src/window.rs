//! The window: it displays an [`App`], and forwards the player's input to it.

mod error;
mod event_loop;
mod geometry;
mod icon;
mod keys;
#[cfg(target_os = "linux")]
mod linux;
mod mouse;
mod presenter;
mod recovery;
mod surface;
mod window_state;

use std::thread;

use luamino_app::{App, MappingFile};
use winit::event_loop::EventLoop;

use crate::gamepad::{self, GamepadSender};
use crate::user_event::UserEvent;
pub use error::WindowError;
use event_loop::EventHandler;
pub use presenter::{FrameLog, FrameTiming};
pub use surface::{RenderBackend, UnknownBackendError};
use window_state::PresenterChannels;

/// The connection to the display server. It is opened before the app, so that no file is created if it fails.
pub struct Display {
    event_loop: EventLoop<UserEvent>,
    frame_log: Option<FrameLog>,
}

impl Display {
    pub fn connect() -> Result<Self, WindowError> {
        let mut builder = EventLoop::with_user_event();
        #[cfg(target_os = "linux")]
        linux::choose_backend(&mut builder)?;
        let event_loop = builder.build().map_err(WindowError::from_error);
        #[cfg(target_os = "linux")]
        let event_loop = event_loop.map_err(linux::diagnose_error);
        Ok(Self {
            event_loop: event_loop?,
            frame_log: None,
        })
    }

    pub fn set_frame_log(&mut self, frame_log: FrameLog) {
        self.frame_log = Some(frame_log);
    }

    /// Runs `app` until the player quits. If `backend` is `None`, a hardware GPU is used if there is one.
    pub fn run(
        self,
        app: App,
        backend: Option<RenderBackend>,
        mapping_file: MappingFile,
    ) -> Result<(), WindowError> {
        let sender = GamepadSender(self.event_loop.create_proxy());
        thread::spawn(move || gamepad::watch_gamepads(&sender));
        let channels = PresenterChannels {
            proxy: self.event_loop.create_proxy(),
            frame_log: self.frame_log,
        };
        let mut handler = EventHandler::new(app, backend, mapping_file, channels);
        self.event_loop
            .run_app(&mut handler)
            .map_err(WindowError::from_error)?;
        handler.result
    }
}
