//! Tests the bot with options, `anytime` actions, connected pieces, and clears that do not pause play.

use luamino_bot::{Bot, EndReason, play_game};
use luamino_script::{Game, LoadOptions, StartOptions};
use luamino_testkit::variant_sources;

use crate::support::{
    REMOVE_CUSTOM_ACTIONS, assert_survives, count_presses, play_pieces, start_variant,
};

#[test]
fn bot_probes_again_when_options_change() {
    let edits = format!(
        "{REMOVE_CUSTOM_ACTIONS}rules.field.width = rules:option('width', {{ min = 6, max = 14 }})"
    );
    let start_with_width = |width: &str| {
        let load_options = LoadOptions {
            options: [("width".into(), width.into())].into(),
            ..LoadOptions::default()
        };
        let mut game =
            Game::load_with_options(variant_sources("default", &edits), &load_options).unwrap();
        game.begin(&StartOptions::default()).unwrap();
        game
    };
    let mut bot = Bot::new(0);
    bot.get_hint(&start_with_width("6")).unwrap();
    let result = play_game(&mut start_with_width("14"), &mut bot, 100).unwrap();
    assert_eq!(result, play_pieces(&mut start_with_width("14"), 100));
    assert!(
        result.end_reason == EndReason::PieceLimit && result.lines > 20,
        "{result:?}"
    );
}

#[test]
fn bot_does_not_press_harmful_anytime_action() {
    let edits = "rules.entry_delay = 10
        rules.actions.quit = { keys = { '1' }, anytime = true, run = function(game) game:finish('lost') end }";
    let mut game = start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}"));
    let result = assert_survives(&mut game, 150);
    assert_eq!(count_presses(&game, &result, "quit"), 0);
}

#[test]
fn bot_survives_delayed_piece_collapse() {
    let edits = "rules.collapse, rules.collapse_delay = 'pieces', 3";
    assert_survives(
        &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
        150,
    );
    let result = play_pieces(&mut start_variant("chains", edits), 150);
    assert!(
        result.end_reason == EndReason::PieceLimit && result.score > 0,
        "{result:?}"
    );
}

#[test]
fn bot_survives_clears_that_do_not_pause_play() {
    let edits = "rules.resolve_pauses, rules.clear_delay = false, 12
        function rules.find_clears(game)
          local is_due = game.state.is_due
          game.state.is_due = false
          if is_due then return { rows = game.field:full_rows() } end
        end
        rules:on('tick', function(game)
          if game.tick % 20 == 0 then
            game.state.is_due = true
            game:resolve()
          end
        end)";
    assert_survives(
        &mut start_variant("default", &format!("{REMOVE_CUSTOM_ACTIONS}{edits}")),
        150,
    );
}

#[test]
fn bot_clears_lines_with_delayed_color_matching() {
    let result = play_pieces(&mut start_variant("sweep", ""), 300);
    assert!(
        result.end_reason == EndReason::PieceLimit && result.lines > 100,
        "{result:?}"
    );
}
