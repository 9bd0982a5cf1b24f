//! Implements the `draw` table that is passed to drawing functions. Each method appends one command to a buffer.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use luamino_engine::{Rules, format_unknown_name};
use mlua::{Lua, LuaString, Table, Value};

use super::commands::{Align, DrawShape, PanelDrawing, Point, Rgba, ScriptDrawCommand};
use crate::parse::{ParseResult, ValueNode};

const MAX_COMMANDS: usize = 5_000;
const MAX_BOX_SIDE: f64 = 64.0;
/// The maximum magnitude of a coordinate or a size, in cells.
const MAX_COORDINATE: f64 = 1_000.0;
const WHITE: Rgba = [255; 4];
const STYLE_KEYS: [&str; 6] = ["color", "outline", "under", "size", "tile", "align"];
const ALIGNS: [(&str, Align); 4] = [
    ("left", Align::Left),
    ("centre", Align::Centre),
    ("center", Align::Centre),
    ("right", Align::Right),
];

pub(crate) struct DrawContext {
    pub table: Table,
    buffer: Rc<RefCell<CommandBuffer>>,
}

#[derive(Default)]
struct CommandBuffer {
    commands: Vec<ScriptDrawCommand>,
    /// The number of this frame's commands that `take_commands` has already removed.
    taken_count: usize,
}

#[derive(Default)]
struct Style {
    color: Option<Rgba>,
    outline: Outline,
    is_under: bool,
    size: Option<f32>,
    tile: Option<char>,
    align: Align,
}

#[derive(Default)]
enum Outline {
    #[default]
    None,
    StyleColor,
    Color(Rgba),
}

/// Parses the arguments of a `draw` method, except the style.
type ShapeParser<const N: usize> = fn(&[ValueNode; N], &Style) -> ParseResult<DrawShape>;

impl DrawContext {
    pub(crate) fn new(lua: &Lua, rules: &Arc<Rules>) -> mlua::Result<Self> {
        let context = Self {
            table: lua.create_table()?,
            buffer: Rc::default(),
        };
        context.add_method(lua, rules, "cell", ["x", "y"], |[x, y], style| {
            Ok(DrawShape::Cell(parse_point(x, y)?, style.tile))
        })?;
        context.add_method(
            lua,
            rules,
            "rect",
            ["x1", "y1", "x2", "y2"],
            |[x1, y1, x2, y2], _| Ok(DrawShape::Rect(parse_point(x1, y1)?, parse_point(x2, y2)?)),
        )?;
        context.add_method(
            lua,
            rules,
            "line",
            ["x1", "y1", "x2", "y2"],
            |[x1, y1, x2, y2], _| Ok(DrawShape::Line(parse_point(x1, y1)?, parse_point(x2, y2)?)),
        )?;
        context.add_method(
            lua,
            rules,
            "text",
            ["x", "y", "text"],
            |[x, y, text], style| {
                Ok(DrawShape::Text(
                    parse_point(x, y)?,
                    text.parse_label()?,
                    style.align,
                ))
            },
        )?;
        context.add_method(
            lua,
            rules,
            "image",
            ["x", "y", "file"],
            |[x, y, file], _| {
                Ok(DrawShape::Image(
                    parse_point(x, y)?,
                    file.parse_asset_path()?,
                ))
            },
        )?;
        Ok(context)
    }

    pub(crate) fn begin_frame(&self) {
        self.buffer.take();
    }

    /// Removes and returns the commands added since the last call.
    pub(crate) fn take_commands(&self) -> Vec<ScriptDrawCommand> {
        let mut buffer = self.buffer.borrow_mut();
        buffer.taken_count += buffer.commands.len();
        std::mem::take(&mut buffer.commands)
    }

    fn add_method<const N: usize>(
        &self,
        lua: &Lua,
        rules: &Arc<Rules>,
        name: &str,
        parameters: [&str; N],
        parse_shape: ShapeParser<N>,
    ) -> mlua::Result<()> {
        let method_name = format!("draw:{name}");
        let parameters = parameters.map(|parameter| format!("{method_name}: {parameter}"));
        let style_name = format!("{method_name}: style");
        let (owner, buffer, rules) = (self.table.to_pointer(), self.buffer.clone(), rules.clone());
        let method =
            move |_: &Lua, (this, a, b, c, d, e): (Value, Value, Value, Value, Value, Value)| {
                if this.to_pointer() != owner {
                    return Err(mlua::Error::runtime(format!(
                        "write {method_name}(...) with a colon, not a dot"
                    )));
                }
                let mut values = [a, b, c, d, e].into_iter();
                let mut next_argument =
                    |name| ValueNode::from_root(name, values.next().unwrap_or_default());
                let arguments = parameters.each_ref().map(|name| next_argument(name));
                let style = parse_style(&next_argument(&style_name), &rules)?;
                let mut buffer = buffer.borrow_mut();
                if buffer.taken_count + buffer.commands.len() >= MAX_COMMANDS {
                    return Err(mlua::Error::runtime(format!(
                        "too much is drawn: the limit is {MAX_COMMANDS} shapes a frame"
                    )));
                }
                buffer
                    .commands
                    .push(style.create_command(parse_shape(&arguments, &style)?));
                Ok(())
            };
        self.table.raw_set(name, lua.create_function(method)?)
    }
}

impl Style {
    fn create_command(&self, shape: DrawShape) -> ScriptDrawCommand {
        let color = Some(self.color.unwrap_or(WHITE));
        let (fill, outline) = match self.outline {
            Outline::None => (color, None),
            Outline::StyleColor => (None, color),
            Outline::Color(outline)
                if matches!(shape, DrawShape::Cell(_, None) | DrawShape::Rect(..)) =>
            {
                (self.color, Some(outline))
            }
            Outline::Color(outline) => (color, Some(outline)),
        };
        ScriptDrawCommand {
            shape,
            fill,
            outline,
            is_under: self.is_under,
            size: self.size,
        }
    }
}

fn parse_point(x: &ValueNode, y: &ValueNode) -> ParseResult<Point> {
    let parse_coordinate =
        |node: &ValueNode| Ok(node.parse_number(-MAX_COORDINATE..=MAX_COORDINATE)? as f32);
    Ok((parse_coordinate(x)?, parse_coordinate(y)?))
}

/// Parses a style table. Iterates over only the keys that are present, as one frame may parse thousands of styles.
fn parse_style(node: &ValueNode, rules: &Rules) -> mlua::Result<Style> {
    let mut style = Style::default();
    let table = match &node.value {
        Value::Nil => return Ok(style),
        Value::Table(table) => table,
        _ => {
            return Err(node
                .create_type_error("a table such as { color = \"#ff8800\" }")
                .into());
        }
    };
    table.for_each(|key: LuaString, value: Value| {
        let key = key.to_str()?;
        let entry = node.child(&key, value);
        match &*key {
            "color" => style.color = Some(entry.parse_color_with_alpha()?),
            "outline" => {
                style.outline = match entry.value {
                    Value::Boolean(false) => Outline::None,
                    Value::Boolean(true) => Outline::StyleColor,
                    _ => Outline::Color(entry.parse_color_with_alpha()?),
                }
            }
            "under" => style.is_under = entry.parse_boolean()?,
            "size" => style.size = Some(entry.parse_number(0.0..=MAX_COORDINATE)? as f32),
            "tile" => {
                style.tile = Some(entry.add_context(rules.validate_tile(entry.parse_char()?))?)
            }
            "align" => style.align = entry.parse_enum("alignment", &ALIGNS)?,
            other => node.add_context(Err(format_unknown_name("key", other, STYLE_KEYS)))?,
        }
        Ok(())
    })?;
    Ok(style)
}

/// Parses the third argument of `rules:draw`.
pub(crate) fn parse_panel_box(value: Value) -> ParseResult<PanelDrawing> {
    let node = ValueNode::from_root("the box", value);
    node.check_keys("box setting", &["label", "width", "height"])?;
    let parse_side = |name| Ok(node.get(name).parse_number(1.0..=MAX_BOX_SIDE)? as f32);
    Ok(PanelDrawing {
        label: node
            .get("label")
            .parse_optional(ValueNode::parse_label)?
            .unwrap_or_default(),
        width: parse_side("width")?,
        height: parse_side("height")?,
        commands: Vec::new(),
    })
}
