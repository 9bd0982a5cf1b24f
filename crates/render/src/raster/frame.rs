//! An opaque RGBA frame buffer and its drawing primitives. All drawing is clipped to its bounds.

use std::ops::Range;

use super::{Rect, Rgba};

type Pixel = [u8; 4];

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Frame {
    width: u32,
    height: u32,
    pixels: Vec<Pixel>,
}

/// Blends `source` over `destination` with `alpha` from 0 to 255. Each multiplication handles two channels.
#[inline(always)]
fn blend(destination: Pixel, source: Pixel, alpha: u32) -> Pixel {
    const LANES: u32 = 0x00ff_00ff;
    let destination = u32::from_le_bytes(destination);
    let source = u32::from_le_bytes(source);
    let weight = alpha + (alpha >> 7);
    let mix = |shift: u32| {
        let weighted_destination = (destination >> shift & LANES).wrapping_mul(256 - weight);
        weighted_destination.wrapping_add((source >> shift & LANES).wrapping_mul(weight))
    };
    (mix(0) >> 8 & LANES | mix(8) & !LANES | 0xff00_0000).to_le_bytes()
}

/// Applies [`blend`] to each pixel of `span`, in a form that the compiler vectorises.
#[inline(always)]
fn blend_span(span: &mut [Pixel], source: Pixel, alpha: u8) {
    let weight = u16::from(alpha) + u16::from(alpha >> 7);
    let weighted_source: [u16; 16] =
        std::array::from_fn(|index| u16::from(source[index % 4]).wrapping_mul(weight));
    let (chunks, rest) = span.as_chunks_mut::<4>();
    for chunk in chunks {
        for (byte, weighted_source) in chunk.as_flattened_mut().iter_mut().zip(weighted_source) {
            *byte = (u16::from(*byte)
                .wrapping_mul(256 - weight)
                .wrapping_add(weighted_source)
                >> 8) as u8;
        }
    }
    for pixel in rest {
        *pixel = blend(*pixel, source, alpha.into());
    }
}

fn to_opaque_pixel(color: Rgba) -> Pixel {
    let [red, green, blue] = color.color;
    [red, green, blue, u8::MAX]
}

fn clip_range(range: Range<i32>, limit: u32) -> Range<usize> {
    let start = range.start.clamp(0, limit as i32);
    start as usize..range.end.clamp(start, limit as i32) as usize
}

impl Frame {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            pixels: vec![[0, 0, 0, u8::MAX]; width as usize * height as usize],
        }
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// Returns the pixels in row-major order, from the top left.
    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width as f32, self.height as f32)
    }

    #[inline(always)]
    fn span_mut(&mut self, y: usize, columns: Range<i32>) -> &mut [Pixel] {
        let columns = clip_range(columns, self.width);
        &mut self.pixels[y * self.width as usize..][columns]
    }

    #[inline(always)]
    fn fill_span(&mut self, y: usize, columns: Range<i32>, color: Rgba) {
        let source = to_opaque_pixel(color);
        let span = self.span_mut(y, columns);
        if color.alpha == u8::MAX {
            span.fill(source)
        } else {
            blend_span(span, source, color.alpha)
        }
    }

    /// Fills a rectangle, snapped to whole pixels so that its edges are crisp.
    pub(crate) fn fill_rect(&mut self, rect: Rect, radius: f32, color: Rgba) {
        let [left, top, right, bottom] = rect.round_edges();
        let radius = radius
            .min((right - left).min(bottom - top) as f32 / 2.0)
            .max(0.0);
        let corner = radius as i32;
        for y in clip_range(top..bottom, self.height) {
            let depth = (y as i32 - top).min(bottom - 1 - y as i32);
            let mut inset = 0;
            // Each end of a row is blended pixel by pixel, as far as the curve reaches.
            while depth < corner && inset < corner {
                let dx = radius - inset as f32 - 0.5;
                let dy = radius - depth as f32 - 0.5;
                let coverage = radius - (dx * dx + dy * dy).sqrt() + 0.5;
                if coverage >= 1.0 {
                    break;
                }
                let alpha = (coverage * f32::from(color.alpha)) as u32;
                for x in [left + inset, right - 1 - inset] {
                    if let [pixel] = self.span_mut(y, x..x + 1) {
                        *pixel = blend(*pixel, to_opaque_pixel(color), alpha);
                    }
                }
                inset += 1;
            }
            self.fill_span(y, left + inset..right - inset, color);
        }
    }

    /// Fills `rect` with a vertical gradient from `top` to `bottom`.
    /// `skipped_rect` is left unchanged, which saves time where it will be overdrawn.
    pub(crate) fn fill_gradient(
        &mut self,
        rect: Rect,
        skipped_rect: Rect,
        top: Rgba,
        bottom: Rgba,
    ) {
        let columns = rect.x.round() as i32..rect.right().round() as i32;
        let [skipped_left, skipped_top, skipped_right, skipped_bottom] = skipped_rect.round_edges();
        for y in clip_range(
            rect.y.round() as i32..rect.bottom().round() as i32,
            self.height,
        ) {
            let fraction = ((y as f32 - rect.y) / rect.height).clamp(0.0, 1.0);
            let alpha =
                f32::from(top.alpha) * (1.0 - fraction) + f32::from(bottom.alpha) * fraction;
            let color = Rgba {
                alpha: alpha.round() as u8,
                ..top.lerp(bottom, fraction)
            };
            if (skipped_top..skipped_bottom).contains(&(y as i32)) {
                self.fill_span(y, columns.start..skipped_left, color);
                self.fill_span(y, skipped_right..columns.end, color);
            } else {
                self.fill_span(y, columns.clone(), color);
            }
        }
    }

    /// Copies the first row of a rectangle to all its others.
    pub(crate) fn repeat_first_row(&mut self, rect: Rect) {
        let [left, top, right, bottom] = rect.round_edges();
        let columns = clip_range(left..right, self.width);
        let rows = clip_range(top..bottom, self.height);
        let stride = self.width as usize;
        let first = rows.start * stride + columns.start;
        for y in rows.skip(1) {
            self.pixels
                .copy_within(first..first + columns.len(), y * stride + columns.start);
        }
    }

    /// Draws a line with round ends.
    pub(crate) fn draw_line(
        &mut self,
        from: (f32, f32),
        to: (f32, f32),
        thickness: f32,
        color: Rgba,
    ) {
        let radius = thickness / 2.0 + 0.5;
        let bounds = Rect::from_corners(from, to).inset(-radius);
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let length_squared = (dx * dx + dy * dy).max(f32::EPSILON);
        for row in clip_range(bounds.y as i32..bounds.bottom() as i32 + 1, self.height) {
            let y = row as f32 + 0.5 - from.1;
            // A slanted line crosses only a short span of each row.
            let (mut left, mut right) = (bounds.x, bounds.right());
            if dy.abs() > 0.01 {
                let half = radius * length_squared.sqrt() / dy.abs();
                let crossing = from.0 + y * dx / dy;
                left = left.max(crossing - half);
                right = right.min(crossing + half);
            }
            let columns = left.max(0.0) as i32..right as i32 + 1;
            for (column, pixel) in columns.clone().zip(self.span_mut(row, columns)) {
                let x = column as f32 + 0.5 - from.0;
                let projection = ((x * dx + y * dy) / length_squared).clamp(0.0, 1.0);
                let (offset_x, offset_y) = (x - projection * dx, y - projection * dy);
                let coverage =
                    (radius - (offset_x * offset_x + offset_y * offset_y).sqrt()).clamp(0.0, 1.0);
                *pixel = blend(
                    *pixel,
                    to_opaque_pixel(color),
                    (coverage * f32::from(color.alpha)) as u32,
                );
            }
        }
    }

    /// Calls `blend_row` with each frame span that `image` covers, and the matching part of the image's row.
    #[inline(always)]
    fn for_each_image_row<T>(
        &mut self,
        (x, y): (i32, i32),
        width: usize,
        image: &[T],
        blend_row: impl Fn(&mut [Pixel], &[T]),
    ) {
        if width == 0 {
            return;
        }
        let clipped_columns = (-x).clamp(0, width as i32) as usize;
        for row in clip_range(y..y + (image.len() / width) as i32, self.height) {
            let span = self.span_mut(row, x..x + width as i32);
            blend_row(
                span,
                &image[(row as i32 - y) as usize * width + clipped_columns..][..span.len()],
            );
        }
    }

    /// Blends `color` through `mask`, an image of coverage values that is `width` pixels wide.
    pub(super) fn blend_mask(
        &mut self,
        position: (i32, i32),
        width: usize,
        mask: &[u8],
        color: Rgba,
    ) {
        let source = to_opaque_pixel(color);
        let opacity = u32::from(color.alpha) + 1;
        self.for_each_image_row(position, width, mask, |span, row| {
            for (pixel, coverage) in span.iter_mut().zip(row) {
                *pixel = blend(*pixel, source, (u32::from(*coverage) * opacity) >> 8);
            }
        });
    }

    /// Blends `image`, whose alpha is not premultiplied, over the frame.
    pub(super) fn blend_image(
        &mut self,
        position: (i32, i32),
        width: usize,
        image: &[Pixel],
        alpha: u8,
    ) {
        let opacity = u32::from(alpha) + 1;
        self.for_each_image_row(position, width, image, |span, row| {
            for (pixel, source) in span.iter_mut().zip(row) {
                *pixel = blend(*pixel, *source, (u32::from(source[3]) * opacity) >> 8);
            }
        });
    }

    /// A faster [`Self::blend_image`], for an image whose opaque pixels are contiguous in each row.
    pub(super) fn blit_image(
        &mut self,
        position: (i32, i32),
        width: usize,
        image: &[Pixel],
        alpha: u8,
    ) {
        let opacity = u32::from(alpha) + 1;
        // Each row is blended from both ends up to its opaque part, which is only copied.
        let blend_pixel = |(pixel, source): (&mut Pixel, &Pixel)| {
            let alpha = (u32::from(source[3]) * opacity) >> 8;
            if alpha > 0 {
                *pixel = blend(*pixel, *source, alpha);
            }
            alpha == u32::from(u8::MAX)
        };
        self.for_each_image_row(position, width, image, |span, row| {
            let Some(first) = span.iter_mut().zip(row).position(blend_pixel) else {
                return;
            };
            let last = span
                .iter_mut()
                .zip(row)
                .rposition(blend_pixel)
                .unwrap_or(first);
            span[first..last].copy_from_slice(&row[first..last]);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blend_is_exact_at_zero_and_full_alpha() {
        let destination = [10, 200, 30, 255];
        let source = [250, 0, 128, 255];
        assert_eq!(blend(destination, source, 0), destination);
        assert_eq!(blend(destination, source, 255), source);
        assert_eq!(
            blend([0, 0, 0, 255], [200, 100, 50, 255], 127),
            [99, 49, 24, 255]
        );
    }

    #[test]
    fn blend_span_matches_per_pixel_blend() {
        let destination = [10, 200, 255, 255];
        let source = [250, 0, 255, 255];
        for alpha in 0..=u8::MAX {
            let mut run = [destination; 7];
            blend_span(&mut run, source, alpha);
            assert_eq!(run, [blend(destination, source, alpha.into()); 7]);
        }
    }

    #[test]
    fn drawing_is_clipped_at_every_edge() {
        let mut frame = Frame::new(2, 2);
        frame.blend_mask((-1, -1), 2, &[0, 0, 0, 255], Rgba::from_hex(0xff0000));
        frame.blend_mask((1, 1), 2, &[255, 0, 0, 0], Rgba::from_hex(0x0000ff));
        frame.blend_mask((-9, 0), 2, &[255; 4], Rgba::WHITE);
        frame.fill_rect(Rect::new(5.0, -9.0, 50.0, 50.0), 4.0, Rgba::WHITE);
        let black = [0, 0, 0, 255];
        assert_eq!(
            frame.pixels(),
            [[255, 0, 0, 255], black, black, [0, 0, 255, 255]]
        );
    }
}
