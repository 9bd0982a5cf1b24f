//! Calls the rules' decision functions for the engine: `next_piece`, `entry_rotation` and `find_clears`.

use luamino_engine::{ClearSelection, Rules};
use mlua::{Function, Lua, Value};

use super::context::SharedContext;
use crate::ScriptError;
use crate::parse::{ParseResult, ValueNode};

const MAX_LINES: i64 = 1_000_000;

impl SharedContext {
    /// Calls `function` as the decision `name`, during which scripts may not modify the engine.
    pub(super) fn call_decision(
        &self,
        lua: &Lua,
        name: &'static str,
        function: &Function,
    ) -> Result<Value, ScriptError> {
        self.count_call();
        self.dispatch.active_decision.set(Some(name));
        let result = self.runtime.call(lua, function, &self.game);
        self.dispatch.active_decision.set(None);
        result
    }

    /// Calls a decision function and converts its result with `parse`. Returns `None` if the function returned nil.
    fn call_and_parse_decision<T>(
        &self,
        lua: &Lua,
        (name, result_name): (&'static str, &str),
        function: &Function,
        parse: impl FnOnce(&ValueNode, &Rules) -> ParseResult<T>,
    ) -> Result<Option<T>, ScriptError> {
        let result = ValueNode::from_root(result_name, self.call_decision(lua, name, function)?);
        let parsed = result.parse_optional(|result| parse(result, self.engine().rules()));
        parsed.map_err(|value_error| {
            self.runtime
                .create_return_value_error(function, &value_error.message)
        })
    }

    #[inline]
    pub(super) fn decide_piece(&self, lua: &Lua) -> Result<(), ScriptError> {
        let names = ("next_piece", "what next_piece returned");
        let queued_piece = match &self.callbacks.next_piece {
            Some(decision) => {
                self.call_and_parse_decision(lua, names, decision, |result, rules| {
                    result.parse_queued_piece(rules)
                })?
            }
            None => Some(self.engine_mut().generate_random_piece()),
        };
        self.engine_mut().provide_next_piece(queued_piece);
        Ok(())
    }

    #[inline]
    pub(super) fn decide_rotation(&self, lua: &Lua) -> Result<(), ScriptError> {
        let names = ("entry_rotation", "what entry_rotation returned");
        let rotation = match &self.callbacks.entry_rotation {
            Some(decision) => self.call_and_parse_decision(lua, names, decision, |result, _| {
                result.parse_integer(0..=3)
            })?,
            None => None,
        };
        self.engine_mut()
            .provide_entry_rotation(rotation.unwrap_or(0));
        Ok(())
    }

    #[inline]
    pub(super) fn decide_clears(&self, lua: &Lua) -> Result<(), ScriptError> {
        let names = ("find_clears", "what find_clears returned");
        let selection = match &self.callbacks.find_clears {
            Some(decision) => self
                .call_and_parse_decision(lua, names, decision, parse_clear_selection)?
                .unwrap_or_default(),
            None => self.engine().select_full_rows(),
        };
        self.engine_mut().provide_clears(&selection);
        Ok(())
    }
}

fn parse_clear_selection(result: &ValueNode, rules: &Rules) -> ParseResult<ClearSelection> {
    result
        .check_keys("key", &["rows", "cells", "lines"])
        .map_err(|value_error| match result.get_item(1).value {
            Value::Nil => value_error,
            _ => result.create_error(
                " must be { rows = { ... } } or { cells = { ... } }, not a bare list",
            ),
        })?;
    Ok(ClearSelection {
        rows: result
            .get("rows")
            .parse_optional(|rows| rows.parse_row_mask(rules))?
            .unwrap_or(0),
        cells: result
            .get("cells")
            .parse_optional(|cells| cells.parse_list(|cell| cell.parse_cell()))?
            .unwrap_or_default(),
        lines: result
            .get("lines")
            .parse_optional(|lines| lines.parse_integer(0..=MAX_LINES))?,
    })
}
