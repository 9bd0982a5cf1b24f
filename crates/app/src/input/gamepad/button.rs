//! The buttons of a gamepad, and their default bindings.

use luamino_engine::{BuiltinAction, Rules, format_unknown_name};

use Button::{
    Down, East, L1, L2, L3, Left, North, R1, R2, R3, RStickDown, RStickLeft, RStickRight, RStickUp,
    Right, Select, South, Start, Up, West,
};

/// A gamepad button, named by position because the printed letters differ between manufacturers. The four directions
/// come from both the D-pad and the left stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Button {
    Left,
    Right,
    Up,
    Down,
    South,
    East,
    West,
    North,
    L1,
    R1,
    L2,
    R2,
    L3,
    R3,
    RStickLeft,
    RStickRight,
    RStickUp,
    RStickDown,
    Select,
    Start,
}

/// The buttons' names in enum order, which is also the order in which unused buttons are assigned to custom actions.
const BUTTON_NAMES: [(&str, Button); 20] = [
    ("left", Left),
    ("right", Right),
    ("up", Up),
    ("down", Down),
    ("south", South),
    ("east", East),
    ("west", West),
    ("north", North),
    ("l1", L1),
    ("r1", R1),
    ("l2", L2),
    ("r2", R2),
    ("l3", L3),
    ("r3", R3),
    ("rstick_left", RStickLeft),
    ("rstick_right", RStickRight),
    ("rstick_up", RStickUp),
    ("rstick_down", RStickDown),
    ("select", Select),
    ("start", Start),
];

impl Button {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        BUTTON_NAMES.into_iter().map(|(_, button)| button)
    }

    /// Returns the two directions that form a diagonal with this one, or none if this button is not a direction.
    pub(super) fn perpendicular_directions(self) -> &'static [Self] {
        match self {
            Left | Right => &[Up, Down],
            Up | Down => &[Left, Right],
            RStickLeft | RStickRight => &[RStickUp, RStickDown],
            RStickUp | RStickDown => &[RStickLeft, RStickRight],
            _ => &[],
        }
    }

    /// Returns the button's name in the settings file.
    pub fn name(self) -> &'static str {
        BUTTON_NAMES[self as usize].0
    }

    pub(crate) fn from_name(raw_name: &str) -> Result<Self, String> {
        let name = raw_name.trim().to_lowercase();
        let found = Self::all().find(|button| button.name() == name);
        found.ok_or_else(|| format_unknown_name("button", raw_name, Self::all().map(Self::name)))
    }
}

/// Returns the default buttons of each action in `rules`. Each custom action gets one unused button while any remain.
/// `is_free_for(button, action_index)` excludes the buttons that the player has bound to something else.
pub(crate) fn assign_default_buttons(
    rules: &Rules,
    is_free_for: impl Fn(Button, usize) -> bool,
) -> Vec<Vec<Button>> {
    let has_action = |builtin| rules.find_builtin_action(builtin).is_some();
    let get_builtin_buttons = |builtin| match builtin {
        BuiltinAction::Left => vec![Left],
        BuiltinAction::Right => vec![Right],
        BuiltinAction::SoftDrop => vec![Down],
        BuiltinAction::HardDrop => vec![Up],
        BuiltinAction::RotateCw if has_action(BuiltinAction::RotateCcw) => vec![East],
        BuiltinAction::RotateCcw if has_action(BuiltinAction::RotateCw) => vec![South],
        BuiltinAction::RotateCw | BuiltinAction::RotateCcw => vec![South, East],
        BuiltinAction::Rotate180 => vec![North],
        BuiltinAction::Hold => vec![L1, R1],
    };
    let mut buttons: Vec<Vec<Button>> = rules
        .actions
        .iter()
        .map(|action| action.builtin.map(get_builtin_buttons).unwrap_or_default())
        .collect();
    for action in (0..buttons.len()).filter(|action| rules.actions[*action].builtin.is_none()) {
        let is_free = |button: &Button| {
            !buttons.iter().any(|assigned| assigned.contains(button))
                && is_free_for(*button, action)
        };
        let free_button = BUTTON_NAMES[South as usize..Start as usize]
            .iter()
            .map(|(_, button)| *button)
            .find(is_free);
        buttons[action].extend(free_button);
    }
    buttons
}
