//! Two real windows on one home directory.

use serde_json::Value;

use crate::desktop::{ERROR_COLOR, TestDesktop, create_desktop_with_rules, wait_for};

/// The first piece wins, and the score is the number of games that were counted.
const COUNTS_GAMES: &str = "rules.save.games = 0
    rules:on('lock', function(game)
        game.save.games = game.save.games + 1
        game.score = game.save.games
        game:finish('won')
    end)";

fn wait_for_scores(desktop: &TestDesktop, expected: &[u64]) {
    wait_for("the scores", || {
        let output = desktop.try_run(env!("CARGO_BIN_EXE_luamino"), "scores --json")?;
        let table: Value = serde_json::from_slice(&output).ok()?;
        let scores = table["scores"].as_array()?.iter();
        scores
            .map(|score| &score["score"])
            .eq(expected)
            .then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_second_window_ranks_only_after_the_first_has_released_the_progress() {
    let desktop = create_desktop_with_rules(COUNTS_GAMES);
    let first = desktop.open_window("game.lua", &[]);
    first.press_keys("w");
    wait_for_scores(&desktop, &[1]);

    let second = desktop.open_window("game.lua", &[]);
    second.wait_until("the notice", |picture| {
        picture.count_pixels(ERROR_COLOR) > 0
    });
    second.press_keys("w");
    wait_for("the practice game's replay", || {
        let is_replay = |path: &&std::path::PathBuf| {
            path.extension()
                .is_some_and(|extension| extension == "replay")
        };
        (desktop.list_replays().iter().filter(is_replay).count() == 2).then_some(())
    });
    first.kill();
    second.press_keys("F4 w");
    wait_for_scores(&desktop, &[2, 1]);
}
