//! The guest's side of a room. It simulates the local board immediately, and the other boards from their logs.
//!
//! It estimates the match clock from the host's messages, and reconnects with its token if the connection is lost.

use std::sync::Arc;
use std::time::Duration;

use luamino_engine::{Edition, TICKS_PER_SECOND, escape_control_characters};
use luamino_script::{Game, Input, LoadOptions, MAX_SEATS};

use super::limits::{
    COUNTDOWN_TICKS, DISCONNECT_TIMEOUT, MAX_EVENTS_PER_ADVANCE, MAX_INPUTS_PER_TICK,
    MAX_PREDICTION_TICKS, ONE_SECOND, PING_INTERVAL, PROTOCOL_VERSION, RECONNECT_TIMEOUT,
    SEND_INTERVAL,
};
use super::lobby::Lobby;
use super::messages::{
    ClientMessage, Hello, ServerMessage, VersionHeader, decode_message, encode_message,
};
use super::session::{Room, RoomStatus};
use super::transport::{ClientTransport, ConnectionId, TransportEvent};
use crate::board_log::BoardLog;
use crate::config::MAX_MATCH_TICKS;
use crate::controller::Controller;
use crate::display_name::DisplayName;
use crate::match_state::Match;
use crate::rules::RulesetPackage;

/// This is long because the first welcome contains the ruleset, which may be large.
const FIRST_WELCOME_TIMEOUT: i64 = 60 * ONE_SECOND;
const RECONNECT_WELCOME_TIMEOUT: i64 = 3 * ONE_SECOND;
const RECONNECT_INTERVAL: i64 = ONE_SECOND / 2;
/// The number of ticks per message by which the local match clock may slow down to follow a slower host.
const MAX_DRIFT_PER_MESSAGE: f64 = 0.002;
const PROTOCOL_ERROR_MESSAGE: &str =
    "protocol error: the host sent a malformed or unexpected message";

/// The parameters with which a guest joins a room.
pub struct JoinRequest {
    pub code: String,
    pub name: DisplayName,
    /// The name of a built-in ruleset to play instead of the room's ruleset.
    pub ruleset: Option<DisplayName>,
}

/// The current match, and the state of its synchronisation with the host.
struct Round {
    number: u64,
    match_state: Match,
    /// The local time at which the match clock is 0, estimated from the message with the lowest latency.
    clock_origin: f64,
    /// The match clock in the host's last message.
    host_clock: i64,
    /// The length of the local board's log at the last send.
    sent_offset: usize,
    /// The total number of queued messages between boards at the last send.
    sent_message_count: usize,
}

/// A guest's connection to a room.
pub struct RoomClient {
    transport: Box<dyn ClientTransport>,
    hello: Hello,
    connection: Option<ConnectionId>,
    is_open: bool,
    status: RoomStatus,
    rules: Option<Arc<RulesetPackage>>,
    lobby: Lobby,
    seat: Option<usize>,
    round: Option<Round>,
    /// Whether this guest has every entry that the host has relayed, and the host has every entry that it has sent.
    is_synchronized: bool,
    /// The current time. This field and the three below are in ticks.
    now: f64,
    last_received_at: i64,
    last_sent_at: i64,
    disconnected_at: i64,
}

impl RoomClient {
    /// Creates a client, which connects in the first call of [`Room::advance`].
    pub fn new(transport: Box<dyn ClientTransport>, request: JoinRequest) -> Self {
        let header = VersionHeader {
            protocol: PROTOCOL_VERSION,
            edition: Edition::CURRENT.number(),
            version: DisplayName::new(env!("CARGO_PKG_VERSION")),
            code: request.code,
        };
        Self {
            transport,
            hello: Hello {
                header,
                name: request.name,
                ruleset: request.ruleset,
                token: None,
            },
            connection: None,
            is_open: false,
            status: RoomStatus::Connecting,
            rules: None,
            lobby: Lobby::default(),
            seat: None,
            round: None,
            is_synchronized: false,
            now: 0.0,
            last_received_at: -RECONNECT_INTERVAL,
            last_sent_at: 0,
            disconnected_at: 0,
        }
    }

    fn current_tick(&self) -> i64 {
        self.now as i64
    }

    fn send(&mut self, message: &ClientMessage) {
        if let Some(connection) = self.connection.filter(|_| self.is_open) {
            self.transport.send(connection, encode_message(message));
            self.last_sent_at = self.current_tick();
        }
    }

    fn close_connection(&mut self) {
        self.is_open = false;
        self.is_synchronized = false;
        self.last_received_at = self.current_tick();
        if let Some(connection) = self.connection.take() {
            self.transport.close(connection);
        }
    }

    fn leave_room(&mut self, reason: String) {
        self.send(&ClientMessage::Leave);
        self.close_connection();
        self.status = RoomStatus::Closed(reason);
    }

    fn handle_connection_loss(&mut self, reason: &str) {
        self.close_connection();
        match self.status {
            RoomStatus::Connecting => self.leave_room(format!("cannot reach the room: {reason}")),
            RoomStatus::Connected => {
                self.status = RoomStatus::Reconnecting;
                self.disconnected_at = self.current_tick();
            }
            RoomStatus::Reconnecting | RoomStatus::Closed(_) => {}
        }
    }

    fn handle_event(&mut self, event: TransportEvent) {
        match event {
            TransportEvent::Opened(connection, _) if Some(connection) == self.connection => {
                self.is_open = true;
                self.transport.send(connection, encode_message(&self.hello));
            }
            TransportEvent::Closed(connection, reason) if Some(connection) == self.connection => {
                self.handle_connection_loss(&reason)
            }
            TransportEvent::Received(connection, bytes) if Some(connection) == self.connection => {
                self.last_received_at = self.current_tick();
                let message = decode_message(&bytes).ok_or(PROTOCOL_ERROR_MESSAGE.into());
                if let Err(reason) = message.and_then(|message| self.handle_message(message)) {
                    self.leave_room(escape_control_characters(&format!("{reason:.2000}")));
                }
            }
            _ => {}
        }
    }

    fn handle_message(&mut self, message: ServerMessage) -> Result<(), String> {
        match message {
            ServerMessage::Disconnect(reason) => return Err(reason),
            ServerMessage::Ping => {}
            ServerMessage::Welcome { token, seat, rules } => {
                if let Some(rules) = rules {
                    let load_options = LoadOptions {
                        options: rules.snapshot.options.clone(),
                        ..LoadOptions::default()
                    };
                    Game::load_with_options(
                        rules.to_sources(),
                        &load_options.with_print_disabled(),
                    )
                    .map_err(|error| format!("cannot load the room's rules\n{error}"))?;
                    self.rules = Some(rules);
                }
                self.hello.token = Some(token);
                if self.seat.is_none() && seat.is_some() {
                    // In the last match, this seat's board belonged to another player.
                    (self.seat, self.round) = (seat, None);
                }
                self.status = RoomStatus::Connected;
                // The earlier acknowledgement may have been lost with the previous connection.
                if self
                    .match_state()
                    .is_some_and(|match_state| match_state.result().is_some())
                {
                    self.send(&ClientMessage::AckResult);
                }
            }
            ServerMessage::Lobby(lobby) if lobby.seats.len() <= MAX_SEATS => self.lobby = lobby,
            ServerMessage::Begin {
                round,
                config,
                clock,
                logs,
            } if self.seat.is_none_or(|seat| seat < config.seats.len()) => {
                let rules = self.rules.as_ref().ok_or(PROTOCOL_ERROR_MESSAGE)?;
                let match_state = Match::from_config(config, &rules.create_source_resolver())
                    .map_err(|error| error.to_string())?;
                let mut round = Round {
                    number: round,
                    match_state,
                    clock_origin: f64::MAX,
                    host_clock: 0,
                    sent_offset: 0,
                    sent_message_count: 0,
                };
                round.apply_host_update(clock, &logs, self.now)?;
                round.sent_offset = self
                    .seat
                    .map_or(0, |seat| round.match_state.log_lengths()[seat]);
                self.round = Some(round);
                self.is_synchronized = true;
            }
            ServerMessage::Play { clock, logs } => self
                .round
                .as_mut()
                .ok_or(PROTOCOL_ERROR_MESSAGE)?
                .apply_host_update(clock, &logs, self.now)?,
            ServerMessage::End(result) => {
                let match_state = &mut self
                    .round
                    .as_mut()
                    .ok_or(PROTOCOL_ERROR_MESSAGE)?
                    .match_state;
                if let Some(seat) = result.winner
                    && seat >= match_state.boards().len()
                {
                    return Err(format!(
                        "protocol error: winner seat {seat} is out of range (seat count {})",
                        match_state.boards().len()
                    ));
                }
                match_state.apply_result(result);
                self.send(&ClientMessage::AckResult);
            }
            ServerMessage::Lobby(_) | ServerMessage::Begin { .. } => {
                return Err(PROTOCOL_ERROR_MESSAGE.into());
            }
        }
        Ok(())
    }

    /// Applies the timeouts, and starts a connection attempt when one is due.
    fn maintain_connection(&mut self) {
        let idle_ticks = self.current_tick() - self.last_received_at;
        let timeout = match self.status {
            RoomStatus::Connecting => FIRST_WELCOME_TIMEOUT,
            RoomStatus::Reconnecting => RECONNECT_WELCOME_TIMEOUT,
            RoomStatus::Connected => DISCONNECT_TIMEOUT,
            RoomStatus::Closed(_) => return,
        };
        if self.status == RoomStatus::Reconnecting
            && self.current_tick() - self.disconnected_at > RECONNECT_TIMEOUT
        {
            self.leave_room(format!(
                "the host is unreachable: reconnecting to the room failed for {} seconds",
                RECONNECT_TIMEOUT / ONE_SECOND
            ));
        } else if self.connection.is_some() && idle_ticks > timeout {
            self.handle_connection_loss("timed out waiting for the host");
        } else if self.connection.is_none() && idle_ticks >= RECONNECT_INTERVAL {
            self.connection = Some(self.transport.connect());
            self.last_received_at = self.current_tick();
        }
    }

    /// Simulates the local board up to the match clock, and sends its new log entries when they are due.
    fn advance_match(&mut self, mut controller: Option<&mut dyn Controller>) {
        let (Some(round), true) = (&mut self.round, self.is_synchronized) else {
            return;
        };
        let clock = (self.now - round.clock_origin).floor() as i64;
        if round.match_state.result().is_none() && clock > round.host_clock + MAX_PREDICTION_TICKS {
            return self
                .handle_connection_loss("timed out waiting for a match update from the host");
        }
        let Some(seat) = self.seat else { return };
        let match_state = &mut round.match_state;
        while match_state.is_active(seat) && (match_state.boards()[seat].clock() as i64) < clock {
            if let Some(controller) = &mut controller {
                match_state.poll_controller(seat, *controller);
            }
            match_state.step_board(seat);
        }
        let log = match_state.boards()[seat].log();
        let is_due = self.now as i64 - self.last_sent_at >= SEND_INTERVAL
            || match_state.queues().total_count() > round.sent_message_count;
        if is_due && log.len() > round.sent_offset {
            let unsent_log = log.copy_from(round.sent_offset);
            round.sent_offset = log.len();
            round.sent_message_count = match_state.queues().total_count();
            self.send(&ClientMessage::Play(unsent_log));
        }
    }
}

impl Round {
    /// Adjusts the clock estimate to the host's `clock`, and applies the other boards' `logs`.
    fn apply_host_update(&mut self, clock: i64, logs: &[BoardLog], now: f64) -> Result<(), String> {
        self.host_clock = clock.clamp(-COUNTDOWN_TICKS, 2 * MAX_MATCH_TICKS as i64);
        self.clock_origin =
            (self.clock_origin + MAX_DRIFT_PER_MESSAGE).min(now - self.host_clock as f64);
        let apply_result = self
            .match_state
            .apply_logs(logs, &mut [0; MAX_SEATS], u64::MAX);
        apply_result.map_err(|invalid_log| {
            format!("desync between this machine and the host: {invalid_log}")
        })
    }
}

impl Room for RoomClient {
    fn advance(&mut self, now: Duration, controller: Option<&mut dyn Controller>) {
        self.now = now.as_secs_f64() * f64::from(TICKS_PER_SECOND);
        for _ in 0..MAX_EVENTS_PER_ADVANCE {
            let Some(event) = self.transport.poll() else {
                break;
            };
            self.handle_event(event);
        }
        self.advance_match(controller);
        self.maintain_connection();
        if self.current_tick() - self.last_sent_at >= PING_INTERVAL {
            self.send(&ClientMessage::Ping);
        }
    }

    fn apply_input(&mut self, input: Input) {
        let is_input_allowed = self.is_synchronized
            && (self.countdown_ticks() == 0 || matches!(input, Input::Handling(_)));
        if let (Some(round), Some(seat), true) = (&mut self.round, self.seat, is_input_allowed)
            && round.match_state.boards()[seat].inputs_since_tick() < MAX_INPUTS_PER_TICK
        {
            round.match_state.apply_input(seat, input);
        }
    }

    fn set_ready(&mut self, is_ready: bool) {
        if self.status == RoomStatus::Connected {
            self.send(&ClientMessage::Ready(is_ready));
        }
    }

    fn request_seat(&mut self) {
        if self.status == RoomStatus::Connected {
            self.send(&ClientMessage::RequestSeat);
        }
    }

    fn status(&self) -> RoomStatus {
        self.status.clone()
    }

    fn lobby(&self) -> &Lobby {
        &self.lobby
    }

    fn seat(&self) -> Option<usize> {
        self.seat
    }

    fn rules(&self) -> Option<&RulesetPackage> {
        self.rules.as_deref()
    }

    fn match_state(&self) -> Option<&Match> {
        self.round.as_ref().map(|round| &round.match_state)
    }

    fn match_state_mut(&mut self) -> Option<&mut Match> {
        self.round.as_mut().map(|round| &mut round.match_state)
    }

    fn round(&self) -> u64 {
        self.round.as_ref().map_or(0, |round| round.number)
    }

    fn countdown_ticks(&self) -> u64 {
        self.round
            .as_ref()
            .map_or(0, |round| (round.clock_origin - self.now).ceil() as u64)
    }

    fn is_result_acknowledged(&self) -> bool {
        true
    }
}

impl Drop for RoomClient {
    fn drop(&mut self) {
        self.leave_room(String::new());
    }
}
