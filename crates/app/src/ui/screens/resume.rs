//! The prompt that offers to resume an unfinished game or to start a new one.

use luamino_engine::Key;
use luamino_render::{DialogLayout, TextBlock};

use super::score_format::format_option_line;
use crate::commands::AppCommand;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

pub(crate) struct ResumeScreen {
    /// Whether the ruleset has been edited since the game was saved.
    pub have_rules_changed: bool,
}

impl Screen for ResumeScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let mut menu = Menu::new(context.language, "welcome_back", DialogLayout::Narrow);
        menu.add_translated_text(TextBlock::Text, "offer_about");
        let options = context.solo_game.game().rules().options.iter();
        for option in options.filter(|option| option.value != option.default) {
            menu.add_text_block(TextBlock::Note(format_option_line(
                option,
                context.language,
            )));
        }
        if self.have_rules_changed {
            menu.add_translated_text(TextBlock::Note, "offer_edited");
        }
        menu.add_button("continue", Some(Key::Escape), AppCommand::Back);
        menu.add_button("new_game", None, AppCommand::NewGame);
        menu.add_button("menu", None, AppCommand::Pause);
        menu
    }
}
