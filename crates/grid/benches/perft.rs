//! Measures the number of placements that `perft` counts per second, on one thread.
//!
//! `cargo bench -p luamino-grid --bench perft` runs the default workloads. Arguments after `--` select
//! others: `QUEUE` counts on an empty field, and `messy:QUEUE` on each of the messy boards.

#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;
use support::pieces::{count_placements, create_board, load_messy_cases};

/// The default workloads: tetrominoes on an empty field and on messy boards, then pentominoes on both.
const DEFAULT_WORKLOADS: [&str; 6] = [
    "IOLJSZT",
    "TIOLJSZ",
    "messy:SZLJT",
    "messy:TJOLI",
    "uwiypf",
    "messy:uipf",
];

fn main() {
    let mut workloads = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|argument| !argument.starts_with('-')),
    );
    if workloads.is_empty() {
        // `cargo test --benches` does not pass `--bench`, and only needs to check that the benchmark runs.
        let is_benchmark_run = std::env::args().any(|argument| argument == "--bench");
        workloads.extend(
            if is_benchmark_run {
                &DEFAULT_WORKLOADS[..]
            } else {
                &["IO"]
            }
            .iter()
            .map(|name| name.to_string()),
        );
    }
    for name in workloads {
        let (grids, queue) = match name.strip_prefix("messy:") {
            Some(queue) => (
                load_messy_cases().into_iter().map(|case| case.0).collect(),
                queue,
            ),
            None => (vec![create_board(&[])], name.as_str()),
        };
        let start_time = Instant::now();
        let nodes: u64 = grids.iter().map(|grid| count_placements(grid, queue)).sum();
        let seconds = start_time.elapsed().as_secs_f64();
        let rate = nodes as f64 / seconds / 1e6;
        println!("{name:<14} {nodes:>12} placements {seconds:>8.3} s {rate:>7.1} million/s");
    }
}
