//! Measures text, and rasterises and caches glyphs. The font is Inter, with Unifont as the fallback.

use std::ops::Range;

use ab_glyph::{Font, FontRef, VariableFont, point};
use tiny_skia::{FillRule, LineCap, Mask, PathBuilder, Stroke, Transform};

use super::fallback_font::get_fallback_glyph;
use super::{Cache, Frame, Rgba};

/// Each glyph is rasterised at this many horizontal offsets within a pixel, which spaces small text evenly.
const SUBPIXEL_POSITIONS: f32 = 3.0;
/// The cache is cleared when it exceeds this size, because resizing a window uses many font sizes.
const MAX_CACHED_BYTES: usize = 8 << 20;
/// Unifont's pixels per em, and how many of them are above the baseline.
const UNIFONT_EM: f32 = 16.0;
const UNIFONT_ASCENT: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Weight {
    Regular,
    Bold,
}

/// A size and weight of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FontStyle {
    /// The font size in pixels per em.
    size: u16,
    weight: Weight,
}

impl FontStyle {
    pub(crate) fn new(size: f32, weight: Weight) -> Self {
        Self {
            size: size.round().max(1.0) as u16,
            weight,
        }
    }

    pub(crate) fn size(self) -> f32 {
        self.size.into()
    }

    pub(crate) fn line_height(self) -> f32 {
        (self.size() * 1.32).round()
    }
}

#[derive(Default)]
struct Glyph {
    /// The offset from the glyph's origin on the baseline to the top left of `mask`.
    offset: (i32, i32),
    width: usize,
    mask: Vec<u8>,
}

pub(crate) struct GlyphCache {
    /// The font faces, indexed by [`Weight`].
    faces: [FontRef<'static>; 2],
    /// The advance widths in ems.
    advances: Cache<(char, Weight), f32>,
    glyphs: Cache<(char, FontStyle, u8), Glyph>,
    cached_bytes: usize,
}

impl Default for GlyphCache {
    fn default() -> Self {
        let faces = [450.0, 700.0].map(|weight| {
            let face = FontRef::try_from_slice(damascene_fonts_inter::INTER_VARIABLE);
            let mut face = face.expect("the built-in font is valid");
            face.set_variation(b"wght", weight);
            face
        });
        Self {
            faces,
            advances: Cache::default(),
            glyphs: Cache::default(),
            cached_bytes: 0,
        }
    }
}

impl GlyphCache {
    pub(super) fn get_advance(&mut self, character: char, style: FontStyle) -> f32 {
        let face = &self.faces[style.weight as usize];
        let ems = self
            .advances
            .entry((character, style.weight))
            .or_insert_with(|| match find_fallback_glyph(face, character) {
                Some(bitmap) => find_occupied_columns(character, &bitmap).len() as f32 / UNIFONT_EM,
                None => face.h_advance_unscaled(face.glyph_id(character)) / get_units_per_em(face),
            });
        *ems * style.size()
    }

    /// Returns the width that `character` takes in a line. Large bold digits all have the same width, so that
    /// changing numbers do not shift.
    pub(super) fn get_advance_width(&mut self, character: char, style: FontStyle) -> f32 {
        let is_tabular_digit =
            character.is_ascii_digit() && style.weight == Weight::Bold && style.size > 19;
        if is_tabular_digit {
            self.get_advance('0', style) * 0.95
        } else {
            self.get_advance(character, style)
        }
    }

    pub(crate) fn measure_width(&mut self, text: &str, style: FontStyle) -> f32 {
        text.chars()
            .map(|character| self.get_advance_width(character, style))
            .sum()
    }

    /// Draws one line of `text` with its top left corner at `(x, top)`.
    pub(crate) fn draw_text(
        &mut self,
        frame: &mut Frame,
        text: &str,
        (mut x, top): (f32, f32),
        style: FontStyle,
        color: Rgba,
    ) {
        if self.cached_bytes > MAX_CACHED_BYTES {
            self.glyphs = Cache::default();
            self.cached_bytes = 0;
        }
        // Capitals are 0.73 em high, and are centred in the line.
        let baseline = (top + style.line_height() / 2.0 + style.size() * 0.365).round() as i32;
        for character in text.chars() {
            let advance_width = self.get_advance_width(character, style);
            let left = x + (advance_width - self.get_advance(character, style)) / 2.0;
            let subpixel_index = ((left - left.floor()) * SUBPIXEL_POSITIONS) as u8;
            let glyph = self
                .glyphs
                .entry((character, style, subpixel_index))
                .or_insert_with(|| {
                    let face = &self.faces[style.weight as usize];
                    let glyph = match find_fallback_glyph(face, character) {
                        Some(bitmap) => rasterise_bitmap(
                            &bitmap,
                            find_occupied_columns(character, &bitmap),
                            style,
                        ),
                        None => rasterise_outline(
                            face,
                            character,
                            style,
                            f32::from(subpixel_index) / SUBPIXEL_POSITIONS,
                        ),
                    };
                    self.cached_bytes += glyph.as_ref().map_or(0, |glyph| glyph.mask.len()) + 64;
                    glyph.unwrap_or_default()
                });
            let position = (
                left.floor() as i32 + glyph.offset.0,
                baseline + glyph.offset.1,
            );
            frame.blend_mask(position, glyph.width, &glyph.mask, color);
            x += advance_width;
        }
    }
}

/// Returns whether Inter or the fallback font has a glyph for `character`.
pub fn has_glyph(character: char) -> bool {
    get_fallback_glyph(character).is_some()
        || GlyphCache::default().faces[0].glyph_id(character).0 != 0
}

fn find_fallback_glyph(face: &FontRef<'_>, character: char) -> Option<unifont::Glyph> {
    // Line wrapping measures newlines, which must not make a browser download the fallback font.
    (face.glyph_id(character).0 == 0 && character != '\n').then(|| get_fallback_glyph(character))?
}

fn get_units_per_em(face: &FontRef<'_>) -> f32 {
    face.units_per_em().expect("the built-in font is valid")
}

/// Returns the bitmap columns that `character` occupies. Kana have wide empty margins, which are trimmed.
fn find_occupied_columns(character: char, bitmap: &unifont::Glyph) -> Range<i32> {
    let all_columns = 0..bitmap.get_width() as i32;
    let mut set_columns = all_columns
        .clone()
        .filter(|x| (0..16).any(|y| bitmap.get_pixel(*x as usize, y)));
    match (character, set_columns.next(), set_columns.next_back()) {
        ('ぁ'..='ヿ', Some(first), Some(last)) => {
            (first - 1).max(0)..(last + 3).min(all_columns.end)
        }
        _ => all_columns,
    }
}

fn rasterise_outline(
    face: &FontRef<'_>,
    character: char,
    style: FontStyle,
    shift: f32,
) -> Option<Glyph> {
    let scale = style.size() * face.height_unscaled() / get_units_per_em(face);
    let positioned_glyph = face
        .glyph_id(character)
        .with_scale_and_position(scale, point(shift, 0.0));
    let outline = face.outline_glyph(positioned_glyph)?;
    let bounds = outline.px_bounds();
    let width = bounds.width() as usize;
    let mut mask = vec![0; width * bounds.height() as usize];
    outline.draw(|x, y, coverage| {
        mask[y as usize * width + x as usize] = apply_gamma(coverage);
    });
    Some(Glyph {
        offset: (bounds.min.x as i32, bounds.min.y as i32),
        width,
        mask,
    })
}

/// Raises `coverage` to compensate for blending without gamma, which makes light text on dark look thin.
fn apply_gamma(coverage: f32) -> u8 {
    (coverage.clamp(0.0, 1.0).powf(0.8) * 255.0) as u8
}

/// Rasterises a Unifont bitmap by joining its pixels with round strokes, so that it scales to any size and weight.
fn rasterise_bitmap(
    bitmap: &unifont::Glyph,
    occupied_columns: Range<i32>,
    style: FontStyle,
) -> Option<Glyph> {
    let columns = bitmap.get_width() as i32;
    let is_set = |x: i32, y: i32| {
        (0..columns).contains(&x)
            && (0..16).contains(&y)
            && bitmap.get_pixel(x as usize, y as usize)
    };
    let mut strokes = PathBuilder::new();
    for (x, y) in (0..16).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        for (dx, dy) in [(0, 0), (1, 0), (0, 1), (1, 1), (-1, 1)] {
            let cuts_corner = dx * dy != 0 && (is_set(x + dx, y) || is_set(x, y + dy));
            if is_set(x, y) && is_set(x + dx, y + dy) && !cuts_corner {
                strokes.move_to(x as f32 + 0.5, y as f32 + 0.5);
                strokes.line_to((x + dx) as f32 + 0.501, (y + dy) as f32 + 0.5);
            }
        }
    }
    let scale = style.size() / UNIFONT_EM;
    let width = if style.weight == Weight::Bold && style.size > 17 {
        1.5
    } else {
        1.15
    };
    let stroke = Stroke {
        width,
        line_cap: LineCap::Round,
        ..Stroke::default()
    };
    let shape = strokes.finish()?.stroke(&stroke, scale)?;
    let side = u32::from(style.size) + 2;
    let mut mask = Mask::new(side, side)?;
    let transform = Transform::from_scale(scale, scale).post_translate(1.0, 1.0);
    mask.fill_path(&shape, FillRule::Winding, true, transform);
    Some(Glyph {
        offset: (
            -1 - (occupied_columns.start as f32 * scale).round() as i32,
            -1 - (UNIFONT_ASCENT * scale).round() as i32,
        ),
        width: side as usize,
        mask: mask
            .data()
            .iter()
            .map(|coverage| apply_gamma(f32::from(*coverage) / 255.0))
            .collect(),
    })
}
