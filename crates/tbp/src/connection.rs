//! The interface of a connection to an external bot.

use std::time::Duration;

use luamino_versus::BotFailure;

use crate::messages::FrontendMessage;
use crate::moves::Move;

/// A connection to an external bot. The caller sends a request only after the previous response, and never after a
/// failure.
pub trait BotConnection {
    /// Sends `messages`, gives the bot its thinking time, and then sends `suggest`.
    fn request_moves(&mut self, messages: Vec<FrontendMessage>);

    /// Returns the suggested moves, or `None` if the bot has not responded yet.
    fn poll_moves(&mut self) -> Option<Result<Vec<Move>, BotFailure>>;

    /// Returns the CPU time that the bot has spent on its moves, if the operating system reports it.
    fn cpu_time(&self) -> Option<Duration> {
        None
    }
}
