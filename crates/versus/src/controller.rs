//! The [`Controller`] trait, through which a bot plays a seat, and the step that polls one before each tick.

use luamino_script::Input;

use crate::board::Board;
use crate::elimination::ForfeitReason;
use crate::match_state::Match;

/// A source of inputs for one seat, such as the built-in bot or an external bot. A bot that takes a seed gets it from
/// [`SharedStart::derive_bot_seed`](crate::SharedStart::derive_bot_seed).
pub trait Controller {
    /// Returns the inputs to apply to `board` before its next tick. It is called once per tick.
    fn poll_inputs(&mut self, board: &Board) -> Vec<Input>;

    /// Returns the failure for which the seat must forfeit, if there has been one.
    fn failure(&self) -> Option<&BotFailure> {
        None
    }
}

/// The reason for which a bot forfeits. Its message is a predicate that follows the bot's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{reason}: {detail}")]
pub struct BotFailure {
    pub reason: ForfeitReason,
    /// A description of the failure, which may quote the bot's output.
    pub detail: String,
}

impl BotFailure {
    pub fn new(reason: ForfeitReason, detail: impl Into<String>) -> Self {
        Self {
            reason,
            detail: detail.into(),
        }
    }
}

impl Match {
    /// Applies the inputs of `controller` to the board of `seat`. If `controller` has failed, forfeits that board and
    /// returns the failure. Does not poll `controller` if the board is no longer active.
    pub fn poll_controller<'a>(
        &mut self,
        seat: usize,
        controller: &'a mut dyn Controller,
    ) -> Option<&'a BotFailure> {
        if !self.is_active(seat) {
            return None;
        }
        for input in controller.poll_inputs(&self.boards()[seat]) {
            self.apply_input(seat, input);
        }
        let failure = controller.failure()?;
        self.forfeit(seat, failure.reason);
        Some(failure)
    }
}
