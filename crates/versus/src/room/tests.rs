//! Tests of peers that violate the protocol or send malformed messages, on a simulated network.

use std::time::Duration;

use luamino_engine::{Edition, Handling, Random, RngStream};
use luamino_script::Game;
use luamino_testkit::variant_sources;

use super::limits::{COUNTDOWN_TICKS, MESSAGE_DEADLINE_TICKS, PROTOCOL_VERSION};
use super::messages::{
    ClientMessage, Hello, ServerMessage, VersionHeader, decode_message, encode_message,
};
use super::*;
use crate::board_log::{BoardLog, LogEntry};
use crate::{DisplayName, EliminationCause, ForfeitReason, RulesetPackage, SimulatedNetwork};

const SEND_ON_LOCK_SCRIPT: &str =
    "rules.fall_delay = false\nrules:on('lock', function(g) g:send('a:b') end)";

/// A host, and a peer that sends arbitrary messages for the test.
struct TestRoom {
    network: SimulatedNetwork,
    host: RoomHost,
    peer: Box<dyn ClientTransport>,
    frame_count: u32,
}

fn build_hello(code: &str) -> Hello {
    let header = VersionHeader {
        protocol: PROTOCOL_VERSION,
        edition: Edition::CURRENT.number(),
        version: DisplayName::new("9.9"),
        code: code.into(),
    };
    Hello {
        header,
        name: DisplayName::new("Peer"),
        ruleset: None,
        token: None,
    }
}

fn encode_entries(entries: &[LogEntry]) -> Vec<u8> {
    let mut log = BoardLog::default();
    for entry in entries {
        log.push(entry);
    }
    encode_message(&ClientMessage::Play(log))
}

impl TestRoom {
    fn new() -> Self {
        let network = SimulatedNetwork::default();
        let mut count = 0;
        let config = RoomConfig {
            rules: RulesetPackage::from_game(
                &Game::load(variant_sources("default", SEND_ON_LOCK_SCRIPT)).unwrap(),
            ),
            seat_count: 2,
            first_to: 1,
            name: DisplayName::new("Host"),
            host_rules: None,
            seed: Some(1),
            resolve_ruleset: Box::new(|_| None),
            generate_random: Box::new(move || {
                count += 1;
                count
            }),
        };
        let host = RoomHost::open(network.create_host_transport(), "code", config).unwrap();
        Self {
            peer: network.create_client_transport(),
            network,
            host,
            frame_count: 0,
        }
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.frame_count.into()) / 60 + Duration::from_micros(1)
    }

    fn advance_frames(&mut self, frame_count: i64) {
        for _ in 0..frame_count {
            self.frame_count += 1;
            self.network.set_time(self.now());
            self.host.advance(self.now(), None);
        }
    }

    fn connect_and_send(&mut self, first_message: Vec<u8>) -> ConnectionId {
        let connection = self.peer.connect();
        self.peer.send(connection, first_message);
        connection
    }

    /// Returns a room whose match is at tick 0, and the connection of the peer, which is in the second seat.
    fn with_started_match() -> (Self, ConnectionId) {
        let mut room = Self::new();
        let connection = room.connect_and_send(encode_message(&build_hello("code")));
        room.advance_frames(1);
        room.peer
            .send(connection, encode_message(&ClientMessage::Ready(true)));
        room.host.set_ready(true);
        room.advance_frames(1 + COUNTDOWN_TICKS);
        (room, connection)
    }

    fn take_received(&mut self) -> Vec<Vec<u8>> {
        let events = std::iter::from_fn(|| self.peer.poll());
        events
            .filter_map(|event| {
                if let TransportEvent::Received(_, bytes) = event {
                    Some(bytes)
                } else {
                    None
                }
            })
            .collect()
    }

    fn take_disconnect_reasons(&mut self) -> Vec<String> {
        let messages = self
            .take_received()
            .into_iter()
            .filter_map(|bytes| decode_message(&bytes));
        messages
            .filter_map(|message| {
                if let ServerMessage::Disconnect(reason) = message {
                    Some(reason)
                } else {
                    None
                }
            })
            .collect()
    }

    fn get_peer_elimination_cause(&self) -> Option<EliminationCause> {
        Some(
            self.host.match_state()?.boards()[1]
                .elimination()?
                .cause
                .clone(),
        )
    }

    fn assert_peer_forfeited(&mut self, reason: ForfeitReason) {
        self.advance_frames(2);
        assert_eq!(
            self.get_peer_elimination_cause(),
            Some(EliminationCause::Forfeit(reason))
        );
        assert_eq!(
            self.host.match_state().unwrap().result().unwrap().winner,
            Some(0)
        );
        assert!(self.take_disconnect_reasons()[0].ends_with(&reason.to_string()));
    }
}

#[test]
fn protocol_violation_forfeits_peer_with_reason() {
    let ticks = |count| vec![LogEntry::Tick; count];
    let invalid_handling = Handling {
        das: Some(f64::NAN),
        ..Handling::default()
    };
    let scripts = Game::load(variant_sources("default", ""))
        .unwrap()
        .bundle()
        .clone();
    for (message, reason) in [
        (encode_entries(&ticks(100)), ForfeitReason::ClockAhead),
        (
            encode_entries(&[LogEntry::Tick, LogEntry::Receive(0)]),
            ForfeitReason::ForgedMessage,
        ),
        (
            encode_entries(&[LogEntry::Receive(usize::MAX)]),
            ForfeitReason::ForgedMessage,
        ),
        (
            encode_entries(&[ticks(60), vec![LogEntry::Digest(7)]].concat()),
            ForfeitReason::Desync,
        ),
        (
            encode_entries(&vec![LogEntry::Press(0); 33]),
            ForfeitReason::Flooding,
        ),
        (vec![0; 40_000], ForfeitReason::Flooding),
        (
            encode_entries(&[LogEntry::Edit(scripts)]),
            ForfeitReason::Malformed,
        ),
        (
            encode_entries(&[LogEntry::Handling(invalid_handling)]),
            ForfeitReason::Malformed,
        ),
        (b"GET / HTTP/1.1".to_vec(), ForfeitReason::Malformed),
    ] {
        let (mut room, connection) = TestRoom::with_started_match();
        room.advance_frames(60);
        room.peer.send(connection, message);
        room.advance_frames(30);
        room.assert_peer_forfeited(reason);
    }
}

#[test]
fn flood_of_small_messages_forfeits_peer() {
    let (mut room, connection) = TestRoom::with_started_match();
    for _ in 0..1000 {
        room.peer
            .send(connection, encode_message(&ClientMessage::Ping));
    }
    room.assert_peer_forfeited(ForfeitReason::Flooding);
}

#[test]
fn missing_message_deadline_forfeits_peer() {
    for receives_message in [true, false] {
        let (mut room, connection) = TestRoom::with_started_match();
        let hard_drop = room.host.match_state().unwrap().boards()[0]
            .game()
            .rules()
            .find_action("hard_drop")
            .unwrap();
        room.host
            .apply_input(luamino_script::Input::Press(hard_drop));
        for _ in 0..=MESSAGE_DEADLINE_TICKS {
            room.advance_frames(1);
            room.peer
                .send(connection, encode_entries(&[LogEntry::Tick]));
        }
        room.advance_frames(1);
        assert_eq!(room.get_peer_elimination_cause(), None);
        room.peer.send(
            connection,
            encode_entries(
                &[LogEntry::Receive(0), LogEntry::Tick][usize::from(!receives_message)..],
            ),
        );
        room.advance_frames(1);
        assert_eq!(
            room.get_peer_elimination_cause(),
            (!receives_message).then_some(EliminationCause::Forfeit(ForfeitReason::LateMessage))
        );
    }
}

#[test]
fn lagging_peer_is_disconnected() {
    let (mut room, connection) = TestRoom::with_started_match();
    for _ in 0..50 {
        room.peer
            .send(connection, encode_entries(&[LogEntry::Tick]));
        room.advance_frames(6);
    }
    assert!(room.host.lobby().seats[1].as_ref().unwrap().is_disconnected);
}

#[test]
fn handshake_reports_version_mismatch() {
    let mut room = TestRoom::new();
    let mut newer_hello = build_hello("code");
    newer_hello.header.protocol += 1;
    room.connect_and_send([encode_message(&newer_hello.header), vec![0xff; 9]].concat());
    room.advance_frames(1);
    let reason = &room.take_disconnect_reasons()[0];
    assert!(
        reason.contains("cannot play together") && reason.contains("9.9"),
        "{reason}"
    );
}

#[test]
fn wrong_codes_are_rate_limited_without_delaying_reconnection() {
    let (mut room, _) = TestRoom::with_started_match();
    for guess in 0..20 {
        room.connect_and_send(encode_message(&build_hello(&guess.to_string())));
    }
    room.connect_and_send(encode_message(&build_hello("code")));
    room.advance_frames(150);
    assert_eq!(
        (
            room.take_disconnect_reasons().len(),
            room.host.lobby().spectator_count
        ),
        (3, 0)
    );
    room.connect_and_send(encode_message(&Hello {
        token: Some(2),
        ..build_hello("code")
    }));
    room.advance_frames(1);
    assert!(matches!(
        decode_message(&room.take_received()[0]),
        Some(ServerMessage::Welcome { seat: Some(1), .. })
    ));
}

#[test]
fn malformed_and_idle_connections_do_not_block_valid_guest() {
    let mut room = TestRoom::new();
    for _ in 0..500 {
        room.peer.connect();
        room.connect_and_send(vec![0xff; 50]);
    }
    room.advance_frames(1);
    room.connect_and_send(encode_message(&build_hello("code")));
    room.advance_frames(1);
    assert!(room.host.lobby().seats[1].is_some());
}

#[test]
fn host_token_is_rejected_from_guest() {
    let mut room = TestRoom::new();
    room.connect_and_send(encode_message(&Hello {
        token: Some(1),
        ..build_hello("code")
    }));
    room.advance_frames(1);
    assert_eq!(room.take_disconnect_reasons().len(), 1);
}

/// Returns `message` with one to three random truncations, insertions or replacements.
fn mutate_bytes(message: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = message.to_vec();
    for _ in 0..=random.next_integer_up_to(2) {
        // In a long message the structure is at both ends, around the script text.
        let from_end = random.next_integer_up_to(bytes.len().min(40) as u64) as usize;
        let offset = if random.next_integer_up_to(1) == 0 {
            from_end
        } else {
            bytes.len() - from_end
        };
        let byte = [0, 1, 7, 0xff, random.next_integer_up_to(255) as u8]
            [random.next_integer_up_to(4) as usize];
        match random.next_integer_up_to(9) {
            0 => bytes.truncate(offset),
            1..=3 => bytes.insert(offset, byte),
            _ if offset < bytes.len() => bytes[offset] = byte,
            _ => {}
        }
    }
    bytes
}

/// Returns the number of fuzz iterations, which `LUAMINO_FUZZ` overrides.
fn get_fuzz_iterations() -> u64 {
    std::env::var("LUAMINO_FUZZ").map_or(300, |value| value.parse().unwrap())
}

#[test]
fn fuzzed_guest_messages_do_not_eliminate_host() {
    use LogEntry::{Charge, Choose, Press, Release, ReleaseAll, Tick};
    let entries = [
        LogEntry::Handling(Handling::default()),
        Tick,
        Press(0),
        Charge(3),
        Tick,
        Release(0),
        Choose(0),
        Press(3),
        ReleaseAll,
    ];
    let mut forfeit_count = 0;
    for seed in 0..get_fuzz_iterations() {
        let mut random = Random::new(seed, RngStream::Rules);
        let (mut room, connection) = TestRoom::with_started_match();
        room.connect_and_send(mutate_bytes(
            &encode_message(&build_hello("code")),
            &mut random,
        ));
        room.peer.send(
            connection,
            mutate_bytes(&encode_entries(&entries), &mut random),
        );
        room.advance_frames(10);
        assert!(
            room.host.match_state().unwrap().boards()[0]
                .elimination()
                .is_none()
        );
        forfeit_count += u64::from(room.get_peer_elimination_cause().is_some());
    }
    assert!(
        (1..get_fuzz_iterations()).contains(&forfeit_count),
        "{forfeit_count}"
    );
}

#[test]
fn fuzzed_host_messages_do_not_panic_guest() {
    let (mut room, connection) = TestRoom::with_started_match();
    room.advance_frames(10);
    room.peer
        .send(connection, encode_message(&ClientMessage::Leave));
    let mut messages = room.take_received();
    messages.dedup_by_key(|bytes| bytes[0]);
    messages.push(encode_message(&ServerMessage::End(crate::MatchResult {
        winner: Some(0),
        tick: 0,
    })));
    let mut finished_count = 0;
    for seed in 0..get_fuzz_iterations() {
        let mut random = Random::new(seed, RngStream::Rules);
        let network = SimulatedNetwork::default();
        let mut transport = network.create_host_transport();
        let request = JoinRequest {
            code: String::new(),
            name: DisplayName::new(""),
            ruleset: None,
        };
        let mut guest = RoomClient::new(network.create_client_transport(), request);
        guest.advance(Duration::ZERO, None);
        let Some(TransportEvent::Opened(connection, _)) = transport.poll() else {
            panic!("the guest did not connect")
        };
        let mutated_index = random.next_integer_up_to(messages.len() as u64 - 1) as usize;
        for (index, message) in messages.iter().enumerate() {
            transport.send(
                connection,
                if index == mutated_index {
                    mutate_bytes(message, &mut random)
                } else {
                    message.clone()
                },
            );
            guest.advance(Duration::from_millis(20) * index as u32, None);
        }
        finished_count += u64::from(
            guest
                .match_state()
                .is_some_and(|match_state| match_state.result().is_some()),
        );
    }
    assert!(
        (1..get_fuzz_iterations()).contains(&finished_count),
        "{finished_count}"
    );
}
