//! The `draw` API of a ruleset's drawing functions, and the display list that it produces.

mod api;
mod commands;

pub(crate) use api::{DrawContext, parse_panel_box};
pub use commands::{Align, DrawShape, Drawing, PanelDrawing, Point, Rgba, ScriptDrawCommand};
