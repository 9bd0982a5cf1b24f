//! Validates and converts Lua values, tracking the path to each one so that an error can name it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use luamino_engine::{Color, Picture, QueuedPiece, Rules, Scalar, format_unknown_name};
use mlua::{Function, Table, Value};

use crate::Data;
use crate::data::{CopiedData, CopyError, copy_lua_value, format_path};
use crate::vm::effort;

/// The maximum number of items in a list or keys in a table, unless a tighter limit applies.
const MAX_ITEMS: usize = luamino_engine::MAX_QUEUE_LENGTH;
const MAX_TEXT_BYTES: usize = 20_000;
const MAX_SAVE_VALUES: usize = 10_000;
const MAX_SCALAR_BYTES: usize = 200;
const MAX_FILE_NAME_BYTES: usize = 200;
const MAX_LABEL_CHARS: usize = 500;

/// An invalid value. The error is attributed to the line that most recently assigned any of `paths`.
pub(crate) struct ValueError {
    pub paths: Vec<Vec<Data>>,
    pub message: String,
}

pub(crate) type ParseResult<T> = Result<T, ValueError>;

impl ValueError {
    /// Adds `path` as another value of the rules that may have caused the error.
    pub(crate) fn with_candidate_path(mut self, path: &[&str]) -> Self {
        self.paths
            .push(path.iter().map(|key| Data::from_text(key)).collect());
        self
    }
}

impl From<ValueError> for mlua::Error {
    fn from(value_error: ValueError) -> Self {
        Self::runtime(value_error.message)
    }
}

#[derive(Clone, Copy)]
enum NodeKey<'a> {
    Name(&'a str),
    Index(i64),
}

/// A Lua value with its path from a named root. All access is raw, so no script runs.
pub(crate) struct ValueNode<'a> {
    pub value: Value,
    key: NodeKey<'a>,
    parent: Option<&'a ValueNode<'a>>,
}

impl<'a> ValueNode<'a> {
    pub(crate) fn from_root(name: &'a str, value: Value) -> Self {
        Self {
            value,
            key: NodeKey::Name(name),
            parent: None,
        }
    }

    /// Returns the root's name, and the keys that lead from the root to this value.
    fn get_path(&self) -> (String, Vec<Data>) {
        let key = match self.key {
            NodeKey::Name(name) => Data::from_text(name),
            NodeKey::Index(index) => Data::Integer(index),
        };
        let Some(parent) = self.parent else {
            return (key.to_string(), Vec::new());
        };
        let (root, mut path) = parent.get_path();
        path.push(key);
        (root, path)
    }

    /// Creates an error whose message is this value's path followed by `suffix`.
    pub(crate) fn create_error(&self, suffix: &str) -> ValueError {
        let (root, path) = self.get_path();
        ValueError {
            message: format!("{}{suffix}", format_path(&root, &path)),
            paths: vec![path],
        }
    }

    /// Prefixes the error message in `result` with this value's path.
    pub(crate) fn add_context<T>(&self, result: Result<T, impl Display>) -> ParseResult<T> {
        result.map_err(|reason| self.create_error(&format!(": {reason}")))
    }

    /// Creates the error "PATH must be `description`, not VALUE".
    pub(crate) fn create_type_error(&self, description: &str) -> ValueError {
        let found = match Data::from_lua_scalar(&self.value) {
            Some(text @ Data::Text(_)) => format!("the string \"{:.60}\"", text.to_string()),
            Some(scalar) => scalar.to_string(),
            None => format!("a {}", self.value.type_name()),
        };
        self.create_error(&format!(" must be {description}, not {found}"))
    }

    /// Returns `None` if this value is nil, and otherwise the result of `parse`.
    pub(crate) fn parse_optional<T>(
        &self,
        parse: impl FnOnce(&Self) -> ParseResult<T>,
    ) -> ParseResult<Option<T>> {
        if self.value.is_nil() {
            Ok(None)
        } else {
            parse(self).map(Some)
        }
    }

    pub(crate) fn expect_table(&self) -> ParseResult<&Table> {
        self.value
            .as_table()
            .ok_or_else(|| self.create_type_error("a table"))
    }

    /// Returns the node under `key`. Its value is nil if the key is missing or this value is not a table.
    pub(crate) fn get<'b>(&'b self, key: &'b str) -> ValueNode<'b> {
        let value = self
            .value
            .as_table()
            .and_then(|table| table.raw_get(key).ok());
        ValueNode {
            value: value.unwrap_or_default(),
            key: NodeKey::Name(key),
            parent: Some(self),
        }
    }

    /// Wraps `value`, which has already been read, as the node under `key`.
    pub(crate) fn child<'b>(&'b self, key: &'b str, value: Value) -> ValueNode<'b> {
        ValueNode {
            value,
            key: NodeKey::Name(key),
            parent: Some(self),
        }
    }

    pub(crate) fn get_item(&self, index: i64) -> ValueNode<'_> {
        let value = self
            .value
            .as_table()
            .and_then(|table| table.raw_get(index).ok());
        ValueNode {
            value: value.unwrap_or_default(),
            key: NodeKey::Index(index),
            parent: Some(self),
        }
    }

    /// Returns at most `max_count + 1` keys of this table, so that the caller can detect an excess.
    fn list_keys(&self, max_count: usize) -> ParseResult<Vec<Value>> {
        let mut keys = Vec::new();
        // The error only terminates the iteration.
        let _ = self.expect_table()?.for_each(|key, _: bool| {
            keys.push(key);
            if keys.len() > max_count {
                Err(mlua::Error::StackError)
            } else {
                Ok(())
            }
        });
        Ok(keys)
    }

    /// Returns the sorted keys of a table of at most `max_count` string keys. Nil has no keys.
    pub(crate) fn list_names(&self, max_count: usize) -> ParseResult<Vec<String>> {
        if self.value.is_nil() {
            return Ok(Vec::new());
        }
        let name = |key: Value| Some(key.as_string()?.to_str().ok()?.to_string());
        let names: Option<Vec<String>> = self.list_keys(max_count)?.into_iter().map(name).collect();
        let mut names = names
            .ok_or_else(|| self.create_error(" must have names as keys, as in { name = ... }"))?;
        if names.len() > max_count {
            return Err(
                self.create_error(&format!(" has too many entries: the limit is {max_count}"))
            );
        }
        names.sort();
        Ok(names)
    }

    /// Returns the nested value at `path`, or nil.
    pub(crate) fn get_value_at(&self, path: &[&str]) -> Value {
        let inner = |value, key: &&str| ValueNode::from_root("", value).get(key).value;
        path.iter().fold(self.value.clone(), inner)
    }

    /// Checks that this value is a table whose keys are all in `allowed_keys`. `description` names a key in the error.
    pub(crate) fn check_keys(&self, description: &str, allowed_keys: &[&str]) -> ParseResult<()> {
        self.expect_table()?;
        match self
            .list_names(MAX_ITEMS)?
            .iter()
            .find(|name| !allowed_keys.contains(&name.as_str()))
        {
            Some(name) => self.get(name).add_context(Err(format_unknown_name(
                description,
                name,
                allowed_keys,
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn parse_list<T>(
        &self,
        mut parse: impl FnMut(&ValueNode) -> ParseResult<T>,
    ) -> ParseResult<Vec<T>> {
        let count = self
            .list_keys(MAX_ITEMS)
            .map_err(|_| self.create_type_error("a list"))?
            .len();
        if count > MAX_ITEMS {
            return Err(self.create_error(&format!(" is too long: the limit is {MAX_ITEMS} items")));
        }
        effort::add_units(3 * effort::PER_VALUE * count);
        let create_list_error =
            || self.create_error(" must be a list, with no holes and no named keys");
        let item = |index| {
            self.get_item(index)
                .parse_optional(|item| parse(item))?
                .ok_or_else(create_list_error)
        };
        (1..=count as i64).map(item).collect()
    }

    pub(crate) fn parse_boolean(&self) -> ParseResult<bool> {
        self.value
            .as_boolean()
            .ok_or_else(|| self.create_type_error("true or false"))
    }

    #[inline]
    pub(crate) fn parse_integer<T: TryFrom<i64>>(
        &self,
        range: RangeInclusive<i64>,
    ) -> ParseResult<T> {
        let integer_value = match self.value {
            Value::Integer(number) => Some(number),
            Value::Number(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                Some(number as i64)
            }
            _ => None,
        };
        integer_value
            .filter(|number| range.contains(number))
            .and_then(|number| number.try_into().ok())
            .ok_or_else(|| match range.into_inner() {
                (i64::MIN, i64::MAX) => self.create_type_error("a whole number"),
                (low, high) => {
                    self.create_type_error(&format!("a whole number from {low} to {high}"))
                }
            })
    }

    /// Parses an integer number of cells, clamped to a range far larger than any field.
    #[inline]
    pub(crate) fn parse_distance(&self) -> ParseResult<i32> {
        Ok(self
            .parse_integer::<i64>(i64::MIN..=i64::MAX)?
            .clamp(-1_000_000, 1_000_000) as i32)
    }

    pub(crate) fn parse_number(&self, range: RangeInclusive<f64>) -> ParseResult<f64> {
        let number = Data::from_lua_scalar(&self.value).and_then(|number| number.as_number());
        let create_type_error = || {
            self.create_type_error(&format!(
                "a number from {} to {}",
                range.start(),
                range.end()
            ))
        };
        number
            .filter(|number| range.contains(number))
            .ok_or_else(create_type_error)
    }

    pub(crate) fn parse_string(&self) -> ParseResult<String> {
        let text = self
            .value
            .as_string()
            .ok_or_else(|| self.create_type_error("a string"))?;
        if text.as_bytes().len() > MAX_TEXT_BYTES {
            return Err(self.create_error(&format!(
                " is too long: the limit is {MAX_TEXT_BYTES} bytes"
            )));
        }
        effort::add_units(text.as_bytes().len());
        Ok(text
            .to_str()
            .map_err(|_| self.create_type_error("UTF-8 text"))?
            .to_string())
    }

    /// Parses a string or a number as one line of text for the player. Control characters become spaces.
    pub(crate) fn parse_label(&self) -> ParseResult<String> {
        let number =
            Data::from_lua_scalar(&self.value).filter(|scalar| scalar.as_number().is_some());
        let text = number.map_or_else(|| self.parse_string(), |number| Ok(number.to_string()))?;
        if text.chars().count() > MAX_LABEL_CHARS {
            return Err(self.create_error(&format!(
                " is too long: the limit is {MAX_LABEL_CHARS} characters"
            )));
        }
        Ok(text.replace(char::is_control, " "))
    }

    pub(crate) fn parse_char(&self) -> ParseResult<char> {
        let character = self
            .parse_string()
            .ok()
            .and_then(|text| text.parse::<char>().ok());
        let is_visible = |character: &char| !character.is_whitespace() && !character.is_control();
        character
            .filter(is_visible)
            .ok_or_else(|| self.create_type_error("one character"))
    }

    pub(crate) fn parse_function(&self) -> ParseResult<Function> {
        self.value
            .as_function()
            .cloned()
            .ok_or_else(|| self.create_type_error("a function"))
    }

    pub(crate) fn parse_enum<T: Clone>(
        &self,
        description: &str,
        variants: &[(&str, T)],
    ) -> ParseResult<T> {
        let text = self.parse_string()?;
        let found = variants
            .iter()
            .find(|(name, _)| *name == text)
            .map(|(_, value)| value.clone());
        self.add_context(found.ok_or_else(|| {
            format_unknown_name(description, &text, variants.iter().map(|(name, _)| name))
        }))
    }

    pub(crate) fn parse_color(&self) -> ParseResult<Color> {
        match self.parse_channels() {
            Some(([red, green, blue, _], 3)) => Ok([red, green, blue]),
            _ => Err(self.create_type_error("a colour such as \"#ff8800\"")),
        }
    }

    pub(crate) fn parse_color_with_alpha(&self) -> ParseResult<[u8; 4]> {
        let create_type_error =
            || self.create_type_error("a colour such as \"#ff8800\" or \"#ff880080\"");
        self.parse_channels()
            .map(|(channels, _)| channels)
            .ok_or_else(create_type_error)
    }

    /// Parses a hex colour. Returns its RGBA channels, and the number of channels that the string specified.
    fn parse_channels(&self) -> Option<([u8; 4], usize)> {
        let text = self.value.as_string()?.as_bytes();
        let digits = text.trim_ascii().strip_prefix(b"#")?;
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
        let mut channels = [u8::MAX; 4];
        for (channel, channel_digits) in channels.iter_mut().zip(digits.chunks(width)) {
            *channel = digit(channel_digits[0])? * 16 + digit(channel_digits[width - 1])?;
        }
        Some((channels, digits.len() / width))
    }

    /// Parses a path inside the ruleset's directory, and normalises its separators to `/`.
    pub(crate) fn parse_asset_path(&self) -> ParseResult<String> {
        let create_type_error = || {
            self.create_type_error("a file in the ruleset's directory, such as \"art/germ.png\"")
        };
        let path = self
            .parse_string()
            .map_err(|_| create_type_error())?
            .trim()
            .replace('\\', "/");
        let path = path.trim_prefix("./");
        let is_plain = |part: &str| {
            !matches!(part, "" | "." | "..")
                && !part.contains(|character: char| character == ':' || character.is_control())
        };
        if path.len() > MAX_FILE_NAME_BYTES || !path.split('/').all(is_plain) {
            return Err(create_type_error());
        }
        Ok(path.into())
    }

    pub(crate) fn parse_scalar(&self) -> ParseResult<Scalar> {
        match &self.value {
            Value::Boolean(flag) => Ok(Scalar::Boolean(*flag)),
            Value::Integer(number) => Ok(Scalar::Integer(*number)),
            Value::Number(number) => Ok(Scalar::Float(*number)),
            Value::String(text) if text.as_bytes().len() > MAX_SCALAR_BYTES => Err(self
                .create_error(&format!(
                    " is too long: the limit is {MAX_SCALAR_BYTES} bytes"
                ))),
            Value::String(text) => Ok(Scalar::Text((*text.as_bytes()).into())),
            _ => Err(self.create_type_error("a number, a string, true or false")),
        }
    }

    /// Parses `{ dx, dy }`.
    pub(crate) fn parse_offset(&self) -> ParseResult<(i32, i32)> {
        let create_type_error = || self.create_type_error("an offset such as { -1, 0 }");
        self.expect_table().map_err(|_| create_type_error())?;
        match self.parse_list(|part| part.parse_integer(-64..=64))?[..] {
            [dx, dy] => Ok((dx, dy)),
            _ => Err(create_type_error()),
        }
    }

    /// Parses a cell such as `{ x = 3, y = 1 }`.
    pub(crate) fn parse_cell(&self) -> ParseResult<(i32, i32)> {
        self.expect_table()
            .map_err(|_| self.create_type_error("a cell such as { x = 3, y = 1 }"))?;
        Ok((
            self.get("x").parse_distance()?,
            self.get("y").parse_distance()?,
        ))
    }

    /// Parses a list of row numbers as a bit mask, in which bit 0 is the bottom row.
    pub(crate) fn parse_row_mask(&self, rules: &Rules) -> ParseResult<u64> {
        let rows =
            self.parse_list(|row| row.parse_integer::<u32>(1..=rules.total_height().into()))?;
        Ok(rows.into_iter().fold(0, |mask, row| mask | 1 << (row - 1)))
    }

    pub(crate) fn parse_picture(&self) -> ParseResult<Picture> {
        let text = match self.value {
            Value::Table(_) => self.parse_list(|row| row.parse_string())?.join("\n"),
            Value::String(_) => self.parse_string()?,
            _ => return Err(self.create_type_error("a picture: a string, or a list of strings")),
        };
        self.add_context(Picture::parse(&text))
    }

    /// Parses a piece's name, or `{ name = ..., tiles = ... }`.
    pub(crate) fn parse_queued_piece(&self, rules: &Rules) -> ParseResult<QueuedPiece> {
        let (name, tiles) = match self.value {
            Value::Table(_) => (
                self.get("name").parse_string()?,
                self.get("tiles").parse_optional(ValueNode::parse_string)?,
            ),
            Value::String(_) => (self.parse_string()?, None),
            _ => {
                return Err(
                    self.create_type_error("a piece's name, or { name = ..., tiles = ... }")
                );
            }
        };
        self.add_context(rules.create_piece(&name, tiles.as_deref()))
    }

    /// Returns a deep copy of this value, which must be plain data.
    pub(crate) fn copy_data(&self) -> ParseResult<Data> {
        self.copy_with_sharing(&Data::Nil).map(|copied| copied.data)
    }

    /// Returns a deep copy of `game.save`, which has a lower size limit because it is persisted.
    pub(crate) fn copy_save_data(&self) -> ParseResult<Data> {
        let copied = self.copy_with_sharing(&Data::Nil)?;
        if copied.value_count > MAX_SAVE_VALUES {
            return Err(self.create_error(&format!(
                " is too large: the limit is {MAX_SAVE_VALUES} values"
            )));
        }
        Ok(copied.data)
    }

    /// Returns a deep copy of this value that shares its unchanged parts with `previous`.
    pub(crate) fn copy_with_sharing(&self, previous: &Data) -> ParseResult<CopiedData> {
        copy_lua_value(&self.value, previous).map_err(
            |CopyError {
                 path: inner,
                 reason,
             }| {
                let (root, mut path) = self.get_path();
                path.extend(inner);
                ValueError {
                    message: format!("{} {reason}", format_path(&root, &path)),
                    paths: vec![path],
                }
            },
        )
    }
}
