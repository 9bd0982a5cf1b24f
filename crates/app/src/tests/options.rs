//! Tests of a ruleset's options and of its `game:choose` prompts.

use luamino_render::{HitTarget, TextBlock};

use super::{
    EditableSources, FakePlatform, GameConfig, TestApp, create_seeded_config, variant_sources,
};
use crate::AppEvent;

const OPTIONS_SCRIPT: &str = r#"
rules.name = "Mine"
rules.field.width = rules:option("width", { label = "Width", min = 6, max = 12, default = 10 })
rules:option("mood", { label = "Mood", choices = { "calm", "default" }, default = "calm", ranked = false })
"#;

fn create_platform_with_mod(edits: &str) -> FakePlatform {
    FakePlatform {
        user_rulesets: vec![("mine", variant_sources("default", edits))],
        ..FakePlatform::default()
    }
}

fn create_config_with_width(width: &str) -> GameConfig {
    GameConfig {
        options: [("Width".into(), width.into())].into(),
        ..GameConfig::default()
    }
}

impl TestApp {
    fn field_width(&self) -> usize {
        self.app.build_view().game_view.playfield.width as usize
    }

    fn read_settings_text(&self) -> String {
        String::from_utf8(self.platform.settings.bytes().unwrap()).unwrap()
    }

    /// Opens the options screen from the game, selects the row called `label`, and sends `keys`.
    fn adjust_option(&mut self, label: &str, keys: &str) {
        self.send_keys("escape");
        self.activate_row("Options");
        self.select_row(label);
        self.send_keys(keys);
    }
}

#[test]
fn options_set_from_the_rulesets_screen_persist() {
    let mut test_app = TestApp::open(
        create_platform_with_mod(OPTIONS_SCRIPT),
        super::builtin_sources("default"),
        create_seeded_config(),
    );
    test_app.send_keys("escape");
    test_app.activate_row("Rulesets");
    test_app.activate_row("mine");
    test_app.select_row("Width");
    test_app.send_keys("left left down enter escape");
    let expected_block = TextBlock::Note("Width: 8\nMood: default".into());
    assert!(
        test_app.dialog().text_blocks.contains(&expected_block),
        "{:?}",
        test_app.dialog()
    );
    test_app.send_keys("enter enter");
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.field_width()),
        ("", 8)
    );
    assert!(
        test_app
            .read_settings_text()
            .ends_with("[options.\"variant.lua\"]\nwidth = 8\nmood = \"default\"\n")
    );

    let mut test_app = test_app.restart(
        variant_sources("default", OPTIONS_SCRIPT),
        create_seeded_config(),
    );
    assert_eq!(test_app.field_width(), 8);
    test_app.adjust_option("Width", "backspace home enter");
    assert_eq!(test_app.field_width(), 10);
    assert!(!test_app.read_settings_text().contains("width"));
}

#[test]
fn changed_option_applies_from_the_next_game() {
    let mut test_app = TestApp::new(variant_sources("default", OPTIONS_SCRIPT));
    test_app.adjust_option("Width", "right escape escape");
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.field_width()),
        ("", 10)
    );
    test_app.send_keys("escape");
    test_app.activate_row("New game");
    assert_eq!(test_app.field_width(), 11);
}

#[test]
fn command_line_options_survive_reloads_and_retries_but_are_not_saved() {
    let platform = FakePlatform::default();
    platform
        .settings
        .set_contents("[Options.\"Variant.lua\"]\nWIDTH = 12\ngone = true\n");
    let sources = EditableSources::new(OPTIONS_SCRIPT);
    let mut test_app = TestApp::open(platform, sources.clone(), create_config_with_width("7"));
    sources.save_edits(&format!("{OPTIONS_SCRIPT} rules.name = 'Edited'"));
    test_app.advance_ticks(30);
    assert_eq!(
        (
            test_app.engine().rules().name.as_str(),
            test_app.field_width()
        ),
        ("Edited", 7)
    );
    test_app.top_out();
    test_app.send_keys("enter");
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.field_width()),
        ("", 7)
    );
    assert_eq!(
        test_app
            .restart(sources, create_seeded_config())
            .field_width(),
        12
    );
}

#[test]
fn unfinished_game_is_offered_unless_different_options_are_requested() {
    let sources = variant_sources("default", OPTIONS_SCRIPT);
    let mut test_app = TestApp::open(
        FakePlatform::default(),
        sources.clone(),
        create_config_with_width("7"),
    );
    test_app.send_keys("a");
    test_app.advance_ticks(1830);
    let mut overridden = create_config_with_width("7");
    overridden.options.insert("fall_delay".into(), "9".into());
    for (config, expected_title, expected_width) in [
        (GameConfig::default(), "Welcome back", 7),
        (create_config_with_width("7"), "Welcome back", 7),
        (create_config_with_width("9"), "", 9),
        (overridden, "", 7),
    ] {
        test_app = test_app.restart(sources.clone(), config);
        assert_eq!(
            (test_app.dialog_title().as_str(), test_app.field_width()),
            (expected_title, expected_width)
        );
    }
}

#[test]
fn options_screen_shows_the_leaderboard_of_the_selected_values() {
    let mut test_app = TestApp::new(variant_sources("default", OPTIONS_SCRIPT));
    let shows_leaderboard = |test_app: &TestApp| {
        test_app
            .dialog()
            .text_blocks
            .iter()
            .any(|block| matches!(block, TextBlock::Table(..)))
    };
    test_app.top_out();
    test_app.adjust_option("Mood", "right");
    assert!(shows_leaderboard(&test_app));
    test_app.send_keys("up left");
    assert!(!shows_leaderboard(&test_app));
    test_app.activate_row("Start");
    test_app.top_out();
    test_app.send_keys("escape");
    test_app.activate_row("High scores");
    let labels = Vec::from_iter(test_app.dialog().rows.into_iter().map(|row| row.label));
    assert_eq!(labels, ["Mine (Width: 9)", "Mine"]);
}

#[test]
fn option_value_that_fails_to_load_can_be_changed() {
    let sources = variant_sources(
        "default",
        &format!("{OPTIONS_SCRIPT} assert(rules.field.width ~= 11, 'too wide')"),
    );
    let mut test_app = TestApp::new(sources.clone());
    test_app.adjust_option("Width", "right");
    assert!(matches!(
        test_app.dialog().text_blocks[0],
        TextBlock::ScriptError(_)
    ));
    let mut test_app = test_app.restart(sources, create_seeded_config());
    assert!(
        test_app.toast_text().contains("too wide"),
        "{}",
        test_app.toast_text()
    );
    test_app.adjust_option("Width", "right home enter");
    assert_eq!(test_app.field_width(), 12);
}

#[test]
fn a_malformed_option_in_the_settings_is_reported_with_its_line() {
    for (text, expected_prefix) in [
        (
            "[options]\nwidth = 8",
            "settings.toml:2: width under [options]",
        ),
        (
            "[options.mine]\n\nwidth = [8]",
            "settings.toml:3: the option width",
        ),
    ] {
        let platform = FakePlatform::default();
        platform.settings.set_contents(text);
        let test_app = TestApp::open(
            platform,
            variant_sources("default", OPTIONS_SCRIPT),
            create_seeded_config(),
        );
        assert!(
            test_app.toast_text().starts_with(expected_prefix),
            "{}",
            test_app.toast_text()
        );
    }
}

#[test]
fn choice_with_100_answers_is_navigable_by_keyboard_gamepad_and_mouse() {
    let edits = r#"
        local labels = {}
        for number = 1, 100 do labels[number] = "Stage " .. number end
        rules:on("start", "ask", function(game) game:choose("Which?", labels) end)
        rules:on("choice", "note", function(game, event) game.score = event.index end)"#;
    let get_chosen_index = |send_input: fn(&mut TestApp)| {
        let mut test_app = TestApp::new(variant_sources("default", edits));
        test_app.advance_ticks(30);
        send_input(&mut test_app);
        assert_eq!(test_app.dialog_title(), "");
        test_app.engine().score
    };
    assert_eq!(
        get_chosen_index(|test_app| test_app.send_keys("end pageup left up enter")),
        79
    );
    let by_gamepad = |test_app: &mut TestApp| test_app.tap_buttons("right right down south");
    assert_eq!(get_chosen_index(by_gamepad), 22);
    let by_mouse = |test_app: &mut TestApp| {
        test_app
            .app
            .handle_event(AppEvent::Click(HitTarget::Page(90), 0.5));
        assert_eq!(test_app.dialog().selected, 90);
        test_app
            .app
            .handle_event(AppEvent::Click(HitTarget::Row(99), 0.5));
    };
    assert_eq!(get_chosen_index(by_mouse), 100);
}
