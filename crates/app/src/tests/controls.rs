//! Tests of key bindings, gamepad bindings and handling settings.

use luamino_render::TextBlock;

use super::*;
use crate::KeyPress;

impl TestApp {
    fn open_settings(&mut self, page: &str) {
        self.send_keys("escape");
        self.activate_row("Settings");
        self.activate_row(page);
    }

    fn close_menus(&mut self) {
        while !self.dialog_title().is_empty() {
            self.send_keys("escape");
        }
    }

    /// Taps a key that has both a physical and a logical name, such as `numpad8` and `up`.
    fn tap_physical_key(&mut self, physical_name: &str, logical_name: &str) {
        let press = KeyPress {
            key: Key::from_name(logical_name),
            physical_key: Key::from_name(physical_name),
        };
        self.app
            .handle_event(AppEvent::Press(compute_key_id(physical_name), press));
        self.app
            .handle_event(AppEvent::Release(compute_key_id(physical_name)));
    }

    fn get_key_caps(&self, label: &str) -> String {
        let mut rows = self.dialog().rows.into_iter();
        rows.find(|row| row.label == label)
            .unwrap()
            .keycaps
            .join(" ")
    }

    fn get_bomb_gauge(&self) -> Gauge {
        self.get_hud_value("Bombs")
    }
}

#[test]
fn each_shortcut_can_be_rebound() {
    let settings = "[window_keys]\nretry = 't'\nundo = 'u'\nhint = 'h'\nquit = 'f10'";
    let mut test_app = TestApp::with_settings(settings, builtin_sources("default"));
    test_app.send_keys("space space f4 backspace f3 q");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.app.build_view().game_view.badge
        ),
        (2, None)
    );
    assert!(!test_app.has_requested(&PlatformRequest::Quit));
    test_app.send_keys("u h");
    assert_eq!(test_app.engine().placed_count(), 1);
    assert!(
        !test_app
            .app
            .build_view()
            .game_view
            .playfield
            .hint_cells
            .is_empty()
    );
    let hints = test_app.app.build_view().hints;
    let keys: Vec<_> = hints.iter().map(|hint| hint.keys[0].to_string()).collect();
    assert_eq!(keys, ["escape", "t", "u", "h", "f10"]);
    test_app.send_keys("escape t f10");
    assert_eq!(test_app.engine().placed_count(), 0);
    assert!(test_app.has_requested(&PlatformRequest::Quit));
}

#[test]
fn q_at_the_rebind_prompt_is_bound_instead_of_quitting() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.open_settings("Keys");
    test_app.activate_row("Bomb");
    test_app.send_keys("q");
    assert_eq!(
        (
            test_app.get_key_caps("Bomb").as_str(),
            test_app.get_key_caps("Quit").as_str()
        ),
        ("Q B", "")
    );
    test_app.close_menus();
    test_app.send_keys("q");
    assert_eq!(
        test_app.get_bomb_gauge(),
        Gauge::Pips {
            filled: 2,
            total: 2
        }
    );
    assert!(!test_app.has_requested(&PlatformRequest::Quit));
}

#[test]
fn shortcut_bound_to_an_arrow_key_does_not_override_menu_navigation() {
    let mut test_app =
        TestApp::with_settings("[window_keys]\nquit = 'down'", builtin_sources("default"));
    test_app.send_keys("escape down");
    assert_eq!(test_app.dialog().selected, 1);
    assert!(!test_app.has_requested(&PlatformRequest::Quit));
}

#[test]
fn physical_key_binding_takes_precedence_over_logical_key_binding() {
    let settings = "[keys]\nbomb = 'numpad8'\nleft = 'shift'\nright = 'rshift'\nhard_drop = 'up'";
    let mut test_app = TestApp::with_settings(settings, builtin_sources("default"));
    let start_column = test_app.piece_column();
    test_app.tap_physical_key("lshift", "shift");
    assert_eq!(test_app.piece_column(), start_column - 1);
    test_app.tap_physical_key("rshift", "shift");
    assert_eq!(test_app.piece_column(), start_column);
    test_app.tap_physical_key("numpad8", "up");
    assert_eq!(
        (test_app.engine().placed_count(), test_app.get_bomb_gauge()),
        (
            0,
            Gauge::Pips {
                filled: 2,
                total: 2
            }
        )
    );

    let mut test_app =
        TestApp::with_settings("[keys]\nhard_drop = 'up'", builtin_sources("default"));
    test_app.tap_physical_key("numpad8", "up");
    assert_eq!(test_app.engine().placed_count(), 1);
}

#[test]
fn binding_numpad_4_to_left_keeps_the_left_arrow_bound() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.open_settings("Keys");
    test_app.activate_row("Left");
    test_app.tap_physical_key("numpad4", "left");
    assert_eq!(test_app.get_key_caps("Left"), "Num 4 A ←");
}

#[test]
fn rebinding_with_left_shift_removes_a_generic_shift_binding() {
    let mut test_app = TestApp::with_settings("[keys]\nbomb = 'shift'", builtin_sources("default"));
    test_app.open_settings("Keys");
    for expected_caps in ["", "L Shift"] {
        test_app.activate_row("Bomb");
        test_app.tap_physical_key("lshift", "shift");
        assert_eq!(test_app.get_key_caps("Bomb"), expected_caps);
    }
}

#[test]
fn ruleset_specific_binding_applies_only_to_that_ruleset() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.open_settings("Keys");
    test_app.activate_row("Changes are for");
    test_app.activate_row("Hard drop");
    test_app.send_keys("j");
    for (name, expected_piece_count) in [("modern", 0), ("default", 1)] {
        test_app = test_app.restart(builtin_sources(name), create_seeded_config());
        test_app.send_keys("j");
        assert_eq!(
            test_app.engine().placed_count(),
            expected_piece_count,
            "{name}"
        );
    }
    test_app.open_settings("Keys");
    test_app.select_row("Hard drop");
    test_app.send_keys("backspace");
    assert_eq!(test_app.get_key_caps("Hard drop"), "W Space");
}

#[test]
fn disabled_action_reports_the_option_that_enables_it() {
    let expected_message = "“Half turn” is switched off. Set the option “Half turn” to On.";
    let mut test_app = TestApp::new(builtin_sources("modern"));
    test_app.open_settings("Keys");
    test_app.activate_row("Half turn");
    test_app.send_keys("v");
    assert_eq!(test_app.get_key_caps("Half turn"), "V");
    assert!(
        test_app
            .dialog()
            .text_blocks
            .contains(&TextBlock::Warning(expected_message.into()))
    );
    test_app.close_menus();
    test_app.send_keys("n");
    assert_eq!(test_app.toast_text(), "");
    test_app.send_keys("v");
    assert_eq!(test_app.toast_text(), expected_message);
    let mut test_app = test_app.restart(builtin_sources("default"), create_seeded_config());
    test_app.send_keys("v");
    assert_eq!(
        test_app.toast_text(),
        "This ruleset has no “Half turn”, and no option for it."
    );
}

#[test]
fn pause_accept_and_back_can_be_rebound_with_only_the_gamepad() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.open_settings("Gamepad");
    for (row, buttons) in [
        ("Pause", "south r3"),
        ("Accept", "south east"),
        ("Back", "east south"),
    ] {
        test_app.select_row(row);
        test_app.tap_buttons(buttons);
    }
    assert_eq!(
        ["Pause", "Accept", "Back"].map(|row| test_app.get_key_caps(row)),
        ["R3 Start", "East", "South"]
    );
    // The last button that is bound to Back cannot be unbound, and a pause button cancels the prompt.
    test_app.tap_buttons("east south east r3");
    assert_eq!(test_app.get_key_caps("Back"), "South");
    test_app.tap_buttons("south south south");
    assert_eq!(test_app.dialog_title(), "");
    test_app.tap_buttons("r3");
    assert_eq!(test_app.dialog_title(), "Paused");
}

#[test]
fn action_held_on_two_gamepads_stays_down_until_both_release() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    let left = test_app.engine().rules().find_action("left").unwrap();
    test_app.hold_buttons(0, "left");
    test_app.hold_buttons(1, "left");
    test_app.hold_buttons(0, "");
    assert!(test_app.engine().is_action_held(left));
    test_app.hold_buttons(1, "");
    assert!(!test_app.engine().is_action_held(left));
}

#[test]
fn held_button_releases_the_right_action_after_a_reload_changes_its_index() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::new(sources.clone());
    test_app.hold_buttons(0, "right");
    sources.save_edits("rules.actions.left = nil");
    test_app.send_keys("f5");
    let right = test_app.engine().rules().find_action("right").unwrap();
    assert!(test_app.engine().is_action_held(right));
    test_app.hold_buttons(0, "");
    assert!(!test_app.engine().is_action_held(right));
}

#[test]
fn dcd_pauses_auto_repeat_after_a_rotation_or_a_spawn() {
    for key in ["r", "space"] {
        for (pause_ms, expected_distance) in [(0, 3), (100, 1)] {
            let settings = format!("[handling]\nrepeat_pause_ms = {pause_ms}");
            let mut test_app = TestApp::with_settings(
                &settings,
                variant_sources("default", "rules.field.width = 40"),
            );
            test_app.send_keys("s s +a");
            test_app.advance_ticks(12);
            test_app.send_keys(key);
            let start_column = test_app.piece_column();
            test_app.advance_ticks(6);
            assert_eq!(
                start_column - test_app.piece_column(),
                expected_distance,
                "{key}, {pause_ms}"
            );
        }
    }
}

#[test]
fn soft_drop_carries_setting_overrides_the_ruleset() {
    for (name, carries) in [
        ("default", true),
        ("default", false),
        ("modern", true),
        ("modern", false),
    ] {
        let mut test_app = TestApp::with_settings(
            &format!("[handling]\nsoft_drop_carries = {carries}"),
            builtin_sources(name),
        );
        test_app.send_keys("+down space");
        let previous = test_app.engine().drop_distance();
        test_app.advance_ticks(10);
        assert_eq!(
            test_app.engine().drop_distance() < previous - 2,
            carries,
            "{name}"
        );
    }
}

#[test]
fn handling_screen_previews_changes_in_a_separate_game() {
    let get_preview_block = |test_app: &TestApp| test_app.dialog().text_blocks[0].clone();
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.open_settings("Handling");
    assert_eq!(test_app.dialog().rows[0].value, "166.7 ms · 10 f");
    test_app.select_row("ARR (repeat interval)");
    test_app.send_keys(&"left ".repeat(33));
    assert_eq!(test_app.dialog().rows[1].value, "0 ms · 0 f");
    let previous = get_preview_block(&test_app);
    test_app.activate_row("Try it");
    test_app.send_keys("+left");
    test_app.advance_ticks(10);
    let preview_game = test_app
        .app
        .dispatcher
        .screen_stack
        .get_running_game()
        .unwrap();
    assert!(!preview_game.game().engine().fits(-1, 0));
    assert_ne!(get_preview_block(&test_app), previous);
    test_app.send_keys(&format!("-left {} q f4", "space ".repeat(40)));
    assert!(!test_app.has_requested(&PlatformRequest::Quit));
    test_app.close_menus();
    assert_eq!(
        (
            test_app.engine().ticks(),
            test_app.engine().placed_count(),
            test_app.list_replay_paths().len()
        ),
        (0, 0, 0)
    );
}

#[test]
fn control_settings_screens_fit_in_every_language() {
    for language in luamino_render::Language::all() {
        let mut test_app = TestApp::with_settings(
            &format!("language = '{}'", language.code()),
            builtin_sources("modern"),
        );
        test_app.send_keys("escape");
        test_app.activate_row(language.get_text("settings"));
        for page in ["handling", "keys", "gamepad"] {
            test_app.activate_row(language.get_text(page));
            for _ in 0..test_app.dialog().rows.len() {
                test_app.send_keys("down");
                luamino_render::assert_fits(&test_app.app.build_view());
            }
            test_app.send_keys("escape");
        }
    }
}
