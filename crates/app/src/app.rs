//! The app's entry point. Routes each input event to the game, a screen or the replay viewer, and advances time in
//! fixed ticks.

mod embedding;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use luamino_engine::Key;
use luamino_render::{HitTarget, Playback, View};
use luamino_replay::FileError;
use luamino_script::{Sources, StartError};

use crate::commands::{AppCommand, CommandDispatcher, ResumePolicy};
use crate::game::mode::GameMode;
use crate::game::replay_viewer::PlaybackCommand;
use crate::game::solo::{GameConfig, SoloGame};
use crate::game::timestep::FixedTimestep;
use crate::game::versus::{LaunchError, MatchLaunch};
use crate::input::event::{AppEvent, MenuInput};
use crate::input::gamepad::{GamepadContext, GamepadEvent, GamepadTracker};
use crate::input::shortcuts;
use crate::input::state::{InputId, InputPress, InputState};
use crate::platform::{Platform, PlatformRequest};
use crate::settings::{BindingTarget, Device, Shortcut};
use crate::ui::navigation::NavigationEvent;
use crate::ui::screen::{EventResult, ScreenKind};

pub use embedding::{ActionButton, ActiveRuleset};

/// How often an idle replay or match wakes up to expire notifications and to poll for script edits.
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The application state machine that a shell (the desktop window or the web page) drives.
///
/// Every time passed to it is measured from an origin that the shell chooses. Play begins at that origin.
pub struct App {
    pub(crate) dispatcher: CommandDispatcher,
    pub(crate) timestep: FixedTimestep,
    /// The tracker of each connected gamepad, by device ID.
    gamepad_trackers: BTreeMap<usize, GamepadTracker>,
    /// The device IDs of the unmapped gamepads for which the mapping wizard has already been opened.
    setup_offered_gamepads: BTreeSet<usize>,
    input_state: InputState,
}

impl App {
    /// Starts a single-player game. If `config` has no seed, pieces or board, offers to resume the last unfinished
    /// game.
    pub fn from_ruleset(
        platform: impl Platform + 'static,
        sources: Arc<dyn Sources>,
        config: GameConfig,
    ) -> Result<Self, StartError> {
        CommandDispatcher::from_ruleset(Rc::new(platform), sources, config, ResumePolicy::Offer)
            .map(Self::new)
    }

    /// Starts a local match or enters a room. A guest's `sources` are displayed only until the host's ruleset arrives.
    pub fn from_match_launch(
        platform: impl Platform + 'static,
        sources: Arc<dyn Sources>,
        config: GameConfig,
        launch: MatchLaunch,
    ) -> Result<Self, LaunchError> {
        let mut dispatcher = CommandDispatcher::from_ruleset(
            Rc::new(platform),
            sources,
            config,
            ResumePolicy::Skip,
        )?;
        dispatcher.launch_match(launch)?;
        Ok(Self::new(dispatcher))
    }

    /// Opens `replay` in the replay viewer.
    pub fn from_replay(
        platform: impl Platform + 'static,
        replay: impl Into<Playback>,
    ) -> Result<Self, FileError> {
        CommandDispatcher::from_replay(Rc::new(platform), replay.into()).map(Self::new)
    }

    fn new(dispatcher: CommandDispatcher) -> Self {
        Self {
            dispatcher,
            timestep: FixedTimestep::default(),
            gamepad_trackers: BTreeMap::new(),
            setup_offered_gamepads: BTreeSet::new(),
            input_state: InputState::default(),
        }
    }

    /// Handles one input event. The topmost screen sees it first, and only an event that it ignores is routed further.
    pub fn handle_event(&mut self, event: AppEvent) {
        match event {
            AppEvent::Press(key_id, key_press) | AppEvent::Held(key_id, key_press) => self
                .input_state
                .press(InputPress::from_key(key_id, key_press)),
            AppEvent::Release(key_id) => self.input_state.release(InputId::Key(key_id)),
            AppEvent::Focus(false) => self.input_state.release_all(),
            _ => {}
        }
        let dispatcher = &mut self.dispatcher;
        let event_result = match dispatcher.viewer {
            None => dispatcher
                .screen_stack
                .handle_event(&event, &mut dispatcher.notifications),
            Some(_) => EventResult::Ignored,
        };
        let needs_setup = self.is_first_press_on_unmapped_gamepad(&event);
        let dispatcher = &mut self.dispatcher;
        match event_result {
            EventResult::Ignored if needs_setup => {
                dispatcher.execute(AppCommand::OpenGamepadSetup);
                // The press that opened the wizard also selects the gamepad to map.
                dispatcher
                    .screen_stack
                    .handle_event(&event, &mut dispatcher.notifications);
            }
            EventResult::Ignored => self.route_event(event),
            EventResult::Consumed => {}
            EventResult::Command(command) => dispatcher.execute(command),
        }
        self.apply_held_inputs();
        self.dispatcher.sync_versus_game();
    }

    /// Returns whether `event` is the first button press on a gamepad that has no mapping, and records that it was
    /// seen. A press is required, so that a joystick that is merely plugged in does not interrupt every launch.
    fn is_first_press_on_unmapped_gamepad(&mut self, event: &AppEvent) -> bool {
        let AppEvent::Gamepad((gamepad_id, Some(gamepad)), _) = event else {
            return false;
        };
        let is_playing =
            self.dispatcher.viewer.is_none() && !self.dispatcher.screen_stack.is_unfocused();
        is_playing
            && gamepad.is_unmapped
            && !gamepad.buttons.is_empty()
            && self.setup_offered_gamepads.insert(*gamepad_id)
    }

    /// Dispatches an event that the topmost screen did not consume.
    fn route_event(&mut self, event: AppEvent) {
        let dispatcher = &mut self.dispatcher;
        let is_viewing_replay = dispatcher.viewer.is_some();
        match event {
            AppEvent::Press(key_id, key_press) => {
                self.handle_press(InputPress::from_key(key_id, key_press))
            }
            AppEvent::Held(..) if !is_viewing_replay => dispatcher
                .update_running_game(|solo_game| solo_game.apply_held_inputs(&self.input_state)),
            AppEvent::Repeat(key) => self.handle_repeat(InputPress::from_synthetic_key(key)),
            AppEvent::Release(key_id) => self.handle_release(InputId::Key(key_id)),
            AppEvent::Gamepad((gamepad_id, gamepad), time) => {
                let context = self.get_gamepad_context(gamepad_id);
                let tracker = self.gamepad_trackers.entry(gamepad_id).or_default();
                tracker.set_context(context);
                let is_new = !tracker.is_connected();
                tracker.update_state(gamepad.as_ref(), time);
                self.process_gamepad_events();
                if is_new
                    && !is_viewing_replay
                    && gamepad.is_some_and(|gamepad| gamepad.is_unmapped)
                {
                    self.dispatcher.notify_info("pad_unknown");
                }
            }
            AppEvent::Focus(has_focus) => dispatcher
                .screen_stack
                .set_focus(has_focus, &mut dispatcher.notifications),
            AppEvent::FullScreen(is_full_screen) => dispatcher
                .settings_manager
                .record_window_state(|settings| settings.full_screen = is_full_screen),
            AppEvent::Click(HitTarget::SeekBar, fraction)
            | AppEvent::Drag(HitTarget::SeekBar, fraction) => {
                self.execute_playback_command(PlaybackCommand::Seek(fraction));
            }
            AppEvent::Click(HitTarget::Hint(index), _) => self.handle_hint_click(index),
            AppEvent::Click(HitTarget::Seat(seat), _) if is_viewing_replay => {
                self.execute_playback_command(PlaybackCommand::Enlarge(seat))
            }
            AppEvent::Scroll(seconds) if is_viewing_replay => {
                self.execute_playback_command(PlaybackCommand::Skip(seconds))
            }
            AppEvent::FileDropped(path) => {
                dispatcher.execute(dispatcher.get_command_for_file(&path))
            }
            _ if is_viewing_replay => {}
            AppEvent::Click(HitTarget::ChoiceRow(seat, row), _) => {
                if let Some(versus_game) = dispatcher.screen_stack.get_running_versus_game() {
                    versus_game.submit_choice(seat, row);
                }
            }
            AppEvent::Hover(target) => self.navigate_menu(NavigationEvent::Hover(target)),
            AppEvent::Click(target, _) => self.navigate_menu(NavigationEvent::Click(target)),
            AppEvent::Scroll(rows) => self.navigate_menu(NavigationEvent::Scroll(rows)),
            AppEvent::Resized(width, height) if width > 0 && height > 0 => {
                dispatcher
                    .settings_manager
                    .record_window_state(|settings| settings.window_size = Some((width, height)));
            }
            AppEvent::Drag(..) | AppEvent::Held(..) | AppEvent::Resized(..) | AppEvent::Text(_) => {
            }
        }
    }

    /// Runs every tick that is due by `now`, and returns the time at which the shell should call this again.
    pub fn advance(&mut self, now: Duration) -> Duration {
        self.dispatcher.screen_stack.set_time(now);
        self.dispatcher.notifications.advance(now);
        self.dispatcher.report_storage_errors();
        self.process_gamepad_events();
        for tracker in self.gamepad_trackers.values_mut() {
            tracker.advance(now);
        }
        self.process_gamepad_events();
        self.input_state.advance(now);
        if self.poll_reload(now) {
            self.dispatcher.execute(AppCommand::Reload);
        }
        if let Some(versus_game) = &mut self.dispatcher.screen_stack.versus_game {
            versus_game.poll_room(now);
        }
        self.dispatcher.sync_versus_game();
        self.dispatcher
            .screen_stack
            .poll_bot(&mut self.dispatcher.notifications);
        for _ in 0..self.timestep.take_due_ticks(now) {
            let screen_stack = &mut self.dispatcher.screen_stack;
            let is_running = !screen_stack.has_open_screen();
            screen_stack.solo_game.effects.advance(1);
            if let Some(versus_game) = &mut screen_stack.versus_game {
                versus_game.advance_frame(is_running);
            }
            if self.dispatcher.viewer.is_some() {
                self.execute_playback_command(PlaybackCommand::PlayFrame);
            } else {
                self.dispatcher.update_running_game(SoloGame::tick);
                self.apply_held_inputs();
            }
            self.dispatcher.sync_versus_game();
        }
        let screen_stack = &self.dispatcher.screen_stack;
        let (is_idle, mut wake_time) = match self.dispatcher.game_mode() {
            GameMode::Replay(viewer) => (
                viewer.is_idle() && screen_stack.versus_game.is_none(),
                now + IDLE_POLL_INTERVAL,
            ),
            GameMode::Versus(_) => (screen_stack.is_idle(), now + IDLE_POLL_INTERVAL),
            GameMode::Solo(solo_game) => (
                screen_stack.is_idle(),
                solo_game.hot_reload.next_poll_time(),
            ),
        };
        if !is_idle {
            wake_time = wake_time.min(self.timestep.get_next_tick_time());
        }
        self.gamepad_trackers
            .values()
            .filter_map(GamepadTracker::deadline)
            .fold(wake_time, Duration::min)
    }

    /// Returns whether a debounced script edit is ready to be reloaded in the active game or local match.
    fn poll_reload(&mut self, now: Duration) -> bool {
        match self.dispatcher.game_mode() {
            GameMode::Solo(_) => self.dispatcher.screen_stack.solo_game.poll_reload(now),
            GameMode::Versus(_) => self
                .dispatcher
                .local_series_mut()
                .is_some_and(|series| series.poll_reload(now)),
            GameMode::Replay(_) => false,
        }
    }

    /// Builds the view to draw for the current frame.
    pub fn build_view(&self) -> View {
        let settings_manager = &self.dispatcher.settings_manager;
        let mut view = match &self.dispatcher.viewer {
            Some(viewer) => viewer.build_view(settings_manager.appearance()),
            None => self.dispatcher.screen_stack.build_view(settings_manager),
        };
        view.toast = self.dispatcher.notifications.get_combined_toast();
        view
    }

    /// Returns the logical size that the window last had.
    pub fn window_size(&self) -> Option<(u32, u32)> {
        self.dispatcher.settings_manager.settings().window_size
    }

    /// Saves the settings, which include the window size, unless a replay is being viewed. Call this when the window
    /// closes.
    pub fn close(&mut self) {
        let dispatcher = &mut self.dispatcher;
        if dispatcher.viewer.is_none() {
            dispatcher
                .settings_manager
                .save(&mut dispatcher.notifications);
        }
    }

    /// Shows an error `message` from the shell to the player.
    pub fn notify_error(&mut self, message: &(impl Display + ?Sized)) {
        self.dispatcher.notifications.show_error(message);
    }

    /// Removes and returns the requests that have been queued for the shell since the last call.
    pub fn take_requests(&mut self) -> Vec<PlatformRequest> {
        self.dispatcher.sync_audio();
        self.dispatcher.notifications.take_requests()
    }

    /// Dispatches a key or button press to the match, the replay viewer, a shortcut, the menu or the game, in that
    /// order.
    fn handle_press(&mut self, press: InputPress) {
        let dispatcher = &mut self.dispatcher;
        if dispatcher
            .screen_stack
            .get_running_versus_game()
            .is_some_and(|versus_game| versus_game.handle_press(press))
        {
            return;
        }
        let action_mapper = &dispatcher.screen_stack.solo_game.player.action_mapper;
        let menu_input = action_mapper.get_menu_input(press);
        if dispatcher.viewer.is_some() {
            if let Some(command) = menu_input.and_then(PlaybackCommand::from_menu_input) {
                self.execute_playback_command(command);
            } else if let Some(command) = shortcuts::get_viewer_command(press, action_mapper) {
                dispatcher.execute(command);
            }
            return;
        }
        let screen_kind = dispatcher.screen_stack.top_screen_kind();
        let screen_command = match (screen_kind, press.binding_candidates().next()) {
            (Some(ScreenKind::BindingCapture(Device::Keyboard)), None) => {
                Some(AppCommand::RejectReservedKey)
            }
            (Some(ScreenKind::BindingCapture(_)), bound_input) => bound_input
                .and_then(|bound_input| dispatcher.screen_stack.get_command_for_input(bound_input)),
            _ => press
                .logical_input
                .and_then(|bound_input| dispatcher.screen_stack.get_command_for_input(bound_input)),
        };
        if let Some(command) = screen_command
            .or_else(|| shortcuts::get_game_command(press, action_mapper, screen_kind))
        {
            dispatcher.execute(command);
        } else if dispatcher.screen_stack.get_running_game().is_none() {
            if let Some(menu_input) = menu_input {
                self.navigate_menu(NavigationEvent::Input(menu_input));
            }
        } else if action_mapper.get_target(press).is_some() {
            dispatcher.update_running_game(|solo_game| solo_game.handle_press(press));
        } else {
            dispatcher.explain_disabled_action(press);
        }
    }

    /// Releases `input_id`. The game also receives the release while a screen is open, because its inputs stay pressed
    /// during a choice screen.
    fn handle_release(&mut self, input_id: InputId) {
        if let Some(versus_game) = &mut self.dispatcher.screen_stack.versus_game {
            versus_game.handle_release(input_id);
        }
        self.dispatcher
            .update_running_game(|solo_game| solo_game.handle_release(input_id));
        if self.dispatcher.screen_stack.has_open_screen() {
            self.dispatcher
                .update_solo_game(|solo_game| solo_game.handle_release(input_id));
        }
    }

    /// Treats an auto-repeat as a press for the inputs that repeat: menu navigation, seeking and undo.
    fn handle_repeat(&mut self, press: InputPress) {
        let action_mapper = &self.dispatcher.screen_stack.solo_game.player.action_mapper;
        let Some(MenuInput::Key(key)) = action_mapper.get_menu_input(press) else {
            return;
        };
        let should_repeat = match self.dispatcher.screen_stack.top_screen_kind() {
            _ if self.dispatcher.viewer.is_some() => {
                matches!(key, Key::Left | Key::Right | Key::Character(',' | '.'))
            }
            None => {
                action_mapper.get_target(press) == Some(BindingTarget::Shortcut(Shortcut::Undo))
            }
            Some(ScreenKind::BindingCapture(_) | ScreenKind::Preview) => false,
            // A key that was held during play must not navigate a screen that the game opened by itself.
            Some(screen_kind) if screen_kind.interrupts_gameplay() => false,
            Some(_) => matches!(
                key,
                Key::Up | Key::Down | Key::Left | Key::Right | Key::PageUp | Key::PageDown
            ),
        };
        if should_repeat {
            self.handle_press(press);
        }
    }

    /// Applies the directions that are already held to a game or match that has just started or resumed.
    fn apply_held_inputs(&mut self) {
        let dispatcher = &mut self.dispatcher;
        if let Some(versus_game) = dispatcher.screen_stack.get_running_versus_game() {
            versus_game.apply_held_inputs(&self.input_state);
        }
        if dispatcher.viewer.is_none()
            && dispatcher
                .screen_stack
                .get_running_game()
                .is_some_and(SoloGame::should_apply_held_inputs)
        {
            dispatcher
                .update_running_game(|solo_game| solo_game.apply_held_inputs(&self.input_state));
        }
    }

    /// Simulates a press of the key in the key hint at `index`, if that hint names exactly one key.
    fn handle_hint_click(&mut self, index: usize) {
        if let Some(hint) = self.build_view().hints.get(index)
            && let [key] = hint.keys[..]
        {
            self.handle_press(InputPress::from_synthetic_key(key));
        }
    }

    fn navigate_menu(&mut self, event: NavigationEvent) {
        let dispatcher = &mut self.dispatcher;
        let command = dispatcher.screen_stack.navigate_menu(
            event,
            &dispatcher.settings_manager,
            &mut dispatcher.notifications,
        );
        if let Some(command) = command {
            dispatcher.execute(command);
        }
    }

    fn execute_playback_command(&mut self, command: PlaybackCommand) {
        if let Some(viewer) = &mut self.dispatcher.viewer {
            viewer.execute(command, &mut self.dispatcher.notifications);
        }
    }

    /// Returns whether gamepad `gamepad_id` currently controls a game or a menu.
    fn get_gamepad_context(&self, gamepad_id: usize) -> GamepadContext {
        let screen_stack = &self.dispatcher.screen_stack;
        if let Some(versus_game) = screen_stack
            .versus_game
            .as_ref()
            .filter(|_| !screen_stack.has_open_screen())
        {
            return versus_game
                .get_hard_drop_buttons(gamepad_id)
                .map_or(GamepadContext::Menu, GamepadContext::Gameplay);
        }
        match screen_stack.get_running_game() {
            Some(solo_game) if self.dispatcher.viewer.is_none() => GamepadContext::Gameplay(
                solo_game
                    .player
                    .action_mapper
                    .get_hard_drop_buttons(solo_game.game().rules()),
            ),
            _ => GamepadContext::Menu,
        }
    }

    /// Handles the queued events of every gamepad, one at a time, as each can change the input context of the next.
    fn process_gamepad_events(&mut self) {
        if let Some(versus_game) = &mut self.dispatcher.screen_stack.versus_game {
            versus_game.gamepad_ids = self.gamepad_trackers.keys().copied().collect();
        }
        for gamepad_id in Vec::from_iter(self.gamepad_trackers.keys().copied()) {
            while let Some(event) = self.pop_gamepad_event(gamepad_id) {
                self.handle_gamepad_event(gamepad_id, event);
                self.apply_held_inputs();
            }
        }
        self.gamepad_trackers
            .retain(|_, tracker| tracker.is_connected());
    }

    fn pop_gamepad_event(&mut self, gamepad_id: usize) -> Option<GamepadEvent> {
        let context = self.get_gamepad_context(gamepad_id);
        let tracker = self.gamepad_trackers.get_mut(&gamepad_id)?;
        tracker.set_context(context);
        tracker.pop_event()
    }

    fn handle_gamepad_event(&mut self, gamepad_id: usize, event: GamepadEvent) {
        match event {
            GamepadEvent::Release(button) => {
                self.input_state
                    .release(InputId::Button(gamepad_id, button));
                self.handle_release(InputId::Button(gamepad_id, button));
            }
            GamepadEvent::Connected => self.dispatcher.notify_info("pad_connected"),
            GamepadEvent::Disconnected => {
                self.dispatcher.notify_info("pad_disconnected");
                if !self.dispatcher.screen_stack.has_open_screen()
                    && !self.dispatcher.screen_stack.is_in_network_match()
                {
                    self.dispatcher.execute(AppCommand::Pause);
                }
            }
            // Gamepads send events regardless of which window has the focus.
            _ if self.dispatcher.screen_stack.is_unfocused() => {}
            GamepadEvent::Press(button) => {
                let press = InputPress::from_button(gamepad_id, button);
                self.input_state.press(press);
                self.handle_press(press);
            }
            GamepadEvent::Repeat(button) => {
                self.handle_repeat(InputPress::from_button(gamepad_id, button))
            }
        }
    }
}
