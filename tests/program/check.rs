//! Tests of the errors and warnings that `luamino check` reports.

use serde_json::{Value, json};

use crate::support::{ProcessOutput, Sandbox};

/// Runs `check` on a variant of `base`. `--seeds` makes the amount of play independent of the machine's speed.
fn run_check(base: &str, edits: &str, flags: &[&str]) -> ProcessOutput {
    let arguments = [&["check", "variant.lua", "--seeds", "3"], flags].concat();
    Sandbox::new().write_variant(base, edits).run(&arguments)
}

#[test]
fn check_reports_likely_line_of_divergence_after_undo() {
    let format_edits = |effect: &str| {
        format!(
            "local EASY = {{ points = 1 }}
            rules:on('start', function(game) game.state.mode = EASY end)
            rules:on('lock', function(game) {effect} end)"
        )
    };
    let score_edits =
        format_edits("game.score = game.score + (game.state.mode == EASY and 1 or 100)");
    run_check("default", &score_edits, &[])
        .assert_exit(1, &["variant.lua:4: ", "after an undo: game.score is"]);
    let state_edits = format_edits("game.state.log = { same = game.state.mode == EASY }");
    let expected_text = "game.state.log.same is false, where it was true";
    run_check("default", &state_edits, &[]).assert_exit(1, &["variant.lua:4: ", expected_text]);
    let error_edits = format_edits("game.score = ({ [EASY] = 1 })[game.state.mode] + 1");
    run_check("default", &error_edits, &[])
        .assert_exit(1, &["variant.lua:4: ", "only after an undo"]);
    run_check(
        "default",
        &format_edits("game.score = game.state.mode.points"),
        &[],
    )
    .assert_success();
}

#[test]
fn check_exercises_spins_wins_late_ticks_and_option_limits() {
    for (base, edits, note) in [
        (
            "modern",
            "rules:on('spin:done', function() error('boom') end)",
            "",
        ),
        (
            "modern",
            "rules:on('finish', function(_, e) assert(e.result ~= 'won', 'boom') end)",
            "",
        ),
        (
            "modern",
            "rules:on('tick', function(game) assert(game.tick < 7200, 'boom') end)",
            "",
        ),
        (
            "default",
            "rules:on('tick', function(game) assert(game.tick < 30000, 'boom') end)",
            "",
        ),
        (
            "default",
            "assert(rules:option('n', { min = 0, max = 9, default = 3 }) < 9, 'boom')",
            "with --set n=9",
        ),
        (
            "default",
            "local on = rules:option('on', { default = false }) rules:draw(function() assert(not on, 'boom') end)",
            "with --set on=true",
        ),
    ] {
        run_check(base, edits, &[]).assert_exit(1, &["variant.lua:2: boom", note]);
    }
    let late_error_edits = "rules:on('tick', function(game) assert(game.tick < 7200) end)";
    run_check("default", late_error_edits, &["--ticks", "600"]).assert_success();
}

#[test]
fn lint_warnings_include_line_and_suggested_name() {
    for (edits, warning) in [
        (
            "rules:on('level:chnaged', function() end)",
            "nothing raises \"level:chnaged\"; did you mean \"level:changed\"?",
        ),
        (
            "rules.state.levle = 18",
            "state.levle is set but never read; did you mean \"level\"?",
        ),
        (
            "rules:on('spawn', function(game) game.piece.x = 1 end)",
            "game.piece is a copy",
        ),
        (
            "rules.sounds.lock = 'thud.wav'",
            "thud.wav: there is no such file",
        ),
        (
            "rules:draw(function(_, draw) draw:image(1, 1, 'a.png') end)",
            "a.png: there is no such file",
        ),
        (
            "rules.tiles.T = { mark = '🦀' }",
            "no font has the mark \"🦀\" (U+1F980)",
        ),
    ] {
        let expected_text = format!("warning: variant.lua:2: {warning}");
        let output = run_check("modern", edits, &["--ticks", "0"]).assert_success();
        assert!(output.stderr.contains(&expected_text), "{}", output.stderr);
        run_check("modern", edits, &["--ticks", "0", "--strict"]).assert_exit(1, &[&expected_text]);
    }
}

#[test]
fn valid_code_produces_no_lint_warnings() {
    let edits = "rules.state.level = 3 rules.state.piece = {} rules.state.for_the_tester = 1
        rules:on('lock', function(game) game.state.piece.x = 1 game:emit('my:' .. 'event') end)
        rules:on('my:event', function() end)
        rules.tiles.T = { mark = '★' }";
    assert_eq!(
        run_check("modern", edits, &["--strict"])
            .assert_success()
            .stderr,
        ""
    );
}

#[test]
fn json_report_lists_handlers_that_never_ran() {
    let edits = "rules:on('lock', function() end)\nrules:on('choice', function() end)";
    let never_ran_entry = json!({ "file": "variant.lua", "line": 3, "message": "this \"choice\" handler never ran", "notes": [] });
    assert_eq!(
        run_check("default", edits, &["--json"]).parse_json(),
        json!({
            "ruleset": "variant.lua", "ok": true, "faults": [], "warnings": [], "never_ran": [never_ran_entry],
            "dropped": [], "cut_short": false,
        })
    );
}

#[test]
fn check_stops_early_and_reports_slow_handler() {
    let sandbox = Sandbox::new();
    let edits =
        "rules:on('tick', function() end)\nrules:on('tick', function() for _ = 1, 5e6 do end end)";
    let report = sandbox
        .write_variant("default", edits)
        .run(&["check", "variant.lua", "--json"])
        .parse_json();
    let warning = &report["warnings"][0];
    assert!(
        warning["message"]
            .as_str()
            .unwrap()
            .contains("too slow to play at 60 ticks")
    );
    assert_eq!(
        [&warning["line"], &report["cut_short"]],
        [&json!(3), &json!(true)]
    );
}

#[test]
fn check_of_directory_includes_only_rulesets() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "mods/good.lua",
            "local rules = require('default') require('part')(rules) return rules",
        )
        .write("mods/part.lua", "return function() end")
        .write("mods/good_test.lua", "?")
        .write("mods/bad.lua", "?");
    let output = sandbox.run(&["check", "mods", "--json"]);
    let parse_result = |line| {
        let report: Value = serde_json::from_str(line).unwrap();
        (
            report["ruleset"].as_str().unwrap().replace('\\', "/"),
            report["ok"] == true,
        )
    };
    let results: Vec<_> = output.stdout.lines().map(parse_result).collect();
    assert_eq!(
        results,
        [
            ("mods/bad.lua".into(), false),
            ("mods/good.lua".into(), true)
        ]
    );
    assert_eq!(output.exit_code, 1);
}

#[test]
fn check_plays_matches_for_rules_that_use_messages() {
    let format_tax_rules = |send_arguments: &str| {
        format!(
            "rules:on('clear', function(game) game:send('my:tax', {send_arguments}) end)
            rules:on('my:tax', function(game, tax) game.score = game.score + tax.points end)"
        )
    };
    let output = run_check(
        "default",
        &format_tax_rules("{ points = 1 }"),
        &["--strict"],
    )
    .assert_success();
    assert_eq!(output.stderr, "");
    run_check("default", &format_tax_rules("{ point = 1 }"), &[])
        .assert_exit(1, &["variant.lua:3: ", "in a match of 2"]);
    run_check("default", &format_tax_rules("{ points = 1 }, 1"), &[])
        .assert_exit(1, &["variant.lua:2: ", "own"]);
    let rival_out_edits =
        "rules:on('rival_out', function(game) assert(#game.rivals == 0, 'boom') end)";
    run_check("default", rival_out_edits, &[])
        .assert_exit(1, &["variant.lua:2: ", "in a match of 3"]);
}

#[test]
fn a_rank_key_that_is_not_a_number_is_an_error_that_names_it() {
    let set_on_lock = |value: &str| {
        format!(
            "rules.rank, rules.state.grade = {{ by = 'grade' }}, 0
            rules:on('lock', function(game) game.state.grade = {value} end)"
        )
    };
    let ranked_by = |by: &str| format!("rules.rank = {{ by = {by} }}\nrules.state.grade = 'S1'");
    for (edits, found) in [
        (ranked_by("'grade'"), "not the string \"S1\""),
        (ranked_by("{ 'score', '-grade' }"), "not the string \"S1\""),
        (set_on_lock("'A'"), "not the string \"A\""),
        (set_on_lock("nil"), "not nil"),
        (set_on_lock("false"), "not false"),
        (set_on_lock("{}"), "not a table"),
    ] {
        let expected = ["variant.lua:3: game.state.grade must be a number", found];
        run_check("default", &edits, &[]).assert_exit(1, &expected);
    }
}
