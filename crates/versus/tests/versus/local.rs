//! Tests of a match on one machine, and of the parsing of seat specifications and names.

use luamino_engine::Outcome;
use luamino_script::{Game, StartOptions};
use luamino_testkit::{builtin_sources, start_game};
use luamino_versus::{
    CHOICE_TIMEOUT_TICKS, DisplayName, EliminationCause, PlayerKind, SeatSpec, SharedStart,
};

use crate::support::*;

#[test]
fn boards_share_seed_and_expose_seat_numbers() {
    let edits = "rules:on('tick', function(g) g.state.heard = g.seat .. '/' .. g.seats .. ':' .. table.concat(g.rivals, ',') end)";
    let mut match_state = start_test_match(3, edits);
    for seat in 0..3 {
        play_moves(&mut match_state, seat, "hard_drop*4");
    }
    run_ticks(&mut match_state, 1);
    assert_eq!(
        [0, 1, 2].map(|seat| get_received_events(&match_state, seat)),
        ["1/3:2,3", "2/3:1,3", "3/3:1,2"]
    );
    let get_picture = |seat: usize| {
        match_state.boards()[seat]
            .game()
            .engine()
            .field()
            .to_picture_rows()
    };
    assert_eq!(get_picture(0), get_picture(2));

    let mut solo_game = start_game(build_test_rules(edits), &StartOptions::from_seed(1));
    luamino_testkit::play_moves(&mut solo_game, "hard_drop*4 bomb*300 wait:1");
    assert_eq!(
        solo_game.copy_state().unwrap().get("heard").to_string(),
        "1/1:"
    );
    assert_eq!(solo_game.engine().field().to_picture_rows(), get_picture(0));
}

#[test]
fn messages_arrive_on_next_tick_in_seat_order() {
    let mut match_state = start_test_match(
        3,
        "rules:on('tick', function(g) if g.tick == 9 and g.seat == 2 then g:send('test:row', { hole = 1 }, 3) end end)",
    );
    run_ticks(&mut match_state, 5);
    play_moves(&mut match_state, 2, "bomb");
    play_moves(&mut match_state, 0, "bomb");
    assert_eq!(get_received_events(&match_state, 1), "");
    run_ticks(&mut match_state, 10);
    assert_eq!(
        [0, 1, 2].map(|seat| get_received_events(&match_state, seat)),
        ["row3@6", "row1@6 row3@6", "row1@6 row2@10"]
    );
}

#[test]
fn reply_to_message_takes_one_tick_for_either_seat() {
    for sender in [0, 1] {
        let mut match_state = start_test_match(
            2,
            "rules:on('test:row', function(g, row) if g.tick < 3 then g:send('test:row', row) end end)",
        );
        play_moves(&mut match_state, sender, "bomb");
        run_ticks(&mut match_state, 5);
        assert_eq!(
            get_received_events(&match_state, sender),
            format!("row{}@2", 2 - sender)
        );
    }
}

#[test]
fn last_active_board_wins_after_notification_of_each_elimination() {
    let mut match_state = start_test_match(
        3,
        "rules:on('finish', function(g) g:send('test:row', { hole = 1 }) end)",
    );
    play_moves(&mut match_state, 1, "hard_drop*30 bomb");
    run_ticks(&mut match_state, 3);
    assert_eq!(
        (
            get_winner(&match_state),
            get_received_events(&match_state, 0).as_str()
        ),
        (None, "out2@1")
    );
    play_moves(&mut match_state, 0, "hard_drop*30");
    run_ticks(&mut match_state, 3);
    assert_eq!(
        (get_winner(&match_state), match_state.clock()),
        (Some(Some(2)), 3)
    );
    assert_eq!(get_received_events(&match_state, 2), "out2@1 out1@3");
    assert_eq!(
        match_state.boards()[2].game().engine().outcome(),
        Some(Outcome::Won)
    );
}

#[test]
fn simultaneous_eliminations_are_decided_by_rank_or_drawn() {
    for (result, score, rank, expected) in [
        ("g.seat == 2 and 'won' or 'lost'", "-g.seat", "{}", Some(1)),
        ("'won'", "g.seat", "{}", Some(2)),
        ("'lost'", "g.seat", "{ lowest = true }", Some(0)),
        ("'lost'", "g.seat", "{ won = true }", None),
        ("'won'", "math.min(g.seat, 2)", "{}", None),
        ("'won'", "g.seat", "{ by = { 'lines', '-score' } }", Some(0)),
    ] {
        let edits = format!(
            "rules.rank = {rank}\nrules:on('tick', function(g) g.score = {score} g:finish({result}) end)"
        );
        let mut match_state = start_test_match(3, &edits);
        run_ticks(&mut match_state, 1);
        assert_eq!(get_winner(&match_state), Some(expected), "{edits}");
    }
}

#[test]
fn first_board_to_finish_wins_across_rulesets() {
    let instant_win_rules = build_test_rules("rules:on('lock', function(g) g:finish('won') end)");
    let mut match_state = start_match(
        vec![builtin_sources("sprint"), instant_win_rules],
        SharedStart::from_seed(1),
    );
    play_moves(&mut match_state, 1, "bomb");
    run_ticks(&mut match_state, 2);
    play_moves(&mut match_state, 1, "hard_drop");
    run_ticks(&mut match_state, 1);
    assert_eq!(get_winner(&match_state), Some(Some(1)));
    assert_eq!(
        match_state.boards()[0].game().engine().outcome(),
        Some(Outcome::Lost)
    );
}

#[test]
fn match_is_drawn_at_tick_limit() {
    let mut match_state = start_match(
        vec![build_test_rules(""); 2],
        SharedStart {
            tick_limit: 50,
            ..SharedStart::from_seed(1)
        },
    );
    run_ticks(&mut match_state, 80);
    assert_eq!(
        (get_winner(&match_state), match_state.clock()),
        (Some(None), 50)
    );
}

#[test]
fn open_choice_times_out_to_first_option() {
    let edits = "rules:on('lock', function(g) g:choose('?', { 'a', 'b' }) end)
        rules:on('choice', function(g, choice) g.score = choice.index end)";
    let mut match_state = start_test_match(2, edits);
    play_moves(&mut match_state, 0, "hard_drop");
    play_moves(&mut match_state, 1, "bomb");
    run_ticks(&mut match_state, CHOICE_TIMEOUT_TICKS - 1);
    assert!(
        match_state.boards()[0]
            .game()
            .engine()
            .pending_choice()
            .is_some()
    );
    assert_eq!(get_received_events(&match_state, 0), "row2@0");
    run_ticks(&mut match_state, 3);
    let engine = match_state.boards()[0].game().engine();
    assert_eq!((engine.score, engine.ticks()), (1, 2));
}

#[test]
fn script_error_eliminates_board_and_reports_location() {
    for (event, statement, expected_text) in [
        ("start", "error('early')", "early"),
        ("tick", "while true do end", "endless"),
        ("tick", "g.state.f = print", "function"),
        ("tick", "g:send('plain')", "colon"),
        ("tick", "g:send('a:b', { print })", "function"),
        ("tick", "g:send('a:b', { ('x'):rep(2000) })", "100 values"),
        ("tick", "g:send('a:b', nil, 3)", "from 1 to 2"),
        ("tick", "g:send('a:b', nil, 1)", "own"),
        (
            "tick",
            "for _ = 1, 201 do g:send('a:b') end",
            "too many messages",
        ),
        ("tick", "g:random('a', 2, 1)", "empty"),
        (
            "tick",
            "for n = 1, 33 do g:random('s' .. n) end",
            "32 streams",
        ),
    ] {
        let mut match_state = start_test_match(
            2,
            &format!("rules:on('{event}', function(g) if g.seat == 1 then {statement} end end)"),
        );
        run_ticks(&mut match_state, 61);
        assert_eq!(get_winner(&match_state), Some(Some(1)), "{statement}");
        let EliminationCause::ScriptError(error) =
            &match_state.boards()[0].elimination().unwrap().cause
        else {
            panic!("{statement}")
        };
        assert!(
            error.message().contains(expected_text)
                && error.format_location().starts_with("variant.lua:"),
            "{error}"
        );
    }
}

#[test]
fn named_random_stream_is_independent_of_other_streams() {
    let draw_numbers = |prelude: &str, seed| {
        let edits = format!(
            "rules:on('start', function(g) {prelude} for _ = 1, 12 do g.state.heard = g.state.heard .. g:random('holes', 0, 9) end end)"
        );
        get_received_events(
            &start_match(
                vec![build_test_rules(&edits); 2],
                SharedStart::from_seed(seed),
            ),
            1,
        )
    };
    assert_eq!(
        draw_numbers("", 1),
        draw_numbers("math.random() g:random('other')", 1)
    );
    assert_ne!(
        draw_numbers("", 1),
        draw_numbers("g:random('holes', 0, 9)", 1)
    );
    assert_ne!(draw_numbers("", 1), draw_numbers("", 2));
}

#[test]
fn reload_applies_only_if_stack_fits_new_rules() {
    let mut match_state = start_test_match(2, "");
    play_moves(&mut match_state, 0, "hard_drop*4");
    let load_edited = |edits| Game::load(build_test_rules(edits)).unwrap();
    assert_eq!(
        match_state.reload_rules(0, load_edited("rules.field.height = 4")),
        Ok(false)
    );
    assert_eq!(
        match_state.reload_rules(
            0,
            load_edited("rules:on('tick', function(g) g.score = g.seats end)")
        ),
        Ok(true)
    );
    run_ticks(&mut match_state, 1);
    assert_eq!(match_state.boards()[0].game().engine().score, 2);
}

#[test]
fn seat_spec_parses_valid_values_and_rejects_invalid_ones() {
    for (raw_value, expected) in [
        ("bot", "bot:5"),
        (" BOT:10 ", "bot:10"),
        ("Player@My Mod.lua", "player@My Mod.lua"),
        ("bot:1@a@b", "bot:1@a@b"),
    ] {
        assert_eq!(raw_value.parse::<SeatSpec>().unwrap().to_string(), expected);
    }
    for raw_value in ["", "bot:0", "bot:11", "bot:", "bot@", "human"] {
        assert!(
            raw_value
                .parse::<SeatSpec>()
                .unwrap_err()
                .to_string()
                .contains("bot:1 to bot:10"),
            "{raw_value}"
        );
    }
}

#[test]
fn bot_command_is_tokenized_and_may_contain_at_sign() {
    for (raw_value, expected_tokens, ruleset) in [
        (
            " TBP: ./My\\ Bot -x 'a b' $HOME",
            "./My Bot|-x|a b|$HOME",
            None,
        ),
        ("tbp:bot -x@Modern", "bot|-x", Some("Modern")),
        ("tbp:a@b/bot@mods/x.lua", "a@b/bot", Some("mods/x.lua")),
        ("tbp:/opt/node@20/bot", "/opt/node@20/bot", None),
        ("tbp:ssh me@host bot", "ssh|me@host|bot", None),
        ("tbp:run 'bot@2'", "run|bot@2", None),
        ("tbp:run bot\\@2", "run|bot@2", None),
    ] {
        let seat_spec: SeatSpec = raw_value.parse().unwrap();
        let PlayerKind::External(command) = &seat_spec.kind else {
            panic!("{raw_value}");
        };
        let tokens = [&[command.program().into()], command.arguments()].concat();
        assert_eq!(
            (&*tokens.join("|"), seat_spec.ruleset.as_deref()),
            (expected_tokens, ruleset)
        );
        assert_eq!(seat_spec.to_string().parse(), Ok(seat_spec));
    }
    for (raw_value, expected_text) in [("tbp:", "names no program"), ("tbp:'a", "an open quote")] {
        assert!(
            raw_value
                .parse::<SeatSpec>()
                .unwrap_err()
                .to_string()
                .contains(expected_text)
        );
    }
}

#[test]
fn display_name_is_sanitized_and_truncated() {
    assert_eq!(DisplayName::new("  テスト\n<b> ").as_str(), "テスト <b>");
    assert_eq!(DisplayName::new(&"x".repeat(500)).as_str().len(), 24);
    assert!(!DisplayName::new("\u{1b}[2J").as_str().contains('\u{1b}'));
}

#[test]
fn script_error_after_result_is_recorded_without_changing_winner() {
    let mut match_state =
        start_test_match(2, "rules:on('rival_out', function() error('too late') end)");
    play_moves(&mut match_state, 0, "hard_drop*20");
    run_ticks(&mut match_state, 1);
    assert_eq!(match_state.result().unwrap().winner, Some(1));
    let error = match_state.boards()[1].script_error().unwrap();
    assert!(error.to_string().contains("too late"), "{error}");
}
