//! Runs actions that have Lua callbacks or a cost, and implements `game:act`.

use luamino_engine::{Action, BuiltinAction, format_unknown_name};
use mlua::{Lua, Value};

use super::callbacks::ActionCallbacks;
use super::context::SharedContext;
use crate::parse::{ParseResult, ValueError, ValueNode};
use crate::{Data, ScriptError};

/// An error that occurred while attempting an action.
pub(super) enum ActionError {
    ScriptError(ScriptError),
    /// The action's `cost` does not name a number in `game.state`.
    InvalidCost(ValueError),
}

impl From<ScriptError> for ActionError {
    fn from(script_error: ScriptError) -> Self {
        Self::ScriptError(script_error)
    }
}

impl SharedContext {
    /// Attempts `action`, applying its `cost`, `enabled` and `run`. Returns whether it had an effect.
    pub(super) fn try_action(
        &self,
        lua: &Lua,
        action: &Action,
        index: usize,
    ) -> Result<bool, ActionError> {
        let ActionCallbacks { enabled, run } = &self.callbacks.actions[index];
        let get_balance = |key| {
            self.get_cost_balance(key).map_err(|value_error| {
                ActionError::InvalidCost(value_error.with_candidate_path(&[
                    "actions",
                    &action.name,
                    "cost",
                ]))
            })
        };
        if let Some(key) = &action.cost
            && !(1.0..).contains(&get_balance(key)?)
        {
            return Ok(false);
        }
        if let Some(is_enabled) = enabled
            && matches!(
                self.call_decision(lua, "enabled", is_enabled)?,
                Value::Nil | Value::Boolean(false)
            )
        {
            return Ok(false);
        }
        let had_effect = match run {
            Some(run) => {
                self.count_call();
                let outer_action = self.dispatch.active_action.replace(Some(index));
                let result = self.runtime.call::<Value>(lua, run, &self.game);
                self.dispatch.active_action.set(outer_action);
                result? != Value::Boolean(false)
            }
            None => self.perform_builtin(lua, action.builtin)?,
        };
        if let Some(key) = action.cost.as_deref().filter(|_| had_effect) {
            let state = self.state();
            let deduction = match state.raw_get(key) {
                Ok(Value::Integer(count)) => state.raw_set(key, count.wrapping_sub(1)),
                _ => state.raw_set(key, get_balance(key)? - 1.0),
            };
            deduction.map_err(|error| self.runtime.convert_host_error(&error))?;
        }
        Ok(had_effect)
    }

    /// Implements `game:act`. Inside the action's own `run` function, it performs the action's built-in effect.
    pub(super) fn act_from_script(&self, lua: &Lua, index: usize) -> mlua::Result<bool> {
        let rules = self.engine().rules().clone();
        let action = &rules.actions[index];
        let can_act = {
            let engine = self.engine();
            engine.piece().is_some() || (action.is_anytime && engine.outcome().is_none())
        };
        let result = match self.dispatch.active_action.get() {
            _ if !can_act => Ok(false),
            Some(running_action) if running_action == index => self
                .perform_builtin(lua, action.builtin)
                .map_err(ActionError::ScriptError),
            _ => self.try_action(lua, action, index),
        };
        result.map_err(|action_error| match action_error {
            ActionError::ScriptError(script_error) => self.runtime.abort(script_error),
            ActionError::InvalidCost(value_error) => value_error.into(),
        })
    }

    fn perform_builtin(
        &self,
        lua: &Lua,
        builtin: Option<BuiltinAction>,
    ) -> Result<bool, ScriptError> {
        let Some(builtin) = builtin else {
            return Ok(false);
        };
        if builtin == BuiltinAction::Hold && self.engine().hold_needs_piece() {
            self.decide_piece(lua)?;
        }
        Ok(self.engine_mut().perform_action(builtin))
    }

    /// Returns `game.state[key]`, the number that an action's cost is deducted from.
    fn get_cost_balance(&self, key: &str) -> ParseResult<f64> {
        let state = ValueNode::from_root("game.state", Value::Table(self.state()));
        let balance = state.get(key);
        let mut value_error = match balance.value {
            Value::Integer(count) => return Ok(count as f64),
            Value::Number(count) => return Ok(count),
            Value::Nil => {
                let reason = format_unknown_name(
                    "state key",
                    key,
                    state.list_names(1_000).unwrap_or_default(),
                );
                state.create_error(&format!(" cannot pay an action's cost: {reason}"))
            }
            _ => balance.create_type_error("a number, as it is an action's cost"),
        };
        value_error.paths = vec![vec![Data::from_text("state"), Data::from_text(key)]];
        Err(value_error)
    }
}
