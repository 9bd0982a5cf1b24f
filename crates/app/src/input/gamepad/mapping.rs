//! The mapping of one gamepad model's raw inputs to standard buttons: one line of SDL's game controller database.

use std::fmt;

use super::button::Button;
use super::error::MappingSyntaxError;
use super::raw::AxisRange;
use super::state::GamepadState;

/// SDL's name for the operating system that this build targets.
const PLATFORM: &str = if cfg!(windows) {
    "Windows"
} else if cfg!(target_os = "macos") {
    "Mac OS X"
} else {
    "Linux"
};
/// The fraction of its range at which an input presses a button. It exceeds 0.5, where a centred full axis rests.
const PRESS_THRESHOLD: f32 = 0.55;

/// The standard button, trigger or stick axis that a raw input is mapped to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MappingTarget {
    Button(Button),
    /// A trigger: 0 is left and 1 is right.
    Trigger(usize),
    /// A stick (0 is left, 1 is right) and its axis (0 is horizontal, 1 is vertical).
    Stick(usize, usize),
    /// One half of a stick's axis: the stick, the axis, and the sign of the direction.
    HalfStick(usize, usize, i8),
}

const SDL_TARGET_NAMES: [(&str, MappingTarget); 28] = [
    ("a", MappingTarget::Button(Button::South)),
    ("b", MappingTarget::Button(Button::East)),
    ("x", MappingTarget::Button(Button::West)),
    ("y", MappingTarget::Button(Button::North)),
    ("dpup", MappingTarget::Button(Button::Up)),
    ("dpdown", MappingTarget::Button(Button::Down)),
    ("dpleft", MappingTarget::Button(Button::Left)),
    ("dpright", MappingTarget::Button(Button::Right)),
    ("start", MappingTarget::Button(Button::Start)),
    ("back", MappingTarget::Button(Button::Select)),
    ("leftshoulder", MappingTarget::Button(Button::L1)),
    ("rightshoulder", MappingTarget::Button(Button::R1)),
    ("leftstick", MappingTarget::Button(Button::L3)),
    ("rightstick", MappingTarget::Button(Button::R3)),
    ("lefttrigger", MappingTarget::Trigger(0)),
    ("righttrigger", MappingTarget::Trigger(1)),
    ("leftx", MappingTarget::Stick(0, 0)),
    ("lefty", MappingTarget::Stick(0, 1)),
    ("rightx", MappingTarget::Stick(1, 0)),
    ("righty", MappingTarget::Stick(1, 1)),
    ("+leftx", MappingTarget::HalfStick(0, 0, 1)),
    ("-leftx", MappingTarget::HalfStick(0, 0, -1)),
    ("+lefty", MappingTarget::HalfStick(0, 1, 1)),
    ("-lefty", MappingTarget::HalfStick(0, 1, -1)),
    ("+rightx", MappingTarget::HalfStick(1, 0, 1)),
    ("-rightx", MappingTarget::HalfStick(1, 0, -1)),
    ("+righty", MappingTarget::HalfStick(1, 1, 1)),
    ("-righty", MappingTarget::HalfStick(1, 1, -1)),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GamepadMapping {
    pub(crate) guid: u128,
    pub(crate) name: String,
    pub(crate) entries: Vec<(MappingTarget, AxisRange)>,
}

impl GamepadMapping {
    /// Parses one SDL mapping line. Returns `None` for a blank line, a comment, a line for another operating system,
    /// and a line for one of SDL's internal drivers.
    pub fn parse(line: &str) -> Result<Option<Self>, MappingSyntaxError> {
        let mut fields = line.split(',').map(str::trim);
        let guid = fields.next().unwrap_or_default().to_lowercase();
        let is_comment = line.trim().is_empty() || guid.starts_with('#');
        if is_comment || ["xinput", "hidapi", "default"].contains(&guid.as_str()) {
            return Ok(None);
        }
        let name = fields.next().unwrap_or_default().to_string();
        let fields: Vec<_> = fields.map(str::to_lowercase).collect();
        let pairs = fields.iter().filter_map(|field| field.split_once(':'));
        let pairs = pairs.map(|(key, value)| (key.trim(), value.trim()));
        let is_other_platform =
            |(key, value): (&str, &str)| key == "platform" && !value.eq_ignore_ascii_case(PLATFORM);
        if pairs.clone().any(is_other_platform) {
            return Ok(None);
        }
        let guid = u128::from_str_radix(&guid, 16)
            .ok()
            .filter(|_| guid.len() == 32);
        let guid = guid.ok_or(MappingSyntaxError::InvalidGuid)?;
        let mut entries = Vec::new();
        // Paddles, the guide button and SDL's hints are ignored.
        for (key, value) in pairs.filter(|(_, value)| !value.is_empty()) {
            if let Some((_, target)) = SDL_TARGET_NAMES.iter().find(|(name, _)| *name == key) {
                let range = AxisRange::parse(value)
                    .ok_or_else(|| MappingSyntaxError::InvalidInput { key: key.into() })?;
                entries.push((*target, range));
            }
        }
        if entries.is_empty() {
            return Err(MappingSyntaxError::NoButtons);
        }
        Ok(Some(Self {
            guid,
            name,
            entries,
        }))
    }

    /// Recomputes the buttons, sticks and triggers of `gamepad` from its raw state.
    pub(super) fn apply(&self, gamepad: &mut GamepadState) {
        gamepad.is_unmapped = false;
        gamepad.buttons.clear();
        gamepad.sticks = Default::default();
        gamepad.triggers = Default::default();
        // SDL's y axes point down, whereas ours point up.
        let signs = [1.0, -1.0];
        for &(target, range) in &self.entries {
            let Some(fraction) = range.get_fraction(&gamepad.raw) else {
                continue;
            };
            match target {
                MappingTarget::Button(button) => gamepad
                    .buttons
                    .extend((fraction > PRESS_THRESHOLD).then_some(button)),
                MappingTarget::Trigger(side) => {
                    gamepad.triggers[side] = gamepad.triggers[side].max(fraction)
                }
                MappingTarget::Stick(side, axis) => {
                    gamepad.sticks[side][axis] += signs[axis] * (2.0 * fraction - 1.0)
                }
                MappingTarget::HalfStick(side, axis, direction) => {
                    gamepad.sticks[side][axis] += signs[axis] * f32::from(direction) * fraction
                }
            }
        }
    }
}

impl fmt::Display for GamepadMapping {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.replace(
            |character: char| character == ',' || character.is_control(),
            " ",
        );
        write!(formatter, "{:032x},{name},", self.guid)?;
        for (name, named_target) in SDL_TARGET_NAMES {
            for (_, range) in self
                .entries
                .iter()
                .filter(|(target, _)| *target == named_target)
            {
                write!(formatter, "{name}:{range},")?;
            }
        }
        write!(formatter, "platform:{PLATFORM},")
    }
}
