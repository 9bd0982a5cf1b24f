//! Finds the source line that assigned an invalid value to the rules table.
//!
//! Rule tables have no metatables, so assignments are not observed. Loading is deterministic, so the scripts are
//! run again with a line hook that checks the value for a change before every line.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::c_void;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Lua, Table, Value};

use crate::parse::{ValueError, has_word};
use crate::ruleset::LoadEnvironment;
use crate::vm::{Modules, Runtime, SourceLocation, Vm};
use crate::{Data, LoadOptions, ScriptBundle, ScriptError};

/// The number of recently executed lines that are searched for the value.
const MAX_RECENT_LINES: usize = 400;

/// Identifies a value well enough to detect a change: the scalar itself, or the table's address and first items.
type ValueFingerprint = (Option<Data>, *const c_void, Vec<Option<Data>>);

struct ValueTracker {
    lua: Lua,
    runtime: Rc<Runtime>,
    created_rulesets: Table,
    ruleset_index: usize,
    paths: Vec<(Vec<Data>, ValueFingerprint)>,
    recent_lines: VecDeque<SourceLocation>,
    assignment_location: Option<SourceLocation>,
}

/// Converts `value_error` to an error at the line that assigned the value. `ruleset_index` is the index of the
/// invalid table among the ruleset tables that the scripts created.
pub(crate) fn locate_value_error(
    vm: &Vm,
    ruleset_index: usize,
    value_error: &ValueError,
) -> ScriptError {
    let modules = vm.modules.borrow();
    let location = find_assignment_line(
        modules.to_bundle(),
        &vm.load_options().with_print_disabled(),
        ruleset_index,
        &value_error.paths,
    );
    modules.create_error_at(
        location.unwrap_or_else(|| modules.find_last_code_line(0)),
        &value_error.message,
    )
}

fn find_assignment_line(
    bundle: ScriptBundle,
    load_options: &LoadOptions,
    ruleset_index: usize,
    paths: &[Vec<Data>],
) -> Option<SourceLocation> {
    let LoadEnvironment {
        vm,
        created_rulesets,
        ..
    } = LoadEnvironment::new(Arc::new(bundle), load_options).ok()?;
    let tracker = Rc::new(RefCell::new(ValueTracker {
        lua: vm.lua.clone(),
        runtime: vm.runtime.clone(),
        created_rulesets,
        ruleset_index,
        paths: paths
            .iter()
            .map(|path| (path.clone(), (None, std::ptr::null(), Vec::new())))
            .collect(),
        recent_lines: VecDeque::new(),
        assignment_location: None,
    }));
    let hook_tracker = tracker.clone();
    vm.set_line_observer(
        &vm.lua,
        Some(Box::new(move |line| {
            hook_tracker.borrow_mut().on_line(line)
        })),
    )
    .ok()?;
    let has_loaded = vm.run_main().is_ok();
    vm.set_line_observer(&vm.lua, None).ok()?;
    tracker.borrow().assignment_location.filter(|_| has_loaded)
}

impl ValueTracker {
    fn on_line(&mut self, line: Option<SourceLocation>) {
        for index in 0..self.paths.len() {
            let fingerprint = self.compute_fingerprint(&self.paths[index].0);
            if fingerprint != self.paths[index].1 {
                let assignment_location = self.find_assignment(
                    &self.runtime.modules.borrow(),
                    &self.paths[index].0,
                    &fingerprint,
                );
                self.assignment_location = assignment_location.or(self.assignment_location);
                self.paths[index].1 = fingerprint;
            }
        }
        let modules = self.runtime.modules.borrow();
        // The lines of a built-in part are skipped, so that the error is attributed to its caller.
        self.recent_lines.extend(line.filter(|location| {
            modules.is_user_location(*location)
                || modules.find_loading_script() == Some(location.script)
        }));
        if self.recent_lines.len() > MAX_RECENT_LINES {
            self.recent_lines.pop_front();
        }
    }

    /// Returns the fingerprint of the value at `path`. A missing value is identified by its parent's address.
    fn compute_fingerprint(&self, path: &[Data]) -> ValueFingerprint {
        let mut value: Value = self
            .created_rulesets
            .raw_get(self.ruleset_index + 1)
            .unwrap_or_default();
        for key in path {
            let inner = || {
                value
                    .as_table()?
                    .raw_get::<Value>(key.to_lua(&self.lua).ok()?)
                    .ok()
            };
            match inner().filter(|inner| !inner.is_nil()) {
                Some(inner) => value = inner,
                None => return (None, value.to_pointer(), Vec::new()),
            }
        }
        let items = value
            .as_table()
            .into_iter()
            .flat_map(|table| table.pairs::<Value, Value>().flatten());
        let items = items
            .take(100)
            .map(|(_, item)| Data::from_lua_scalar(&item))
            .collect();
        let scalar = Data::from_lua_scalar(&value);
        let identity = if scalar.is_some() {
            std::ptr::null()
        } else {
            value.to_pointer()
        };
        (scalar, identity, items)
    }

    /// Returns the line that has just run, or an earlier line that contains the value as a literal.
    fn find_assignment(
        &self,
        modules: &Modules,
        path: &[Data],
        (value, ..): &ValueFingerprint,
    ) -> Option<SourceLocation> {
        let last_location = *self.recent_lines.back()?;
        let lines: Vec<&str> = modules.scripts[last_location.script].text.lines().collect();
        let line_has_word =
            |line: usize, word: &str| lines.get(line - 1).is_some_and(|text| has_word(text, word));
        let names = path.iter().rev().filter(|key| matches!(key, Data::Text(_)));
        let names: Vec<String> = names.map(Data::to_string).collect();
        let value = value.as_ref().map(Data::to_string);
        let has_value = |line: &usize| {
            value
                .as_ref()
                .is_some_and(|value| line_has_word(*line, value))
        };
        let has_key_and_value = |line: &usize| {
            has_value(line) && names.first().is_some_and(|name| line_has_word(*line, name))
        };

        let statement = find_statement_lines(&lines, last_location.line);
        // Narrows from the outermost key inwards, since many entries have a `color`.
        let narrow = |from: usize, name: &String| {
            (from..=*statement.end())
                .find(|line| line_has_word(*line, name))
                .unwrap_or(from)
        };
        let by_name = names.iter().rev().fold(*statement.start(), narrow);
        let by_value = (by_name..=*statement.end()).find(has_value);
        let is_named = names
            .first()
            .is_some_and(|name| line_has_word(by_name, name));
        let earlier = self
            .recent_lines
            .iter()
            .rev()
            .filter(|location| location.script == last_location.script)
            .map(|location| location.line);
        let earlier = earlier.filter(|_| !is_named).find(has_key_and_value);
        Some(SourceLocation {
            line: by_value.or(earlier).unwrap_or(by_name),
            ..last_location
        })
    }
}

/// Returns the 1-based line range of the statement that contains `line`, which extends while brackets are open.
fn find_statement_lines(lines: &[&str], line: usize) -> RangeInclusive<usize> {
    let (mut first_line, mut open_bracket_count) = (1, 0);
    for (text, line_number) in lines.iter().zip(1..) {
        let code = text.split("--").next().unwrap_or_default();
        open_bracket_count +=
            code.matches(['{', '[']).count() as isize - code.matches(['}', ']']).count() as isize;
        if open_bracket_count <= 0 {
            if line_number >= line {
                return first_line..=line_number;
            }
            first_line = line_number + 1;
            open_bracket_count = 0;
        }
    }
    line..=line
}
