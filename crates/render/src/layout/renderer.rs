//! The top-level renderer: it lays out a view as a display list, and rasterises that list into a frame.

use super::canvas::{Canvas, DisplayItem};
use super::hit_test::HitTarget;
use super::{colors, dialog, effects, footer, game_layout, match_layout, toast};
use crate::raster::{Frame, GlyphCache, Rect, Rgba, SpriteCache};
use crate::view::{Backdrop, DialogLayout, Toast, View};

/// The size of a new window. At this size, one layout unit is one pixel.
pub const DEFAULT_WINDOW_SIZE: (u32, u32) = (800, 720);

/// Renders views, and caches glyphs and sprites between frames. The output depends only on the view and frame size.
#[derive(Default)]
pub struct Renderer {
    glyph_cache: GlyphCache,
    sprite_cache: SpriteCache,
    /// The hit targets of the last frame, from bottom to top.
    hit_targets: Vec<(Rect, HitTarget)>,
}

impl Renderer {
    pub fn render(&mut self, view: &View, frame: &mut Frame) {
        let items = lay_out(&mut self.glyph_cache, view, frame.bounds());
        self.hit_targets.clear();
        // The first gradient is the background, which need not be rasterised behind the field.
        let mut skipped_rect = items.iter().find_map(|item| match item {
            DisplayItem::RepeatFirstRow(rect) => Some(rect.inset(1.0)),
            _ => None,
        });
        for item in items {
            match item {
                DisplayItem::Fill(rect, radius, color) => frame.fill_rect(rect, radius, color),
                DisplayItem::Gradient(rect, top, bottom) => {
                    frame.fill_gradient(rect, skipped_rect.take().unwrap_or_default(), top, bottom)
                }
                DisplayItem::RepeatFirstRow(rect) => frame.repeat_first_row(rect),
                DisplayItem::Text(rect, text, style, color) => {
                    self.glyph_cache
                        .draw_text(frame, &text, (rect.x, rect.y), style, color);
                }
                DisplayItem::Tile(rect, tile_style, variant, alpha) => {
                    self.sprite_cache
                        .draw_tile(frame, rect, &tile_style, variant, alpha)
                }
                DisplayItem::Image(rect, image, alpha) => {
                    self.sprite_cache.draw_image(frame, rect, &image, alpha)
                }
                DisplayItem::Line(span, thickness, color) => frame.draw_line(
                    (span.x, span.y),
                    (span.right(), span.bottom()),
                    thickness,
                    color,
                ),
                DisplayItem::HitTarget(rect, hit_target) => {
                    self.hit_targets.push((rect, hit_target))
                }
            }
        }
    }

    /// Returns the topmost hit target of the last frame at `point`, and the horizontal position in it, from 0 to 1.
    pub fn hit_test(&self, point: (f32, f32)) -> Option<(HitTarget, f32)> {
        let (rect, hit_target) = self
            .hit_targets
            .iter()
            .rev()
            .find(|(rect, _)| rect.contains(point))?;
        Some((*hit_target, (point.0 - rect.x) / rect.width))
    }
}

/// Returns the display list of `view` for a window of the size of `bounds`.
pub(super) fn lay_out(glyph_cache: &mut GlyphCache, view: &View, bounds: Rect) -> Vec<DisplayItem> {
    let window_scale = (bounds.width / DEFAULT_WINDOW_SIZE.0 as f32)
        .min(bounds.height / DEFAULT_WINDOW_SIZE.1 as f32);
    // Text shrinks more slowly than the window, so that it can still be read in a small one.
    let legible_scale = (window_scale / view.pixel_ratio).powf(0.55) * view.pixel_ratio;
    let mut canvas = Canvas::new(glyph_cache, window_scale.max(legible_scale));
    match &view.game_view.backdrop {
        Some(Backdrop::Color(color)) => {
            let top_color = Rgba::from_color(*color);
            canvas.panel_color = colors::select_panel_color(top_color);
            canvas.fill_gradient(bounds, top_color, top_color.lerp(Rgba::BLACK, 0.35));
        }
        backdrop => {
            canvas.fill_gradient(bounds, colors::BACKGROUND_TOP, colors::BACKGROUND_BOTTOM);
            if let Some(Backdrop::Image(image)) = backdrop {
                canvas.draw_image(bounds, image, u8::MAX);
            }
        }
    }
    effects::draw_confetti(&mut canvas, &view.game_view, bounds);
    let (footer, (free_area, is_toast_drawn)) =
        canvas.record(|canvas| footer::draw(canvas, view, bounds));
    if view.game_view.needs_text_background() {
        let strip = Rect::from_corners((0.0, free_area.bottom()), (bounds.width, bounds.height));
        canvas.fill_rect(strip, 0.0, colors::BACKGROUND_BOTTOM);
    }
    let errors = if view.banner.is_empty() {
        &view.game_view.errors
    } else {
        &view.banner
    };
    let (banner, content_area) =
        canvas.record(|canvas| footer::draw_banner(canvas, errors, free_area));
    let long_toast = view.toast.as_ref().filter(|_| !is_toast_drawn);
    if view.seats.is_empty() {
        draw_single_game(&mut canvas, view, content_area, bounds, long_toast);
    } else {
        draw_match(&mut canvas, view, content_area, bounds, long_toast);
    }
    canvas.append_at(banner, 0.0, 0.0);
    canvas.append_at(footer, 0.0, 0.0);
    canvas.finish()
}

/// Draws the game, the dialog, and a toast that is too long for the footer.
fn draw_single_game(
    canvas: &mut Canvas<'_>,
    view: &View,
    content_area: Rect,
    bounds: Rect,
    long_toast: Option<&Toast>,
) {
    let draw_toast = |canvas: &mut Canvas<'_>, areas: &[Rect]| {
        long_toast.map_or(0.0, |toast| toast::draw(canvas, toast, areas))
    };
    let Some(dialog) = &view.dialog else {
        let areas = game_layout::draw_game(canvas, &view.game_view, content_area);
        draw_toast(canvas, &areas);
        return;
    };
    let width = dialog::get_width(canvas, dialog);
    let mut dialog_area = content_area;
    let mut side_areas = None;
    match dialog.layout {
        DialogLayout::BesideField if content_area.width >= width * 1.6 => {
            dialog_area = game_layout::draw_field_beside(
                canvas,
                &view.game_view,
                content_area,
                width + canvas.px(20.0),
            );
        }
        // A split dialog would cover nearly all of the game, so the game is not drawn.
        DialogLayout::Split => {}
        DialogLayout::Compact | DialogLayout::Choice => {
            side_areas = Some(game_layout::draw_game(
                canvas,
                &view.game_view,
                content_area,
            ));
        }
        _ => {
            game_layout::draw_game(canvas, &view.game_view, content_area);
            canvas.fill_rect(bounds, 0.0, colors::SCRIM);
        }
    }
    match side_areas {
        Some(areas) => _ = draw_toast(canvas, &areas),
        None => {
            dialog_area.height -=
                long_toast.map_or(0.0, |toast| toast::draw_under(canvas, toast, dialog_area))
        }
    }
    canvas.panel_color = colors::CARD;
    dialog::draw(canvas, dialog, dialog_area);
}

/// Draws the boards of a match, the dialog, and a toast that is too long for the footer.
fn draw_match(
    canvas: &mut Canvas<'_>,
    view: &View,
    mut content_area: Rect,
    bounds: Rect,
    long_toast: Option<&Toast>,
) {
    if view.dialog.is_none() {
        let (items, free_area) =
            canvas.record(|canvas| match_layout::draw(canvas, view, content_area, false));
        // The boards shrink for a toast only if it does not fit below them.
        if long_toast.is_none_or(|toast| toast::fits_in(canvas, toast, free_area)) {
            canvas.append_at(items, 0.0, 0.0);
            if let Some(toast) = long_toast {
                toast::draw(canvas, toast, &[free_area]);
            }
            return;
        }
    }
    let (toast_items, height) = canvas.record(|canvas| {
        long_toast.map_or(0.0, |toast| toast::draw_under(canvas, toast, content_area))
    });
    content_area.height -= height;
    let mut dialog_area = content_area;
    match &view.dialog {
        Some(dialog)
            if dialog.layout == DialogLayout::BesideField
                && content_area.width >= dialog::get_width(canvas, dialog) * 1.9 =>
        {
            dialog_area.width = dialog::get_width(canvas, dialog) + canvas.px(20.0);
            content_area.width -= dialog_area.width;
            dialog_area.x = content_area.right();
            match_layout::draw(canvas, view, content_area, true);
        }
        Some(dialog) if dialog.layout == DialogLayout::Split => {}
        dialog => {
            match_layout::draw(canvas, view, content_area, false);
            if dialog.is_some() {
                canvas.fill_rect(bounds, 0.0, colors::SCRIM);
            }
        }
    }
    canvas.append_at(toast_items, 0.0, 0.0);
    if let Some(dialog) = &view.dialog {
        canvas.panel_color = colors::CARD;
        dialog::draw(canvas, dialog, dialog_area);
    }
}
