//! The events that are derived from changes in a gamepad's state.

use std::collections::BTreeSet;

use super::button::Button;

/// Whether a gamepad currently controls a game or a menu, which decides how its directions are filtered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum GamepadContext {
    /// A game is being played. The set holds the hard-drop buttons, which a diagonal must not trigger.
    Gameplay(BTreeSet<Button>),
    /// A diagonal presses nothing, and a held direction repeats.
    #[default]
    Menu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GamepadEvent {
    Press(Button),
    Repeat(Button),
    Release(Button),
    Connected,
    /// The gamepad was unplugged. This follows a `Release` of each button that it held.
    Disconnected,
}
