//! The dialog that shows an error that a script raised during play.

use luamino_engine::Key;
use luamino_render::{DialogLayout, TextBlock};
use luamino_script::ScriptError;

use crate::commands::AppCommand;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext, ScreenKind};

pub(crate) struct ScriptErrorScreen {
    pub error: ScriptError,
}

impl Screen for ScriptErrorScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let mut menu = Menu::new(context.language, "script_error", DialogLayout::Wide);
        menu.add_text_block(TextBlock::ScriptError(self.error.clone()));
        menu.add_translated_text(TextBlock::Note, "script_error_advice");
        menu.add_button("continue", Some(Key::Escape), AppCommand::CloseAllScreens);
        menu.add_button("undo", None, AppCommand::Undo);
        menu.add_button("menu", None, AppCommand::Pause);
        menu
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::ScriptError
    }
}
