//! The operations that a match performs on one of its games.

use luamino_engine::Outcome;

use super::Game;
use crate::{Data, Message, ScriptError};

impl Game {
    /// Removes and returns the messages sent since the last call or restore, each with its recipient's seat.
    pub fn take_sent_messages(&mut self) -> Vec<(usize, Message)> {
        self.context.outbox.take()
    }

    pub fn receive_message(
        &mut self,
        sender_seat: usize,
        message: &Message,
    ) -> Result<(), ScriptError> {
        let sender = [(
            Data::from_text("from"),
            Data::Integer(sender_seat as i64 + 1),
        )];
        let event = message.data.with_entries(sender.iter()).to_lua(self.lua());
        let result =
            event.and_then(|event| self.context.enqueue_custom_event(&message.name, event));
        result.map_err(|error| self.ruleset.vm.convert_host_error(&error))?;
        self.run_until_idle()
    }

    /// Raises the `rival_out` event for `seat`, unless it has already been raised for that seat.
    pub fn notify_rival_out(&mut self, seat: usize) -> Result<(), ScriptError> {
        if !self
            .context
            .host_state
            .borrow_mut()
            .seat_info
            .remove_rival(seat)
        {
            return Ok(());
        }
        self.modify_engine(|engine| engine.emit_rival_out(seat))
    }

    /// Ends the game with `result`, as `game:finish` does.
    pub fn finish(&mut self, result: Outcome) -> Result<(), ScriptError> {
        self.modify_engine(|engine| engine.finish(result))
    }

    /// Marks the game as lost without running any script, so it is safe to call after a script error.
    pub fn force_loss(&mut self) {
        self.context.engine_mut().finish(Outcome::Lost);
    }
}
