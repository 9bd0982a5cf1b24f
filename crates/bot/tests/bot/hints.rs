//! Tests the hints that the bot gives to a human player.

use luamino_bot::{Bot, MoveHint};
use luamino_testkit::play_moves;

use crate::support::{
    REMOVE_CUSTOM_ACTIONS, create_garbage_rows, play_tick, start_variant, start_with_board,
};

fn get_hint_cells(hint: Option<MoveHint>) -> Vec<(i32, i32)> {
    let Some(MoveHint::Placement(cells)) = hint else {
        panic!("{hint:?}")
    };
    cells.iter().map(|cell| (cell.x, cell.y)).collect()
}

#[test]
fn placement_hint_is_stable_until_unreachable() {
    let mut game = start_with_board(
        "default",
        REMOVE_CUSTOM_ACTIONS,
        "I",
        &format!("{}{}", ".#........\n".repeat(3), ".#########\n".repeat(4)),
    );
    let (mut bot, well) = (Bot::new(0), [(1, 4), (1, 3), (1, 2), (1, 1)]);
    assert_eq!(get_hint_cells(bot.get_hint(&game).unwrap()), well);
    play_moves(&mut game, "right rotate_ccw soft_drop");
    assert_eq!(get_hint_cells(bot.get_hint(&game).unwrap()), well);
    play_moves(&mut game, "soft_drop*8");
    assert!(
        get_hint_cells(bot.get_hint(&game).unwrap())
            .iter()
            .all(|(x, _)| *x > 2)
    );
}

#[test]
fn hint_is_action_choice_or_none_depending_on_game_state() {
    let mut high_stack_game = start_with_board("default", "", "O", &create_garbage_rows(12));
    assert_eq!(
        Bot::new(0).get_hint(&high_stack_game),
        Ok(high_stack_game
            .rules()
            .find_action("bomb")
            .map(MoveHint::Action))
    );
    play_moves(&mut high_stack_game, "hard_drop*5");
    assert_eq!(Bot::new(0).get_hint(&high_stack_game), Ok(None));

    let edits = "rules:on('start', function(game) game:choose('Pick', { 'lose', 'play' }) end)
        rules:on('choice', function(game, choice) if choice.index == 1 then game:finish('lost') end end)";
    assert_eq!(
        Bot::new(0).get_hint(&start_variant("default", edits)),
        Ok(Some(MoveHint::Choice(1)))
    );
}

#[test]
fn requesting_hints_does_not_change_bot_inputs() {
    let [with_hints, without_hints] = [true, false].map(|requests_hints| {
        let (mut game, mut bot) = (start_variant("rogue", ""), Bot::new(0));
        let tick = |_| {
            if requests_hints {
                bot.get_hint(&game).unwrap();
            }
            play_tick(&mut bot, &mut game)
        };
        (0..1_000).flat_map(tick).collect::<Vec<_>>()
    });
    assert_eq!(with_hints, without_hints);
}
