//! Implements `game.palette`: the colour of each tile, which a handler may change.

use std::rc::Rc;

use mlua::{Lua, Table, Value};

use super::context::SharedContext;
use super::methods::install_proxy_metatable;
use crate::parse::{ParseResult, ValueNode};

pub(super) fn create_palette_table(lua: &Lua, context: &Rc<SharedContext>) -> mlua::Result<Table> {
    let (read_context, write_context) = (context.clone(), context.clone());
    let read = move |_: &Lua, (_, key): (Value, Value)| {
        let [red, green, blue] = read_context
            .engine()
            .tile_color(parse_tile_key(&read_context, key)?);
        Ok(format!("#{red:02x}{green:02x}{blue:02x}"))
    };
    let write = move |_: &Lua, (_, key, color): (Value, Value, Value)| {
        write_context.reject_in_decision("game.palette")?;
        let tile = parse_tile_key(&write_context, key)?;
        let color = ValueNode::from_root(&format!("game.palette.{tile}"), color)
            .parse_optional(ValueNode::parse_color)?;
        let palette = &mut write_context.engine_mut().theme.palette;
        match color {
            Some(color) => palette.insert(tile, color),
            None => palette.remove(&tile),
        };
        Ok(())
    };
    let palette = lua.create_table()?;
    install_proxy_metatable(
        lua,
        &palette,
        &lua.create_table()?,
        lua.create_function(read)?,
        lua.create_function(write)?,
    )?;
    Ok(palette)
}

fn parse_tile_key(context: &SharedContext, key: Value) -> ParseResult<char> {
    let key = ValueNode::from_root("a key of game.palette", key);
    key.add_context(context.engine().rules().validate_tile(key.parse_char()?))
}
