//! Formats the file of `sim --csv`, with one row per game.

use luamino_bot::{Batch, EndReason};

use super::results::VariantResults;

const COLUMNS: [&str; 9] = [
    "ruleset",
    "seed",
    "score",
    "lines",
    "placed",
    "ticks",
    "topped_out",
    "result",
    "rank",
];

pub(super) fn format_csv(all_results: &[VariantResults], batch: &Batch) -> Result<Vec<u8>, String> {
    let mut actions: Vec<&str> = Vec::new();
    for action in all_results
        .iter()
        .flat_map(|results| &results.variant.rules.actions)
    {
        if !actions.contains(&action.name.as_str()) {
            actions.push(&action.name);
        }
    }
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    let mut write_row =
        |row: Vec<String>| writer.write_record(row).map_err(|error| error.to_string());
    let uses = actions.iter().map(|name| format!("uses_{name}"));
    let mut header = Vec::from(COLUMNS.map(String::from));
    header.extend(uses);
    let swept = all_results[0].variant.swept_values.iter();
    header.extend(swept.map(|(name, _)| format!("set_{name}")));
    header.extend(batch.metrics.iter().map(|key| format!("metric_{key}")));
    write_row(header)?;
    for results in all_results {
        let action_indices: Vec<_> = actions
            .iter()
            .map(|name| results.variant.rules.find_action(name))
            .collect();
        for (record, game_index) in results.records.iter().zip(0..) {
            let mut row = vec![
                escape_text(&results.variant.name),
                (batch.seed + game_index).to_string(),
                record.score.to_string(),
                record.lines.to_string(),
                record.placed.to_string(),
                record.ticks.to_string(),
                u8::from(record.end_reason == EndReason::Lost).to_string(),
                get_end_reason_name(record.end_reason).into(),
                record.rank.map(|rank| rank.to_string()).unwrap_or_default(),
            ];
            let uses = action_indices
                .iter()
                .map(|index| index.map(|index| record.action_counts[index].to_string()));
            row.extend(uses.map(Option::unwrap_or_default));
            let swept = results.variant.swept_values.iter();
            row.extend(swept.map(|(_, value)| escape_value(value)));
            for metric in &record.metrics {
                row.push(metric.map(|number| number.to_string()).unwrap_or_default());
            }
            write_row(row)?;
        }
    }
    writer.into_inner().map_err(|error| error.to_string())
}

fn get_end_reason_name(end_reason: EndReason) -> &'static str {
    match end_reason {
        EndReason::Won => "won",
        EndReason::Lost => "lost",
        EndReason::PieceLimit => "limit",
        EndReason::Stalled => "stalled",
    }
}

/// Escapes `raw_value` unless it is a number, so that a negative number remains numeric.
fn escape_value(raw_value: &str) -> String {
    if raw_value.parse().is_ok_and(f64::is_finite) {
        raw_value.into()
    } else {
        escape_text(raw_value)
    }
}

/// Prefixes `name` with an apostrophe if a spreadsheet would evaluate it as a formula.
fn escape_text(name: &str) -> String {
    let is_formula = name.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula {
        format!("'{name}")
    } else {
        name.into()
    }
}
