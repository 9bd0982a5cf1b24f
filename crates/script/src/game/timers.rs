//! Custom events: `game:emit` raises one immediately, and `game:after` schedules one for a later tick.

use std::sync::Arc;

use mlua::{Function, Lua, Value};

use super::context::SharedContext;
use super::state::ScheduledEvent;
use crate::Data;
use crate::parse::ValueNode;

const MAX_SCHEDULED_EVENTS: usize = 1_000;
/// The maximum number of values in the table of a scheduled or sent event.
const MAX_EVENT_VALUES: usize = 100;
const MAX_TICKS: i64 = 1_000_000_000;

pub(super) fn parse_event_name(name: &ValueNode) -> mlua::Result<String> {
    let text = name.parse_string()?;
    if !text.contains(':') {
        return Err(name
            .create_type_error("a name with a colon, such as \"spin:done\"")
            .into());
    }
    Ok(text)
}

/// Copies the table of an event that is raised at a later tick or on another board.
pub(super) fn copy_event_data(event: &ValueNode) -> mlua::Result<Data> {
    event.parse_optional(|event| event.expect_table().map(drop))?;
    let copied = event.copy_with_sharing(&Data::Nil)?;
    if copied.value_count > MAX_EVENT_VALUES {
        return Err(event
            .create_error(&format!(
                " is too large: the limit is {MAX_EVENT_VALUES} values"
            ))
            .into());
    }
    Ok(copied.data)
}

impl SharedContext {
    pub(super) fn emit_custom_event(&self, name: &ValueNode, event: ValueNode) -> mlua::Result<()> {
        let name = parse_event_name(name)?;
        event.parse_optional(|event| event.expect_table().map(drop))?;
        self.enqueue_custom_event(&name, event.value)
    }

    pub(super) fn enqueue_custom_event(&self, name: &str, event: Value) -> mlua::Result<()> {
        if let Some(dispatcher) = self.callbacks.custom.get::<Option<Function>>(name)? {
            self.dispatch
                .custom_event_queue
                .borrow_mut()
                .push_back((dispatcher, event));
            self.engine_mut().emit_custom_event();
        }
        Ok(())
    }

    pub(super) fn schedule_event(
        &self,
        lua: &Lua,
        ticks: &ValueNode,
        name: &ValueNode,
        event: &ValueNode,
    ) -> mlua::Result<()> {
        let ticks: u64 = ticks.parse_integer(0..=MAX_TICKS)?;
        let name: Arc<str> = parse_event_name(name)?.into();
        let event = copy_event_data(event)?;
        if ticks == 0 {
            return self.enqueue_custom_event(&name, event.to_lua(lua)?);
        }
        let tick = self.engine().ticks() + ticks;
        let scheduled_events = &mut self.host_state.borrow_mut().scheduled_events;
        if scheduled_events.len() >= MAX_SCHEDULED_EVENTS {
            return Err(mlua::Error::runtime(format!(
                "game:after: more than {MAX_SCHEDULED_EVENTS} events are waiting"
            )));
        }
        let index = scheduled_events.partition_point(|scheduled| scheduled.tick <= tick);
        scheduled_events.insert(index, ScheduledEvent { tick, name, event });
        Ok(())
    }

    pub(super) fn fire_scheduled_event(&self, lua: &Lua) -> mlua::Result<()> {
        let Some(scheduled) = self.host_state.borrow_mut().scheduled_events.pop_front() else {
            return Ok(());
        };
        self.enqueue_custom_event(&scheduled.name, scheduled.event.to_lua(lua)?)
    }
}
