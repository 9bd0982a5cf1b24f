//! Records drawing operations in a display list. Positions are in pixels, and font sizes are in layout units.

use std::sync::Arc;

use super::{HitTarget, colors};
use crate::raster::{FontStyle, GlyphCache, Image, Rect, Rgba, TileStyle, TileVariant, Weight};

/// Text that would have to shrink below this fraction of its size is truncated instead.
const MIN_TEXT_SCALE: f32 = 0.75;
const KEYCAP_HEIGHT: f32 = 21.0;

/// One entry of a display list.
#[derive(Clone, Debug)]
pub(super) enum DisplayItem {
    /// A filled rectangle, with its corner radius.
    Fill(Rect, f32, Rgba),
    Gradient(Rect, Rgba, Rgba),
    /// Copies the first pixel row of the rectangle to its other rows.
    RepeatFirstRow(Rect),
    Text(Rect, String, FontStyle, Rgba),
    Tile(Rect, TileStyle, TileVariant, u8),
    Image(Rect, Arc<Image>, u8),
    /// A line from the rectangle's origin to its opposite corner, with a thickness. The size may be negative.
    Line(Rect, f32, Rgba),
    HitTarget(Rect, HitTarget),
}

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

/// The size, weight, colour and alignment of text.
#[derive(Clone, Copy)]
pub(super) struct TextStyle {
    size: f32,
    weight: Weight,
    color: Rgba,
    align: Align,
}

impl TextStyle {
    pub(super) const BODY: Self = Self::regular(16.0, colors::TEXT);
    pub(super) const SMALL: Self = Self::regular(14.0, colors::MUTED);
    pub(super) const LABEL: Self = Self::bold(14.0, colors::MUTED);

    pub(super) const fn regular(size: f32, color: Rgba) -> Self {
        Self {
            size,
            weight: Weight::Regular,
            color,
            align: Align::Left,
        }
    }

    pub(super) const fn bold(size: f32, color: Rgba) -> Self {
        Self {
            weight: Weight::Bold,
            ..Self::regular(size, color)
        }
    }

    pub(super) const fn with_color(self, color: Rgba) -> Self {
        Self { color, ..self }
    }

    pub(super) const fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }
}

/// Builds a display list, and measures text for the layout.
pub(super) struct Canvas<'a> {
    glyph_cache: &'a mut GlyphCache,
    items: Vec<DisplayItem>,
    /// The number of pixels in one layout unit.
    pub scale: f32,
    /// The fill colour of panels. The colours of keycaps are derived from it.
    pub panel_color: Rgba,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(glyph_cache: &'a mut GlyphCache, scale: f32) -> Self {
        Self {
            glyph_cache,
            items: Vec::new(),
            scale,
            panel_color: colors::CARD,
        }
    }

    pub(super) fn finish(self) -> Vec<DisplayItem> {
        self.items
    }

    /// Converts layout `units` to a whole number of pixels, at least 1.
    pub(super) fn px(&self, units: f32) -> f32 {
        (units * self.scale).round().max(1.0)
    }

    /// Runs `draw` on an empty display list and returns its items, so that they can be positioned once their size is
    /// known. `draw` cannot erase earlier items.
    pub(super) fn record<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> (Vec<DisplayItem>, T) {
        let outer_items = std::mem::take(&mut self.items);
        let result = draw(self);
        (std::mem::replace(&mut self.items, outer_items), result)
    }

    /// Appends recorded `items`, translated by `dx` and `dy` rounded to whole pixels.
    pub(super) fn append_at(&mut self, mut items: Vec<DisplayItem>, dx: f32, dy: f32) {
        for item in &mut items {
            let (DisplayItem::Fill(rect, ..)
            | DisplayItem::Gradient(rect, ..)
            | DisplayItem::RepeatFirstRow(rect)
            | DisplayItem::Text(rect, ..)
            | DisplayItem::Tile(rect, ..)
            | DisplayItem::Image(rect, ..)
            | DisplayItem::Line(rect, ..)
            | DisplayItem::HitTarget(rect, _)) = item;
            *rect = rect.translate(dx.round(), dy.round());
        }
        self.items.append(&mut items);
    }

    /// Draws each item at the origin and moves it below the previous one, `gap` layout units apart. `draw` returns
    /// the height of one item. Returns the total height.
    pub(super) fn draw_stacked<T>(
        &mut self,
        gap: f32,
        items: impl IntoIterator<Item = T>,
        draw: impl Fn(&mut Self, T) -> f32,
    ) -> f32 {
        let gap = self.px(gap);
        let mut y = 0.0;
        for item in items {
            let (recorded_items, height) = self.record(|canvas| draw(canvas, item));
            self.append_at(recorded_items, 0.0, y);
            y += if height > 0.0 { height + gap } else { 0.0 };
        }
        (y - gap).max(0.0)
    }

    /// Records `draw` at successively smaller scales until the height that it returns is at most `max_height`.
    pub(super) fn record_to_fit(
        &mut self,
        max_height: f32,
        draw: impl Fn(&mut Self) -> f32,
    ) -> (Vec<DisplayItem>, f32) {
        let original_scale = self.scale;
        let mut recording = self.record(&draw);
        while recording.1 > max_height && self.scale > 0.1 {
            self.scale *= (max_height.max(1.0) / recording.1).sqrt().min(0.95);
            recording = self.record(&draw);
        }
        self.scale = original_scale;
        recording
    }

    /// Removes each line of text and each keycap that intersects `covered`.
    pub(super) fn erase_text(&mut self, covered: Rect) {
        let keycap_height = self.px(KEYCAP_HEIGHT);
        self.items.retain(|item| match item {
            DisplayItem::Text(rect, ..) => !rect.intersects(covered),
            DisplayItem::Fill(rect, ..) => rect.height > keycap_height || !rect.intersects(covered),
            _ => true,
        });
    }

    pub(super) fn fill_rect(&mut self, rect: Rect, radius: f32, color: Rgba) {
        self.items.push(DisplayItem::Fill(rect, radius, color));
    }

    pub(super) fn fill_gradient(&mut self, rect: Rect, top: Rgba, bottom: Rgba) {
        self.items.push(DisplayItem::Gradient(rect, top, bottom));
    }

    pub(super) fn repeat_first_row(&mut self, rect: Rect) {
        self.items.push(DisplayItem::RepeatFirstRow(rect));
    }

    /// Draws a rounded box with a thin border.
    pub(super) fn draw_card(
        &mut self,
        rect: Rect,
        radius: f32,
        fill_color: Rgba,
        border_color: Rgba,
    ) {
        let radius = self.px(radius);
        let border_width = self.px(1.0);
        self.fill_rect(rect, radius, border_color);
        self.fill_rect(rect.inset(border_width), radius - border_width, fill_color);
    }

    pub(super) fn add_hit_target(&mut self, rect: Rect, hit_target: HitTarget) {
        self.items.push(DisplayItem::HitTarget(rect, hit_target));
    }

    pub(super) fn draw_image(&mut self, rect: Rect, image: &Arc<Image>, alpha: u8) {
        self.items
            .push(DisplayItem::Image(rect, image.clone(), alpha));
    }

    pub(super) fn draw_line(
        &mut self,
        from: (f32, f32),
        to: (f32, f32),
        thickness: f32,
        color: Rgba,
    ) {
        let span = Rect::new(from.0, from.1, to.0 - from.0, to.1 - from.1);
        self.items.push(DisplayItem::Line(span, thickness, color));
    }

    pub(super) fn draw_tile(
        &mut self,
        rect: Rect,
        tile_style: &TileStyle,
        variant: TileVariant,
        opacity: f32,
    ) {
        self.items.push(DisplayItem::Tile(
            rect,
            tile_style.clone(),
            variant,
            (opacity * 255.0) as u8,
        ));
        if let Some(mark) = tile_style.mark.filter(|_| rect.width >= 7.0) {
            let color = tile_style.get_mark_color(variant);
            let text_style =
                TextStyle::bold(rect.width * 0.6 / self.scale, color.scale_alpha(opacity));
            self.draw_text_line(
                &mark.to_string(),
                rect.translate(0.5, 0.5),
                text_style.with_align(Align::Centre),
            );
        }
    }

    fn get_font_style(&self, text_style: TextStyle) -> FontStyle {
        FontStyle::new(text_style.size * self.scale, text_style.weight)
    }

    pub(super) fn measure_width(&mut self, text: &str, text_style: TextStyle) -> f32 {
        self.glyph_cache
            .measure_width(text, self.get_font_style(text_style))
            .ceil()
    }

    pub(super) fn line_height(&self, text_style: TextStyle) -> f32 {
        self.get_font_style(text_style).line_height()
    }

    /// Draws one line of `text`, centred vertically in `rect` and scaled down if it is too wide.
    pub(super) fn draw_text_line(&mut self, text: &str, rect: Rect, text_style: TextStyle) {
        let mut style = self.get_font_style(text_style);
        let mut width = self.glyph_cache.measure_width(text, style);
        while width > rect.width + 0.5 && style.size() > 1.0 {
            style = FontStyle::new(
                (style.size() * rect.width / width).floor(),
                text_style.weight,
            );
            width = self.glyph_cache.measure_width(text, style);
        }
        let x = match text_style.align {
            Align::Left => rect.x,
            Align::Centre => rect.x + (rect.width - width) / 2.0,
            Align::Right => rect.right() - width,
        };
        let height = style.line_height();
        let text_rect = Rect::new(x, rect.y + (rect.height - height) / 2.0, width, height);
        self.items.push(DisplayItem::Text(
            text_rect,
            text.into(),
            style,
            text_style.color,
        ));
    }

    /// Draws one line of `text` in `rect`, truncated with an ellipsis if it would shrink below `MIN_TEXT_SCALE`.
    pub(super) fn draw_truncated_line(&mut self, text: &str, rect: Rect, text_style: TextStyle) {
        let max_width = rect.width / MIN_TEXT_SCALE;
        if self.measure_width(text, text_style) <= max_width {
            return self.draw_text_line(text, rect, text_style);
        }
        let ends: Vec<usize> = text.char_indices().map(|(index, _)| index).collect();
        let truncate = |end: usize| format!("{}…", text[..end].trim_end());
        let fitting_count = ends
            .partition_point(|end| self.measure_width(&truncate(*end), text_style) <= max_width);
        let end = ends
            .get(fitting_count.saturating_sub(1))
            .copied()
            .unwrap_or(0);
        self.draw_text_line(&truncate(end), rect, text_style);
    }

    /// Draws `text` wrapped to `width`, and returns its height.
    pub(super) fn draw_wrapped_text(
        &mut self,
        text: &str,
        (x, y): (f32, f32),
        width: f32,
        text_style: TextStyle,
    ) -> f32 {
        let style = self.get_font_style(text_style);
        let height = self.line_height(text_style);
        let lines = self.glyph_cache.wrap_text(text, style, width);
        for (index, line) in lines.iter().enumerate() {
            self.draw_text_line(
                line,
                Rect::new(x, y + index as f32 * height, width, height),
                text_style,
            );
        }
        lines.len() as f32 * height
    }

    /// Draws `keycaps` in a row that starts at `x` and is centred vertically on `centre_y`. Returns the row's width.
    pub(super) fn draw_keycaps(&mut self, keycaps: &[String], x: f32, centre_y: f32) -> f32 {
        let text_style = TextStyle::bold(12.0, colors::TEXT).with_align(Align::Centre);
        let height = self.px(KEYCAP_HEIGHT);
        let gap = self.px(4.0);
        let mut width = 0.0;
        for keycap in keycaps {
            let keycap_width =
                (self.measure_width(keycap, text_style) + self.px(11.0)).max(height + self.px(1.0));
            let rect = Rect::new(
                (x + width).round(),
                (centre_y - height / 2.0).round(),
                keycap_width,
                height,
            );
            self.fill_rect(
                rect.translate(0.0, self.px(2.0)),
                self.px(5.0),
                colors::PLAYFIELD,
            );
            let [face, edge] =
                [0.13, 0.3].map(|fraction| self.panel_color.lerp(colors::MUTED, fraction));
            self.draw_card(rect, 5.0, face, edge);
            self.draw_text_line(keycap, rect, text_style);
            width += keycap_width + gap;
        }
        (width - gap).max(0.0)
    }
}
