//! Tests of `run --save`, `replay --json` and `scores`.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use luamino_storage::{DiskStorage, UserData};
use serde_json::{Value, json};

use crate::support::{Sandbox, get_repository_root, run_to_completion};

const MOVES: &str = "left*3 hard_drop +right wait:700 hard_drop undo bomb hard_drop wait:61 left";

fn save_game(sandbox: &Sandbox, ruleset: &str) -> String {
    let flags = [
        "--seed",
        "9",
        "--json",
        "--moves",
        MOVES,
        "--save",
        "spiel ü.replay",
    ];
    sandbox
        .run(&[&["run", ruleset], &flags[..]].concat())
        .assert_success()
        .stdout
}

#[test]
fn replay_gives_same_json_after_script_is_deleted() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "rules.state.bombs = 7; print('loading')");
    let line = save_game(&sandbox, "variant.lua");
    assert!(
        line.contains("\"bombs\":6") && line.contains("\"placed\":2"),
        "{line}"
    );
    fs::remove_file(sandbox.path("variant.lua")).unwrap();
    let mut command = sandbox.build_command(&["replay", "spiel ü.replay", "--json"]);
    let output = run_to_completion(command.env("LUAMINO_SCRIPTS", "nowhere"), "").assert_success();
    assert_eq!((output.stdout, output.stderr), (line, String::new()));
    assert!(
        !sandbox.path("home").exists(),
        "playback wrote to the data directory"
    );
}

#[test]
fn truncated_replay_warns_and_corrupt_replay_is_rejected() {
    let sandbox = Sandbox::new();
    save_game(&sandbox, "default");
    let bytes = fs::read(sandbox.path("spiel ü.replay")).unwrap();
    let run_replay = |bytes: &[u8]| {
        sandbox
            .write("bad.replay", bytes)
            .run(&["replay", "bad.replay", "--json"])
    };

    let truncated = run_replay(&bytes[..bytes.len() - 1]);
    assert!(truncated.stderr.contains("cut off"), "{truncated:?}");
    assert_eq!(truncated.parse_json()["placed"], 2);
    let (mut altered, mut newer) = (bytes.clone(), bytes.clone());
    altered[100] ^= 1;
    newer[8] = 3;
    run_replay(&altered).assert_exit(1, &["bad.replay", "checksum"]);
    run_replay(&newer).assert_exit(1, &["newer version"]);
    run_replay(&bytes[..100]).assert_exit(1, &["cut off"]);
    run_replay(b"left right").assert_exit(1, &["not a luamino replay"]);
    run_replay(b"").assert_exit(1, &["empty"]);
    sandbox
        .run(&["replay", "missing.replay", "--json"])
        .assert_exit(1, &["missing.replay"]);
}

#[test]
fn replay_that_diverges_from_recording_fails() {
    let sandbox = Sandbox::new();
    // The failed move is not in the input log, but it has incremented the counter outside `game.state`.
    let edits = "local n = 0
        rules:on('move', function(game) n = n + 1; game.score = n; assert(n ~= 1) end)";
    sandbox.write_variant("default", edits);
    let text = fs::read_to_string(sandbox.path("variant.lua")).unwrap();
    let sources = luamino_testkit::sources_from_files(&[("variant.lua", &text)]);
    let mut session = luamino_replay::Session::start(sources, &Default::default()).unwrap();
    assert!(session.play_move(luamino_script::Move::Tap(0)).is_err());
    session.play_move(luamino_script::Move::Tap(0)).unwrap();
    sandbox.write("game.replay", session.export_replay().unwrap());
    sandbox
        .run(&["replay", "game.replay", "--json"])
        .assert_exit(
            1,
            &["game.replay", "tick 0", "variant.lua:3", "likely causes"],
        );
}

#[test]
fn save_to_missing_directory_reports_path() {
    Sandbox::new()
        .run(&["run", "default", "--save", "no/game.replay"])
        .assert_exit(1, &["no/game.replay"]);
}

fn get_frozen_directory() -> PathBuf {
    get_repository_root().join("crates/replay/tests/frozen")
}

fn list_frozen_replays() -> Vec<PathBuf> {
    let paths = fs::read_dir(get_frozen_directory())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension() == Some("replay".as_ref()))
        .collect()
}

#[test]
fn every_frozen_replay_matches_its_frozen_result() {
    let sandbox = Sandbox::new();
    let mut replays = list_frozen_replays();
    replays.retain(|replay| replay.with_extension("json").exists());
    assert!(replays.len() >= 2 * 13);
    for replay in replays {
        let line = sandbox
            .run(&["replay", replay.to_str().unwrap(), "--json"])
            .parse_json();
        let expected: Value =
            serde_json::from_slice(&fs::read(replay.with_extension("json")).unwrap()).unwrap();
        // Keys may be added to the output, but existing keys must keep their values.
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&line[key], value, "{replay:?}: {key}");
        }
    }
}

#[test]
fn first_release_scores_are_listed_as_current_or_with_dates() {
    let sandbox = Sandbox::new();
    let old_scores =
        fs::read(get_repository_root().join("crates/storage/tests/frozen/home-1/scores.json"))
            .unwrap();
    sandbox.write("home/scores.json", &old_scores);
    let stdout = sandbox.run(&["scores"]).assert_success().stdout;
    let titles: Vec<&str> = stdout
        .lines()
        .filter(|line| line.ends_with("first"))
        .collect();
    assert_eq!(
        titles[3],
        "Modern (modern, current rules), highest score first"
    );
    assert!(
        titles[..3]
            .iter()
            .all(|title| title.contains("(mine, last played 2026-"))
    );
    assert!(titles[0] > titles[1] && titles[1] > titles[2], "{titles:?}");
    assert_eq!(
        fs::read(sandbox.path("home/scores.json")).unwrap(),
        old_scores
    );
}

/// Plays `variant.lua` to its end, and records the game in the data directory as the window would.
fn finish_game(sandbox: &Sandbox, seed: u64) {
    let text = fs::read_to_string(sandbox.path("variant.lua")).unwrap();
    let sources = luamino_testkit::sources_from_files(&[("variant.lua", &text)]);
    let start = luamino_script::StartOptions::from_seed(seed);
    let mut session = luamino_replay::Session::start(sources, &start).unwrap();
    UserData::new(Arc::new(DiskStorage::new(sandbox.path("home")))).record(&mut session);
    // A game with no input has no replay.
    session.play_move(luamino_script::Move::Tap(0)).unwrap();
    session
        .play_move(luamino_script::Move::Wait(100_000))
        .unwrap();
}

#[test]
fn scores_lists_leaderboard_per_rules_version_with_replay_paths() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .run(&["scores"])
            .assert_success()
            .stderr
            .contains("No high scores")
    );
    let format_score_handler = |points: u32| {
        format!("rules:on('lock', function(game) game.score = game.score + {points} end)")
    };
    (0..12).for_each(|seed| {
        finish_game(
            sandbox.write_variant("default", &format_score_handler(1)),
            seed,
        )
    });
    finish_game(
        sandbox.write_variant("default", &format_score_handler(1000)),
        0,
    );

    sandbox.write_variant(
        "default",
        &format!("-- A comment.\n{}", format_score_handler(1000)),
    );
    let stdout = sandbox
        .run(&["scores", "variant.lua", "--json"])
        .assert_success()
        .stdout;
    let tables: Vec<Value> = stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let summarize_table =
        |table: &Value| json!([table["current"], table["scores"].as_array().unwrap().len()]);
    assert_eq!(
        tables.iter().map(summarize_table).collect::<Vec<_>>(),
        [json!([true, 1]), json!([false, 12])]
    );
    let best = &tables[1]["scores"][0];
    let replayed = sandbox
        .run(&["replay", best["replay"].as_str().unwrap(), "--json"])
        .parse_json();
    assert_eq!(
        (&replayed["score"], &replayed["over"]),
        (&best["value"], &json!(true))
    );

    let count_rows = |flags: &[&str]| {
        sandbox
            .run(flags)
            .assert_success()
            .stdout
            .matches(".replay")
            .count()
    };
    assert_eq!(
        [
            count_rows(&["scores"]),
            count_rows(&["scores", "--all"]),
            count_rows(&["scores", "default"])
        ],
        [11, 13, 0]
    );
    fs::remove_file(sandbox.path("variant.lua")).unwrap();
    assert_eq!(count_rows(&["scores", "variant"]), 11);
    sandbox
        .run(&["scores", "nonesuch"])
        .assert_exit(2, &["nonesuch"]);
}

#[test]
fn scores_reports_damaged_file_without_modifying_it() {
    let sandbox = Sandbox::new();
    sandbox.write("home/scores.json", "{ \"version\": 1, \"tab");
    sandbox
        .run(&["scores"])
        .assert_exit(1, &["scores.json", "damaged"]);
    assert_eq!(
        fs::read(sandbox.path("home/scores.json")).unwrap(),
        b"{ \"version\": 1, \"tab"
    );
}
