//! Tests that hot reload tolerates editors that save a file in several steps. One tick is about 17 ms.

use super::editable_sources::MAIN_PATH;
use super::*;

const MAIN_SCRIPT: &str =
    "local rules = require('sprint') rules.name = rules.name .. '!' return rules";
/// The maximum delay between saving a script and its reload: 200 ms.
const RELOAD_TIMEOUT_TICKS: u32 = 12;

/// Returns the text of the `sprint.lua` that `MAIN_SCRIPT` requires.
fn format_base_script(name: &str, width: u32) -> String {
    format!(
        "local rules = require('default') rules.name = '{name}' rules.field.width = {width} return rules"
    )
}

/// Starts a game on a 20-column field with a piece beyond column 10, so that the built-in rules cannot replace it.
fn start_wide_game() -> (Arc<EditableSources>, TestApp) {
    let directory = Arc::new(EditableSources::default());
    directory.write_file(MAIN_PATH, MAIN_SCRIPT);
    directory.write_file("sprint.lua", &format_base_script("Mine", 20));
    let mut test_app = TestApp::new(directory.clone());
    test_app.send_keys(&format!("{} w", "d ".repeat(20)));
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    assert_eq!(test_app.toast_text(), "");
    (directory, test_app)
}

/// Advances by `ticks`, and asserts after each tick that the same game continues and that no error is shown.
fn advance_without_errors(test_app: &mut TestApp, ticks: u32) {
    for _ in 0..ticks {
        test_app.advance_ticks(1);
        assert_eq!(
            (
                test_app.engine().placed_count(),
                test_app.app.build_view().banner
            ),
            (1, vec![])
        );
    }
}

fn get_ruleset_title(test_app: &TestApp) -> String {
    test_app.app.build_view().game_view.title
}

#[test]
fn reload_waits_for_a_briefly_missing_or_empty_script() {
    let first_steps: [fn(&EditableSources); 2] = [
        |directory| directory.remove_file("sprint.lua"),
        |directory| directory.write_file("sprint.lua", ""),
    ];
    for first_step in first_steps {
        for ticks in [1, 5, 30, 110] {
            let (directory, mut test_app) = start_wide_game();
            first_step(&directory);
            advance_without_errors(&mut test_app, ticks);
            directory.write_file("sprint.lua", &format_base_script("New", 20));
            advance_without_errors(&mut test_app, RELOAD_TIMEOUT_TICKS);
            assert_eq!(get_ruleset_title(&test_app), "New!");
        }
    }
}

#[test]
fn script_written_in_chunks_is_reloaded_once_complete() {
    let (directory, mut test_app) = start_wide_game();
    let text = format_base_script("New", 20);
    for end in [10, 30, 50, text.len()] {
        directory.write_file("sprint.lua", &text[..end]);
        advance_without_errors(&mut test_app, 5);
    }
    advance_without_errors(&mut test_app, RELOAD_TIMEOUT_TICKS);
    assert_eq!(get_ruleset_title(&test_app), "New!");
}

#[test]
fn scripts_saved_in_quick_succession_are_reloaded_together() {
    let (directory, mut test_app) = start_wide_game();
    directory.write_file("sprint.lua", &format_base_script("New", 10));
    advance_without_errors(&mut test_app, 5);
    directory.write_file(
        MAIN_PATH,
        "local rules = require('sprint') rules.field.width = 20 return rules",
    );
    advance_without_errors(&mut test_app, RELOAD_TIMEOUT_TICKS);
    assert_eq!(get_ruleset_title(&test_app), "New");
}

#[test]
fn reload_is_retried_if_a_script_changes_while_loading() {
    let (directory, mut test_app) = start_wide_game();
    directory.write_file("sprint.lua", &format_base_script("Half", 10));
    directory.write_file_during_load("sprint.lua", &format_base_script("New", 20));
    advance_without_errors(&mut test_app, 3 * RELOAD_TIMEOUT_TICKS);
    assert_eq!(get_ruleset_title(&test_app), "New!");
}

#[test]
fn deleted_script_is_reported_after_two_seconds_without_blocking_later_reloads() {
    let (directory, mut test_app) = start_wide_game();
    directory.remove_file(MAIN_PATH);
    advance_without_errors(&mut test_app, 120);
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    assert_ne!(test_app.app.build_view().banner, []);
    directory.write_file(MAIN_PATH, "return require('sprint')");
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    assert_eq!(
        (
            get_ruleset_title(&test_app).as_str(),
            test_app.app.build_view().banner
        ),
        ("Mine", vec![])
    );

    directory.write_file(MAIN_PATH, "broken");
    directory.remove_file("sprint.lua");
    test_app.advance_ticks(120 + RELOAD_TIMEOUT_TICKS);
    directory.write_file(MAIN_PATH, &format_base_script("Alone", 20));
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    assert_eq!(get_ruleset_title(&test_app), "Alone");
}

#[test]
fn new_game_during_a_partial_save_uses_the_current_rules() {
    let (directory, mut test_app) = start_wide_game();
    directory.remove_file("sprint.lua");
    test_app.advance_ticks(5);
    test_app.send_keys("escape");
    test_app.activate_row("New game");
    assert_eq!(
        (
            get_ruleset_title(&test_app).as_str(),
            test_app.engine().placed_count()
        ),
        ("Mine!", 0)
    );
    directory.write_file("sprint.lua", &format_base_script("New", 20));
    test_app.advance_ticks(RELOAD_TIMEOUT_TICKS);
    assert_eq!(get_ruleset_title(&test_app), "New!");
}
