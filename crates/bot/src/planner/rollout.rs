//! Simulates the best candidates under the real rules, and evaluates the actual results.

use std::cmp::Reverse;

use luamino_engine::Outcome;

use super::candidate::{BestMove, Candidate, find_best_candidate};
use super::pre_actions::PreActionSequence;
use super::ranking::{PlacementRanker, RankingParams, is_falling_fast};
use crate::eval::weights::TERMINAL_VALUE;
use crate::probe::ClearKind;
use crate::simulator::Simulator;

/// The minimum number of rollouts when the rules are known to have effects that the ranking does not model.
pub(super) const WIDE_ROLLOUT_COUNT: usize = 6;
/// The minimum number of rollouts when there is an objective, which any placement may improve.
pub(super) const OBJECTIVE_ROLLOUT_COUNT: usize = 100;
/// The bonus for the largest objective gain seen so far. It scales with the square root of the gain.
const MAX_OBJECTIVE_BONUS: f64 = 2_000.0;
/// The maximum number of rollouts when candidates keep doing worse than they were ranked.
const MAX_ROLLOUTS: usize = 40;
/// The margin by which a rollout must beat the top-ranked candidate to contradict the ranking. Drop points cause
/// smaller differences.
const RANKING_TOLERANCE: i32 = 60;

/// The result of one rollout.
#[derive(Clone, Copy)]
struct RolloutResult {
    value: i32,
    /// The part of `value` that comes from points and ranking progress.
    gain: i32,
    has_cleared: bool,
}

/// Simulates at least `min_rollouts` candidates, and continues while the next one's static value exceeds the best
/// simulated value. Returns the best simulated candidate.
pub(super) fn run_rollouts(
    simulator: &mut Simulator,
    ranker: &mut PlacementRanker,
    sequences: &[PreActionSequence],
    candidates: &mut [Candidate],
    ranking_params: RankingParams,
    min_rollouts: usize,
) -> BestMove {
    if min_rollouts == 0 || candidates.is_empty() {
        return BestMove::from_ranking(candidates);
    }
    candidates.sort_by_key(|candidate| Reverse(candidate.value));
    let (mut simulated_count, mut best_value) = (0, i32::MIN);
    let mut results = Vec::new();
    for candidate in candidates.iter_mut().take(MAX_ROLLOUTS.max(min_rollouts)) {
        if simulated_count >= min_rollouts && best_value >= candidate.value {
            break;
        }
        if !candidate.is_simulated {
            let result = simulate_candidate(
                simulator,
                ranker,
                &sequences[candidate.sequence_index],
                *candidate,
                ranking_params,
            );
            candidate.value = result.map_or(-2 * TERMINAL_VALUE, |result| result.value);
            candidate.objective_value =
                result.and_then(|_| ranker.profile.evaluate_objective(simulator));
            if ranker.profile.has_user_piece_handlers
                && ranker.profile.clear_kind == ClearKind::Rows
            {
                results.extend(result.map(|result| (simulated_count, result)));
            }
            candidate.is_simulated = true;
        }
        best_value = best_value.max(candidate.value);
        simulated_count += 1;
    }
    let is_high = ranker
        .profile
        .is_high(sequences[0].engine().field().grid().stack_height());
    let is_at_risk = is_high || is_falling_fast(sequences[0].engine());
    remove_expected_gains(candidates, &results, is_at_risk);
    let contradiction_threshold = candidates[0].value.saturating_add(RANKING_TOLERANCE);
    let contradicts_ranking = (candidates[..simulated_count].iter())
        .any(|simulated_count| simulated_count.value > contradiction_threshold);
    add_objective_bonus(
        &mut candidates[..simulated_count],
        &mut ranker.max_objective_spread,
        is_high,
    );
    BestMove {
        best: find_best_candidate(&candidates[..simulated_count]),
        contradicts_ranking,
    }
}

/// Keeps only the gain that depends on the placement, so that a handler which awards nothing, or the same for every
/// piece, changes no move. The ranking has already valued each clear. If `is_at_risk`, survival takes priority and only
/// penalties are kept. Each of `results` has its index in `candidates`.
fn remove_expected_gains(
    candidates: &mut [Candidate],
    results: &[(usize, RolloutResult)],
    is_at_risk: bool,
) {
    let without_clear = results.iter().filter(|(_, result)| !result.has_cleared);
    let common_gain = without_clear.map(|(_, result)| result.gain).min();
    for (index, result) in results {
        let expected_gain = common_gain.filter(|_| !result.has_cleared && !is_at_risk);
        candidates[*index].value -= expected_gain.unwrap_or(result.gain).max(0);
    }
}

/// Adds a bonus for each candidate's objective value. Those values have an arbitrary scale, so they are normalised by
/// `max_spread`, which this function updates. The bonus is reduced if the stack is high.
fn add_objective_bonus(candidates: &mut [Candidate], max_spread: &mut f64, is_high: bool) {
    let objective_values = || {
        candidates
            .iter()
            .filter_map(|candidate| candidate.objective_value)
    };
    let min_value = objective_values().fold(f64::INFINITY, f64::min);
    *max_spread = objective_values().fold(*max_spread, |max_spread, objective_value| {
        max_spread.max(objective_value - min_value)
    });
    let max_bonus = if is_high {
        MAX_OBJECTIVE_BONUS / 8.0
    } else {
        MAX_OBJECTIVE_BONUS
    };
    for candidate in candidates {
        if let Some(objective_value) = candidate
            .objective_value
            .filter(|objective_value| *objective_value > min_value)
        {
            candidate.value +=
                (max_bonus * ((objective_value - min_value) / *max_spread).sqrt()) as i32;
        }
    }
}

/// Runs the rollout of `candidate` from the end of `sequence`. Returns `None` if a script failed.
fn simulate_candidate(
    simulator: &mut Simulator,
    ranker: &mut PlacementRanker,
    sequence: &PreActionSequence,
    candidate: Candidate,
    ranking_params: RankingParams,
) -> Option<RolloutResult> {
    simulator.restore_start(&sequence.end_state)?;
    let pose = simulator.place_piece(
        &mut ranker.action_map,
        candidate.pose,
        ranking_params.disabled_actions,
    )?;
    let start = &sequence.end_state.snapshot;
    let before = sequence.engine();
    let after = simulator.game.engine();
    let has_restarted =
        after.lock_count() - after.placed_count() != before.lock_count() - before.placed_count();
    let outcome_value = match after.outcome() {
        Some(Outcome::Won) => TERMINAL_VALUE,
        Some(Outcome::Lost) => -TERMINAL_VALUE,
        None if has_restarted && ranker.compute_rank_progress(start, &simulator.game) > 0.0 => {
            TERMINAL_VALUE
        }
        // The game restarted or the piece never locked, so the rollout gives no information.
        None if has_restarted || after.lock_count() == before.lock_count() => {
            return Some(RolloutResult {
                value: candidate.value,
                gain: 0,
                has_cleared: false,
            });
        }
        None => 0,
    };
    let line_count = after.lines().saturating_sub(before.lines()) as u32;
    let stack_value = match ranker.profile.clear_kind {
        ClearKind::Colors { .. } => ranker.evaluate_stack(&after),
        _ => ranker.evaluate_lock(
            before,
            ranking_params,
            pose,
            after.field().grid(),
            line_count,
        ),
    };
    let gain = ranker.evaluate_gain(start, &simulator.game);
    Some(RolloutResult {
        value: outcome_value + stack_value + sequence.bonus + gain,
        gain,
        has_cleared: line_count > 0,
    })
}
