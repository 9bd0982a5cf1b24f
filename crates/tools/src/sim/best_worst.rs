//! Saves the replays of `sim --save-worst` and `--save-best`.

use std::cmp::Ordering;
use std::io::Write;

use luamino_bot::GameResult;

use super::results::{VariantResults, format_number, sanitize_line};
use crate::error::CommandResult;
use crate::output_guard::OutputFile;
use crate::stdio::stderr;

#[derive(Clone, Copy)]
pub(super) enum SavedRank {
    Worst,
    Best,
}

/// Saves the best or worst game of all rows to `file`, if given. Of equal games, the first is saved.
pub(super) fn save_replay(
    file: Option<OutputFile>,
    all_results: &[VariantResults],
    saved_rank: SavedRank,
) -> CommandResult {
    let Some(file) = file else { return Ok(()) };
    let rank = &all_results[0].variant.rules.rank;
    let has_same_ranking = all_results
        .iter()
        .all(|row| row.variant.rules.rank == *rank);
    let get_sort_key = |record: &GameResult| {
        let rank_value = record.rank.filter(|_| has_same_ranking);
        let rank_value = rank_value.map(|rank_value| {
            if rank.lowest_first {
                -rank_value
            } else {
                rank_value
            }
        });
        (rank_value, record.score, record.placed)
    };
    let (label, required_ordering) = match saved_rank {
        SavedRank::Worst => ("worst", Ordering::Less),
        SavedRank::Best => ("best", Ordering::Greater),
    };
    let mut selected = (&all_results[0], 0);
    for results in all_results {
        for (index, record) in results.records.iter().enumerate() {
            let selected_key = get_sort_key(&selected.0.records[selected.1]);
            if get_sort_key(record).partial_cmp(&selected_key) == Some(required_ordering) {
                selected = (results, index);
            }
        }
    }
    let (
        VariantResults {
            variant, records, ..
        },
        index,
    ) = selected;
    let seed = variant.batch.seed + index as u64;
    let session = variant
        .replay_game(seed)
        .map_err(|error| file.to_command_error(error))?;
    file.write(
        &session
            .export_replay()
            .map_err(|message| file.to_command_error(message))?,
    )?;
    Ok(writeln!(
        stderr(),
        "Saved the {label} game: {}, seed {seed}, with a score of {} after {} pieces",
        sanitize_line(&variant.label()),
        format_number(records[index].score as f64, 0),
        format_number(records[index].placed as f64, 0),
    )?)
}
