//! Tests `Grid` against its cell-by-cell reference implementation, and in edge cases.

mod support;

use luamino_grid::{Error, Grid, MAX_KICKS, Moves, Piece, Pose, Searcher, Shape};
use std::collections::BTreeSet;
use std::hint::black_box;
use support::pieces::create_piece;
use support::random::Random;
use support::reference::{ReferenceGrid, ReferencePiece};

#[test]
fn operations_match_reference_on_every_field_size() {
    let mut random = Random::new(1);
    for (width, height) in (1..=64).flat_map(|width| (1..=64).map(move |height| (width, height))) {
        let stack_height = random.next_int(0..=height);
        let mut grid = random.generate_grid(width, height, stack_height);
        let mut reference = ReferenceGrid::new(&grid);
        let (box_size, kick_scale) = (random.next_int(1..=8), random.next_int(0..=8));
        let piece = ReferencePiece::new(&random.generate_piece(box_size, kick_scale * kick_scale));
        for _ in 0..24 {
            let (x, y) = (
                random.next_int(-box_size..=width),
                random.next_int(-box_size..=height),
            );
            let pose = Pose {
                x,
                y,
                rotation: random.next_int(0..=3) as u8,
            };
            let (shape, cells) = (piece.piece.shape(pose.rotation), piece.shape(pose));
            assert_eq!(grid.fits(shape, x, y), reference.fits(cells, x, y));
            assert_eq!(
                grid.drop_distance(shape, x, y),
                reference.drop_distance(cells, x, y)
            );
            let quarter_turns = random.next_int(-5..=5);
            assert_eq!(
                grid.turn(&piece.piece, pose, quarter_turns),
                reference.turn(&piece, pose, quarter_turns)
            );
            assert_eq!(grid.column_height(x), reference.column_height(x));
            assert_eq!(
                grid.row(y),
                (0..width)
                    .map(|x| u64::from(reference.get(x, y)) << x)
                    .sum::<u64>()
            );
            match random.next_int(0..=9) {
                0 => {
                    grid.lock(shape, x, y);
                    reference.lock(cells, x, y);
                }
                1 => {
                    let bits = random.next_word();
                    grid.set_row(y, bits);
                    (0..64).for_each(|x| reference.set(x, y, bits >> x & 1 != 0));
                }
                other => {
                    grid.set(x, y, other % 2 == 0);
                    reference.set(x, y, other % 2 == 0);
                }
            }
        }
        assert_eq!(grid.full_rows(), reference.full_rows());
        let mask =
            [grid.full_rows(), random.next_word(), u64::MAX][random.next_int(0..=8) as usize / 4];
        grid.remove_rows(mask);
        reference.remove_rows(mask);
        assert_eq!(ReferenceGrid::new(&grid), reference);
        let top = (0..width)
            .map(|x| reference.column_height(x))
            .max()
            .unwrap();
        assert_eq!((grid.stack_height(), grid.is_empty()), (top, top == 0));
    }
}

#[test]
fn shape_returns_its_cells_and_their_bounds() {
    let mut random = Random::new(2);
    for count in 1..200 {
        let cells = random.generate_cells(8, count % 20 + 1);
        let shape = Shape::new(cells.clone()).unwrap();
        assert_eq!(
            BTreeSet::from_iter(shape.cells()),
            BTreeSet::from_iter(cells.clone())
        );
        let (xs, ys): (BTreeSet<_>, BTreeSet<_>) = cells.into_iter().unzip();
        assert_eq!(
            (xs.first(), xs.last()),
            (Some(&shape.left()), Some(&shape.right()))
        );
        assert_eq!(
            (ys.first(), ys.last()),
            (Some(&shape.bottom()), Some(&shape.top()))
        );
    }
}

#[test]
fn out_of_range_arguments_are_rejected() {
    assert_eq!(Grid::new(0, 20), Err(Error::FieldSize(0, 20)));
    assert_eq!(Grid::new(10, 65), Err(Error::FieldSize(10, 65)));
    assert_eq!(Shape::new([]), Err(Error::EmptyShape));
    assert_eq!(Shape::new([(8, 0)]), Err(Error::CellOutsideBox(8, 0)));
    assert_eq!(Shape::new([(0, -1)]), Err(Error::CellOutsideBox(0, -1)));
    let (mut t_piece, _) = create_piece('T');
    assert_eq!(t_piece.set_kicks(0, 4, &[]), Err(Error::NotATurn(0, 4)));
    assert_eq!(t_piece.set_kicks(2, 2, &[]), Err(Error::NotATurn(2, 2)));
    assert_eq!(
        t_piece.set_kicks(0, 1, &[(0, 0); 65]),
        Err(Error::TooManyKicks(65))
    );
    assert_eq!(
        t_piece.set_kicks(0, 1, &[(i32::MIN, 0)]),
        Err(Error::KickTooFar(i32::MIN, 0))
    );
    assert_eq!(
        t_piece,
        create_piece('T').0,
        "a rejected kick table must not change the piece"
    );
    assert_eq!(t_piece.set_kicks(0, 2, &[(-64, 64); MAX_KICKS]), Ok(()));
}

#[test]
fn extreme_coordinates_are_treated_as_outside_field() {
    let extreme_values = [i32::MIN, i32::MIN + 3, -100, 200, i32::MAX - 3, i32::MAX];
    let (t_piece, entry) = create_piece('T');
    let empty = Grid::new(10, 40).unwrap();
    let mut grid = empty.clone();
    let mut searcher = Searcher::new(&t_piece, Moves::default());
    for (x, y) in extreme_values
        .into_iter()
        .flat_map(|extreme| [(extreme, 5), (5, extreme), (extreme, extreme)])
    {
        for rotation in [0, 1, 2, 255] {
            let (shape, pose) = (t_piece.shape(rotation), Pose { x, y, rotation });
            assert!(grid.get(x, y) && !grid.fits(shape, x, y));
            assert_eq!(grid.drop_distance(shape, x, y), 0);
            assert_eq!(grid.turn(&t_piece, pose, x), None);
            assert_eq!(searcher.placements(&grid, pose), []);
            for (start, target) in [(entry, pose), (pose, entry), (pose, pose)] {
                assert_eq!(searcher.path(&grid, start, target), None);
                assert_eq!(searcher.spin_path(&grid, start, target), None);
            }
            grid.set(x, y, true);
            grid.lock(shape, x, y);
        }
    }
    for extreme in extreme_values {
        grid.set_row(extreme, u64::MAX);
        assert_eq!(
            (grid.row(extreme), grid.column_height(extreme)),
            (0x3ff, 40)
        );
    }
    assert_eq!(grid, empty);
}

#[test]
fn operations_and_repeated_searches_do_not_allocate() {
    let mut random = Random::new(3);
    let (t_piece, entry) = create_piece('T');
    for (width, instant_gravity) in [(10, false), (10, true), (64, false)] {
        let mut grid = Grid::new(width, 40).unwrap();
        let mut searcher = Searcher::new(
            &t_piece,
            Moves {
                instant_gravity,
                ..Moves::default()
            },
        );
        let first_allocations =
            allocation_counter::measure(|| _ = searcher.placements(&grid, entry));
        assert!(
            first_allocations.count_total > 0,
            "the first search must allocate its tables"
        );
        let later_allocations = allocation_counter::measure(|| {
            for stack_height in 0..20 {
                grid = random.generate_grid(width, 40, stack_height);
                let target = searcher.placements(&grid, entry)[0];
                black_box(searcher.path(&grid, entry, target));
                black_box(searcher.spin_path(&grid, entry, target));
                let (shape, Pose { x, y, .. }) = (t_piece.shape(target.rotation), target);
                black_box((grid.fits(shape, x, y), grid.drop_distance(shape, x, y)));
                black_box(grid.turn(&t_piece, target, 1));
                grid.lock(shape, x, y);
                grid.remove_rows(grid.full_rows() | 1);
                black_box(grid.clone());
            }
        });
        assert_eq!(later_allocations.count_total, 0);
    }
}

#[test]
fn stride_skips_columns_and_obstacles() {
    let square = Piece::new([Shape::new([(0, 0), (1, 0), (0, 1), (1, 1)]).unwrap(); 4]);
    let mut grid = Grid::new(12, 8).unwrap();
    (0..8).for_each(|y| grid.set(6, y, true));
    let start = Pose {
        x: 4,
        y: 6,
        rotation: 0,
    };
    let find_reachable_columns = |stride| {
        let mut searcher = Searcher::with_stride(&square, Moves::default(), stride);
        BTreeSet::from_iter(searcher.placements(&grid, start).iter().map(|pose| pose.x))
    };
    assert_eq!(find_reachable_columns(0), BTreeSet::from_iter(0..=4));
    assert_eq!(find_reachable_columns(2), [0, 2, 4].into());
    assert_eq!(find_reachable_columns(3), [1, 4, 7, 10].into());
    assert_eq!(find_reachable_columns(i32::MAX), [4].into());
}
