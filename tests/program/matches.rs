//! Tests of `luamino match`.

use serde_json::json;

use crate::support::{ProcessOutput, Sandbox};

fn run_command_line(sandbox: &Sandbox, command_line: &str) -> ProcessOutput {
    sandbox.run(&Vec::from_iter(command_line.split(' ')))
}

/// Creates a sandbox with a variant in which the first board to place eight pieces wins.
fn create_race_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "modern",
        r#"rules.state.goal = 8
        rules:on("tick", function(game)
          if game.placed >= game.state.goal then game:finish("won") end
        end)"#,
    );
    sandbox
}

#[test]
fn wins_are_reported_in_seat_order_for_any_job_count() {
    let sandbox = create_race_sandbox();
    let command_line = "match variant --seat bot:1 --seat bot:10 --seat BOT --games 6 --seed 3";
    let report = run_command_line(&sandbox, &format!("{command_line} --json")).parse_json();
    assert_eq!([&report["games"], &report["draws"]], [6, 0]);
    assert_eq!(report["wins"], json!([0, 6, 0]));
    assert_eq!(report["seats"], json!(["bot:1", "bot:10", "bot:5"]));
    let [one_job, four_jobs] = [1, 4].map(|jobs| {
        run_command_line(&sandbox, &format!("{command_line} --jobs {jobs}"))
            .assert_success()
            .stdout
    });
    assert_eq!(one_job, four_jobs);
    assert!(
        one_job.contains("2 bot:10        6  100% (61 to 100)\n"),
        "{one_job}"
    );
}

#[test]
fn seats_rotate_between_matches() {
    let sandbox = Sandbox::new();
    let edits =
        r#"rules:on("tick", function(game) if game.seat == 1 then game:finish("won") end end)"#;
    sandbox.write_variant("modern", edits);
    let report = run_command_line(
        &sandbox,
        "match variant --seat bot --seat bot --games 5 --json",
    )
    .parse_json();
    assert_eq!(report["wins"], json!([3, 2]));
}

#[test]
fn first_match_is_saved_with_options_and_per_seat_rules() {
    let sandbox = create_race_sandbox();
    let command_line = "match variant --seat bot@default --seat bot:9 --set state.goal=3 --games 2";
    run_command_line(&sandbox, &format!("{command_line} --save first.replay")).assert_success();
    let result = run_command_line(&sandbox, "replay first.replay --json").parse_json();
    assert_eq!([&result["winner"], &result["boards"][1]["placed"]], [2, 3]);
    assert!(result["boards"][0]["state"]["bombs"].is_number());
    run_command_line(&sandbox, &format!("{command_line} --save variant.lua"))
        .assert_exit(1, &["overwrite a script"]);
}

#[test]
fn match_is_drawn_at_max_ticks() {
    let command_line = "match zen --seat bot --seat bot --games 2 --max-ticks 90 --json";
    let report = run_command_line(&Sandbox::new(), command_line).parse_json();
    assert_eq!([&report["draws"], &report["ticks"]], [2, 180]);
}

#[test]
fn script_error_eliminates_board_and_fails_command() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "modern",
        r#"rules:on("lock", function() error("oops") end)"#,
    );
    let command_line = "match modern --seat bot@variant --seat bot --games 2 --seed 4 --json";
    let expected_texts = [
        "variant.lua:2: oops",
        "2 of 2 matches",
        "--seed 4 --games 1",
    ];
    let output = run_command_line(&sandbox, command_line).assert_exit(1, &expected_texts);
    assert!(
        output.stdout.contains(r#""wins":[0,2]"#),
        "{}",
        output.stdout
    );
}

#[test]
fn invalid_seats_are_rejected_with_hint() {
    let sandbox = Sandbox::new();
    run_command_line(&sandbox, "match modern --seat bot").assert_exit(2, &["2 to 8"]);
    run_command_line(&sandbox, "match modern --seat bot --seat player")
        .assert_exit(2, &["modern --rival bot"]);
    run_command_line(&sandbox, "match modern --seat bot --seat bot@modren")
        .assert_exit(2, &["modern"]);
}
