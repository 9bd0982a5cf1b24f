//! The contents of a filled cell.

use serde::{Deserialize, Serialize};

/// The sides on which a cell is connected to other cells of the piece that it came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Connections(u8);

impl Connections {
    /// The `(dx, dy)` offsets of the right, top, left and bottom neighbours.
    pub const SIDES: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

    /// Creates a value that is connected on each side for which `is_connected(dx, dy)` is true.
    #[inline]
    pub fn from_fn(is_connected: impl Fn(i32, i32) -> bool) -> Self {
        let sides = Self::SIDES.iter().rev();
        Self(sides.fold(0, |bits, (dx, dy)| {
            bits << 1 | u8::from(is_connected(*dx, *dy))
        }))
    }

    #[inline]
    pub fn is_connected(self, dx: i32, dy: i32) -> bool {
        self.0 & Self::side_bit(dx, dy) != 0
    }

    #[inline]
    pub(super) fn disconnect(&mut self, dx: i32, dy: i32) {
        self.0 &= !Self::side_bit(dx, dy);
    }

    #[inline]
    fn side_bit(dx: i32, dy: i32) -> u8 {
        Self::SIDES
            .iter()
            .position(|side| *side == (dx, dy))
            .map_or(0, |index| 1 << index)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Block {
    pub tile: char,
    /// The low 32 bits of the tick in which the block was placed.
    pub placed_tick: u32,
    /// The 1-based index of the block's data in the field's `cell_values`, or 0 for no data.
    pub data_index: u16,
    pub connections: Connections,
    /// The number of rows that the block has yet to fall in the current collapse.
    pub remaining_fall: u8,
}

impl Block {
    pub(super) fn new(tile: char, current_tick: u64) -> Self {
        Self {
            tile,
            placed_tick: current_tick as u32,
            data_index: 0,
            connections: Connections::default(),
            remaining_fall: 0,
        }
    }
}
