//! Reports event handlers that never ran, and rules that are too slow for real time.

use luamino_engine::TICKS_PER_SECOND;
use mlua::{Function, Table};

use crate::vm::SourceLocation;
use crate::{Game, ScriptError};

/// The duration of one tick in units of work, each about a nanosecond.
const TICK_WORK_BUDGET: u64 = 1_000_000_000 / TICKS_PER_SECOND as u64;

pub(super) struct HandlerInfo {
    pub event: String,
    pub location: SourceLocation,
    /// The total work of the handler's calls, or `None` if it never ran.
    pub work: Option<u64>,
}

/// Returns the registered handlers of `game`, sorted by source location.
pub(super) fn list_handlers(game: &Game) -> Vec<HandlerInfo> {
    let modules = game.ruleset.vm.modules.borrow();
    let work = game.event_trace().work_by_handler.borrow();
    let mut handlers = Vec::new();
    for (event, entries) in game
        .ruleset
        .handlers
        .pairs::<String, Vec<Table>>()
        .flatten()
    {
        for function in entries
            .iter()
            .flat_map(|entry| entry.get::<Function>("value"))
        {
            handlers.extend(
                modules
                    .locate_function(&function)
                    .map(|location| HandlerInfo {
                        event: event.clone(),
                        location,
                        work: work.get(&function.to_pointer()).copied(),
                    }),
            );
        }
    }
    handlers.sort_by_key(|handler| (handler.location, handler.event.clone()));
    handlers
}

pub(super) fn report_unreached_handlers(game: &Game) -> Vec<ScriptError> {
    let modules = game.ruleset.vm.modules.borrow();
    let unreached = list_handlers(game)
        .into_iter()
        .filter(|handler| handler.work.is_none() && modules.is_user_location(handler.location));
    let to_warning = |handler: HandlerInfo| {
        let message = format!("this \"{}\" handler never ran", handler.event);
        modules.create_error_at(handler.location, &message)
    };
    unreached.map(to_warning).collect()
}

/// Counts the ticks whose work exceeded `TICK_WORK_BUDGET`.
#[derive(Default)]
pub(super) struct HandlerCost {
    tick_count: u64,
    slow_tick_count: u64,
}

impl HandlerCost {
    pub(super) fn record_tick(&mut self, work: u64) {
        self.tick_count += 1;
        self.slow_tick_count += u64::from(work > TICK_WORK_BUDGET);
    }

    /// Returns a warning if more than half of the ticks were slow. An occasional slow tick only drops a frame.
    pub(super) fn create_warning(&self, game: &Game) -> Option<ScriptError> {
        let slowest_handler = list_handlers(game)
            .into_iter()
            .max_by_key(|handler| handler.work)?;
        let message = format!(
            "the rules are too slow to play at {TICKS_PER_SECOND} ticks a second; this \"{}\" handler takes the most time",
            slowest_handler.event
        );
        let modules = game.ruleset.vm.modules.borrow();
        (self.slow_tick_count * 2 > self.tick_count)
            .then(|| modules.create_error_at(slowest_handler.location, &message))
    }
}
