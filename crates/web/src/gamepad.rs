//! Converts a gamepad's state from the browser's Gamepad API to the app's representation.

use std::hash::Hasher;

use fnv::FnvHasher;
use luamino_app::{GamepadMapping, GamepadState, MappingDb, RawInput};
use serde::Deserialize;

/// The Gamepad API's standard mapping in SDL's syntax. It is also the fallback for a gamepad that is not standard.
const STANDARD_MAPPING: &str = "a:b0,b:b1,x:b2,y:b3,leftshoulder:b4,rightshoulder:b5,lefttrigger:b6,\
    righttrigger:b7,back:b8,start:b9,leftstick:b10,rightstick:b11,dpup:b12,dpdown:b13,dpleft:b14,\
    dpright:b15,leftx:a0,lefty:a1,rightx:a2,righty:a3";

#[derive(Clone, Deserialize)]
pub(crate) struct BrowserGamepad {
    id: String,
    is_standard: bool,
    buttons: Vec<f32>,
    axes: Vec<f32>,
}

impl BrowserGamepad {
    /// Applies the entry of `mappings` for this gamepad's model, or the standard mapping if there is none.
    pub(crate) fn to_gamepad_state(&self, mappings: &MappingDb) -> GamepadState {
        let buttons = (0..)
            .map(RawInput::Button)
            .zip(self.buttons.iter().copied());
        let axes = (0..).map(RawInput::Axis).zip(self.axes.iter().copied());
        // Browsers number inputs differently from SDL, so derive a GUID that does not match one in SDL's database.
        let mut hasher = FnvHasher::default();
        hasher.write(self.id.as_bytes());
        let guid = u128::from(hasher.finish()) << 32;
        let mut state = GamepadState {
            name: self.id.clone(),
            guid,
            raw: buttons.chain(axes).collect(),
            ..GamepadState::default()
        };
        let mut standard_mappings = MappingDb::default();
        if let Ok(Some(mapping)) =
            GamepadMapping::parse(&format!("{guid:032x},,{STANDARD_MAPPING}"))
        {
            standard_mappings.insert(mapping);
        }
        standard_mappings.apply(&mut state);
        state.is_unmapped = !self.is_standard;
        mappings.apply(&mut state);
        state
    }
}

#[cfg(test)]
mod tests {
    use luamino_app::Button;

    use super::*;

    #[test]
    fn gamepad_uses_the_standard_mapping_until_a_custom_one_is_added() {
        let mut gamepad = BrowserGamepad {
            id: "Stick".into(),
            is_standard: false,
            buttons: vec![0.0; 16],
            axes: vec![0.0, 1.0],
        };
        gamepad.buttons[9] = 1.0;
        let mut mappings = MappingDb::default();
        let default_state = gamepad.to_gamepad_state(&mappings);
        assert_eq!(default_state.buttons, [Button::Start].into());
        assert_eq!(
            (default_state.sticks[0], default_state.is_unmapped),
            ([0.0, -1.0], true)
        );

        let line = format!("{:032x},Stick,a:b9", default_state.guid);
        mappings.load_from_text("a file", &line).unwrap();
        let mapped_state = gamepad.to_gamepad_state(&mappings);
        assert_eq!(
            (mapped_state.buttons, mapped_state.is_unmapped),
            ([Button::South].into(), false)
        );
    }
}
