//! Tests of `luamino sim`.

use serde_json::Value;

use crate::support::{ProcessOutput, Sandbox};

fn run_sim(sandbox: &Sandbox, arguments: &str) -> ProcessOutput {
    sandbox.run(
        &["sim"]
            .into_iter()
            .chain(arguments.split(' '))
            .collect::<Vec<_>>(),
    )
}

fn read_file(sandbox: &Sandbox, file: &str) -> String {
    std::fs::read_to_string(sandbox.path(file)).unwrap()
}

/// Returns the conclusion in the row of `metric` in the comparison table.
fn find_comparison<'a>(stdout: &'a str, metric: &str) -> &'a str {
    let row = stdout
        .lines()
        .find(|line| line.starts_with(&format!("  {metric} ")))
        .unwrap();
    row.rsplit("   ").next().unwrap().trim()
}

#[test]
fn json_has_one_line_per_ruleset_and_agrees_with_csv() {
    let sandbox = Sandbox::new();
    let flags = "--games 5 --max-pieces 120 --seed 7 --json --csv games.csv";
    let output = run_sim(&sandbox, &format!("default sprint {flags}")).assert_success();
    assert!(
        output
            .stderr
            .lines()
            .all(|line| line.contains("never used"))
    );
    let lines: Vec<Value> = output
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let [default, sprint] = &lines[..] else {
        panic!("{lines:?}")
    };
    assert_eq!(
        (&default["ruleset"], &default["games"]),
        (&"default".into(), &5.into())
    );
    assert_eq!(
        (&default["pieces"], &default["topped_out"]),
        (&600.into(), &0.into())
    );
    assert_eq!(
        (&default["placed"]["p10"], &default["actions"]["hard_drop"]),
        (&120.0.into(), &120.0.into())
    );
    assert!(
        default["seconds"].as_f64() > Some(0.0) && default["lines"]["p90"].as_f64() > Some(30.0)
    );
    assert!(sprint["won"] == 5 && sprint["actions"]["hold"].as_f64() > Some(0.0));

    let csv = read_file(&sandbox, "games.csv");
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!(
        rows[0][..5],
        ["ruleset", "seed", "score", "lines", "placed"]
    );
    assert!(rows.len() == 11 && rows.iter().all(|row| row.len() == rows[0].len()));
    assert_eq!(
        Vec::from_iter(rows[1..6].iter().map(|row| row[1])),
        ["7", "8", "9", "10", "11"]
    );
    let mut scores: Vec<f64> = rows[1..6]
        .iter()
        .map(|row| row[2].parse().unwrap())
        .collect();
    scores.sort_by(f64::total_cmp);
    assert_eq!(default["score"]["median"], scores[2]);
    assert_eq!(default["score"]["mean"], scores.iter().sum::<f64>() / 5.0);
}

#[test]
fn output_files_are_independent_of_job_count() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "rogue",
        "local n = 0 rules:on('lock', function(game) n = n + 1 game.score = game.score + n end)",
    );
    let [one_job, five_jobs] = [1, 5].map(|jobs| {
        let files = "--csv games.csv --plot games.svg";
        run_sim(
            &sandbox,
            &format!("default variant.lua --games 8 --max-pieces 60 --jobs {jobs} {files}"),
        )
        .assert_success();
        (
            read_file(&sandbox, "games.csv"),
            read_file(&sandbox, "games.svg"),
        )
    });
    assert_eq!(one_job, five_jobs);
}

#[test]
fn comparison_distinguishes_significant_difference_from_noise() {
    let sandbox = Sandbox::new();
    let get_comparisons = |edits: &str, games: u32| {
        sandbox.write_variant("default", edits);
        let stdout = run_sim(
            &sandbox,
            &format!("default variant.lua --games {games} --max-pieces 100"),
        )
        .assert_success()
        .stdout;
        assert!(
            stdout.contains("95% confidence") && stdout.contains(" ± "),
            "{stdout}"
        );
        ["score", "pieces"].map(|metric| find_comparison(&stdout, metric).to_string())
    };
    let bonus = "rules:on('start', function(game) game.score = math.random(LOW, 5000) end)";
    let (positive_bonus, zero_mean_bonus) =
        (bonus.replace("LOW", "1"), bonus.replace("LOW", "-5000"));
    assert_eq!(
        get_comparisons(&positive_bonus, 20),
        ["higher, by more than noise", "the same in every game"]
    );
    assert_eq!(
        get_comparisons(&positive_bonus, 2)[0],
        "too few games to tell from noise"
    );
    assert_eq!(get_comparisons(&zero_mean_bonus, 20)[0], "within noise");
    assert_eq!(
        get_comparisons("rules.fall_delay = 0", 20)[1],
        "lower, by more than noise"
    );
}

#[test]
fn script_error_reports_seed_and_saves_reproducing_replay() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "default",
        "rules:on('clear', function(game) if game.placed > 40 then error('boom') end end)",
    );
    let expected_texts = [
        "variant.lua:2: boom",
        "seed 12",
        "hard_drop",
        "replay variant-seed-12.replay",
    ];
    let output = run_sim(
        &sandbox,
        "variant.lua default --seed 12 --games 3 --max-pieces 80 --json",
    )
    .assert_exit(1, &expected_texts);
    assert_eq!(
        output.stdout.lines().count(),
        1,
        "the other ruleset's result is kept"
    );
    let replay_output = sandbox
        .run(&["replay", "variant-seed-12.replay", "--json"])
        .assert_exit(1, &["variant.lua:2: boom"]);
    let result: serde_json::Value = serde_json::from_str(&replay_output.stdout).unwrap();
    let location = format!(
        "pieces placed: {}, tick: {}",
        result["placed"], result["tick"]
    );
    assert!(
        result["placed"].as_u64() >= Some(40) && output.stderr.contains(&location),
        "{result}\n{}",
        output.stderr
    );
    assert!(!sandbox.path("home/replays").exists());
}

#[test]
fn script_errors_are_reported_from_every_kind_of_handler() {
    let sandbox = Sandbox::new();
    for (edits, expected_text) in [
        (
            "rules:on('start', function() error('boom') end)",
            "nothing to replay",
        ),
        (
            "rules.actions.bomb.run = function() error('boom') end",
            "the action \"bomb\"",
        ),
        (
            "rules:on('lock', function() error('boom') end)",
            "luamino replay",
        ),
        (
            "rules:on('tick', function(game) while game.tick > 9 do end end)",
            "the next tick",
        ),
        (
            "rules:on('clear', function(game) game.state.oops = print end)",
            "game.state.oops",
        ),
    ] {
        sandbox.write_variant("default", edits);
        run_sim(&sandbox, "variant.lua --games 2 --max-pieces 30")
            .assert_exit(1, &["variant.lua:2:", "seed 0", expected_text]);
        if expected_text != "nothing to replay" {
            for output_flag in ["--json", "--gif=fault.gif"] {
                let replayed = sandbox
                    .run(&["replay", "variant-seed-0.replay", output_flag])
                    .assert_exit(1, &["ends in the recorded script error", "variant.lua:2:"]);
                assert!(
                    !replayed.stderr.contains("likely causes"),
                    "{}",
                    replayed.stderr
                );
            }
        }
    }
}

#[test]
fn script_error_only_in_rollout_is_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "default",
        "rules:on('clear', function(game) assert(game.placed > 1, 'so soon') end)",
    );
    let output = run_sim(&sandbox, "variant.lua --games 2 --max-pieces 30 --json");
    let output = output.assert_exit(0, &["variant.lua:2:", "so soon", "only tried"]);
    assert_eq!(output.parse_json()["pieces"], 60);
}

#[test]
fn stalled_game_is_aborted_and_script_output_is_suppressed() {
    let sandbox = Sandbox::new();
    sandbox.write_variant(
        "default",
        "print('hello') rules.actions, rules.fall_delay = {}, false",
    );
    let output = run_sim(&sandbox, "variant.lua --games 2").assert_success();
    assert!(
        output.stdout.contains("2 of 2 given up") && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn ruleset_names_are_escaped_in_csv_and_plot() {
    let sandbox = Sandbox::new();
    let name = "=1+1,a&b'石.lua";
    sandbox.write(name, "return require('default')");
    run_sim(
        &sandbox,
        &format!("{name} --games 1 --max-pieces 5 --csv a.csv --plot a.svg"),
    )
    .assert_success();
    assert!(read_file(&sandbox, "a.csv").contains(&format!("\n\"'{name}\",0,")));
    let svg = read_file(&sandbox, "a.svg");
    for text in [
        "=1+1,a&amp;b",
        "石.lua",
        "Score (points)",
        "Game length (pieces placed)",
    ] {
        assert!(svg.contains(text), "{text}");
    }
}

#[test]
fn invalid_arguments_are_rejected_before_simulation() {
    let sandbox = Sandbox::new();
    for (arguments, exit_code, expected_text) in [
        ("--games 0", 2, "--games"),
        ("--games 1000001", 2, "1000000"),
        ("--jobs 0", 2, "--jobs"),
        ("--seed 18446744073709551615 --games 2", 2, "largest seed"),
        ("--plot chart.png", 2, ".svg"),
        ("--csv a.svg --plot a.svg", 2, "same file"),
        ("--csv missing/games.csv", 1, "no such directory"),
        ("--csv mine.lua", 1, "script"),
        ("defualt", 2, "\"default\""),
    ] {
        let output = run_sim(&sandbox, &format!("default {arguments}"))
            .assert_exit(exit_code, &[expected_text]);
        assert_eq!(output.stdout, "");
    }
}
