//! The log positions at which turns began, which are the targets of undo. A turn starts when a piece leaves the queue.

use luamino_engine::Engine;

use crate::input_log::LogPosition;

/// The position after the input or tick in which a piece spawned from the queue, and the engine's counters there.
struct TurnStart {
    position: LogPosition,
    queue_spawn_count: u64,
    lock_count: u64,
    is_over: bool,
}

/// The turns that led to the current state, excluding those that were undone.
#[derive(Default)]
pub(super) struct UndoStack(Vec<TurnStart>);

impl UndoStack {
    /// Pushes a turn at `position` if one has just begun in `engine`, and returns whether it has.
    #[inline]
    pub(super) fn push_if_new_turn(&mut self, engine: &Engine, position: LogPosition) -> bool {
        let is_new =
            self.0.last().map(|last| last.queue_spawn_count) != Some(engine.queue_spawn_count());
        if is_new {
            self.0.push(TurnStart {
                position,
                queue_spawn_count: engine.queue_spawn_count(),
                lock_count: engine.lock_count(),
                is_over: engine.outcome().is_some(),
            });
        }
        is_new
    }

    /// Returns the position at which the turn of the last placed piece began.
    pub(super) fn find_undo_position(&self, engine: &Engine) -> Option<LogPosition> {
        let last_placed_turn = self
            .0
            .iter()
            .rfind(|turn| turn.lock_count < engine.lock_count());
        // A game that ended before any piece was placed can still be undone.
        let has_ended = engine.outcome().is_some();
        let find_last_live_turn = || self.0.iter().rfind(|turn| has_ended && !turn.is_over);
        last_placed_turn
            .or_else(find_last_live_turn)
            .map(|turn| turn.position)
    }

    /// Removes the turns that began after `end`.
    pub(super) fn truncate(&mut self, end: LogPosition) {
        let retained_count = self.0.partition_point(|turn| turn.position <= end);
        self.0.truncate(retained_count);
    }

    /// Makes the turn that began at `position` the current one. Edited rules may have advanced from that state, for
    /// example by replacing its piece, so the counters are read again from `engine`.
    pub(super) fn return_to(&mut self, position: LogPosition, engine: &Engine) {
        self.truncate(position);
        if let Some(turn) = self.0.last_mut() {
            turn.queue_spawn_count = engine.queue_spawn_count();
            turn.lock_count = engine.lock_count();
        }
    }
}
