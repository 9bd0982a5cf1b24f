//! Tests of the result statistics: counts, splits and finesse.

use luamino_script::{Game, StartOptions};
use luamino_testkit::{builtin_sources, start_game};

use crate::support::{create_game, create_sources, play_moves};

fn format_counts(game: &Game) -> String {
    let format_count = |(label, count): &(_, i64)| format!("{label} {count}");
    Vec::from_iter(game.result_stats().counts.iter().map(format_count)).join(", ")
}

fn create_modern_game(pieces: &str, board: &str, moves: &str) -> Game {
    let start_options = StartOptions {
        pieces: pieces.into(),
        board: (!board.is_empty()).then(|| board.replace(' ', "\n")),
        ..StartOptions::default()
    };
    let mut game = start_game(builtin_sources("modern"), &start_options);
    play_moves(&mut game, moves);
    game
}

#[test]
fn counts_and_peaks_accumulate_and_are_restored_by_snapshot() {
    let edits = "on_go(function(game)
        game:count('Goes')
        game:count('Pairs', 2)
        game:peak('Most', -game.placed - 1)
    end)";
    let mut game = create_game(edits, "D D", "", "go");
    let snapshot = game.create_snapshot().unwrap();
    play_moves(&mut game, "hard_drop go");
    assert_eq!(format_counts(&game), "Goes 2, Pairs 4, Most -1");
    game.restore(&snapshot).unwrap();
    assert_eq!(format_counts(&game), "Goes 1, Pairs 2, Most -1");
}

#[test]
fn excess_labels_and_invalid_splits_are_rejected_with_line() {
    let edits = "rules:on('start', function(game) for n = 1, 33 do game:count(n) end end)";
    let start_result = Game::load(create_sources(edits))
        .unwrap()
        .begin(&StartOptions::default());
    let message = start_result.unwrap_err().to_string();
    assert!(
        message.contains("main.lua:2") && message.contains("32 labels"),
        "{message}"
    );
    let message = Game::load(create_sources("rules.splits = { every = 0 }"))
        .err()
        .unwrap()
        .to_string();
    assert!(
        message.contains("main.lua:2") && message.contains("splits.every"),
        "{message}"
    );
}

#[test]
fn split_records_tick_when_stat_first_reaches_multiple() {
    let edits = "rules.splits = { by = 'far', every = 10 }
        rules.state.far = 0
        local steps = { 9, 10, 3, 12, 31 }
        rules:on('tick', function(game) game.state.far = steps[game.tick] end)";
    assert_eq!(
        *create_game(edits, "D", "", "wait:6").result_stats().splits,
        [2, 5, 5]
    );
}

#[test]
fn finesse_fault_is_counted_for_excess_presses() {
    for (piece, moves, expected_faults) in [
        ("T", "", 0),
        ("T", "left left", 0),
        ("T", "left right", 1),
        ("T", "left left left", 1),
        ("T", "+left wait:30 -left", 0),
        ("T", "+right wait:30 -right left rotate_cw", 0),
        ("T", "rotate_cw*3", 1),
        ("O", "rotate_cw", 1),
        ("S", "rotate_cw*2", 1),
        ("T O", "left right hold", 0),
    ] {
        let finesse = create_modern_game(piece, "", &format!("{moves} hard_drop"))
            .result_stats()
            .finesse;
        assert_eq!(
            (finesse.piece_count, finesse.fault_count),
            (1, expected_faults),
            "{piece}: {moves}"
        );
    }
}

#[test]
fn modern_counts_spins_and_best_combo_without_finesse_faults() {
    assert_eq!(
        format_counts(&create_modern_game("O", "", "hard_drop")),
        "Spins 0"
    );
    let slot = "####...... ###...#### ####.#####";
    let spin_game = create_modern_game("T", slot, "rotate_cw soft_drop*25 rotate_cw hard_drop");
    assert_eq!(format_counts(&spin_game), "Spins 1, Best combo 0");
    assert_eq!(spin_game.result_stats().finesse.fault_count, 0);
    let well = "####..#### ".repeat(6);
    let combo = create_modern_game("O O O O", &well, "hard_drop*4");
    assert_eq!(format_counts(&combo), "Spins 0, Best combo 2");
}
