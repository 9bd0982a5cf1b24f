//! The fallback planner, for rules that the search does not support or that behaved unexpectedly. It has three stages:
//!
//! 1. `pre_actions`: simulate the actions that a bitboard search cannot model, such as hold.
//! 2. `ranking`: evaluate every placement statically, from the current state and after each pre-action sequence.
//! 3. `rollout`: simulate the best placements under the real rules, and evaluate the actual results.

use luamino_engine::{Engine, Stat};
use luamino_script::{Game, ScriptError};

use super::candidate::{BestMove, Candidate, drop_random_candidates, find_best_candidate};
use super::lazy_simulator::LazySimulator;
use super::plan::{DecisionContext, Plan};
use super::pre_actions::{self, EMERGENCY_ACTION_PENALTY, PreActionSequence};
use super::ranking::{PlacementRanker, RankingGoal, RankingParams, is_falling_fast};
use super::rollout;
use crate::column_board::{count_holes, simulate_lock};
use crate::eval::weights::TERMINAL_VALUE;
use crate::objective::read_stat;
use crate::probe::{ClearKind, RulesProfile};
use crate::simulator::RolloutStart;
use crate::{ActionSet, iterate_set_bits};

/// The interval, in pieces, between checks for effects that the bot does not model: wide rollouts if a user script
/// handles per-piece events, and a test of each latent action.
pub(super) const SPOT_CHECK_INTERVAL: u64 = 16;
/// After this many decisions for one piece, the piece is no longer rerolled.
const MAX_REROLLS: u32 = 3;

pub(super) struct RolloutPlanner {
    pub ranker: PlacementRanker,
    pub lazy_simulator: LazySimulator,
    pub candidates: Vec<Candidate>,
}

impl RolloutPlanner {
    pub(super) fn new(game: &Game) -> Result<Self, ScriptError> {
        let ranker = PlacementRanker::new(game)?;
        Ok(Self {
            lazy_simulator: LazySimulator::new(ranker.profile.has_infinite_loop),
            ranker,
            candidates: Vec::new(),
        })
    }

    pub(super) fn reset(&mut self) {
        self.lazy_simulator.reset();
        self.ranker.max_objective_spread = 0.0;
    }

    /// Returns a plan for the active piece of `game`, which must be falling.
    pub(super) fn plan_move(
        &mut self,
        game: &Game,
        context: DecisionContext,
    ) -> Result<Plan, ScriptError> {
        let engine = game.engine();
        let profile = &self.ranker.profile;
        let unmodelled_actions = if context.is_over_decision_limit() {
            0
        } else {
            profile.unmodelled_actions | context.anomalous_actions
        };
        let unmodelled_actions = self
            .ranker
            .action_map
            .include_rotations_if_shifting(unmodelled_actions);
        let routine_actions = profile.routine_actions | unmodelled_actions;
        let emergency_actions = profile.emergency_actions & !context.ineffective_actions;
        let disabled_actions =
            unmodelled_actions | context.ineffective_actions | profile.excluded_actions;
        let min_rollouts = self.get_min_rollouts(&engine, context);
        // Rollouts that only detect a handler's effects start from the same ranking as rules without that handler.
        let is_routine = profile.clear_kind == ClearKind::Rows
            && profile.objective.is_none()
            && !context.needs_verification
            && !is_falling_fast(&engine);
        let goal = if is_routine {
            RankingGoal::DirectPlay
        } else {
            RankingGoal::RolloutSelection
        };
        let ranking_params = self.rank_current_state(&engine, disabled_actions, goal);
        if context.is_over_decision_limit() {
            return Ok(self.build_plan(find_best_candidate(&self.candidates), &[], ranking_params));
        }

        let mut sequences = Vec::new();
        let decision = Decision {
            game,
            context,
            ranking_params,
            min_rollouts,
        };
        let mut best_move = self.find_best_move(
            &decision,
            &mut sequences,
            routine_actions & !context.ineffective_actions,
            false,
        )?;
        // That ranking skips placements that leave a gap, and one of those may avoid a loss.
        let is_fatal = best_move
            .best
            .is_some_and(|best| best.value <= -TERMINAL_VALUE / 2);
        if is_routine && min_rollouts > 0 && is_fatal {
            return self.plan_move(game, context.to_wary());
        }
        let danger = if emergency_actions == 0 {
            DangerLevel::None
        } else {
            self.assess_danger(&engine, &sequences, best_move.best)
        };
        let is_top_out_risk = danger == DangerLevel::TopOut;
        let RulesProfile {
            reroll_actions,
            field_editing_actions,
            clear_kind,
            ..
        } = self.ranker.profile;
        let lacks_previews = !ranking_params.has_previews && clear_kind == ClearKind::Rows;
        let reroll_actions = if lacks_previews { reroll_actions } else { 0 };
        if matches!(danger, DangerLevel::NewHole | DangerLevel::NearTop)
            && let Some(action) =
                find_affordable_reroll(game, reroll_actions & emergency_actions, context)
            && let Some(Candidate { value, .. }) = best_move.best
            && (danger == DangerLevel::NewHole
                || self.ranker.evaluate_average_piece(&engine, ranking_params)
                    > value + EMERGENCY_ACTION_PENALTY)
        {
            return Ok(Plan::from_action(action));
        }
        let emergency_actions = if is_top_out_risk {
            emergency_actions
        } else {
            emergency_actions & !field_editing_actions & !reroll_actions
        };
        if danger != DangerLevel::None && emergency_actions != 0 {
            self.rank_current_state(&engine, ranking_params.disabled_actions, goal);
            sequences.truncate(1);
            best_move = self.find_best_move(
                &decision,
                &mut sequences,
                routine_actions & !context.ineffective_actions | emergency_actions,
                is_top_out_risk,
            )?;
        }
        Ok(Plan {
            contradicts_ranking: best_move.contradicts_ranking,
            ..self.build_plan(best_move.best, &sequences, ranking_params)
        })
    }

    /// Returns the plan chosen by wide rollouts, if its reward exceeds that of `proposed_plan` by more than `margin`.
    /// The plan must clear no line, because the search may be saving that clear. The stack must be low enough, and
    /// gravity slow enough, to recover from a worse shape.
    pub(super) fn find_higher_reward_plan(
        &mut self,
        game: &Game,
        context: DecisionContext,
        proposed_plan: &Plan,
        margin: f64,
    ) -> Result<Option<Plan>, ScriptError> {
        let stack_height = game.engine().field().grid().stack_height();
        if 2 * stack_height > self.ranker.geometry.safe_height || is_falling_fast(&game.engine()) {
            return Ok(None);
        }
        let rollout_plan = self.plan_move(game, context.to_wary())?;
        let rollout_start = RolloutStart::from_game(game)?;
        let simulator = self.lazy_simulator.get_simulator(game, context.seed)?;
        let PlacementRanker {
            action_map,
            profile,
            ..
        } = &mut self.ranker;
        let [proposed_total, rollout_total] = [proposed_plan, &rollout_plan].map(|plan| {
            simulator.restore_start(&rollout_start)?;
            for tap in &plan.taps {
                simulator.run_tick(Some(tap.action()))?;
                simulator.advance_to_next_piece()?;
            }
            simulator.place_piece(action_map, Some(plan.target?), plan.disabled_actions)?;
            Some(read_stat(&simulator.game, &profile.target_stat))
        });
        let totals = proposed_total.zip(rollout_total);
        let is_better = totals
            .is_some_and(|(proposed_total, rollout_total)| rollout_total > proposed_total + margin);
        let has_cleared = simulator.game.engine().lines() != game.engine().lines();
        Ok((is_better && !has_cleared).then_some(rollout_plan))
    }

    /// Replaces the candidates with the placements of the active piece, and returns the parameters used to rank them.
    fn rank_current_state(
        &mut self,
        engine: &Engine,
        disabled_actions: ActionSet,
        goal: RankingGoal,
    ) -> RankingParams {
        self.candidates.clear();
        self.ranker
            .evaluate_active_piece(engine, disabled_actions, goal, &mut self.candidates)
    }

    /// Returns the minimum number of placements to simulate.
    fn get_min_rollouts(&self, engine: &Engine, context: DecisionContext) -> usize {
        let profile = &self.ranker.profile;
        let is_spot_check = profile.has_user_piece_handlers
            && engine.lock_count().is_multiple_of(SPOT_CHECK_INTERVAL);
        match profile.clear_kind {
            _ if profile.objective.is_some() => rollout::OBJECTIVE_ROLLOUT_COUNT,
            ClearKind::Rows if !context.needs_verification && !is_spot_check => {
                usize::from(profile.has_user_piece_handlers || is_falling_fast(engine))
            }
            _ => rollout::WIDE_ROLLOUT_COUNT,
        }
    }

    /// Selects the best of the current candidates and those that sequences of `actions` lead to.
    fn find_best_move(
        &mut self,
        decision: &Decision,
        sequences: &mut Vec<PreActionSequence>,
        actions: ActionSet,
        may_edit_field: bool,
    ) -> Result<BestMove, ScriptError> {
        let ranker = &mut self.ranker;
        let candidates = &mut self.candidates;
        let ranking_params = decision.ranking_params;
        let current_engine = decision.game.engine();
        if actions == 0 && decision.min_rollouts == 0 {
            ranker.apply_lookahead(candidates, ranking_params, |_| (&current_engine, 0));
            return Ok(BestMove::from_ranking(candidates));
        }
        let simulator = self
            .lazy_simulator
            .get_simulator(decision.game, decision.context.seed)?;
        if sequences.is_empty() {
            sequences.push(PreActionSequence::empty(RolloutStart::from_game(
                decision.game,
            )?));
        }
        pre_actions::generate_sequences(simulator, ranker, sequences, actions, may_edit_field);
        for (index, sequence) in sequences.iter().enumerate().skip(1) {
            sequence.add_candidates(index, ranker, ranking_params, candidates);
        }
        if decision.context.is_retrying && ranking_params.is_endgame {
            drop_random_candidates(candidates, decision.context.seed);
        }
        let get_start = |candidate: &Candidate| {
            (
                sequences[candidate.sequence_index].engine(),
                sequences[candidate.sequence_index].bonus,
            )
        };
        ranker.apply_lookahead(candidates, ranking_params, get_start);
        Ok(rollout::run_rollouts(
            simulator,
            ranker,
            sequences,
            candidates,
            ranking_params,
            decision.min_rollouts,
        ))
    }

    /// Classifies the risk of a top-out after the move `best`.
    fn assess_danger(
        &self,
        current_engine: &Engine,
        sequences: &[PreActionSequence],
        best: Option<Candidate>,
    ) -> DangerLevel {
        let Some(best) = best.filter(|best| best.value > -TERMINAL_VALUE / 2) else {
            return DangerLevel::TopOut;
        };
        let engine = sequences
            .get(best.sequence_index)
            .map_or(current_engine, PreActionSequence::engine);
        let (Some(piece), Some(pose)) = (engine.piece(), best.pose) else {
            return DangerLevel::None;
        };
        let grid = engine.field().grid();
        let safe_height = self.ranker.geometry.safe_height;
        let shape = piece.kind(engine.rules()).masks.shape(pose.rotation);
        let is_high = |height| self.ranker.profile.is_high(height);
        if !is_high(grid.stack_height().max(pose.y + shape.top() + 1)) {
            return DangerLevel::None;
        }
        let after = simulate_lock(grid, shape, pose).0;
        match after.stack_height() {
            height if height > safe_height => DangerLevel::TopOut,
            height if is_high(height) && count_holes(&after) > count_holes(grid) => {
                DangerLevel::NewHole
            }
            height if self.ranker.profile.is_near_top(height) => DangerLevel::NearTop,
            _ => DangerLevel::None,
        }
    }

    fn build_plan(
        &self,
        best: Option<Candidate>,
        sequences: &[PreActionSequence],
        ranking_params: RankingParams,
    ) -> Plan {
        let sequence = best.and_then(|best| sequences.get(best.sequence_index));
        Plan {
            taps: sequence
                .map(|sequence| sequence.taps.clone())
                .unwrap_or_default(),
            target: best.and_then(|best| best.pose),
            disabled_actions: ranking_params.disabled_actions,
            is_simulated: best.is_some_and(|best| best.is_simulated),
            objective_value: best.and_then(|best| best.objective_value),
            ..Plan::default()
        }
    }
}

/// The values that are constant during one decision.
struct Decision<'a> {
    game: &'a Game,
    context: DecisionContext,
    ranking_params: RankingParams,
    min_rollouts: usize,
}

/// The risk of a top-out, which determines the emergency actions that are considered.
#[derive(Clone, Copy, PartialEq)]
enum DangerLevel {
    None,
    /// The stack is high and the move creates a hole. This justifies an action that does not change the field.
    NewHole,
    /// The stack is near the top. This justifies an action that does not change the field.
    NearTop,
    /// The next piece may not fit. This justifies any action.
    TopOut,
}

/// Returns the first of `reroll_actions` that the player can afford. Rerolls are not simulated, because a rollout would
/// show only one of the random pieces that can result.
fn find_affordable_reroll(
    game: &Game,
    reroll_actions: ActionSet,
    context: DecisionContext,
) -> Option<usize> {
    iterate_set_bits(reroll_actions)
        .filter(|_| context.decision_count < MAX_REROLLS)
        .find(|action| can_afford(game, *action))
}

/// Returns whether `action` has no cost, or the state key that holds its charges is at least 1.
pub(super) fn can_afford(game: &Game, action: usize) -> bool {
    let read_charges = |key: &String| game.get_stat(&Stat::State(key.clone())).as_number();
    let cost = game.rules().actions[action].cost.as_ref();
    cost.is_none_or(|key| read_charges(key) >= Some(1.0))
}
