//! Converts a game's draw commands to the Lua tables that `game:drawn()` returns.

use mlua::{Lua, Table};

use crate::{DrawShape, Drawing, ScriptDrawCommand};

pub(super) fn drawing_to_lua(lua: &Lua, drawing: &Drawing) -> mlua::Result<Table> {
    if let Some(error) = &drawing.error {
        return Err(mlua::Error::runtime(format!("the drawing failed\n{error}")));
    }
    let list = lua.create_table()?;
    for command in &drawing.commands {
        list.raw_push(command_to_lua(lua, command)?)?;
    }
    for panel in &drawing.panels {
        for command in &panel.commands {
            let shape = command_to_lua(lua, command)?;
            shape.set("box", panel.label.as_str())?;
            list.raw_push(shape)?;
        }
    }
    Ok(list)
}

/// Converts `number` through its shortest decimal form, so that a script that drew at 0.1 reads back 0.1.
fn widen_decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

fn command_to_lua(lua: &Lua, command: &ScriptDrawCommand) -> mlua::Result<Table> {
    let (name, from, to, detail) = match &command.shape {
        DrawShape::Cell(center, tile) => (
            "cell",
            center,
            None,
            tile.map(|tile| ("tile", tile.to_string())),
        ),
        DrawShape::Rect(from, to) => ("rect", from, Some(to), None),
        DrawShape::Line(from, to) => ("line", from, Some(to), None),
        DrawShape::Text(center, text, _) => ("text", center, None, Some(("text", text.clone()))),
        DrawShape::Image(center, file) => ("image", center, None, Some(("file", file.clone()))),
    };
    let format_color = |[red, green, blue, alpha]: [u8; 4]| match alpha {
        u8::MAX => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"),
    };
    let table = lua.create_table_from(detail)?;
    table.set("shape", name)?;
    table.set("x", widen_decimal(from.0))?;
    table.set("y", widen_decimal(from.1))?;
    table.set("x2", to.map(|to| widen_decimal(to.0)))?;
    table.set("y2", to.map(|to| widen_decimal(to.1)))?;
    table.set("color", command.fill.map(format_color))?;
    table.set("outline", command.outline.map(format_color))?;
    table.set("size", command.size.map(widen_decimal))?;
    table.set("under", command.is_under.then_some(true))?;
    Ok(table)
}
