//! The dialog that asks for confirmation before a ruleset's saved progress is deleted.

use luamino_engine::Key;
use luamino_render::{DialogLayout, TextBlock};

use crate::commands::AppCommand;
use crate::game::ruleset_ref::RulesetRef;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

pub(crate) struct ConfirmResetScreen {
    pub ruleset: RulesetRef,
}

impl Screen for ConfirmResetScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let mut menu = Menu::new(context.language, "reset_progress", DialogLayout::Narrow);
        menu.add_translated_text(TextBlock::Text, "reset_progress_about");
        menu.add_button("keep_progress", Some(Key::Escape), AppCommand::Back);
        let command = AppCommand::ResetProgress(self.ruleset.clone());
        menu.add_button("forget_progress", None, command);
        menu
    }
}
