//! Benchmarks each operation against its cell-by-cell reference implementation, on a half-filled 10x20 field.

#[path = "../tests/support/mod.rs"]
mod support;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use luamino_grid::{Grid, Moves, Pose, Searcher};
use std::hint::black_box;
use std::time::Duration;
use support::pieces::{create_piece, load_messy_cases};
use support::random::Random;
use support::reference::{ReferenceGrid, ReferencePiece};
use support::reference_search::ReferenceSearch;

/// Benchmarks the `bitboard` and the `reference` version of an operation. Each call gets the next of `inputs`.
fn compare_implementations<I: Copy, A, B>(
    criterion: &mut Criterion,
    name: &str,
    inputs: &[I],
    bitboard: impl FnMut(I) -> A,
    reference: impl FnMut(I) -> B,
) {
    run_benchmark(criterion, &format!("{name}/bitboard"), inputs, bitboard);
    run_benchmark(criterion, &format!("{name}/reference"), inputs, reference);
}

fn run_benchmark<I: Copy, O>(
    criterion: &mut Criterion,
    name: &str,
    inputs: &[I],
    mut operation: impl FnMut(I) -> O,
) {
    let mut inputs = inputs.iter().cycle();
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| operation(*black_box(inputs.next().unwrap())))
    });
}

fn create_field() -> Grid {
    let mut grid = Grid::new(10, 20).unwrap();
    (0..)
        .zip(load_messy_cases()[3].0.rows())
        .for_each(|(y, &row)| grid.set_row(y, row));
    grid
}

fn bench_operations(criterion: &mut Criterion) {
    let (grid, t_piece) = (create_field(), ReferencePiece::new(&create_piece('T').0));
    let reference = ReferenceGrid::new(&grid);
    let shape = |pose: Pose| t_piece.piece.shape(pose.rotation);
    let mut random = Random::new(1);
    let random_poses = Vec::from_iter((0..1024).map(|_| Pose {
        x: random.next_int(-1..=8),
        y: random.next_int(-1..=17),
        rotation: random.next_int(0..=3) as u8,
    }));
    let mut fitting_poses = random_poses.clone();
    fitting_poses.retain(|&pose| grid.fits(shape(pose), pose.x, pose.y));

    compare_implementations(
        criterion,
        "fits",
        &random_poses,
        |pose| grid.fits(shape(pose), pose.x, pose.y),
        |pose| reference.fits(t_piece.shape(pose), pose.x, pose.y),
    );
    compare_implementations(
        criterion,
        "turn",
        &fitting_poses,
        |pose| grid.turn(&t_piece.piece, pose, 1),
        |pose| reference.turn(&t_piece, pose, 1),
    );
    compare_implementations(
        criterion,
        "drop_distance",
        &fitting_poses,
        |pose| grid.drop_distance(shape(pose), pose.x, pose.y),
        |pose| reference.drop_distance(t_piece.shape(pose), pose.x, pose.y),
    );
    let (mut locked, mut locked_reference) = (grid.clone(), reference.clone());
    compare_implementations(
        criterion,
        "lock",
        &fitting_poses,
        |pose| black_box(&mut locked).lock(shape(pose), pose.x, pose.y),
        |pose| black_box(&mut locked_reference).lock(t_piece.shape(pose), pose.x, pose.y),
    );
    compare_implementations(
        criterion,
        "full_rows",
        &[(&grid, &reference)],
        |(grid, _)| grid.full_rows(),
        |(_, reference)| reference.full_rows(),
    );
    criterion.bench_function("remove_rows/bitboard", |bencher| {
        bencher.iter_batched_ref(
            || grid.clone(),
            |grid| grid.remove_rows(black_box(0b1010)),
            BatchSize::NumIterations(64),
        );
    });
    criterion.bench_function("remove_rows/reference", |bencher| {
        bencher.iter_batched_ref(
            || reference.clone(),
            |reference| reference.remove_rows(black_box(0b1010)),
            BatchSize::NumIterations(64),
        );
    });
}

fn bench_searches(criterion: &mut Criterion) {
    let (grid, t_piece) = (create_field(), ReferencePiece::new(&create_piece('T').0));
    let moves = Moves::default();
    let reference_search = ReferenceSearch {
        field: &ReferenceGrid::new(&grid),
        piece: &t_piece,
        moves,
    };
    let entry = Pose {
        x: 3,
        y: 17,
        rotation: 0,
    };
    let mut searcher = Searcher::new(&t_piece.piece, moves);
    compare_implementations(
        criterion,
        "placements",
        &[entry],
        |start| searcher.placements(&grid, start).len(),
        |start| reference_search.search(start).by_drop.len(),
    );
    let mut twenty_g = Searcher::new(
        &t_piece.piece,
        Moves {
            instant_gravity: true,
            ..moves
        },
    );
    run_benchmark(criterion, "placements/instant_gravity", &[entry], |start| {
        twenty_g.placements(&grid, start).len()
    });

    let mut low_grid = grid.clone();
    low_grid.remove_rows(0b11_1111);
    low_grid.set(1, 7, true); // a ledge to tuck under
    let targets = searcher.placements(&low_grid, entry).to_vec();
    let (drops, tucks): (Vec<_>, Vec<_>) = targets.iter().partition(|target| {
        low_grid.drop_distance(t_piece.piece.shape(target.rotation), target.x, 16) == 16 - target.y
    });
    for (name, targets) in [("path/hard_drop", drops), ("path/tuck", tucks)] {
        run_benchmark(criterion, name, &targets, |target| {
            searcher.path(&low_grid, entry, target).map(<[_]>::len)
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .nresamples(10_000);
    targets = bench_operations, bench_searches
}
criterion_main!(benches);
