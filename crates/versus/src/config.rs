//! The configuration of a match, which is fixed before the match starts.

use std::sync::Arc;

use luamino_engine::{Edition, TICKS_PER_SECOND};
use luamino_script::{Game, LoadOptions, MAX_SEATS, Sources};
use serde::{Deserialize, Serialize};

use crate::display_name::DisplayName;
use crate::error::MatchStartError;
use crate::rules::RulesetSnapshot;

/// The maximum length of a match, which is two hours.
pub const MAX_MATCH_TICKS: u64 = 2 * 3600 * TICKS_PER_SECOND as u64;

/// The start options that all boards share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedStart {
    pub seed: u64,
    /// The first pieces, in the syntax of `--pieces`.
    pub pieces: String,
    /// The match ends in a draw at this tick or at [`MAX_MATCH_TICKS`], whichever is earlier.
    pub tick_limit: u64,
}

impl SharedStart {
    /// Returns the seed for the bot in `seat`. It differs by seat, because equal bots would otherwise make the same
    /// mistakes and play identical games.
    pub fn derive_bot_seed(&self, seat: usize) -> u64 {
        self.seed
            .wrapping_mul(MAX_SEATS as u64)
            .wrapping_add(seat as u64)
    }

    pub fn from_seed(seed: u64) -> Self {
        Self {
            seed,
            pieces: String::new(),
            tick_limit: MAX_MATCH_TICKS,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatConfig {
    pub name: DisplayName,
    /// An index into [`MatchConfig::rulesets`].
    pub ruleset_index: usize,
    /// A picture of the initial field.
    pub board: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchConfig {
    pub edition: u32,
    pub shared_start: SharedStart,
    /// The distinct rulesets that the seats use.
    pub rulesets: Vec<RulesetSnapshot>,
    pub seats: Vec<SeatConfig>,
}

impl MatchConfig {
    pub(crate) fn new(shared_start: SharedStart) -> Self {
        Self {
            edition: Edition::CURRENT.number(),
            shared_start,
            rulesets: Vec::new(),
            seats: Vec::new(),
        }
    }

    pub(crate) fn add_seat(
        &mut self,
        name: DisplayName,
        rules: RulesetSnapshot,
        board: Option<String>,
    ) {
        let existing_index = self.rulesets.iter().position(|other| *other == rules);
        let ruleset_index = existing_index.unwrap_or(self.rulesets.len());
        if existing_index.is_none() {
            self.rulesets.push(rules);
        }
        self.seats.push(SeatConfig {
            name,
            ruleset_index,
            board,
        });
    }

    pub(crate) fn validate_seat_count(&self) -> Result<(), MatchStartError> {
        match self.seats.len() {
            2..=MAX_SEATS => Ok(()),
            seat_count => Err(MatchStartError::SeatCountOutOfRange(seat_count)),
        }
    }

    /// Loads a game for each seat, with `print` disabled. `resolve_sources` may add images and sounds to a ruleset.
    pub(crate) fn load_games(
        &self,
        resolve_sources: &dyn Fn(&RulesetSnapshot) -> Arc<dyn Sources>,
    ) -> Result<Vec<Game>, MatchStartError> {
        self.validate_seat_count()?;
        let edition = Edition::from_number(self.edition)
            .ok_or(MatchStartError::UnsupportedEdition(self.edition))?;
        let load_game = |seat_config: &SeatConfig| {
            let rules = self
                .rulesets
                .get(seat_config.ruleset_index)
                .ok_or(MatchStartError::RulesetIndexOutOfRange)?;
            let load_options = LoadOptions {
                edition,
                options: rules.options.clone(),
                ..LoadOptions::default()
            };
            Game::load_with_options(resolve_sources(rules), &load_options.with_print_disabled())
                .map_err(MatchStartError::Load)
        };
        self.seats.iter().map(load_game).collect()
    }
}
