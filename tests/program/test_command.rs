//! Tests of the flags of `luamino test`, and of the Lua API that test cases use.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Creates a sandbox with `a_test.lua`, in which `cases` start on line 2.
fn create_sandbox_with_tests(cases: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a_test.lua",
        format!("local t = require('luamino.test')\n{cases}"),
    );
    sandbox
}

fn assert_case_passes(body: &str) {
    create_sandbox_with_tests(&format!("t.case('one', function() {body} end)"))
        .run(&["test"])
        .assert_success();
}

const PASSING_AND_FAILING_CASES: &str = "t.case('Good one', function() t.equal(1, 1) end)
    t.case('<bad> & \"worse\"\\27', function() t.equal(1, 2) end)";

#[test]
fn filter_selects_cases_case_insensitively() {
    let sandbox = create_sandbox_with_tests(PASSING_AND_FAILING_CASES);
    let output = sandbox.run(&["test", "--filter", "good"]).assert_success();
    assert!(output.stdout.ends_with("1 passed, 0 failed\n"));
    sandbox
        .run(&["test", "--filter", "none"])
        .assert_exit(2, &["no test has \"none\""]);
}

#[test]
fn json_and_junit_reports_include_every_case() {
    let sandbox = create_sandbox_with_tests(PASSING_AND_FAILING_CASES);
    let output = sandbox.run(&["test", "--json", "--junit", "out.xml"]);
    let lines: Vec<Value> = output
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        lines[0],
        json!({ "file": "a_test.lua", "name": "Good one", "ok": true, "fault": null })
    );
    assert_eq!(lines[1]["fault"]["line"], 3);
    assert_eq!(
        lines[2],
        json!({ "passed": 1, "failed": 1, "coverage": null })
    );
    assert_eq!(output.exit_code, 1);
    let xml = fs::read_to_string(sandbox.path("out.xml")).unwrap();
    assert!(xml.contains("tests=\"2\" failures=\"1\""), "{xml}");
    assert!(
        xml.contains("name=\"&lt;bad&gt; &amp; &quot;worse&quot;"),
        "{xml}"
    );
    assert!(
        xml.contains("<failure message=\"wanted 2, but got 1\">a_test.lua:3")
            && !xml.contains('\x1b')
    );
    sandbox
        .run(&["test", "--junit", "a_test.lua"])
        .assert_exit(1, &["would overwrite a script"]);
}

#[test]
fn coverage_lists_unexecuted_lines() {
    let sandbox = create_sandbox_with_tests(
        "t.case('one', function() t.game('variant'):play('hard_drop') end)
        t.case('two', function() t.game('variant', { edit = 'rules.previews = 1' }):drawn() end)",
    );
    let blank_lines = "\n".repeat(300);
    sandbox.write_variant(
        "default",
        &format!(
            "rules:on('lock', function(game)
              -- A comment.
              if game.placed > 5 then
                game.score = 1.5e3
                game:say('a text that is long enough for Lua to store it as a long string')
              else
                return
              end
            end)
            rules:draw(function(_, draw)
              draw:cell(1, 1)
            end){blank_lines}
            rules:on('finish', function(...)
              print(...)
            end)"
        ),
    );
    let stdout = sandbox.run(&["test", "--coverage"]).assert_success().stdout;
    assert!(
        stdout.contains("lines ran; not 5-6, 315\n") && !stdout.contains("edit"),
        "{stdout}"
    );
}

#[test]
fn watch_flag_reruns_tests_after_edit() {
    let sandbox = create_sandbox_with_tests(
        "t.case('one', function() t.equal(t.game('variant').previews, 2) end)",
    );
    sandbox.write_variant("default", "");
    let mut command = sandbox.build_command(&["test", "--watch"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let mut totals = lines.filter(|line| line.contains("passed"));
    let first = totals.next();
    sandbox.write_variant("default", "rules.previews = 2");
    let second = totals.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(
        [first.unwrap(), second.unwrap()],
        ["0 passed, 1 failed", "1 passed, 0 failed"]
    );
}

#[test]
fn edit_option_creates_inline_variant() {
    assert_case_passes(
        "t.equal(t.game('default', { edit = 'rules.state.bombs = 1' }).state.bombs, 1)
        local game = t.game('retro', { edit = 'rules.previews = 3 -- more', set = { level = 9 } })
        t.equal({ game.previews, game.state.level }, { 3, 9 })
        t.raises('edit:2: ', function() t.game('default', { edit = '\\nrules.stat.bombs = 1' }) end)",
    );
}

#[test]
fn raises_fails_unless_expected_error_occurs() {
    for (body, expected_text) in [("", "there was none"), ("error('other')", "other")] {
        create_sandbox_with_tests(&format!(
            "t.case('one', function() t.raises('boom', function() {body} end) end)"
        ))
        .run(&["test"])
        .assert_exit(
            1,
            &["a_test.lua:2: wanted an error with \"boom\"", expected_text],
        );
    }
}

#[test]
fn test_game_records_events_sounds_and_drawings() {
    assert_case_passes(
        "local game = t.game('default', { pieces = 'O', edit = [[
          rules:on('move', function(game) game:emit('my:step', { far = true }) game:sound('step') end)
          rules:draw(function(game, draw) draw:text(1.1, 2, 'x' .. game.score, { color = '#f00' }) end)]] })
        t.equal(game:events()[1], { event = 'start' })
        game:play('left')
        t.equal(game:events(), {
          { event = 'move', dx = -1, dy = 0, repeated = false },
          { event = 'my:step', far = true } })
        t.equal({ game:sounds(), game:sounds() }, { { 'step' }, {} })
        game:play('hard_drop hard_drop')
        game:events()
        game:play('undo')
        t.equal(game:events(), {})
        game.score = 7
        t.equal(game:drawn(), { { shape = 'text', x = 1.1, y = 2, text = 'x7', color = '#ff0000' } })",
    );
}

#[test]
fn bot_places_requested_piece_count() {
    assert_case_passes(
        "for _, ruleset in ipairs({ 'default', 'retro', 'rogue' }) do
          local game = t.game(ruleset)
          game:bot(40)
          t.equal({ game.placed, game.over, game.lines > 8 }, { 40, false, true }, ruleset)
        end",
    );
}

#[test]
fn move_during_open_choice_raises_error() {
    assert_case_passes(
        "local game = t.game('campaign')
        t.raises('the choice \"Pick a stage\" is open', function() game:play('left') end)
        t.raises('has 1 answers', function() game:play('choose:2') end)
        game:play('choose:1 left')",
    );
}

#[test]
fn failed_property_shrinks_to_reproducing_command() {
    let sandbox = create_sandbox_with_tests(
        "t.property('bombs', 'variant', function(game)\nassert(game.state.bombs >= 2, 'spent') end)",
    );
    let output = sandbox.write_variant("default", "").run(&["test"]);
    output.assert_exit(
        1,
        &[
            "a_test.lua:3: spent",
            "= luamino run variant.lua --seed 0 --moves \"",
        ],
    );

    let sandbox = create_sandbox_with_tests(
        "t.property('lines', 'default', function(game) assert(game.lines < 3) end)",
    );
    let stderr = sandbox.run(&["test"]).assert_exit(1, &[]).stderr;
    let command = stderr.split("= luamino ").nth(1).unwrap().trim();
    let (head, moves) = command.split_once(" --moves ").unwrap();
    let mut arguments: Vec<&str> = head.split(' ').collect();
    arguments.extend(["--json", "--moves", moves.trim_matches('"')]);
    assert!(sandbox.run(&arguments).parse_json()["lines"].as_u64() >= Some(3));
    assert!(
        moves.split(' ').count() < 45 && !moves.contains("wait"),
        "{moves}"
    );
}

#[test]
fn script_error_during_play_fails_property() {
    let sandbox = create_sandbox_with_tests("t.property('plays', 'variant', function() end)");
    sandbox.write_variant(
        "default",
        "rules:on('lock', function(game) assert(game.placed < 2, 'boom') end)",
    );
    sandbox
        .run(&["test"])
        .assert_exit(1, &["variant.lua:2: boom", "hard_drop"]);
    // Random play rarely clears a line, and the bot avoids moves that raise an error.
    sandbox.write_variant("default", "rules:on('clear', function() error('boom') end)");
    sandbox
        .run(&["test"])
        .assert_exit(1, &["variant.lua:2: boom"]);
}
