//! Reads gamepads on background threads: through evdev on Linux, and through gilrs elsewhere.

#[cfg(target_os = "linux")]
mod evdev_backend;
#[cfg(not(target_os = "linux"))]
mod gilrs_backend;
#[cfg(target_os = "linux")]
mod sdl_index;
mod sender;

#[cfg(target_os = "linux")]
pub(crate) use evdev_backend::watch_gamepads;
#[cfg(not(target_os = "linux"))]
pub(crate) use gilrs_backend::watch_gamepads;
pub(crate) use sender::GamepadSender;
