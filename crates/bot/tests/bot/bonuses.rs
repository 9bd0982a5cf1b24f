//! Tests that an edit which only adds points or attack does not lower the bot's result.

use luamino_bot::{ValidationReport, validate_bot_hints};

use crate::support::{play_pieces, read_state_number, start_variant};

const PER_LINE: &str =
    "rules:on('clear', 'bonus', function(g, c) g.score = g.score + 250 * c.lines end)";
const PER_CLEAR: &str = "rules:on('clear', 'bonus', function(g) g.score = g.score + 250 end)";
const PER_SINGLE: &str =
    "rules:on('clear', 'bonus', function(g, c) g.score = g.score + 700 * (1 // c.lines) end)";
const PER_LOCK: &str = "rules:on('lock', 'bonus', function(g) g.score = g.score + 200 end)";
const PER_25_LOCKS: &str = "rules:on('lock', 'bonus', function(g) g.score = g.score + (g.placed % 25 == 0 and 1500 or 0) end)";
const PER_SPIN: &str = "rules:on('spin:done', 'bonus', function(g) g.score = g.score + 500 end)";
const MULTIPLIED: &str = "rules.state.counted = 0
    rules:on('settle', 'bonus', function(g)
      g.score = g.score + (g.score - g.state.counted) // 10
      g.state.counted = g.score
    end)";

/// Lua expressions for a bonus, in terms of the clear event `c`.
const FIXED_BONUSES: [&str; 4] = ["100", "500", "300 * (1 // c.lines)", "500 * (1 // c.lines)"];

/// The bodies of `clear` handlers that award the same points as those of the built-in rulesets.
const RETRO_SCORING: &str =
    "g.score = g.score + ({ 40, 100, 300, 1200 })[c.lines] * (g.state.level + 1)";
const DEFAULT_SCORING: &str = "g.score = g.score + c.lines * c.lines * g.state.last * 100
    g.state.last = c.lines";
const MODERN_SCORING: &str = "local state = g.state
    local is_difficult = c.lines >= 4 or not not state.spin
    local tables = { mini = { 200, 400, 800 }, full = { 800, 1200, 1600 } }
    local points = (tables[state.spin or 'none'] or { 100, 300, 500, 800 })[c.lines]
    local is_back_to_back = is_difficult and state.back_to_back
    points = (is_back_to_back and points * 3 // 2 or points) + 50 * state.combo
    if g.field:is_empty() then
      points = points + (is_back_to_back and c.lines >= 4 and 3200 or ({ 800, 1200, 1800, 2000 })[c.lines])
    end
    g.score = g.score + points * state.level
    state.back_to_back, state.combo = is_difficult, state.combo + 1";

/// Returns Lua code that registers the `clear` handler `name`, which runs `scoring` and then adds `bonus`.
fn format_handler(name: &str, scoring: &str, bonus: &str) -> String {
    format!(
        "rules:on('clear', '{name}', function(g, c)
          {scoring}
          g.score = g.score + {bonus}
        end)"
    )
}

/// Plays 200 pieces, and returns the score and the field.
fn play_variant(base: &str, edits: &str) -> (i64, Vec<String>) {
    let mut game = start_variant(base, edits);
    let score = play_pieces(&mut game, 200).score;
    let field = game.engine().field().to_picture_rows();
    (score, field)
}

#[test]
fn score_bonus_raises_score_without_changing_moves() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "modern",
            &[
                PER_LINE,
                PER_CLEAR,
                PER_LOCK,
                PER_25_LOCKS,
                PER_SPIN,
                MULTIPLIED,
            ],
        ),
        (
            "retro",
            &[
                PER_LINE,
                PER_CLEAR,
                PER_SINGLE,
                PER_LOCK,
                PER_25_LOCKS,
                MULTIPLIED,
            ],
        ),
        ("default", &[PER_LINE, PER_SINGLE, PER_LOCK, MULTIPLIED]),
        ("chains", &[PER_CLEAR, PER_LOCK, MULTIPLIED]),
        ("pills", &[PER_CLEAR, PER_LOCK, MULTIPLIED]),
    ];
    for (base, bonuses) in cases {
        let (base_score, base_field) = play_variant(base, "");
        for bonus in bonuses {
            let (score, field) = play_variant(base, bonus);
            assert!(
                score > base_score,
                "{base}, {bonus}: {score} <= {base_score}"
            );
            assert_eq!(field, base_field, "{base}, {bonus}");
        }
    }
}

#[test]
fn replaced_handler_with_bonus_raises_score_without_changing_moves() {
    for (base, scoring) in [
        ("retro", RETRO_SCORING),
        ("default", DEFAULT_SCORING),
        ("modern", MODERN_SCORING),
    ] {
        let (base_score, base_field) = play_variant(base, "");
        let growing_bonus = "210 * (1 // c.lines) * (g.lines // 10 + 1)";
        for bonus in FIXED_BONUSES.into_iter().chain([growing_bonus]) {
            let (score, field) = play_variant(base, &format_handler("score", scoring, bonus));
            assert_eq!(field, base_field, "{base}, {bonus}");
            // The bot may clear no single, and so earn no bonus.
            assert!(
                score >= base_score,
                "{base}, {bonus}: {score} < {base_score}"
            );
        }
    }
}

#[test]
fn fixed_bonus_in_the_only_scoring_handler_does_not_lower_score() {
    for (base, scoring) in [("retro", RETRO_SCORING), ("default", DEFAULT_SCORING)] {
        let measure_score = |bonus: &str| {
            let handler = format_handler("custom_score", scoring, bonus);
            play_variant(base, &format!("rules:off('clear', 'score')\n{handler}")).0
        };
        let base_score = measure_score("0");
        for bonus in FIXED_BONUSES {
            let score = measure_score(bonus);
            assert!(
                score >= base_score,
                "{base}, {bonus}: {score} < {base_score}"
            );
        }
    }
}

#[test]
fn bot_does_not_build_for_replaced_rewards_that_are_higher_only_initially() {
    for base in ["retro", "default"] {
        // 1,000 points per line exceed every initial reward of `base`, and 1 point exceeds none.
        let [low_field, high_field] = ["c.lines", "1000 * c.lines"].map(|points| {
            let handler = format_handler("score", "", points);
            let drop_handler = "rules:on('lock', 'drop_points', function() end)";
            play_variant(base, &format!("{handler}\n{drop_handler}")).1
        });
        assert_eq!(low_field, high_field, "{base}");
    }
}

#[test]
fn replaced_attack_handler_with_bonus_raises_attack_without_changing_moves() {
    let play_versus = |edits: &str| {
        let mut game = start_variant("versus", edits);
        play_pieces(&mut game, 200);
        let field = game.engine().field().to_picture_rows();
        (read_state_number(&game, "attack_sent"), field)
    };
    let (base_attack, base_field) = play_versus("");
    for bonus in ["1", "3", "2 * (1 // c.lines)"] {
        let (attack, field) = play_versus(&format!(
            "local attacks, hint = require('parts.support.attacks'), rules.bot.attack
            rules:on('clear', 'attack', function(g, c)
              local state = g.state
              local function get_clamped(list, index) return list[math.min(index, #list)] end
              local is_difficult = c.lines >= 4 or not not state.spin
              local list = state.spin == 'full' and hint.spin or state.spin == 'mini' and hint.mini or hint.lines
              state.attack_combo = state.attack_combo + 1
              local lines = get_clamped(list, c.lines) + get_clamped(hint.combo, state.attack_combo)
              lines = lines + (is_difficult and state.attack_was_hard and 1 or 0)
              state.attack_was_hard = is_difficult
              attacks.launch(g, (g.field:is_empty() and 10 or lines) + {bonus})
            end)"
        ));
        assert_eq!(field, base_field, "{bonus}");
        assert!(attack > base_attack, "{bonus}: {attack} <= {base_attack}");
    }
}

#[test]
fn attack_bonus_raises_the_attack() {
    let measure_attack = |edits: &str| {
        let mut game = start_variant("versus", edits);
        play_pieces(&mut game, 200);
        read_state_number(&game, "attack_sent")
    };
    let base_attack = measure_attack("");
    for (event, line_count) in [("clear", "1"), ("spin:done", "1"), ("lock", "0.05")] {
        let attack = measure_attack(&format!(
            "local attacks = require('parts.support.attacks')
            rules:on('{event}', 'bonus', function(g) attacks.launch(g, {line_count}) end)"
        ));
        assert!(attack > base_attack, "{event}: {attack} <= {base_attack}");
    }
}

#[test]
fn small_deduction_does_not_change_the_moves() {
    let edits = "rules:on('clear', 'tax', function(g, c) g.score = g.score - 20 * c.lines end)";
    assert_eq!(
        play_variant("modern", edits).1,
        play_variant("modern", "").1
    );
}

#[test]
fn bot_pursues_large_placement_bonus() {
    let count_upright = |points: i32| {
        let edits = format!(
            "rules.state.upright = 0
            rules:on('lock', function(g, lock)
              if lock.piece.rotation == 1 then
                g.score, g.state.upright = g.score + {points}, g.state.upright + 1
              end
            end)"
        );
        let mut game = start_variant("modern", &edits);
        play_pieces(&mut game, 100);
        read_state_number(&game, "upright")
    };
    let [without_bonus, with_bonus] = [0, 20_000].map(count_upright);
    assert!(
        with_bonus > without_bonus + 10.0,
        "{without_bonus} and {with_bonus}"
    );
}

#[test]
fn large_bonus_does_not_change_the_moves_without_declared_rewards() {
    let edits = "rules:on('lock', function(g, lock)
          g.score = g.score + (lock.piece.rotation == 1 and 2000 or 0)
        end)";
    assert_eq!(play_variant("retro", edits).1, play_variant("retro", "").1);
}

#[test]
fn validation_reports_hint_kept_as_estimate() {
    for bonus in [PER_LINE, PER_LOCK, PER_SPIN, MULTIPLIED] {
        let ValidationReport {
            errors,
            inherited_mismatches,
        } = validate_bot_hints(&start_variant("modern", bonus)).unwrap();
        assert_eq!((errors, inherited_mismatches.len()), (vec![], 1), "{bonus}");
        assert!(
            inherited_mismatches[0]
                .message()
                .starts_with("rules.bot.score")
        );
        let note = inherited_mismatches[0].notes().last().unwrap();
        assert_eq!(note, "the bot uses it as an estimate", "{bonus}");
    }
}
