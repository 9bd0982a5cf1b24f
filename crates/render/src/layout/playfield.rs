//! Draws the playfield: its walls, grid lines, danger warning and tiles.

use super::canvas::{Align, Canvas, TextStyle};
use super::cell_transform::CellTransform;
use super::colors;
use crate::raster::{Rect, Rgba, TileStyle, TileVariant, soften_color};
use crate::view::{PlayfieldView, TileView};

/// The height of the danger warning, as a fraction of the field's height.
const WARNING_HEIGHT_FRACTION: f32 = 0.22;
/// The minimum cell size in pixels in which a digit is readable.
const MIN_NUMBERED_TILE_SIZE: f32 = 10.0;

/// Returns the rectangle of the rows between the walls, without the visible buffer rows.
pub(super) fn compute_interior(playfield: &PlayfieldView, transform: CellTransform) -> Rect {
    let height = playfield.height as f32 * transform.tile_size;
    Rect {
        y: transform.rect.bottom() - height,
        height,
        ..transform.rect
    }
}

pub(super) fn draw_background(
    canvas: &mut Canvas<'_>,
    playfield: &PlayfieldView,
    transform: CellTransform,
) {
    let interior = compute_interior(playfield, transform);
    let default_wall_color = playfield.accent.map_or(colors::BORDER, |accent| {
        Rgba::from_color(accent).lerp(colors::PLAYFIELD, 0.45)
    });
    let border_width = canvas.px(2.0);
    // The walls also become thicker, for players who cannot distinguish the colours.
    let (wall_color, thickness) = if playfield.is_won {
        (colors::GOLD, canvas.px(4.0))
    } else if playfield.danger > 0.0 {
        let dimming = 0.4 * (1.0 - playfield.danger);
        (
            colors::DANGER.lerp(colors::PLAYFIELD, dimming),
            canvas.px(4.0),
        )
    } else {
        (default_wall_color, border_width)
    };
    let inner_rect = interior.inset(-border_width);
    let walls = inner_rect.inset(-thickness);
    let radius = 3.0 * border_width + thickness;

    // Only the top and bottom are rasterised. The part between them is a copy of one pixel row.
    let cap_height = (2.0 * radius + 2.0).min(walls.height);
    for y in [walls.y, walls.bottom() - cap_height] {
        let cap = Rect::new(walls.x, y, walls.width, cap_height);
        canvas.fill_rect(cap, radius, wall_color);
        canvas.fill_rect(cap.inset(thickness), 3.0 * border_width, colors::PLAYFIELD);
    }
    if playfield.visible_buffer_rows > 0 {
        // The walls fade out above the field, to show that it is open there.
        let top = transform.rect.y.min(walls.y);
        let above = Rect::from_corners((walls.x, top), (walls.right(), walls.y));
        let joint = Rect::new(walls.x, walls.y, walls.width, radius.min(cap_height / 2.0));
        for (x, width, color) in [
            (walls.x, thickness, wall_color),
            (inner_rect.x, inner_rect.width, colors::PLAYFIELD),
            (inner_rect.right(), thickness, wall_color),
        ] {
            canvas.fill_gradient(Rect { x, width, ..above }, color.scale_alpha(0.0), color);
            canvas.fill_rect(Rect { x, width, ..joint }, 0.0, color);
        }
    }
    let line_width = canvas.px(1.0);
    let has_lines = transform.tile_size >= 6.0;
    let stub_height = (2.0 * border_width + 1.0).min(interior.height);
    let list_line_positions = || {
        (1..playfield.width)
            .filter(|_| has_lines)
            .map(|column| interior.x + column as f32 * transform.tile_size)
    };
    for x in list_line_positions() {
        for y in [interior.y, interior.bottom() - stub_height] {
            canvas.fill_rect(Rect::new(x, y, line_width, stub_height), 0.0, colors::GRID);
        }
    }
    canvas.repeat_first_row(Rect {
        y: walls.y + radius,
        height: walls.height - 2.0 * radius,
        ..walls
    });
    if playfield.danger > 0.0 {
        let height = (interior.height * WARNING_HEIGHT_FRACTION)
            .min(3.0 * transform.tile_size)
            .round();
        // The glow is opaque, which is much faster than blending, so the grid lines are drawn again over it.
        let glow = colors::PLAYFIELD.lerp(colors::DANGER, 0.12 + 0.2 * playfield.danger);
        canvas.fill_gradient(Rect { height, ..interior }, glow, colors::PLAYFIELD);
        for x in list_line_positions() {
            canvas.fill_rect(
                Rect::new(x, interior.y, line_width, height),
                0.0,
                colors::GRID,
            );
        }
    }
    let horizontal_line = |y| Rect::new(interior.x, y, interior.width, line_width);
    for row in (1..playfield.height).filter(|_| has_lines) {
        canvas.fill_rect(
            horizontal_line(interior.y + row as f32 * transform.tile_size),
            0.0,
            colors::GRID,
        );
    }
    if playfield.visible_buffer_rows > 0 {
        canvas.fill_rect(horizontal_line(interior.y), 0.0, wall_color);
    }
}

/// Erases the effects behind translucent tiles, which are the ghost and the stack's outline.
pub(super) fn clear_behind_outlines(
    canvas: &mut Canvas<'_>,
    playfield: &PlayfieldView,
    transform: CellTransform,
) {
    for tile in playfield.ghost.iter().chain(&playfield.outline) {
        if let Some(cell) = transform.get_cell_rect(tile.x, tile.y) {
            canvas.fill_rect(cell, transform.tile_size * 0.14, colors::PLAYFIELD);
        }
    }
}

fn draw_tile_layer(
    canvas: &mut Canvas<'_>,
    tiles: &[TileView],
    transform: CellTransform,
    variant: TileVariant,
    opacity: f32,
) {
    for tile in tiles {
        if let Some(cell) = transform.get_cell_rect(tile.x, tile.y) {
            canvas.draw_tile(cell, &tile.style, variant, tile.opacity * opacity);
        }
    }
}

/// Draws the later placements of a hint, each fainter than the previous one, and only in empty cells.
fn draw_planned_cells(
    canvas: &mut Canvas<'_>,
    playfield: &PlayfieldView,
    transform: CellTransform,
) {
    let tiles = [&playfield.tiles, &playfield.ghost, &playfield.outline];
    let is_free = |position: &&(i32, i32)| {
        let mut tiles = tiles.iter().copied().flatten();
        !playfield.hint_cells.contains(position)
            && !tiles.any(|tile| (tile.x, tile.y) == **position)
    };
    for (index, positions) in playfield.planned_cells.iter().enumerate() {
        let number = (index + 1).to_string();
        let strength = 0.7_f32.powi(index as i32);
        let color = colors::TEXT.scale_alpha(0.3 + 0.45 * strength);
        let text_style = TextStyle::bold(transform.tile_size * 0.45 / canvas.scale, color)
            .with_align(Align::Centre);
        let free = positions.iter().filter(is_free);
        for cell in free.filter_map(|&(x, y)| transform.get_cell_rect(x, y)) {
            let square = cell.inset((transform.tile_size * 0.2).round());
            canvas.fill_rect(
                square,
                transform.tile_size * 0.1,
                colors::TEXT.scale_alpha(0.24 * strength),
            );
            if transform.tile_size >= MIN_NUMBERED_TILE_SIZE {
                canvas.draw_text_line(&number, square, text_style);
            }
        }
    }
}

pub(super) fn draw_tiles(
    canvas: &mut Canvas<'_>,
    playfield: &PlayfieldView,
    transform: CellTransform,
) {
    draw_planned_cells(canvas, playfield, transform);
    draw_tile_layer(
        canvas,
        &playfield.outline,
        transform,
        TileVariant::Outline,
        1.0,
    );
    draw_tile_layer(
        canvas,
        &playfield.ghost,
        transform,
        TileVariant::Outline,
        1.0,
    );
    for cell in playfield
        .hint_cells
        .iter()
        .filter_map(|&(x, y)| transform.get_cell_rect(x, y))
    {
        let style = TileStyle {
            color: colors::TEXT.color,
            ..TileStyle::default()
        };
        // A hint cell is smaller than a tile and paler than the ghost, so that it is not mistaken for either.
        canvas.draw_tile(
            cell.inset((transform.tile_size * 0.2).round()),
            &style,
            TileVariant::Solid,
            0.85,
        );
    }
    draw_tile_layer(canvas, &playfield.tiles, transform, TileVariant::Solid, 1.0);
}

/// Draws the tiles of a delayed clear. They brighten in the first half of the delay and shrink in the second.
/// If `brightness` is 0, they only fade.
pub(super) fn draw_clearing_tiles(
    canvas: &mut Canvas<'_>,
    playfield: &PlayfieldView,
    transform: CellTransform,
    brightness: f32,
) {
    let (tiles, progress) = &playfield.clearing;
    let shrink_progress = (progress * 2.0 - 1.0).max(0.0);
    if brightness == 0.0 {
        draw_tile_layer(canvas, tiles, transform, TileVariant::Outline, 1.0);
        return draw_tile_layer(canvas, tiles, transform, TileVariant::Solid, 1.0 - progress);
    }
    if shrink_progress == 0.0 {
        draw_tile_layer(canvas, tiles, transform, TileVariant::Solid, 1.0);
    }
    for tile in tiles {
        let Some(cell) = transform.get_cell_rect(tile.x, tile.y) else {
            continue;
        };
        let glow = soften_color(tile.style.color)
            .lerp(Rgba::WHITE, 0.8 * brightness)
            .scale_alpha(0.3 + progress * 1.4);
        canvas.fill_rect(
            cell.inset(0.5 + transform.tile_size * shrink_progress / 2.0),
            transform.tile_size * 0.16,
            glow,
        );
    }
}

/// Draws `playfield` without effects, as large as fits at the top of `area`, and returns its height.
pub(super) fn draw_thumbnail(
    canvas: &mut Canvas<'_>,
    playfield: &PlayfieldView,
    area: Rect,
) -> f32 {
    let columns = playfield.width as f32;
    let rows = (playfield.height + playfield.visible_buffer_rows) as f32;
    let tile_size = (area.width / columns)
        .min(area.height / rows)
        .floor()
        .max(1.0);
    let x = (area.centre().0 - tile_size * columns / 2.0).round();
    let transform = CellTransform::new(
        columns,
        Rect::new(x, area.y.round(), tile_size * columns, tile_size * rows),
    );
    draw_background(canvas, playfield, transform);
    draw_clearing_tiles(canvas, playfield, transform, 0.0);
    draw_tiles(canvas, playfield, transform);
    transform.rect.height
}
