//! Tests of the results screen, and of the comparison of split times with the personal best.

use luamino_render::{Split, TextBlock, assert_fits};

use crate::tests::*;

/// Edits `sprint` into a six-line game in which each hard drop clears a line.
pub(super) const SHORT_SPRINT_SCRIPT: &str =
    "rules.field.width, rules.state.target, rules.countdown = 4, 6, 0
    rules.splits.every = 2
    function rules.next_piece() return 'I' end";

pub(super) fn start_ranked_game(platform: FakePlatform, sources: Arc<dyn Sources>) -> TestApp {
    TestApp::open(platform, sources, GameConfig::default())
}

/// For each of `delays`, waits that many ticks and then hard-drops.
pub(super) fn hard_drop_after_delays(test_app: &mut TestApp, delays: &[u32]) {
    for ticks in delays {
        test_app.advance_ticks(*ticks);
        test_app.send_keys("space");
    }
}

fn get_result_stat(test_app: &TestApp, label: &str) -> Option<String> {
    let rows = test_app.dialog().text_blocks.into_iter();
    let mut stats = rows.flat_map(|block| match block {
        TextBlock::Stats(stats) => stats,
        _ => Vec::new(),
    });
    Some(stats.find(|(name, _)| name == label)?.1)
}

fn list_splits(test_app: &TestApp) -> Vec<String> {
    let format_split =
        |split: Split| format!("{} {} {}", split.label, split.time, split.time_difference);
    let text_blocks = test_app.dialog().text_blocks.into_iter();
    let splits = text_blocks.flat_map(|block| match block {
        TextBlock::Splits(splits) => splits,
        _ => Vec::new(),
    });
    splits.map(format_split).collect()
}

#[test]
fn lost_game_headline_is_a_stat_from_its_hud() {
    for (ruleset, label) in [("sprint", "Lines"), ("dig", "Dug"), ("modern", "Score")] {
        let mut test_app = TestApp::new(variant_sources(ruleset, "rules.countdown = 0"));
        test_app.top_out();
        let first_block = &test_app.dialog().text_blocks[0];
        assert!(
            matches!(first_block, TextBlock::Headline(actual_label, _) if actual_label == label),
            "{first_block:?}"
        );
    }
}

#[test]
fn sprint_splits_are_compared_with_the_personal_best() {
    let mut test_app = start_ranked_game(
        FakePlatform::default(),
        variant_sources("sprint", SHORT_SPRINT_SCRIPT),
    );
    hard_drop_after_delays(&mut test_app, &[30, 30, 60, 60, 30, 30]);
    assert_eq!(
        list_splits(&test_app),
        ["Lines 2 0:01.00 ", "Lines 4 0:03.00 ", "Lines 6 0:04.00 "]
    );

    test_app.send_keys("enter");
    let get_split_delta = |test_app: &TestApp| match test_app.get_hud_value("Best 0:04.00") {
        Gauge::Number(text) => text,
        other => panic!("{other:?}"),
    };
    assert_eq!(get_split_delta(&test_app), "–");
    hard_drop_after_delays(&mut test_app, &[15, 15]);
    assert_eq!(get_split_delta(&test_app), "−0.50");
    // The personal best has reached its next split and this game has not, so the delta grows.
    test_app.advance_ticks(165);
    assert_eq!(get_split_delta(&test_app), "+0.25");
    test_app.send_keys("z x");
    hard_drop_after_delays(&mut test_app, &[0, 0, 15, 15]);

    let text_blocks = test_app.dialog().text_blocks;
    assert_eq!(
        text_blocks[0],
        TextBlock::Headline("Time".into(), "0:03.75".into())
    );
    assert_eq!(
        text_blocks[1],
        TextBlock::Text("−0.25 against your best, 0:04.00".into())
    );
    assert_eq!(
        list_splits(&test_app),
        [
            "Lines 2 0:00.50 −0.50",
            "Lines 4 0:03.25 +0.25",
            "Lines 6 0:03.75 −0.25"
        ]
    );
    let stats = ["Spins", "Best combo", "Finesse", "Faults"]
        .map(|label| get_result_stat(&test_app, label).unwrap());
    assert_eq!(stats, ["0", "5", "83%", "1"]);
    test_app.advance_ticks(300);
    assert_fits(&test_app.app.build_view());

    test_app.send_keys("enter");
    test_app.get_hud_value("Best 0:03.75");
}

#[test]
fn undo_reverts_statistics_and_splits() {
    let mut test_app = start_ranked_game(
        FakePlatform::default(),
        variant_sources("sprint", SHORT_SPRINT_SCRIPT),
    );
    test_app.send_keys("space z x space");
    test_app.advance_ticks(60);
    test_app.send_keys("backspace space space space space space");
    assert_eq!(get_result_stat(&test_app, "Faults").unwrap(), "0");
    assert_eq!(get_result_stat(&test_app, "Best combo").unwrap(), "5");
    assert_eq!(list_splits(&test_app).len(), 3);
}

#[test]
fn personal_best_without_splits_is_interpolated_linearly() {
    let create_sprint_sources = |edits: &str| {
        variant_sources(
            "sprint",
            &format!("{SHORT_SPRINT_SCRIPT}\nrules.score_version = 1\n{edits}"),
        )
    };
    let mut test_app = start_ranked_game(
        FakePlatform::default(),
        create_sprint_sources("rules.splits = nil"),
    );
    hard_drop_after_delays(&mut test_app, &[180, 0, 0, 0, 0, 0]);
    let mut test_app = test_app.restart(create_sprint_sources(""), GameConfig::default());
    hard_drop_after_delays(&mut test_app, &[15, 15]);
    assert_eq!(
        test_app.get_hud_value("Best 0:03.00"),
        Gauge::Number("−0.50".into())
    );
}
