//! Tests of the gamepad mapping wizard's screen.

use std::time::Duration;

use luamino_render::{Effects, View};
use luamino_script::StartOptions;
use luamino_testkit::{builtin_sources, start_game};

use super::*;
use crate::input::gamepad::Button as MappedButton;

use RawInput::{Axis, Button, Hat};

/// The screen under test, driven by a simulated gamepad. The gamepad has a stick on axes 0 and 1, and triggers on axes
/// 2 and 3 that rest at -1 and 1.
#[derive(Default)]
struct WizardFixture {
    screen: GamepadSetupScreen,
    notifications: Notifications,
    is_closed: bool,
}

impl WizardFixture {
    fn with_selected_gamepad() -> Self {
        let mut fixture = Self::default();
        // Releasing the button that opened the screen does not select a gamepad.
        fixture.hold_inputs(&[]);
        assert!(fixture.screen.wizard.is_none());
        fixture.tap_input(Button(5), 1.0);
        fixture
    }

    fn send_gamepad_state(
        &mut self,
        device_id: usize,
        gamepad: Option<GamepadState>,
    ) -> EventResult {
        let event = AppEvent::Gamepad((device_id, gamepad), Duration::ZERO);
        let result = self
            .screen
            .handle_event(&event, &mut 0, &mut self.notifications);
        self.is_closed |= matches!(result, EventResult::Command(AppCommand::Back));
        result
    }

    fn hold_inputs(&mut self, held: &[(RawInput, f32)]) -> EventResult {
        // Button 20 simulates a toggle switch that is always on.
        let resting_inputs = [
            (Axis(0), 0.1),
            (Axis(1), 0.0),
            (Axis(2), -1.0),
            (Axis(3), 1.0),
            (Button(20), 1.0),
        ];
        let gamepad = GamepadState {
            name: "Test Pad".into(),
            guid: 0x1234,
            raw: resting_inputs.iter().chain(held).copied().collect(),
            buttons: held.iter().map(|_| MappedButton::East).collect(),
            ..GamepadState::default()
        };
        self.send_gamepad_state(7, Some(gamepad))
    }

    fn tap_input(&mut self, input: RawInput, value: f32) {
        assert!(matches!(
            self.hold_inputs(&[(input, value)]),
            EventResult::Consumed
        ));
        assert!(!matches!(self.hold_inputs(&[]), EventResult::Consumed));
    }

    fn tap_buttons(&mut self, button_indices: &[u32]) {
        for button_index in button_indices {
            self.tap_input(Button(*button_index), 1.0);
        }
    }

    fn activate_row(&mut self, label: &str) {
        let menu = self.screen.build_localized_menu(Language::ENGLISH);
        let row = menu.dialog.rows.iter().position(|row| row.label == label);
        let AppCommand::ScreenAction(action) = menu.commands[row.unwrap()] else {
            panic!("{label} does not have a screen-local command");
        };
        let command = self
            .screen
            .run_action(action, &mut 0, &mut self.notifications);
        self.is_closed |= matches!(command, Some(AppCommand::Back));
    }

    /// Returns the entries of the SDL mapping that the screen asked the platform to save, if it asked.
    fn take_saved_mapping(&mut self) -> Option<String> {
        assert!(self.is_closed);
        let line =
            self.notifications
                .take_requests()
                .into_iter()
                .find_map(|request| match request {
                    PlatformRequest::SaveGamepadMapping(mapping) => Some(mapping.to_string()),
                    _ => None,
                })?;
        let entries = line
            .strip_prefix("00000000000000000000000000001234,Test Pad,")
            .unwrap();
        Some(entries.split_once(",platform:").unwrap().0.into())
    }
}

#[test]
fn wizard_can_be_completed_and_saved_with_only_the_gamepad() {
    let mut fixture = WizardFixture::with_selected_gamepad();
    // The second press of button 1 is ignored because it is already mapped. The second press of button 2 skips a step.
    fixture.tap_buttons(&[2, 1, 1, 3, 2]);
    for hat_direction in [1, 4, 8] {
        fixture.tap_input(Hat(0, hat_direction), 1.0);
    }
    fixture.tap_input(Axis(4), -1.0);
    fixture.tap_buttons(&[9, 2, 2, 2]);
    // A trigger that reports both an axis and a button completes only one step.
    for trigger_value in [-0.9, 0.2, 1.0, -0.9] {
        fixture.hold_inputs(&[(Button(6), 1.0), (Axis(2), trigger_value)]);
    }
    fixture.hold_inputs(&[]);
    fixture.tap_input(Axis(3), -1.0);
    // A stick step ignores buttons, triggers, small movements, and the axis that was just mapped.
    fixture.tap_buttons(&[8]);
    fixture.tap_input(Axis(2), 1.0);
    fixture.tap_input(Axis(1), 0.4);
    fixture.tap_input(Axis(0), 1.0);
    fixture.tap_input(Axis(0), -1.0);
    fixture.tap_input(Axis(1), -1.0);
    fixture.tap_buttons(&[2, 2, 2, 2]);
    assert!(!fixture.is_closed);
    fixture.tap_buttons(&[2]);
    assert_eq!(
        fixture.take_saved_mapping().unwrap(),
        "a:b2,b:b1,x:b3,dpup:h0.1,dpdown:h0.4,dpleft:h0.8,dpright:-a4,start:b9,\
         lefttrigger:b6,righttrigger:a3~,leftx:a0,lefty:a1~"
    );
}

#[test]
fn wizard_can_be_discarded_with_only_the_gamepad() {
    let mut fixture = WizardFixture::with_selected_gamepad();
    fixture.tap_buttons(&[0; WIZARD_PROMPTS.len()]);
    fixture.tap_buttons(&[1]);
    assert_eq!(fixture.take_saved_mapping(), None);
}

#[test]
fn menu_rows_skip_go_back_and_save_a_partial_mapping() {
    let mut fixture = WizardFixture::with_selected_gamepad();
    fixture.activate_row("Skip");
    fixture.tap_buttons(&[4, 5]);
    fixture.activate_row("Previous step");
    fixture.tap_buttons(&[6]);
    let text_blocks = fixture
        .screen
        .build_localized_menu(Language::ENGLISH)
        .dialog
        .text_blocks;
    assert_eq!(text_blocks[1], TextBlock::Text("Step 4 of 20".into()));
    fixture.activate_row("Save");
    assert_eq!(fixture.take_saved_mapping().unwrap(), "b:b4,x:b6");
}

#[test]
fn wizard_ignores_other_gamepads_and_resets_on_disconnect() {
    let mut fixture = WizardFixture::with_selected_gamepad();
    for value in [1.0, 0.0] {
        let raw = [(Button(0), value)].into();
        fixture.send_gamepad_state(
            8,
            Some(GamepadState {
                raw,
                ..GamepadState::default()
            }),
        );
    }
    fixture.send_gamepad_state(8, None);
    assert_eq!(fixture.screen.wizard.as_ref().unwrap().1.prompt_index(), 0);
    assert!(matches!(
        fixture.send_gamepad_state(7, None),
        EventResult::Ignored
    ));
    assert!(fixture.screen.wizard.is_none());
}

#[test]
fn every_wizard_step_fits_in_every_language() {
    let game = start_game(builtin_sources("default"), &StartOptions::default());
    let mut view = View::from_live_game(&game, &Effects::default());
    for language in Language::all() {
        let mut fixture = WizardFixture::with_selected_gamepad();
        for _ in 0..=WIZARD_PROMPTS.len() {
            view.dialog = Some(fixture.screen.build_localized_menu(language).dialog);
            luamino_render::assert_fits(&view);
            fixture.tap_buttons(&[0]);
        }
    }
}
