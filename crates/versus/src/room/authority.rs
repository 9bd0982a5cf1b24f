//! The host's authoritative copy of a match: the match clock, and the validation of the guests' log entries.

use luamino_script::MAX_SEATS;

use super::limits::{
    COUNTDOWN_TICKS, MAX_INPUTS_PER_TICK, MAX_LAG_TICKS, MAX_LEAD_TICKS, MESSAGE_DEADLINE_TICKS,
    SEND_INTERVAL,
};
use crate::board_log::{BoardLog, LogEntry};
use crate::elimination::ForfeitReason;
use crate::match_state::Match;

pub(super) struct AuthoritativeMatch {
    pub match_state: Match,
    /// The host's time at which the match clock is 0.
    clock_origin: i64,
    /// The last tick at which each relayed message may be received, indexed by sender and then by receiver.
    deadlines: [[Vec<i64>; MAX_SEATS]; MAX_SEATS],
    /// The length of each log at the last relay.
    relayed_offsets: Vec<usize>,
    /// The total number of queued messages between boards at the last relay.
    relayed_message_count: usize,
    last_relay_at: i64,
}

impl AuthoritativeMatch {
    pub(super) fn new(match_state: Match, now: i64) -> Self {
        Self {
            relayed_offsets: match_state.log_lengths(),
            match_state,
            clock_origin: now + COUNTDOWN_TICKS,
            deadlines: Default::default(),
            relayed_message_count: 0,
            last_relay_at: now,
        }
    }

    /// Returns the match clock at the host's time `now`. It is negative during the countdown.
    pub(super) fn clock(&self, now: i64) -> i64 {
        now - self.clock_origin
    }

    /// Applies the entries of `log` to the board of `seat`, stopping with an error at the first invalid entry.
    pub(super) fn apply_guest_log(
        &mut self,
        seat: usize,
        log: &BoardLog,
        now: i64,
    ) -> Result<(), ForfeitReason> {
        let mut offset = 0;
        while self.match_state.is_active(seat)
            && let Some((entry, next_offset)) = log.read_entry(offset)?
        {
            self.validate_entry(seat, &entry, now)?;
            self.match_state.append_entry(seat, &entry)?;
            offset = next_offset;
        }
        Ok(())
    }

    fn validate_entry(&self, seat: usize, entry: &LogEntry, now: i64) -> Result<(), ForfeitReason> {
        let board = &self.match_state.boards()[seat];
        let clock = board.clock() as i64;
        let is_overdue = |from: usize| {
            let deadline = self.deadlines[from][seat].get(board.received_count(from));
            deadline.is_some_and(|deadline| clock >= *deadline)
        };
        match entry {
            LogEntry::Edit(_) => Err(ForfeitReason::Malformed),
            LogEntry::Receive(_) | LogEntry::Digest(_) | LogEntry::Forfeit(_) => Ok(()),
            LogEntry::Tick if (0..MAX_SEATS).any(is_overdue) => Err(ForfeitReason::LateMessage),
            _ if *entry != LogEntry::Tick && board.inputs_since_tick() >= MAX_INPUTS_PER_TICK => {
                Err(ForfeitReason::Flooding)
            }
            LogEntry::Handling(_) => Ok(()),
            _ if clock >= self.clock(now) + MAX_LEAD_TICKS => Err(ForfeitReason::ClockAhead),
            _ => Ok(()),
        }
    }

    pub(super) fn is_lagging(&self, seat: usize, now: i64) -> bool {
        self.match_state.is_active(seat)
            && (self.match_state.boards()[seat].clock() as i64) < self.clock(now) - MAX_LAG_TICKS
    }

    /// Simulates the board of `seat` up to `now`. `before_tick` is called before each tick, to apply inputs.
    pub(super) fn catch_up(
        &mut self,
        seat: usize,
        now: i64,
        mut before_tick: impl FnMut(&mut Match),
    ) {
        while self.match_state.is_active(seat)
            && (self.match_state.boards()[seat].clock() as i64) < self.clock(now)
        {
            before_tick(&mut self.match_state);
            self.match_state.step_board(seat);
        }
    }

    pub(super) fn is_relay_due(&self, now: i64) -> bool {
        now - self.last_relay_at >= SEND_INTERVAL
            || self.match_state.queues().total_count() > self.relayed_message_count
    }

    /// Returns the entries of each log that have not been relayed, and starts the deadlines of their messages at `now`.
    pub(super) fn take_logs_to_relay(&mut self, now: i64) -> Vec<BoardLog> {
        let deadline = self.clock(now).max(0) + MESSAGE_DEADLINE_TICKS;
        for (from, deadlines) in self.deadlines.iter_mut().enumerate() {
            for (to, deadlines) in deadlines.iter_mut().enumerate() {
                deadlines.resize(
                    self.match_state.queues().get_queue(from, to).len(),
                    deadline,
                );
            }
        }
        let logs = self.match_state.logs_since(&self.relayed_offsets);
        self.relayed_offsets = self.match_state.log_lengths();
        self.relayed_message_count = self.match_state.queues().total_count();
        self.last_relay_at = now;
        logs
    }
}
