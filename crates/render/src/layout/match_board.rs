//! Lays out one board of a match, with its nameplate, panels, pop-ups, key hints and open choice.

use super::canvas::{Align, Canvas, DisplayItem, TextStyle};
use super::cell_transform::CellTransform;
use super::panel::{self, Section};
use super::{HitTarget, colors, dialog, field, nameplate, popups};
use crate::raster::Rect;
use crate::view::{Dialog, GameView, KeyHint, PlayfieldView, SeatView};

const MAX_COLUMN_WIDTH: f32 = 124.0;
/// A panel that is narrower than this is drawn at a smaller scale.
const MIN_COLUMN_WIDTH: f32 = 96.0;
/// The space on each side of the field, in tiles. Rulesets draw their meters there.
const GUTTER: f32 = 0.9;
const MIN_GUTTER: f32 = 9.0;
const MAX_TILE_SIZE: f32 = 48.0;
const POPUP_STRIP_HEIGHT: f32 = 28.0;
const GAP: f32 = 7.0;
/// A choice is drawn at a scale that makes it at least this many layout units wide.
const CHOICE_WIDTH: f32 = 290.0;

const LEFT_SECTIONS: &[Section] = &[panel::draw_hold, panel::draw_stats];
const RIGHT_SECTIONS: &[Section] = &[panel::draw_next, panel::draw_script_panels];
const SINGLE_COLUMN_SECTIONS: &[Section] = &[
    panel::draw_next,
    panel::draw_hold,
    panel::draw_numeric_stats,
    panel::draw_script_panels,
];

/// The number of panel columns beside a field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PanelColumns {
    Two,
    One,
    None,
}

/// The sizes of a board's parts, in pixels.
#[derive(Clone, Copy)]
pub(super) struct BoardMetrics {
    panels: PanelColumns,
    pub column_width: f32,
    gutter: f32,
    /// The heights reserved above the field for the nameplate, and below it for pop-ups.
    top_height: f32,
    bottom_height: f32,
    pub field_width: f32,
    pub field_height: f32,
}

impl PanelColumns {
    fn count(self) -> f32 {
        match self {
            Self::Two => 2.0,
            Self::One => 1.0,
            Self::None => 0.0,
        }
    }
}

impl BoardMetrics {
    /// Returns the metrics of the largest board that fits in `width` and `height`.
    pub(super) fn fit_within(
        canvas: &Canvas<'_>,
        playfield: &PlayfieldView,
        panels: PanelColumns,
        (width, height): (f32, f32),
    ) -> Self {
        let max_width = canvas.px(MAX_COLUMN_WIDTH).min(height * 0.2);
        let (column_width, bottom_height) = match panels {
            PanelColumns::Two => (
                (width * 0.19).min(max_width).floor(),
                canvas.px(POPUP_STRIP_HEIGHT),
            ),
            PanelColumns::One => (
                (width * 0.24).min(max_width).floor(),
                canvas.px(POPUP_STRIP_HEIGHT),
            ),
            PanelColumns::None => (0.0, canvas.px(GAP)),
        };
        let nameplate_height = canvas
            .px(nameplate::HEIGHT)
            .min(width * 0.4)
            .min(height * 0.15);
        let top_height = nameplate_height.round() + canvas.px(GAP);
        let columns = playfield.width as f32;
        let rows = (playfield.height + playfield.visible_buffer_rows) as f32;
        let free_width = width - panels.count() * column_width;
        let tile_size = (free_width / (columns + 2.0 * GUTTER))
            .min((free_width - 2.0 * canvas.px(MIN_GUTTER)) / columns)
            .min((height - top_height - bottom_height) / rows)
            .min(canvas.px(MAX_TILE_SIZE));
        // Many large fields in a small window leave less than a pixel for a tile.
        let tile_size = if tile_size < 1.0 {
            tile_size.max(0.01)
        } else {
            tile_size.floor()
        };
        Self {
            panels,
            column_width,
            gutter: (tile_size * GUTTER).floor().max(canvas.px(MIN_GUTTER)),
            top_height,
            bottom_height,
            field_width: tile_size * columns,
            field_height: tile_size * rows,
        }
    }

    pub(super) fn width(self) -> f32 {
        self.field_width + 2.0 * self.gutter + self.panels.count() * self.column_width
    }

    /// Returns the height of the field, or more if the field is too low for the panels beside it.
    fn body_height(self) -> f32 {
        self.field_height.max(4.0 * self.column_width)
    }

    pub(super) fn height(self) -> f32 {
        self.top_height + self.body_height() + self.bottom_height
    }

    /// Returns the bounds of the board at the top of `area`, centred horizontally.
    fn compute_bounds(self, area: Rect) -> Rect {
        let x = (area.centre().0 - self.width() / 2.0).round();
        Rect::new(
            x,
            area.y.round(),
            self.width(),
            self.height().min(area.height),
        )
    }

    fn compute_field_rect(self, bounds: Rect) -> Rect {
        let left_width = if self.panels == PanelColumns::Two {
            self.column_width
        } else {
            0.0
        };
        let x = bounds.x + left_width + self.gutter;
        Rect::new(
            x,
            bounds.y + self.top_height,
            self.field_width,
            self.field_height,
        )
    }
}

/// A seat with the position and size of its board.
pub(super) struct BoardLayout<'a> {
    pub seat_index: usize,
    pub seat: &'a SeatView,
    /// The seat's game view, or a copy of it that has the countdown.
    pub game_view: &'a GameView,
    pub badge: Option<&'a str>,
    pub metrics: BoardMetrics,
    /// The area for the board. The key hints use the part below the board.
    pub area: Rect,
}

/// Draws `board` with its key hints or its open choice, and returns the rectangle of its field.
pub(super) fn draw(canvas: &mut Canvas<'_>, board: &BoardLayout<'_>) -> Rect {
    let area = board.area;
    let bounds = board.metrics.compute_bounds(area);
    canvas.add_hit_target(bounds, HitTarget::Seat(board.seat_index));
    let Some(choice) = board
        .seat
        .choice_dialog
        .as_ref()
        .filter(|_| board.seat.is_local)
    else {
        if board.metrics.panels == PanelColumns::Two {
            let (items, _) = lay_out_keys(
                canvas,
                &board.game_view.keys,
                area.width,
                area.bottom() - bounds.bottom(),
            );
            canvas.append_at(items, area.x, bounds.bottom());
        }
        return draw_board(canvas, board, board.metrics, bounds);
    };

    let playfield = &board.game_view.playfield;
    let field = board.metrics.compute_field_rect(bounds);
    let width = field.width.min(canvas.px(1.4 * CHOICE_WIDTH));
    let (items, height) = lay_out_choice(canvas, choice, board.seat_index, width, field.height);
    let band = popups::find_free_band(playfield, CellTransform::new(playfield.width as f32, field));
    let is_legible = width >= canvas.px(0.55 * CHOICE_WIDTH);
    if let Some(band) = band.filter(|band| is_legible && band.height >= height) {
        draw_board(canvas, board, board.metrics, bounds);
        let card = Rect::from_centre(band.centre(), width, height);
        canvas.append_at(items, card.x, card.y);
        return field;
    }

    // The choice would hide tiles, so it replaces the key hints, and the board shrinks.
    let width = area.width.min(canvas.px(CHOICE_WIDTH));
    let (items, height) =
        lay_out_choice(canvas, choice, board.seat_index, width, area.height * 0.35);
    let remaining_area = Rect {
        height: (area.height - height).min(bounds.height),
        ..area
    };
    let metrics = BoardMetrics::fit_within(
        canvas,
        playfield,
        board.metrics.panels,
        (remaining_area.width, remaining_area.height),
    );
    let bounds = metrics.compute_bounds(remaining_area);
    let field = draw_board(canvas, board, metrics, bounds);
    canvas.append_at(items, area.centre().0 - width / 2.0, bounds.bottom());
    field
}

fn draw_board(
    canvas: &mut Canvas<'_>,
    board: &BoardLayout<'_>,
    metrics: BoardMetrics,
    bounds: Rect,
) -> Rect {
    let game_view = board.game_view;
    let field = metrics.compute_field_rect(bounds);
    field::draw(canvas, game_view, field);
    if let Some(label) = board.seat.eliminated_label {
        draw_eliminated_label(canvas, label, field);
    }
    let nameplate_rect = Rect {
        height: metrics.top_height - canvas.px(GAP),
        ..bounds
    };
    nameplate::draw(
        canvas,
        board.seat,
        colors::SEATS[board.seat_index],
        board.badge,
        nameplate_rect,
    );

    let right = bounds.right() - metrics.column_width;
    let columns = match metrics.panels {
        PanelColumns::Two => &[(bounds.x, LEFT_SECTIONS), (right, RIGHT_SECTIONS)][..],
        PanelColumns::One => &[(right, SINGLE_COLUMN_SECTIONS)],
        PanelColumns::None => return field,
    };
    let bottom = bounds.bottom() - metrics.bottom_height;
    let original_scale = canvas.scale;
    canvas.scale = original_scale.min(metrics.column_width / MIN_COLUMN_WIDTH);
    for (x, sections) in columns {
        let (items, _) = panel::lay_out(
            canvas,
            game_view,
            sections,
            metrics.column_width,
            bottom - field.y,
        );
        canvas.append_at(items, *x, field.y);
    }
    canvas.scale = original_scale;
    let top = bottom + canvas.px(GAP);
    let strip = Rect::from_corners((bounds.x, top), (bounds.right(), bounds.bottom()));
    popups::draw_in_strip(canvas, game_view, strip);
    field
}

/// Draws `label` over the field of an eliminated board. It may cover tiles, as none is in play.
fn draw_eliminated_label(canvas: &mut Canvas<'_>, label: &str, field: Rect) {
    let height = (field.width * 0.26)
        .min(field.height * 0.5)
        .min(canvas.px(56.0));
    let band = Rect::from_centre(field.centre(), (height * 3.2).round(), height.round());
    canvas.draw_card(band, 8.0, colors::BACKGROUND_BOTTOM, colors::DANGER);
    let style =
        TextStyle::bold(height * 0.6 / canvas.scale, colors::ERROR).with_align(Align::Centre);
    canvas.draw_text_line(label, band, style);
}

/// Lays out `choice` at the origin, and returns its display items and height.
fn lay_out_choice(
    canvas: &mut Canvas<'_>,
    choice: &Dialog,
    seat: usize,
    width: f32,
    max_height: f32,
) -> (Vec<DisplayItem>, f32) {
    let original_scale = canvas.scale;
    canvas.scale = (0.85 * original_scale).min(width / CHOICE_WIDTH);
    let (mut items, height) = dialog::lay_out(canvas, choice, width, max_height);
    canvas.scale = original_scale;
    for item in &mut items {
        if let DisplayItem::HitTarget(_, hit_target) = item
            && let HitTarget::Row(row) = *hit_target
        {
            *hit_target = HitTarget::ChoiceRow(seat, row);
        }
    }
    (items, height)
}

/// Lays out `hints` at the origin in centred lines, and returns their display items and height.
pub(super) fn lay_out_keys(
    canvas: &mut Canvas<'_>,
    hints: &[KeyHint],
    width: f32,
    max_height: f32,
) -> (Vec<DisplayItem>, f32) {
    if hints.is_empty() {
        return (Vec::new(), 0.0);
    }
    canvas.record_to_fit(max_height, |canvas| {
        let pitch = canvas.px(27.0);
        let gap = canvas.px(13.0);
        let padding = canvas.px(4.0);
        let mut lines: Vec<(Vec<DisplayItem>, f32)> = Vec::new();
        for hint in hints {
            let (items, hint_width) =
                canvas.record(|canvas| draw_key_hint(canvas, hint, width - 2.0 * padding, pitch));
            match lines.last_mut() {
                Some((line, used_width))
                    if *used_width + gap + hint_width <= width - 2.0 * padding =>
                {
                    line.extend(
                        canvas
                            .record(|canvas| canvas.append_at(items, *used_width + gap, 0.0))
                            .0,
                    );
                    *used_width += gap + hint_width;
                }
                _ => lines.push((items, hint_width)),
            }
        }
        let height = pitch * lines.len() as f32 + 2.0 * padding;
        canvas.fill_rect(
            Rect::new(0.0, 0.0, width, height),
            canvas.px(9.0),
            canvas.panel_color,
        );
        for (index, (items, used_width)) in lines.into_iter().enumerate() {
            canvas.append_at(
                items,
                (width - used_width) / 2.0,
                padding + pitch * index as f32,
            );
        }
        height
    })
}

/// Draws the first key of an action and its label, and returns their width.
fn draw_key_hint(canvas: &mut Canvas<'_>, hint: &KeyHint, max_width: f32, height: f32) -> f32 {
    let mut keycaps = hint.format_keycaps();
    keycaps.truncate(1);
    let x = canvas.draw_keycaps(&keycaps, 0.0, height / 2.0) + canvas.px(5.0);
    let style = TextStyle::regular(13.0, colors::TEXT);
    let width = canvas
        .measure_width(&hint.label, style)
        .min(max_width - x)
        .max(1.0);
    canvas.draw_truncated_line(&hint.label, Rect::new(x, 0.0, width, height), style);
    x + width
}
