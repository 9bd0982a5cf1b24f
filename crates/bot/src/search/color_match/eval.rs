//! Evaluates a colour-match stack by its heights, its adjacent colours, and the best chain that could be triggered.

use super::bitplanes::{
    ColorBitboards, GREY, fill_upward, get_cell_mask, get_cells_above, get_rows_from, shift_down,
    shift_up,
};
use super::chain::ChainSimulator;
use crate::search::weights::TileWeights;

/// The maximum number of tiles that are added to a column to test which chain they would trigger.
const MAX_TRIGGER_TILES: i32 = 2;

/// The lowest cell that a piece occupies when it spawns.
#[derive(Clone, Copy)]
pub(super) struct SpawnCell {
    pub column: usize,
    pub row: i32,
}

#[inline(always)]
fn count_cells(cells: u128) -> i32 {
    cells.count_ones() as i32
}

/// Returns the value of `bitboards`, and the number of chains that were simulated to compute it.
#[inline(always)]
pub(super) fn evaluate_position(
    weights: &TileWeights,
    chain_simulator: &ChainSimulator,
    bitboards: &ColorBitboards,
    width: usize,
    spawn_cell: SpawnCell,
) -> (i32, u64) {
    let heights = bitboards.compute_heights();
    let heights = &heights[..width];
    let too_high_cells = get_rows_from(spawn_cell.row + 2 - chain_simulator.min_match_size as i32);
    let value = evaluate_heights(weights, heights, spawn_cell)
        + evaluate_tiles(weights, bitboards, heights.iter().sum(), too_high_cells);
    if weights.potential_chain_length == 0 && weights.potential_chain_length_squared == 0 {
        return (value, 0);
    }
    let (mut best_chain_value, mut simulated_chain_count) = (0, 0);
    for color in 1..GREY {
        let cells = bitboards.get_color_mask(color);
        for (x, height) in (0..).zip(heights).filter(|_| cells != 0) {
            let mut added = 0;
            for trigger_tile_count in 1..=MAX_TRIGGER_TILES.min(spawn_cell.row - height) {
                added |= get_cell_mask(x, height + trigger_tile_count - 1);
                let matched = chain_simulator
                    .match_rule
                    .find_matches(cells | added, chain_simulator.min_match_size);
                if matched != 0 {
                    let mut triggered = *bitboards;
                    triggered.add_cells(added, color);
                    let chain_length = chain_simulator
                        .resolve_chain(&mut triggered, matched)
                        .length;
                    let chain_value = weights.potential_chain_length * chain_length
                        + weights.potential_chain_length_squared * chain_length * chain_length;
                    best_chain_value = best_chain_value.max(
                        chain_value
                            + weights.trigger_tiles * trigger_tile_count
                            + weights.trigger_height * height,
                    );
                    simulated_chain_count += 1;
                    break;
                }
            }
        }
    }
    (value + best_chain_value, simulated_chain_count)
}

/// Returns the value of the column heights.
#[inline(always)]
fn evaluate_heights(weights: &TileWeights, heights: &[i32], spawn_cell: SpawnCell) -> i32 {
    let spawn_height = heights[spawn_cell.column];
    let height_squared: i32 = heights.iter().map(|height| height * height).sum();
    let bumpiness_squared: i32 = heights
        .windows(2)
        .map(|pair| (pair[0] - pair[1]).pow(2))
        .sum();
    let danger_height_squared: i32 = heights
        .iter()
        .map(|height| (height + 4 - spawn_cell.row).max(0).pow(2))
        .sum();
    weights.spawn_column_height * (spawn_height - spawn_cell.row / 2).max(0).pow(2)
        + weights.edge_height * (heights[0] + heights[heights.len() - 1] - 2 * spawn_height)
        + weights.height_squared * height_squared
        + weights.danger_height_squared * danger_height_squared
        + weights.bumpiness_squared * bumpiness_squared
}

/// Returns the value of the tile counts and adjacencies. `height_sum` is the sum of the column heights. A vertical run
/// that starts in `too_high_cells` cannot be completed.
#[inline(always)]
fn evaluate_tiles(
    weights: &TileWeights,
    bitboards: &ColorBitboards,
    height_sum: i32,
    too_high_cells: u128,
) -> i32 {
    let (filled, fixed) = (bitboards.filled(), bitboards.fixed);
    let [
        mut vertical_pairs,
        mut horizontal_pairs,
        mut rising_diagonal_pairs,
        mut falling_diagonal_pairs,
        mut mismatches,
        mut runs_on_fixed,
    ] = [0; 6];
    for color in 1..GREY {
        let cells = bitboards.get_color_mask(color);
        if cells != 0 {
            vertical_pairs |= cells & shift_down(cells);
            horizontal_pairs |= cells & cells >> 16;
            rising_diagonal_pairs |= cells & shift_down(cells >> 16);
            falling_diagonal_pairs |= cells & shift_up(cells >> 16);
            mismatches |= bitboards.find_next_tiles_above(cells) & !cells & !fixed;
            runs_on_fixed |= fill_upward(cells & fixed, cells) & !fixed;
        }
    }
    let grey_count = count_cells(bitboards.get_color_mask(GREY));
    let value = weights.colored_tiles * (count_cells(filled) - grey_count)
        + weights.grey_tiles * grey_count
        + weights.holes * (height_sum - count_cells(filled))
        + weights.vertical_pairs * count_cells(vertical_pairs)
        + weights.horizontal_pairs * count_cells(horizontal_pairs)
        + weights.diagonal_pairs
            * (count_cells(rising_diagonal_pairs) + count_cells(falling_diagonal_pairs))
        + weights.mismatches * count_cells(mismatches);
    if fixed == 0 {
        return value;
    }
    let covering_tiles = get_cells_above(fixed) & filled & !fixed;
    value
        + weights.fixed_tiles * count_cells(fixed)
        + weights.covering_tiles * count_cells(covering_tiles)
        + weights.covering_mismatches * count_cells(mismatches & covering_tiles)
        + weights.unclearable_mismatches * count_cells(mismatches & covering_tiles & too_high_cells)
        + weights.covering_pairs * count_cells(shift_up(vertical_pairs) & covering_tiles)
        + weights.run_on_fixed * count_cells(runs_on_fixed)
        + weights.pairs_with_fixed * count_cells(horizontal_pairs & (fixed | fixed >> 16))
}
