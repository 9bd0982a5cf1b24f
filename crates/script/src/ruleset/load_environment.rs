//! Creates the environment in which a ruleset loads: a sandbox with the `luamino` module, before any script has run.

use std::sync::Arc;

use luamino_engine::{Event, GREY_TILE, Settings, format_unknown_name};
use mlua::{Function, Lua, Table, Value};

use crate::drawing::parse_panel_box;
use crate::parse::{SETTINGS, ValueNode, parse_option, parse_panel_entry, parse_shapes};
use crate::vm::{Limits, SourceLocation, Vm, effort, run_host_script, without_memory_limit};
use crate::{Data, LoadOptions, ScriptError, Sources};

pub(crate) struct LoadEnvironment {
    pub vm: Vm,
    /// The list of tables that have been passed to `luamino.ruleset`.
    pub created_rulesets: Table,
    /// Finalises one of those tables, and returns what was registered through its methods.
    pub finalize_rules: Function,
}

impl LoadEnvironment {
    pub(crate) fn new(
        sources: Arc<dyn Sources>,
        load_options: &LoadOptions,
    ) -> Result<Self, ScriptError> {
        let vm = Vm::new(
            sources,
            load_options,
            Limits::for_rules(load_options.edition),
        )?;
        let install = || {
            let parts = |lua: &Lua, ()| {
                run_host_script::<Function>(lua, include_str!("../../lua/parts.lua"), ())
            };
            let parts = vm.lua.create_function(parts)?;
            let functions = create_module_functions(&vm)?;
            let options: Table =
                run_host_script(&vm.lua, include_str!("../../lua/options.lua"), &functions)?;
            let arguments = (functions, &vm.sandbox, parts, options);
            let module: Table =
                run_host_script(&vm.lua, include_str!("../../lua/luamino.lua"), arguments)?;
            Ok((module.get("made")?, module.get("seal")?))
        };
        let (created_rulesets, finalize_rules) = without_memory_limit(&vm.lua, install)
            .map_err(|error| vm.convert_host_error(&error))?;
        Ok(Self {
            vm,
            created_rulesets,
            finalize_rules,
        })
    }
}

fn create_module_functions(vm: &Vm) -> mlua::Result<Table> {
    let lua = &vm.lua;
    let defaults = lua.create_table()?;
    for setting in SETTINGS {
        defaults.set(
            setting.name,
            (setting.get)(&Settings::default()).to_lua(lua)?,
        )?;
    }
    let check_event = |_: &Lua, event: Value| {
        let name = ValueNode::from_root("the event's name", event).parse_string()?;
        if name.contains(':') || Event::NAMES.contains(&name.as_str()) {
            return Ok(());
        }
        Err(mlua::Error::runtime(format_unknown_name(
            "event",
            &name,
            Event::NAMES,
        )))
    };
    let check_setting = |_: &Lua, (name, value): (Value, Value)| {
        let settings_by_name: Vec<_> = SETTINGS
            .iter()
            .map(|setting| (setting.name, setting))
            .collect();
        let setting =
            ValueNode::from_root("the setting", name).parse_enum("setting", &settings_by_name)?;
        Ok((setting.set)(
            &mut Settings::default(),
            &ValueNode::from_root(setting.name, value),
        )?)
    };
    let check_panel_entry = |_: &Lua, (key, entry)| Ok(parse_panel_entry(key, entry).map(drop)?);
    let unknown = |_: &Lua, (kind, name, known): (String, String, Vec<String>)| {
        Ok(format_unknown_name(&kind, &name, known))
    };
    let functions = lua.create_table()?;
    functions.set("default_settings", defaults)?;
    functions.set("check_event", lua.create_function(check_event)?)?;
    functions.set("check_setting", lua.create_function(check_setting)?)?;
    functions.set("check_panel_entry", lua.create_function(check_panel_entry)?)?;
    functions.set("unknown", lua.create_function(unknown)?)?;
    functions.set(
        "check_box",
        lua.create_function(|_, value| Ok(parse_panel_box(value).map(drop)?))?,
    )?;
    functions.set("cells", lua.create_function(get_piece_cells)?)?;
    add_option_functions(vm, &functions)?;
    Ok(functions)
}

fn add_option_functions(vm: &Vm, functions: &Table) -> mlua::Result<()> {
    let runtime = vm.runtime.clone();
    let option_values = move |lua: &Lua, (name, entry)| {
        let option = parse_option(name, entry, &runtime.options)?;
        Ok((
            Data::from(&option.value).to_lua(lua)?,
            Data::from(&option.default).to_lua(lua)?,
        ))
    };
    let runtime = vm.runtime.clone();
    let running_line = move |lua: &Lua, ()| {
        let modules = runtime.modules.borrow();
        let location = modules
            .find_innermost_line(lua)
            .unwrap_or_else(|| modules.find_last_code_line(0));
        Ok((location.script, location.line))
    };
    let runtime = vm.runtime.clone();
    let fail_at = move |_: &Lua, (script, line, message): (usize, usize, String)| {
        let error = runtime
            .modules
            .borrow()
            .create_error_at(SourceLocation { script, line }, &message);
        Err::<(), _>(runtime.abort(error))
    };
    functions.set("option_values", vm.lua.create_function(option_values)?)?;
    functions.set("running_line", vm.lua.create_function(running_line)?)?;
    functions.set("fail_at", vm.lua.create_function(fail_at)?)
}

/// Implements `luamino.cells`.
fn get_piece_cells(
    lua: &Lua,
    (piece, rotation): (Value, Value),
) -> mlua::Result<(Table, i32, i32)> {
    let piece = ValueNode::from_root("luamino.cells: the piece", piece);
    piece.expect_table()?;
    let rotation = ValueNode::from_root("luamino.cells: the rotation", rotation);
    let rotation = rotation
        .parse_optional(|turns| turns.parse_integer::<i64>(i64::MIN..=i64::MAX))?
        .unwrap_or(0);
    let kind = parse_shapes(&piece, "", GREY_TILE, |picture| picture.parse_picture())?;
    let cells = lua.create_table()?;
    for cell in kind.cells_in_box(rotation.rem_euclid(4) as u8) {
        effort::add_units(10 * effort::PER_VALUE);
        let table = lua.create_table_from([("x", cell.x), ("y", cell.y)])?;
        table.raw_set("tile", cell.tile)?;
        cells.raw_push(table)?;
    }
    let (width, height) = kind.box_size();
    Ok((cells, width, height))
}
