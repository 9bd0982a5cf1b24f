//! Tests of `luamino sim`: sweeps, metrics, human-like skill limits, saved games, `--fail-if` and warnings.

use serde_json::{Value, json};

use crate::support::{ProcessOutput, Sandbox};

fn run_sim(sandbox: &Sandbox, arguments: &str) -> ProcessOutput {
    sandbox.run(&Vec::from_iter(
        ["sim"].into_iter().chain(arguments.split(' ')),
    ))
}

fn parse_json_lines(output: &ProcessOutput) -> Vec<Value> {
    let lines = output.stdout.lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn read_file(sandbox: &Sandbox, file: &str) -> String {
    std::fs::read_to_string(sandbox.path(file)).unwrap()
}

#[test]
fn sweep_produces_one_row_per_combination_in_every_output() {
    let sandbox = Sandbox::new();
    let flags = "default --set state.bombs=0,5 --set ghost=on,off --set das=4 --games 2 --max-pieces 9 --metric bombs";
    let output = run_sim(
        &sandbox,
        &format!("{flags} --json --csv a.csv --plot a.svg"),
    )
    .assert_success();
    let rows = parse_json_lines(&output);
    assert_eq!(rows.len(), 4);
    for (row, (bombs, ghost)) in rows
        .iter()
        .zip([(0, true), (0, false), (5, true), (5, false)])
    {
        assert_eq!(row["ruleset"], "default");
        assert_eq!(
            row["set"],
            json!({ "state.bombs": bombs, "ghost": ghost, "das": 4 })
        );
        assert_eq!(row["metrics"]["bombs"]["median"], f64::from(bombs));
    }
    let csv = read_file(&sandbox, "a.csv");
    let csv = Vec::from_iter(csv.lines());
    assert!(csv[0].ends_with(",set_state.bombs,set_ghost,metric_bombs"));
    assert!(csv.len() == 9 && csv[8].ends_with(",5,off,5"), "{csv:?}");
    let svg = read_file(&sandbox, "a.svg");
    for text in [
        "state.bombs",
        "default ghost=off",
        "Topped out",
        "bombs at the end",
    ] {
        assert!(svg.contains(text), "{text}");
    }
    // Four panels of four dots, and two in the legend.
    assert_eq!(svg.matches("<circle").count(), 18);
    let table = run_sim(&sandbox, flags).assert_success().stdout;
    assert!(
        table.contains(
            "default state.bombs=5 ghost=off compared with default state.bombs=0 ghost=on"
        )
    );
}

#[test]
fn swept_strings_are_escaped_in_every_output() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "rules.state.word = ''");
    let flags =
        r"--set state.word==a<b,c\,d --games 1 --max-pieces 3 --json --csv a.csv --plot a.svg";
    let output = run_sim(&sandbox, &format!("variant {flags}")).assert_success();
    assert_eq!(parse_json_lines(&output)[1]["set"]["state.word"], "c,d");
    assert!(read_file(&sandbox, "a.csv").contains(",'=a<b\n"));
    assert!(read_file(&sandbox, "a.svg").contains("=a&lt;b"));
}

#[test]
fn each_failing_row_saves_separate_replay() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "default",
        "rules:on('lock', function(game) assert(game.state.bombs > 1, 'few') end)",
    );
    let output = run_sim(
        &sandbox,
        "variant --set state.bombs=0,1,2 --games 1 --max-pieces 5 --pps 2 --json",
    );
    let output = output.assert_exit(
        1,
        &[
            "variant state.bombs=1 failed",
            "variant-row-1-seed-0.replay",
        ],
    );
    assert_eq!(parse_json_lines(&output).len(), 1);
    sandbox
        .run(&["replay", "variant-row-2-seed-0.replay", "--json"])
        .assert_exit(1, &["few"]);
}

#[test]
fn metric_accepts_any_number_or_boolean_in_state() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "rules:on('settle', function(game) game.state.copy = { score = game.score, seen = true } end)");
    let flags = "--games 4 --max-pieces 40 --json --metric";
    let row = run_sim(
        &sandbox,
        &format!("variant {flags} copy.score,state.copy.seen"),
    )
    .parse_json();
    assert_eq!(row["metrics"]["copy.score"], row["score"]);
    assert_eq!(row["metrics"]["state.copy.seen"]["mean"], 1.0);
    let mixed_output = run_sim(&sandbox, &format!("variant default {flags} copy.score"));
    let mixed_output = mixed_output.assert_exit(0, &["default: \"copy.score\" was no number"]);
    assert_eq!(
        parse_json_lines(&mixed_output)[1]["metrics"],
        json!({ "copy.score": null })
    );
    run_sim(&sandbox, &format!("default {flags} bmobs"))
        .assert_exit(2, &["did you mean \"bombs\""]);
}

#[test]
fn pps_flag_limits_placement_rate_while_gravity_applies() {
    let sandbox = Sandbox::new();
    for (ruleset, pps) in [
        ("default", 0.5),
        ("default", 3.0),
        ("modern", 2.0),
        ("retro", 1.0),
    ] {
        let flags = format!("--pps {pps} --games 2 --max-pieces 60 --metric tick --json");
        let row = run_sim(&sandbox, &format!("{ruleset} {flags}")).parse_json();
        let seconds = row["metrics"]["tick"]["mean"].as_f64().unwrap() / 60.0;
        assert_eq!(row["placed"]["mean"], 60.0, "{ruleset}");
        assert!(
            (60.0 / seconds / pps - 1.0).abs() < 0.05,
            "{ruleset}: {seconds} s"
        );
    }
    let fast = "default --set fall_delay=3 --games 4 --max-pieces 80 --json";
    assert_eq!(run_sim(&sandbox, fast).parse_json()["topped_out"], 0);
    assert_eq!(
        run_sim(&sandbox, &format!("{fast} --pps 0.5")).parse_json()["topped_out"],
        4
    );
}

#[test]
fn mistakes_flag_shortens_games_independently_of_job_count() {
    let sandbox = Sandbox::new();
    let get_mean_placed = |flags: &str| {
        let row = run_sim(
            &sandbox,
            &format!("default --games 6 --max-pieces 400 --json {flags}"),
        )
        .parse_json();
        row["placed"]["mean"].as_f64().unwrap()
    };
    let baseline = get_mean_placed("--mistakes 0.3 --jobs 1");
    assert!(
        get_mean_placed("--mistakes 0") > baseline && baseline > get_mean_placed("--mistakes 1")
    );
    assert_eq!(get_mean_placed("--mistakes 30% --jobs 3"), baseline);
}

#[test]
fn saved_worst_and_best_games_use_ruleset_ranking() {
    let sandbox = Sandbox::new();
    for (rules, column, key) in [
        ("default --set state.bombs=0,2 --mistakes 0.2", 2, "score"),
        ("sprint", 5, "tick"),
    ] {
        let flags =
            "--games 4 --max-pieces 150 --pps 4 --csv a.csv --save-worst worst --save-best best";
        run_sim(&sandbox, &format!("{rules} {flags}")).assert_exit(0, &["Saved the worst game"]);
        let parse_stat = |row: &str| row.split(',').nth(column).unwrap().parse().unwrap();
        let mut stats: Vec<u64> = read_file(&sandbox, "a.csv")
            .lines()
            .skip(1)
            .map(parse_stat)
            .collect();
        stats.sort();
        if key == "tick" {
            stats.reverse();
        }
        let saved = ["worst", "best"]
            .map(|file| sandbox.run(&["replay", file, "--json"]).parse_json()[key].as_u64());
        assert_eq!(saved, [stats.first().copied(), stats.last().copied()]);
        assert_ne!(saved[0], saved[1]);
    }
}

#[test]
fn fail_if_sets_exit_code_and_still_prints_results() {
    let sandbox = Sandbox::new();
    for (condition, exit_code, expected_text) in [
        ("topped_out > 1", 1, "mistakes"),
        ("topped_out>2", 0, ""),
        ("Topped_Out >= 100 %", 1, "is 100%"),
        ("won != 0", 0, ""),
        ("placed.p90 < 500", 1, "placed.p90 is"),
        ("score < 0", 0, ""),
        ("metrics.bombs.median == 0", 1, "is 0"),
        ("bombs > 0", 0, ""),
        ("actions.bomb <= 0", 1, "actions.bomb is 0"),
    ] {
        sandbox.write("mistakes.lua", "return require('default')");
        let flags = "sim mistakes --set state.bombs=0 --mistakes 1 --games 2 --metric bombs --json --fail-if";
        let output = sandbox.run(&Vec::from_iter(flags.split(' ').chain([condition])));
        assert_eq!(
            parse_json_lines(&output.assert_exit(exit_code, &[expected_text])).len(),
            1,
            "{condition}"
        );
    }
    run_sim(&sandbox, "sprint --games 1 --max-pieces 5 --fail-if rank>9")
        .assert_exit(1, &["has no value"]);
}

#[test]
fn sim_warns_about_unused_action_and_unmet_goal() {
    let sandbox = Sandbox::new();
    let get_warnings = |arguments: &str| {
        run_sim(&sandbox, &format!("{arguments} --games 2"))
            .assert_success()
            .stderr
    };
    let short_game_warnings = get_warnings("default --max-pieces 20");
    assert!(
        short_game_warnings.contains("never used the action \"bomb\"")
            && !short_game_warnings.contains("goal"),
        "{short_game_warnings}"
    );
    assert_eq!(get_warnings("default --mistakes 0.5"), "");
    assert_eq!(get_warnings("sprint"), "");
    for (edits, has_goal) in [
        ("require('parts.goal')(rules)", false),
        ("require('parts.goal')(rules, { target = 50 })", true),
        (
            "rules:on('lock', function(game) if game.lines > 50 then game:finish('won') end end)",
            true,
        ),
        ("rules.rank = { by = 'tick', won = true }", true),
    ] {
        sandbox.write_variant("default", edits);
        let stderr = get_warnings("variant --max-pieces 20");
        assert_eq!(stderr.contains("never met the goal"), has_goal, "{edits}");
    }
}

#[test]
fn invalid_sweep_arguments_are_rejected_before_simulation() {
    let sandbox = Sandbox::new();
    let eleven_values = "0,1,2,3,4,5,6,7,8,9,10";
    let too_many_combinations = format!(
        "--set das={eleven_values} --set arr={eleven_values} --set previews={eleven_values}"
    );
    for (arguments, exit_code, expected_text) in [
        ("--set state.bombs=1,,2", 2, "empty value"),
        ("--set state.bombs=1,x", 2, "must be a number"),
        (&too_many_combinations, 2, "1000 combinations"),
        ("--pps 0", 2, "0.1 to 60"),
        ("--pps nan", 2, "0.1 to 60"),
        ("--mistakes 5", 2, "5%"),
        ("--mistakes -0.1", 2, "from 0 to 1"),
        ("--fail-if toped_out>1", 2, "did you mean \"topped_out\""),
        ("--fail-if topped_out", 2, "a number"),
        ("--fail-if won=>1", 2, "a number"),
        ("--fail-if won>nan", 2, "a number"),
        ("--fail-if score>5%", 2, "percentage"),
        ("--fail-if bombs>1", 2, "--metric"),
        ("--save-worst a --save-best a", 2, "same file"),
        ("--save-best mine.lua", 1, "script"),
    ] {
        let output = run_sim(&sandbox, &format!("default {arguments}"))
            .assert_exit(exit_code, &[expected_text]);
        assert_eq!(output.stdout, "");
    }
}
