//! The candidate moves that the rollout planner compares.

use std::cmp::Reverse;

use luamino_engine::{Random, RngStream};
use luamino_grid::Pose;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The index of the pre-action sequence that precedes the placement. Sequence 0 is empty.
    pub sequence_index: usize,
    /// The pose to lock the piece in, or `None` if the pre-actions already ended the piece's turn.
    pub pose: Option<Pose>,
    pub value: i32,
    pub is_simulated: bool,
    /// The objective's value at the end of this candidate's rollout.
    pub objective_value: Option<f64>,
}

/// The result of comparing the candidates.
pub(super) struct BestMove {
    pub best: Option<Candidate>,
    /// Whether the rollouts overturned the static ranking.
    pub contradicts_ranking: bool,
}

impl BestMove {
    #[inline]
    pub(super) fn from_ranking(candidates: &[Candidate]) -> Self {
        Self {
            best: find_best_candidate(candidates),
            contradicts_ranking: false,
        }
    }
}

/// Returns the candidate with the highest value, or the first of them in a tie.
#[inline]
pub(super) fn find_best_candidate(candidates: &[Candidate]) -> Option<Candidate> {
    candidates
        .iter()
        .min_by_key(|candidate| Reverse(candidate.value))
        .copied()
}

/// Removes about a quarter of `candidates` at random, so that a retry after a restart plays differently.
pub(super) fn drop_random_candidates(candidates: &mut Vec<Candidate>, seed: u64) {
    let mut random = Random::new(seed, RngStream::Rules);
    if candidates.len() > 4 {
        candidates.retain(|_| random.next_integer_up_to(3) > 0);
    }
}
