//! Draws the sections of the side panels: title, hold, next queue, statistics, script panels and keys.

use super::canvas::{Align, Canvas, DisplayItem, TextStyle};
use super::cell_transform::CellTransform;
use super::{colors, queue, script_shapes};
use crate::raster::{Rect, Rgba};
use crate::view::{GameView, Gauge, KeyHint, PiecePreview};

/// Draws one section of a panel at the origin in the given width, and returns its height.
pub(super) type Section = fn(&mut Canvas<'_>, &GameView, f32) -> f32;

/// Stacks `sections` from the origin down, scaled to fit `height`. Returns the display items and their height.
pub(super) fn lay_out(
    canvas: &mut Canvas<'_>,
    game_view: &GameView,
    sections: &[Section],
    width: f32,
    height: f32,
) -> (Vec<DisplayItem>, f32) {
    canvas.record_to_fit(height, |canvas| {
        canvas.draw_stacked(9.0, sections, |canvas, section| {
            section(canvas, game_view, width)
        })
    })
}

fn get_accent_color(game_view: &GameView) -> Rgba {
    game_view
        .playfield
        .accent
        .map_or(colors::ACCENT, Rgba::from_color)
}

pub(super) fn draw_title(canvas: &mut Canvas<'_>, game_view: &GameView, width: f32) -> f32 {
    if !game_view.needs_text_background() {
        return draw_heading(canvas, game_view, width);
    }
    let padding = canvas.px(10.0);
    let (items, height) = canvas
        .record(|canvas| draw_heading(canvas, game_view, width - 2.0 * padding) + 1.5 * padding);
    canvas.fill_rect(
        Rect::new(0.0, 0.0, width, height),
        padding,
        canvas.panel_color,
    );
    canvas.append_at(items, padding, padding);
    height
}

fn draw_heading(canvas: &mut Canvas<'_>, game_view: &GameView, width: f32) -> f32 {
    let y = canvas.draw_wrapped_text(
        "luamino",
        (0.0, 0.0),
        width,
        TextStyle::LABEL.with_color(get_accent_color(game_view)),
    );
    if let Some(badge) = &game_view.badge {
        let style = TextStyle::bold(13.0, colors::GOLD).with_align(Align::Centre);
        let badge_width = (canvas.measure_width(badge, style) + canvas.px(16.0)).min(width * 0.62);
        let rect = Rect::new(
            width - badge_width,
            -canvas.px(1.0),
            badge_width,
            y + canvas.px(2.0),
        );
        canvas.fill_rect(rect, rect.height, colors::RAISED);
        canvas.draw_text_line(badge, rect, style);
    }
    let is_long =
        canvas.measure_width(&game_view.title, TextStyle::bold(28.0, colors::TEXT)) > width;
    let style = TextStyle::bold(if is_long { 19.0 } else { 28.0 }, colors::TEXT);
    y + canvas.draw_wrapped_text(&game_view.title, (0.0, y), width, style) + canvas.px(4.0)
}

pub(super) fn draw_hold(canvas: &mut Canvas<'_>, game_view: &GameView, width: f32) -> f32 {
    game_view.hold.as_ref().map_or(0.0, |held| {
        draw_preview(canvas, held, game_view.piece_bounds, width)
    })
}

pub(super) fn draw_next(canvas: &mut Canvas<'_>, game_view: &GameView, width: f32) -> f32 {
    game_view.next.as_ref().map_or(0.0, |queue| {
        draw_preview(canvas, queue, game_view.piece_bounds, width)
    })
}

/// Draws a box with a caption, and returns its height. `draw_contents` receives the inner width.
fn draw_card(
    canvas: &mut Canvas<'_>,
    caption: &str,
    width: f32,
    draw_contents: impl FnOnce(&mut Canvas<'_>, f32) -> f32,
) -> f32 {
    let padding = canvas.px(12.0).min((width * 0.08).round());
    let top = canvas.px(9.0);
    let inner_width = width - 2.0 * padding;
    let (caption_items, caption_height) = canvas.record(|canvas| {
        canvas.draw_wrapped_text(caption, (padding, top), inner_width, TextStyle::LABEL) + top
    });
    let (contents, contents_height) = canvas.record(|canvas| draw_contents(canvas, inner_width));
    let height = caption_height + contents_height + canvas.px(7.0);
    canvas.fill_rect(
        Rect::new(0.0, 0.0, width, height),
        canvas.px(10.0),
        canvas.panel_color,
    );
    canvas.append_at(caption_items, 0.0, 0.0);
    canvas.append_at(contents, padding, caption_height);
    height
}

fn draw_preview(
    canvas: &mut Canvas<'_>,
    preview: &PiecePreview,
    piece_bounds: (i32, i32),
    width: f32,
) -> f32 {
    draw_card(canvas, &preview.caption, width, |canvas, inner_width| {
        queue::draw(canvas, &preview.pieces, piece_bounds, inner_width)
    })
}

pub(super) fn draw_stats(canvas: &mut Canvas<'_>, game_view: &GameView, width: f32) -> f32 {
    draw_filtered_stats(canvas, game_view, width, |_| true)
}

/// Draws only the statistics that are not text, for a panel with little space.
pub(super) fn draw_numeric_stats(canvas: &mut Canvas<'_>, game_view: &GameView, width: f32) -> f32 {
    draw_filtered_stats(canvas, game_view, width, |gauge| {
        !matches!(gauge, Gauge::Text(_))
    })
}

fn draw_filtered_stats(
    canvas: &mut Canvas<'_>,
    game_view: &GameView,
    width: f32,
    is_shown: fn(&Gauge) -> bool,
) -> f32 {
    let first_number_index = game_view
        .stats
        .iter()
        .position(|stat| matches!(stat.gauge, Gauge::Number(_)));
    let shown = (game_view.stats.iter().enumerate()).filter(|(_, stat)| is_shown(&stat.gauge));
    canvas.draw_stacked(9.0, shown, |canvas, (index, stat)| {
        draw_card(canvas, &stat.label, width, |canvas, inner_width| {
            let area = Rect::new(0.0, 0.0, inner_width, 0.0);
            draw_gauge(
                canvas,
                &stat.gauge,
                area,
                first_number_index == Some(index),
                get_accent_color(game_view),
            )
        })
    })
}

fn draw_gauge(
    canvas: &mut Canvas<'_>,
    gauge: &Gauge,
    area: Rect,
    is_primary: bool,
    accent: Rgba,
) -> f32 {
    let draw_number = |canvas: &mut Canvas<'_>, text: &str, size: f32| {
        let height = canvas.px(size * 1.25);
        canvas.draw_text_line(
            text,
            Rect { height, ..area },
            TextStyle::bold(size, colors::TEXT),
        );
        height
    };
    match gauge {
        Gauge::Number(text) => draw_number(canvas, text, if is_primary { 32.0 } else { 24.0 }),
        Gauge::Text(text) => {
            canvas.draw_wrapped_text(
                text,
                (area.x, area.y + canvas.px(2.0)),
                area.width,
                TextStyle::BODY,
            ) + canvas.px(5.0)
        }
        Gauge::Bar { fraction, caption } => {
            let above = draw_number(canvas, caption, 20.0) + canvas.px(3.0);
            let thickness = canvas.px(8.0);
            let track = Rect {
                y: area.y + above,
                height: thickness,
                ..area
            };
            canvas.fill_rect(track, thickness, colors::PLAYFIELD);
            canvas.fill_rect(
                Rect {
                    width: track.width * fraction,
                    ..track
                },
                thickness,
                accent,
            );
            above + thickness + canvas.px(6.0)
        }
        Gauge::Pips { filled, total } => {
            // The number is drawn before the pips, so that the player need not count them.
            let height = draw_number(canvas, &filled.to_string(), 24.0);
            let indent = canvas.px(if *total > 9 { 38.0 } else { 26.0 });
            let column_count = (*total).min(10);
            let line_count = total.div_ceil(10);
            let pitch = ((area.width - indent) / column_count.max(1) as f32)
                .min(canvas.px(19.0))
                .floor();
            let top = area.y + (height - pitch * line_count as f32) / 2.0;
            for pip in 0..*total {
                let x = area.x + indent + pitch * (pip % 10) as f32;
                let y = top + pitch * (pip / 10) as f32;
                let rect =
                    Rect::new(x.round(), y.round(), pitch, pitch).inset((pitch * 0.14).round());
                canvas.fill_rect(
                    rect,
                    pitch,
                    if pip < *filled {
                        colors::GOLD
                    } else {
                        colors::PLAYFIELD
                    },
                );
            }
            height
        }
    }
}

pub(super) fn draw_script_panels(canvas: &mut Canvas<'_>, game_view: &GameView, width: f32) -> f32 {
    canvas.draw_stacked(9.0, &game_view.script_panels, |canvas, panel| {
        draw_card(canvas, &panel.label, width, |canvas, inner_width| {
            let max_tile_size = canvas.px(28.0).min(canvas.px(280.0) / panel.height);
            let tile_size = (inner_width / panel.width)
                .min(max_tile_size)
                .floor()
                .max(1.0);
            let margin = canvas.px(4.0);
            let rect = Rect::new(
                0.0,
                margin,
                tile_size * panel.width,
                tile_size * panel.height,
            );
            for is_under in [true, false] {
                script_shapes::draw(
                    canvas,
                    &panel.shapes,
                    CellTransform::new(panel.width, rect),
                    is_under,
                );
            }
            rect.bottom() + margin
        })
    })
}

pub(super) fn draw_keys(canvas: &mut Canvas<'_>, game_view: &GameView, width: f32) -> f32 {
    if game_view.keys.is_empty() {
        return 0.0;
    }
    let style = TextStyle::SMALL.with_color(colors::TEXT);
    draw_card(
        canvas,
        game_view.keys_caption,
        width,
        |canvas, inner_width| draw_key_list(canvas, &game_view.keys, inner_width, style),
    )
}

/// Draws each hint's label on the left and its keys on the right, and returns the height.
pub(super) fn draw_key_list(
    canvas: &mut Canvas<'_>,
    hints: &[KeyHint],
    width: f32,
    style: TextStyle,
) -> f32 {
    let pitch = canvas.px(29.0);
    let mut y = 0.0;
    for hint in hints {
        let all_keycaps = hint.format_keycaps();
        let mut visible_keycaps = &all_keycaps[..];
        let (keycaps, keycaps_width) = loop {
            let (keycaps, keycaps_width) =
                canvas.record(|canvas| canvas.draw_keycaps(visible_keycaps, 0.0, 0.0));
            match visible_keycaps {
                [fewer @ .., _] if keycaps_width > width * 0.6 && !fewer.is_empty() => {
                    visible_keycaps = fewer
                }
                _ => break (keycaps, keycaps_width),
            }
        };
        let margin = (pitch - canvas.line_height(style)) / 2.0;
        let label_width = (width - keycaps_width - canvas.px(6.0)).max(1.0);
        // A label that nearly fits is more readable when scaled down than when wrapped.
        let height = if canvas.measure_width(&hint.label, style) * 0.75 <= label_width {
            canvas.draw_text_line(&hint.label, Rect::new(0.0, y, label_width, pitch), style);
            pitch
        } else {
            canvas.draw_wrapped_text(&hint.label, (0.0, y + margin), label_width, style)
                + 2.0 * margin
        };
        canvas.append_at(keycaps, width - keycaps_width, y + height / 2.0);
        y += height.max(pitch);
    }
    y
}
