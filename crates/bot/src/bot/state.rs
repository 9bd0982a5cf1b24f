//! The bot's state between ticks: which predictions and actions have failed, and the time spent on the current piece.

use luamino_engine::Engine;
use luamino_grid::Grid;

use crate::ActionSet;
use crate::column_board::matches_ignoring_garbage;
use crate::path_executor::PathExecutor;
use crate::planner::DecisionContext;

/// The number of pieces for which moves are verified by rollout after an unexpected result.
const VERIFICATION_PIECE_COUNT: u32 = 24;
/// After this many ticks with one piece, the bot drops it from its current position.
const PIECE_TIMEOUT_TICKS: u32 = 600;

#[derive(Default)]
pub(super) struct BotState {
    pub seed: u64,
    /// The stack that the active piece is predicted to leave, if no rollout has verified the move.
    pub predicted_stack: Option<Grid>,
    /// The actions that had no effect on the active piece.
    pub ineffective_actions: ActionSet,
    /// Whether the last input was one of the plan's taps.
    pub has_tapped: bool,
    /// The built-in movements that recently had an effect other than their standard one.
    anomalous_actions: ActionSet,
    pieces_to_verify: u32,
    tick: u64,
    lock_count: u64,
    has_restarted: bool,
    decision_count: u32,
    ticks_with_piece: u32,
}

impl BotState {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }

    /// Updates the state for one tick. Returns false, and resets the state, if the tick count jumped, as in an undo.
    #[inline]
    pub(super) fn observe_tick(&mut self, engine: &Engine) -> bool {
        // The tick count does not advance while a choice is open.
        let is_consecutive = engine.ticks() == self.tick + 1
            || (engine.ticks() == self.tick && engine.pending_choice().is_some());
        self.tick = engine.ticks();
        if !is_consecutive {
            *self = Self {
                tick: self.tick,
                lock_count: engine.lock_count(),
                ..Self::new(self.seed)
            };
        }
        if engine.is_falling() || engine.pending_choice().is_some() {
            if engine.lock_count() != self.lock_count {
                self.begin_piece(engine);
            }
            self.ticks_with_piece = self.ticks_with_piece.saturating_add(1);
        }
        is_consecutive
    }

    fn begin_piece(&mut self, engine: &Engine) {
        self.pieces_to_verify = self.pieces_to_verify.saturating_sub(1);
        if self.pieces_to_verify == 0 {
            self.anomalous_actions = 0;
        }
        if self
            .predicted_stack
            .as_ref()
            .is_some_and(|grid| !matches_ignoring_garbage(grid, engine.field().grid()))
        {
            self.enable_verification();
        }
        self.lock_count = engine.lock_count();
        self.has_restarted = engine.lock_count() != engine.placed_count();
        self.predicted_stack = None;
        self.has_tapped = false;
        self.ineffective_actions = 0;
        self.decision_count = 0;
        self.ticks_with_piece = 0;
    }

    /// Restarts the piece timeout, so that deliberate waiting does not count towards it.
    pub(super) fn reset_piece_timer(&mut self) {
        self.ticks_with_piece = 0;
    }

    pub(super) fn enable_verification(&mut self) {
        self.pieces_to_verify = VERIFICATION_PIECE_COUNT;
    }

    /// Records the actions that failed when `executor`, which started with `disabled_actions`, could not follow its
    /// path.
    pub(super) fn record_path_failure(
        &mut self,
        executor: &PathExecutor,
        disabled_actions: ActionSet,
    ) {
        self.ineffective_actions |=
            executor.disabled_actions & !executor.anomalous_actions & !disabled_actions;
        self.anomalous_actions |= executor.anomalous_actions;
        self.enable_verification();
    }

    /// Clears the record of failed actions, once a new mapping explains the failures.
    pub(super) fn clear_action_failures(&mut self) {
        self.ineffective_actions = 0;
        self.anomalous_actions = 0;
    }

    #[inline]
    pub(super) fn has_just_timed_out(&self, extra_timeout_ticks: u32) -> bool {
        self.ticks_with_piece == PIECE_TIMEOUT_TICKS + extra_timeout_ticks
    }

    /// Returns the context for a decision about the piece that follows `lock_count` locks.
    pub(super) fn create_context(&self, lock_count: u64) -> DecisionContext {
        // The odd multipliers decorrelate these seeds from each other and from the game's seed.
        let decision_id =
            (lock_count << 8 | u64::from(self.decision_count.min(255))).wrapping_add(1);
        DecisionContext {
            seed: self.seed.wrapping_mul(0xd134_2543_de82_ef95)
                ^ decision_id.wrapping_mul(0x9e37_79b9_7f4a_7c15),
            ineffective_actions: self.ineffective_actions,
            anomalous_actions: self.anomalous_actions,
            needs_verification: self.pieces_to_verify > 0,
            decision_count: self.decision_count,
            is_retrying: self.has_restarted,
        }
    }

    /// Returns the context for a new decision about the active piece, and counts that decision.
    pub(super) fn begin_decision(&mut self) -> DecisionContext {
        let context = self.create_context(self.lock_count);
        self.decision_count = self.decision_count.saturating_add(1);
        self.has_tapped = false;
        context
    }
}
