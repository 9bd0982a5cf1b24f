//! The main menu, which pauses a single-player game.

use luamino_engine::Key;
use luamino_render::DialogLayout;

use crate::commands::AppCommand;
use crate::game::solo::uses_saved_progress;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

pub(crate) struct PauseScreen;

impl Screen for PauseScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let is_over = context.solo_game.is_over();
        let title_key = if is_over { "menu" } else { "paused" };
        let mut menu = Menu::new(context.language, title_key, DialogLayout::Narrow);
        if !is_over {
            menu.add_button("continue", Some(Key::Escape), AppCommand::CloseAllScreens);
        }
        menu.add_button("new_game", None, AppCommand::NewGame);
        menu.add_button("undo", None, AppCommand::Undo);
        let ruleset = &context.solo_game.ruleset;
        let game = context.solo_game.game();
        let has_options_or_progress = !game.rules().options.is_empty() || uses_saved_progress(game);
        if has_options_or_progress && !ruleset.is_from_replay() {
            menu.add_button("options", None, AppCommand::OpenOptions(ruleset.clone()));
        }
        menu.add_button("rulesets", None, AppCommand::OpenRulesets);
        menu.add_button("versus", None, AppCommand::OpenVersus);
        menu.add_button("replays", None, AppCommand::OpenReplays);
        menu.add_button("high_scores", None, AppCommand::OpenLeaderboardList);
        menu.add_button("settings", None, AppCommand::OpenSettings);
        menu.add_button("how_to_play", None, AppCommand::OpenHelp);
        menu.add_button("quit", None, AppCommand::Quit);
        menu
    }
}
