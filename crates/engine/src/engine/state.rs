//! The states of the engine's state machines (spawn and line clear), and its pending tasks and requests.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Clear, Picture, QueuedPiece, SpawnCause};

/// The state of the spawn cycle, from one piece to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Phase {
    Starting,
    InPlay,
    /// A piece has locked. The entry delay is read once its clears are complete.
    Locked,
    EntryDelay {
        end_tick: u64,
    },
    Dequeuing {
        cause: SpawnCause,
        is_last_attempt: bool,
    },
    Spawning {
        queued_piece: QueuedPiece,
        cause: SpawnCause,
        is_last_attempt: bool,
    },
}

impl Phase {
    pub(super) const NEXT_PIECE: Self = Self::Dequeuing {
        cause: SpawnCause::Queue,
        is_last_attempt: false,
    };
}

/// The state of the line clear pipeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum ClearStage {
    Find,
    /// The `remove` handlers are running, and may still change the clear delay.
    Removed(Arc<Clear>),
    /// The clear delay is running, and ends in the given tick.
    ClearDelay(Arc<Clear>, u64),
    Collapse(Arc<Clear>),
    /// The stack is falling one row at a time, and falls the next row in the given tick.
    CollapseDelay(Arc<Clear>, u64),
    CollapseRow(Arc<Clear>),
}

/// A chain of clears in progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cascade {
    pub stage: ClearStage,
    pub lines: u32,
    pub chain: u32,
    /// Whether a lock started the cascade, rather than `game:resolve`, so that a `settle` event follows.
    pub emits_settle: bool,
    /// Whether a piece locked during the cascade's delay, which ends the delay. That lock's cascade follows.
    pub is_interrupted: bool,
}

impl Cascade {
    pub(super) fn new(emits_settle: bool) -> Self {
        Self {
            stage: ClearStage::Find,
            lines: 0,
            chain: 0,
            emits_settle,
            is_interrupted: false,
        }
    }

    #[inline]
    pub(super) fn is_waiting(&self) -> bool {
        matches!(
            self.stage,
            ClearStage::ClearDelay(..) | ClearStage::CollapseDelay(..)
        ) && !self.is_interrupted
    }

    pub(super) fn end_delay_if_due(&mut self, tick: u64) {
        match &self.stage {
            ClearStage::ClearDelay(clear, end_tick) if tick >= *end_tick => {
                self.stage = ClearStage::Collapse(clear.clone())
            }
            ClearStage::CollapseDelay(clear, end_tick) if tick >= *end_tick => {
                self.stage = ClearStage::CollapseRow(clear.clone())
            }
            _ => {}
        }
    }
}

/// One unit of the work of an input or a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Task {
    /// Runs `action` up to `repeat_count` times, until it has no effect.
    RunAction {
        action: usize,
        repeat_count: u32,
        is_repeat: bool,
    },
    /// Repeats the left or right shift `action`, and lets the piece fall between repeats.
    InterleavedShift {
        action: usize,
        repeat_count: u32,
    },
    /// Applies, between two shifts, the soft drop rows that are due in this tick.
    EarlySoftDrop,
    /// Applies, between two shifts, the gravity rows that are due in this tick.
    EarlyGravity,
    RepeatShift,
    RepeatSoftDrop,
    Gravity,
    LockDelay,
    EndDelays,
    TickEvent,
}

impl Task {
    /// Returns the index of the action that the task runs, if any.
    pub(super) fn action(&self) -> Option<usize> {
        match self {
            Self::RunAction { action, .. } | Self::InterleavedShift { action, .. } => Some(*action),
            _ => None,
        }
    }
}

/// The operations that have been requested, which run once no event is pending.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PendingRequests {
    pub lock: bool,
    pub resolve: bool,
    pub restart: bool,
}

/// A top-out that the `top_out` handlers can still prevent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PendingTopOut {
    /// Whether tiles were pushed above the top of the field.
    pub has_overflowed: bool,
    /// The stack's size when the rules requested the top-out. The game continues only if the stack shrinks.
    pub stack_size_to_reduce: Option<StackSize>,
}

/// The height and tile count of a stack.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StackSize {
    pub height: i32,
    pub tile_count: usize,
}

/// The starting queue and board that were requested for a game. They apply after the `start` handlers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InitialPosition {
    pub pieces: Vec<QueuedPiece>,
    pub board: Option<Picture>,
}
