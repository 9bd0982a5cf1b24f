//! The shape of a piece in one rotation state, stored as an 8x8 bit mask.

use crate::{Error, MAX_BOX, set_bit_indices};
use std::fmt;

/// The cells of a piece in one rotation state, as offsets from the bottom left of its bounding box.
///
/// ```
/// # use luamino_grid::Shape;
/// let t = Shape::new([(0, 1), (1, 1), (2, 1), (1, 2)])?;
/// assert_eq!((t.left(), t.right(), t.bottom(), t.top()), (0, 2, 1, 2));
/// assert_eq!(t.cells().last(), Some((1, 2)));
/// # Ok::<(), luamino_grid::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The cells, one byte per row, shifted to the origin: bit `8 * (y - bottom) + (x - left)`.
    pub(crate) bits: u64,
    left: u8,
    right: u8,
    bottom: u8,
    top: u8,
}

impl Shape {
    /// Compiles `cells`, in any order, to a bit mask. They need not be adjacent, and may repeat.
    ///
    /// # Errors
    /// Returns an error if `cells` is empty, or if an offset is not in 0..[`MAX_BOX`].
    pub fn new(cells: impl IntoIterator<Item = (i32, i32)>) -> Result<Self, Error> {
        let (mut bits, mut columns, mut rows) = (0u64, 0u8, 0u8);
        for (x, y) in cells {
            if !(0..MAX_BOX).contains(&x) || !(0..MAX_BOX).contains(&y) {
                return Err(Error::CellOutsideBox(x, y));
            }
            bits |= 1 << (8 * y + x);
            columns |= 1 << x;
            rows |= 1 << y;
        }
        if bits == 0 {
            return Err(Error::EmptyShape);
        }
        let (left, bottom) = (columns.trailing_zeros() as u8, rows.trailing_zeros() as u8);
        Ok(Self {
            bits: bits >> (8 * bottom + left),
            left,
            right: columns.ilog2() as u8,
            bottom,
            top: rows.ilog2() as u8,
        })
    }

    /// Returns the cells, row by row from the bottom, each row from the left.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = (i32, i32)> + Clone + use<> {
        let (left, bottom) = (self.left(), self.bottom());
        self.normalized_cells()
            .map(move |(x, y)| (left + x, bottom + y))
    }

    /// Returns the minimum `x` of a cell.
    #[inline]
    pub fn left(&self) -> i32 {
        self.left.into()
    }

    /// Returns the maximum `x` of a cell.
    #[inline]
    pub fn right(&self) -> i32 {
        self.right.into()
    }

    /// Returns the minimum `y` of a cell.
    #[inline]
    pub fn bottom(&self) -> i32 {
        self.bottom.into()
    }

    /// Returns the maximum `y` of a cell.
    #[inline]
    pub fn top(&self) -> i32 {
        self.top.into()
    }

    #[inline]
    pub(crate) fn width(&self) -> i32 {
        self.right() - self.left() + 1
    }

    #[inline]
    pub(crate) fn height(&self) -> i32 {
        self.top() - self.bottom() + 1
    }

    /// Returns the cells as offsets from `(left, bottom)`.
    #[inline]
    pub(crate) fn normalized_cells(&self) -> impl Iterator<Item = (i32, i32)> + Clone + use<> {
        set_bit_indices(self.bits).map(|bit| (bit as i32 % 8, bit as i32 / 8))
    }

    /// Returns the rows from `bottom` to `top` as bit masks, in which bit 0 is the column `left`.
    #[inline]
    pub(crate) fn rows(&self) -> impl Iterator<Item = u64> + use<> {
        let mut remaining_bits = self.bits;
        std::iter::from_fn(move || {
            let row = (remaining_bits != 0).then_some(remaining_bits & 0xff);
            remaining_bits >>= 8;
            row
        })
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.cells()).finish()
    }
}
