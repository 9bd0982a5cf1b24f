//! The dialog that shows why a ruleset failed to load or start.

use luamino_engine::Key;
use luamino_render::{DialogLayout, TextBlock};
use luamino_script::ScriptError;

use crate::commands::AppCommand;
use crate::game::ruleset_ref::RulesetRef;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext, ScreenKind};

pub(crate) struct LoadErrorScreen {
    pub ruleset: RulesetRef,
    pub error: ScriptError,
}

impl Screen for LoadErrorScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let mut menu = Menu::new(context.language, "cannot_start", DialogLayout::Wide);
        menu.add_text_block(TextBlock::ScriptError(self.error.clone()));
        menu.add_button("back", Some(Key::Escape), AppCommand::Back);
        menu
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::LoadError
    }

    fn get_failed_ruleset(&self) -> Option<&RulesetRef> {
        Some(&self.ruleset)
    }
}
