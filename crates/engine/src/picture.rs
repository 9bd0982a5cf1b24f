//! Pictures: text diagrams of fields and shapes.

use luamino_grid::MAX_SIDE;
use serde::{Deserialize, Serialize};

use crate::suggest::escape_control_characters;

/// The reason why text is not a picture. A `row_number` is 1-based, from the top.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PictureError {
    #[error("a picture has at most {MAX_SIDE} rows and {MAX_SIDE} columns")]
    TooLarge { row_number: i32, width: usize },
    /// The row contains whitespace or a control character.
    #[error(
        "row {row_number} of the picture, \"{}\", has a gap in it; write . for an empty cell",
        escape_control_characters(.row)
    )]
    Whitespace { row_number: i32, row: String },
    #[error(
        "row {row_number} of the picture, \"{}\", is {width} wide, but row 1 is {expected_width} wide",
        escape_control_characters(.row)
    )]
    WidthMismatch {
        row_number: i32,
        row: String,
        width: usize,
        expected_width: usize,
    },
}

/// A rectangle of tiles, top row first. `None` is an empty cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    rows: Vec<Vec<Option<char>>>,
}

impl Picture {
    /// Parses `text`, in which `.` is an empty cell and any other character is a tile. Indentation and blank lines
    /// are skipped.
    pub fn parse(text: &str) -> Result<Self, PictureError> {
        let lines = text
            .trim_start_matches('\u{feff}')
            .split(['\n', '\r'])
            .map(str::trim);
        let mut rows: Vec<Vec<Option<char>>> = Vec::new();
        for (line, row_number) in lines.filter(|line| !line.is_empty()).zip(1..) {
            let width = line.chars().count();
            if row_number > MAX_SIDE || width > MAX_SIDE as usize {
                return Err(PictureError::TooLarge { row_number, width });
            }
            if line.contains(|tile: char| tile.is_whitespace() || tile.is_control()) {
                return Err(PictureError::Whitespace {
                    row_number,
                    row: line.into(),
                });
            }
            if let Some(first) = rows.first().filter(|first| first.len() != width) {
                return Err(PictureError::WidthMismatch {
                    row_number,
                    row: line.into(),
                    width,
                    expected_width: first.len(),
                });
            }
            rows.push(
                line.chars()
                    .map(|tile| (tile != '.').then_some(tile))
                    .collect(),
            );
        }
        Ok(Self { rows })
    }

    pub fn width(&self) -> i32 {
        self.rows.first().map_or(0, Vec::len) as i32
    }

    pub fn height(&self) -> i32 {
        self.rows.len() as i32
    }

    /// Returns each tile as `(column, row, tile)`, 0-based from the top left, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = (i32, i32, char)> {
        self.rows.iter().zip(0..).flat_map(|(cells, row)| {
            let cells = cells.iter().zip(0..);
            cells.filter_map(move |(tile, column)| Some((column, row, (*tile)?)))
        })
    }

    /// Returns the picture with `replace` applied to each tile.
    pub fn map(mut self, replace: impl Fn(char) -> char) -> Self {
        for tile in self.rows.iter_mut().flatten().flatten() {
            *tile = replace(*tile);
        }
        self
    }
}
