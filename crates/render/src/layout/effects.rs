//! Draws trails, sparks and flashes. They are drawn behind the tiles, and none resembles a tile.

use std::f32::consts::{PI, TAU};

use luamino_engine::Color;

use super::canvas::Canvas;
use super::cell_transform::CellTransform;
use super::{colors, playfield};
use crate::raster::{Rect, Rgba, soften_color};
use crate::view::{EffectKind, GameView};

/// The maximum number of sparks in one effect, however many cells are cleared.
const MAX_SPARKS: usize = 120;
const CONFETTI_COUNT: f32 = 170.0;
/// The maximum shake in layout units. It is less than the gap between the field and any other element.
const MAX_SHAKE_OFFSET: f32 = 7.0;

type ColoredCells = [(i32, i32, Color)];

/// Returns the offset of the field in pixels that the active shake effects cause.
pub(super) fn compute_shake_offset(
    canvas: &Canvas<'_>,
    game_view: &GameView,
    tile_size: f32,
) -> (f32, f32) {
    let mut dx = 0.0;
    let mut dy = 0.0;
    for effect in &game_view.effects {
        if let EffectKind::Shake(size) = effect.kind {
            let progress = effect.progress();
            let amplitude = size * tile_size * (1.0 - progress).powi(2);
            dy += amplitude * (progress * 3.0 * PI).cos();
            if size > 0.2 {
                dx += amplitude * 0.6 * (progress * 5.0 * PI).sin();
            }
        }
    }
    let max_offset = canvas.px(MAX_SHAKE_OFFSET).min(tile_size * 0.3);
    let clamp_offset =
        |offset: f32| (offset.clamp(-max_offset, max_offset) * game_view.flash_strength()).round();
    (clamp_offset(dx), clamp_offset(dy))
}

pub(super) fn draw(canvas: &mut Canvas<'_>, game_view: &GameView, transform: CellTransform) {
    let strength = game_view.effect_strength;
    for effect in game_view.effects.iter().filter(|_| strength > 0.0) {
        let progress = effect.progress();
        let remaining = 1.0 - progress;
        match &effect.kind {
            EffectKind::Trail(cells, rows) => {
                draw_trail(
                    canvas,
                    cells,
                    *rows as f32 * remaining,
                    strength * remaining,
                    transform,
                );
            }
            EffectKind::Cleared(cells) | EffectKind::Flash(cells) if game_view.reduced_motion => {
                draw_glow(
                    canvas,
                    cells,
                    0.5 * remaining,
                    0.0,
                    0.4 * strength * remaining,
                    transform,
                );
            }
            EffectKind::Rows(rows) if game_view.reduced_motion => {
                draw_row_markers(canvas, *rows, strength * remaining, transform)
            }
            _ if game_view.reduced_motion => {}
            EffectKind::Locked(cells) => {
                draw_glow(
                    canvas,
                    cells,
                    1.2,
                    0.7,
                    0.5 * strength * remaining,
                    transform,
                );
            }
            EffectKind::Cleared(cells) => {
                draw_glow(
                    canvas,
                    cells,
                    0.5 * remaining,
                    0.5,
                    strength * remaining,
                    transform,
                );
            }
            EffectKind::Flash(cells) => {
                let size = 1.12 * remaining.powf(0.7);
                draw_glow(
                    canvas,
                    cells,
                    size,
                    remaining * remaining,
                    0.9 * strength * remaining,
                    transform,
                );
            }
            EffectKind::Rows(rows) => draw_beams(canvas, *rows, progress, strength, transform),
            EffectKind::Sparks(cells) => draw_sparks(canvas, cells, progress, strength, transform),
            EffectKind::Won => draw_win_gradient(
                canvas,
                playfield::compute_interior(&game_view.playfield, transform),
                progress,
                strength,
            ),
            EffectKind::Shake(_) | EffectKind::Points(_) => {}
        }
    }
}

fn draw_trail(
    canvas: &mut Canvas<'_>,
    cells: &ColoredCells,
    rows: f32,
    opacity: f32,
    transform: CellTransform,
) {
    let top_cells = cells
        .iter()
        .filter(|(x, y, _)| !cells.iter().any(|other| other.0 == *x && other.1 > *y));
    for &(x, y, color) in top_cells {
        let Some(cell) = transform.get_cell_rect(x, y) else {
            continue;
        };
        let height = (rows * transform.tile_size).min(cell.y - transform.rect.y);
        let rgba = soften_color(color).lerp(Rgba::WHITE, 0.35);
        let trail = Rect {
            y: cell.y - height,
            height,
            ..cell
        };
        canvas.fill_gradient(
            trail,
            rgba.scale_alpha(0.0),
            rgba.scale_alpha(0.26 * opacity),
        );
    }
}

/// Draws a square `size` tiles wide in each cell, in the cell's colour mixed with `white_fraction` of white.
fn draw_glow(
    canvas: &mut Canvas<'_>,
    cells: &ColoredCells,
    size: f32,
    white_fraction: f32,
    opacity: f32,
    transform: CellTransform,
) {
    let side = transform.tile_size * size;
    let radius = if transform.tile_size < 12.0 {
        0.0
    } else {
        side * 0.16
    };
    for &(x, y, color) in cells {
        if let Some(cell) = transform.get_cell_rect(x, y) {
            let rgba = Rgba::from_color(color)
                .lerp(Rgba::WHITE, white_fraction)
                .scale_alpha(opacity);
            canvas.fill_rect(Rect::from_centre(cell.centre(), side, side), radius, rgba);
        }
    }
}

/// Returns the y coordinate of the centre of each visible row in `row_mask`.
fn list_row_centres(row_mask: u64, transform: CellTransform) -> impl Iterator<Item = f32> {
    let cleared = (0..64).filter(move |row| row_mask >> row & 1 == 1);
    cleared.filter_map(move |row| Some(transform.get_cell_rect(1, row + 1)?.centre().1))
}

/// Draws a dim marker outside each wall for each row in `row_mask`.
fn draw_row_markers(
    canvas: &mut Canvas<'_>,
    row_mask: u64,
    opacity: f32,
    transform: CellTransform,
) {
    let offset = canvas.px(10.0);
    for y in list_row_centres(row_mask, transform) {
        for x in [transform.rect.x - offset, transform.rect.right() + offset] {
            let marker = Rect::from_centre((x, y), canvas.px(4.0), transform.tile_size * 0.7);
            canvas.fill_rect(marker, offset, colors::MUTED.scale_alpha(0.6 * opacity));
        }
    }
}

/// Draws a beam along each row in `row_mask`. It extends through the walls, where no tile can hide it.
fn draw_beams(
    canvas: &mut Canvas<'_>,
    row_mask: u64,
    progress: f32,
    strength: f32,
    transform: CellTransform,
) {
    let remaining = 1.0 - progress;
    let flare_length = canvas.px(4.0) + canvas.px(14.0) * (4.0 * progress).min(1.0);
    let beam_color = Rgba::WHITE
        .lerp(colors::GOLD, 0.2 + 0.8 * progress)
        .scale_alpha(strength);
    let glow_color = beam_color.scale_alpha(0.45 * remaining * remaining);
    let wall_width = canvas.px(4.0);
    for y in list_row_centres(row_mask, transform) {
        let half = transform.tile_size * 0.5 * remaining;
        let lower = Rect::new(transform.rect.x, y, transform.rect.width, half);
        canvas.fill_gradient(
            lower.translate(0.0, -half),
            glow_color.scale_alpha(0.0),
            glow_color,
        );
        canvas.fill_gradient(lower, glow_color, glow_color.scale_alpha(0.0));
        for (edge, outward) in [(transform.rect.x, -0.5), (transform.rect.right(), 0.5)] {
            for (width, height) in [
                (wall_width, transform.tile_size),
                (flare_length, wall_width * remaining),
            ] {
                let flare = Rect::from_centre((edge + outward * width, y), width, height);
                canvas.fill_rect(flare, wall_width, beam_color.scale_alpha(remaining.sqrt()));
            }
        }
    }
}

/// Returns a pseudorandom number from 0 to 1 that depends only on `seed` and `salt`, so it is equal in every frame.
fn hash_to_fraction(seed: usize, salt: u32) -> f32 {
    let mixed = (seed as u32 ^ salt)
        .wrapping_add(salt << 9)
        .wrapping_mul(0x9e37_79b1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as f32 / 65_536.0
}

fn draw_sparks(
    canvas: &mut Canvas<'_>,
    cells: &ColoredCells,
    progress: f32,
    strength: f32,
    transform: CellTransform,
) {
    let count = ((cells.len() * 2).min(MAX_SPARKS) as f32 * strength) as usize;
    for index in 0..count {
        let (x, y, color) = cells[index * cells.len() / count];
        let (sin, cos) = (hash_to_fraction(index, 1) * TAU).sin_cos();
        let distance = (0.8 + 3.2 * hash_to_fraction(index, 2)) * (1.0 - (1.0 - progress).powi(3));
        let position = transform.to_pixels(
            x as f32 + cos * distance,
            y as f32 + sin * distance + progress - 2.5 * progress * progress,
        );
        let side =
            transform.tile_size * (0.08 + 0.16 * hash_to_fraction(index, 3)) * (1.0 - progress)
                + 1.0;
        let rgba = Rgba::from_color(color)
            .lerp(Rgba::WHITE, 0.35)
            .scale_alpha(2.0 - 2.0 * progress);
        canvas.fill_rect(Rect::from_centre(position, side, side), side * 0.3, rgba);
    }
}

/// Draws a gold gradient that rises through the field after a win.
fn draw_win_gradient(canvas: &mut Canvas<'_>, interior: Rect, progress: f32, strength: f32) {
    let height = interior.height * (progress * 6.0).min(1.0);
    let gradient_rect = Rect {
        y: interior.bottom() - height,
        height,
        ..interior
    };
    let rgba = colors::GOLD.scale_alpha(0.55 * strength * (1.0 - progress));
    canvas.fill_gradient(gradient_rect, rgba.scale_alpha(0.0), rgba);
}

/// Draws confetti after a win. It rises from the two lower corners of `area` and then falls.
pub(super) fn draw_confetti(canvas: &mut Canvas<'_>, game_view: &GameView, area: Rect) {
    let is_win = |kind: &EffectKind| matches!(kind, EffectKind::Won);
    let Some(win) = game_view.effects.iter().find(|effect| is_win(&effect.kind)) else {
        return;
    };
    let progress = win.progress();
    let eased_progress = 1.0 - (1.0 - progress).powi(9);
    for index in 0..(CONFETTI_COUNT * game_view.flash_strength()) as usize {
        let inward = 0.62 * hash_to_fraction(index, 1) * eased_progress;
        let x_fraction = if index % 2 == 0 { inward } else { 1.0 - inward };
        let phase = progress * 18.0 + TAU * hash_to_fraction(index, 3);
        let y_fraction =
            (0.35 + 0.75 * hash_to_fraction(index, 2)) * eased_progress - 0.6 * progress * progress;
        let x = area.x + area.width * x_fraction + canvas.px(9.0) * phase.sin();
        let y = area.bottom() - area.height * y_fraction;
        let height = canvas.px(2.0) + canvas.px(9.0) * (1.7 * phase).cos().abs();
        let rgba =
            colors::CONFETTI[index % colors::CONFETTI.len()].scale_alpha(4.0 - 4.0 * progress);
        canvas.fill_rect(Rect::from_centre((x, y), canvas.px(7.0), height), 0.0, rgba);
    }
}
