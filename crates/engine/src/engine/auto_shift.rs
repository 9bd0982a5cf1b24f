//! The set of held actions, and the timers of their auto-repeat (DAS, ARR and soft drop).

use luamino_grid::MAX_SIDE;
use serde::{Deserialize, Serialize};

use super::EPSILON;
use crate::Rules;

/// The repeat count of an instant auto-repeat, which is enough to cross any field.
pub(super) const MAX_REPEATS_PER_TICK: u32 = MAX_SIDE as u32;

/// The auto-repeat timer of a held action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct AutoRepeat {
    pub action: usize,
    /// The number of ticks until the next repeat.
    pub remaining_ticks: f64,
}

impl AutoRepeat {
    /// Advances the timer by one tick, and returns the number of repeats that are due, `interval` ticks apart.
    pub(super) fn advance_tick(&mut self, interval: f64, has_piece: bool) -> u32 {
        self.remaining_ticks -= 1.0;
        if !has_piece {
            // DAS stays charged, but repeats do not accumulate for the next piece.
            self.remaining_ticks = self.remaining_ticks.max(1.0);
            return 0;
        }
        let mut repeat_count = 0;
        while self.remaining_ticks <= EPSILON && repeat_count < MAX_REPEATS_PER_TICK {
            self.remaining_ticks += interval;
            repeat_count += 1;
        }
        self.remaining_ticks = self.remaining_ticks.max(0.0);
        repeat_count
    }

    /// Consumes up to `max_repeats` of the repeats that the next [`Self::advance_tick`] would return, and returns
    /// their number.
    pub(super) fn take_early_repeats(&mut self, interval: f64, max_repeats: u32) -> u32 {
        let mut repeat_count = 0;
        while self.remaining_ticks - 1.0 <= EPSILON && repeat_count < max_repeats {
            self.remaining_ticks += interval;
            repeat_count += 1;
        }
        repeat_count
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct HeldActions {
    /// A bit mask in which bit `n` is set while action `n` is held.
    pub held_mask: u64,
    pub shift: Option<AutoRepeat>,
    pub soft_drop: Option<AutoRepeat>,
    /// Whether the soft drop has moved the piece between two shifts in this tick.
    pub has_early_soft_drop: bool,
    /// Whether the running action is an auto-repeat.
    pub is_repeating: bool,
    /// Whether the active piece is locking because of a hard drop.
    pub is_hard_dropped: bool,
    /// The tick in which the last piece locked, unless the player hard-dropped it.
    pub auto_lock_tick: Option<u64>,
}

impl HeldActions {
    pub(super) fn is_any_held(&self) -> bool {
        self.held_mask != 0
    }

    pub(super) fn record_lock(&mut self, tick: u64, soft_drop_carries: bool) {
        self.auto_lock_tick = (!std::mem::take(&mut self.is_hard_dropped)).then_some(tick);
        if !soft_drop_carries {
            self.soft_drop = None;
        }
    }

    /// Maps each held action from its index in the `old` rules to its index in the `new` rules, by name.
    pub(super) fn remap_actions(&mut self, old: &Rules, new: &Rules) {
        let remap_action = |action: usize| new.find_action(&old.actions[action].name);
        let held_actions =
            (0..old.actions.len()).filter(|action| self.held_mask >> action & 1 == 1);
        self.held_mask = held_actions
            .filter_map(remap_action)
            .fold(0, |held_mask, action| held_mask | 1 << action);
        for auto_repeat in [&mut self.shift, &mut self.soft_drop] {
            *auto_repeat = auto_repeat.and_then(|held| {
                Some(AutoRepeat {
                    action: remap_action(held.action)?,
                    ..held
                })
            });
        }
    }
}
