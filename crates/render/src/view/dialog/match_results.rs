//! Builds the results dialog of a match.

use std::cmp::Reverse;

use luamino_engine::{PanelEntry, Stat};
use luamino_replay::format_ticks;
use luamino_script::Game;
use luamino_versus::{EliminationCause, ForfeitReason, Match};

use super::{Dialog, DialogLayout, TextBlock};
use crate::i18n::Language;
use crate::view::hud::{Gauge, HudStat, format_integer};

/// More columns would be too narrow to read.
const MAX_RULESET_STATS: usize = 1;
/// A longer error message is truncated. The terminal shows it in full.
const MAX_ERROR_CHARS: usize = 120;

impl Dialog {
    /// Returns the results dialog of `match_state`. `local_seats` are the seats of this machine's players.
    pub fn from_match_result(
        match_state: &Match,
        local_seats: &[usize],
        language: Language,
    ) -> Self {
        let name = |seat: usize| &match_state.config().seats[seat].name;
        let winner = match_state.result().map(|result| result.winner);
        let title = match winner {
            None => language.get_text("unfinished").into(),
            Some(None) => language.get_text("match_drawn").into(),
            Some(Some(seat)) if local_seats == [seat] => language.get_text("match_won").into(),
            Some(Some(seat)) => language.format_text("match_won_by", name(seat)),
        };
        let first_seat = local_seats.first().copied().unwrap_or(0);
        let mut text_blocks = vec![build_standings(
            match_state,
            winner.flatten(),
            first_seat,
            language,
        )];
        for (seat, board) in match_state.boards().iter().enumerate() {
            let message = match board.elimination().map(|elimination| &elimination.cause) {
                Some(EliminationCause::Forfeit(reason)) => {
                    language.describe_forfeit(*reason).into()
                }
                Some(EliminationCause::ScriptError(error)) => {
                    format!(
                        "{} {:.MAX_ERROR_CHARS$}",
                        error.format_location(),
                        error.message()
                    )
                }
                _ => continue,
            };
            text_blocks.push(TextBlock::Warning(format!("{}: {message}", name(seat))));
        }
        Self {
            title,
            layout: DialogLayout::BesideField,
            text_blocks,
            ..Self::default()
        }
    }
}

impl Language {
    /// Returns the localised description of a forfeit `reason`, worded to follow the player's name.
    pub fn describe_forfeit(self, reason: ForfeitReason) -> &'static str {
        self.get_text(match reason {
            ForfeitReason::Left => "forfeit_left",
            ForfeitReason::Disconnected => "forfeit_gone",
            ForfeitReason::LateMessage => "forfeit_late",
            ForfeitReason::ClockAhead => "forfeit_ahead",
            ForfeitReason::Desync => "forfeit_differs",
            ForfeitReason::ForgedMessage => "forfeit_forged",
            ForfeitReason::Flooding => "forfeit_flooding",
            ForfeitReason::Malformed => "forfeit_garbled",
            ForfeitReason::Crashed => "forfeit_crashed",
            ForfeitReason::TimedOut => "forfeit_stalled",
            ForfeitReason::NoValidMove => "forfeit_no_move",
        })
    }
}

/// Returns the numeric statistics from `game.state` that the ruleset shows in its results or its panel.
fn collect_ruleset_stats(game: &Game, language: Language) -> Vec<HudStat> {
    let rules = game.rules();
    let is_in_results =
        |entry: &&PanelEntry| rules.results.iter().any(|result| result.stat == entry.stat);
    let panel_entries = rules.panel.iter().filter(|entry| !is_in_results(entry));
    (rules.results.iter().chain(panel_entries))
        .filter(|entry| matches!(entry.stat, Stat::State(_)))
        .filter_map(|entry| HudStat::from_entry(game, entry, language))
        .filter(|stat| matches!(stat.gauge, Gauge::Number(_)))
        .collect()
}

/// Returns the standings: the winner first, then by survival time. The ruleset of `first_seat` names the columns.
fn build_standings(
    match_state: &Match,
    winner: Option<usize>,
    first_seat: usize,
    language: Language,
) -> TextBlock {
    let boards = match_state.boards();
    let stats = Vec::from_iter(
        boards
            .iter()
            .map(|board| collect_ruleset_stats(board.game(), language)),
    );
    let mut labels = Vec::from_iter(stats[first_seat].iter().map(|stat| stat.label.clone()));
    // Prefer the statistics that the most seats have.
    labels.sort_by_key(|label| {
        Reverse(
            stats
                .iter()
                .flatten()
                .filter(|stat| stat.label == *label)
                .count(),
        )
    });
    labels.truncate(MAX_RULESET_STATS);
    let mut heading = vec![String::new()];
    heading.extend(labels.iter().cloned());
    heading.extend(["score", "pieces", "time"].map(|key| language.get_text(key).into()));
    let row = |seat: usize| {
        let game = boards[seat].game();

        let value = |label: &String| {
            let stat = stats[seat].iter().find(|stat| stat.label == *label);
            stat.map_or("–".into(), |stat| stat.gauge.clone().into_text())
        };
        let mut row = vec![match_state.config().seats[seat].name.to_string()];
        row.extend(labels.iter().map(value));
        row.push(format_integer(game.engine().score));
        row.push(format_integer(game.engine().lock_count() as i64));
        row.push(format_ticks(boards[seat].clock()));
        row
    };
    let mut seats = Vec::from_iter(0..boards.len());
    seats.sort_by_key(|seat| {
        let elimination_tick = boards[*seat]
            .elimination()
            .map_or(u64::MAX, |elimination| elimination.tick);
        (winner != Some(*seat), Reverse(elimination_tick))
    });
    TextBlock::Standings {
        heading,
        rows: seats.into_iter().map(row).collect(),
        has_winner: winner.is_some(),
    }
}
