//! Implements the fields of `game`, which are read from and written to the engine on each access.

use std::rc::Rc;

use luamino_engine::{QueuedPiece, Rules, format_unknown_name};
use mlua::{Either, IntoLua, Lua, Table, Value};

use super::callbacks::get_piece_arguments;
use super::context::SharedContext;
use super::methods::install_proxy_metatable;
use crate::Data;
use crate::parse::{SETTINGS, Setting, ValueNode};
use crate::vm::effort;

const PROPERTIES: [&str; 15] = [
    "score", "held", "can_hold", "tick", "lines", "placed", "over", "result", "queue", "piece",
    "save", "options", "seat", "seats", "rivals",
];

pub(super) fn install_properties(lua: &Lua, context: &Rc<SharedContext>) -> mlua::Result<()> {
    let (read_context, write_context) = (context.clone(), context.clone());
    // `bool` and `String` are read directly from the Lua stack, whereas each `Value` allocates a reference.
    let read = move |lua: &Lua, (_, key): (bool, Either<String, Value>)| match key {
        Either::Left(name) => read_context.get_property(lua, &name),
        Either::Right(other) => Err(read_context.create_unknown_field_error(&other)),
    };
    let write = move |_: &Lua, (_, key, value): (bool, Value, Value)| {
        write_context.set_property(&key, value)
    };
    install_proxy_metatable(
        lua,
        &context.game,
        &context.members,
        lua.create_function(read)?,
        lua.create_function(write)?,
    )
}

pub(super) fn create_unknown_member_error(
    owner: &str,
    key: &Value,
    members: &Table,
    extra_names: &[&str],
) -> mlua::Error {
    let names = members
        .pairs::<String, Value>()
        .flatten()
        .map(|(name, _)| name);
    let mut names: Vec<String> = names
        .chain(extra_names.iter().map(|name| name.to_string()))
        .collect();
    names.sort();
    let key =
        Data::from_lua_scalar(key).map_or_else(|| key.type_name().into(), |key| key.to_string());
    mlua::Error::runtime(format_unknown_name(
        &format!("field of {owner}"),
        &key,
        names,
    ))
}

fn find_setting(name: &[u8]) -> Option<&'static Setting> {
    SETTINGS
        .iter()
        .find(|setting| setting.name.as_bytes() == name)
}

fn create_queued_piece_table(
    lua: &Lua,
    rules: &Rules,
    queued_piece: &QueuedPiece,
) -> mlua::Result<Table> {
    effort::add_units(5 * effort::PER_VALUE);
    let table = lua.create_table_from([("name", rules.pieces[queued_piece.kind].name.as_str())])?;
    table.raw_set(
        "tiles",
        queued_piece
            .tiles
            .as_ref()
            .map(|tiles| String::from_iter(tiles.iter())),
    )?;
    Ok(table)
}

impl SharedContext {
    fn get_property(&self, lua: &Lua, name: &str) -> mlua::Result<Value> {
        let engine = self.engine();
        let rules = engine.rules();
        match name.as_bytes() {
            b"score" => engine.score.into_lua(lua),
            b"tick" => engine.ticks().into_lua(lua),
            b"lines" => engine.lines().into_lua(lua),
            b"placed" => engine.placed_count().into_lua(lua),
            b"over" => engine.outcome().is_some().into_lua(lua),
            b"result" => engine.outcome().map(|outcome| outcome.name()).into_lua(lua),
            b"save" => self.get_save_table(lua).map(Value::Table),
            b"options" => self.host_state.borrow().initial_values.options.to_lua(lua),
            b"seat" => (self.host_state.borrow().seat_info.seat + 1).into_lua(lua),
            b"seats" => self.host_state.borrow().seat_info.seat_count.into_lua(lua),
            b"rivals" => {
                let rivals = self.host_state.borrow().seat_info.iter_rivals();
                Vec::from_iter(rivals.map(|seat| seat + 1)).into_lua(lua)
            }
            b"can_hold" => engine.can_hold.into_lua(lua),
            b"held" => engine
                .held
                .as_ref()
                .map(|queued_piece| create_queued_piece_table(lua, rules, queued_piece))
                .transpose()?
                .into_lua(lua),
            b"queue" => {
                let previews = engine
                    .previews()
                    .map(|queued_piece| create_queued_piece_table(lua, rules, queued_piece));
                previews.collect::<mlua::Result<Vec<_>>>()?.into_lua(lua)
            }
            b"piece" => {
                effort::add_units(15 * effort::PER_VALUE);
                let build = |piece| {
                    self.callbacks
                        .new_piece
                        .call(get_piece_arguments(&self.strings, rules, piece))
                };
                engine.piece().map_or(Ok(Value::Nil), build)
            }
            other => match find_setting(other) {
                Some(setting) => (setting.get)(engine.settings()).to_lua(lua),
                None => Err(self.create_unknown_field_error(&name.into_lua(lua)?)),
            },
        }
    }

    fn set_property(&self, key: &Value, value: Value) -> mlua::Result<()> {
        let name = key.as_string().and_then(|name| name.to_str().ok());
        let name = name.ok_or_else(|| self.create_unknown_field_error(key))?;
        let game = ValueNode::from_root("game", Value::Nil);
        let node = game.child(&name, value);
        if name == "state" || name == "save" {
            self.reject_in_drawing("writing to the game")?;
            self.members.raw_set(&*name, node.expect_table()?)?;
            self.is_save_in_lua
                .update(|is_in_lua| is_in_lua || name == "save");
            return Ok(());
        }
        self.reject_in_decision("writing to the game")?;
        let mut engine = self.engine_mut();
        match &*name {
            "score" => engine.score = node.parse_integer(i64::MIN..=i64::MAX)?,
            "can_hold" => engine.can_hold = node.parse_boolean()?,
            "held" => {
                engine.held = node.parse_optional(|held| held.parse_queued_piece(engine.rules()))?
            }
            name if let Some(setting) = find_setting(name.as_bytes()) => {
                let mut settings = *engine.settings();
                (setting.set)(&mut settings, &node)?;
                engine.set_settings(settings);
            }
            name if PROPERTIES.contains(&name)
                || self.members.raw_get::<Value>(name)? != Value::Nil =>
            {
                return Err(node.create_error(" can only be read").into());
            }
            _ => return Err(self.create_unknown_field_error(key)),
        }
        Ok(())
    }

    #[cold]
    fn create_unknown_field_error(&self, key: &Value) -> mlua::Error {
        if let (Ok(true), Some(name)) = (
            self.state()
                .raw_get(key)
                .map(|value: Value| !value.is_nil()),
            Data::from_lua_scalar(key),
        ) {
            return mlua::Error::runtime(format!(
                "unknown field of game \"{name}\"; did you mean game.state.{name}?"
            ));
        }
        let extra_names: Vec<&str> = SETTINGS
            .iter()
            .map(|setting| setting.name)
            .chain(PROPERTIES)
            .collect();
        create_unknown_member_error("game", key, &self.members, &extra_names)
    }
}
