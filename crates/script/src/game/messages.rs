//! Implements `game:send`, which queues a rate-limited message for rival boards.

use super::context::SharedContext;
use super::methods::{Access, MethodRegistry};
use super::timers::{copy_event_data, parse_event_name};
use crate::Message;
use crate::parse::ValueNode;

/// The burst size of the rate limit. The sustained rate is one message per tick.
const MAX_BURST: u64 = 200;

pub(super) fn add_methods(game: &MethodRegistry) -> mlua::Result<()> {
    game.add(
        "send",
        ["name", "data", "seat"],
        Access::Write,
        |context, _, [name, data, seat]| context.send_message(&name, &data, &seat),
    )
}

impl SharedContext {
    fn send_message(
        &self,
        name: &ValueNode,
        data: &ValueNode,
        seat: &ValueNode,
    ) -> mlua::Result<()> {
        let message = Message {
            name: parse_event_name(name)?.into(),
            data: copy_event_data(data)?,
        };
        let host_state = &mut *self.host_state.borrow_mut();
        let seat_info = host_state.seat_info;
        if seat_info.seat_count == 1 || host_state.engine.outcome().is_some() {
            return Ok(());
        }
        let target_seat: Option<usize> =
            seat.parse_optional(|seat| seat.parse_integer(1..=seat_info.seat_count as i64))?;
        if target_seat == Some(seat_info.seat + 1) {
            return Err(seat
                .create_error(" is this board's own; game:emit raises an event here")
                .into());
        }
        let current_tick = host_state.engine.ticks();
        host_state.next_send_tick = host_state.next_send_tick.max(current_tick) + 1;
        if host_state.next_send_tick > current_tick + MAX_BURST {
            return Err(mlua::Error::runtime(format!(
                "game:send: too many messages: the limit is one a tick, after a burst of {MAX_BURST}"
            )));
        }
        let recipients = seat_info
            .iter_rivals()
            .filter(|rival| target_seat.is_none_or(|seat| seat == rival + 1));
        self.outbox
            .borrow_mut()
            .extend(recipients.map(|rival| (rival, message.clone())));
        Ok(())
    }
}
