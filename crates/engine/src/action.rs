//! The actions that a player can perform, built-in or scripted.

use crate::Key;

/// The maximum number of actions in a ruleset, so that the held actions fit in a `u64` bit mask.
pub const MAX_ACTIONS: usize = 64;

/// An action that the engine implements without Lua.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BuiltinAction {
    Left,
    Right,
    SoftDrop,
    HardDrop,
    RotateCw,
    RotateCcw,
    Rotate180,
    Hold,
}

impl BuiltinAction {
    /// Each variant with its Lua name, in declaration order.
    pub const NAMED: [(&'static str, Self); 8] = [
        ("left", Self::Left),
        ("right", Self::Right),
        ("soft_drop", Self::SoftDrop),
        ("hard_drop", Self::HardDrop),
        ("rotate_cw", Self::RotateCw),
        ("rotate_ccw", Self::RotateCcw),
        ("rotate_180", Self::Rotate180),
        ("hold", Self::Hold),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// One entry of `rules.actions`. Inputs identify an action by its index in [`crate::Rules::actions`].
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub name: String,
    pub label: String,
    /// The keys that trigger the action unless the player has rebound it.
    pub default_keys: Vec<Key>,
    pub builtin: Option<BuiltinAction>,
    /// The key of the `game.state` value that pays for each use of the action.
    pub cost: Option<String>,
    /// Whether the action has a `run` function, which replaces any built-in effect.
    pub has_run_callback: bool,
    /// Whether the action has an `enabled` function.
    pub has_enabled_callback: bool,
    /// Whether the action also works while no piece is falling.
    pub is_anytime: bool,
}

impl Action {
    pub(crate) fn is_scripted(&self) -> bool {
        self.has_run_callback || self.has_enabled_callback || self.cost.is_some()
    }
}
