//! Detects uses of `#` on a sparse table in `game.state`. `lengths.lua` instruments the tables.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::{Function, Lua};

use crate::vm::run_host_script;
use crate::{Game, ScriptError};

pub(super) struct SparseLengthCheck {
    instrument_tables: Function,
    restore_tables: Function,
    /// At most one warning for each `file:line`.
    warnings_by_location: Rc<RefCell<BTreeMap<String, ScriptError>>>,
}

impl SparseLengthCheck {
    pub(super) fn new(game: &Game) -> Result<Self, ScriptError> {
        let warnings_by_location = Rc::new(RefCell::new(BTreeMap::new()));
        let (shared_warnings, runtime) = (
            warnings_by_location.clone(),
            game.ruleset.vm.runtime.clone(),
        );
        let report = move |lua: &Lua, path: String| {
            let message = format!(
                "{path} has gaps in its numbering, so its length can differ after an undo; walk it with pairs, or put false in the gaps"
            );
            let modules = runtime.modules.borrow();
            let warning = modules.diagnose_error(&message, &modules.get_stack_trace(lua));
            shared_warnings
                .borrow_mut()
                .entry(warning.format_location())
                .or_insert(warning);
            Ok(())
        };
        let install = || {
            let arguments = (game.proxy(), game.lua().create_function(report)?);
            run_host_script(game.lua(), include_str!("../../lua/lengths.lua"), arguments)
        };
        let (instrument_tables, restore_tables) =
            install().map_err(|error| game.ruleset.vm.convert_host_error(&error))?;
        Ok(Self {
            instrument_tables,
            restore_tables,
            warnings_by_location,
        })
    }

    /// Removes the instrumentation from the tables of `game.state`, runs `inspect`, and instruments them again.
    pub(super) fn run_uninstrumented<T>(
        &self,
        game: &Game,
        inspect: impl FnOnce() -> Result<T, ScriptError>,
    ) -> Result<T, ScriptError> {
        let call = |function: &Function| {
            let vm = &game.ruleset.vm;
            vm.run_without_hook(&vm.lua, || function.call::<()>(()))
                .map_err(|error| vm.convert_host_error(&error))
        };
        call(&self.restore_tables)?;
        let result = inspect()?;
        call(&self.instrument_tables).map(|()| result)
    }

    pub(super) fn list_warnings(&self) -> Vec<ScriptError> {
        self.warnings_by_location
            .borrow()
            .values()
            .cloned()
            .collect()
    }
}
