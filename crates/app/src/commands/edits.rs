//! Applies script edits to the running game or match: by hot reload, or directly from a shell such as the web editor.

use std::sync::Arc;

use luamino_replay::ReloadResult;
use luamino_script::Sources;

use super::{AppCommand, CommandDispatcher};
use crate::game::hot_reload::HotReload;
use crate::game::ruleset_ref::RulesetRef;

impl CommandDispatcher {
    pub(super) fn reload_scripts(&mut self) {
        let hot_reload = self.screen_stack.game_mode().hot_reload();
        let had_load_error = hot_reload.and_then(HotReload::load_error).is_some();
        let reload_result = if self.screen_stack.versus_game.is_some() {
            self.reload_match()
        } else {
            self.screen_stack.solo_game.reload_scripts()
        };
        let Some(result) = reload_result else {
            return;
        };
        match result {
            Err(error) => {
                self.notifications.clear_info();
                self.notifications.print_message(error);
                return;
            }
            Ok(ReloadResult::Unchanged) if !had_load_error => self.notify_info("unchanged"),
            Ok(ReloadResult::Unchanged) => self.notify_info("reloaded"),
            Ok(ReloadResult::Applied) => {
                self.notify_info("reloaded");
                self.screen_stack.close_error_screens();
            }
            Ok(ReloadResult::DoesNotFit) => {
                let language = self.settings_manager.language();
                self.notifications.clear_info();
                self.notifications
                    .print_message(language.get_text("does_not_fit"));
                return;
            }
        }
        self.apply_settings();
    }

    /// Reloads or restarts the game from `sources`: the displayed ruleset's sources, or a copy that replaces them.
    pub(crate) fn apply_edit(&mut self, sources: Arc<dyn Sources>) {
        if self.is_blocked_by_match(&AppCommand::Reload) {
            return;
        }
        let edited_ruleset = RulesetRef::new(sources, &*self.platform);
        let is_copy =
            edited_ruleset.settings_key != self.screen_stack.solo_game.ruleset.settings_key;
        // The edit may have fixed an error that is on display, such as a missing sound file.
        self.notifications.clear_toasts();
        if self.viewer.is_some() || self.screen_stack.get_failed_ruleset().is_some() {
            self.screen_stack.close_error_screens();
            return self.execute(AppCommand::PlayRuleset(edited_ruleset));
        }
        if is_copy {
            let original_key = self.screen_stack.solo_game.ruleset.settings_key.clone();
            let seat_configs = self
                .local_series_mut()
                .into_iter()
                .flat_map(|series| &mut series.config.seats);
            for seat_config in
                seat_configs.filter(|seat_config| seat_config.ruleset.settings_key == original_key)
            {
                seat_config.ruleset = edited_ruleset.clone();
            }
            let solo_game = &mut self.screen_stack.solo_game;
            solo_game.suspend();
            if let Some(user_data) = &self.user_data {
                user_data.record_as(&mut solo_game.session, &*edited_ruleset.sources);
            }
            solo_game.ruleset = edited_ruleset;
        }
        self.execute(AppCommand::Reload);
    }
}
