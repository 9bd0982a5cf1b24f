//! The "How to play" screen: the current ruleset's description, its keys, and the global shortcuts.

use luamino_engine::Key;
use luamino_render::{Appearance, DialogLayout, KeyHint, TextBlock};

use crate::commands::AppCommand;
use crate::input::shortcuts::list_solo_hints;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

/// The shortcuts that cannot be rebound, with the translation keys of their labels.
const FIXED_SHORTCUTS: [(Key, &str); 5] = [
    (Key::Function(1), "how_to_play"),
    (Key::Function(2), "bot_plays"),
    (Key::Function(5), "reload"),
    (Key::Function(6), "save_test"),
    (Key::Function(11), "full_screen"),
];

pub(crate) struct HelpScreen;

impl Screen for HelpScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let language = context.language;
        let rules = context.solo_game.game().rules();
        let ruleset_hints = context
            .solo_game
            .build_game_view(Appearance {
                shows_keys: true,
                ..context.appearance
            })
            .keys;
        let mut global_hints = list_solo_hints(&context.solo_game.player.action_mapper, language);
        global_hints.extend(
            FIXED_SHORTCUTS
                .map(|(key, label_key)| KeyHint::new(&[key], language.get_text(label_key))),
        );
        let mut menu = Menu::new(language, "how_to_play", DialogLayout::Wide);
        menu.add_text_block(TextBlock::Heading(language.translate_phrase(&rules.name)));
        menu.add_text_block(TextBlock::Text(
            language.translate_phrase(&rules.description),
        ));
        menu.add_text_block(TextBlock::Keys([ruleset_hints, global_hints]));
        menu.add_translated_text(TextBlock::Note, "help_advice");
        menu.add_button("back", Some(Key::Escape), AppCommand::Back);
        menu
    }
}
