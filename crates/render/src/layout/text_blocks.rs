//! Draws the non-interactive content of a dialog or a banner: text, tables, thumbnails and script errors.

use luamino_script::ScriptError;

use super::canvas::{Align, Canvas, TextStyle};
use super::{colors, panel, playfield};
use crate::raster::Rect;
use crate::view::{Split, TextBlock};

/// A longer error message is truncated. The terminal shows it in full.
const MAX_ERROR_CHARS: usize = 700;
const MAX_ERROR_NOTES: usize = 4;
/// The minimum font size of a label, in pixels.
const MIN_LABEL_SIZE: f32 = 11.0;

/// Returns the text style of a small label and its line height. In a dialog that has been scaled down, labels
/// shrink less than other text.
fn get_label_style(canvas: &Canvas<'_>) -> (TextStyle, f32) {
    let size = (MIN_LABEL_SIZE / canvas.scale).clamp(14.0, 21.0);
    (
        TextStyle::regular(size, colors::MUTED),
        canvas.px(size + 6.0),
    )
}

/// Draws `text_blocks` from the origin down, and returns their height.
pub(super) fn draw(canvas: &mut Canvas<'_>, text_blocks: &[TextBlock], width: f32) -> f32 {
    canvas.draw_stacked(11.0, text_blocks, |canvas, text_block| {
        draw_text_block(canvas, text_block, width)
    })
}

fn draw_text_block(canvas: &mut Canvas<'_>, text_block: &TextBlock, width: f32) -> f32 {
    let mut draw_text =
        |text: &str, style| canvas.draw_wrapped_text(text, (0.0, 0.0), width, style);
    match text_block {
        TextBlock::Heading(text) => draw_text(text, TextStyle::bold(18.0, colors::TEXT)),
        TextBlock::Text(text) => draw_text(text, TextStyle::BODY),
        TextBlock::Note(text) => draw_text(text, TextStyle::SMALL),
        TextBlock::Warning(text) => draw_text(text, TextStyle::BODY.with_color(colors::ERROR)),
        TextBlock::Highlight(text) => draw_text(text, TextStyle::bold(16.0, colors::GOLD)),
        TextBlock::Headline(label, value) => {
            let rect = Rect::new(
                0.0,
                draw_text(label, TextStyle::LABEL),
                width,
                canvas.px(50.0),
            );
            canvas.draw_text_line(value, rect, TextStyle::bold(46.0, colors::GOLD));
            rect.bottom()
        }
        TextBlock::Stats(stats) => {
            let column_width = width / stats.len() as f32;
            let (label_style, line_height) = get_label_style(canvas);
            let value_height = canvas.px(20.0);
            for (index, (label, value)) in stats.iter().enumerate() {
                let rect = Rect::new(
                    column_width * index as f32,
                    0.0,
                    column_width - canvas.px(6.0),
                    line_height,
                );
                canvas.draw_text_line(label, rect, label_style);
                let value_rect = Rect {
                    y: line_height,
                    height: value_height,
                    ..rect
                };
                canvas.draw_text_line(value, value_rect, TextStyle::bold(18.0, colors::TEXT));
            }
            line_height + value_height
        }
        TextBlock::Splits(splits) => draw_splits(canvas, splits, width),
        TextBlock::Table(rows, highlighted_row) => {
            draw_table(canvas, rows, *highlighted_row, width)
        }
        TextBlock::Standings {
            heading,
            rows,
            has_winner,
        } => draw_standings(canvas, heading, rows, *has_winner, width),
        TextBlock::Keys(lists) => {
            let column = (width * 0.45).round();
            let mut max_height = 0.0;
            for (hints, x) in lists.iter().zip([0.0, width - column]) {
                let (items, height) = canvas
                    .record(|canvas| panel::draw_key_list(canvas, hints, column, TextStyle::BODY));
                canvas.append_at(items, x, 0.0);
                max_height = height.max(max_height);
            }
            max_height
        }
        TextBlock::Thumbnail(picture) => {
            let area = Rect::new(0.0, 0.0, width, canvas.px(264.0)).inset(canvas.px(4.0));
            playfield::draw_thumbnail(canvas, picture, area) + canvas.px(12.0)
        }
        TextBlock::ScriptError(error) => draw_script_error(canvas, error, width),
    }
}

fn draw_splits(canvas: &mut Canvas<'_>, splits: &[Split], width: f32) -> f32 {
    let column_width = width / splits.len().max(4) as f32;
    let (label_style, line_height) = get_label_style(canvas);
    let line_height = line_height - canvas.px(1.0);
    for (index, split) in splits.iter().enumerate() {
        let rect = Rect::new(
            column_width * index as f32,
            0.0,
            column_width - canvas.px(6.0),
            line_height,
        );
        let color = if split.is_behind {
            colors::ERROR
        } else {
            colors::GOLD
        };
        canvas.draw_text_line(&split.label, rect, label_style);
        canvas.draw_text_line(
            &split.time,
            rect.translate(0.0, line_height),
            TextStyle::bold(16.0, colors::TEXT),
        );
        canvas.draw_text_line(
            &split.time_difference,
            rect.translate(0.0, 2.0 * line_height),
            label_style.with_color(color),
        );
    }
    let has_gaps = splits.iter().any(|split| !split.time_difference.is_empty());
    line_height * if has_gaps { 3.0 } else { 2.0 }
}

fn draw_table(
    canvas: &mut Canvas<'_>,
    rows: &[[String; 3]],
    highlighted_row: Option<usize>,
    width: f32,
) -> f32 {
    let line_height = canvas.px(24.0);
    let padding = canvas.px(8.0);
    let height = line_height * rows.len() as f32 + 2.0 * padding;
    canvas.fill_rect(
        Rect::new(0.0, 0.0, width, height),
        padding,
        colors::BACKGROUND_BOTTOM,
    );
    for (index, [rank, value, remark]) in rows.iter().enumerate() {
        let select_color = |default_color| {
            if highlighted_row == Some(index) {
                colors::GOLD
            } else {
                default_color
            }
        };
        let get_cell_rect = |from: f32, to: f32| {
            Rect::new(
                width * from,
                padding + line_height * index as f32,
                width * (to - from),
                line_height,
            )
        };
        let label_style = get_label_style(canvas)
            .0
            .with_color(select_color(colors::MUTED))
            .with_align(Align::Right);
        canvas.draw_text_line(rank, get_cell_rect(0.01, 0.08), label_style);
        canvas.draw_text_line(
            value,
            get_cell_rect(0.12, 0.5),
            TextStyle::bold(15.0, select_color(colors::TEXT)),
        );
        canvas.draw_text_line(remark, get_cell_rect(0.5, 0.96), label_style);
    }
    height
}

fn draw_standings(
    canvas: &mut Canvas<'_>,
    heading: &[String],
    rows: &[Vec<String>],
    has_winner: bool,
    width: f32,
) -> f32 {
    let line_height = canvas.px(26.0);
    let padding = canvas.px(8.0);
    let height = line_height * (rows.len() + 1) as f32 + padding;
    canvas.fill_rect(
        Rect::new(0.0, 0.0, width, height),
        padding,
        colors::BACKGROUND_BOTTOM,
    );
    let label_style = get_label_style(canvas).0;
    let mut lines = vec![(heading, label_style)];
    for (index, row) in rows.iter().enumerate() {
        let color = if has_winner && index == 0 {
            colors::GOLD
        } else {
            colors::TEXT
        };
        lines.push((row, TextStyle::bold(14.0, color)));
    }
    // Each numeric column is as wide as its widest value, and the name column takes the remaining width.
    let mut column_widths = vec![0.0_f32; heading.len().saturating_sub(1)];
    for (row, style) in &lines {
        for (column_width, value) in column_widths.iter_mut().zip(row.iter().skip(1)) {
            *column_width = column_width.max(canvas.measure_width(value, *style) + 1.5 * padding);
        }
    }
    let total_width: f32 = column_widths.iter().sum();
    let scale = (0.74 * width / total_width).min(1.0);
    let name_width = width - 2.0 * padding - total_width * scale;
    for (index, (row, style)) in lines.into_iter().enumerate() {
        let y = padding / 2.0 + line_height * index as f32;
        let Some((name, values)) = row.split_first() else {
            continue;
        };
        canvas.draw_truncated_line(name, Rect::new(padding, y, name_width, line_height), style);
        let mut x = padding + name_width;
        for (column_width, value) in column_widths.iter().zip(values) {
            let rect = Rect::new(
                x + padding * scale,
                y,
                (column_width - padding) * scale,
                line_height,
            );
            canvas.draw_truncated_line(value, rect, style.with_align(Align::Right));
            x = rect.right();
        }
    }
    height
}

fn draw_script_error(canvas: &mut Canvas<'_>, error: &ScriptError, width: f32) -> f32 {
    let padding = canvas.px(7.0);
    let mut y = canvas.draw_wrapped_text(
        &error.format_location(),
        (0.0, 0.0),
        width,
        TextStyle::bold(15.0, colors::ERROR),
    );
    let mut message: String = error.message().chars().take(MAX_ERROR_CHARS).collect();
    if message.len() < error.message().len() {
        message.push('…');
    }
    y += canvas.draw_wrapped_text(&message, (0.0, y), width, TextStyle::BODY);
    if let (Some(number), Some(source)) = (error.line(), error.source_line()) {
        let number = number.to_string();
        let style = TextStyle::regular(15.0, colors::GOLD);
        let indent = canvas.measure_width(&number, style) + 4.0 * padding;
        let (items, height) = canvas.record(|canvas| {
            canvas.draw_wrapped_text(
                &number,
                (1.5 * padding, 0.0),
                indent,
                style.with_color(colors::MUTED),
            );
            canvas.draw_wrapped_text(source, (indent, 0.0), width - indent - padding, style)
        });
        canvas.fill_rect(
            Rect::new(0.0, y + padding, width, height + 2.0 * padding),
            padding,
            colors::PLAYFIELD,
        );
        canvas.append_at(items, 0.0, y + 2.0 * padding);
        y += height + 3.0 * padding;
    }
    for note in error.notes().iter().take(MAX_ERROR_NOTES) {
        y += canvas.draw_wrapped_text(note, (0.0, y + padding / 2.0), width, TextStyle::SMALL)
            + padding / 2.0;
    }
    y
}
