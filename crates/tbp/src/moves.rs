//! The protocol's representation of pieces, locations and moves.

use std::fmt;

use luamino_bot::Spin;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all(deserialize = "lowercase"))]
pub enum PieceType {
    I,
    O,
    T,
    L,
    J,
    S,
    Z,
}

impl PieceType {
    pub(crate) const ALL: [Self; 7] = [
        Self::I,
        Self::O,
        Self::T,
        Self::L,
        Self::J,
        Self::S,
        Self::Z,
    ];

    pub(crate) fn as_char(self) -> char {
        b"IOTLJSZ"[self as usize].into()
    }

    /// Returns the cells in `orientation`, relative to the centre, sorted by column and then by row.
    pub(crate) fn cells(self, orientation: Orientation) -> [(i32, i32); 4] {
        let north = match self {
            Self::I => [(-1, 0), (0, 0), (1, 0), (2, 0)],
            Self::O => [(0, 0), (1, 0), (0, 1), (1, 1)],
            Self::T => [(-1, 0), (0, 0), (1, 0), (0, 1)],
            Self::L => [(-1, 0), (0, 0), (1, 0), (1, 1)],
            Self::J => [(-1, 0), (0, 0), (1, 0), (-1, 1)],
            Self::S => [(-1, 0), (0, 0), (0, 1), (1, 1)],
            Self::Z => [(-1, 1), (0, 1), (0, 0), (1, 0)],
        };
        let mut cells = north.map(|(x, y)| match orientation {
            Orientation::North => (x, y),
            Orientation::East => (y, -x),
            Orientation::South => (-x, -y),
            Orientation::West => (-y, x),
        });
        cells.sort_unstable();
        cells
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Orientation {
    North,
    East,
    South,
    West,
}

impl Orientation {
    pub(crate) const CLOCKWISE: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Location {
    #[serde(rename = "type")]
    pub piece_type: PieceType,
    pub orientation: Orientation,
    /// The column of the centre, from 0 at the left. `y` is its row, from 0 at the floor.
    pub x: i32,
    pub y: i32,
}

impl Location {
    pub(crate) fn cells(self) -> [(i32, i32); 4] {
        let cells = self.piece_type.cells(self.orientation);
        cells.map(|(x, y)| (self.x.saturating_add(x), self.y.saturating_add(y)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SpinType {
    #[default]
    None,
    Mini,
    Full,
}

impl From<Spin> for SpinType {
    fn from(spin: Spin) -> Self {
        match spin {
            Spin::None => Self::None,
            Spin::Mini => Self::Mini,
            Spin::Full => Self::Full,
        }
    }
}

impl From<SpinType> for Spin {
    fn from(spin_type: SpinType) -> Self {
        match spin_type {
            SpinType::None => Self::None,
            SpinType::Mini => Self::Mini,
            SpinType::Full => Self::Full,
        }
    }
}

/// A placement. If its piece is not the first in the queue, the move implies a hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub(crate) location: Location,
    #[serde(default)]
    pub(crate) spin: SpinType,
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location {
            piece_type, x, y, ..
        } = self.location;
        let facing = format!("{:?}", self.location.orientation).to_lowercase();
        write!(formatter, "{piece_type:?} facing {facing} at x {x}, y {y}")?;
        if self.spin != SpinType::None {
            formatter.write_str(", as a spin")?;
        }
        Ok(())
    }
}
