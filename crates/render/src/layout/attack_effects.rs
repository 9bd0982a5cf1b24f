//! Animates the messages that boards send to each other, as dots along a curve. No dot overlaps a tile.

use super::canvas::{Canvas, DisplayItem};
use super::{HitTarget, colors};
use crate::raster::{Rect, Rgba};
use crate::view::View;

/// The fraction of an animation in which the projectile moves. The rest shows its impact.
const TRAVEL_FRACTION: f32 = 0.68;
const TAIL_DOTS: usize = 14;
/// The distance between the dots of the tail, as a fraction of the path.
const TAIL_STEP: f32 = 0.017;
const HEAD_SIZE: f32 = 17.0;
const STATIC_PATH_DOTS: usize = 24;
const IMPACT_DOTS: usize = 10;

type Point = (f32, f32);

/// Returns the rectangles in `items` that no dot may overlap: tiles and the rows of a choice.
pub(super) fn collect_protected_rects(items: &[DisplayItem]) -> Vec<Rect> {
    let rect = |item: &DisplayItem| match item {
        DisplayItem::Tile(rect, ..) | DisplayItem::HitTarget(rect, HitTarget::ChoiceRow(..)) => {
            Some(*rect)
        }
        _ => None,
    };
    items.iter().filter_map(rect).collect()
}

/// A quadratic Bézier curve from the upper part of one field to that of another. No point is above `min_y`.
struct BezierPath([Point; 3]);

impl BezierPath {
    fn from_fields(from: Rect, to: Rect, min_y: f32) -> Self {
        let [start, end] = [from, to].map(|field| (field.centre().0, field.y + field.height * 0.3));
        let rise = (end.0 - start.0).abs() * 0.4;
        // The curve bends to the right of its direction, so that opposite paths do not coincide.
        let lift = if end.0 > start.0 { rise } else { rise * 0.45 };
        let x = (start.0 + end.0) / 2.0 + (end.1 - start.1) * 0.15;
        Self([start, (x, (start.1.min(end.1) - lift).max(min_y)), end])
    }

    fn get_point(&self, fraction: f32) -> Point {
        let weights = [
            (1.0 - fraction).powi(2),
            2.0 * fraction * (1.0 - fraction),
            fraction * fraction,
        ];
        let mix =
            |sum: Point, ((x, y), weight): (Point, f32)| (sum.0 + x * weight, sum.1 + y * weight);
        self.0.into_iter().zip(weights).fold((0.0, 0.0), mix)
    }
}

fn create_dot(position: Point, size: f32, rgba: Rgba) -> (Rect, Rgba) {
    (Rect::from_centre(position, size, size), rgba)
}

/// Returns the dots of a projectile with a tail and, once it has arrived, of a ring at the point of impact.
fn compute_projectile_dots(
    path: &BezierPath,
    progress: f32,
    size: f32,
    color: Rgba,
) -> Vec<(Rect, Rgba)> {
    let travel_progress = progress / TRAVEL_FRACTION;
    let mut dots = Vec::new();
    for index in (0..TAIL_DOTS).rev() {
        let fraction = travel_progress - index as f32 * TAIL_STEP;
        let intensity = 1.0 - index as f32 / TAIL_DOTS as f32;
        if (0.0..=1.0).contains(&fraction) {
            dots.push(create_dot(
                path.get_point(fraction),
                size * (0.3 + 0.7 * intensity),
                color.scale_alpha(intensity),
            ));
        }
    }
    if travel_progress <= 1.0 {
        dots.push(create_dot(
            path.get_point(travel_progress),
            size * 0.6,
            color.lerp(Rgba::WHITE, 0.85),
        ));
        return dots;
    }
    let impact_progress = (progress - TRAVEL_FRACTION) / (1.0 - TRAVEL_FRACTION);
    let (x, y) = path.get_point(1.0);
    for index in 0..IMPACT_DOTS {
        let (sin, cos) = (std::f32::consts::TAU * index as f32 / IMPACT_DOTS as f32).sin_cos();
        let radius = size * 2.6 * impact_progress.sqrt();
        let position = (x + cos * radius, y + sin * radius);
        dots.push(create_dot(
            position,
            size * 0.45,
            color.scale_alpha(1.5 * (1.0 - impact_progress)),
        ));
    }
    dots
}

/// Returns the dots for reduced motion: the whole path, which widens towards the receiver and only fades.
fn compute_static_path_dots(
    path: &BezierPath,
    progress: f32,
    size: f32,
    color: Rgba,
) -> Vec<(Rect, Rgba)> {
    let rgba = color.scale_alpha(0.7 * (1.0 - progress));
    let shares = (0..=STATIC_PATH_DOTS).map(|index| index as f32 / STATIC_PATH_DOTS as f32);
    shares
        .map(|fraction| {
            create_dot(
                path.get_point(fraction),
                size * (0.2 + 0.4 * fraction),
                rgba,
            )
        })
        .collect()
}

/// Draws the attack animations. `fields` is indexed by seat. Dots that intersect `protected_rects` are omitted.
pub(super) fn draw(
    canvas: &mut Canvas<'_>,
    view: &View,
    fields: &[Rect],
    protected_rects: &[Rect],
    min_y: f32,
) {
    let strength = view.game_view.effect_strength;
    let size = canvas.px(HEAD_SIZE) * (0.6 + 0.4 * strength);
    let compute_dots = if view.game_view.reduced_motion {
        compute_static_path_dots
    } else {
        compute_projectile_dots
    };
    for animation in view.attack_animations.iter().filter(|_| strength > 0.0) {
        let path = BezierPath::from_fields(fields[animation.from], fields[animation.to], min_y);
        let color = colors::SEATS[animation.from].scale_alpha(0.4 + 0.6 * strength);
        let dots = compute_dots(&path, animation.progress(), size, color);
        let bounding_box = dots
            .iter()
            .map(|(rect, _)| *rect)
            .reduce(Rect::union)
            .unwrap_or_default();
        let nearby_rects: Vec<&Rect> = protected_rects
            .iter()
            .filter(|tile| tile.intersects(bounding_box))
            .collect();
        for (rect, rgba) in dots {
            if !nearby_rects.iter().any(|tile| tile.intersects(rect)) {
                canvas.fill_rect(rect, rect.width, rgba);
            }
        }
    }
}
