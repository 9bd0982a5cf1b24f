//! Parses and evaluates `sim --fail-if`, which compares a stat in each row's JSON with a number.

use luamino_engine::{format_unknown_name, is_same_name};
use serde_json::Value;

use super::variant::Variant;
use crate::error::{CommandError, CommandResult};

type Comparison = fn(&f64, &f64) -> bool;

const COMPARISONS: [(&str, Comparison); 8] = [
    (">", f64::gt),
    (">=", f64::ge),
    ("<", f64::lt),
    ("<=", f64::le),
    ("==", f64::eq),
    ("=", f64::eq),
    ("!=", f64::ne),
    ("~=", f64::ne),
];
/// The keys that count games by end reason. Only these may be compared with a percentage.
const END_REASON_KEYS: [&str; 3] = ["topped_out", "won", "stalled"];
const TOTAL_KEYS: [&str; 3] = ["games", "pieces", "seconds"];
const SUMMARY_KEYS: [&str; 4] = ["score", "lines", "placed", "rank"];
const STATISTICS: [&str; 4] = ["mean", "median", "p10", "p90"];

pub(super) struct FailCondition {
    source_text: String,
    stat_name: String,
    /// The keys that lead to the stat in a row's JSON.
    json_path: Vec<String>,
    comparison: Comparison,
    threshold: f64,
    is_percentage: bool,
}

impl FailCondition {
    pub(super) fn parse(
        source_text: &str,
        metrics: &[String],
        variants: &[Variant],
    ) -> CommandResult<Self> {
        let create_error = |reason: &str| {
            CommandError::Usage(format!("--fail-if \"{source_text:.100}\": {reason}"))
        };
        let create_syntax_error = || {
            create_error(
                "write a stat, one of > >= < <= == != and a number, as in \"topped_out > 10\"",
            )
        };
        let is_operator_character = |character: char| "<>=!~".contains(character);
        let (stat_name, rest) = source_text.split_at(
            source_text
                .find(is_operator_character)
                .ok_or_else(create_syntax_error)?,
        );
        let number = rest.trim_start_matches(is_operator_character);
        let operator = &rest[..rest.len() - number.len()];
        let (_, comparison) = COMPARISONS
            .into_iter()
            .find(|(known_operator, _)| *known_operator == operator)
            .ok_or_else(create_syntax_error)?;
        let percentage = number.trim().strip_suffix('%');
        let threshold = percentage.unwrap_or(number).trim().parse().ok();
        let threshold = threshold.filter(|threshold: &f64| threshold.is_finite());
        let stat_name = stat_name.trim();
        let json_path = resolve_json_path(stat_name, metrics, variants)
            .map_err(|reason| create_error(&reason))?;
        if percentage.is_some() && !END_REASON_KEYS.contains(&json_path[0].as_str()) {
            return Err(create_error(
                "only topped_out, won and stalled take a percentage",
            ));
        }
        Ok(Self {
            source_text: source_text.trim().into(),
            stat_name: stat_name.into(),
            json_path,
            comparison,
            threshold: threshold.ok_or_else(create_syntax_error)?,
            is_percentage: percentage.is_some(),
        })
    }

    /// Returns a message if the row `line` meets the condition. A stat without a value counts as meeting it;
    /// otherwise a broken ruleset could pass.
    pub(super) fn describe_violation(&self, line: &Value) -> Option<String> {
        let Self {
            source_text,
            stat_name,
            ..
        } = self;
        let json_value = self.json_path.iter().fold(line, |value, key| &value[key]);
        let Some(mut value) = json_value.as_f64() else {
            return Some(format!(
                "--fail-if \"{source_text}\": {stat_name} has no value"
            ));
        };
        let mut unit = "";
        if self.is_percentage {
            value = 100.0 * value / line["games"].as_f64()?;
            unit = "%";
        }
        (self.comparison)(&value, &self.threshold)
            .then(|| format!("--fail-if \"{source_text}\": {stat_name} is {value}{unit}"))
    }
}

/// Returns the JSON path of `stat_name`. A summary's name without a statistic refers to its mean.
fn resolve_json_path(
    stat_name: &str,
    metrics: &[String],
    variants: &[Variant],
) -> Result<Vec<String>, String> {
    let mut scalars = Vec::new();
    for name in END_REASON_KEYS.into_iter().chain(TOTAL_KEYS) {
        scalars.push((name.to_string(), vec![name]));
    }
    for action in variants.iter().flat_map(|variant| &variant.rules.actions) {
        let scalar = (
            format!("actions.{}", action.name),
            vec!["actions", &action.name],
        );
        if !scalars.contains(&scalar) {
            scalars.push(scalar);
        }
    }
    let mut summaries = Vec::from(SUMMARY_KEYS.map(|name| (name.to_string(), vec![name])));
    for metric in metrics {
        summaries.push((metric.clone(), vec!["metrics", metric]));
        summaries.push((format!("metrics.{metric}"), vec!["metrics", metric]));
    }
    let mut candidates = scalars.clone();
    for (name, json_path) in &summaries {
        candidates.push((name.clone(), [&json_path[..], &["mean"]].concat()));
        for statistic in STATISTICS {
            candidates.push((
                format!("{name}.{statistic}"),
                [&json_path[..], &[statistic]].concat(),
            ));
        }
    }
    let matches_name = |name: &str| is_same_name(name, stat_name);
    match candidates.iter().find(|(name, _)| matches_name(name)) {
        Some((_, json_path)) => Ok(json_path.iter().map(|key| key.to_string()).collect()),
        None => {
            let names = summaries.iter().chain(&scalars).map(|(name, _)| name);
            Err(format!(
                "{}\nA summary may end in .mean, .median, .p10 or .p90. A state key needs --metric.",
                format_unknown_name("stat", stat_name, names)
            ))
        }
    }
}
