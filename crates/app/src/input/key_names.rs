//! Converts the W3C `code` and `key` names of a keyboard event, which both shells provide, into a `KeyPress`.

use luamino_engine::Key;

use crate::input::event::KeyPress;

impl KeyPress {
    /// Creates a press from the physical position `code`, such as `KeyQ`, and `key_value`, which is either the
    /// character typed without modifiers or a name such as `ArrowLeft`.
    pub fn from_web_names(code: &str, key_value: &str) -> Self {
        Self {
            key: get_logical_key(code, key_value),
            physical_key: get_physical_key(code),
        }
    }
}

/// Returns the key that is printed on the keycap, or else the key at the same position on a US keyboard.
fn get_logical_key(code: &str, key_value: &str) -> Option<Key> {
    let us_character = get_us_layout_character(code);
    match key_value.as_bytes() {
        // AZERTY digits need Shift, but are still printed on the same keys.
        _ if us_character.is_some_and(|character| character.is_ascii_digit()) => {
            us_character.map(Key::Character)
        }
        b" " => Some(Key::Space),
        b"Control" => Some(Key::Ctrl),
        [b'!'..=b'~'] => Key::from_name(key_value),
        [b'A'..=b'Z', ..] if key_value != "Dead" => {
            let key = Key::from_name(key_value.trim_prefix("Arrow"));
            key.filter(|key| !matches!(key, Key::Function(13..)))
        }
        _ => us_character.map(Key::Character),
    }
}

/// Returns the unique name of a key whose logical meaning another key shares, such as left Shift or a number pad key.
fn get_physical_key(code: &str) -> Option<Key> {
    Some(match code {
        "ShiftLeft" => Key::LeftShift,
        "ShiftRight" => Key::RightShift,
        "ControlLeft" => Key::LeftCtrl,
        "ControlRight" => Key::RightCtrl,
        "NumpadAdd" => Key::Numpad('+'),
        "NumpadSubtract" => Key::Numpad('-'),
        "NumpadMultiply" => Key::Numpad('*'),
        "NumpadDivide" => Key::Numpad('/'),
        "NumpadDecimal" => Key::Numpad('.'),
        _ => return Key::from_name(code).filter(|key| matches!(key, Key::Numpad(_))),
    })
}

fn get_us_layout_character(code: &str) -> Option<char> {
    Some(match code {
        "Backquote" => '`',
        "Minus" => '-',
        "Equal" => '=',
        "BracketLeft" => '[',
        "BracketRight" => ']',
        "Backslash" => '\\',
        "Semicolon" => ';',
        "Quote" => '\'',
        "Comma" => ',',
        "Period" => '.',
        "Slash" => '/',
        _ => {
            let character = code.strip_prefix("Key").or(code.strip_prefix("Digit"))?;
            character.chars().next()?.to_ascii_lowercase()
        }
    })
}
