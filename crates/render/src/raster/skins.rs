//! The styles in which a tile is drawn.

use luamino_engine::{Color, Connections};
use tiny_skia::{
    FillRule, GradientStop, LinearGradient, Paint, Path, PathBuilder, Pixmap, Point, Shader,
    SpreadMode, Stroke, Transform,
};

use super::Rgba;

/// The colour towards which tiles are shaded.
const SHADOW: Rgba = Rgba::from_hex(0x141830);

/// The visual style of tiles, which the player selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Skin {
    #[default]
    Soft,
    Flat,
    Gem,
    Neon,
}

impl Skin {
    pub const ALL: &[Self] = &[Self::Soft, Self::Flat, Self::Gem, Self::Neon];

    /// Returns the name used in the settings file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Soft => "soft",
            Self::Flat => "flat",
            Self::Gem => "gem",
            Self::Neon => "neon",
        }
    }

    /// Returns the colour at the centre of a tile, where its mark and pattern are drawn.
    pub(crate) fn get_face_color(self, color: Color) -> Rgba {
        match self {
            Self::Neon => soften_color(color).lerp(SHADOW, 0.5),
            _ => soften_color(color),
        }
    }
}

/// Evens out the brightness of saturated colours and preserves their hue, because pure primaries glare beside each
/// other and look muddy at half brightness. A colour that contains enough grey is returned unchanged.
pub(crate) fn soften_color(color: Color) -> Rgba {
    const FLOOR: [f32; 3] = [62.0, 70.0, 80.0];
    const CEILING: [f32; 3] = [236.0, 212.0, 226.0];
    let channels = color.map(|channel| f32::from(channel) / 255.0);
    let max_channel = channels.into_iter().fold(f32::EPSILON, f32::max);
    let min_channel = channels.into_iter().fold(max_channel, f32::min);
    let saturation_weight = (1.0 - 5.0 * min_channel / max_channel).max(0.0);
    let gain = max_channel.powf(-0.4);
    let softened = [0, 1, 2].map(|index| {
        (gain * (FLOOR[index] * max_channel + (CEILING[index] - FLOOR[index]) * channels[index]))
            as u8
    });
    Rgba::from_color(color).lerp(Rgba::from_color(softened), saturation_weight)
}

fn to_skia_color(color: Rgba) -> tiny_skia::Color {
    let [red, green, blue] = color.color;
    tiny_skia::Color::from_rgba8(red, green, blue, color.alpha)
}

pub(super) fn solid_paint(color: Rgba) -> Paint<'static> {
    Paint {
        shader: Shader::SolidColor(to_skia_color(color)),
        ..Paint::default()
    }
}

fn fill_path(pixmap: &mut Pixmap, path: Option<Path>, paint: &Paint<'_>) {
    if let Some(path) = path {
        pixmap.fill_path(&path, paint, FillRule::Winding, Transform::identity(), None);
    }
}

/// The square that a tile fills, from `min` to `max` on both axes of its sprite.
#[derive(Clone, Copy)]
pub(super) struct TileBounds {
    pub min: f32,
    pub max: f32,
    /// The sides on which the tile extends beyond its sprite, to join its neighbours.
    connections: Connections,
}

impl TileBounds {
    pub(super) fn new(side: u32, connections: Connections) -> Self {
        let gap = if side < 5 {
            0.0
        } else {
            (side as f32 / 30.0).round().max(1.0)
        };
        Self {
            min: (gap / 2.0).ceil(),
            max: side as f32 - (gap / 2.0).floor(),
            connections,
        }
    }

    pub(super) fn size(self) -> f32 {
        self.max - self.min
    }

    /// Returns `fraction` of the tile's size, in whole pixels and at least 1.
    fn scale_to_pixels(self, fraction: f32) -> f32 {
        (self.size() * fraction).round().max(1.0)
    }

    /// Returns the tile's outline, inset by `inset` pixels. `roundness` is the corner radius as a fraction of the size.
    fn build_path(self, inset: f32, roundness: f32) -> Option<Path> {
        let side = self.max + self.min;
        let get_overhang = |dx, dy| {
            if self.connections.is_connected(dx, dy) {
                side
            } else {
                0.0
            }
        };
        let radius = self.size() * roundness;
        let left = self.min + inset - get_overhang(-1, 0);
        let top = self.min + inset - get_overhang(0, 1);
        let right = self.max - inset + get_overhang(1, 0);
        let bottom = self.max - inset + get_overhang(0, -1);
        let mut path = PathBuilder::new();
        path.move_to(left + radius, top);
        path.line_to(right - radius, top);
        path.quad_to(right, top, right, top + radius);
        path.line_to(right, bottom - radius);
        path.quad_to(right, bottom, right - radius, bottom);
        path.line_to(left + radius, bottom);
        path.quad_to(left, bottom, left, bottom - radius);
        path.line_to(left, top + radius);
        path.quad_to(left, top, left + radius, top);
        path.close();
        path.finish()
    }

    fn gradient_paint(self, top: Rgba, bottom: Rgba) -> Paint<'static> {
        let stops = vec![
            GradientStop::new(0.0, to_skia_color(top)),
            GradientStop::new(1.0, to_skia_color(bottom)),
        ];
        let to = Point::from_xy(self.size() * 0.15, self.size());
        let identity = Transform::identity();
        match LinearGradient::new(Point::zero(), to, stops, SpreadMode::Pad, identity) {
            Some(shader) => Paint {
                shader,
                ..Paint::default()
            },
            None => solid_paint(top),
        }
    }

    pub(super) fn draw_solid(self, pixmap: &mut Pixmap, skin: Skin, color: Color) {
        let face_color = skin.get_face_color(color);
        let color = soften_color(color);
        let lighten = |fraction| color.lerp(Rgba::WHITE, fraction);
        let darken = |fraction| color.lerp(SHADOW, fraction);
        let mut draw_layer =
            |inset, roundness, paint| fill_path(pixmap, self.build_path(inset, roundness), &paint);
        // Shading would show the seams between joined cells.
        let is_joined = self.connections != Connections::default();
        match skin {
            Skin::Flat => draw_layer(0.0, 0.0, solid_paint(face_color)),
            Skin::Neon => {
                draw_layer(0.0, 0.16, solid_paint(lighten(0.2)));
                draw_layer(self.scale_to_pixels(0.08), 0.1, solid_paint(darken(0.28)));
                draw_layer(
                    self.scale_to_pixels(0.08) + self.scale_to_pixels(0.06),
                    0.06,
                    solid_paint(face_color),
                );
            }
            Skin::Soft if is_joined => {
                draw_layer(0.0, 0.42, solid_paint(lighten(0.4)));
                draw_layer(self.scale_to_pixels(0.1), 0.34, solid_paint(darken(0.05)));
            }
            Skin::Soft => {
                draw_layer(0.0, 0.15, self.gradient_paint(lighten(0.38), darken(0.42)));
                draw_layer(
                    self.scale_to_pixels(0.07),
                    0.1,
                    self.gradient_paint(lighten(0.1), darken(0.16)),
                );
            }
            Skin::Gem if is_joined => {
                draw_layer(0.0, 0.0, solid_paint(darken(0.4)));
                draw_layer(self.scale_to_pixels(0.16), 0.0, solid_paint(face_color));
            }
            Skin::Gem => {
                draw_layer(0.0, 0.0, solid_paint(darken(0.3)));
                self.draw_facets(pixmap, [lighten(0.5), lighten(0.2), darken(0.52)]);
                let top_facet = self.build_path(self.scale_to_pixels(0.16), 0.0);
                fill_path(
                    pixmap,
                    top_facet,
                    &self.gradient_paint(darken(0.1), lighten(0.1)),
                );
            }
        }
    }

    /// Draws triangles from the top, left and bottom edges to the centre.
    fn draw_facets(self, pixmap: &mut Pixmap, colors: [Rgba; 3]) {
        let Self { min, max, .. } = self;
        let corners = [(max, min), (min, min), (min, max), (max, max)];
        for (edge, color) in corners.windows(2).zip(colors) {
            let mut path = PathBuilder::new();
            path.move_to((min + max) / 2.0, (min + max) / 2.0);
            for (x, y) in edge {
                path.line_to(*x, *y);
            }
            path.close();
            fill_path(pixmap, path.finish(), &solid_paint(color));
        }
    }

    pub(super) fn draw_outline(self, pixmap: &mut Pixmap, skin: Skin, color: Color) {
        let light = soften_color(color).lerp(Rgba::WHITE, 0.25);
        let roundness = match skin {
            Skin::Soft | Skin::Neon => 0.14,
            Skin::Flat | Skin::Gem => 0.0,
        };
        let stroke = Stroke {
            width: self.scale_to_pixels(0.085),
            ..Stroke::default()
        };
        let edge = self.build_path(stroke.width / 2.0, roundness);
        fill_path(pixmap, edge.clone(), &solid_paint(light.scale_alpha(0.18)));
        if let Some(edge) = edge {
            let paint = solid_paint(light.scale_alpha(0.9));
            pixmap.stroke_path(&edge, &paint, &stroke, Transform::identity(), None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn soften_color_changes_only_saturated_colors() {
        let contrast = |convert: fn(Color) -> Rgba| {
            let [yellow, teal] = [[255, 255, 0], [0, 128, 128]].map(convert);
            (yellow.luminance() + 0.05) / (teal.luminance() + 0.05)
        };
        assert!(contrast(Rgba::from_color) > 4.0 && contrast(soften_color) < 2.8);
        for color in [[0, 0, 0], [255, 255, 255], [90, 140, 220], [60, 60, 60]] {
            assert_eq!(soften_color(color).color, color);
        }
    }
}
