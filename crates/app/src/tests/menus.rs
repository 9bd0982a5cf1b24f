//! Tests of the menus: navigation, settings and layout.

use super::*;
use crate::settings::{BoundInput, Device};
use luamino_render::TextBlock;
use luamino_render::assert_fits;
use luamino_render::{Frame, Renderer};

fn open_settings_screen() -> TestApp {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("escape");
    test_app.activate_row("Settings");
    test_app
}

#[test]
fn rulesets_screen_describes_and_starts_a_ruleset() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("escape");
    test_app.activate_row("Rulesets");
    assert_eq!(test_app.dialog().rows.len(), list_builtin_names().len());
    test_app.select_row("Jewels");
    // The first frame only requests the thumbnail.
    test_app.dialog();
    let text_blocks = test_app.dialog().text_blocks;
    assert!(
        matches!(&text_blocks[0], TextBlock::Thumbnail(playfield) if playfield.tiles.len() > 6)
    );
    assert!(matches!(&text_blocks[2], TextBlock::Text(text) if text.contains("jewels")));
    test_app.send_keys("enter");
    test_app.activate_row("Start");
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            test_app.app.build_view().game_view.title.as_str()
        ),
        ("", "Jewels")
    );
}

#[test]
fn settings_apply_immediately_and_persist() {
    let mut test_app = open_settings_screen();
    test_app.activate_row("Ghost");
    test_app.activate_row("Tile patterns");
    test_app.activate_row("Flashes and shakes");
    test_app.activate_row("Handling");
    test_app.select_row("ARR (repeat interval)");
    test_app.send_keys(&"left ".repeat(33));
    test_app.send_keys("escape");
    test_app.select_row("Language");
    test_app.send_keys("left");
    assert_eq!(test_app.dialog_title(), "設定");

    let mut test_app = test_app.restart(builtin_sources("default"), create_seeded_config());
    let game_view = test_app.app.build_view().game_view;
    assert_eq!(
        (
            game_view.stats[0].label.as_str(),
            game_view.playfield.ghost.len()
        ),
        ("スコア", 0)
    );
    assert!(game_view.reduced_motion && game_view.playfield.tiles[0].style.pattern.is_some());
    test_app.send_keys("+a");
    test_app.advance_ticks(10);
    assert!(!test_app.engine().fits(-1, 0));
}

#[test]
fn volume_and_full_screen_settings_send_platform_requests() {
    let platform = FakePlatform::default();
    platform
        .settings
        .set_contents("volume = 40\nfull_screen = true");
    let mut test_app = TestApp::open(platform, builtin_sources("default"), create_seeded_config());
    assert_eq!(
        test_app.app.take_requests(),
        [
            PlatformRequest::SetVolume(40),
            PlatformRequest::SetFullScreen(true)
        ]
    );
    test_app.send_keys("f11");
    assert_eq!(
        test_app.app.take_requests(),
        [PlatformRequest::SetFullScreen(false)]
    );
    test_app.send_keys("escape");
    test_app.activate_row("Settings");
    test_app.activate_row("Volume");
    assert!(test_app.has_requested(&PlatformRequest::SetVolume(45)));
}

#[test]
fn das_override_starts_from_the_ruleset_value_and_can_be_reset() {
    let mut test_app = open_settings_screen();
    test_app.activate_row("Handling");
    test_app.select_row("DAS (repeat delay)");
    test_app.send_keys("left");
    assert_eq!(
        test_app.settings().handling_overrides[0].das_ms,
        Some(160.0)
    );
    test_app.send_keys("backspace");
    assert_eq!(test_app.settings().handling_overrides[0].das_ms, None);
}

#[test]
fn rebinding_a_key_to_another_action_shows_the_conflict() {
    let mut test_app = open_settings_screen();
    test_app.activate_row("Keys");
    test_app.activate_row("Bomb");
    test_app.send_keys("f5");
    assert_eq!(test_app.toast_text(), "That key cannot be bound");
    test_app.send_keys("enter");
    test_app
        .app
        .handle_event(AppEvent::Press(0, crate::KeyPress::default()));
    assert_eq!(test_app.dialog_title(), "Keys");
    test_app.send_keys("enter a");
    let warning = TextBlock::Warning("A does “Bomb”, so it cannot do “Left”.".into());
    assert!(
        test_app.dialog().text_blocks.contains(&warning),
        "{:?}",
        test_app.dialog()
    );
    test_app.send_keys("escape escape escape a");
    assert_eq!(
        test_app.get_hud_value("Bombs"),
        Gauge::Pips {
            filled: 2,
            total: 2
        }
    );
}

#[test]
fn a_gamepad_button_can_be_bound() {
    let mut test_app = open_settings_screen();
    test_app.activate_row("Gamepad");
    test_app.activate_row("Bomb");
    test_app.tap_buttons("r2");
    let binding = test_app
        .settings()
        .get_binding_override(&Device::Gamepad.into(), "bomb")
        .unwrap();
    assert_eq!(binding.added, [BoundInput::Button(Button::R2)]);
    test_app.send_keys("escape escape escape");
    test_app.tap_buttons("r2");
    assert_eq!(
        test_app.get_hud_value("Bombs"),
        Gauge::Pips {
            filled: 2,
            total: 2
        }
    );
}

#[test]
fn invalid_settings_file_is_reported_with_its_line() {
    let platform = FakePlatform::default();
    platform
        .settings
        .set_contents("ghost = true\nvolume = loud\n");
    let test_app = TestApp::open(platform, builtin_sources("default"), create_seeded_config());
    assert!(
        test_app.toast_text().contains("settings.toml:2"),
        "{}",
        test_app.toast_text()
    );
}

#[test]
fn mouse_selects_and_activates_the_row_under_the_pointer() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("escape");
    let mut renderer = Renderer::default();
    renderer.render(&test_app.app.build_view(), &mut Frame::new(800, 720));
    let mut hit_targets: Vec<_> = (0..680)
        .filter_map(|y| renderer.hit_test((400.0, y as f32)))
        .collect();
    hit_targets.dedup();
    assert_eq!(hit_targets.len(), test_app.dialog().rows.len());
    test_app.app.handle_event(AppEvent::Hover(hit_targets[3].0));
    assert_eq!(test_app.dialog().selected, 3);
    test_app
        .app
        .handle_event(AppEvent::Click(hit_targets[5].0, 0.5));
    assert_eq!(test_app.dialog_title(), "Replays");
    test_app.send_keys("escape escape");
    test_app
        .app
        .handle_event(AppEvent::Click(luamino_render::HitTarget::Hint(0), 0.5));
    assert_eq!(test_app.dialog_title(), "Paused");
}

/// In debug builds, this also detects a translation key that is missing from the language files.
#[test]
fn every_screen_fits_the_window_in_every_language() {
    for language in luamino_render::Language::all() {
        let platform = FakePlatform {
            locale: language.code(),
            ..FakePlatform::default()
        };
        let mut test_app =
            TestApp::open(platform, builtin_sources("modern"), GameConfig::default());
        let send_keys_and_assert_fits = |test_app: &mut TestApp, keys: &str| {
            test_app.send_keys(keys);
            assert_fits(&test_app.app.build_view());
        };
        test_app.top_out();
        send_keys_and_assert_fits(&mut test_app, "");
        send_keys_and_assert_fits(&mut test_app, "escape down");
        for _ in 2..test_app.dialog().rows.len() - 1 {
            send_keys_and_assert_fits(&mut test_app, "down enter");
            for _ in 0..test_app.dialog().rows.len() {
                send_keys_and_assert_fits(&mut test_app, "down");
            }
            test_app.send_keys("escape");
        }
        for keys in [
            "up enter down down enter",
            "down enter",
            "escape escape escape up enter enter",
            "enter",
        ] {
            send_keys_and_assert_fits(&mut test_app, keys);
        }
        assert!(test_app.app.build_view().seek_bar.is_some());
    }
}
