//! Supplements winit under X11 and Wayland: backend selection, error diagnosis and full-screen tracking.

use std::env;
use std::error::Error;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use winit::event_loop::{EventLoopBuilder, EventLoopProxy};
use winit::platform::wayland::{EventLoopBuilderExtWayland, WindowAttributesExtWayland};
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Window, WindowAttributes};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask};

use super::error::WindowError;
use crate::user_event::UserEvent;

/// The shared libraries that winit and softbuffer load at run time, each with its Debian package.
type Libraries = [(&'static str, &'static str)];
const WAYLAND: &Libraries = &[
    ("libwayland-client.so.0", "libwayland-client0"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
];
const X11: &Libraries = &[
    ("libxcb.so.1", "libxcb1"),
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];

/// Selects Wayland if it is usable, and otherwise X11. winit allows only one attempt, and reports a missing
/// library with a panic or with a message that does not name it.
pub(super) fn choose_backend(builder: &mut EventLoopBuilder<UserEvent>) -> Result<(), WindowError> {
    let wayland_result = check_wayland();
    if wayland_result.is_ok() {
        builder.with_wayland();
        return Ok(());
    }
    if get_env_variable("DISPLAY").is_none() {
        return wayland_result;
    }
    builder.with_x11();
    load_libraries(X11)
}

/// Returns a more specific error than `original_error` if the X11 display is unreachable.
pub(super) fn diagnose_error(original_error: WindowError) -> WindowError {
    match (check_wayland(), get_env_variable("DISPLAY")) {
        (Err(_), Some(name)) => match x11rb::connect(None) {
            Ok(_) => original_error,
            Err(error) => unreachable_error("DISPLAY", name, error),
        },
        _ => original_error,
    }
}

fn get_env_variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn unreachable_error(variable: &'static str, name: String, error: impl ToString) -> WindowError {
    let reason = error.to_string().trim().to_string();
    WindowError::Unreachable {
        variable,
        name,
        reason,
    }
}

fn check_wayland() -> Result<(), WindowError> {
    // `WAYLAND_SOCKET` refers to a connection that is already open.
    if get_env_variable("WAYLAND_SOCKET").is_none() {
        let name = get_env_variable("WAYLAND_DISPLAY").ok_or(WindowError::NoDisplay)?;
        let directory = env::var_os("XDG_RUNTIME_DIR").unwrap_or_default();
        let socket = PathBuf::from(directory).join(&name);
        if socket.is_relative() {
            return Err(unreachable_error(
                "WAYLAND_DISPLAY",
                name,
                "XDG_RUNTIME_DIR is not set to an absolute path",
            ));
        }
        UnixStream::connect(socket)
            .map_err(|error| unreachable_error("WAYLAND_DISPLAY", name, error))?;
    }
    load_libraries(WAYLAND)
}

#[expect(unsafe_code, reason = "only loading a library shows that it will load")]
fn load_libraries(libraries: &Libraries) -> Result<(), WindowError> {
    for &(library, package) in libraries {
        // SAFETY: these are system libraries that winit is about to load, and none is unloaded.
        let loaded = unsafe { libloading::Library::new(library) };
        std::mem::forget(loaded.map_err(|error| WindowError::MissingLibrary {
            library,
            package,
            reason: error.to_string(),
        })?);
    }
    Ok(())
}

/// Sets Wayland's `app_id` and X11's `WM_CLASS`, by which a desktop environment finds `luamino.desktop`.
pub(super) fn set_app_id(attributes: WindowAttributes) -> WindowAttributes {
    attributes.with_name("luamino", "luamino")
}

/// Starts a thread that sends the window manager's full-screen state to `proxy` while `window` exists, because
/// under X11 winit knows only the state that it requested. Returns whether the window uses X11.
pub(super) fn watch_full_screen(window: &Window, proxy: EventLoopProxy<UserEvent>) -> bool {
    let Ok(RawWindowHandle::Xlib(handle)) = window.window_handle().map(|handle| handle.as_raw())
    else {
        return false;
    };
    let id = handle.window as u32;
    std::thread::spawn(move || drop(watch_wm_state(id, &proxy)));
    true
}

fn watch_wm_state(window: u32, proxy: &EventLoopProxy<UserEvent>) -> Result<(), Box<dyn Error>> {
    let (connection, _) = x11rb::connect(None)?;
    let state_atom = connection
        .intern_atom(false, b"_NET_WM_STATE")?
        .reply()?
        .atom;
    let full_screen_atom = connection
        .intern_atom(false, b"_NET_WM_STATE_FULLSCREEN")?
        .reply()?
        .atom;
    let mask = EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY;
    let attributes = ChangeWindowAttributesAux::new().event_mask(mask);
    connection
        .change_window_attributes(window, &attributes)?
        .check()?;
    loop {
        let states = connection
            .get_property(false, window, state_atom, AtomEnum::ATOM, 0, 64)?
            .reply()?;
        let is_full_screen = states
            .value32()
            .into_iter()
            .flatten()
            .any(|atom| atom == full_screen_atom);
        if proxy
            .send_event(UserEvent::FullScreen(is_full_screen))
            .is_err()
        {
            return Ok(());
        }
        loop {
            match connection.wait_for_event()? {
                Event::PropertyNotify(change) if change.atom == state_atom => break,
                Event::DestroyNotify(_) => return Ok(()),
                _ => {}
            }
        }
    }
}
