//! Plain Lua data stored outside a Lua state, for snapshots and for values passed between a test and its game.

mod copy;
pub(crate) mod lossless_serde;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use luamino_engine::{Scalar, is_same_name};
use mlua::{Lua, Value};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

pub(crate) use copy::{CopiedData, CopyError, copy_lua_value};

/// A float with a total order, so that it can be a sorted key. NaN equals itself.
#[derive(Clone, Copy, Debug)]
pub struct OrderedFloat(pub f64);

impl Ord for OrderedFloat {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for OrderedFloat {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for OrderedFloat {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for OrderedFloat {}

type Entries = Arc<[(Data, Data)]>;

/// An immutable Lua value without functions or metatables. It displays like Lua's `tostring`, and serialises to
/// the equivalent JSON structure.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Data {
    #[default]
    Nil,
    Integer(i64),
    Float(OrderedFloat),
    Text(Arc<[u8]>),
    Boolean(bool),
    /// The entries, sorted by key. A table that Lua referenced twice is one `Arc`, and is restored as one table.
    Table(Entries),
}

impl Data {
    pub fn from_text(value: &str) -> Self {
        Self::Text(value.as_bytes().into())
    }

    /// Creates a table from `entries`. If a key is repeated, its last value is used.
    pub fn from_entries(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        let sorted: BTreeMap<_, _> = entries.into_iter().collect();
        Self::Table(sorted.into_iter().collect())
    }

    /// Converts `value` to an integer if it has no fractional part, so that Lua prints it without a decimal point.
    pub(crate) fn from_number(value: f64) -> Self {
        if value.fract() == 0.0 {
            Self::Integer(value as i64)
        } else {
            Self::Float(OrderedFloat(value))
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Float(number) => Some(number.0),
            _ => None,
        }
    }

    /// Returns the entries of a table, or an empty slice for any other value.
    pub fn entries(&self) -> &[(Self, Self)] {
        if let Self::Table(entries) = self {
            entries
        } else {
            &[]
        }
    }

    /// Returns the value under `key`, or nil.
    pub fn get_by_key(&self, key: &Self) -> &Self {
        let found = self
            .entries()
            .binary_search_by(|(entry_key, _)| entry_key.cmp(key));
        found.map_or(&Self::Nil, |index| &self.entries()[index].1)
    }

    /// Returns the value under the string `key`, or nil.
    pub fn get(&self, key: &str) -> &Self {
        self.get_by_key(&Self::from_text(key))
    }

    /// Resolves a dotted `path` such as `boss.health` to its keys and value. A segment without an exact match may
    /// match one key case-insensitively.
    pub fn find_by_path(&self, path: &str) -> Option<(Vec<Self>, &Self)> {
        let mut keys = Vec::new();
        let mut value = self;
        for segment in path.split('.') {
            let entries = value.entries().iter();
            let exact = entries.clone().find(|(key, _)| key.to_string() == segment);
            let mut case_insensitive_matches =
                entries.filter(|(key, _)| is_same_name(&key.to_string(), segment));
            let (key, inner) = exact.or_else(|| {
                case_insensitive_matches
                    .next()
                    .filter(|_| case_insensitive_matches.next().is_none())
            })?;
            keys.push(key.clone());
            value = inner;
        }
        Some((keys, value))
    }

    /// Returns the first paths to non-table values, as suggestions for a mistyped path.
    pub fn list_scalar_paths(&self) -> Vec<String> {
        const MAX_PATHS: usize = 60;
        let mut paths = Vec::new();
        let mut nested = Vec::new();
        for (key, value) in self.entries().iter().take(MAX_PATHS) {
            if !matches!(value, Self::Table(_)) {
                paths.push(key.to_string());
            } else if !value.is_list() {
                let inner = value.entries().iter().take(MAX_PATHS);
                let inner = inner.filter(|(_, value)| !matches!(value, Self::Table(_)));
                nested.extend(inner.map(|(inner, _)| format!("{key}.{inner}")));
            }
        }
        paths.into_iter().chain(nested).take(MAX_PATHS).collect()
    }

    /// Returns a copy of this table with `entries` inserted or replaced.
    pub fn with_entries<'a>(&'a self, entries: impl Iterator<Item = &'a (Self, Self)>) -> Self {
        Self::from_entries(self.entries().iter().chain(entries).cloned())
    }

    /// Returns whether the keys are exactly 1, 2, 3 and so on.
    pub(crate) fn is_list(&self) -> bool {
        self.entries()
            .iter()
            .zip(1..)
            .all(|((key, _), index)| *key == Self::Integer(index))
    }

    /// Converts nil, a boolean, a number or a string. Returns `None` for any other `value`.
    pub(crate) fn from_lua_scalar(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Nil => Self::Nil,
            Value::Boolean(flag) => Self::Boolean(*flag),
            Value::Integer(number) => Self::Integer(*number),
            Value::Number(number) => Self::Float(OrderedFloat(*number)),
            Value::String(text) => Self::Text((*text.as_bytes()).into()),
            _ => return None,
        })
    }

    pub(crate) fn to_lua(&self, lua: &Lua) -> mlua::Result<Value> {
        self.to_lua_with_cache(lua, &mut FxHashMap::default())
    }

    fn to_lua_with_cache(
        &self,
        lua: &Lua,
        table_cache: &mut FxHashMap<*const (), Value>,
    ) -> mlua::Result<Value> {
        let entries = match self {
            Self::Nil => return Ok(Value::Nil),
            Self::Boolean(flag) => return Ok(Value::Boolean(*flag)),
            Self::Integer(number) => return Ok(Value::Integer(*number)),
            Self::Float(number) => return Ok(Value::Number(number.0)),
            Self::Text(text) => return lua.create_string(text).map(Value::String),
            Self::Table(entries) => entries,
        };
        let address = Arc::as_ptr(entries).cast();
        if let Some(table) = table_cache.get(&address) {
            return Ok(table.clone());
        }
        let (array_capacity, hash_capacity) = if self.is_list() {
            (entries.len(), 0)
        } else {
            (0, entries.len())
        };
        let table = lua.create_table_with_capacity(array_capacity, hash_capacity)?;
        for (key, value) in entries.iter() {
            table.raw_set(
                key.to_lua_with_cache(lua, table_cache)?,
                value.to_lua_with_cache(lua, table_cache)?,
            )?;
        }
        if Arc::strong_count(entries) > 1 {
            table_cache.insert(address, Value::Table(table.clone()));
        }
        Ok(Value::Table(table))
    }
}

/// Formats `path` as `root.key[3]`, truncating long paths and keys.
pub(crate) fn format_path(root: &str, path: &[Data]) -> String {
    const MAX_DISPLAYED_KEYS: usize = 6;
    let format_key = |key: &Data| match key {
        Data::Text(_) => format!(".{:.60}", key.to_string()),
        _ => format!("[{key}]"),
    };
    let suffix: String = path
        .iter()
        .take(MAX_DISPLAYED_KEYS)
        .map(format_key)
        .collect();
    format!(
        "{root}{suffix}{}",
        if path.len() > MAX_DISPLAYED_KEYS {
            "..."
        } else {
            ""
        }
    )
}

impl From<&Scalar> for Data {
    fn from(scalar: &Scalar) -> Self {
        match scalar {
            Scalar::Boolean(flag) => Self::Boolean(*flag),
            Scalar::Integer(number) => Self::Integer(*number),
            Scalar::Float(number) => Self::Float(OrderedFloat(*number)),
            Scalar::Text(text) => Self::Text(text.clone()),
        }
    }
}

impl fmt::Display for Data {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => formatter.write_str("nil"),
            Self::Boolean(flag) => write!(formatter, "{flag}"),
            Self::Integer(number) => write!(formatter, "{number}"),
            Self::Float(number) => write!(formatter, "{:?}", number.0),
            Self::Text(text) => formatter.write_str(&String::from_utf8_lossy(text)),
            Self::Table(_) => formatter.write_str("table"),
        }
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.entries().iter();
        match self {
            Self::Nil => serializer.serialize_none(),
            Self::Boolean(flag) => serializer.serialize_bool(*flag),
            Self::Integer(number) => serializer.serialize_i64(*number),
            Self::Float(number) => serializer.serialize_f64(number.0),
            Self::Text(_) => serializer.collect_str(self),
            Self::Table(_) if self.is_list() => {
                serializer.collect_seq(entries.map(|(_, value)| value))
            }
            Self::Table(_) => {
                serializer.collect_map(entries.map(|(key, value)| (key.to_string(), value)))
            }
        }
    }
}
