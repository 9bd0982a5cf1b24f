//! The commands that start, host, join, reload and leave a match.

use std::error::Error;

use luamino_engine::escape_control_characters;
use luamino_replay::ReloadResult;
use luamino_script::ScriptError;
use luamino_versus::{Invitation, Room};

use super::{AppCommand, CommandDispatcher};
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::{GameConfig, SoloGame};
use crate::game::versus::{
    LaunchError, LocalSeries, MatchBackend, MatchLaunch, MatchRequest, VersusGame, get_player_name,
};
use crate::platform::PlatformRequest;
use crate::ui::screens::{TextInputScreen, VersusScreen};

impl CommandDispatcher {
    pub(super) fn open_versus_menu(&mut self) {
        let match_config = self.local_series_mut().map(|series| series.config.clone());
        self.screen_stack.open_screen(VersusScreen::new(
            &self.screen_stack.solo_game,
            match_config.as_ref(),
            &*self.platform,
        ));
    }

    pub(super) fn prompt_for_invitation(&mut self) {
        self.screen_stack.open_screen(TextInputScreen::new(
            "join_room",
            "join_room_about",
            self.invitation_text.clone(),
            AppCommand::JoinRoom,
        ));
    }

    pub(super) fn copy_to_clipboard(&mut self, text: String) {
        self.notifications.push_request(PlatformRequest::Copy(text));
        self.notify_info("copied");
    }

    /// Starts the match or enters the room in `launch`. It uses the current game's ruleset, or the one that a host
    /// sends.
    pub(crate) fn launch_match(&mut self, launch: MatchLaunch) -> Result<(), LaunchError> {
        let backend = launch.into_backend(
            &self.screen_stack.solo_game,
            &self.settings_manager,
            &*self.platform,
        )?;
        self.screen_stack.solo_game.suspend();
        self.screen_stack.close_all_screens();
        self.notifications.clear_info();
        self.screen_stack.versus_game = Some(VersusGame::new(backend, self.user_data.clone()));
        self.apply_settings();
        self.sync_versus_game();
        Ok(())
    }

    pub(super) fn start_local_match(&mut self, request: MatchRequest) -> Result<(), LaunchError> {
        let MatchRequest {
            ruleset,
            rivals,
            first_to,
        } = request;
        if self.play_ruleset(ruleset) {
            self.launch_match(MatchLaunch::Local { rivals, first_to })?;
        }
        Ok(())
    }

    pub(super) fn host_room(&mut self, request: MatchRequest) -> Result<(), LaunchError> {
        // Listen first, so that a failure leaves the current game unchanged.
        let listener = self.platform.listen().map_err(LaunchError::Listen)?;
        if self.play_ruleset(request.ruleset) {
            let seat_count = request.rivals.len() + 1;
            let name = get_player_name(&self.settings_manager);
            self.launch_match(MatchLaunch::host_room(
                listener,
                self.screen_stack.solo_game.game(),
                seat_count,
                request.first_to,
                name,
                &self.platform,
            )?)?;
        }
        Ok(())
    }

    pub(super) fn join_room(&mut self, invitation_text: &str) -> Result<(), Box<dyn Error>> {
        self.invitation_text = invitation_text.into();
        let invitation = invitation_text
            .parse::<Invitation>()
            .map_err(|error| error.to_string())?;
        self.launch_match(MatchLaunch::join_room(
            &invitation,
            get_player_name(&self.settings_manager),
            &*self.platform,
        ))?;
        Ok(())
    }

    /// Applies `update` to the network room. Does nothing outside a room.
    pub(super) fn update_room(&mut self, update: impl FnOnce(&mut dyn Room)) {
        if let Some(VersusGame {
            backend: MatchBackend::Network(room, _),
            ..
        }) = &mut self.screen_stack.versus_game
        {
            update(&mut **room);
        }
    }

    /// Installs the room's ruleset among the player's own.
    pub(super) fn install_room_ruleset(&mut self) -> Result<(), String> {
        if let Some(package) = self
            .screen_stack
            .versus_game
            .as_ref()
            .and_then(|versus_game| versus_game.backend.as_room()?.rules())
        {
            let title = escape_control_characters(
                &self.platform.user_files().install_room_ruleset(package)?,
            );
            self.notifications.show_info(
                self.settings_manager
                    .language()
                    .format_text("installed", title),
            );
        }
        Ok(())
    }

    pub(super) fn leave_match(&mut self) {
        self.screen_stack.versus_game = None;
        self.screen_stack.close_all_screens();
        self.execute(AppCommand::Pause);
    }

    pub(crate) fn local_series_mut(&mut self) -> Option<&mut LocalSeries> {
        match &mut self.screen_stack.versus_game.as_mut()?.backend {
            MatchBackend::Local(series) => Some(series),
            MatchBackend::Network(..) => None,
        }
    }

    /// Quits if the match menu is on top, and opens that menu otherwise. A series cannot be
    /// resumed, so a mistyped key must not end it.
    pub(super) fn quit_from_match(&mut self) {
        if self.viewer.is_none() && self.screen_stack.can_quit() {
            return self.notifications.push_request(PlatformRequest::Quit);
        }
        self.viewer = None;
        self.screen_stack.close_all_screens();
        self.execute(AppCommand::Pause);
    }

    /// Returns whether the active match forbids `command`. For example, a file dropped by accident must not end a room.
    pub(super) fn is_blocked_by_match(&self, command: &AppCommand) -> bool {
        let Some(versus_game) = &self.screen_stack.versus_game else {
            return false;
        };
        match command {
            AppCommand::Undo
            | AppCommand::ToggleAutoplay
            | AppCommand::ToggleHints
            | AppCommand::ExportTest => true,
            AppCommand::NewGame
            | AppCommand::Reload
            | AppCommand::PlayRuleset(_)
            | AppCommand::Install { .. } => versus_game.backend.as_room().is_some(),
            AppCommand::ViewReplay(_) => self.screen_stack.is_in_network_match(),
            _ => false,
        }
    }

    pub(super) fn start_next_match(&mut self) -> Result<(), LaunchError> {
        let platform = self.platform.clone();
        if let Some(versus_game) = &mut self.screen_stack.versus_game {
            versus_game
                .save_replay(true)
                .map_err(LaunchError::SaveReplay)?;
        }
        self.local_series_mut()
            .map_or(Ok(()), |series| series.start_next_match(&*platform))
    }

    /// Hot-reloads a local match, and the single-player game that supplies the screens with its ruleset.
    /// Returns `None` if nothing was reloaded.
    pub(super) fn reload_match(&mut self) -> Option<Result<ReloadResult, ScriptError>> {
        let reload_result = self.local_series_mut()?.reload_scripts()?;
        self.screen_stack.solo_game.reload_scripts();
        Some(reload_result)
    }

    /// Updates the ruleset and the screens from the match. Call it after anything that can change the match or its
    /// room.
    pub(crate) fn sync_versus_game(&mut self) {
        let Some(versus_game) = &self.screen_stack.versus_game else {
            return;
        };
        // A guest's menus use the host's ruleset once it has arrived.
        if let Some(package) = versus_game.backend.as_room().and_then(|room| room.rules())
            && package.snapshot.scripts != *self.screen_stack.solo_game.game().bundle()
        {
            let ruleset = RulesetRef {
                sources: package.to_sources(),
                settings_key: None,
            };
            let config = GameConfig {
                options: package.snapshot.options.clone(),
                ..GameConfig::default()
            };
            match SoloGame::start(ruleset, config, self.platform.generate_random_u64(), None) {
                Ok(mut solo_game) => {
                    if let Some(user_data) = &self.user_data {
                        solo_game.start_recording(user_data);
                    }
                    self.screen_stack.solo_game = solo_game;
                    self.apply_settings();
                }
                Err(error) => {
                    self.notifications.show_error(error);
                    return self.leave_match();
                }
            }
        }
        if self.screen_stack.sync_versus_game(&mut self.notifications) {
            self.viewer = None;
            let versus_game = self.screen_stack.versus_game.as_ref();
            if versus_game
                .is_some_and(|versus_game| versus_game.backend.list_local_seats().is_empty())
            {
                self.notify_info("you_watch");
            }
        }
    }
}
