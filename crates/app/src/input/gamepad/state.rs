//! The state of one gamepad, and the conversion of its sticks and triggers to digital buttons, with hysteresis.

use std::collections::BTreeSet;

use super::button::Button;
use super::raw::RawGamepadState;

/// The deflections at which a stick or trigger is pressed and released. The gap between them prevents chatter.
const MAGNITUDE_THRESHOLDS: (f32, f32) = (0.55, 0.4);
/// The press and release thresholds for one component of a stick's unit direction: 0.45 is 27° off the other axis.
const DIRECTION_THRESHOLDS: (f32, f32) = (0.45, 0.35);

/// A gamepad's device ID and its complete state, or `None` if it was unplugged.
pub type GamepadUpdate = (usize, Option<GamepadState>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GamepadState {
    /// The product name that the device reports.
    pub name: String,
    /// SDL's identifier of the model, which all gamepads of that model share.
    pub guid: u128,
    /// Whether the device has only numbered buttons and no mapping, so that the contents of `buttons` are a guess.
    pub is_unmapped: bool,
    /// The digital buttons that are held, including the D-pad.
    pub buttons: BTreeSet<Button>,
    /// The left and right sticks, each as x and y from -1 to 1, with y pointing up.
    pub sticks: [[f32; 2]; 2],
    /// The left and right triggers, from 0 to 1.
    pub triggers: [f32; 2],
    /// The driver's state, from which `buttons`, `sticks` and `triggers` are derived.
    pub raw: RawGamepadState,
}

impl GamepadState {
    /// Returns the held buttons, including stick directions and triggers. `previous_buttons` provides the hysteresis.
    pub fn compute_held_buttons(&self, previous_buttons: &BTreeSet<Button>) -> BTreeSet<Button> {
        use Button::{
            Down, L2, Left, R2, RStickDown, RStickLeft, RStickRight, RStickUp, Right, Up,
        };
        let exceeds_threshold = |value: f32, (press_threshold, release_threshold), button| {
            let threshold = if previous_buttons.contains(&button) {
                release_threshold
            } else {
                press_threshold
            };
            value > threshold
        };
        let mut held_buttons = self.buttons.clone();
        let directions = [
            [Left, Right, Down, Up],
            [RStickLeft, RStickRight, RStickDown, RStickUp],
        ];
        // Test the angle instead of each axis, so that both directions of a diagonal are pressed together.
        for ([x, y], directions) in self.sticks.into_iter().zip(directions) {
            let magnitude = x.hypot(y);
            if directions
                .into_iter()
                .any(|direction| exceeds_threshold(magnitude, MAGNITUDE_THRESHOLDS, direction))
            {
                for (direction, component) in directions.into_iter().zip([-x, x, -y, y]) {
                    if exceeds_threshold(component / magnitude, DIRECTION_THRESHOLDS, direction) {
                        held_buttons.insert(direction);
                    }
                }
            }
        }
        for (trigger, trigger_value) in [L2, R2].into_iter().zip(self.triggers) {
            if exceeds_threshold(trigger_value, MAGNITUDE_THRESHOLDS, trigger) {
                held_buttons.insert(trigger);
            }
        }
        held_buttons
    }
}
