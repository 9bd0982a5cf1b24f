//! Tests that the search builds high-reward clears, improves with a larger budget, and uses no hidden information.

use luamino_bot::{Bot, EndReason, MoveHint, Skill};
use luamino_script::StartOptions;
use luamino_testkit::{builtin_sources, start_game};

use crate::support::{
    play_tick, play_until_lock, play_with_budget, read_state_number, start_variant,
    start_with_board,
};

#[test]
fn larger_node_budget_deterministically_sends_more_attack() {
    let counter_edits = "rules.state.spun = 0
        rules:on('clear', function(game) game.state.spun = game.state.spun + (game.state.spin and 1 or 0) end)";
    let [small, large, repeated] = [40, 3_000, 3_000].map(|node_budget| {
        let mut game = start_variant("versus", counter_edits);
        let result = play_with_budget(&mut game, 400, node_budget);
        (
            read_state_number(&game, "attack_sent"),
            read_state_number(&game, "spun"),
            result,
        )
    });
    assert!(large.0 >= 0.65 * 400.0 && large.1 >= 30.0, "{large:?}");
    assert!(large.0 > 1.2 * small.0, "{small:?}");
    assert_eq!(large, repeated);
}

#[test]
fn bot_builds_long_chain() {
    let mut game = start_variant("chains", "");
    assert_eq!(
        play_with_budget(&mut game, 100, 3_000).end_reason,
        EndReason::PieceLimit
    );
    assert!(read_state_number(&game, "best_chain") >= 8.0);
}

#[test]
fn bot_clears_early_to_cancel_incoming_attack() {
    let count_cleared_lines = |edits| {
        let board = "#########.\n".repeat(3) + &"########.#\n#######.##\n".repeat(2);
        let mut game = start_with_board("versus", edits, "I O O O O O O", &board);
        play_until_lock(
            &mut Bot::with_skill(0, Skill::PERFECT.with_node_budget(3_000)),
            &mut game,
        );
        game.engine().lines()
    };
    let attack = "rules:on('start', function(game) game:emit('attack:sent', { lines = 10 }) end)";
    assert_eq!(
        [count_cleared_lines(""), count_cleared_lines(attack)],
        [0, 3]
    );
}

#[test]
fn sampled_futures_are_independent_of_game_seed() {
    let get_first_move = |seed| {
        let start_options = StartOptions {
            seed,
            pieces: "Pair:RG Pair:GB Pair:BB".into(),
            board: Some("R....B\nRG.GBY\nYGRRBY".into()),
            ..StartOptions::default()
        };
        let mut bot = Bot::with_skill(7, Skill::PERFECT.with_node_budget(3_000));
        play_until_lock(
            &mut bot,
            &mut start_game(builtin_sources("chains"), &start_options),
        )
    };
    let expected = get_first_move(0);
    assert!((1..8).all(|seed| get_first_move(seed) == expected));
}

#[test]
fn placement_hint_includes_next_placements() {
    let (mut game, mut bot) = (start_variant("modern", ""), Bot::new(0));
    // A hint to press hold has no planned placements.
    while !matches!(bot.get_hint(&game).unwrap(), Some(MoveHint::Placement(_))) {
        assert!(bot.planned_placements().is_empty() && game.engine().ticks() < 100);
        play_tick(&mut bot, &mut game);
    }
    let placements = bot.planned_placements();
    assert!(placements.len() >= 2 && placements.iter().all(|cells| cells.len() == 4));
}
