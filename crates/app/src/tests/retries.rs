//! Tests of retries, countdowns, and inputs that are held across them.

use super::*;

fn create_countdown_ruleset() -> Arc<dyn Sources> {
    variant_sources(
        "default",
        "rules.countdown, rules.previews, rules.arr = 2, 2, 0",
    )
}

fn get_countdown_text(test_app: &TestApp) -> String {
    test_app
        .app
        .build_view()
        .game_view
        .countdown
        .unwrap_or_default()
}

fn is_at_left_wall(test_app: &TestApp) -> bool {
    !test_app.engine().fits(-1, 0)
}

#[test]
fn retry_key_restarts_from_play_pause_and_game_over() {
    for keys in ["space", "space escape", &"space ".repeat(20)] {
        let mut test_app = TestApp::new(builtin_sources("default"));
        test_app.send_keys(keys);
        test_app.send_keys("f4");
        test_app.advance_ticks(1);
        let engine = test_app.engine();
        assert_eq!(
            (
                test_app.dialog_title().as_str(),
                engine.placed_count(),
                engine.ticks()
            ),
            ("", 0, 1),
            "{keys}"
        );
    }
}

#[test]
fn countdown_shows_the_queue_and_blocks_ticks_and_moves() {
    let mut test_app = TestApp::new(create_countdown_ruleset());
    assert_eq!(get_countdown_text(&test_app), "2");
    let next = test_app.app.build_view().game_view.next.unwrap();
    assert!(next.pieces.iter().all(|piece| !piece.is_empty()));
    test_app.send_keys("space");
    test_app.advance_ticks(119);
    assert_eq!(
        (
            get_countdown_text(&test_app).as_str(),
            test_app.engine().ticks(),
            test_app.engine().placed_count()
        ),
        ("1", 0, 0)
    );
    test_app.advance_ticks(6);
    assert_eq!(
        (
            get_countdown_text(&test_app).as_str(),
            test_app.engine().ticks()
        ),
        ("", 5)
    );
    test_app.send_keys("escape escape");
    test_app.advance_ticks(121);
    assert_eq!(test_app.engine().ticks(), 6);
}

#[test]
fn countdown_setting_can_shorten_but_not_lengthen_the_countdown() {
    for (setting, expected_ticks) in [("0", 200), ("0.5", 170), ("9", 80)] {
        let mut test_app = TestApp::with_settings(
            &format!("countdown = {setting}"),
            create_countdown_ruleset(),
        );
        test_app.advance_ticks(200);
        assert_eq!(test_app.engine().ticks(), expected_ticks, "{setting}");
    }
}

#[test]
fn countdown_added_by_a_reload_does_not_pause_the_game() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::new(sources.clone());
    test_app.advance_ticks(1);
    sources.save_edits("rules.countdown = 3");
    test_app.send_keys("f5");
    test_app.advance_ticks(10);
    assert_eq!(test_app.engine().ticks(), 11);
}

#[test]
fn das_charges_during_the_countdown() {
    // DAS is 10 ticks. The key is pressed `lead_ticks` before the countdown ends.
    for (lead_ticks, ticks_to_wall) in [(100, 1), (5, 6), (1, 10)] {
        let mut test_app = TestApp::new(create_countdown_ruleset());
        let start_column = test_app.piece_column();
        test_app.advance_ticks(120 - lead_ticks);
        test_app.send_keys("+a");
        test_app.advance_ticks(lead_ticks + ticks_to_wall - 1);
        assert_eq!(test_app.piece_column(), start_column - 1, "{lead_ticks}");
        test_app.advance_ticks(1);
        assert!(is_at_left_wall(&test_app), "{lead_ticks}");
    }
}

#[test]
fn held_direction_applies_after_a_retry_a_resume_or_a_new_game() {
    for keys in ["f4", "escape escape", "escape down enter"] {
        for uses_gamepad in [false, true] {
            let mut test_app = TestApp::new(variant_sources("default", "rules.arr = 0"));
            test_app.send_keys("+d");
            test_app.advance_ticks(20);
            test_app.send_keys("-d escape");
            if uses_gamepad {
                test_app.hold_buttons(0, "left")
            } else {
                test_app.send_keys("+a")
            }
            test_app.advance_ticks(20);
            test_app.send_keys(keys.trim_prefix("escape"));
            test_app.advance_ticks(1);
            assert!(is_at_left_wall(&test_app), "{keys}, {uses_gamepad}");
        }
    }
}

#[test]
fn direction_held_at_startup_applies_but_hard_drop_does_not() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    let start_column = test_app.piece_column();
    test_app
        .app
        .handle_event(AppEvent::Held(1, Key::Left.into()));
    test_app
        .app
        .handle_event(AppEvent::Held(2, Key::Space.into()));
    assert_eq!(
        (test_app.piece_column(), test_app.engine().placed_count()),
        (start_column - 1, 0)
    );
    test_app.send_keys("f4");
    assert_eq!(test_app.engine().placed_count(), 0);
}

#[test]
fn replay_reproduces_precharged_das_and_handling_overrides() {
    let settings = "[handling]\nrepeat_pause_ms = 100\nsoft_drop_carries = true";
    let mut test_app = TestApp::with_settings(settings, create_countdown_ruleset());
    test_app.send_keys("+a +s");
    test_app.advance_ticks(200);
    test_app.send_keys("escape");
    let mut player = test_app
        .platform
        .load_replay(&test_app.list_replay_paths()[0])
        .unwrap();
    player.seek(player.length()).unwrap();
    assert!(player.mismatch().is_none());
    assert!(test_app.engine().placed_count() >= 2);
    assert_eq!(
        player.game().engine().field().to_picture_rows(),
        test_app.engine().field().to_picture_rows()
    );
    assert_eq!(
        player.game().engine().handling,
        test_app.settings().get_single_player_handling()
    );
}

#[test]
fn a_seeded_game_is_practice_and_so_are_its_retries() {
    let mut test_app = TestApp::open(
        FakePlatform::default(),
        builtin_sources("default"),
        create_seeded_config(),
    );
    for _ in 0..2 {
        test_app.top_out();
        assert_eq!(
            test_app.app.build_view().game_view.badge.unwrap(),
            "Practice"
        );
        test_app.send_keys("f4");
    }
    assert!(
        test_app
            .platform
            .open_user_data()
            .unwrap()
            .load_leaderboards()
            .unwrap()
            .entries
            .is_empty()
    );
}

#[test]
fn pause_hides_the_playfield_only_in_a_ranked_game() {
    let is_playfield_visible = |test_app: &TestApp| {
        let game_view = test_app.app.build_view().game_view;
        let has_queue = !game_view.next.unwrap().pieces[0].is_empty();
        assert_eq!(!game_view.playfield.tiles.is_empty(), has_queue);
        has_queue
    };
    let mut test_app = TestApp::new(builtin_sources("modern"));
    test_app.send_keys("space space escape");
    assert!(!is_playfield_visible(&test_app));
    test_app.send_keys("escape");
    assert!(is_playfield_visible(&test_app));
    test_app.app.handle_event(AppEvent::Focus(true));
    test_app.app.handle_event(AppEvent::Focus(false));
    assert!(!is_playfield_visible(&test_app));
    test_app.app.handle_event(AppEvent::Focus(true));
    test_app.send_keys("escape backspace escape");
    assert!(is_playfield_visible(&test_app));
}

#[test]
fn watching_the_paused_game_makes_it_practice() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("space escape");
    test_app.app.handle_event(AppEvent::FileDropped(
        test_app.list_replay_paths()[0].clone(),
    ));
    test_app.send_keys("escape escape");
    assert_eq!(
        test_app.app.build_view().game_view.badge.unwrap(),
        "Practice"
    );
}

#[test]
fn rulesets_tip_is_shown_only_on_first_launch() {
    let mut test_app = TestApp::open(
        FakePlatform::default(),
        builtin_sources("default"),
        GameConfig::default(),
    );
    test_app.advance_ticks(600);
    assert!(
        test_app.toast_text().contains("Rulesets"),
        "{}",
        test_app.toast_text()
    );
    assert_eq!(test_app.engine().ticks(), 600);
    assert_eq!(
        test_app
            .restart(builtin_sources("default"), create_seeded_config())
            .toast_text(),
        ""
    );
}

#[test]
fn window_size_persists_and_full_screen_state_tracks_the_window_manager() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.app.handle_event(AppEvent::Resized(1000, 900));
    test_app.send_keys("f11");
    test_app.app.handle_event(AppEvent::FullScreen(false));
    test_app.app.take_requests();
    test_app.send_keys("f11");
    assert!(test_app.has_requested(&PlatformRequest::SetFullScreen(true)));
    test_app.app.handle_event(AppEvent::Resized(1000, 800));
    test_app.app.close();
    assert_eq!(
        test_app
            .restart(builtin_sources("default"), create_seeded_config())
            .app
            .window_size(),
        Some((1000, 800))
    );
}
