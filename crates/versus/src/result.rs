//! Decides the winner of a match.
//!
//! The match ends at the first tick at which a board wins by its own rules, or at most one board remains. Boards that
//! win or lose in the same tick are compared by `rules.rank`.

use std::cmp::Ordering;

use luamino_engine::Stat;
use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::elimination::EliminationCause;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchResult {
    /// The winning seat, or `None` for a draw.
    pub winner: Option<usize>,
    /// The last tick that counts, for every board.
    pub tick: u64,
}

/// Returns the result that the eliminations so far produce, assuming that no active board is eliminated before it.
pub(crate) fn compute_result(boards: &[Board], tick_limit: u64) -> MatchResult {
    let get_elimination = |seat: &usize| boards[*seat].elimination();
    let mut ticks: Vec<u64> = boards
        .iter()
        .filter_map(|board| Some(board.elimination()?.tick))
        .collect();
    ticks.sort_unstable();
    for tick in ticks.into_iter().filter(|tick| *tick <= tick_limit) {
        let find_eliminated_by = |cause: EliminationCause| {
            let is_eliminated = |seat: &usize| {
                get_elimination(seat).is_some_and(|elimination| {
                    elimination.tick == tick && elimination.cause == cause
                })
            };
            Vec::from_iter((0..boards.len()).filter(is_eliminated))
        };
        let remaining = Vec::from_iter((0..boards.len()).filter(|seat| {
            get_elimination(seat).is_none_or(|elimination| elimination.tick > tick)
        }));
        let winners = find_eliminated_by(EliminationCause::Won);
        let winner = match remaining[..] {
            _ if !winners.is_empty() => find_best_seat(boards, &winners),
            [last] => Some(last),
            [] => find_best_seat(boards, &find_eliminated_by(EliminationCause::Lost)),
            _ => continue,
        };
        return MatchResult { winner, tick };
    }
    MatchResult {
        winner: None,
        tick: tick_limit,
    }
}

/// Returns the seat in `seats` that ranks above all the others, if there is one.
fn find_best_seat(boards: &[Board], seats: &[usize]) -> Option<usize> {
    let beats = |seat: usize, other: usize| {
        seat == other || compare_boards(&boards[seat], &boards[other]) == Some(Ordering::Greater)
    };
    seats
        .iter()
        .copied()
        .find(|seat| seats.iter().all(|other| beats(*seat, *other)))
}

/// Compares two boards by `rules.rank`. Returns `None` if their rankings differ or do not apply to these games.
fn compare_boards(first: &Board, second: &Board) -> Option<Ordering> {
    let rank = &first.game().rules().rank;
    let is_ranked = !rank.won_only || first.elimination()?.cause == EliminationCause::Won;
    if !is_ranked || *rank != second.game().rules().rank {
        return None;
    }
    let compare_stat = |stat: &Stat, lowest_first: bool| {
        let [first, second] = [first, second].map(|board| board.game().get_stat(stat).as_number());
        let ordering = first?.partial_cmp(&second?)?;
        Some(if lowest_first {
            ordering.reverse()
        } else {
            ordering
        })
    };
    let mut orderings = [compare_stat(&rank.by, rank.lowest_first)]
        .into_iter()
        .chain(
            rank.tie_breaks
                .iter()
                .map(|tie_break| compare_stat(&tie_break.by, tie_break.lowest_first)),
        );
    orderings.find(|ordering| *ordering != Some(Ordering::Equal))?
}
