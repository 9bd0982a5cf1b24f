//! Decides what to do with a piece. It uses the first of these that produces a plan:
//!
//! 1. An action that `rules.bot.use` requests, or a latent action that now yields a reward.
//! 2. `search_planner`: the beam search's move, if a search model supports the rules.
//! 3. `rollout_planner`: the best of the placements that were simulated under the real rules.

mod candidate;
mod choices;
mod lazy_simulator;
mod plan;
mod pre_actions;
mod ranking;
mod rollout;
mod rollout_planner;
mod search_planner;

use luamino_engine::{Cell, Engine};
use luamino_script::{Game, LoadOptions, ScriptError};

use crate::action_map::{ActionMap, ActionsByEffect};
use crate::action_probe::{list_overridden_actions, update_mapping};
use crate::iterate_set_bits;
use crate::probe::ClearKind;
use crate::search::NamedWeights;
use crate::search_engine::SearchConfig;
use crate::simulator::{RolloutError, RolloutStart};
use crate::validation::HintValidator;
pub(crate) use plan::{DecisionContext, Plan, PlannedTap};
use rollout_planner::{RolloutPlanner, SPOT_CHECK_INTERVAL, can_afford};
use search_planner::{SearchOutcome, SearchPlanner};

/// The planning state for one ruleset.
pub(crate) struct Planner {
    rollout_planner: RolloutPlanner,
    /// The search-based planner, or `None` if no search model supports the rules.
    search_planner: Option<SearchPlanner>,
    node_budget: u64,
    /// The edition and the options under which the scripts were probed.
    load_options: LoadOptions,
    probe_error: Option<RolloutError>,
    /// The action mapping at the start of a game.
    initial_mapping: ActionsByEffect,
}

impl Planner {
    pub(crate) fn new(
        game: &Game,
        node_budget: u64,
        weights: &[(String, i32)],
    ) -> Result<Self, ScriptError> {
        let mut rollout_planner = RolloutPlanner::new(game)?;
        let ranker = &mut rollout_planner.ranker;
        let mut validator = HintValidator {
            config: SearchConfig {
                game,
                profile: &ranker.profile,
                weights,
                node_budget,
            },
            action_map: &mut ranker.action_map,
        };
        Ok(Self {
            search_planner: validator
                .build_search_engine()?
                .map(|search_engine| SearchPlanner::new(search_engine, node_budget)),
            node_budget,
            load_options: game.load_options().with_print_disabled(),
            probe_error: ranker.profile.error.clone(),
            initial_mapping: ranker.action_map.mapping,
            rollout_planner,
        })
    }

    pub(crate) fn has_same_options(&self, game: &Game) -> bool {
        self.load_options == game.load_options().with_print_disabled()
    }

    /// Restores the initial state, for another game under the same scripts.
    pub(crate) fn reset(&mut self) {
        self.rollout_planner.reset();
        if let Some(search_planner) = &mut self.search_planner {
            search_planner.reset();
        }
        self.probe_error = self.rollout_planner.ranker.profile.error.clone();
        self.rollout_planner.ranker.action_map.mapping = self.initial_mapping;
    }

    /// Updates the action mapping if actions have swapped their effects during `game`. Returns whether it changed.
    pub(crate) fn remap_actions(&mut self, game: &Game, seed: u64) -> Result<bool, ScriptError> {
        if list_overridden_actions(game.rules()).is_empty() {
            return Ok(false);
        }
        let RolloutPlanner {
            ranker,
            lazy_simulator,
            ..
        } = &mut self.rollout_planner;
        let rollout_start = RolloutStart::from_game(game)?;
        let simulator = lazy_simulator.get_simulator(game, seed)?;
        Ok(update_mapping(
            simulator,
            &mut ranker.action_map,
            &rollout_start,
        ))
    }

    #[inline]
    pub(crate) fn action_map(&mut self) -> &mut ActionMap {
        &mut self.rollout_planner.ranker.action_map
    }

    /// Returns whether the stack after a placement can be predicted on bitboards, without Lua.
    pub(crate) fn can_predict_stack(&self) -> bool {
        self.rollout_planner.ranker.profile.clear_kind == ClearKind::Rows
    }

    /// Returns the search's evaluator weights, or `None` if no search model supports the rules.
    pub(crate) fn weights(&self) -> Option<NamedWeights> {
        Some(self.search_planner.as_ref()?.search_engine.weights())
    }

    /// Removes and returns the first script error from probing or from a rollout.
    #[inline]
    pub(crate) fn take_error(&mut self) -> Option<RolloutError> {
        // This runs on every tick, and an unconditional `take` would copy the whole `Option` even when it is `None`.
        if self.probe_error.is_some() {
            return self.probe_error.take();
        }
        self.rollout_planner.lazy_simulator.take_error()
    }

    /// Returns a plan for the active piece of `game`, which must be falling.
    pub(crate) fn plan_move(
        &mut self,
        game: &Game,
        context: DecisionContext,
    ) -> Result<Plan, ScriptError> {
        let RolloutPlanner {
            ranker,
            lazy_simulator,
            ..
        } = &mut self.rollout_planner;
        for &action in &game.bot_hints().usable_actions {
            let is_usable = context.ineffective_actions >> action & 1 == 0
                && !context.is_over_decision_limit()
                && can_afford(game, action);
            if is_usable
                && lazy_simulator
                    .query_fork(game, context.seed, |game| game.should_use_action(action))?
                    == Some(true)
            {
                return Ok(Plan::from_action(action));
            }
        }
        let profile = &ranker.profile;
        let is_spot_check =
            context.decision_count == 0 && game.engine().lock_count() % SPOT_CHECK_INTERVAL == 1;
        for action in iterate_set_bits(if is_spot_check {
            profile.latent_actions
        } else {
            0
        }) {
            if lazy_simulator.is_free_gain(game, context.seed, action, &profile.target_stat)? {
                return Ok(Plan::from_action(action));
            }
        }
        let Some(search_planner) = &mut self.search_planner else {
            return self.rollout_planner.plan_move(game, context);
        };
        let outcome = search_planner.plan_move(
            game,
            context,
            &ranker.profile,
            &mut ranker.action_map,
            lazy_simulator,
        )?;
        let context = match outcome {
            SearchOutcome::Accepted(plan) if ranker.profile.objective.is_none() => {
                let Some(margin) = search_planner.compute_override_margin(game) else {
                    return Ok(plan);
                };
                let Some(better_plan) = self
                    .rollout_planner
                    .find_higher_reward_plan(game, context, &plan, margin)?
                else {
                    return Ok(plan);
                };
                search_planner.enable_cross_checks();
                return Ok(better_plan);
            }
            SearchOutcome::Rejected => context.to_wary(),
            _ => context,
        };
        let rollout_plan = self.rollout_planner.plan_move(game, context)?;
        Ok(match outcome {
            // The search keeps the stack in better shape, so it wins unless the rollout has a higher objective value.
            SearchOutcome::Accepted(plan)
                if plan.objective_value >= rollout_plan.objective_value =>
            {
                plan
            }
            _ => rollout_plan,
        })
    }

    /// Returns whether `rules.bot.wait` requests a pause.
    pub(crate) fn should_wait(
        &mut self,
        game: &Game,
        context: DecisionContext,
    ) -> Result<bool, ScriptError> {
        let lazy_simulator = &mut self.rollout_planner.lazy_simulator;
        Ok(game.bot_hints().has_wait
            && lazy_simulator.query_fork(game, context.seed, Game::should_wait)? == Some(true))
    }

    /// Returns the index of the entry to select. `game` must have an open choice.
    pub(crate) fn select_choice(
        &mut self,
        game: &Game,
        context: DecisionContext,
    ) -> Result<usize, ScriptError> {
        self.rollout_planner
            .select_choice(game, context, self.node_budget)
    }

    /// Returns the planned cells of up to `count` pieces after the active one. The search must have just made a plan.
    pub(crate) fn list_planned_placements(&self, engine: &Engine, count: usize) -> Vec<Vec<Cell>> {
        let search_planner = self.search_planner.as_ref();
        search_planner.map_or(Vec::new(), |search_planner| {
            search_planner.list_planned_placements(engine, count)
        })
    }
}
