//! The state that the main loop shares with the Lua `game` object. No Lua code runs while any of it is borrowed.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;

use luamino_engine::{Engine, RngStream};
use mlua::{Function, Lua, Table, Value};

use super::callbacks::Callbacks;
use super::interner::StringCache;
use super::state::HostState;
use crate::ruleset::Ruleset;
use crate::vm::{Runtime, SourceLocation};
use crate::{Message, PresentationEvent, ScriptError};

/// The maximum number of events, handled or queued, that one input or tick may cause.
const MAX_EVENTS_PER_INPUT: u64 = 20_000;
/// The number of handled events above which a chain of events is suspected to be infinite.
const LONG_CHAIN_THRESHOLD: u64 = 500;
/// The capacity of the presentation event queue. Further events are dropped until it is drained.
const MAX_PRESENTATION_EVENTS: usize = 1_000;

/// The permanent value of `active_decision` in the Lua state that runs drawing functions.
pub(super) const DRAWING_SCOPE: &str = "a drawing function";

pub(super) struct SharedContext {
    /// Together with `game.state`, this is the entire game state. The other fields derive from the rules or are transient.
    pub host_state: RefCell<HostState>,
    pub runtime: Rc<Runtime>,
    /// The empty proxy table that scripts receive as `game`. All access goes through its metatable.
    pub game: Table,
    /// The members of `game` that are stored in Lua: its methods, `field` and `state`.
    pub members: Table,
    pub strings: StringCache,
    pub callbacks: Callbacks,
    pub presentation_events: RefCell<Option<Vec<PresentationEvent>>>,
    /// The outgoing messages, each with its recipient's seat.
    pub outbox: RefCell<Vec<(usize, Message)>>,
    /// Whether the Lua table `game.save` has been created since the game was last restored.
    pub is_save_in_lua: Cell<bool>,
    pub lua_call_count: Cell<u64>,
    pub dispatch: DispatchState,
}

/// The transient state of the input that is being processed.
#[derive(Default)]
pub(super) struct DispatchState {
    /// The name of the running decision function, during which the engine is read-only.
    pub active_decision: Cell<Option<&'static str>>,
    /// The index of the action whose `run` function is executing.
    pub active_action: Cell<Option<usize>>,
    /// The queued custom events: the dispatcher and the event table of each.
    pub custom_event_queue: RefCell<VecDeque<(Function, Value)>>,
    initial_call_count: Cell<u64>,
    /// The user's line that most recently added to a long chain of events.
    last_event_source: Cell<Option<SourceLocation>>,
}

impl SharedContext {
    pub(super) fn new(ruleset: &Ruleset) -> mlua::Result<Rc<Self>> {
        let lua = &ruleset.vm.lua;
        let game = lua.create_table()?;
        let context = Rc::new(Self {
            host_state: RefCell::new(HostState::new(ruleset, 0)),
            runtime: ruleset.vm.runtime.clone(),
            members: lua.create_table_from([("state", lua.create_table()?)])?,
            strings: StringCache::default(),
            callbacks: Callbacks::new(lua, ruleset, &game)?,
            game,
            presentation_events: RefCell::new(None),
            outbox: RefCell::default(),
            is_save_in_lua: Cell::new(false),
            lua_call_count: Cell::new(0),
            dispatch: DispatchState::default(),
        });
        let weak_context = Rc::downgrade(&context);
        let _ = context.runtime.rng_provider.set(Box::new(move |draw| {
            let Some(context) = weak_context.upgrade() else {
                return Ok(());
            };
            let stream = match context.dispatch.active_decision.get() {
                Some(DRAWING_SCOPE) => return context.reject_in_decision("math.random"),
                Some("next_piece") => RngStream::Pieces,
                _ => RngStream::Rules,
            };
            draw(context.engine_mut().random_mut(stream));
            Ok(())
        }));
        Ok(context)
    }

    #[inline]
    pub(super) fn engine(&self) -> Ref<'_, Engine> {
        Ref::map(self.host_state.borrow(), |host_state| &host_state.engine)
    }

    #[inline]
    pub(super) fn engine_mut(&self) -> RefMut<'_, Engine> {
        RefMut::map(self.host_state.borrow_mut(), |host_state| {
            &mut host_state.engine
        })
    }

    pub(super) fn state(&self) -> Table {
        self.members
            .raw_get(self.strings.intern("state"))
            .expect("game.state is only ever set to a table")
    }

    /// Returns `game.save`. Most games never read it, so the Lua table is created on first access.
    pub(super) fn get_save_table(&self, lua: &Lua) -> mlua::Result<Table> {
        if !self.is_save_in_lua.get() {
            let save = self.host_state.borrow().save.to_lua(lua)?;
            self.members.raw_set("save", save)?;
            self.is_save_in_lua.set(true);
        }
        self.members.raw_get("save")
    }

    /// Resets the instruction, effort and event limits for the next input.
    #[inline]
    pub(super) fn reset_budget(&self) {
        self.runtime.budget.reset();
        self.dispatch
            .initial_call_count
            .set(self.lua_call_count.get());
        self.dispatch.last_event_source.set(None);
    }

    pub(super) fn count_call(&self) {
        self.lua_call_count.set(self.lua_call_count.get() + 1);
    }

    #[inline]
    pub(super) fn push_presentation_event(&self, create_event: impl FnOnce() -> PresentationEvent) {
        if let Some(presentation_events) = self
            .presentation_events
            .borrow_mut()
            .as_mut()
            .filter(|presentation_events| presentation_events.len() < MAX_PRESENTATION_EVENTS)
        {
            presentation_events.push(create_event());
        }
    }

    pub(super) fn reject_in_drawing(&self, operation: &str) -> mlua::Result<()> {
        match self.dispatch.active_decision.get() {
            Some(DRAWING_SCOPE) => self.reject_in_decision(operation),
            _ => Ok(()),
        }
    }

    pub(super) fn reject_in_decision(&self, operation: &str) -> mlua::Result<()> {
        match self.dispatch.active_decision.get() {
            Some(DRAWING_SCOPE) => Err(mlua::Error::runtime(format!(
                "{operation} cannot be used in {DRAWING_SCOPE}, which may only read the game"
            ))),
            Some(decision) => Err(mlua::Error::runtime(format!(
                "{operation} cannot be used in {decision}, which may only read the game and change game.state"
            ))),
            None => Ok(()),
        }
    }

    /// Aborts the script if the input has caused too many events. Every method that can raise events calls this.
    pub(super) fn check_event_limit(&self, lua: &Lua) -> mlua::Result<()> {
        let handled_count = self.lua_call_count.get() - self.dispatch.initial_call_count.get();
        if handled_count > LONG_CHAIN_THRESHOLD
            && let Some(line) = self.runtime.modules.borrow().find_innermost_user_line(lua)
        {
            self.dispatch.last_event_source.set(Some(line));
        }
        if handled_count + self.engine().pending_event_count() as u64 > MAX_EVENTS_PER_INPUT {
            let message = format!(
                "an endless chain of events: the limit is {MAX_EVENTS_PER_INPUT} for one input or tick; does a handler cause its own event?"
            );
            return Err(self.runtime.abort_at_current_line(lua, &message));
        }
        Ok(())
    }

    /// If `error` occurred in a long chain of events, returns an error at the user's line that last added to the chain.
    #[cold]
    pub(super) fn attribute_to_event_source(&self, error: &ScriptError) -> Option<ScriptError> {
        let handled_count = self.lua_call_count.get() - self.dispatch.initial_call_count.get();
        let reason = error.message();
        let message = match reason.starts_with("an endless chain") {
            true => reason.into(),
            false => {
                format!(
                    "an endless chain of events? After {handled_count} in one input or tick, {reason}"
                )
            }
        };
        Some(
            self.runtime
                .modules
                .borrow()
                .create_error_at(self.dispatch.last_event_source.get()?, &message),
        )
    }
}
