//! Tests of `--set` overrides of settings and state keys.

use std::sync::Arc;

use luamino_replay::Session;
use luamino_script::{Data, Game, LoadOptions, Move, StartOptions};
use luamino_storage::{DiskStorage, UserData};
use luamino_testkit::variant_sources;
use serde_json::json;

use crate::support::{ProcessOutput, Sandbox};

fn run_command_line(sandbox: &Sandbox, command_line: &str) -> ProcessOutput {
    sandbox.run(&Vec::from_iter(command_line.split(' ')))
}

fn start_session(edits: &str, overrides: &[(&str, &str)]) -> Session {
    let options = overrides
        .iter()
        .map(|(name, value)| (name.to_string(), value.to_string()));
    let load_options = LoadOptions {
        options: options.collect(),
        ..LoadOptions::default()
    };
    let game = Game::load_with_options(variant_sources("default", edits), &load_options).unwrap();
    Session::begin(game, &StartOptions::default()).unwrap()
}

#[test]
fn override_equals_script_assignment_through_undo_and_replay() {
    let sandbox = Sandbox::new();
    // Without the assignment, the speed part would set `fall_delay` when the game starts.
    sandbox.write_variant("modern", "rules.fall_delay = 3 rules.state.level = 4");
    sandbox.write("moves", "hard_drop undo wait:20");
    let run_moves = |rules| {
        run_command_line(&sandbox, &format!("run {rules} --moves @moves --json")).parse_json()
    };
    let overridden = run_moves("modern --set Fall_Delay=3 --set STATE.Level=4 --save a.replay");
    let scripted = run_moves("variant");
    assert_eq!(
        (&overridden["piece"], &overridden["state"]),
        (&scripted["piece"], &scripted["state"])
    );
    assert_ne!(
        overridden["piece"],
        run_moves("modern --set state.level=4")["piece"]
    );
    assert_eq!(
        run_command_line(&sandbox, "replay a.replay --json").parse_json(),
        overridden
    );
}

#[test]
fn state_override_preserves_type_and_supports_nested_keys() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "default",
        "rules.state.boss = { Health = 1, name = 'x', limit = false, hits = { 1, 2 } }",
    );
    let set_flags = "--set state.boss.health=2.5 --set state.boss.name=007 --set state.boss.limit=9 --set state.boss.hits.2=-3 --set state.bomb_for_four=on";
    let state = &run_command_line(&sandbox, &format!("run variant --json {set_flags}"))
        .parse_json()["state"];
    assert_eq!(
        state["boss"],
        json!({ "Health": 2.5, "name": "007", "limit": 9, "hits": [1, -3] })
    );
    assert_eq!(state["bomb_for_four"], true);
    run_command_line(&sandbox, "run variant --set state.boss=1").assert_exit(2, &["is a table"]);
}

#[test]
fn each_command_accepts_valid_overrides_and_rejects_invalid_ones() {
    let sandbox = Sandbox::new();
    for command in [
        "run",
        "check",
        "sim --games 1 --max-pieces 5",
        "list",
        "scores",
        "perft --pieces T",
    ] {
        let run_with_set =
            |flags| run_command_line(&sandbox, &format!("{command} default --set {flags}"));
        run_with_set("fall_delay=30 --set state.bombs=5").assert_success();
        run_with_set("fall_dealy=30").assert_exit(2, &["did you mean \"fall_delay\""]);
    }
    for (assignment, expected_text) in [
        ("bombs=5", "did you mean \"state.bombs\""),
        ("state.bmobs=5", "did you mean \"bombs\""),
        ("state.=5", "unknown state key"),
        ("state.bombs=many", "state.bombs must be a number"),
        ("state.bombs=nan", "state.bombs must be a number"),
        ("state.bombs=1,2", "state.bombs must be a number"),
        ("state.bomb_for_four=0", "true or false"),
        ("fall_delay=-1", "fall_delay must be"),
        ("collapse=sideways", "groups"),
    ] {
        run_command_line(&sandbox, &format!("run default --set {assignment}"))
            .assert_exit(2, &[expected_text]);
    }
    let test = "local t = require('luamino.test')
        t.case('set', function()
          local game = t.game('default', { set = { fall_delay = 30 } })
          t.equal({ game.fall_delay, game.state.bombs }, { 30, 5 })
        end)";
    sandbox.write("a_test.lua", test);
    run_command_line(&sandbox, "test --set state.bombs=5").assert_success();
}

#[test]
fn overrides_persist_across_hot_reload() {
    let mut session = start_session("", &[("fall_delay", "7"), ("state.bombs", "5")]);
    let edits = "rules.fall_delay = 9 rules.state.bombs = 1 rules.state.changes = 2";
    session.reload(variant_sources("default", edits)).unwrap();
    let state = session.game().copy_state().unwrap();
    assert_eq!(state.get("bombs"), &Data::Integer(5));
    assert_eq!(state.get("changes"), &Data::Integer(2));
    assert_eq!(session.game().engine().settings().fall_delay, Some(7.0));
}

#[test]
fn override_makes_game_unranked_unless_name_is_an_option() {
    let option_edits = "rules:option('fall_delay', { min = 1, max = 9 })";
    for (edits, name, expected_delay, is_ranked) in [
        ("", "fall_delay", 2.0, false),
        ("", "state.bombs", 61.0, false),
        (option_edits, "fall_delay", 61.0, true),
    ] {
        let sandbox = Sandbox::new();
        let mut session = start_session(edits, &[(name, "2")]);
        assert_eq!(
            session.game().engine().settings().fall_delay,
            Some(expected_delay)
        );
        UserData::new(Arc::new(DiskStorage::new(sandbox.path("home")))).record(&mut session);
        session.play_move(Move::Wait(100_000)).unwrap();
        assert_eq!(session.is_practice(), !is_ranked);
        drop(session);
        assert_eq!(
            sandbox.path("home/scores.json").exists(),
            is_ranked,
            "{name}"
        );
    }
}
