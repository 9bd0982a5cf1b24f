//! Tests that the bot optimises the objective of each ruleset.

use luamino_bot::EndReason;
use luamino_script::StartOptions;
use luamino_testkit::{start_game, variant_sources};

use crate::support::{
    REMOVE_CUSTOM_ACTIONS, assert_survives, count_presses, play_pieces, play_with_budget,
    read_state_number, start_variant,
};

#[test]
fn bot_optimizes_value_rank_and_goal_stats() {
    let counter_edits = "rules.state.upturned = 0
        rules:on('lock', function(game, lock)
          game.state.upturned = game.state.upturned + (lock.piece.rotation == 2 and 1 or 0)
        end)\n";
    let count_upturned = |edits: &str| {
        let mut game = start_variant("modern", &format!("{counter_edits}{edits}"));
        assert_survives(&mut game, 100);
        read_state_number(&game, "upturned")
    };
    let baseline = count_upturned("");
    for edits in [
        "function rules.bot.value(game) return game.state.upturned end",
        "rules.rank = { by = 'upturned' }",
        "require('parts.goal')(rules, { target = 999, of = 'upturned' })",
    ] {
        let maximized = count_upturned(edits);
        assert!(
            maximized > 2.0 * baseline,
            "{edits}: {baseline} and {maximized}"
        );
    }
    let minimized = count_upturned("rules.rank = { by = '-upturned' }");
    assert!(minimized < baseline / 2.0, "{baseline} and {minimized}");
}

#[test]
fn bot_builds_clears_that_raise_ranking_stat() {
    let edits = "rules.state.fours, rules.rank = 0, { by = 'fours' }
        rules:on('clear', function(game, clear) game.state.fours = game.state.fours + clear.lines // 4 end)";
    let mut game = start_variant("modern", edits);
    assert_survives(&mut game, 200);
    assert!(read_state_number(&game, "fours") >= 10.0);
}

#[test]
fn bot_uses_latent_action_once_it_scores() {
    let edits = |side_effect: &str| {
        format!(
            "rules.state.cashed = 0
            rules.actions.cash = {{ keys = {{ '1' }}, run = function(game)
              if game.lines == game.state.cashed then return false end
              game.score, game.state.cashed = game.score + 1000, game.lines {side_effect}
            end }}"
        )
    };
    for (side_effect, is_used) in [("", true), ("game:finish('lost')", false)] {
        let mut game = start_variant("modern", &edits(side_effect));
        let result = assert_survives(&mut game, 100);
        assert_eq!(
            count_presses(&game, &result, "cash") >= 3,
            is_used,
            "{result:?}"
        );
    }
}

#[test]
fn bot_uses_action_only_when_use_callback_is_true() {
    let edits = "rules.state.rung = 0
        rules.actions.ring = { keys = { '1' }, run = function(game) game.state.rung = game.state.rung + 1 end }
        function rules.bot.use.ring(game) return game.state.rung < game.placed // 10 end";
    let mut game = start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}"));
    let result = assert_survives(&mut game, 95);
    assert_eq!(count_presses(&game, &result, "ring"), 9);
}

#[test]
fn bot_does_not_press_unaffordable_action() {
    let mut game = start_variant("default", "function rules.bot.use.bomb() return true end");
    let result = play_pieces(&mut game, 20);
    assert_eq!(count_presses(&game, &result, "bomb"), 3);
}

#[test]
fn bot_solves_every_puzzle() {
    let result = play_pieces(&mut start_variant("puzzles", ""), 150);
    assert_eq!(
        (result.end_reason, result.rank),
        (EndReason::Won, Some(16.0))
    );
}

#[test]
fn bot_wins_every_campaign_stage() {
    for stage in 1..=13 {
        let mut game = start_variant("campaign", &format!("rules.state.stage = {stage}"));
        assert_eq!(
            play_pieces(&mut game, 500).end_reason,
            EndReason::Won,
            "{stage}"
        );
    }
}

#[test]
fn bot_wins_pills() {
    let result = play_pieces(&mut start_variant("pills", ""), 10_000);
    assert_eq!(result.end_reason, EndReason::Won, "{result:?}");
}

#[test]
fn bot_wins_last_pills_stage_for_most_seeds() {
    let is_win = |seed: &u64| {
        let last_stage = variant_sources("pills", "rules.state.stage = 20");
        let mut game = start_game(last_stage, &StartOptions::from_seed(*seed));
        play_with_budget(&mut game, 600, 300).end_reason == EndReason::Won
    };
    let win_count = (0..30).filter(is_win).count();
    assert!(win_count >= 29, "{win_count}");
}

#[test]
fn bot_survives_sweep() {
    assert_survives(&mut start_variant("sweep", ""), 400);
}

#[test]
fn bot_accumulates_rows_with_zone_action() {
    let mut game = start_variant("zone", "");
    let result = assert_survives(&mut game, 200);
    assert!(
        count_presses(&game, &result, "zone") >= 2 && read_state_number(&game, "best_zone") >= 8.0
    );
}

#[test]
fn bot_does_not_treat_restart_as_loss() {
    let edits = "rules:on('settle', function(g) if g.lines >= 1 then g:restart() end end)";
    let result = play_pieces(&mut start_variant("modern", edits), 300);
    assert!(
        result.end_reason == EndReason::PieceLimit && result.lines >= 10,
        "{result:?}"
    );
}
