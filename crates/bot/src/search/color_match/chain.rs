//! Simulates a chain: matching tiles clear and the rest fall, until no match remains.

use super::bitplanes::{ColorBitboards, GREY, MatchRule};
use crate::search::reward::get_table_entry;

pub(super) struct ChainSimulator {
    pub match_rule: MatchRule,
    pub min_match_size: u32,
    /// The reward for each cleared tile, by chain step.
    pub step_rewards: Vec<f64>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ChainResult {
    pub length: i32,
    pub tile_count: i32,
    pub clear_reward: f64,
}

impl ChainSimulator {
    /// Returns the cells of all colours that are part of a match.
    #[inline(always)]
    pub(super) fn find_matches(&self, bitboards: &ColorBitboards) -> u128 {
        let mut matched = 0;
        for color in 1..GREY {
            let cells = bitboards.get_color_mask(color);
            if cells != 0 {
                matched |= self.match_rule.find_matches(cells, self.min_match_size);
            }
        }
        matched
    }

    /// Runs a chain to its end on `bitboards`, starting by clearing the cells in `matched`.
    #[inline(always)]
    pub(super) fn resolve_chain(
        &self,
        bitboards: &mut ColorBitboards,
        mut matched: u128,
    ) -> ChainResult {
        let mut chain = ChainResult::default();
        while matched != 0 {
            let tile_count = matched.count_ones();
            chain.length += 1;
            chain.tile_count += tile_count as i32;
            chain.clear_reward += f64::from(tile_count)
                * get_table_entry(&self.step_rewards, chain.length as u32).unwrap_or(0.0);
            bitboards.clear_cells(matched);
            matched = self.find_matches(bitboards);
        }
        chain
    }
}
