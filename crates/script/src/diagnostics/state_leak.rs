//! Detects state leaks: data that scripts modify outside `game.state`. `audit.lua` performs the scan.

use std::collections::BTreeMap;

use mlua::{Function, Table};

use crate::vm::run_host_script;
use crate::{Game, ScriptError};

/// Records the values that a game's scripts could reach at the last scan, to detect changes to them.
pub struct LeakDetector {
    scan_tables: Function,
    is_unchanged: Function,
}

impl LeakDetector {
    pub fn new(game: &Game) -> Result<Self, ScriptError> {
        let ruleset = &game.ruleset;
        let arguments = (
            &ruleset.table,
            &ruleset.handlers,
            &ruleset.vm.sandbox,
            game.proxy(),
        );
        let functions = run_host_script(game.lua(), include_str!("../../lua/audit.lua"), arguments);
        let (scan_tables, is_unchanged) =
            functions.map_err(|error| ruleset.vm.convert_host_error(&error))?;
        let detector = Self {
            scan_tables,
            is_unchanged,
        };
        detector.scan_changes(game).map(|_| detector)
    }

    /// Returns whether no reachable value has changed, in which case `game` is equivalent to a newly loaded one.
    pub fn is_clean(&self, game: &Game) -> bool {
        let vm = &game.ruleset.vm;
        vm.run_without_hook(&vm.lua, || self.is_unchanged.call(()))
            .unwrap_or(false)
    }

    /// Returns the names of the values that changed since the last scan, and a list of the scripts' functions.
    pub(crate) fn scan_changes(&self, game: &Game) -> Result<(Vec<String>, Table), ScriptError> {
        let vm = &game.ruleset.vm;
        let scan_result = vm.run_without_hook(&vm.lua, || {
            self.scan_tables.call::<(BTreeMap<String, bool>, Table)>(())
        });
        let (changed_names, functions) =
            scan_result.map_err(|error| vm.convert_host_error(&error))?;
        Ok((changed_names.into_keys().collect(), functions))
    }
}
