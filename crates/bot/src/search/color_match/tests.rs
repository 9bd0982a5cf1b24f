//! Tests the optimised colour-match code against reference implementations.

use luamino_engine::{Random, RngStream};
use luamino_script::Game;
use luamino_testkit::builtin_sources;

use super::bitplanes::{
    ColorBitboards, MatchRule, fill_upward, find_groups_by_flood_fill, find_groups_of_four,
    get_cell_mask,
};
use super::{ColorMatchConfig, ColorMatchModel, Piece, Position};
use crate::search::model::Model;

fn build_cell_set(mut predicate: impl FnMut(i32, i32) -> bool) -> u128 {
    let coordinates = (0..8).flat_map(|x| (0..16).map(move |y| (x, y)));
    let selected = coordinates.filter(|(x, y)| predicate(*x, *y));
    selected.map(|(x, y)| get_cell_mask(x, y)).sum()
}

fn contains_cell(cells: u128, x: i32, y: i32) -> bool {
    (0..8).contains(&x) && (0..16).contains(&y) && cells & get_cell_mask(x, y) != 0
}

#[test]
fn bitboard_operations_match_reference_implementations() {
    let mut random = Random::new(1, RngStream::Rules);
    for iteration in 0..1_000 {
        let cells =
            build_cell_set(|_, _| random.next_fraction() < f64::from(iteration % 10) / 12.0);
        assert_eq!(
            find_groups_of_four(cells),
            find_groups_by_flood_fill(cells, 4)
        );

        let is_in_run = |x, y| {
            [(0, 1), (1, 0), (1, 1), (1, -1)].iter().any(|(dx, dy)| {
                let is_filled = |step: i32| contains_cell(cells, x + dx * step, y + dy * step);
                (-2..=0).any(|first| (first..first + 3).all(is_filled))
            })
        };
        let match_rule = MatchRule::Runs { diagonals: true };
        assert_eq!(match_rule.find_matches(cells, 3), build_cell_set(is_in_run));

        let seeds = cells & build_cell_set(|_, _| random.next_fraction() < 0.2);
        let is_reached = |x, y| {
            let mut run = (0..=y)
                .rev()
                .take_while(|row| contains_cell(cells, x, *row));
            run.any(|row| contains_cell(seeds, x, row))
        };
        assert_eq!(fill_upward(seeds, cells), build_cell_set(is_reached));
    }
}

#[test]
fn avx2_expansion_matches_portable_expansion() {
    let game = Game::load(builtin_sources("chains")).unwrap();
    let model = ColorMatchModel::new(&ColorMatchConfig {
        rules: game.rules(),
        diagonals: None,
        rewards: game.bot_hints().score.as_ref().unwrap(),
        cells_cancelled_per_reward: 0.0,
        can_cycle: false,
        may_build_chains: true,
        weights: &[],
    });
    let mut model = model.unwrap();
    (model.chain_simulator.min_match_size, model.can_rotate) = (4, true);
    let mut random = Random::new(2, RngStream::Rules);
    let empty = Position {
        bitboards: ColorBitboards::default(),
        incoming_garbage: 0,
    };
    let mut position = empty;
    for _ in 0..500 {
        let piece = Piece {
            kind: 0,
            colors: [(); 4].map(|()| 1 + random.next_integer_up_to(3) as u8),
        };
        let (mut avx2_moves, mut portable_moves) = (Vec::new(), Vec::new());
        model.expand(&position, piece, false, &mut avx2_moves);
        model.expand_portable(&position, piece, false, &mut portable_moves);
        assert_eq!(avx2_moves, portable_moves);
        assert!(position.bitboards != empty.bitboards || avx2_moves.len() >= 11);
        let selected =
            avx2_moves.get(random.next_integer_up_to(avx2_moves.len().max(1) as u64 - 1) as usize);
        position = selected.map_or(empty, |(packed_move, _)| {
            model.apply_move(&position, piece, *packed_move).0
        });
    }
}
