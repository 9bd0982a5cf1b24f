//! Editions of the engine's behaviour. A game keeps the edition that it began with, so a
//! correction applies to new games and old replays still play as they did.

use serde::{Deserialize, Serialize};

/// A version of the engine's behaviour. `docs/formats.md` lists what each edition corrects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edition(u32);

impl Edition {
    pub const FIRST: Self = Self(1);
    pub const SECOND: Self = Self(2);
    pub const THIRD: Self = Self(3);
    pub const CURRENT: Self = Self::THIRD;

    /// Returns the edition with this `number`, or `None` if this program does not support it.
    pub fn from_number(number: u32) -> Option<Self> {
        (Self::FIRST.0..=Self::CURRENT.0)
            .contains(&number)
            .then_some(Self(number))
    }

    pub fn number(self) -> u32 {
        self.0
    }
}

impl Default for Edition {
    fn default() -> Self {
        Self::CURRENT
    }
}
