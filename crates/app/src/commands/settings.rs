//! The commands that open the settings screens, and that change, save and apply the player's settings.

use luamino_versus::DisplayName;

use super::{AppCommand, CommandDispatcher};
use crate::game::preview::PreviewGame;
use crate::settings::{PlayerSettings, SettingField};
use crate::ui::screens::{HandlingScreen, SettingsScreen, TextInputScreen};

impl CommandDispatcher {
    pub(super) fn open_settings(&mut self) {
        self.start_preview_game(0);
        self.screen_stack.open_screen(SettingsScreen);
    }

    pub(super) fn open_handling(&mut self, player_index: usize) {
        self.start_preview_game(player_index);
        self.screen_stack.open_screen(HandlingScreen {
            is_previewing: false,
            player_index,
        });
    }

    pub(super) fn preview_handling(&mut self, player_index: usize) {
        self.screen_stack.open_screen(HandlingScreen {
            is_previewing: true,
            player_index,
        });
        self.screen_stack.select_last_row();
    }

    fn start_preview_game(&mut self, player_index: usize) {
        let settings = self.settings_manager.settings();
        self.screen_stack.preview_game = PreviewGame::from_game(
            &self.screen_stack.solo_game,
            settings,
            self.platform.generate_random_u64(),
        );
        if let Some(preview_game) = &mut self.screen_stack.preview_game {
            preview_game.player_index = player_index;
            preview_game.apply_settings(settings);
        }
    }

    pub(super) fn adjust_setting(&mut self, field: SettingField, step: Option<i32>) {
        let engine_settings = *self.screen_stack.solo_game.game().engine().settings();
        self.change_settings(|settings| field.adjust(settings, step, &engine_settings));
    }

    pub(super) fn toggle_full_screen_unsaved(&mut self) {
        self.settings_manager
            .update_settings(&mut self.notifications, |settings| {
                settings.full_screen = !settings.full_screen;
            });
    }

    pub(super) fn prompt_for_name(&mut self) {
        let name = self
            .settings_manager
            .settings()
            .name
            .clone()
            .unwrap_or_default();
        self.screen_stack.open_screen(TextInputScreen::new(
            "your_name",
            "your_name_about",
            name,
            AppCommand::SetName,
        ));
    }

    /// Saves `input_text` as the name that other players see. Blank text restores the default name.
    pub(super) fn set_name(&mut self, input_text: String) {
        self.screen_stack.close_top_screen();
        let name =
            (!input_text.trim().is_empty()).then(|| DisplayName::new(&input_text).to_string());
        self.change_settings(|settings| settings.name = name);
    }

    pub(super) fn change_settings(&mut self, change: impl FnOnce(&mut PlayerSettings)) {
        self.settings_manager
            .update_settings(&mut self.notifications, change);
        self.settings_manager.save(&mut self.notifications);
        self.apply_settings();
    }

    pub(super) fn apply_settings(&mut self) {
        let settings = self.settings_manager.settings();
        if let Some(versus_game) = &mut self.screen_stack.versus_game {
            versus_game.apply_settings(settings);
        }
        if let Some(preview_game) = &mut self.screen_stack.preview_game {
            preview_game.apply_settings(settings);
        }
        self.screen_stack
            .update_solo_game(&mut self.notifications, |solo_game| {
                solo_game.apply_settings(settings)
            });
    }
}
