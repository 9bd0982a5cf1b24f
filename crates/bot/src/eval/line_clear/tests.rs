//! Tests the incremental row evaluator against an evaluation of the entire stack.

use luamino_engine::{Random, RngStream};
use luamino_grid::{Grid, Moves, Searcher};
use luamino_script::Game;

use super::*;
use crate::column_board::simulate_lock;

#[test]
fn incremental_evaluation_matches_full_evaluation() {
    let rules = Game::load(luamino_testkit::builtin_sources("default"))
        .unwrap()
        .rules()
        .clone();
    let geometry = FieldGeometry::from_rules(&rules);
    let mut random = Random::new(1, RngStream::Rules);
    let mut cleared_line_count = 0;
    for iteration in 0..400 {
        let mut grid = Grid::new(rules.width, rules.height).unwrap();
        for y in 0..random.next_integer_up_to(11) as i32 {
            grid.set_row(
                y,
                !(1 << random.next_integer_up_to(9) | 1 << random.next_integer_up_to(30)),
            );
        }
        let kind = iteration % rules.pieces.len();
        let piece = &rules.pieces[kind];
        let mut searcher = Searcher::new(&piece.masks, Moves::default());
        let placements = searcher.placements(&grid, piece.entry_pose(&rules, 0));
        for evaluator in [
            RowEvaluator::for_survival(&geometry),
            RowEvaluator::for_building(&geometry),
        ] {
            evaluator.evaluate_placements(
                &mut ColumnBoard::from_grid(&grid),
                kind,
                placements,
                |pose, value| {
                    let (after, lines) =
                        simulate_lock(&grid, piece.masks.shape(pose.rotation), pose);
                    let expected = evaluator.compute_reward(kind, pose, lines)
                        - evaluator.compute_cost(&ColumnBoard::from_grid(&after));
                    assert_eq!(value, expected, "{pose:?} on {grid:?}");
                    cleared_line_count += lines;
                },
            );
        }
    }
    assert!(cleared_line_count > 100);
}
