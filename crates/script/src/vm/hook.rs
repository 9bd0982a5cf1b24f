//! The Lua debug hook, which enforces the resource limits and can report each executed line.

use std::cell::Cell;
use std::rc::Rc;

use mlua::debug::DebugEvent;
use mlua::state::{GcIncParams, GcMode};
use mlua::{HookTriggers, Lua, VmState};

use super::budget::Cost;
use super::effort;
use super::runtime::{LineObserver, Runtime};

const MAX_MEMORY: usize = 32 << 20;
const MAX_CALL_DEPTH: usize = 5_000;
const INSTRUCTIONS_PER_HOOK: u32 = 200;
/// The interval, in hook calls, at which the call depth and the memory usage are checked.
const HOOKS_PER_FULL_CHECK: u32 = 8;

pub(super) fn is_out_of_memory(error: &str) -> bool {
    error == "not enough memory"
}

pub(super) fn format_memory_error() -> String {
    format!(
        "out of memory: the limit for scripts is {} MB",
        MAX_MEMORY >> 20
    )
}

pub(super) fn format_stack_overflow_error() -> String {
    format!(
        "stack overflow: calls are nested too deep (the limit is {MAX_CALL_DEPTH}); does a function call itself without end?"
    )
}

/// Runs host code whose memory use is bounded, with no memory limit, so that mlua need not protect each allocation.
pub(crate) fn without_memory_limit<T>(lua: &Lua, run: impl FnOnce() -> T) -> T {
    let limit = lua.set_memory_limit(0);
    let result = run();
    limit
        .and_then(|limit| lua.set_memory_limit(limit))
        .expect("the state has mlua's allocator");
    result
}

pub(super) fn install_hook(lua: &Lua, runtime: &Rc<Runtime>) -> mlua::Result<()> {
    // The hook enforces the real limit, and reports a line. This one catches allocations between two hook calls.
    lua.set_memory_limit(2 * MAX_MEMORY)?;
    // Small, slow steps, one for each 2^9 bytes, spread a collection over many events.
    // A longer pause leaves more to sweep at once, which shows in the worst undo and seek.
    let gc_parameters = GcIncParams::default()
        .pause(200)
        .step_multiplier(4)
        .step_size(9);
    lua.gc_set_mode(GcMode::Incremental(gc_parameters));
    runtime.set_line_observer(lua, None)
}

impl Runtime {
    pub(crate) fn set_line_observer(
        self: &Rc<Self>,
        lua: &Lua,
        observer: Option<LineObserver>,
    ) -> mlua::Result<()> {
        let triggers = HookTriggers {
            every_line: observer.is_some() || self.instrumentation.coverage.is_some(),
            ..HookTriggers::new()
        };
        *self.line_observer.borrow_mut() = observer;
        let runtime = self.clone();
        let hook_count = Cell::new(0_u32);
        lua.set_hook(
            triggers.every_nth_instruction(INSTRUCTIONS_PER_HOOK),
            move |lua, debug| {
                if debug.event() == DebugEvent::Line {
                    let location = runtime.modules.borrow().locate_frame(debug);
                    if let Some(location) = location {
                        runtime.modules.borrow().record_coverage(location);
                    }
                    if let Some(observer) = &mut *runtime.line_observer.borrow_mut() {
                        observer(location);
                    }
                    return Ok(VmState::Continue);
                }
                hook_count.set(hook_count.get().wrapping_add(1));
                let result = runtime
                    .enforce_limits(lua, hook_count.get().is_multiple_of(HOOKS_PER_FULL_CHECK));
                result
                    .map(|()| VmState::Continue)
                    .map_err(|error_message| runtime.abort_at_current_line(lua, &error_message))
            },
        )
    }

    /// Runs host code that calls no script with the hook removed, which is twice as fast.
    pub(crate) fn run_without_hook<T>(
        self: &Rc<Self>,
        lua: &Lua,
        run: impl FnOnce() -> mlua::Result<T>,
    ) -> mlua::Result<T> {
        lua.remove_hook();
        let result = run();
        self.set_line_observer(lua, None).and(result)
    }

    /// Returns an error message if the script has exceeded a limit.
    fn enforce_limits(&self, lua: &Lua, is_full_check: bool) -> Result<(), String> {
        let cost = Cost {
            instructions: INSTRUCTIONS_PER_HOOK.into(),
            effort: effort::take_pending_units(),
        };
        self.budget.add_cost(cost, None)?;
        self.budget.check_timeout()?;
        if !is_full_check {
            return Ok(());
        }
        if lua.inspect_stack(MAX_CALL_DEPTH, |_| ()).is_some() {
            return Err(format_stack_overflow_error());
        }
        if lua.used_memory() > MAX_MEMORY {
            effort::add_units(MAX_MEMORY / 8);
            if lua.gc_collect().is_err() || lua.used_memory() > MAX_MEMORY {
                return Err(format_memory_error());
            }
        }
        Ok(())
    }
}
