//! Selects an entry of a `game:choose` prompt by simulating a few pieces after each entry.

use luamino_engine::{Outcome, Random, RngStream, Stat};
use luamino_script::{Game, Input, ScriptError};

use super::candidate::{Candidate, find_best_candidate};
use super::plan::DecisionContext;
use super::ranking::{PlacementRanker, RankingGoal};
use super::rollout_planner::RolloutPlanner;
use crate::eval::weights::TERMINAL_VALUE;
use crate::simulator::{RolloutStart, Simulator};

/// The node budget that corresponds to one simulated piece. The pieces are divided equally among the entries.
const NODES_PER_PIECE: u64 = 50;
const MAX_ROLLOUT_PIECES: u64 = 48;
/// The value of one charge of an action that has a cost. The value grows with the square root of the charge count.
const CHARGE_VALUE: f64 = 800.0;

impl RolloutPlanner {
    /// Returns the index of the entry to select. `game` must have an open choice.
    pub(super) fn select_choice(
        &mut self,
        game: &Game,
        context: DecisionContext,
        node_budget: u64,
    ) -> Result<usize, ScriptError> {
        let entry_count = game
            .engine()
            .pending_choice()
            .map_or(1, |choice| choice.labels.len());
        // Start at a random entry, so that ties are broken randomly.
        let first_index = Random::new(context.seed, RngStream::Rules)
            .next_integer_up_to(entry_count as u64 - 1) as usize;
        if entry_count == 1 || context.is_over_decision_limit() {
            return Ok(first_index);
        }
        let rollout_start = RolloutStart::from_game(game)?;
        let piece_count =
            (node_budget / NODES_PER_PIECE).min(MAX_ROLLOUT_PIECES) as usize / entry_count;
        let mut best = (first_index, None);
        for choice_index in
            (first_index..first_index + entry_count).map(|index| index % entry_count)
        {
            let simulator = self.lazy_simulator.get_simulator(game, context.seed)?;
            let rollout = ChoiceRollout {
                simulator,
                ranker: &mut self.ranker,
                candidates: &mut self.candidates,
            };
            let value = rollout.evaluate_entry(&rollout_start, choice_index, piece_count);
            let profile = &self.ranker.profile;
            let sort_key = value.map(|value| {
                (
                    value > -TERMINAL_VALUE / 2,
                    profile.evaluate_objective(simulator),
                    value,
                )
            });
            if sort_key > best.1 {
                best = (choice_index, sort_key);
            }
        }
        Ok(best.0)
    }
}

struct ChoiceRollout<'a> {
    simulator: &'a mut Simulator,
    ranker: &'a mut PlacementRanker,
    candidates: &'a mut Vec<Candidate>,
}

impl ChoiceRollout<'_> {
    /// Selects the entry `choice_index` and plays `piece_count` pieces greedily. Returns the value of the result, or
    /// `None` if a script failed.
    fn evaluate_entry(
        self,
        rollout_start: &RolloutStart,
        choice_index: usize,
        piece_count: usize,
    ) -> Option<i32> {
        let Self {
            simulator,
            ranker,
            candidates,
        } = self;
        simulator.restore_start(rollout_start)?;
        simulator.apply_input(Input::Choose(choice_index))?;
        simulator.advance_to_next_piece()?;
        let mut stack_value_sum = ranker.evaluate_stack(&simulator.game.engine());
        for played_count in 0..=piece_count {
            let outcome = simulator.game.engine().outcome();
            match outcome {
                Some(Outcome::Won) => return Some(TERMINAL_VALUE - played_count as i32),
                Some(Outcome::Lost) => return Some(played_count as i32 - TERMINAL_VALUE),
                None if played_count == piece_count => break,
                None => {}
            }
            candidates.clear();
            ranker.evaluate_active_piece(
                &simulator.game.engine(),
                0,
                RankingGoal::ChoiceRollout,
                candidates,
            );
            simulator.place_piece(
                &mut ranker.action_map,
                find_best_candidate(candidates).and_then(|best| best.pose),
                0,
            )?;
            stack_value_sum += ranker.evaluate_stack(&simulator.game.engine());
        }
        let cost_keys = simulator
            .game
            .rules()
            .actions
            .iter()
            .filter_map(|action| action.cost.clone());
        let charge_counts =
            cost_keys.filter_map(|key| simulator.game.get_stat(&Stat::State(key)).as_number());
        let charge_value: f64 = charge_counts
            .map(|charge_count| CHARGE_VALUE * charge_count.clamp(0.0, 1e4).sqrt())
            .sum();
        Some(
            stack_value_sum / (piece_count as i32 + 1)
                + ranker.evaluate_gain(&rollout_start.snapshot, &simulator.game)
                + charge_value as i32,
        )
    }
}
