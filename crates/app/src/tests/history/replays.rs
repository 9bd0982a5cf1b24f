//! Tests of the Replays screen.

use luamino_render::{HitTarget, TextBlock, assert_fits, has_glyph};

use super::results::{SHORT_SPRINT_SCRIPT, hard_drop_after_delays, start_ranked_game};
use super::rulesets::type_text;

use crate::tests::*;

fn list_row_texts(test_app: &TestApp) -> Vec<String> {
    let rows = test_app.dialog().rows.into_iter();
    rows.map(|row| {
        format!("{} {}", row.label.replace(" (variant)", ""), row.value)
            .trim()
            .into()
    })
    .collect()
}

fn restart_in_replays_screen(test_app: TestApp) -> TestApp {
    let mut test_app = test_app.restart(builtin_sources("default"), create_seeded_config());
    test_app.send_keys("escape");
    test_app.activate_row("Replays");
    test_app
}

/// Records a won sprint, a lost sprint, and a practice game that ranks by a key of `game.state`, then opens the list.
fn record_three_games() -> TestApp {
    let mut test_app = start_ranked_game(
        FakePlatform::default(),
        variant_sources("sprint", SHORT_SPRINT_SCRIPT),
    );
    hard_drop_after_delays(&mut test_app, &[30; 6]);
    let mut test_app = test_app.restart(
        variant_sources("sprint", "rules.countdown = 0"),
        GameConfig::default(),
    );
    test_app.top_out();
    let mut test_app = test_app.restart(
        variant_sources("dig", "rules.countdown, rules.state.dug = 0, 7"),
        create_seeded_config(),
    );
    test_app.send_keys("f3");
    test_app.top_out();
    restart_in_replays_screen(test_app)
}

#[test]
fn replays_are_listed_with_their_primary_stat_and_can_be_filtered() {
    let mut test_app = record_three_games();
    assert_eq!(
        list_row_texts(&test_app),
        ["Dig Dug 7", "Sprint Lines 0", "Sprint Time 0:03.00"]
    );
    assert_fits(&test_app.app.build_view());
    assert_eq!(test_app.dialog().rows[0].label, "Dig (variant)");
    type_text(&mut test_app, "sPR");
    assert_eq!(list_row_texts(&test_app).len(), 2);
    test_app.send_keys("right right");
    assert_eq!(list_row_texts(&test_app), ["Sprint Time 0:03.00"]);
    test_app.send_keys("escape");
    test_app
        .app
        .handle_event(AppEvent::Click(HitTarget::Stepper(1, 1), 0.5));
    assert_eq!(list_row_texts(&test_app), ["Dig Dug 7"]);
    test_app.send_keys("enter");
    assert_eq!(test_app.app.build_view().game_view.title, "Dig");
}

#[test]
fn deletion_requires_confirmation_and_is_rejected_for_a_kept_replay() {
    let mut test_app = record_three_games();
    test_app.send_keys("tab");
    let mut test_app = restart_in_replays_screen(test_app);
    assert!(list_row_texts(&test_app)[0] == "★ Dig Dug 7" && has_glyph('★'));
    test_app.send_keys("delete");
    assert_eq!(list_row_texts(&test_app), ["Leave it"]);
    let user_data = test_app.platform.open_user_data().unwrap();
    assert!(
        user_data
            .delete_replay(&test_app.list_replay_paths()[0])
            .is_err()
    );

    test_app.send_keys("escape end delete enter");
    assert_eq!(
        (
            test_app.list_replay_paths().len(),
            test_app.dialog().selected
        ),
        (3, 2)
    );
    test_app.send_keys("delete");
    let is_rank_warning =
        |block: &TextBlock| matches!(block, TextBlock::Warning(text) if text.contains("number 1"));
    assert!(test_app.dialog().text_blocks.iter().any(is_rank_warning));
    assert_fits(&test_app.app.build_view());
    test_app.activate_row("Delete");
    assert_eq!(list_row_texts(&test_app), ["★ Dig Dug 7", "Sprint Lines 0"]);
    assert_eq!(test_app.list_replay_paths().len(), 2);
    test_app.send_keys("escape");
    test_app.activate_row("High scores");
    test_app.send_keys("enter");
    let deleted_warning = TextBlock::Warning("Its replay has been deleted.".into());
    assert!(test_app.dialog().text_blocks.contains(&deleted_warning));
}

#[test]
fn gamepad_and_mouse_can_keep_and_delete_replays() {
    let mut test_app = record_three_games();
    test_app.tap_buttons("south east down south down south right");
    assert_eq!(list_row_texts(&test_app), ["★ Sprint Lines 0"]);
    for hit_target in [
        HitTarget::Stepper(0, 0),
        HitTarget::Row(1),
        HitTarget::Stepper(0, -1),
    ] {
        test_app.app.handle_event(AppEvent::Click(hit_target, 0.5));
    }
    assert_eq!(list_row_texts(&test_app)[1], "Sprint Lines 0");
    for hit_target in [
        HitTarget::Stepper(1, 0),
        HitTarget::Row(2),
        HitTarget::Row(1),
    ] {
        test_app.app.handle_event(AppEvent::Click(hit_target, 0.5));
    }
    test_app.tap_buttons("south down down south down south");
    assert_eq!(
        (
            list_row_texts(&test_app),
            test_app.list_replay_paths().len()
        ),
        (vec!["Dig Dug 7".into()], 1)
    );
}

#[test]
fn replay_open_in_another_window_cannot_be_deleted() {
    let mut other_window = start_ranked_game(FakePlatform::default(), builtin_sources("modern"));
    other_window.send_keys("space escape");
    let mut test_app = restart_in_replays_screen(start_ranked_game(
        other_window.platform.clone(),
        builtin_sources("default"),
    ));
    test_app.send_keys("delete");
    assert_eq!(list_row_texts(&test_app), ["Leave it"]);
    assert!(
        test_app
            .platform
            .open_user_data()
            .unwrap()
            .delete_replay(&test_app.list_replay_paths()[0])
            .is_err()
    );
}

#[test]
fn abandoned_replays_are_saved_but_do_not_count_toward_the_list_limit() {
    let mut test_app = TestApp::new(builtin_sources("modern"));
    test_app.top_out();
    test_app.send_keys("enter space space");
    let test_app = restart_in_replays_screen(test_app);
    assert_eq!(
        (
            list_row_texts(&test_app).len(),
            test_app.list_replay_paths().len()
        ),
        (1, 2)
    );
    let files = &test_app.platform.files;
    let abandoned = files.get_file(&test_app.list_replay_paths()[0]).unwrap();
    for number in 0..400 {
        files.put_file(format!("replays/{number}.replay"), abandoned.clone());
    }
    let test_app = restart_in_replays_screen(test_app);
    assert_eq!(list_row_texts(&test_app).len(), 1);

    let user_data = test_app.platform.open_user_data().unwrap();
    let oldest = test_app.list_replay_paths().pop().unwrap();
    assert!(
        user_data
            .build_replay_index::<luamino_replay::ReplaySummary>(0)
            .is_empty()
    );
    user_data.set_replay_kept(&oldest, true).unwrap();
    assert_eq!(
        user_data.build_replay_index::<luamino_replay::ReplaySummary>(0)[0].path,
        oldest
    );
}

#[test]
fn format_1_replays_are_listed_with_the_stats_they_store() {
    let platform = FakePlatform::default();
    let frozen_directory = concat!(env!("CARGO_MANIFEST_DIR"), "/../replay/tests/frozen");
    for name in ["dig-game", "sprint-game"] {
        let bytes = std::fs::read(format!("{frozen_directory}/{name}.replay")).unwrap();
        platform
            .files
            .put_file(format!("replays/{name}.replay"), bytes);
    }
    platform.write_file("replays/notes.replay", "no replay");
    let rows = list_row_texts(&restart_in_replays_screen(start_ranked_game(
        platform,
        builtin_sources("default"),
    )));
    assert_eq!(
        rows,
        [
            "Replay Unreadable",
            "Sprint Time 1:15.70",
            "Dig Score 20,454"
        ]
    );
}
