//! The Rust functions that the Lua half of the sandbox calls.

use std::io::Write;
use std::rc::Rc;

use luamino_engine::{Edition, escape_control_characters};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, LuaString, Table, Value};

use super::effort;
use super::hook::{format_stack_overflow_error, is_out_of_memory};
use super::libc_shims::luamino_printable;
use super::pattern_cost::{MatchMode, measure_pattern_cost};
use super::runtime::Runtime;
use crate::diagnostics::error_to_string;
use crate::parse::ValueNode;

/// The instructions charged for each `print`, so that an infinite loop cannot flood the terminal.
const INSTRUCTIONS_PER_PRINT: u64 = 2_000;
const SEARCH_STEPS_PER_INSTRUCTION: u64 = 4;

pub(super) fn create_host_functions(lua: &Lua, runtime: &Rc<Runtime>) -> mlua::Result<Table> {
    let exports = HostFunctionRegistry {
        lua,
        runtime,
        table: lua.create_table()?,
    };
    exports
        .table
        .set("is_first_edition", runtime.edition == Edition::FIRST)?;
    exports.add("charge", |runtime, lua, (cost, call): (f64, LuaString)| {
        let cost = if cost.is_nan() { u64::MAX } else { cost as u64 };
        runtime.charge(lua, cost, &|| call.to_string_lossy())
    })?;
    exports.add("charge_search", charge_search)?;
    exports.add("first_key", |runtime, lua, table: Table| {
        let key = find_first_key(&table)?;
        runtime.charge(lua, 0, &|| {
            "next, which looks at every key to find the first".into()
        })?;
        Ok(key)
    })?;
    exports.add("printable", |_, _, number: f64| {
        Ok(luamino_printable(number))
    })?;
    exports.add("input", |runtime, _, ()| Ok(runtime.budget.generation()))?;
    exports.add("trace", capture_stack_trace)?;
    exports.add("rethrow_if_fatal", |runtime, _, error: Value| {
        let text = error_to_string(&error);
        let is_fatal = runtime.fatal_error.borrow().is_some() || is_out_of_memory(&text);
        if is_fatal {
            Err(mlua::Error::runtime(text))
        } else {
            Ok(())
        }
    })?;
    exports.add("print", |runtime, lua, line: LuaString| {
        let cost = INSTRUCTIONS_PER_PRINT + 10 * line.as_bytes().len() as u64;
        runtime.charge(lua, cost, &|| "print".into())?;
        if !runtime.is_print_disabled.get() {
            // A closed pipe is not a script error.
            let _ = writeln!(
                std::io::stderr(),
                "{}",
                escape_control_characters(&line.to_string_lossy())
            );
        }
        Ok(())
    })?;
    exports.add("random", generate_random)?;
    exports.add("find_main", |runtime, lua, env| {
        runtime.load_main_script(lua, env)
    })?;
    exports.add("find_module", |runtime, lua, (name, env, provided)| {
        runtime.load_module(
            lua,
            &ValueNode::from_root("the name to require", name).parse_string()?,
            env,
            provided,
        )
    })?;
    exports.add("finish_module", |runtime, _, (number, has_returned)| {
        runtime
            .modules
            .borrow_mut()
            .finish_loading(number, has_returned);
        Ok(())
    })?;
    Ok(exports.table)
}

struct HostFunctionRegistry<'a> {
    lua: &'a Lua,
    runtime: &'a Rc<Runtime>,
    table: Table,
}

impl HostFunctionRegistry<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Runtime, &Lua, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let runtime = self.runtime.clone();
        let function = move |lua: &Lua, arguments| body(&runtime, lua, arguments);
        self.table.set(name, self.lua.create_function(function)?)
    }
}

/// The `xpcall` message handler. It records the stack trace before the stack unwinds.
fn capture_stack_trace(runtime: &Runtime, lua: &Lua, error: Value) -> mlua::Result<Value> {
    let text = error_to_string(&error);
    if text.ends_with("stack overflow") {
        runtime.abort_at_current_line(lua, &format_stack_overflow_error());
    }
    *runtime.last_stack_trace.borrow_mut() = runtime.modules.borrow().get_stack_trace(lua);
    // A script that catches one of the host's errors gets plain text.
    if error.is_error() {
        lua.create_string(text).map(Value::String)
    } else {
        Ok(error)
    }
}

/// Charges the cost of a pattern search, given the name of a `string` function and its arguments. Invalid arguments
/// are left for Lua to reject.
fn charge_search(
    runtime: &Runtime,
    lua: &Lua,
    (function, subject, pattern, third, fourth): (LuaString, Value, Value, Value, Value),
) -> mlua::Result<()> {
    let (Some(subject), Some(pattern)) = (lua.coerce_string(subject)?, lua.coerce_string(pattern)?)
    else {
        return Ok(());
    };
    let (subject, pattern) = (subject.as_bytes(), pattern.as_bytes());
    let parse_start_offset = |position: Value| -> mlua::Result<usize> {
        let length = subject.len() as i64;
        Ok(match lua.coerce_integer(position)?.unwrap_or(1) {
            from_end @ ..0 => length.saturating_add(from_end).max(0),
            position => (position - 1).clamp(0, length + 1),
        } as usize)
    };
    let has_special_characters = pattern.iter().any(|byte| b"^$*+?.([%-".contains(byte));
    let is_plain = !has_special_characters || !matches!(fourth, Value::Nil | Value::Boolean(false));
    let mut replacement_length = 0;
    let (start_offset, mode) = match &*function.as_bytes() {
        b"gsub" => {
            replacement_length = third
                .as_string()
                .map_or(0, |text| text.as_bytes().len() as u64);
            let max_matches = lua.coerce_integer(fourth)?.unwrap_or(i64::MAX);
            (0, MatchMode::UpTo(max_matches.max(0) as u64))
        }
        b"gmatch" => (parse_start_offset(third)?, MatchMode::All),
        b"find" if is_plain => (parse_start_offset(third)?, MatchMode::Plain),
        _ => (parse_start_offset(third)?, MatchMode::First),
    };
    let limit = (runtime.budget.instruction_limit() + 1) * SEARCH_STEPS_PER_INSTRUCTION;
    let cost = measure_pattern_cost(&subject, &pattern, start_offset, mode, limit);
    let steps =
        cost.step_count + (pattern.len() as u64 + cost.match_count * replacement_length) / 16;
    runtime.charge(lua, steps / SEARCH_STEPS_PER_INSTRUCTION, &|| {
        let pattern_prefix = String::from_utf8_lossy(&pattern[..pattern.len().min(60)]);
        format!("the pattern {pattern_prefix:?}")
    })
}

/// Returns the first key of `table` in the order of `pairs`, and whether any key has a type without a defined order.
fn find_first_key(table: &Table) -> mlua::Result<(Value, bool)> {
    let mut first = Value::Nil;
    let mut has_unordered_key = false;
    table.for_each(|key: Value, _: bool| {
        effort::add_units(effort::PER_VALUE);
        let is_before = match (&key, &first) {
            (Value::Integer(a), Value::Integer(b)) => a < b,
            (Value::Integer(a), Value::Number(b)) => (*a as f64) < *b,
            (Value::Number(a), Value::Integer(b)) => *a < *b as f64,
            (Value::Number(a), Value::Number(b)) => a < b,
            (Value::Integer(_) | Value::Number(_), _) => true,
            (Value::String(a), Value::String(b)) => *a.as_bytes() < *b.as_bytes(),
            (Value::String(_), other) => matches!(other, Value::Nil | Value::Boolean(_)),
            (Value::Boolean(_), other) => matches!(other, Value::Nil | Value::Boolean(true)),
            _ => {
                has_unordered_key = true;
                false
            }
        };
        if is_before {
            first = key;
        }
        Ok(())
    })?;
    Ok((first, has_unordered_key))
}

fn generate_random(
    runtime: &Runtime,
    _: &Lua,
    (first, second): (Value, Value),
) -> mlua::Result<Value> {
    let Some(rng_provider) = runtime.rng_provider.get() else {
        let hint = "math.random works only during play, when there is a seed; call it in a \"start\" handler";
        return Err(mlua::Error::runtime(hint));
    };
    let parse_bound = |value| {
        ValueNode::from_root("a bound of math.random", value).parse_integer(i64::MIN..=i64::MAX)
    };
    let range = match (first, second) {
        (Value::Nil, Value::Nil) => None,
        (Value::Integer(0), Value::Nil) => Some((i64::MIN, i64::MAX)),
        (high, Value::Nil) => Some((1, parse_bound(high)?)),
        (low, high) => Some((parse_bound(low)?, parse_bound(high)?)),
    };
    if let Some((low, high)) = range.filter(|(low, high)| low > high) {
        return Err(mlua::Error::runtime(format!(
            "math.random: the interval {low} to {high} is empty"
        )));
    }
    let mut result = Value::Nil;
    rng_provider(&mut |stream| {
        result = match range {
            Some((low, high)) => Value::Integer(
                low.wrapping_add_unsigned(stream.next_integer_up_to(high.abs_diff(low))),
            ),
            None => Value::Number(stream.next_fraction()),
        };
    })?;
    Ok(result)
}
