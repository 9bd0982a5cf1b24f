//! Decodes a ruleset's PNG images within a memory limit, and scales them.

use std::hash::{Hash, Hasher};
use std::io::Cursor;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tiny_skia::{FilterQuality, Paint, Pattern, Pixmap, SpreadMode, Transform};

const MAX_SIDE: u32 = 4096;
/// The limit on the pixels of all decoded images together. A small file can contain a large image.
const MAX_PIXELS: u64 = 48_000_000;

static TOTAL_PIXELS: AtomicU64 = AtomicU64::new(0);
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

#[derive(Debug)]
pub struct Image {
    /// A unique identifier, so that images are compared and hashed without reading their pixels.
    pub(super) id: u64,
    pixmap: Pixmap,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Image {}

impl Hash for Image {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        TOTAL_PIXELS.fetch_sub((self.pixmap.pixels().len()) as u64, Relaxed);
    }
}

impl Image {
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let format_error = |error| format!("invalid or truncated PNG image ({error})");
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        let (width, height) = decoder.read_header_info().map_err(format_error)?.size();
        if width.max(height) > MAX_SIDE {
            return Err(format!(
                "the image is {width}×{height} pixels, and the limit is {MAX_SIDE} a side"
            ));
        }
        let pixels = u64::from(width * height);
        if TOTAL_PIXELS.load(Relaxed) + pixels > MAX_PIXELS {
            return Err(format!(
                "the images are too large: the limit is {} million pixels in all",
                MAX_PIXELS / 1_000_000
            ));
        }
        let pixmap = Pixmap::decode_png(bytes).map_err(format_error)?;
        TOTAL_PIXELS.fetch_add(pixmap.pixels().len() as u64, Relaxed);
        Ok(Self {
            id: NEXT_ID.fetch_add(1, Relaxed),
            pixmap,
        })
    }

    /// Returns the width and height, scaled so that the longer one is 1.
    pub(crate) fn normalised_size(&self) -> (f32, f32) {
        let width = self.pixmap.width() as f32;
        let height = self.pixmap.height() as f32;
        (width / width.max(height), height / width.max(height))
    }

    /// Returns the image scaled to cover `width` by `height`, and cropped to that size.
    pub(super) fn scale_to_cover(&self, width: u32, height: u32) -> Option<Pixmap> {
        let mut downscaled = None;
        loop {
            let source = downscaled.as_ref().unwrap_or(&self.pixmap);
            // The image is halved repeatedly, because one large reduction would skip most pixels.
            if source.width() < 2 * width || source.height() < 2 * height {
                return scale_pixmap(source, width, height);
            }
            downscaled = Some(scale_pixmap(
                source,
                source.width() / 2,
                source.height() / 2,
            )?);
        }
    }
}

fn scale_pixmap(source: &Pixmap, width: u32, height: u32) -> Option<Pixmap> {
    let mut target = Pixmap::new(width, height)?;
    let [new_width, new_height, old_width, old_height] =
        [width, height, source.width(), source.height()].map(|side| side as f32);
    let scale = (new_width / old_width).max(new_height / old_height);
    let transform = Transform::from_scale(scale, scale).post_translate(
        (new_width - old_width * scale) / 2.0,
        (new_height - old_height * scale) / 2.0,
    );
    // An image that is enlarged this much is assumed to be pixel art, which should stay sharp.
    let quality = if scale >= 2.0 {
        FilterQuality::Nearest
    } else {
        FilterQuality::Bilinear
    };
    let paint = Paint {
        shader: Pattern::new(source.as_ref(), SpreadMode::Pad, quality, 1.0, transform),
        ..Paint::default()
    };
    let bounds = tiny_skia::Rect::from_xywh(0.0, 0.0, new_width, new_height)?;
    target.fill_rect(bounds, &paint, Transform::identity(), None);
    Some(target)
}
