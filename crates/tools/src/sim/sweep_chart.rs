//! The chart of `sim --plot` for a sweep: one panel per metric, plotted against the first swept `--set` value.

use luamino_bot::{Batch, EndReason};
use plotters::prelude::{
    BLACK, ChartBuilder, Circle, Color, IntoDrawingArea, IntoFont, PathElement, RGBColor,
    SVGBackend, TextStyle, WHITE,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthStr;

use super::chart::{COLORS, DrawResult, FONT, SvgArea, format_axis_label, tint, truncate_label};
use super::results::{PLACED, SCORE, VariantResults, describe_batch, format_number};
use crate::statistics::{Sample, compute_wilson_interval};

const PANEL_WIDTH: u32 = 500;
const PANEL_HEIGHT: u32 = 320;
const COLUMNS: usize = 2;
const HEADER_HEIGHT: u32 = 72;
const LEGEND_ROW_HEIGHT: u32 = 22;
/// The approximate width of one character of an axis label, in pixels.
const CHARACTER_WIDTH: i32 = 8;
const CAPTION: &str = "Dots: means. Bars: their 95% confidence intervals.";

/// A mean and its 95% confidence interval.
#[derive(Clone, Copy)]
struct Estimate {
    mean: f64,
    low: f64,
    high: f64,
}

/// A metric's title, and its estimate for each row that has one.
type Panel = (String, Vec<Option<Estimate>>);

/// The x axis: the first swept name, and each of its values with its position.
struct Axis<'a> {
    name: &'a str,
    positions: Vec<(&'a str, f64)>,
}

/// The rows that differ only in the first swept value.
struct Curve {
    name: String,
    /// The index of each row, and its position on the x axis.
    rows: Vec<(usize, f64)>,
}

pub(super) fn render_svg(all_results: &[VariantResults], batch: &Batch) -> Result<Vec<u8>, String> {
    let mut svg = String::new();
    draw_chart(&mut svg, all_results, batch).map_err(|error| error.to_string())?;
    Ok(svg.into_bytes())
}

fn draw_chart(svg: &mut String, all_results: &[VariantResults], batch: &Batch) -> DrawResult {
    let axis = build_axis(all_results);
    let curves = build_curves(all_results, &axis);
    let panels = build_panels(all_results, batch);
    let row_count = panels.len().div_ceil(COLUMNS);
    let header_height = HEADER_HEIGHT + LEGEND_ROW_HEIGHT * curves.len() as u32;
    let size = (
        PANEL_WIDTH * COLUMNS as u32,
        header_height + PANEL_HEIGHT * row_count as u32,
    );
    let root_area = SVGBackend::with_string(svg, size).into_drawing_area();
    root_area.fill(&WHITE)?;
    let title = format!("The bot's results: {}", describe_batch(batch));
    root_area.draw_text(&title, &create_text_style(20), (16, 14))?;
    root_area.draw_text(
        CAPTION,
        &create_text_style(15).color(&RGBColor(90, 90, 90)),
        (16, 44),
    )?;
    for (index, curve) in curves.iter().enumerate() {
        let middle = (HEADER_HEIGHT + LEGEND_ROW_HEIGHT * index as u32 + 6) as i32;
        let color = COLORS[index % COLORS.len()];
        root_area.draw(&Circle::new((22, middle), 5, color.filled()))?;
        let legend_style = create_text_style(16).pos(Pos::new(HPos::Left, VPos::Center));
        root_area.draw_text(&truncate_label(&curve.name), &legend_style, (36, middle))?;
    }
    let areas = root_area
        .split_vertically(header_height)
        .1
        .split_evenly((row_count, COLUMNS));
    for (area, panel) in areas.iter().zip(&panels) {
        draw_panel(&root_area, area, panel, &axis, &curves)?;
    }
    Ok(root_area.present()?)
}

fn create_text_style(size: u32) -> TextStyle<'static> {
    TextStyle::from((FONT, size).into_font())
}

/// Builds the x axis. Numbers are placed to scale; other values are spaced evenly, in command-line order.
fn build_axis(all_results: &[VariantResults]) -> Axis<'_> {
    let mut values: Vec<&str> = Vec::new();
    for results in all_results {
        let (_, value) = &results.variant.swept_values[0];
        if !values.contains(&value.as_str()) {
            values.push(value);
        }
    }
    let parse_number = |value: &&str| {
        value
            .parse()
            .ok()
            .filter(|position: &f64| position.abs() < 1e15)
    };
    let numbers: Option<Vec<f64>> = values.iter().map(parse_number).collect();
    let space_evenly = || (0..values.len()).map(|index| index as f64).collect();
    let numbers = numbers.unwrap_or_else(space_evenly);
    let mut positions = Vec::from_iter(values.into_iter().zip(numbers));
    positions.sort_by(|one, other| one.1.total_cmp(&other.1));
    Axis {
        name: &all_results[0].variant.swept_values[0].0,
        positions,
    }
}

fn build_curves(all_results: &[VariantResults], axis: &Axis) -> Vec<Curve> {
    let mut curves: Vec<Curve> = Vec::new();
    for (value, position) in &axis.positions {
        for (index, VariantResults { variant, .. }) in all_results.iter().enumerate() {
            if variant.swept_values[0].1 != *value {
                continue;
            }
            let name = variant.label_without(1);
            let row = (index, *position);
            match curves.iter_mut().find(|curve| curve.name == name) {
                Some(curve) => curve.rows.push(row),
                None => curves.push(Curve {
                    name,
                    rows: vec![row],
                }),
            }
        }
    }
    curves
}

fn build_panels(all_results: &[VariantResults], batch: &Batch) -> Vec<Panel> {
    let build_panel = |title: &str, sample: &dyn Fn(&VariantResults) -> Sample| {
        let estimates = all_results
            .iter()
            .map(|results| estimate_mean(&sample(results)));
        (truncate_label(title), estimates.collect())
    };
    let mut panels = vec![
        build_panel("Score (points)", &|row| row.collect_sample(SCORE)),
        build_panel("Game length (pieces placed)", &|row| {
            row.collect_sample(PLACED)
        }),
        (
            "Topped out (% of games)".into(),
            all_results
                .iter()
                .map(|row| Some(estimate_top_out_rate(row)))
                .collect(),
        ),
    ];
    let rank = &all_results[0].variant.rules.rank;
    if let Some((name, unit)) = all_results[0].get_ranking_stat()
        && all_results
            .iter()
            .all(|row| row.variant.rules.rank == *rank)
    {
        panels.push(build_panel(&name, &|row| {
            let ranks = row.records.iter().filter_map(|record| record.rank);
            ranks.map(|rank| rank / unit).collect()
        }));
    }
    for (index, key) in batch.metrics.iter().enumerate() {
        panels.push(build_panel(&format!("{key} at the end"), &|row| {
            row.collect_metric(index)
        }));
    }
    panels
}

/// Returns `None` if `sample` is empty or its values are too large to plot.
fn estimate_mean(sample: &Sample) -> Option<Estimate> {
    let mean = sample.mean();
    let margin = sample.margin_of_error().unwrap_or(0.0);
    (mean.abs() + margin < 1e300).then_some(Estimate {
        mean,
        low: mean - margin,
        high: mean + margin,
    })
}

fn estimate_top_out_rate(results: &VariantResults) -> Estimate {
    let loss_count = results.count_end_reason(EndReason::Lost);
    let game_count = results.records.len();
    let (low, high) = compute_wilson_interval(loss_count, game_count);
    Estimate {
        mean: 100.0 * loss_count as f64 / game_count as f64,
        low: 100.0 * low,
        high: 100.0 * high,
    }
}

fn draw_panel(
    root_area: &SvgArea,
    area: &SvgArea,
    panel: &Panel,
    axis: &Axis,
    curves: &[Curve],
) -> DrawResult {
    let (title, estimates) = panel;
    area.draw_text(title, &create_text_style(18), (108, 14))?;
    let present = estimates.iter().flatten();
    let y_min = present
        .clone()
        .map(|present| present.low)
        .fold(0.0, f64::min);
    let y_max = present
        .map(|present| present.high)
        .fold(y_min + 1.0, f64::max);
    let y_max = y_max.max(0.0);
    let first = axis.positions[0].1;
    let last = axis.positions[axis.positions.len() - 1].1;
    let x_padding = if last - first > 1e-9 {
        (last - first) * 0.06
    } else {
        1.0
    };
    let mut chart = ChartBuilder::on(area)
        .margin(16)
        .margin_top(40)
        .x_label_area_size(48)
        .y_label_area_size(92)
        .build_cartesian_2d(
            first - x_padding..last + x_padding,
            y_min * 1.04..y_max * 1.04,
        )?;
    let format_y_label = |value: &f64| {
        if y_max - y_min < 10.0 {
            format_number(*value, 1)
        } else {
            format_axis_label(*value)
        }
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .x_labels(0)
        .y_labels(6)
        .y_max_light_lines(0)
        .bold_line_style(tint(BLACK, 0.12))
        .y_label_formatter(&format_y_label)
        .label_style((FONT, 15))
        .x_desc(truncate_label(axis.name))
        .axis_desc_style((FONT, 18))
        .draw()?;

    // The axis has a tick at each swept value, and a label wherever that does not overlap the previous one.
    let mut occupied_right_edge = i32::MIN;
    for (value, position) in &axis.positions {
        let (x, y) = chart.backend_coord(&(*position, y_min * 1.04));
        root_area.draw(&PathElement::new([(x, y), (x, y + 5)], BLACK))?;
        let text = truncate_label(value);
        let half_width = CHARACTER_WIDTH * (text.width() as i32 + 1) / 2;
        if x - half_width >= occupied_right_edge {
            let tick_label_style = create_text_style(15).pos(Pos::new(HPos::Center, VPos::Top));
            root_area.draw_text(&text, &tick_label_style, (x, y + 9))?;
            occupied_right_edge = x + half_width;
        }
    }
    for (index, curve) in curves.iter().enumerate() {
        let color = COLORS[index % COLORS.len()];
        // Curves are offset slightly, so that their error bars do not overlap.
        let x_offset = x_padding * ((index as f64 + 0.5) / curves.len() as f64 - 0.5) / 2.0;
        let to_point =
            |(row, position): &(usize, f64)| Some((position + x_offset, estimates[*row]?));
        let points = Vec::from_iter(curve.rows.iter().filter_map(to_point));
        let means = Vec::from_iter(points.iter().map(|(x, estimate)| (*x, estimate.mean)));
        // Each segment is drawn separately, because some SVG viewers fill a longer path.
        let stroke = tint(color, 0.5).stroke_width(2);
        chart.draw_series(means.windows(2).map(|step| PathElement::new(step, stroke)))?;
        chart.draw_series(points.iter().map(|(x, Estimate { low, high, .. })| {
            PathElement::new([(*x, *low), (*x, *high)], color.stroke_width(2))
        }))?;
        chart.draw_series(
            means
                .iter()
                .map(|mean| Circle::new(*mean, 4, color.filled())),
        )?;
    }
    Ok(())
}
