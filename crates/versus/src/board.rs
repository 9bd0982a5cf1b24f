//! One seat's game on the match clock, with its input log and checkpoints.
//!
//! To seek, a board restores the last checkpoint at or before the target tick and replays its log from there.

use std::sync::Arc;

use luamino_engine::{Handling, Outcome, TICKS_PER_SECOND};
use luamino_replay::compute_digest;
use luamino_script::{
    Game, Input, MAX_SEATS, PresentationEvent, ScriptBundle, ScriptError, Snapshot, Sources,
};

use crate::board_log::{BoardLog, LogEntry};
use crate::elimination::{Elimination, EliminationCause, ForfeitReason};
use crate::message_queue::{DeliveredMessage, MessageQueues, QueuedMessage};

/// The number of ticks after which an open choice is answered automatically with its first option.
pub const CHOICE_TIMEOUT_TICKS: u32 = 5 * TICKS_PER_SECOND;
const DIGEST_INTERVAL_TICKS: u64 = 60;
/// This is a multiple of [`DIGEST_INTERVAL_TICKS`], so that one snapshot serves as both digest input and checkpoint.
const CHECKPOINT_INTERVAL_TICKS: u64 = 600;
/// The largest valid handling value, in ticks. The range that the settings allow is much smaller.
const MAX_HANDLING_TICKS: f64 = 1000.0;

/// The state of a board that is not part of its game.
#[derive(Clone, Default)]
struct BoardState {
    clock: u64,
    /// The byte offset of the next log entry to apply.
    log_offset: usize,
    /// The number of ticks for which the current choice has been open.
    choice_open_ticks: u32,
    /// The number of messages received from each seat.
    received_counts: [usize; MAX_SEATS],
    inputs_since_tick: u32,
    /// The digest of the current tick, if one was computed and has not been verified yet.
    digest: Option<u32>,
    elimination: Option<Elimination>,
    /// A script error that was raised after the match was decided, and therefore did not affect the result.
    post_result_error: Option<ScriptError>,
}

struct Checkpoint {
    state: BoardState,
    scripts: Arc<ScriptBundle>,
    snapshot: Snapshot,
}

/// The game of one seat in a match.
pub struct Board {
    seat: usize,
    game: Game,
    state: BoardState,
    log: BoardLog,
    checkpoints: Vec<Checkpoint>,
    /// The messages received since the last `take_deliveries`, or `None` if events are not being collected.
    deliveries: Option<Vec<DeliveredMessage>>,
}

fn is_valid_handling(handling: &Handling) -> bool {
    let durations = [
        handling.das,
        handling.arr,
        handling.soft_drop_rate,
        handling.repeat_pause,
        Some(handling.drop_guard),
    ];
    durations
        .iter()
        .flatten()
        .all(|duration| (0.0..=MAX_HANDLING_TICKS).contains(duration))
}

impl Board {
    /// Creates a board for `game`. If `start_result` is an error, the board is eliminated immediately.
    pub(crate) fn new(seat: usize, game: Game, start_result: Result<(), ScriptError>) -> Self {
        let mut board = Self {
            seat,
            game,
            state: BoardState::default(),
            log: BoardLog::default(),
            checkpoints: Vec::new(),
            deliveries: None,
        };
        let checkpoint_result = start_result.and_then(|()| board.game.create_snapshot());
        let checkpoint_result = checkpoint_result.map(|snapshot| board.add_checkpoint(snapshot));
        board.update_elimination(checkpoint_result);
        board
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Returns the game for a test to modify. Such modifications are not logged.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Returns the tick of the match clock up to which this board has been simulated.
    pub fn clock(&self) -> u64 {
        self.state.clock
    }

    /// Returns when and why the game ended, or `None` if it is running or was running when the match was decided.
    pub fn elimination(&self) -> Option<&Elimination> {
        self.state.elimination.as_ref()
    }

    /// Returns the script error that eliminated the board, or that was raised after the match was decided.
    pub fn script_error(&self) -> Option<&ScriptError> {
        match self.elimination().map(|elimination| &elimination.cause) {
            Some(EliminationCause::ScriptError(error)) => Some(error),
            _ => self.state.post_result_error.as_ref(),
        }
    }

    /// Returns the number of ticks until an open choice is answered automatically.
    pub fn choice_ticks_remaining(&self) -> u32 {
        CHOICE_TIMEOUT_TICKS - self.state.choice_open_ticks
    }

    pub fn take_presentation_events(&mut self) -> Vec<PresentationEvent> {
        self.game.take_presentation_events()
    }

    pub(crate) fn is_collecting_events(&self) -> bool {
        self.deliveries.is_some()
    }

    pub(crate) fn start_collecting_events(&mut self) {
        self.game.enable_presentation_events(true);
        self.deliveries = Some(Vec::new());
    }

    pub(crate) fn take_deliveries(&mut self) -> Vec<DeliveredMessage> {
        self.deliveries
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    pub(crate) fn log(&self) -> &BoardLog {
        &self.log
    }

    /// Returns the number of messages that this board has received from `seat`.
    pub(crate) fn received_count(&self, seat: usize) -> usize {
        self.state.received_counts[seat]
    }

    pub(crate) fn inputs_since_tick(&self) -> u32 {
        self.state.inputs_since_tick
    }

    pub(crate) fn digest(&self) -> Option<u32> {
        self.state.digest
    }

    /// Returns the next message from seat `from`, if there is one and it was sent before the current tick.
    pub(crate) fn peek_due_message<'a>(
        &self,
        from: usize,
        queues: &'a MessageQueues,
    ) -> Option<&'a QueuedMessage> {
        let received_count = *self.state.received_counts.get(from)?;
        let queued = queues.get_queue(from, self.seat).get(received_count)?;
        (queued.sent_tick < self.clock()).then_some(queued)
    }

    /// Applies `entry` and appends it to the log. A rejected entry changes nothing.
    pub(crate) fn append_entry(
        &mut self,
        entry: &LogEntry,
        queues: &MessageQueues,
    ) -> Result<(), ForfeitReason> {
        let previous_length = self.log.len();
        self.log.push(entry);
        self.apply_entry(entry, self.log.len(), queues)
            .inspect_err(|_| self.log.truncate(previous_length))
    }

    /// Continues under the rules of `game`. Returns false, and changes nothing, if the stack does not fit those rules.
    pub(crate) fn reload_rules(&mut self, game: Game) -> Result<bool, ScriptError> {
        let scripts = game.bundle().clone();
        let is_edit = scripts != *self.game.bundle();
        let fits = self.transfer_state_to(game)?;
        if fits && is_edit {
            self.log.push(&LogEntry::Edit(scripts));
            self.state.log_offset = self.log.len();
        }
        Ok(fits)
    }

    /// Restores the current state into `game` and makes it this board's game. Returns false if the stack does not fit.
    fn transfer_state_to(&mut self, mut game: Game) -> Result<bool, ScriptError> {
        let fits = game.restore(&self.game.create_snapshot()?)?;
        if fits {
            game.replace_presentation_events(self.game.replace_presentation_events(None));
            self.game = game;
        }
        Ok(fits)
    }

    fn load_game(&self, scripts: Arc<dyn Sources>) -> Result<Game, ScriptError> {
        Game::load_with_options(scripts, &self.game.load_options().with_print_disabled())
    }

    /// Validates and applies `entry`. `next_offset` is the log offset of the entry that follows it.
    fn apply_entry(
        &mut self,
        entry: &LogEntry,
        next_offset: usize,
        queues: &MessageQueues,
    ) -> Result<(), ForfeitReason> {
        match entry {
            LogEntry::Receive(from) if self.peek_due_message(*from, queues).is_none() => {
                return Err(ForfeitReason::ForgedMessage);
            }
            LogEntry::Digest(digest) if Some(*digest) != self.digest() => {
                return Err(ForfeitReason::Desync);
            }
            LogEntry::Handling(handling) if !is_valid_handling(handling) => {
                return Err(ForfeitReason::Malformed);
            }
            _ => self.state.log_offset = next_offset,
        }
        let apply_result = match entry {
            LogEntry::Tick => self.apply_tick(),
            LogEntry::Press(action) => self.apply_input(Input::Press(*action)),
            LogEntry::Release(action) => self.apply_input(Input::Release(*action)),
            LogEntry::ReleaseAll => self.apply_input(Input::ReleaseAll),
            LogEntry::Charge(ticks) => self.apply_input(Input::Charge(*ticks)),
            LogEntry::Choose(index) => self.apply_input(Input::Choose(*index)),
            LogEntry::Handling(handling) => self.apply_input(Input::Handling(*handling)),
            LogEntry::Receive(from) => self.receive_message(*from, queues),
            LogEntry::Digest(_) => {
                self.state.digest = None;
                Ok(())
            }
            LogEntry::Edit(scripts) => self
                .load_game(scripts.clone())
                .and_then(|game| self.transfer_state_to(game))
                .map(drop),
            LogEntry::Forfeit(reason) => {
                self.eliminate(EliminationCause::Forfeit(*reason));
                Ok(())
            }
        };
        self.update_elimination(apply_result);
        Ok(())
    }

    fn apply_input(&mut self, input: Input) -> Result<(), ScriptError> {
        self.state.inputs_since_tick += 1;
        if let Input::Choose(index) = input
            && self
                .game
                .engine()
                .pending_choice()
                .is_some_and(|choice| index < choice.labels.len())
        {
            self.state.choice_open_ticks = 0;
        }
        self.game.apply_input(input)
    }

    fn apply_tick(&mut self) -> Result<(), ScriptError> {
        self.state.clock += 1;
        self.state.digest = None;
        if self.game.engine().pending_choice().is_none() {
            self.game.apply_input(Input::Tick)?;
        } else {
            self.state.choice_open_ticks += 1;
            if self.state.choice_open_ticks == CHOICE_TIMEOUT_TICKS {
                self.apply_input(Input::Choose(0))?;
            }
        }
        self.state.inputs_since_tick = 0;
        if self.clock().is_multiple_of(DIGEST_INTERVAL_TICKS) {
            let snapshot = self.game.create_snapshot()?;
            self.state.digest = Some(compute_digest(&snapshot, snapshot.engine().edition()));
            let is_new = self
                .checkpoints
                .last()
                .is_some_and(|checkpoint| checkpoint.state.clock < self.clock());
            if is_new && self.clock().is_multiple_of(CHECKPOINT_INTERVAL_TICKS) {
                self.add_checkpoint(snapshot);
            }
        }
        Ok(())
    }

    fn receive_message(&mut self, from: usize, queues: &MessageQueues) -> Result<(), ScriptError> {
        let queued = &queues.get_queue(from, self.seat)[self.state.received_counts[from]];
        self.state.received_counts[from] += 1;
        let Some(message) = &queued.message else {
            return self.game.notify_rival_out(from);
        };
        if let Some(deliveries) = &mut self.deliveries {
            deliveries.push(DeliveredMessage {
                from,
                to: self.seat,
                message: message.clone(),
            });
        }
        self.game.receive_message(from, message)
    }

    fn add_checkpoint(&mut self, snapshot: Snapshot) {
        self.checkpoints.push(Checkpoint {
            state: self.state.clone(),
            scripts: self.game.bundle().clone(),
            snapshot,
        });
    }

    fn eliminate(&mut self, cause: EliminationCause) {
        self.game.force_loss();
        self.state.elimination = Some(Elimination {
            tick: self.clock(),
            cause,
        });
    }

    /// Eliminates the board if `apply_result` is an error or the game has an outcome.
    pub(crate) fn update_elimination(&mut self, apply_result: Result<(), ScriptError>) {
        let outcome = self.game.engine().outcome();
        match (apply_result, outcome) {
            _ if self.elimination().is_some() => {}
            (Err(error), _) => self.eliminate(EliminationCause::ScriptError(error)),
            (Ok(()), Some(Outcome::Won)) => self.eliminate(EliminationCause::Won),
            (Ok(()), Some(Outcome::Lost)) => self.eliminate(EliminationCause::Lost),
            (Ok(()), None) => {}
        }
    }

    /// Notifies a board that is still running of `eliminated_seats`, then finishes its game with `outcome`, which is
    /// `None` for a draw.
    pub(crate) fn apply_match_result(
        &mut self,
        eliminated_seats: &[usize],
        outcome: Option<Outcome>,
    ) {
        let game = &mut self.game;
        let notify_result = eliminated_seats
            .iter()
            .try_for_each(|rival| game.notify_rival_out(*rival));
        let finish_result =
            notify_result.and_then(|()| outcome.map_or(Ok(()), |outcome| game.finish(outcome)));
        self.state.post_result_error = finish_result.err();
    }

    /// Replays the log through `tick` and the inputs that follow it. Discards sent messages, which are in `queues`.
    pub(crate) fn play_to(&mut self, tick: u64, queues: &MessageQueues) {
        while let Ok(Some((entry, next_offset))) = self.log.read_entry(self.state.log_offset)
            && (entry != LogEntry::Tick || self.clock() < tick)
            && self.apply_entry(&entry, next_offset, queues).is_ok()
        {}
        self.game.take_sent_messages();
    }

    /// Moves to `tick`, forward or backward, by replaying from the nearest earlier checkpoint. Collects no events.
    pub(crate) fn seek(&mut self, tick: u64, queues: &MessageQueues) {
        let events = self.game.replace_presentation_events(None);
        let deliveries = self.deliveries.take();
        // A board without a checkpoint failed to start, and remains eliminated.
        if let Some(index) = self
            .checkpoints
            .iter()
            .rposition(|checkpoint| checkpoint.state.clock <= tick)
        {
            let restore_result = self.restore_checkpoint(index);
            self.update_elimination(restore_result);
            self.play_to(tick, queues);
        }
        self.game.replace_presentation_events(events);
        self.deliveries = deliveries;
    }

    fn restore_checkpoint(&mut self, index: usize) -> Result<(), ScriptError> {
        let checkpoint = &self.checkpoints[index];
        self.state = checkpoint.state.clone();
        if checkpoint.scripts != *self.game.bundle() {
            self.game = self.load_game(checkpoint.scripts.clone())?;
        }
        self.game.restore(&checkpoint.snapshot).map(drop)
    }

    /// Rewinds to `tick` and discards the log entries and checkpoints after it.
    pub(crate) fn truncate_after(&mut self, tick: u64, queues: &MessageQueues) {
        if self.clock() > tick {
            self.seek(tick, queues);
            self.log.truncate(self.state.log_offset);
            self.checkpoints
                .retain(|checkpoint| checkpoint.state.clock <= tick);
        }
    }
}
