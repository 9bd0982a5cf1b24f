//! Tests the bot with built-in actions whose `run` callback has the effect of another action.

use luamino_bot::{Bot, EndReason, Skill, play_game};

use crate::support::{play_pieces, start_variant};

const SHIFT_LEFT: &str = "return game:move(-1, 0)";
const SHIFT_RIGHT: &str = "return game:move(1, 0)";
const ROTATE_CW: &str = "return game:rotate(1)";
const ROTATE_CCW: &str = "return game:rotate(-1)";
const SOFT_DROP: &str = "return game:move(0, -1)";
const HARD_DROP: &str = "while game:move(0, -1) do end game:lock()";

/// Plays 120 pieces with `run` bodies for the named actions, and returns the score, the ticks and the field.
fn play_with_overrides(
    base: &str,
    overrides: &[(&str, &str)],
    skill: Skill,
) -> (i64, u64, Vec<String>) {
    let edits = String::from_iter(
        (overrides.iter())
            .map(|(name, body)| format!("function rules.actions.{name}.run(game) {body} end\n")),
    );
    let mut game = start_variant(base, &edits);
    let result = play_game(&mut game, &mut Bot::with_skill(0, skill), 120).unwrap();
    assert_eq!(result.end_reason, EndReason::PieceLimit, "{base}: {edits}");
    let field = game.engine().field().to_picture_rows();
    (result.score, result.ticks, field)
}

#[test]
fn permuted_actions_give_the_same_game() {
    let permutations: [(&str, &[(&str, &str)]); 7] = [
        ("modern", &[("left", SHIFT_LEFT), ("right", SHIFT_RIGHT)]),
        ("default", &[("left", SHIFT_LEFT), ("right", SHIFT_RIGHT)]),
        ("chains", &[("left", SHIFT_LEFT), ("right", SHIFT_RIGHT)]),
        (
            "versus",
            &[("rotate_cw", ROTATE_CW), ("rotate_ccw", ROTATE_CCW)],
        ),
        (
            "pills",
            &[("rotate_cw", ROTATE_CW), ("rotate_ccw", ROTATE_CCW)],
        ),
        (
            "modern",
            &[("soft_drop", SOFT_DROP), ("hard_drop", HARD_DROP)],
        ),
        (
            "modern",
            &[
                ("left", SHIFT_LEFT),
                ("rotate_cw", ROTATE_CW),
                ("soft_drop", SOFT_DROP),
            ],
        ),
    ];
    for (base, overrides) in permutations {
        let bodies = overrides.iter().map(|(_, body)| *body).cycle().skip(1);
        let permuted = Vec::from_iter(overrides.iter().map(|(name, _)| *name).zip(bodies));
        for pps in [None, Some(2.0)] {
            let skill = Skill {
                pps,
                ..Skill::PERFECT
            };
            assert_eq!(
                play_with_overrides(base, &permuted, skill),
                play_with_overrides(base, overrides, skill),
                "{base}: {permuted:?}"
            );
        }
    }
}

#[test]
fn duplicated_action_plays_like_a_removed_one() {
    let [duplicated, removed] = [
        "function rules.actions.rotate_ccw.run(game) return game:rotate(1) end",
        "rules.actions.rotate_ccw = nil",
    ]
    .map(|edits| play_pieces(&mut start_variant("modern", edits), 120).score);
    assert_eq!(duplicated, removed);
}

#[test]
fn actions_that_swap_during_the_game_are_remapped() {
    let edits = "for name, dx in pairs({ left = -1, right = 1 }) do
          rules.actions[name].run = function(game) return game:move(game.placed // 30 % 2 == 0 and dx or -dx, 0) end
        end";
    let [unswapped, swapped] =
        ["", edits].map(|edits| play_pieces(&mut start_variant("modern", edits), 300).score);
    assert!(swapped * 10 > unswapped * 9, "{swapped} and {unswapped}");
}
