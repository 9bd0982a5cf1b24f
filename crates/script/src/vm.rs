//! A sandboxed Lua state, with its resource limits and its module loader.

mod budget;
mod bytecode;
mod call;
mod code_lines;
mod edition_2_overrides;
pub(crate) mod effort;
mod hook;
mod host_functions;
mod libc_shims;
mod modules;
mod pattern_cost;
mod require;
mod runtime;

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use mlua::state::{GcIncParams, GcMode};
use mlua::{Lua, LuaOptions, StdLib, Table, Value};

use crate::{LoadOptions, ScriptError, Sources};
pub(crate) use budget::Limits;
pub(crate) use bytecode::run_host_script;
pub(crate) use hook::without_memory_limit;
pub(crate) use modules::{LoadState, Modules, SourceLocation};
pub(crate) use require::list_module_candidates;
pub(crate) use runtime::Runtime;

pub(crate) struct Vm {
    pub lua: Lua,
    pub runtime: Rc<Runtime>,
    /// The table that `sandbox.lua` returned.
    pub sandbox: Table,
}

impl Deref for Vm {
    type Target = Rc<Runtime>;

    fn deref(&self) -> &Rc<Runtime> {
        &self.runtime
    }
}

impl Vm {
    pub(crate) fn new(
        sources: Arc<dyn Sources>,
        load_options: &LoadOptions,
        limits: Limits,
    ) -> Result<Self, ScriptError> {
        let runtime = Rc::new(Runtime::new(sources, load_options, limits));
        Self::build(runtime.clone()).map_err(|error| runtime.convert_host_error(&error))
    }

    fn build(runtime: Rc<Runtime>) -> mlua::Result<Self> {
        let libraries =
            StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8 | StdLib::DEBUG;
        #[expect(
            unsafe_code,
            reason = "only the debug library can read a function's captured locals"
        )]
        // SAFETY: scripts run in the globals that sandbox.lua builds, which leave `debug` out.
        let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::default()) };
        // Loading creates little garbage, so the first collection is postponed.
        lua.gc_set_mode(GcMode::Incremental(GcIncParams::default().pause(1000)));
        let functions = host_functions::create_host_functions(&lua, &runtime)?;
        let _ = runtime
            .protected_call
            .set((lua.globals().get("xpcall")?, functions.get("trace")?));

        let sandbox: Table = run_host_script(&lua, include_str!("../lua/sandbox.lua"), &functions)?;
        run_host_script::<()>(
            &lua,
            include_str!("../lua/library.lua"),
            (&functions, &sandbox),
        )?;
        hook::install_hook(&lua, &runtime)?;
        Ok(Self {
            lua,
            runtime,
            sandbox,
        })
    }

    /// Runs the main script, and returns its result.
    pub(crate) fn run_main(&self) -> Result<Value, ScriptError> {
        let run_main = self
            .sandbox
            .get("run_main")
            .map_err(|error| self.convert_host_error(&error))?;
        self.budget.reset();
        self.call(&self.lua, &run_main, ())
    }
}
