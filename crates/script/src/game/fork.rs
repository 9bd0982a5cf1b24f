//! Creates additional games from the same scripts, each in its own Lua state.

use std::cmp::Reverse;
use std::sync::Arc;

use mlua::{Function, Table};

use super::Game;
use crate::ruleset::Ruleset;
use crate::{ScriptError, Sources};

impl Game {
    /// Returns sources that serve this game's scripts as they were loaded, unaffected by later edits to the files.
    pub fn freeze_sources(&self) -> Arc<dyn Sources> {
        self.bundle.clone().with_assets_of(self.sources())
    }

    /// Loads an independent game from the same scripts, with `print` disabled. The game state is not copied.
    pub fn fork(&self) -> Result<Self, ScriptError> {
        let mut ruleset = Ruleset::load(
            self.freeze_sources(),
            &self.load_options().with_print_disabled(),
        )?;
        // Shared copies let `restore` compare addresses, not contents.
        if ruleset.rules == self.ruleset.rules
            && ruleset.initial_values == self.ruleset.initial_values
        {
            ruleset.rules = self.ruleset.rules.clone();
            ruleset.initial_values = self.ruleset.initial_values.clone();
        }
        Self::from_ruleset(ruleset)
    }

    /// Counts the handlers of `events` that are defined in user scripts, including those that were replaced.
    pub fn count_user_handlers(&self, events: &[&str]) -> usize {
        list_user_handlers(&self.ruleset, events).len()
    }

    /// Returns a fork without the last `count` user handlers of `events`. If one of them replaced another handler,
    /// the fork has that handler instead.
    pub fn fork_without_handlers(
        &self,
        events: &[&str],
        count: usize,
    ) -> Result<Self, ScriptError> {
        let ruleset = Ruleset::load(
            self.freeze_sources(),
            &self.load_options().with_print_disabled(),
        )?;
        for handler in list_user_handlers(&ruleset, events).into_iter().take(count) {
            let create_no_op = || ruleset.vm.lua.create_function(|_, ()| Ok(()));
            (handler.predecessor.map_or_else(create_no_op, Ok))
                .and_then(|function| handler.entry.raw_set("value", function))
                .map_err(|error| ruleset.vm.convert_host_error(&error))?;
        }
        Self::from_ruleset(ruleset)
    }
}

/// A handler that a user script registered.
struct UserHandler {
    /// The entry of the event's handler list that the handler was stored in.
    entry: Table,
    /// The handler that this one replaced in `entry`.
    predecessor: Option<Function>,
}

/// Lists the user handlers of `events`, from the last line of the main script back to its first, and then likewise for
/// each script that it requires.
fn list_user_handlers(ruleset: &Ruleset, events: &[&str]) -> Vec<UserHandler> {
    let modules = ruleset.vm.modules.borrow();
    let entries = events
        .iter()
        .flat_map(|event| ruleset.handlers.raw_get::<Vec<Table>>(*event))
        .flatten();
    let mut handlers = Vec::new();
    for entry in entries {
        let Ok(current) = entry.raw_get::<Function>("value") else {
            continue;
        };
        let replaced = entry.raw_get::<Vec<Function>>("replaced");
        let mut previous = None;
        for function in replaced.unwrap_or_default().into_iter().chain([current]) {
            let location = modules.locate_function(&function);
            let predecessor = previous.replace(function);
            if let Some(location) = location.filter(|location| modules.is_user_location(*location))
            {
                let entry = entry.clone();
                handlers.push((location, UserHandler { entry, predecessor }));
            }
        }
    }
    handlers.sort_by_key(|(location, _)| (location.script, Reverse(location.line)));
    handlers.into_iter().map(|(_, handler)| handler).collect()
}
