//! The desktop platform layer: the window, audio output, gamepads and external bots. It displays a
//! `luamino_app::App`, and does not depend on the contents of any screen.
//!
//! Internal to luamino: this API may change in any release.

mod audio;
mod bot_thread;
mod clipboard;
mod external_bot;
mod gamepad;
mod platform;
mod user_event;
mod window;

pub use external_bot::{BotSpawnError, ExternalBotConfig};
pub use platform::DesktopPlatform;
pub use window::{Display, FrameLog, FrameTiming, RenderBackend, UnknownBackendError, WindowError};
