//! A layout assertion for the tests of any crate that builds views.

use super::canvas::DisplayItem;
use super::colors;
use super::renderer::lay_out;
use crate::raster::{GlyphCache, Rect};
use crate::view::View;

const SIZES: [(u32, u32); 5] = [
    (800, 720),
    (400, 360),
    (400, 900),
    (1366, 700),
    (3840, 2160),
];

/// Panics if, at any of five window sizes, text or a tile is outside the window or two texts overlap.
pub fn assert_fits(view: &View) {
    let mut glyph_cache = GlyphCache::default();
    for (width, height) in SIZES {
        let bounds = Rect::new(0.0, 0.0, width as f32, height as f32);
        let mut texts: Vec<(Rect, String)> = Vec::new();
        for item in lay_out(&mut glyph_cache, view, bounds) {
            let (rect, text) = match item {
                DisplayItem::Text(rect, text, ..) if !text.is_empty() => (rect, text),
                DisplayItem::Tile(rect, ..) => (rect, String::new()),
                DisplayItem::Fill(_, _, colors::SCRIM) => {
                    texts.clear();
                    continue;
                }
                _ => continue,
            };
            let inner = Rect::from_centre(rect.centre(), rect.width - 1.0, rect.height * 0.6);
            let corners = [(inner.x, inner.y), (inner.right(), inner.bottom())];
            assert!(
                corners.iter().all(|corner| bounds.contains(*corner)),
                "{text:?} at {rect:?} in {bounds:?}"
            );
            if text.chars().count() > 1 {
                let overlapped = texts.iter().find(|(other, _)| other.intersects(inner));
                assert_eq!(overlapped, None, "{text:?} at {rect:?} in {bounds:?}");
                texts.push((inner, text));
            }
        }
    }
}
