//! Draws a game's field and its effects in any rectangle. The layer order keeps the stack readable: only a
//! ruleset's own shapes are drawn over the tiles.

use super::canvas::Canvas;
use super::cell_transform::CellTransform;
use super::{effects, playfield, popups, script_shapes};
use crate::raster::Rect;
use crate::view::GameView;

/// Draws the field in `rect`, which must cover it and its visible buffer rows at a whole number of pixels per cell.
pub(super) fn draw(canvas: &mut Canvas<'_>, game_view: &GameView, rect: Rect) {
    let columns = game_view.playfield.width as f32;
    let (dx, dy) = effects::compute_shake_offset(canvas, game_view, rect.width / columns);
    let transform = CellTransform::new(columns, rect.translate(dx, dy));
    playfield::draw_background(canvas, &game_view.playfield, transform);
    effects::draw(canvas, game_view, transform);
    playfield::draw_clearing_tiles(
        canvas,
        &game_view.playfield,
        transform,
        game_view.flash_strength(),
    );
    playfield::clear_behind_outlines(canvas, &game_view.playfield, transform);
    script_shapes::draw(canvas, &game_view.shapes, transform, true);
    popups::draw_headline(canvas, game_view, transform);
    playfield::draw_tiles(canvas, &game_view.playfield, transform);
    script_shapes::draw(canvas, &game_view.shapes, transform, false);
}
