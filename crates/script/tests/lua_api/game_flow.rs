//! Tests of choices, restarts and the ways in which a game ends.

use crate::support::{
    create_game, format_board, format_upcoming_pieces, get_piece_corner, play_moves, read_log,
};

const TALL_COLUMN: &str = "..#... ..#... ..#... ..#... ..#... ..#... ..#...";

#[test]
fn blocked_spawn_tops_out_unless_handler_clears_space() {
    let lost = create_game(
        "log_events('top_out finish')",
        "D L",
        TALL_COLUMN,
        "hard_drop left wait:9",
    );
    assert_eq!(
        read_log(&lost),
        ["top_out {cause=blocked}", "finish {result=lost}"]
    );
    assert_eq!(lost.engine().ticks(), 0);
    let rescued = create_game(
        "rules:on('top_out', function(game) game.field:clear() end)",
        "D L",
        TALL_COLUMN,
        "hard_drop",
    );
    assert_eq!(format_upcoming_pieces(&rescued), "L");
}

#[test]
fn empty_queue_tops_out_unless_handler_refills_it() {
    let edits = "function rules.next_piece() end\nlog_events('top_out finish')\n";
    assert_eq!(
        read_log(&create_game(edits, "D", "", "hard_drop")),
        ["top_out {cause=empty}", "finish {result=lost}"]
    );
    let refill =
        format!("{edits}rules:on('top_out', function(game) game:set_queue({{ 'I' }}) end)");
    assert_eq!(
        format_upcoming_pieces(&create_game(&refill, "D", "", "hard_drop")),
        "I"
    );
}

#[test]
fn push_tops_out_only_when_tile_or_piece_overflows() {
    let edits =
        "log_events('top_out finish')\non_go(function(game) game.field:push('#####.') end)\n";
    let lost = ["top_out {cause=pushed}", "finish {result=lost}"];
    let left_column = TALL_COLUMN.replace("..#", "#..");
    assert!(read_log(&create_game(edits, "D", &left_column, "go")).is_empty());
    assert_eq!(
        read_log(&create_game(edits, "D", &left_column, "go go")),
        lost
    );
    assert_eq!(read_log(&create_game(edits, "D", TALL_COLUMN, "go")), lost);
    let rescue =
        format!("{edits}rules:on('top_out', function(game) game.field:remove_rows({{ 1 }}) end)");
    assert_eq!(
        read_log(&create_game(&rescue, "D", &left_column, "go go")),
        lost[..1]
    );
}

#[test]
fn second_finish_call_is_ignored() {
    let edits = "on_go(function(game) game:finish('won') game:finish('lost') end)
        rules:on('finish', function(game, finish) log(game, finish.result, game.result, game.over, game.piece) game.score = 5 end)";
    let game = create_game(edits, "D", "", "go go");
    assert_eq!(
        (read_log(&game), game.engine().score),
        (vec!["won won true nil".into()], 5)
    );
}

#[test]
fn pending_choice_pauses_game() {
    let edits = "rules:on('settle', function(game) game:choose('One?', { 'a', 'b' }) game:choose('Two?', { 'c' }) end)\nlog_events('choice')";
    let mut game = create_game(edits, "D L", "", "hard_drop wait:9 hard_drop choose:3");
    assert_eq!((game.engine().ticks(), get_piece_corner(&game)), (0, None));
    play_moves(&mut game, "choose:2");
    assert_eq!(game.engine().pending_choice().unwrap().title, "Two?");
    play_moves(&mut game, "choose:1");
    assert_eq!(
        (read_log(&game), format_upcoming_pieces(&game)),
        (
            vec!["choice {index=2}".into(), "choice {index=1}".into()],
            "L".into()
        )
    );
}

#[test]
fn restart_resets_game_except_tick_and_given_state() {
    let edits = "rules.state.level, rules.state.coins = 1, 0
        rules:on('start', function(game) log(game, game.state.level, game.state.coins, game.score, game.placed, game.das, game.tick) end)
        on_go(function(game) game.state.coins, game.score, game.das = 9, 9, 1 game:restart({ level = 2 }) assert(game.score == 9) end)";
    let game = create_game(edits, "D", "#.....", "hard_drop wait:4 go");
    assert_eq!(
        (read_log(&game), format_board(&game)),
        (vec!["2 0 0 0 10 4".into()], String::new())
    );
    assert!(get_piece_corner(&game).is_some());
}

#[test]
fn resolve_omits_settle_and_lock_runs_after_pending_events() {
    let edits = "log_events('move clear settle')\non_go(function(game) game:resolve() end)
        rules.actions.stop = { run = function(game) game:lock() game:move(1, 0) end }";
    let mut game = create_game(edits, "D", "######", "go");
    assert_eq!(read_log(&game).len(), 1);
    play_moves(&mut game, "stop");
    assert_eq!(
        read_log(&game)[1..],
        [
            "move {dx=1 dy=0 repeated=false}",
            "settle {chain=0 lines=0}"
        ]
    );
    assert!(format_board(&game).starts_with("...D.. ......"));
}

#[test]
fn initial_board_is_applied_after_start_handlers() {
    assert_eq!(
        format_board(&create_game(
            "rules:on('start', function(game) game.field:load('RR....') end)",
            "",
            "....GG",
            ""
        )),
        "....GG"
    );
}

#[test]
fn a_restart_preserves_persistent_keys_unless_argument_overrides_them() {
    let edits = "rules.state = { kept = { 1 }, erased = 1, overridden = 1, reset = 1 }
        for _, key in ipairs({ 'kept', 'erased', 'overridden' }) do rules:persist(key) end
        on_go(function(game)
          game.state = { kept = { 2 }, overridden = 2, reset = 2 }
          game:restart({ overridden = 3 })
        end)";
    let state = create_game(edits, "D", "", "go").copy_state().unwrap();
    assert_eq!(
        serde_json::to_string(&state).unwrap(),
        r#"{"kept":[2],"overridden":3,"reset":1}"#
    );
}
