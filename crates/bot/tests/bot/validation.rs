//! Tests the validation of `rules.bot` against the behaviour of the rules.

use luamino_bot::{ValidationReport, validate_bot_hints};
use luamino_testkit::list_builtin_names;

use crate::support::{assert_survives, read_state_number, start_variant};

fn validate_variant(base: &str, edits: &str) -> ValidationReport {
    validate_bot_hints(&start_variant(base, edits)).unwrap()
}

#[test]
fn built_in_rulesets_have_valid_bot_hints() {
    for name in list_builtin_names() {
        let ValidationReport {
            errors,
            inherited_mismatches,
        } = validate_variant(&name, "");
        assert_eq!((errors, inherited_mismatches), (vec![], vec![]), "{name}");
    }
}

#[test]
fn invalid_hint_is_reported_at_its_line() {
    for (base, edits, expected_text) in [
        (
            "default",
            "rules.bot.score = { lines = { 100, 200, 300, 400 } }",
            "a clear of 2 lines yields 200, but it yields 400",
        ),
        (
            "chains",
            "rules.bot.clears = { groups = 3 }",
            "does not predict the stack that the rules produce",
        ),
        (
            "modern",
            "rules.bot.score = { lines = { 100 } }",
            "omits the reward for dropping, so it needs extra = ",
        ),
        (
            "chains",
            "rules.bot.clears = { groups = 'mach' }",
            "did you mean \"match\"",
        ),
        ("modern", "rules.bot.bag = 'bga'", "\"bga\""),
        ("modern", "rules.bot.wins_by = 'levl'", "\"level\""),
        (
            "modern",
            "rules.bot.score.carries.combo = 'cmbo'",
            "\"combo\"",
        ),
        (
            "versus",
            "rules.bot.attack.incoming = 'incomming'",
            "\"incoming\"",
        ),
        (
            "modern",
            "rules.bot.score.lines = { 100, 300, 500, 5000 }",
            "4 lines yields 5000, but it yields about 79",
        ),
        (
            "versus",
            "rules.bot.attack.lines = { 0, 1, 2, 9 }",
            "4 lines yields 9, but it yields 4",
        ),
        (
            "chains",
            "rules.bot.clears = { rows = true }",
            "matching tiles do",
        ),
        ("default", "rules.bot.clears = { runs = 3 }", "full rows do"),
        ("default", "function rules.bot.use.bmob() end", "\"bomb\""),
        (
            "default",
            "function rules.bot.use.left() end",
            "steers with",
        ),
        (
            "default",
            "rules.bot.no_kicks = { Q = { 0 } }",
            "unknown piece",
        ),
        ("jewels", "rules.bot.cycle = 'cicle'", "\"cycle\""),
        ("modern", "rules.bot.weights = { holl = -5 }", "hole"),
        (
            "modern",
            "function rules.bot.value() return 'high' end",
            "a number",
        ),
    ] {
        let errors = validate_variant(base, edits).errors;
        let [error] = &errors[..] else {
            panic!("{edits}: {errors:?}")
        };
        assert_eq!(error.format_location(), "variant.lua:2");
        assert!(error.message().contains(expected_text), "{error}");
    }
}

#[test]
fn bot_uses_measured_rewards_when_inherited_hint_is_wrong() {
    let counter_edits = "rules.state.singles = 0
        rules:on('clear', function(game, clear) game.state.singles = game.state.singles + 1 // clear.lines end)\n";
    let only_singles = "rules:on('clear', 'score', function(game, clear)
          game.score = game.score + (clear.lines == 1 and 1000 or 0)
        end)";
    let ValidationReport {
        errors,
        inherited_mismatches,
    } = validate_variant("modern", only_singles);
    assert_eq!((errors, inherited_mismatches.len()), (vec![], 1));
    assert!(
        inherited_mismatches[0]
            .message()
            .ends_with("but it yields about 998")
    );
    let [baseline, changed] = ["", only_singles].map(|edits| {
        let mut game = start_variant("modern", &format!("{counter_edits}{edits}"));
        assert_survives(&mut game, 200);
        read_state_number(&game, "singles")
    });
    assert!(
        changed >= 55.0 && baseline < 25.0,
        "{baseline} and {changed}"
    );
}

#[test]
fn bot_survives_when_inherited_clear_rule_is_wrong() {
    let edits = "function rules.find_clears(game)
          local group = game.field:groups(3)[1]
          return group and { cells = group.cells, lines = 1 }
        end";
    let ValidationReport {
        errors,
        inherited_mismatches,
    } = validate_variant("chains", edits);
    assert_eq!(errors, []);
    assert!(
        inherited_mismatches[0]
            .message()
            .starts_with("rules.bot.clears")
    );
    assert_survives(&mut start_variant("chains", edits), 200);
}
