//! The table of settings, which are fields of both `rules` and `game`, with the conversions to and from Lua.

use luamino_engine::{Collapse, Settings, Visibility};
use mlua::Value;

use super::{ParseResult, ValueNode};
use crate::Data;

const MAX_TICKS: i64 = 1_000_000_000;
const MAX_PREVIEWS: i64 = 64;

pub(crate) struct Setting {
    pub name: &'static str,
    pub get: fn(&Settings) -> Data,
    pub set: fn(&mut Settings, &ValueNode) -> ParseResult<()>,
    /// Copies this setting from the second argument to the first.
    pub copy: fn(&mut Settings, &Settings),
}

macro_rules! settings {
    ($($name:ident: $read:expr, $write:expr;)+) => {
        pub(crate) const SETTINGS: &[Setting] = &[$(Setting {
            name: stringify!($name),
            get: |settings| $write(settings.$name),
            set: |settings, node| $read(node).map(|value| settings.$name = value),
            copy: |settings, from| settings.$name = from.$name,
        }),+];
    };
}

settings! {
    fall_delay: |value| parse_number_or_false(value, parse_fractional_ticks), |value: Option<f64>| value.map_or(FALSE, Data::from_number);
    lock_delay: |value| parse_number_or_false(value, parse_whole_ticks), |value: Option<u32>| value.map_or(FALSE, integer_to_data);
    lock_resets: parse_whole_ticks, integer_to_data;
    soft_drop_locks: ValueNode::parse_boolean, Data::Boolean;
    soft_drop_carries: ValueNode::parse_boolean, Data::Boolean;
    entry_delay: parse_whole_ticks, integer_to_data;
    clear_delay: parse_whole_ticks, integer_to_data;
    das: parse_fractional_ticks, Data::from_number;
    arr: parse_fractional_ticks, Data::from_number;
    soft_drop_rate: parse_fractional_ticks, Data::from_number;
    repeat_pause: parse_fractional_ticks, Data::from_number;
    fixed_handling: ValueNode::parse_boolean, Data::Boolean;
    previews: |value: &ValueNode| value.parse_integer(0..=MAX_PREVIEWS), |value: usize| Data::Integer(value as i64);
    ghost: ValueNode::parse_boolean, Data::Boolean;
    stack_visible: parse_visibility, visibility_to_data;
    piece_visible: ValueNode::parse_boolean, Data::Boolean;
    collapse_delay: parse_whole_ticks, integer_to_data;
    resolve_pauses: ValueNode::parse_boolean, Data::Boolean;
    collapse: |value: &ValueNode| value.parse_enum("collapse", Collapse::NAMED), |value: Collapse| Data::from_text(value.name());
}

const FALSE: Data = Data::Boolean(false);

fn integer_to_data(number: u32) -> Data {
    Data::Integer(number.into())
}

fn parse_whole_ticks(node: &ValueNode) -> ParseResult<u32> {
    node.parse_integer(0..=MAX_TICKS)
}

fn parse_fractional_ticks(node: &ValueNode) -> ParseResult<f64> {
    // `abs` turns -0.0 into 0.0.
    node.parse_number(0.0..=MAX_TICKS as f64).map(f64::abs)
}

fn parse_number_or_false<T>(
    node: &ValueNode,
    parse: fn(&ValueNode) -> ParseResult<T>,
) -> ParseResult<Option<T>> {
    match node.value {
        Value::Boolean(false) => Ok(None),
        Value::Integer(_) | Value::Number(_) => parse(node).map(Some),
        _ => Err(node.create_type_error("a number of ticks, or false")),
    }
}

fn parse_visibility(node: &ValueNode) -> ParseResult<Visibility> {
    match node.value {
        Value::Boolean(true) => Ok(Visibility::Always),
        Value::Boolean(false) => Ok(Visibility::Never),
        Value::Integer(_) | Value::Number(_) => parse_whole_ticks(node).map(Visibility::For),
        Value::String(ref text) if text == "outline" => Ok(Visibility::Outline),
        _ => Err(node.create_type_error("true, false, \"outline\" or a number of ticks")),
    }
}

fn visibility_to_data(visibility: Visibility) -> Data {
    match visibility {
        Visibility::For(ticks) => integer_to_data(ticks),
        Visibility::Outline => Data::from_text("outline"),
        other => Data::Boolean(other == Visibility::Always),
    }
}
