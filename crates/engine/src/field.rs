//! The playfield: a bitboard for collision tests, and a parallel array with the contents of each cell.

mod block;
mod cell_data;
mod collapse;

use luamino_grid::Grid;
use serde::{Deserialize, Serialize};

use crate::{Cell, GREY_TILE, Picture, Scalar, UnknownNameError};
use block::Block;

/// The reason why a cell or a picture cannot be written to the field.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FieldError {
    #[error("the cell ({x}, {y}) is outside the {width} by {height} field")]
    CellOutOfBounds {
        x: i32,
        y: i32,
        width: i32,
        height: i32,
    },
    #[error("the cell ({x}, {y}) holds no tile, so it can hold no data")]
    DataOnEmptyCell { x: i32, y: i32 },
    #[error("the picture is {picture_width} wide, but the field is {field_width}")]
    WidthMismatch {
        picture_width: i32,
        field_width: i32,
    },
    #[error("the picture has {row_count} rows, but the field has {max_row_count}")]
    TooManyRows { row_count: i32, max_row_count: i32 },
    #[error(transparent)]
    UnknownTile(#[from] UnknownNameError),
}
pub use block::Connections;

/// The locked tiles of a game. Coordinates are 1-based, from the bottom left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    #[serde(with = "crate::serde_grid::grid")]
    grid: Grid,
    /// The cells in row-major order from the bottom. Only rows that have held a tile are stored, to keep clones small.
    blocks: Vec<Option<Block>>,
    /// A bit mask of the rows that a clear emptied and that have not collapsed yet.
    emptied_rows: u64,
    /// The data values of cells. Some may no longer be referenced by any cell.
    cell_values: Vec<Scalar>,
}

impl Field {
    /// Creates an empty field. Panics if `width` or `height` is a size that validated rules cannot have.
    pub(crate) fn new(width: i32, height: i32) -> Self {
        let grid = Grid::new(width, height).expect("the rules hold a valid field size");
        Self {
            grid,
            blocks: Vec::new(),
            emptied_rows: 0,
            cell_values: Vec::new(),
        }
    }

    /// Returns the bitboard of filled cells, including the hidden rows.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn contains(&self, x: i32, y: i32) -> bool {
        (1..=self.grid.width()).contains(&x) && (1..=self.grid.height()).contains(&y)
    }

    /// Returns the tile at (`x`, `y`), or `None` if the cell is empty. Every cell outside the field is grey.
    pub fn get(&self, x: i32, y: i32) -> Option<char> {
        if self.contains(x, y) {
            self.get_block(x, y).map(|block| block.tile)
        } else {
            Some(GREY_TILE)
        }
    }

    /// Returns how many ticks before `current_tick` the tile at (`x`, `y`) was placed.
    pub fn tile_age(&self, x: i32, y: i32, current_tick: u64) -> Option<u32> {
        Some((current_tick as u32).wrapping_sub(self.get_block(x, y)?.placed_tick))
    }

    pub fn connections(&self, x: i32, y: i32) -> Connections {
        self.get_block(x, y)
            .map(|block| block.connections)
            .unwrap_or_default()
    }

    /// Returns every filled cell, from the bottom row up.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.blocks.iter().enumerate().filter_map(|(index, block)| {
            let (x, y) = self.index_to_coordinates(index);
            block.map(|Block { tile, .. }| Cell { x, y, tile })
        })
    }

    /// Returns the rows as text, from the highest non-empty row down to the bottom row.
    pub fn to_picture_rows(&self) -> Vec<String> {
        let row = |y| {
            (1..=self.grid.width())
                .map(|x| self.get(x, y).unwrap_or('.'))
                .collect()
        };
        (1..=self.grid.stack_height()).rev().map(row).collect()
    }

    fn stride(&self) -> usize {
        self.grid.width() as usize
    }

    fn coordinates_to_index(&self, x: i32, y: i32) -> usize {
        (y - 1) as usize * self.stride() + (x - 1) as usize
    }

    fn index_to_coordinates(&self, index: usize) -> (i32, i32) {
        (
            (index % self.stride()) as i32 + 1,
            (index / self.stride()) as i32 + 1,
        )
    }

    fn get_block(&self, x: i32, y: i32) -> Option<Block> {
        if !self.contains(x, y) {
            return None;
        }
        self.blocks
            .get(self.coordinates_to_index(x, y))
            .copied()
            .flatten()
    }

    fn set_block(&mut self, x: i32, y: i32, block: Option<Block>) {
        if !self.contains(x, y) {
            return;
        }
        let index = self.coordinates_to_index(x, y);
        if index >= self.blocks.len() {
            self.blocks.resize(y as usize * self.stride(), None);
        }
        self.blocks[index] = block;
        self.grid.set(x - 1, y - 1, block.is_some());
    }

    /// Sets or erases the tile at (`x`, `y`). A cell that was already filled keeps its data and its connections.
    pub(crate) fn set(&mut self, x: i32, y: i32, tile: Option<char>, current_tick: u64) {
        let connections = self.connections(x, y);
        let block = tile.map(|tile| match self.get_block(x, y) {
            Some(old) => Block {
                tile,
                placed_tick: current_tick as u32,
                ..old
            },
            None => Block::new(tile, current_tick),
        });
        self.set_block(x, y, block);
        if block.is_none() {
            self.disconnect_neighbours(x, y, connections);
        }
    }

    /// Adds one cell of a locking piece.
    pub(crate) fn lock_cell(&mut self, cell: Cell, connections: Connections, current_tick: u64) {
        self.set_block(
            cell.x,
            cell.y,
            Some(Block {
                connections,
                ..Block::new(cell.tile, current_tick)
            }),
        );
    }

    #[inline]
    fn disconnect_neighbours(&mut self, x: i32, y: i32, connections: Connections) {
        for (dx, dy) in Connections::SIDES {
            if connections.is_connected(dx, dy) && self.contains(x + dx, y + dy) {
                let index = self.coordinates_to_index(x + dx, y + dy);
                if let Some(Some(neighbour)) = self.blocks.get_mut(index) {
                    neighbour.connections.disconnect(-dx, -dy);
                }
            }
        }
    }

    /// Returns and resets the bit mask of the rows that clears have emptied. Bit 0 is the bottom row.
    pub(crate) fn take_emptied_rows(&mut self) -> u64 {
        std::mem::take(&mut self.emptied_rows)
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::new(self.grid.width(), self.grid.height());
    }

    /// Inserts the rows of `picture` at the bottom. Returns whether tiles were pushed above the top of the field.
    pub(crate) fn push_rows(&mut self, picture: &Picture, current_tick: u64) -> bool {
        let (rows, height) = (picture.height(), self.grid.height());
        let overflows = !self.grid.is_empty() && self.grid.stack_height() + rows > height;
        for y in (0..height).rev() {
            self.grid.set_row(
                y,
                if y >= rows {
                    self.grid.row(y - rows)
                } else {
                    0
                },
            );
        }
        self.blocks.splice(
            ..0,
            std::iter::repeat_n(None, rows as usize * self.stride()),
        );
        self.blocks.truncate(height as usize * self.stride());
        self.emptied_rows = self.emptied_rows.unbounded_shl(rows as u32);
        for (column, row, tile) in picture.tiles() {
            self.set(column + 1, rows - row, Some(tile), current_tick);
        }
        overflows
    }

    /// Removes the empty rows in the bit mask `rows`, and moves the rows above them down.
    fn remove_empty_rows(&mut self, mut rows: u64) {
        self.grid.remove_rows(rows);
        while let Some(row) = rows.checked_ilog2() {
            rows ^= 1 << row;
            let start = row as usize * self.stride();
            if start < self.blocks.len() {
                self.blocks.drain(start..start + self.stride());
            }
            let lower_rows_mask = (1 << row) - 1;
            self.emptied_rows =
                self.emptied_rows & lower_rows_mask | self.emptied_rows >> 1 & !lower_rows_mask;
        }
    }

    /// Empties the rows in the bit mask `rows` and the listed `cells`. Returns the removed tiles in reading order,
    /// and the age of each in ticks.
    pub(crate) fn remove_cells(
        &mut self,
        rows: u64,
        cells: &[(i32, i32)],
        current_tick: u64,
    ) -> (Vec<Cell>, Vec<u32>) {
        let mut selected_cells = [0u64; 64];
        for &(x, y) in cells.iter().filter(|(x, y)| self.contains(*x, *y)) {
            selected_cells[y as usize - 1] |= 1 << (x - 1);
        }
        let mut removed_cells =
            Vec::with_capacity(cells.len() + rows.count_ones() as usize * self.stride());
        let mut ages = Vec::with_capacity(removed_cells.capacity());
        for row in (0..self.grid.stack_height()).rev() {
            let removal_mask = if rows >> row & 1 == 1 {
                u64::MAX
            } else {
                selected_cells[row as usize]
            };
            let (filled, y) = (self.grid.row(row), row + 1);
            if removal_mask & filled == 0 {
                continue;
            }
            for x in (1..=self.grid.width()).filter(|x| removal_mask >> (x - 1) & 1 == 1) {
                let index = self.coordinates_to_index(x, y);
                if let Some(Block {
                    tile,
                    mut connections,
                    placed_tick: since,
                    ..
                }) = self.blocks[index].take()
                {
                    removed_cells.push(Cell { x, y, tile });
                    ages.push((current_tick as u32).wrapping_sub(since));
                    // Neighbours in a row that is removed entirely do not need to be disconnected.
                    if removal_mask == u64::MAX {
                        connections.disconnect(-1, 0);
                        connections.disconnect(1, 0);
                    }
                    self.disconnect_neighbours(x, y, connections);
                }
            }
            self.grid.set_row(row, filled & !removal_mask);
            self.emptied_rows |= u64::from(filled & !removal_mask == 0) << row;
        }
        (removed_cells, ages)
    }

    /// Returns this stack in a `width` by `height` field with `map_tile` applied, or `None` if it does not fit.
    pub(crate) fn to_resized(
        &self,
        width: i32,
        height: i32,
        map_tile: impl Fn(char) -> char,
    ) -> Option<Self> {
        let mut resized = Self {
            emptied_rows: self.emptied_rows,
            cell_values: self.cell_values.clone(),
            ..Self::new(width, height)
        };
        for Cell { x, y, tile } in self.cells() {
            let block = self.get_block(x, y).filter(|_| resized.contains(x, y))?;
            resized.set_block(
                x,
                y,
                Some(Block {
                    tile: map_tile(tile),
                    ..block
                }),
            );
        }
        Some(resized)
    }
}
