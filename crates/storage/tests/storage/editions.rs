//! Tests that a game keeps the engine edition that it began with.

use std::fs;
use std::path::Path;

use luamino_engine::{Edition, Handling};
use luamino_replay::{ReloadResult, Session};
use luamino_script::Game;
use luamino_testkit::{builtin_sources, variant_sources};

use crate::support::{
    create_memory_user_data, get_frozen_replay_path, open_exported_replay, open_replay_file,
    play_moves, seek_final_snapshot, start_session, take_snapshot,
};

const GAP_REPLAY: &str = "edition-1-gap-soft-drop.replay";
const GAP_RULES: &str = "rules.arr, rules.soft_drop_rate = 0.5, 0";
const GAP_MOVES: &str = "+soft_drop +right wait:12 hard_drop";

#[test]
fn new_game_uses_current_edition() {
    let player = open_exported_replay(&start_session(builtin_sources("default")));
    assert_eq!(player.game().load_options().edition, Edition::CURRENT);
}

#[test]
fn taken_over_game_keeps_edition_through_edits_and_replay() {
    let player = open_replay_file(&get_frozen_replay_path(GAP_REPLAY)).unwrap();
    let mut taken_over = player.take_over(Handling::default()).unwrap();
    let mut new_session = Session::start(
        variant_sources("modern", GAP_RULES),
        taken_over.start_options(),
    )
    .unwrap();
    let edited = Game::load(variant_sources("modern", GAP_RULES)).unwrap();
    assert_eq!(taken_over.apply_reload(edited), Ok(ReloadResult::Applied));
    play_moves(&mut taken_over, GAP_MOVES);
    play_moves(&mut new_session, GAP_MOVES);
    // The piece skips the gap only in the first edition.
    assert_eq!(taken_over.game().engine().lines(), 0);
    assert_eq!(new_session.game().engine().lines(), 2);
    assert_eq!(
        seek_final_snapshot(open_exported_replay(&taken_over)),
        take_snapshot(&taken_over)
    );
}

#[test]
fn resumed_v1_file_keeps_format_and_edition() {
    let (storage, user_data) = create_memory_user_data();
    let path = Path::new("replays/old.replay");
    let original_bytes = fs::read(get_frozen_replay_path(GAP_REPLAY)).unwrap();
    storage.put_file(path, original_bytes.clone());
    let large_state_script =
        "rules.state.list = {}; for index = 1, 900 do rules.state.list[index] = 0 end";
    let sources = variant_sources("modern", &format!("{GAP_RULES}\n{large_state_script}"));
    let mut session = user_data
        .resume(path, sources, Handling::default())
        .unwrap()
        .session;
    play_moves(&mut session, &format!("undo {GAP_MOVES} wait:100"));
    session.flush().unwrap();
    assert_eq!(session.game().engine().lines(), 0);

    let file = storage.get_file(path).unwrap();
    assert!(file.starts_with(&original_bytes));
    let mut rest = &file[original_bytes.len()..];
    while let Some(length) = rest.first_chunk() {
        assert_eq!(rest[6] & 8, 0, "a block has no digest");
        rest = &rest[u32::from_le_bytes(*length) as usize + 10..];
    }
    assert_eq!(
        seek_final_snapshot(user_data.open_replay(path).unwrap()),
        take_snapshot(&session)
    );
}
