//! Lays out a menu or a message in a box over the game.

use super::canvas::{Align, Canvas, DisplayItem, TextStyle};
use super::{HitTarget, colors, text_blocks};
use crate::raster::Rect;
use crate::view::{Dialog, DialogLayout, Filter, Row, RowKind};

const ROW_HEIGHT: f32 = 35.0;
const HEADING_HEIGHT: f32 = 26.0;
/// A dialog beside the field uses two columns of rows if it is at least this wide in its own, scaled-down units.
const MIN_TWO_COLUMN_WIDTH: f32 = 440.0;
const CHOICE_PAGE_LENGTH: usize = 10;
/// The height of a split dialog without its rows.
const SPLIT_CHROME_HEIGHT: f32 = 130.0;

pub(super) fn get_width(canvas: &Canvas<'_>, dialog: &Dialog) -> f32 {
    canvas.px(match dialog.layout {
        DialogLayout::Compact => 220.0,
        DialogLayout::Narrow | DialogLayout::BesideField | DialogLayout::Choice => 400.0,
        DialogLayout::Wide | DialogLayout::Split => 720.0,
    })
}

/// Draws `dialog` centred in `content_area`.
pub(super) fn draw(canvas: &mut Canvas<'_>, dialog: &Dialog, content_area: Rect) {
    let area = content_area.inset(canvas.px(10.0));
    let width = get_width(canvas, dialog).min(area.width);
    let (items, height) = lay_out(canvas, dialog, width, area.height);
    let rect = Rect::from_centre(area.centre(), width, height);
    canvas.append_at(items, rect.x, rect.y);
}

/// Lays out `dialog` at the origin. Returns its display items and its height, which is at most `max_height`.
pub(super) fn lay_out(
    canvas: &mut Canvas<'_>,
    dialog: &Dialog,
    width: f32,
    max_height: f32,
) -> (Vec<DisplayItem>, f32) {
    let page_length = match dialog.layout {
        DialogLayout::Split => ((max_height / canvas.scale - SPLIT_CHROME_HEIGHT) / ROW_HEIGHT)
            .clamp(4.0, 14.0) as usize,
        DialogLayout::Choice => dialog.rows.len().clamp(1, CHOICE_PAGE_LENGTH),
        _ => dialog.rows.len().max(1),
    };
    let (items, height) = canvas.record_to_fit(max_height, |canvas| {
        draw_contents(canvas, dialog, width, page_length)
    });
    canvas.record(|canvas| {
        canvas.draw_card(
            Rect::new(0.0, 0.0, width, height),
            16.0,
            colors::CARD,
            colors::BORDER,
        );
        canvas.append_at(items, 0.0, 0.0);
        height
    })
}

/// Draws the title, filter, text blocks and rows from the origin down, and returns their height.
fn draw_contents(canvas: &mut Canvas<'_>, dialog: &Dialog, width: f32, page_length: usize) -> f32 {
    let padding = canvas.px(24.0);
    let gap = canvas.px(12.0);
    let inner_width = width - 2.0 * padding;
    let mut y = canvas.px(18.0);
    let mut indent = 0.0;
    if dialog.layout == DialogLayout::Split {
        let back_button = Rect::new(padding - gap, y, canvas.px(36.0), canvas.px(34.0));
        canvas.draw_text_line(
            "←",
            back_button,
            TextStyle::bold(20.0, colors::MUTED).with_align(Align::Centre),
        );
        canvas.add_hit_target(back_button, HitTarget::Back);
        indent = back_button.width - canvas.px(6.0);
    }
    let mut title_width = inner_width - indent;
    if let Some(filter) = &dialog.filter {
        let area = Rect::new(
            padding + inner_width * 0.3,
            y,
            inner_width * 0.7,
            canvas.px(34.0),
        );
        draw_filter(canvas, filter, dialog.rows.len(), area);
        title_width -= area.width;
    }
    y += canvas.draw_wrapped_text(
        &dialog.title,
        (padding + indent, y),
        title_width,
        TextStyle::bold(26.0, colors::TEXT),
    ) + gap;

    let is_split = dialog.layout == DialogLayout::Split
        && (!dialog.rows.is_empty() || dialog.filter.is_some());
    let list_width = if is_split {
        (inner_width * 0.56).round()
    } else {
        inner_width
    };
    let side_offset = if is_split {
        list_width + padding + gap / 2.0
    } else {
        0.0
    };
    let list = Rect::new(padding - gap, y, list_width + 2.0 * gap, 0.0);
    if is_split {
        // The box has a constant height, whichever row or page is selected.
        let min_height = page_length as f32 * canvas.px(ROW_HEIGHT) + canvas.px(26.0);
        let height = draw_page(canvas, dialog, list, page_length).max(min_height);
        let (items, _) = canvas.record_to_fit(height, |canvas| {
            text_blocks::draw(canvas, &dialog.text_blocks, inner_width - side_offset)
        });
        canvas.append_at(items, padding + side_offset, y + canvas.px(4.0));
        return y + height + canvas.px(16.0);
    }
    let (items, height) =
        canvas.record(|canvas| text_blocks::draw(canvas, &dialog.text_blocks, inner_width));
    canvas.append_at(items, padding, y);
    y += if height > 0.0 { height + gap } else { 0.0 };
    let list = Rect { y, ..list };
    if dialog.layout == DialogLayout::BesideField && width >= canvas.px(MIN_TWO_COLUMN_WIDTH) {
        return y + draw_two_columns(canvas, dialog, list) + gap;
    }
    y + draw_page(canvas, dialog, list, page_length) + gap
}

/// Draws the rows down one column and then the next, and returns their height.
fn draw_two_columns(canvas: &mut Canvas<'_>, dialog: &Dialog, list: Rect) -> f32 {
    let width = list.width / 2.0;
    let mut heights = [0.0_f32; 2];
    for (index, row) in dialog.rows.iter().enumerate() {
        let column = index / dialog.rows.len().div_ceil(2);
        let slot = Rect::new(
            list.x + width * column as f32,
            list.y + heights[column],
            width,
            0.0,
        );
        heights[column] += draw_row(canvas, row, index, index == dialog.selected, slot);
    }
    heights[0].max(heights[1])
}

fn draw_filter(canvas: &mut Canvas<'_>, filter: &Filter, row_count: usize, area: Rect) {
    let field_width = area.width * 0.57;
    let field = Rect::new(area.right() - field_width, area.y, field_width, area.height);
    let inside = Rect::from_centre(field.centre(), field.width - canvas.px(24.0), field.height);
    if filter.query.is_empty() {
        canvas.draw_card(field, 8.0, colors::BACKGROUND_BOTTOM, colors::BORDER);
        canvas.draw_text_line(&filter.placeholder, inside, TextStyle::SMALL);
    } else {
        canvas.draw_card(field, 8.0, colors::BACKGROUND_BOTTOM, colors::ACCENT);
        canvas.draw_text_line(&format!("{}_", filter.query), inside, TextStyle::BODY);
    }
    if let Some(choice) = &filter.choice {
        let stepper = Rect {
            width: area.width * 0.38,
            ..area
        };
        let hit_targets = [-1, 1].map(|step| HitTarget::Stepper(row_count, step));
        draw_between_arrows(
            canvas,
            choice,
            stepper,
            TextStyle::regular(15.0, colors::ACCENT),
            hit_targets,
        );
    }
}

/// Returns whether the row at `index` has its group's heading above it, on the page that begins with `first_row`.
fn has_heading(rows: &[Row], index: usize, first_row: usize) -> bool {
    let group = &rows[index].group;
    !group.is_empty() && (index == first_row || *group != rows[index - 1].group)
}

/// Returns the index of the first row of each page. A page has the height of `page_length` rows.
fn compute_page_starts(rows: &[Row], page_length: usize) -> Vec<usize> {
    let height = |index, first_row| {
        ROW_HEIGHT
            + if has_heading(rows, index, first_row) {
                HEADING_HEIGHT
            } else {
                0.0
            }
    };
    let mut starts = vec![0];
    let mut used_height = 0.0;
    for index in 0..rows.len() {
        let first_row = starts[starts.len() - 1];
        used_height += height(index, first_row);
        if index > first_row && used_height > page_length as f32 * ROW_HEIGHT {
            starts.push(index);
            used_height = height(index, index);
        }
    }
    starts
}

/// Draws the page that contains the selected row, and returns its height.
fn draw_page(canvas: &mut Canvas<'_>, dialog: &Dialog, list: Rect, page_length: usize) -> f32 {
    let starts = compute_page_starts(&dialog.rows, page_length);
    let page_count = starts.len();
    let page = starts.partition_point(|start| *start <= dialog.selected) - 1;
    let end = starts.get(page + 1).copied().unwrap_or(dialog.rows.len());
    let mut y = list.y;
    for index in starts[page]..end {
        let row = &dialog.rows[index];
        if has_heading(&dialog.rows, index, starts[page]) {
            let padding = canvas.px(12.0);
            let slot = Rect::new(
                list.x + padding,
                y,
                list.width - 2.0 * padding,
                canvas.px(HEADING_HEIGHT),
            );
            canvas.draw_text_line(&row.group, slot, TextStyle::LABEL.with_color(colors::GOLD));
            y += slot.height;
        }
        y += draw_row(
            canvas,
            row,
            index,
            index == dialog.selected,
            Rect { y, ..list },
        );
    }
    if page_count > 1 {
        y = y.max(list.y + page_length as f32 * canvas.px(ROW_HEIGHT));
        let strip = Rect::from_centre(
            (list.centre().0, y + canvas.px(15.0)),
            canvas.px(150.0),
            canvas.px(22.0),
        );
        let page_target = |step| HitTarget::Page(starts[(page + step) % page_count]);
        let text = format!("{} / {page_count}", page + 1);
        draw_between_arrows(
            canvas,
            &text,
            strip,
            TextStyle::SMALL,
            [page_target(page_count - 1), page_target(1)],
        );
        y += canvas.px(26.0);
    }
    y - list.y
}

fn draw_between_arrows(
    canvas: &mut Canvas<'_>,
    text: &str,
    rect: Rect,
    style: TextStyle,
    hit_targets: [HitTarget; 2],
) {
    let style = style.with_align(Align::Centre);
    let arrow_width = canvas.px(24.0);
    canvas.draw_text_line(
        text,
        Rect {
            x: rect.x + arrow_width,
            width: rect.width - 2.0 * arrow_width,
            ..rect
        },
        style,
    );
    let ends = [("‹", rect.x), ("›", rect.right() - arrow_width)];
    for ((arrow, x), hit_target) in ends.into_iter().zip(hit_targets) {
        let end = Rect {
            x,
            width: arrow_width,
            ..rect
        };
        canvas.draw_text_line(
            arrow,
            end,
            TextStyle::bold(19.0, colors::MUTED).with_align(Align::Centre),
        );
        canvas.add_hit_target(end, hit_target);
    }
}

/// Draws `row` at the position and width of `slot`, and returns its height.
fn draw_row(
    canvas: &mut Canvas<'_>,
    row: &Row,
    index: usize,
    is_selected: bool,
    slot: Rect,
) -> f32 {
    let padding = canvas.px(12.0);
    let min_height = canvas.px(ROW_HEIGHT);
    let inner_width = slot.width - 2.0 * padding;
    let value_color = if row.kind == RowKind::Warning {
        colors::ERROR
    } else {
        colors::ACCENT
    };
    let value_style = TextStyle::regular(15.0, value_color).with_align(Align::Right);
    let (keycaps, keycaps_width) =
        canvas.record(|canvas| canvas.draw_keycaps(&row.keycaps, 0.0, 0.0));
    let reserved_width = if row.has_more_button {
        canvas.px(26.0)
    } else if keycaps_width > 0.0 {
        keycaps_width + padding / 2.0
    } else {
        0.0
    };
    let value_width = match row.kind {
        RowKind::Stepper => canvas.px(150.0),
        _ => canvas.measure_width(&row.value, value_style),
    }
    .min(inner_width * 0.5);
    let label_width =
        (inner_width - reserved_width - value_width - padding / 2.0).max(inner_width * 0.2);
    let (label, label_height) = canvas.record(|canvas| {
        canvas.draw_wrapped_text(&row.label, (0.0, 0.0), label_width, TextStyle::BODY)
    });
    let rect = Rect {
        height: (label_height + padding).max(min_height),
        ..slot
    };
    if is_selected {
        canvas.draw_card(rect, 8.0, colors::RAISED, colors::ACCENT);
    }
    canvas.add_hit_target(rect, HitTarget::Row(index));
    canvas.append_at(
        label,
        rect.x + padding,
        rect.centre().1 - label_height / 2.0,
    );
    canvas.append_at(
        keycaps,
        rect.right() - padding - keycaps_width,
        rect.centre().1,
    );
    let value = Rect {
        x: rect.right() - padding - reserved_width - value_width,
        width: value_width,
        ..rect
    };
    if row.kind == RowKind::Stepper {
        let hit_targets = [-1, 1].map(|step| HitTarget::Stepper(index, step));
        draw_between_arrows(
            canvas,
            &row.value,
            value.translate(padding / 2.0, 0.0),
            value_style,
            hit_targets,
        );
    } else {
        canvas.draw_text_line(&row.value, value, value_style);
    }
    if row.has_more_button {
        let width = canvas.px(34.0);
        let button = Rect {
            x: rect.right() - width,
            width,
            ..rect
        };
        canvas.draw_text_line(
            "…",
            button,
            TextStyle::bold(17.0, colors::MUTED).with_align(Align::Centre),
        );
        canvas.add_hit_target(button, HitTarget::Stepper(index, 0));
    }
    rect.height
}
