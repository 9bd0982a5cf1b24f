//! Tests and variants in subdirectories of a mod use the mod's rulesets and modules.

use std::fs;

use serde_json::Value;

use crate::support::{Sandbox, run_to_completion};

const VARIANT: &str = "local rules = require('default')
rules.state.changes = require('lib.counts').changes
return rules";

/// Creates `mod/default.lua`, which has 99 bombs where the built-in ruleset has 3.
fn create_mod() -> Sandbox {
    let sandbox = Sandbox::new();
    let ruleset = "local rules = require('default')
rules.state.bombs = require('lib.counts').bombs
return rules";
    sandbox
        .write("mod/default.lua", ruleset)
        .write("mod/lib/counts.lua", "return { bombs = 99, changes = 42 }");
    sandbox
}

fn format_test(ruleset: &str, expected_bombs: u32) -> String {
    format!(
        "local t = require('luamino.test')
t.case('bombs', function() t.equal(t.game('{ruleset}').state.bombs, {expected_bombs}) end)"
    )
}

fn get_state(sandbox: &Sandbox, ruleset: &str) -> Value {
    sandbox.run(&["run", ruleset, "--json"]).parse_json()["state"].clone()
}

#[test]
fn nested_test_and_variant_see_the_mod_despite_a_ruleset_beside_them() {
    let sandbox = create_mod();
    sandbox
        .write("mod/tests/a/b/c/fixture.lua", "return require('default')")
        .write("mod/tests/a/b/c/a_test.lua", format_test("default", 99))
        .write("mod/variants/easy/easy.lua", VARIANT);
    sandbox.run(&["test"]).assert_success();
    assert_eq!(
        get_state(&sandbox, "mod/variants/easy/easy.lua")["bombs"],
        99
    );
}

#[test]
fn test_in_any_subdirectory_starts_the_mods_ruleset() {
    for directory in ["tests", "Tests/unit", "lib", "checks"] {
        let sandbox = create_mod();
        let path = format!("mod/{directory}/a_test.lua");
        sandbox.write(&path, format_test("default", 3));
        let output = sandbox.run(&["test"]).assert_exit(1, &[]);
        assert!(
            (output.stdout + &output.stderr).contains("99"),
            "{directory}"
        );

        sandbox.write(&path, format_test("default", 99));
        sandbox.run(&["test", &path]).assert_success();
        let mut command = sandbox.build_command(&["test"]);
        command.current_dir(sandbox.path("mod").join(directory));
        run_to_completion(&mut command, "").assert_success();
    }
}

#[test]
fn test_requires_modules_of_each_directory_up_to_the_mod_root() {
    let sandbox = create_mod();
    let test = "local t = require('luamino.test')
local counts, support = require('lib.counts'), require('support')
t.case('modules', function() t.equal({ counts.bombs, support }, { 99, 7 }) end)
t.case('variant', function() t.equal(t.game('variants/easy').state.changes, 42) end)";
    sandbox
        .write("mod/variants/easy.lua", VARIANT)
        .write("mod/tests/support.lua", "return 7")
        .write("mod/tests/unit/a_test.lua", test);
    let output = sandbox.run(&["test", "--coverage"]).assert_success().stdout;
    assert!(output.contains("mod/lib/counts.lua"), "{output}");
}

#[test]
fn test_reports_a_syntax_error_in_the_mod_instead_of_using_the_builtin() {
    let sandbox = create_mod();
    sandbox
        .write("mod/default.lua", "\nlocal = 1")
        .write("mod/tests/a_test.lua", format_test("default", 3));
    let output = sandbox.run(&["test"]).assert_exit(1, &[]);
    assert!((output.stdout + &output.stderr).contains("mod/default.lua:2"));
}

#[test]
fn test_beside_a_ruleset_ignores_the_directory_above() {
    let sandbox = create_mod();
    sandbox
        .write("mod/other/other.lua", "return require('default')")
        .write("mod/other/a_test.lua", format_test("default", 3));
    sandbox.run(&["test"]).assert_success();
}

#[test]
fn variant_builds_on_the_mods_ruleset_in_replays_and_packs() {
    let sandbox = create_mod();
    sandbox.write("mod/variants/easy.lua", VARIANT);
    let arguments = [
        "run",
        "mod/variants/easy.lua",
        "--json",
        "--save",
        "a.replay",
    ];
    let expected = sandbox.run(&arguments).parse_json()["state"].clone();
    assert_eq!([&expected["bombs"], &expected["changes"]], [99, 42]);
    sandbox
        .run(&["pack", "mod/variants/easy.lua"])
        .assert_success();
    sandbox
        .run(&["new", "copy", "--from", "mod/variants/easy.lua"])
        .assert_success();

    fs::remove_dir_all(sandbox.path("mod")).unwrap();
    assert_eq!(
        sandbox.run(&["replay", "a.replay", "--json"]).parse_json()["state"],
        expected
    );
    assert_eq!(get_state(&sandbox, "easy.zip"), expected);
    sandbox.run(&["install", "easy.zip"]).assert_success();
    assert_eq!(get_state(&sandbox, "easy"), expected);
    assert_eq!(get_state(&sandbox, "copy")["bombs"], 99);
}

#[test]
fn variant_does_not_shadow_a_module_of_its_mod() {
    let sandbox = create_mod();
    let ruleset =
        "local rules = require('default') rules.state.bombs = require('bombs') return rules";
    sandbox
        .write("mod/mine.lua", ruleset)
        .write("mod/bombs.lua", "return 5")
        .write("mod/variants/bombs.lua", "return require('mine')")
        .write("mod/variants/mine.lua", "return require('mine')");
    assert_eq!(get_state(&sandbox, "mod/variants/mine.lua")["bombs"], 5);
    fs::remove_file(sandbox.path("mod/variants/mine.lua")).unwrap();
    assert_eq!(get_state(&sandbox, "mod/variants/bombs.lua")["bombs"], 5);
}

#[test]
fn ruleset_in_another_subdirectory_cannot_read_the_directory_above() {
    let sandbox = create_mod();
    for path in ["mod/download/easy.lua", "mod/variants/variants.lua"] {
        sandbox.write(path, VARIANT);
        sandbox
            .run(&["run", path])
            .assert_exit(1, &["unknown module \"lib.counts\""]);
    }
}
