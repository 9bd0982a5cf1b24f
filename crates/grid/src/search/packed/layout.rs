//! The packing of rows into words: as many complete rows as fit, with the lowest row in the lowest bits.

use super::lanes::{Lanes, U64x4};
use crate::{Grid, Shape, low_bit_mask};

/// The maximum number of words that a packed search spans.
pub(super) const MAX_WORDS: usize = 4;
/// The maximum number of rows in a word. Three doubling shifts cross that many.
const MAX_ROWS_PER_WORD: i32 = 8;

/// The filled cells, with the lowest word in the first lane.
pub(super) type Stack = U64x4;

#[derive(Clone, Debug)]
pub(super) struct PackedLayout {
    pub width: i32,
    /// The number of rows in a word.
    pub rows_per_word: i32,
    /// The number of bits used in a word. The higher bits are undefined, and are masked off at the end.
    pub bits_per_word: i32,
    first_column: u64,
    pub last_column: u64,
    /// The column and row of each bit of a word.
    pub cell_of_bit: [(u8, u8); 64],
    /// The bit offset of each word from the start of the stack.
    word_starts: U64x4,
    word_starts_negated: U64x4,
}

impl PackedLayout {
    pub(super) fn new(width: i32) -> Self {
        let rows_per_word = (64 / width).min(MAX_ROWS_PER_WORD);
        let first_column = (0..rows_per_word).fold(0, |word, y| word | 1 << (y * width));
        let word_starts = U64x4::from_fn(|word| word as u64 * (rows_per_word * width) as u64);
        Self {
            width,
            rows_per_word,
            bits_per_word: rows_per_word * width,
            first_column,
            last_column: first_column << (width - 1),
            cell_of_bit: std::array::from_fn(|bit| {
                (bit as u8 % width as u8, bit as u8 / width as u8)
            }),
            word_starts,
            word_starts_negated: U64x4(word_starts.0.map(u64::wrapping_neg)),
        }
    }

    /// Returns a mask of the cells of a word whose column satisfies `predicate`.
    pub(super) fn column_mask(&self, predicate: impl Fn(i32) -> bool) -> u64 {
        (0..self.width)
            .filter(|&x| predicate(x))
            .map(|x| self.first_column << x)
            .sum()
    }

    /// Returns a mask of the cells of the word at index `word` that lie below row `y` of the field.
    pub(super) fn mask_rows_below(&self, y: i32, word: usize) -> u64 {
        let rows = (y - word as i32 * self.rows_per_word).clamp(0, self.rows_per_word);
        !u64::MAX.unbounded_shl((rows * self.width) as u32)
    }

    /// Returns the number of rows in `MAX_WORDS` words.
    pub(super) fn total_rows(&self) -> i32 {
        MAX_WORDS as i32 * self.rows_per_word
    }

    /// Returns the number of bits between two cells that are `(dx, dy)` apart.
    #[inline]
    pub(super) fn bit_offset(&self, (dx, dy): (i32, i32)) -> i32 {
        dy * self.width + dx
    }

    /// Packs the lowest `MAX_WORDS` words of the stack of `grid`.
    #[inline]
    pub(super) fn pack_grid(&self, grid: &Grid) -> Stack {
        let mut stack = Stack::default();
        let rows = grid.stack_rows().chunks(self.rows_per_word as usize);
        for (word, rows) in stack.0.iter_mut().zip(rows) {
            *word = rows.iter().rfold(0u64, |word, row| {
                word.unbounded_shl(self.width as u32) | row
            });
        }
        stack
    }

    /// Packs `shape`, which must be no taller than a word, with its bottom-left corner at bit 0.
    #[inline]
    pub(super) fn pack_shape(&self, shape: &Shape) -> u64 {
        let rows = shape.rows().zip(0..);
        rows.fold(0, |word, (row, y)| word | row << (y * self.width))
    }

    /// Returns a stack that holds only the packed `shape`, with its bottom-left corner at `bit_offset`.
    #[inline(always)]
    pub(super) fn position_shape<L: Lanes>(&self, shape: u64, bit_offset: i32) -> L {
        // Each word needs either a left or a right shift. The shift whose count is negative gives 0.
        let left_shifts =
            L::splat(bit_offset as u64).wrapping_add(L::load(&self.word_starts_negated));
        let right_shifts = L::splat(-bit_offset as u64).wrapping_add(L::load(&self.word_starts));
        let shape = L::splat(shape);
        (shape.shl(&left_shifts.store()) | shape.shr(&right_shifts.store()))
            & L::splat(low_bit_mask(self.bits_per_word))
    }

    /// Returns whether `stack` has a full row. Adding 1 to a row carries into its last column only if all the
    /// other columns are filled.
    #[inline(always)]
    pub(super) fn has_full_row<L: Lanes>(&self, stack: L) -> bool {
        let last_column = L::splat(self.last_column);
        let carried = stack
            .and_not(last_column)
            .wrapping_add(L::splat(self.first_column));
        !(carried & stack & last_column).is_zero()
    }
}
