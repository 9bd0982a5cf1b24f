//! Snapshots of the names that users' programs depend on: commands, flags and JSON keys.
//!
//! After an intended change, `UPDATE_EXPECT=1 cargo test snapshots` rewrites the files in `snapshots/`.

use std::collections::BTreeSet;
use std::fs;

use expect_test::expect_file;
use serde_json::Value;

use crate::support::{Sandbox, get_repository_root};

/// Adds the path of each key in `value` to `paths`. The keys under those in `USER_KEYS` are a ruleset's, and are skipped.
fn collect_key_paths(value: &Value, prefix: &str, paths: &mut BTreeSet<String>) {
    const USER_KEYS: [&str; 2] = ["state", "save"];
    match value {
        Value::Object(object) => {
            for (key, child) in object {
                let path = format!("{prefix}.{key}");
                if !USER_KEYS.contains(&key.as_str()) {
                    collect_key_paths(child, &path, paths);
                }
                paths.insert(path);
            }
        }
        Value::Array(items) => {
            for item in items {
                collect_key_paths(item, &format!("{prefix}[]"), paths);
            }
        }
        _ => {}
    }
}

#[test]
fn help_text_matches_its_snapshot() {
    let sandbox = Sandbox::new();
    let mut text = sandbox.run(&["--help"]).assert_success().stdout;
    let rows = text.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<String> = rows
        .map_while(|row| Some(row.split_whitespace().next()?.into()))
        .collect();
    for command in commands.iter().filter(|command| *command != "help") {
        text += &format!(
            "\n==== {command}\n{}",
            sandbox.run(&[command, "--help"]).assert_success().stdout
        );
    }
    expect_file!["snapshots/help.txt"].assert_eq(&text.replace("luamino.exe", "luamino"));
}

#[test]
fn json_keys_match_their_snapshot() {
    let sandbox = Sandbox::new();
    let scores = get_repository_root().join("crates/storage/tests/frozen/options/scores.json");
    let test = "local t = require('luamino.test')
        t.case('fails', function() t.game('variant'):play('hard_drop') end)";
    sandbox
        .write_variant(
            "default",
            "rules:on('lock', function() error('failure') end)",
        )
        .write("a_test.lua", test)
        .write("home/scores.json", fs::read(scores).unwrap());
    let mut text = String::new();
    for command_line in [
        "run modern --moves hold --save game.replay",
        "replay game.replay",
        "check variant.lua --seeds 1 --ticks 1",
        "test --coverage",
        "scores",
        "sim default modern --games 2 --max-pieces 5",
        "match versus --seat bot:1 --seat bot:2 --games 1 --max-ticks 60 --save match.replay",
        "replay match.replay",
        "perft modern --pieces T",
    ] {
        let output = sandbox.run(&Vec::from_iter(command_line.split(' ').chain(["--json"])));
        let mut paths = BTreeSet::new();
        for line in output.stdout.lines() {
            collect_key_paths(&serde_json::from_str(line).unwrap(), "  ", &mut paths);
        }
        assert!(!paths.is_empty(), "{command_line}: {}", output.stderr);
        text += &format!("{command_line}\n{}\n", Vec::from_iter(paths).join("\n"));
    }
    expect_file!["snapshots/json_keys.txt"].assert_eq(&text);
}
