//! Tests the bot's use of hold, custom actions and choices.

use luamino_bot::{Bot, EndReason};
use luamino_script::Input;

use crate::support::{
    REMOVE_CUSTOM_ACTIONS, assert_survives, count_presses, create_garbage_rows, play_pieces,
    play_tick, play_until_lock, start_variant, start_with_board,
};

#[test]
fn bot_uses_hold_to_get_a_better_piece() {
    let mut game = start_with_board("modern", "", "O I O O O O O", &"#########.\n".repeat(4));
    let inputs = play_until_lock(&mut Bot::new(0), &mut game);
    assert_eq!(
        inputs[0],
        Input::Press(game.rules().find_action("hold").unwrap())
    );
    assert_eq!(game.engine().lines(), 4);
}

#[test]
fn bot_uses_bomb_only_near_top_out() {
    for (row_count, expected_bomb_count) in [(12, 1), (4, 0)] {
        let mut game = start_with_board(
            "default",
            "rules.actions.change = nil",
            "O",
            &create_garbage_rows(row_count),
        );
        let result = play_pieces(&mut game, 3);
        assert_eq!(
            (count_presses(&game, &result, "bomb"), result.end_reason),
            (expected_bomb_count, EndReason::PieceLimit)
        );
    }
}

#[test]
fn bot_selects_emergency_action_by_effect_not_name() {
    let edits = "rules.state.charges = 9
        rules.actions.bomb = { run = function(game) game.field:push('#.########') end }
        rules.actions.change = { run = function(game) game:finish('lost') end }
        rules.actions.zap = { cost = 'charges', run = function(game) game.field:remove_rows({ 1, 2, 3 }) end }";
    let mut game = start_with_board("default", edits, "O", &create_garbage_rows(12));
    let result = play_pieces(&mut game, 20);
    let [bomb, change, zap] =
        ["bomb", "change", "zap"].map(|name| count_presses(&game, &result, name));
    assert!(
        result.end_reason == EndReason::PieceLimit && bomb + change == 0 && zap > 0,
        "{result:?}"
    );
}

#[test]
fn bot_uses_built_in_change_and_cycle_actions() {
    for (ruleset, action) in [("default", "change"), ("jewels", "cycle")] {
        let mut game = start_variant(ruleset, "");
        let result = play_pieces(&mut game, if ruleset == "default" { 1_000 } else { 50 });
        assert!(count_presses(&game, &result, action) > 0, "{result:?}");
    }
}

#[test]
fn repeatable_scoring_action_does_not_stall_bot() {
    let edits = "rules.actions.coin = { run = function(game) game.score = game.score + 50 end }";
    let mut game = start_variant("default", edits);
    let result = assert_survives(&mut game, 60);
    assert!(count_presses(&game, &result, "coin") >= 60);
}

#[test]
fn bot_moves_pieces_with_scripted_actions() {
    for edits in [
        "rules.actions.rotate_ccw = nil
         rules.actions.spin = { run = function(game) return game:rotate(1) end }",
        "rules.actions.left.run = function(game) return game:move(1, 0) end
         rules.actions.right.run = function(game) return game:move(-1, 0) end",
    ] {
        assert_survives(
            &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
            100,
        );
    }
}

#[test]
fn bot_selects_best_choice_at_any_index() {
    let effects = [
        "if choice.index ~= GOOD then game:finish('lost') end",
        "if choice.index == GOOD then game.score = game.score + 5000 end",
        "if choice.index == GOOD then game.state.bombs = game.state.bombs + 2 end",
        "if choice.index ~= GOOD then game.field:push('..##..##..\\n#.#.######\\n##.####.##') end",
        // This effect is measurable only after several pieces.
        "if choice.index ~= GOOD then game.fall_delay = 0 end",
    ];
    for (effect, best_index) in effects
        .iter()
        .flat_map(|effect| [1, 2, 3].map(|best_index| (effect, best_index)))
    {
        let edits = format!(
            "local GOOD = {best_index}
            rules:on('start', function(game) game:choose('Pick', {{ 'a', 'b', 'c' }}) end)
            rules:on('choice', function(game, choice) {effect} end)"
        );
        let inputs = play_tick(&mut Bot::new(0), &mut start_variant("default", &edits));
        assert_eq!(inputs, [Input::Choose(best_index - 1)], "{effect}");
    }
}
