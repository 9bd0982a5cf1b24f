//! Tests `perft` against the counts of other move generators, under the Super Rotation System (SRS).

mod support;

use luamino_grid::{Error, MAX_PERFT_DEPTH, Moves, perft};
use support::pieces::{count_placements, create_board, create_piece, load_messy_cases};

#[test]
fn perft_matches_known_counts_on_empty_field() {
    let counts = [1, 17, 153, 5_266, 188_374, 3_497_187];
    for (depth, expected) in counts.into_iter().enumerate() {
        assert_eq!(
            count_placements(&create_board(&[]), &"IOLJS"[..depth]),
            expected
        );
    }
}

#[test]
#[ignore = "slow without --release"]
fn perft_matches_known_counts_for_long_queues() {
    assert_eq!(count_placements(&create_board(&[]), "IOLJSZ"), 67_002_200);
    assert_eq!(
        count_placements(&create_board(&[]), "IOLJSZT"),
        2_647_076_135
    );
    assert_eq!(
        count_placements(&create_board(&[]), "TIOLJSZ"),
        2_785_677_550
    );
}

#[test]
fn perft_matches_known_counts_on_messy_boards() {
    let cases = load_messy_cases();
    assert_eq!(cases.len(), 20);
    for (grid, names, expected) in cases {
        assert_eq!(
            count_placements(&grid, &names),
            expected,
            "{names} on {grid:?}"
        );
    }
}

#[test]
fn perft_rejects_queue_longer_than_limit() {
    let (piece, entry) = create_piece('T');
    let infinite_queue = std::iter::repeat((&piece, entry));
    let full_grid = create_board(&["#########."; 40]);
    assert_eq!(
        perft(
            &full_grid,
            infinite_queue.clone().take(MAX_PERFT_DEPTH),
            Moves::default()
        ),
        Ok(0)
    );
    assert_eq!(
        perft(&full_grid, infinite_queue, Moves::default()),
        Err(Error::QueueTooLong)
    );
}
