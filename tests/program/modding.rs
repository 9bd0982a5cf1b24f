//! Tests of `new`, `check`, `test` and `list`.

use crate::support::{Sandbox, get_repository_root};

#[test]
fn new_creates_playable_mod_with_passing_test() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "rules.state.bombs = 9");
    for (name, base, bombs) in [
        ("mine", "default", 3),
        ("規則", "variant.lua", 9),
        ("variant", "variant.lua", 9),
    ] {
        sandbox.run(&["new", name, "--from", base]).assert_success();
        assert!(
            sandbox
                .run(&["test", name])
                .assert_success()
                .stdout
                .ends_with("1 passed, 0 failed\n")
        );
        let script = format!("{name}/{name}.lua");
        sandbox.run(&["check", &script]).assert_success();
        let state = sandbox.play_moves(&script, "I", "######.###", "hard_drop")["state"].take();
        assert_eq!(
            (&state["bombs"], &state["clears"]),
            (&bombs.into(), &1.into())
        );
    }
    assert!(
        sandbox.path("mine/.luarc.json").exists()
            && sandbox.path("mine/.luamino/luamino.lua").exists()
    );
}

#[test]
fn new_writes_nothing_on_conflict_or_invalid_arguments() {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine/mine.lua", "precious")
        .run(&["new", "mine"])
        .assert_exit(1, &["already exists"]);
    assert_eq!(
        std::fs::read_to_string(sandbox.path("mine/mine.lua")).unwrap(),
        "precious"
    );
    sandbox
        .run(&["new", "a\"b"])
        .assert_exit(2, &["cannot name"]);
    sandbox
        .run(&["new", "other", "--from", "nothing"])
        .assert_exit(2, &["nothing"]);
    assert!(!sandbox.path("other").exists());
}

#[test]
fn check_finds_errors_in_common_event_handlers() {
    let format_failing_handler = |event: &str, condition: &str| {
        format!(
            "rules:on('{event}', function(game, event)\n  if {condition} then error('found') end\nend)"
        )
    };
    let failing_edits = [
        format_failing_handler("clear", "event.lines == 4"),
        format_failing_handler("top_out", "true"),
        format_failing_handler("finish", "true"),
        format_failing_handler("drop", "event.cause == 'gravity'"),
        format_failing_handler("spawn", "event.cause == 'swap'"),
        "rules.actions.rare = { keys = { 'x' }, run = function()\n  error('found')\nend }".into(),
        format_failing_handler("choice", "event.index == 2")
            + "\nrules:on('settle', function(game) game:choose('?', { 'a', 'b' }) end)",
    ];
    for edits in failing_edits {
        Sandbox::new()
            .write_variant("default", &edits)
            .run(&["check", "variant.lua"])
            .assert_exit(1, &["variant.lua:3: found"]);
    }
}

#[test]
fn check_reports_mutable_data_outside_game_state() {
    let cases = [
        ("local combo = 0", "combo = combo + 1", "\"combo\""),
        ("total = 0", "total = total + 1", "\"total\""),
        ("local log = {}", "table.insert(log, 1)", "\"log\""),
        (
            "rules.data.streak = 0",
            "rules.data.streak = game.placed",
            "\"rules.data.streak\"",
        ),
        (
            "",
            "rules.state.bombs = rules.state.bombs + 1",
            "\"rules.state.bombs\"",
        ),
        (
            "local used = false",
            "if not used then used, game.score = true, 7 end",
            "\"used\"",
        ),
        ("", "rules.fall_delay = 5", "write to game.fall_delay"),
    ];
    for (declaration, change, name) in cases {
        let edits = format!("{declaration}\nrules:on('lock', function(game)\n  {change}\nend)");
        Sandbox::new()
            .write_variant("default", &edits)
            .run(&["check", "variant.lua"])
            .assert_exit(1, &["variant.lua:4: ", name]);
    }
    Sandbox::new()
        .write_variant("default", "rules:show('bomb', {})")
        .run(&["check", "variant.lua"])
        .assert_exit(1, &[":2: ", "\"bombs\""]);
}

#[test]
fn check_warns_about_sparse_list_only_if_length_is_used() {
    let run_check = |change: &str| {
        let edits = format!(
            "rules:on('lock', function(game)\n  {change} game.state.list = {{ 1, nil, 3 }}\nend)"
        );
        let sandbox = Sandbox::new();
        sandbox
            .write_variant("default", &edits)
            .run(&["check", "variant.lua"])
            .assert_success()
    };
    assert_eq!(run_check("").stderr, "");
    let output = run_check("game.score = math.min(1, #(game.state.list or {}))");
    assert_eq!(output.stdout, "variant.lua: ok\n");
    assert!(
        output.stderr.starts_with("warning: variant.lua:3: "),
        "{}",
        output.stderr
    );
}

#[test]
fn check_reports_stat_that_is_never_set() {
    for edits in [
        "rules:show('heat', {})",
        "rules.rank = { by = 'heat' }",
        "rules:show('lines', { max = 'heat' })",
    ] {
        Sandbox::new()
            .write_variant("default", edits)
            .run(&["check", "variant.lua"])
            .assert_exit(1, &[":2: game.state.heat"]);
    }
}

#[test]
fn argument_for_another_command_produces_hint() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new", "mine"]).assert_success();
    sandbox
        .run(&["test", "mine/mine.lua"])
        .assert_exit(1, &["not a *_test.lua"]);
    sandbox
        .run(&["check", "mine/mine_test.lua"])
        .assert_exit(1, &["`luamino test`"]);
    sandbox
        .run(&["game.replay"])
        .assert_exit(1, &["`luamino replay`"]);
    sandbox
        .run(&["ws://127.0.0.1:1/code"])
        .assert_exit(1, &["`luamino join`"]);
}

#[test]
fn new_can_start_from_every_built_in_ruleset() {
    let sandbox = Sandbox::new();
    for base in luamino_testkit::list_builtin_names() {
        sandbox
            .run(&["new", &base, "--from", &base])
            .assert_success();
    }
    sandbox.run(&["test"]).assert_success();
}

#[test]
fn check_allows_cache_and_continues_after_failing_ruleset() {
    let sandbox = Sandbox::new();
    sandbox.write_variant("default", "local sizes = {}\nrules:on('lock', function(_, lock) sizes[lock.piece.name] = #lock.piece.cells end)");
    let output = sandbox
        .write("bad.lua", "?")
        .run(&["check", "bad.lua", "variant.lua", "default"])
        .assert_exit(1, &["bad.lua:1: "]);
    assert_eq!(output.stdout, "variant.lua: ok\ndefault: ok\n");
}

#[test]
fn test_failure_reports_line_and_board_diff() {
    let test = "local t = require('luamino.test')
t.case('board', function()
  local game = t.game('default', { pieces = 'O' })
  game:play('hard_drop')
  t.board(game, '.....OO...\\n......OO..')
end)
t.case('value', function()
  t.equal(t.game('variant').state, { bombs = 1 })
end)
t.case('script', function()
  t.game('variant'):play('hard_drop')
end)
t.case('endless', function()
  while true do end
end)
t.case('passes', function()
  local game = t.game('variant')
  game.state.bombs = 1
  game.field:set(1, 1, '#')
  game:play('bomb bomb')
  t.equal({ game.state.bombs, game.field:is_empty() }, { 0, true })
end)";
    let sandbox = Sandbox::new();
    sandbox
        .write_variant("default", "rules:on('lock', function() error('oops') end)")
        .write("a_test.lua", test);
    let expected_texts = [
        "a_test.lua:5: the board is not as wanted",
        "......OO..   .....OO...  <\n  ......OO..   ......OO..\n",
        "a_test.lua:8: wanted { bombs = 1 }, but got { bomb_for_four = false, bombs = 3,",
        "a_test.lua:11: the game failed\nvariant.lua:2: oops",
        "a_test.lua:14: the script runs too long",
    ];
    assert!(
        sandbox
            .run(&["test"])
            .assert_exit(1, &expected_texts)
            .stdout
            .ends_with("1 passed, 4 failed\n")
    );
}

#[test]
fn test_command_fails_if_no_tests_are_found() {
    let sandbox = Sandbox::new();
    sandbox.run(&["test"]).assert_exit(1, &["no *_test.lua"]);
    sandbox
        .write("a_test.lua", "")
        .run(&["test"])
        .assert_exit(1, &["has no tests"]);
}

#[test]
fn builtin_scripts_pass_their_tests() {
    let output = Sandbox::new()
        .run(&[
            "test",
            get_repository_root().join("scripts").to_str().unwrap(),
        ])
        .assert_success();
    assert!(output.stdout.contains("default_test.lua"));
}

#[test]
fn list_includes_valid_and_broken_user_rulesets() {
    let sandbox = Sandbox::new();
    let valid_script =
        "local rules = require('default')\nrules.description = 'Mine.'\nreturn rules";
    sandbox
        .write("home/rules/broken.lua", "while true do end")
        .write("home/rules/good.lua", valid_script);
    sandbox
        .write("home/rules/made/made.lua", valid_script)
        .write("home/rules/good_test.lua", "");
    let stdout = sandbox.run(&["list"]).assert_success().stdout;
    let find_line = |name: &str| {
        stdout
            .lines()
            .find(|line| line.split(' ').next() == Some(name))
            .unwrap_or_default()
    };
    assert!(
        find_line("default").contains("built-in") && find_line("broken").contains("broken.lua:1: "),
        "{stdout}"
    );
    assert!(
        find_line("good").ends_with("Mine.")
            && find_line("made").ends_with("Mine.")
            && find_line("good_test").is_empty(),
        "{stdout}"
    );
    assert_eq!(sandbox.play_moves("made", "", "", "hard_drop")["placed"], 1);
}

#[test]
fn require_of_own_name_loads_builtin_ruleset() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "default.lua",
            "local rules = require('default')\nrules.state.bombs = 7\nreturn rules",
        )
        .write_variant("default", "");
    assert_eq!(
        sandbox.play_moves("variant.lua", "", "", "")["state"]["bombs"],
        7
    );
}
