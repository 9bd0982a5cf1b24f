//! The commands that start, resume and control a single-player game.

use luamino_engine::escape_control_characters;
use luamino_replay::ReloadResult;
use luamino_script::{Input, StartError};

use super::CommandDispatcher;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::{GameConfig, SoloGame, SplitComparison, export_test};
use crate::ui::screens::{LoadErrorScreen, ResumeScreen, resolve_option};

/// Whether to offer to resume an unfinished game whose options differ from those of the new game.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OptionMismatchPolicy {
    Offer,
    Skip,
}

impl CommandDispatcher {
    /// Starts a game of `ruleset`, and offers its last unfinished game instead if that has the same options.
    pub(super) fn play_or_resume_ruleset(&mut self, ruleset: RulesetRef) {
        if self.play_ruleset(ruleset) {
            self.offer_resume(OptionMismatchPolicy::Skip);
        }
    }

    /// Starts a new game of `ruleset`. Returns whether it started.
    pub(super) fn play_ruleset(&mut self, ruleset: RulesetRef) -> bool {
        self.screen_stack.solo_game.suspend();
        let config = GameConfig {
            options: self
                .screen_stack
                .solo_game
                .get_next_options(&ruleset, self.settings_manager.settings()),
            ..GameConfig::default()
        };
        let random_seed = self.platform.generate_random_u64();
        let start_result = SoloGame::start(
            ruleset.clone(),
            config,
            random_seed,
            self.user_data.as_ref(),
        );
        let has_started = start_result.is_ok();
        match start_result {
            Ok(solo_game) => self.record_and_activate_game(solo_game),
            Err(error) => self.report_start_error(ruleset, error),
        }
        has_started
    }

    pub(super) fn restart_game(&mut self) {
        if self.screen_stack.versus_game.is_some() {
            return self.run_fallible(Self::start_next_match);
        }
        // A retry abandons the game, so it no longer needs to be kept resumable.
        if let Some((user_data, path)) = self
            .user_data
            .as_ref()
            .zip(self.screen_stack.solo_game.session.replay_path())
        {
            user_data.set_resume_marker(path, false);
        }
        // Flush the current game, so that the new game starts from its saved progress.
        self.screen_stack.solo_game.suspend();
        let random_seed = self.platform.generate_random_u64();
        if let Some(solo_game) = self.start_local_copy(random_seed) {
            return self.record_and_activate_game(solo_game);
        }
        match self
            .screen_stack
            .solo_game
            .start_next_game(random_seed, self.user_data.as_ref())
        {
            Ok(solo_game) => self.record_and_activate_game(solo_game),
            Err(error) => {
                self.report_start_error(self.screen_stack.solo_game.ruleset.clone(), error)
            }
        }
    }

    /// Replaces the new game with the ruleset's last unfinished game, if there is one, and opens the resume prompt.
    pub(super) fn offer_resume(&mut self, mismatch_policy: OptionMismatchPolicy) {
        let Some(user_data) = &self.user_data else {
            return;
        };
        let new_game = &self.screen_stack.solo_game;
        let sources = &new_game.ruleset.sources;
        let Some(unfinished) = user_data.find_unfinished_game(&**sources) else {
            return;
        };
        // Resuming would make it practice, so it is deferred until the progress lock is free.
        if new_game.session.is_locked_out() {
            return user_data.set_resume_marker(&unfinished.path, true);
        }
        let mut options = new_game.game().rules().options.iter();
        let has_same_options =
            options.all(|option| resolve_option(option, &unfinished.options) == *option);
        if !has_same_options && mismatch_policy == OptionMismatchPolicy::Skip {
            return;
        }
        let handling = self
            .settings_manager
            .settings()
            .get_single_player_handling();
        match user_data.resume(&unfinished.path, sources.clone(), handling) {
            Ok(resumed) => {
                let is_edited = resumed.reload_result == Ok(ReloadResult::Applied);
                let mut solo_game = SoloGame::from_session(
                    resumed.session,
                    new_game.ruleset.clone(),
                    new_game.config.clone(),
                );
                solo_game.hot_reload.record_result(&resumed.reload_result);
                self.activate_game(solo_game);
                self.screen_stack.open_screen(ResumeScreen {
                    have_rules_changed: is_edited,
                });
            }
            Err(error) => {
                let language = self.settings_manager.language();
                self.notifications
                    .show_error(language.format_text("not_resumed", error));
            }
        }
    }

    /// Starts recording `solo_game`, and makes it the active game.
    pub(super) fn record_and_activate_game(&mut self, mut solo_game: SoloGame) {
        if let Some(user_data) = &self.user_data {
            solo_game.start_recording(user_data);
        }
        self.activate_game(solo_game);
    }

    /// Makes `solo_game` the active game, and closes any match, replay viewer and screens.
    fn activate_game(&mut self, mut solo_game: SoloGame) {
        solo_game.split_comparison =
            SplitComparison::from_game(solo_game.game(), self.user_data.as_ref());
        if !self.screen_stack.solo_game.ruleset.is_from_replay() {
            self.last_local_ruleset = Some(self.screen_stack.solo_game.ruleset.clone());
        }
        self.screen_stack.solo_game = solo_game;
        self.screen_stack.versus_game = None;
        self.viewer = None;
        self.screen_stack.close_all_screens();
        self.apply_settings();
    }

    fn report_start_error(&mut self, ruleset: RulesetRef, error: StartError) {
        match error {
            StartError::Script(error) => {
                self.notifications.print_message(&error);
                self.viewer = None;
                self.screen_stack
                    .open_screen(LoadErrorScreen { ruleset, error });
            }
            other => self.notifications.show_error(other),
        }
    }

    pub(super) fn undo(&mut self) {
        match self.screen_stack.solo_game.undo() {
            Ok(true) => {
                self.screen_stack.close_all_screens();
                if self.screen_stack.solo_game.is_waiting_for_input {
                    self.notify_info("move_to_go_on");
                }
                self.update_solo_game(|_| Ok(()));
            }
            Ok(false) => self.notify_info("nothing_to_undo"),
            Err(error) => self.notifications.show_error(error),
        }
    }

    pub(super) fn submit_choice(&mut self, index: usize) {
        if index < self.screen_stack.solo_game.count_choice_answers() {
            self.screen_stack.close_all_screens();
            self.update_solo_game(|solo_game| solo_game.session.apply(Input::Choose(index)));
        }
    }

    pub(super) fn toggle_autoplay(&mut self) {
        self.screen_stack
            .update_solo_game(&mut self.notifications, |solo_game| {
                solo_game.toggle_autoplay(&*self.platform)
            });
    }

    pub(super) fn toggle_hints(&mut self) {
        self.screen_stack
            .update_solo_game(&mut self.notifications, |solo_game| {
                solo_game.toggle_hints(&*self.platform)
            });
    }

    pub(super) fn export_test(&mut self) {
        let language = self.settings_manager.language();
        match export_test(&self.screen_stack.solo_game, &*self.platform, language) {
            Ok(file_name) => {
                let message =
                    escape_control_characters(&language.format_text("test_saved", file_name));
                self.notifications.print_message(&message);
                self.notifications.show_info(message);
            }
            Err(error) => self
                .notifications
                .show_error(language.format_text("test_not_saved", error)),
        }
    }
}
