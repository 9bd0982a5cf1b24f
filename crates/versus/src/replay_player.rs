//! Playback of a match replay, with stepping and seeking.

use luamino_engine::TICKS_PER_SECOND;
use luamino_script::MAX_SEATS;

use crate::config::MAX_MATCH_TICKS;
use crate::error::MatchReplayError;
use crate::match_state::Match;
use crate::replay::{MatchReplay, MatchSummary};
use crate::result::MatchResult;

/// One second, in the unit of `Game::work`.
const WORK_PER_SECOND: u64 = 1_000_000_000;
/// The amount by which loading a replay may fall behind real time before it is aborted.
const MAX_WORK_DEFICIT: u64 = 3 * WORK_PER_SECOND;

/// A replay and a position in it. A position is a tick of the match clock, including the inputs that follow that tick.
pub struct MatchReplayPlayer {
    match_state: Match,
    summary: MatchSummary,
    /// The result that replaying the logs produces.
    result: Option<MatchResult>,
    position: u64,
    length: u64,
    mismatch: Option<String>,
}

impl MatchReplayPlayer {
    /// Parses a replay, simulates it once to verify it, and seeks to its start. Playback then collects presentation
    /// events and delivered messages.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MatchReplayError> {
        let MatchReplay {
            summary,
            config,
            logs,
        } = MatchReplay::parse(bytes)?;
        let match_state = Match::from_config(config, &|rules| rules.scripts.clone());
        let mut match_state = match_state.map_err(MatchReplayError::Start)?;
        let total_work = |match_state: &Match| {
            match_state
                .boards()
                .iter()
                .map(|board| board.game().total_work())
                .sum::<u64>()
        };
        let mut work_budget = total_work(&match_state) + MAX_WORK_DEFICIT;
        let mut offsets = [0; MAX_SEATS];
        let mut mismatch = None;
        for tick in 0..=summary.ticks.min(MAX_MATCH_TICKS) {
            if let Err(invalid_log) = match_state.apply_logs(&logs, &mut offsets, tick) {
                mismatch = Some(invalid_log.to_string());
                break;
            }
            work_budget += WORK_PER_SECOND / u64::from(TICKS_PER_SECOND);
            if total_work(&match_state) > work_budget {
                return Err(MatchReplayError::WorkBudgetExceeded);
            }
        }
        let result = summary
            .result
            .and(match_state.compute_result_if(|clock, tick| clock >= tick));
        if result != summary.result {
            mismatch.get_or_insert("it ends with another winner".into());
        }
        match_state.start_collecting_events();
        let mut player = Self {
            length: match_state.clock(),
            match_state,
            summary,
            result,
            position: 0,
            mismatch: mismatch.map(|detail| format!(
                "this replay records a different match than it plays to: {detail}\nlikely cause: its rules keep changing data outside game.state, which `luamino check` finds"
            )),
        };
        player.seek(0);
        Ok(player)
    }

    pub fn summary(&self) -> &MatchSummary {
        &self.summary
    }

    /// Describes how the simulation differs from the recording, if it does. The part before that is still playable.
    pub fn mismatch(&self) -> Option<&str> {
        self.mismatch.as_deref()
    }

    /// Returns the match at the current position.
    pub fn match_state(&self) -> &Match {
        &self.match_state
    }

    /// Returns the match so that the caller can take its presentation events and delivered messages.
    pub fn match_state_mut(&mut self) -> &mut Match {
        &mut self.match_state
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn is_at_end(&self) -> bool {
        self.position == self.length
    }

    /// Advances every board by one tick, collecting presentation events. Returns false at the end of the replay.
    pub fn step(&mut self) -> bool {
        if self.is_at_end() {
            return false;
        }
        self.position += 1;
        self.match_state.play_to(self.position);
        self.apply_result_at_end();
        true
    }

    /// Moves to `position`, clamped to the length of the replay.
    pub fn seek(&mut self, position: u64) {
        self.position = position.min(self.length);
        self.match_state.seek(self.position);
        self.apply_result_at_end();
    }

    fn apply_result_at_end(&mut self) {
        if let Some(result) = self.result.filter(|_| self.is_at_end()) {
            self.match_state.apply_result(result);
        }
    }
}
