//! The input events that the shell sends to the app.

use std::path::PathBuf;
use std::time::Duration;

use luamino_engine::Key;
use luamino_render::HitTarget;

use crate::input::gamepad::GamepadUpdate;

#[derive(Clone, Debug)]
pub enum AppEvent {
    /// A key was pressed. The number identifies the physical key, whose meaning can change before it is released.
    Press(u64, KeyPress),
    /// A key was already down when the window received the focus.
    Held(u64, KeyPress),
    /// The text that a key press or repeat produced. It is sent after that press or repeat.
    Text(String),
    /// The operating system auto-repeated a held key. Menus use this; games use their own DAS and ARR.
    Repeat(Key),
    /// The key with this number was released.
    Release(u64),
    /// A gamepad's state changed at the given time.
    Gamepad(GamepadUpdate, Duration),
    Focus(bool),
    /// The window has this new logical size. It is not sent while the window is maximised or full screen.
    Resized(u32, u32),
    /// The window entered or left full screen, at the request of either the app or the window system.
    FullScreen(bool),
    /// The mouse pointer moved over this target.
    Hover(HitTarget),
    /// A target was clicked at this fraction of its width.
    Click(HitTarget, f32),
    /// The mouse was dragged to this fraction of a target's width.
    Drag(HitTarget, f32),
    /// The mouse wheel moved by this many steps. Down is positive.
    Scroll(i32),
    FileDropped(PathBuf),
}

/// The names of a pressed key. Both are `None` for a key that cannot be bound, such as Caps Lock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeyPress {
    /// The logical key: for example `shift`, or a digit or an arrow for a key of the number pad.
    pub key: Option<Key>,
    /// The name that is unique to this physical key, such as `lshift` or `numpad8`.
    pub physical_key: Option<Key>,
}

impl From<Key> for KeyPress {
    fn from(key: Key) -> Self {
        Self {
            key: Some(key),
            physical_key: None,
        }
    }
}

/// A menu navigation input from a keyboard or a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MenuInput {
    /// A key. A gamepad's directions are mapped to the arrow keys.
    Key(Key),
    Accept,
    Back,
}
