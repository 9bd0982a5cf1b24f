//! Calls Lua functions in protected mode, and converts their errors to `ScriptError`.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{FromLua, Function, IntoLuaMulti, Lua, Value};

use super::budget::Cost;
use super::effort;
use super::hook::{format_memory_error, is_out_of_memory};
use super::libc_shims;
use super::modules::SourceLocation;
use super::runtime::Runtime;
use crate::ScriptError;
use crate::diagnostics::{error_to_string, get_root_message};

impl Runtime {
    /// Calls a function that may run scripts.
    pub(crate) fn call<R: FromLua>(
        self: &Rc<Self>,
        lua: &Lua,
        function: &Function,
        arguments: impl IntoLuaMulti + Clone,
    ) -> Result<R, ScriptError> {
        self.call_with_fallback_location(lua, function, arguments, || function.clone())
    }

    /// Calls `function` like [`Self::call`]. An error without a line is located at the start of `fallback_function()`.
    #[inline]
    pub(crate) fn call_with_fallback_location<R: FromLua>(
        self: &Rc<Self>,
        lua: &Lua,
        function: &Function,
        arguments: impl IntoLuaMulti + Clone,
        fallback_function: impl Fn() -> Function,
    ) -> Result<R, ScriptError> {
        let (xpcall, trace) = self
            .protected_call
            .get()
            .expect("set when the state is built");
        let attempt = || {
            // Effort from before the call, such as for a snapshot or another game, is not charged to this script.
            effort::take_pending_units();
            let call = || xpcall.call::<(bool, Value)>((function, trace, arguments.clone()));
            let result = libc_shims::run_with_edition(self.edition, call);
            self.flush_effort();
            result
        };
        let error = match attempt() {
            Ok((true, result)) => {
                return R::from_lua(result, lua).map_err(|error| self.convert_host_error(&error));
            }
            Ok((false, error)) => error_to_string(&error),
            Err(error) => get_root_message(&error),
        };
        Err(self.create_call_error(lua, &error, &fallback_function(), &|| drop(attempt())))
    }

    /// Adds the pending effort to the budget while no script is running. If that exceeds a limit, the next script fails.
    #[inline]
    pub(crate) fn flush_effort(&self) {
        let effort = effort::take_pending_units();
        if effort > 0 {
            let _ = self.budget.add_cost(
                Cost {
                    instructions: 0,
                    effort,
                },
                None,
            );
        }
    }

    #[cold]
    fn create_call_error(
        self: &Rc<Self>,
        lua: &Lua,
        error: &str,
        fallback_function: &Function,
        retry: &dyn Fn(),
    ) -> ScriptError {
        if let Some(fatal_error) = self.fatal_error.take() {
            return fatal_error;
        }
        let mut frames = self.last_stack_trace.take();
        let mut error = error.to_string();
        if is_out_of_memory(&error) {
            // Lua reports no position for this error, so the call is repeated with a line hook to find one.
            self.modules.borrow_mut().reset_running_scripts();
            let was_print_disabled = self.is_print_disabled.replace(true);
            frames = Vec::from_iter(self.find_last_executed_line(lua, retry));
            self.is_print_disabled.set(was_print_disabled);
            error = format_memory_error();
        }
        let modules = self.modules.borrow();
        if frames.is_empty() {
            frames.extend(modules.locate_function(fallback_function));
        }
        modules.diagnose_error(&error, &frames)
    }

    /// Calls `run`, and returns the last script line that it executed.
    fn find_last_executed_line(
        self: &Rc<Self>,
        lua: &Lua,
        run: &dyn Fn(),
    ) -> Option<SourceLocation> {
        let last = Rc::new(Cell::new(None));
        let shared_last = last.clone();
        lua.gc_collect().ok()?;
        self.budget.reset();
        self.set_line_observer(
            lua,
            Some(Box::new(move |location| {
                shared_last.set(location.or(shared_last.get()))
            })),
        )
        .ok()?;
        run();
        self.fatal_error.take();
        self.set_line_observer(lua, None).ok()?;
        last.get()
    }

    /// Converts an error from the host's own use of Lua, which in practice means that memory ran out.
    #[cold]
    pub(crate) fn convert_host_error(&self, error: &mlua::Error) -> ScriptError {
        let reason = get_root_message(error);
        let reason = if is_out_of_memory(&reason) {
            format_memory_error()
        } else {
            reason
        };
        self.fatal_error
            .take()
            .unwrap_or_else(|| self.modules.borrow().diagnose_error(&reason, &[]))
    }

    /// Creates an error about the result of `function`: at its `return` if it has exactly one, or else at its start.
    pub(crate) fn create_return_value_error(
        &self,
        function: &Function,
        message: &str,
    ) -> ScriptError {
        let modules = self.modules.borrow();
        let location = modules.locate_function(function).map(|start| {
            let lines = start.line..=function.info().last_line_defined.unwrap_or(start.line);
            let returns = modules.find_lines_with_word(start.script, "return");
            let mut returns = returns.filter(|location| lines.contains(&location.line));
            returns
                .next()
                .filter(|_| returns.next().is_none())
                .unwrap_or(start)
        });
        modules.diagnose_error(message, location.as_slice())
    }
}
