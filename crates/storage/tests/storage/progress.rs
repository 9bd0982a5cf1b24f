//! Tests the persistence of `game.save` between games.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use luamino_engine::Handling;
use luamino_replay::Session;
use luamino_script::{Data, Origin, ScriptId, Sources, StartOptions};
use luamino_storage::{MemoryStorage, UserData};
use luamino_testkit::variant_sources;
use serde_json::{Value, json};

use crate::support::{
    TestRng, create_memory_user_data, open_disk_user_data, open_exported_replay, play_moves,
    seek_final_snapshot, take_snapshot,
};

/// Counts locks. The actions `a` and `b` store the current tick, and `forget` deletes the value that `a` stored.
const COUNTING_RULES: &str = "
    rules.save.locks, rules.save.notes = 0, {}
    rules:on('lock', function(game) game.save.locks = game.save.locks + 1 end)
    rules.actions.a = { keys = { '1' }, run = function(game) game.save.notes.a = game.tick end }
    rules.actions.b = { keys = { '2' }, run = function(game) game.save.notes.b = game.tick end }
    rules.actions.forget = { keys = { '3' }, run = function(game) game.save.notes.a = nil end }
";

fn create_counting_ruleset(extra_script: &str) -> Arc<dyn Sources> {
    variant_sources("default", &format!("{COUNTING_RULES}{extra_script}"))
}

/// Starts a recorded game with the stored progress, as the window does, and plays `moves`.
fn play_recorded_game(user_data: &UserData, sources: Arc<dyn Sources>, moves: &str) -> Session {
    let start = StartOptions {
        save: user_data.load_progress(&*sources),
        ..StartOptions::default()
    };
    let mut session = Session::start(sources, &start).unwrap();
    user_data.record(&mut session);
    play_moves(&mut session, moves);
    session.flush().unwrap();
    session
}

fn close_and_resume(user_data: &UserData, session: Session, sources: Arc<dyn Sources>) -> Session {
    let path = session.replay_path().unwrap().to_owned();
    drop(session);
    user_data
        .resume(&path, sources, Handling::default())
        .unwrap()
        .session
}

fn load_stored_progress(user_data: &UserData) -> Value {
    json!(user_data.load_progress(&*create_counting_ruleset("")))
}

fn list_progress_files(storage: &MemoryStorage) -> Vec<PathBuf> {
    let mut paths = storage.list_paths();
    paths.retain(|path| path.starts_with("progress"));
    paths
}

#[test]
fn progress_persists_across_windows_and_edits_until_reset() {
    let data_directory = tempfile::tempdir().unwrap();
    play_recorded_game(
        &open_disk_user_data(data_directory.path()),
        create_counting_ruleset(""),
        "hard_drop*2",
    );
    let user_data = open_disk_user_data(data_directory.path());
    play_recorded_game(
        &user_data,
        create_counting_ruleset("rules.previews = 3"),
        "hard_drop",
    );
    assert_eq!(load_stored_progress(&user_data), json!({ "locks": 3 }));
    user_data.reset_progress(&*create_counting_ruleset(""));
    user_data.reset_progress(&*create_counting_ruleset(""));
    assert_eq!(
        (
            load_stored_progress(&user_data),
            user_data.take_write_error()
        ),
        (Value::Null, None)
    );
}

#[test]
fn replay_contains_initial_progress() {
    let (_, user_data) = create_memory_user_data();
    play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop*2");
    let session = play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop a");
    assert_eq!(
        take_snapshot(&session).save().get("locks"),
        &Data::Integer(3)
    );
    assert_eq!(
        seek_final_snapshot(open_exported_replay(&session)),
        take_snapshot(&session)
    );
    let player = user_data
        .open_replay(session.replay_path().unwrap())
        .unwrap();
    assert_eq!(seek_final_snapshot(player), take_snapshot(&session));
}

#[test]
fn digest_covers_progress() {
    let (_, user_data) = create_memory_user_data();
    let get_last_block = |moves| {
        open_exported_replay(&play_recorded_game(
            &user_data,
            create_counting_ruleset(""),
            moves,
        ))
        .summary()
        .last_block
    };
    assert_eq!(get_last_block("wait:1"), get_last_block("wait:1"));
    assert_ne!(get_last_block("wait:1"), get_last_block("wait:1 a"));
}

#[test]
fn undo_reverts_progress_after_game_over() {
    let (_, user_data) = create_memory_user_data();
    let mut session = play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop*40");
    let lock_count = session.game().engine().placed_count();
    assert_eq!(load_stored_progress(&user_data)["locks"], lock_count);
    play_moves(&mut session, "undo");
    assert_eq!(load_stored_progress(&user_data)["locks"], lock_count - 1);
}

#[test]
fn resumed_game_does_not_erase_newer_progress() {
    let (_, user_data) = create_memory_user_data();
    let old_session = play_recorded_game(
        &user_data,
        create_counting_ruleset(""),
        "hard_drop wait:1 a",
    );
    play_recorded_game(
        &user_data,
        create_counting_ruleset(""),
        "hard_drop*4 wait:7 a",
    );
    let mut old_session = close_and_resume(&user_data, old_session, create_counting_ruleset(""));
    play_moves(&mut old_session, "wait:1 b");
    old_session.flush().unwrap();
    assert_eq!(
        load_stored_progress(&user_data),
        json!({ "locks": 5, "notes": { "a": 7, "b": 2 } })
    );
    play_moves(&mut old_session, "forget");
    drop(old_session);
    assert_eq!(
        load_stored_progress(&user_data),
        json!({ "locks": 5, "notes": { "b": 2 } })
    );
}

#[test]
fn the_progress_lock_on_disk_passes_to_another_window_once_released() {
    let data_directory = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| open_disk_user_data(data_directory.path()));
    let holder = play_recorded_game(&first, create_counting_ruleset(""), "hard_drop");
    let locked_out = play_recorded_game(&second, create_counting_ruleset(""), "hard_drop*5");
    assert!(!holder.is_practice() && locked_out.is_locked_out() && locked_out.is_practice());
    drop((holder, first));
    assert!(!play_recorded_game(&second, create_counting_ruleset(""), "hard_drop").is_practice());
    assert_eq!(
        (load_stored_progress(&second), second.take_write_error()),
        (json!({ "locks": 2 }), None)
    );
}

#[test]
fn overwriting_another_games_progress_is_reported_once_and_backed_up() {
    let (storage, user_data) = create_memory_user_data();
    let mut old_session = play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop");
    play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop*4");
    let newer_file = storage.get_file(&list_progress_files(&storage)[0]);
    play_moves(&mut old_session, "a wait:40");
    assert_eq!(user_data.take_write_error(), None);
    let merged_file = storage.get_file(&list_progress_files(&storage)[0]);
    assert_ne!(merged_file, newer_file);
    play_moves(&mut old_session, "hard_drop wait:40 hard_drop wait:40");
    let backup = list_progress_files(&storage).remove(1);
    assert!(
        user_data
            .take_write_error()
            .unwrap()
            .contains(backup.to_str().unwrap())
    );
    assert_eq!(
        (storage.get_file(backup), user_data.take_write_error()),
        (merged_file, None)
    );
}

#[test]
fn resumed_game_does_not_restore_reset_progress() {
    let (_, user_data) = create_memory_user_data();
    let old_session = play_recorded_game(
        &user_data,
        create_counting_ruleset(""),
        "hard_drop wait:1 a",
    );
    user_data.reset_progress(&*create_counting_ruleset(""));
    play_moves(
        &mut close_and_resume(&user_data, old_session, create_counting_ruleset("")),
        "b",
    );
    assert_eq!(
        load_stored_progress(&user_data),
        json!({ "notes": { "b": 1 } })
    );
}

#[test]
fn editing_initial_save_stores_no_progress() {
    let (storage, user_data) = create_memory_user_data();
    let mut session = play_recorded_game(&user_data, create_counting_ruleset(""), "");
    let edited = create_counting_ruleset("rules.save.coins, rules.save.locks = 5, 9");
    session.reload(edited).unwrap();
    play_moves(&mut session, "wait:40");
    drop(session);
    assert_eq!(list_progress_files(&storage), [] as [PathBuf; 0]);
}

#[test]
fn prepared_and_taken_over_games_store_no_progress() {
    let (storage, user_data) = create_memory_user_data();
    let start = StartOptions {
        pieces: "O".into(),
        ..StartOptions::default()
    };
    let prepared = Session::start(create_counting_ruleset(""), &start).unwrap();
    let mut unrecorded =
        Session::start(create_counting_ruleset(""), &StartOptions::default()).unwrap();
    play_moves(&mut unrecorded, "hard_drop");
    let taken_over = open_exported_replay(&unrecorded)
        .take_over(Handling::default())
        .unwrap();
    for mut session in [prepared, taken_over] {
        user_data.record(&mut session);
        play_moves(&mut session, "hard_drop");
        play_moves(
            &mut close_and_resume(&user_data, session, create_counting_ruleset("")),
            "hard_drop",
        );
    }
    assert_eq!(list_progress_files(&storage), [] as [PathBuf; 0]);
}

#[test]
fn disabling_progress_saving_keeps_only_earlier_progress() {
    let (_, user_data) = create_memory_user_data();
    let mut session = play_recorded_game(&user_data, create_counting_ruleset(""), "wait:1");
    play_moves(&mut session, "hard_drop a");
    session.disable_progress_saving();
    assert!(session.is_practice());
    play_moves(&mut session, "hard_drop*2 undo*3 wait:1");
    play_moves(
        &mut close_and_resume(&user_data, session, create_counting_ruleset("")),
        "hard_drop*4",
    );
    assert_eq!(
        load_stored_progress(&user_data),
        json!({ "locks": 1, "notes": { "a": 1 } })
    );
}

/// Wraps sources so that their user scripts appear to be in another directory.
struct RelocatedSources(Arc<dyn Sources>);

impl Sources for RelocatedSources {
    fn main_script_id(&self) -> ScriptId {
        self.0.main_script_id()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        self.0.read_script(id)
    }

    fn label(&self, id: &ScriptId) -> String {
        match id.origin {
            Origin::User => format!("elsewhere/{}", id.path),
            Origin::Builtin => id.path.clone(),
        }
    }
}

#[test]
fn mods_with_same_name_have_separate_progress() {
    let (_, user_data) = create_memory_user_data();
    let same_name_mod = Arc::new(RelocatedSources(create_counting_ruleset("")));
    play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop");
    play_recorded_game(&user_data, same_name_mod.clone(), "hard_drop*3");
    assert_eq!(load_stored_progress(&user_data), json!({ "locks": 1 }));
    assert_eq!(
        json!(user_data.load_progress(&*same_name_mod)),
        json!({ "locks": 3 })
    );
}

#[test]
fn full_disk_is_reported_once_and_loses_no_progress() {
    let (storage, user_data) = create_memory_user_data();
    storage.set_full(true);
    play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop");
    play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop");
    let errors = std::iter::from_fn(|| user_data.take_write_error());
    assert_eq!(
        errors
            .filter(|message| message.contains("progress is not saved"))
            .count(),
        1
    );
    storage.set_full(false);
    drop(user_data);
    assert_eq!(
        load_stored_progress(&UserData::new(Arc::new(storage))),
        json!({ "locks": 2 })
    );
}

#[test]
fn corrupt_progress_is_backed_up_and_newer_format_is_preserved() {
    let (storage, user_data) = create_memory_user_data();
    play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop*2 a");
    let path = list_progress_files(&storage).remove(0);
    let valid_bytes = storage.get_file(&path).unwrap();
    let mut rng = TestRng::new(1);
    for index in 0..valid_bytes.len() {
        let mut altered = valid_bytes.clone();
        altered[index] ^= 1 << rng.next_below(8);
        for corrupt_bytes in [altered, valid_bytes[..index].to_vec()] {
            storage.put_file(&path, corrupt_bytes);
            assert_eq!(load_stored_progress(&user_data), Value::Null);
            assert!(
                user_data
                    .take_write_error()
                    .unwrap()
                    .contains("starts with no progress")
            );
        }
    }
    let damaged = storage.get_file(&path);
    play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop");
    assert_eq!(load_stored_progress(&user_data), json!({ "locks": 1 }));
    assert_eq!(storage.get_file(&list_progress_files(&storage)[1]), damaged);

    let newer = b"luamino progress\x1a\x02\x00";
    storage.put_file(&path, *newer);
    play_recorded_game(&user_data, create_counting_ruleset(""), "hard_drop");
    assert!(
        std::iter::from_fn(|| user_data.take_write_error())
            .any(|message| message.contains("newer version"))
    );
    assert_eq!(storage.get_file(&path).unwrap(), newer);
}
