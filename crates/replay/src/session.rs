//! A game in progress: its timeline, and an optional recorder.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use luamino_engine::Handling;
use luamino_script::{
    Game, Input, LoadOptions, Move, PresentationEvent, ScriptError, Sources, StartError,
    StartOptions,
};

use crate::error::ReplayError;
use crate::export::export_replay;
use crate::format::RulesetId;
use crate::recorder::SessionRecorder;
use crate::test_export::{TestExportError, export_test_case};
use crate::timeline::{ReloadResult, Timeline};

/// A game with undo, hot reload and error recovery. It remains playable after any method, even one that fails.
pub struct Session {
    timeline: Timeline,
    /// The ID from the replay that the session was created from, whose scripts have no directory to identify them.
    ruleset_id: Option<RulesetId>,
    recorder: Option<Box<dyn SessionRecorder>>,
    is_locked_out: bool,
}

impl Session {
    pub fn start(sources: Arc<dyn Sources>, start: &StartOptions) -> Result<Self, StartError> {
        Self::begin(Game::load(sources)?, start)
    }

    /// Starts an already loaded `game`, so that the caller can enable presentation events beforehand.
    pub fn begin(game: Game, start: &StartOptions) -> Result<Self, StartError> {
        let mut timeline = Timeline::begin(game, start)?;
        // Only loaded rules can distinguish a setting override from an option, so the result is logged explicitly.
        if timeline.game().is_overridden() {
            timeline.disable_progress_saving();
        }
        Ok(Self {
            timeline,
            ruleset_id: None,
            recorder: None,
            is_locked_out: false,
        })
    }

    /// Prepares the resimulated `timeline` of a replay for live play.
    pub fn from_timeline(
        mut timeline: Timeline,
        ruleset_id: RulesetId,
        handling: Handling,
    ) -> Result<Self, ScriptError> {
        timeline.game_mut().set_print_disabled(false);
        timeline.apply(Input::ReleaseAll)?;
        timeline.apply(Input::Handling(handling))?;
        Ok(Self {
            timeline,
            ruleset_id: Some(ruleset_id),
            recorder: None,
            is_locked_out: false,
        })
    }

    pub fn game(&self) -> &Game {
        self.timeline.game()
    }

    /// Returns the game, for presentation events and for simulations that restore it. Send inputs to [`Self::apply`].
    pub fn game_mut(&mut self) -> &mut Game {
        self.timeline.game_mut()
    }

    pub fn take_presentation_events(&mut self) -> Vec<PresentationEvent> {
        self.timeline.take_presentation_events()
    }

    /// Returns the seed, pieces, board and progress that the game began with.
    pub fn start_options(&self) -> &StartOptions {
        &self.timeline.input_log().start
    }

    /// Applies and records `input`. After a script error, the game is rolled back to just before the input or tick
    /// that caused it.
    pub fn apply(&mut self, input: Input) -> Result<(), ScriptError> {
        let result = self.timeline.apply(input);
        let Some(recorder) = &mut self.recorder else {
            return result.map(drop);
        };
        match result {
            Ok(true) => recorder.record_input(&mut self.timeline, input),
            Ok(false) => Ok(()),
            Err(error) => {
                recorder.flush(&self.timeline);
                Err(error)
            }
        }
    }

    pub fn play_move(&mut self, next_move: Move) -> Result<(), ScriptError> {
        match next_move {
            Move::Undo => self.undo().map(drop),
            _ => next_move
                .to_inputs()
                .try_for_each(|input| self.apply(input)),
        }
    }

    /// Returns the input that the last script error rolled back.
    pub fn failed_input(&self) -> Option<Input> {
        self.timeline.failed_input()
    }

    /// Undoes the last placed piece and releases all keys. The current rules and handling are kept.
    /// Returns false if there is nothing to undo.
    pub fn undo(&mut self) -> Result<bool, ScriptError> {
        let result = self.timeline.undo();
        if let Some(recorder) = &mut self.recorder {
            if result == Ok(true) {
                recorder.handle_player_input(&self.timeline);
            }
            recorder.flush(&self.timeline);
        }
        result
    }

    /// Hot-reloads `sources` into the game in progress. After an error, the old rules keep running.
    pub fn reload(&mut self, sources: Arc<dyn Sources>) -> Result<ReloadResult, ScriptError> {
        self.apply_reload(self.load_scripts(sources)?)
    }

    /// Performs the first half of a reload: loads `sources` with this game's edition and option values.
    pub fn load_scripts(&self, sources: Arc<dyn Sources>) -> Result<Game, ScriptError> {
        let load_options = LoadOptions {
            is_print_disabled: false,
            ..self.timeline.input_log().load_options.clone()
        };
        Game::load_with_options(sources, &load_options)
    }

    /// Performs the second half of a reload: continues under the rules of `game`, from [`Self::load_scripts`].
    pub fn apply_reload(&mut self, mut game: Game) -> Result<ReloadResult, ScriptError> {
        // The replay would not play if part of it had another edition or other options.
        if game.load_options().with_print_disabled() != self.timeline.input_log().load_options {
            game = self.load_scripts(game.sources())?;
        }
        let result = self.timeline.apply_reload(game);
        if let Some(recorder) = &mut self.recorder {
            recorder.flush(&self.timeline);
        }
        result
    }

    /// Keeps this game out of the high scores, as after a hint.
    pub fn mark_practice(&mut self) {
        self.timeline.mark_practice();
    }

    /// Stores the progress so far and none after it, even if the game is later undone or resumed. The game becomes
    /// practice. This is for a game that the bot takes over.
    pub fn disable_progress_saving(&mut self) {
        // An invalid state has been rolled back, and further play will report it again.
        let _ = self.flush();
        self.timeline.disable_progress_saving();
    }

    /// Returns whether the game had an undo, an edit, a prepared start or a call of [`Self::mark_practice`].
    pub fn is_practice(&self) -> bool {
        self.timeline.is_practice()
    }

    /// Returns whether the game is practice because another window held the progress lock at its start.
    pub fn is_locked_out(&self) -> bool {
        self.is_locked_out
    }

    /// Writes an unfinished game that has had input, without waiting for the next tick or press.
    pub fn write_unfinished_game(&mut self) {
        if let Some(recorder) = &mut self.recorder
            && recorder.has_input()
            && self.timeline.game().engine().outcome().is_none()
        {
            recorder.handle_player_input(&self.timeline);
            // A script error rolls the game back, and further play will report it again.
            let _ = self.flush();
        }
    }

    /// Validates `game.state`, and queues all input so far for writing. Does not block. Dropping a recorded session
    /// flushes it too. Call this on a pause and after the last move.
    pub fn flush(&mut self) -> Result<(), ScriptError> {
        let commit_result = self.timeline.commit_checkpoint();
        if let Some(recorder) = &mut self.recorder {
            recorder.flush(&self.timeline);
        }
        commit_result
    }

    /// Encodes the game so far as a replay file. The same game always gives the same bytes.
    pub fn export_replay(&self) -> Result<Vec<u8>, ReplayError> {
        export_replay(&self.timeline, None)
    }

    /// Like [`Self::export_replay`], but appends the input that failed, so that playback reproduces the script error.
    /// Call it directly after the error.
    pub fn export_replay_with_failed_input(&self) -> Result<Vec<u8>, ReplayError> {
        export_replay(&self.timeline, self.failed_input())
    }

    /// Exports the game so far as a Lua test of its current state, to be saved next to its ruleset.
    /// The inputs are resimulated to verify that they reproduce that state.
    pub fn export_test_case(&self) -> Result<String, TestExportError> {
        export_test_case(&self.timeline)
    }

    /// Returns whether the session is recorded and has had the player input that creates its replay file.
    pub fn has_replay(&self) -> bool {
        self.recorder
            .as_deref()
            .is_some_and(SessionRecorder::has_input)
    }

    /// Returns the path that the session is recorded to. The file exists once there has been player input.
    pub fn replay_path(&self) -> Option<&Path> {
        self.recorder.as_deref().map(SessionRecorder::path)
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Returns the ruleset ID of the replay that the session was created from, if any.
    pub fn ruleset_id(&self) -> Option<&RulesetId> {
        self.ruleset_id.as_ref()
    }

    /// Returns the attached recorder, if there is one and it has the type `R`.
    pub fn get_recorder<R: SessionRecorder>(&self) -> Option<&R> {
        let recorder: &dyn Any = self.recorder.as_deref()?;
        recorder.downcast_ref()
    }

    /// Replaces the session's recorder. If `recorder` cannot lock the progress, the game becomes practice.
    pub fn attach_recorder(&mut self, mut recorder: impl SessionRecorder) {
        if !recorder.try_lock_progress(&self.timeline) {
            self.is_locked_out = true;
            self.timeline.disable_progress_saving();
        }
        self.recorder = Some(Box::new(recorder));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.recorder.is_some() && !std::thread::panicking() {
            let _ = self.flush();
        }
    }
}
