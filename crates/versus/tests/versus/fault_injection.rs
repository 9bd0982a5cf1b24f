//! A room on a simulated network, and seeded matches with injected network faults. The benchmark also uses these.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use luamino_bot::{Bot, Skill};
use luamino_engine::{Random, RngStream, TICKS_PER_SECOND};
use luamino_script::{Game, Sources};
use luamino_testkit::builtin_sources;
use luamino_versus::{
    Controller, DisplayName, JoinRequest, Match, MatchReplay, MatchReplayPlayer, Room, RoomClient,
    RoomConfig, RoomHost, RoomStatus, RulesetPackage, SimulatedNetwork,
};

use crate::support::{TestBot, format_match_state};

pub(crate) const ROOM_CODE: &str = "code";

/// A host and its guests on a simulated network.
pub(crate) struct TestRoom {
    pub network: SimulatedNetwork,
    /// The host, followed by the guest of each link.
    pub rooms: Vec<Box<dyn Room>>,
    /// The controllers that play elements of `rooms`, by index.
    pub controllers: BTreeMap<usize, Box<dyn Controller>>,
    frame_count: u32,
}

impl TestRoom {
    pub(crate) fn open(sources: Arc<dyn Sources>, seat_count: usize, seed: u64) -> Self {
        let network = SimulatedNetwork::default();
        let mut random = Random::new(seed, RngStream::Rules);
        let config = RoomConfig {
            rules: RulesetPackage::from_game(&Game::load(sources).unwrap()),
            seat_count,
            first_to: 2,
            name: DisplayName::new("Host"),
            host_rules: None,
            seed: Some(seed),
            resolve_ruleset: Box::new(|name| (name == "chains").then(|| builtin_sources(name))),
            generate_random: Box::new(move || random.next_integer_up_to(u64::MAX)),
        };
        let host = RoomHost::open(network.create_host_transport(), ROOM_CODE, config).unwrap();
        Self {
            network,
            rooms: vec![Box::new(host)],
            controllers: BTreeMap::new(),
            frame_count: 0,
        }
    }

    pub(crate) fn join(&mut self, code: &str, ruleset: Option<&str>) {
        let request = JoinRequest {
            code: code.into(),
            name: DisplayName::new("Guest"),
            ruleset: ruleset.map(DisplayName::new),
        };
        self.rooms.push(Box::new(RoomClient::new(
            self.network.create_client_transport(),
            request,
        )));
    }

    pub(crate) fn now(&self) -> Duration {
        Duration::from_secs(self.frame_count.into()) / TICKS_PER_SECOND + Duration::from_micros(1)
    }

    pub(crate) fn advance_frames(&mut self, frame_count: u32) {
        for _ in 0..frame_count {
            self.frame_count += 1;
            let now = self.now();
            self.network.set_time(now);
            for (index, room) in self.rooms.iter_mut().enumerate() {
                let controller = self.controllers.get_mut(&index);
                // Each machine's clock has a different origin.
                let local_time = now + Duration::from_millis(7) * index as u32;
                room.advance(
                    local_time,
                    controller.map(|controller| controller.as_mut() as _),
                );
            }
        }
    }

    pub(crate) fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        for _ in 0..100_000 {
            if condition(self) {
                return;
            }
            self.advance_frames(1);
        }
        panic!(
            "timed out waiting for the condition; room statuses: {:?}",
            Vec::from_iter(self.rooms.iter().map(|room| room.status()))
        );
    }

    /// Fills the seats, sets every link's latency to `delay`, and runs until the countdown has ended on every machine.
    pub(crate) fn start_match(&mut self, delay: Duration) {
        while self.rooms.len() < self.rooms[0].lobby().seats.len() {
            self.join(ROOM_CODE, None);
        }
        for link_index in 0..self.rooms.len() - 1 {
            self.network
                .with_link(link_index, |link| link.delay = delay);
        }
        self.wait_until(|test_room| {
            test_room
                .rooms
                .iter()
                .all(|room| room.status() == RoomStatus::Connected)
        });
        let round = self.rooms[0].round() + 1;
        for room in &mut self.rooms {
            room.set_ready(true);
        }
        self.wait_until(|test_room| {
            test_room
                .rooms
                .iter()
                .all(|room| room.round() == round && room.countdown_ticks() == 0)
        });
    }

    pub(crate) fn get_match_state(&self, machine: usize) -> &Match {
        self.rooms[machine].match_state().unwrap()
    }

    pub(crate) fn is_over(&self) -> bool {
        (0..self.rooms.len()).all(|machine| self.get_match_state(machine).result().is_some())
    }

    /// Runs the match to its end, and asserts that the final state is the same on every machine and in the replay.
    pub(crate) fn assert_agreement(&mut self) {
        self.wait_until(Self::is_over);
        let replay = MatchReplay::from_match(self.get_match_state(0));
        for machine in 1..self.rooms.len() {
            assert_eq!(
                format_match_state(self.get_match_state(machine)),
                format_match_state(self.get_match_state(0)),
                "machine {machine}"
            );
            assert!(
                MatchReplay::from_match(self.get_match_state(machine)) == replay,
                "machine {machine} has different logs from the host"
            );
        }
        let mut player = MatchReplayPlayer::from_bytes(&replay.to_bytes().unwrap()).unwrap();
        player.seek(u64::MAX);
        assert_eq!(
            (player.mismatch(), format_match_state(player.match_state())),
            (None, format_match_state(self.get_match_state(0)))
        );
    }
}

#[derive(Default)]
pub(crate) struct NetworkFaults {
    pub stall_count: u32,
    pub disconnect_count: u32,
}

/// Plays a match of 2 to 4 bots and a spectator, with 0 to 300 ms of latency, stalls of up to 5 s and disconnections of
/// up to 8 s. Asserts that no guest is removed, and returns the room and the counts of injected faults.
pub(crate) fn play_match_with_faults(
    sources: Arc<dyn Sources>,
    seed: u64,
) -> (TestRoom, NetworkFaults) {
    let mut random = Random::new(seed, RngStream::Pieces);
    let mut random_up_to = |max: u64| random.next_integer_up_to(max);
    let seat_count = 2 + random_up_to(4).saturating_sub(2) as usize;
    let mut test_room = TestRoom::open(sources, seat_count, seed);
    for seat in 0..seat_count {
        let skill = Skill::LEVELS[2 + random_up_to(6) as usize];
        let bot = TestBot(Bot::with_skill(8 * seed + seat as u64, skill));
        test_room.controllers.insert(seat, Box::new(bot));
    }
    test_room.start_match(Duration::from_millis(random_up_to(300)));
    test_room.join(ROOM_CODE, None);
    test_room.advance_frames(60);
    let mut faults = NetworkFaults::default();
    while test_room.get_match_state(0).result().is_none() {
        let link_index = random_up_to(seat_count as u64 - 1) as usize;
        let now = test_room.now();
        let delay = Duration::from_millis(random_up_to(300));
        let is_link_stable = test_room.network.with_link(link_index, |link| {
            link.delay = delay;
            now > link.down_until.max(link.stalled_until) + Duration::from_secs(5)
        });
        match random_up_to(60) {
            0 if is_link_stable => {
                test_room
                    .network
                    .disconnect_link(link_index, Duration::from_millis(random_up_to(8000)));
                faults.disconnect_count += 1;
            }
            1 | 2 if is_link_stable => {
                test_room.network.with_link(link_index, |link| {
                    link.stalled_until = now + Duration::from_millis(random_up_to(5000))
                });
                faults.stall_count += 1;
            }
            _ => {}
        }
        test_room.advance_frames(15);
    }
    test_room.assert_agreement();
    assert!(
        test_room
            .rooms
            .iter()
            .all(|room| !matches!(room.status(), RoomStatus::Closed(_)))
    );
    (test_room, faults)
}
