//! Detects when a plan or a hint has become stale.

use luamino_engine::{Engine, QueuedPiece};
use luamino_grid::Grid;

/// The piece and the stack that a plan was made for. The plan is valid only while they are unchanged.
pub(super) struct PlanKey {
    pub lock_count: u64,
    active_piece: Option<QueuedPiece>,
    grid: Grid,
}

impl PlanKey {
    #[inline]
    pub(super) fn from_engine(engine: &Engine) -> Self {
        let active_piece = engine.piece().map(|piece| piece.queued_piece.clone());
        Self {
            lock_count: engine.lock_count(),
            active_piece,
            grid: engine.field().grid().clone(),
        }
    }

    #[inline]
    pub(super) fn is_current(&self, engine: &Engine) -> bool {
        self.lock_count == engine.lock_count()
            && self.active_piece.as_ref() == engine.piece().map(|piece| &piece.queued_piece)
            && self.grid.rows() == engine.field().grid().rows()
    }
}
