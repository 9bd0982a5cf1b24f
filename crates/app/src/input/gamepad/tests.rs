//! Tests of the events that `GamepadTracker` emits for buttons, sticks and triggers.

use std::time::Duration;

use super::*;

/// Returns a state in which the buttons in `names`, separated by `+`, are held.
fn create_state_with_buttons(names: &str) -> GamepadState {
    let buttons = Button::all().filter(|button| names.split('+').any(|name| name == button.name()));
    GamepadState {
        buttons: buttons.collect(),
        ..GamepadState::default()
    }
}

/// A simulated gamepad and clock. Events are returned as text: `+name` is a press, `-name` a release, `name` a repeat.
struct FakeGamepad {
    tracker: GamepadTracker,
    now: Duration,
}

impl FakeGamepad {
    fn new(context: GamepadContext) -> Self {
        let mut gamepad = Self {
            tracker: GamepadTracker::default(),
            now: Duration::ZERO,
        };
        gamepad.tracker.set_context(context);
        assert_eq!(
            gamepad.send_state(Some(&GamepadState::default())),
            "Connected"
        );
        gamepad
    }

    /// Creates a gamepad in the gameplay context, with Up bound to hard drop.
    fn in_gameplay() -> Self {
        Self::new(GamepadContext::Gameplay([Button::Up].into()))
    }

    fn send_state(&mut self, gamepad: Option<&GamepadState>) -> String {
        self.tracker.update_state(gamepad, self.now);
        self.take_events()
    }

    /// Runs the space-separated `steps`. Each is the buttons to hold (`.` for none), or the milliseconds to wait.
    fn run_steps(&mut self, steps: &str) -> String {
        for step in steps.split(' ') {
            match step.parse() {
                Ok(milliseconds) => self.now += Duration::from_millis(milliseconds),
                Err(_) => self
                    .tracker
                    .update_state(Some(&create_state_with_buttons(step)), self.now),
            }
        }
        self.tracker.advance(self.now);
        self.take_events()
    }

    /// Moves the left stick along `path`: pairs of a magnitude and an angle in degrees, anticlockwise from the right.
    fn move_stick(&mut self, path: impl IntoIterator<Item = (f32, f32)>) -> String {
        for (magnitude, degrees) in path {
            let (y, x) = degrees.to_radians().sin_cos();
            let gamepad = GamepadState {
                sticks: [[x * magnitude, y * magnitude], [0.0; 2]],
                ..GamepadState::default()
            };
            self.tracker.update_state(Some(&gamepad), self.now);
            self.now += Duration::from_millis(50);
        }
        self.take_events()
    }

    fn take_events(&mut self) -> String {
        let tokens = std::iter::from_fn(|| self.tracker.pop_event()).map(|event| match event {
            GamepadEvent::Press(button) => format!("+{}", button.name()),
            GamepadEvent::Release(button) => format!("-{}", button.name()),
            GamepadEvent::Repeat(button) => button.name().into(),
            other => format!("{other:?}"),
        });
        tokens.collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn press_and_release_events_keep_their_order() {
    let mut gamepad = FakeGamepad::in_gameplay();
    assert_eq!(
        gamepad.run_steps("left left+west west ."),
        "+left +west -left -west"
    );
    assert_eq!(
        gamepad.run_steps("down+right ."),
        "+right +down -right -down"
    );
}

#[test]
fn delayed_hard_drop_keeps_input_order() {
    let mut gamepad = FakeGamepad::in_gameplay();
    assert_eq!(gamepad.run_steps("up 30"), "+up");
    assert_eq!(gamepad.run_steps("500 ."), "-up");
    assert_eq!(gamepad.run_steps("up 5 ."), "+up -up");
    assert_eq!(gamepad.run_steps("up 5 up+west"), "+up +west");
}

#[test]
fn diagonal_never_triggers_hard_drop() {
    for (steps, expected) in [
        ("up+left 500 .", "+left -left"),
        ("left 100 up+left 500 left .", "+left -left"),
        ("up 20 up+right 500 right .", "+right -right"),
        ("up+left 100 up 500 .", "+left -left"),
        (
            "left 50 up+left 50 up 200 up+right 50 right .",
            "+left -left +right -right",
        ),
    ] {
        let mut gamepad = FakeGamepad::in_gameplay();
        assert_eq!(gamepad.run_steps(steps), expected, "{steps}");
        assert_eq!(gamepad.run_steps("up 100"), "+up", "after {steps}");
    }
}

#[test]
fn diagonal_guard_applies_only_to_directions_bound_to_hard_drop() {
    let mut gamepad = FakeGamepad::new(GamepadContext::Gameplay([Button::Down, Button::R1].into()));
    assert_eq!(
        gamepad.run_steps("left left+down 100 down 100 ."),
        "+left -left"
    );
    assert_eq!(gamepad.run_steps("left left+r1"), "+left +r1");
}

#[test]
fn stick_has_dead_zone_with_hysteresis() {
    let mut gamepad = FakeGamepad::in_gameplay();
    assert_eq!(gamepad.move_stick([(0.3, 0.0), (0.5, 90.0)]), "");
    assert_eq!(
        gamepad.move_stick([(0.6, 5.0), (0.5, 20.0), (0.6, -20.0), (0.1, 0.0)]),
        "+right -right"
    );
    assert_eq!(gamepad.move_stick([(1.0, 100.0), (0.0, 0.0)]), "+up -up");
}

#[test]
fn diagonal_or_rolled_stick_does_not_hard_drop() {
    let mut gamepad = FakeGamepad::in_gameplay();
    assert_eq!(
        gamepad.move_stick((0..=20).map(|step| (step as f32 / 20.0, 55.0))),
        "+right"
    );
    assert_eq!(
        gamepad.move_stick((55..=180).map(|angle| (1.0, angle as f32))),
        "-right +left"
    );
}

#[test]
fn disconnect_releases_held_buttons() {
    let mut gamepad = FakeGamepad::in_gameplay();
    assert_eq!(gamepad.run_steps("left+down"), "+left +down");
    assert_eq!(gamepad.send_state(None), "-left -down Disconnected");
    assert_eq!(gamepad.run_steps("up"), "Connected");
    assert_eq!(
        gamepad.send_state(None) + &gamepad.run_steps("100"),
        "Disconnected"
    );
}

#[test]
fn menus_repeat_directions_only() {
    let mut gamepad = FakeGamepad::new(GamepadContext::Menu);
    assert_eq!(gamepad.run_steps("south 900 ."), "+south -south");
    assert_eq!(gamepad.run_steps("down 349"), "+down");
    assert_eq!(
        [
            gamepad.run_steps("1"),
            gamepad.run_steps("89"),
            gamepad.run_steps("1")
        ],
        ["down", "", "down"]
    );
    assert_eq!(gamepad.run_steps("down+right . 900 up ."), "-down +up -up");
}

#[test]
fn context_change_cancels_pending_timer() {
    let mut gamepad = FakeGamepad::in_gameplay();
    assert_eq!(gamepad.run_steps("up"), "");
    gamepad.tracker.set_context(GamepadContext::Menu);
    assert_eq!(gamepad.run_steps("900 . up"), "+up");
    gamepad
        .tracker
        .set_context(GamepadContext::Gameplay([Button::Up].into()));
    assert_eq!(gamepad.run_steps("900"), "");
}

#[test]
fn trigger_past_threshold_presses_button() {
    let state = GamepadState {
        triggers: [0.2, 0.9],
        ..GamepadState::default()
    };
    assert_eq!(FakeGamepad::in_gameplay().send_state(Some(&state)), "+r2");
}
