//! Tracks which keys and gamepad buttons are held, regardless of which screen is open.

use std::time::Duration;

use luamino_engine::{Key, TICKS_PER_SECOND};

use crate::input::event::KeyPress;
use crate::input::gamepad::Button;
use crate::settings::BoundInput;

/// Identifies one physical key by its key ID, or one button of the gamepad with a device ID.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum InputId {
    Key(u64),
    Button(usize, Button),
}

/// A press of a key or button, with the names under which it can be bound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InputPress {
    pub input_id: InputId,
    /// The name that is unique to the physical key, such as `lshift`.
    physical_input: Option<BoundInput>,
    /// The logical name, such as `shift`. Menus use only this one.
    pub logical_input: Option<BoundInput>,
}

impl InputPress {
    pub(crate) fn from_key(key_id: u64, key_press: KeyPress) -> Self {
        Self {
            input_id: InputId::Key(key_id),
            physical_input: key_press.physical_key.map(BoundInput::Key),
            logical_input: key_press.key.map(BoundInput::Key),
        }
    }

    /// Creates a press that has no physical key behind it: an auto-repeat, or a click on a key hint.
    pub(crate) fn from_synthetic_key(key: Key) -> Self {
        Self::from_key(0, key.into())
    }

    pub(crate) fn from_button(gamepad_id: usize, button: Button) -> Self {
        Self {
            input_id: InputId::Button(gamepad_id, button),
            physical_input: None,
            logical_input: Some(BoundInput::Button(button)),
        }
    }

    /// Returns the names to look up in the bindings, the most specific first. The first one that is bound applies.
    pub(crate) fn binding_candidates(self) -> impl Iterator<Item = BoundInput> {
        self.physical_input.into_iter().chain(self.logical_input)
    }
}

#[derive(Default)]
pub(crate) struct InputState {
    /// The held inputs, oldest first. Key events have no timestamp, so the next [`Self::advance`] sets each press time.
    held: Vec<(InputPress, Option<Duration>)>,
    now: Duration,
}

impl InputState {
    pub(crate) fn press(&mut self, press: InputPress) {
        self.release(press.input_id);
        self.held.push((press, None));
    }

    pub(crate) fn release(&mut self, input_id: InputId) {
        self.held.retain(|(press, _)| press.input_id != input_id);
    }

    pub(crate) fn release_all(&mut self) {
        self.held.clear();
    }

    pub(crate) fn advance(&mut self, now: Duration) {
        self.now = now;
        for (_, pressed_at) in &mut self.held {
            pressed_at.get_or_insert(now);
        }
    }

    /// Returns each held input with the number of ticks for which it has been held.
    pub(crate) fn list_held_inputs(&self) -> impl Iterator<Item = (InputPress, u32)> {
        self.held.iter().map(|(press, pressed_at)| {
            let held_duration = pressed_at.map_or(Duration::ZERO, |pressed_at| {
                self.now.saturating_sub(pressed_at)
            });
            (
                *press,
                (held_duration.as_secs_f64() * f64::from(TICKS_PER_SECOND)).round() as u32,
            )
        })
    }
}
