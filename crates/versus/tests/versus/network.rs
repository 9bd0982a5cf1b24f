//! Tests of rooms on a simulated network: latency, reconnection, forfeits, series and invitations.

use std::time::Duration;

use luamino_script::parse_moves;
use luamino_testkit::{encode_solid_png, with_assets};
use luamino_versus::{
    EliminationCause, ForfeitReason, Invitation, MatchReplay, MatchReplayPlayer, RoomStatus,
};

use crate::controller::HardDropBot;
use crate::fault_injection::{ROOM_CODE, TestRoom, play_match_with_faults};
use crate::support::*;

const LATENCY: Duration = Duration::from_millis(250);

impl TestRoom {
    fn with_started_match(seat_count: usize, edits: &str) -> Self {
        let mut test_room = Self::open(build_test_rules(edits), seat_count, 1);
        test_room.start_match(LATENCY);
        test_room
    }

    fn play_moves(&mut self, machine: usize, moves: &str) {
        let seat = self.rooms[machine].seat().unwrap();
        for step in parse_moves(
            self.get_match_state(machine).boards()[seat].game().rules(),
            moves,
        )
        .unwrap()
        {
            for input in step.to_inputs() {
                self.rooms[machine].apply_input(input);
            }
        }
    }

    fn get_close_reason(&self, machine: usize) -> String {
        match self.rooms[machine].status() {
            RoomStatus::Closed(reason) => reason,
            other => format!("{other:?}"),
        }
    }
}

#[test]
fn machines_agree_on_result_under_network_faults() {
    let edits = "rules:on('clear', function(g) g:send('test:row', { hole = g:random('hole', 10) }) end)
        rules:on('tick', function(g) if g.tick > 2400 and g.tick % 20 == 0 then g:send('test:row', { hole = 1 }) end end)
        rules.actions.bomb = nil";
    let faults_per_match =
        (0..12).map(|seed| play_match_with_faults(build_test_rules(edits), seed).1);
    let fault_count: u32 = faults_per_match
        .map(|faults| faults.stall_count + faults.disconnect_count)
        .sum();
    assert!(fault_count > 20, "{fault_count}");
}

#[test]
fn input_applies_locally_before_it_reaches_peers() {
    let mut test_room = TestRoom::with_started_match(2, "");
    let get_placed_count = |test_room: &TestRoom, machine| {
        test_room.get_match_state(machine).boards()[1]
            .game()
            .engine()
            .placed_count()
    };
    test_room.play_moves(1, "hard_drop");
    assert_eq!(
        [0, 1].map(|machine| get_placed_count(&test_room, machine)),
        [0, 1]
    );
    test_room.advance_frames(21);
    assert_eq!(get_placed_count(&test_room, 0), 1);
}

#[test]
fn replay_applies_garbage_at_tick_of_receipt_under_latency() {
    let mut test_room = TestRoom::with_started_match(2, "");
    test_room.advance_frames(30);
    test_room.play_moves(0, "bomb");
    let sent_tick = test_room.get_match_state(0).boards()[0].clock();
    test_room.play_moves(1, "hard_drop");
    test_room.advance_frames(60);
    test_room.play_moves(0, "bomb");
    test_room
        .network
        .with_link(0, |link| link.delay = 4 * LATENCY);
    test_room.wait_until(|test_room| {
        get_received_events(test_room.get_match_state(1), 1)
            .matches("row")
            .count()
            == 2
    });
    let received_tick = test_room.get_match_state(1).boards()[1].clock();
    let expected_picture = test_room.get_match_state(1).boards()[1]
        .game()
        .engine()
        .field()
        .to_picture_rows();
    assert!(
        received_tick > sent_tick + 60 + 30,
        "{sent_tick}, {received_tick}"
    );
    test_room.advance_frames(30);
    test_room.play_moves(0, "hard_drop*15");
    test_room.assert_agreement();

    let mut player = MatchReplayPlayer::from_bytes(
        &MatchReplay::from_match(test_room.get_match_state(0))
            .to_bytes()
            .unwrap(),
    )
    .unwrap();
    for (tick, is_received) in [(received_tick - 1, false), (received_tick, true)] {
        player.seek(tick);
        assert_eq!(
            player.match_state().boards()[1]
                .game()
                .engine()
                .field()
                .to_picture_rows()
                == expected_picture,
            is_received
        );
    }
}

#[test]
fn eliminated_board_sends_no_messages() {
    let mut test_room = TestRoom::with_started_match(
        3,
        "rules:on('lock', function(g) g:after(2, 'test:late') g:finish('lost') end)
        rules:on('test:late', function(g) g:send('test:row', { hole = 1 }) end)
        rules:on('finish', function(g) g:send('test:row', { hole = 1 }) end)",
    );
    test_room.play_moves(1, "bomb hard_drop bomb");
    test_room.advance_frames(100);
    test_room.play_moves(2, "bomb");
    test_room.advance_frames(100);
    let order: String = get_received_events(test_room.get_match_state(0), 0)
        .split(' ')
        .map(|token| &token[..4])
        .collect();
    assert_eq!(order, "row2out2row3");
    assert_eq!(get_received_events(test_room.get_match_state(0), 1), "");
}

#[test]
fn earlier_elimination_loses_even_if_reported_later() {
    let mut test_room =
        TestRoom::with_started_match(2, "rules:on('lock', function(g) g:finish('lost') end)");
    test_room.advance_frames(30);
    test_room.play_moves(1, "hard_drop");
    test_room.play_moves(0, "hard_drop");
    test_room.assert_agreement();
    assert_eq!(get_winner(test_room.get_match_state(1)), Some(Some(0)));
    assert!(
        test_room.get_match_state(1).boards()[0]
            .elimination()
            .is_none()
    );
}

#[test]
fn reconnecting_guest_gains_no_time_or_inputs() {
    let mut test_room = TestRoom::with_started_match(2, "rules.fall_delay = 600");
    test_room.play_moves(1, "+left");
    test_room.advance_frames(60);
    test_room.play_moves(1, "hard_drop");
    test_room
        .network
        .disconnect_link(0, Duration::from_secs(18));
    test_room.play_moves(0, "bomb");
    test_room.advance_frames(5);
    let state_at_disconnect = format_match_state(test_room.get_match_state(1));
    test_room.play_moves(1, "hard_drop");
    test_room.advance_frames(600);
    assert_eq!(
        (
            test_room.rooms[1].status(),
            format_match_state(test_room.get_match_state(1))
        ),
        (RoomStatus::Reconnecting, state_at_disconnect)
    );
    assert!(
        test_room.rooms[0].lobby().seats[1]
            .as_ref()
            .unwrap()
            .is_disconnected
    );
    test_room.advance_frames(600);
    assert_eq!(test_room.rooms[1].status(), RoomStatus::Connected);
    let board = &test_room.get_match_state(1).boards()[1];
    assert!(
        board.clock() > 1200
            && get_received_events(test_room.get_match_state(1), 1).starts_with("row1")
    );
    let left = board.game().rules().find_action("left").unwrap();
    assert_eq!(
        (
            board.game().engine().placed_count(),
            board.game().engine().is_action_held(left)
        ),
        (0, false)
    );
    test_room.play_moves(1, "hard_drop*15");
    test_room.assert_agreement();
}

#[test]
fn guest_forfeits_after_reconnect_timeout() {
    let mut test_room = TestRoom::with_started_match(2, "rules.fall_delay = false");
    test_room.advance_frames(100);
    test_room
        .network
        .disconnect_link(0, Duration::from_secs(60));
    test_room.advance_frames(19 * 60);
    assert_eq!(get_winner(test_room.get_match_state(0)), None);
    test_room.advance_frames(70);
    assert_eq!(
        test_room.get_match_state(0).boards()[1]
            .elimination()
            .unwrap()
            .cause,
        EliminationCause::Forfeit(ForfeitReason::Disconnected)
    );
    assert_eq!(get_winner(test_room.get_match_state(0)), Some(Some(0)));
    assert!(
        test_room
            .get_close_reason(1)
            .contains("the host is unreachable"),
        "{}",
        test_room.get_close_reason(1)
    );
}

#[test]
fn guest_keeps_valid_replay_when_host_closes_room() {
    let mut test_room = TestRoom::with_started_match(2, "");
    test_room.play_moves(0, "bomb");
    test_room.advance_frames(200);
    drop(test_room.rooms.remove(0));
    test_room.advance_frames(30);
    assert_eq!(test_room.get_close_reason(0), "the host closed the room");
    let mut player = MatchReplayPlayer::from_bytes(
        &MatchReplay::from_match(test_room.get_match_state(0))
            .to_bytes()
            .unwrap(),
    )
    .unwrap();
    player.seek(u64::MAX);
    assert_eq!(
        (player.mismatch(), format_match_state(player.match_state())),
        (None, format_match_state(test_room.get_match_state(0)))
    );
}

#[test]
fn forfeit_reason_reaches_peers_without_disconnecting_player() {
    for machine in 0..2 {
        let mut test_room = TestRoom::with_started_match(2, "");
        let bot = HardDropBot::with_failure(ForfeitReason::TimedOut);
        test_room.controllers.insert(machine, Box::new(bot));
        test_room.wait_until(TestRoom::is_over);
        test_room.assert_agreement();
        let elimination = test_room.get_match_state(1 - machine).boards()[machine]
            .elimination()
            .unwrap();
        assert_eq!(
            elimination.cause,
            EliminationCause::Forfeit(ForfeitReason::TimedOut)
        );
        assert_eq!(test_room.rooms[machine].status(), RoomStatus::Connected);
    }
}

#[test]
fn leaving_guest_forfeits_and_frees_seat() {
    let mut test_room = TestRoom::with_started_match(2, "");
    test_room.rooms.pop();
    test_room.advance_frames(30);
    assert_eq!(
        test_room.get_match_state(0).boards()[1]
            .elimination()
            .unwrap()
            .cause,
        EliminationCause::Forfeit(ForfeitReason::Left)
    );
    test_room.join(ROOM_CODE, None);
    test_room.advance_frames(10);
    assert_eq!(test_room.rooms[1].seat(), Some(1));
}

#[test]
fn series_restarts_after_second_win() {
    let mut test_room = TestRoom::open(build_test_rules(""), 2, 1);
    for (loser, wins, series_winner) in [
        (0, [0, 1], None),
        (1, [1, 1], None),
        (0, [1, 2], Some(1)),
        (1, [1, 0], None),
    ] {
        test_room.start_match(LATENCY);
        test_room.play_moves(loser, "hard_drop*15");
        test_room.assert_agreement();
        let lobby = test_room.rooms[1].lobby();
        assert_eq!(
            (&lobby.wins[..], lobby.series_winner()),
            (&wins[..], series_winner)
        );
        test_room.advance_frames(300);
        assert!(test_room.is_over() && test_room.rooms[0].is_result_acknowledged());
    }
}

#[test]
fn spectator_taking_free_seat_starts_new_series() {
    let mut test_room = TestRoom::open(build_test_rules(""), 2, 3);
    test_room.start_match(LATENCY);
    test_room.play_moves(0, "hard_drop*15");
    test_room.assert_agreement();
    test_room.start_match(LATENCY);
    test_room.join(ROOM_CODE, None);
    test_room.advance_frames(60);
    test_room.rooms[2].request_seat();
    test_room.advance_frames(60);
    assert_eq!(test_room.rooms[2].seat(), None);

    test_room.rooms.remove(1);
    test_room.advance_frames(120);
    assert_eq!(test_room.rooms[1].lobby().wins, [1, 1]);
    test_room.rooms[1].request_seat();
    test_room.advance_frames(60);
    let former_spectator = &test_room.rooms[1];
    assert_eq!(
        (former_spectator.seat(), &former_spectator.lobby().wins[..]),
        (Some(1), &[0, 0][..])
    );
    test_room.start_match(LATENCY);
    test_room.play_moves(0, "hard_drop*15");
    test_room.assert_agreement();
    assert_eq!(test_room.rooms[0].lobby().wins, [0, 1]);
}

#[test]
fn handshake_accepts_only_valid_guests_as_players_or_spectators() {
    let mut test_room = TestRoom::open(build_test_rules(""), 2, 1);
    for (code, ruleset) in [
        ("wrong", None),
        (ROOM_CODE, Some("nothing")),
        (ROOM_CODE, Some("chains")),
        (ROOM_CODE, None),
    ] {
        test_room.join(code, ruleset);
    }
    test_room.advance_frames(10);
    assert_eq!(
        test_room.get_close_reason(1),
        "that is not this room's code"
    );
    assert!(test_room.rooms[1].rules().is_none());
    assert_eq!(
        test_room.get_close_reason(2),
        "the host has no built-in ruleset \"nothing\""
    );
    assert_eq!(
        [3, 4].map(|machine| test_room.rooms[machine].seat()),
        [Some(1), None]
    );
    test_room.rooms.drain(1..3);
    test_room.start_match(Duration::ZERO);
    assert_eq!(
        test_room.get_match_state(2).boards()[1]
            .game()
            .rules()
            .width,
        6
    );
}

#[test]
fn guest_receives_only_referenced_images() {
    let image = encode_solid_png(2, 2, [9, 9, 9, 255]);
    let edits = "rules.theme = { background = 'sky.png' }\nrules.data = { later = \"drawn.png\" }";
    let sources = with_assets(
        build_test_rules(edits),
        &[
            ("sky.png", &image),
            ("drawn.png", &image),
            ("private.png", &image),
        ],
    );
    let mut test_room = TestRoom::open(sources, 2, 1);
    test_room.start_match(LATENCY);
    let sources = test_room.get_match_state(1).boards()[1].game().sources();
    let has_asset = |path| {
        sources
            .load_asset(path)
            .unwrap()
            .is_some_and(|asset| *asset.bytes == *image)
    };
    assert_eq!(
        ["sky.png", "drawn.png", "private.png"].map(has_asset),
        [true, true, false]
    );
}

#[test]
fn invitation_parses_pasted_text_and_rejects_invalid_urls() {
    let invitation = Invitation::new("[::1]:7777", u64::MAX - 1);
    assert_eq!(invitation.to_string(), "ws://[::1]:7777/yzzzzzzzzzzz");
    for raw_value in [
        "ws://[::1]:7777/yzzzzzzzzzzz",
        "\u{feff} <WS://[::1]:7777/YZZZZZZZZZZZ/>.\r\n",
    ] {
        assert_eq!(raw_value.parse(), Ok(invitation.clone()));
    }
    assert_eq!(
        "wss://example.org/a/b/c"
            .parse::<Invitation>()
            .unwrap()
            .url(),
        "wss://example.org/a/b/"
    );
    for raw_value in [
        "",
        "ws://host:1",
        "ws://host:1/",
        "http://host/code",
        "ws:///code",
        "ws://a b/code",
        "ws://old/codews://new/code",
    ] {
        assert!(
            raw_value
                .parse::<Invitation>()
                .unwrap_err()
                .to_string()
                .contains("ws://HOST:PORT/CODE"),
            "{raw_value}"
        );
    }
}
