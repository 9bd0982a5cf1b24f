//! Records a game's events and the cost of its handlers, when [`crate::Instrumentation`] enables that.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::ffi::c_void;
use std::rc::Rc;

use mlua::{Function, Lua, Table, Value};

use crate::Data;
use crate::parse::ValueNode;
use crate::vm::Runtime;

/// The capacity of the trace. When it is full, the oldest event is dropped.
const MAX_EVENTS: usize = 10_000;

#[derive(Default)]
pub(crate) struct EventTrace {
    /// The fields of each event, with the event's name under the key `event`.
    pub events: RefCell<VecDeque<Data>>,
    /// The total work of each handler that has run, by the function's address.
    pub work_by_handler: RefCell<HashMap<*const c_void, u64>>,
    work_before: Cell<u64>,
}

impl EventTrace {
    /// Creates the hooks that `events.lua` calls: `record_event` for each event, and `meter` before and after each handler.
    pub(super) fn create_hooks(
        self: &Rc<Self>,
        lua: &Lua,
        runtime: &Rc<Runtime>,
    ) -> mlua::Result<Table> {
        let hooks_table = lua.create_table()?;
        if runtime.instrumentation.traces_events {
            let trace = self.clone();
            let on_event = move |_: &Lua, (name, event): (String, Value)| {
                trace.record_event(&name, event);
                Ok(())
            };
            hooks_table.set("record_event", lua.create_function(on_event)?)?;
        }
        if runtime.instrumentation.profiles_handlers {
            let trace = self.clone();
            let runtime = runtime.clone();
            let meter = move |_: &Lua, (handler, is_done): (Function, bool)| {
                let total_work = runtime.budget.total_work();
                let handler_work = total_work - trace.work_before.replace(total_work);
                *trace
                    .work_by_handler
                    .borrow_mut()
                    .entry(handler.to_pointer())
                    .or_default() += if is_done { handler_work } else { 0 };
                Ok(())
            };
            hooks_table.set("meter", lua.create_function(meter)?)?;
        }
        Ok(hooks_table)
    }

    fn record_event(&self, name: &str, event: Value) {
        // A custom event need not be plain data.
        let fields = ValueNode::from_root("the event", event)
            .copy_data()
            .unwrap_or_default();
        let name_entry = (Data::from_text("event"), Data::from_text(name));
        let mut events = self.events.borrow_mut();
        if events.len() == MAX_EVENTS {
            events.pop_front();
        }
        events.push_back(Data::from_entries(
            fields.entries().iter().cloned().chain([name_entry]),
        ));
    }
}
