//! The players and the series score of a room, as the host publishes them to the guests.

use serde::{Deserialize, Serialize};

use crate::display_name::DisplayName;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LobbyPlayer {
    pub name: DisplayName,
    /// The name of the player's ruleset, or `None` if they use the room's ruleset.
    pub ruleset: Option<DisplayName>,
    pub is_ready: bool,
    pub is_disconnected: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    /// The player in each seat. The host is in the first.
    pub seats: Vec<Option<LobbyPlayer>>,
    /// The wins of each seat in this series. They remain after a player leaves, until another player takes the seat.
    pub wins: Vec<u32>,
    pub spectator_count: usize,
    /// The number of wins that ends a series. The next match starts a new series.
    pub first_to: u32,
}

impl Lobby {
    /// Returns the seat that has won the series, if any has.
    pub fn series_winner(&self) -> Option<usize> {
        self.wins.iter().position(|wins| *wins >= self.first_to)
    }
}
