//! The fallback font, Unifont. It would be a third of the page's download, so the WebAssembly build omits it and
//! loads it when a glyph is first needed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use unifont::Glyph;

static LOADED_FONT: OnceLock<Vec<u8>> = OnceLock::new();
static WAS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// Loads the fallback font from `records`, which has 33 bytes for each code point from 0: the width (0 for no
/// glyph) and 16 little-endian rows. A `Renderer` that has rendered without the font must be replaced.
pub fn load_fallback_font(records: Vec<u8>) {
    LOADED_FONT.get_or_init(|| records);
}

/// Returns whether a fallback glyph has been requested and the font has not been loaded yet.
pub fn needs_fallback_font() -> bool {
    WAS_REQUESTED.load(Relaxed) && LOADED_FONT.get().is_none()
}

pub(super) fn get_fallback_glyph(character: char) -> Option<Glyph> {
    if cfg!(target_family = "wasm") {
        return get_loaded_glyph(character);
    }
    Some(match *unifont::get_glyph(character)? {
        Glyph::Halfwidth(rows) => Glyph::Halfwidth(rows),
        Glyph::Fullwidth(rows) => Glyph::Fullwidth(rows),
    })
}

fn get_loaded_glyph(character: char) -> Option<Glyph> {
    WAS_REQUESTED.store(true, Relaxed);
    let [width, rows @ ..] = LOADED_FONT
        .get()?
        .as_chunks::<33>()
        .0
        .get(character as usize)?;
    let rows = std::array::from_fn(|y| u16::from_le_bytes([rows[2 * y], rows[2 * y + 1]]));
    match width {
        8 => Some(Glyph::Halfwidth(rows.map(|row| row as u8))),
        16 => Some(Glyph::Fullwidth(rows)),
        _ => None,
    }
}
