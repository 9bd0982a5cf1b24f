//! The bitboard: collision tests, drops, rotations, locking and row removal, with one `u64` per row.

use crate::{Error, MAX_SIDE, Piece, Pose, Shape, low_bit_mask, set_bit_indices};
use std::fmt;

/// A bitboard of the filled cells of a field: one word per row, in which bit `x` is column `x`.
///
/// It owns no heap memory, so no method allocates, including `clone`.
///
/// ```
/// # use luamino_grid::Grid;
/// let mut grid = Grid::new(10, 20)?;
/// grid.set(2, 4, true);
/// assert_eq!(grid.row(4), 0b100);
/// assert_eq!((grid.column_height(2), grid.column_height(3)), (5, 0));
/// assert!(grid.get(-1, 0), "walls are solid");
/// # Ok::<(), luamino_grid::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    /// Bits outside the field are always 0.
    rows: [u64; MAX_SIDE as usize],
    width: i32,
    height: i32,
    /// Cached so that no operation has to read the empty rows above the stack.
    stack_height: i32,
}

impl Grid {
    /// Creates an empty field.
    ///
    /// # Errors
    /// Returns an error if `width` or `height` is not in 1..=[`MAX_SIDE`].
    pub fn new(width: i32, height: i32) -> Result<Self, Error> {
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
            return Err(Error::FieldSize(width, height));
        }
        let rows = [0; MAX_SIDE as usize];
        Ok(Self {
            rows,
            width,
            height,
            stack_height: 0,
        })
    }

    /// Returns the number of columns.
    #[inline]
    pub fn width(&self) -> i32 {
        self.width
    }

    /// Returns the number of rows.
    #[inline]
    pub fn height(&self) -> i32 {
        self.height
    }

    /// Returns whether the cell (`x`, `y`) is filled or outside the field.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> bool {
        !self.contains(x, y) || self.rows[y as usize] >> x & 1 != 0
    }

    /// Fills or empties the cell (`x`, `y`). Does nothing outside the field.
    #[inline]
    pub fn set(&mut self, x: i32, y: i32, filled: bool) {
        if self.contains(x, y) {
            self.set_row(
                y,
                self.rows[y as usize] & !(1 << x) | u64::from(filled) << x,
            );
        }
    }

    /// Returns the filled cells of row `y` as a bit mask. Rows below the floor and above the ceiling are full.
    #[inline]
    pub fn row(&self, y: i32) -> u64 {
        if self.contains(0, y) {
            self.rows[y as usize]
        } else {
            low_bit_mask(self.width)
        }
    }

    /// Replaces row `y` with `bits`. Bits and rows outside the field are ignored.
    #[inline]
    pub fn set_row(&mut self, y: i32, bits: u64) {
        if self.contains(0, y) {
            self.rows[y as usize] = bits & low_bit_mask(self.width);
            self.stack_height = self.stack_height.max(y + 1);
            self.stack_height = self.height_of_columns(u64::MAX);
        }
    }

    /// Returns every row, from the floor up.
    #[inline]
    pub fn rows(&self) -> &[u64] {
        &self.rows[..self.height as usize]
    }

    /// Returns whether no cell is filled.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stack_height == 0
    }

    /// Returns one more than the `y` of the highest filled cell, or 0 for an empty field.
    #[inline]
    pub fn stack_height(&self) -> i32 {
        self.stack_height
    }

    /// Returns one more than the `y` of the highest filled cell in column `x`. A wall is as high as the field.
    #[inline]
    pub fn column_height(&self, x: i32) -> i32 {
        if self.contains(x, 0) {
            self.height_of_columns(1 << x)
        } else {
            self.height
        }
    }

    /// Returns whether `shape`, with its bounding box at `(x, y)`, covers only empty cells of the field.
    #[inline]
    pub fn fits(&self, shape: &Shape, x: i32, y: i32) -> bool {
        self.get_cell_origin(shape, x, y)
            .is_some_and(|(left, bottom)| self.read_window(shape, left, bottom) & shape.bits == 0)
    }

    /// Returns the number of rows that `shape` can fall from `(x, y)`, or 0 if it does not fit there.
    #[inline]
    pub fn drop_distance(&self, shape: &Shape, x: i32, y: i32) -> i32 {
        let Some((left, bottom)) = self.get_cell_origin(shape, x, y) else {
            return 0;
        };
        // Skip the empty rows above the stack, then slide the window down one row at a time.
        let mut landing_row = bottom.min(self.stack_height as usize);
        let mut window_bits = self.read_window(shape, left, landing_row);
        if window_bits & shape.bits != 0 {
            return 0;
        }
        for row in self.rows[..landing_row].iter().rev() {
            window_bits = window_bits << 8 | row >> left & 0xff;
            if window_bits & shape.bits != 0 {
                break;
            }
            landing_row -= 1;
        }
        (bottom - landing_row) as i32
    }

    /// Fills the cells of `shape`, with its bounding box at `(x, y)`. Cells outside the field are ignored.
    #[inline]
    pub fn lock(&mut self, shape: &Shape, x: i32, y: i32) {
        if let Some((left, bottom)) = self.get_cell_origin(shape, x, y) {
            for (cells, row) in shape.rows().zip(&mut self.rows[bottom..]) {
                *row |= cells << left;
            }
            self.stack_height = self.stack_height.max(y + shape.top() + 1);
        } else {
            for (dx, dy) in shape.cells() {
                self.set(x.saturating_add(dx), y.saturating_add(dy), true);
            }
        }
    }

    /// Rotates `piece` clockwise by `quarter_turns` (anticlockwise if negative), with the first wall kick that fits.
    ///
    /// Returns the new pose and the kick that was used, or `None` if no kick fits.
    #[inline]
    pub fn turn(
        &self,
        piece: &Piece,
        pose: Pose,
        quarter_turns: i32,
    ) -> Option<(Pose, (i32, i32))> {
        let rotation = pose.rotation.wrapping_add(quarter_turns as u8) % 4;
        let shape = piece.shape(rotation);
        piece
            .kicks(pose.rotation, rotation)
            .iter()
            .find_map(|&(dx, dy)| {
                let (x, y) = (pose.x.saturating_add(dx), pose.y.saturating_add(dy));
                self.fits(shape, x, y)
                    .then_some((Pose { x, y, rotation }, (dx, dy)))
            })
    }

    /// Returns the rows that have no empty cell, as a mask in which bit `y` is row `y`.
    #[inline]
    pub fn full_rows(&self) -> u64 {
        let full = low_bit_mask(self.width);
        let rows = self.stack_rows().iter().rev();
        rows.fold(0, |mask, &row| mask << 1 | u64::from(row == full))
    }

    /// Removes the rows in `mask`, in which bit `y` is row `y`. The rows above move down.
    #[inline]
    pub fn remove_rows(&mut self, mask: u64) {
        let height = self.stack_height as usize;
        let mut removed = set_bit_indices(mask).take_while(|&y| y < height).peekable();
        let mut count = 0;
        while let Some(y) = removed.next() {
            let end = removed.peek().copied().unwrap_or(height);
            self.rows.copy_within(y + 1..end, y - count);
            count += 1;
        }
        if count > 0 {
            self.rows[height - count..height].fill(0);
            self.stack_height = self.height_of_columns(u64::MAX);
        }
    }

    /// Returns the rows up to the highest filled cell.
    #[inline]
    pub(crate) fn stack_rows(&self) -> &[u64] {
        &self.rows[..self.stack_height as usize]
    }

    #[inline]
    fn contains(&self, x: i32, y: i32) -> bool {
        (x as u32) < self.width as u32 && (y as u32) < self.height as u32
    }

    #[inline]
    fn height_of_columns(&self, columns: u64) -> i32 {
        let highest = self.stack_rows().iter().rposition(|row| row & columns != 0);
        highest.map_or(0, |y| y as i32 + 1)
    }

    /// Returns the minimum column and row of the cells of `shape` at `(x, y)`, if all of them are inside the field.
    #[inline]
    fn get_cell_origin(&self, shape: &Shape, x: i32, y: i32) -> Option<(usize, usize)> {
        // A sum that overflows wraps to a negative value, which is outside the field, as the exact sum is.
        let (left, bottom) = (x.wrapping_add(shape.left()), y.wrapping_add(shape.bottom()));
        let is_inside = (left | bottom >= 0)
            & (x < self.width - shape.right())
            & (y < self.height - shape.top());
        is_inside.then_some((left as usize, bottom as usize))
    }

    /// Returns the cells that `shape` could cover from (`left`, `bottom`), one byte per row as in `Shape::bits`.
    #[inline]
    fn read_window(&self, shape: &Shape, left: usize, bottom: usize) -> u64 {
        // Reading four rows at a time needs no loop. Row indices above the shape may wrap around, which is harmless.
        let row =
            |dy: usize| (self.rows[(bottom + dy) % self.rows.len()] >> left & 0xff) << (8 * dy);
        let low = row(0) | row(1) | row(2) | row(3);
        if shape.bits >> 32 == 0 {
            low
        } else {
            low | row(4) | row(5) | row(6) | row(7)
        }
    }
}

/// Formats the stack as a diagram, top row first.
impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid {}x{}", self.width, self.height)?;
        for y in (0..self.stack_height()).rev() {
            f.write_str("\n")?;
            for x in 0..self.width {
                f.write_str(if self.get(x, y) { "#" } else { "." })?;
            }
        }
        Ok(())
    }
}
