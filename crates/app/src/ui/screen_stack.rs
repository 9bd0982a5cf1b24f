//! The stack of open screens, and the single-player game or match that is displayed beneath them.

use std::time::Duration;

use luamino_render::{TextBlock, View};
use luamino_script::ScriptError;

use crate::commands::AppCommand;
use crate::game::hot_reload::HotReload;
use crate::game::mode::GameMode;
use crate::game::preview::PreviewGame;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::SoloGame;
use crate::game::versus::VersusGame;
use crate::input::event::AppEvent;
use crate::input::shortcuts;
use crate::settings::{BoundInput, SettingsManager};
use crate::ui::menu::Menu;
use crate::ui::navigation::{NavigationEvent, ScreenState};
use crate::ui::notifications::Notifications;
use crate::ui::screen::{EventResult, Screen, ScreenContext, ScreenKind};
use crate::ui::screen_action::ScreenAction;
use crate::ui::screens::{
    ChoiceScreen, GameOverScreen, LobbyScreen, ScriptErrorScreen, UnfocusedScreen,
};

pub(crate) struct ScreenStack {
    /// The single-player game. During a match it is suspended: it supplies the screens with the ruleset, and leaving
    /// the match returns to it.
    pub solo_game: SoloGame,
    /// The active match.
    pub versus_game: Option<VersusGame>,
    /// The unrecorded game on which the settings screens preview their changes.
    pub preview_game: Option<PreviewGame>,
    /// The open screens, with the topmost last. The game runs only while this is empty.
    screens: Vec<ScreenState>,
    /// Whether the window has the focus. It is `None` until the window first receives the focus.
    has_focus: Option<bool>,
    now: Duration,
}

impl ScreenStack {
    pub(crate) fn new(solo_game: SoloGame) -> Self {
        Self {
            solo_game,
            versus_game: None,
            preview_game: None,
            screens: Vec::new(),
            has_focus: None,
            now: Duration::ZERO,
        }
    }

    /// Returns the game or match that is beneath the screens.
    pub(crate) fn game_mode(&self) -> GameMode<'_> {
        self.versus_game
            .as_ref()
            .map_or(GameMode::Solo(&self.solo_game), GameMode::Versus)
    }

    pub(crate) fn set_time(&mut self, now: Duration) {
        self.now = now;
    }

    /// Returns the kind of the topmost screen, or `None` if no screen is open.
    pub(crate) fn top_screen_kind(&self) -> Option<ScreenKind> {
        let screen = &self.screens.last()?.screen;
        Some(if screen.accepts_text_input() {
            ScreenKind::TextInput
        } else {
            screen.kind()
        })
    }

    /// Returns the ruleset that failed to start, if the topmost screen reports such a failure.
    pub(crate) fn get_failed_ruleset(&self) -> Option<&RulesetRef> {
        self.screens.last()?.screen.get_failed_ruleset()
    }

    pub(crate) fn has_open_screen(&self) -> bool {
        !self.screens.is_empty()
    }

    /// Returns the single-player or preview game that currently receives input and ticks, if any.
    pub(crate) fn get_running_game(&self) -> Option<&SoloGame> {
        match self.top_screen_kind() {
            None => self.versus_game.is_none().then_some(&self.solo_game),
            Some(ScreenKind::Preview) => self
                .preview_game
                .as_ref()
                .map(|preview_game| &preview_game.solo_game),
            Some(_) => None,
        }
    }

    /// Applies `update` to the game that [`Self::get_running_game`] returns, and reports any script error.
    pub(crate) fn update_running_game(
        &mut self,
        notifications: &mut Notifications,
        update: impl FnOnce(&mut SoloGame) -> Result<(), ScriptError>,
    ) {
        match (self.top_screen_kind(), &mut self.preview_game) {
            (None, _) if self.versus_game.is_none() => self.update_solo_game(notifications, update),
            (Some(ScreenKind::Preview), Some(preview_game)) => {
                let result = preview_game.update_game(update);
                notifications
                    .queue_event_sounds(preview_game.solo_game.session.take_presentation_events());
                if let Err(error) = result {
                    notifications.show_error(error);
                    self.close_top_screen();
                }
            }
            _ => {}
        }
    }

    /// Returns the match if it currently receives input, which is when no screen is open.
    pub(crate) fn get_running_versus_game(&mut self) -> Option<&mut VersusGame> {
        self.versus_game
            .as_mut()
            .filter(|_| self.screens.is_empty())
    }

    /// Returns whether the quit key quits from the topmost screen, instead of opening the match menu.
    pub(crate) fn can_quit(&self) -> bool {
        self.versus_game.is_none() || self.top_screen_kind() == Some(ScreenKind::MatchMenu)
    }

    /// Returns whether a network match, which cannot be paused, is in progress.
    pub(crate) fn is_in_network_match(&self) -> bool {
        self.versus_game.as_ref().is_some_and(|versus_game| {
            versus_game.backend.as_room().is_some() && versus_game.backend.is_in_progress()
        })
    }

    /// Processes the match's new events and updates the screens. Returns whether a match has just started.
    pub(crate) fn sync_versus_game(&mut self, notifications: &mut Notifications) -> bool {
        let has_started = self
            .versus_game
            .as_mut()
            .is_some_and(|versus_game| versus_game.process_events(notifications));
        if has_started {
            self.close_all_screens();
        }
        self.sync_screens();
        has_started
    }

    /// Returns whether nothing on display is animating.
    pub(crate) fn is_idle(&self) -> bool {
        let is_versus_game_idle =
            |versus_game: &VersusGame| self.has_open_screen() && versus_game.is_idle();
        self.get_running_game().is_none()
            && self.solo_game.effects.is_idle()
            && self.versus_game.as_ref().is_none_or(is_versus_game_idle)
    }

    pub(crate) fn is_unfocused(&self) -> bool {
        self.has_focus == Some(false)
    }

    pub(crate) fn set_focus(&mut self, has_focus: bool, notifications: &mut Notifications) {
        // A new window is reported as unfocused before it is given the focus.
        if !has_focus && self.has_focus.is_none() {
            return;
        }
        self.has_focus = Some(has_focus);
        if !has_focus {
            if let Some(versus_game) = &mut self.versus_game {
                versus_game.suspend();
            }
            self.update_solo_game(notifications, SoloGame::release_all);
        }
    }

    pub(crate) fn open_screen(&mut self, screen: impl Screen + 'static) {
        // Inputs stay pressed during a choice screen, because play continues immediately after it.
        if screen.kind() != ScreenKind::Choice {
            self.solo_game.suspend();
            if let Some(versus_game) = &mut self.versus_game {
                versus_game.suspend();
            }
            if let Some(preview_game) = &mut self.preview_game {
                preview_game.solo_game.suspend();
            }
        }
        self.screens
            .push(ScreenState::new(Box::new(screen), self.now));
    }

    /// Selects the last row of the topmost screen.
    pub(crate) fn select_last_row(&mut self) {
        if let Some(entry) = self.screens.last_mut() {
            entry.selected_row = usize::MAX;
        }
    }

    pub(crate) fn close_top_screen(&mut self) {
        self.screens.pop();
    }

    pub(crate) fn close_all_screens(&mut self) {
        self.screens.clear();
    }

    pub(crate) fn close_error_screens(&mut self) {
        self.screens.retain(|entry| {
            !matches!(
                entry.screen.kind(),
                ScreenKind::ScriptError | ScreenKind::LoadError
            )
        });
    }

    /// Applies `update` to the single-player game, queues its sounds and updates the screens. A script error opens the
    /// error screen.
    pub(crate) fn update_solo_game(
        &mut self,
        notifications: &mut Notifications,
        update: impl FnOnce(&mut SoloGame) -> Result<(), ScriptError>,
    ) {
        let result = update(&mut self.solo_game).and_then(|()| self.solo_game.poll_bot());
        notifications.queue_event_sounds(self.solo_game.process_presentation_events());
        if let Err(error) = result {
            notifications.print_message(&error);
            self.close_all_screens();
            self.open_screen(ScriptErrorScreen { error });
        }
        self.sync_screens();
    }

    /// Polls for the bot's response, which can arrive while the game is not ticking, such as during a choice screen.
    pub(crate) fn poll_bot(&mut self, notifications: &mut Notifications) {
        if self.versus_game.is_none() && self.solo_game.bot_assist.has_pending_request() {
            self.update_solo_game(notifications, |_| Ok(()));
        }
    }

    /// Opens or closes the game-over, lobby, choice and focus-loss screens to match the state of the game.
    pub(crate) fn sync_screens(&mut self) {
        let is_over = self.game_mode().is_over();
        let has_open_choice = self.versus_game.is_none()
            && self.solo_game.count_choice_answers() > 0
            && !self.solo_game.bot_assist.is_autoplay_enabled;
        self.screens.retain(|entry| match entry.screen.kind() {
            ScreenKind::GameOver => is_over,
            ScreenKind::Choice => has_open_choice,
            _ => true,
        });
        if self.has_open_screen() {
            return;
        }
        self.preview_game = None;
        if is_over && self.versus_game.is_some() {
            self.open_screen(LobbyScreen);
        } else if is_over {
            self.open_screen(GameOverScreen);
        } else if has_open_choice {
            self.open_screen(ChoiceScreen);
        } else if self.is_unfocused() && !self.is_in_network_match() {
            self.open_screen(UnfocusedScreen);
        }
    }

    /// Offers `event` to the topmost screen.
    pub(crate) fn handle_event(
        &mut self,
        event: &AppEvent,
        notifications: &mut Notifications,
    ) -> EventResult {
        match self.screens.last_mut() {
            Some(entry) => entry
                .screen
                .handle_event(event, &mut entry.selected_row, notifications),
            None => EventResult::Ignored,
        }
    }

    /// Runs `action` on the topmost screen, and returns any follow-up command.
    pub(crate) fn run_screen_action(
        &mut self,
        action: ScreenAction,
        notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        let entry = self.screens.last_mut()?;
        entry
            .screen
            .run_action(action, &mut entry.selected_row, notifications)
    }

    /// Returns the command that the topmost screen assigns to `bound_input`, if it overrides that key or button.
    pub(crate) fn get_command_for_input(&self, bound_input: BoundInput) -> Option<AppCommand> {
        self.screens
            .last()?
            .screen
            .get_command_for_input(bound_input)
    }

    /// Applies the navigation `event` to the topmost screen's menu, and returns the command that it activates.
    pub(crate) fn navigate_menu(
        &mut self,
        event: NavigationEvent,
        settings_manager: &SettingsManager,
        notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        let menu = self.build_menu(settings_manager)?;
        self.screens
            .last_mut()?
            .navigate(event, &menu, self.now, notifications)
    }

    fn build_menu(&self, settings_manager: &SettingsManager) -> Option<Menu> {
        let context = ScreenContext {
            language: settings_manager.language(),
            appearance: settings_manager.appearance(),
            settings: settings_manager.settings(),
            solo_game: &self.solo_game,
            versus_game: self.versus_game.as_ref(),
            preview_game: self
                .preview_game
                .as_ref()
                .map(|preview_game| &preview_game.solo_game),
        };
        let mut menu = self.screens.last()?.build_menu(&context);
        let (action_mapper, screen_kind) = (
            &self.solo_game.player.action_mapper,
            self.top_screen_kind()?,
        );
        shortcuts::add_shortcut_labels(
            &mut menu,
            action_mapper,
            screen_kind,
            self.can_quit(),
            context.language,
        );
        Some(menu)
    }

    /// Builds the view of the game or match, with the topmost screen's dialog and any hot-reload banner.
    pub(crate) fn build_view(&self, settings_manager: &SettingsManager) -> View {
        let language = settings_manager.language();
        let action_mapper = &self.solo_game.player.action_mapper;
        let match_view = self
            .versus_game
            .as_ref()
            .and_then(|versus_game| versus_game.build_view(settings_manager.appearance()));
        let mut view = match_view.unwrap_or_else(|| self.build_solo_view(settings_manager));
        let game_mode = self.game_mode();
        match self.build_menu(settings_manager) {
            Some(menu) => {
                view.dialog = Some(menu.dialog);
                view.hints = menu.hints;
            }
            None => {
                view.hints = match &self.versus_game {
                    Some(versus_game) => {
                        shortcuts::list_match_hints(action_mapper, &versus_game.backend, language)
                    }
                    None => shortcuts::list_solo_hints(action_mapper, language),
                };
                view.game_view.countdown = game_mode
                    .get_countdown_seconds()
                    .map(|seconds| seconds.to_string());
            }
        }
        let hot_reload = game_mode.hot_reload();
        if let Some(error) = hot_reload.and_then(HotReload::load_error) {
            let heading = TextBlock::Note(language.get_text("load_failed").into());
            view.banner = vec![heading, TextBlock::ScriptError(error.clone())];
        } else if hot_reload.is_some_and(HotReload::has_pending_edit) {
            view.banner = vec![TextBlock::Note(language.get_text("does_not_fit").into())];
        }
        view
    }

    fn build_solo_view(&self, settings_manager: &SettingsManager) -> View {
        let mut game_view = self
            .solo_game
            .build_game_view(settings_manager.appearance());
        // A ranked game's playfield is hidden while paused, so that pausing gives no extra time to think.
        let is_paused = self
            .top_screen_kind()
            .is_some_and(|screen_kind| !screen_kind.interrupts_gameplay());
        if self.versus_game.is_some() {
            game_view.badge = None;
            game_view.hide_game_state();
        } else if is_paused && !self.solo_game.is_over() && !self.solo_game.session.is_practice() {
            game_view.hide_game_state();
        }
        View::from_game_view(game_view)
    }
}
