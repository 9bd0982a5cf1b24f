//! Passes the engine's events to `events.lua`, which builds their tables and runs the handlers.

use luamino_engine::{Edition, Event};
use mlua::{Function, IntoLuaMulti, Lua, Value};

use super::callbacks::{get_piece_arguments, pack_cells};
use super::context::SharedContext;
use crate::{PresentationEvent, ScriptError};

impl SharedContext {
    /// Returns the events that must be dispatched, with one bit for each event number.
    #[inline]
    pub(super) fn event_mask(&self) -> u32 {
        if self.presentation_events.borrow().is_some() {
            u32::MAX
        } else {
            self.callbacks.handled_event_mask
        }
    }

    #[inline]
    pub(super) fn dispatch_event(&self, lua: &Lua, event: Event) -> Result<(), ScriptError> {
        if !matches!(
            event,
            Event::Tick | Event::Custom | Event::Press { .. } | Event::Release { .. }
        ) {
            self.push_presentation_event(|| PresentationEvent::Event(event.clone()));
        }
        match self.callbacks.builtin.get(event.index()) {
            Some(None) => Ok(()),
            Some(Some(dispatcher)) if matches!(event, Event::Tick) => {
                self.call_dispatcher(lua, dispatcher, ())
            }
            Some(Some(dispatcher)) => self.dispatch_builtin_event(lua, dispatcher, &event),
            None => {
                let next = self.dispatch.custom_event_queue.borrow_mut().pop_front();
                next.map_or(Ok(()), |(dispatcher, table)| {
                    self.call_dispatcher(lua, &dispatcher, table)
                })
            }
        }
    }

    fn dispatch_builtin_event(
        &self,
        lua: &Lua,
        dispatcher: &Function,
        event: &Event,
    ) -> Result<(), ScriptError> {
        let (rules, strings) = (self.engine().rules().clone(), &self.strings);
        match event {
            Event::Start | Event::Tick | Event::Custom => self.call_dispatcher(lua, dispatcher, ()),
            Event::Spawn { piece, cause } => self.call_dispatcher(
                lua,
                dispatcher,
                (
                    strings.intern(cause.name()),
                    get_piece_arguments(strings, &rules, piece),
                ),
            ),
            Event::Move {
                dx,
                dy,
                is_repeated,
            } => {
                // A first-edition game may have stored the whole event in its state, so the table must not gain a field.
                let is_repeated = (self.runtime.edition > Edition::FIRST).then_some(*is_repeated);
                self.call_dispatcher(lua, dispatcher, (*dx, *dy, is_repeated))
            }
            Event::Press { action } | Event::Release { action } => self.call_dispatcher(
                lua,
                dispatcher,
                strings.intern(&rules.actions[*action].name),
            ),
            Event::Rotate {
                from,
                to: to_rotation,
                kick,
            } => self.call_dispatcher(lua, dispatcher, (*from, *to_rotation, *kick)),
            Event::Drop { rows, cause } => {
                self.call_dispatcher(lua, dispatcher, (*rows, strings.intern(cause.name())))
            }
            Event::Hold { piece } => {
                self.call_dispatcher(lua, dispatcher, get_piece_arguments(strings, &rules, piece))
            }
            Event::Lock {
                piece,
                last_movement: last,
                kick,
            } => {
                let (last, (dx, dy)) = (
                    last.map(|movement| strings.intern(movement.name())),
                    kick.unzip(),
                );
                self.call_dispatcher(
                    lua,
                    dispatcher,
                    (last, dx, dy, get_piece_arguments(strings, &rules, piece)),
                )
            }
            Event::Remove(clear) | Event::Clear(clear) => {
                let cells = pack_cells(clear.cells.iter().copied());
                self.call_dispatcher(
                    lua,
                    dispatcher,
                    (clear.lines, clear.rows as i64, clear.chain, cells),
                )
            }
            Event::Settle { lines, chain } => {
                self.call_dispatcher(lua, dispatcher, (*lines, *chain))
            }
            Event::Choice { index } => self.call_dispatcher(lua, dispatcher, index + 1),
            Event::RivalOut { seat } => self.call_dispatcher(lua, dispatcher, seat + 1),
            Event::TopOut { cause } => self.call_dispatcher(lua, dispatcher, cause.name()),
            Event::Finish { result } => self.call_dispatcher(lua, dispatcher, result.name()),
        }
    }

    fn call_dispatcher(
        &self,
        lua: &Lua,
        dispatcher: &Function,
        arguments: impl IntoLuaMulti + Clone,
    ) -> Result<(), ScriptError> {
        self.count_call();
        let get_last_handler = || {
            self.callbacks
                .get_last_handler
                .call(())
                .unwrap_or_else(|_| dispatcher.clone())
        };
        self.runtime
            .call_with_fallback_location::<Value>(lua, dispatcher, arguments, get_last_handler)
            .map(drop)
    }
}
