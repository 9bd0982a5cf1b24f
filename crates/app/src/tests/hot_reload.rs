//! Tests of hot reload and of script errors during play.

use super::*;
use luamino_render::TextBlock;
use luamino_versus::PlayerKind;

/// The maximum delay between saving a script and its reload: 200 ms.
const RELOAD_TIMEOUT_TICKS: u32 = 12;
const FAILS_ON_LOCK: &str = "rules:on('lock', function(game) game.score = game.scroe + 1 end)";

/// Returns the location and source line of the first script error in `text_blocks` that has a source line.
fn find_error_location(text_blocks: &[TextBlock]) -> Option<(String, String)> {
    text_blocks.iter().find_map(|block| match block {
        TextBlock::ScriptError(error) => {
            Some((error.format_location(), error.source_line()?.into()))
        }
        _ => None,
    })
}

fn reports_pending_edit(test_app: &TestApp) -> bool {
    matches!(&test_app.app.build_view().banner[..], [TextBlock::Note(text)] if text.contains("does not fit"))
}

#[test]
fn saved_edit_is_hot_reloaded_while_paused() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::new(sources.clone());
    test_app.send_keys("w escape");
    sources.save_edits("rules.state.changes = 30; rules.actions.left.keys = { 'j' }");
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    assert_eq!(
        test_app.get_hud_value("Changes"),
        Gauge::Number("30".into())
    );
    assert_eq!(
        (
            test_app.toast_text().as_str(),
            test_app.dialog_title().as_str()
        ),
        ("Rules reloaded", "Paused")
    );
    let start_column = test_app.piece_column();
    test_app.send_keys("escape a j");
    assert_eq!(
        (test_app.engine().placed_count(), test_app.piece_column()),
        (1, start_column - 1)
    );
}

#[test]
fn edited_copy_of_a_builtin_ruleset_replaces_it_in_the_running_game() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("w w");
    let copy = EditableSources::new("rules.state.changes = 30");
    test_app.app.apply_edit(copy.clone());
    assert_eq!(
        test_app.get_hud_value("Changes"),
        Gauge::Number("30".into())
    );
    copy.save_edits("rules.fall_dealy = 3");
    test_app.app.apply_edit(copy);
    assert!(find_error_location(&test_app.app.build_view().banner).is_some());
    test_app.send_keys("w");
    assert_eq!(test_app.engine().placed_count(), 3);
}

#[test]
fn failed_reload_shows_the_error_and_keeps_the_old_rules() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::new(sources.clone());
    sources.save_edits("rules.fall_dealy = 3");
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    let displayed_error = find_error_location(&test_app.app.build_view().banner);
    assert_eq!(
        displayed_error,
        Some(("variant.lua:2".into(), "rules.fall_dealy = 3".into()))
    );
    assert_eq!(test_app.engine().ticks(), u64::from(RELOAD_TIMEOUT_TICKS));

    test_app.send_keys("w escape");
    test_app.activate_row("New game");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            find_error_location(&test_app.app.build_view().banner)
        ),
        (0, displayed_error)
    );
    sources.save_edits("");
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    assert_eq!(test_app.app.build_view().banner, []);
}

#[test]
fn runtime_error_rolls_back_and_pauses_until_a_valid_edit() {
    let sources = EditableSources::new(FAILS_ON_LOCK);
    let mut test_app = TestApp::new(sources.clone());
    test_app.send_keys("a a");
    let before = test_app.engine();
    test_app.send_keys("w");
    test_app.advance_ticks(100);
    let displayed_error = find_error_location(&test_app.dialog().text_blocks);
    assert_eq!(
        displayed_error,
        Some(("variant.lua:2".into(), FAILS_ON_LOCK.into()))
    );
    assert_eq!(
        (test_app.engine().piece(), test_app.engine().ticks()),
        (before.piece(), 0)
    );

    sources.save_edits(&FAILS_ON_LOCK.replace("scroe", "score"));
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    test_app.send_keys("w");
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.engine().score),
        ("", 1)
    );
}

#[test]
fn fixed_script_leaves_the_game_paused_while_the_window_is_unfocused() {
    let sources = EditableSources::new(FAILS_ON_LOCK);
    let mut test_app = TestApp::new(sources.clone());
    test_app.app.handle_event(AppEvent::Focus(true));
    test_app.send_keys("w");
    test_app.app.handle_event(AppEvent::Focus(false));
    sources.save_edits("");
    test_app.advance_ticks(100);
    assert_eq!(
        (test_app.dialog_title().as_str(), test_app.engine().ticks()),
        ("Paused", 0)
    );
}

#[test]
fn f5_reloads_without_a_change_notification() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::new(sources.clone());
    test_app.send_keys("f5");
    assert_eq!(test_app.toast_text(), "The rules have not changed");
    sources.save_edits("rules.name = 'Edited'");
    sources.discard_changes();
    test_app.send_keys("f5");
    assert_eq!(test_app.app.build_view().game_view.title, "Edited");
}

#[test]
fn edit_incompatible_with_the_stack_is_deferred_until_a_retry() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::new(sources.clone());
    test_app.send_keys("w");
    sources.save_edits("rules.field.width = 5");
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    test_app.send_keys("w");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.app.build_view().game_view.playfield.width
        ),
        (2, 10)
    );
    assert!(reports_pending_edit(&test_app));

    test_app.send_keys("f4");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.app.build_view().game_view.playfield.width
        ),
        (0, 5)
    );
    assert_eq!(test_app.app.build_view().banner, []);
}

#[test]
fn dropped_ruleset_starts_unless_it_fails_to_load() {
    let mut test_app = TestApp::new(builtin_sources("default"));

    test_app.send_keys("w");
    let path = test_app.platform.write_file("mine.LUA", "rules.name = ");
    test_app
        .app
        .handle_event(AppEvent::FileDropped(path.clone()));
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            test_app.engine().placed_count()
        ),
        ("These rules cannot start", 1)
    );
    test_app
        .platform
        .write_file("mine.LUA", "rules.name = 'Mine'");
    test_app.app.handle_event(AppEvent::FileDropped(path));
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            test_app.app.build_view().game_view.title.as_str()
        ),
        ("", "Mine")
    );
}

#[test]
fn a_height_that_is_retyped_with_a_pause_keeps_the_game() {
    // Two pieces fit 4 rows but block the entry; five do not fit.
    for (keys, placed) in [("w w", 2), ("w w w w w", 5)] {
        let sources = EditableSources::new("rules.field.height = 16");
        let mut test_app = TestApp::new(sources.clone());
        test_app.send_keys(keys);
        let picture = test_app.engine().field().to_picture_rows();
        for (typed, expected_height) in [(4, 16), (40, 40)] {
            sources.save_edits(&format!("rules.field.height = {typed}"));
            test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
            let engine = test_app.engine();
            assert_eq!(
                (
                    engine.rules().height,
                    engine.placed_count(),
                    engine.outcome()
                ),
                (expected_height, placed, None)
            );
            assert_eq!(engine.field().to_picture_rows(), picture);
            assert_eq!(reports_pending_edit(&test_app), typed == 4);
        }
    }
}

#[test]
fn a_copy_that_the_stack_does_not_fit_is_deferred_until_a_retry() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    test_app.send_keys("w w w w w");
    test_app
        .app
        .apply_edit(EditableSources::new("rules.field.height = 4"));
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.engine().rules().height
        ),
        (5, 16)
    );
    assert!(reports_pending_edit(&test_app));
    test_app.send_keys("f4");
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.engine().rules().height
        ),
        (0, 4)
    );
}

#[test]
fn a_stored_game_that_does_not_fit_the_edited_rules_is_still_offered() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::new(sources.clone());
    test_app.send_keys(&"a a a w d d w b ".repeat(3));
    test_app.send_keys("w w w w");
    test_app.send_keys("escape");
    sources.save_edits("rules.field.width = 4");
    let test_app = test_app.restart(sources, GameConfig::default());
    assert_eq!(
        (
            test_app.engine().placed_count(),
            test_app.engine().rules().width
        ),
        (10, 10)
    );
    assert!(reports_pending_edit(&test_app));
}

#[test]
fn a_match_defers_an_edit_on_every_board_if_one_stack_does_not_fit() {
    let sources = EditableSources::new("");
    let mut test_app = TestApp::with_rivals(&[PlayerKind::Player], "", sources.clone());
    let get_heights =
        |test_app: &TestApp| [0, 1].map(|seat| test_app.get_board_engine(seat).rules().height);
    test_app.send_keys("up up up up up");
    sources.save_edits("rules.field.height = 4");
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    assert_eq!(
        (test_app.list_piece_counts(), get_heights(&test_app)),
        (vec![0, 5], [16, 16])
    );
    assert!(reports_pending_edit(&test_app));

    test_app.send_keys("f4");
    assert_eq!(
        (test_app.list_piece_counts(), get_heights(&test_app)),
        (vec![0, 0], [4, 4])
    );
    assert_eq!(test_app.app.build_view().banner, []);
}
