//! Tests of loading, saving and resolving the settings and key bindings.

use std::collections::BTreeSet;

use luamino_engine::{Handling, Key, Rules};
use luamino_render::Language;
use luamino_script::Game;

use super::Device::{Gamepad, Keyboard};
use super::bindings::BindingConflict;
use super::file::TEMPLATE;
use super::handling::HandlingOverrides;
use super::*;
use crate::Button;
use crate::tests::MemoryTextFile;

const VERSION_1: &str = include_str!("version-1.toml");

/// An in-memory settings file.
#[derive(Default)]
struct TestStore(MemoryTextFile);

impl TestStore {
    fn from_text(text: impl AsRef<[u8]>) -> Self {
        let store = Self::default();
        store.0.set_contents(text);
        store
    }

    fn create_settings_file(&self) -> SettingsFile {
        SettingsFile::new(Box::new(self.0.clone()))
    }

    fn read_text(&self) -> String {
        String::from_utf8(self.0.bytes().unwrap()).unwrap()
    }

    fn load_settings(&self) -> (SettingsFile, PlayerSettings) {
        let mut file = self.create_settings_file();
        let (settings, diagnostics) = file.load(MissingFilePolicy::Create);
        assert_eq!(diagnostics, []);
        (file, settings)
    }
}

fn parse_key(name: &str) -> BoundInput {
    BoundInput::Key(Key::from_name(name).unwrap())
}

fn load_default_rules() -> Rules {
    Rules::clone(
        Game::load(luamino_testkit::builtin_sources("default"))
            .unwrap()
            .rules(),
    )
}

fn create_sample() -> PlayerSettings {
    let mut settings = PlayerSettings {
        language: Some(Language::from_locale("ja")),
        volume: 35,
        full_screen: true,
        ghost: false,
        patterns: true,
        flashes_and_shakes: false,
        ..PlayerSettings::default()
    };
    settings.handling_overrides[0] = HandlingOverrides {
        das_ms: Some(125.0),
        arr_ms: Some(12.5),
        hard_drop_guard_ms: 50.0,
        ..HandlingOverrides::default()
    };
    settings
        .replace_binding(Keyboard, "hard_drop", &["space", "up"])
        .unwrap();
    settings.replace_binding(Keyboard, "bomb", &["x"]).unwrap();
    settings
        .replace_binding(Keyboard, "change", &[""; 0])
        .unwrap();
    settings
        .replace_binding(Gamepad, "bomb", &["r2", "rstick_up"])
        .unwrap();
    settings
}

/// Returns the settings in `version-1-controls.toml`, which has keys that `version-1.toml` lacks.
fn create_full_sample() -> PlayerSettings {
    let mut settings = PlayerSettings {
        skin: luamino_render::Skin::Gem,
        effects: 40,
        keys_panel: false,
        countdown: Some(1.5),
        window_size: Some((1024, 900)),
        ..PlayerSettings::default()
    };
    settings.handling_overrides[0].repeat_pause_ms = Some(25.0);
    settings.handling_overrides[0].soft_drop_carries = Some(false);
    for (table, name, names) in [
        (
            BindingScope::Global.into_table(Keyboard),
            "hold",
            &["lshift", "numpad0", "numpad+", "q"][..],
        ),
        (
            BindingScope::Shortcuts.into_table(Keyboard),
            "retry",
            &["`"],
        ),
        (
            BindingScope::Shortcuts.into_table(Gamepad),
            "pause",
            &["r3"],
        ),
        (
            BindingScope::Ruleset("sprint".into()).into_table(Keyboard),
            "left",
            &["j"],
        ),
        (
            BindingScope::Ruleset("rules/テスト.lua".into()).into_table(Gamepad),
            "bomb",
            &["start"],
        ),
    ] {
        settings.replace_binding(table, name, names).unwrap();
    }
    settings
}

fn create_two_player_sample() -> PlayerSettings {
    let mut settings = PlayerSettings {
        name: Some("テスト".into()),
        ..PlayerSettings::default()
    };
    settings.handling_overrides[1].arr_ms = Some(0.0);
    settings
        .replace_binding(
            BindingScope::Player(0).into_table(Keyboard),
            "hold",
            &["tab"],
        )
        .unwrap();
    settings
        .replace_binding(BindingScope::Player(1).into_table(Gamepad), "hold", &["l2"])
        .unwrap();
    settings
}

fn create_add_remove_sample() -> PlayerSettings {
    let mut settings = PlayerSettings::default();
    settings.edit_override(&Keyboard.into(), "rotate_ccw", |entry| {
        entry.added.push(parse_key("k"));
        entry.removed.push(parse_key("up"));
    });
    settings.edit_override(&Gamepad.into(), "hold", |entry| {
        entry.removed.push(BoundInput::Button(Button::L1));
    });
    settings.edit_override(
        &BindingScope::Player(1).into_table(Keyboard),
        "hold",
        |entry| {
            entry.added.push(parse_key("tab"));
        },
    );
    settings
}

fn load_rules(name: &str) -> Rules {
    Rules::clone(
        Game::load(luamino_testkit::builtin_sources(name))
            .unwrap()
            .rules(),
    )
}

/// Returns `action=input` for every binding of `ruleset`, and `quit=input` for that shortcut.
fn list_bindings(
    settings: &PlayerSettings,
    ruleset: &str,
    device: Device,
    profile: &BindingProfile,
) -> BTreeSet<String> {
    let rules = load_rules(ruleset);
    let bindings = settings.resolve_bindings(device, &rules, profile);
    let actions = rules.actions.iter().enumerate();
    actions
        .map(|(index, action)| (action.name.as_str(), BindingTarget::Action(index)))
        .chain([("quit", BindingTarget::Shortcut(Shortcut::Quit))])
        .flat_map(|(name, target)| {
            bindings
                .get_bound_inputs(target)
                .iter()
                .map(move |bound_input| format!("{name}={bound_input}"))
        })
        .collect()
}

#[test]
fn toggling_an_input_changes_no_other_binding_in_any_ruleset() {
    let (single_player, first_player) = (
        BindingProfile::SinglePlayer(None),
        BindingProfile::TwoPlayer(0),
    );
    // Each case has the input to toggle in `default`, and whether `modern` is expected to change.
    for (profile, scope, bound_input, changes_modern) in [
        (&single_player, BindingScope::Global, parse_key("k"), true),
        (&single_player, BindingScope::Global, parse_key("up"), false),
        (
            &single_player,
            BindingScope::Global,
            BoundInput::Button(Button::R2),
            true,
        ),
        (
            &single_player,
            BindingScope::Global,
            BoundInput::Button(Button::South),
            true,
        ),
        (
            &single_player,
            BindingScope::Global,
            BoundInput::Button(Button::East),
            false,
        ),
        (&first_player, BindingScope::Player(0), parse_key("y"), true),
        (
            &first_player,
            BindingScope::Player(0),
            parse_key("v"),
            false,
        ),
        (
            &first_player,
            BindingScope::Player(0),
            BoundInput::Button(Button::R2),
            true,
        ),
    ] {
        let (rules, device) = (load_default_rules(), bound_input.device());
        let table = scope.into_table(device);
        let store = TestStore::from_text(TEMPLATE);
        let (mut file, mut settings) = store.load_settings();
        settings.toggle_binding(&rules, profile, &table, "rotate_ccw", bound_input);
        file.save(&settings).unwrap();
        for (ruleset, is_changed) in [("default", true), ("modern", changes_modern)] {
            let before = list_bindings(&PlayerSettings::default(), ruleset, device, profile);
            let after = list_bindings(&store.load_settings().1, ruleset, device, profile);
            let changes = Vec::from_iter(before.symmetric_difference(&after).cloned());
            let expected = Vec::from_iter(is_changed.then(|| format!("rotate_ccw={bound_input}")));
            assert_eq!(changes, expected, "{ruleset}: {bound_input}");
        }
        settings.toggle_binding(&rules, profile, &table, "rotate_ccw", bound_input);
        assert_eq!(settings, PlayerSettings::default(), "{bound_input}");
    }
}

#[test]
fn toggling_an_input_keeps_inputs_that_lose_a_conflict_in_current_ruleset() {
    let text = "[keys]\nbomb = ['q', 'z']\nrotate_ccw = ['z', 'j']\n[keys_for.default]\nleft = 'j'";
    let (_, mut settings) = TestStore::from_text(text).load_settings();
    let (rules, profile) = (
        load_default_rules(),
        BindingProfile::SinglePlayer(Some("default".into())),
    );
    settings.toggle_binding(
        &rules,
        &profile,
        &Keyboard.into(),
        "rotate_ccw",
        parse_key("k"),
    );
    settings.toggle_binding(
        &rules,
        &profile,
        &BindingScope::Shortcuts.into_table(Keyboard),
        "quit",
        parse_key("f10"),
    );
    let mut bindings = list_bindings(
        &settings,
        "modern",
        Keyboard,
        &BindingProfile::SinglePlayer(None),
    );
    bindings.retain(|binding| binding.starts_with("rotate_ccw") || binding.starts_with("quit"));
    assert_eq!(
        Vec::from_iter(bindings),
        [
            "quit=f10",
            "quit=q",
            "rotate_ccw=j",
            "rotate_ccw=k",
            "rotate_ccw=z"
        ]
    );
}

#[test]
fn a_ruleset_override_applies_on_top_of_the_global_one() {
    let text = "keys.rotate_ccw = { add = ['j', 'k'] }\nkeys_for.default.rotate_ccw = { add = 'l', remove = ['j', 'r'] }";
    let rules = load_default_rules();
    let bindings = TestStore::from_text(text)
        .load_settings()
        .1
        .resolve_bindings(
            Keyboard,
            &rules,
            &BindingProfile::SinglePlayer(Some("default".into())),
        );
    let target = BindingTarget::Action(rules.find_action("rotate_ccw").unwrap());
    assert_eq!(
        bindings.get_bound_inputs(target),
        ["l", "k", "up"].map(parse_key)
    );
}

#[test]
fn frozen_add_remove_sample_round_trips() {
    let store = TestStore::from_text(include_str!("version-1-add-remove.toml"));
    let (mut file, mut settings) = store.load_settings();
    assert_eq!(settings, create_add_remove_sample());
    settings.reset_binding(&Gamepad.into(), "hold");
    file.save(&settings).unwrap();
    assert_eq!(store.load_settings().1, settings);
}

#[test]
fn frozen_two_player_sample_parses() {
    let text = include_str!("version-1-two-players.toml");
    assert_eq!(
        TestStore::from_text(text).load_settings().1,
        create_two_player_sample()
    );
}

#[test]
fn frozen_controls_sample_parses() {
    let text = include_str!("version-1-controls.toml");
    assert_eq!(
        TestStore::from_text(text).load_settings().1,
        create_full_sample()
    );
}

#[test]
fn frozen_sample_parses_despite_case_whitespace_crlf_and_bom() {
    let upper_case = VERSION_1
        .to_uppercase()
        .replace("TRUE", "true")
        .replace("FALSE", "false");
    let crlf_with_bom = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let with_whitespace = VERSION_1
        .replace('\n', "  \n\n\t")
        .replace("\"ja\"", "' ja '");
    for text in [VERSION_1, &upper_case, &crlf_with_bom, &with_whitespace] {
        assert_eq!(
            TestStore::from_text(text).load_settings().1,
            create_sample(),
            "{text}"
        );
    }
}

#[test]
fn first_launch_writes_default_template() {
    let store = TestStore::default();
    assert_eq!(
        store.create_settings_file().load(MissingFilePolicy::Create),
        (PlayerSettings::default(), vec![])
    );
    assert_eq!(store.read_text(), TEMPLATE);
}

#[test]
fn handling_converts_to_fractional_ticks() {
    let expected = Handling {
        das: Some(7.5),
        arr: Some(0.75),
        soft_drop_rate: None,
        drop_guard: 3.0,
        ..Handling::default()
    };
    assert_eq!(create_sample().get_single_player_handling(), expected);
}

#[test]
fn every_setting_round_trips_in_any_toml_layout() {
    let inline_tables = "handling = { das_ms = 1 }\nkeys.left = 'default'\n";
    for text in [
        TEMPLATE,
        "",
        "# Only a comment",
        "[other]\nx = 1",
        inline_tables,
    ] {
        let store = TestStore::from_text(text);
        let (mut file, _) = store.load_settings();
        for settings in [
            create_sample(),
            create_full_sample(),
            create_two_player_sample(),
            create_add_remove_sample(),
            PlayerSettings::default(),
        ] {
            file.save(&settings).unwrap();
            assert_eq!(store.load_settings().1, settings, "{}", store.read_text());
        }
    }
}

#[test]
fn saving_changes_only_the_changed_values() {
    let original = format!(
        "\u{feff}{}",
        VERSION_1.replace('\n', "\r\n").replace("vol", "Vol")
    );
    let store = TestStore::from_text(&original);
    let (mut file, mut settings) = store.load_settings();
    settings.volume = 80;
    settings.reset_binding(&Keyboard.into(), "hard_drop");
    file.save(&settings).unwrap();
    let expected = original
        .replace("35", "80")
        .replace(r#"["space", "up"]"#, r#""default""#);
    assert_eq!(store.read_text(), expected);
}

#[test]
fn saves_from_two_windows_are_merged() {
    let store = TestStore::from_text(TEMPLATE);
    let ((mut first_file, mut first_settings), (mut second_file, mut second_settings)) =
        (store.load_settings(), store.load_settings());
    first_settings.volume = 10;
    first_file.save(&first_settings).unwrap();
    second_settings
        .replace_binding(Keyboard, "hold", &["h"])
        .unwrap();
    second_file.save(&second_settings).unwrap();
    first_settings.ghost = false;
    first_file.save(&first_settings).unwrap();
    assert_eq!(
        store.load_settings().1,
        PlayerSettings {
            volume: 10,
            ghost: false,
            ..second_settings
        }
    );
}

#[test]
fn invalid_file_reports_line_number_and_is_not_overwritten() {
    let cases: [(&[u8], usize, &str); 19] = [
        (
            b"[keys]\nleft = { remvoe = 'a' }",
            2,
            "did you mean \"remove\"",
        ),
        (
            b"[keys]\nleft = { add = 'a', remove = 'a' }",
            2,
            "\"a\" is in both",
        ),
        (b"ghost = false\nvolume = = 3\n", 2, ""),
        (
            b"\xef\xbb\xbfghost = false\r\n\r\nvolume = 101\r\n",
            3,
            "from 0 to 100",
        ),
        (b"volume = 0.5", 1, "whole number"),
        (b"ghost = 'no'", 1, "true or false"),
        (b"language = 'fr'", 1, "\"ja\""),
        (b"volume = 1\nVolume = 2", 2, "set twice"),
        (b"volume = 'loud'\nversion = 2", 2, "newer luamino"),
        (b"handling = 3", 1, "[handling]"),
        (b"[handling]\narr_ms = nan", 2, "milliseconds"),
        (b"[keys]\n\nleft = ['a', 'F5']", 3, "reserved"),
        (b"[keys]\nleft = 'spcae'", 2, "did you mean \"space\""),
        (
            b"[window_gamepad]\nretyr = 'start'",
            2,
            "did you mean \"retry\"",
        ),
        (b"[keys_for]\nsprint = 'a'", 2, "[keys_for.sprint]"),
        (b"window_size = [0, 9]", 1, "a width and a height"),
        (b"countdown = -1", 1, "seconds"),
        (b"skin = 'x'", 1, "unknown skin"),
        (b"\n# caf\xe9", 2, "UTF-8"),
    ];
    for (text, line, expected_message) in cases {
        let store = TestStore::from_text(text);
        let mut file = store.create_settings_file();
        let (settings, diagnostics) = file.load(MissingFilePolicy::Create);
        assert_eq!(settings, PlayerSettings::default());
        let message = diagnostics[0].to_string();
        assert!(
            message.contains(&format!("settings.toml:{line}: ")),
            "{message}"
        );
        assert!(message.contains(expected_message), "{message}");
        assert_eq!(file.save(&create_sample()).as_ref(), Err(&diagnostics[0]));
        assert_eq!(store.0.bytes().unwrap(), text);
    }
}

#[test]
fn oversized_file_and_out_of_range_value_are_rejected() {
    let oversized_store = TestStore::from_text("#".repeat(300_000));
    assert!(
        oversized_store
            .create_settings_file()
            .load(MissingFilePolicy::Create)
            .1[0]
            .message
            .contains("larger than")
    );
    let store = TestStore::from_text(TEMPLATE);
    let (mut file, mut settings) = store.load_settings();
    settings.handling_overrides[0].das_ms = Some(-1.0);
    assert!(file.save(&settings).is_err());
    assert_eq!(store.read_text(), TEMPLATE);
}

#[test]
fn misspelt_or_misplaced_key_warns_without_blocking_other_keys() {
    let store =
        TestStore::from_text("ghost = false\nvolum = 3\n[handling]\ndas = 90\npatterns = true\n");
    let (settings, diagnostics) = store.create_settings_file().load(MissingFilePolicy::Create);
    assert_eq!(
        settings,
        PlayerSettings {
            ghost: false,
            ..PlayerSettings::default()
        }
    );
    let lines: Vec<_> = diagnostics
        .iter()
        .map(|diagnostic| diagnostic.line.unwrap())
        .collect();
    assert_eq!(lines, [2, 4, 5]);
    assert!(diagnostics[1].message.contains("did you mean \"das_ms\""));
}

#[test]
fn player_bindings_take_priority_over_ruleset_defaults() {
    let rules = load_default_rules();
    let get_action_index = |name| rules.find_action(name).unwrap();
    assert_eq!(
        PlayerSettings::default()
            .resolve_bindings(Keyboard, &rules, &BindingProfile::SinglePlayer(None))
            .conflicts(),
        []
    );
    let bindings =
        create_sample().resolve_bindings(Keyboard, &rules, &BindingProfile::SinglePlayer(None));
    assert_eq!(
        bindings.get_action_index(parse_key("a")),
        Some(get_action_index("left"))
    );
    assert_eq!(
        bindings.get_action_index(parse_key("x")),
        Some(get_action_index("bomb"))
    );
    assert_eq!(
        ["b", "c", "w"].map(|name| bindings.get_action_index(parse_key(name))),
        [None; 3]
    );
    let winner = BindingTarget::Action(get_action_index("hard_drop"));
    let loser = BindingTarget::Action(get_action_index("rotate_ccw"));
    assert_eq!(
        bindings.conflicts(),
        [BindingConflict {
            bound_input: parse_key("up"),
            winner,
            loser
        }]
    );
    assert_eq!(bindings.get_bound_inputs(loser), [parse_key("r")]);
}

#[test]
fn custom_actions_get_unused_buttons() {
    let rules = load_default_rules();
    let list_buttons = |settings: &PlayerSettings, name| {
        let bindings =
            settings.resolve_bindings(Gamepad, &rules, &BindingProfile::SinglePlayer(None));
        assert_eq!(bindings.conflicts(), []);
        let bound_inputs =
            bindings.get_bound_inputs(BindingTarget::Action(rules.find_action(name).unwrap()));
        let names: Vec<_> = bound_inputs.iter().map(BoundInput::to_string).collect();
        names.join(" ")
    };
    let mut settings = PlayerSettings::default();
    assert_eq!(list_buttons(&settings, "rotate_ccw"), "south east");
    assert_eq!(
        [
            list_buttons(&settings, "bomb"),
            list_buttons(&settings, "change")
        ],
        ["west", "north"]
    );
    settings.replace_binding(Gamepad, "bomb", &["R2"]).unwrap();
    assert_eq!(
        [
            list_buttons(&settings, "bomb"),
            list_buttons(&settings, "change")
        ],
        ["r2", "north"]
    );
    settings
        .replace_binding(Gamepad, "hard_drop", &["north"])
        .unwrap();
    assert_eq!(list_buttons(&settings, "change"), "l1");
}
