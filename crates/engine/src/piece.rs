//! A piece kind, with its rotation states compiled from pictures.

use luamino_grid::{MAX_BOX, Piece, Pose, Shape};

use crate::{Cell, Connections, Picture, Rules};

/// The reason why pictures do not define a piece kind.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("a piece has 1, 2 or 4 shapes, not {shape_count}")]
    InvalidShapeCount { shape_count: usize },
    #[error("a shape is at most {MAX_BOX} by {MAX_BOX}")]
    TooLarge { width: i32, height: i32 },
    #[error("a shape needs at least one cell, written #")]
    Empty,
    #[error(transparent)]
    Grid(#[from] luamino_grid::Error),
}

/// A cell of one rotation state, 0-based from the top left of the bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BoxCell {
    pub column: i32,
    pub row: i32,
    pub tile: char,
    /// The index of this cell's tile in a painted piece, so that tiles rotate with the piece.
    pub paint_index: usize,
    pub connections: Connections,
}

/// One entry of `rules.pieces`, compiled.
#[derive(Clone, Debug, PartialEq)]
pub struct PieceKind {
    pub name: String,
    pub tile: char,
    /// The shapes and wall kicks as bit masks.
    pub masks: Piece,
    /// The `(dx, dy)` offset of the spawn position from the top centre of the visible field.
    pub entry: (i32, i32),
    pub(crate) box_width: i32,
    pub(crate) box_height: i32,
    pub(crate) states: [Vec<BoxCell>; 4],
}

impl PieceKind {
    /// Creates a piece by padding `picture` to a square and rotating it about its centre.
    pub fn from_rotated_picture(
        name: &str,
        tile: char,
        picture: &Picture,
    ) -> Result<Self, ShapeError> {
        let side = picture.width().max(picture.height());
        let (left, top) = ((side - picture.width()) / 2, (side - picture.height()) / 2);
        let mut states: [Vec<BoxCell>; 4] = Default::default();
        states[0] = picture_to_box_cells(picture, tile, left, top);
        for state in 1..4 {
            states[state] = rotate_clockwise(&states[state - 1], side);
        }
        Self::compile(name, tile, (side, side), states)
    }

    /// Creates a piece from a picture for each of its 1, 2 or 4 rotation states, aligned at their top left.
    pub fn from_state_pictures(
        name: &str,
        tile: char,
        pictures: &[Picture],
    ) -> Result<Self, ShapeError> {
        if !matches!(pictures.len(), 1 | 2 | 4) {
            return Err(ShapeError::InvalidShapeCount {
                shape_count: pictures.len(),
            });
        }
        let mut states: [Vec<BoxCell>; 4] = std::array::from_fn(|state| {
            picture_to_box_cells(&pictures[state % pictures.len()], tile, 0, 0)
        });
        for state in 1..4 {
            let expected = rotate_clockwise(&states[state - 1], MAX_BOX);
            if normalize_cells(&expected) == normalize_cells(&states[state]) {
                for (box_cell, from) in states[state].iter_mut().zip(expected) {
                    box_cell.paint_index = from.paint_index;
                }
            }
        }
        let max_dimension =
            |dimension: fn(&Picture) -> i32| pictures.iter().map(dimension).max().unwrap_or(0);
        Self::compile(
            name,
            tile,
            (
                max_dimension(Picture::width),
                max_dimension(Picture::height),
            ),
            states,
        )
    }

    fn compile(
        name: &str,
        tile: char,
        (box_width, box_height): (i32, i32),
        mut states: [Vec<BoxCell>; 4],
    ) -> Result<Self, ShapeError> {
        if box_width > MAX_BOX || box_height > MAX_BOX {
            return Err(ShapeError::TooLarge {
                width: box_width,
                height: box_height,
            });
        }
        if states.iter().any(Vec::is_empty) {
            return Err(ShapeError::Empty);
        }
        for box_cells in &mut states {
            connect_cells(box_cells);
        }
        let shape = |state: usize| {
            let cells = states[state]
                .iter()
                .map(|box_cell| (box_cell.column, box_height - 1 - box_cell.row));
            Shape::new(cells)
        };
        let masks = Piece::new([shape(0)?, shape(1)?, shape(2)?, shape(3)?]);
        Ok(Self {
            name: name.into(),
            tile,
            masks,
            entry: (0, 0),
            box_width,
            box_height,
            states,
        })
    }

    /// Returns the spawn pose for the state `rotation`, clamped so that the piece is inside the field.
    pub fn entry_pose(&self, rules: &Rules, rotation: u8) -> Pose {
        let shape = self.masks.shape(rotation);
        let x = (rules.width - self.box_width).div_euclid(2) + self.entry.0;
        let y = rules.height - self.box_height + self.entry.1;
        Pose {
            x: x.min(rules.width - 1 - shape.right()).max(-shape.left()),
            y: y.min(rules.total_height() - 1 - shape.top())
                .max(-shape.bottom()),
            rotation,
        }
    }

    /// Returns the width and height of the bounding box.
    pub fn box_size(&self) -> (i32, i32) {
        (self.box_width, self.box_height)
    }

    /// Returns the cells of the state `rotation` in reading order, 1-based from the bottom left of the bounding box.
    pub fn cells_in_box(&self, rotation: u8) -> impl Iterator<Item = Cell> {
        let box_cells = self.states[usize::from(rotation % 4)].iter();
        box_cells.map(|box_cell| Cell {
            x: box_cell.column + 1,
            y: self.box_height - box_cell.row,
            tile: box_cell.tile,
        })
    }

    /// Returns the number of cells in the state `rotation`.
    pub fn cell_count(&self, rotation: u8) -> usize {
        self.states[usize::from(rotation % 4)].len()
    }
}

fn picture_to_box_cells(
    picture: &Picture,
    default_tile: char,
    left: i32,
    top: i32,
) -> Vec<BoxCell> {
    let box_cell = |(paint_index, (column, row, tile))| BoxCell {
        column: left + column,
        row: top + row,
        tile: if tile == '#' { default_tile } else { tile },
        paint_index,
        connections: Connections::default(),
    };
    picture.tiles().enumerate().map(box_cell).collect()
}

fn connect_cells(box_cells: &mut [BoxCell]) {
    for index in 0..box_cells.len() {
        let BoxCell { column, row, .. } = box_cells[index];
        let is_connected = |dx, dy| {
            box_cells
                .iter()
                .any(|box_cell| (box_cell.column, box_cell.row) == (column + dx, row - dy))
        };
        box_cells[index].connections = Connections::from_fn(is_connected);
    }
}

/// Rotates `box_cells` a quarter turn clockwise in a square of size `side`, and sorts them in reading order.
fn rotate_clockwise(box_cells: &[BoxCell], side: i32) -> Vec<BoxCell> {
    let rotate_cell = |box_cell: &BoxCell| BoxCell {
        column: side - 1 - box_cell.row,
        row: box_cell.column,
        ..*box_cell
    };
    let mut rotated: Vec<BoxCell> = box_cells.iter().map(rotate_cell).collect();
    rotated.sort_by_key(|box_cell| (box_cell.row, box_cell.column));
    rotated
}

/// Returns the offsets of the cells from the first one, so that shapes can be compared regardless of position.
fn normalize_cells(box_cells: &[BoxCell]) -> Vec<(i32, i32)> {
    box_cells
        .iter()
        .map(|box_cell| {
            (
                box_cell.column - box_cells[0].column,
                box_cell.row - box_cells[0].row,
            )
        })
        .collect()
}
