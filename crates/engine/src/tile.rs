//! Tiles, which are the contents of a field's cells.

use serde::{Deserialize, Serialize};

/// The grey tile, which every ruleset has.
pub const GREY_TILE: char = '#';

/// A colour as red, green and blue components.
pub type Color = [u8; 3];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    pub color: Color,
    /// A character that is drawn on the tile.
    pub mark: Option<char>,
    /// The path of an image that is drawn instead of the tile.
    pub image: Option<String>,
    pub is_visible: bool,
    /// Whether the cells of one piece are drawn as one connected shape.
    pub is_joined: bool,
    /// Whether the tile stays in position when the stack collapses.
    pub is_fixed: bool,
    /// The tile that this one counts as when groups are matched.
    pub matches: Option<char>,
}

impl Tile {
    pub fn from_color(color: Color) -> Self {
        Self {
            color,
            mark: None,
            image: None,
            is_visible: true,
            is_joined: false,
            is_fixed: false,
            matches: None,
        }
    }
}

/// A tile and its coordinates, 1-based from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
    pub tile: char,
}
