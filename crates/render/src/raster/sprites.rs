//! Rasterises tiles and scaled images once, and caches them as sprites.

use std::sync::Arc;

use luamino_engine::{Color, Connections};
use tiny_skia::{LineCap, LineJoin, Pixmap, Stroke, Transform};

use super::patterns::build_pattern_path;
use super::skins::{Skin, TileBounds, soften_color, solid_paint};
use super::{Cache, Frame, Image, Rect, Rgba};

/// The cache is cleared when it exceeds this many pixels.
const MAX_CACHED_PIXELS: usize = 16 << 20;

/// The visual properties of a tile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TileStyle {
    pub color: Color,
    pub mark: Option<char>,
    pub pattern: Option<u16>,
    /// The sides on which the tile is joined to its neighbours.
    pub connections: Connections,
    pub image: Option<Arc<Image>>,
    pub skin: Skin,
}

impl TileStyle {
    /// Returns the colour of the tile's mark and pattern.
    pub(crate) fn get_mark_color(&self, variant: TileVariant) -> Rgba {
        match variant {
            TileVariant::Solid => self
                .skin
                .get_face_color(self.color)
                .get_contrast_color()
                .scale_alpha(0.85),
            TileVariant::Outline => soften_color(self.color)
                .lerp(Rgba::WHITE, 0.3)
                .scale_alpha(0.6),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TileVariant {
    Solid,
    Outline,
}

/// Identifies a sprite. Images are referred to by id, so that the cache does not keep them alive.
#[derive(PartialEq, Eq, Hash)]
enum SpriteKey {
    Tile(
        Color,
        bool,
        Option<u16>,
        Connections,
        Option<u64>,
        TileVariant,
        Skin,
    ),
    Image(u64),
}

struct Sprite {
    pixels: Vec<[u8; 4]>,
    /// Whether some row has a translucent pixel between two opaque ones.
    has_holes: bool,
}

impl Sprite {
    fn from_pixmap(pixmap: Option<Pixmap>, width: u32) -> Self {
        let demultiplied = pixmap
            .iter()
            .flat_map(Pixmap::pixels)
            .map(|pixel| pixel.demultiply());
        let pixels: Vec<_> = demultiplied
            .map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()])
            .collect();
        let is_opaque = |pixel: &[u8; 4]| pixel[3] == u8::MAX;
        let has_holes = pixels.chunks(width.max(1) as usize).any(|row| {
            let runs = row.split(|pixel| !is_opaque(pixel));
            runs.filter(|run| !run.is_empty()).count() > 1
        });
        Self { pixels, has_holes }
    }
}

#[derive(Default)]
pub(crate) struct SpriteCache {
    sprites: Cache<(SpriteKey, u32, u32), Sprite>,
    cached_pixels: usize,
}

impl SpriteCache {
    /// Draws a tile, but not its mark, which is text.
    pub(crate) fn draw_tile(
        &mut self,
        frame: &mut Frame,
        rect: Rect,
        style: &TileStyle,
        variant: TileVariant,
        alpha: u8,
    ) {
        let image_id = style.image.as_ref().map(|image| image.id);
        let has_mark = style.mark.is_some();
        let key = SpriteKey::Tile(
            style.color,
            has_mark,
            style.pattern,
            style.connections,
            image_id,
            variant,
            style.skin,
        );
        self.draw_sprite(frame, rect, key, alpha, |side, _| {
            render_tile(style, variant, side)
        });
    }

    pub(crate) fn draw_image(&mut self, frame: &mut Frame, rect: Rect, image: &Image, alpha: u8) {
        self.draw_sprite(
            frame,
            rect,
            SpriteKey::Image(image.id),
            alpha,
            |width, height| image.scale_to_cover(width, height),
        );
    }

    fn draw_sprite(
        &mut self,
        frame: &mut Frame,
        rect: Rect,
        key: SpriteKey,
        alpha: u8,
        create_pixmap: impl FnOnce(u32, u32) -> Option<Pixmap>,
    ) {
        if self.cached_pixels > MAX_CACHED_PIXELS {
            *self = Self::default();
        }
        let [width, height] = [rect.width, rect.height].map(|side| side.round() as u32);
        let sprite = self.sprites.entry((key, width, height)).or_insert_with(|| {
            self.cached_pixels += (width * height) as usize + 16;
            Sprite::from_pixmap(create_pixmap(width, height), width)
        });
        let position = (rect.x.round() as i32, rect.y.round() as i32);
        if sprite.has_holes {
            frame.blend_image(position, width as usize, &sprite.pixels, alpha);
        } else {
            frame.blit_image(position, width as usize, &sprite.pixels, alpha);
        }
    }
}

fn render_tile(style: &TileStyle, variant: TileVariant, side: u32) -> Option<Pixmap> {
    let image = style
        .image
        .as_ref()
        .filter(|_| variant == TileVariant::Solid);
    let mut pixmap = match image {
        Some(image) => image.scale_to_cover(side, side)?,
        None => Pixmap::new(side, side)?,
    };
    let bounds = TileBounds::new(side, style.connections);
    match variant {
        TileVariant::Solid if image.is_some() => {}
        TileVariant::Solid => bounds.draw_solid(&mut pixmap, style.skin, style.color),
        TileVariant::Outline => bounds.draw_outline(&mut pixmap, style.skin, style.color),
    }
    let size = bounds.size();
    if let Some(path) = style.pattern.and_then(build_pattern_path) {
        // A mark occupies the centre, so the pattern then moves to a corner.
        let (scale, centre) = match style.mark {
            Some(_) => (size * 0.09, bounds.min + size * 0.22),
            None => (size * 0.21, bounds.min + size / 2.0),
        };
        let width = if style.pattern == Some(0) { 1.6 } else { 0.52 };
        let line_cap = LineCap::Round;
        let line_join = LineJoin::Round;
        let stroke = Stroke {
            width,
            line_cap,
            line_join,
            ..Stroke::default()
        };
        let transform = Transform::from_scale(scale, scale).post_translate(centre, centre);
        pixmap.stroke_path(
            &path,
            &solid_paint(style.get_mark_color(variant)),
            &stroke,
            transform,
            None,
        );
    }
    Some(pixmap)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn all_patterns_are_distinct() {
        let render_pattern = |index| {
            let style = TileStyle {
                color: [150; 3],
                pattern: Some(index),
                ..TileStyle::default()
            };
            render_tile(&style, TileVariant::Solid, 24).unwrap().take()
        };
        assert_eq!(
            (0..256).map(render_pattern).collect::<HashSet<_>>().len(),
            256
        );
    }
}
