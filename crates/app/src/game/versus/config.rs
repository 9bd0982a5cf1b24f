//! The configuration of a match on this machine: who plays each seat, and under which ruleset.

use std::sync::Arc;

use luamino_script::{Game, LoadOptions, ScriptError};
use luamino_versus::{DisplayName, Match, Participant, PlayerKind, SharedStart};

use super::LaunchError;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::GameConfig;

#[derive(Clone)]
pub(crate) struct LocalSeatConfig {
    pub kind: PlayerKind,
    pub name: DisplayName,
    pub ruleset: RulesetRef,
}

#[derive(Clone)]
pub(crate) struct LocalMatchConfig {
    /// The configuration of each seat, by seat index.
    pub seats: Vec<LocalSeatConfig>,
    /// The seed and pieces apply to all seats. The options and board apply only to seats that have seat 0's ruleset.
    pub game_config: GameConfig,
    /// The number of match wins that decides the series.
    pub first_to: u32,
}

impl LocalMatchConfig {
    /// Returns the lowest seat index whose ruleset has the same sources as that of `seat`.
    pub(super) fn find_first_seat_with_same_sources(&self, seat: usize) -> usize {
        let has_same_sources = |seat_config: &LocalSeatConfig| {
            Arc::ptr_eq(
                &seat_config.ruleset.sources,
                &self.seats[seat].ruleset.sources,
            )
        };
        self.seats.iter().position(has_same_sources).unwrap_or(seat)
    }

    /// Loads the game of `seat` from the current contents of its script files.
    pub(super) fn load_game(&self, seat: usize) -> Result<Game, ScriptError> {
        let mut load_options = LoadOptions::default();
        if self.find_first_seat_with_same_sources(seat) == 0 {
            load_options.options = self.game_config.options.clone();
        }
        Game::load_with_options(self.seats[seat].ruleset.sources.clone(), &load_options)
    }

    /// Starts a match of `games`, which are indexed by seat. `random_seed` is used if no seed is configured.
    pub(super) fn start_match(
        &self,
        games: Vec<Game>,
        random_seed: u64,
    ) -> Result<Match, LaunchError> {
        let create_participant = |(seat, game): (usize, Game)| Participant {
            name: self.seats[seat].name.clone(),
            game,
            board: self
                .game_config
                .board
                .clone()
                .filter(|_| self.find_first_seat_with_same_sources(seat) == 0),
        };
        let shared_start = SharedStart {
            pieces: self.game_config.pieces.clone(),
            ..SharedStart::from_seed(self.game_config.resolve_seed(random_seed))
        };
        Match::start(
            games
                .into_iter()
                .enumerate()
                .map(create_participant)
                .collect(),
            shared_start,
        )
        .map_err(|error| LaunchError::Setup(error.to_string()))
    }
}
