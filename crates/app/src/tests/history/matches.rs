//! Tests of match replays in the Replays screen and in the replay viewer.

use luamino_render::{HitTarget, Playback, assert_fits};
use luamino_script::Game;
use luamino_versus::{DisplayName, ForfeitReason, Match, MatchReplay, Participant, SharedStart};

use super::rulesets::type_text;
use crate::tests::*;

/// Stores the replay of a match of the default ruleset, as recorded by seat 0, and returns its path. The seat `loser`
/// forfeits after `ticks`.
fn store_match_replay(
    platform: &FakePlatform,
    names: &[&str],
    ticks: u32,
    loser: Option<usize>,
) -> PathBuf {
    let create_participant = |name: &&str| Participant {
        name: DisplayName::new(name),
        game: Game::load(builtin_sources("default")).unwrap(),
        board: None,
    };
    let participants = names.iter().map(create_participant).collect();
    let mut match_state = Match::start(participants, SharedStart::from_seed(1)).unwrap();
    for _ in 0..ticks {
        match_state.tick();
    }
    if let Some(seat) = loser {
        match_state.forfeit(seat, ForfeitReason::Left);
        match_state.finish_if_decided();
    }
    let user_data = platform.open_user_data().unwrap();
    let (path, start_time) = user_data.create_match_path("default");
    let mut replay = MatchReplay::from_match(&match_state);
    replay.summary.start_time = start_time;
    replay.summary.local_seat = Some(0);
    user_data.store_file(&path, replay.to_bytes().unwrap());
    path
}

fn list_row_texts(test_app: &TestApp) -> Vec<String> {
    let rows = test_app.dialog().rows.into_iter();
    rows.map(|row| format!("{}: {}", row.label, row.value))
        .collect()
}

fn list_enlarged_seats(test_app: &TestApp) -> Vec<usize> {
    let seats = test_app.app.build_view().seats;
    (0..seats.len())
        .filter(|seat| seats[*seat].is_local)
        .collect()
}

fn get_time_text(test_app: &TestApp) -> String {
    test_app.app.build_view().seek_bar.unwrap().time
}

#[test]
fn match_replays_are_listed_filtered_kept_and_deleted_but_never_resumed() {
    let platform = FakePlatform::default();
    store_match_replay(&platform, &["Ada", "Bo"], 60, Some(1));
    store_match_replay(&platform, &["Ada", "Cy"], 60, Some(0));
    store_match_replay(&platform, &["Ada", "Abandoned"], 599, None);
    let unfinished_path = store_match_replay(&platform, &["Ada", "Di", "Ed", "Flo"], 600, None);
    let mut test_app = TestApp::open(platform, builtin_sources("default"), GameConfig::default());
    assert_eq!(test_app.dialog_title(), "");
    test_app.send_keys("escape");
    test_app.activate_row("Replays");
    let all_rows = [
        "Ada · Di +2: Unfinished",
        "Ada · Cy: Cy wins",
        "Ada · Bo: Ada wins",
    ];
    assert_eq!(list_row_texts(&test_app), all_rows);
    assert_fits(&test_app.app.build_view());

    test_app.send_keys("right right");
    assert_eq!(list_row_texts(&test_app), all_rows[2..]);
    test_app.send_keys("left left");
    type_text(&mut test_app, "flo");
    assert_eq!(list_row_texts(&test_app), all_rows[..1]);
    test_app.send_keys("tab");
    assert_eq!(list_row_texts(&test_app), ["★ Ada · Di +2: Unfinished"]);
    test_app.send_keys("tab delete");
    test_app.activate_row("Delete");
    assert_eq!(test_app.platform.files.get_file(unfinished_path), None);
}

#[test]
fn match_replay_uses_the_viewer_keys_and_cannot_be_taken_over() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    let path = store_match_replay(&test_app.platform, &["Ada", "Bo"], 600, Some(0));
    test_app.platform.files.put_file(
        "a match.txt",
        test_app.platform.files.get_file(path).unwrap(),
    );
    test_app
        .app
        .handle_event(AppEvent::FileDropped("a match.txt".into()));
    test_app.advance_ticks(60);
    assert_eq!(get_time_text(&test_app), "0:01.00 / 0:10.00");
    test_app.send_keys("right . . . , , , enter");
    test_app.advance_ticks(60);
    assert_eq!(get_time_text(&test_app), "0:06.00 / 0:10.00");

    for (keys, expected_seats) in [
        ("", &[0][..]),
        ("tab", &[1]),
        ("tab", &[]),
        ("2", &[1]),
        ("2", &[]),
    ] {
        test_app.send_keys(keys);
        assert_eq!(
            list_enlarged_seats(&test_app),
            expected_seats,
            "after {keys}"
        );
    }
    test_app
        .app
        .handle_event(AppEvent::Click(HitTarget::Seat(0), 0.5));
    assert_eq!(list_enlarged_seats(&test_app), [0]);

    test_app.send_keys("end");
    assert_eq!(test_app.dialog_title(), "Bo wins");
    assert_fits(&test_app.app.build_view());
    test_app.send_keys("home");
    assert_eq!(test_app.dialog_title(), "");
    assert!(
        test_app
            .app
            .build_view()
            .seats
            .iter()
            .all(|seat| seat.eliminated_label.is_none())
    );
    test_app.send_keys("escape");
    assert_eq!(test_app.dialog_title(), "Paused");
}

#[test]
fn watching_a_match_replay_writes_no_files() {
    let recording_platform = FakePlatform::default();
    let path = store_match_replay(&recording_platform, &["Ada", "Bo"], 60, Some(1));
    let replay =
        Playback::from_bytes(&path, &recording_platform.files.get_file(&path).unwrap()).unwrap();
    let platform = FakePlatform::default();
    let app = App::from_replay(platform.clone(), replay).unwrap();
    let mut test_app = TestApp { app, platform };
    test_app.advance_ticks(90);
    assert_eq!(test_app.dialog_title(), "Ada wins");
    assert!(test_app.platform.files.list_paths().is_empty());
}

#[test]
fn a_match_that_cannot_be_stored_is_reported_once() {
    let platform = FakePlatform::default();
    platform.files.set_full(true);
    let user_data = platform.open_user_data().unwrap();
    let (path, _) = user_data.create_match_path("default");
    user_data.store_file(&path, vec![1]);
    user_data.store_file(&path, vec![2]);
    assert!(
        user_data
            .take_write_error()
            .unwrap()
            .contains("cannot be saved")
    );
    assert_eq!(user_data.take_write_error(), None);
}
