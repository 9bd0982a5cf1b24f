//! The app's own functions, such as retry and undo, that the player can bind to a key or button.

use luamino_engine::Key;

use super::input::{BoundInput, Device};
use crate::input::gamepad::Button;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shortcut {
    Retry,
    Undo,
    Hint,
    Quit,
    Pause,
    Accept,
    Back,
}

impl Shortcut {
    /// Returns the shortcuts that can be bound on `device`. On a keyboard, pause, accept and back are fixed to Escape
    /// and Enter.
    pub(crate) fn list_for_device(device: Device) -> &'static [Self] {
        use Shortcut::{Accept, Back, Hint, Pause, Quit, Retry, Undo};
        match device {
            Device::Keyboard => &[Retry, Undo, Hint, Quit],
            Device::Gamepad => &[Retry, Undo, Hint, Quit, Pause, Accept, Back],
        }
    }

    /// Returns the shortcut's name in the settings file, which is also its translation key.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Retry => "retry",
            Self::Undo => "undo",
            Self::Hint => "hint",
            Self::Quit => "quit",
            Self::Pause => "pause",
            Self::Accept => "accept",
            Self::Back => "back",
        }
    }

    pub(super) fn get_default_input(self, device: Device) -> Option<BoundInput> {
        Some(match (device, self) {
            (Device::Keyboard, Self::Retry) => BoundInput::Key(Key::Function(4)),
            (Device::Keyboard, Self::Undo) => BoundInput::Key(Key::Backspace),
            (Device::Keyboard, Self::Hint) => BoundInput::Key(Key::Function(3)),
            (Device::Keyboard, Self::Quit) => BoundInput::Key(Key::Character('q')),
            (Device::Gamepad, Self::Pause) => BoundInput::Button(Button::Start),
            (Device::Gamepad, Self::Accept) => BoundInput::Button(Button::South),
            (Device::Gamepad, Self::Back) => BoundInput::Button(Button::East),
            _ => return None,
        })
    }

    /// Returns whether the shortcut applies only in menus, so that its button can also be bound in gameplay.
    pub(super) fn is_for_menus(self) -> bool {
        matches!(self, Self::Accept | Self::Back)
    }

    /// Returns whether the shortcut must keep at least one binding, as a player with only a gamepad depends on it.
    pub(super) fn is_required(self) -> bool {
        matches!(self, Self::Pause | Self::Accept | Self::Back)
    }
}
