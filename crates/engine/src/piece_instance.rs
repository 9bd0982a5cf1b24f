//! Instances of a piece kind: a piece without a position, and the active piece in the field.

use std::sync::Arc;

use luamino_grid::{Pose, Shape};
use serde::{Deserialize, Serialize};

use crate::piece::BoxCell;
use crate::{Cell, Connections, PieceKind, Rules, UnknownNameError};

/// The reason why a piece cannot be created or painted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PieceError {
    #[error(transparent)]
    UnknownPiece(UnknownNameError),
    #[error(transparent)]
    UnknownTile(UnknownNameError),
    #[error("the piece {name} has {cell_count} cells, but {tile_count} tiles were given")]
    TileCountMismatch {
        name: String,
        cell_count: usize,
        tile_count: usize,
    },
}

/// A piece without a position: in the next queue, in hold, or as part of an [`ActivePiece`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueuedPiece {
    /// The index of the piece's kind in [`Rules::pieces`].
    pub kind: usize,
    /// The tiles of a painted piece, in the reading order of rotation state 0. `None` uses the kind's tiles.
    pub tiles: Option<Arc<[char]>>,
}

impl QueuedPiece {
    /// Creates an unpainted piece of the kind at index `kind`.
    pub fn from_kind(kind: usize) -> Self {
        Self { kind, tiles: None }
    }

    /// Returns the cells that the piece covers at `pose`, in reading order.
    pub fn cells<'a>(&'a self, rules: &'a Rules, pose: Pose) -> impl Iterator<Item = Cell> + 'a {
        let kind = &rules.pieces[self.kind];
        kind.states[usize::from(pose.rotation % 4)]
            .iter()
            .map(move |box_cell| Cell {
                x: pose.x + box_cell.column + 1,
                y: pose.y + kind.box_height - box_cell.row,
                tile: self.get_tile(box_cell),
            })
    }

    /// Returns the sides on which `cell` touches another cell of the piece at `pose`.
    #[inline]
    pub fn connections(&self, rules: &Rules, pose: Pose, cell: Cell) -> Connections {
        let kind = &rules.pieces[self.kind];
        let column = cell.x - 1 - pose.x;
        let row = pose.y + kind.box_height - cell.y;
        let box_cells = &kind.states[usize::from(pose.rotation % 4)];
        let matching_cell = box_cells
            .iter()
            .find(|box_cell| (box_cell.column, box_cell.row) == (column, row));
        matching_cell
            .map(|box_cell| box_cell.connections)
            .unwrap_or_default()
    }

    fn get_tile(&self, box_cell: &BoxCell) -> char {
        let painted = self
            .tiles
            .as_ref()
            .and_then(|tiles| tiles.get(box_cell.paint_index));
        painted.copied().unwrap_or(box_cell.tile)
    }

    /// Returns the piece's name (`T`), followed by its tiles if it was painted (`Pair:RG`).
    pub fn to_notation(&self, rules: &Rules) -> String {
        let name = &rules.pieces[self.kind].name;
        match &self.tiles {
            Some(tiles) => format!("{name}:{}", String::from_iter(tiles.iter())),
            None => name.clone(),
        }
    }

    /// Assigns `tiles` to the piece's cells, in the reading order of the state `rotation`.
    /// A `.` leaves a cell unchanged.
    pub fn paint(&mut self, rules: &Rules, rotation: u8, tiles: &str) -> Result<(), PieceError> {
        let kind = &rules.pieces[self.kind];
        let box_cells = &kind.states[usize::from(rotation % 4)];
        let tile_count = tiles.chars().count();
        if tile_count != box_cells.len() {
            return Err(PieceError::TileCountMismatch {
                name: kind.name.clone(),
                cell_count: box_cells.len(),
                tile_count,
            });
        }
        let mut painted = vec![kind.tile; box_cells.len().max(kind.cell_count(0))];
        for (box_cell, tile) in box_cells.iter().zip(tiles.chars()) {
            painted[box_cell.paint_index] = if tile == '.' {
                self.get_tile(box_cell)
            } else {
                rules.validate_tile(tile).map_err(PieceError::UnknownTile)?
            };
        }
        self.tiles = Some(painted.into());
        Ok(())
    }
}

/// A piece with a position in the field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActivePiece {
    pub queued_piece: QueuedPiece,
    #[serde(with = "crate::serde_grid::EncodedPose")]
    pub pose: Pose,
}

impl ActivePiece {
    pub fn kind<'a>(&self, rules: &'a Rules) -> &'a PieceKind {
        &rules.pieces[self.queued_piece.kind]
    }

    pub fn shape<'a>(&self, rules: &'a Rules) -> &'a Shape {
        self.kind(rules).masks.shape(self.pose.rotation)
    }

    /// Returns the cells that the piece covers, in reading order.
    pub fn cells<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Cell> + 'a {
        self.queued_piece.cells(rules, self.pose)
    }

    /// Returns the sides on which `cell` touches another cell of the piece.
    #[inline]
    pub fn connections(&self, rules: &Rules, cell: Cell) -> Connections {
        self.queued_piece.connections(rules, self.pose, cell)
    }

    /// Returns the 1-based coordinates of the top-left cell of the piece's bounding box.
    pub fn box_top_left(&self, rules: &Rules) -> (i32, i32) {
        (self.pose.x + 1, self.pose.y + self.kind(rules).box_height)
    }
}
