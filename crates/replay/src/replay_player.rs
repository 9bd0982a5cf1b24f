//! Plays back a single-player replay, with stepping, seeking and taking over.

use std::path::Path;

use luamino_engine::Handling;
use luamino_script::{Game, Input, PresentationEvent, ScriptError};

use crate::error::{FileError, ReplayError};
use crate::format::{Replay, RulesetId};
use crate::input_log::LogPosition;
use crate::resimulate::resimulate;
use crate::session::Session;
use crate::summary::ReplaySummary;
use crate::timeline::Timeline;

/// A replay and a playback position. Positions count ticks as the player experienced them, so they keep
/// increasing through an undo, while the game's own `tick` decreases.
pub struct GameReplayPlayer {
    /// Holds the complete input log and checkpoints. Its game is at `log_position`.
    timeline: Timeline,
    log_position: LogPosition,
    summary: ReplaySummary,
    ruleset_id: RulesetId,
    is_truncated: bool,
    mismatch: Option<FileError>,
}

impl GameReplayPlayer {
    /// Parses `bytes`, simulates the whole game once to verify it and build checkpoints, and seeks to the start.
    /// Presentation events are enabled. `path` is used in error messages.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        let to_file_error = |error: ReplayError| FileError::new(path, error);
        let replay = Replay::parse(bytes).map_err(to_file_error)?;
        let resimulation = resimulate(&replay.input_log, replay.input_log.end(), &replay.blocks)
            .map_err(to_file_error)?;
        let mut player = Self {
            timeline: resimulation.timeline,
            log_position: LogPosition::default(),
            summary: ReplaySummary::new(
                path,
                &replay.header,
                replay.input_log.load_options.options,
                replay.last_block,
            ),
            ruleset_id: replay.header.ruleset_id,
            is_truncated: replay.is_truncated,
            mismatch: resimulation
                .mismatch
                .map(|mismatch| FileError::new(path, mismatch)),
        };
        player
            .seek(0)
            .map_err(|script_error| to_file_error(script_error.into()))?;
        player.timeline.game_mut().enable_presentation_events(true);
        Ok(player)
    }

    /// Returns the metadata that the file records.
    pub fn summary(&self) -> &ReplaySummary {
        &self.summary
    }

    /// Returns whether the file ends within a block, whose inputs are then missing.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// Why the file does not play to its end as recorded: a difference, or the script error that
    /// it was saved to show. It can still be watched as far as it plays.
    pub fn mismatch(&self) -> Option<&FileError> {
        self.mismatch.as_ref()
    }

    /// Returns the game at the current position. Its rules change at each recorded edit.
    pub fn game(&self) -> &Game {
        self.timeline.game()
    }

    pub fn take_presentation_events(&mut self) -> Vec<PresentationEvent> {
        self.timeline.take_presentation_events()
    }

    /// Returns the playback position in ticks, from 0 to [`Self::length`].
    pub fn position(&self) -> u64 {
        if self.is_at_end() {
            self.length()
        } else {
            self.log_position.ticks
        }
    }

    /// Returns the number of ticks, plus one if any input follows the last tick.
    pub fn length(&self) -> u64 {
        let input_log = self.timeline.input_log();
        let last_event_tick = input_log.events.last().map(|timed_event| timed_event.ticks);
        input_log.ticks + u64::from(last_event_tick == Some(input_log.ticks))
    }

    pub fn is_at_end(&self) -> bool {
        self.log_position == self.timeline.input_log().end()
    }

    /// Plays one tick and the inputs before it, emitting presentation events. Returns false at the end.
    pub fn step(&mut self) -> Result<bool, ScriptError> {
        self.play_until(|input| input == Some(Input::Tick))
    }

    /// Like [`Self::step`], but also stops after each press, choice, undo and edit. The moves of `luamino run`
    /// take no ticks, so this is how to see them one at a time.
    pub fn step_input(&mut self) -> Result<bool, ScriptError> {
        self.play_until(|input| {
            matches!(
                input,
                None | Some(Input::Tick | Input::Press(_) | Input::Choose(_))
            )
        })
    }

    /// Seeks to `position`, clamped to the end, without emitting presentation events.
    pub fn seek(&mut self, position: u64) -> Result<(), ScriptError> {
        let input_log = self.timeline.input_log();
        self.log_position = LogPosition {
            ticks: position.min(input_log.ticks),
            event_count: input_log
                .events
                .partition_point(|timed_event| timed_event.ticks < position),
        };
        self.timeline.seek_for_playback(self.log_position)
    }

    /// Returns a practice session that continues from the current position, with the replay's scripts, edition and
    /// history, and no key held. The session stores no progress.
    pub fn take_over(&self, handling: Handling) -> Result<Session, FileError> {
        let to_file_error = |error: ReplayError| FileError::new(&self.summary.path, error);
        let mut resimulation =
            resimulate(self.timeline.input_log(), self.log_position, &[]).map_err(to_file_error)?;
        if let Some(mismatch) = resimulation.mismatch {
            return Err(FileError::new(&self.summary.path, mismatch));
        }
        resimulation.timeline.disable_progress_saving();
        Session::from_timeline(resimulation.timeline, self.ruleset_id.clone(), handling)
            .map_err(|script_error| to_file_error(script_error.into()))
    }

    /// Plays steps until `is_last` returns true. It receives each input, or `None` for a step that is not an input.
    fn play_until(&mut self, is_last: fn(Option<Input>) -> bool) -> Result<bool, ScriptError> {
        let start_position = self.log_position;
        loop {
            let input_log = self.timeline.input_log();
            let Some((step, log_position)) = input_log
                .iter_steps(self.log_position, input_log.end())
                .next()
            else {
                break;
            };
            let input = step.as_input();
            self.log_position = log_position;
            match input {
                Some(input) => self.timeline.game_mut().apply_input(input)?,
                None => self.timeline.seek_for_playback(log_position)?,
            }
            if is_last(input) {
                break;
            }
        }
        Ok(self.log_position > start_position)
    }
}
