//! The fonts, colours and label formatting that the charts of `sim --plot` share.

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, RGBColor, SVGBackend};

use super::results::{format_number, sanitize_line};

pub(super) const FONT: &str = "sans-serif";
const MAX_LABEL_LENGTH: usize = 48;
/// Colours from the Okabe-Ito palette, which suits colour-blind readers.
pub(super) const COLORS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

pub(super) type SvgArea<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type DrawResult = Result<(), Box<dyn std::error::Error>>;

/// Shortens `name` by removing its start, because the end of a path is the most informative part.
pub(super) fn truncate_label(name: &str) -> String {
    let name = sanitize_line(name);
    match name.char_indices().rev().nth(MAX_LABEL_LENGTH) {
        Some((start, _)) => format!("…{}", &name[start..]),
        None => name,
    }
}

/// Blends a colour with white, because some SVG viewers ignore opacity. A `strength` of 1 leaves it unchanged.
pub(super) fn tint(RGBColor(red, green, blue): RGBColor, strength: f64) -> RGBColor {
    let blend_with_white = |channel: u8| 255 - (f64::from(255 - channel) * strength) as u8;
    RGBColor(
        blend_with_white(red),
        blend_with_white(green),
        blend_with_white(blue),
    )
}

pub(super) fn format_axis_label(value: f64) -> String {
    match value.abs() {
        1e12.. => format!("{value:.1e}"),
        1e6.. => format!(
            "{}M",
            format_number(value / 1e6, usize::from(value % 1e6 != 0.0))
        ),
        _ => format_number(value, 0),
    }
}
