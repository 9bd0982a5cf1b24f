//! The display list that a ruleset's drawing functions produce for one frame.

use crate::ScriptError;

/// A position in cells. (1, 1) is the centre of the bottom-left cell.
pub type Point = (f32, f32);
pub type Rgba = [u8; 4];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    Left,
    #[default]
    Centre,
    Right,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DrawShape {
    /// A square centred on the point. If a tile is given, the square has that tile's style.
    Cell(Point, Option<char>),
    /// A rectangle given by two opposite corners.
    Rect(Point, Point),
    Line(Point, Point),
    /// Text that is vertically centred on the point.
    Text(Point, String, Align),
    /// An image file, centred on the point.
    Image(Point, String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptDrawCommand {
    pub shape: DrawShape,
    /// The fill colour, or `None` to draw only the outline. Tiles and images use only its alpha.
    pub fill: Option<Rgba>,
    pub outline: Option<Rgba>,
    /// Whether the shape is drawn beneath the tiles.
    pub is_under: bool,
    /// The size in cells, if the script gave one: the side of a cell, the longer side of an image, the height of
    /// text, or the thickness of a line or of a rectangle's outline.
    pub size: Option<f32>,
}

/// The output of a drawing function that has its own box in the side panel.
#[derive(Clone, Debug, PartialEq)]
pub struct PanelDrawing {
    pub label: String,
    /// The width in cells.
    pub width: f32,
    pub height: f32,
    pub commands: Vec<ScriptDrawCommand>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    /// The commands for the playfield, in drawing order.
    pub commands: Vec<ScriptDrawCommand>,
    pub panels: Vec<PanelDrawing>,
    /// The error of the first function that failed. Its commands so far are retained, and the other functions ran.
    pub error: Option<ScriptError>,
}
