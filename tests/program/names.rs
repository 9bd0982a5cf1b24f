//! How a name on the command line resolves: a command, then a user's ruleset, then a built-in one.

use serde_json::Value;

use crate::support::Sandbox;

const USER_RULESET: &str =
    "local rules = require('default') rules.state.is_user = true return rules";

fn is_user_ruleset(sandbox: &Sandbox, name: &str) -> bool {
    sandbox.run(&["run", name, "--json"]).parse_json()["state"]["is_user"] == Value::Bool(true)
}

#[test]
fn user_ruleset_wins_over_a_builtin_of_its_name() {
    for path in [
        "home/rules/sprint.lua",
        "home/rules/Sprint.lua",
        "home/rules/sprint-1.0/sprint.lua",
        "sprint.lua",
        "sprint/sprint.lua",
    ] {
        let sandbox = Sandbox::new();
        assert!(!is_user_ruleset(&sandbox, "SPRINT"));
        sandbox.write(path, USER_RULESET);
        assert!(is_user_ruleset(&sandbox, "sprint"), "{path}");
        assert!(!is_user_ruleset(&sandbox, "builtin:sprint"), "{path}");
    }
}

#[test]
fn directory_without_a_ruleset_does_not_hide_a_builtin() {
    let sandbox = Sandbox::new();
    sandbox.write("sprint/results.csv", "");
    assert!(!is_user_ruleset(&sandbox, "sprint"));
    sandbox
        .run(&["check", "sprint", "--seeds", "1", "--ticks", "1"])
        .assert_success();
}

#[test]
fn builtin_prefix_never_resolves_to_a_user_ruleset() {
    let sandbox = Sandbox::new();
    sandbox.write("home/rules/mine.lua", USER_RULESET);
    sandbox
        .run(&["run", "builtin:mine"])
        .assert_exit(2, &["unknown built-in ruleset \"mine\""]);
}

#[test]
fn list_shows_a_hidden_builtin_with_its_prefix() {
    let sandbox = Sandbox::new();
    sandbox.write("home/rules/sprint.lua", USER_RULESET);
    let list = sandbox.run(&["list"]).assert_success().stdout;
    let names = list.lines().filter_map(|row| row.split(' ').next());
    let sprint_names = Vec::from_iter(names.filter(|name| name.ends_with("sprint")));
    assert_eq!(sprint_names, ["builtin:sprint", "sprint"]);
}

#[test]
fn lua_test_reaches_a_hidden_builtin_with_its_prefix() {
    let test = "local t = require('luamino.test')
        t.case('user', function() t.equal(t.game('sprint').state.is_user, true) end)
        t.case('built in', function() t.equal(t.game('builtin:sprint').state.is_user, nil) end)";
    let sandbox = Sandbox::new();
    sandbox
        .write("sprint.lua", USER_RULESET)
        .write("a_test.lua", test);
    sandbox.run(&["test"]).assert_success();
}

#[test]
fn command_wins_over_a_ruleset_that_play_still_reaches() {
    let sandbox = Sandbox::new();
    for name in ["list", "pack", "play", "match", "host", "join", "tbp"] {
        sandbox.write(
            &format!("home/rules/{name}.lua"),
            "error('the ruleset was loaded')",
        );
        sandbox
            .run(&["play", name])
            .assert_exit(1, &["the ruleset was loaded"]);
    }
    assert!(
        sandbox
            .run(&["list"])
            .assert_success()
            .stdout
            .contains("built-in")
    );
    sandbox
        .run(&["pack"])
        .assert_exit(2, &["Usage: luamino pack"]);
}

#[test]
fn misspelled_command_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    for (line, phrase) in [
        ("chek x", "did you mean \"check\""),
        ("simm default", "did you mean \"sim\""),
        ("simm --games 3 default", "did you mean \"sim\""),
        ("Test", "did you mean \"test\""),
        ("lsit", "did you mean \"list\""),
        ("hlep", "did you mean \"help\""),
        ("verify default", "choose from: play, list, new, check"),
        (
            "modren",
            "unknown ruleset \"modren\"; did you mean \"modern\"",
        ),
    ] {
        sandbox
            .run(&Vec::from_iter(line.split(' ')))
            .assert_exit(2, &[phrase]);
    }
    sandbox.write("chek.lua", "error('the ruleset was loaded')");
    sandbox
        .run(&["chek"])
        .assert_exit(1, &["the ruleset was loaded"]);
}
