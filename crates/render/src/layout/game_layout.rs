//! Positions the field and its side panels in a single-player game, for any field size and window size.

use super::canvas::{Canvas, DisplayItem};
use super::field;
use super::panel::{self, Section};
use super::popups::{self, PopupArea};
use crate::raster::Rect;
use crate::view::{GameView, PlayfieldView};

const COLUMN_WIDTH: f32 = 184.0;
const GUTTER: f32 = 20.0;
const MARGIN: f32 = 18.0;
const MAX_TILE_SIZE: f32 = 56.0;
/// The height of the pop-up strip above a dialog that is beside the field.
const POPUP_STRIP_HEIGHT: f32 = 26.0;
const MAX_TOAST_WIDTH: f32 = 340.0;
/// The minimum height of the side panels, which applies beside a low field.
const MIN_PANEL_HEIGHT: f32 = 540.0;

const LEFT_SECTIONS: &[Section] = &[panel::draw_title, panel::draw_hold, panel::draw_stats];
const RIGHT_SECTIONS: &[Section] = &[
    panel::draw_next,
    panel::draw_script_panels,
    panel::draw_keys,
];
const SINGLE_COLUMN_SECTIONS: &[Section] = &[
    panel::draw_title,
    panel::draw_hold,
    panel::draw_next,
    panel::draw_stats,
    panel::draw_script_panels,
    panel::draw_keys,
];

fn apply_margins(canvas: &Canvas<'_>, content_area: Rect) -> Rect {
    Rect {
        height: content_area.height + canvas.px(MARGIN - 6.0),
        ..content_area
    }
    .inset(canvas.px(MARGIN))
}

/// Returns the largest field that leaves `left_width` and `right_width` free, centred together with them in `area`.
fn fit_field(
    canvas: &Canvas<'_>,
    playfield: &PlayfieldView,
    area: Rect,
    left_width: f32,
    right_width: f32,
) -> Rect {
    let columns = playfield.width as f32;
    let rows = (playfield.height + playfield.visible_buffer_rows) as f32;
    let tile_size = ((area.width - left_width - right_width) / columns).min(area.height / rows);
    let tile_size = tile_size.min(canvas.px(MAX_TILE_SIZE)).floor().max(1.0);
    let field = Rect::from_centre(area.centre(), tile_size * columns, tile_size * rows);
    Rect {
        x: (field.x + (left_width - right_width) / 2.0).round(),
        y: field.y.round(),
        ..field
    }
}

/// Draws the field without panels, and returns the area of the given `width` that is left free beside it.
pub(super) fn draw_field_beside(
    canvas: &mut Canvas<'_>,
    game_view: &GameView,
    content_area: Rect,
    width: f32,
) -> Rect {
    let area = apply_margins(canvas, content_area);
    let field = fit_field(canvas, &game_view.playfield, area, 0.0, width);
    field::draw(canvas, game_view, field);
    let side_area = Rect {
        x: field.right() + canvas.px(12.0),
        y: content_area.y + canvas.px(POPUP_STRIP_HEIGHT),
        width,
        height: content_area.height - canvas.px(POPUP_STRIP_HEIGHT),
    };
    let strip = Rect::new(
        side_area.x,
        content_area.y + canvas.px(6.0),
        width,
        canvas.px(POPUP_STRIP_HEIGHT),
    );
    popups::draw_in_strip(canvas, game_view, strip);
    side_area
}

/// A side panel that has been laid out but not yet added to the canvas.
struct Column {
    rect: Rect,
    sections: &'static [Section],
    items: Vec<DisplayItem>,
    height: f32,
}

impl Column {
    /// Lays out `sections` in `rect`, leaving at least `reserved_height` free at the bottom.
    fn new(
        canvas: &mut Canvas<'_>,
        game_view: &GameView,
        rect: Rect,
        sections: &'static [Section],
        reserved_height: f32,
    ) -> Self {
        let (items, height) = panel::lay_out(
            canvas,
            game_view,
            sections,
            rect.width,
            rect.height - reserved_height,
        );
        Self {
            rect,
            sections,
            items,
            height,
        }
    }

    fn get_area_below(&self, offset: f32) -> Rect {
        Rect {
            y: self.rect.y + offset,
            height: (self.rect.height - offset).max(0.0),
            ..self.rect
        }
    }

    /// Returns the part of the column that can be covered temporarily without hiding a piece.
    fn get_area_below_tiles(&self, canvas: &Canvas<'_>) -> Rect {
        let bottoms = self.items.iter().filter_map(|item| match item {
            DisplayItem::Tile(rect, ..) => Some(rect.bottom() + canvas.px(20.0)),
            _ => None,
        });
        self.get_area_below(bottoms.fold(0.0, f32::max))
    }
}

/// Draws the field, panels and pop-ups. Returns the areas in which a toast may be drawn, in order of preference.
pub(super) fn draw_game(
    canvas: &mut Canvas<'_>,
    game_view: &GameView,
    content_area: Rect,
) -> Vec<Rect> {
    let area = apply_margins(canvas, content_area);
    let column_width = canvas.px(COLUMN_WIDTH).min((area.width * 0.27).floor());
    let side_width = column_width + canvas.px(GUTTER).min((area.width * 0.04).floor());
    let [one_panel_field, two_panel_field] = [0.0, side_width]
        .map(|left_width| fit_field(canvas, &game_view.playfield, area, left_width, side_width));
    // One panel is more crowded than two, so it is used only if it makes the field at least 40% wider.
    let has_two_panels = one_panel_field.width < two_panel_field.width * 1.4;
    let field = if has_two_panels {
        two_panel_field
    } else {
        one_panel_field
    };

    field::draw(canvas, game_view, field);

    let walls = field.inset(-canvas.px(4.0));
    let min_height = if has_two_panels {
        canvas.px(MIN_PANEL_HEIGHT).min(area.height)
    } else {
        area.height
    };
    let height = walls.height.max(min_height);
    let top = (walls.centre().1 - height / 2.0).round();
    let right = Rect::new(
        field.right() + side_width - column_width,
        top,
        column_width,
        height.max(area.bottom() - top),
    );

    let mut columns = if has_two_panels {
        let left = Rect {
            x: field.x - side_width,
            ..right
        };
        vec![
            Column::new(canvas, game_view, left, LEFT_SECTIONS, 0.0),
            Column::new(canvas, game_view, right, RIGHT_SECTIONS, 0.0),
        ]
    } else {
        vec![Column::new(
            canvas,
            game_view,
            right,
            SINGLE_COLUMN_SECTIONS,
            0.0,
        )]
    };
    let popup_area = reserve_popup_area(canvas, game_view, &mut columns);
    let get_toast_area = |column: &Column| {
        widen_into_margin(canvas, column.get_area_below_tiles(canvas), field, area)
    };
    columns.sort_by_key(|column| column.rect.x == popup_area.normal.x);
    let toast_areas = columns.iter().map(get_toast_area).collect();
    for column in columns {
        canvas.append_at(column.items, column.rect.x, column.rect.y);
    }
    popups::draw(canvas, game_view, popup_area);
    toast_areas
}

/// Returns the pop-up area below a panel, and shrinks a panel if none leaves enough space. A single panel is too
/// crowded to shrink, so the pop-ups cover its keys. The area is reserved even when empty, so nothing moves later.
fn reserve_popup_area(
    canvas: &mut Canvas<'_>,
    game_view: &GameView,
    columns: &mut [Column],
) -> PopupArea {
    let min_height = canvas.px(popups::MIN_HEIGHT);
    let free_column_index = columns
        .iter()
        .position(|column| column.rect.height - column.height >= min_height);
    let is_over_keys =
        free_column_index.is_none() && columns.len() == 1 && !game_view.keys.is_empty();
    let column = &mut columns[free_column_index.unwrap_or(0)];
    if free_column_index.is_none() && !is_over_keys {
        *column = Column::new(canvas, game_view, column.rect, column.sections, min_height);
    }
    let expanded = column.get_area_below_tiles(canvas);
    let offset = if is_over_keys {
        column.rect.height - min_height.min(expanded.height)
    } else {
        column.height + canvas.px(6.0)
    };
    PopupArea {
        normal: column.get_area_below(offset),
        expanded,
        is_unoccupied: !is_over_keys,
    }
}

/// Extends `panel_area` away from `field` into the window's margin, up to `MAX_TOAST_WIDTH`.
fn widen_into_margin(canvas: &Canvas<'_>, panel_area: Rect, field: Rect, area: Rect) -> Rect {
    let max_width = canvas.px(MAX_TOAST_WIDTH);
    let (left, right) = if panel_area.x < field.x {
        (
            area.x.max(panel_area.right() - max_width),
            panel_area.right(),
        )
    } else {
        (panel_area.x, area.right().min(panel_area.x + max_width))
    };
    Rect::from_corners((left, panel_area.y), (right, panel_area.bottom()))
}
