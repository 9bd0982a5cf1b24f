//! The dispatcher's state, and the routing of each `AppCommand` to its handler.

use std::fmt::Display;
use std::rc::Rc;

use luamino_script::ScriptError;
use luamino_storage::UserData;

use super::AppCommand;
use crate::game::mode::GameMode;
use crate::game::replay_viewer::ReplayViewer;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::SoloGame;
use crate::platform::Platform;
use crate::settings::SettingsManager;
use crate::ui::notifications::Notifications;
use crate::ui::screen_stack::ScreenStack;
use crate::ui::screens::{ConfirmResetScreen, GamepadSetupScreen, HelpScreen, OptionsScreen};

/// Owns the screens, the game, the replay viewer, the settings and the user data, and executes commands on them.
pub(crate) struct CommandDispatcher {
    pub screen_stack: ScreenStack,
    /// The replay viewer. While it is open, it is displayed instead of `screen_stack`.
    pub viewer: Option<ReplayViewer>,
    pub settings_manager: SettingsManager,
    pub notifications: Notifications,
    pub(super) user_data: Option<UserData>,
    pub(super) platform: Rc<dyn Platform>,
    /// The invitation that was last entered, kept so that the player can correct a typo.
    pub(super) invitation_text: String,
    /// The last ruleset that was left and that did not come from a replay or a room.
    pub(super) last_local_ruleset: Option<RulesetRef>,
}

impl CommandDispatcher {
    /// Returns what the window displays.
    pub(crate) fn game_mode(&self) -> GameMode<'_> {
        self.viewer
            .as_ref()
            .map_or(self.screen_stack.game_mode(), GameMode::Replay)
    }

    /// Routes `command` to its handler, and then updates the match and the screens. The arms are grouped by the
    /// module that holds their handlers.
    pub(crate) fn execute(&mut self, command: AppCommand) {
        if self.is_blocked_by_match(&command) {
            return self.notify_info("not_in_match");
        }
        match command {
            AppCommand::Back => self.navigate_back(),
            AppCommand::CloseAllScreens => self.screen_stack.close_all_screens(),
            AppCommand::Quit => self.quit(),
            AppCommand::Pause => self.open_pause_menu(),
            AppCommand::OpenHelp => self.screen_stack.open_screen(HelpScreen),
            AppCommand::OpenReplays => self.open_replay_list(),
            AppCommand::OpenLeaderboardList => self.open_leaderboard_list(),
            AppCommand::OpenLeaderboard(leaderboard) => self.open_leaderboard(leaderboard),
            AppCommand::ScreenAction(action) => self.run_screen_action(action),

            AppCommand::OpenRulesets => self.open_ruleset_list(),
            AppCommand::OpenOptions(ruleset) => self.open_options(ruleset),
            AppCommand::OpenMatchOptions(ruleset) => self
                .screen_stack
                .open_screen(OptionsScreen::for_match(ruleset)),
            AppCommand::AdjustOption(ruleset, option, step) => {
                self.adjust_option(&ruleset, &option, step)
            }
            AppCommand::ConfirmResetProgress(ruleset) => self
                .screen_stack
                .open_screen(ConfirmResetScreen { ruleset }),
            AppCommand::ResetProgress(ruleset) => self.reset_progress(ruleset),
            AppCommand::Install {
                zip_path,
                may_replace,
            } => self.install_mod(&zip_path, may_replace),

            AppCommand::OpenSettings => self.open_settings(),
            AppCommand::OpenHandling(player_index) => self.open_handling(player_index),
            AppCommand::PreviewHandling(player_index) => self.preview_handling(player_index),
            AppCommand::AdjustSetting(field, step) => self.adjust_setting(field, step),
            AppCommand::ToggleFullScreenUnsaved => self.toggle_full_screen_unsaved(),
            AppCommand::PromptForName => self.prompt_for_name(),
            AppCommand::SetName(input_text) => self.set_name(input_text),

            AppCommand::OpenBindings(device) => self.open_bindings(device),
            AppCommand::OpenTwoPlayerBindings(ruleset, device, player_index) => {
                self.open_two_player_bindings(ruleset, device, player_index)
            }
            AppCommand::OpenGamepadSetup => {
                self.screen_stack.open_screen(GamepadSetupScreen::default())
            }
            AppCommand::CaptureBinding(table, name) => self.capture_binding(table, name),
            AppCommand::ToggleBinding(table, name, bound_input) => {
                self.toggle_binding(&table, &name, bound_input)
            }
            AppCommand::RejectReservedKey => self.reject_reserved_key(),
            AppCommand::ResetBindings(names) => self.reset_bindings(names),

            AppCommand::NewGame => self.restart_game(),
            AppCommand::PlayRuleset(ruleset) => self.play_or_resume_ruleset(ruleset),
            AppCommand::Undo => self.undo(),
            AppCommand::Choose(index) => self.submit_choice(index),
            AppCommand::ToggleAutoplay => self.toggle_autoplay(),
            AppCommand::ToggleHints => self.toggle_hints(),
            AppCommand::ExportTest => self.export_test(),

            AppCommand::Reload => self.reload_scripts(),

            AppCommand::OpenVersus => self.open_versus_menu(),
            AppCommand::StartLocalMatch(request) => {
                self.run_fallible(|dispatcher| dispatcher.start_local_match(request))
            }
            AppCommand::HostRoom(request) => {
                self.run_fallible(|dispatcher| dispatcher.host_room(request))
            }
            AppCommand::PromptForInvitation => self.prompt_for_invitation(),
            AppCommand::JoinRoom(invitation_text) => {
                self.run_fallible(|dispatcher| dispatcher.join_room(&invitation_text))
            }
            AppCommand::SetReady(is_ready) => self.update_room(|room| room.set_ready(is_ready)),
            AppCommand::RequestSeat => self.update_room(|room| room.request_seat()),
            AppCommand::InstallRoomRuleset => self.run_fallible(Self::install_room_ruleset),
            AppCommand::CopyToClipboard(text) => self.copy_to_clipboard(text),
            AppCommand::LeaveMatch => self.leave_match(),

            AppCommand::ViewReplay(path) => self.open_replay_file(&path),
            AppCommand::CloseReplay => self.viewer = None,
            AppCommand::TakeOverReplay => self.take_over_replay(),
        }
        self.sync_versus_game();
        self.screen_stack.sync_screens();
    }

    /// Applies `update` to the single-player game, and reports any script error.
    pub(crate) fn update_solo_game(
        &mut self,
        update: impl FnOnce(&mut SoloGame) -> Result<(), ScriptError>,
    ) {
        self.screen_stack
            .update_solo_game(&mut self.notifications, update);
    }

    /// Applies `update` to the single-player or preview game that is receiving input, and reports any script error.
    pub(crate) fn update_running_game(
        &mut self,
        update: impl FnOnce(&mut SoloGame) -> Result<(), ScriptError>,
    ) {
        self.screen_stack
            .update_running_game(&mut self.notifications, update);
    }

    /// Runs `operation`, and shows its error to the player if it fails.
    pub(super) fn run_fallible<E: Display>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> Result<(), E>,
    ) {
        if let Err(error) = operation(self) {
            self.notifications.show_error(error);
        }
    }

    /// Shows the text for `translation_key` as an informational notification.
    pub(crate) fn notify_info(&mut self, translation_key: &'static str) {
        self.notifications
            .show_info(self.settings_manager.language().get_text(translation_key));
    }

    /// Shows any pending write errors of the user data, and warns once if another window holds the progress lock.
    pub(crate) fn report_storage_errors(&mut self) {
        while let Some(message) = self.user_data.as_ref().and_then(UserData::take_write_error) {
            self.notifications.show_error(message);
        }
        // A match stores no progress, so the lock does not affect it.
        let solo_game = &mut self.screen_stack.solo_game;
        if solo_game.session.is_locked_out()
            && self.screen_stack.versus_game.is_none()
            && !solo_game.has_reported_lockout
        {
            solo_game.has_reported_lockout = true;
            self.notifications
                .show_error(self.settings_manager.language().get_text("progress_locked"));
        }
    }

    /// Updates the sound files and music for the displayed game. The music is paused while the window is unfocused.
    pub(crate) fn sync_audio(&mut self) {
        // This borrows only two fields, so that `notifications` can be updated.
        let game_mode = self
            .viewer
            .as_ref()
            .map_or(self.screen_stack.game_mode(), GameMode::Replay);
        let game = game_mode
            .get_primary_game()
            .unwrap_or(self.screen_stack.solo_game.game());
        let volume = if self.screen_stack.is_unfocused() {
            0
        } else {
            self.settings_manager.settings().music_volume
        };
        self.notifications.sync_audio(game, volume);
    }
}
