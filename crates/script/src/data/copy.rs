//! Deep-copies a Lua value to `Data`, rejecting cycles and sharing unchanged parts with a previous copy.

use std::ffi::c_void;
use std::sync::Arc;

use mlua::{Function, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Data;
use crate::vm::effort;

/// The maximum size of a copy. Each 16 bytes of a string count as one additional value.
const MAX_VALUES: usize = 100_000;
const MAX_DEPTH: usize = 100;

/// The reason that a value is not plain data, and the keys that lead to that value.
pub(crate) struct CopyError {
    pub path: Vec<Data>,
    pub reason: String,
}

/// A copied value and the number of values that it contains.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CopiedData {
    #[serde(with = "crate::data::lossless_serde")]
    pub data: Data,
    pub value_count: usize,
}

/// Deep-copies `value`. The copy shares each unchanged table and string with `previous`.
pub(crate) fn copy_lua_value(value: &Value, previous: &Data) -> Result<CopiedData, CopyError> {
    let mut copier = Copier::default();
    let copied = copier.copy_value(value, previous);
    effort::add_units(2 * effort::PER_VALUE * copier.value_count);
    match copied {
        Ok(data) => Ok(CopiedData {
            data,
            value_count: copier.value_count,
        }),
        Err(reason) => Err(CopyError {
            path: copier.path,
            reason,
        }),
    }
}

#[derive(Default)]
struct Copier {
    path: Vec<Data>,
    value_count: usize,
    /// Each visited table by address, with its copy once that is complete.
    visited: FxHashMap<*const c_void, Option<CopiedData>>,
    /// The tables of the previous copy that have been reused. Reusing one twice would alias two distinct tables.
    reused: FxHashSet<*const ()>,
}

impl Copier {
    fn add_value_count(&mut self, value_count: usize) -> Result<(), String> {
        self.value_count += value_count;
        if self.value_count > MAX_VALUES {
            self.path.truncate(1);
            return Err(format!(
                "is too large: the limit is {MAX_VALUES} values in all"
            ));
        }
        Ok(())
    }

    fn copy_value(&mut self, value: &Value, previous: &Data) -> Result<Data, String> {
        self.add_value_count(1 + compute_string_cost(value))?;
        match (value, previous) {
            (Value::Table(table), _) => self.copy_table(table, previous),
            (Value::String(text), Data::Text(previous_text))
                if *text.as_bytes() == **previous_text =>
            {
                Ok(previous.clone())
            }
            _ => Data::from_lua_scalar(value).ok_or_else(|| {
                let type_name = value.type_name();
                format!("is a {type_name}; only booleans, numbers, strings and tables can be kept")
            }),
        }
    }

    fn copy_table(&mut self, table: &Table, previous: &Data) -> Result<Data, String> {
        match self.visited.get(&table.to_pointer()).cloned() {
            Some(None) => return Err("has a cycle: it refers to a table that contains it".into()),
            Some(Some(copied)) => {
                return self
                    .add_value_count(copied.value_count)
                    .map(|()| copied.data);
            }
            None if self.path.len() >= MAX_DEPTH => {
                return Err(format!(
                    "is too deep: the limit is {MAX_DEPTH} tables in each other"
                ));
            }
            None => self.visited.insert(table.to_pointer(), None),
        };
        let count_before = self.value_count;
        let entries = self.copy_entries(table, previous)?;
        let data = match previous {
            Data::Table(old)
                if are_identical(old, &entries) && self.reused.insert(Arc::as_ptr(old).cast()) =>
            {
                previous.clone()
            }
            _ => Data::Table(entries.into()),
        };
        let copied = CopiedData {
            data: data.clone(),
            value_count: self.value_count - count_before,
        };
        self.visited.insert(table.to_pointer(), Some(copied));
        Ok(data)
    }

    fn copy_entries(
        &mut self,
        table: &Table,
        previous: &Data,
    ) -> Result<Vec<(Data, Data)>, String> {
        if let Some(metatable) = table.metatable() {
            // Only the host's tables have `__fill`, which builds their list of cells on demand.
            let fill = metatable.raw_get::<Function>("__fill");
            let fill =
                fill.map_err(|_| "has a metatable, or is the game; only plain tables can be kept")?;
            fill.call::<()>(table).map_err(|error| error.to_string())?;
        }
        let mut entries = Vec::with_capacity(previous.entries().len());
        let result = table.for_each(|key: Value, value: Value| {
            entries.push(
                self.copy_entry(&key, &value, previous)
                    .map_err(mlua::Error::RuntimeError)?,
            );
            Ok(())
        });
        match result {
            Err(mlua::Error::RuntimeError(reason)) => return Err(reason),
            other => other.map_err(|error| error.to_string())?,
        }
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    fn copy_entry(
        &mut self,
        key: &Value,
        value: &Value,
        previous: &Data,
    ) -> Result<(Data, Data), String> {
        self.add_value_count(compute_string_cost(key))?;
        let bad_key = || format!("has a {} as a key; use numbers or strings", key.type_name());
        let key = Data::from_lua_scalar(key).ok_or_else(bad_key)?;
        let can_share = value.is_table() || value.is_string();
        let previous = if can_share {
            previous.get_by_key(&key)
        } else {
            &Data::Nil
        };
        self.path.push(key);
        let value = self.copy_value(value, previous)?;
        Ok((
            self.path
                .pop()
                .expect("the key was pushed before the recursive call"),
            value,
        ))
    }
}

fn compute_string_cost(value: &Value) -> usize {
    value
        .as_string()
        .map_or(0, |text| text.as_bytes().len() / 16)
}

/// Compares two lists of entries. Nested tables are compared by address, so that equal tables are not aliased.
fn are_identical(old: &[(Data, Data)], new: &[(Data, Data)]) -> bool {
    let is_identical = |a: &Data, b: &Data| match (a, b) {
        (Data::Table(a), Data::Table(b)) => Arc::ptr_eq(a, b),
        _ => a == b,
    };
    old.len() == new.len()
        && old
            .iter()
            .zip(new)
            .all(|(a, b)| a.0 == b.0 && is_identical(&a.1, &b.1))
}
