//! A game's seat in a match, and the messages that boards exchange.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Data;

pub const MAX_SEATS: usize = 8;

/// A board's seat and its remaining rivals. Seats are numbered from 0 here, and from 1 in Lua.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatInfo {
    pub(crate) seat: usize,
    pub(crate) seat_count: usize,
    /// Has one bit set for each rival whose elimination this board has not been notified of.
    rival_mask: u8,
}

impl SeatInfo {
    pub const SOLO: Self = Self::new(0, 1);

    pub const fn new(seat: usize, seat_count: usize) -> Self {
        assert!(seat < seat_count && seat_count <= MAX_SEATS);
        let all_seats = u8::MAX >> (MAX_SEATS - seat_count);
        Self {
            seat,
            seat_count,
            rival_mask: all_seats & !(1 << seat),
        }
    }

    pub(crate) fn iter_rivals(self) -> impl Iterator<Item = usize> {
        (0..self.seat_count).filter(move |seat| self.rival_mask >> seat & 1 == 1)
    }

    /// Marks `seat` as eliminated. Returns whether it was an active rival.
    pub(crate) fn remove_rival(&mut self, seat: usize) -> bool {
        let was_active = self.iter_rivals().any(|rival| rival == seat);
        self.rival_mask &= !(u8::from(was_active) << seat);
        was_active
    }
}

/// The event name and data passed to `game:send`.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub name: Arc<str>,
    pub data: Data,
}
