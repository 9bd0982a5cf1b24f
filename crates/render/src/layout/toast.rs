//! Draws a toast (a temporary notification) in a box that does not overlap the field.

use super::canvas::{Align, Canvas, TextStyle};
use super::colors;
use crate::raster::Rect;
use crate::view::Toast;

/// A toast fits an area if it does so at this fraction of its normal scale.
const MIN_SCALE: f32 = 0.85;

/// Draws `toast` centred in `max_width`, from the origin down, and returns its height.
fn draw_card(canvas: &mut Canvas<'_>, toast: &Toast, max_width: f32) -> f32 {
    let color = if toast.is_error {
        colors::ERROR
    } else {
        colors::ACCENT
    };
    let style = TextStyle::regular(15.0, color).with_align(Align::Centre);
    let padding = canvas.px(5.0);
    let width = (canvas.measure_width(&toast.text, style) + 4.0 * padding).min(max_width);
    let x = ((max_width - width) / 2.0).round();
    let (items, height) = canvas.record(|canvas| {
        canvas.draw_wrapped_text(
            &toast.text,
            (x + 2.0 * padding, padding),
            width - 4.0 * padding,
            style,
        )
    });
    let rect = Rect::new(x, 0.0, width, height + 2.0 * padding);
    canvas.draw_card(rect, 12.0, colors::CARD, color.lerp(colors::CARD, 0.5));
    canvas.append_at(items, 0.0, 0.0);
    rect.height
}

pub(super) fn fits_in(canvas: &mut Canvas<'_>, toast: &Toast, area: Rect) -> bool {
    let original_scale = canvas.scale;
    canvas.scale *= MIN_SCALE;
    let (_, height) = canvas.record(|canvas| draw_card(canvas, toast, area.width));
    canvas.scale = original_scale;
    height <= area.height
}

/// Draws `toast` at the bottom of the first of `areas` that it fits, or else scaled down into the largest.
/// Returns its height.
pub(super) fn draw(canvas: &mut Canvas<'_>, toast: &Toast, areas: &[Rect]) -> f32 {
    let compute_size = |area: &Rect| area.width * area.height;
    let largest =
        (areas.iter()).max_by(|left, right| compute_size(left).total_cmp(&compute_size(right)));
    let fitting = areas.iter().find(|area| fits_in(canvas, toast, **area));
    let Some(area) = fitting.or(largest) else {
        return 0.0;
    };
    let (items, height) =
        canvas.record_to_fit(area.height, |canvas| draw_card(canvas, toast, area.width));
    let y = area.bottom() - height;
    canvas.erase_text(Rect { y, height, ..*area });
    canvas.append_at(items, area.x, y);
    height
}

/// Draws `toast` at the bottom of `content_area`, and returns the height by which that area must shrink.
pub(super) fn draw_under(canvas: &mut Canvas<'_>, toast: &Toast, content_area: Rect) -> f32 {
    let height = content_area.height * 0.3;
    let bottom_area = Rect {
        y: content_area.bottom() - height,
        height,
        ..content_area
    };
    let margin = canvas.px(6.0);
    draw(canvas, toast, &[bottom_area.inset(margin)]) + margin
}
