//! The built-in bot. It executes a plan one tick at a time, and replans whenever the game diverges from the plan.

mod hint;
mod plan_key;
mod state;

use std::sync::Arc;

use luamino_engine::Engine;
use luamino_script::{Game, Input, ScriptBundle, ScriptError};
use serde::{Deserialize, Serialize};

use crate::column_board::lock_and_clear;
use crate::path_executor::{PathExecutor, PathStep};
use crate::planner::{Plan, Planner};
use crate::search::NamedWeights;
use crate::simulator::RolloutError;
use crate::skill::{InputLimiter, Skill};
use hint::CachedHint;
pub use hint::MoveHint;
use plan_key::PlanKey;
use state::BotState;

/// The number of ticks that the bot waits before it calls `rules.bot.wait` again.
const WAIT_POLL_TICKS: u32 = 10;

/// A lazily built planner, and the scripts that it was built for.
type PlannerCache = Option<(Planner, Arc<ScriptBundle>)>;

/// An iterator over the bot's inputs for one tick: nothing, a tap (a press and its release), or a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TickInputs(Option<PendingInput>);

/// A compact encoding of the remaining inputs of a tick. It is much smaller than a list, and is returned on every tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum PendingInput {
    Tap(usize),
    Release(usize),
    Choose(usize),
}

impl TickInputs {
    fn tap(action: usize) -> Self {
        Self(Some(PendingInput::Tap(action)))
    }
}

impl Iterator for TickInputs {
    type Item = Input;

    #[inline]
    fn next(&mut self) -> Option<Input> {
        Some(match self.0.take()? {
            PendingInput::Tap(action) => {
                self.0 = Some(PendingInput::Release(action));
                Input::Press(action)
            }
            PendingInput::Release(action) => Input::Release(action),
            PendingInput::Choose(choice_index) => Input::Choose(choice_index),
        })
    }
}

/// A player for any ruleset. Its moves depend only on its seed and on what a player can see.
pub struct Bot {
    planner: PlannerCache,
    /// A separate planner for hints, so that requesting a hint does not change the bot's moves.
    hint_planner: PlannerCache,
    /// Evaluator weights that override those in `rules.bot.weights`.
    weights: NamedWeights,
    ticks_to_wait: u32,
    state: BotState,
    /// The game state that `plan` is valid for. `None` means that a new plan is needed.
    plan_key: Option<PlanKey>,
    plan: Plan,
    /// The number of the plan's taps that have been sent.
    completed_tap_count: usize,
    executor: PathExecutor,
    cached_hint: Option<CachedHint>,
    skill: Skill,
    input_limiter: Option<InputLimiter>,
}

impl Bot {
    pub fn new(seed: u64) -> Self {
        Self::with_skill(seed, Skill::PERFECT)
    }

    pub fn with_skill(seed: u64, skill: Skill) -> Self {
        Self {
            planner: None,
            hint_planner: None,
            weights: Vec::new(),
            ticks_to_wait: 0,
            state: BotState::new(seed),
            plan_key: None,
            plan: Plan::default(),
            completed_tap_count: 0,
            executor: PathExecutor::default(),
            cached_hint: None,
            skill,
            input_limiter: InputLimiter::new(skill, seed),
        }
    }

    pub(crate) fn with_weights(self, weights: NamedWeights) -> Self {
        Self { weights, ..self }
    }

    /// Resets the bot to its initial state with `seed`, but keeps the planner to avoid probing the same scripts again.
    pub(crate) fn reset(&mut self, seed: u64) {
        *self = Self {
            planner: self.planner.take(),
            weights: std::mem::take(&mut self.weights),
            ..Self::with_skill(seed, self.skill)
        };
        if let Some((planner, _)) = &mut self.planner {
            planner.reset();
        }
    }

    /// Returns the inputs to apply before the next tick. Call it once per tick; the game may change arbitrarily between
    /// calls. An error comes from the real game, and means that its `game.state` cannot be copied.
    #[inline]
    pub fn next_inputs(&mut self, game: &Game) -> Result<TickInputs, ScriptError> {
        let engine = game.engine();
        if refresh_planner(&mut self.planner, game, self.skill, &self.weights)? {
            self.plan_key = None;
            self.state = BotState::new(self.state.seed);
        }
        if !self.state.observe_tick(&engine) {
            self.plan_key = None;
        }
        if let Some(input_limiter) = &mut self.input_limiter {
            input_limiter.observe_tick(&engine);
        }
        let Some((planner, _)) = &mut self.planner else {
            return Ok(TickInputs::default());
        };
        if engine.pending_choice().is_some() {
            self.plan_key = None;
            let choice_index = planner.select_choice(game, self.state.begin_decision())?;
            return Ok(TickInputs(Some(PendingInput::Choose(choice_index))));
        }
        if !engine.is_falling() {
            return Ok(TickInputs::default());
        }
        if let Some(inputs) = self.advance_plan(&engine) {
            return Ok(inputs);
        }
        // Plan only when the bot can act, so that the plan starts from the piece's position at that time.
        if self.is_rate_limited() || self.update_wait(game)? {
            self.plan_key = None;
            return Ok(TickInputs::default());
        }
        self.replan(game, &engine)?;
        Ok(self.advance_plan(&engine).unwrap_or_default())
    }

    /// Removes and returns the first script error that occurred in a rollout since the last call. The bot avoids such
    /// moves, so the error may never occur in the real game.
    #[inline]
    pub fn take_rollout_error(&mut self) -> Option<RolloutError> {
        let mut planners = self.planner.iter_mut().chain(&mut self.hint_planner);
        planners.find_map(|(planner, _)| planner.take_error())
    }

    /// Advances the wait timer, calls `rules.bot.wait` when it expires, and returns whether the bot should stay idle.
    fn update_wait(&mut self, game: &Game) -> Result<bool, ScriptError> {
        self.ticks_to_wait = self.ticks_to_wait.saturating_sub(1);
        if let Some((planner, _)) = self.planner.as_mut().filter(|_| self.ticks_to_wait == 0)
            && planner.should_wait(game, self.state.create_context(game.engine().lock_count()))?
        {
            self.ticks_to_wait = WAIT_POLL_TICKS;
            self.state.reset_piece_timer();
        }
        Ok(self.ticks_to_wait > 0)
    }

    fn replan(&mut self, game: &Game, engine: &Engine) -> Result<(), ScriptError> {
        let Some((planner, _)) = &mut self.planner else {
            return Ok(());
        };
        let context = self.state.create_context(engine.lock_count());
        if context.anomalous_actions | context.ineffective_actions != 0
            && planner.remap_actions(game, context.seed)?
        {
            self.state.clear_action_failures();
        }
        self.plan = planner.plan_move(game, self.state.begin_decision())?;
        if self.plan.contradicts_ranking {
            self.state.enable_verification();
        }
        self.completed_tap_count = 0;
        self.activate_plan(engine);
        Ok(())
    }

    /// Binds the plan to the current piece and stack, and records the predicted stack if no rollout has verified it.
    fn activate_plan(&mut self, engine: &Engine) {
        self.plan_key = Some(PlanKey::from_engine(engine));
        self.executor
            .set_target(self.plan.target, self.plan.disabled_actions);
        let can_predict_stack = self
            .planner
            .as_ref()
            .is_some_and(|(planner, _)| planner.can_predict_stack());
        let is_unverified = can_predict_stack
            && !self.plan.is_simulated
            && self.completed_tap_count == self.plan.taps.len();
        self.state.predicted_stack = None;
        if let (true, Some(piece), Some(pose)) = (is_unverified, engine.piece(), self.plan.target) {
            let shape = piece.kind(engine.rules()).masks.shape(pose.rotation);
            lock_and_clear(
                self.state
                    .predicted_stack
                    .insert(engine.field().grid().clone()),
                shape,
                pose,
            );
        }
    }

    /// Returns the inputs of the plan's next step, or `None` if the plan is no longer valid.
    #[inline]
    fn advance_plan(&mut self, engine: &Engine) -> Option<TickInputs> {
        let plan_key = self.plan_key.as_ref()?;
        if let Some(tap) = self.plan.taps[..self.completed_tap_count]
            .last()
            .filter(|_| self.state.has_tapped)
        {
            self.state.has_tapped = false;
            let has_expected_effect =
                tap.has_expected_result(engine) && plan_key.lock_count == engine.lock_count();
            if !has_expected_effect {
                self.state.ineffective_actions |=
                    u64::from(plan_key.is_current(engine)) << tap.action();
                return None;
            }
            self.activate_plan(engine);
        } else if !plan_key.is_current(engine) {
            return None;
        }
        if let Some(tap) = self.plan.taps.get(self.completed_tap_count) {
            self.completed_tap_count += 1;
            self.state.has_tapped = true;
            return Some(TickInputs::tap(tap.action()));
        }
        let extra_timeout_ticks = self
            .input_limiter
            .as_ref()
            .map_or(0, InputLimiter::get_extra_timeout_ticks);
        if self.state.has_just_timed_out(extra_timeout_ticks) {
            self.executor.set_target(None, 0);
        }
        if self.is_rate_limited() {
            return Some(TickInputs::default());
        }
        match self
            .executor
            .next_step(engine, self.planner.as_mut()?.0.action_map())
        {
            _ if self.executor.anomalous_actions != 0 => {}
            PathStep::Tap(action) => return Some(self.apply_skill_limits(engine, Some(action))),
            PathStep::Wait => return Some(self.apply_skill_limits(engine, None)),
            PathStep::Unreachable => {}
        }
        self.state
            .record_path_failure(&self.executor, self.plan.disabled_actions);
        None
    }

    #[inline]
    fn is_rate_limited(&self) -> bool {
        self.input_limiter
            .as_ref()
            .is_some_and(|input_limiter| !input_limiter.may_tap())
    }

    /// Applies the skill level to the executor's `tap`: it delays the final drop, and may insert a misdrop before it.
    #[inline]
    fn apply_skill_limits(&mut self, engine: &Engine, mut tap: Option<usize>) -> TickInputs {
        if let Some(input_limiter) = &mut self.input_limiter
            && let Some((planner, _)) = &mut self.planner
        {
            if self.executor.is_at_target {
                if let Some(misdrop_action) =
                    input_limiter.take_misdrop_action(engine, planner.action_map())
                {
                    self.executor
                        .set_target(None, self.executor.disabled_actions);
                    self.state.predicted_stack = None;
                    tap = Some(misdrop_action);
                } else if !input_limiter.may_drop() {
                    self.executor.cancel_last_tap();
                    tap = None;
                }
            }
            if let Some(action) = tap {
                input_limiter.record_tap(planner.action_map().find_effect(action));
            }
        }
        tap.map(TickInputs::tap).unwrap_or_default()
    }
}

/// Rebuilds the planner in `cache` if an edit or an option has changed the rules of `game`. Returns whether it was
/// rebuilt.
#[inline]
fn refresh_planner(
    cache: &mut PlannerCache,
    game: &Game,
    skill: Skill,
    weights: &NamedWeights,
) -> Result<bool, ScriptError> {
    match cache {
        Some((_, bundle)) if Arc::ptr_eq(bundle, game.bundle()) => {}
        Some((planner, bundle)) if bundle == game.bundle() && planner.has_same_options(game) => {
            *bundle = game.bundle().clone();
        }
        _ => {
            *cache = Some((
                Planner::new(game, skill.node_budget, weights)?,
                game.bundle().clone(),
            ));
            return Ok(true);
        }
    }
    Ok(false)
}
