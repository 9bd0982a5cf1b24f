//! Lays out the bottom of the window: key hints, a short toast, the seek bar and the error banner.

use super::canvas::{Align, Canvas, TextStyle};
use super::{HitTarget, colors, text_blocks, toast};

use crate::raster::Rect;
use crate::view::{KeyHint, SeekBar, TextBlock, View};

/// Draws the footer. Returns the area above it, and whether the view's toast was drawn in it.
pub(super) fn draw(canvas: &mut Canvas<'_>, view: &View, bounds: Rect) -> (Rect, bool) {
    let margin = canvas.px(18.0);
    let height = canvas.px(40.0);
    let mut strip = Rect::new(
        margin,
        bounds.bottom() - height,
        bounds.width - 2.0 * margin,
        height,
    );
    let last_line = strip;
    if let Some(seek_bar) = &view.seek_bar {
        strip = Rect {
            y: strip.y - canvas.px(30.0),
            height: canvas.px(30.0),
            ..strip
        };
        draw_seek_bar(canvas, seek_bar, strip);
    }
    let area = last_line.inset(canvas.px(4.0));
    let short_toast = view
        .toast
        .as_ref()
        .filter(|toast| toast::fits_in(canvas, toast, area));
    match short_toast {
        Some(toast) => _ = toast::draw(canvas, toast, &[area]),
        None => draw_hints(canvas, &view.hints, last_line),
    }
    let remaining_area = Rect {
        height: strip.y,
        ..bounds
    };
    (remaining_area, short_toast.is_some())
}

fn draw_hints(canvas: &mut Canvas<'_>, hints: &[KeyHint], strip: Rect) {
    let (items, width) = canvas.record_to_fit(strip.width, |canvas| {
        let gap = canvas.px(20.0);
        let mut x = 0.0;
        for (index, hint) in hints.iter().enumerate() {
            let start = x;
            x += canvas.draw_keycaps(&hint.format_keycaps(), x, strip.centre().1) + canvas.px(7.0);
            let width = canvas.measure_width(&hint.label, TextStyle::SMALL);
            canvas.draw_text_line(&hint.label, Rect { x, width, ..strip }, TextStyle::SMALL);
            canvas.add_hit_target(
                Rect {
                    x: start,
                    width: x + width - start,
                    ..strip
                },
                HitTarget::Hint(index),
            );
            x += width + gap;
        }
        x - gap
    });
    canvas.append_at(items, strip.centre().0 - width / 2.0, 0.0);
}

fn draw_seek_bar(canvas: &mut Canvas<'_>, seek_bar: &SeekBar, strip: Rect) {
    let state_width = canvas.px(84.0);
    let time_width = canvas.px(136.0);
    let gap = canvas.px(16.0);
    canvas.draw_text_line(
        &seek_bar.state,
        Rect {
            width: state_width,
            ..strip
        },
        TextStyle::bold(15.0, colors::TEXT),
    );
    let time_rect = Rect {
        x: strip.right() - time_width,
        width: time_width,
        ..strip
    };
    canvas.draw_text_line(
        &seek_bar.time,
        time_rect,
        TextStyle::SMALL.with_align(Align::Right),
    );
    let width = (strip.width - state_width - time_width - 2.0 * gap).max(1.0);
    let hit_rect = Rect {
        x: strip.x + state_width + gap,
        width,
        ..strip
    };
    let track = Rect::from_centre(hit_rect.centre(), width, canvas.px(6.0));
    let filled_track = Rect {
        width: width * seek_bar.progress,
        ..track
    };
    canvas.fill_rect(track, track.height, colors::RAISED);
    canvas.fill_rect(filled_track, track.height, colors::ACCENT);
    canvas.fill_rect(
        Rect::from_centre((filled_track.right(), track.centre().1), gap, gap),
        gap,
        colors::TEXT,
    );
    canvas.add_hit_target(hit_rect, HitTarget::SeekBar);
}

/// Draws `banner` at the bottom of `area`, and returns the area that remains above it.
pub(super) fn draw_banner(canvas: &mut Canvas<'_>, banner: &[TextBlock], area: Rect) -> Rect {
    if banner.is_empty() {
        return area;
    }
    let padding = canvas.px(12.0);
    let width = (area.width - 3.0 * padding).min(canvas.px(900.0));
    let (items, height) = canvas.record_to_fit(area.height * 0.35, |canvas| {
        text_blocks::draw(canvas, banner, width - 3.0 * padding)
    });
    let height = height + 2.0 * padding;
    let rect = Rect::new(
        area.centre().0 - width / 2.0,
        area.bottom() - height,
        width,
        height,
    );
    canvas.draw_card(rect, 10.0, colors::CARD, colors::ERROR);
    canvas.append_at(items, rect.x + 1.5 * padding, rect.y + padding);
    Rect {
        height: (rect.y - padding / 2.0).max(0.0),
        ..area
    }
}
