//! Drives a seat that the built-in bot plays. Moves are computed asynchronously, and the match never waits for them.
//!
//! One frame may play several ticks. So the bot plans some ticks ahead on its copy of the game, and plans the next
//! batch while this one is played. Its pace then depends neither on the frame rate nor on the latency of its worker.

use std::collections::BTreeMap;
use std::sync::Arc;

use luamino_bot::{Skill, TickInputs};
use luamino_script::{Input, ScriptBundle, ScriptError};
use luamino_versus::{Board, Controller, Match};

use crate::bot_worker::{
    BotChannel, BotConfig, BotOutput, GameSnapshot, PendingResponse, PlannedTick, RequestKind,
    StateFingerprint,
};

/// The bounds of `BotPlayer::lookahead_ticks`. The minimum covers the most ticks that one frame plays.
const MIN_LOOKAHEAD_TICKS: u64 = 4;
const MAX_LOOKAHEAD_TICKS: u64 = 128;

/// A request for steps that the worker has yet to answer. Ticks are on the match clock.
struct StepRequest {
    pending: PendingResponse,
    sent_tick: u64,
    first_step_tick: u64,
}

pub(super) struct BotPlayer {
    pub seat: usize,
    level: usize,
    channel: Box<dyn BotChannel>,
    request: Option<StepRequest>,
    /// The steps that have yet to be played, by their tick on the match clock.
    planned_steps: BTreeMap<u64, PlannedTick>,
    /// The scripts under which `planned_steps` and `request` are valid.
    scripts: Option<Arc<ScriptBundle>>,
    /// How early a batch of steps is requested, and its length. It follows the worker's latency.
    lookahead_ticks: u64,
    has_seen_rollout_error: bool,
    /// The first script error from one of the bot's rollouts. It is taken when it is reported to the players.
    pub rollout_error: Option<ScriptError>,
}

impl BotPlayer {
    pub(super) fn new(seat: usize, level: usize, channel: Box<dyn BotChannel>) -> Self {
        Self {
            seat,
            level,
            channel,
            request: None,
            planned_steps: BTreeMap::new(),
            scripts: None,
            lookahead_ticks: MIN_LOOKAHEAD_TICKS,
            has_seen_rollout_error: false,
            rollout_error: None,
        }
    }

    fn discard_plan(&mut self) {
        self.planned_steps.clear();
        self.request = None;
    }

    /// Adds the steps from `tick` on to the plan, if the worker has answered.
    fn receive_steps(&mut self, tick: u64) {
        let Some(request) = &self.request else {
            return;
        };
        let Some(response) = request.pending.try_receive() else {
            return;
        };
        // A script error gives no steps. The real board will meet it, and report it.
        if let Ok(BotOutput::Plan(steps)) = response.output {
            let steps = (request.first_step_tick..).zip(steps);
            self.planned_steps
                .extend(steps.filter(|(step_tick, _)| *step_tick >= tick));
        }
        self.adjust_lookahead(tick.saturating_sub(request.sent_tick));
        self.request = None;
        if !self.has_seen_rollout_error {
            self.has_seen_rollout_error = response.rollout_error.is_some();
            self.rollout_error = response.rollout_error;
        }
    }

    /// Keeps the lookahead at two to four times `latency_ticks`. One slow answer only doubles it.
    fn adjust_lookahead(&mut self, latency_ticks: u64) {
        if 2 * latency_ticks > self.lookahead_ticks {
            self.lookahead_ticks = (2 * self.lookahead_ticks).min(MAX_LOOKAHEAD_TICKS);
        } else if 4 * latency_ticks < self.lookahead_ticks {
            self.lookahead_ticks = (self.lookahead_ticks - 1).max(MIN_LOOKAHEAD_TICKS);
        }
    }

    /// Requests the next batch of steps, if the plan ends within the lookahead.
    pub(super) fn request_move(&mut self, match_state: &Match) {
        let board = &match_state.boards()[self.seat];
        let tick = board.clock();
        if !match_state.is_active(self.seat) {
            // The board is no longer polled, but the last response may still report a rollout error.
            self.receive_steps(tick);
            return;
        }
        let latest_tick = tick + self.lookahead_ticks;
        // With no plan, the seat is idle for as long as the answer is expected to take.
        let last_step = self.planned_steps.last_key_value();
        let first_step_tick = last_step.map_or(latest_tick, |(last_tick, _)| last_tick + 1);
        if self.request.is_some() || first_step_tick > latest_tick {
            return;
        }
        let Ok(snapshot) = GameSnapshot::from_game(board.game()) else {
            return;
        };
        let get_inputs = |tick| {
            let step = self.planned_steps.get(&tick);
            step.map_or_else(TickInputs::default, |step| step.inputs)
        };
        let request_kind = RequestKind::Continuation {
            queued_inputs: (tick..first_step_tick).map(get_inputs).collect(),
            tick_count: self.lookahead_ticks,
        };
        let config = BotConfig {
            seed: match_state.config().shared_start.derive_bot_seed(self.seat),
            skill: Skill::LEVELS[self.level - 1],
        };
        self.request = Some(StepRequest {
            pending: snapshot.send_request(&*self.channel, config, request_kind),
            sent_tick: tick,
            first_step_tick,
        });
    }
}

impl Controller for BotPlayer {
    /// Returns the inputs planned for this tick, if `board` is in the state that they were planned for.
    fn poll_inputs(&mut self, board: &Board) -> Vec<Input> {
        let (tick, scripts) = (board.clock(), board.game().bundle());
        let is_current = |known: &Arc<ScriptBundle>| Arc::ptr_eq(known, scripts);
        if !self.scripts.as_ref().is_some_and(is_current) {
            self.scripts = Some(scripts.clone());
            self.discard_plan();
        }
        self.receive_steps(tick);
        let Some(step) = self.planned_steps.remove(&tick) else {
            return Vec::new();
        };
        if step.fingerprint != StateFingerprint::from_engine(&board.game().engine()) {
            self.discard_plan();
            return Vec::new();
        }
        step.inputs.collect()
    }
}
