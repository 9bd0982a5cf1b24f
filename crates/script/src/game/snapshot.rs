//! Creates snapshots of a game and restores them, under the same rules or under edited ones (hot reload).

use std::sync::Arc;

use luamino_engine::{Edition, Engine};
use mlua::Value;
use serde::{Deserialize, Serialize};

use super::Game;
use super::state::HostState;
use crate::data::CopiedData;
use crate::parse::{SETTINGS, ValueNode};
use crate::vm::without_memory_limit;
use crate::{Data, ScriptError};

/// A state with fewer values is faster to copy from scratch than to compare with its previous copy.
const MIN_VALUES_FOR_SHARING: usize = 200;

/// A complete game state: a clone of the host state and a copy of `game.state`. It is serialised without its rules,
/// so a deserialised snapshot can only be passed to `Game::restore_decoded`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub(super) host_state: HostState,
    pub(super) state: CopiedData,
}

impl Snapshot {
    pub fn engine(&self) -> &Engine {
        &self.host_state.engine
    }

    pub fn state(&self) -> &Data {
        &self.state.data
    }

    pub fn save(&self) -> &Data {
        &self.host_state.save
    }

    /// Reduces the memory of a retained snapshot by sharing the top-level keys and strings of `game.state` with
    /// `previous`. For speed, a small state is initially copied without sharing.
    pub fn share_strings_with(&mut self, previous: &Self) {
        let previous_entries = previous.state().entries();
        let share_entry = |entry: &(Data, Data)| match previous_entries
            .binary_search_by(|(key, _)| key.cmp(&entry.0))
        {
            Ok(index) if matches!(entry.1, Data::Text(_)) && previous_entries[index] == *entry => {
                previous_entries[index].clone()
            }
            Ok(index) => (previous_entries[index].0.clone(), entry.1.clone()),
            Err(_) => entry.clone(),
        };
        self.state.data = Data::Table(self.state().entries().iter().map(share_entry).collect());
    }

    /// Returns the number of values in `game.state`, which determines the cost of creating and restoring the snapshot.
    pub fn value_count(&self) -> usize {
        self.state.value_count
    }
}

impl Game {
    /// Returns a copy of `game.state`. Fails if it is not plain data or is too large.
    pub fn copy_state(&self) -> Result<Data, ScriptError> {
        self.copy_state_with_count().map(|copied| copied.data)
    }

    pub fn create_snapshot(&self) -> Result<Snapshot, ScriptError> {
        let state = self.copy_state_with_count()?;
        let mut host_state = self.context.host_state.borrow().clone();
        if self.context.is_save_in_lua.get() {
            host_state.save = self.copy_save()?;
        }
        Ok(Snapshot { host_state, state })
    }

    /// Returns a copy of `game.save`. Fails if it is not plain data or is too large.
    pub fn copy_save(&self) -> Result<Data, ScriptError> {
        if !self.context.is_save_in_lua.get() {
            return Ok(self.context.host_state.borrow().save.clone());
        }
        let save = self
            .context
            .get_save_table(self.lua())
            .map_err(|error| self.ruleset.vm.convert_host_error(&error))?;
        let copied = ValueNode::from_root("game.save", Value::Table(save)).copy_save_data();
        copied.map_err(|value_error| {
            self.create_state_error(&value_error.paths[0], &value_error.message)
        })
    }

    fn copy_state_with_count(&self) -> Result<CopiedData, ScriptError> {
        self.context.reset_budget();
        let state = ValueNode::from_root("game.state", Value::Table(self.context.state()));
        let copied = state.copy_with_sharing(&self.last_state_copy.borrow());
        let copied = copied.map_err(|value_error| {
            self.create_state_error(&value_error.paths[0], &value_error.message)
        })?;
        if copied.value_count >= MIN_VALUES_FOR_SHARING {
            self.last_state_copy.replace(copied.data.clone());
        }
        Ok(copied)
    }

    /// Restores `snapshot`. If it was created under other rules, migrates it to this game's rules (hot reload).
    /// Returns false, and changes nothing, if its stack does not fit this game's field.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<bool, ScriptError> {
        let saved = &snapshot.host_state;
        let (old_rules, new_rules) = (saved.engine.rules(), self.rules());
        let initial_values = self.ruleset.initial_values.clone();
        if (Arc::ptr_eq(old_rules, new_rules) || old_rules == new_rules)
            && saved.initial_values == initial_values
        {
            return self
                .replace_state(saved.clone(), snapshot.state())
                .map(|()| true);
        }
        let Some(mut engine) = saved.engine.migrate_to_rules(new_rules.clone()) else {
            return Ok(false);
        };
        let mut settings = *engine.settings();
        for setting in SETTINGS {
            let is_newly_set = saved.initial_values.is_suggested(setting.name)
                && !initial_values.is_suggested(setting.name);
            if is_newly_set
                || (setting.get)(&old_rules.settings) != (setting.get)(&new_rules.settings)
            {
                (setting.copy)(&mut settings, &new_rules.settings);
            }
        }
        engine.set_settings(settings);
        let is_edited =
            |(key, value): &&(Data, Data)| saved.initial_values.state.get_by_key(key) != value;
        let state = snapshot
            .state()
            .with_entries(initial_values.state.entries().iter().filter(is_edited));
        // Saved progress survives an edit, which can only add keys to it.
        let is_new = |(key, _): &&(Data, Data)| {
            [&saved.initial_values.save, &saved.save]
                .iter()
                .all(|save| *save.get_by_key(key) == Data::Nil)
        };
        let save = saved
            .save
            .with_entries(initial_values.save.entries().iter().filter(is_new));
        let mut result_stats = saved.result_stats.clone();
        if old_rules.splits != new_rules.splits {
            result_stats.splits = Arc::default();
        }
        self.replace_state(
            HostState {
                engine,
                initial_values,
                save,
                result_stats,
                was_rank_key_set: saved.was_rank_key_set && old_rules.rank.by == new_rules.rank.by,
                ..saved.clone()
            },
            &state,
        )?;
        self.run_until_idle().map(|()| true)
    }

    /// Restores a deserialised `snapshot`, which must come from a game with the same scripts and load options.
    pub fn restore_decoded(&mut self, snapshot: Snapshot) -> Result<(), ScriptError> {
        let Snapshot { host_state, state } = snapshot;
        let host_state = HostState {
            engine: host_state.engine.with_rules(self.rules().clone()),
            initial_values: self.ruleset.initial_values.clone(),
            ..host_state
        };
        self.replace_state(host_state, &state.data)
    }

    /// Must be called after a hot reload or an undo. The first edition discarded the retained state and the prepared
    /// position at that point, and its replays depend on that.
    pub fn finish_undo_or_reload(&mut self) {
        if self.ruleset.vm.edition == Edition::FIRST {
            let mut host_state = self.context.host_state.borrow_mut();
            host_state.retained_state = Data::Nil;
            host_state.engine.set_initial_position(None);
        }
    }

    pub(super) fn replace_state(
        &self,
        host_state: HostState,
        state: &Data,
    ) -> Result<(), ScriptError> {
        *self.context.host_state.borrow_mut() = host_state;
        self.context
            .dispatch
            .custom_event_queue
            .borrow_mut()
            .clear();
        self.context.outbox.borrow_mut().clear();
        if self.context.is_save_in_lua.take() {
            let result = self.context.members.raw_set("save", Value::Nil);
            result.map_err(|error| self.ruleset.vm.convert_host_error(&error))?;
        }
        self.set_lua_state(state)
    }

    pub(super) fn set_lua_state(&self, state: &Data) -> Result<(), ScriptError> {
        let lua = self.lua();
        let result = without_memory_limit(lua, || state.to_lua(lua)).and_then(|state| {
            self.context
                .members
                .raw_set(self.context.strings.intern("state"), state)
        });
        result.map_err(|error| self.ruleset.vm.convert_host_error(&error))
    }
}
