//! Tests of local matches.

use luamino_render::TextBlock;
use luamino_versus::{Match, MatchReplayPlayer, PlayerKind};

use super::*;
use crate::{MatchLaunch, RivalConfig};

const BOT: PlayerKind = PlayerKind::Bot(8);

impl TestApp {
    /// Starts a first-to-2 series against one rival for each of `kinds`. `settings` is the text of `settings.toml`.
    pub(super) fn with_rivals(
        kinds: &[PlayerKind],
        settings: &str,
        sources: Arc<dyn Sources>,
    ) -> Self {
        let platform = FakePlatform::default();
        platform.settings.set_contents(settings);
        let rivals = kinds
            .iter()
            .map(|kind| RivalConfig {
                kind: kind.clone(),
                sources: None,
            })
            .collect();
        let launch = MatchLaunch::Local {
            rivals,
            first_to: 2,
        };
        Self {
            app: App::from_match_launch(platform.clone(), sources, GameConfig::default(), launch)
                .unwrap(),
            platform,
        }
    }

    pub(super) fn match_state(&self) -> &Match {
        self.app
            .dispatcher
            .screen_stack
            .versus_game
            .as_ref()
            .unwrap()
            .backend
            .match_state()
            .unwrap()
    }

    pub(super) fn get_board_engine(&self, seat: usize) -> Engine {
        self.match_state().boards()[seat].game().engine().clone()
    }

    /// Returns the number of placed pieces for each seat.
    pub(super) fn list_piece_counts(&self) -> Vec<u64> {
        (0..self.match_state().boards().len())
            .map(|seat| self.get_board_engine(seat).placed_count())
            .collect()
    }

    pub(super) fn dialog_contains(&self, text: &str) -> bool {
        format!("{:?}", self.dialog().text_blocks).contains(text)
    }

    pub(super) fn load_match_replays(&self) -> Vec<MatchReplayPlayer> {
        use luamino_storage::Storage;
        let files = self
            .platform
            .files
            .list_files(&self.platform.files.data_directory().join("replays"));
        files
            .iter()
            .filter_map(|path| {
                MatchReplayPlayer::from_bytes(&self.platform.files.get_file(path)?).ok()
            })
            .collect()
    }

    /// Tops out by hard-dropping with `key`, then waits until the results screen accepts input.
    fn lose_match(&mut self, key: &str) {
        self.send_keys(&format!("{key} ").repeat(20));
        self.advance_ticks(30);
    }
}

#[test]
fn versus_screen_starts_a_match_against_the_selected_bots() {
    let mut test_app = TestApp::with_settings("countdown = 0", builtin_sources("default"));
    test_app.send_keys("escape");
    test_app.activate_row("Versus");
    test_app.activate_row("Rivals");
    test_app.select_row("Rival 2");
    test_app.send_keys("right right right");
    test_app.activate_row("Rules of rival 2");
    test_app.send_keys("right");
    test_app.activate_row("Start the match");
    test_app.advance_ticks(300);
    let config = test_app.match_state().config();
    let names: Vec<_> = config
        .seats
        .iter()
        .map(|seat_config| seat_config.name.as_str())
        .collect();
    assert_eq!(
        (names, config.rulesets.len()),
        (vec!["Player", "Bot 5", "Bot 8"], 2)
    );
    assert_eq!(config.rulesets[0].scripts.main.module_name(), "versus");
    let piece_counts = test_app.list_piece_counts();
    assert!(
        piece_counts[0] == 0
            && (5..=8).contains(&piece_counts[1])
            && piece_counts[2] > piece_counts[1],
        "{piece_counts:?}"
    );
}

#[test]
fn script_error_in_a_bot_rollout_is_reported_with_its_line() {
    let sources = variant_sources("versus", "rules:on('lock', function() error('no') end)");
    let mut test_app = TestApp::with_rivals(&[BOT], "", sources);
    while !test_app.toast_text().contains("only tried") {
        assert_eq!(test_app.dialog_title(), "");
        test_app.advance_ticks(1);
    }
    assert!(
        test_app.toast_text().contains("variant.lua:2: no"),
        "{}",
        test_app.toast_text()
    );
}

#[test]
fn local_match_allows_pause_and_retry_but_not_undo_hints_or_autoplay() {
    let mut test_app = TestApp::with_rivals(&[BOT], "", builtin_sources("default"));
    test_app.send_keys("space");
    test_app.advance_ticks(50);
    for key in ["backspace", "f2", "f3", "f6"] {
        test_app.send_keys(key);
        assert_eq!(
            (
                test_app.toast_text().as_str(),
                test_app.list_piece_counts()[0]
            ),
            ("Not during a match", 1),
            "{key}"
        );
    }
    test_app.send_keys("escape");
    test_app.advance_ticks(50);
    assert_eq!(test_app.match_state().clock(), 50);
    test_app.send_keys("+a f4");
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            test_app.match_state().clock()
        ),
        ("", 0)
    );
    assert!(test_app.get_board_engine(0).is_action_held(0));
}

#[test]
fn first_to_two_series_saves_replays_but_no_scores_or_progress() {
    let progress_script = "rules.save = { best = 0 }\nrules:on('lock', function(game) game.save.best = game.placed end)";
    let mut test_app =
        TestApp::with_rivals(&[BOT], "", variant_sources("default", progress_script));
    for (expected_score, next_label) in [
        ("0 – 1, first to 2", "Next match"),
        ("0 – 2: Bot 8 takes the series", "Rematch"),
        ("0 – 1", "Next match"),
    ] {
        test_app.advance_ticks(10);
        test_app.lose_match("space");
        assert!(
            test_app.dialog_contains(expected_score),
            "{:?}",
            test_app.dialog()
        );
        test_app.activate_row(next_label);
    }
    let replays = test_app.load_match_replays();
    assert_eq!(replays.len(), 3);
    assert!(
        replays.iter().all(|player| player.mismatch().is_none()
            && player.summary().result.unwrap().winner == Some(1))
    );
    let user_data = test_app.platform.open_user_data().unwrap();
    assert!(user_data.load_leaderboards().unwrap().entries.is_empty());
    assert!(
        user_data
            .load_progress(&*variant_sources("default", progress_script))
            .entries()
            .is_empty()
    );
}

#[test]
fn leaving_a_match_saves_its_replay() {
    let mut test_app = TestApp::with_rivals(&[BOT], "", builtin_sources("default"));
    test_app.advance_ticks(100);
    test_app.send_keys("escape");
    test_app.activate_row("Leave");
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            test_app.load_match_replays()[0].length()
        ),
        ("Paused", 100)
    );
}

#[test]
fn two_players_have_separate_keys_gamepads_and_handling() {
    let settings = "[player_2.handling]\narr_ms = 0\n[player_2.keys]\nbomb = 'w'";
    let mut test_app =
        TestApp::with_rivals(&[PlayerKind::Player], settings, builtin_sources("default"));
    test_app.send_keys("up space");
    assert_eq!(test_app.list_piece_counts(), [0, 1]);
    test_app.send_keys("w +a +left");
    test_app.advance_ticks(10);
    assert_eq!(
        [0, 1].map(|seat| test_app.get_board_engine(seat).fits(-1, 0)),
        [true, false]
    );
    assert_eq!(
        (
            test_app.list_piece_counts()[0],
            test_app.get_board_engine(1).field().cells().count()
        ),
        (0, 0)
    );
    for device_id in [3, 7] {
        test_app.hold_buttons(device_id, "");
    }
    for (device_id, expected_counts) in [(3, [1, 1]), (7, [1, 2])] {
        test_app.hold_buttons(device_id, "up");
        test_app.hold_buttons(device_id, "");
        assert_eq!(test_app.list_piece_counts(), expected_counts);
    }
}

#[test]
fn binding_a_key_for_player_two_unbinds_it_for_player_one() {
    let mut test_app = TestApp::with_settings("countdown = 0", builtin_sources("default"));
    test_app.send_keys("escape");
    test_app.activate_row("Versus");
    test_app.select_row("Rival 1");
    test_app.send_keys(&"left ".repeat(5));
    test_app.activate_row("Player 2: Keys");
    test_app.activate_row("Hard drop");
    test_app.send_keys("w escape");
    test_app.activate_row("Player 2: Handling");
    test_app.send_keys("right escape");
    test_app.activate_row("Start the match");
    test_app.send_keys("w");
    assert_eq!(test_app.list_piece_counts(), [0, 1]);
    assert_eq!(
        [0, 1].map(|seat| test_app.get_board_engine(seat).handling.das.is_some()),
        [false, true]
    );
}

#[test]
fn each_player_answers_a_choice_with_their_own_keys() {
    let choice_script =
        "rules:on('lock', function(game) game:choose('Which?', { 'a', 'b', 'c' }) end)
        rules:on('choice', function(game, choice) game.score = choice.index end)";
    let mut test_app = TestApp::with_rivals(
        &[PlayerKind::Player],
        "",
        variant_sources("default", choice_script),
    );
    test_app.send_keys("w up w s up");
    assert_eq!(
        [0, 1].map(|seat| test_app.app.build_view().seats[seat]
            .choice_dialog
            .as_ref()
            .unwrap()
            .selected),
        [1, 2]
    );
    test_app.advance_ticks(30);
    test_app.send_keys("w enter");
    assert_eq!(
        [0, 1].map(|seat| test_app.get_board_engine(seat).score),
        [2, 3]
    );
}

#[test]
fn match_hot_reloads_a_valid_edit_and_continues_after_an_invalid_one() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::with_rivals(&[BOT], "", sources.clone());
    test_app.send_keys("space");
    sources.save_edits("rules:on('tick', function(game) game.score = 7 * game.seat end)");
    test_app.advance_ticks(60);
    assert_eq!(
        (
            [0, 1].map(|seat| test_app.get_board_engine(seat).score),
            test_app.list_piece_counts()[0]
        ),
        ([7, 14], 1)
    );
    sources.save_edits("this is not Lua");
    test_app.advance_ticks(60);
    assert!(matches!(
        test_app.app.build_view().banner[..],
        [_, TextBlock::ScriptError(_)]
    ));
    test_app.send_keys("f4");
    test_app.advance_ticks(1);
    assert_eq!(test_app.get_board_engine(1).score, 14);
    assert_eq!(test_app.load_match_replays()[0].mismatch(), None);
}

#[test]
fn match_continues_with_an_edited_copy_of_its_builtin_ruleset() {
    let mut test_app = TestApp::with_rivals(&[BOT], "", builtin_sources("default"));
    test_app.send_keys("space");
    let edit = "rules:on('tick', function(game) game.score = 7 * game.seat end)";
    test_app.app.apply_edit(EditableSources::new(edit));
    test_app.advance_ticks(60);
    assert_eq!(
        (
            [0, 1].map(|seat| test_app.get_board_engine(seat).score),
            test_app.list_piece_counts()[0]
        ),
        ([7, 14], 1)
    );
    test_app.send_keys("f4");
    assert_eq!(test_app.load_match_replays()[0].mismatch(), None);
}

#[test]
fn script_error_eliminates_its_board_and_is_shown() {
    let mut test_app = TestApp::with_rivals(
        &[BOT],
        "",
        variant_sources(
            "default",
            "rules:on('lock', function(game) error('oops') end)",
        ),
    );
    test_app.advance_ticks(100);
    assert_eq!(test_app.match_state().result().unwrap().winner, Some(0));
    assert!(test_app.dialog_contains("oops"), "{:?}", test_app.dialog());
}

#[test]
fn script_error_is_shown_while_other_boards_continue() {
    let sources = variant_sources(
        "default",
        "rules:on('lock', function(game) assert(game.seat > 1, 'oops') end)",
    );
    let mut test_app = TestApp::with_rivals(&[BOT, BOT], "", sources);
    test_app.send_keys("space");
    assert!(
        test_app.toast_text().starts_with("variant.lua:2: oops"),
        "{}",
        test_app.toast_text()
    );
}

#[test]
fn rivals_with_equal_names_are_numbered() {
    let test_app = TestApp::with_rivals(&[BOT, BOT], "", builtin_sources("default"));
    assert_eq!(
        test_app.match_state().config().seats[1].name.as_str(),
        "Bot 8"
    );
    assert_eq!(
        test_app.match_state().config().seats[2].name.as_str(),
        "Bot 8 (2)"
    );
}

#[test]
fn versus_screen_announces_a_race_unless_the_code_calls_send() {
    for (edits, is_race) in [
        ("", true),
        ("-- game:send('attack', {})", true),
        ("rules.description = 'Never calls game:send()'", true),
        (
            "local function attack(game) game:send('attack', {}) end",
            false,
        ),
        ("local function attack(game) game:send 'attack' end", false),
    ] {
        // The screen selects the current ruleset when it opens during a match.
        let mut test_app = TestApp::with_rivals(&[BOT], "", variant_sources("default", edits));
        test_app.send_keys("escape");
        test_app.activate_row("Versus");
        assert_eq!(test_app.dialog_contains("A race"), is_race, "{edits}");
    }
}

#[test]
fn the_versus_screen_sets_the_options_of_a_match() {
    let mut test_app = TestApp::new(builtin_sources("versus"));
    test_app.send_keys("escape");
    test_app.activate_row("Versus");
    test_app.activate_row("Options");
    luamino_render::assert_fits(&test_app.app.build_view());
    test_app.activate_row("Half turn");
    test_app.activate_row("Back");
    test_app.send_keys("home enter");
    for board in test_app.match_state().boards() {
        assert!(board.game().rules().find_action("rotate_180").is_some());
    }
}

#[test]
fn taking_the_other_players_only_key_for_an_action_shows_a_warning() {
    let mut test_app = TestApp::with_rivals(&[PlayerKind::Player], "", builtin_sources("versus"));
    test_app.send_keys("escape");
    test_app.activate_row("Versus");
    test_app.activate_row("Player 2: Keys");
    assert!(!test_app.dialog_contains("nothing left"));
    test_app.activate_row("Left");
    test_app.send_keys("w");
    assert!(test_app.dialog_contains("Player 1 has nothing left for “Hard drop”."));
}

#[test]
fn q_in_a_two_player_match_quits_only_from_the_menu() {
    let mut test_app = TestApp::with_rivals(&[PlayerKind::Player], "", builtin_sources("default"));
    for should_quit in [false, true] {
        test_app.send_keys("q");
        assert_eq!(
            (
                test_app.dialog_title().as_str(),
                test_app.has_requested(&PlatformRequest::Quit)
            ),
            ("Paused", should_quit)
        );
    }
}

#[test]
fn q_opens_the_menu_throughout_a_series_against_the_bot() {
    let mut test_app = TestApp::with_rivals(&[BOT], "", builtin_sources("default"));
    let assert_q_opens_menu = |test_app: &mut TestApp, title: &str| {
        test_app.send_keys("q");
        assert_eq!(test_app.dialog_title(), title);
        assert!(!test_app.has_requested(&PlatformRequest::Quit));
        test_app.activate_row("Continue");
    };
    test_app.send_keys("space");
    assert_q_opens_menu(&mut test_app, "Paused");
    test_app.app.handle_event(AppEvent::Focus(true));
    test_app.app.handle_event(AppEvent::Focus(false));
    test_app.app.handle_event(AppEvent::Focus(true));
    assert_q_opens_menu(&mut test_app, "Paused");
    assert_eq!(test_app.list_piece_counts()[0], 1);

    test_app.lose_match("space");
    assert!(
        test_app
            .app
            .build_view()
            .hints
            .iter()
            .all(|hint| hint.keys != [Key::Character('q')])
    );
    assert_q_opens_menu(&mut test_app, "Menu");
    test_app.advance_ticks(30);
    test_app.activate_row("Watch the replay");
    assert_q_opens_menu(&mut test_app, "Menu");
    assert!(test_app.dialog_contains("0 – 1, first to 2"));

    test_app.send_keys("q q");
    assert!(test_app.has_requested(&PlatformRequest::Quit));
}

#[test]
fn match_screens_fit_in_every_language() {
    for language in luamino_render::Language::all() {
        let settings = format!("language = '{}'", language.code());
        let kinds = [BOT, BOT, BOT, PlayerKind::Player, BOT, BOT, BOT];
        let mut test_app = TestApp::with_rivals(
            &kinds,
            &settings,
            variant_sources(
                "default",
                "rules:on('lock', function(game) game:finish('won') end)",
            ),
        );
        let send_keys_and_assert_fits = |test_app: &mut TestApp, keys: &str| {
            test_app.send_keys(keys);
            luamino_render::assert_fits(&test_app.app.build_view());
        };
        test_app.lose_match("w");
        send_keys_and_assert_fits(&mut test_app, "");
        send_keys_and_assert_fits(&mut test_app, "escape");
        test_app.activate_row(language.get_text("versus"));
        let rows = test_app.dialog().rows;
        assert!(
            rows.iter()
                .any(|row| row.value == language.format_text("player_number", 2))
        );
        for _ in 0..test_app.dialog().rows.len() {
            send_keys_and_assert_fits(&mut test_app, "down");
        }
        send_keys_and_assert_fits(&mut test_app, "home down down enter");
        send_keys_and_assert_fits(&mut test_app, "escape up enter");
    }
}

#[test]
fn crashed_external_bot_forfeits_with_its_error_message() {
    let external_bot = PlayerKind::External("bots/mock --deep".parse().unwrap());
    let mut test_app =
        TestApp::with_rivals(&[external_bot], "countdown = 0", builtin_sources("modern"));
    test_app.advance_ticks(30);
    assert_eq!(test_app.match_state().result().unwrap().winner, Some(0));
    assert!(test_app.dialog_contains("tbp:mock: crashed"));
    assert_eq!(test_app.toast_text(), "tbp:mock crashed: simulated failure");
}
