//! Implements the Lua methods of `game.field`.

use std::rc::Rc;

use luamino_engine::{Collapse, is_fumen, parse_fumen};
use mlua::{Lua, Table, Value};

use super::callbacks::pack_cells;
use super::context::SharedContext;
use super::methods::Access::{Read, Write};
use super::methods::{MethodRegistry, install_proxy_metatable};
use super::properties::create_unknown_member_error;
use crate::Data;
use crate::parse::ValueNode;
use crate::vm::effort;

pub(super) fn create_field_table(lua: &Lua, context: &Rc<SharedContext>) -> mlua::Result<Table> {
    let (owner, members) = (lua.create_table()?, lua.create_table()?);
    let rules = context.engine().rules().clone();
    members.raw_set("width", rules.width)?;
    members.raw_set("height", rules.height)?;
    members.raw_set("buffer", rules.buffer)?;
    let methods = MethodRegistry {
        lua,
        context,
        owner_name: "game.field",
        owner: &owner,
        members: &members,
    };
    add_query_methods(&methods)?;
    add_mutating_methods(&methods)?;

    let known_members = members.clone();
    let read = move |_: &Lua, (_, key): (Value, Value)| {
        Err::<(), _>(create_unknown_member_error(
            "game.field",
            &key,
            &known_members,
            &[],
        ))
    };
    let write = |_: &Lua, ()| {
        Err::<(), _>(mlua::Error::runtime(
            "game.field cannot be written to; use its methods, such as game.field:set(x, y, tile)",
        ))
    };
    install_proxy_metatable(
        lua,
        &owner,
        &members,
        lua.create_function(read)?,
        lua.create_function(write)?,
    )?;
    Ok(owner)
}

/// Adds the effort of `pass_count` passes over every cell of the stack.
fn charge_field_passes(context: &SharedContext, pass_count: usize) {
    let engine = context.engine();
    let cell_count = engine.rules().width * (engine.field().grid().stack_height() + 4);
    effort::add_units(pass_count * effort::PER_CELL * cell_count as usize);
}

fn add_query_methods(field: &MethodRegistry) -> mlua::Result<()> {
    field.add("get", ["x", "y"], Read, |context, _, [x, y]| {
        Ok(context
            .engine()
            .field()
            .get(x.parse_distance()?, y.parse_distance()?))
    })?;
    field.add("data", ["x", "y"], Read, |context, lua, [x, y]| {
        let data = context
            .engine()
            .field()
            .data(x.parse_distance()?, y.parse_distance()?)
            .map(Data::from);
        data.unwrap_or_default().to_lua(lua)
    })?;
    field.add("is_empty", [], Read, |context, _, []| {
        Ok(context.engine().field().grid().is_empty())
    })?;
    field.add("column_height", ["x"], Read, |context, _, [x]| {
        let engine = context.engine();
        let x: i32 = x.parse_integer(1..=engine.rules().width.into())?;
        Ok(engine.field().grid().column_height(x - 1))
    })?;
    field.add("full_rows", [], Read, |context, _, []| {
        let rows = context.engine().select_full_rows().rows;
        Ok((1..=u64::BITS)
            .filter(|y| rows >> (y - 1) & 1 == 1)
            .collect::<Vec<_>>())
    })?;
    field.add("picture", [], Read, |context, _, []| {
        charge_field_passes(context, 1);
        Ok(context.engine().field().to_picture_rows().join("\n"))
    })?;
    field.add("groups", ["least"], Read, |context, lua, [min_size]| {
        let min_size = min_size
            .parse_optional(|min_size| min_size.parse_integer(0..=i32::MAX.into()))?
            .unwrap_or(1);
        charge_field_passes(context, 4);
        let rules = context.engine().rules().clone();
        let groups = context.engine().field().find_groups(&rules);
        let list = lua.create_table()?;
        for cells in groups.into_iter().filter(|cells| cells.len() >= min_size) {
            effort::add_units(10 * effort::PER_VALUE);
            let group =
                lua.create_table_from([("tile", rules.get_matching_tile(cells[0].tile))])?;
            group.raw_set(
                "cells",
                context
                    .callbacks
                    .unpack_cells
                    .call::<Table>(pack_cells(cells.into_iter()))?,
            )?;
            list.raw_push(group)?;
        }
        Ok(list)
    })
}

fn add_mutating_methods(field: &MethodRegistry) -> mlua::Result<()> {
    field.add(
        "set",
        ["x", "y", "tile"],
        Write,
        |context, _, [x, y, tile]| {
            let (x, y, tile) = (
                x.parse_distance()?,
                y.parse_distance()?,
                tile.parse_optional(ValueNode::parse_char)?,
            );
            let result = context.engine_mut().set_cell(x, y, tile);
            result.map_err(|reason| mlua::Error::runtime(format!("game.field:set: {reason}")))
        },
    )?;
    field.add(
        "set_data",
        ["x", "y", "value"],
        Write,
        |context, _, [x, y, value]| {
            let result = context.engine_mut().set_cell_data(
                x.parse_distance()?,
                y.parse_distance()?,
                value.parse_optional(ValueNode::parse_scalar)?,
            );
            result.map_err(|reason| mlua::Error::runtime(format!("game.field:set_data: {reason}")))
        },
    )?;
    field.add("clear", [], Write, |context, _, []| {
        context.engine_mut().clear_field();
        Ok(())
    })?;
    field.add("load", ["picture"], Write, |context, _, [picture]| {
        charge_field_passes(context, 2);
        let text = picture
            .value
            .is_string()
            .then(|| picture.parse_string())
            .transpose()?;
        let field = match text {
            Some(text) if is_fumen(&text) => {
                picture.add_context(parse_fumen(&text, context.engine().rules()))?
            }
            _ => picture.parse_picture()?,
        };
        Ok(picture.add_context(context.engine_mut().load_field(&field))?)
    })?;
    field.add("push", ["picture"], Write, |context, _, [picture]| {
        charge_field_passes(context, 1);
        Ok(picture.add_context(context.engine_mut().push_rows(&picture.parse_picture()?))?)
    })?;
    field.add("remove_rows", ["rows"], Write, |context, _, [rows]| {
        let rows = rows.parse_row_mask(context.engine().rules())?;
        context.engine_mut().remove_rows(rows);
        Ok(())
    })?;
    field.add("collapse", ["mode"], Write, |context, _, [mode]| {
        let mode = mode.parse_optional(|mode| mode.parse_enum("collapse", Collapse::NAMED))?;
        let mode = mode.unwrap_or(context.engine().settings().collapse);
        charge_field_passes(context, 4);
        context.engine_mut().collapse_stack(mode);
        Ok(())
    })
}
