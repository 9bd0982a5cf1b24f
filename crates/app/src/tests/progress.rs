//! Tests of progress (`game.save`), which persists between games.

use luamino_script::Data;

use super::{
    EditableSources, GameConfig, Platform, TestApp, create_seeded_config, variant_sources,
};

const COUNT_LOCKS_SCRIPT: &str = r#"
rules.save = { locks = 0 }
rules:on("lock", "count", function(game) game.save.locks = game.save.locks + 1 end)
"#;

impl TestApp {
    fn get_lock_count(&self) -> Data {
        let game = self.app.dispatcher.screen_stack.solo_game.game();
        game.copy_save().unwrap().get("locks").clone()
    }

    fn start_new_game(&mut self) {
        self.send_keys("escape");
        self.activate_row("New game");
    }

    fn quit_and_read_lock_count(self) -> Data {
        drop(self.app);
        let user_data = self.platform.open_user_data().unwrap();
        user_data
            .load_progress(&*variant_sources("default", ""))
            .get("locks")
            .clone()
    }
}

#[test]
fn progress_persists_across_games_and_restarts() {
    let mut test_app = TestApp::new(variant_sources("default", COUNT_LOCKS_SCRIPT));
    test_app.send_keys("space space space backspace");
    test_app.start_new_game();
    assert_eq!(test_app.get_lock_count(), Data::Integer(2));
    test_app.send_keys("space");
    let test_app = test_app.restart(
        variant_sources("default", COUNT_LOCKS_SCRIPT),
        create_seeded_config(),
    );
    assert_eq!(test_app.get_lock_count(), Data::Integer(3));
}

#[test]
fn progress_is_saved_after_a_failed_reload() {
    let sources = EditableSources::new(COUNT_LOCKS_SCRIPT);
    let mut test_app = TestApp::new(sources.clone());
    test_app.send_keys("space");
    sources.save_edits("not Lua");
    test_app.advance_ticks(30);
    test_app.start_new_game();
    test_app.send_keys("space");
    assert_eq!(test_app.quit_and_read_lock_count(), Data::Integer(2));
}

#[test]
fn autoplay_saves_no_progress_even_after_a_resume() {
    let mut test_app = TestApp::new(variant_sources("default", COUNT_LOCKS_SCRIPT));
    test_app.send_keys("space f2");
    while test_app.engine().lock_count() < 10 {
        test_app.advance_ticks(60);
    }
    let mut test_app = test_app.restart(
        variant_sources("default", COUNT_LOCKS_SCRIPT),
        GameConfig::default(),
    );
    assert_eq!(test_app.dialog_title(), "Welcome back");
    test_app.send_keys("escape space");
    assert_eq!(test_app.quit_and_read_lock_count(), Data::Integer(1));
}

#[test]
fn game_with_a_preset_queue_loads_progress_but_saves_none() {
    let mut test_app = TestApp::new(variant_sources("default", COUNT_LOCKS_SCRIPT));
    test_app.send_keys("space");
    let prepared_config = GameConfig {
        pieces: "T".into(),
        ..create_seeded_config()
    };
    let mut test_app = test_app.restart(
        variant_sources("default", COUNT_LOCKS_SCRIPT),
        prepared_config,
    );
    test_app.send_keys("space");
    assert_eq!(test_app.get_lock_count(), Data::Integer(2));
    assert_eq!(test_app.quit_and_read_lock_count(), Data::Integer(1));
}

#[test]
fn taken_over_game_saves_no_progress_but_the_next_game_does() {
    let mut test_app = TestApp::new(variant_sources("default", COUNT_LOCKS_SCRIPT));
    test_app.send_keys("space escape");
    test_app.activate_row("Replays");
    test_app.send_keys("enter end enter escape space space");
    assert_eq!(test_app.get_lock_count(), Data::Integer(3));
    test_app.start_new_game();
    test_app.send_keys("space space");
    assert_eq!(test_app.quit_and_read_lock_count(), Data::Integer(3));
}

#[test]
fn progress_is_reset_only_after_confirmation() {
    let mut test_app = TestApp::new(variant_sources("default", COUNT_LOCKS_SCRIPT));
    test_app.send_keys("space escape");
    test_app.activate_row("Options");
    test_app.activate_row("Reset progress");
    test_app.send_keys("enter escape");
    test_app.activate_row("New game");
    assert_eq!(test_app.get_lock_count(), Data::Integer(1));
    test_app.send_keys("space escape");
    test_app.activate_row("Options");
    test_app.activate_row("Reset progress");
    test_app.activate_row("Forget it");
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.get_lock_count()),
        ("", Data::Integer(0))
    );
    assert_eq!(test_app.quit_and_read_lock_count(), Data::Nil);
}

#[test]
fn progress_without_initial_values_can_be_reset() {
    let edits = r#"rules:on("lock", "mark", function(game) game.save.locks = 1 end)"#;
    let mut test_app = TestApp::new(variant_sources("default", edits));
    test_app.send_keys("space escape");
    test_app.activate_row("Options");
    test_app.activate_row("Reset progress");
    test_app.activate_row("Forget it");
    assert_eq!(test_app.quit_and_read_lock_count(), Data::Nil);
}
