//! Tests recording a `game.state` that is too large to validate at every block.

use luamino_engine::Handling;
use luamino_testkit::variant_sources;

use crate::support::{
    create_memory_user_data, play_moves, seek_final_snapshot, start_recorded_session,
    take_snapshot, try_play_moves,
};

const LARGE_STATE: &str =
    "rules.state.list = {}; for index = 1, 9000 do rules.state.list[index] = index end";

#[test]
fn crash_loses_under_half_a_second_of_resumable_play() {
    let (storage, user_data) = create_memory_user_data();
    let (mut session, path) =
        start_recorded_session(&user_data, variant_sources("default", LARGE_STATE));
    for tick in (7..200).step_by(7) {
        play_moves(&mut session, "left wait:7");
        let written_tick = user_data
            .list_replays()
            .next()
            .unwrap()
            .unwrap()
            .last_block
            .tick;
        assert!(tick - written_tick < 30, "at tick {tick}");
    }
    let (other_storage, after_crash) = create_memory_user_data();
    other_storage.put_file(&path, storage.get_file(&path).unwrap());
    let resumed = after_crash.resume(
        &path,
        variant_sources("default", LARGE_STATE),
        Handling::default(),
    );
    assert_eq!(resumed.unwrap().session.game().engine().ticks(), 180);
}

#[test]
fn rolled_back_input_is_removed_from_replay_file() {
    let invalid_state_script =
        "rules:on('tick', function(game) game.state.bad = game.tick > 70 and print end)";
    let (_, user_data) = create_memory_user_data();
    let (mut session, path) = start_recorded_session(
        &user_data,
        variant_sources("default", &format!("{LARGE_STATE}\n{invalid_state_script}")),
    );
    play_moves(&mut session, "wait:1 left wait:199");
    assert_eq!(
        user_data
            .list_replays()
            .next()
            .unwrap()
            .unwrap()
            .last_block
            .tick,
        181
    );
    let error = try_play_moves(&mut session, "wait:5000").unwrap_err();
    assert_eq!(error.format_location(), "variant.lua:3");
    assert_eq!(session.game().engine().ticks(), 70);
    assert!(seek_final_snapshot(user_data.open_replay(&path).unwrap()) == take_snapshot(&session));

    session
        .reload(variant_sources("default", LARGE_STATE))
        .unwrap();
    play_moves(&mut session, "hard_drop wait:100");
    session.flush().unwrap();
    assert!(seek_final_snapshot(user_data.open_replay(&path).unwrap()) == take_snapshot(&session));
}
