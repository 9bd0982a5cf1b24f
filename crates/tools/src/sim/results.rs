//! The results of one row of `sim`, and the metrics and text helpers that all output formats share.

use luamino_bot::{Batch, EndReason, GameResult};
use luamino_engine::{BuiltinAction, Stat, TICKS_PER_SECOND, escape_control_characters};

use super::variant::Variant;
use crate::statistics::Sample;

pub(super) struct VariantResults {
    pub variant: Variant,
    /// The result of each game, in order of seed.
    pub records: Vec<GameResult>,
    pub seconds: f64,
}

pub(super) type Metric = fn(&GameResult) -> f64;

pub(super) const SCORE: Metric = |record| record.score as f64;
pub(super) const LINES: Metric = |record| record.lines as f64;
pub(super) const PLACED: Metric = |record| record.placed as f64;

impl VariantResults {
    pub(super) fn collect_sample(&self, metric: impl Fn(&GameResult) -> f64) -> Sample {
        self.records.iter().map(metric).collect()
    }

    /// Returns the values of the ruleset's ranking stat in the games that rank.
    pub(super) fn collect_rank_values(&self) -> Sample {
        self.records
            .iter()
            .filter_map(|record| record.rank)
            .collect()
    }

    /// Returns the name of the ranking stat and the divisor for displaying it, unless every output has that stat already.
    pub(super) fn get_ranking_stat(&self) -> Option<(String, f64)> {
        match &self.variant.rules.rank.by {
            Stat::Tick => Some(("seconds".into(), TICKS_PER_SECOND.into())),
            Stat::State(key) => Some((sanitize_line(key), 1.0)),
            Stat::Score | Stat::Lines | Stat::Placed => None,
        }
    }

    /// Returns the values of the `--metric` at `index`, in the games that ended with a number for it.
    pub(super) fn collect_metric(&self, index: usize) -> Sample {
        let records = self.records.iter();
        records.filter_map(|record| record.metrics[index]).collect()
    }

    pub(super) fn count_end_reason(&self, end_reason: EndReason) -> usize {
        self.records
            .iter()
            .filter(|record| record.end_reason == end_reason)
            .count()
    }

    pub(super) fn count_pieces(&self) -> u64 {
        self.records.iter().map(|record| record.placed).sum()
    }

    /// Lists each action's name with its mean number of uses per game.
    pub(super) fn list_action_uses(&self) -> impl Iterator<Item = (&str, f64)> {
        let mean = |index: usize| {
            self.collect_sample(|record| record.action_counts[index] as f64)
                .mean()
        };
        self.variant
            .rules
            .actions
            .iter()
            .enumerate()
            .map(move |(index, action)| (action.name.as_str(), mean(index)))
    }

    /// Lists the mean uses of hold and of the ruleset's custom actions. Movement counts are not informative.
    pub(super) fn list_notable_action_uses(&self) -> impl Iterator<Item = (&str, f64)> {
        self.list_action_uses()
            .zip(&self.variant.rules.actions)
            .filter(|(_, action)| matches!(action.builtin, None | Some(BuiltinAction::Hold)))
            .map(|(uses, _)| uses)
    }
}

/// Describes the game count, seeds, piece limit and bot settings of `batch`.
pub(super) fn describe_batch(batch: &Batch) -> String {
    let first_seed = batch.seed;
    let limit = format_number(batch.max_pieces as f64, 0);
    let games = match batch.game_count {
        1 => format!("1 game with seed {first_seed}"),
        count => format!(
            "{} games with seeds {first_seed} to {}",
            format_number(count as f64, 0),
            first_seed + (count - 1)
        ),
    };
    let mut text = format!("{games}, up to {limit} pieces each");
    if let Some(pps) = batch.skill.pps {
        text += &format!(", at {pps} a second");
    }
    if batch.skill.misdrop_rate > 0.0 {
        let percent = (batch.skill.misdrop_rate * 1e6).round() / 1e4;
        text += &format!(", {percent}% misplaced");
    }
    text
}

/// Formats `number` with `decimals` decimal places and commas as thousands separators.
pub(super) fn format_number(number: f64, decimals: usize) -> String {
    let mut text = format!("{:.decimals$}", number.abs());
    let is_zero = text.bytes().all(|byte| matches!(byte, b'0' | b'.'));
    let integer_length = text.find('.').unwrap_or(text.len());
    for index in (1..integer_length)
        .rev()
        .filter(|index| (integer_length - index).is_multiple_of(3))
    {
        text.insert(index, ',');
    }
    if number < 0.0 && !is_zero {
        format!("-{text}")
    } else {
        text
    }
}

/// Converts user-supplied `text` to one printable line, for a table cell or a chart label.
pub(super) fn sanitize_line(text: &str) -> String {
    escape_control_characters(text).replace(['\n', '\t', '\u{fffe}', '\u{ffff}'], " ")
}

#[cfg(test)]
mod tests {
    use super::format_number;

    #[test]
    fn format_number_separates_thousands() {
        let cases = [
            (999.0, 0),
            (1000.0, 0),
            (-123_456.78, 1),
            (-0.04, 1),
            (999_999.6, 0),
        ];
        let texts = cases.map(|(number, decimals)| format_number(number, decimals));
        assert_eq!(texts, ["999", "1,000", "-123,456.8", "0.0", "1,000,000"]);
    }
}
