//! Tests that no effect reveals a piece or a tile that the rules hide.

use luamino_script::{Input, StartOptions, parse_moves};
use luamino_testkit::{start_game, variant_sources};

use super::Renderer;
use crate::raster::Frame;
use crate::view::{EffectKind, Effects, View};

const ALL_HIDDEN: &str =
    "rules.piece_visible, rules.stack_visible, rules.ghost = false, false, false";
/// An O that is dropped from its entry position in `default` clears this row.
const OPEN_ROW: &str = "JJJJJJ..JJ";

/// Returns the view 3 frames after the last of `moves`, which an O of `default` plays on `board`.
fn play_to_view(edits: &str, board: &str, moves: &str) -> View {
    let options = StartOptions {
        pieces: "O O".into(),
        board: Some(board.into()),
        ..StartOptions::default()
    };
    let mut game = start_game(variant_sources("default", edits), &options);
    game.enable_presentation_events(true);
    let mut effects = Effects::default();
    effects.process_events(&[], &game.engine());
    let rules = game.rules().clone();
    for input in parse_moves(&rules, moves)
        .unwrap()
        .flat_map(|step| step.to_inputs())
    {
        game.apply_input(input).unwrap();
        effects.process_events(&game.take_presentation_events(), &game.engine());
        effects.advance(u32::from(input == Input::Tick));
    }
    effects.advance(3);
    View::from_live_game(&game, &effects)
}

fn render_frame(view: &View) -> Frame {
    let mut frame = Frame::new(400, 360);
    Renderer::default().render(view, &mut frame);
    frame
}

/// Returns whether `view` has a trail, and whether it has the glow of a lock.
fn find_lock_effects(view: &View) -> (bool, bool) {
    let kinds = || view.game_view.effects.iter().map(|effect| &effect.kind);
    (
        kinds().any(|kind| matches!(kind, EffectKind::Trail(..))),
        kinds().any(|kind| matches!(kind, EffectKind::Locked(_))),
    )
}

#[test]
fn hidden_games_that_differ_render_identical_frames() {
    let raised_row = format!("{OPEN_ROW}\nZ.ZZZZZZZZ");
    let delayed = format!("{ALL_HIDDEN} rules.clear_delay = 20");
    for (edits, games) in [
        (ALL_HIDDEN, [("", "hard_drop"), ("", "left*4 hard_drop")]),
        (
            ALL_HIDDEN,
            [(OPEN_ROW, "hard_drop"), (&raised_row, "hard_drop")],
        ),
        (
            &delayed,
            [
                (OPEN_ROW, "hard_drop wait:10"),
                (&raised_row, "hard_drop wait:10"),
            ],
        ),
        (ALL_HIDDEN, [(OPEN_ROW, "bomb"), (&raised_row, "bomb")]),
    ] {
        let [first, second] =
            games.map(|(board, moves)| render_frame(&play_to_view(edits, board, moves)));
        assert!(first.pixels() == second.pixels(), "{games:?}");
    }
}

#[test]
fn lock_effects_follow_piece_visible_and_stack_visible() {
    for (stack_visible, is_stack_shown) in [
        ("true", true),
        ("'outline'", true),
        ("60", true),
        ("2", false),
        ("0", false),
        ("false", false),
    ] {
        for piece_visible in [true, false] {
            let edits = format!(
                "rules.stack_visible, rules.piece_visible = {stack_visible}, {piece_visible}"
            );
            assert_eq!(
                find_lock_effects(&play_to_view(&edits, "", "hard_drop")),
                (is_stack_shown && piece_visible, is_stack_shown),
                "{edits}"
            );
        }
    }
}

#[test]
fn hidden_piece_has_no_trail_when_the_next_piece_is_visible() {
    let edits = "rules.piece_visible = false
        rules:on('lock', function(game) game.piece_visible = true end)";
    let view = play_to_view(edits, "", "hard_drop");
    assert_eq!(find_lock_effects(&view), (false, true));
}

#[test]
fn clear_animates_only_the_tiles_that_have_not_faded() {
    let edits = "rules.stack_visible, rules.clear_delay = 40, 10";
    for (wait_ticks, expected_count) in [(1, 10), (50, 2)] {
        let moves = format!("wait:{wait_ticks} hard_drop wait:5");
        let game_view = play_to_view(edits, OPEN_ROW, &moves).game_view;
        let spark_count = game_view
            .effects
            .iter()
            .find_map(|effect| match &effect.kind {
                EffectKind::Sparks(cells) => Some(cells.len()),
                _ => None,
            });
        assert_eq!(
            (game_view.playfield.clearing.0.len(), spark_count),
            (expected_count, Some(expected_count))
        );
    }
}

#[test]
fn clear_of_an_outlined_stack_reveals_no_tile_colors() {
    for clear_delay in [0, 10] {
        let edits = format!("rules.stack_visible, rules.clear_delay = 'outline', {clear_delay}");
        let [first, second] = [OPEN_ROW, "ZZZZZZ..ZZ"]
            .map(|board| render_frame(&play_to_view(&edits, board, "hard_drop wait:5")));
        assert!(first.pixels() == second.pixels(), "{edits}");
    }
}
