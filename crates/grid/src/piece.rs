//! A piece's rotation states and wall kick tables, and its pose on a field.

use crate::{Error, MAX_KICKS, MAX_SIDE, Shape};

/// The position and rotation state of a piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pose {
    /// The column of the left side of the piece's bounding box.
    pub x: i32,
    /// The row of the bottom of the piece's bounding box.
    pub y: i32,
    /// The rotation state: 0 to 3, clockwise. Greater values wrap around.
    pub rotation: u8,
}

/// A piece's four rotation states, and the wall kick offsets that each rotation between them tries.
///
/// ```
/// # use luamino_grid::{Grid, Piece, Pose, Shape};
/// let flat = Shape::new([(0, 0), (1, 0)])?;
/// let upright = Shape::new([(0, 0), (0, 1)])?;
/// let mut domino = Piece::new([flat, upright, flat, upright]);
/// domino.set_kicks(1, 2, &[(0, 0), (-1, 0)])?;
///
/// let at_the_wall = Pose { x: 9, y: 0, rotation: 1 };
/// let turned = Grid::new(10, 20)?.turn(&domino, at_the_wall, 1);
/// assert_eq!(turned, Some((Pose { x: 8, y: 0, rotation: 2 }, (-1, 0))));
/// # Ok::<(), luamino_grid::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    shapes: [Shape; 4],
    kicks: [[Vec<(i32, i32)>; 4]; 4],
}

impl Piece {
    /// Creates a piece from `shapes`, in clockwise order, whose rotations try only the offset `(0, 0)`.
    pub fn new(shapes: [Shape; 4]) -> Self {
        let kicks = std::array::from_fn(|_| std::array::from_fn(|_| vec![(0, 0)]));
        Self { shapes, kicks }
    }

    /// Sets the `offsets` that the rotation from state `from` to state `to` tries, in order. An empty list forbids
    /// the rotation.
    ///
    /// # Errors
    /// Returns an error if `from` and `to` are not two different states in 0..4, if there are more than
    /// [`MAX_KICKS`] offsets, or if an offset exceeds [`MAX_SIDE`] in magnitude.
    pub fn set_kicks(&mut self, from: u8, to: u8, offsets: &[(i32, i32)]) -> Result<(), Error> {
        if from > 3 || to > 3 || from == to {
            return Err(Error::NotATurn(from, to));
        }
        if offsets.len() > MAX_KICKS {
            return Err(Error::TooManyKicks(offsets.len()));
        }
        let is_in_range = |distance| (-MAX_SIDE..=MAX_SIDE).contains(&distance);
        if let Some(&(x, y)) = offsets
            .iter()
            .find(|&&(x, y)| !is_in_range(x) || !is_in_range(y))
        {
            return Err(Error::KickTooFar(x, y));
        }
        self.kicks[usize::from(from)][usize::from(to)] = offsets.to_vec();
        Ok(())
    }

    /// Returns the shape of the state `rotation`.
    #[inline]
    pub fn shape(&self, rotation: u8) -> &Shape {
        &self.shapes[usize::from(rotation % 4)]
    }

    /// Returns the offsets that the rotation from state `from` to state `to` tries, in order.
    #[inline]
    pub fn kicks(&self, from: u8, to: u8) -> &[(i32, i32)] {
        &self.kicks[usize::from(from % 4)][usize::from(to % 4)]
    }
}
