//! Draws the held piece or the next queue, whose pieces are numbered in order.

use super::canvas::{Canvas, TextStyle};
use super::colors;
use crate::raster::{Rect, TileVariant};
use crate::view::TileView;

/// In a narrower preview, numbers would leave too little space for the pieces.
const MIN_NUMBERED_WIDTH: f32 = 112.0;

/// Draws `pieces` from the origin down, and returns the height. The first piece is large, and the others follow
/// below it, several per line if there are many. Each has a slot of `columns` by `rows` tiles.
pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    pieces: &[Vec<TileView>],
    (columns, rows): (i32, i32),
    width: f32,
) -> f32 {
    // Up to three pieces that are taller than wide are drawn side by side.
    let is_upright = rows > columns;
    let first_line_count = if is_upright && pieces.len() <= 3 {
        pieces.len()
    } else {
        1
    };
    let max_lines = if rows > 2 { 3 } else { 5 };
    let pieces_per_line = (pieces.len() - first_line_count)
        .div_ceil(max_lines)
        .clamp(1, 4);
    let is_numbered = pieces.len() > 1 && width >= canvas.px(MIN_NUMBERED_WIDTH);
    let mut y = canvas.px(4.0);
    let mut start = 0;
    while start < pieces.len() {
        let slot_count = if start == 0 {
            first_line_count
        } else {
            pieces_per_line
        };
        let pitch = width / slot_count as f32;
        let indent = if is_numbered && slot_count > 1 {
            canvas.px(11.0)
        } else {
            0.0
        };
        let mut height = 0.0;
        for (index, tiles) in pieces.iter().enumerate().skip(start).take(slot_count) {
            let (max_tile_size, color) = match (index, is_upright) {
                (0, true) => (32.0, colors::TEXT),
                (0, false) => (23.0, colors::TEXT),
                (_, true) if start == 0 => (22.0, colors::MUTED),
                _ => (17.0, colors::MUTED),
            };
            let margin = if is_numbered && slot_count == 1 {
                canvas.px(18.0)
            } else {
                indent
            };
            let tile_size = (canvas
                .px(max_tile_size)
                .min(canvas.px(max_tile_size * 3.6) / rows as f32))
            .min((pitch - margin) / (columns as f32 + 0.5))
            .floor()
            .max(1.0);
            height = f32::max(height, tile_size * rows as f32);
            let slot = Rect::new(pitch * (index - start) as f32, y, pitch, height);
            if is_numbered && !tiles.is_empty() {
                let number = (index + 1).to_string();
                // Where pieces are side by side, the number is moved close to its own piece.
                let number_offset = if slot_count > 1 {
                    (pitch - indent - tile_size * (columns as f32 + 0.5)) / 2.0
                } else {
                    0.0
                };
                canvas.draw_text_line(
                    &number,
                    slot.translate(number_offset, 0.0),
                    TextStyle::bold(12.0, color),
                );
            }
            draw_piece(
                canvas,
                tiles,
                slot.translate(indent / 2.0, 0.0).centre(),
                tile_size,
            );
        }
        y += height + canvas.px(11.0);
        start += slot_count;
    }
    y
}

fn draw_piece(canvas: &mut Canvas<'_>, tiles: &[TileView], (x, y): (f32, f32), tile_size: f32) {
    let compute_centre = |get_coordinate: fn(&TileView) -> i32| {
        let min = tiles.iter().map(get_coordinate).min();
        let max = tiles.iter().map(get_coordinate).max();
        (min.unwrap_or(0) + max.unwrap_or(0)) as f32 / 2.0
    };
    let left = (x - (compute_centre(|tile| tile.x) + 0.5) * tile_size).round();
    let top = (y + (compute_centre(|tile| tile.y) - 0.5) * tile_size).round();
    for tile in tiles {
        let rect = Rect::new(
            left + tile.x as f32 * tile_size,
            top - tile.y as f32 * tile_size,
            tile_size,
            tile_size,
        );
        canvas.draw_tile(rect, &tile.style, TileVariant::Solid, tile.opacity);
    }
}
