//! The dialog that asks whether a dropped pack should overwrite the installed version of the same mod.

use std::path::PathBuf;

use luamino_engine::{Key, escape_control_characters};
use luamino_render::{DialogLayout, TextBlock};

use crate::commands::AppCommand;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

pub(crate) struct ConfirmOverwriteScreen {
    pub zip_path: PathBuf,
    /// The name and version of the installed mod.
    pub installed_title: String,
    /// The name and version of the mod in `zip_path`.
    pub new_title: String,
}

impl Screen for ConfirmOverwriteScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let language = context.language;
        let mut menu = Menu::new(language, "already_installed", DialogLayout::Narrow);
        let titles = [
            escape_control_characters(&self.installed_title),
            escape_control_characters(&self.new_title),
        ];
        menu.add_text_block(TextBlock::Text(
            language.format_text_with_values("replace_about", &titles),
        ));
        menu.add_button("keep_mod", Some(Key::Escape), AppCommand::Back);
        let zip_path = self.zip_path.clone();
        menu.add_button(
            "replace_mod",
            None,
            AppCommand::Install {
                zip_path,
                may_replace: true,
            },
        );
        menu
    }
}
