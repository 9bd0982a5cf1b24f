//! Tests of single-player input, pausing, undo, autoplay and hints.

use super::*;
/// Lua code that opens a three-answer prompt after each piece, and sets the score to the answer's index.
const CHOICE_SCRIPT: &str = r#"
rules:on("settle", function(game) game:choose("Which?", { "One", "Two", "Three" }) end)
rules:on("choice", function(game, choice) game.score = choice.index end)"#;

#[test]
fn game_starts_immediately_and_escape_pauses_it() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.advance_ticks(10);
    test_app.send_keys("escape");
    test_app.advance_ticks(100);
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.engine().ticks()),
        ("Paused", 10)
    );
    test_app.send_keys("escape");
    test_app.advance_ticks(5);
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.engine().ticks()),
        ("", 15)
    );
}

#[test]
fn keys_within_one_tick_keep_their_order() {
    let get_stack_after = |keys| {
        let mut test_app = TestApp::new(builtin_sources("default"));
        test_app.send_keys(keys);
        assert_eq!(test_app.engine().placed_count(), 1);
        test_app.engine().field().to_picture_rows()
    };
    assert_ne!(get_stack_after("r w"), get_stack_after("w r"));
}

#[test]
fn an_action_with_two_keys_stays_down_until_both_are_up() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    let left = test_app.engine().rules().find_action("left").unwrap();
    let start_column = test_app.piece_column();
    test_app.send_keys("+a +left -a");
    assert_eq!(
        (
            test_app.piece_column(),
            test_app.engine().is_action_held(left)
        ),
        (start_column - 2, true)
    );
    test_app.send_keys("-left");
    assert!(!test_app.engine().is_action_held(left));
}

#[test]
fn focus_loss_pauses_and_releases_keys_once_the_window_has_had_focus() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.app.handle_event(AppEvent::Focus(false));
    assert_eq!(test_app.dialog_title(), "");
    test_app.app.handle_event(AppEvent::Focus(true));
    test_app.send_keys("+a");
    let column = test_app.piece_column();
    test_app.app.handle_event(AppEvent::Focus(false));
    test_app.tap_buttons("south");
    assert_eq!(test_app.dialog_title(), "Paused");
    test_app.app.handle_event(AppEvent::Focus(true));
    test_app.send_keys("escape");
    test_app.advance_ticks(40);
    assert_eq!(
        (test_app.piece_column(), test_app.engine().ticks()),
        (column, 40)
    );
}

#[test]
fn view_is_unchanged_between_gravity_steps() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    let view = test_app.app.build_view();
    test_app.advance_ticks(60);
    assert_eq!(test_app.app.build_view(), view);
    test_app.advance_ticks(1);
    assert_ne!(test_app.app.build_view(), view);
}

#[test]
fn effects_expire_without_delaying_input() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("w b");
    let start_column = test_app.piece_column();
    test_app.send_keys("a");
    assert_eq!(test_app.piece_column(), start_column - 1);
    assert!(!test_app.app.build_view().game_view.effects.is_empty());
    assert!(test_app.has_requested(&PlatformRequest::PlaySound("bomb".into())));
    test_app.advance_ticks(60);
    assert!(test_app.app.build_view().game_view.effects.is_empty());
}

#[test]
fn enter_restarts_after_game_over_despite_late_game_input() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys(&"space ".repeat(20));
    assert_eq!(test_app.dialog_title(), "Game over");
    test_app.send_keys("down space enter");
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            test_app.engine().placed_count()
        ),
        ("", 0)
    );
}

#[test]
fn row_shows_the_enter_key_only_while_selected() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.top_out();
    for (keys, expected_caps) in [("down", &["F4"][..]), ("up", &["Enter", "F4"])] {
        test_app.send_keys(keys);
        assert_eq!(test_app.dialog().rows[0].keycaps, expected_caps);
    }
}

#[test]
fn backspace_undoes_a_game_over() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("backspace");
    assert_eq!(test_app.toast_text(), "There is nothing to undo");
    test_app.top_out();
    let piece_count = test_app.engine().placed_count();
    test_app.send_keys("backspace backspace");
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            test_app.engine().placed_count()
        ),
        ("", piece_count - 2)
    );
    assert_eq!(
        test_app.app.build_view().game_view.badge.unwrap(),
        "Practice"
    );
}

#[test]
fn game_waits_for_input_after_undoing_a_game_over() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.top_out();
    test_app.send_keys("backspace");
    let tick = test_app.engine().ticks();
    test_app.advance_ticks(200);
    assert_eq!(test_app.engine().ticks(), tick);
    test_app.send_keys("b");
    test_app.advance_ticks(5);
    assert!(test_app.engine().ticks() > tick);
}

#[test]
fn choice_accepts_a_digit_or_a_row_but_ignores_a_late_hard_drop() {
    let mut test_app = TestApp::new(variant_sources("default", CHOICE_SCRIPT));
    test_app.send_keys("space space 0 4");
    assert_eq!(test_app.dialog_title(), "Which?");
    test_app.send_keys("3");
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.engine().score),
        ("", 3)
    );
    test_app.send_keys("space");
    test_app.advance_ticks(30);
    test_app.activate_row("Two");
    assert_eq!(test_app.engine().score, 2);
}

#[test]
fn q_quits_from_play_and_from_menus() {
    for keys in [
        "",
        "escape",
        "f1",
        "escape end up up enter",
        &"space ".repeat(20),
    ] {
        let mut test_app = TestApp::new(builtin_sources("default"));
        test_app.send_keys(keys);
        assert!(!test_app.has_requested(&PlatformRequest::Quit));
        test_app.send_keys("q");
        assert!(
            test_app.has_requested(&PlatformRequest::Quit),
            "after {keys}"
        );
    }
}

#[test]
fn autoplay_runs_until_the_player_moves() {
    let mut test_app = TestApp::new(variant_sources("default", CHOICE_SCRIPT));
    test_app.send_keys("f2");
    test_app.advance_ticks(300);
    let piece_count = test_app.engine().placed_count();
    assert!(piece_count >= 5, "{piece_count}");
    assert_eq!(test_app.app.build_view().game_view.badge.unwrap(), "Bot");
    test_app.send_keys("a 1");
    test_app.advance_ticks(120);
    assert_eq!(test_app.engine().placed_count(), piece_count);
    assert_eq!(
        test_app.app.build_view().game_view.badge.unwrap(),
        "Practice"
    );
}

#[test]
fn a_hint_marks_the_cells_that_fill_the_gap() {
    let board = Some(".#########\n".repeat(4));
    let config = GameConfig {
        pieces: "I".into(),
        board,
        ..create_seeded_config()
    };
    let mut test_app = TestApp::open(FakePlatform::default(), builtin_sources("default"), config);
    test_app.send_keys("f3");
    test_app.advance_ticks(1);
    assert_eq!(
        test_app.app.build_view().game_view.playfield.hint_cells,
        [(1, 4), (1, 3), (1, 2), (1, 1)]
    );
    test_app.send_keys("f3");
    assert_eq!(test_app.app.build_view().game_view.playfield.hint_cells, []);
}

#[test]
fn gamepad_controls_game_and_menus_and_pauses_on_disconnect() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.tap_buttons("up");
    test_app
        .app
        .handle_event(AppEvent::Gamepad((0, None), Duration::ZERO));
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.dialog_title().as_str()
        ),
        (1, "Paused")
    );
    test_app.tap_buttons("down south");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.dialog_title().as_str()
        ),
        (0, "")
    );
}

#[test]
fn advance_returns_the_deadline_of_a_delayed_gamepad_press() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    let up = GamepadState {
        buttons: [Button::Up].into(),
        ..GamepadState::default()
    };
    test_app
        .app
        .handle_event(AppEvent::Gamepad((0, Some(up)), Duration::ZERO));
    let wake_time = test_app.app.advance(Duration::from_millis(20));
    assert_eq!(
        (wake_time, test_app.engine().placed_count()),
        (Duration::from_millis(30), 0)
    );
    test_app.app.advance(wake_time);
    assert_eq!(test_app.engine().placed_count(), 1);
}

#[test]
fn screenshot_view_equals_the_window_view_after_the_same_input() {
    let create_sources = || {
        variant_sources(
            "default",
            "rules:on('start', function(game) game:say('Go') end)",
        )
    };
    let mut test_app = TestApp::new(create_sources());
    let mut game = luamino_script::Game::load(create_sources()).unwrap();
    game.enable_presentation_events(true);
    let start_options = luamino_script::StartOptions::from_seed(1);
    let mut session = luamino_replay::Session::begin(game, &start_options).unwrap();
    let mut recorder = luamino_render::ScreenshotRecorder::new(&mut session);
    // Each case is (key, the equivalent action, ticks to wait afterwards, whether an effect is still visible).
    for (key, action_name, ticks, has_effects) in [
        ("w", "hard_drop", 3, true),
        ("b", "bomb", 20, true),
        ("a", "left", 0, true),
        ("a", "left", 45, false),
        ("d", "right", 600, false),
    ] {
        test_app.send_keys(key);
        test_app.advance_ticks(ticks);
        let moves = format!("{action_name} wait:{ticks}");
        for step in luamino_script::parse_moves(session.game().rules(), &moves).unwrap() {
            recorder.play_move(&mut session, step).unwrap();
        }
        let view = recorder.build_view(session.game());
        assert_eq!(view, test_app.app.build_view(), "{moves}");
        assert_eq!(!view.game_view.effects.is_empty(), has_effects, "{moves}");
        assert_eq!(view.game_view.messages.is_empty(), ticks == 600, "{moves}");
    }
}
