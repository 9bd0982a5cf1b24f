//! The dialog that shows a ruleset's `game:choose` prompt, with one row for each answer.

use luamino_bot::MoveHint;
use luamino_engine::Key;
use luamino_render::Dialog;

use crate::commands::AppCommand;
use crate::settings::BoundInput;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext, ScreenKind};

pub(crate) struct ChoiceScreen;

impl Screen for ChoiceScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let language = context.language;
        let engine = context.solo_game.game().engine();
        let dialog = engine
            .pending_choice()
            .map(|choice| Dialog::from_choice(choice, language));
        let mut menu = Menu::from_dialog(language, dialog.unwrap_or_default());
        menu.commands = (0..menu.dialog.rows.len())
            .map(AppCommand::Choose)
            .collect();
        if let Some(hint) = context.solo_game.bot_assist.get_hint(&engine)
            && let Some(MoveHint::Choice(index)) = hint.suggestion
            && let Some(row) = menu.dialog.rows.get_mut(index)
        {
            row.value = language.get_text("hint").into();
        }
        menu
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::Choice
    }

    /// Maps the digit keys to answers. The key `1` selects the first answer.
    fn get_command_for_input(&self, input: BoundInput) -> Option<AppCommand> {
        let BoundInput::Key(Key::Character(digit)) = input else {
            return None;
        };
        let index = digit.to_digit(10)?.checked_sub(1)?;
        Some(AppCommand::Choose(index as usize))
    }
}
