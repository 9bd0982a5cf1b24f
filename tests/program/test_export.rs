//! Tests of the test export: F6 in the app writes a real file, and `luamino test` runs it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use luamino_app::{App, AppEvent, GameConfig};
use luamino_engine::{Handling, Key};
use luamino_frontend::DesktopPlatform;
use luamino_replay::Session;
use luamino_script::{Data, Input, Sources, StartOptions, parse_moves};
use luamino_testkit::{FakeSources, builtin_sources, list_builtin_names, variant_sources};

use crate::support::Sandbox;

fn create_disk_sources(path: &Path) -> Arc<dyn Sources> {
    Arc::new(FakeSources::from_path(path))
}

struct TestApp {
    app: App,
    now: Duration,
}

impl TestApp {
    fn open(sandbox: &Sandbox, sources: Arc<dyn Sources>, config: GameConfig) -> Self {
        luamino::register_builtin_scripts();
        let platform = DesktopPlatform {
            data_directory: Some(sandbox.path("home")),
            locale: "en".into(),
            files: Box::new(luamino_user_files::DiskUserFiles {
                shared_mods_directory: None,
                data_directory: Some(sandbox.path("home")),
            }),
            external_bot_config: luamino_frontend::ExternalBotConfig::DEFAULT,
        };
        Self {
            app: App::from_ruleset(platform, sources, config).unwrap(),
            now: Duration::ZERO,
        }
    }

    /// Sends the keys in `key_script`: `a` taps a key, `+a` presses it, `-a` releases it, and `@9` advances nine ticks.
    /// Returns the text of the notification that is shown afterwards.
    fn press_keys(&mut self, key_script: &str) -> String {
        for token in key_script.split_whitespace() {
            if let Some(ticks) = token.strip_prefix('@') {
                for _ in 0..ticks.parse().unwrap() {
                    self.now += Duration::from_secs(1) / 60;
                    self.app.advance(self.now);
                }
                continue;
            }
            let name = token.trim_start_matches(['+', '-']);
            let key_id = name.bytes().map(u64::from).sum();
            if !token.starts_with('-') {
                let key = Key::from_name(name).unwrap();
                self.app.handle_event(AppEvent::Press(key_id, key.into()));
            }
            if !token.starts_with('+') {
                self.app.handle_event(AppEvent::Release(key_id));
            }
        }
        let toast = self.app.build_view().toast;
        toast.map(|toast| toast.text).unwrap_or_default()
    }
}

fn read_file(sandbox: &Sandbox, path: &str) -> String {
    std::fs::read_to_string(sandbox.path(path)).unwrap()
}

fn assert_passes(sandbox: &Sandbox, case_count: usize) {
    let output = sandbox.run(&["test"]).assert_success();
    let expected_summary = format!("{case_count} passed, 0 failed");
    assert!(
        output.stdout.contains(&expected_summary),
        "{}",
        output.stdout
    );
}

fn play_moves(session: &mut Session, moves: &str) {
    for step in parse_moves(session.game().rules(), moves).unwrap() {
        session.play_move(step).unwrap();
    }
}

const CHOICE_SCRIPT: &str = r#"
local prize = rules:option("prize", { label = "Prize", default = 1, min = 1, max = 9 })
rules.state.odd = { ["end"] = "\"]]\\\n\r\0\255é", [1.5] = 0 / 0, [true] = -math.huge, ["a b"] = {}, math.mininteger, 1e300 }
rules:on("lock", function(game)
  if game.placed == 2 then
    game:choose("Pick", { "One", "Two" })
  end
end)
rules:on("choice", function(game, event) game.state.won = prize * event.index end)
"#;

#[test]
fn exported_test_reproduces_held_keys_undo_choice_options_and_handling() {
    let sandbox = Sandbox::new();
    sandbox
        .write_variant("default", CHOICE_SCRIPT)
        .write(
            "home/settings.toml",
            "[handling]\ndas_ms = 50\narr_ms = 12.5\n",
        )
        .write("variant_2_test.lua", "mine");
    let config = GameConfig {
        seed: Some(4),
        pieces: "O T I".into(),
        board: Some("O.........\r\n".into()),
        options: [("prize".into(), "7".into())].into(),
    };
    let mut test_app = TestApp::open(
        &sandbox,
        create_disk_sources(&sandbox.path("variant.lua")),
        config,
    );
    let toast = test_app.press_keys("+a @5 -a w @2 b w @2 backspace +d @4 w @40 -d f6");
    assert!(toast.contains("variant_1_test.lua"), "{toast}");
    let toast = test_app.press_keys("down enter +a @7 f6");
    assert!(toast.contains("variant_3_test.lua"), "{toast}");
    assert_eq!(read_file(&sandbox, "variant_2_test.lua"), "mine");
    std::fs::remove_file(sandbox.path("variant_2_test.lua")).unwrap();

    let text = read_file(&sandbox, "variant_3_test.lua");
    for expected_text in ["game.das = 3", "-left hard_drop\")", "choose:2", "won = 14"] {
        assert!(
            text.contains(expected_text),
            "{expected_text} is not in {text}"
        );
    }
    assert!(
        !text.contains("bomb\"") && !text.contains("bomb "),
        "{text}"
    );
    assert_passes(&sandbox, 2);

    sandbox.write_variant("default", &CHOICE_SCRIPT.replace("prize *", "prize +"));
    sandbox.run(&["test"]).assert_exit(1, &["state: wanted"]);
}

#[test]
fn export_after_edit_fails_only_if_game_is_not_reproducible() {
    let sandbox = Sandbox::new();
    let format_score_handler =
        |points| format!("rules:on('lock', function(game) game.score = game.score + {points} end)");
    sandbox.write_variant("default", &format_score_handler(1));
    let sources = create_disk_sources(&sandbox.path("variant.lua"));
    let mut test_app = TestApp::open(&sandbox, sources, GameConfig::default());
    test_app.press_keys("a w @3");
    for (edit, expected_text) in [
        (format_score_handler(2), "no longer lead"),
        ("(".into(), "do not load"),
    ] {
        sandbox.write_variant("default", &edit);
        let toast = test_app.press_keys("f5 f6");
        assert!(toast.contains(expected_text), "{toast}");
        assert!(!sandbox.path("variant_1_test.lua").exists());
    }
    sandbox.write_variant("default", &format_score_handler(1));
    test_app.press_keys("f5 d w f6");
    assert_passes(&sandbox, 1);
}

#[test]
fn test_of_builtin_is_saved_in_rules_directory_but_not_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("home/rules/dig.lua", "return require('default')");
    for name in ["default", "dig"] {
        TestApp::open(&sandbox, builtin_sources(name), GameConfig::default())
            .press_keys("a w @3 f6");
    }
    assert!(sandbox.path("home/rules/default_1_test.lua").exists());
    assert!(sandbox.path("home/rules/built-in/dig_1_test.lua").exists());
    assert!(
        !sandbox
            .run(&["list"])
            .assert_success()
            .stdout
            .contains("_1")
    );
    assert_passes(&sandbox, 2);
}

#[test]
fn export_to_unwritable_directory_reports_path() {
    let sandbox = Sandbox::new();
    sandbox.write("home/rules", "a file");
    let toast =
        TestApp::open(&sandbox, builtin_sources("default"), GameConfig::default()).press_keys("f6");
    assert!(toast.starts_with("No test was saved") && toast.contains("default_1_test.lua"));
}

#[test]
fn exported_test_passes_for_every_builtin_with_changing_handling() {
    let sandbox = Sandbox::new();
    let fast_handling = Handling {
        das: Some(2.5),
        arr: Some(0.0),
        soft_drop_rate: Some(0.5),
        drop_guard: 0.0,
        ..Handling::default()
    };
    let names = list_builtin_names();
    for name in &names {
        let mut session =
            Session::start(builtin_sources(name), &StartOptions::from_seed(3)).unwrap();
        for round in 0..12 {
            let handling = [fast_handling, fast_handling, Handling::default()][round % 3];
            session.apply(Input::Handling(handling)).unwrap();
            session.apply(Input::Choose(0)).unwrap();
            let side = ["left", "right"][round % 2];
            play_moves(&mut session, &format!("+{side} wait:7 -{side}"));
            play_moves(&mut session, "+soft_drop wait:70 -soft_drop wait:45");
            play_moves(&mut session, ["", "undo", "", "undo*2", ""][round % 5]);
        }
        let text = session.export_test_case();
        let text = text.unwrap_or_else(|error| panic!("{name}: {error:?}"));
        sandbox.write(&format!("{name}_test.lua"), text);
    }
    assert_passes(&sandbox, names.len());
}

#[test]
fn exported_test_omits_guarded_drop_and_includes_progress() {
    let sandbox = Sandbox::new();
    let edits = "rules.save = { level = 1 }
        rules:on('lock', function(game) game.state.level = game.save.level end)";
    sandbox.write_variant("default", edits);
    let start = StartOptions {
        save: Data::from_entries([(Data::from_text("level"), Data::Integer(5))]),
        ..StartOptions::default()
    };
    let mut session = Session::start(variant_sources("default", edits), &start).unwrap();
    let guarded = Handling {
        drop_guard: 10.0,
        ..Handling::default()
    };
    session.apply(Input::Handling(guarded)).unwrap();
    while session.game().engine().placed_count() == 0 {
        play_moves(&mut session, "wait:1");
    }
    play_moves(&mut session, "hard_drop wait:20 hard_drop");
    let text = session.export_test_case().unwrap();
    assert!(text.contains("game.placed, 2") && text.contains("level = 5"));
    sandbox.write("a_test.lua", text);
    assert_passes(&sandbox, 1);
}
