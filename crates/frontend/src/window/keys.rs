//! Translates winit's keyboard events to the app's events.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use luamino_app::{AppEvent, KeyPress};
use winit::event::{ElementState, KeyEvent};
use winit::keyboard::{Key as LogicalKey, KeyLocation, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

/// Tracks the keys that are already down when the window gains focus, which were pressed for another window. winit
/// queries them only when it delivers the focus event, by which time one may have been pressed for this window,
/// with its event still queued. They are therefore reported as held only once the event queue is empty.
#[derive(Default)]
pub(super) struct Keyboard {
    pending_held: BTreeMap<u64, KeyPress>,
    /// The keys that were reported to the app as held. X11 reports their first auto-repeat as a press.
    held: BTreeSet<u64>,
}

impl Keyboard {
    pub(super) fn translate_event(
        &mut self,
        event: &KeyEvent,
        is_synthetic: bool,
    ) -> Vec<AppEvent> {
        let key_id = BuildHasherDefault::<DefaultHasher>::new().hash_one(event.physical_key);
        if event.state == ElementState::Released {
            return vec![self.handle_release(key_id)];
        }
        // Num Lock must be applied, or the keypad's digits would be arrow keys.
        let logical_key = if event.location == KeyLocation::Numpad {
            event.logical_key.clone()
        } else {
            event.key_without_modifiers()
        };
        let press = translate_key(&logical_key, event.physical_key);
        if is_synthetic {
            self.pending_held.insert(key_id, press);
            return Vec::new();
        }
        let key_event = self.handle_press(key_id, press, event.repeat);
        // Enter, Backspace and Ctrl with a letter produce control characters.
        let text = event
            .text_with_all_modifiers()
            .filter(|text| !text.is_empty() && !text.contains(char::is_control));
        let text = text.map(|text| AppEvent::Text(text.into()));
        key_event.into_iter().chain(text).collect()
    }

    /// Returns a `Held` event for each key that was down at focus. Call this when the event queue is empty.
    pub(super) fn take_held(&mut self) -> Vec<AppEvent> {
        self.held.extend(self.pending_held.keys());
        let pending = std::mem::take(&mut self.pending_held).into_iter();
        pending
            .map(|(key_id, press)| AppEvent::Held(key_id, press))
            .collect()
    }

    fn handle_press(&mut self, key_id: u64, press: KeyPress, is_repeat: bool) -> Option<AppEvent> {
        if self.held.remove(&key_id) || is_repeat {
            return press.key.map(AppEvent::Repeat);
        }
        self.pending_held.remove(&key_id);
        Some(AppEvent::Press(key_id, press))
    }

    fn handle_release(&mut self, key_id: u64) -> AppEvent {
        self.pending_held.remove(&key_id);
        self.held.remove(&key_id);
        AppEvent::Release(key_id)
    }
}

/// Converts a winit key by its name. winit uses the same key names as the web.
fn translate_key(logical_key: &LogicalKey, physical_key: PhysicalKey) -> KeyPress {
    let code = match physical_key {
        PhysicalKey::Code(code) => format!("{code:?}"),
        PhysicalKey::Unidentified(_) => String::new(),
    };
    match logical_key {
        LogicalKey::Character(text) => KeyPress::from_web_names(&code, text),
        LogicalKey::Named(NamedKey::Space) => KeyPress::from_web_names(&code, " "),
        LogicalKey::Named(named) => KeyPress::from_web_names(&code, &format!("{named:?}")),
        _ => KeyPress::from_web_names(&code, ""),
    }
}

#[cfg(test)]
mod tests {
    use winit::keyboard::KeyCode;

    use super::*;

    fn space_key() -> KeyPress {
        KeyPress::from_web_names("Space", " ")
    }

    fn create_keyboard_with_pending_space() -> Keyboard {
        Keyboard {
            pending_held: [(1, space_key())].into(),
            ..Keyboard::default()
        }
    }

    fn emits_press(keyboard: &mut Keyboard) -> bool {
        let event = keyboard.handle_press(1, space_key(), false);
        matches!(event, Some(AppEvent::Press(..)))
    }

    #[test]
    fn key_with_queued_press_or_release_is_not_held() {
        let mut keyboard = create_keyboard_with_pending_space();
        assert!(emits_press(&mut keyboard));
        assert!(keyboard.take_held().is_empty());

        let mut keyboard = create_keyboard_with_pending_space();
        keyboard.handle_release(1);
        assert!(keyboard.take_held().is_empty());
    }

    #[test]
    fn held_key_emits_no_press_until_released() {
        for repeats in [0, 1] {
            let mut keyboard = create_keyboard_with_pending_space();
            assert!(matches!(keyboard.take_held()[..], [AppEvent::Held(1, _)]));
            assert!(keyboard.take_held().is_empty());
            for _ in 0..repeats {
                assert!(!emits_press(&mut keyboard));
            }
            keyboard.handle_release(1);
            assert!(emits_press(&mut keyboard));
        }
    }

    #[test]
    fn key_name_falls_back_from_logical_to_physical_key() {
        let get_key_name = |text: &str, code| {
            translate_key(&LogicalKey::Character(text.into()), PhysicalKey::Code(code))
                .key
                .map(|key| key.to_string())
        };
        assert_eq!(get_key_name("B", KeyCode::KeyB).unwrap(), "b");
        assert_eq!(get_key_name("a", KeyCode::KeyQ).unwrap(), "a");
        assert_eq!(get_key_name("&", KeyCode::Digit1).unwrap(), "1");
        assert_eq!(get_key_name("ф", KeyCode::KeyA).unwrap(), "a");
        assert_eq!(get_key_name("б", KeyCode::Comma).unwrap(), ",");
    }

    #[test]
    fn side_specific_and_numpad_keys_have_distinct_names() {
        use KeyCode::*;
        let keys = [
            ShiftLeft,
            ShiftRight,
            ControlLeft,
            ControlRight,
            Numpad0,
            Numpad8,
            NumpadAdd,
            NumpadDecimal,
            Digit8,
            ArrowUp,
        ];
        let names = keys
            .into_iter()
            .filter_map(|code| translate_key(&LogicalKey::Dead(None), code.into()).physical_key)
            .map(|key| key.to_string());
        assert_eq!(
            names.collect::<Vec<_>>().join(" "),
            "lshift rshift lctrl rctrl numpad0 numpad8 numpad+ numpad."
        );
    }

    #[test]
    fn named_keys_use_engine_key_names() {
        use NamedKey::*;
        let keys = [
            ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Space, Shift, Control, Alt, Tab, Home, End,
            PageUp, PageDown, Insert, Delete, Escape, Enter, Backspace, F11,
        ];
        let names = keys.map(|key| {
            translate_key(&LogicalKey::Named(key), PhysicalKey::Code(KeyCode::Fn))
                .key
                .unwrap()
                .to_string()
        });
        assert_eq!(
            names.join(" "),
            "left right up down space shift ctrl alt tab home end \
             pageup pagedown insert delete escape enter backspace f11"
        );
    }
}
