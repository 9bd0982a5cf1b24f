//! Gets a move from the beam search, and verifies it by rollout if the rules may have effects that the search does not
//! model.

use luamino_engine::{Cell, Engine, QueuedPiece};
use luamino_script::{Game, ScriptError};

use super::lazy_simulator::LazySimulator;
use super::plan::{DecisionContext, Plan, PlannedTap};
use super::ranking::FAST_FALL_DELAY;
use crate::action_map::ActionMap;
use crate::probe::RulesProfile;
use crate::search::PiecePlacement;
use crate::search_engine::{MoveConstraints, SearchEngine};
use crate::simulator::RolloutStart;
use crate::skill::Skill;
use crate::verification::{InputPath, VerificationResult, verify_move};

/// The number of decisions for which rollouts compete with the search after a large error in a predicted reward.
const CROSS_CHECK_DECISIONS: u32 = 24;

pub(super) struct SearchPlanner {
    pub search_engine: SearchEngine,
    node_budget: u64,
    remaining_cross_checks: u32,
}

pub(super) enum SearchOutcome {
    Accepted(Plan),
    /// A rollout of the search's move contradicted the prediction.
    Rejected,
    /// The search was skipped or found no usable move.
    None,
}

impl SearchPlanner {
    pub(super) fn new(search_engine: SearchEngine, node_budget: u64) -> Self {
        Self {
            search_engine,
            node_budget,
            remaining_cross_checks: 0,
        }
    }

    pub(super) fn reset(&mut self) {
        self.search_engine.search.reset();
        self.remaining_cross_checks = 0;
    }

    /// Lets rollouts compete with the search for the next decisions. Call it when a predicted reward was wrong by more
    /// than the reward of a large clear.
    pub(super) fn enable_cross_checks(&mut self) {
        self.remaining_cross_checks = CROSS_CHECK_DECISIONS;
    }

    /// Returns the margin by which the reward of a rollout's move must exceed that of the search's move to replace it.
    /// Returns `None` while predictions are accurate enough that no such move is expected.
    pub(super) fn compute_override_margin(&self, game: &Game) -> Option<f64> {
        (self.remaining_cross_checks > 0)
            .then(|| self.search_engine.compute_large_clear_reward(game))?
    }

    /// Searches for a move for the active piece of `game`, which must be falling.
    pub(super) fn plan_move(
        &mut self,
        game: &Game,
        context: DecisionContext,
        profile: &RulesProfile,
        action_map: &mut ActionMap,
        lazy_simulator: &mut LazySimulator,
    ) -> Result<SearchOutcome, ScriptError> {
        let hints = game.bot_hints();
        self.remaining_cross_checks = self.remaining_cross_checks.saturating_sub(1);
        let is_budget_too_small = Skill::is_budget_too_small_to_search(self.node_budget, game);
        if is_budget_too_small || context.anomalous_actions != 0 || context.is_over_decision_limit()
        {
            return Ok(SearchOutcome::None);
        }
        let goal = match hints.has_goal {
            true => lazy_simulator
                .query_fork(game, context.seed, Game::evaluate_bot_goal)?
                .flatten(),
            false => None,
        };
        let disabled_actions = context.ineffective_actions | profile.excluded_actions;
        let constraints = MoveConstraints {
            disabled_actions,
            is_replanning: context.decision_count > 0,
            goal,
        };
        if !self
            .search_engine
            .set_root_from_game(game, action_map, constraints)
        {
            return Ok(SearchOutcome::None);
        }
        let sampled_sequences = self.sample_futures(game, context, lazy_simulator)?;
        let Some(prediction) = self
            .search_engine
            .find_best_move(self.node_budget, &sampled_sequences)
        else {
            return Ok(SearchOutcome::None);
        };
        let height = prediction.resulting_stack.stack_height();
        if profile.emergency_actions != 0 && profile.is_near_top(height) && goal.is_none() {
            return Ok(SearchOutcome::None);
        }
        let input_path = InputPath::from_prediction(
            &prediction,
            &self.search_engine,
            game,
            action_map,
            disabled_actions,
        );
        let is_simulated = profile.has_unmodelled_callbacks
            || profile.has_undeclared_clears && profile.is_high(height)
            || context.needs_verification
            || may_land_early(&game.engine(), prediction.placement)
            || profile.objective.is_some();
        let mut objective_value = None;
        if is_simulated {
            let simulator = lazy_simulator.get_simulator(game, context.seed)?;
            let restored = simulator.restore_start(&RolloutStart::from_game(game)?);
            match restored.and_then(|()| {
                verify_move(
                    simulator,
                    action_map,
                    &self.search_engine,
                    &prediction,
                    &input_path,
                )
            }) {
                Some(VerificationResult::AsPredicted | VerificationResult::NotComparable) => {
                    objective_value = profile.evaluate_objective(simulator)
                }
                Some(VerificationResult::RewardMismatch { predicted, actual }) => {
                    let margin = self.search_engine.compute_large_clear_reward(game);
                    if margin.is_some_and(|margin| (actual - predicted).abs() > margin) {
                        self.enable_cross_checks();
                    }
                    objective_value = profile.evaluate_objective(simulator);
                }
                _ => return Ok(SearchOutcome::Rejected),
            }
        }
        let kind = prediction.placement.kind;
        Ok(SearchOutcome::Accepted(Plan {
            taps: Vec::from_iter(
                input_path
                    .taps
                    .iter()
                    .map(|action| PlannedTap::ExpectKind(*action, kind)),
            ),
            target: Some(prediction.placement.pose),
            disabled_actions: input_path.disabled_actions,
            is_simulated,
            is_from_search: true,
            objective_value,
            ..Plan::default()
        }))
    }

    /// Samples possible piece sequences beyond the previews. The ruleset's randomizer generates them from random
    /// streams that are independent of the game's.
    fn sample_futures(
        &self,
        game: &Game,
        context: DecisionContext,
        lazy_simulator: &mut LazySimulator,
    ) -> Result<Vec<Vec<QueuedPiece>>, ScriptError> {
        let (count, length) = self
            .search_engine
            .search
            .compute_future_size(self.node_budget);
        if count == 0 {
            return Ok(Vec::new());
        }
        let rollout_start = RolloutStart::from_game(game)?;
        let mut sampled_sequences = Vec::new();
        for sample_index in 0..count as u64 {
            let simulator =
                lazy_simulator.get_simulator(game, context.seed.wrapping_add(sample_index))?;
            sampled_sequences.extend(
                simulator.restore_start(&rollout_start).and_then(|()| {
                    simulator.run_guarded(|game| game.generate_future_pieces(length))
                }),
            );
        }
        Ok(sampled_sequences)
    }

    /// Returns the planned cells of up to `count` pieces after the active one, in current field coordinates.
    pub(super) fn list_planned_placements(&self, engine: &Engine, count: usize) -> Vec<Vec<Cell>> {
        let rules = engine.rules();
        let mut remaining_rows = Vec::from_iter(1..=rules.total_height());
        let mut placements = Vec::new();
        let active_piece = engine.piece().map(|piece| &piece.queued_piece);
        let mut upcoming_pieces = active_piece.into_iter().chain(engine.previews());
        for prediction in self.search_engine.search.get_principal_variation(count + 1) {
            let placement = prediction.placement;
            let plain_piece = QueuedPiece::from_kind(placement.kind);
            let queued_piece = upcoming_pieces
                .next()
                .filter(|_| self.search_engine.is_color_match)
                .unwrap_or(&plain_piece);
            let cells = queued_piece
                .cells(rules, placement.pose)
                .filter_map(|cell| {
                    let y = *remaining_rows.get(usize::try_from(cell.y - 1).ok()?)?;
                    Some(Cell { y, ..cell })
                });
            placements.push(cells.collect());
            // After a chain, positions cannot be mapped back to the current field.
            if prediction.chain_length > 0 && prediction.cleared_rows == 0 {
                break;
            }
            let mut cleared_bits = (0..).map(|row| prediction.cleared_rows.unbounded_shr(row) & 1);
            remaining_rows.retain(|_| cleared_bits.next() == Some(0));
        }
        placements.into_iter().skip(1).collect()
    }
}

/// Returns whether gravity may lock the piece before it reaches the placement. That cannot happen if all its shifts and
/// rotations finish above the stack.
fn may_land_early(engine: &Engine, PiecePlacement { kind, pose, .. }: PiecePlacement) -> bool {
    let (settings, rules) = (engine.settings(), engine.rules());
    let delay = settings.fall_delay.filter(|delay| *delay < FAST_FALL_DELAY);
    let (Some(delay), None, Some(piece)) = (delay, settings.lock_delay, engine.piece()) else {
        return false;
    };
    // Allow for a hold, two rotations and the shifts.
    let tap_count = 3 + (pose.x - piece.pose.x).abs();
    let y = piece.pose.y - 1 - (f64::from(tap_count) / delay).min(64.0) as i32;
    let (grid, shape) = (
        engine.field().grid(),
        rules.pieces[kind].masks.shape(pose.rotation),
    );
    y < grid.stack_height() || (pose.y..y).any(|y| !grid.fits(shape, pose.x, y))
}
