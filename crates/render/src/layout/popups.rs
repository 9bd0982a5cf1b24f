//! Draws the pop-ups: points, script messages and the countdown. None is drawn over a tile.

use super::canvas::{Align, Canvas, TextStyle};
use super::cell_transform::CellTransform;
use super::colors;
use crate::raster::Rect;
use crate::view::{EffectKind, GameView, PlayfieldView, format_integer};

/// The height that pop-ups need, in layout units.
pub(super) const MIN_HEIGHT: f32 = 104.0;
/// The preferred and the minimum number of field rows for a headline.
const HEADLINE_ROWS: f32 = 5.0;
const MIN_HEADLINE_ROWS: i32 = 3;
/// A longer message is drawn in a smaller font.
const MAX_LARGE_TEXT_CHARS: usize = 24;

/// Returns the lowest row and the row count of the tallest empty band, if it is tall enough for a headline.
fn find_free_rows(playfield: &PlayfieldView) -> Option<(i32, i32)> {
    let tiles = [
        &playfield.tiles,
        &playfield.ghost,
        &playfield.outline,
        &playfield.clearing.0,
    ];
    let mut occupied_rows: Vec<i32> = (tiles.into_iter().flatten().map(|tile| tile.y))
        .chain(playfield.hint_cells.iter().map(|(_, y)| *y))
        .chain(playfield.planned_cells.iter().flatten().map(|(_, y)| *y))
        .filter(|y| *y <= playfield.height)
        .chain([0, playfield.height + 1])
        .collect();
    occupied_rows.sort_unstable();
    let bands = occupied_rows.windows(2);
    bands
        .map(|pair| (pair[0] + 1, pair[1] - pair[0] - 1))
        .max_by_key(|(_, count)| *count)
        .filter(|(_, count)| *count >= MIN_HEADLINE_ROWS)
}

/// Returns the rectangle of the tallest empty band of rows, if it is tall enough for a headline.
pub(super) fn find_free_band(playfield: &PlayfieldView, transform: CellTransform) -> Option<Rect> {
    let (lowest_row, count) = find_free_rows(playfield)?;
    let (_, y) = transform.to_pixels(1.0, lowest_row as f32 + (count - 1) as f32 / 2.0);
    Some(Rect::from_centre(
        (transform.rect.centre().0, y),
        transform.rect.width,
        count as f32 * transform.tile_size,
    ))
}

/// Draws the countdown or the win label in large text in the empty rows of the field, if there are enough.
pub(super) fn draw_headline(
    canvas: &mut Canvas<'_>,
    game_view: &GameView,
    transform: CellTransform,
) {
    let (text, color) = match (&game_view.countdown, game_view.win_label) {
        (Some(count), _) => (count.as_str(), colors::TEXT),
        (None, Some(win_label)) => (win_label, colors::GOLD),
        (None, None) => return,
    };
    let Some(band) = find_free_band(&game_view.playfield, transform) else {
        return;
    };
    let height = band.height.min(HEADLINE_ROWS * transform.tile_size);
    let rect = Rect::from_centre(band.centre(), band.width * 0.8, height);
    let style = TextStyle::bold(height * 0.85 / canvas.scale, color).with_align(Align::Centre);
    canvas.draw_text_line(text, rect, style);
}

/// Returns the text and style of each pop-up, from top to bottom.
fn collect_lines(game_view: &GameView) -> Vec<(String, TextStyle)> {
    let mut lines = Vec::new();
    if let Some(count) = &game_view.countdown
        && find_free_rows(&game_view.playfield).is_none()
    {
        lines.push((count.clone(), TextStyle::bold(72.0, colors::TEXT)));
    }
    for (text, opacity) in &game_view.messages {
        let is_short = text.chars().count() <= MAX_LARGE_TEXT_CHARS;
        let size = if is_short { 21.0 } else { 16.0 };
        lines.push((
            text.clone(),
            TextStyle::bold(size, colors::TEXT.scale_alpha(*opacity)),
        ));
    }
    for effect in &game_view.effects {
        if let EffectKind::Points(points) = effect.kind {
            let color = colors::GOLD.scale_alpha(5.0 - 5.0 * effect.progress());
            lines.push((
                format!("+{}", format_integer(points)),
                TextStyle::bold(26.0, color),
            ));
        }
    }
    lines
}

/// The area for pop-ups beside the field.
pub(super) struct PopupArea {
    pub normal: Rect,
    /// The area to use if the pop-ups are more than twice as tall as `normal`.
    pub expanded: Rect,
    /// Whether no panel is drawn in `normal`.
    pub is_unoccupied: bool,
}

pub(super) fn draw(canvas: &mut Canvas<'_>, game_view: &GameView, area: PopupArea) {
    let PopupArea {
        normal,
        expanded,
        is_unoccupied,
    } = area;
    let lines = collect_lines(game_view);
    if lines.is_empty() {
        return;
    }
    let draw_lines = |canvas: &mut Canvas<'_>| {
        let padding = canvas.px(6.0);
        let mut y = padding;
        for (text, style) in &lines {
            let style = style.with_align(Align::Centre);
            y += canvas.draw_wrapped_text(text, (padding, y), normal.width - 2.0 * padding, style);
        }
        y + padding
    };
    let needs_expansion = canvas.record(draw_lines).1 > normal.height * 2.0;
    let area = if needs_expansion { expanded } else { normal };
    let (items, height) = canvas.record_to_fit(area.height, draw_lines);
    let y = normal.y.min(area.bottom() - height);
    if needs_expansion || !is_unoccupied || game_view.needs_text_background() {
        let background = Rect::from_corners((normal.x, y), (normal.right(), normal.bottom()));
        canvas.draw_card(
            if is_unoccupied {
                Rect {
                    height,
                    ..background
                }
            } else {
                background
            },
            10.0,
            canvas.panel_color,
            colors::BORDER,
        );
    }
    canvas.append_at(items, normal.x, y);
}

/// Draws the pop-ups side by side in `strip`, for layouts that have no pop-up area.
pub(super) fn draw_in_strip(canvas: &mut Canvas<'_>, game_view: &GameView, strip: Rect) {
    let texts: Vec<String> = collect_lines(game_view)
        .into_iter()
        .map(|(text, _)| text)
        .collect();
    if texts.is_empty() {
        return;
    }
    let text = texts.join(" · ");
    let style = TextStyle::bold(17.0, colors::GOLD).with_align(Align::Centre);
    let (items, height) = canvas.record_to_fit(strip.height, |canvas| {
        canvas.draw_wrapped_text(&text, (0.0, 0.0), strip.width, style)
    });
    if game_view.needs_text_background() {
        canvas.fill_rect(strip, canvas.px(10.0), canvas.panel_color);
    }
    canvas.append_at(items, strip.x, strip.centre().1 - height / 2.0);
}
