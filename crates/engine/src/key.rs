//! Keyboard keys, and their names in rulesets and settings.

use std::fmt;

use crate::suggest::format_unknown_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// A lowercase letter, a digit or a symbol.
    Character(char),
    Left,
    Right,
    Up,
    Down,
    Space,
    /// The left or the right Shift key.
    Shift,
    LeftShift,
    RightShift,
    Ctrl,
    LeftCtrl,
    RightCtrl,
    /// A digit or a symbol of the numeric keypad.
    Numpad(char),
    Alt,
    Tab,
    Home,
    End,
    PageUp,
    PageDown,
    Insert,
    Delete,
    Escape,
    Enter,
    Backspace,
    Function(u8),
}

/// The reason why a key cannot be bound to an action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    #[error(
        "the key \"{name}\" is reserved, as are Q, Escape, Enter, Backspace and the function keys"
    )]
    Reserved { name: String },
    #[error(
        "{} (a letter, digit or sign stands for itself, and numpad0 to numpad9 for the pad's digits)",
        format_unknown_name("key", .name, list_bindable_names())
    )]
    Unknown { name: String },
}

/// The names of the non-character keys. If a key has two names, the first is displayed.
const KEY_NAMES: [(&str, Key); 29] = [
    ("left", Key::Left),
    ("right", Key::Right),
    ("up", Key::Up),
    ("down", Key::Down),
    ("space", Key::Space),
    ("shift", Key::Shift),
    ("ctrl", Key::Ctrl),
    ("lshift", Key::LeftShift),
    ("rshift", Key::RightShift),
    ("lctrl", Key::LeftCtrl),
    ("rctrl", Key::RightCtrl),
    ("numpad+", Key::Numpad('+')),
    ("numpad-", Key::Numpad('-')),
    ("numpad*", Key::Numpad('*')),
    ("numpad/", Key::Numpad('/')),
    ("numpad.", Key::Numpad('.')),
    ("alt", Key::Alt),
    ("tab", Key::Tab),
    ("home", Key::Home),
    ("end", Key::End),
    ("pageup", Key::PageUp),
    ("pagedown", Key::PageDown),
    ("insert", Key::Insert),
    ("delete", Key::Delete),
    ("escape", Key::Escape),
    ("esc", Key::Escape),
    ("enter", Key::Enter),
    ("return", Key::Enter),
    ("backspace", Key::Backspace),
];

fn list_bindable_names() -> impl Iterator<Item = &'static str> {
    let bindable_keys = KEY_NAMES.iter().filter(|(_, key)| !key.is_reserved());
    bindable_keys.map(|(name, _)| *name)
}

impl Key {
    /// Parses the key name `raw_name`, ignoring case.
    pub fn from_name(raw_name: &str) -> Option<Self> {
        let name = raw_name.trim().to_lowercase();
        if let [character @ b'!'..=b'~'] = name.as_bytes() {
            return Some(Self::Character(char::from(*character)));
        }
        if let Some([digit @ b'0'..=b'9']) = name.strip_prefix("numpad").map(str::as_bytes) {
            return Some(Self::Numpad(char::from(*digit)));
        }
        if let Some(Ok(number)) = name.strip_prefix('f').map(str::parse) {
            return Some(Self::Function(number));
        }
        KEY_NAMES
            .iter()
            .find(|(key_name, _)| *key_name == name)
            .map(|(_, key)| *key)
    }

    /// Parses the key name `raw_name`, and rejects a key that cannot be bound to an action.
    pub fn parse_action_key(raw_name: &str) -> Result<Self, KeyError> {
        match Self::from_name(raw_name) {
            Some(key) if key.is_reserved() => Err(KeyError::Reserved {
                name: raw_name.trim().to_lowercase(),
            }),
            Some(key) => Ok(key),
            None => Err(KeyError::Unknown {
                name: raw_name.into(),
            }),
        }
    }

    /// Returns whether the key is reserved for the application's own commands.
    pub fn is_reserved(self) -> bool {
        matches!(
            self,
            Self::Character('q') | Self::Escape | Self::Enter | Self::Backspace | Self::Function(_)
        )
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(character) => write!(formatter, "{character}"),
            Self::Numpad(symbol) => write!(formatter, "numpad{symbol}"),
            Self::Function(number) => write!(formatter, "f{number}"),
            _ => {
                let entry = KEY_NAMES.iter().find(|(_, key)| key == self);
                formatter.write_str(entry.expect("KEY_NAMES lists every non-character key").0)
            }
        }
    }
}
