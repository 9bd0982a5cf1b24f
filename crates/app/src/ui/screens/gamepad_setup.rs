//! The screen of the mapping wizard, which creates a mapping for an unknown gamepad by prompting for each input.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use luamino_engine::{Key, escape_control_characters};
use luamino_render::{DialogLayout, Language, TextBlock};

use crate::commands::AppCommand;
use crate::input::event::AppEvent;
use crate::input::gamepad::{
    GamepadState, MappingWizard, RawGamepadState, RawInput, WIZARD_PROMPTS, WizardChoice,
};
use crate::platform::PlatformRequest;
use crate::ui::menu::Menu;
use crate::ui::notifications::Notifications;
use crate::ui::screen::{EventResult, Screen, ScreenContext};
use crate::ui::screen_action::{GamepadSetupAction, ScreenAction};

#[derive(Default)]
pub(crate) struct GamepadSetupScreen {
    /// The last raw state of each gamepad by device ID. It is updated until a gamepad is selected.
    previous_states: BTreeMap<usize, RawGamepadState>,
    /// The device ID of the selected gamepad, and its wizard.
    wizard: Option<(usize, MappingWizard)>,
}

impl GamepadSetupScreen {
    fn build_localized_menu(&self, language: Language) -> Menu {
        let mut menu = Menu::new(language, "pad_setup", DialogLayout::Narrow);
        match &self.wizard {
            Some((_, wizard)) => add_wizard_step(wizard, language, &mut menu),
            None => {
                menu.add_translated_text(TextBlock::Highlight, "pad_choose");
                menu.add_translated_text(TextBlock::Note, "pad_choose_about");
            }
        }
        menu.add_button("back", Some(Key::Escape), AppCommand::Back);
        menu
    }

    /// Starts the wizard for `gamepad` if one of its buttons was just released, when its other inputs are at rest.
    fn select_gamepad_on_release(&mut self, device_id: usize, gamepad: &GamepadState) {
        let previous_state = self.previous_states.insert(device_id, gamepad.raw.clone());
        let is_button_released = |(input, previous_value): (&RawInput, &f32)| {
            matches!(input, RawInput::Button(_))
                && gamepad
                    .raw
                    .get(input)
                    .is_none_or(|value| value < previous_value)
        };
        if previous_state
            .unwrap_or_default()
            .iter()
            .any(is_button_released)
        {
            self.wizard = Some((device_id, MappingWizard::from_resting_state(gamepad)));
        }
    }

    /// Asks the platform to save the wizard's mapping, and returns the command that closes the screen.
    fn save_mapping(&self, notifications: &mut Notifications) -> AppCommand {
        if let Some((_, wizard)) = &self.wizard {
            notifications.push_request(PlatformRequest::SaveGamepadMapping(wizard.build_mapping()));
        }
        AppCommand::Back
    }
}

/// Adds the prompt and the buttons of the current step of `wizard` to `menu`.
fn add_wizard_step(wizard: &MappingWizard, language: Language, menu: &mut Menu) {
    let has_accept_button = wizard.get_accept_input().is_some();
    menu.add_text_block(TextBlock::Note(escape_control_characters(
        wizard.gamepad_name(),
    )));
    if let Some((_, prompt_key)) = WIZARD_PROMPTS.get(wizard.prompt_index()) {
        let counts =
            [wizard.prompt_index() + 1, WIZARD_PROMPTS.len()].map(|count| count.to_string());
        menu.add_text_block(TextBlock::Text(
            language.format_text_with_values("pad_step", &counts),
        ));
        menu.add_translated_text(TextBlock::Highlight, prompt_key);
        if has_accept_button {
            menu.add_translated_text(TextBlock::Note, "pad_skip_about");
        }
        menu.add_button("pad_skip", None, GamepadSetupAction::SkipPrompt.into());
    } else {
        menu.add_translated_text(TextBlock::Highlight, "pad_finished");
        if has_accept_button {
            menu.add_translated_text(TextBlock::Note, "pad_finished_about");
        }
    }
    if !wizard.build_mapping().entries.is_empty() {
        menu.add_button("pad_save", None, GamepadSetupAction::Save.into());
    }
    if wizard.prompt_index() > 0 {
        menu.add_button("pad_step_back", None, GamepadSetupAction::UndoPrompt.into());
    }
}

impl Screen for GamepadSetupScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        self.build_localized_menu(context.language)
    }

    fn handle_event(
        &mut self,
        event: &AppEvent,
        selected: &mut usize,
        notifications: &mut Notifications,
    ) -> EventResult {
        let AppEvent::Gamepad((device_id, gamepad), _) = event else {
            return EventResult::Ignored;
        };
        let Some(gamepad) = gamepad else {
            self.previous_states.remove(device_id);
            self.wizard
                .take_if(|(selected_id, _)| selected_id == device_id);
            return EventResult::Ignored;
        };
        match &mut self.wizard {
            None => self.select_gamepad_on_release(*device_id, gamepad),
            Some((selected_id, wizard)) if selected_id == device_id => {
                let step = wizard.prompt_index();
                match wizard.update_state(&gamepad.raw) {
                    Some(WizardChoice::Save) => {
                        return EventResult::Command(self.save_mapping(notifications));
                    }
                    Some(WizardChoice::Discard) => return EventResult::Command(AppCommand::Back),
                    None if wizard.prompt_index() != step => {
                        *selected = 0;
                        notifications.play_menu_sound("move");
                    }
                    None => {}
                }
            }
            // Any other gamepad navigates the menu as usual.
            Some(_) => return EventResult::Ignored,
        }
        // Pass on a state with no button held, so that the app sees the release of the button that opened this screen.
        if gamepad.compute_held_buttons(&[].into()).is_empty() {
            EventResult::Ignored
        } else {
            EventResult::Consumed
        }
    }

    fn run_action(
        &mut self,
        action: ScreenAction,
        selected: &mut usize,
        notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        let ScreenAction::GamepadSetup(action) = action else {
            return None;
        };
        let (_, wizard) = self.wizard.as_mut()?;
        match action {
            GamepadSetupAction::SkipPrompt => wizard.skip_prompt(),
            GamepadSetupAction::UndoPrompt => wizard.undo_prompt(),
            GamepadSetupAction::Save => return Some(self.save_mapping(notifications)),
        }
        *selected = 0;
        None
    }
}
