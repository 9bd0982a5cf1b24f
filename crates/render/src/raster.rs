//! The software rasteriser: a frame buffer, and the shapes, glyphs and sprites drawn in it. It has no game logic.

mod fallback_font;
mod fonts;
mod frame;
mod geometry;
mod image;
mod patterns;
mod skins;
mod sprites;
mod wrap;

pub use fallback_font::{load_fallback_font, needs_fallback_font};
pub use fonts::has_glyph;
pub(crate) use fonts::{FontStyle, GlyphCache, Weight};
pub use frame::Frame;
pub(crate) use geometry::{Rect, Rgba};
pub use image::Image;
pub use skins::Skin;
pub(crate) use skins::soften_color;
pub use sprites::TileStyle;
pub(crate) use sprites::{SpriteCache, TileVariant};

/// A hash map with a faster hash than the standard one, as it is queried for every glyph and tile of a frame.
type Cache<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
