//! The host's side of a room. It simulates every board, relays the log entries that pass validation, and decides the
//! result.

use std::sync::Arc;
use std::time::Duration;

use luamino_script::{Game, Input, MAX_SEATS, Sources, StartOptions};

use super::authority::AuthoritativeMatch;
use super::handshake::{HandshakeQueue, reject_connection};
use super::limits::{
    DISCONNECT_TIMEOUT, MAX_EVENTS_PER_ADVANCE, MAX_FIRST_TO, MAX_RULES_BYTES, PING_INTERVAL,
    RECONNECT_TIMEOUT, duration_to_ticks,
};
use super::lobby::Lobby;
use super::members::{ConnectionState, Member, Members};
use super::messages::{ClientMessage, Hello, ServerMessage, decode_message, encode_message};
use super::session::{Room, RoomStatus};
use super::transport::{ConnectionId, Transport, TransportEvent};
use crate::board_log::BoardLog;
use crate::config::{MatchConfig, SharedStart};
use crate::controller::Controller;
use crate::display_name::DisplayName;
use crate::elimination::ForfeitReason;
use crate::error::{MatchStartError, RoomConfigError};
use crate::match_state::Match;
use crate::rules::{RulesetPackage, RulesetSnapshot};

const HOST_SEAT: usize = 0;

/// Looks up a built-in ruleset by name, for a guest who requests one.
pub type RulesetResolver = Box<dyn Fn(&str) -> Option<Arc<dyn Sources>>>;

/// The configuration of a room.
pub struct RoomConfig {
    pub rules: RulesetPackage,
    pub seat_count: usize,
    pub first_to: u32,
    pub name: DisplayName,
    /// The name and rules of the host's own board, if they differ from the room's rules.
    pub host_rules: Option<(DisplayName, RulesetSnapshot)>,
    /// The seed of the first match, which is incremented for each later match. If `None`, every seed is random.
    pub seed: Option<u64>,
    pub resolve_ruleset: RulesetResolver,
    /// Returns unpredictable numbers, for tokens and seeds.
    pub generate_random: Box<dyn FnMut() -> u64>,
}

/// The server of a room. Its own player is in seat 0.
pub struct RoomHost {
    transport: Box<dyn Transport>,
    handshakes: HandshakeQueue,
    roster: Members,
    config: RoomConfig,
    rules: Arc<RulesetPackage>,
    /// The lobby that was last sent to the guests.
    lobby: Lobby,
    authority: Option<AuthoritativeMatch>,
    round: u64,
    now: i64,
    last_ping_at: i64,
    status: RoomStatus,
}

impl RoomHost {
    /// Opens a room that accepts only the guests that send `code`.
    pub fn open(
        transport: Box<dyn Transport>,
        code: &str,
        mut config: RoomConfig,
    ) -> Result<Self, RoomConfigError> {
        if !(2..=MAX_SEATS).contains(&config.seat_count) {
            return Err(RoomConfigError::SeatCountOutOfRange(config.seat_count));
        }
        if encode_message(&config.rules).len() > MAX_RULES_BYTES {
            return Err(RoomConfigError::RulesTooLarge);
        }
        let mut host_member = Member::new(
            (config.generate_random)(),
            config.name.clone(),
            config.host_rules.clone(),
        );
        host_member.seat = Some(HOST_SEAT);
        config.first_to = config.first_to.clamp(1, MAX_FIRST_TO);
        let roster = Members {
            members: vec![host_member],
            seat_count: config.seat_count,
            wins: vec![0; config.seat_count],
        };
        Ok(Self {
            transport,
            handshakes: HandshakeQueue::new(code),
            lobby: roster.to_lobby(config.first_to),
            roster,
            rules: Arc::new(config.rules.clone()),
            config,
            authority: None,
            round: 0,
            now: 0,
            last_ping_at: 0,
            status: RoomStatus::Connected,
        })
    }

    fn is_playing(&self) -> bool {
        self.match_state()
            .is_some_and(|match_state| match_state.result().is_none())
    }

    fn broadcast(&mut self, message: &ServerMessage) {
        let bytes = encode_message(message);
        for connection in self.roster.members.iter().filter_map(Member::connection) {
            self.transport.send(connection, bytes.clone());
        }
    }

    fn handle_event(&mut self, event: TransportEvent) {
        match event {
            TransportEvent::Opened(connection, address) => {
                self.handshakes
                    .add_connection(&mut *self.transport, connection, address, self.now)
            }
            TransportEvent::Received(connection, bytes) => match self.roster.find_index(connection)
            {
                Some(index) => {
                    if let Err(reason) = self.handle_member_message(index, &bytes) {
                        self.remove_member(index, reason);
                    }
                }
                None => self.handshakes.receive_message(connection, bytes),
            },
            TransportEvent::Closed(connection, _) => match self.roster.find_index(connection) {
                Some(index) => self.disconnect_member(index),
                None => self.handshakes.remove_connection(connection),
            },
        }
    }

    fn handle_member_message(&mut self, index: usize, bytes: &[u8]) -> Result<(), ForfeitReason> {
        let is_playing = self.is_playing();
        let member = &mut self.roster.members[index];
        member.last_received_at = self.now;
        if !member.rate_limiter.try_consume(bytes.len(), self.now) {
            return Err(ForfeitReason::Flooding);
        }
        match decode_message(bytes).ok_or(ForfeitReason::Malformed)? {
            ClientMessage::Ping => {}
            ClientMessage::Ready(is_ready) => {
                member.is_ready = is_ready && !member.is_awaiting_result
            }
            ClientMessage::RequestSeat if member.seat.is_none() && !member.is_awaiting_result => {
                self.roster.assign_free_seat(index);
                self.send_welcome(index, None);
            }
            ClientMessage::RequestSeat => {}
            ClientMessage::AckResult => member.is_awaiting_result &= is_playing,
            ClientMessage::Leave => return Err(ForfeitReason::Left),
            ClientMessage::Play(log) => {
                let seat = member.seat.ok_or(ForfeitReason::Malformed)?;
                if let Some(authority) = &mut self.authority {
                    authority.apply_guest_log(seat, &log, self.now)?;
                }
            }
        }
        Ok(())
    }

    /// Closes the connection of the member at `index`, who keeps their seat and may reconnect.
    fn disconnect_member(&mut self, index: usize) {
        let member = &mut self.roster.members[index];
        if let Some(connection) = member.connection() {
            self.transport.close(connection);
            member.connection_state = ConnectionState::Disconnected(self.now);
            member.is_ready = false;
        }
    }

    /// Removes the member at `index` from the room, and forfeits their board with `reason`.
    fn remove_member(&mut self, index: usize, reason: ForfeitReason) {
        let member = self.roster.members.remove(index);
        if let Some(connection) = member.connection() {
            reject_connection(
                &mut *self.transport,
                connection,
                &format!("the host dropped this machine, which {reason}"),
            );
        }
        if let (Some(seat), Some(authority)) = (member.seat, &mut self.authority) {
            authority.match_state.forfeit(seat, reason);
        }
    }

    fn check_member_timeouts(&mut self) {
        for index in (0..self.roster.members.len()).rev() {
            let member = &self.roster.members[index];
            let is_lagging = member
                .seat
                .zip(self.authority.as_ref())
                .is_some_and(|(seat, authority)| authority.is_lagging(seat, self.now));
            match member.connection_state {
                ConnectionState::Connected(_)
                    if is_lagging || self.now - member.last_received_at > DISCONNECT_TIMEOUT =>
                {
                    self.disconnect_member(index)
                }
                ConnectionState::Disconnected(since) if self.now - since > RECONNECT_TIMEOUT => {
                    self.remove_member(index, ForfeitReason::Disconnected)
                }
                _ => {}
            }
        }
    }

    /// Adds a new guest as a player or a spectator, and returns the member's index.
    fn add_member(&mut self, hello: Hello) -> Result<usize, String> {
        if hello.token.is_some() {
            return Err(format!(
                "the host dropped this machine, which {}",
                ForfeitReason::Disconnected
            ));
        }
        let can_take_seat = self.roster.find_free_seat().is_some() && !self.is_playing();
        if !can_take_seat && !self.roster.can_add_spectator() {
            return Err(
                "the room is full: it has no free seat and has reached its spectator limit".into(),
            );
        }
        let load_ruleset = |name: DisplayName| {
            let sources = (self.config.resolve_ruleset)(name.as_str())
                .ok_or_else(|| format!("the host has no built-in ruleset \"{name}\""))?;
            let game =
                Game::load_with_print_disabled(sources).map_err(|error| error.to_string())?;
            Ok::<_, String>((name, RulesetSnapshot::from_game(&game)))
        };
        let rules = hello.ruleset.map(load_ruleset).transpose()?;
        let name = hello.name.into_unique(|name| {
            self.roster
                .members
                .iter()
                .any(|member| member.name == *name)
        });
        let mut member = Member::new((self.config.generate_random)(), name, rules);
        member.is_awaiting_result = self.is_playing();
        let index = self.roster.members.len();
        self.roster.members.push(member);
        if can_take_seat {
            self.roster.assign_free_seat(index);
        }
        Ok(index)
    }

    fn send_welcome(&mut self, index: usize, rules: Option<Arc<RulesetPackage>>) {
        let member = &self.roster.members[index];
        if let Some(connection) = member.connection() {
            let (token, seat) = (member.token, member.seat);
            let welcome = ServerMessage::Welcome { token, seat, rules };
            self.transport.send(connection, encode_message(&welcome));
        }
    }

    /// Adds or reconnects the guest that sent `hello`, and sends it the lobby and any match that it has missed.
    fn accept_guest(&mut self, connection: ConnectionId, hello: Hello) {
        let mut guests = self.roster.members.iter().skip(1);
        let existing_index = guests
            .position(|member| Some(member.token) == hello.token)
            .map(|index| index + 1);
        let index = match existing_index.map_or_else(|| self.add_member(hello), Ok) {
            Ok(index) => index,
            Err(reason) => return reject_connection(&mut *self.transport, connection, &reason),
        };
        self.disconnect_member(index);
        // The host simulates the missed ticks without input, so that a guest gains no thinking time by disconnecting.
        if let (Some(seat), Some(authority)) =
            (self.roster.members[index].seat, &mut self.authority)
        {
            authority.match_state.apply_input(seat, Input::ReleaseAll);
            authority.catch_up(seat, self.now, |_| {});
        }
        self.relay_logs();
        let member = &mut self.roster.members[index];
        member.connection_state = ConnectionState::Connected(connection);
        member.last_received_at = self.now;
        self.send_welcome(index, existing_index.is_none().then(|| self.rules.clone()));
        let mut messages = vec![ServerMessage::Lobby(self.lobby.clone())];
        if self.roster.members[index].is_awaiting_result {
            messages.extend(self.build_begin_message());
            messages.extend(
                self.match_state()
                    .and_then(Match::result)
                    .map(ServerMessage::End),
            );
        }
        for message in messages {
            self.transport.send(connection, encode_message(&message));
        }
    }

    fn build_begin_message(&self) -> Option<ServerMessage> {
        let authority = self.authority.as_ref()?;
        Some(ServerMessage::Begin {
            round: self.round,
            config: authority.match_state.config().clone(),
            clock: authority.clock(self.now),
            logs: authority.match_state.logs_since(&[0; MAX_SEATS]),
        })
    }

    fn start_match_if_ready(&mut self) -> Result<(), MatchStartError> {
        let Some(members) = self
            .roster
            .get_players_if_all_ready()
            .filter(|_| !self.is_playing())
        else {
            return Ok(());
        };
        let seed = self.config.seed.map(|seed| seed.wrapping_add(self.round));
        let mut match_config =
            MatchConfig::new(SharedStart::from_seed(seed.unwrap_or_else(|| {
                StartOptions::shorten_seed((self.config.generate_random)())
            })));
        for member in members {
            let rules = member
                .rules
                .as_ref()
                .map_or(&self.rules.snapshot, |(_, rules)| rules);
            match_config.add_seat(member.name.clone(), rules.clone(), None);
        }
        let match_state = Match::from_config(match_config, &self.rules.create_source_resolver())?;
        self.authority = Some(AuthoritativeMatch::new(match_state, self.now));
        self.round += 1;
        if self.lobby.series_winner().is_some() {
            self.roster.wins.fill(0);
        }
        for member in &mut self.roster.members {
            member.is_ready = false;
            member.is_awaiting_result = !matches!(member.connection_state, ConnectionState::Local);
        }
        if let Some(message) = self.build_begin_message() {
            self.broadcast(&message);
        }
        Ok(())
    }

    /// Sends each guest the new log entries of every board except its own.
    fn relay_logs(&mut self) {
        let Some(authority) = self
            .authority
            .as_mut()
            .filter(|authority| authority.match_state.result().is_none())
        else {
            return;
        };
        let clock = authority.clock(self.now);
        let new_logs = authority.take_logs_to_relay(self.now);
        for member in &self.roster.members {
            if let Some(connection) = member.connection() {
                let mut logs = new_logs.clone();
                if let Some(seat) = member.seat {
                    logs[seat] = BoardLog::default();
                }
                self.transport.send(
                    connection,
                    encode_message(&ServerMessage::Play { clock, logs }),
                );
            }
        }
    }

    fn advance_match(&mut self, mut controller: Option<&mut dyn Controller>) {
        let Some(authority) = &mut self.authority else {
            return;
        };
        authority.catch_up(HOST_SEAT, self.now, |match_state| {
            if let Some(controller) = &mut controller {
                match_state.poll_controller(HOST_SEAT, *controller);
            }
        });
        // Inputs may follow a tick entry, so a board's tick is complete only when its next tick has arrived.
        let result = authority
            .match_state
            .compute_result_if(|clock, tick| clock > tick);
        if result.is_some() || authority.is_relay_due(self.now) {
            self.relay_logs();
        }
        if let (Some(result), Some(authority)) = (result, &mut self.authority) {
            authority.match_state.apply_result(result);
            if let Some(seat) = result.winner {
                self.roster.wins[seat] += 1;
            }
            self.publish_lobby();
            self.broadcast(&ServerMessage::End(result));
        }
    }

    fn publish_lobby(&mut self) {
        let lobby = self.roster.to_lobby(self.config.first_to);
        if lobby != self.lobby {
            self.lobby = lobby.clone();
            self.broadcast(&ServerMessage::Lobby(lobby));
        }
    }

    fn close(&mut self, reason: &str) {
        self.relay_logs();
        for member in self.roster.members.drain(1..) {
            if let Some(connection) = member.connection() {
                reject_connection(&mut *self.transport, connection, reason);
            }
        }
        self.status = RoomStatus::Closed(reason.into());
    }
}

impl Room for RoomHost {
    fn advance(&mut self, now: Duration, controller: Option<&mut dyn Controller>) {
        if self.status != RoomStatus::Connected {
            return;
        }
        self.now = duration_to_ticks(now);
        for _ in 0..MAX_EVENTS_PER_ADVANCE {
            let Some(event) = self.transport.poll() else {
                break;
            };
            self.handle_event(event);
        }
        let is_known_token = |token| {
            self.roster
                .members
                .iter()
                .any(|member| member.token == token)
        };
        for (connection, hello) in
            self.handshakes
                .accept_connections(&mut *self.transport, self.now, is_known_token)
        {
            self.accept_guest(connection, hello);
        }
        self.check_member_timeouts();
        self.advance_match(controller);
        if let Err(reason) = self.start_match_if_ready() {
            self.close(&format!("the match does not start: {reason}"));
        }
        self.publish_lobby();
        if self.now - self.last_ping_at >= PING_INTERVAL && !self.is_playing() {
            self.last_ping_at = self.now;
            self.broadcast(&ServerMessage::Ping);
        }
    }

    fn apply_input(&mut self, input: Input) {
        let is_input_allowed = self.countdown_ticks() == 0 || matches!(input, Input::Handling(_));
        if let Some(authority) = self.authority.as_mut().filter(|_| is_input_allowed) {
            authority.match_state.apply_input(HOST_SEAT, input);
        }
    }

    fn set_ready(&mut self, is_ready: bool) {
        self.roster.members[0].is_ready = is_ready && !self.is_playing();
        self.publish_lobby();
    }

    fn request_seat(&mut self) {}

    fn status(&self) -> RoomStatus {
        self.status.clone()
    }

    fn lobby(&self) -> &Lobby {
        &self.lobby
    }

    fn seat(&self) -> Option<usize> {
        Some(HOST_SEAT)
    }

    fn rules(&self) -> Option<&RulesetPackage> {
        Some(&self.rules)
    }

    fn match_state(&self) -> Option<&Match> {
        self.authority
            .as_ref()
            .map(|authority| &authority.match_state)
    }

    fn match_state_mut(&mut self) -> Option<&mut Match> {
        self.authority
            .as_mut()
            .map(|authority| &mut authority.match_state)
    }

    fn round(&self) -> u64 {
        self.round
    }

    fn countdown_ticks(&self) -> u64 {
        self.authority
            .as_ref()
            .map_or(0, |authority| (-authority.clock(self.now)).max(0) as u64)
    }

    fn is_result_acknowledged(&self) -> bool {
        self.roster
            .members
            .iter()
            .all(|member| !member.is_awaiting_result)
    }
}

impl Drop for RoomHost {
    fn drop(&mut self) {
        self.close("the host closed the room");
    }
}
