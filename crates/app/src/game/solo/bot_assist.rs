//! Bot assistance in a single-player game: autoplay (F2) and hints (F3).
//!
//! During autoplay the game does not tick until the bot's inputs arrive, so the bot is equally strong on any machine.
//! The game never waits for a hint.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use luamino_bot::{Skill, TickInputs};
use luamino_engine::Engine;
use luamino_replay::Session;
use luamino_script::{Game, ScriptBundle, ScriptError};

use crate::bot_worker::{
    BotChannel, BotConfig, BotOutput, GameSnapshot, HintResult, PendingResponse, PlannedTick,
    RequestKind, StateFingerprint,
};
use crate::platform::Platform;

const MAX_SKILL: Skill = Skill::LEVELS[Skill::LEVELS.len() - 1];
/// If a piece takes at least this many ticks to fall one row, autoplay is throttled so that a viewer can follow it.
const THROTTLE_MIN_FALL_DELAY: f64 = 10.0;
const THROTTLED_SKILL: Skill = Skill {
    pps: Some(2.5),
    ..MAX_SKILL
};

#[derive(Default)]
pub(crate) struct BotAssist {
    pub is_autoplay_enabled: bool,
    pub are_hints_enabled: bool,
    channel: Option<Box<dyn BotChannel>>,
    /// The scripts for which `state` is valid.
    scripts: Option<Arc<ScriptBundle>>,
    state: AssistState,
}

/// The request in flight and the responses received. A hot reload invalidates all of it.
#[derive(Default)]
struct AssistState {
    pending: Option<PendingResponse>,
    planned_ticks: VecDeque<PlannedTick>,
    hint: Option<HintResult>,
    /// The source locations of the rollout errors already shown. The bot can be restarted in spite of these.
    reported_error_locations: BTreeSet<String>,
}

impl BotAssist {
    /// Creates the channel to a bot worker if there is none. Call it before enabling autoplay or hints.
    pub(crate) fn start_worker(&mut self, platform: &dyn Platform) {
        self.channel
            .get_or_insert_with(|| platform.create_bot_channel());
    }

    pub(crate) fn has_pending_request(&self) -> bool {
        self.state.pending.is_some()
    }

    /// Removes and returns the inputs planned for this tick, if they have arrived and still match `engine`.
    pub(crate) fn take_next_inputs(&mut self, engine: &Engine) -> Option<TickInputs> {
        let fingerprint = StateFingerprint::from_engine(engine);
        let planned_tick = self
            .state
            .planned_ticks
            .pop_front_if(|planned_tick| planned_tick.fingerprint == fingerprint)?;
        Some(planned_tick.inputs)
    }

    /// Returns the hint to display, if hints are enabled and the last one still applies to `engine`.
    pub(crate) fn get_hint(&self, engine: &Engine) -> Option<&HintResult> {
        let should_show = self.are_hints_enabled && !self.is_autoplay_enabled;
        let hint = self.state.hint.as_ref()?;
        (should_show && hint.fingerprint.has_same_decision(engine)).then_some(hint)
    }

    /// Receives the bot's response, and sends the next request if one is needed. A script error disables both autoplay
    /// and hints.
    pub(crate) fn poll_bot(&mut self, session: &Session) -> Result<(), ScriptError> {
        self.reset_on_script_change(session.game());
        let result = self
            .state
            .poll_response()
            .and_then(|()| self.send_request_if_needed(session));
        if result.is_err() {
            self.is_autoplay_enabled = false;
            self.are_hints_enabled = false;
        }
        result
    }

    fn reset_on_script_change(&mut self, game: &Game) {
        let is_same = |scripts: &Arc<ScriptBundle>| Arc::ptr_eq(scripts, game.bundle());
        if !self.scripts.as_ref().is_some_and(is_same) {
            self.scripts = Some(game.bundle().clone());
            self.state = AssistState::default();
        }
    }

    fn send_request_if_needed(&mut self, session: &Session) -> Result<(), ScriptError> {
        let game = session.game();
        let is_needed = (self.is_autoplay_enabled || self.are_hints_enabled)
            && game.engine().outcome().is_none();
        let (Some(channel), true) = (&self.channel, is_needed && !self.has_pending_request())
        else {
            return Ok(());
        };
        let fingerprint = StateFingerprint::from_engine(&game.engine());
        let planned_fingerprint = if self.is_autoplay_enabled {
            self.state
                .planned_ticks
                .front()
                .map(|planned_tick| &planned_tick.fingerprint)
        } else {
            self.state.hint.as_ref().map(|hint| &hint.fingerprint)
        };
        if planned_fingerprint == Some(&fingerprint) {
            return Ok(());
        }
        let fall_delay = game.engine().settings().fall_delay;
        let is_gravity_low = fall_delay.is_none_or(|delay| delay >= THROTTLE_MIN_FALL_DELAY);
        let config = BotConfig {
            seed: session.start_options().seed,
            skill: if self.is_autoplay_enabled && is_gravity_low {
                THROTTLED_SKILL
            } else {
                MAX_SKILL
            },
        };
        let request_kind = if self.is_autoplay_enabled {
            RequestKind::Plan
        } else {
            RequestKind::Hint
        };
        self.state.pending =
            Some(GameSnapshot::from_game(game)?.send_request(&**channel, config, request_kind));
        Ok(())
    }
}

impl AssistState {
    fn poll_response(&mut self) -> Result<(), ScriptError> {
        let Some(response) = self.pending.as_ref().and_then(PendingResponse::try_receive) else {
            return Ok(());
        };
        self.pending = None;
        match response.output? {
            BotOutput::Plan(planned_ticks) => self.planned_ticks = planned_ticks,
            BotOutput::Hint(hint) => self.hint = Some(hint),
            BotOutput::Thumbnail(_) => unreachable!("no picture was requested"),
        }
        match response.rollout_error {
            Some(error)
                if self
                    .reported_error_locations
                    .insert(error.format_location()) =>
            {
                Err(error)
            }
            _ => Ok(()),
        }
    }
}
