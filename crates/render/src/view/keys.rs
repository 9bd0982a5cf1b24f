//! Key hints, and the labels with which keys are displayed.

use luamino_engine::Key;

use crate::i18n::Language;

/// The keys that are bound to an action, and the action's label.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyHint {
    pub keys: Vec<Key>,
    pub label: String,
}

impl KeyHint {
    pub fn new(keys: &[Key], label: &str) -> Self {
        Self {
            keys: keys.into(),
            label: label.into(),
        }
    }

    /// Returns the hints for the shortcuts that work in every game.
    pub fn list_global_shortcuts(language: Language) -> Vec<Self> {
        let hint = |key, label_key| Self::new(&[key], language.get_text(label_key));
        vec![
            hint(Key::Escape, "menu"),
            hint(Key::Function(4), "retry"),
            hint(Key::Backspace, "undo"),
            hint(Key::Function(3), "hint"),
            hint(Key::Character('q'), "quit"),
        ]
    }

    pub(crate) fn format_keycaps(&self) -> Vec<String> {
        self.keys.iter().copied().map(format_keycap).collect()
    }
}

/// Returns the label to print on the keycap of `key`.
pub fn format_keycap(key: Key) -> String {
    match key {
        Key::Left => "←".into(),
        Key::Right => "→".into(),
        Key::Up => "↑".into(),
        Key::Down => "↓".into(),
        Key::PageUp => "PgUp".into(),
        Key::PageDown => "PgDn".into(),
        Key::Escape => "Esc".into(),
        Key::LeftShift => "L Shift".into(),
        Key::RightShift => "R Shift".into(),
        Key::LeftCtrl => "L Ctrl".into(),
        Key::RightCtrl => "R Ctrl".into(),
        Key::Numpad(symbol) => format!("Num {symbol}"),
        _ => capitalise(&key.to_string()),
    }
}

pub fn capitalise(name: &str) -> String {
    let mut characters = name.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}
