//! Tests of two app instances that share one data directory.

use luamino_script::Data;

use super::take_over::COUNT_GAMES_SCRIPT;
use super::*;

/// Returns a ruleset that clears the field after each piece, and in which the X key wins. `edits` is appended to it.
fn create_endless_ruleset(edits: &str) -> Arc<dyn Sources> {
    let endless = "rules:on('settle', function(game) game.field:clear() end)
        rules.actions.win = { keys = { 'x' }, run = function(game) game:finish('won') end }";
    variant_sources("default", &format!("{endless}\n{edits}"))
}

fn open_window(platform: &FakePlatform, edits: &str) -> TestApp {
    TestApp::open(
        platform.clone(),
        create_endless_ruleset(edits),
        GameConfig::default(),
    )
}

fn open_paused_game(platform: &FakePlatform, edits: &str, piece_count: usize) -> TestApp {
    let mut test_app = open_window(platform, edits);
    test_app.send_keys(&format!("{} escape", "space ".repeat(piece_count)));
    test_app
}

/// Returns the piece count of the game that `rig` offers.
fn get_offered_piece_count(test_app: &TestApp) -> Option<u64> {
    (test_app.dialog_title() == "Welcome back").then(|| test_app.engine().placed_count())
}

#[test]
fn a_paused_game_is_offered_whatever_a_second_window_played() {
    for (keys, replay_count) in [("", 1), ("space", 2), ("space x", 2), ("x f4 x", 3)] {
        let platform = FakePlatform::default();
        let first = open_paused_game(&platform, "", 13);
        let mut second = open_window(&platform, "");
        second.advance_ticks(120);
        second.send_keys(keys);
        drop((second, first));
        let third = open_window(&platform, "");
        assert_eq!(get_offered_piece_count(&third), Some(13), "{keys}");
        assert_eq!(third.list_replay_paths().len(), replay_count, "{keys}");
    }
}

#[test]
fn the_unfinished_games_of_two_windows_are_offered_in_turn_until_finished_or_declined() {
    let platform = FakePlatform::default();
    drop([13, 14].map(|piece_count| open_paused_game(&platform, "", piece_count)));
    let mut test_app = open_window(&platform, "");
    assert_eq!(get_offered_piece_count(&test_app), Some(14));
    test_app.send_keys("escape x");
    drop(test_app);
    let mut test_app = open_window(&platform, "");
    assert_eq!(get_offered_piece_count(&test_app), Some(13));
    test_app.activate_row("New game");
    drop(test_app);
    assert_eq!(get_offered_piece_count(&open_window(&platform, "")), None);
}

#[test]
fn a_game_that_ends_without_input_ranks_but_has_no_replay() {
    let mut test_app = TestApp::new(variant_sources("default", "rules.fall_delay = 0"));
    while test_app.engine().outcome().is_none() {
        test_app.advance_ticks(60);
    }
    assert!(
        test_app
            .dialog()
            .rows
            .iter()
            .all(|row| row.label != "Watch the replay")
    );
    assert_eq!(
        (test_app.list_replay_paths().len(), test_app.count_scores()),
        (0, 1)
    );
}

/// Counts finished games in a key that `rules.save` does not declare.
const COUNT_GAMES_UNDECLARED_SCRIPT: &str =
    "rules:on('finish', function(game) game.save.games = (game.save.games or 0) + 1 end)";

#[test]
fn a_second_window_plays_as_practice_until_the_first_releases_the_progress() {
    let platform = FakePlatform::default();
    let [mut first, mut second] = [(); 2].map(|()| open_window(&platform, COUNT_GAMES_SCRIPT));
    for test_app in [&mut first, &mut second] {
        test_app.advance_ticks(1);
        test_app.send_keys("x f4 x");
    }
    assert!(!first.is_practice() && !first.toast_text().contains("Another window"));
    assert!(second.is_practice() && second.toast_text().starts_with("Another window holds"));
    assert!(second.dialog_contains("Another window holds"));
    assert_eq!(
        (first.read_game_count(), first.count_scores()),
        (Data::Integer(2), 2)
    );

    drop(first);
    second.send_keys("f4 x");
    assert_eq!(
        (second.read_game_count(), second.count_scores()),
        (Data::Integer(3), 3)
    );
}

#[test]
fn a_second_window_ranks_in_a_ruleset_without_progress() {
    let platform = FakePlatform::default();
    let [mut first, mut second] = [(); 2].map(|()| open_window(&platform, ""));
    first.send_keys("x");
    second.send_keys("x");
    assert_eq!(first.count_scores(), 2);
}

#[test]
fn undeclared_progress_is_locked_from_its_first_change_and_reread_by_a_retry() {
    let platform = FakePlatform::default();
    let [mut first, mut second] =
        [(); 2].map(|()| open_window(&platform, COUNT_GAMES_UNDECLARED_SCRIPT));
    first.send_keys("x");
    second.send_keys("f4");
    assert!(second.is_practice());
    drop(first);
    second.send_keys("f4 x");
    assert_eq!(second.read_game_count(), Data::Integer(2));
}

#[test]
fn a_second_window_cannot_reset_locked_progress() {
    let platform = FakePlatform::default();
    let mut first = open_window(&platform, COUNT_GAMES_SCRIPT);
    first.send_keys("x");
    let mut second = open_paused_game(&platform, COUNT_GAMES_SCRIPT, 0);
    for row in ["Options", "Reset progress", "Forget it"] {
        second.activate_row(row);
    }
    assert!(second.toast_text().contains("cannot be reset"));
    assert_eq!(first.read_game_count(), Data::Integer(1));
}

#[test]
fn an_unfinished_game_is_not_turned_into_practice_by_the_progress_lock() {
    let platform = FakePlatform::default();
    drop(open_paused_game(&platform, COUNT_GAMES_SCRIPT, 13));
    let first = TestApp::open(
        platform.clone(),
        create_endless_ruleset(COUNT_GAMES_SCRIPT),
        create_seeded_config(),
    );
    let mut second = open_window(&platform, COUNT_GAMES_SCRIPT);
    assert_eq!(get_offered_piece_count(&second), None);
    second.send_keys("space x");
    drop((first, second));
    let third = open_window(&platform, COUNT_GAMES_SCRIPT);
    assert_eq!(
        (get_offered_piece_count(&third), third.is_practice()),
        (Some(13), false)
    );
}
