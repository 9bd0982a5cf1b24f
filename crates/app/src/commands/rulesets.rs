//! The commands that list, configure and install rulesets, and that reset a ruleset's progress.

use std::path::Path;
use std::sync::Arc;

use luamino_engine::GameOption;
use luamino_script::{OptionValues, Sources};

use super::{AppCommand, CommandDispatcher};
use crate::game::ruleset_ref::RulesetRef;
use crate::platform::InstallResult;
use crate::ui::screens::{ConfirmOverwriteScreen, OptionsScreen, RulesetsScreen};

impl CommandDispatcher {
    pub(super) fn open_ruleset_list(&mut self) {
        // The first-launch tip points to this menu, so it is no longer needed.
        self.notifications.clear_info();
        let leaderboards = self.load_leaderboards();
        self.screen_stack.open_screen(RulesetsScreen::new(
            self.platform.clone(),
            leaderboards,
            self.user_data.as_ref(),
        ));
    }

    pub(super) fn open_options(&mut self, ruleset: RulesetRef) {
        let leaderboards = self.load_leaderboards();
        let has_progress = self.user_data.as_ref().is_some_and(|user_data| {
            !user_data
                .load_progress(&*ruleset.sources)
                .entries()
                .is_empty()
        });
        self.screen_stack
            .open_screen(OptionsScreen::new(ruleset, leaderboards, has_progress));
    }

    /// Adjusts and saves `option` for future games of `ruleset`. The current game keeps the options that it started
    /// with.
    pub(super) fn adjust_option(
        &mut self,
        ruleset: &RulesetRef,
        option: &GameOption,
        step: Option<i32>,
    ) {
        let Some(key) = &ruleset.settings_key else {
            return;
        };
        let name = option.name.to_lowercase();
        let raw_value = step
            .map(|step| option.cycle_value(step.into()))
            .filter(|value| *value != option.default)
            .map(|value| value.to_string());
        if ruleset.settings_key == self.screen_stack.solo_game.ruleset.settings_key {
            let options = &mut self.screen_stack.solo_game.config.options;
            options.remove(&name);
            options.extend(raw_value.clone().map(|raw_value| (name.clone(), raw_value)));
        }
        self.change_settings(|settings| settings.set_option(key, &name, raw_value));
    }

    pub(crate) fn save_options(&mut self, sources: Arc<dyn Sources>, options: &OptionValues) {
        let Some(key) = RulesetRef::new(sources, &*self.platform).settings_key else {
            return;
        };
        self.settings_manager
            .update_settings(&mut self.notifications, |settings| {
                for name in settings.get_saved_options(Some(&key)).keys() {
                    settings.set_option(&key, name, None);
                }
                for (name, value) in options {
                    settings.set_option(&key, &name.to_lowercase(), Some(value.clone()));
                }
            });
        self.settings_manager.save(&mut self.notifications);
    }

    pub(super) fn reset_progress(&mut self, ruleset: RulesetRef) {
        self.screen_stack.close_top_screen();
        if let Some(user_data) = &self.user_data
            && !user_data.reset_progress(&*ruleset.sources)
        {
            return self
                .notifications
                .show_error(self.settings_manager.language().get_text("reset_locked"));
        }
        self.notify_info("progress_reset");
        self.play_ruleset(ruleset);
    }

    /// Returns the command that opens a dropped file: a `.lua` ruleset, a `.zip` mod, or otherwise a replay.
    pub(crate) fn get_command_for_file(&self, path: &Path) -> AppCommand {
        let extension = path.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("lua") {
            AppCommand::PlayRuleset(RulesetRef::new(
                self.platform.user_files().open_ruleset_file(path),
                &*self.platform,
            ))
        } else if extension.eq_ignore_ascii_case("zip") {
            AppCommand::Install {
                zip_path: path.into(),
                may_replace: false,
            }
        } else {
            AppCommand::ViewReplay(path.into())
        }
    }

    pub(super) fn install_mod(&mut self, zip_path: &Path, may_replace: bool) {
        match self
            .platform
            .user_files()
            .install_mod(zip_path, may_replace)
        {
            Ok(InstallResult::Installed { title, sources }) => {
                self.screen_stack.close_all_screens();
                self.play_ruleset(RulesetRef::new(sources, &*self.platform));
                let language = self.settings_manager.language();
                self.notifications.show_info(language.format_text(
                    "installed",
                    luamino_engine::escape_control_characters(&title),
                ));
            }
            Ok(InstallResult::WouldReplace {
                old_title: old,
                new_title: new,
            }) => {
                self.viewer = None;
                let zip_path = zip_path.into();
                self.screen_stack.open_screen(ConfirmOverwriteScreen {
                    zip_path,
                    installed_title: old,
                    new_title: new,
                });
            }
            Err(message) => self.notifications.show_error(message),
        }
    }
}
