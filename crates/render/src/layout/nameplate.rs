//! Draws the nameplate above a board in a match: the player's name, wins and status.

use super::canvas::{Align, Canvas, TextStyle};
use super::colors;
use crate::raster::{Rect, Rgba};
use crate::view::SeatView;

/// The height of a nameplate in layout units.
pub(super) const HEIGHT: f32 = 46.0;

/// Draws `text` at the right end of `line`, and returns the remaining part of `line`.
fn draw_right_aligned(canvas: &mut Canvas<'_>, text: &str, line: Rect, style: TextStyle) -> Rect {
    let width = canvas.measure_width(text, style).min(line.width * 0.6);
    let text_rect = Rect {
        x: line.right() - width,
        width,
        ..line
    };
    canvas.draw_truncated_line(text, text_rect, style.with_align(Align::Right));
    Rect {
        width: (line.width - width - canvas.px(6.0)).max(1.0),
        ..line
    }
}

/// Draws the nameplate of `seat` in `rect`. `color` is also the colour of the seat's attack animations.
pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    seat: &SeatView,
    color: Rgba,
    badge: Option<&str>,
    rect: Rect,
) {
    let original_scale = canvas.scale;
    canvas.scale = rect.height / HEIGHT;
    let is_out = seat.eliminated_label.is_some();
    let color = if is_out { colors::BORDER } else { color };
    let border_color = if seat.is_local {
        color
    } else {
        canvas.panel_color
    };
    canvas.draw_card(rect, 9.0, canvas.panel_color, border_color);
    let inner = rect.inset(canvas.px(8.0));
    let stripe_width = canvas.px(4.0);
    canvas.fill_rect(
        Rect {
            width: stripe_width,
            ..inner
        },
        stripe_width,
        color,
    );

    let indent = stripe_width + canvas.px(6.0);
    let width = (inner.width - indent).max(1.0);
    let mut upper_line = Rect::new(
        inner.x + indent,
        rect.y + canvas.px(3.0),
        width,
        canvas.px(23.0),
    );
    let mut lower_line = Rect::new(upper_line.x, upper_line.bottom(), width, canvas.px(17.0));
    if let Some(wins) = seat.wins {
        let text_color = if wins > 0 {
            colors::GOLD
        } else {
            colors::MUTED
        };
        upper_line = draw_right_aligned(
            canvas,
            &format!("★{wins}"),
            upper_line,
            TextStyle::bold(16.0, text_color),
        );
    }
    let text_color = if is_out { colors::MUTED } else { colors::TEXT };
    canvas.draw_truncated_line(&seat.name, upper_line, TextStyle::bold(17.0, text_color));

    let choice = seat.choice_dialog.as_ref();
    if let Some(text) = choice.map(|_| seat.choice_time_label.as_str()).or(badge) {
        lower_line = draw_right_aligned(
            canvas,
            text,
            lower_line,
            TextStyle::bold(13.0, colors::GOLD),
        );
    }
    let (text, text_color) = match (&seat.note, choice) {
        (Some(note), _) => (note, colors::ERROR),
        (None, Some(choice)) => (&choice.title, colors::GOLD),
        (None, None) => (&seat.game_view.title, colors::MUTED),
    };
    canvas.draw_truncated_line(text, lower_line, TextStyle::regular(13.0, text_color));
    canvas.scale = original_scale;
}
