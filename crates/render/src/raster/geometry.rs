//! Rectangles and colours.

use luamino_engine::Color;

/// A rectangle in pixels, with the origin at the top left of the frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub(crate) fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    pub(crate) fn from_centre((x, y): (f32, f32), width: f32, height: f32) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    /// Returns the rectangle that has these two opposite corners.
    pub(crate) fn from_corners((x1, y1): (f32, f32), (x2, y2): (f32, f32)) -> Self {
        Self::new(x1.min(x2), y1.min(y2), (x2 - x1).abs(), (y2 - y1).abs())
    }

    pub(crate) fn right(self) -> f32 {
        self.x + self.width
    }

    pub(crate) fn bottom(self) -> f32 {
        self.y + self.height
    }

    /// Returns the left, top, right and bottom edges, rounded to whole pixels.
    pub(super) fn round_edges(self) -> [i32; 4] {
        [self.x, self.y, self.right(), self.bottom()].map(|edge| edge.round() as i32)
    }

    pub(crate) fn centre(self) -> (f32, f32) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Returns this rectangle shrunk by `margin` on every side. A negative `margin` enlarges it.
    pub(crate) fn inset(self, margin: f32) -> Self {
        let shrink = |side: f32| (side - 2.0 * margin).max(0.0);
        Self::from_centre(self.centre(), shrink(self.width), shrink(self.height))
    }

    pub(crate) fn translate(self, dx: f32, dy: f32) -> Self {
        Self {
            x: self.x + dx,
            y: self.y + dy,
            ..self
        }
    }

    /// Returns the smallest rectangle that contains both `self` and `other`.
    pub(crate) fn union(self, other: Self) -> Self {
        let corner = (
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        );
        Self::from_corners((self.x.min(other.x), self.y.min(other.y)), corner)
    }

    pub(crate) fn intersects(self, other: Self) -> bool {
        other.x < self.right()
            && self.x < other.right()
            && other.y < self.bottom()
            && self.y < other.bottom()
    }

    pub(crate) fn contains(self, (x, y): (f32, f32)) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }
}

/// A colour and its opacity, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rgba {
    pub color: Color,
    pub alpha: u8,
}

impl Rgba {
    pub(crate) const BLACK: Self = Self::from_hex(0x000000);
    pub(crate) const WHITE: Self = Self::from_hex(0xffffff);

    pub(crate) const fn from_color(color: Color) -> Self {
        Self {
            color,
            alpha: u8::MAX,
        }
    }

    pub(crate) const fn from_hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self::from_color([red, green, blue])
    }

    /// Returns this colour with its alpha multiplied by `fraction`, which is clamped to the range 0 to 1.
    pub(crate) fn scale_alpha(self, fraction: f32) -> Self {
        Self {
            alpha: (f32::from(self.alpha) * fraction.clamp(0.0, 1.0)).round() as u8,
            ..self
        }
    }

    /// Interpolates the colour channels linearly towards `other` by `fraction`. The alpha is unchanged.
    pub(crate) fn lerp(self, other: Self, fraction: f32) -> Self {
        let mix = |from: u8, to: u8| {
            (f32::from(from) * (1.0 - fraction) + f32::from(to) * fraction + 0.5) as u8
        };
        Self {
            color: [0, 1, 2].map(|channel| mix(self.color[channel], other.color[channel])),
            ..self
        }
    }

    /// Returns the WCAG relative luminance: 0 for black and 1 for white.
    pub(crate) fn luminance(self) -> f32 {
        let linear = |value: f32| match value {
            ..=0.04045 => value / 12.92,
            _ => ((value + 0.055) / 1.055).powf(2.4),
        };
        let [red, green, blue] = self.color.map(|channel| linear(f32::from(channel) / 255.0));
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    /// Returns black or white, whichever contrasts more with this colour.
    pub(crate) fn get_contrast_color(self) -> Self {
        if self.luminance() > 0.18 {
            Self::BLACK
        } else {
            Self::WHITE
        }
    }
}
