//! Tests that the bot plays well with any pieces, field size, gravity and scoring.

use luamino_bot::{Batch, EndReason, Skill};
use luamino_script::OptionValues;
use luamino_testkit::{builtin_sources, list_builtin_names};

use crate::support::{
    REMOVE_CUSTOM_ACTIONS, assert_survives, count_presses, play_pieces, read_state_number,
    start_variant,
};

#[test]
fn bot_survives_1000_pieces_in_95_percent_of_default_games() {
    let batch = Batch {
        seed: 0,
        game_count: 100,
        max_pieces: 1_000,
        options: OptionValues::new(),
        skill: Skill::PERFECT,
        metrics: Vec::new(),
        thread_count: 2,
    };
    let results = batch.run(&builtin_sources("default"), || ()).unwrap();
    let survivors = results
        .iter()
        .filter(|result| result.end_reason == EndReason::PieceLimit && result.placed == 1_000);
    assert!(survivors.count() >= 95);
}

/// The rulesets in which no score is expected: the bot cannot solve the drills, and a campaign stage ends quickly.
const UNSCORED_RULESETS: [&str; 3] = ["campaign", "finesse", "openers"];

#[test]
fn bot_scores_under_every_built_in_ruleset() {
    for name in list_builtin_names() {
        let result = play_pieces(&mut start_variant(&name, ""), 150);
        if UNSCORED_RULESETS.contains(&&*name) {
            assert!(result.placed >= 10, "{name}: {result:?}");
            continue;
        }
        assert!(
            matches!(result.end_reason, EndReason::PieceLimit | EndReason::Won),
            "{name}: {result:?}"
        );
        // The games that count no lines give no points for dropping.
        let has_cleared = result.lines >= 30 || result.lines == 0 && result.score >= 2_500;
        assert!(has_cleared && result.rank > Some(0.0), "{name}: {result:?}");
    }
}

#[test]
fn bot_wins_sprint_and_dig() {
    for name in ["sprint", "dig"] {
        assert_eq!(
            play_pieces(&mut start_variant(name, ""), 1_000).end_reason,
            EndReason::Won,
            "{name}"
        );
    }
}

#[test]
fn bot_clears_lines_on_narrowest_and_largest_field() {
    for base in ["default", "modern"] {
        let result = play_pieces(&mut start_variant(base, "rules.field.width = 4"), 200);
        assert!(
            result.lines >= 100 && result.score > 0,
            "{base}: {result:?}"
        );
    }
    let result = play_pieces(
        &mut start_variant("default", "rules.field = { width = 64, height = 64 }"),
        600,
    );
    assert!(
        result.end_reason == EndReason::PieceLimit && result.lines >= 20,
        "{result:?}"
    );
}

#[test]
fn bot_survives_custom_pieces_and_randomizers() {
    let variants = [
        "rules.pieces = { A = { color = '#ff0000', shape = '#' }, B = { color = '#ff0000', shape = '###' } }",
        "rules.pieces = { A = { color = '#ff0000', shape = '#.#' }, B = { color = '#ff0000', shape = '##' } }",
        "rules.pieces = { A = { color = '#ff0000', shape = '######' }, B = { color = '#ff0000', shape = '##' } }",
        "function rules.next_piece(game) return game.placed % 2 == 0 and 'L' or 'J' end",
        "require('parts.bag')(rules)",
    ];
    for edits in variants {
        let result = play_pieces(
            &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
            300,
        );
        assert!(
            result.end_reason == EndReason::PieceLimit && result.lines >= 45,
            "{edits}: {result:?}"
        );
    }
}

#[test]
fn bot_loses_without_error_on_tiny_field() {
    for height in [4, 5, 6] {
        let edits = format!("rules.field = {{ width = 4, height = {height} }}");
        assert_eq!(
            play_pieces(&mut start_variant("default", &edits), 100_000).end_reason,
            EndReason::Lost
        );
    }
}

#[test]
fn bot_survives_gravity_up_to_20g() {
    for delay in ["1", "1 / 3", "1 / 20", "0"] {
        let edits = format!("rules:on('tick', function(game) game.fall_delay = {delay} end)");
        assert_survives(&mut start_variant("modern", &edits), 300);
    }
    let mut master = start_variant("master", "");
    let result = play_pieces(&mut master, 600);
    let delay = master.engine().settings().fall_delay.unwrap();
    assert!(
        result.end_reason != EndReason::Lost && delay <= 0.05,
        "{delay}: {result:?}"
    );
}

#[test]
fn gravity_applies_between_bot_inputs() {
    // With no lock delay, a piece that lands at once leaves no time to reach the walls.
    let result = play_pieces(
        &mut start_variant(
            "default",
            &format!("{REMOVE_CUSTOM_ACTIONS}rules.fall_delay = 0"),
        ),
        500,
    );
    assert!(
        result.end_reason == EndReason::Lost && result.placed < 60,
        "{result:?}"
    );
}

#[test]
fn bot_survives_without_hard_drop_soft_drop_or_gravity() {
    for edits in [
        "rules.actions.hard_drop = nil",
        "rules.actions.hard_drop, rules.actions.soft_drop, rules.fall_delay = nil, nil, 5",
        "rules.actions.hard_drop, rules.fall_delay = nil, false",
        "rules.actions.hard_drop, rules.soft_drop_locks, rules.lock_delay = nil, false, 20",
        "rules.actions.hard_drop.enabled = function() return false end",
        "rules.actions.hard_drop.run = function(game) while game:move(0, -1) do end end",
        "rules.fall_delay = false",
    ] {
        assert_survives(&mut start_variant("default", edits), 100);
    }
}

#[test]
fn bot_locks_pieces_with_custom_action() {
    let edits =
        "rules.actions.hard_drop, rules.fall_delay, rules.soft_drop_locks = nil, false, false
        rules.actions.fix = { run = function(game) game:lock() end }";
    let mut game = start_variant("default", edits);
    let result = assert_survives(&mut game, 100);
    assert_eq!(count_presses(&game, &result, "fix"), 100);
}

#[test]
fn game_without_locks_ends_as_stalled() {
    for edits in [
        "rules.actions.hard_drop, rules.fall_delay, rules.soft_drop_locks = nil, false, false",
        "rules.actions, rules.fall_delay = {}, false",
        "local function ask(game) game:choose('Again?', { 'a', 'b' }) end
         rules:on('start', ask) rules:on('choice', ask)",
    ] {
        let result = play_pieces(&mut start_variant("default", edits), 10);
        assert_eq!(
            (result.end_reason, result.placed),
            (EndReason::Stalled, 0),
            "{edits}"
        );
    }
}

#[test]
fn bot_builds_four_line_clears_only_when_rewarded() {
    let counter_edits = "rules.state.fours = 0
        rules:on('clear', function(game, clear) game.state.fours = game.state.fours + clear.lines // 4 end)\n";
    let linear_score_edits = "rules:on('clear', 'score', function(game, clear) game.score = game.score + clear.lines end)";
    let [default_count, linear_count] = ["", linear_score_edits].map(|edits| {
        let mut game = start_variant("default", &format!("{counter_edits}{edits}"));
        assert_survives(&mut game, 1_000);
        read_state_number(&game, "fours")
    });
    assert!(
        default_count >= 15.0 && default_count > 3.0 * linear_count,
        "{default_count} and {linear_count}"
    );
}

#[test]
fn bot_survives_two_column_shifts_without_hints() {
    let two_columns = "for name, dx in pairs({ left = -2, right = 2 }) do
          rules.actions[name].run = function(game) return game:move(dx, 0) end
        end";
    for edits in [two_columns, "require('parts.big')(rules)"] {
        let edits = format!("{edits}\nrules.bot = {{ use = {{}} }} rules.state.goal = 0");
        let result = play_pieces(&mut start_variant("versus", &edits), 500);
        assert_eq!(
            result.end_reason,
            EndReason::PieceLimit,
            "{edits}: {result:?}"
        );
    }
}

#[test]
fn bot_survives_custom_clears_and_gravity() {
    let edits = "function rules.find_clears(game)
          local cells, rows = {}, game.field:full_rows()
          for _, y in ipairs(rows) do
            for x = 1, game.field.width do cells[#cells + 1] = { x = x, y = y } end
          end
          return { cells = cells, lines = #rows }
        end
        rules:on('remove', function(game)
          for x = 1, game.field.width do
            local low = 1
            for y = 1, game.field:column_height(x) do
              local tile = game.field:get(x, y)
              if tile then game.field:set(x, y, nil) game.field:set(x, low, tile) low = low + 1 end
            end
          end
        end)";
    assert_survives(
        &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
        500,
    );
}
