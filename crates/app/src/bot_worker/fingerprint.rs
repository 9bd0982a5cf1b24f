//! A fingerprint of the game state, which detects a bot response that became stale while the game continued.

use luamino_engine::{ActivePiece, Choice, Engine};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StateFingerprint {
    tick_count: u64,
    lock_count: u64,
    rows: Vec<u64>,
    piece: Option<ActivePiece>,
    can_hold: bool,
    choice: Option<Choice>,
}

impl StateFingerprint {
    pub(crate) fn from_engine(engine: &Engine) -> Self {
        Self {
            tick_count: engine.ticks(),
            lock_count: engine.lock_count(),
            rows: engine.field().grid().rows().to_vec(),
            piece: engine.piece().cloned(),
            can_hold: engine.can_hold,
            choice: engine.pending_choice().cloned(),
        }
    }

    /// Returns whether `engine` faces the same decision, ignoring the elapsed ticks and the active piece's position.
    pub(crate) fn has_same_decision(&self, engine: &Engine) -> bool {
        let queued_piece = self.piece.as_ref().map(|piece| &piece.queued_piece);
        self.lock_count == engine.lock_count()
            && self.rows == engine.field().grid().rows()
            && queued_piece == engine.piece().map(|piece| &piece.queued_piece)
            && self.can_hold == engine.can_hold
            && self.choice.as_ref() == engine.pending_choice()
    }
}
