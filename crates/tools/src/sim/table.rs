//! Formats the human-readable report of `sim`: an overview table, notes, and paired comparisons with the first row.

use luamino_bot::{Batch, EndReason, GameResult};
use unicode_width::UnicodeWidthStr;

use super::results::{
    LINES, Metric, PLACED, SCORE, VariantResults, describe_batch, format_number, sanitize_line,
};
use crate::statistics::{Sample, compute_wilson_interval};

/// With fewer games, even a difference with the same sign in every game could be due to chance.
const MIN_GAMES_FOR_SIGNIFICANCE: usize = 6;
const METRICS: [(&str, Metric); 3] = [("score", SCORE), ("lines", LINES), ("pieces", PLACED)];

pub(super) fn format_report(all_results: &[VariantResults], batch: &Batch) -> String {
    let mut sections = vec![format!(
        "{}. Means, with 95% confidence intervals.",
        describe_batch(batch)
    )];
    let mut header = ["ruleset", "score", "lines", "pieces", "topped out"]
        .map(String::from)
        .to_vec();
    header.extend(batch.metrics.iter().map(|key| sanitize_line(key)));
    sections.push(align_columns(
        &[header]
            .into_iter()
            .chain(all_results.iter().map(format_overview_row))
            .collect::<Vec<_>>(),
    ));

    let notes = all_results
        .iter()
        .map(|results| (results, list_notes(results)))
        .filter(|(_, notes)| !notes.is_empty());
    let notes: Vec<_> = notes
        .map(|(results, notes)| vec![sanitize_line(&results.variant.label()), notes.join("; ")])
        .collect();
    sections.extend((!notes.is_empty()).then(|| align_columns(&notes)));

    sections.extend(
        all_results
            .iter()
            .skip(1)
            .map(|other| format_comparison(&all_results[0], other)),
    );
    let pieces: u64 = all_results.iter().map(VariantResults::count_pieces).sum();
    let seconds: f64 = all_results.iter().map(|results| results.seconds).sum();
    sections.push(format!(
        "{} pieces in {seconds:.1} s",
        format_number(pieces as f64, 0)
    ));
    sections.join("\n\n")
}

fn format_overview_row(results: &VariantResults) -> Vec<String> {
    let loss_count = results.count_end_reason(EndReason::Lost);
    let game_count = results.records.len();
    let (low, high) = compute_wilson_interval(loss_count, game_count);
    let [fraction, low, high] =
        [loss_count as f64 / game_count as f64, low, high].map(|fraction| 100.0 * fraction);
    let decimals = usize::from(game_count > 100);
    let mut row = vec![sanitize_line(&results.variant.label())];
    row.extend(METRICS.map(|(_, metric)| format_estimate(&results.collect_sample(metric))));
    row.push(format!(
        "{fraction:.decimals$}% ({low:.decimals$} to {high:.decimals$})"
    ));
    for index in 0..results.variant.batch.metrics.len() {
        let sample = results.collect_metric(index);
        row.push(match sample.len() {
            0 => "none".into(),
            _ => format_estimate(&sample),
        });
    }
    row
}

/// Formats `sample` as `mean ± margin`, with a precision that suits the margin.
fn format_estimate(sample: &Sample) -> String {
    let mean = sample.mean();
    let margin = sample.margin_of_error();
    let scale = margin
        .filter(|margin| *margin > 0.0)
        .unwrap_or(mean.fract().abs());
    let decimals = if scale == 0.0 || scale >= 10.0 {
        0
    } else {
        1 + usize::from(scale < 0.1)
    };
    let margin = margin.map(|margin| format!(" ± {}", format_number(margin, decimals)));
    format_number(mean, decimals) + &margin.unwrap_or_default()
}

/// Lists what the table has no column for: other end reasons, the ranking stat and uses of custom actions.
fn list_notes(results: &VariantResults) -> Vec<String> {
    let game_count = results.records.len();
    let mut notes = Vec::new();
    for (end_reason, label) in [
        (EndReason::Won, "won"),
        (EndReason::Stalled, "given up, as no piece locked"),
    ] {
        let count = results.count_end_reason(end_reason);
        notes.extend((count > 0).then(|| format!("{count} of {game_count} {label}")));
    }
    notes.extend(
        results
            .get_ranking_stat()
            .filter(|_| results.collect_rank_values().len() > 0)
            .map(|(name, unit)| {
                let ranks = results
                    .records
                    .iter()
                    .filter_map(|record| Some(record.rank? / unit));
                format!("{name} {}", format_estimate(&ranks.collect()))
            }),
    );
    let uses: Vec<_> = results
        .list_notable_action_uses()
        .map(|(name, mean)| format!("{} {}", sanitize_line(name), format_number(mean, 1)))
        .collect();
    notes.extend((!uses.is_empty()).then(|| format!("uses a game: {}", uses.join(", "))));
    notes
}

/// Compares `other` with `base`. Games with the same seed are paired, which cancels their shared variance.
fn format_comparison(base: &VariantResults, other: &VariantResults) -> String {
    let format_row = |name: &str, metric: &dyn Fn(&GameResult) -> Option<f64>| {
        let pairs = base.records.iter().zip(&other.records);
        let pairs = pairs.filter_map(|(old, new)| metric(old).zip(metric(new)));
        let (base_values, differences): (Vec<f64>, Vec<f64>) =
            pairs.map(|(old, new)| (old, new - old)).unzip();
        let differences = Sample::from_iter(differences);
        let percentage = 100.0 * differences.mean() / Sample::from_iter(base_values).mean().abs();
        let sign = if differences.mean() > 0.0 { "+" } else { "" };
        let has_percentage = percentage.is_finite() && percentage != 0.0 && !name.ends_with('%');
        let percentage = if has_percentage {
            format!(" ({sign}{}%)", format_number(percentage, 1))
        } else {
            String::new()
        };
        (differences.len() > 0).then(|| {
            vec![
                format!("  {name}"),
                format!("{sign}{}{percentage}", format_estimate(&differences)),
                describe_significance(&differences).into(),
            ]
        })
    };
    let mut rows = Vec::from_iter(
        METRICS.map(|(name, metric)| format_row(name, &|record| Some(metric(record)))),
    );
    rows.push(format_row("topped out %", &|record| {
        Some(if record.end_reason == EndReason::Lost {
            100.0
        } else {
            0.0
        })
    }));
    let common_ranking = base
        .get_ranking_stat()
        .filter(|_| base.variant.rules.rank == other.variant.rules.rank);
    rows.extend(
        common_ranking.map(|(name, unit)| format_row(&name, &|record| Some(record.rank? / unit))),
    );
    for (index, key) in base.variant.batch.metrics.iter().enumerate() {
        rows.push(format_row(&sanitize_line(key), &|record| {
            record.metrics[index]
        }));
    }
    let rows: Vec<_> = rows.into_iter().flatten().collect();
    format!(
        "{} compared with {}:\n{}",
        sanitize_line(&other.variant.label()),
        sanitize_line(&base.variant.label()),
        align_columns(&rows)
    )
}

fn describe_significance(differences: &Sample) -> &'static str {
    let is_significant = differences
        .margin_of_error()
        .is_some_and(|margin| differences.mean().abs() > margin);
    if differences.quantile(0.0) == 0.0 && differences.quantile(1.0) == 0.0 {
        "the same in every game"
    } else if differences.len() < MIN_GAMES_FOR_SIGNIFICANCE {
        "too few games to tell from noise"
    } else if !is_significant {
        "within noise"
    } else if differences.mean() > 0.0 {
        "higher, by more than noise"
    } else {
        "lower, by more than noise"
    }
}

fn align_columns(rows: &[Vec<String>]) -> String {
    let measure_column = |column: usize| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len))
        .map(measure_column)
        .collect();
    let format_row = |row: &Vec<String>| {
        let pad_cell = |(cell, width): (&String, &usize)| {
            format!("{cell}{}", " ".repeat(width + 3 - cell.width()))
        };
        row.iter()
            .zip(&widths)
            .map(pad_cell)
            .collect::<String>()
            .trim_end()
            .to_string()
    };
    rows.iter().map(format_row).collect::<Vec<_>>().join("\n")
}
