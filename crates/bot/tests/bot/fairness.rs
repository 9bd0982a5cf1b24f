//! Tests that the bot sees no more than a player, sends at most one input per tick, and has no side effects on the
//! game.

use luamino_bot::{Bot, play_game};
use luamino_script::{Input, StartOptions};
use luamino_testkit::{builtin_sources, list_builtin_names, start_game, variant_sources};

use crate::support::{
    create_garbage_rows, play_tick, play_until_lock, start_variant, start_with_board,
};

#[test]
fn bot_sends_one_input_per_tick_without_side_effects() {
    for name in list_builtin_names() {
        let (mut game, mut bot) = (
            start_game(builtin_sources(&name), &StartOptions::from_seed(3)),
            Bot::new(3),
        );
        game.enable_presentation_events(true);
        for _ in 0..400 {
            game.take_presentation_events();
            let before = (game.create_snapshot().unwrap(), game.lua_call_count());
            bot.get_hint(&game).unwrap();
            let inputs = Vec::from_iter(bot.next_inputs(&game).unwrap());
            assert!(
                before == (game.create_snapshot().unwrap(), game.lua_call_count()),
                "{name}"
            );
            assert_eq!(game.take_presentation_events(), [], "{name}");
            match inputs[..] {
                [] | [Input::Choose(_)] => {}
                [
                    Input::Press(pressed_action),
                    Input::Release(released_action),
                ] => assert_eq!(pressed_action, released_action),
                _ => panic!("{name}: {inputs:?}"),
            }
            for input in inputs.into_iter().chain([Input::Tick]) {
                game.apply_input(input).unwrap();
            }
        }
    }
}

#[test]
fn rollouts_do_not_modify_script_upvalues() {
    let edits = "local locks = 0
        rules:on('lock', function(game) locks = locks + 1 game.state.counted = locks end)";
    let mut game = start_variant("default", edits);
    play_game(&mut game, &mut Bot::new(0), 50).unwrap();
    assert_eq!(
        game.copy_state().unwrap().get("counted").as_number(),
        Some(50.0)
    );
}

/// Returns the bot's inputs for the first tick, on a stack where an S creates a hole and an I clears four rows.
fn get_first_inputs(edits: &str, seed: u64, pieces: &str) -> Vec<Input> {
    let board = Some("#########.\n".repeat(8));
    let mut game = start_game(
        variant_sources("default", edits),
        &StartOptions {
            seed,
            pieces: pieces.into(),
            board,
            ..StartOptions::default()
        },
    );
    play_tick(&mut Bot::new(7), &mut game)
}

#[test]
fn only_visible_pieces_affect_the_move() {
    let get_inputs_for_both_queues =
        |edits| ["S I", "S Z"].map(|pieces| get_first_inputs(edits, 0, pieces));
    for edits in ["", "rules.actions.hold = {}"] {
        let [with_i, with_z] = get_inputs_for_both_queues(edits);
        assert_eq!(with_i, with_z);
    }
    let [with_i, with_z] = get_inputs_for_both_queues("rules.previews = 1");
    assert_ne!(with_i, with_z);
}

#[test]
fn game_seed_does_not_affect_the_move() {
    let expected = get_first_inputs("", 0, "S");
    assert!((1..20).all(|seed| get_first_inputs("", seed, "S") == expected));
}

#[test]
fn bot_cannot_predict_random_outcome_with_same_seed() {
    let edits = "rules:on('start', function(game) game:choose('Call it', { 'heads', 'tails' }) end)
        rules:on('choice', function(game, choice)
          if choice.index ~= math.random(2) then game:finish('lost') end
        end)";
    let mut game = start_variant("default", edits);
    let is_correct = |seed: &u64| {
        game.begin(&StartOptions::from_seed(*seed)).unwrap();
        play_tick(&mut Bot::new(*seed), &mut game);
        game.engine().outcome().is_none()
    };
    let correct_count = (0..60).filter(is_correct).count();
    assert!((18..=42).contains(&correct_count), "{correct_count} of 60");
}

#[test]
fn rollout_error_is_reported_and_avoided() {
    let edits =
        "rules.actions.bomb.run = function(game) if game.field:get(1, 9) then error('dud') end end";
    let (mut game, mut bot) = (
        start_with_board("default", edits, "O", &create_garbage_rows(12)),
        Bot::new(0),
    );
    play_until_lock(&mut bot, &mut game);
    let rollout_error = bot.take_rollout_error().unwrap();
    assert_eq!(
        (
            rollout_error.error.format_location(),
            rollout_error.error.message()
        ),
        ("variant.lua:2".into(), "dud")
    );
    assert_eq!(
        rollout_error.inputs,
        [Input::Press(game.rules().find_action("bomb").unwrap())]
    );
    assert_eq!(bot.take_rollout_error(), None);

    // `play_game` repeats that move in the real game, so that a replay can reproduce the error.
    let mut game = start_with_board("default", edits, "O", &create_garbage_rows(12));
    assert_eq!(
        play_game(&mut game, &mut Bot::new(0), 5),
        Err(rollout_error.error)
    );
}
