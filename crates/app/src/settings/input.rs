//! The input devices, and the keys and buttons that an action can be bound to.

use std::fmt;

use luamino_engine::Key;
use luamino_render::{capitalise, format_keycap};

use crate::input::gamepad::Button;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Device {
    Keyboard,
    Gamepad,
}

impl Device {
    pub(crate) const ALL: [Self; 2] = [Self::Keyboard, Self::Gamepad];

    /// Parses `raw_name` as a key or button of this device. Fails if it is unknown or reserved.
    fn parse_input(self, raw_name: &str) -> Result<BoundInput, String> {
        match (self, Key::from_name(raw_name)) {
            (Self::Gamepad, _) => Button::from_name(raw_name).map(BoundInput::Button),
            (Self::Keyboard, None) => Key::parse_action_key(raw_name)
                .map(BoundInput::Key)
                .map_err(|error| error.to_string()),
            (Self::Keyboard, Some(key)) if BoundInput::Key(key).is_reserved() => Err(format!(
                "the key \"{key}\" is reserved, as are Escape, Enter, F1, F2, F5, F6 and F11"
            )),
            (Self::Keyboard, Some(key)) => Ok(BoundInput::Key(key)),
        }
    }

    /// Parses each of `names`, and removes duplicates.
    pub(super) fn parse_inputs(self, names: &[&str]) -> Result<Vec<BoundInput>, String> {
        let mut bound_inputs = Vec::new();
        for name in names {
            let bound_input = self.parse_input(name)?;
            if !bound_inputs.contains(&bound_input) {
                bound_inputs.push(bound_input);
            }
        }
        Ok(bound_inputs)
    }
}

/// A key or gamepad button that can be bound. `Display` gives its name in the settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BoundInput {
    Key(Key),
    Button(Button),
}

impl BoundInput {
    pub(crate) fn device(self) -> Device {
        match self {
            Self::Key(_) => Device::Keyboard,
            Self::Button(_) => Device::Gamepad,
        }
    }

    /// Returns whether this key has a fixed function, so that the player cannot rebind it.
    pub(crate) fn is_reserved(self) -> bool {
        matches!(
            self,
            Self::Key(Key::Escape | Key::Enter | Key::Function(1 | 2 | 5 | 6 | 11))
        )
    }

    /// Returns the side-independent name of a left or right modifier key, such as `shift` for `lshift`.
    pub(super) fn get_generic_modifier(self) -> Option<Self> {
        match self {
            Self::Key(Key::LeftShift | Key::RightShift) => Some(Self::Key(Key::Shift)),
            Self::Key(Key::LeftCtrl | Key::RightCtrl) => Some(Self::Key(Key::Ctrl)),
            _ => None,
        }
    }

    /// Returns the label that menus show for this key or button.
    pub(crate) fn format_label(self) -> String {
        match self {
            Self::Key(key) => format_keycap(key),
            Self::Button(Button::Left) => format_keycap(Key::Left),
            Self::Button(Button::Right) => format_keycap(Key::Right),
            Self::Button(Button::Up) => format_keycap(Key::Up),
            Self::Button(Button::Down) => format_keycap(Key::Down),
            Self::Button(button) => capitalise(button.name()),
        }
    }
}

impl fmt::Display for BoundInput {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => key.fmt(formatter),
            Self::Button(button) => formatter.write_str(button.name()),
        }
    }
}
