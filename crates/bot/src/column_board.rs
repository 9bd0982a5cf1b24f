//! A column-major bitboard with one 64-bit word per column, so placing or evaluating a piece accesses only a few words.

use std::ops::Range;

use luamino_grid::{Grid, MAX_BOX, MAX_SIDE, Pose, Shape};

use crate::iterate_set_bits;

/// A column in which every cell is filled.
pub(crate) const WALL: u64 = u64::MAX;
/// The size of a padded column array: the widest field, a wall on each side, and space for a piece's box to overhang.
pub(crate) const MAX_PADDED_COLUMNS: usize = (MAX_SIDE + MAX_BOX) as usize + 1;

/// Returns the height of `column`: the row of its highest filled cell plus one, or 0 if it is empty.
#[inline(always)]
pub(crate) fn get_column_height(column: u64) -> i32 {
    column.bit_width() as i32
}

/// One rotation state of a piece as a bit mask, with one byte per column.
#[derive(Clone, Copy)]
pub(crate) struct PieceMask {
    pub columns: [u8; MAX_BOX as usize],
    /// The cells that have no cell of the same piece directly below them.
    bottom_cells: [u8; MAX_BOX as usize],
    width: usize,
    left: i32,
    bottom: i32,
    pub height: i32,
}

impl PieceMask {
    pub(crate) fn from_shape(shape: &Shape) -> Self {
        let left = shape.left();
        let bottom = shape.bottom();
        let mut columns = [0; MAX_BOX as usize];
        for (x, y) in shape.cells() {
            columns[(x - left) as usize] |= 1 << (y - bottom);
        }
        let width = (shape.right() - left + 1) as usize;
        let bottom_cells = columns.map(|cells| cells & !(cells << 1));
        Self {
            columns,
            bottom_cells,
            width,
            left,
            bottom,
            height: shape.top() - bottom + 1,
        }
    }

    /// Returns the indices of the padded columns that the piece covers at `pose`, which must be inside the field.
    #[inline]
    pub(crate) fn get_column_range(&self, pose: Pose) -> Range<usize> {
        let first_index = (pose.x + self.left + 1) as usize;
        first_index..first_index + self.width
    }

    #[inline]
    pub(crate) fn lowest_row(&self, pose: Pose) -> i32 {
        pose.y + self.bottom
    }
}

/// The stack as a column-major bitboard.
#[derive(Clone, PartialEq)]
pub(crate) struct ColumnBoard {
    /// Index 0 is the left wall, and index `width + 1` is the right wall. Bit 0 is the bottom row.
    pub padded_columns: [u64; MAX_PADDED_COLUMNS],
    pub width: usize,
}

impl ColumnBoard {
    pub(crate) fn empty(width: usize) -> Self {
        let mut padded_columns = [0; MAX_PADDED_COLUMNS];
        padded_columns[0] = WALL;
        padded_columns[width + 1] = WALL;
        Self {
            padded_columns,
            width,
        }
    }

    #[inline(always)]
    pub(crate) fn from_grid(grid: &Grid) -> Self {
        let mut board = Self::empty(grid.width() as usize);
        // Transpose in blocks of 8 by 8 cells. One multiplication gathers the bits of a column.
        const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
        const GATHER: u64 = 0x0102_0408_1020_4080;
        for (row_block, rows) in grid.rows()[..grid.stack_height() as usize]
            .chunks(8)
            .enumerate()
        {
            for (column_block, columns) in board.padded_columns[1..=board.width]
                .chunks_mut(8)
                .enumerate()
            {
                let block = rows.iter().rev().fold(0, |block, row| {
                    block << 8 | row >> (8 * column_block) & 0xff
                });
                for (x, column_bits) in columns.iter_mut().enumerate() {
                    *column_bits |=
                        (block >> x & FIRST_COLUMN).wrapping_mul(GATHER) >> 56 << (8 * row_block);
                }
            }
        }
        board
    }

    #[inline]
    pub(crate) fn columns(&self) -> &[u64] {
        &self.padded_columns[1..=self.width]
    }

    /// Adds a piece that fits at `pose`, or removes one that an earlier call added.
    #[inline(always)]
    pub(crate) fn toggle_piece(&mut self, mask: &PieceMask, pose: Pose) {
        let row = mask.lowest_row(pose);
        for (column_bits, cells) in self.padded_columns[mask.get_column_range(pose)]
            .iter_mut()
            .zip(mask.columns)
        {
            *column_bits ^= u64::from(cells) << row;
        }
    }

    /// Returns whether a piece at `pose` would have an empty cell directly below it.
    #[inline(always)]
    pub(crate) fn leaves_gap(&self, mask: &PieceMask, pose: Pose) -> bool {
        // The padding gives this loop a fixed length, so it has no branch to mispredict.
        let first_index = mask.get_column_range(pose).start;
        let row = mask.lowest_row(pose);
        let pairs = self.padded_columns[first_index..first_index + MAX_BOX as usize]
            .iter()
            .zip(mask.bottom_cells);
        let gaps = |gaps, (column_bits, bottom_cells): (&u64, u8)| {
            gaps | u64::from(bottom_cells) << row >> 1 & !column_bits
        };
        let first_columns = pairs.clone().take(4);
        let last_columns = pairs.skip(4);
        first_columns.fold(0, gaps) != 0 || (mask.width > 4 && last_columns.fold(0, gaps) != 0)
    }

    /// Removes the rows whose bits are set in `rows`, and shifts the higher rows down.
    #[inline(always)]
    pub(crate) fn remove_rows(&mut self, rows: u64) {
        for (removed_count, row) in iterate_set_bits(rows).enumerate() {
            let below_mask = (1 << (row - removed_count)) - 1;
            for column_bits in &mut self.padded_columns[1..=self.width] {
                *column_bits = *column_bits & below_mask | *column_bits >> 1 & !below_mask;
            }
        }
    }

    #[inline]
    pub(crate) fn height(&self) -> i32 {
        get_column_height(
            self.columns()
                .iter()
                .fold(0, |occupied_rows, column| occupied_rows | column),
        )
    }

    pub(crate) fn has_holes(&self) -> bool {
        self.columns()
            .iter()
            .any(|column| column & column.wrapping_add(1) != 0)
    }
}

/// Returns a copy of `grid` with `shape` locked at `pose` and the full rows removed, and the number of those rows.
#[inline(always)]
pub(crate) fn simulate_lock(grid: &Grid, shape: &Shape, pose: Pose) -> (Grid, u32) {
    let mut after = grid.clone();
    let lines = lock_and_clear(&mut after, shape, pose);
    (after, lines)
}

/// Locks `shape` at `pose` in `grid`, removes the full rows, and returns their number.
#[inline(always)]
pub(crate) fn lock_and_clear(grid: &mut Grid, shape: &Shape, pose: Pose) -> u32 {
    grid.lock(shape, pose.x, pose.y);
    let full_rows = grid.full_rows();
    if full_rows != 0 {
        grid.remove_rows(full_rows);
    }
    full_rows.count_ones()
}

/// Returns whether `actual` equals `stack`, ignoring any garbage rows that were inserted below it.
pub(crate) fn matches_ignoring_garbage(stack: &Grid, actual: &Grid) -> bool {
    let (height, garbage_height) = (
        stack.stack_height(),
        actual.stack_height() - stack.stack_height(),
    );
    let is_same = |y| stack.row(y) == actual.row(y + garbage_height);
    garbage_height >= 0 && (0..height).all(is_same) && actual.full_rows() == 0
}

/// Returns the number of empty cells that have a filled cell anywhere above them.
pub(crate) fn count_holes(grid: &Grid) -> u32 {
    let rows = grid.rows()[..grid.stack_height() as usize].iter().rev();
    rows.fold((0, 0u64), |(count, covered_columns), row| {
        (
            count + (covered_columns & !row).count_ones(),
            covered_columns | row,
        )
    })
    .0
}

#[cfg(test)]
mod tests {
    use luamino_engine::{Random, RngStream};

    use super::*;

    #[test]
    fn column_board_matches_source_grid() {
        let mut random = Random::new(1, RngStream::Rules);
        for (width, height) in [(4, 3), (10, 16), (17, 41), (64, 64)] {
            let mut grid = Grid::new(width, height).unwrap();
            for y in 0..height {
                grid.set_row(y, random.next_integer_up_to(u64::MAX));
            }
            let board = ColumnBoard::from_grid(&grid);
            for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
                assert_eq!(board.columns()[x as usize] >> y & 1 == 1, grid.get(x, y));
            }
        }
    }
}
