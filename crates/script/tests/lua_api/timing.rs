//! Tests of the timing settings: gravity, lock delay, DAS, ARR, soft drop, line clear delay and entry delay (ARE).

use luamino_engine::Handling;
use luamino_script::Input;

use crate::support::{create_game, format_board, get_piece_corner, play_moves};

fn get_piece_row(edits: &str, moves: &str) -> i32 {
    get_piece_corner(&create_game(edits, "D D", "", moves))
        .unwrap()
        .1
}

fn get_piece_column(edits: &str, moves: &str) -> i32 {
    get_piece_corner(&create_game(edits, "D D", "", moves))
        .unwrap()
        .0
}

/// Returns the number of ticks from the end of `moves` until the first lock, up to 1000.
fn count_ticks_to_lock(edits: &str, board: &str, moves: &str) -> usize {
    let mut game = create_game(edits, "D D", board, moves);
    let mut tick_until_lock =
        || game.engine().placed_count() == 0 && game.apply_input(Input::Tick).is_ok();
    (0..1000).take_while(|_| tick_until_lock()).count()
}

#[test]
fn fractional_gravity_is_exact() {
    for gravity in [4, 36, 48, 112, 224, 256, 768] {
        let mut game = create_game(
            &format!("rules.field.height = 64\nrules.fall_delay = 256 / {gravity}"),
            "D",
            "",
            "",
        );
        for tick in 1..=63 * 256 / gravity {
            play_moves(&mut game, "wait:1");
            assert_eq!(
                get_piece_corner(&game).unwrap().1,
                64 - tick * gravity / 256,
                "{gravity} at {tick}"
            );
        }
    }
}

#[test]
fn changing_fall_delay_preserves_gravity_accumulator() {
    let edits = "rules.fall_delay = 100\non_go(function(game) game.fall_delay = 10 end)";
    assert_eq!(
        [
            get_piece_row(edits, "wait:50 go wait:4"),
            get_piece_row(edits, "wait:50 go wait:5")
        ],
        [8, 7]
    );
}

#[test]
fn zero_fall_delay_lands_piece_after_spawn_and_move() {
    let edits = "rules.fall_delay = 0\nrules.lock_delay = 9\nrules.arr = 0\nrules.das = 1";
    assert_eq!(
        get_piece_corner(&create_game(edits, "D", "####.#", "")),
        Some((3, 2))
    );
    assert_eq!(
        get_piece_corner(&create_game(edits, "D", "####.#", "+right wait:1")),
        Some((5, 1))
    );
}

#[test]
fn blocked_fall_locks_without_lock_delay() {
    assert_eq!(count_ticks_to_lock("rules.fall_delay = 10", "", ""), 80);
}

#[test]
fn lock_delay_starts_at_landing() {
    assert_eq!(
        count_ticks_to_lock("rules.fall_delay = 10\nrules.lock_delay = 3", "", ""),
        73
    );
    assert_eq!(
        count_ticks_to_lock("rules.lock_delay = 3", "", "wait:5 soft_drop*7"),
        3
    );
}

#[test]
fn lock_delay_pauses_in_air_and_restarts_on_new_lowest_row() {
    let edits = "rules.lock_delay = 10";
    assert_eq!(
        count_ticks_to_lock(edits, "..#...", "soft_drop*6 wait:4 left wait:50 right"),
        6
    );
    assert_eq!(
        count_ticks_to_lock(edits, "..#...", "soft_drop*6 wait:4 left soft_drop"),
        10
    );
}

#[test]
fn moves_reset_lock_delay_up_to_limit() {
    let edits = "rules.lock_delay = 10\nrules.lock_resets = 3";
    assert_eq!(
        count_ticks_to_lock(
            edits,
            "",
            "left right left right soft_drop*7 wait:9 left wait:9 right"
        ),
        10
    );
    assert_eq!(
        count_ticks_to_lock(edits, "", "soft_drop*7 left right left"),
        0
    );
    assert_eq!(
        count_ticks_to_lock(
            edits,
            "..##..",
            "soft_drop*6 right left left soft_drop left"
        ),
        10
    );
    assert_eq!(
        count_ticks_to_lock("rules.lock_delay = 10", "", "soft_drop*7 wait:9 left"),
        1
    );
}

#[test]
fn soft_drop_follows_rate_locks_and_carries_settings() {
    assert_eq!(count_ticks_to_lock("", "", "+soft_drop"), 14);
    assert_eq!(
        count_ticks_to_lock("rules.soft_drop_locks = false", "", "+soft_drop"),
        1000
    );
    assert_eq!(get_piece_row("rules.soft_drop_rate = 0", "soft_drop"), 1);
    assert_eq!(
        get_piece_row("rules.soft_drop_rate = 0.5", "+soft_drop wait:2"),
        3
    );
    assert_eq!(get_piece_row("", "+soft_drop wait:18"), 8);
    assert_eq!(
        get_piece_row("rules.soft_drop_carries = true", "+soft_drop wait:18"),
        6
    );
}

#[test]
fn soft_drop_is_never_slower_than_gravity() {
    for delay in ["1 / 3", "1", "1.5", "2"] {
        let edits = format!("rules.field.height = 64\nrules.fall_delay = {delay}");
        assert!(
            get_piece_row(&edits, "+soft_drop wait:12") < get_piece_row(&edits, "wait:12"),
            "{delay}"
        );
    }
}

#[test]
fn held_direction_waits_for_das_and_repeats_at_arr() {
    let columns =
        [0, 9, 10, 11, 12].map(|ticks| get_piece_column("", &format!("+right wait:{ticks}")));
    assert_eq!(columns, [4, 4, 5, 5, 6]);
    let edits = "rules.das = 7.5\nrules.arr = 0";
    assert_eq!(
        [
            get_piece_column(edits, "+right wait:7"),
            get_piece_column(edits, "+right wait:8")
        ],
        [4, 6]
    );
}

#[test]
fn latest_direction_wins_and_previous_recharges_das() {
    assert_eq!(get_piece_column("", "+right wait:9 +left wait:30"), 1);
    assert_eq!(
        ["9", "10"].map(|ticks| get_piece_column("", &format!("+right wait:9 left wait:{ticks}"))),
        [3, 4]
    );
}

#[test]
fn das_charges_during_entry_delay() {
    let edits = "rules.entry_delay = 20";
    assert_eq!(
        [
            get_piece_column(edits, "hard_drop +right wait:20"),
            get_piece_column(edits, "hard_drop +right wait:21")
        ],
        [3, 4]
    );
}

#[test]
fn player_handling_overrides_rules_unless_fixed() {
    for (edits, expected) in [("", 6), ("rules.fixed_handling = true", 4)] {
        let mut game = create_game(edits, "D", "", "");
        game.apply_input(Input::Handling(Handling {
            das: Some(1.5),
            arr: Some(0.0),
            ..Handling::default()
        }))
        .unwrap();
        play_moves(&mut game, "+right wait:2");
        assert_eq!(get_piece_corner(&game).unwrap().0, expected);
    }
}

#[test]
fn drop_guard_ignores_hard_drop_just_after_auto_lock() {
    let mut game = create_game("", "D D D D", "", "");
    game.apply_input(Input::Handling(Handling {
        drop_guard: 2.5,
        ..Handling::default()
    }))
    .unwrap();
    play_moves(&mut game, "soft_drop*8 wait:2 hard_drop");
    assert_eq!(game.engine().placed_count(), 1);
    play_moves(&mut game, "wait:1 hard_drop hard_drop");
    assert_eq!(game.engine().placed_count(), 3);
}

#[test]
fn next_piece_spawns_after_clear_delay_and_entry_delay() {
    let edits =
        "rules.clear_delay = 5\nrules:on('settle', function(game) game.entry_delay = 3 end)";
    let mut game = create_game(edits, "D D", "#..... ##.###", "hard_drop wait:4");
    assert_eq!(
        (format_board(&game), game.engine().lines()),
        ("#..... ......".into(), 0)
    );
    play_moves(&mut game, "wait:1");
    assert_eq!(
        (format_board(&game), game.engine().lines()),
        ("#.....".into(), 1)
    );
    play_moves(&mut game, "wait:2 left");
    assert_eq!(get_piece_corner(&game), None);
    play_moves(&mut game, "wait:1");
    assert_eq!(get_piece_corner(&game), Some((3, 8)));
}

#[test]
fn tile_age_is_preserved_by_collapse() {
    let game = create_game(
        "rules.stack_visible = 30",
        "D D",
        "##.###",
        "wait:5 left hard_drop wait:7 hard_drop wait:1",
    );
    assert_eq!(game.engine().field().tile_age(2, 1, 13), Some(8));
}
