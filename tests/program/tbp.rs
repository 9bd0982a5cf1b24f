//! Tests of `luamino tbp`, and of the seat `tbp:COMMAND`.

#[cfg(unix)]
mod mocks;

use serde_json::{Value, json};

use crate::support::{Sandbox, get_builtin_tbp_seat, run_to_completion};

#[test]
fn bot_responds_to_frontend_and_reports_invalid_lines() {
    let row = [(); 10];
    let start = json!({ "type": "start", "queue": ["O"], "hold": "O", "board": vec![row; 40] });
    let lines = [
        r#"{"type":"rules","randomizer":"uniform"}"#,
        "\u{1b}[2J",
        &start.to_string(),
        "[1]",
        r#"{"type":"suggest"}"#,
        r#"{"type":"quit"}"#,
        r#"{"type":"suggest"}"#,
    ];
    let output = run_to_completion(
        &mut Sandbox::new().build_command(&["tbp"]),
        &lines.join("\r\n"),
    )
    .assert_success();
    let responses: Vec<Value> = output
        .stdout
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let types = Vec::from_iter(responses.iter().map(|message| &message["type"]));
    assert_eq!(types, ["info", "ready", "suggestion"]);
    assert_eq!(responses[2]["moves"][0]["location"]["type"], "O");
    assert_eq!(
        output.stderr,
        "line 2: this is not JSON: \\u{1b}[2J\nline 4: this has no \"type\": [1]\n"
    );
}

#[test]
fn overlong_line_terminates_command() {
    let line = "x".repeat(300_000);
    run_to_completion(&mut Sandbox::new().build_command(&["tbp"]), &line)
        .assert_exit(1, &["line 1 is over 256 KiB"]);
}

#[test]
fn incompatible_rules_and_missing_programs_are_rejected() {
    let sandbox = Sandbox::new();
    let run_command_line = |line: &str| sandbox.run(&Vec::from_iter(line.split(' ')));
    for line in [
        "tbp default",
        "match default --seat bot --seat tbp:./none",
        "match versus --seat bot --seat tbp:./none@default",
        "default --rival tbp:./none",
        "host default --listen 127.0.0.1:0 --as tbp:./none",
    ] {
        let output = run_command_line(line)
            .assert_exit(2, &["do not fit the Tetris Bot Protocol", "no hold action"]);
        assert_eq!(output.stdout, "");
    }
    for line in [
        "match versus --seat bot --seat tbp:./None",
        "host versus --listen 127.0.0.1:0 --as tbp:./None",
    ] {
        let output = run_command_line(line).assert_exit(1, &["cannot start the bot \"./None\""]);
        assert_eq!(output.stdout, "");
    }
    run_command_line("versus --rival bot --pps 2").assert_exit(2, &["--pps is for a tbp: rival"]);
}

#[test]
fn pps_flag_applies_equally_to_builtin_and_external_bots() {
    let sandbox = Sandbox::new();
    let arguments = [
        "match",
        "versus",
        "--seat",
        "bot:1",
        "--seat",
        &get_builtin_tbp_seat(),
    ];
    let flags = "--pps 2 --think-ms 0 --games 1 --max-ticks 1810 --save a.replay --json";
    let mut command = sandbox.build_command(&arguments);
    let report = run_to_completion(command.args(flags.split(' ')), "").parse_json();
    assert_eq!(report["forfeits"], json!([0, 0]));
    assert_eq!(report["draws"], 1);
    let result = sandbox.run(&["replay", "a.replay", "--json"]).parse_json();
    for board in result["boards"].as_array().unwrap() {
        assert!(
            (55..=60).contains(&board["placed"].as_u64().unwrap()),
            "{result}"
        );
        assert!(board["lines"].as_u64() > Some(10), "{result}");
    }
}
