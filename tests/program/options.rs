//! Tests of `--set` in each command, and of saved progress without a window.

use std::sync::Arc;

use luamino_replay::Session;
use luamino_script::{Game, LoadOptions, Move, StartOptions};
use luamino_storage::{DiskStorage, UserData};
use serde_json::json;

use crate::support::Sandbox;

const OPTIONS_SCRIPT: &str = "
    rules.field.width = rules:option('width', { label = 'Columns', min = 6, max = 14, default = 10 })
    local pace = rules:option('pace', { choices = { 'slow', 'broken' } })
    rules:option('plain', { default = false, ranked = false })
    rules.save.locks = 0
    rules:on('lock', function(game)
      game.save.locks = game.save.locks + 1
      assert(pace ~= 'broken', 'too fast')
    end)";

fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", OPTIONS_SCRIPT);
    sandbox
}

fn split_arguments(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn run_and_replay_print_options_and_progress_without_storing_them() {
    let sandbox = create_sandbox();
    let command_line = "run variant --set Width=7 --set width=12 --set plain=on --moves hard_drop --json --save a.replay";
    let result = sandbox.run(&split_arguments(command_line)).parse_json();
    assert_eq!(
        result["options"],
        json!({ "width": 12, "pace": "slow", "plain": true })
    );
    assert_eq!(result["save"], json!({ "locks": 1 }));
    assert_eq!(result["board"][0].as_str().unwrap().len(), 12);
    assert_eq!(
        sandbox
            .run(&split_arguments("replay a.replay --json"))
            .parse_json(),
        result
    );
    assert!(!sandbox.path("home").exists());
    let default_result = sandbox
        .run(&split_arguments("run default --json"))
        .parse_json();
    assert_eq!(
        (&default_result["options"], &default_result["save"]),
        (&json!({}), &json!({}))
    );
}

#[test]
fn each_command_rejects_invalid_option_and_lists_valid_values() {
    let sandbox = create_sandbox();
    for command in [
        "",
        "run ",
        "check ",
        "sim ",
        "list ",
        "scores ",
        "perft --pieces T ",
    ] {
        let run_with_option = |option| {
            sandbox.run(&split_arguments(&format!(
                "{command}variant --set {option}"
            )))
        };
        run_with_option("widht=8").assert_exit(2, &["widht", "width"]);
        run_with_option("width=15").assert_exit(2, &["from 6 to 14"]);
        run_with_option("pace=").assert_exit(2, &["slow, broken"]);
        run_with_option("width").assert_exit(2, &["NAME=VALUE"]);
    }
    let output = sandbox.run(&split_arguments("sim variant default --set width=8"));
    output.assert_exit(2, &["default: unknown option \"width\""]);
    for command in ["list", "scores"] {
        sandbox
            .run(&[command, "--set", "width=8"])
            .assert_exit(2, &["RULESET"]);
    }
}

#[test]
fn list_shows_the_options_of_a_ruleset() {
    let output = create_sandbox()
        .run(&split_arguments("list variant --set width=8"))
        .assert_success();
    let expected_lines = [
        "width=8      Columns: a whole number from 6 to 14",
        "pace=slow    Pace: one of slow, broken",
        "plain=false  Plain: true or false; all share a score table",
    ];
    assert_eq!(Vec::from_iter(output.stdout.lines()), expected_lines);
}

#[test]
fn options_apply_to_perft_check_and_test() {
    let sandbox = create_sandbox();
    let output = sandbox.run(&split_arguments(
        "perft variant --pieces O --set width=7 --json",
    ));
    assert_eq!(output.parse_json()["nodes"], 6);
    sandbox
        .run(&split_arguments("check variant --set pace=broken"))
        .assert_exit(1, &["too fast"]);
    let test = "local t = require('luamino.test')
        t.case('flag', function() t.equal(t.game('variant').options.width, 8) end)
        t.case('own', function() t.equal(t.game('variant', { set = { width = 9 } }).options.width, 9) end)";
    sandbox.write("a_test.lua", test);
    sandbox
        .run(&split_arguments("test --set width=8"))
        .assert_success();
    sandbox
        .run(&split_arguments("test --set width=99"))
        .assert_exit(1, &["from 6 to 14"]);
}

#[test]
fn options_apply_to_sim_and_its_error_replay() {
    let sandbox = create_sandbox();
    let run_sim = |flags| {
        sandbox.run(&split_arguments(&format!(
            "sim variant --games 2 --max-pieces 60 --json {flags}"
        )))
    };
    let narrow = run_sim("--set width=6").parse_json();
    assert_eq!(narrow["options"]["width"], 6);
    // Sixty pieces fill at most 24 rows of ten cells.
    assert!(narrow["lines"]["mean"].as_f64().unwrap() > 24.0, "{narrow}");
    run_sim("--set pace=broken").assert_exit(1, &["too fast", "variant-seed-0.replay"]);
    let output = sandbox.run(&split_arguments("replay variant-seed-0.replay --json"));
    output.assert_exit(1, &["too fast"]);
}

#[test]
fn scores_labels_and_filters_leaderboards_by_options() {
    let sandbox = create_sandbox();
    for width in ["10", "8"] {
        let load_options = LoadOptions {
            options: [("width".into(), width.into())].into(),
            ..LoadOptions::default()
        };
        let game = Game::load_with_options(
            luamino_testkit::variant_sources("default", OPTIONS_SCRIPT),
            &load_options,
        )
        .unwrap();
        let mut session = Session::begin(game, &StartOptions::default()).unwrap();
        UserData::new(Arc::new(DiskStorage::new(sandbox.path("home")))).record(&mut session);
        session.play_move(Move::Wait(100_000)).unwrap();
    }
    let stdout = sandbox.run(&["scores"]).assert_success().stdout;
    assert_eq!(stdout.matches("current rules").count(), 2, "{stdout}");
    assert_eq!(stdout.matches("(Columns 8)").count(), 1, "{stdout}");
    let table = sandbox
        .run(&split_arguments("scores variant --set width=8 --json"))
        .parse_json();
    assert_eq!(
        table["options"],
        json!([{ "name": "width", "label": "Columns", "value": "8" }])
    );
}
