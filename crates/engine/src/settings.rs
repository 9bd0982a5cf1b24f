//! A game's timing and display settings, and the player's handling. `docs/lua-api.md` explains each setting.

use serde::{Deserialize, Serialize};

use crate::string_enum::string_enum;

string_enum!(Collapse { Rows = "rows", Cells = "cells", Groups = "groups", Pieces = "pieces", None = "none" });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    Always,
    Never,
    /// A tile is visible for this many ticks after it was placed.
    For(u32),
    /// Only the edges of the stack are visible.
    Outline,
}

/// The settings of a ruleset, which its handlers may change during play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Gravity, in ticks per row. `None` disables gravity.
    pub fall_delay: Option<f64>,
    /// The lock delay in ticks. With `None`, a piece locks when gravity cannot move it down.
    pub lock_delay: Option<u32>,
    pub lock_resets: u32,
    pub soft_drop_locks: bool,
    pub soft_drop_carries: bool,
    pub entry_delay: u32,
    pub clear_delay: u32,
    pub das: f64,
    pub arr: f64,
    pub soft_drop_rate: f64,
    pub repeat_pause: f64,
    pub fixed_handling: bool,
    pub previews: usize,
    pub ghost: bool,
    pub stack_visible: Visibility,
    pub piece_visible: bool,
    pub collapse: Collapse,
    pub collapse_delay: u32,
    pub resolve_pauses: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            fall_delay: Some(60.0),
            lock_delay: None,
            lock_resets: 0,
            soft_drop_locks: true,
            soft_drop_carries: false,
            entry_delay: 0,
            clear_delay: 0,
            das: 10.0,
            arr: 2.0,
            soft_drop_rate: 2.0,
            repeat_pause: 0.0,
            fixed_handling: false,
            previews: 0,
            ghost: true,
            stack_visible: Visibility::Always,
            piece_visible: true,
            collapse: Collapse::Rows,
            collapse_delay: 0,
            resolve_pauses: true,
        }
    }
}

/// The player's handling overrides, in ticks. `None` uses the ruleset's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Handling {
    pub das: Option<f64>,
    pub arr: Option<f64>,
    pub soft_drop_rate: Option<f64>,
    pub repeat_pause: Option<f64>,
    pub soft_drop_carries: Option<bool>,
    /// The number of ticks for which a hard drop is ignored after a piece has locked without one.
    pub drop_guard: f64,
}

/// The handling settings in effect: the ruleset's values with the player's overrides applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EffectiveHandling {
    pub das: f64,
    pub arr: f64,
    pub soft_drop: f64,
    pub repeat_pause: f64,
    pub soft_drop_carries: bool,
}

impl Settings {
    /// Applies the overrides in `handling` to these settings, unless `fixed_handling` is set.
    #[inline]
    pub fn resolve_handling(&self, handling: &Handling) -> EffectiveHandling {
        let overrides = if self.fixed_handling {
            &Handling::default()
        } else {
            handling
        };
        EffectiveHandling {
            das: overrides.das.unwrap_or(self.das),
            arr: overrides.arr.unwrap_or(self.arr),
            soft_drop: overrides.soft_drop_rate.unwrap_or(self.soft_drop_rate),
            repeat_pause: overrides.repeat_pause.unwrap_or(self.repeat_pause),
            soft_drop_carries: overrides
                .soft_drop_carries
                .unwrap_or(self.soft_drop_carries),
        }
    }
}
