//! Formats the output of `sim --json`, with one line per row.

use luamino_bot::EndReason;
use serde_json::{Map, Value, json};

use super::results::{LINES, PLACED, SCORE, VariantResults};
use crate::json::options_to_json;
use crate::statistics::Sample;

pub(super) fn format_lines(all_results: &[VariantResults]) -> String {
    all_results
        .iter()
        .map(|results| to_json(results).to_string())
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn to_json(results: &VariantResults) -> Value {
    let variant = &results.variant;
    let set = variant.set_values.iter();
    let set: Map<_, _> = set
        .map(|(name, value)| (name.clone(), json!(value)))
        .collect();
    let metrics: Map<_, _> = (variant.batch.metrics.iter().enumerate())
        .map(|(index, key)| {
            (
                key.clone(),
                json!(summarize(&results.collect_metric(index))),
            )
        })
        .collect();
    let actions: Map<_, _> = results
        .list_action_uses()
        .map(|(name, mean)| (name.into(), json!(mean)))
        .collect();
    json!({
        "ruleset": variant.name,
        "set": set,
        "options": options_to_json(&variant.rules),
        "games": results.records.len(),
        "pieces": results.count_pieces(),
        "seconds": results.seconds,
        "topped_out": results.count_end_reason(EndReason::Lost),
        "won": results.count_end_reason(EndReason::Won),
        "stalled": results.count_end_reason(EndReason::Stalled),
        "score": summarize(&results.collect_sample(SCORE)),
        "lines": summarize(&results.collect_sample(LINES)),
        "placed": summarize(&results.collect_sample(PLACED)),
        "rank": summarize(&results.collect_rank_values()),
        "actions": actions,
        "metrics": metrics,
    })
}

fn summarize(sample: &Sample) -> Option<Value> {
    (sample.len() > 0).then(|| {
        let [p10, median, p90] = [0.1, 0.5, 0.9].map(|probability| sample.quantile(probability));
        json!({ "mean": sample.mean(), "median": median, "p10": p10, "p90": p90 })
    })
}
