//! A local or network match as the window presents it: the local players' input, effects, sounds and replay recording.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use luamino_engine::Key;
use luamino_render::{Appearance, MatchEffects, View};
use luamino_script::{Game, Input, Origin};
use luamino_storage::MatchRecorder;
use luamino_storage::UserData;

use super::backend::MatchBackend;
use super::human_seat::HumanSeat;
use crate::input::gamepad::Button;
use crate::input::state::{InputId, InputPress, InputState};
use crate::settings::{BindingProfile, BindingTarget, BoundInput, Device, PlayerSettings};
use crate::ui::notifications::Notifications;

pub(crate) struct VersusGame {
    pub backend: MatchBackend,
    /// The seats of the one or two human players on this machine. It is empty for a spectator.
    human_seats: Vec<HumanSeat>,
    /// The device IDs of the connected gamepads.
    pub gamepad_ids: Vec<usize>,
    settings: PlayerSettings,
    effects: MatchEffects,
    recorder: Option<MatchRecorder>,
    /// The countdown value for which a sound was last played.
    last_countdown_seconds: Option<u32>,
    /// The seats whose script errors have already been reported.
    reported_error_seats: BTreeSet<usize>,
}

impl VersusGame {
    pub(crate) fn new(backend: MatchBackend, user_data: Option<UserData>) -> Self {
        Self {
            backend,
            human_seats: Vec::new(),
            gamepad_ids: Vec::new(),
            settings: PlayerSettings::default(),
            effects: MatchEffects::new(0),
            recorder: user_data.map(MatchRecorder::new),
            last_countdown_seconds: None,
            reported_error_seats: BTreeSet::new(),
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.backend.as_room().is_none() && self.effects.is_idle()
    }

    /// Returns the path of the current match's replay, once that has been saved.
    pub(crate) fn get_replay_path(&self) -> Option<&Path> {
        self.recorder.as_ref()?.get_path(self.backend.round())
    }

    /// Returns the game whose sounds and music are played: that of the first local player, or else that of seat 0.
    pub(crate) fn get_primary_game(&self) -> Option<&Game> {
        let seat = self
            .human_seats
            .first()
            .map_or(0, |human_seat| human_seat.seat);
        Some(self.backend.match_state()?.boards()[seat].game())
    }

    /// Applies the players' key bindings and handling. Call it again whenever the settings or the ruleset change.
    pub(crate) fn apply_settings(&mut self, settings: &PlayerSettings) {
        self.settings = settings.clone();
        for player_index in 0..self.human_seats.len() {
            let seat = self.human_seats[player_index].seat;
            let profile = self.get_binding_profile(player_index);
            let Some(match_state) = self.backend.match_state() else {
                return;
            };
            let game = match_state.boards()[seat].game();
            self.human_seats[player_index]
                .player
                .action_mapper
                .rebuild_bindings(settings, game.rules(), &profile);
            let handling = settings.handling_overrides[player_index].to_engine_handling();
            if handling != game.engine().handling {
                self.backend.apply_input(seat, Input::Handling(handling));
            }
        }
        if let MatchBackend::Local(series) = &mut self.backend {
            let ruleset_seconds = series.match_state.boards()[0].game().rules().countdown;
            series
                .countdown
                .set_length(ruleset_seconds, settings.countdown);
        }
    }

    fn get_binding_profile(&self, player_index: usize) -> BindingProfile {
        match &self.backend {
            _ if self.human_seats.len() > 1 => BindingProfile::TwoPlayer(player_index),
            MatchBackend::Local(series) => {
                BindingProfile::SinglePlayer(series.config.seats[0].ruleset.settings_key.clone())
            }
            MatchBackend::Network(..) => {
                let main_script = self.get_primary_game().map(|game| &game.bundle().main);
                BindingProfile::SinglePlayer(
                    main_script
                        .filter(|main_script| main_script.origin == Origin::Builtin)
                        .map(|main_script| main_script.module_name()),
                )
            }
        }
    }

    /// Returns whether `gamepad_id` belongs to `player_index`. With two players, the second has the last gamepad and
    /// the first has all others.
    fn owns_gamepad(&self, player_index: usize, gamepad_id: usize) -> bool {
        self.human_seats.len() == 1
            || (player_index == 1) == (self.gamepad_ids.last() == Some(&gamepad_id))
    }

    fn owns_input(&self, player_index: usize, press: InputPress) -> bool {
        let human_seat = &self.human_seats[player_index];
        match press.input_id {
            InputId::Button(gamepad_id, _) => self.owns_gamepad(player_index, gamepad_id),
            // Enter is on the second player's side of the keyboard.
            InputId::Key(_) => {
                let is_enter = press.logical_input == Some(BoundInput::Key(Key::Enter));
                self.human_seats.len() == 1
                    || human_seat.player.is_action_input(press)
                    || (is_enter && player_index == 1)
            }
        }
    }

    /// Returns the buttons of `gamepad_id` that hard-drop, or `None` if that gamepad is not controlling a piece.
    pub(crate) fn get_hard_drop_buttons(&self, gamepad_id: usize) -> Option<BTreeSet<Button>> {
        let player_index = (0..self.human_seats.len())
            .find(|player_index| self.owns_gamepad(*player_index, gamepad_id))?;
        let human_seat = &self.human_seats[player_index];
        let game = self.backend.match_state()?.boards()[human_seat.seat].game();
        game.engine().pending_choice().is_none().then(|| {
            human_seat
                .player
                .action_mapper
                .get_hard_drop_buttons(game.rules())
        })
    }

    /// Passes `press` to the local player who owns it. Returns whether it was consumed.
    pub(crate) fn handle_press(&mut self, press: InputPress) -> bool {
        let player_index =
            (0..self.human_seats.len()).find(|player_index| self.owns_input(*player_index, press));
        let (Some(player_index), Some(match_state)) = (player_index, self.backend.match_state())
        else {
            return false;
        };
        let human_seat = &mut self.human_seats[player_index];
        let board = &match_state.boards()[human_seat.seat];
        let (is_consumed, input) = if self.backend.get_countdown_seconds().is_some() {
            (human_seat.player.is_action_input(press), None)
        } else if board.game().engine().pending_choice().is_some() {
            human_seat.navigate_choice(press, board)
        } else {
            (
                human_seat.player.is_action_input(press),
                human_seat
                    .player
                    .action_mapper
                    .handle_press(press, board.game().rules()),
            )
        };
        if let Some(input) = input {
            self.backend.apply_input(human_seat.seat, input);
        }
        is_consumed
    }

    /// Answers the open choice of `seat` with `answer_index`, if a local player has that seat.
    pub(crate) fn submit_choice(&mut self, seat: usize, answer_index: usize) {
        if self
            .human_seats
            .iter()
            .any(|human_seat| human_seat.seat == seat)
        {
            self.backend.apply_input(seat, Input::Choose(answer_index));
        }
    }

    pub(crate) fn handle_release(&mut self, input_id: InputId) {
        for human_seat in &mut self.human_seats {
            let rules = self
                .backend
                .match_state()
                .map(|match_state| match_state.boards()[human_seat.seat].game().rules());
            if let Some(input) = rules.and_then(|rules| {
                human_seat
                    .player
                    .action_mapper
                    .handle_release(input_id, rules)
            }) {
                self.backend.apply_input(human_seat.seat, input);
            }
        }
    }

    /// Releases every held input. A local match also restarts its countdown.
    pub(crate) fn suspend(&mut self) {
        for human_seat in &mut self.human_seats {
            if !human_seat.player.is_suspended() {
                human_seat.player.suspend();
                self.backend.apply_input(human_seat.seat, Input::ReleaseAll);
            }
        }
        if let MatchBackend::Local(series) = &mut self.backend {
            series.countdown.restart();
            self.last_countdown_seconds = series.countdown.seconds_left();
        }
    }

    /// Presses the shift and soft-drop inputs that were held in `input_state` through a start or a pause.
    pub(crate) fn apply_held_inputs(&mut self, input_state: &InputState) {
        if self.backend.get_countdown_seconds().is_some() {
            return;
        }
        for player_index in 0..self.human_seats.len() {
            if !self.human_seats[player_index].player.is_suspended() {
                continue;
            }
            let held_inputs = Vec::from_iter(
                input_state
                    .list_held_inputs()
                    .filter(|(press, _)| self.owns_input(player_index, *press)),
            );
            let human_seat = &mut self.human_seats[player_index];
            let Some(match_state) = self.backend.match_state() else {
                return;
            };
            let rules = match_state.boards()[human_seat.seat].game().rules();
            for input in human_seat.player.resume(held_inputs.into_iter(), rules) {
                self.backend.apply_input(human_seat.seat, input);
            }
        }
    }

    /// Advances the network room to `now`. A room never pauses, so call this even while a screen is open.
    pub(crate) fn poll_room(&mut self, now: Duration) {
        if let MatchBackend::Network(room, _) = &mut self.backend {
            room.advance(now, None);
        }
    }

    /// Advances the effects by one frame. If `is_running`, a local match also advances by one tick.
    pub(crate) fn advance_frame(&mut self, is_running: bool) {
        self.effects.advance(1);
        if let (MatchBackend::Local(series), true) = (&mut self.backend, is_running) {
            series.tick();
        }
    }

    /// Turns the match's new events into effects, sounds and notifications, and updates its replay.
    /// Returns whether a match has just started.
    pub(crate) fn process_events(&mut self, notifications: &mut Notifications) -> bool {
        if let MatchBackend::Local(series) = &mut self.backend {
            for message in series.forfeit_messages.drain(..) {
                notifications.show_error(message);
            }
            for error in series.take_rollout_errors() {
                notifications.show_error(error);
            }
        }
        let local_seats = self.backend.list_local_seats();
        let Some(match_state) = self.backend.match_state_mut() else {
            return false;
        };
        let is_new_match = !match_state.is_collecting_events();
        if is_new_match {
            match_state.start_collecting_events();
            self.effects = MatchEffects::new(match_state.boards().len());
            self.human_seats = local_seats
                .iter()
                .copied()
                .map(HumanSeat::from_seat)
                .collect();
            self.reported_error_seats.clear();
        }
        for (seat, events) in self
            .effects
            .process_events(match_state)
            .into_iter()
            .enumerate()
        {
            if local_seats.contains(&seat) {
                notifications.queue_event_sounds(events);
            }
        }
        for (seat, board) in match_state.boards().iter().enumerate() {
            if let Some(error) = board.script_error()
                && self.reported_error_seats.insert(seat)
            {
                // The results screen also shows the error, but the match may continue for a long time.
                if match_state.result().is_none() {
                    notifications.show_error(error);
                } else {
                    notifications.print_message(error);
                }
            }
        }
        for human_seat in &mut self.human_seats {
            if match_state.boards()[human_seat.seat]
                .game()
                .engine()
                .pending_choice()
                .is_none()
            {
                human_seat.selected_answer = 0;
            }
        }
        if is_new_match {
            self.apply_settings(&self.settings.clone());
        }
        self.play_countdown_sound(notifications);
        if let Err(error) = self.save_replay(!self.backend.is_in_progress()) {
            notifications.show_error(error);
        }
        is_new_match
    }

    fn play_countdown_sound(&mut self, notifications: &mut Notifications) {
        let seconds = self.backend.get_countdown_seconds();
        if std::mem::replace(&mut self.last_countdown_seconds, seconds) != seconds {
            notifications.play_menu_sound(if seconds.is_some() { "move" } else { "rotate" });
        }
    }

    /// Saves the replay if a periodic save is due. If `is_final`, saves everything that is not in the replay yet.
    pub(crate) fn save_replay(&mut self, is_final: bool) -> Result<(), String> {
        let local_seat = self.human_seats.first().map(|human_seat| human_seat.seat);
        match (&mut self.recorder, self.backend.match_state()) {
            (Some(recorder), Some(match_state)) => recorder
                .save_if_due(match_state, self.backend.round(), local_seat, is_final)
                .map_err(|error| error.to_string()),
            _ => Ok(()),
        }
    }

    /// Builds the view of the match. Returns `None` until the first match has started.
    pub(crate) fn build_view(&self, appearance: Appearance) -> Option<View> {
        let match_state = self.backend.match_state()?;
        let get_action_keys = |seat: usize, action: usize| {
            let human_seat = self
                .human_seats
                .iter()
                .find(|human_seat| human_seat.seat == seat);
            human_seat.map_or(Vec::new(), |human_seat| {
                human_seat
                    .player
                    .action_mapper
                    .bindings(Device::Keyboard)
                    .list_keys(BindingTarget::Action(action))
            })
        };
        let mut view = View::from_match(
            match_state,
            &self.effects,
            &self.backend.list_local_seats(),
            appearance,
            get_action_keys,
        );
        for (seat, seat_view) in view.seats.iter_mut().enumerate() {
            seat_view.wins = (self.backend.first_to() > 1).then(|| self.backend.count_wins(seat));
            if let Some(note) = self
                .backend
                .get_connection_status_key(seat)
                .filter(|_| match_state.is_active(seat))
            {
                seat_view.note = Some(appearance.language.get_text(note).into());
            }
        }
        for human_seat in &self.human_seats {
            if let Some(choice) = &mut view.seats[human_seat.seat].choice_dialog {
                choice.selected = human_seat.selected_answer;
            }
        }
        Some(view)
    }
}

impl Drop for VersusGame {
    fn drop(&mut self) {
        // Any error here was already reported by the previous save.
        let _ = self.save_replay(true);
    }
}
