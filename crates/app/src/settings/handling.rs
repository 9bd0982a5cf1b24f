//! One player's handling settings: DAS, ARR, soft drop speed, DAS cut delay and the hard drop guard.

use luamino_engine::{Handling, TICKS_PER_SECOND};

/// The maximum of each handling duration, in milliseconds.
pub(super) const MAX_HANDLING_MS: f64 = 2000.0;

/// The player's overrides of a ruleset's handling. A field that is `None` uses the ruleset's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HandlingOverrides {
    pub das_ms: Option<f64>,
    pub arr_ms: Option<f64>,
    pub soft_drop_ms: Option<f64>,
    pub repeat_pause_ms: Option<f64>,
    pub soft_drop_carries: Option<bool>,
    /// A hard drop is ignored for this long after a piece locked without one.
    pub hard_drop_guard_ms: f64,
}

impl Default for HandlingOverrides {
    fn default() -> Self {
        Self {
            das_ms: None,
            arr_ms: None,
            soft_drop_ms: None,
            repeat_pause_ms: None,
            soft_drop_carries: None,
            // This is shorter than human reaction time, so it blocks only a press meant for the previous piece.
            hard_drop_guard_ms: 100.0,
        }
    }
}

impl HandlingOverrides {
    /// Converts the durations to ticks, for `Input::Handling`.
    pub(crate) fn to_engine_handling(self) -> Handling {
        let to_ticks = |milliseconds: f64| milliseconds * f64::from(TICKS_PER_SECOND) / 1000.0;
        Handling {
            das: self.das_ms.map(to_ticks),
            arr: self.arr_ms.map(to_ticks),
            soft_drop_rate: self.soft_drop_ms.map(to_ticks),
            repeat_pause: self.repeat_pause_ms.map(to_ticks),
            soft_drop_carries: self.soft_drop_carries,
            drop_guard: to_ticks(self.hard_drop_guard_ms),
        }
    }
}
