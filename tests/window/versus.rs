//! Tests of matches in the real window.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::desktop::{ChildGuard, TestDesktop, create_desktop_with_rules, wait_for};

const THIRD_PIECE_WINS: &str =
    "rules:on('settle', function(game) if game.placed == 3 then game:finish('won') end end)";

#[test]
#[ignore = "needs Xvfb"]
fn builtin_bot_plays_seat_in_window() {
    let desktop = create_desktop_with_rules(THIRD_PIECE_WINS);
    let window = desktop.open_window("game.lua --rival bot:9", &[]);
    let result = desktop.wait_for_replay("the end", |result| result["winner"] == 2);
    assert_eq!([0, 1].map(|seat| &result["boards"][seat]["placed"]), [0, 3]);
    window.quit_with("q q");
}

#[test]
#[ignore = "needs Xvfb"]
fn external_bot_plays_seat_in_window() {
    let desktop = TestDesktop::new();
    let rules = format!("local rules = require('versus')\n{THIRD_PIECE_WINS}\nreturn rules");
    desktop.write_file("game.lua", &rules);
    let program = env!("CARGO_BIN_EXE_luamino");
    desktop.write_file("bot", &format!("#!/bin/sh\nexec '{program}' tbp\n"));
    desktop.run("chmod", "+x bot");
    let window = desktop.open_window("game.lua --rival tbp:./bot --pps 3", &[]);
    let result = desktop.wait_for_replay("the end", |result| result["winner"] == 2);
    assert_eq!([0, 1].map(|seat| &result["boards"][seat]["placed"]), [0, 3]);
    window.quit_with("q q");
}

#[test]
#[ignore = "needs Xvfb"]
fn two_players_share_the_keyboard() {
    let desktop = create_desktop_with_rules(THIRD_PIECE_WINS);
    let window = desktop.open_window("game.lua --rival player", &[]);
    window.press_keys("w Up Up Up");
    let result = desktop.wait_for_replay("the end", |result| result["winner"] == 2);
    assert_eq!(result["boards"][0]["placed"], 1);
    window.quit_with("q q");
}

#[test]
#[ignore = "needs Xvfb"]
fn window_guest_records_same_result_as_host() {
    // Only the guest can win, so the result does not depend on the timing of its keys.
    let desktop = create_desktop_with_rules(
        "rules:on('lock', function(game) if game.seat == 2 then game:finish('won') else game.field:clear() end end)",
    );
    let mut host = desktop.build_command(
        env!("CARGO_BIN_EXE_luamino"),
        "host game.lua --as bot:1 --json --listen 127.0.0.1:0",
    );
    let mut host = ChildGuard(
        host.env("LUAMINO_HOME", "host")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let mut lines = BufReader::new(host.0.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let window = desktop.open_window(&format!("join {}", lines.next().unwrap()), &[]);
    wait_for("the host to end", || {
        // Enter marks the guest as ready once it is connected, and has no effect before that or during the match.
        window.press_keys("Return w");
        host.0.try_wait().unwrap()
    });
    let result: Value = serde_json::from_str(&lines.next().unwrap()).unwrap();
    assert_eq!(result["winner"], 2);
    assert_eq!(
        desktop.wait_for_replay("the end", |result| result["winner"] == 2),
        result
    );
    window.quit_with("q q");
}
