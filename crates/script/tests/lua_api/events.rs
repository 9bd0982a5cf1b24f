//! Tests of which events are emitted, in what order, and with what fields.

use luamino_script::PresentationEvent;

use crate::support::{create_game, play_moves, read_log, run_and_read_log};

#[test]
fn events_are_emitted_in_order_from_spawn_to_settle() {
    let edits = "log_events('start tick spawn move rotate drop hold lock remove clear settle')";
    let expected = [
        "start {}",
        "spawn {cause=queue piece={cells={D3,8} name=D rotation=0 x=3 y=8}}",
        "hold {piece={cells={D3,8} name=D rotation=0 x=3 y=8}}",
        "spawn {cause=hold piece={cells={L3,8 L3,7 L4,7} name=L rotation=0 x=3 y=8}}",
        "move {dx=-1 dy=0 repeated=false}",
        "rotate {from=0 kick={0 0} to=1}",
        "drop {cause=soft rows=1}",
        "tick {}",
        "drop {cause=hard rows=5}",
        "lock {last=drop piece={cells={L2,2 L3,2 L2,1} name=L rotation=1 x=2 y=2}}",
        "remove {cells={#1,1 L2,1 #3,1 #4,1 #5,1 #6,1} chain=1 lines=1 rows={1}}",
        "clear {cells={#1,1 L2,1 #3,1 #4,1 #5,1 #6,1} chain=1 lines=1 rows={1}}",
        "settle {chain=1 lines=1}",
        "spawn {cause=queue piece={cells={D3,8} name=D rotation=0 x=3 y=8}}",
    ];
    assert_eq!(
        read_log(&create_game(
            edits,
            "D L D",
            "#.####",
            "hold left rotate_cw soft_drop wait:1 hard_drop"
        )),
        expected
    );
}

#[test]
fn lock_remove_and_clear_handlers_see_intermediate_states() {
    let edits = "for _, name in ipairs({ 'lock', 'remove', 'clear' }) do
        rules:on(name, function(game) log(game, game.piece, game.placed, game.lines, (game.field:picture():gsub('\\n', ' '))) end)
    end";
    let expected = [
        "nil 1 0 #..... ##D###",
        "nil 1 0 #..... ......",
        "nil 1 1 #.....",
    ];
    assert_eq!(
        read_log(&create_game(edits, "D", "#..... ##.###", "hard_drop")),
        expected
    );
}

#[test]
fn lock_event_reports_last_movement_and_kick() {
    let edits = "rules.pieces.P.kicks = { ['0>1'] = { { 0, 0 }, { 1, 1 } } }
        rules:on('lock', function(game, lock) log(game, lock.last, lock.kick) end)
        on_go(function(game) game:lock() end)";
    let get_last_movement = |moves| read_log(&create_game(edits, "P", "", moves)).remove(0);
    assert_eq!(
        get_last_movement("soft_drop*7 rotate_cw hard_drop"),
        "rotate {1 1}"
    );
    assert_eq!(
        get_last_movement("soft_drop*7 rotate_cw left hard_drop"),
        "move nil"
    );
    assert_eq!(get_last_movement("go"), "nil nil");
}

#[test]
fn handlers_run_in_registration_order_with_shared_event_table() {
    let edits = "rules:on('move', 'a', function(game) log(game, 'old') end)
        rules:on('move', 'gone', function(game) log(game, 'gone') end)
        rules:on('move', function(game, move) log(game, 'b', move.note) end)
        rules:on('move', 'a', function(game, move) log(game, 'a') move.note = 'shared' end)
        rules:off('move', 'gone')";
    assert_eq!(
        read_log(&create_game(edits, "D", "", "left")),
        ["a", "b shared"]
    );
}

#[test]
fn api_call_applies_immediately_and_queues_its_events() {
    let edits = "rules:on('rotate', function(game)
          game:move(1, -2) game:emit('my:own', { n = 1 }) game:emit('nobody:listens') game:emit('my:own')
        end)
        rules:on('rotate', function(game) log(game, game.piece.x, game.piece.y) end)
        log_events('move drop my:own')";
    let expected = [
        "4 6",
        "move {dx=1 dy=0 repeated=false}",
        "drop {cause=script rows=2}",
        "my:own {n=1}",
        "my:own {}",
    ];
    assert_eq!(
        read_log(&create_game(edits, "L", "", "rotate_cw")),
        expected
    );
}

#[test]
fn event_without_handler_makes_no_lua_call() {
    let mut game = create_game(
        "rules.fall_delay = 1\nlog_events('rotate')",
        "D D",
        "##.###",
        "left right wait:20 hold",
    );
    assert_eq!((game.engine().lines(), game.lua_call_count()), (1, 0));
    play_moves(&mut game, "rotate_180");
    assert_eq!(game.lua_call_count(), 1);
}

#[test]
fn piece_stored_in_state_includes_lazy_cells() {
    let game = create_game(
        "rules:on('lock', function(game, lock) game.state.piece = lock.piece end)",
        "L",
        "",
        "hard_drop",
    );
    assert_eq!(
        game.copy_state()
            .unwrap()
            .get("piece")
            .get("cells")
            .entries()
            .len(),
        3
    );
}

#[test]
fn say_flash_and_sound_emit_presentation_events_only() {
    let edits = "on_go(function(game) game:say('hi') game:flash({ { x = 1, y = 2 }, { x = 99, y = 1 } }) game:sound('boom') end)";
    let mut game = create_game(edits, "D", "", "");
    let before = game.create_snapshot().unwrap();
    game.enable_presentation_events(true);
    play_moves(&mut game, "go");
    assert_eq!(
        game.take_presentation_events(),
        [
            PresentationEvent::Say("hi".into()),
            PresentationEvent::Flash(vec![(1, 2)]),
            PresentationEvent::Sound("boom".into())
        ]
    );
    assert_eq!(game.create_snapshot().unwrap(), before);
}

#[test]
fn settings_round_trip_through_game_fields() {
    let code = "for name, value in pairs({ fall_delay = 2.5, lock_delay = 4 / 2, stack_visible = 9, collapse = 'cells', ghost = false, das = 3 }) do
        game[name] = value log(game, name, game[name])
    end
    game.lock_delay = false log(game, game.lock_delay, game:is_down('go'), game:is_down('left'))";
    let expected = [
        "collapse cells",
        "das 3",
        "fall_delay 2.5",
        "ghost false",
        "lock_delay 2",
        "stack_visible 9",
        "false true false",
    ];
    assert_eq!(run_and_read_log(code, ""), expected);
}
