//! Tests the snapshot cost of a large `game.state`, in deterministic work units and value counts.

use std::sync::Arc;

use luamino_replay::Session;
use luamino_script::{Move, StartOptions, parse_moves};
use luamino_storage::{MemoryStorage, UserData};
use luamino_testkit::variant_sources;

const ENDLESS_RULES: &str = "rules:on('settle', function(game) game.field:clear() end)";
const GROWING_STATE: &str = "rules.state.log = {}
rules:on('lock', function(game)
  game.state.log[game.placed + 1] = { tick = game.tick, score = game.score }
end)";
const CONSTANT_STATE: &str = "rules.state.list = {}
for index = 1, 90000 do rules.state.list[index] = index end";
const CHANGING_STATE: &str = "rules.state.list = {}
for index = 1, 40000 do rules.state.list[index] = index end
rules:on('lock', function(game) game.state.list[game.placed + 1] = -game.tick end)";

fn start_session(state_script: &str, is_recorded: bool) -> Session {
    let sources = variant_sources("default", &format!("{ENDLESS_RULES}\n{state_script}"));
    let mut session = Session::start(sources, &StartOptions::from_seed(1)).unwrap();
    if is_recorded {
        UserData::new(Arc::new(MemoryStorage::default())).record(&mut session);
    }
    session
}

/// Plays `moves` `repeat_count` times, and returns the work that it took.
fn measure_work(session: &mut Session, moves: &str, repeat_count: usize) -> u64 {
    let moves: Vec<Move> = parse_moves(session.game().rules(), moves)
        .unwrap()
        .collect();
    let work_before = session.timeline().total_work();
    for step in moves.repeat(repeat_count) {
        session.play_move(step).unwrap();
    }
    session.timeline().total_work() - work_before
}

fn count_snapshot_values(session: &Session) -> usize {
    let checkpoints = session.timeline().checkpoints().iter();
    checkpoints
        .map(|checkpoint| checkpoint.snapshot.value_count())
        .sum()
}

/// The moves for one piece and whether the session is recorded: first as in `luamino run`, then as in the window.
const SCENARIOS: [(&str, bool); 2] = [("hard_drop", false), ("wait:40 hard_drop", true)];

#[test]
fn work_is_linear_in_piece_count_for_growing_state() {
    for (moves, is_recorded) in SCENARIOS {
        let mut session = start_session(GROWING_STATE, is_recorded);
        let short_game_work = measure_work(&mut session, moves, 300);
        let long_game_work = short_game_work + measure_work(&mut session, moves, 2_700);
        assert_eq!(session.game().engine().placed_count(), 3_000);
        assert!(
            long_game_work < 12 * short_game_work,
            "{moves}: {short_game_work}, then {long_game_work}"
        );
        assert!(count_snapshot_values(&session) < 600_000);
    }
}

#[test]
fn huge_state_costs_under_100_microseconds_per_piece() {
    for (moves, is_recorded) in SCENARIOS {
        let mut session = start_session(CONSTANT_STATE, is_recorded);
        let work = measure_work(&mut session, moves, 3_000);
        assert!(work / 3_000 < 100_000, "{moves}: {work}");
        assert!(count_snapshot_values(&session) < 600_000);
        // An undo costs no more than a few snapshots.
        assert!(measure_work(&mut session, "undo", 1) < 40_000_000);
        assert_eq!(session.game().engine().placed_count(), 2_999);
    }
}

#[test]
fn repeated_undo_of_large_state_is_exact_within_memory_budget() {
    let mut session = start_session(CHANGING_STATE, false);
    let mut turn_snapshots = Vec::new();
    for round in 1..=20 {
        turn_snapshots.push(session.game().create_snapshot().unwrap());
        let moves = format!("+left wait:9 hard_drop undo wait:{round} hard_drop");
        measure_work(&mut session, &moves, 1);
    }
    assert!(count_snapshot_values(&session) < 600_000);
    while let Some(expected) = turn_snapshots.pop() {
        measure_work(&mut session, "undo", 1);
        assert!(
            session.game().create_snapshot().unwrap() == expected,
            "{}",
            turn_snapshots.len()
        );
    }
    assert!(count_snapshot_values(&session) < 600_000);
}
