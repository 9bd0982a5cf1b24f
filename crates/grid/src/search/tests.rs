//! Tests every search algorithm against the naive reference implementation. These tests are inside the crate so
//! that they can select the algorithm, and verify that each was used.

#[path = "../../tests/support/mod.rs"]
mod support;

use super::packed::{SimdLevel, StackBatch};
use super::{Searcher, perft};
use crate::{Grid, Input, Moves, Piece, Pose};
use std::collections::BTreeSet;
use support::random::Random;
use support::reference::{ReferenceGrid, ReferencePiece};
use support::reference_search::{self, ROTATION_INPUTS, ReferenceSearch};

/// Returns three searchers: with this machine's best SIMD level, with the portable one, and with no packed search.
fn create_searchers(grid: &Grid, piece: &Piece, moves: Moves) -> [Searcher; 3] {
    let mut searchers = [(); 3].map(|()| Searcher::new(piece, moves));
    if let Some(packed) = &mut searchers[1].prepare_tables(grid).1.packed {
        packed.simd_level = SimdLevel::Portable;
    }
    searchers[2].prepare_tables(grid).1.packed = None;
    searchers
}

/// Checks the placements against the reference. Returns whether the packed search started from the open space.
fn check_placements(grid: &Grid, piece: &Piece, start: Pose, moves: Moves) -> bool {
    let (field, reference_piece) = (&ReferenceGrid::new(grid), &ReferencePiece::new(piece));
    let expected = ReferenceSearch {
        field,
        piece: reference_piece,
        moves,
    }
    .search(start);
    let mut searchers = create_searchers(grid, piece, moves);
    let lists = searchers
        .each_mut()
        .map(|searcher| searcher.placements(grid, start).to_vec());
    let describe_case = || format!("{grid:?}\n{piece:?}\n{start:?}\n{moves:?}");
    assert_eq!(lists[0], lists[1], "{}", describe_case());
    for list in lists {
        let cells: BTreeSet<_> = list
            .iter()
            .map(|&pose| reference_piece.covered_cells(pose))
            .collect();
        assert!(
            cells.iter().eq(expected.by_drop.keys()),
            "{list:?}\n{}",
            describe_case()
        );
        assert_eq!(list.len(), cells.len(), "{}", describe_case());
        assert!(
            list.iter()
                .all(|pose| expected.resting_poses.contains(pose)),
            "{}",
            describe_case()
        );
    }
    let packed = &searchers[0].prepare_tables(grid).1.packed;
    packed
        .as_ref()
        .is_some_and(|packed| grid.stack_height() <= packed.max_stack_height)
}

#[test]
fn placements_match_reference_on_every_field_size() {
    let mut random = Random::new(1);
    for (width, height) in (1..=64).flat_map(|width| (1..=64).map(move |height| (width, height))) {
        // The reference search is slow on empty rows, so most large fields are nearly full.
        let empty_row_count = if width * height < 400 || random.next_bool(2) {
            height
        } else {
            10
        };
        let stack_height = height - random.next_int(0..=empty_row_count);
        let grid = random.generate_grid(width, height, stack_height);
        let (box_size, max_kick_distance) = (
            random.next_int(1..=8),
            [1, 2, 3, 8, 64][random.next_int(0..=4) as usize],
        );
        let piece = random.generate_piece(box_size, max_kick_distance);
        check_placements(
            &grid,
            &piece,
            random.generate_start(&grid, &piece),
            random.generate_moves(),
        );
    }
}

#[test]
fn packed_placements_match_reference() {
    let mut random = Random::new(2);
    let mut packed_count = 0;
    for _ in 0..4000 {
        let (width, stack_height) = (random.next_int(1..=16), random.next_int(0..=26));
        let height = stack_height + random.next_int(3..=16);
        let grid = random.generate_grid(width, height, stack_height);
        let (box_size, max_kick_distance) = (random.next_int(1..=5), random.next_int(0..=3));
        let piece = random.generate_piece(box_size, max_kick_distance);
        let moves = Moves {
            left: true,
            right: true,
            down: true,
            instant_gravity: false,
            ..random.generate_moves()
        };
        packed_count += u32::from(check_placements(
            &grid,
            &piece,
            random.generate_start(&grid, &piece),
            moves,
        ));
    }
    assert!(packed_count > 1000, "only {packed_count} cases were packed");
}

#[test]
fn standard_pieces_match_reference_up_to_spawn_row() {
    let mut random = Random::new(3);
    for (name, stack_height) in "IOTJLSZfipuwy"
        .chars()
        .flat_map(|name| (0..=23).map(move |stack_height| (name, stack_height)))
    {
        let (piece, entry) = support::pieces::create_piece(name);
        let is_packed = check_placements(
            &random.generate_grid(10, 40, stack_height),
            &piece,
            entry,
            Moves::default(),
        );
        assert!(
            is_packed || stack_height > 16,
            "{name} on {stack_height} rows did not use the packed search"
        );
    }
}

#[test]
fn packed_search_handles_stack_at_spawn_row() {
    let (piece, _) = support::pieces::create_piece('T');
    let start = Pose {
        x: 3,
        y: 17,
        rotation: 0,
    };
    let mut grid = Random::new(6).generate_grid(10, 20, 17);
    grid.set(0, 19, true);
    assert!(
        !check_placements(&grid, &piece, start, Moves::default()),
        "the search must not start from the open space"
    );
    let mut searcher = Searcher::new(&piece, Moves::default());
    let (rules, tables) = searcher.prepare_tables(&grid);
    assert!(tables.packed.as_mut().unwrap().list_placements(
        &grid,
        rules.to_position(start),
        &mut Vec::new()
    ));
}

#[test]
fn placements_match_reference_when_kick_leaves_packed_rows() {
    let mut piece = Piece::new([crate::Shape::new([(0, 0)]).unwrap(); 4]);
    piece.set_kicks(0, 1, &[(0, 3)]).unwrap();
    for floor in 18..=26 {
        let mut grid = Grid::new(10, 40).unwrap();
        for y in 0..floor {
            grid.set_row(y, u64::MAX);
        }
        grid.set(1, floor, true);
        check_placements(
            &grid,
            &piece,
            Pose {
                x: 0,
                y: floor,
                rotation: 0,
            },
            Moves::default(),
        );
    }
}

/// Such a hole is reachable from only one row of the open space, which random fields seldom test: a row
/// whose first kick hits the stack, or one whose first kick hits the ceiling.
#[test]
fn second_kick_from_open_space_reaches_enclosed_hole() {
    let monomino = crate::Shape::new([(0, 0)]).unwrap();
    for kicks in [[(0, -2), (0, -4)], [(0, -3), (0, -6)], [(0, 1), (0, -5)]] {
        let mut piece = Piece::new([monomino; 4]);
        piece.set_kicks(0, 1, &kicks).unwrap();
        for (stack_height, empty_row_count) in (5..=20).flat_map(|stack_height| {
            [3, 4, 5, 6, 14].map(|empty_row_count| (stack_height, empty_row_count))
        }) {
            for depth in 2..=5 {
                let mut grid = Grid::new(3, stack_height + empty_row_count).unwrap();
                for y in 0..stack_height {
                    grid.set_row(y, u64::MAX);
                }
                grid.set(1, stack_height - depth, false);
                let start = Pose {
                    x: 1,
                    y: stack_height + empty_row_count - 2,
                    rotation: 0,
                };
                check_placements(&grid, &piece, start, Moves::default());
            }
        }
    }
}

#[test]
fn perft_matches_reference() {
    let mut random = Random::new(4);
    for _ in 0..300 {
        let (width, stack_height) = (random.next_int(2..=11), random.next_int(0..=10));
        let height = stack_height + random.next_int(4..=14);
        let grid = random.generate_grid(width, height, stack_height);
        let moves = random.generate_moves();
        let queue = Vec::from_iter((0..if width < 4 { 3 } else { 2 }).map(|_| {
            let box_size = random.next_int(1..=4);
            let max_kick_distance = random.next_int(1..=3);
            let piece = random.generate_piece(box_size, max_kick_distance);
            (
                ReferencePiece::new(&piece),
                random.generate_start(&grid, &piece),
            )
        }));
        let expected = reference_search::perft(&ReferenceGrid::new(&grid), &queue, moves);
        for method in 0..3 {
            let mut levels = Vec::from_iter(queue.iter().map(|(reference_piece, entry)| {
                (
                    create_searchers(&grid, &reference_piece.piece, moves)[method].clone(),
                    *entry,
                )
            }));
            assert_eq!(
                perft::count_sequences(&grid, &mut levels, &mut StackBatch::new()),
                expected,
                "{grid:?}"
            );
        }
    }
}

/// Returns the pose after the last input of `path`, before gravity.
fn apply_path(reference_search: &ReferenceSearch, start: Pose, path: &[Input]) -> Pose {
    path.iter().fold(start, |pose, &input| {
        reference_search
            .apply_input(reference_search.apply_gravity(pose), input)
            .expect("every input moves the piece")
    })
}

#[test]
fn paths_are_valid_and_as_short_as_reference_paths() {
    let mut random = Random::new(5);
    let (mut drop_count, mut spin_count) = (0, 0);
    for _ in 0..150 {
        let (box_size, max_kick_distance) = (random.next_int(1..=5), random.next_int(0..=3));
        let (piece, moves) = (
            &ReferencePiece::new(&random.generate_piece(box_size, max_kick_distance)),
            random.generate_moves(),
        );
        // One searcher is reused for several sizes, stacks and start poses, to detect stale tables.
        let mut searcher = Searcher::new(&piece.piece, moves);
        let mut grid = Grid::new(1, 1).unwrap();
        let mut start = Pose::default();
        for round in 0..6 {
            if round % 3 == 0 {
                grid = Grid::new(random.next_int(2..=12), random.next_int(4..=22)).unwrap();
            }
            if round % 3 == 0 || random.next_bool(30) {
                start = random.generate_start(&grid, &piece.piece);
            }
            let stack_height = random.next_int(0..=grid.height() - 2);
            grid = random.generate_grid(grid.width(), grid.height(), stack_height);
            let reference_search = ReferenceSearch {
                field: &ReferenceGrid::new(&grid),
                piece,
                moves,
            };
            let expected = reference_search.search(start);
            let mut targets = searcher.placements(&grid, start).to_vec();
            assert_eq!(targets.len(), expected.by_drop.len());
            targets.extend((0..10).map(|_| random.generate_start(&grid, &piece.piece)));
            for target in targets {
                let cells = piece.covered_cells(target);
                let path = searcher.path(&grid, start, target);
                assert_eq!(path.map(<[_]>::len), expected.by_drop.get(&cells).copied());
                if let Some(path) = path {
                    assert_eq!(
                        piece.covered_cells(reference_search.get_landing_pose(apply_path(
                            &reference_search,
                            start,
                            path
                        ))),
                        cells
                    );
                    drop_count += 1;
                }
                let path = searcher.spin_path(&grid, start, target);
                assert_eq!(path.map(<[_]>::len), expected.by_spin.get(&cells).copied());
                if let Some(path) = path {
                    assert_eq!(
                        piece.covered_cells(apply_path(&reference_search, start, path)),
                        cells
                    );
                    assert!(ROTATION_INPUTS.contains(path.last().unwrap()));
                    spin_count += 1;
                }
            }
        }
    }
    assert!(
        drop_count > 5000 && spin_count > 2000,
        "only {drop_count} drops and {spin_count} spins"
    );
}
