//! Tests the vectorised line-clear code against reference implementations, on seeded random stacks.

use luamino_engine::{QueuedPiece, Random, RngStream};
use luamino_grid::Grid;
use luamino_script::Game;
use luamino_testkit::builtin_sources;

use super::eval_simd::{BATCH_SIZE, SurfaceEvaluator};
use super::stack::{STANDARD_PADDED_COLUMNS, Stack};
use super::{LineClearConfig, LineClearModel};
use crate::search::model::{Model, Observation, SearchParams, SearchRequest};
use crate::search::weights::RowWeights;

/// Returns a random grid that has holes and overhangs, but no full row.
fn create_random_grid(
    random: &mut Random,
    width: i32,
    height: i32,
    max_column_height: u64,
) -> Grid {
    let mut grid = Grid::new(width, height).unwrap();
    for x in 0..width {
        for y in 0..random.next_integer_up_to(max_column_height) as i32 {
            grid.set(x, y, random.next_fraction() < 0.85);
        }
    }
    for y in crate::iterate_set_bits(grid.full_rows()) {
        grid.set(0, y as i32, false);
    }
    grid
}

/// Computes the result of `SurfaceEvaluator::evaluate_batch` for one grid, cell by cell.
fn evaluate_reference(grid: &Grid, weights: &RowWeights, max_piece_height: i32) -> i32 {
    let (width, top) = (grid.width(), grid.stack_height());
    let is_filled = |x: i32, y: i32| !(0..width).contains(&x) || y < top && grid.get(x, y);
    let height = |x: i32| (0..64).rfind(|y| is_filled(x, *y)).map_or(0, |y| y + 1);
    let neighbour_height = |x: i32| height(x - 1).min(height(x + 1));
    let holes = |x: i32| Vec::from_iter((0..height(x)).filter(|y| !is_filled(x, *y)));
    let well = (0..width).rev().min_by_key(|x| height(*x)).unwrap();
    let surface = |x: i32| height(x).max(if x == well { neighbour_height(x) } else { 0 });

    let mut value = weights.well_depth * (neighbour_height(well) - height(well));
    for x in 0..width {
        value += weights.height_sum * height(x);
        for y in holes(x) {
            value += weights.holes + weights.open_holes * i32::from(y >= neighbour_height(x));
        }
        if let Some(highest_hole) = holes(x).last() {
            value += weights.cell_coveredness * (height(x) - highest_hole - 1).min(6);
        }
        let pit_depth = surface(x - 1).min(surface(x + 1)) - surface(x);
        value += weights.pit_depth_squared * pit_depth.max(0).pow(2);
    }
    for x in 1..width {
        value += match (surface(x) - surface(x - 1)).abs() {
            0 => 0,
            1 => weights.bumpiness_1,
            2 => weights.bumpiness_2,
            height_difference => {
                weights.bumpiness_3 + weights.bumpiness_excess * (height_difference - 3)
            }
        };
    }
    for y in 0..top {
        let row_transitions = (0..=width).filter(|x| is_filled(x - 1, y) != is_filled(*x, y));
        let has_hole = (0..width).any(|x| holes(x).contains(&y));
        value += weights.row_transitions * row_transitions.count() as i32
            + weights.rows_with_holes * i32::from(has_hole);
    }
    let is_ready = |y: &i32| (0..width).all(|x| x == well || is_filled(x, *y));
    let ready_rows = (height(well)..top).take_while(is_ready).count() as i32;
    let well_position_weights = [
        0,
        weights.well_distance_1,
        weights.well_distance_2,
        weights.well_distance_3,
        weights.well_distance_4,
    ];
    let well_position_weight = well_position_weights[well.min(width - 1 - well).min(4) as usize];
    value
        + weights.well_ready_rows * ready_rows.min(max_piece_height)
        + well_position_weight * i32::from(ready_rows > 0)
}

#[test]
fn batch_evaluation_matches_reference_evaluation() {
    let mut random = Random::new(1, RngStream::Rules);
    for iteration in 0..300 {
        let mut named_weights = RowWeights::SURVIVING.to_named_weights();
        named_weights
            .iter_mut()
            .for_each(|(_, weight)| *weight = random.next_integer_up_to(200) as i32 - 100);
        let (weights, width) = (RowWeights::new(false, &named_weights), 4 + iteration % 13);
        let grids = [(); BATCH_SIZE]
            .map(|()| create_random_grid(&mut random, width, 40, 3 + iteration as u64 % 28));
        let mut surface_evaluator = SurfaceEvaluator::<18>::new();
        for (index, grid) in grids.iter().enumerate() {
            surface_evaluator.set_stack(index, &Stack::from_grid(grid), grid.stack_height());
        }
        assert_eq!(
            surface_evaluator.evaluate_batch(&weights, width as usize, 4),
            grids
                .each_ref()
                .map(|grid| evaluate_reference(grid, &weights, 4)),
            "{grids:?}"
        );
    }
}

#[test]
fn avx2_expansion_matches_portable_expansion() {
    let game = Game::load(builtin_sources("versus")).unwrap();
    let (rules, hints) = (game.rules(), game.bot_hints());
    let mut model = LineClearModel::<STANDARD_PADDED_COLUMNS>::new(&LineClearConfig {
        rules,
        rewards: &hints.attack.as_ref().unwrap().rewards,
        spins: hints.spins.as_ref(),
        has_hold: true,
        builds_large_clears: true,
        stride: 1,
        weights: &[],
    });
    let mut random = Random::new(2, RngStream::Rules);
    for iteration in 0..300 {
        let observation = Observation {
            grid: create_random_grid(&mut random, rules.width, rules.total_height(), 14),
            pieces: vec![QueuedPiece::from_kind(iteration % 7)],
            held: Some(QueuedPiece::from_kind(iteration / 7 % 7)),
            can_hold: true,
            combo: iteration as u32 % 3,
            back_to_back: iteration % 2 == 0,
            bag: Vec::new(),
            incoming_garbage: iteration as u32 % 5,
        };
        let request = SearchRequest {
            observation: &observation,
            field: None,
            start_pose: None,
            goal: None,
            params: SearchParams {
                garbage_cap: 10,
                ..SearchParams::default()
            },
        };
        let (position, piece) = (model.create_root(&request).unwrap().0, iteration as u16 % 7);
        let (mut avx2_moves, mut portable_moves) = (Vec::new(), Vec::new());
        model.expand(&position, piece, true, &mut avx2_moves);
        model.expand_portable(&position, piece, true, &mut portable_moves);
        assert!(avx2_moves.len() >= 9);
        assert_eq!(avx2_moves, portable_moves);
    }
}

#[test]
fn cells_to_fill_counts_the_fullest_rows_first() {
    let mut grid = Grid::new(10, 20).unwrap();
    for (y, row) in (0..).zip([0b11_1111_0000, 0b11_1111_1110, 0b1]) {
        grid.set_row(y, row);
    }
    let stack = Stack::<STANDARD_PADDED_COLUMNS>::from_grid(&grid);
    assert_eq!(
        [1, 2, 3, 4].map(|rows| stack.count_cells_to_fill(rows)),
        [1, 5, 14, 24]
    );
}
