//! The chart of `sim --plot` without a sweep: box plots of each ruleset's scores and game lengths.

use luamino_bot::Batch;
use plotters::prelude::{
    BLACK, ChartBuilder, Circle, Color, IntoDrawingArea, IntoFont, PathElement, RGBColor,
    Rectangle, SVGBackend, TextStyle, WHITE,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthStr;

use super::chart::{COLORS, DrawResult, FONT, SvgArea, format_axis_label, tint, truncate_label};
use super::results::{Metric, PLACED, SCORE, VariantResults, describe_batch};

const PANEL_WIDTH: u32 = 440;
const ROW_HEIGHT: u32 = 56;
/// The height of the title above the panels, in pixels.
const HEADER_HEIGHT: u32 = 78;
/// The height of the x axis below the rows, in pixels.
const FOOTER_HEIGHT: u32 = 56;
/// The limit on plotted games per row, beyond which the dots would overlap.
const MAX_DOTS: usize = 200;
const CAPTION: &str = "Dots: games. Box: 10th to 90th percentile, with the median. Black: the mean and its 95% confidence interval.";

pub(super) fn render_svg(all_results: &[VariantResults], batch: &Batch) -> Result<Vec<u8>, String> {
    let mut svg = String::new();
    draw_chart(&mut svg, all_results, batch).map_err(|error| error.to_string())?;
    Ok(svg.into_bytes())
}

fn draw_chart(svg: &mut String, all_results: &[VariantResults], batch: &Batch) -> DrawResult {
    let names: Vec<String> = all_results
        .iter()
        .map(|results| truncate_label(&results.variant.name))
        .collect();
    let names_width = 32
        + 9 * names
            .iter()
            .map(|name| name.width().max(7))
            .max()
            .unwrap_or(0) as u32;
    let size = (
        names_width + 2 * PANEL_WIDTH,
        HEADER_HEIGHT + ROW_HEIGHT * all_results.len() as u32 + FOOTER_HEIGHT,
    );
    let root_area = SVGBackend::with_string(svg, size).into_drawing_area();
    root_area.fill(&WHITE)?;
    let create_text_style = |size: u32| TextStyle::from((FONT, size).into_font());
    root_area.draw_text(
        &format!("The bot's results: {}", describe_batch(batch)),
        &create_text_style(22),
        (16, 14),
    )?;
    root_area.draw_text(
        CAPTION,
        &create_text_style(15).color(&RGBColor(90, 90, 90)),
        (16, 44),
    )?;

    let (name_area, panels) = root_area
        .split_vertically(HEADER_HEIGHT)
        .1
        .split_horizontally(names_width);
    for (name, row) in names.iter().zip(0..) {
        let position = (
            names_width as i32 - 4,
            (ROW_HEIGHT * row + ROW_HEIGHT / 2) as i32,
        );
        name_area.draw_text(
            name,
            &create_text_style(18).pos(Pos::new(HPos::Right, VPos::Center)),
            position,
        )?;
    }
    let (left, right) = panels.split_horizontally(PANEL_WIDTH);
    draw_panel(&left, all_results, SCORE, "Score (points)")?;
    draw_panel(&right, all_results, PLACED, "Game length (pieces placed)")?;
    Ok(root_area.present()?)
}

fn draw_panel(
    area: &SvgArea,
    all_results: &[VariantResults],
    metric: Metric,
    title: &str,
) -> DrawResult {
    let values = all_results
        .iter()
        .flat_map(|results| &results.records)
        .map(metric);
    let (x_min, x_max) = values.fold((0.0, 5.0), |(low, high), value| {
        (value.min(low), value.max(high))
    });
    let (x_min, x_max) = (x_min * 1.04, x_max * 1.04);
    let mut chart = ChartBuilder::on(area)
        .margin_left(16)
        .margin_right(32)
        .x_label_area_size(FOOTER_HEIGHT)
        .build_cartesian_2d(x_min..x_max, 0.0..all_results.len() as f64)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .x_labels(6)
        .x_max_light_lines(0)
        .bold_line_style(tint(BLACK, 0.12))
        .x_label_formatter(&|value| format_axis_label(*value))
        .x_label_style((FONT, 15))
        .x_desc(title)
        .axis_desc_style((FONT, 18))
        .draw()?;

    for (row, results) in all_results.iter().enumerate() {
        let middle = (all_results.len() - row) as f64 - 0.5;
        let color = COLORS[row % COLORS.len()];
        let sample = results.collect_sample(metric);
        let [p10, median, p90] = [0.1, 0.5, 0.9].map(|probability| sample.quantile(probability));
        let corners = [(p10, middle + 0.34), (p90, middle - 0.34)];
        chart.draw_series([Rectangle::new(corners, tint(color, 0.18).filled())])?;
        // Multiples of the golden ratio spread the dots evenly and deterministically.
        let compute_jitter = |index: usize| ((index as f64 * 0.618_034 + 0.5).fract() - 0.5) * 0.56;
        let games = results.records.iter().take(MAX_DOTS).enumerate();
        chart.draw_series(games.map(|(index, record)| {
            Circle::new(
                (metric(record), middle + compute_jitter(index)),
                2,
                tint(color, 0.7).filled(),
            )
        }))?;
        let mean = sample.mean();
        let margin = sample.margin_of_error().unwrap_or(0.0);
        let interval =
            [(mean - margin).max(x_min), (mean + margin).min(x_max)].map(|x| (x, middle));
        chart.draw_series([
            PathElement::new(
                [(median, middle - 0.34), (median, middle + 0.34)],
                color.stroke_width(3),
            ),
            PathElement::new(interval, BLACK.stroke_width(2)),
        ])?;
        chart.draw_series([Circle::new((mean, middle), 4, BLACK.filled())])?;
    }
    Ok(())
}
