//! A dialog with a single-line text field, into which the player types or pastes.

use luamino_engine::{Key, escape_control_characters};
use luamino_render::{DialogLayout, TextBlock};

use crate::commands::AppCommand;
use crate::input::event::AppEvent;
use crate::platform::PlatformRequest;
use crate::ui::menu::Menu;
use crate::ui::notifications::Notifications;
use crate::ui::screen::{EventResult, Screen, ScreenContext};
use crate::ui::screen_action::ScreenAction;

const MAX_CHARACTERS: usize = 500;

pub(crate) struct TextInputScreen {
    /// The translation key of the dialog's title.
    title_key: &'static str,
    /// The translation key of the text above the field.
    description_key: &'static str,
    input_text: String,
    /// Creates the command that is run with `input_text` when the player confirms.
    create_command: fn(String) -> AppCommand,
    /// The ID of the Ctrl key that is held, if any. It is used to detect Ctrl+V.
    held_ctrl_key_id: Option<u64>,
}

impl TextInputScreen {
    pub(crate) fn new(
        title_key: &'static str,
        description_key: &'static str,
        input_text: String,
        create_command: fn(String) -> AppCommand,
    ) -> Self {
        Self {
            title_key,
            description_key,
            input_text,
            create_command,
            held_ctrl_key_id: None,
        }
    }
}

impl Screen for TextInputScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let mut menu = Menu::new(context.language, self.title_key, DialogLayout::Wide);
        menu.add_translated_text(TextBlock::Note, self.description_key);
        menu.add_text_block(TextBlock::Highlight(format!(
            "{}_",
            escape_control_characters(&self.input_text)
        )));
        menu.add_button(
            "confirm",
            Some(Key::Enter),
            (self.create_command)(self.input_text.clone()),
        );
        menu.add_button("paste", None, ScreenAction::PasteText.into());
        menu.dialog.rows[1].keycaps = vec!["Ctrl".into(), "V".into()];
        menu.add_button("clear_text", None, ScreenAction::ClearText.into());
        menu
    }

    fn handle_event(
        &mut self,
        event: &AppEvent,
        selected: &mut usize,
        notifications: &mut Notifications,
    ) -> EventResult {
        let key = match event {
            AppEvent::Text(text) => {
                let remaining_length =
                    MAX_CHARACTERS - self.input_text.chars().count().min(MAX_CHARACTERS);
                self.input_text.extend(
                    text.chars()
                        .filter(|character| !character.is_control())
                        .take(remaining_length),
                );
                *selected = 0;
                return EventResult::Consumed;
            }
            AppEvent::Release(key_id) => {
                self.held_ctrl_key_id.take_if(|held_id| held_id == key_id);
                None
            }
            AppEvent::Press(key_id, press) if press.key == Some(Key::Ctrl) => {
                self.held_ctrl_key_id = Some(*key_id);
                None
            }
            AppEvent::Press(_, press) => press.key,
            AppEvent::Repeat(key) => Some(*key),
            _ => None,
        };
        match key {
            Some(Key::Character('v')) if self.held_ctrl_key_id.is_some() => {
                self.run_action(ScreenAction::PasteText, selected, notifications);
            }
            Some(Key::Backspace) => drop(self.input_text.pop()),
            // Consume the key press: the space character arrives separately as a text event.
            Some(Key::Space) => {}
            _ => return EventResult::Ignored,
        }
        EventResult::Consumed
    }

    fn run_action(
        &mut self,
        action: ScreenAction,
        _selected: &mut usize,
        notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        match action {
            ScreenAction::ClearText => self.input_text.clear(),
            ScreenAction::PasteText => {
                self.input_text.clear();
                notifications.push_request(PlatformRequest::Paste);
            }
            _ => {}
        }
        None
    }

    fn accepts_text_input(&self) -> bool {
        true
    }
}
