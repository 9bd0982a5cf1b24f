//! Tests, pixel by pixel, that nothing covers or moves the stack, the piece, the ghost or the next queue.

use luamino_script::{Game, StartOptions};
use luamino_testkit::{play_moves, start_game, variant_sources};

use super::Renderer;
use super::canvas::DisplayItem;
use super::renderer::lay_out;
use crate::raster::{Frame, GlyphCache, Rect};
use crate::view::{EffectKind, Effects, Toast, View};

const SIZES: [(u32, u32); 4] = [(640, 480), (800, 720), (400, 900), (400, 360)];
/// A script that shows a long message and flashes the whole field at each clear.
const ALL_EFFECTS_SCRIPT: &str = "
    rules:on('remove', 'showy', function(game)
      game:say(('A saying that runs to many lines. '):rep(6))
      local cells = {}
      for x = 1, game.field.width do
        for y = 1, game.field.height, 2 do cells[#cells + 1] = { x = x, y = y } end
      end
      game:flash(cells)
    end)";

/// Returns a game in which an O piece has just cleared the top two rows of a high stack.
fn create_game_after_clear(edits: &str, (width, height): (usize, usize)) -> (Game, Effects) {
    let side = "#".repeat(width / 2 - 1);
    let mut board = format!("{side}..{side}\n").repeat(2);
    board += &format!(".{}\n", "T".repeat(width - 1)).repeat(height - 4);
    let field = format!("rules.field = {{ width = {width}, height = {height}, buffer = 4 }}");
    let start_options = StartOptions {
        pieces: "O T".into(),
        board: Some(board),
        ..StartOptions::default()
    };
    let mut game = start_game(
        variant_sources("modern", &format!("{field} {edits}")),
        &start_options,
    );
    let mut effects = Effects::default();
    effects.process_events(&[], &game.engine());
    game.enable_presentation_events(true);
    play_moves(&mut game, "hard_drop");
    effects.process_events(&game.take_presentation_events(), &game.engine());
    assert_eq!(game.engine().lines(), 2);
    (game, effects)
}

/// Returns `view` without its temporary overlays. Shakes are retained, because they move the whole field.
fn strip_overlays(view: &View) -> View {
    let mut baseline = view.clone();
    let is_shake = |kind: &EffectKind| matches!(kind, EffectKind::Shake(_));
    baseline
        .game_view
        .effects
        .retain(|effect| is_shake(&effect.kind));
    baseline.game_view.messages.clear();
    baseline.game_view.countdown = None;
    baseline.game_view.playfield.danger = 0.0;
    baseline.game_view.playfield.planned_cells.clear();
    baseline.toast = None;
    baseline
}

#[derive(Default)]
struct OcclusionChecker {
    renderer: Renderer,
    glyph_cache: GlyphCache,
}

impl OcclusionChecker {
    /// Panics if any tile differs from the same view without overlays. Returns whether any other pixel differs.
    fn check_tiles(&mut self, view: &View, (width, height): (u32, u32)) -> bool {
        let baseline = strip_overlays(view);
        let [actual, expected] = [view, &baseline].map(|view| {
            let mut frame = Frame::new(width, height);
            self.renderer.render(view, &mut frame);
            frame
        });
        let items = lay_out(&mut self.glyph_cache, &baseline, actual.bounds());
        let tiles: Vec<Rect> = (items.iter())
            .filter_map(|item| match item {
                DisplayItem::Tile(rect, ..) => Some(*rect),
                _ => None,
            })
            .collect();
        let playfield = &view.game_view.playfield;
        assert!(tiles.len() >= playfield.tiles.len() + playfield.ghost.len());
        for tile in tiles {
            // The background may show between tiles and at their rounded corners.
            let interior = tile.inset((tile.width * 0.1).ceil().max(2.0));
            for y in interior.y as usize..interior.bottom() as usize {
                let start = y * width as usize + interior.x as usize;
                let run = start..start + interior.width as usize;
                assert!(
                    actual.pixels()[run.clone()] == expected.pixels()[run],
                    "{tile:?} is covered at {width}x{height}"
                );
            }
        }
        actual != expected
    }
}

#[test]
fn clear_effects_never_cover_tiles_on_high_stack() {
    let mut checker = OcclusionChecker::default();
    for (edits, size) in [
        ("", SIZES[0]),
        (ALL_EFFECTS_SCRIPT, SIZES[0]),
        (ALL_EFFECTS_SCRIPT, SIZES[3]),
    ] {
        let (mut game, mut effects) = create_game_after_clear(edits, (10, 20));
        for frame in 0..50 {
            let view = View::from_live_game(&game, &effects);
            assert_eq!(view.game_view.playfield.ghost.len(), 4);
            assert!(
                checker.check_tiles(&view, size),
                "nothing shows in frame {frame}"
            );
            play_moves(
                &mut game,
                if frame % 8 == 3 {
                    "left wait:1"
                } else {
                    "wait:1"
                },
            );
            effects.advance(1);
        }
    }
}

#[test]
fn popups_and_toasts_never_cover_tiles() {
    let mut checker = OcclusionChecker::default();
    let warning = "cannot write scores.json: no space is left on the device. Play goes on.\n";
    let fields = [(10, 20), (4, 40), (40, 8), (64, 60)];
    for (field, has_keys) in fields
        .into_iter()
        .flat_map(|field| [(field, true), (field, false)])
    {
        let (game, mut effects) = create_game_after_clear(ALL_EFFECTS_SCRIPT, field);
        effects.advance(2);
        for (size, line_count) in SIZES
            .into_iter()
            .flat_map(|size| [1, 3, 12].map(|line_count| (size, line_count)))
        {
            let mut view = View::from_live_game(&game, &effects);
            view.game_view.keys.retain(|_| has_keys);
            view.toast = Some(Toast {
                text: warning.repeat(line_count).trim().into(),
                is_error: true,
            });
            assert!(checker.check_tiles(&view, size));
        }
    }
}

#[test]
fn hint_plan_never_covers_tiles() {
    let mut checker = OcclusionChecker::default();
    let (game, _) = create_game_after_clear("", (10, 20));
    let mut view = View::from_live_game(&game, &Effects::default());
    view.game_view.playfield.hint_cells = vec![(1, 17), (2, 17)];
    let column = |x| (1..=22).map(move |y| (x, y));
    let every_third_column = |first| (first..=10).step_by(3).flat_map(column).collect();
    view.game_view.playfield.planned_cells = [1, 2, 3].map(every_third_column).into();
    for size in SIZES {
        assert!(checker.check_tiles(&view, size));
    }
}

#[test]
fn countdown_is_large_and_never_covers_tiles() {
    let mut checker = OcclusionChecker::default();
    let (high_stack_game, _) = create_game_after_clear("", (10, 20));
    let empty_game = start_game(variant_sources("modern", ""), &StartOptions::default());
    for (game, size) in [&high_stack_game, &empty_game]
        .into_iter()
        .flat_map(|game| SIZES.map(|size| (game, size)))
    {
        let mut view = View::from_live_game(game, &Effects::default());
        view.game_view.countdown = Some("9".into());

        checker.check_tiles(&view, size);
        let bounds = Rect::new(0.0, 0.0, size.0 as f32, size.1 as f32);
        let items = lay_out(&mut checker.glyph_cache, &view, bounds);
        let countdown_rect = items.iter().find_map(|item| match item {
            DisplayItem::Text(rect, text, ..) if text == "9" => Some(*rect),
            _ => None,
        });
        let countdown_rect = countdown_rect.expect("the countdown is drawn");
        assert!(
            countdown_rect.height > 45.0,
            "{countdown_rect:?} at {size:?}"
        );
        let glyph = countdown_rect.inset(countdown_rect.width * 0.1);
        let overlaps_countdown = |item: &DisplayItem| matches!(item, DisplayItem::Tile(tile, ..) if glyph.contains(tile.centre()));
        assert!(!items.iter().any(overlaps_countdown), "{size:?}");
    }
}
