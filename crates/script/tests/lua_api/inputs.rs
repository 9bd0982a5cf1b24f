//! Tests of presses, actions that scripts perform, placements, and scheduled events.

use luamino_script::{Input, StartOptions};
use luamino_testkit::{start_game, variant_sources};

use crate::support::{create_game, play_moves, read_log};

#[test]
fn press_and_release_events_are_emitted_even_without_effect() {
    let edits = "rules.entry_delay = 9 log_events('press release move')";
    let mut game = create_game(edits, "D", "", "left*2");
    let before = read_log(&game).len();
    assert_eq!(
        read_log(&game)[..3],
        [
            "press {action=left}",
            "move {dx=-1 dy=0 repeated=false}",
            "release {action=left}"
        ]
    );
    play_moves(&mut game, "left +hard_drop +right");
    game.apply_input(Input::ReleaseAll).unwrap();
    let events = read_log(&game)[before..]
        .join(" ")
        .replace(['{', '}'], "")
        .replace("action=", "");
    assert_eq!(
        events,
        "press left release left press hard_drop press right release right release hard_drop"
    );
}

#[test]
fn move_event_reports_auto_repeat() {
    let logging_edits =
        "rules.das = 2 rules:on('move', function(game, move) log(game, move.repeated) end)";
    let scripted = "rules.actions.right.run = function(game) return game:move(1, 0) end";
    for edits in [
        "",
        "rules.das, rules.arr = 0, 0",
        "rules.arr = 0.3",
        scripted,
    ] {
        assert_eq!(
            read_log(&create_game(
                &format!("{logging_edits} {edits}"),
                "D",
                "",
                "+right wait:9"
            )),
            ["false", "true", "true"],
            "{edits}"
        );
    }
}

#[test]
fn anytime_action_runs_between_pieces_but_not_during_choice() {
    let edits = |anytime| {
        format!(
            "rules.entry_delay = 9 on_go(function(game) log(game, 'go') game:choose('?', {{ 'a' }}) end) rules.actions.go.anytime = {anytime}"
        )
    };
    assert_eq!(
        read_log(&create_game(&edits(true), "D", "", "hard_drop go go")),
        ["go"]
    );
    assert_eq!(
        read_log(&create_game(&edits(false), "D", "", "hard_drop go go")),
        [""; 0]
    );
}

#[test]
fn spawn_handler_can_implement_initial_hold() {
    let edits = "rules.entry_delay = 5 rules:on('spawn', function(game) if game:is_down('hold') then game:act('hold') end end)";
    let game = create_game(edits, "D I L", "", "hard_drop +hold wait:5");
    let (engine, rules) = (game.engine(), game.rules());
    assert_eq!(engine.held.as_ref().unwrap().to_notation(rules), "I");
    assert_eq!(engine.piece().unwrap().queued_piece.to_notation(rules), "L");
}

#[test]
fn game_act_applies_cost_enabled_and_run_callbacks() {
    let edits = "rules.state.coins, rules.actions.rotate_180 = 1, nil
        rules.actions.left = { cost = 'coins', run = function(game) return game:act('left') and game:act('left') end }
        rules.actions.right.enabled = function() return false end
        on_go(function(game)
          log(game, game:act('left'), game:act('left'), game:act('right'), game:act('rotate_180'), game.piece.x, game.state.coins)
        end)";
    assert_eq!(
        read_log(&create_game(edits, "D", "", "go")),
        ["true false false false 1 0"]
    );
}

#[test]
fn every_placement_is_reached_by_its_inputs() {
    let edits = "rules.fall_delay, rules.lock_delay, rules.lock_resets = false, false, 0
        rules:on('spawn', 'list', function(game)
          game.state.placements = game.state.placements or { game:placements(), game:placements({ held = true }) }
        end)
        rules:on('lock', function(game, lock) game.state.cells = lock.piece.cells end)";
    let start_options = StartOptions {
        pieces: "T".into(),
        board: Some("###.......\n##...#####\n###.######".into()),
        ..StartOptions::default()
    };
    let mut game = start_game(variant_sources("modern", edits), &start_options);
    let spawn_snapshot = game.create_snapshot().unwrap();
    let [(_, taps), (_, holds)] = spawn_snapshot.state().get("placements").entries() else {
        panic!("expected two placement lists")
    };
    // Some placements are under the overhang, or in the slot that only a rotation reaches.
    assert!(taps.entries().len() > 34 && taps.entries().len() == holds.entries().len());
    for (_, placement) in taps.entries().iter().chain(holds.entries()) {
        game.restore(&spawn_snapshot).unwrap();
        for (_, input) in placement.get("inputs").entries() {
            match input.to_string().strip_prefix('+') {
                Some(action) => play_moves(&mut game, &format!("+{action} wait:60 -{action}")),
                None => play_moves(&mut game, &input.to_string()),
            }
        }
        play_moves(&mut game, "hard_drop");
        assert_eq!(
            game.copy_state().unwrap().get("cells"),
            placement.get("cells")
        );
    }
}

#[test]
fn placement_inputs_are_minimal() {
    let code = "for _, options in ipairs({ {}, { held = true } }) do
          local max_inputs = 0
          for _, placement in ipairs(game:placements(options)) do max_inputs = math.max(max_inputs, #placement.inputs) end
          log(game, #game:placements(options), max_inputs)
        end";
    let edits = format!("rules.field.width = 10 on_go(function(game) {code} end)");
    assert_eq!(
        read_log(&create_game(&edits, "P", "", "go")),
        ["19 6", "19 3"]
    );
}

#[test]
fn scheduled_events_fire_in_order_with_copied_data() {
    let edits = "rules:on('my:event', function(game, event) log(game, game.tick, event) end)
        on_go(function(game)
          local data = { n = 1 }
          game:after(3, 'my:event', data) data.n = 2
          game:after(2, 'my:event') game:after(3, 'my:event', data) game:after(0, 'my:event', data)
        end)
        rules.actions.again = { run = function(game) game:restart() end }";
    let mut game = create_game(edits, "D", "", "wait:1 go wait:1");
    let pending_snapshot = game.create_snapshot().unwrap();
    for _ in 0..2 {
        play_moves(&mut game, "wait:9");
        assert_eq!(read_log(&game), ["1 {n=2}", "3 {}", "4 {n=1}", "4 {n=2}"]);
        game.restore(&pending_snapshot).unwrap();
    }
    play_moves(&mut game, "again wait:9");
    assert_eq!(read_log(&game), [""; 0]);
}

#[test]
fn luamino_cells_accepts_piece_name_or_definition() {
    let edits = "local luamino = require('luamino') on_go(function(game)
          log(game, luamino.cells('L', 1))
          log(game, luamino.cells({ shapes = { '#.\\n##', '#R\\n#.' } }, -1))
        end)";
    let logged = read_log(&create_game(edits, "", "", "go"));
    assert_eq!(logged, ["{#1,2 #2,2 #1,1} 2 2", "{#1,2 R2,2 #1,1} 2 2"]);
}
