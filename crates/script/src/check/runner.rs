//! Plays the games of `check`, and runs the dynamic checks after each piece.

use std::collections::BTreeSet;
use std::time::Duration;

use cpu_time::ThreadTime;
use luamino_engine::{BuiltinAction, Outcome, Random, RngStream};

use super::handlers::HandlerCost;
use super::sparse_length::SparseLengthCheck;
use super::state_leaks::LeakCheck;
use super::steps::CheckStep;
use super::sync::SyncTest;
use super::unset_keys::UnsetKeyCheck;
use crate::{DrawShape, Game, Input, Move, ScriptError, SeatInfo, StartError, StartOptions};

const TURNS_PER_SHORT_GAME: u64 = 40;
/// The maximum number of ticks to wait for the next piece.
const SPAWN_TIMEOUT_TICKS: u32 = 600;
/// The number of ticks to wait before dropping each piece in the long game and in matches.
const TICKS_PER_PIECE: u32 = 120;

/// A start time, and the CPU time that may elapse from it.
pub(super) type Deadline = Option<(ThreadTime, Duration)>;

pub(super) enum StopReason {
    ScriptError(ScriptError),
    Timeout,
}

impl From<ScriptError> for StopReason {
    fn from(error: ScriptError) -> Self {
        Self::ScriptError(error)
    }
}

pub(super) struct CheckRunner {
    pub game: Game,
    pub leak_check: LeakCheck,
    pub unset_key_check: UnsetKeyCheck,
    pub sparse_length_check: SparseLengthCheck,
    pub sync_test: SyncTest,
    pub handler_cost: HandlerCost,
    pub drawn_images: BTreeSet<String>,
    random: Random,
    deadline: Deadline,
    step_count: u64,
    max_steps: u64,
}

impl CheckRunner {
    pub(super) fn new(mut game: Game) -> Result<Self, ScriptError> {
        game.set_print_disabled(true);
        Ok(Self {
            leak_check: LeakCheck::new(&game)?,
            unset_key_check: UnsetKeyCheck::new(game.rules()),
            sparse_length_check: SparseLengthCheck::new(&game)?,
            sync_test: SyncTest::new(&game)?,
            handler_cost: HandlerCost::default(),
            drawn_images: BTreeSet::new(),
            random: Random::new(0, RngStream::Rules),
            deadline: None,
            step_count: 0,
            max_steps: u64::MAX,
            game,
        })
    }

    /// Runs `play` and returns whether it finished before `deadline`.
    pub(super) fn run_with_deadline(
        &mut self,
        deadline: Deadline,
        play: impl FnOnce(&mut Self) -> Result<(), StopReason>,
    ) -> Result<bool, ScriptError> {
        self.deadline = deadline;
        self.step_count = 0;
        match play(self) {
            Ok(()) => Ok(true),
            Err(StopReason::Timeout) => self.inspect_game().map(|()| false),
            Err(StopReason::ScriptError(error)) => Err(error),
        }
    }

    /// Runs `play` without a deadline, for at most as many steps as the previous run.
    pub(super) fn repeat_last_run(
        &mut self,
        play: impl FnOnce(&mut Self) -> Result<(), StopReason>,
    ) -> Result<(), ScriptError> {
        self.max_steps = self.step_count;
        let result = self.run_with_deadline(None, play);
        self.max_steps = u64::MAX;
        result.map(drop)
    }

    /// Plays a short game. `seed % 3` selects its kind: 0 clears on every turn, 1 also spins, and 2 tops out.
    pub(super) fn play_short_game(&mut self, seed: u64) -> Result<(), StopReason> {
        self.random = Random::new(seed, RngStream::Rules);
        self.begin_game(seed)?;
        for turn in 0..TURNS_PER_SHORT_GAME {
            if seed % 3 == 1 && turn % 3 != 0 {
                self.set_up_spin(turn % 3 == 1)?;
            } else {
                self.tap_random_actions(turn)?;
                if seed % 3 != 2 {
                    self.apply_step(CheckStep::FillRows(1 + turn as usize % 4))?;
                }
            }
            self.drop_piece()?;
            if self.is_over() && turn + 1 < TURNS_PER_SHORT_GAME {
                self.begin_game(seed.wrapping_add(3 * (turn + 1)))?;
            }
        }
        let outcome = if seed.is_multiple_of(3) {
            Outcome::Won
        } else {
            Outcome::Lost
        };
        self.apply_step(CheckStep::Finish(outcome))?;
        self.inspect_game()?;
        self.leak_check
            .record_final_snapshot(self.game.create_snapshot()?);
        Ok(())
    }

    /// Plays `ticks` ticks with an empty field and few clears, so that the game neither tops out nor is won early.
    pub(super) fn play_long_game(&mut self, ticks: u64) -> Result<(), StopReason> {
        self.begin_game(0)?;
        let mut played_ticks = 0;
        for turn in 1_usize.. {
            if played_ticks >= ticks {
                break;
            }
            let start_tick = self.game.engine().ticks();
            self.apply_move(Move::Wait(TICKS_PER_PIECE))?;
            self.apply_step(CheckStep::FillRows(usize::from(turn % 8 == 0)))?;
            self.drop_piece()?;
            played_ticks += (self.game.engine().ticks() - start_tick).max(1);
            if self.is_over() {
                self.begin_game(turn as u64)?;
            }
        }
        Ok(())
    }

    pub(super) fn begin_match(
        &mut self,
        seed: u64,
        seat_info: SeatInfo,
    ) -> Result<(), ScriptError> {
        self.random = Random::new(seed, RngStream::Rules);
        self.begin_with_seat(seed, seat_info)
    }

    /// Plays one piece of a match. Depending on `turn`, it clears rows, spins, or leaves room for incoming garbage.
    pub(super) fn play_match_turn(&mut self, turn: u64) -> Result<(), StopReason> {
        self.apply_move(Move::Wait(TICKS_PER_PIECE))?;
        self.tap_random_actions(turn)?;
        match turn % 7 {
            row_count @ 0..=4 => self.apply_step(CheckStep::FillRows(row_count as usize))?,
            5 => self.apply_step(CheckStep::FillRows(0))?,
            _ => self.set_up_spin(true)?,
        }
        self.drop_piece()
    }

    pub(super) fn is_over(&self) -> bool {
        self.game.engine().outcome().is_some()
    }

    fn tap_random_actions(&mut self, turn: u64) -> Result<(), StopReason> {
        let rules = self.game.rules().clone();
        for (index, action) in rules.actions.iter().enumerate() {
            if action.builtin != Some(BuiltinAction::HardDrop)
                && (turn == 1 || self.random.next_integer_up_to(2) == 0)
            {
                self.apply_move(Move::Tap(index))?;
            }
        }
        if !rules.actions.is_empty() && turn % 5 == 4 {
            let held_action =
                self.random
                    .next_integer_up_to(rules.actions.len() as u64 - 1) as usize;
            for next_move in [
                Move::Press(held_action),
                Move::Wait(70),
                Move::Release(held_action),
            ] {
                self.apply_move(next_move)?;
            }
        }
        Ok(())
    }

    /// Rotates the piece and then encloses it, which counts as a spin under rules that detect spins.
    fn set_up_spin(&mut self, are_rows_full: bool) -> Result<(), StopReason> {
        self.apply_step(CheckStep::FillRows(0))?;
        let row_count = self.game.engine().drop_distance() - 4;
        for _ in 0..row_count {
            self.apply_step(CheckStep::Perform(BuiltinAction::SoftDrop))?;
        }
        let rotate_actions = [BuiltinAction::RotateCw, BuiltinAction::RotateCcw]
            .map(|rotate_action| self.game.rules().find_builtin_action(rotate_action));
        if let Some(rotate_action) = rotate_actions.into_iter().flatten().next() {
            self.apply_move(Move::Tap(rotate_action))?;
        }
        self.apply_step(CheckStep::EnclosePiece { are_rows_full })
    }

    fn drop_piece(&mut self) -> Result<(), StopReason> {
        match self
            .game
            .rules()
            .find_builtin_action(BuiltinAction::HardDrop)
        {
            Some(hard_drop) => self.apply_move(Move::Tap(hard_drop))?,
            None => self.apply_step(CheckStep::Perform(BuiltinAction::HardDrop))?,
        }
        for _ in 0..=SPAWN_TIMEOUT_TICKS {
            self.apply_move(Move::Wait(1))?;
            if self.game.engine().is_falling() || self.is_over() {
                break;
            }
        }
        Ok(self.inspect_game()?)
    }

    fn begin_game(&mut self, seed: u64) -> Result<(), ScriptError> {
        self.begin_with_seat(seed, SeatInfo::SOLO)
    }

    fn begin_with_seat(&mut self, seed: u64, seat_info: SeatInfo) -> Result<(), ScriptError> {
        self.sync_test.reset();
        self.game.take_sent_messages();
        match self
            .game
            .begin_with_seat(&StartOptions::from_seed(seed), seat_info)
        {
            Err(StartError::Script(error)) => Err(error),
            _ => self.inspect_game(),
        }
    }

    fn apply_move(&mut self, next_move: Move) -> Result<(), StopReason> {
        for input in next_move.to_inputs() {
            let option_count = self
                .game
                .engine()
                .pending_choice()
                .map(|choice| choice.labels.len() as u64);
            if let Some(option_count) = option_count {
                let option_index = self.random.next_integer_up_to(option_count - 1) as usize;
                self.apply_step(CheckStep::Input(Input::Choose(option_index)))?;
            }
            let work_before = self.game.total_work();
            self.apply_step(CheckStep::Input(input))?;
            if input == Input::Tick && !self.is_over() {
                self.handler_cost
                    .record_tick(self.game.total_work() - work_before);
            }
        }
        Ok(())
    }

    pub(super) fn apply_step(&mut self, step: CheckStep) -> Result<(), StopReason> {
        let is_past_deadline =
            |(start_time, time_limit): (ThreadTime, Duration)| start_time.elapsed() > time_limit;
        if self.step_count >= self.max_steps || self.deadline.is_some_and(is_past_deadline) {
            return Err(StopReason::Timeout);
        }
        self.step_count += 1;
        self.sync_test.record_step(step.clone());
        Ok(step.apply_to(&mut self.game)?)
    }

    fn inspect_game(&mut self) -> Result<(), ScriptError> {
        let game = &self.game;
        let inspect = || {
            let snapshot = game.create_snapshot()?;
            self.leak_check.scan_changes(game).map(|()| snapshot)
        };
        let snapshot = self.sparse_length_check.run_uninstrumented(game, inspect)?;
        self.unset_key_check.observe_state(snapshot.state());
        self.sync_test.compare_with_fork(game, snapshot);
        let drawing = game.run_draw_functions();
        let panel_commands = drawing.panels.into_iter().flat_map(|panel| panel.commands);
        for command in drawing.commands.into_iter().chain(panel_commands) {
            if let DrawShape::Image(_, path) = command.shape {
                self.drawn_images.insert(path);
            }
        }
        drawing.error.map_or(Ok(()), Err)
    }
}
