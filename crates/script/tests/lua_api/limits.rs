//! Tests that legitimate scripts stay within the resource limits, and that their work is counted deterministically.

use luamino_script::{Game, Input};
use luamino_testkit::variant_sources;

use crate::support::{create_game, run_and_read_log};

#[test]
fn linear_searches_of_long_text_stay_within_limits() {
    let cases = [
        "for _ in (('..##..##..\\n'):rep(50000)):gmatch('(.-)\\n') do n = n + 1 end",
        "n = select(2, ('word, '):rep(50000):gsub('%s*(%w+)%s*,', '%1'))",
        "local s, at = ('..##\\n'):rep(50000), 0 while s:find('\\n', at + 1, true) do at = s:find('\\n', at + 1) n = n + 1 end",
        "n = #(' ' .. ('x'):rep(50000) .. ' '):match('^%s*(.-)%s*$')",
    ];
    for code in cases {
        assert_eq!(
            run_and_read_log(&format!("local n = 0 {code} log(game, n)"), ""),
            ["50000"]
        );
    }
}

#[test]
fn next_supports_deletion_and_nested_iteration_within_limits() {
    let cases = [
        "while next(t) do t[next(t)] = nil n = n + 1 end",
        "for key in next, t do t[key] = nil n = n + 1 end",
        "for _ in next, t do for _ in next, { 1 } do n = n + 1 end end",
    ];
    for key in ["i", "'k' .. i"] {
        for code in cases {
            let code = format!(
                "local n, t = 0, {{}} for i = 1, 1600 do t[{key}] = i end {code} log(game, n)"
            );
            assert_eq!(run_and_read_log(&code, ""), ["1600"]);
        }
    }
}

#[test]
fn next_returns_first_key_in_sorted_order() {
    let code = "local t = { [true] = 1, [false] = 1, b = 1, B = 1, [2] = 1, [1.5] = 1, [-3] = 1 }
        while next(t) ~= nil do log(game, (next(t))) t[next(t)] = nil end";
    assert_eq!(
        run_and_read_log(code, ""),
        ["-3", "1.5", "2", "B", "b", "false", "true"]
    );
}

#[test]
fn work_count_is_deterministic_and_includes_host_calls() {
    let measure_work = |code: &str| {
        create_game(
            &format!("on_go(function(game) {code} end)"),
            "L",
            "RGBRGB",
            "go",
        )
        .total_work()
    };
    let (idle, busy) = (
        measure_work(""),
        measure_work("for _ = 1, 100 do game.field:collapse() end"),
    );
    assert_eq!(idle, measure_work(""));
    assert!(busy > idle + 100 * 1_000, "{busy} and {idle}");
}

#[test]
fn endless_chain_error_reports_line_that_causes_it() {
    let edits =
        "rules:on('clear', function(game)\n  game.field:push('##########') game:resolve()\nend)
        rules:on('lock', function(game) game.field:push('##########') end) rules.clear_delay = 0";
    for base in ["default", "modern", "dig", "rogue", "invisible"] {
        let mut game = Game::load(variant_sources(
            base,
            &format!("{edits} rules.state.target = false"),
        ))
        .unwrap();
        game.begin(&Default::default()).unwrap();
        let error = game
            .apply_input(Input::Press(game.rules().find_action("hard_drop").unwrap()))
            .unwrap_err();
        assert_eq!(error.format_location(), "variant.lua:3", "{base}: {error}");
        assert!(error.message().contains("endless chain"), "{error}");
    }
}
