//! A game with its history: the input log, undo, hot reload, and rollback after a script error.
//!
//! An invalid `game.state` is only detected when it is copied. So the end of the log is provisional until a
//! checkpoint has been taken there, at which point the timeline is *committed*.

mod checkpoints;
mod game_cache;
mod undo_stack;

use luamino_script::{Game, Input, PresentationEvent, ScriptError, StartError, StartOptions};

use crate::input_log::{InputLog, LogEvent, LogPosition};
pub use checkpoints::{Checkpoint, Checkpoints};
use checkpoints::{CheckpointOrigin, UndoJump};
pub use game_cache::load_with_print_disabled;
use game_cache::{CachedGame, run_without_output, transfer_output_settings};
use undo_stack::UndoStack;

/// The result of hot-reloading scripts into a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReloadResult {
    /// The scripts have the same text as before.
    Unchanged,
    Applied,
    /// The stack does not fit the new field. The old rules still run: start a new game.
    DoesNotFit,
}

/// A range of undone input: the steps after `from`, up to and including the undo that leads to `to`.
pub(crate) struct UndoneRange {
    pub from: LogPosition,
    pub to: LogPosition,
}

/// Remains playable after any method but [`Self::seek_for_playback`], even one that fails.
pub struct Timeline {
    game: Game,
    cached_game: CachedGame,
    input_log: InputLog,
    checkpoints: Checkpoints,
    undo_stack: UndoStack,
    /// The undone ranges, in order. No range is nested in another.
    undone_ranges: Vec<UndoneRange>,
    /// The input that the last script error rolled back.
    failed_input: Option<Input>,
    /// The number of times that a script error has truncated the provisional end of the log.
    rollback_count: u64,
    is_practice: bool,
    /// The game's changes to `game.save` are not stored as the player's progress.
    is_progress_saving_disabled: bool,
    /// The game's count of mutations made directly by a Lua test, when it was last checked.
    seen_mutation_count: u64,
}

impl Timeline {
    pub(crate) fn begin(mut game: Game, start: &StartOptions) -> Result<Self, StartError> {
        game.begin(start)?;
        let input_log = InputLog::new(game.load_options(), game.bundle().clone(), start.clone());
        let mut checkpoints = Checkpoints::default();
        checkpoints.take_checkpoint(&game, input_log.end(), CheckpointOrigin::Pinned)?;
        let mut undo_stack = UndoStack::default();
        undo_stack.push_if_new_turn(&game.engine(), input_log.end());
        Ok(Self {
            seen_mutation_count: game.external_mutation_count(),
            game,
            cached_game: CachedGame::default(),
            input_log,
            checkpoints,
            undo_stack,
            undone_ranges: Vec::new(),
            failed_input: None,
            rollback_count: 0,
            is_practice: start.is_prepared(),
            is_progress_saving_disabled: start.is_prepared(),
        })
    }

    #[inline]
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn game_mut(&mut self) -> &mut Game {
        // The next input reports any error from this call again.
        let _ = self.checkpoint_external_mutations();
        &mut self.game
    }

    pub(crate) fn take_presentation_events(&mut self) -> Vec<PresentationEvent> {
        self.game.take_presentation_events()
    }

    #[inline]
    pub fn input_log(&self) -> &InputLog {
        &self.input_log
    }

    pub fn checkpoints(&self) -> &Checkpoints {
        &self.checkpoints
    }

    pub(crate) fn undone_ranges(&self) -> &[UndoneRange] {
        &self.undone_ranges
    }

    pub(crate) fn failed_input(&self) -> Option<Input> {
        self.failed_input
    }

    pub fn rollback_count(&self) -> u64 {
        self.rollback_count
    }

    pub fn is_practice(&self) -> bool {
        self.is_practice
    }

    /// Returns the work of all simulation and snapshots so far, in the unit of `Game::total_work`.
    pub fn total_work(&self) -> u64 {
        self.game.total_work() + self.cached_game.total_work() + self.checkpoints.total_work()
    }

    /// Applies and logs `input`. Returns false, and logs nothing, if the input cannot have an effect.
    /// After a script error, the game is rolled back to just before the input that caused it.
    pub(crate) fn apply(&mut self, input: Input) -> Result<bool, ScriptError> {
        self.checkpoint_external_mutations()?;
        if self.is_ignored_input(input) {
            return Ok(false);
        }
        let work_before = self.game.total_work();
        if let Err(error) = self.game.apply_input(input) {
            self.failed_input = Some(input);
            return Err(self.roll_back(error));
        }
        self.checkpoints
            .add_input_work(self.game.total_work() - work_before);
        self.input_log.push_input(input);
        let end = self.input_log.end();
        let is_new_turn = self.undo_stack.push_if_new_turn(&self.game.engine(), end);
        // No later error may roll back the player's handling, and no input follows the end of the game.
        if matches!(input, Input::Handling(_)) || self.game.engine().outcome().is_some() {
            self.commit_checkpoint()?;
        } else if is_new_turn || self.checkpoints.is_checkpoint_due(end) {
            self.commit_if_affordable()?;
        }
        Ok(true)
    }

    fn is_ignored_input(&self, input: Input) -> bool {
        let engine = self.game.engine();
        let count_choices = || {
            engine
                .pending_choice()
                .map_or(0, |choice| choice.labels.len())
        };
        match input {
            Input::Handling(handling) => handling == engine.handling,
            _ if engine.outcome().is_some() => true,
            Input::Tick => engine.pending_choice().is_some(),
            Input::Press(action) => action >= engine.rules().actions.len(),
            Input::Release(action) => !engine.is_action_held(action),
            Input::Choose(index) => index >= count_choices(),
            Input::Charge(ticks) => ticks == 0,
            Input::ReleaseAll => false,
        }
    }

    pub(crate) fn mark_practice(&mut self) {
        if !self.is_practice {
            self.is_practice = true;
            self.input_log.push(LogEvent::Practice);
        }
    }

    pub fn is_progress_saving_disabled(&self) -> bool {
        self.is_progress_saving_disabled
    }

    /// Stops storing changes to `game.save`, and marks the game as practice.
    pub(crate) fn disable_progress_saving(&mut self) {
        if !self.is_progress_saving_disabled {
            self.is_progress_saving_disabled = true;
            self.is_practice = true;
            self.input_log.push(LogEvent::DisableProgressSaving);
        }
    }

    #[inline]
    pub fn is_committed(&self) -> bool {
        self.checkpoints.newest().position == self.input_log.end()
    }

    /// Takes a checkpoint at the end of the log. If `game.state` is invalid, rolls back to where it was last valid.
    pub fn commit_checkpoint(&mut self) -> Result<(), ScriptError> {
        if self.is_committed() {
            return Ok(());
        }
        let result = self.checkpoints.take_checkpoint(
            &self.game,
            self.input_log.end(),
            CheckpointOrigin::Simulated,
        );
        result.map_err(|error| self.roll_back(error))
    }

    /// Calls [`Self::commit_checkpoint`], unless `game.state` is too large to copy again so soon.
    pub fn commit_if_affordable(&mut self) -> Result<(), ScriptError> {
        if self.checkpoints.is_affordable() {
            self.commit_checkpoint()?;
        }
        Ok(())
    }

    /// Continues under the rules of `game`. After an error, the old rules keep running.
    pub(crate) fn apply_reload(&mut self, mut game: Game) -> Result<ReloadResult, ScriptError> {
        // An invalid state was caused by the old rules, and has been rolled back.
        let _ = self.commit_checkpoint();
        let is_edit = game.bundle() != self.game.bundle();
        transfer_output_settings(&mut self.game, &mut game);
        let fits = self.restore_current_state(&mut game, is_edit);
        if fits != Ok(true) {
            transfer_output_settings(&mut game, &mut self.game);
            return fits.map(|_| ReloadResult::DoesNotFit);
        }
        // Even unchanged rules replace the old ones, so that error messages use the new sources' file labels.
        let old_game = std::mem::replace(&mut self.game, game);
        self.seen_mutation_count = 0;
        if !is_edit {
            return Ok(ReloadResult::Unchanged);
        }
        self.cached_game.store(old_game);
        self.log_non_input_event(LogEvent::Edit(self.game.bundle().clone()));
        Ok(ReloadResult::Applied)
    }

    /// Restores the newest checkpoint into `game`. Returns whether the stack fits its field.
    fn restore_current_state(
        &mut self,
        game: &mut Game,
        is_edit: bool,
    ) -> Result<bool, ScriptError> {
        let fits = game.restore(&self.checkpoints.newest().snapshot)?;
        if fits && is_edit {
            game.finish_undo_or_reload();
            let position = self.input_log.end().after_event();
            self.checkpoints
                .take_checkpoint(game, position, CheckpointOrigin::Pinned)?;
        }
        Ok(fits)
    }

    /// Undoes the last placed piece. Returns false if there is nothing to undo.
    pub(crate) fn undo(&mut self) -> Result<bool, ScriptError> {
        self.checkpoint_external_mutations()?;
        self.commit_checkpoint()?;
        let Some(position) = self.undo_stack.find_undo_position(&self.game.engine()) else {
            return Ok(false);
        };
        if let Err(error) = self.restore_for_undo(position) {
            self.restore_position(self.input_log.end())?;
            return Err(error);
        }
        self.undo_stack.return_to(position, &self.game.engine());
        self.log_non_input_event(LogEvent::Undo);
        let retained_count = self
            .undone_ranges
            .partition_point(|range| range.to <= position);
        self.undone_ranges.truncate(retained_count);
        self.undone_ranges.push(UndoneRange {
            from: position,
            to: self.input_log.end(),
        });
        Ok(true)
    }

    /// Makes the state at `position` the current one, under the current rules and handling.
    fn restore_for_undo(&mut self, position: LogPosition) -> Result<(), ScriptError> {
        let jump = UndoJump {
            target: position,
            handling: self.game.engine().handling,
        };
        let scripts = &self.checkpoints.find_at_or_before(position).scripts;
        let crosses_edit = scripts != self.game.bundle();
        if crosses_edit {
            let earlier_game = self
                .cached_game
                .get_or_load(scripts, &self.input_log.load_options)?;
            self.checkpoints
                .restore_position(earlier_game, &self.input_log, position)?;
            let snapshot = earlier_game.create_snapshot()?;
            if !run_without_output(&mut self.game, |game| game.restore(&snapshot))? {
                let message = "cannot undo further: that stack does not fit the edited field";
                return Err(ScriptError::from_file(
                    &self.game.bundle().main.path,
                    message,
                ));
            }
        } else {
            self.restore_position(position)?;
        }
        run_without_output(&mut self.game, |game| jump.finish_undo(game))?;
        let origin = if crosses_edit {
            CheckpointOrigin::Pinned
        } else {
            CheckpointOrigin::Undo(Box::new(jump))
        };
        let end_position = self.input_log.end().after_event();
        self.checkpoints
            .take_checkpoint(&self.game, end_position, origin)
    }

    /// Takes a checkpoint if a Lua test has mutated the game directly, because such changes are not in the input log.
    #[inline]
    fn checkpoint_external_mutations(&mut self) -> Result<(), ScriptError> {
        if self.game.external_mutation_count() != self.seen_mutation_count {
            let position = self.input_log.end().after_event();
            self.checkpoints
                .take_checkpoint(&self.game, position, CheckpointOrigin::Pinned)?;
            self.seen_mutation_count = self.game.external_mutation_count();
            self.log_non_input_event(LogEvent::Practice);
        }
        Ok(())
    }

    /// Logs an `event` that is not an input, once a checkpoint holds its result. The game becomes practice.
    fn log_non_input_event(&mut self, event: LogEvent) {
        self.input_log.push(event);
        self.is_practice = true;
        self.undo_stack
            .push_if_new_turn(&self.game.engine(), self.input_log.end());
    }

    /// Truncates the log at the last position where the game can be copied, and restores that position.
    /// Returns the error of the step that follows it.
    #[cold]
    fn roll_back(&mut self, error: ScriptError) -> ScriptError {
        self.game.take_presentation_events();
        let committed_position = self.checkpoints.newest().position;
        let (mut end, error) = self.find_last_valid_position(error);
        if let Some((step, _)) = self.input_log.iter_steps(end, self.input_log.end()).next() {
            self.failed_input = step.as_input();
        }
        // Only a script that keeps data outside `game.state` can fail at a position that was just valid.
        let has_advanced = end > committed_position
            && self.restore_position(end).is_ok()
            && self
                .checkpoints
                .take_checkpoint(&self.game, end, CheckpointOrigin::Simulated)
                .is_ok();
        if !has_advanced {
            end = committed_position;
            let _ = self.restore_position(end);
        }
        self.input_log.truncate(end);
        self.undo_stack.truncate(end);
        self.rollback_count += 1;
        error
    }

    /// Bisects the provisional steps, end first, as a state near its size limit is slow to copy. Also returns the
    /// earliest error that was found.
    fn find_last_valid_position(&mut self, mut error: ScriptError) -> (LogPosition, ScriptError) {
        let committed_position = self.checkpoints.newest().position;
        let later_steps = self
            .input_log
            .iter_steps(committed_position, self.input_log.end());
        let mut positions = vec![committed_position];
        positions.extend(later_steps.map(|(_, position)| position));
        let mut valid_index = 0;
        let mut invalid_index = positions.len();
        let mut probe_index = invalid_index - 1;
        while probe_index > valid_index {
            match self
                .restore_position(positions[probe_index])
                .and_then(|()| self.game.copy_state())
            {
                Ok(_) => valid_index = probe_index,
                Err(earlier_error) => {
                    invalid_index = probe_index;
                    error = earlier_error;
                }
            }
            probe_index = valid_index.midpoint(invalid_index);
        }
        (positions[valid_index], error)
    }

    fn restore_position(&mut self, position: LogPosition) -> Result<(), ScriptError> {
        self.checkpoints
            .restore_position(&mut self.game, &self.input_log, position)
    }

    /// Restores any `position` of the log, under the scripts that were active there. Afterwards the timeline may
    /// only be used for playback.
    pub(crate) fn seek_for_playback(&mut self, position: LogPosition) -> Result<(), ScriptError> {
        let scripts = &self.checkpoints.find_at_or_before(position).scripts;
        if scripts != self.game.bundle() {
            let earlier_game = self
                .cached_game
                .get_or_load(scripts, &self.input_log.load_options)?;
            transfer_output_settings(&mut self.game, earlier_game);
            std::mem::swap(&mut self.game, earlier_game);
        }
        self.restore_position(position)
    }
}
