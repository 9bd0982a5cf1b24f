//! The crate's error type.

use crate::{MAX_BOX, MAX_KICKS, MAX_PERFT_DEPTH, MAX_SIDE};
use std::fmt;

/// The reason why a field size, shape, kick table or queue was rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The given width and height are not both in 1..=[`MAX_SIDE`].
    FieldSize(i32, i32),
    /// The shape has no cells.
    EmptyShape,
    /// The given cell lies outside the bounding box, whose side is [`MAX_BOX`].
    CellOutsideBox(i32, i32),
    /// The given values are not two different rotation states in 0..4.
    NotATurn(u8, u8),
    /// A rotation has the given number of kicks, which exceeds [`MAX_KICKS`].
    TooManyKicks(usize),
    /// The given kick offset exceeds [`MAX_SIDE`] in magnitude.
    KickTooFar(i32, i32),
    /// The queue has more than [`MAX_PERFT_DEPTH`] pieces.
    QueueTooLong,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::FieldSize(width, height) => {
                write!(
                    f,
                    "a field's sides must be 1 to {MAX_SIDE} cells, not {width}x{height}"
                )
            }
            Self::EmptyShape => write!(f, "a shape needs at least one cell"),
            Self::CellOutsideBox(x, y) => {
                write!(
                    f,
                    "the cell ({x}, {y}) lies outside a shape's {MAX_BOX}x{MAX_BOX} box"
                )
            }
            Self::NotATurn(from, to) => {
                write!(
                    f,
                    "a turn joins two different states from 0 to 3, not {from} and {to}"
                )
            }
            Self::TooManyKicks(count) => {
                write!(f, "a turn may try at most {MAX_KICKS} kicks, not {count}")
            }
            Self::QueueTooLong => {
                write!(f, "perft counts queues of at most {MAX_PERFT_DEPTH} pieces")
            }
            Self::KickTooFar(x, y) => {
                write!(f, "the kick ({x}, {y}) reaches beyond {MAX_SIDE} cells")
            }
        }
    }
}

impl std::error::Error for Error {}
