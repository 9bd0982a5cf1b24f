//! Bitboards for falling-block games, with shapes and kicks given at run time.
//!
//! Coordinates are 0-based: `x` from the left, `y` up from the floor. Everything outside
//! the field (walls, floor and ceiling) is solid. No argument makes a function panic.
//!
//! A [`Grid`] holds the filled cells, and collision-tests, drops, rotates and locks a [`Piece`] on them.
//! A [`Searcher`] finds every reachable placement of a piece, and the inputs that lead
//! to it; [`perft`] counts those placements over a queue of pieces.
//!
//! ```
//! use luamino_grid::{Grid, Shape};
//!
//! let bar = Shape::new([(0, 0), (1, 0), (2, 0), (3, 0)])?;
//! let mut grid = Grid::new(4, 20)?;
//! let y = 18 - grid.drop_distance(&bar, 0, 18);
//! grid.lock(&bar, 0, y);
//! assert_eq!(grid.full_rows(), 0b1);
//! grid.remove_rows(grid.full_rows());
//! assert!(grid.is_empty());
//! # Ok::<(), luamino_grid::Error>(())
//! ```
#![warn(missing_docs)]

// Lets the unit tests share `tests/support` with the other tests.
#[cfg(test)]
extern crate self as luamino_grid;

mod error;
mod grid;
mod moves;
mod piece;
mod search;
mod shape;

pub use error::Error;
pub use grid::Grid;
pub use moves::{Input, Moves};
pub use piece::{Piece, Pose};
pub use search::{Searcher, perft};
pub use shape::Shape;

/// The maximum width and height of a [`Grid`], and the maximum magnitude of a kick offset.
pub const MAX_SIDE: i32 = 64;
/// The side length of the bounding box of a [`Shape`].
pub const MAX_BOX: i32 = 8;
/// The maximum number of kick offsets for one rotation.
pub const MAX_KICKS: usize = 64;
/// The maximum length of the queue that [`perft`] accepts.
pub const MAX_PERFT_DEPTH: usize = 32;

/// Returns the indices of the set bits of `word`, lowest first.
#[inline]
fn set_bit_indices(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// Returns a word whose lowest `count` bits are set, for `count` in 1..=64.
#[inline]
fn low_bit_mask(count: i32) -> u64 {
    u64::MAX >> (64 - count)
}
