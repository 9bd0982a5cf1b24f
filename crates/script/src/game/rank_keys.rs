//! Validates the keys of `game.state` that `rules.rank` names.

use luamino_engine::{Edition, Outcome, Stat};
use mlua::Value;

use super::Game;
use crate::parse::ValueNode;
use crate::{Data, ScriptError};

impl Game {
    /// Records whether the first key of `rules.rank.by` is set and, once a game that can rank has
    /// ended, fails if a key does not hold a number.
    ///
    /// A key may hold a placeholder until the end. It may be nil then if it is a tie-break, or if
    /// the game has never set it.
    #[inline]
    pub(super) fn validate_rank_keys(&self) -> Result<(), ScriptError> {
        let rank = &self.rules().rank;
        if matches!(rank.by, Stat::State(_)) || !rank.tie_breaks.is_empty() {
            self.validate_state_keys()?;
        }
        Ok(())
    }

    fn validate_state_keys(&self) -> Result<(), ScriptError> {
        let rank = &self.rules().rank;
        let mut host_state = self.context.host_state.borrow_mut();
        if host_state.engine.edition() < Edition::THIRD || host_state.seat_info.seat_count > 1 {
            return Ok(());
        }
        if let Stat::State(key) = &rank.by {
            host_state.was_rank_key_set =
                host_state.was_rank_key_set || !self.read_state_key(key).is_nil();
        }
        let is_required = host_state.was_rank_key_set;
        let outcome = host_state.engine.outcome();
        drop(host_state);
        if outcome.is_none() || (rank.won_only && outcome != Some(Outcome::Won)) {
            return Ok(());
        }
        self.validate_rank_key(&rank.by, is_required)?;
        let mut tie_breaks = rank.tie_breaks.iter();
        tie_breaks.try_for_each(|tie_break| self.validate_rank_key(&tie_break.by, false))
    }

    fn validate_rank_key(&self, stat: &Stat, is_required: bool) -> Result<(), ScriptError> {
        let Stat::State(key) = stat else {
            return Ok(());
        };
        match self.read_state_key(key) {
            Value::Integer(_) | Value::Number(_) => Ok(()),
            Value::Nil if !is_required => Ok(()),
            value => {
                let state = ValueNode::from_root("game.state", Value::Nil);
                let error = state.child(key, value).create_type_error(
                    "a number at the end of a game, as it is a key of rules.rank",
                );
                Err(self.create_state_error(&[Data::from_text(key)], &error.message))
            }
        }
    }

    fn read_state_key(&self, key: &str) -> Value {
        let key = self.context.strings.intern(key);
        self.context.state().raw_get(key).unwrap_or(Value::Nil)
    }
}
