//! Tests that the bot detects the actual behaviour of the rules, and replans when the game diverges from its plan.

use luamino_bot::{Bot, EndReason};
use luamino_script::Game;
use luamino_testkit::{play_moves, variant_sources};

use crate::support::{
    REMOVE_CUSTOM_ACTIONS, assert_survives, play_pieces, play_tick, play_until_lock, start_variant,
    start_with_board,
};

/// Starts a game in which a vertical I piece must cross the field to clear four rows.
fn start_with_left_well() -> Game {
    start_with_board(
        "default",
        REMOVE_CUSTOM_ACTIONS,
        "I O",
        &".#########\n".repeat(4),
    )
}

#[test]
fn bot_replans_after_human_input() {
    for moves in [
        "right",
        "rotate_ccw",
        "soft_drop*3",
        "left right*2 rotate_ccw wait:70",
    ] {
        let (mut game, mut bot) = (start_with_left_well(), Bot::new(0));
        play_tick(&mut bot, &mut game);
        play_tick(&mut bot, &mut game);
        play_moves(&mut game, moves);
        play_until_lock(&mut bot, &mut game);
        assert_eq!(game.engine().lines(), 4, "{moves}");
    }
}

#[test]
fn bot_replans_after_undo() {
    for tick_count in 1..10 {
        let (mut game, mut bot) = (start_with_left_well(), Bot::new(0));
        let snapshot = game.create_snapshot().unwrap();
        for _ in 0..tick_count {
            play_tick(&mut bot, &mut game);
        }
        game.restore(&snapshot).unwrap();
        play_until_lock(&mut bot, &mut game);
        assert_eq!(game.engine().lines(), 4, "after {tick_count}");
    }
}

#[test]
fn bot_replans_after_reload_renumbers_actions_and_pieces() {
    let (mut game, mut bot) = (start_with_left_well(), Bot::new(0));
    play_tick(&mut bot, &mut game);
    let edits = "rules.actions.soft_drop = nil
        rules.pieces.A = { color = '#ffffff', shape = '#' }";
    let mut edited = Game::load(variant_sources("default", edits)).unwrap();
    assert!(edited.restore(&game.create_snapshot().unwrap()).unwrap());
    play_until_lock(&mut bot, &mut edited);
    assert_eq!(edited.engine().lines(), 4);
}

#[test]
fn bot_replans_when_field_changes_during_move() {
    let edits = "rules:on('tick', function(game)
          if game.tick == 3 then game.field:load(('#########.\\n'):rep(4)) end
        end)";
    let mut game = start_with_board("default", edits, "I", &".#########\n".repeat(4));
    play_until_lock(&mut Bot::new(0), &mut game);
    assert_eq!(game.engine().lines(), 4);
}

#[test]
fn bot_rotates_other_way_when_rotation_is_disabled() {
    let edits = "rules.actions.rotate_cw = { enabled = function() return false end }";
    assert_survives(
        &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
        200,
    );
}

#[test]
fn bot_survives_actions_swapping_during_game() {
    let edits = "for name, dx in pairs({ left = -1, right = 1 }) do
          rules.actions[name].run = function(game) return game:move(game.placed < 20 and dx or -dx, 0) end
        end";
    assert_survives(
        &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
        100,
    );
}

#[test]
fn bot_locks_piece_when_script_keeps_moving_it() {
    let edits = "rules.fall_delay = false
        rules:on('tick', function(game) game:move(1, 0) end)";
    let result = play_pieces(
        &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
        100,
    );
    assert!(
        result.placed >= 5 && result.end_reason != EndReason::Stalled,
        "{result:?}"
    );
}

#[test]
fn bot_avoids_placements_that_lose_the_game() {
    let edits = "rules:on('lock', function(game, lock)
          if lock.piece.name == 'T' and lock.piece.rotation == 2 then game:finish('lost') end
        end)";
    assert_survives(&mut start_variant("default", edits), 300);
}

#[test]
fn bot_avoids_clears_that_lose_the_game() {
    let edits = "rules:on('clear', function(game) game:finish('lost') end)";
    let result = play_pieces(
        &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
        20,
    );
    assert_eq!(
        (result.end_reason, result.lines),
        (EndReason::PieceLimit, 0)
    );
}

#[test]
fn bot_pursues_points_from_lock_handler() {
    let count_rotated_locks = |points: i32| {
        let edits = format!(
            "rules.state.turned = 0
            rules:on('lock', function(game, lock)
              if lock.piece.rotation % 2 == 1 then
                game.score, game.state.turned = game.score + {points}, game.state.turned + 1
              end
            end)"
        );
        let mut game = start_variant("default", &edits);
        play_pieces(&mut game, 200);
        game.copy_state()
            .unwrap()
            .get("turned")
            .as_number()
            .unwrap()
    };
    assert!(count_rotated_locks(2_000) > count_rotated_locks(0) + 20.0);
}

#[test]
fn bot_stops_rollouts_after_infinite_loop() {
    let edits = "rules:on('lock', function(g) while true do g:say('x') end end)";
    let (mut game, mut bot) = (start_variant("modern", edits), Bot::new(0));
    play_tick(&mut bot, &mut game);
    let error = bot.take_rollout_error().unwrap().error;
    assert_eq!(error.format_location(), "variant.lua:2");
    assert!(error.message().contains("game:say"), "{error}");
    play_moves(&mut game, "soft_drop*3 left*3");
    play_tick(&mut bot, &mut game);
    assert_eq!(bot.take_rollout_error(), None);
}
