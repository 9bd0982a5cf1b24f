//! A compact column-major stack with one word per column, small enough to copy for every move.

use luamino_grid::{Grid, Pose};

use crate::column_board::{ColumnBoard, PieceMask, WALL, get_column_height};
use crate::iterate_set_bits;

/// The number of padded columns of a field that is 10 wide. Loops for this size have a constant length and are
/// unrolled.
pub(super) const STANDARD_PADDED_COLUMNS: usize = 12;

/// A stack of up to `N` padded columns. Index 0 is the left wall, index `width + 1` is the right wall, and bit 0 is the
/// bottom row.
#[derive(Clone, Copy)]
pub(super) struct Stack<const N: usize> {
    pub padded_columns: [u64; N],
    width: u8,
}

/// The columns of a piece mask between empty columns, so that a slice of it gives the piece at any horizontal position.
pub(super) struct PaddedMask<const N: usize>([[u64; N]; 2]);

impl<const N: usize> PaddedMask<N> {
    pub(super) fn from_mask(mask: &PieceMask) -> Self {
        let column = |x: usize| mask.columns.get(x).map_or(0, |cells| u64::from(*cells));
        Self([[0; N], std::array::from_fn(column)])
    }
}

impl<const N: usize> Stack<N> {
    pub(super) fn from_grid(grid: &Grid) -> Self {
        let board = ColumnBoard::from_grid(grid);
        Self {
            padded_columns: std::array::from_fn(|column_index| board.padded_columns[column_index]),
            width: board.width as u8,
        }
    }

    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        if N == STANDARD_PADDED_COLUMNS {
            N - 2
        } else {
            usize::from(self.width).min(N - 2)
        }
    }

    #[inline(always)]
    pub(super) fn columns(&self) -> &[u64] {
        &self.padded_columns[1..=self.width()]
    }

    /// Overwrites `grid`, which must have the same dimensions, with this stack.
    #[inline(always)]
    pub(super) fn write_to(&self, grid: &mut Grid) {
        for y in 0..self.height().max(grid.stack_height()) {
            let columns = self.columns().iter().rev();
            grid.set_row(y, columns.fold(0, |row, column| row << 1 | column >> y & 1));
        }
    }

    #[inline(always)]
    pub(super) fn height(&self) -> i32 {
        get_column_height(
            self.columns()
                .iter()
                .fold(0, |occupied_rows, column| occupied_rows | column),
        )
    }

    #[inline(always)]
    pub(super) fn full_rows(&self) -> u64 {
        self.columns()
            .iter()
            .fold(WALL, |full_rows, column| full_rows & column)
    }

    #[inline(always)]
    pub(super) fn remove_rows(&mut self, rows: u64) {
        let width = self.width();
        for (removed_count, row) in iterate_set_bits(rows).enumerate() {
            let below_mask = (1 << (row - removed_count)) - 1;
            for column_bits in &mut self.padded_columns[1..=width] {
                *column_bits = *column_bits & below_mask | *column_bits >> 1 & !below_mask;
            }
        }
    }

    /// Adds a piece that fits at `pose`, and returns whether it is under an overhang. Every column is written, because
    /// a vector load after a few scalar stores would stall on store forwarding.
    #[inline(always)]
    pub(super) fn add_piece(
        &mut self,
        mask: &PieceMask,
        padded_mask: &PaddedMask<N>,
        pose: Pose,
    ) -> bool {
        let (row, width) = (mask.lowest_row(pose), self.width());
        let columns =
            &padded_mask.0.as_flattened()[N + 1 - mask.get_column_range(pose).start..][..width];
        let mut is_under_overhang = false;
        for (column_bits, cells) in self.padded_columns[1..=width].iter_mut().zip(columns) {
            let cells = cells << row;
            is_under_overhang |= (cells != 0) & (*column_bits > cells);
            *column_bits |= cells;
        }
        is_under_overhang
    }

    /// Returns whether a piece that fits at `pose` would also fit one column to either side, or one row higher.
    #[inline]
    pub(super) fn is_mobile(&self, mask: &PieceMask, pose: Pose) -> bool {
        let (first_index, row) = (mask.get_column_range(pose).start, mask.lowest_row(pose));
        let fits = |first_index: usize, row_offset: u32| {
            let mut pairs = self.padded_columns[first_index..].iter().zip(mask.columns);
            pairs.all(|(column_bits, cells)| {
                column_bits & u64::from(cells) << row << row_offset == 0
            })
        };
        fits(first_index, 1) || fits(first_index - 1, 0) || fits(first_index + 1, 0)
    }

    /// Returns the minimum number of cells that would complete `row_count` rows.
    pub(super) fn count_cells_to_fill(&self, row_count: u8) -> u32 {
        let height = self.height() as usize;
        let mut missing = [0; 64];
        for (y, missing) in missing[..height].iter_mut().enumerate() {
            *missing = self
                .columns()
                .iter()
                .map(|column| (!column >> y & 1) as u32)
                .sum();
        }
        missing[..height].sort_unstable();
        let empty_rows = std::iter::repeat(self.width() as u32);
        missing[..height]
            .iter()
            .copied()
            .chain(empty_rows)
            .take(row_count.into())
            .sum()
    }

    /// Returns whether the cell at the zero-based `x` and `y` is filled or outside the field.
    #[inline]
    pub(super) fn is_solid(&self, x: i32, y: i32) -> bool {
        let is_inside = (0..self.width() as i32).contains(&x) && (0..64).contains(&y);
        !is_inside || self.padded_columns[x as usize + 1] >> y & 1 == 1
    }
}
