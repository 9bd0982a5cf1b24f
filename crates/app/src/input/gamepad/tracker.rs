//! Converts the successive states of one gamepad into press, repeat and release events, and guards against accidental
//! hard drops on diagonals. The caller supplies the states and the time.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use super::button::Button;
use super::event::{GamepadContext, GamepadEvent};
use super::state::GamepadState;

/// The two contacts of a diagonal never close at the same instant, so a hard drop that is bound to a direction is
/// delayed by this long in case the other contact follows.
const DIAGONAL_GUARD_DELAY: Duration = Duration::from_millis(30);
const MENU_REPEAT_DELAY: Duration = Duration::from_millis(350);
const MENU_REPEAT_INTERVAL: Duration = Duration::from_millis(90);

#[derive(Default)]
pub(crate) struct GamepadTracker {
    context: GamepadContext,
    /// The buttons that are held, or `None` while the gamepad is disconnected.
    held_buttons: Option<BTreeSet<Button>>,
    /// The held buttons for which a `Press` event was emitted.
    emitted_presses: BTreeSet<Button>,
    /// A button and its deadline: in gameplay, a delayed hard drop; in a menu, a direction that will auto-repeat.
    timer: Option<(Button, Duration)>,
    events: VecDeque<GamepadEvent>,
}

impl GamepadTracker {
    pub(crate) fn set_context(&mut self, context: GamepadContext) {
        if self.context != context {
            self.context = context;
            self.timer = None;
        }
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.held_buttons.is_some()
    }

    pub(crate) fn pop_event(&mut self) -> Option<GamepadEvent> {
        self.events.pop_front()
    }

    /// Returns the time at which [`Self::advance`] will next emit an event.
    pub(crate) fn deadline(&self) -> Option<Duration> {
        self.timer.map(|(_, deadline)| deadline)
    }

    pub(crate) fn advance(&mut self, now: Duration) {
        match (
            self.timer.take_if(|(_, deadline)| *deadline <= now),
            &self.context,
        ) {
            (Some((button, _)), GamepadContext::Gameplay(_)) => self.emit_press(button),
            (Some((button, _)), GamepadContext::Menu) => {
                self.events.push_back(GamepadEvent::Repeat(button));
                self.timer = Some((button, now + MENU_REPEAT_INTERVAL));
            }
            (None, _) => {}
        }
    }

    /// Queues the events for a change to the state `gamepad` at time `now`. `None` means that it was unplugged.
    pub(crate) fn update_state(&mut self, gamepad: Option<&GamepadState>, now: Duration) {
        self.advance(now);
        if self.held_buttons.is_none() && gamepad.is_some() {
            self.events.push_back(GamepadEvent::Connected);
        }
        let previous_buttons = self.held_buttons.take().unwrap_or_default();
        self.held_buttons = gamepad.map(|gamepad| gamepad.compute_held_buttons(&previous_buttons));
        let held_buttons = self.held_buttons.clone().unwrap_or_default();

        let is_diagonal = |button: Button| {
            button
                .perpendicular_directions()
                .iter()
                .any(|other| held_buttons.contains(other))
        };
        self.timer
            .take_if(|(button, _)| gamepad.is_none() || is_diagonal(*button));
        // A release, or a press of another button, ends the delay early, so that the inputs stay in order.
        let cancelled_timer = self.timer.take_if(|(button, _)| {
            !held_buttons.contains(button) || !held_buttons.is_subset(&previous_buttons)
        });
        if let (Some((button, _)), GamepadContext::Gameplay(_)) = (cancelled_timer, &self.context) {
            self.emit_press(button);
        }

        for &button in previous_buttons.difference(&held_buttons) {
            if self.emitted_presses.remove(&button) {
                self.events.push_back(GamepadEvent::Release(button));
            }
        }
        for &button in held_buttons.difference(&previous_buttons) {
            self.handle_press(button, is_diagonal(button), now);
        }
        if gamepad.is_none() {
            self.events.push_back(GamepadEvent::Disconnected);
        }
    }

    /// Emits, delays or suppresses a press. A direction suppressed as part of a diagonal stays suppressed until
    /// released.
    fn handle_press(&mut self, button: Button, is_diagonal: bool, now: Duration) {
        match &self.context {
            _ if button.perpendicular_directions().is_empty() => self.emit_press(button),
            GamepadContext::Gameplay(hard_drop_buttons) if !hard_drop_buttons.contains(&button) => {
                self.emit_press(button)
            }
            _ if is_diagonal => {}
            GamepadContext::Gameplay(_) => self.timer = Some((button, now + DIAGONAL_GUARD_DELAY)),
            GamepadContext::Menu => {
                self.emit_press(button);
                self.timer = Some((button, now + MENU_REPEAT_DELAY));
            }
        }
    }

    fn emit_press(&mut self, button: Button) {
        self.emitted_presses.insert(button);
        self.events.push_back(GamepadEvent::Press(button));
    }
}
