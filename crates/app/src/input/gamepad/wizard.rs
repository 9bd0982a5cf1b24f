//! The mapping wizard: builds a gamepad's mapping by prompting the player to press each button and axis in order.

use super::button::Button;
use super::mapping::{GamepadMapping, MappingTarget};
use super::raw::{AxisRange, RawGamepadState, RawInput};
use super::state::GamepadState;

/// The fractions of an input's range at which it is pressed and released.
const PRESS_THRESHOLD: f32 = 0.7;
const RELEASE_THRESHOLD: f32 = 0.3;
/// An axis whose resting value is further than this from 0 is a trigger.
const TRIGGER_REST_THRESHOLD: f32 = 0.6;

/// Each mapping target with the translation key of its prompt. The input given for the first also skips and saves.
pub(crate) const WIZARD_PROMPTS: [(MappingTarget, &str); 20] = [
    (MappingTarget::Button(Button::South), "pad_south"),
    (MappingTarget::Button(Button::East), "pad_east"),
    (MappingTarget::Button(Button::West), "pad_west"),
    (MappingTarget::Button(Button::North), "pad_north"),
    (MappingTarget::Button(Button::Up), "pad_up"),
    (MappingTarget::Button(Button::Down), "pad_down"),
    (MappingTarget::Button(Button::Left), "pad_left"),
    (MappingTarget::Button(Button::Right), "pad_right"),
    (MappingTarget::Button(Button::Start), "pad_start"),
    (MappingTarget::Button(Button::Select), "pad_select"),
    (MappingTarget::Button(Button::L1), "pad_l1"),
    (MappingTarget::Button(Button::R1), "pad_r1"),
    (MappingTarget::Trigger(0), "pad_l2"),
    (MappingTarget::Trigger(1), "pad_r2"),
    (MappingTarget::Stick(0, 0), "pad_left_stick_right"),
    (MappingTarget::Stick(0, 1), "pad_left_stick_down"),
    (MappingTarget::Button(Button::L3), "pad_l3"),
    (MappingTarget::Stick(1, 0), "pad_right_stick_right"),
    (MappingTarget::Stick(1, 1), "pad_right_stick_down"),
    (MappingTarget::Button(Button::R3), "pad_r3"),
];

/// The player's final choice, made on the gamepad after the last prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WizardChoice {
    Save,
    Discard,
}

pub(crate) struct MappingWizard {
    mapping: GamepadMapping,
    /// The input assigned for each completed prompt, or `None` if that prompt was skipped.
    assignments: Vec<Option<AxisRange>>,
    resting_state: RawGamepadState,
    previous_state: RawGamepadState,
    /// The input being pressed. It is registered on release, so that no press carries into the next prompt or screen.
    held_input: Option<AxisRange>,
}

impl MappingWizard {
    pub(crate) fn from_resting_state(gamepad: &GamepadState) -> Self {
        Self {
            mapping: GamepadMapping {
                guid: gamepad.guid,
                name: gamepad.name.clone(),
                entries: Vec::new(),
            },
            assignments: Vec::new(),
            resting_state: gamepad.raw.clone(),
            previous_state: gamepad.raw.clone(),
            held_input: None,
        }
    }

    pub(crate) fn gamepad_name(&self) -> &str {
        &self.mapping.name
    }

    /// Returns the index of the current prompt in [`WIZARD_PROMPTS`].
    pub(crate) fn prompt_index(&self) -> usize {
        self.assignments.len()
    }

    /// Returns the input that skips a prompt and saves the mapping, which is the one assigned for the first prompt.
    pub(crate) fn get_accept_input(&self) -> Option<AxisRange> {
        *self.assignments.first()?
    }

    pub(crate) fn build_mapping(&self) -> GamepadMapping {
        let assignments = WIZARD_PROMPTS.iter().zip(&self.assignments);
        let entries =
            assignments.filter_map(|((target, _), assignment)| Some((*target, (*assignment)?)));
        GamepadMapping {
            entries: entries.collect(),
            ..self.mapping.clone()
        }
    }

    pub(crate) fn skip_prompt(&mut self) {
        self.held_input = None;
        if self.prompt_index() < WIZARD_PROMPTS.len() {
            self.assignments.push(None);
        }
    }

    pub(crate) fn undo_prompt(&mut self) {
        self.held_input = None;
        self.assignments.pop();
    }

    /// Processes the gamepad's new `raw` state. Returns the player's choice once all prompts are complete.
    pub(crate) fn update_state(&mut self, raw: &RawGamepadState) -> Option<WizardChoice> {
        let previous_state = std::mem::replace(&mut self.previous_state, raw.clone());
        let get_fraction = |range: AxisRange, raw| range.get_fraction(raw).unwrap_or(0.0);
        if self.held_input.is_none() {
            let mut ranges = raw
                .iter()
                .map(|(input, value)| self.infer_range(*input, *value));
            self.held_input = ranges.find(|range| {
                get_fraction(*range, raw) > PRESS_THRESHOLD
                    && get_fraction(*range, &previous_state) <= PRESS_THRESHOLD
            });
        }
        let pressed_range = self
            .held_input
            .take_if(|range| get_fraction(*range, raw) < RELEASE_THRESHOLD)?;
        self.handle_press(pressed_range)
    }

    /// Returns the range of `input` that runs from its resting value in the direction of `value`.
    fn infer_range(&self, input: RawInput, value: f32) -> AxisRange {
        let resting_value = self.resting_state.get(&input).copied().unwrap_or(0.0);
        let (from, to) = match input {
            RawInput::Axis(_) if resting_value < -TRIGGER_REST_THRESHOLD => (-1, 1),
            RawInput::Axis(_) if resting_value > TRIGGER_REST_THRESHOLD => (1, -1),
            RawInput::Axis(_) if value < 0.0 => (0, -1),
            _ => (0, 1),
        };
        AxisRange { input, from, to }
    }

    fn handle_press(&mut self, mut pressed_range: AxisRange) -> Option<WizardChoice> {
        let is_accept = self.get_accept_input() == Some(pressed_range);
        let is_axis = matches!(pressed_range.input, RawInput::Axis(_));
        let Some((target, _)) = WIZARD_PROMPTS.get(self.prompt_index()) else {
            return match pressed_range.input {
                _ if is_accept => Some(WizardChoice::Save),
                RawInput::Button(_) => Some(WizardChoice::Discard),
                // A stick may still be returning to its centre.
                RawInput::Hat(..) | RawInput::Axis(_) => None,
            };
        };
        if is_accept {
            self.skip_prompt();
            return None;
        }
        let is_stick = matches!(target, MappingTarget::Stick(..));
        if is_stick {
            if !is_axis || pressed_range.from != 0 {
                return None;
            }
            pressed_range.from = -pressed_range.to;
        }
        // The two halves of an axis can map to two buttons, but a full axis maps to only one target.
        let conflicts_with_press = |other: &AxisRange| {
            *other == pressed_range || (other.input == pressed_range.input && other.from != 0)
        };
        if !self.assignments.iter().flatten().any(conflicts_with_press) {
            self.assignments.push(Some(pressed_range));
        }
        None
    }
}
