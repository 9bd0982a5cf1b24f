//! Draws the shapes of a ruleset's drawing functions, on the field or in a script panel.

use luamino_script::{self as script, DrawShape, Point};

use super::canvas::{Align, Canvas, TextStyle};
use super::cell_transform::CellTransform;
use crate::raster::{Rect, Rgba, TileVariant};
use crate::view::ScriptShape;

/// The default sizes in cells, for a style that has no `size`.
const DEFAULT_THICKNESS: f32 = 0.1;
const DEFAULT_TEXT_HEIGHT: f32 = 0.7;
/// The maximum sizes in pixels. Each size of a tile, image or glyph is cached, and so takes memory.
const MAX_SPRITE_SIZE: f32 = 2048.0;
const MAX_TEXT_SIZE: f32 = 512.0;

/// Draws the `shapes` that go under the tiles if `is_under` is true, and otherwise those that go over them.
pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    shapes: &[ScriptShape],
    transform: CellTransform,
    is_under: bool,
) {
    for shape in shapes
        .iter()
        .filter(|shape| shape.command.is_under == is_under)
    {
        draw_shape(canvas, shape, transform);
    }
}

fn convert_color([red, green, blue, alpha]: script::Rgba) -> Rgba {
    Rgba {
        color: [red, green, blue],
        alpha,
    }
}

fn draw_shape(
    canvas: &mut Canvas<'_>,
    ScriptShape {
        command,
        style,
        image,
    }: &ScriptShape,
    transform: CellTransform,
) {
    let to_pixels = |(x, y): Point| transform.to_pixels(x, y);
    let size = |default_size: f32| command.size.unwrap_or(default_size) * transform.tile_size;
    let side = size(1.0).min(MAX_SPRITE_SIZE).round();
    let fill = command.fill.map(convert_color);
    let outline = command.outline.map(convert_color);
    let color = fill.or(outline).unwrap_or(Rgba::WHITE);
    match &command.shape {
        DrawShape::Cell(position, _) => {
            let rect = Rect::from_centre(to_pixels(*position), side, side);
            let outline_width = DEFAULT_THICKNESS * transform.tile_size * 0.8;
            let opacity = f32::from(color.alpha) / 255.0;
            match (style, fill) {
                (Some(style), Some(_)) => {
                    canvas.draw_tile(rect, style, TileVariant::Solid, opacity);
                    draw_rectangle(canvas, rect, None, outline, outline_width);
                }
                (Some(style), None) => canvas.draw_tile(rect, style, TileVariant::Outline, opacity),
                (None, _) => draw_rectangle(canvas, rect, fill, outline, outline_width),
            }
        }
        DrawShape::Rect(from, to) => {
            let rect = Rect::from_corners(to_pixels(*from), to_pixels(*to));
            draw_rectangle(canvas, rect, fill, outline, size(DEFAULT_THICKNESS));
        }
        DrawShape::Line(from, to) => {
            let thickness = size(DEFAULT_THICKNESS).max(1.0);
            if let Some(outline_color) = outline.filter(|_| fill.is_some()) {
                canvas.draw_line(
                    to_pixels(*from),
                    to_pixels(*to),
                    thickness + canvas.px(3.0),
                    outline_color,
                );
            }
            canvas.draw_line(to_pixels(*from), to_pixels(*to), thickness, color);
        }
        DrawShape::Text(position, text, align) => {
            let units = size(DEFAULT_TEXT_HEIGHT).min(MAX_TEXT_SIZE) / canvas.scale;
            let text_style = TextStyle::bold(units, color).with_align(Align::Centre);
            let rect = Rect::from_centre(
                to_pixels(*position),
                canvas.measure_width(text, text_style),
                0.0,
            );
            let shift = match align {
                script::Align::Left => rect.width / 2.0,
                script::Align::Centre => 0.0,
                script::Align::Right => -rect.width / 2.0,
            };
            if let Some(outline_color) = outline.filter(|_| fill.is_some()) {
                let outline_offset = canvas.px(units / 16.0);
                for (dx, dy) in [
                    (-outline_offset, -outline_offset),
                    (outline_offset, -outline_offset),
                    (-outline_offset, outline_offset),
                    (outline_offset, outline_offset),
                ] {
                    canvas.draw_text_line(
                        text,
                        rect.translate(shift + dx, dy),
                        text_style.with_color(outline_color),
                    );
                }
            }
            canvas.draw_text_line(text, rect.translate(shift, 0.0), text_style);
        }
        DrawShape::Image(position, _) => {
            let Some(image) = image else { return };
            let (width, height) = image.normalised_size();
            let rect = Rect::from_centre(
                to_pixels(*position),
                (width * side).round(),
                (height * side).round(),
            );
            if fill.is_some() {
                canvas.draw_image(rect, image, color.alpha);
            }
            draw_rectangle(
                canvas,
                rect,
                None,
                outline,
                DEFAULT_THICKNESS * transform.tile_size,
            );
        }
    }
}

/// Draws `rect` with an optional `fill` and an optional `outline`, which lies just inside it.
fn draw_rectangle(
    canvas: &mut Canvas<'_>,
    rect: Rect,
    fill: Option<Rgba>,
    outline: Option<Rgba>,
    outline_width: f32,
) {
    if let Some(fill) = fill {
        canvas.fill_rect(rect, 0.0, fill);
    }
    let Some(outline) = outline else { return };
    let outline_width = outline_width
        .round()
        .max(1.0)
        .min(rect.width.min(rect.height) / 2.0);
    let inner = rect.inset(outline_width);
    for y in [rect.y, inner.bottom()] {
        canvas.fill_rect(
            Rect::new(rect.x, y, rect.width, outline_width),
            0.0,
            outline,
        );
    }
    for x in [rect.x, inner.right()] {
        canvas.fill_rect(
            Rect::new(x, inner.y, outline_width, inner.height),
            0.0,
            outline,
        );
    }
}
