//! The pause screen that is shown when the window loses focus. It is small, so that a modder who is working in an
//! editor can still see the game.

use luamino_engine::Key;
use luamino_render::DialogLayout;

use crate::commands::AppCommand;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

pub(crate) struct UnfocusedScreen;

impl Screen for UnfocusedScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let mut menu = Menu::new(context.language, "paused", DialogLayout::Compact);
        menu.add_button("continue", Some(Key::Escape), AppCommand::CloseAllScreens);
        menu.add_button("menu", None, AppCommand::Pause);
        menu
    }
}
