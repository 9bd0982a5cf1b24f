//! Sends gamepad state from a device's thread to the window's event loop.

use std::time::Instant;

use luamino_app::GamepadState;
use winit::event_loop::EventLoopProxy;

use crate::user_event::UserEvent;

/// Sends timestamped gamepad updates. Each one wakes the event loop.
#[derive(Clone)]
pub(crate) struct GamepadSender(pub EventLoopProxy<UserEvent>);

impl GamepadSender {
    /// Sends the state of `device`, or `None` if it was disconnected. Returns whether the event loop is still running.
    pub(super) fn send(&self, device: usize, gamepad: Option<GamepadState>) -> bool {
        self.0
            .send_event(UserEvent::Gamepad((device, gamepad), Instant::now()))
            .is_ok()
    }
}
