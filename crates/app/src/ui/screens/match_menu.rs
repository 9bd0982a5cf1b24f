//! The main menu during a match.

use luamino_engine::Key;
use luamino_render::{DialogLayout, TextBlock};

use crate::commands::AppCommand;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext, ScreenKind};

pub(crate) struct MatchMenuScreen;

impl Screen for MatchMenuScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let is_in_progress = context
            .versus_game
            .is_some_and(|versus_game| versus_game.backend.is_in_progress());
        let is_local_match = context
            .versus_game
            .is_some_and(|versus_game| versus_game.backend.as_room().is_none());
        let title_key = if is_in_progress && is_local_match {
            "paused"
        } else {
            "menu"
        };
        let mut menu = Menu::new(context.language, title_key, DialogLayout::Narrow);
        menu.add_button("continue", Some(Key::Escape), AppCommand::CloseAllScreens);
        if is_local_match {
            menu.add_button("retry", None, AppCommand::NewGame);
            menu.add_button("versus", None, AppCommand::OpenVersus);
        } else if is_in_progress {
            menu.add_translated_text(TextBlock::Warning, "match_goes_on");
        }
        menu.add_button("settings", None, AppCommand::OpenSettings);
        menu.add_button("how_to_play", None, AppCommand::OpenHelp);
        menu.add_button("leave", None, AppCommand::LeaveMatch);
        menu.add_button("quit", None, AppCommand::Quit);
        menu
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::MatchMenu
    }
}
