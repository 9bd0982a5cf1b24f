//! Tests of retries after the player has taken over a game from a replay.

use luamino_replay::Session;
use luamino_script::{Data, Game, Input, LoadOptions, StartOptions};

use super::*;

pub(super) const COUNT_GAMES_SCRIPT: &str = "rules.save.games = 0
    rules:on('finish', function(game) game.save.games = game.save.games + 1 end)";

impl TestApp {
    /// Takes over a replay of `sources` from another machine, which had `options` and a prepared queue.
    fn take_over_foreign_replay(&mut self, sources: Arc<dyn Sources>, options: &[(&str, &str)]) {
        let load_options = LoadOptions {
            options: options
                .iter()
                .map(|(name, value)| (name.to_string(), value.to_string()))
                .collect(),
            ..LoadOptions::default()
        };
        let mut start_options = StartOptions::from_seed(77);
        start_options.pieces = "OOO".into();
        let mut session = Session::begin(
            Game::load_with_options(sources, &load_options).unwrap(),
            &start_options,
        )
        .unwrap();
        session.apply(Input::Tick).unwrap();
        self.platform
            .files
            .put_file("foreign.replay", session.export_replay().unwrap());
        self.app
            .handle_event(AppEvent::FileDropped("foreign.replay".into()));
        self.send_keys("end enter escape");
        assert!(self.is_practice());
    }

    pub(super) fn is_practice(&self) -> bool {
        self.app
            .dispatcher
            .screen_stack
            .solo_game
            .session
            .is_practice()
    }

    pub(super) fn count_scores(&self) -> usize {
        let scores = self
            .platform
            .open_user_data()
            .unwrap()
            .load_leaderboards()
            .unwrap();
        scores.entries.iter().map(|table| table.scores.len()).sum()
    }

    pub(super) fn read_game_count(&self) -> Data {
        let user_data = self.platform.open_user_data().unwrap();
        user_data
            .load_progress(&*variant_sources("default", ""))
            .get("games")
            .clone()
    }
}

#[test]
fn retry_after_a_take_over_ranks_and_stores_progress() {
    let mut test_app = TestApp::new(variant_sources("default", COUNT_GAMES_SCRIPT));
    test_app.top_out();
    test_app.activate_row("Watch the replay");
    test_app.send_keys("home enter escape");
    test_app.top_out();
    assert_eq!(
        (test_app.count_scores(), test_app.read_game_count()),
        (1, Data::Integer(1))
    );
    for expected in [2, 3] {
        test_app.send_keys("f4");
        assert!(!test_app.is_practice());
        test_app.top_out();
        assert_eq!(
            (test_app.count_scores(), test_app.read_game_count()),
            (expected, Data::Integer(expected as i64))
        );
    }
}

#[test]
fn retry_keeps_a_replays_options_but_not_its_overrides_or_start_values() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.take_over_foreign_replay(
        builtin_sources("modern"),
        &[("level", "7"), ("fall_delay", "1")],
    );
    test_app.send_keys("f4");
    let solo_game = &test_app.app.dispatcher.screen_stack.solo_game;
    assert!(!test_app.is_practice());
    assert_eq!(solo_game.ruleset.settings_key.as_deref(), Some("modern"));
    assert_eq!(
        Vec::from_iter(solo_game.game().load_options().options),
        [("level".into(), "7".into())]
    );
    let start_options = solo_game.session.start_options();
    assert!(start_options.seed != 77 && !start_options.is_prepared());
}

#[test]
fn retry_with_foreign_scripts_ranks_without_changing_local_progress() {
    let mut test_app = TestApp::new(variant_sources("default", COUNT_GAMES_SCRIPT));
    test_app.top_out();
    let foreign = format!("{COUNT_GAMES_SCRIPT} rules.save.games = 50");
    test_app.take_over_foreign_replay(variant_sources("default", &foreign), &[]);
    test_app.send_keys("f4");
    assert!(
        test_app.toast_text().contains("no progress"),
        "{}",
        test_app.toast_text()
    );
    test_app.top_out();
    assert_eq!(
        (test_app.count_scores(), test_app.read_game_count()),
        (2, Data::Integer(1))
    );

    // Resuming its unfinished game under the local ruleset would store progress.
    test_app.send_keys("f4 a");
    test_app.advance_ticks(1900);
    let test_app = test_app.restart(
        variant_sources("default", COUNT_GAMES_SCRIPT),
        GameConfig::default(),
    );
    assert_eq!(test_app.dialog_title(), "");
}
