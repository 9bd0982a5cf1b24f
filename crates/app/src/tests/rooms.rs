//! Tests of network rooms, with a host app and a guest app on a simulated network.

use super::*;
use crate::commands::AppCommand;

struct RoomFixture {
    host: TestApp,
    guest: TestApp,
    invitation: String,
}

impl RoomFixture {
    /// Hosts a room and joins it by pasting the invitation. The guest has none of the host's files.
    fn in_lobby() -> Self {
        let host_sources = variant_sources(
            "default",
            "rules.name = 'Mine'\nrules:on('lock', function(game) game:send('a:b') end)",
        );
        let mut host = TestApp::with_settings("name = 'Ada'", host_sources);
        host.send_keys("escape");
        host.activate_row("Versus");
        host.activate_row("Host a room");
        host.advance_ticks(30);
        host.activate_row("Copy the invitation");
        let mut requests = host.app.take_requests().into_iter();
        let copied_text = requests.find_map(|request| {
            if let PlatformRequest::Copy(text) = request {
                Some(text)
            } else {
                None
            }
        });

        let platform = FakePlatform {
            network: host.platform.network.clone(),
            ..FakePlatform::default()
        };
        let mut guest = TestApp::open(platform, builtin_sources("modern"), GameConfig::default());
        guest.send_keys("escape");
        guest.activate_row("Versus");
        guest.activate_row("Your name");
        guest.send_keys("q");
        guest.app.handle_event(AppEvent::Text("テストq".into()));
        guest.send_keys("backspace enter");
        guest.activate_row("Join a room");
        guest.send_keys("enter");
        assert!(guest.toast_text().contains("ws://HOST:PORT/CODE"));
        guest
            .app
            .handle_event(AppEvent::Text("ws://old/room".into()));
        guest.send_keys("+ctrl v -ctrl");
        let requests = guest.app.take_requests();
        assert!(
            requests.contains(&PlatformRequest::Paste)
                && !requests.contains(&PlatformRequest::Quit)
        );
        let invitation = copied_text.unwrap();
        let pasted = format!("{invitation}\r\n");
        guest.app.handle_event(AppEvent::Text(pasted));
        guest.send_keys("enter");
        let mut room = Self {
            host,
            guest,
            invitation,
        };
        room.advance_ticks(30);
        room
    }

    /// Creates a room in which both players are ready and the countdown has ended.
    fn in_match() -> Self {
        let mut room = Self::in_lobby();
        room.host.activate_row("I am ready");
        room.guest.activate_row("I am ready");
        room.advance_ticks(190);
        room
    }

    fn advance_ticks(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.host
                .platform
                .network
                .set_time(self.host.app.timestep.get_next_tick_time());
            self.host.advance_ticks(1);
            self.guest.advance_ticks(1);
        }
    }
}

#[test]
fn a_room_shows_names_and_readiness_and_starts_when_all_are_ready() {
    let mut room = RoomFixture::in_lobby();
    assert!(room.guest.dialog_contains("Mine"));
    room.guest.activate_row("I am ready");
    room.advance_ticks(5);
    for test_app in [&room.host, &room.guest] {
        assert!(
            test_app.dialog_contains(r#""Ada", "Not ready""#)
                && test_app.dialog_contains(r#""テスト", "Ready""#),
            "{:?}",
            test_app.dialog()
        );
        luamino_render::assert_fits(&test_app.app.build_view());
    }
    room.guest.activate_row("Keep these rules");
    assert!(room.guest.toast_text().ends_with("Installed variant"));
    room.guest.send_keys("escape");
    room.host.activate_row("I am ready");
    room.advance_ticks(5);
    assert_eq!(
        (
            room.guest.dialog_title().as_str(),
            room.guest.app.build_view().game_view.countdown.as_deref()
        ),
        ("", Some("3"))
    );
}

#[test]
fn network_match_disables_pause_undo_hints_autoplay_and_retry() {
    let mut room = RoomFixture::in_match();
    room.guest.send_keys("space backspace f2 f3 f4 f5");
    room.guest.app.handle_event(AppEvent::FileDropped(
        room.guest.platform.write_file("a.lua", ""),
    ));
    assert_eq!(room.guest.list_piece_counts(), [0, 1]);
    let start_tick = room.guest.get_board_engine(1).ticks();
    for has_focus in [true, false] {
        room.guest.app.handle_event(AppEvent::Focus(has_focus));
    }
    room.advance_ticks(20);
    assert_eq!(room.guest.dialog_title(), "");
    room.guest.send_keys("escape");
    room.advance_ticks(20);
    assert_eq!(
        (
            room.guest.get_board_engine(1).ticks(),
            room.host.list_piece_counts()
        ),
        (start_tick + 40, vec![0, 1])
    );
    assert!(room.guest.dialog_contains("The match goes on."));
}

#[test]
fn q_in_a_network_match_quits_only_from_the_menu() {
    let mut room = RoomFixture::in_match();
    for should_quit in [false, true] {
        room.host.send_keys("q");
        assert_eq!(room.host.has_requested(&PlatformRequest::Quit), should_quit);
    }
}

#[test]
fn restarted_guest_spectates_and_then_takes_the_free_seat() {
    let mut room = RoomFixture::in_match();
    let platform = FakePlatform {
        network: room.host.platform.network.clone(),
        ..FakePlatform::default()
    };
    let invitation = room.invitation.clone();
    let mut new_guest = TestApp::open(platform, builtin_sources("modern"), GameConfig::default());
    new_guest
        .app
        .dispatcher
        .execute(AppCommand::JoinRoom(invitation));
    let old_guest = std::mem::replace(&mut room.guest, new_guest);
    room.advance_ticks(30);
    assert_eq!(
        room.guest.toast_text(),
        "You are a spectator, as no seat was free"
    );
    drop(old_guest);
    room.advance_ticks(60);
    room.guest.activate_row("Take the free seat");
    room.advance_ticks(5);
    room.guest.activate_row("I am ready");
    room.host.activate_row("Rematch");
    room.advance_ticks(190);
    room.guest.send_keys("space");
    room.advance_ticks(10);
    assert_eq!(room.host.list_piece_counts(), [0, 1]);
}

#[test]
fn host_and_guest_both_save_the_result_and_can_rematch() {
    let mut room = RoomFixture::in_match();
    room.guest.send_keys(&"space ".repeat(20));
    room.advance_ticks(60);
    for test_app in [&mut room.host, &mut room.guest] {
        assert_eq!(
            test_app.load_match_replays()[0]
                .summary()
                .result
                .unwrap()
                .winner,
            Some(0)
        );
        luamino_render::assert_fits(&test_app.app.build_view());
        test_app.activate_row("Rematch");
    }
    room.advance_ticks(190);
    assert_eq!(
        (
            room.guest.dialog_title().as_str(),
            room.guest.list_piece_counts()
        ),
        ("", vec![0, 0])
    );
}

#[test]
fn disconnected_guest_is_marked_and_regains_control_after_reconnecting() {
    let mut room = RoomFixture::in_match();
    room.host
        .platform
        .network
        .disconnect_link(0, Duration::from_secs(2));
    room.advance_ticks(30);
    for (test_app, expected_status) in [
        (&room.host, "Disconnected"),
        (&room.guest, "Disconnected. Reconnecting…"),
    ] {
        assert_eq!(
            test_app.app.build_view().seats[1].note.as_deref(),
            Some(expected_status)
        );
        luamino_render::assert_fits(&test_app.app.build_view());
    }
    room.advance_ticks(150);
    room.guest.send_keys("space");
    room.advance_ticks(10);
    assert_eq!(
        (
            room.host.list_piece_counts(),
            room.host.get_board_engine(1).handling
        ),
        (
            vec![0, 1],
            room.guest.settings().get_single_player_handling()
        )
    );
}

#[test]
fn guest_is_notified_and_saves_the_replay_when_the_host_leaves() {
    let mut room = RoomFixture::in_match();
    room.advance_ticks(100);
    room.host.send_keys("escape");
    room.host.activate_row("Leave");
    room.advance_ticks(30);
    assert!(room.guest.dialog_contains("the host closed the room"));
    assert!(room.guest.load_match_replays()[0].length() >= 100);
    room.guest.activate_row("Watch the replay");
    assert!(room.guest.app.build_view().seek_bar.is_some());
}

#[test]
fn wrong_room_code_can_be_corrected() {
    let mut room = RoomFixture::in_lobby();
    room.guest.activate_row("Leave");
    room.guest.activate_row("Versus");
    room.guest.activate_row("Join a room");
    room.guest.app.handle_event(AppEvent::Text("x".into()));
    room.guest.send_keys("enter");
    room.advance_ticks(30);
    assert!(room.guest.dialog_contains("that is not this room"));
    room.guest.send_keys("enter backspace enter");
    room.advance_ticks(90);
    assert!(
        room.guest.dialog_contains("Ada"),
        "{:?}",
        room.guest.dialog()
    );
}
