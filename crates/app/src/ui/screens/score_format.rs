//! Formats high scores, game statistics and option values for display in menus.

use luamino_engine::{GameOption, escape_control_characters};
use luamino_render::{Language, TextBlock, format_integer};
use luamino_replay::format_ticks;
use luamino_storage::{Leaderboard, LeaderboardOption, Score, format_date};

/// Builds the text block that lists a game's duration, cleared lines and placed pieces.
pub(super) fn build_stats_block(
    language: Language,
    tick: u64,
    line_count: u64,
    piece_count: u64,
) -> TextBlock {
    let create_entry = |label_key, value| (language.get_text(label_key).to_string(), value);
    TextBlock::Stats(vec![
        create_entry("time", format_ticks(tick)),
        create_entry("lines", format_integer(line_count as i64)),
        create_entry("pieces", format_integer(piece_count as i64)),
    ])
}

/// Formats `unix_seconds` as `YYYY-MM-DD`.
pub(super) fn format_day(unix_seconds: u64) -> String {
    format!("{:.10}", format_date(unix_seconds))
}

/// Formats the value that `leaderboard` ranks `score` by: a number with digit grouping, or a time.
pub(super) fn format_score(leaderboard: &Leaderboard, score: &Score) -> String {
    match score.value.as_i64() {
        Some(integer) if !leaderboard.is_time => format_integer(integer),
        _ => leaderboard.format_value(score),
    }
}

/// Builds a table of the first `max_rows` scores of `leaderboard`, with the score at `highlighted_index` highlighted.
///
/// If that score ranks too low to be included, it replaces the last row.
pub(super) fn build_top_scores_block(
    leaderboard: &Leaderboard,
    max_rows: usize,
    highlighted_index: Option<usize>,
) -> TextBlock {
    let mut score_indices: Vec<usize> = (0..leaderboard.scores.len().min(max_rows)).collect();
    if let Some(highlighted_index) = highlighted_index
        && highlighted_index >= max_rows
    {
        score_indices[max_rows - 1] = highlighted_index;
    }
    let format_row = |index: usize| {
        let score = &leaderboard.scores[index];
        [
            (index + 1).to_string(),
            format_score(leaderboard, score),
            format_day(score.finished_at),
        ]
    };
    let rows = score_indices.into_iter().map(format_row).collect();
    TextBlock::Table(
        rows,
        highlighted_index.map(|highlighted_index| highlighted_index.min(max_rows - 1)),
    )
}

/// Formats the best score of `leaderboard`, or returns `None` if it is empty.
pub(super) fn format_best_score(leaderboard: &Leaderboard) -> Option<String> {
    Some(format_score(leaderboard, leaderboard.scores.first()?))
}

/// Returns the translated name of `leaderboard`, followed by the option values that distinguish it.
pub(super) fn format_leaderboard_title(leaderboard: &Leaderboard, language: Language) -> String {
    let name = language.translate_phrase(&escape_control_characters(&leaderboard.name));
    if leaderboard.options.is_empty() {
        return name;
    }
    let format_option =
        |option: &LeaderboardOption| format_labeled_value(&option.label, &option.value, language);
    let options: Vec<String> = leaderboard.options.iter().map(format_option).collect();
    format!("{name} ({})", options.join(", "))
}

pub(super) fn format_option_value(option: &GameOption, language: Language) -> String {
    format_raw_value(&option.value.to_string(), language)
}

/// Formats `option` as `label: value`.
pub(super) fn format_option_line(option: &GameOption, language: Language) -> String {
    format_labeled_value(&option.label, &option.value.to_string(), language)
}

fn format_labeled_value(label: &str, raw_value: &str, language: Language) -> String {
    let label = language.translate_phrase(&escape_control_characters(label));
    format!("{label}: {}", format_raw_value(raw_value, language))
}

/// Translates an option's `raw_value`. Booleans are shown as "On" and "Off".
fn format_raw_value(raw_value: &str, language: Language) -> String {
    match raw_value {
        "true" => language.get_text("on").into(),
        "false" => language.get_text("off").into(),
        _ => language.translate_phrase(&escape_control_characters(raw_value)),
    }
}
