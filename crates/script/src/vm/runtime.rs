//! The state that the host's Lua callbacks share, and fatal errors, which `pcall` cannot catch.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use luamino_engine::{Edition, Random};
use mlua::{Function, Lua};

use super::budget::{Budget, Cost, Limits};
use super::effort;
use super::modules::{Modules, SourceLocation};
use crate::{Instrumentation, LoadOptions, OptionValues, ScriptError, Sources};

/// Calls its argument with the generator that `math.random` uses, or returns an error if that is not allowed.
pub(crate) type RngProvider = Box<dyn Fn(&mut dyn FnMut(&mut Random)) -> mlua::Result<()>>;

/// Called before each line runs, with the line's location, or `None` for a line of the host's Lua code.
pub(crate) type LineObserver = Box<dyn FnMut(Option<SourceLocation>)>;

/// The host's state for one Lua state. It does not own the `Lua`, as that reference cycle would leak it.
pub(crate) struct Runtime {
    pub edition: Edition,
    pub options: OptionValues,
    pub instrumentation: Instrumentation,
    pub modules: RefCell<Modules>,
    pub budget: Budget,
    pub rng_provider: OnceCell<RngProvider>,
    pub is_print_disabled: Cell<bool>,
    /// The original `xpcall`, and the message handler that records the stack trace.
    pub(super) protected_call: OnceCell<(Function, Function)>,
    /// The fatal error that is propagating through every `pcall`.
    pub(super) fatal_error: RefCell<Option<ScriptError>>,
    /// The script lines that were running when the last error was raised, innermost first.
    pub(super) last_stack_trace: RefCell<Vec<SourceLocation>>,
    pub(super) line_observer: RefCell<Option<LineObserver>>,
}

impl Runtime {
    pub(super) fn new(sources: Arc<dyn Sources>, setup: &LoadOptions, limits: Limits) -> Self {
        Self {
            edition: setup.edition,
            options: setup.options.clone(),
            instrumentation: setup.instrumentation.clone(),
            modules: RefCell::new(Modules::new(
                sources,
                setup.instrumentation.coverage.clone(),
            )),
            budget: Budget::new(limits),
            rng_provider: OnceCell::new(),
            is_print_disabled: Cell::new(setup.is_print_disabled),
            protected_call: OnceCell::new(),
            fatal_error: RefCell::default(),
            last_stack_trace: RefCell::default(),
            line_observer: RefCell::default(),
        }
    }

    pub(crate) fn load_options(&self) -> LoadOptions {
        LoadOptions {
            edition: self.edition,
            options: self.options.clone(),
            is_print_disabled: self.is_print_disabled.get(),
            instrumentation: Instrumentation {
                coverage: self.instrumentation.coverage.clone(),
                ..Instrumentation::default()
            },
        }
    }

    /// Records `error` as fatal, and returns a Lua error that propagates it through any `pcall`.
    pub(crate) fn abort(&self, error: ScriptError) -> mlua::Error {
        self.fatal_error.borrow_mut().get_or_insert(error);
        mlua::Error::runtime("stopped")
    }

    /// Returns a fatal error with `message` at the script's current line.
    #[cold]
    pub(crate) fn abort_at_current_line(&self, lua: &Lua, message: &str) -> mlua::Error {
        let modules = self.modules.borrow();
        self.abort(modules.diagnose_error(message, &modules.get_stack_trace(lua)))
    }

    /// Charges `instructions` for work that the hook cannot observe, together with the pending effort. `cost_source`
    /// names the call in the error message if a limit is exceeded.
    #[inline]
    pub(crate) fn charge(
        &self,
        lua: &Lua,
        instructions: u64,
        cost_source: &dyn Fn() -> String,
    ) -> mlua::Result<()> {
        let cost = Cost {
            instructions,
            effort: effort::take_pending_units(),
        };
        if cost.instructions == 0 && cost.effort == 0 {
            return Ok(());
        }
        self.budget
            .add_cost(cost, Some(cost_source))
            .map_err(|error_message| self.abort_at_current_line(lua, &error_message))
    }
}
