//! Tests of the asynchronous bot worker. Its jobs are queued, so that each test controls when it responds.

use luamino_render::TextBlock;
use luamino_script::ScriptError;
use luamino_versus::PlayerKind;

use super::*;

const INFINITE_LOOP_SCRIPT: &str = "rules:on('lock', function(g) while true do g:say('x') end end)";

/// Starts a game whose bot responds only when the test calls `FakePlatform::run_queued_bot_jobs`.
fn start_with_queued_bot(sources: Arc<dyn Sources>) -> TestApp {
    let test_app = TestApp::new(sources);
    test_app.platform.run_queued_bot_jobs();
    test_app
}

impl TestApp {
    /// Advances by `ticks`, and runs the queued bot jobs once every `latency_ticks`.
    fn advance_with_bot_latency(&mut self, ticks: u32, latency_ticks: u32) {
        for _ in 0..ticks / latency_ticks {
            self.platform.run_queued_bot_jobs();
            self.advance_ticks(latency_ticks);
        }
    }

    fn find_script_error(&self) -> Option<ScriptError> {
        let text_blocks = self.app.build_view().dialog?.text_blocks;
        text_blocks.into_iter().find_map(|block| match block {
            TextBlock::ScriptError(error) => Some(error),
            _ => None,
        })
    }

    fn get_hint_cells(&self) -> Vec<(i32, i32)> {
        self.app.build_view().game_view.playfield.hint_cells
    }

    fn get_lua_call_count(&self) -> u64 {
        self.app
            .dispatcher
            .screen_stack
            .solo_game
            .game()
            .lua_call_count()
    }
}

#[test]
fn bot_latency_does_not_change_the_game_under_instant_gravity() {
    let edits = "rules.fall_delay = 0 rules.lock_delay = 12 rules.countdown = 0";
    let [fast_engine, slow_engine] = [1, 20].map(|latency_ticks| {
        let mut test_app = start_with_queued_bot(variant_sources("default", edits));
        test_app.send_keys("f2");
        while test_app.engine().placed_count() < 40 {
            assert_eq!(test_app.dialog_title(), "");
            test_app.platform.run_queued_bot_jobs();
            for _ in 0..latency_ticks {
                test_app.advance_ticks(u32::from(test_app.engine().placed_count() < 40));
            }
        }
        test_app.engine()
    });
    assert!(fast_engine.lines() >= 10, "{}", fast_engine.lines());
    assert_eq!(
        (slow_engine.ticks(), slow_engine.field().to_picture_rows()),
        (fast_engine.ticks(), fast_engine.field().to_picture_rows())
    );
}

#[test]
fn bot_that_responds_within_a_frame_does_not_stall_the_game() {
    let mut test_app = start_with_queued_bot(builtin_sources("default"));
    test_app.send_keys("f2");
    test_app.advance_with_bot_latency(200, 1);
    assert_eq!(test_app.engine().ticks(), 200);
}

#[test]
fn player_input_cancels_autoplay_while_a_request_is_pending() {
    let mut test_app = start_with_queued_bot(builtin_sources("default"));
    test_app.send_keys("f2");
    test_app.advance_ticks(30);
    assert_eq!(test_app.engine().ticks(), 0);
    test_app.send_keys("a");
    let column = test_app.piece_column();
    test_app.advance_with_bot_latency(30, 1);
    assert_eq!(
        (test_app.engine().ticks(), test_app.piece_column()),
        (30, column)
    );
}

#[test]
fn autoplay_continues_after_a_reload_and_an_undo() {
    let sources = EditableSources::new("");
    let mut test_app = start_with_queued_bot(sources.clone());
    test_app.send_keys("f2");
    test_app.advance_with_bot_latency(120, 2);
    sources.save_edits("rules.field.width = 14");
    test_app.advance_with_bot_latency(900, 2);
    let engine = test_app.engine();
    assert_eq!(
        (engine.rules().width, test_app.dialog_title().as_str()),
        (14, "")
    );
    assert!(engine.lines() >= 3, "{}", engine.lines());

    test_app.send_keys("backspace backspace backspace f2");
    assert!(test_app.engine().placed_count() < engine.placed_count());
    test_app.advance_with_bot_latency(900, 2);
    assert!(test_app.engine().lines() >= engine.lines() + 3);
}

#[test]
fn stale_hint_is_not_shown_after_its_piece_locks() {
    let mut test_app = start_with_queued_bot(builtin_sources("modern"));
    test_app.advance_ticks(300);
    test_app.send_keys("f3 space");
    test_app.advance_ticks(30);
    assert_eq!(test_app.platform.run_queued_bot_jobs(), 1);
    test_app.advance_ticks(1);
    let game_view = test_app.app.build_view().game_view;
    assert!(
        game_view.playfield.hint_cells.is_empty() && game_view.playfield.planned_cells.is_empty()
    );
    assert!(game_view.messages.is_empty());
    test_app.advance_with_bot_latency(1, 1);
    let game_view = test_app.app.build_view().game_view;
    assert!(game_view.playfield.hint_cells.len() == 4 || !game_view.messages.is_empty());
}

#[test]
fn a_hint_stays_while_the_piece_falls_and_shows_the_next_pieces() {
    let mut test_app = start_with_queued_bot(variant_sources("modern", "rules.actions.hold = nil"));
    test_app.advance_ticks(300);
    test_app.send_keys("f3");
    test_app.advance_with_bot_latency(1, 1);
    let playfield = test_app.app.build_view().game_view.playfield;
    assert_eq!(playfield.hint_cells.len(), 4);
    assert!(
        (1..=3).contains(&playfield.planned_cells.len()),
        "{:?}",
        playfield.planned_cells
    );
    for cells in &playfield.planned_cells {
        assert_eq!(cells.len(), 4);
        assert!(
            cells
                .iter()
                .all(|cell| !playfield.hint_cells.contains(cell))
        );
    }
    test_app.advance_ticks(70);
    assert_eq!(test_app.get_hint_cells(), playfield.hint_cells);
}

#[test]
fn hint_for_a_choice_arrives_while_the_game_is_stopped() {
    let choice_script = "rules:on('start', function(game) game:choose('Which?', { 'A', 'B' }) end)";
    let mut test_app = start_with_queued_bot(variant_sources("default", choice_script));
    let count_hint_rows = |test_app: &TestApp| {
        let rows = test_app.dialog().rows;
        rows.iter().filter(|row| row.value == "Hint").count()
    };
    test_app.send_keys("f3");
    assert_eq!(count_hint_rows(&test_app), 0);
    test_app.advance_with_bot_latency(1, 1);
    assert_eq!(
        (
            count_hint_rows(&test_app),
            test_app.platform.run_queued_bot_jobs()
        ),
        (1, 0)
    );
}

#[test]
fn infinite_loop_in_the_bot_worker_is_reported_without_running_in_the_players_game() {
    for keys in ["f2", "f3"] {
        let mut test_app = start_with_queued_bot(variant_sources("default", INFINITE_LOOP_SCRIPT));
        let call_count = test_app.get_lua_call_count();
        test_app.send_keys(keys);
        test_app.advance_ticks(5);
        assert_eq!(test_app.dialog_title(), "");
        test_app.advance_with_bot_latency(5, 1);
        let error = test_app.find_script_error().expect(keys);
        assert_eq!(error.format_location(), "variant.lua:2");
        assert!(error.message().contains("runs too long"), "{error}");
        assert_eq!(test_app.get_lua_call_count(), call_count);
        assert_eq!(test_app.platform.run_queued_bot_jobs(), 0);
    }
}

#[test]
fn rollout_error_stops_autoplay_once_and_move_error_stops_it_every_time() {
    let mut test_app = start_with_queued_bot(variant_sources(
        "default",
        "rules:on('lock', function() error('no') end)",
    ));
    test_app.send_keys("f2");
    test_app.advance_with_bot_latency(30, 1);
    let notes = test_app.find_script_error().unwrap().notes().join("\n");
    assert!(notes.contains("only tried"), "{notes}");
    for _ in 0..2 {
        test_app.send_keys("enter f2");
        test_app.advance_with_bot_latency(120, 1);
        let error = test_app.find_script_error().unwrap();
        assert_eq!(error.format_location(), "variant.lua:2");
        assert!(!error.notes().join("\n").contains("only tried"), "{error}");
    }
}

/// Plays 30 seconds of a match, and returns the pieces a second of a bot of `level`. Each frame
/// lasts `frame_ticks`, and the bot worker responds once in every `answer_frames` frames.
fn measure_seat_pace(level: usize, frame_ticks: u32, answer_frames: u32) -> f64 {
    const TICK_COUNT: u32 = 1800;
    // No attack is sent, so the idle player outlasts the measurement.
    let sources = variant_sources("versus", "rules:off('clear', 'attack')");
    let mut test_app = TestApp::with_rivals(&[PlayerKind::Bot(level)], "countdown = 0", sources);
    for frame in 0..TICK_COUNT / frame_ticks {
        if frame.is_multiple_of(answer_frames) {
            test_app.platform.run_queued_bot_jobs();
        }
        let extra_time = std::time::Duration::from_secs((frame_ticks - 1).into()) / 59;
        test_app
            .app
            .advance(test_app.app.timestep.get_next_tick_time() + extra_time);
    }
    assert_eq!(test_app.match_state().clock(), u64::from(TICK_COUNT));
    test_app.list_piece_counts()[1] as f64 * 60.0 / f64::from(TICK_COUNT)
}

#[test]
fn seat_pace_is_independent_of_frame_rate_and_worker_latency() {
    for (level, expected_pps) in [(5, 1.3), (8, 3.0)] {
        for (frame_ticks, answer_frames) in [(1, 1), (2, 1), (3, 1), (4, 1), (1, 3), (2, 5)] {
            let pps = measure_seat_pace(level, frame_ticks, answer_frames);
            assert!(
                (pps / expected_pps - 1.0).abs() < 0.06,
                "bot:{level}, {frame_ticks} ticks a frame, {answer_frames} frames an answer: {pps}"
            );
        }
    }
}

#[test]
fn unpaced_seat_taps_in_every_tick_at_30_frames_a_second() {
    let [pps_at_60, pps_at_30] = [1, 2].map(|frame_ticks| measure_seat_pace(10, frame_ticks, 1));
    assert!(
        pps_at_60 > 5.0 && pps_at_30 == pps_at_60,
        "{pps_at_60} and {pps_at_30}"
    );
}

fn open_rulesets_screen(user_rulesets: Vec<(&'static str, Arc<dyn Sources>)>) -> TestApp {
    let platform = FakePlatform {
        user_rulesets,
        ..FakePlatform::default()
    };
    platform.run_queued_bot_jobs();
    let mut test_app = TestApp::open(platform, builtin_sources("default"), GameConfig::default());
    test_app.send_keys("escape");
    test_app.activate_row("Rulesets");
    test_app
}

fn count_thumbnail_tiles(test_app: &TestApp) -> Option<usize> {
    match &test_app.dialog().text_blocks[0] {
        TextBlock::Thumbnail(playfield) => Some(playfield.tiles.len() + playfield.outline.len()),
        _ => None,
    }
}

#[test]
fn rulesets_screen_shows_an_infinite_loop_error_instead_of_the_thumbnail() {
    let mut test_app = open_rulesets_screen(vec![(
        "stuck",
        variant_sources("default", INFINITE_LOOP_SCRIPT),
    )]);
    test_app.send_keys("down down end");
    for _ in 0..2 {
        assert_eq!(count_thumbnail_tiles(&test_app), Some(0));
        // One job for the first row, then one for the last. The rows that were scrolled past request no thumbnail.
        assert_eq!(test_app.platform.run_queued_bot_jobs(), 1);
    }
    assert_eq!(
        test_app.find_script_error().unwrap().format_location(),
        "variant.lua:2"
    );
    assert_eq!(test_app.platform.run_queued_bot_jobs(), 0);
}

#[test]
fn every_builtin_ruleset_has_a_thumbnail() {
    let mut test_app = open_rulesets_screen(Vec::new());
    for row in test_app.dialog().rows {
        test_app.dialog();
        test_app.platform.run_queued_bot_jobs();
        let tile_count = count_thumbnail_tiles(&test_app);
        assert!(
            tile_count > Some(0),
            "{}: {:?}",
            row.label,
            test_app.find_script_error()
        );
        test_app.send_keys("down");
    }
}
