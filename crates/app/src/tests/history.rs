//! Tests of saved games: resuming, high scores and the replay viewer.

mod matches;
mod replays;
mod results;
mod rulesets;

use super::*;
use luamino_render::HitTarget;
use luamino_render::TextBlock;

const SCORE_PER_LOCK_SCRIPT: &str =
    "rules:on('lock', function(game) game.score = game.score + 1000 end)";

/// Returns the scores in the open dialog's leaderboard, and the index of its highlighted row.
fn get_leaderboard_block(test_app: &TestApp) -> Option<(Vec<String>, Option<usize>)> {
    test_app
        .dialog()
        .text_blocks
        .into_iter()
        .find_map(|block| match block {
            TextBlock::Table(rows, highlighted_row) => Some((
                rows.into_iter().map(|[_, score, _]| score).collect(),
                highlighted_row,
            )),
            _ => None,
        })
}

/// Plays for `seconds`, placing one piece per second.
fn play_seconds(test_app: &mut TestApp, seconds: usize) {
    for keys in ["a a a a a w", "a a w", "d w"].iter().cycle().take(seconds) {
        test_app.send_keys(keys);
        test_app.advance_ticks(60);
    }
}

fn count_visible_tiles(test_app: &TestApp) -> usize {
    test_app.app.build_view().game_view.playfield.tiles.len()
}

#[test]
fn default_start_offers_the_unfinished_game_and_appends_to_its_replay() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("a");
    test_app.advance_ticks(1830);
    let saved_engine = test_app.engine();
    let mut test_app = test_app.restart(builtin_sources("default"), GameConfig::default());
    test_app.advance_ticks(30);
    assert_eq!(test_app.dialog_title(), "Welcome back");
    assert_eq!(
        (test_app.engine().field(), test_app.engine().ticks()),
        (saved_engine.field(), saved_engine.ticks())
    );
    test_app.send_keys("enter w");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.list_replay_paths().len()
        ),
        (saved_engine.placed_count() + 1, 1)
    );

    let mut test_app = test_app.restart(builtin_sources("default"), GameConfig::default());
    test_app.activate_row("New game");
    test_app.send_keys("w escape");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.list_replay_paths().len()
        ),
        (1, 2)
    );
    let mut test_app = test_app.restart(builtin_sources("default"), GameConfig::default());
    assert_eq!(
        test_app.dialog_title(),
        "",
        "a game of one piece is too short to be offered"
    );
    test_app.send_keys("a");
    test_app.advance_ticks(1830);
    assert_eq!(
        test_app
            .restart(builtin_sources("default"), create_seeded_config())
            .dialog_title(),
        ""
    );
}

#[test]
fn game_over_screen_shows_the_rank_unless_the_game_was_practice() {
    let mut test_app = TestApp::new(variant_sources("default", SCORE_PER_LOCK_SCRIPT));
    test_app.top_out();
    let first_score = luamino_render::format_integer(test_app.engine().score);
    assert_eq!(
        get_leaderboard_block(&test_app),
        Some((vec![first_score.clone()], Some(0)))
    );

    test_app.send_keys("enter");
    play_seconds(&mut test_app, 6);
    test_app.top_out();
    let both_scores = vec![
        luamino_render::format_integer(test_app.engine().score),
        first_score,
    ];
    assert_eq!(
        get_leaderboard_block(&test_app),
        Some((both_scores.clone(), Some(0)))
    );
    assert!(
        test_app
            .dialog()
            .text_blocks
            .contains(&TextBlock::Highlight("A new best!".into()))
    );

    test_app.send_keys("enter f3");
    test_app.top_out();
    assert_eq!(
        get_leaderboard_block(&test_app),
        Some((both_scores.clone(), None))
    );

    test_app.send_keys("escape");
    test_app.activate_row("High scores");
    assert_eq!(test_app.dialog().rows[0].value, both_scores[0]);
    test_app.send_keys("enter enter end");
    assert_eq!(test_app.app.build_view().game_view.badge.unwrap(), "Replay");
    assert_eq!(
        test_app.dialog().text_blocks[0],
        TextBlock::Headline("Score".into(), both_scores[0].clone())
    );
}

#[test]
fn replay_viewer_pauses_steps_seeks_and_changes_speed() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    play_seconds(&mut test_app, 8);
    test_app.send_keys("escape");
    test_app.activate_row("Replays");
    test_app.send_keys("enter");
    let get_time_text = |test_app: &TestApp| test_app.app.build_view().seek_bar.unwrap().time;
    test_app.advance_ticks(30);
    assert_eq!(get_time_text(&test_app), "0:00.50 / 0:08.01");
    test_app.send_keys("up");
    test_app.advance_ticks(30);
    test_app.send_keys("space");
    test_app.advance_ticks(30);
    assert_eq!(
        (
            &get_time_text(&test_app)[..7],
            count_visible_tiles(&test_app)
        ),
        ("0:01.50", 12)
    );
    test_app.send_keys(". . . . ,");
    assert_eq!(&get_time_text(&test_app)[..7], "0:01.55");
    test_app.send_keys("right");
    assert_eq!(&get_time_text(&test_app)[..7], "0:06.55");
    test_app
        .app
        .handle_event(AppEvent::Click(HitTarget::SeekBar, 0.0));
    assert_eq!(
        (
            &get_time_text(&test_app)[..7],
            count_visible_tiles(&test_app)
        ),
        ("0:00.00", 4)
    );
    test_app.send_keys("escape");
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.engine().ticks()),
        ("Replays", 480)
    );
}

#[test]
fn watching_writes_nothing_and_taking_over_begins_a_practice_game() {
    let mut recording_app = TestApp::new(builtin_sources("default"));
    play_seconds(&mut recording_app, 4);
    recording_app.send_keys("escape");
    let player = recording_app
        .platform
        .load_replay(&recording_app.list_replay_paths()[0])
        .unwrap();
    let platform = FakePlatform::default();
    let mut test_app = TestApp {
        app: App::from_replay(platform.clone(), player).unwrap(),
        platform,
    };
    test_app.advance_ticks(90);
    test_app.send_keys("f11 space");
    test_app.advance_ticks(3);
    assert_eq!(
        (
            test_app.platform.files.list_paths(),
            test_app.platform.settings.bytes()
        ),
        (vec![], None)
    );

    test_app.send_keys("enter");
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            test_app.engine().placed_count()
        ),
        ("Paused", 2)
    );
    test_app.send_keys("enter w escape");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.list_replay_paths().len()
        ),
        (3, 1)
    );
    assert_eq!(
        test_app.app.build_view().game_view.badge.unwrap(),
        "Practice"
    );
}

#[test]
fn dropped_invalid_replay_is_reported_by_file_name() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    let path = test_app
        .platform
        .write_file("notes.txt", "not a replay at all");
    test_app.app.handle_event(AppEvent::FileDropped(path));
    assert!(
        test_app.toast_text().contains("notes.txt"),
        "{}",
        test_app.toast_text()
    );
}

#[test]
fn game_continues_with_an_error_message_when_the_disk_is_full() {
    let platform = FakePlatform::default();
    platform.files.set_full(true);
    let mut test_app = TestApp::open(platform, builtin_sources("default"), create_seeded_config());
    play_seconds(&mut test_app, 1);

    assert!(
        test_app.toast_text().contains("replays"),
        "{}",
        test_app.toast_text()
    );
    test_app.send_keys("w");
    assert_eq!(test_app.engine().placed_count(), 2);
}
