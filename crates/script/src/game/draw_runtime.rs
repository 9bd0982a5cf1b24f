//! Runs the drawing functions in a separate Lua state. There, `game` exposes a copy of the engine, and read-only
//! proxies (`mirror.lua`) of the real game's tables.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use mlua::{Function, Lua, Table, Value};

use super::Game;
use super::context::{DRAWING_SCOPE, SharedContext};
use crate::drawing::{DrawContext, parse_panel_box};
use crate::ruleset::Ruleset;
use crate::vm::{effort, run_host_script};
use crate::{Data, Drawing, PanelDrawing, ScriptError};

/// The limit on one call of a drawing function, in units of effort. A higher cost would slow every frame.
const MAX_WORK: u64 = 20_000_000;

pub(super) struct DrawRuntime {
    ruleset: Ruleset,
    context: Rc<SharedContext>,
    draw_context: DrawContext,
    draw_functions: Vec<DrawFunction>,
    /// Creates the read-only proxy of one of `source_tables`, given its index and its name for error messages.
    create_proxy: Function,
    /// The real game's tables that have been accessed during this frame.
    source_tables: Rc<RefCell<Vec<Table>>>,
}

struct DrawFunction {
    function: Function,
    panel: Option<PanelDrawing>,
    /// Set once the function has exceeded `MAX_WORK`, after which it is no longer called.
    disabling_error: OnceCell<ScriptError>,
}

impl Game {
    /// Returns what the rules draw for the current state. Costs nothing if the rules have no drawing function.
    pub fn run_draw_functions(&self) -> Drawing {
        if self.ruleset.drawings.is_empty() {
            return Drawing::default();
        }
        let draw = || {
            let draw_runtime = self
                .draw_runtime
                .get_or_init(|| self.create_draw_runtime())
                .as_ref()
                .map_err(ScriptError::clone)?;
            let save = self.context.get_save_table(self.lua());
            draw_runtime.draw(
                &self.context,
                save.map_err(|error| self.ruleset.vm.convert_host_error(&error))?,
            )
        };
        draw().unwrap_or_else(|script_error| Drawing {
            error: Some(script_error),
            ..Drawing::default()
        })
    }

    fn create_draw_runtime(&self) -> Result<Box<DrawRuntime>, ScriptError> {
        let Self {
            ruleset, context, ..
        } = self.fork()?;
        let runtime = ruleset.vm.runtime.clone();
        DrawRuntime::new(ruleset, context)
            .map(Box::new)
            .map_err(|error| runtime.convert_host_error(&error))
    }
}

impl DrawRuntime {
    /// Creates the runtime. `ruleset` and `context` must belong to a fork, not to the game that is drawn.
    pub(super) fn new(ruleset: Ruleset, context: Rc<SharedContext>) -> mlua::Result<Self> {
        let lua = &ruleset.vm.lua;
        let parse_draw_function = |entry: mlua::Result<Table>| {
            let registration: Table = entry?.get("value")?;
            let panel = registration
                .get::<Option<Value>>("box")?
                .map(parse_panel_box)
                .transpose()?;
            Ok(DrawFunction {
                function: registration.get("paint")?,
                panel,
                disabling_error: OnceCell::new(),
            })
        };
        let draw_functions = ruleset
            .drawings
            .sequence_values()
            .map(parse_draw_function)
            .collect::<mlua::Result<_>>()?;
        let source_tables = Rc::new(RefCell::new(Vec::new()));
        let shared_tables = source_tables.clone();
        let read_table =
            move |lua: &Lua, index| copy_table_shallow(lua, &mut shared_tables.borrow_mut(), index);
        let create_proxy = run_host_script(
            lua,
            include_str!("../../lua/mirror.lua"),
            lua.create_function(read_table)?,
        )?;
        context.dispatch.active_decision.set(Some(DRAWING_SCOPE));
        let draw_context = DrawContext::new(lua, &ruleset.rules)?;
        Ok(Self {
            ruleset,
            context,
            draw_context,
            draw_functions,
            create_proxy,
            source_tables,
        })
    }

    pub(super) fn draw(&self, source: &SharedContext, save: Table) -> Result<Drawing, ScriptError> {
        *self.context.host_state.borrow_mut() = source.host_state.borrow().clone();
        *self.source_tables.borrow_mut() = vec![source.state(), save];
        self.context.reset_budget();
        for (index, name) in ["state", "save"].into_iter().enumerate() {
            let proxy = self
                .create_proxy
                .call::<Table>((index, format!("game.{name}")));
            let set_result = proxy.and_then(|proxy| self.context.members.raw_set(name, proxy));
            set_result.map_err(|error| self.ruleset.vm.convert_host_error(&error))?;
        }
        self.draw_context.begin_frame();
        let mut drawing = Drawing::default();
        for draw_function in &self.draw_functions {
            let result = self.run_draw_function(draw_function);
            drawing.error = drawing.error.or(result.err());
            let commands = self.draw_context.take_commands();
            match &draw_function.panel {
                Some(panel) => drawing.panels.push(PanelDrawing {
                    commands,
                    ..panel.clone()
                }),
                None => drawing.commands.extend(commands),
            }
        }
        self.source_tables.borrow_mut().clear();
        Ok(drawing)
    }

    fn run_draw_function(&self, draw_function: &DrawFunction) -> Result<(), ScriptError> {
        if let Some(error) = draw_function.disabling_error.get() {
            return Err(error.clone());
        }
        let vm = &self.ruleset.vm;
        self.context.reset_budget();
        let work_before = vm.budget.total_work();
        let result = vm.call::<Value>(
            &vm.lua,
            &draw_function.function,
            (&self.context.game, &self.draw_context.table),
        );
        if vm.budget.total_work() - work_before <= MAX_WORK {
            return result.map(drop);
        }
        let create_limit_error = || {
            let millions = MAX_WORK / 1_000_000;
            let message = format!(
                "this drawing function is too slow: the limit is {millions} million units of effort a frame"
            );
            let modules = vm.modules.borrow();
            modules.diagnose_error(
                &message,
                modules.locate_function(&draw_function.function).as_slice(),
            )
        };
        Err(draw_function
            .disabling_error
            .get_or_init(|| result.err().unwrap_or_else(create_limit_error))
            .clone())
    }
}

/// Copies one level of `source_tables[index]`. Returns its scalar entries, and the index of each nested table by key.
fn copy_table_shallow(
    lua: &Lua,
    source_tables: &mut Vec<Table>,
    index: usize,
) -> mlua::Result<(Table, Table)> {
    let create_stale_error =
        || mlua::Error::runtime("this table of the game is from an earlier frame");
    let source_table = source_tables
        .get(index)
        .ok_or_else(create_stale_error)?
        .clone();
    if let Some(fill) = source_table
        .metatable()
        .and_then(|metatable| metatable.raw_get::<Function>("__fill").ok())
    {
        fill.call::<()>(&source_table)?;
    }
    let (values, tables) = (lua.create_table()?, lua.create_table()?);
    source_table.for_each(|key: Value, value: Value| {
        effort::add_units(2 * effort::PER_VALUE);
        let Some(key) = Data::from_lua_scalar(&key) else {
            return Ok(());
        };
        if let Value::Table(inner) = value {
            source_tables.push(inner);
            return tables.raw_set(key.to_lua(lua)?, source_tables.len() - 1);
        }
        values.raw_set(
            key.to_lua(lua)?,
            Data::from_lua_scalar(&value)
                .unwrap_or_default()
                .to_lua(lua)?,
        )
    })?;
    Ok((values, tables))
}
