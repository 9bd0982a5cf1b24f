//! Formats the results of `luamino match` as a table or as JSON.

use luamino_engine::escape_control_characters;
use luamino_replay::format_ticks;
use luamino_tools::statistics::compute_wilson_interval;
use luamino_versus::BotFailure;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::tournament::{MatchReport, Tournament, TournamentEntry};

/// Counts the matches that the entry at index `winner` won, or the draws if `winner` is `None`.
fn count_wins(results: &[MatchReport], winner: Option<usize>) -> usize {
    let matching = results.iter().filter(|result| result.winner == winner);
    matching.count()
}

fn sum_ticks(results: &[MatchReport]) -> u64 {
    results.iter().map(|result| result.ticks).sum()
}

fn count_script_errors(results: &[MatchReport]) -> usize {
    let failed = results.iter().filter(|result| result.error.is_some());
    failed.count()
}

/// Returns the mean CPU time per piece of the entry at index `entry`, in milliseconds, if it was measured.
fn compute_cpu_ms_per_piece(results: &[MatchReport], entry: usize) -> Option<f64> {
    let (mut seconds, mut pieces) = (0.0, 0);
    for stats in results
        .iter()
        .filter_map(|result| result.bot_stats.get(entry))
    {
        if let Some(format_cpu_time) = stats.cpu_time {
            seconds += format_cpu_time.as_secs_f64();
            pieces += stats.piece_count;
        }
    }
    (pieces > 0).then(|| 1000.0 * seconds / pieces as f64)
}

/// Lists the protocol failures of the entry at index `entry`, each with the index of its match.
fn list_bot_failures(
    results: &[MatchReport],
    entry: usize,
) -> impl Iterator<Item = (u64, &BotFailure)> {
    let numbered = (0..).zip(results);
    numbered.filter_map(move |(index, result)| {
        Some((index, result.bot_stats.get(entry)?.failure.as_ref()?))
    })
}

pub(super) fn format_json(tournament: &Tournament, results: &[MatchReport]) -> String {
    let match_count = results.len();
    let entries = &tournament.entries;
    let wins = Vec::from_iter((0..entries.len()).map(|entry| count_wins(results, Some(entry))));
    let mut line = json!({
        "games": match_count,
        "wins": wins,
        "draws": count_wins(results, None),
        "seats": Vec::from_iter(entries.iter().map(|entry| &entry.label)),
        "rates": Vec::from_iter(wins.iter().map(|wins| *wins as f64 / match_count as f64)),
        "intervals": Vec::from_iter(wins.iter().map(|wins| compute_wilson_interval(*wins, match_count))),
        "ticks": sum_ticks(results),
        "faults": count_script_errors(results),
    });
    if tournament.has_external_bot() {
        let entry_indices = 0..entries.len();
        let count_forfeits = |entry| list_bot_failures(results, entry).count();
        line["forfeits"] = entry_indices.clone().map(count_forfeits).collect();
        line["processor_ms"] = entry_indices
            .map(|entry| compute_cpu_ms_per_piece(results, entry))
            .collect();
    }
    line.to_string()
}

pub(super) fn format_table(tournament: &Tournament, results: &[MatchReport]) -> String {
    let match_count = results.len();
    let decimals = usize::from(match_count > 100);
    let format_row = |label: &str, winner| {
        let win_count = count_wins(results, winner);
        let (low, high) = compute_wilson_interval(win_count, match_count);
        let [fraction, low, high] =
            [win_count as f64 / match_count as f64, low, high].map(|fraction| 100.0 * fraction);
        let rate = format!("{fraction:.decimals$}% ({low:.decimals$} to {high:.decimals$})");
        [
            escape_control_characters(label).replace('\n', " "),
            win_count.to_string(),
            rate,
        ]
    };
    let mut rows = vec![["seat", "wins", "rate (95% interval)"].map(String::from)];
    for (index, entry) in tournament.entries.iter().enumerate() {
        rows.push(format_row(
            &format!("{} {}", index + 1, entry.label),
            Some(index),
        ));
    }
    rows.push(format_row("draws", None));

    let width = rows.iter().map(|[label, ..]| label.width()).max();
    let mut text = String::new();
    for [label, wins, rate] in &rows {
        let padding = " ".repeat(width.unwrap_or(0) - label.width());
        text += &format!("{label}{padding}  {wins:>7}  {rate}\n");
    }
    let (seed, length) = (
        tournament.seed,
        format_ticks(sum_ticks(results) / match_count as u64),
    );
    text += &match match_count {
        1 => format!("\n1 match with seed {seed}, which took {length}."),
        _ => format!("\n{match_count} matches from seed {seed}, which took {length} on average."),
    };
    let is_at_limit = |result: &&MatchReport| result.ticks == tournament.max_ticks;
    let draws = results.iter().filter(|result| result.winner.is_none());
    if let stopped_count @ 1.. = draws.filter(is_at_limit).count() {
        text += &format!(
            " {stopped_count} reached --max-ticks {}.",
            tournament.max_ticks
        );
    }
    let format_cpu_time = |entry| {
        Some(format!(
            "{:.1} ms for seat {}",
            compute_cpu_ms_per_piece(results, entry)?,
            entry + 1
        ))
    };
    let times = Vec::from_iter((0..tournament.entries.len()).filter_map(format_cpu_time));
    if !times.is_empty() {
        text += &format!("\nProcessor time a piece: {}.", times.join(", "));
    }
    text
}

/// Formats one warning per entry and forfeit reason, with the count and the first occurrence.
pub(super) fn format_forfeits(tournament: &Tournament, results: &[MatchReport]) -> String {
    let mut text = String::new();
    for (entry, TournamentEntry { bot, .. }) in tournament.entries.iter().enumerate() {
        let mut reported_reasons = Vec::new();
        for (index, failure) in list_bot_failures(results, entry) {
            if reported_reasons.contains(&failure.reason) {
                continue;
            }
            reported_reasons.push(failure.reason);
            let same_reason = list_bot_failures(results, entry)
                .filter(|(_, other)| other.reason == failure.reason);
            text += &format!(
                "warning: seat {}, {}, forfeits {} of {} matches. With seed {} it {failure}\n",
                entry + 1,
                bot.name(),
                same_reason.count(),
                results.len(),
                tournament.seed + index,
            );
        }
    }
    escape_control_characters(&text)
}

/// Formats the first script error of the tournament, with the flags that reproduce only that match.
pub(super) fn format_first_error(
    tournament: &Tournament,
    results: &[MatchReport],
) -> Option<String> {
    let mut numbered = results.iter().zip(0..);
    let (error, index) =
        numbered.find_map(|(result, index)| result.error.as_ref().zip(Some(index)))?;
    let format_seat_flag = |entry: usize| match &tournament.entries[entry].label {
        label if label.contains(' ') => format!("--seat {label:?}"),
        label => format!("--seat {label}"),
    };
    let seats = Vec::from_iter(
        tournament
            .get_seat_order(index)
            .into_iter()
            .map(format_seat_flag),
    )
    .join(" ");
    Some(format!(
        "{error}\nA script failed in {} of {} matches. To play only the first of those again, use {seats} --seed {} --games 1",
        count_script_errors(results),
        results.len(),
        tournament.seed + index,
    ))
}
