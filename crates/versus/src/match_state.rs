//! A match in progress: it steps the boards, routes the messages between them, and decides the result.

use std::sync::Arc;

use luamino_engine::Outcome;
use luamino_script::{Game, Input, ScriptError, SeatInfo, Sources, StartError, StartOptions};

use crate::board::Board;
use crate::board_log::{BoardLog, LogEntry};
use crate::config::{MAX_MATCH_TICKS, MatchConfig, SharedStart};
use crate::display_name::DisplayName;
use crate::elimination::ForfeitReason;
use crate::error::MatchStartError;
use crate::message_queue::{DeliveredMessage, MessageQueues, QueuedMessage};
use crate::result::{MatchResult, compute_result};
use crate::rules::RulesetSnapshot;

/// A player and the game in which they start a match.
pub struct Participant {
    pub name: DisplayName,
    /// A game that has been loaded in the current edition, and has not been started.
    pub game: Game,
    /// A picture of the initial field.
    pub board: Option<String>,
}

/// The error for a log entry that cannot be applied.
#[derive(Debug, thiserror::Error)]
#[error("seat {} {reason}, at tick {tick}", seat + 1)]
pub(crate) struct InvalidLog {
    seat: usize,
    tick: u64,
    reason: ForfeitReason,
}

/// A match between several boards. To run one locally, give each board its inputs with [`Self::apply_input`], and
/// then call [`Self::tick`].
pub struct Match {
    config: MatchConfig,
    boards: Vec<Board>,
    queues: MessageQueues,
    /// For each seat, whether its rivals have been sent the message that it is eliminated.
    is_elimination_sent: Vec<bool>,
    result: Option<MatchResult>,
}

impl Match {
    /// Starts a match between `participants`. A script error is not returned as an error: it eliminates that board.
    pub fn start(
        participants: Vec<Participant>,
        shared_start: SharedStart,
    ) -> Result<Self, MatchStartError> {
        let mut config = MatchConfig::new(shared_start);
        let mut games = Vec::new();
        for Participant { name, game, board } in participants {
            config.add_seat(name, RulesetSnapshot::from_game(&game), board);
            games.push(game);
        }
        config.validate_seat_count()?;
        Self::from_games(config, games)
    }

    /// Loads the games of `config` and starts the match. `resolve_sources` may add images and sounds to a ruleset.
    pub(crate) fn from_config(
        config: MatchConfig,
        resolve_sources: &dyn Fn(&RulesetSnapshot) -> Arc<dyn Sources>,
    ) -> Result<Self, MatchStartError> {
        let games = config.load_games(resolve_sources)?;
        Self::from_games(config, games)
    }

    fn from_games(config: MatchConfig, games: Vec<Game>) -> Result<Self, MatchStartError> {
        let seat_count = games.len();
        let mut boards = Vec::new();
        for (seat, (mut game, seat_config)) in games.into_iter().zip(&config.seats).enumerate() {
            let start_options = StartOptions {
                pieces: config.shared_start.pieces.clone(),
                board: seat_config.board.clone(),
                ..StartOptions::from_seed(config.shared_start.seed)
            };
            let start_result =
                match game.begin_with_seat(&start_options, SeatInfo::new(seat, seat_count)) {
                    Ok(()) => Ok(()),
                    Err(StartError::Script(error)) => Err(error),
                    Err(error) => return Err(MatchStartError::InvalidStartOptions { seat, error }),
                };
            boards.push(Board::new(seat, game, start_result));
        }
        let mut match_state = Self {
            config,
            boards,
            queues: MessageQueues::default(),
            is_elimination_sent: vec![false; seat_count],
            result: None,
        };
        for seat in 0..seat_count {
            match_state.queue_sent_messages(seat);
        }
        Ok(match_state)
    }

    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    pub fn board_mut(&mut self, seat: usize) -> &mut Board {
        &mut self.boards[seat]
    }

    /// Returns the highest clock of any board.
    pub fn clock(&self) -> u64 {
        self.boards.iter().map(Board::clock).max().unwrap_or(0)
    }

    /// Returns the result, or `None` while the match is in progress.
    pub fn result(&self) -> Option<MatchResult> {
        self.result
    }

    /// Returns whether the board of `seat` still accepts inputs and ticks.
    pub fn is_active(&self, seat: usize) -> bool {
        self.result.is_none() && self.boards[seat].elimination().is_none()
    }

    pub fn is_collecting_events(&self) -> bool {
        self.boards[0].is_collecting_events()
    }

    /// Starts collecting the presentation events and delivered messages of every board.
    pub fn start_collecting_events(&mut self) {
        for board in &mut self.boards {
            board.start_collecting_events();
        }
    }

    pub fn take_deliveries(&mut self) -> Vec<DeliveredMessage> {
        self.boards
            .iter_mut()
            .flat_map(Board::take_deliveries)
            .collect()
    }

    /// Applies `input` to the board of `seat` between ticks. Ignores `Input::Tick`, because the boards share one clock.
    pub fn apply_input(&mut self, seat: usize, input: Input) {
        if input != Input::Tick {
            self.append_local_entry(seat, input.into());
        }
    }

    pub fn forfeit(&mut self, seat: usize, reason: ForfeitReason) {
        self.append_local_entry(seat, LogEntry::Forfeit(reason));
    }

    /// Advances every board by one tick, and ends the match if it is decided.
    pub fn tick(&mut self) {
        self.finish_if_decided();
        for seat in 0..self.boards.len() {
            self.step_board(seat);
        }
        self.finish_if_decided();
    }

    /// Ends the match if it is decided. Call this only when the current tick will have no more inputs.
    pub fn finish_if_decided(&mut self) {
        for seat in 0..self.boards.len() {
            self.queue_sent_messages(seat);
        }
        if let Some(result) = self.compute_result_if(|clock, tick| clock >= tick) {
            self.apply_result(result);
        }
    }

    /// Returns whether the stack of `seat` fits the rules of `game`, as [`Self::reload_rules`] requires.
    pub fn can_reload_rules(&self, seat: usize, game: &Game) -> bool {
        let engine = self.boards[seat].game().engine();
        !self.is_active(seat) || engine.migrate_to_rules(game.rules().clone()).is_some()
    }

    /// Continues the board of `seat` under the rules of `game`. Returns false if its stack does not fit those rules.
    /// In that case, and after a script error, the board is unchanged.
    pub fn reload_rules(&mut self, seat: usize, game: Game) -> Result<bool, ScriptError> {
        if !self.is_active(seat) {
            return Ok(true);
        }
        let fits = self.boards[seat].reload_rules(game)?;
        self.queue_sent_messages(seat);
        Ok(fits)
    }

    /// Advances a locally controlled board by one tick, and has it receive every message that is due.
    pub(crate) fn step_board(&mut self, seat: usize) {
        self.append_local_entry(seat, LogEntry::Tick);
        if let Some(digest) = self.boards[seat].digest() {
            self.append_local_entry(seat, LogEntry::Digest(digest));
        }
        for from in 0..self.boards.len() {
            while self.is_active(seat)
                && self.boards[seat]
                    .peek_due_message(from, &self.queues)
                    .is_some()
            {
                self.append_local_entry(seat, LogEntry::Receive(from));
            }
        }
    }

    fn append_local_entry(&mut self, seat: usize, entry: LogEntry) {
        // A local entry is rejected only if it is a handling with a value out of range.
        let _ = self.append_entry(seat, &entry);
    }

    /// Applies and logs `entry` on the board of `seat`. An eliminated board ignores every entry.
    pub(crate) fn append_entry(
        &mut self,
        seat: usize,
        entry: &LogEntry,
    ) -> Result<(), ForfeitReason> {
        if self.is_active(seat) {
            self.boards[seat].append_entry(entry, &self.queues)?;
            self.queue_sent_messages(seat);
        }
        Ok(())
    }

    /// Applies each seat's log from its offset in `offsets` up to `tick`, and advances `offsets`. The board with the
    /// lowest clock goes first, so that each message is queued before it is received.
    pub(crate) fn apply_logs(
        &mut self,
        logs: &[BoardLog],
        offsets: &mut [usize],
        tick: u64,
    ) -> Result<(), InvalidLog> {
        let mut pending_seats = Vec::from_iter(0..self.boards.len().min(logs.len()));
        while let Some(&seat) = pending_seats
            .iter()
            .min_by_key(|seat| self.boards[**seat].clock())
        {
            let clock = self.boards[seat].clock();
            let invalid_log = |reason| InvalidLog {
                seat,
                tick: clock,
                reason,
            };
            match logs[seat].read_entry(offsets[seat]).map_err(invalid_log)? {
                Some(_) if !self.is_active(seat) => return Err(invalid_log(ForfeitReason::Desync)),
                Some((entry, offset)) if entry != LogEntry::Tick || clock < tick => {
                    self.append_entry(seat, &entry).map_err(invalid_log)?;
                    offsets[seat] = offset;
                }
                _ => pending_seats.retain(|other| *other != seat),
            }
        }
        Ok(())
    }

    /// Queues the messages that `seat` has sent, and notifies its rivals once if it has been eliminated.
    fn queue_sent_messages(&mut self, seat: usize) {
        if self.result.is_some() || self.is_elimination_sent[seat] {
            return;
        }
        let board = &mut self.boards[seat];
        board.update_elimination(Ok(()));
        let sent_tick = board.clock();
        for (to, message) in board.game_mut().take_sent_messages() {
            self.queues.push(
                seat,
                to,
                QueuedMessage {
                    sent_tick,
                    message: Some(message),
                },
            );
        }
        if board.elimination().is_some() {
            self.is_elimination_sent[seat] = true;
            for to in (0..self.boards.len()).filter(|to| *to != seat) {
                self.queues.push(
                    seat,
                    to,
                    QueuedMessage {
                        sent_tick,
                        message: None,
                    },
                );
            }
        }
    }

    pub(crate) fn queues(&self) -> &MessageQueues {
        &self.queues
    }

    /// Returns the result if `has_reported(board_clock, result_tick)` holds for every active board, and the match has
    /// not ended yet.
    pub(crate) fn compute_result_if(
        &self,
        has_reported: fn(u64, u64) -> bool,
    ) -> Option<MatchResult> {
        let result = compute_result(
            &self.boards,
            self.config.shared_start.tick_limit.min(MAX_MATCH_TICKS),
        );
        let mut active = self
            .boards
            .iter()
            .filter(|board| board.elimination().is_none());
        let is_final = active.all(|board| has_reported(board.clock(), result.tick));
        (is_final && self.result.is_none()).then_some(result)
    }

    /// Ends every board at `result.tick`. Active boards are notified of the eliminated seats, and then win or lose.
    pub(crate) fn apply_result(&mut self, result: MatchResult) {
        self.result = Some(result);
        for board in &mut self.boards {
            board.truncate_after(result.tick, &self.queues);
        }
        let (eliminated, active): (Vec<_>, Vec<_>) =
            (0..self.boards.len()).partition(|seat| self.boards[*seat].elimination().is_some());
        for seat in active {
            let outcome = result.winner.map(|winner| {
                if winner == seat {
                    Outcome::Won
                } else {
                    Outcome::Lost
                }
            });
            self.boards[seat].apply_match_result(&eliminated, outcome);
        }
    }

    /// Advances a match whose logs are complete to `tick`, collecting presentation events.
    pub(crate) fn play_to(&mut self, tick: u64) {
        for board in &mut self.boards {
            board.play_to(tick, &self.queues);
        }
    }

    /// Moves a match whose logs are complete to any `tick`, without presentation events. Clears the result.
    pub(crate) fn seek(&mut self, tick: u64) {
        self.result = None;
        for board in &mut self.boards {
            board.seek(tick, &self.queues);
        }
    }

    /// Returns the part of each board's log that starts at its byte offset in `offsets`.
    pub(crate) fn logs_since(&self, offsets: &[usize]) -> Vec<BoardLog> {
        self.boards
            .iter()
            .zip(offsets)
            .map(|(board, offset)| board.log().copy_from(*offset))
            .collect()
    }

    /// Returns the length of each board's log, in bytes.
    pub(crate) fn log_lengths(&self) -> Vec<usize> {
        self.boards.iter().map(|board| board.log().len()).collect()
    }
}
