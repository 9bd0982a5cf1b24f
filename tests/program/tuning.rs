//! Tests of `luamino tune`, `--nodes`, and the validation of `rules.bot` by `check`.

use crate::support::{ProcessOutput, Sandbox};

fn run_command_line(sandbox: &Sandbox, command_line: &str) -> ProcessOutput {
    sandbox.run(&Vec::from_iter(command_line.split(' ')))
}

#[test]
fn tune_improves_weights_independently_of_job_count() {
    let sandbox = Sandbox::new();
    let get_mean_score = || {
        let sim_command = "sim variant --games 6 --max-pieces 100 --json";
        run_command_line(&sandbox, sim_command).parse_json()["score"]["mean"]
            .as_f64()
            .unwrap()
    };
    sandbox.write_variant(
        "modern",
        "rules.bot.weights = { hole = 40, holed_row = 0, nook = 0 }",
    );
    let before = get_mean_score();
    let tune_command = "tune variant --rounds 8 --games 2 --max-pieces 60";
    let [one_job, two_jobs] = [1, 2].map(|jobs| {
        run_command_line(&sandbox, &format!("{tune_command} --jobs {jobs}")).assert_success()
    });
    assert_eq!(one_job.stdout, two_jobs.stdout);
    assert!(
        one_job.stderr.contains("round 8 of 8: "),
        "{}",
        one_job.stderr
    );
    sandbox.write_variant("modern", &one_job.stdout);
    assert!(get_mean_score() > 1.2 * before);
}

#[test]
fn tune_rejects_unsupported_rulesets_and_invalid_flags() {
    let sandbox = Sandbox::new();
    run_command_line(&sandbox, "tune sweep").assert_exit(2, &["the search does not play sweep"]);
    run_command_line(&sandbox, "tune versus --metric atack_sent --max-pieces 5")
        .assert_exit(2, &["attack_sent"]);
    run_command_line(&sandbox, "tune default").assert_exit(2, &["no previews", "--nodes over 300"]);
    run_command_line(&sandbox, "tune versus --nodes 0").assert_exit(2, &["--nodes"]);
}

#[test]
fn nodes_flag_applies_to_sim_and_match() {
    let sandbox = Sandbox::new();
    let [few_nodes, many_nodes] = [1, 1_000].map(|nodes| {
        let sim_command = format!("sim modern --games 3 --max-pieces 100 --json --nodes {nodes}");
        run_command_line(&sandbox, &sim_command).parse_json()["score"]["mean"].as_f64()
    });
    assert!(many_nodes > few_nodes, "{few_nodes:?} and {many_nodes:?}");
    let [few_nodes, many_nodes, repeated] = [1, 1_000, 1_000].map(|nodes| {
        let command_line = "match versus --seat bot --seat bot --games 2 --max-ticks 20000 --json";
        run_command_line(&sandbox, &format!("{command_line} --nodes {nodes}")).parse_json()
    });
    assert!(few_nodes != many_nodes && many_nodes == repeated);
}

#[test]
fn check_fails_on_incorrect_bot_hints_unless_inherited() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "rules.bot.score = { lines = { 1 } }");
    run_command_line(&sandbox, "check variant.lua")
        .assert_exit(1, &["variant.lua:2", "rules.bot.score says"]);
    let flat_score_edits =
        r#"rules:on("clear", "score", function(game) game.score = game.score + 7 end)"#;
    sandbox.write_variant("modern", flat_score_edits);
    let output = run_command_line(&sandbox, "check variant.lua --strict").assert_success();
    assert!(
        output.stderr.contains("so the bot ignores it"),
        "{}",
        output.stderr
    );
    let bonus = r#"rules:on("clear", "bonus", function(game) game.score = game.score + 250 end)"#;
    sandbox.write_variant("modern", bonus);
    run_command_line(&sandbox, "check variant.lua --strict").assert_exit(
        0,
        &["rules.bot.score says", "so the bot uses it as an estimate"],
    );
}
