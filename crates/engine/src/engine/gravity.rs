//! Gravity and lock delay, including the limit on lock delay resets (move reset).

use luamino_grid::MAX_SIDE;
use serde::{Deserialize, Serialize};

use super::{EPSILON, Engine};
use crate::{DropCause, Edition, Movement};

/// The gravity and lock delay counters of the active piece.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PieceTimers {
    /// The fraction of a row that gravity has accumulated.
    pub gravity_accumulator: f64,
    /// Whether the gravity accumulator restarted in this tick, which therefore adds nothing to it.
    pub is_gravity_restarted: bool,
    /// The number of ticks that count towards the lock delay.
    pub grounded_ticks: u32,
    /// Whether the piece has been grounded since this tick began, so that the tick counts towards the lock delay.
    pub was_grounded: bool,
    /// Whether the lock delay has started since the piece reached its lowest row.
    pub has_landed: bool,
    pub lock_reset_count: u32,
    pub lowest_row: i32,
    pub last_movement: Option<Movement>,
    pub last_kick: Option<(i32, i32)>,
}

impl Engine {
    #[inline]
    fn is_grounded(&self) -> bool {
        // This runs twice per tick, usually for a piece above the whole stack, so test the height first.
        let is_near_stack = self.bottom_row() <= self.field.grid().stack_height();
        self.piece.is_some() && is_near_stack && !self.fits(0, -1)
    }

    fn bottom_row(&self) -> i32 {
        self.piece
            .as_ref()
            .map_or(0, |piece| piece.pose.y + piece.shape(&self.rules).bottom())
    }

    pub(super) fn reset_timers(&mut self) {
        self.timers = PieceTimers {
            is_gravity_restarted: true,
            lowest_row: self.bottom_row(),
            ..PieceTimers::default()
        };
    }

    #[inline]
    pub(super) fn begin_timer_tick(&mut self) {
        self.timers.is_gravity_restarted = false;
        self.timers.was_grounded = self.settings.lock_delay.is_some() && self.is_grounded();
    }

    pub(super) fn restart_gravity_after_soft_drop(&mut self) {
        // If gravity is faster than the soft drop, skipping this tick would make the soft drop slow the piece down.
        let soft_drop_rate = self.effective_handling().soft_drop;
        let is_slower = |delay: f64| delay > 1.0 && delay >= soft_drop_rate;
        self.timers.gravity_accumulator = 0.0;
        self.timers.is_gravity_restarted |= self.settings.fall_delay.is_some_and(is_slower);
    }

    /// Returns the number of rows that this tick adds to the gravity accumulator, or `None` if gravity is inactive.
    #[inline]
    fn gravity_per_tick(&self) -> Option<f64> {
        let delay = self.settings.fall_delay?;
        let is_active = self.is_falling() && !self.timers.is_gravity_restarted;
        is_active.then(|| (1.0 / delay).min(f64::from(MAX_SIDE)))
    }

    /// Applies, between two shifts, the gravity rows that are due in this tick.
    pub(super) fn apply_early_gravity(&mut self) {
        if let Some(speed) = self.gravity_per_tick()
            && self.has_pending_shifts()
        {
            let due_row_count = (self.timers.gravity_accumulator + speed + EPSILON) as i32;
            let rows = due_row_count.min(self.drop_distance());
            self.timers.gravity_accumulator -= f64::from(rows);
            self.lower_piece(rows, DropCause::Gravity);
        }
    }

    pub(super) fn apply_gravity(&mut self) {
        let Some(speed) = self.gravity_per_tick() else {
            return;
        };
        self.timers.gravity_accumulator += speed;
        let due_row_count = (self.timers.gravity_accumulator + EPSILON) as i32;
        if due_row_count > 0 {
            self.timers.gravity_accumulator -= f64::from(due_row_count);
            let free_row_count = self.drop_distance();
            self.lower_piece(due_row_count.min(free_row_count), DropCause::Gravity);
            self.requests.lock |=
                due_row_count > free_row_count && self.settings.lock_delay.is_none();
        }
    }

    pub(super) fn advance_lock_delay(&mut self) {
        let Some(delay) = self.settings.lock_delay else {
            return;
        };
        if self.is_falling() && self.is_grounded() {
            // A piece that leaves the ground, by a wall kick or over a ledge, gets a full fall delay.
            if self.edition >= Edition::THIRD {
                self.timers.gravity_accumulator = 0.0;
            }
            self.timers.has_landed = true;
            self.timers.grounded_ticks += u32::from(self.timers.was_grounded);
            self.requests.lock |= self.timers.grounded_ticks >= delay;
        }
    }

    /// Resets the lock delay if a reset remains. Call it before a move or rotation that will succeed.
    pub(super) fn consume_lock_reset(&mut self) {
        if self.settings.lock_delay.is_none() {
            return;
        }
        self.timers.has_landed |= self.is_grounded();
        let timers = &mut self.timers;
        if timers.has_landed && timers.lock_reset_count < self.settings.lock_resets {
            timers.lock_reset_count += 1;
            timers.grounded_ticks = 0;
            timers.was_grounded = false;
        }
    }

    /// Restarts the lock delay and its reset count if the piece is on a new lowest row. Call it after each move.
    pub(super) fn update_lowest_row(&mut self) {
        let row = self.bottom_row();
        let timers = &mut self.timers;
        if row < timers.lowest_row {
            timers.lowest_row = row;
            timers.grounded_ticks = 0;
            timers.lock_reset_count = 0;
            timers.was_grounded = false;
            timers.has_landed = false;
        }
    }

    #[inline]
    pub(super) fn needs_instant_drop(&self) -> bool {
        self.settings.fall_delay == Some(0.0) && self.fits(0, -1)
    }

    #[inline]
    pub(super) fn must_lock(&self) -> bool {
        let max_resets = self.settings.lock_resets;
        self.requests.lock
            || (max_resets > 0 && self.timers.lock_reset_count >= max_resets && self.is_grounded())
    }

    pub(super) fn land_or_lock(&mut self) {
        if self.needs_instant_drop() {
            self.drop_to_ground(DropCause::Gravity)
        } else {
            self.lock_piece()
        }
    }
}
