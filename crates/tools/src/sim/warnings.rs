//! Warnings for cases in which the results of `sim` may be misleading.

use luamino_bot::{EndReason, GameResult};
use luamino_engine::{escape_control_characters, find_closest_name};

use super::results::{VariantResults, sanitize_line};
use crate::error::{CommandError, CommandResult};

pub(super) fn list_warnings(results: &VariantResults) -> Vec<String> {
    let variant = &results.variant;
    let label = sanitize_line(&variant.label());
    let mut warnings = Vec::from_iter(format_rollout_error(results));
    for (action, _) in results
        .list_notable_action_uses()
        .filter(|(_, mean)| *mean == 0.0)
    {
        warnings.push(format!(
            "warning: {label}: the bot never used the action \"{}\", so the stats say little about it; rules.bot.use can tell it when to",
            sanitize_line(action)
        ));
    }
    if variant.can_be_won && results.count_end_reason(EndReason::Won) == 0 {
        let advice = match results.count_end_reason(EndReason::PieceLimit) {
            0 => "rules.bot.value",
            _ => "a higher --max-pieces or rules.bot.value",
        };
        warnings.push(format!(
            "warning: {label}: the bot never met the goal, so the stats say little about winning; {advice} may help"
        ));
    }
    for (index, key) in variant.batch.metrics.iter().enumerate() {
        let game_count = results.records.len();
        let missing_count = game_count - results.collect_metric(index).len();
        if missing_count > 0 {
            warnings.push(format!(
                "warning: {label}: \"{}\" was no number at the end of {missing_count} of {game_count} games, which its stats leave out",
                sanitize_line(key)
            ));
        }
    }
    warnings
}

/// Formats the first script error that occurred only in the bot's rollouts, and in no real game.
fn format_rollout_error(results: &VariantResults) -> Option<String> {
    let get_rollout_error =
        |(record, index): (&GameResult, u64)| Some((index, record.rollout_error.clone()?));
    let (index, error) = results
        .records
        .iter()
        .zip(0..)
        .find_map(get_rollout_error)?;
    let seed = results.variant.batch.seed + index;
    let label = results.variant.label();
    Some(escape_control_characters(&format!(
        "{error}\nwarning: {label} failed in a move that the bot only tried, first with seed {seed}. No game that it played did."
    )))
}

/// Fails if no game has a number for one of `metrics`. A key may first appear in play, so this runs after the games.
pub(super) fn check_metrics(all_results: &[VariantResults], metrics: &[String]) -> CommandResult {
    for (index, key) in metrics.iter().enumerate() {
        if all_results
            .iter()
            .all(|results| results.collect_metric(index).len() == 0)
        {
            let known_keys = all_results
                .iter()
                .flat_map(|row| row.variant.initial_state.list_scalar_paths());
            let advice = find_closest_name(key, known_keys)
                .map(|suggestion| format!("; did you mean \"{suggestion}\"?"));
            return Err(CommandError::Usage(format!(
                "--metric: no game ended with a number in the state key \"{key:.60}\"{}",
                advice.unwrap_or_default()
            )));
        }
    }
    Ok(())
}
