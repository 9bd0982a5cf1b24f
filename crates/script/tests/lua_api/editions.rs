//! Tests of the behaviour that each edition corrects and the earlier editions preserve.

use luamino_engine::{Edition, Outcome};
use luamino_script::{Game, LoadOptions, StartOptions};
use luamino_testkit::{play_moves, variant_sources};

fn create_game(edition: Edition, edits: &str, board: &str, moves: &str) -> Game {
    let load_options = LoadOptions {
        edition,
        ..LoadOptions::default()
    };
    let mut game =
        Game::load_with_options(variant_sources("modern", edits), &load_options).unwrap();
    let start = StartOptions {
        seed: 0,
        pieces: "O".into(),
        board: Some(board.into()),
        ..StartOptions::default()
    };
    game.begin(&start).unwrap();
    play_moves(&mut game, moves);
    game
}

/// Slides an O piece right over a gap at columns 8 and 9, and returns its final bottom-left cell.
fn slide_over_gap(edition: Edition, edits: &str, keys: &str) -> (i32, i32) {
    let game = create_game(
        edition,
        edits,
        "#######..#\n#######..#",
        &format!("{keys} wait:12"),
    );
    let engine = game.engine();
    let cells = engine.piece().unwrap().cells(game.rules());
    cells.map(|cell| (cell.x, cell.y)).min().unwrap()
}

#[test]
fn piece_falls_into_gap_between_auto_shift_repeats() {
    let cases = [
        ("rules.soft_drop_rate = 0", "+soft_drop +right"),
        ("rules.soft_drop_rate = 0.05", "+soft_drop +right"),
        ("rules.fall_delay = 0.05", "+right"),
        ("rules.fall_delay = 0.25", "+right"),
    ];
    for (speed, keys) in cases {
        let edits = |arr: f64| format!("{speed}\nrules.arr = {arr}");
        for arr in [1.0, 0.9, 0.5, 0.3, 0.001] {
            assert_eq!(
                slide_over_gap(Edition::CURRENT, &edits(arr), keys),
                (8, 1),
                "{speed}, arr {arr}"
            );
        }
        assert_eq!(
            slide_over_gap(Edition::CURRENT, &edits(0.0), keys),
            (9, 3),
            "{speed}"
        );
        assert_eq!(
            slide_over_gap(Edition::FIRST, &edits(0.5), keys),
            (9, 3),
            "{speed}"
        );
    }
}

#[test]
fn rows_dropped_between_repeats_are_not_applied_twice() {
    for speed in ["rules.fall_delay = 0.7", "rules.soft_drop_rate = 0.6"] {
        let edits = format!("{speed}\nrules.das, rules.arr = 0, 0.4");
        let get_pose = |edition| {
            create_game(edition, &edits, "", "+soft_drop +right wait:6")
                .engine()
                .piece()
                .unwrap()
                .pose
        };
        assert_eq!(get_pose(Edition::CURRENT).x, get_pose(Edition::FIRST).x);
        assert!(
            get_pose(Edition::CURRENT)
                .y
                .abs_diff(get_pose(Edition::FIRST).y)
                <= 1,
            "{speed}"
        );
    }
}

#[test]
fn soft_drop_between_repeats_does_not_lock_in_landing_tick() {
    let edits =
        "rules.das, rules.arr, rules.soft_drop_rate, rules.soft_drop_locks = 0, 0.5, 0.01, true";
    let count_placed = |moves| {
        create_game(Edition::CURRENT, edits, "", moves)
            .engine()
            .placed_count()
    };
    assert_eq!(count_placed("+soft_drop +right wait:1"), 0);
    assert_eq!(count_placed("+soft_drop +right wait:2"), 1);
}

fn evaluate_to_string(edition: Edition, expression: &str) -> String {
    let game = create_game(edition, &format!("rules.state.text = {expression}"), "", "");
    game.copy_state().unwrap().get("text").to_string()
}

#[test]
fn nan_is_formatted_canonically() {
    for nan in [
        "(0/0)",
        "-(0/0)",
        "math.sqrt(-1)",
        "(math.huge - math.huge)",
    ] {
        let expression = format!(
            "tostring({nan}) .. ' ' .. {nan} .. (' %g %5.1f %s'):format({nan}, {nan}, {nan})"
        );
        assert_eq!(
            evaluate_to_string(Edition::CURRENT, &expression),
            "nan nan nan   nan nan"
        );
        assert_eq!(
            evaluate_to_string(
                Edition::CURRENT,
                &format!("string.pack('>d', {nan}):byte()")
            ),
            "127"
        );
    }
    assert_eq!(
        evaluate_to_string(Edition::FIRST, "tostring(0/0) == tostring(-(0/0))"),
        "false"
    );
}

#[test]
fn math_functions_use_libm_from_second_edition() {
    type Function = fn(f64) -> f64;
    let functions: [(&str, Function, Function); 7] = [
        ("x ^ 1.7", |x| libm::pow(x, 1.7), |x| x.powf(1.7)),
        ("math.exp(x)", libm::exp, f64::exp),
        ("math.sin(x)", libm::sin, f64::sin),
        ("math.tan(x)", libm::tan, f64::tan),
        ("math.atan(x)", |x| libm::atan2(x, 1.0), |x| x.atan2(1.0)),
        ("math.log(x)", libm::log, f64::ln),
        ("math.log(x, 10)", libm::log10, f64::log10),
    ];
    for (expression, portable, native) in functions {
        let edits = format!(
            "rules.state.all = {{}} for n = 1, 2000 do local x = n / 97 rules.state.all[n] = {expression} end"
        );
        for (edition, function) in [(Edition::CURRENT, portable), (Edition::FIRST, native)] {
            let state = create_game(edition, &edits, "", "").copy_state().unwrap();
            let actual: Vec<f64> = state
                .get("all")
                .entries()
                .iter()
                .filter_map(|(_, value)| value.as_number())
                .collect();
            let expected: Vec<f64> = (1..=2000).map(|n| function(f64::from(n) / 97.0)).collect();
            assert!(actual == expected, "{expression} in {edition:?}");
        }
    }
}

#[test]
fn string_functions_use_ascii_locale() {
    let text = evaluate_to_string(
        Edition::CURRENT,
        "('aZé\\xe9'):upper() == 'AZé\\xe9' and not ('\\xe9'):find('%a') and 'Z' < 'a'",
    );
    assert_eq!(text, "true");
}

/// Returns the tick, counted from the end of `moves`, in which a level 8 T next falls or locks.
fn count_ticks_to_fall(edition: Edition, board: &str, moves: &str) -> usize {
    let edits = "rules.state.level = 8
        rules:on('spawn', function(game) if game.piece.name == 'O' then game:swap_piece('T') end end)";
    let mut game = create_game(edition, edits, board, moves);
    let get_row = |game: &Game| game.engine().piece().unwrap().pose.y;
    let start_row = get_row(&game);
    assert!(game.engine().fits(0, -1), "the piece is still resting");
    let has_moved = |_: &usize| {
        play_moves(&mut game, "wait:1");
        get_row(&game) != start_row
    };
    (1..100).find(has_moved).unwrap()
}

#[test]
fn a_piece_that_leaves_the_ground_gets_a_full_fall_delay_from_the_third_edition() {
    // At level 8, `fall_delay` is 8.08 ticks. The first turn kicks the T up by one row.
    for (board, exit_moves) in [
        ("#########.", "rotate_cw rotate_ccw"),
        ("######....", "right*3"),
    ] {
        for rest_ticks in 1..=20 {
            let moves = format!("soft_drop*25 wait:{rest_ticks} {exit_moves}");
            assert_eq!(count_ticks_to_fall(Edition::THIRD, board, &moves), 9);
        }
        let moves = format!("soft_drop*25 wait:8 {exit_moves}");
        assert_eq!(count_ticks_to_fall(Edition::SECOND, board, &moves), 1);
    }
}

#[test]
fn an_edit_that_would_cause_a_top_out_is_rejected_from_the_third_edition() {
    let cases = [
        // The stack fits the 4 rows, but covers the entry position.
        (
            "....##....\n".repeat(4),
            "rules.field.height, rules.field.buffer = 4, 0",
        ),
        // The stack extends into the buffer.
        ("#.........\n".repeat(9), "rules.field.height = 4"),
        // The reshaped piece fits nowhere.
        (
            "....#.....\n".repeat(19),
            "rules.field.buffer = 0; rules.pieces.O = { shape = '#\\n#\\n#\\n#\\n#' }",
        ),
    ];
    for (board, edit) in cases {
        for (edition, expected) in [(Edition::SECOND, true), (Edition::THIRD, false)] {
            let game = create_game(edition, "", &board, "");
            let mut edited =
                Game::load_with_options(variant_sources("modern", edit), &game.load_options())
                    .unwrap();
            let is_applied = edited.restore(&game.create_snapshot().unwrap()).unwrap();
            assert_eq!(is_applied, expected, "{edit} in {edition:?}");
        }
    }
}

#[test]
fn a_game_that_ends_with_a_text_rank_key_fails_from_the_third_edition() {
    let edits = "rules.rank, rules.state.grade = { by = 'grade' }, 'S1'";
    let finish =
        |edition, edits: &str| create_game(edition, edits, "", "hard_drop").finish(Outcome::Lost);
    let error = finish(Edition::THIRD, edits).unwrap_err();
    assert!(
        error
            .message()
            .starts_with("game.state.grade must be a number")
    );
    assert_eq!(finish(Edition::SECOND, edits), Ok(()));
    for exemption in [
        "rules.rank.won = true",
        "rules:on('finish', function(game) game.state.grade = 1 end)",
        "rules.state.grade = nil",
    ] {
        assert_eq!(
            finish(Edition::THIRD, &format!("{edits}\n{exemption}")),
            Ok(())
        );
    }
}
