//! Tests recording and resuming, including disk failures and concurrent windows.

use std::fs;
use std::io;
use std::sync::Arc;

use luamino_engine::Handling;
use luamino_replay::ReloadResult;
use luamino_script::{Data, ScriptId, Sources};
use luamino_storage::{SessionRanking, UserData};
use luamino_testkit::{builtin_sources, sources_from_files, variant_sources};
use tempfile::{TempDir, tempdir};

use crate::support::{
    create_memory_user_data, list_directory, load_final_snapshot, open_disk_user_data,
    open_replay_file, play_moves, start_recorded_session, start_session, take_snapshot,
    try_play_moves,
};

pub(crate) fn create_temp_user_data() -> (TempDir, UserData) {
    let data_directory = tempdir().unwrap();
    let user_data = open_disk_user_data(data_directory.path());
    (data_directory, user_data)
}

#[test]
fn replay_file_lags_by_less_than_half_a_second() {
    let (_data_directory, user_data) = create_temp_user_data();
    let (mut session, path) = start_recorded_session(&user_data, builtin_sources("default"));
    for tick in 1..=100 {
        play_moves(&mut session, "left wait:1");
        user_data.wait_for_writes();
        assert!(
            tick - load_final_snapshot(&path).engine().ticks() < 30,
            "at tick {tick}"
        );
    }
    session.flush().unwrap();
    user_data.wait_for_writes();
    assert_eq!(load_final_snapshot(&path), take_snapshot(&session));
}

#[test]
fn only_games_with_player_input_create_a_file() {
    let (data_directory, user_data) = create_temp_user_data();
    drop(start_recorded_session(
        &user_data,
        builtin_sources("default"),
    ));
    play_moves(
        &mut start_recorded_session(&user_data, builtin_sources("default")).0,
        "wait:120",
    );
    assert_eq!(user_data.list_replays().count(), 0);
    assert_eq!(list_directory(data_directory.path()).len(), 0);
    play_moves(
        &mut start_recorded_session(&user_data, builtin_sources("default")).0,
        "wait:20000",
    );
    assert_eq!(user_data.list_replays().count(), 0);
    for moves in ["left", "wait:100 left", "hard_drop*40"] {
        play_moves(
            &mut start_recorded_session(&user_data, builtin_sources("default")).0,
            moves,
        );
    }
    let summaries: Vec<_> = user_data.list_replays().map(Result::unwrap).collect();
    assert_eq!(
        (
            summaries.len(),
            list_directory(&data_directory.path().join("replays")).len()
        ),
        (3, 3)
    );
    assert_eq!(
        summaries
            .iter()
            .filter(|summary| summary.last_block.outcome.is_some())
            .count(),
        1
    );
    assert!(
        summaries
            .iter()
            .all(|summary| summary.ruleset == "default" && summary.name == "Default")
    );
}

#[test]
fn rolled_back_script_error_is_not_recorded() {
    let (_data_directory, user_data) = create_temp_user_data();
    let edit = "rules:on('tick', function(game) game.state.bad = game.tick > 70 and print end)";
    let (mut session, path) = start_recorded_session(&user_data, variant_sources("default", edit));
    assert!(try_play_moves(&mut session, "left wait:200").is_err());
    drop(session);
    user_data.wait_for_writes();
    assert_eq!(load_final_snapshot(&path).engine().ticks(), 70);
}

#[test]
fn last_game_is_resumable_only_while_unfinished_and_unlocked() {
    let (data_directory, user_data) = create_temp_user_data();
    let (other_window, default) = (
        open_disk_user_data(data_directory.path()),
        builtin_sources("default"),
    );
    let (mut session, path) = start_recorded_session(&user_data, default.clone());
    play_moves(&mut session, "hard_drop wait:1800");
    user_data.wait_for_writes();
    assert_eq!(other_window.find_unfinished_game(&*default), None);
    let error = other_window
        .resume(&path, default.clone(), Handling::default())
        .err()
        .unwrap();
    assert!(error.message.contains("another window"));
    drop(session);
    user_data.wait_for_writes();
    assert_eq!(
        other_window.find_unfinished_game(&*builtin_sources("modern")),
        None
    );
    assert_eq!(
        other_window.find_unfinished_game(&*sources_from_files(&[("default.lua", "")])),
        None
    );
    assert_eq!(
        other_window.find_unfinished_game(&*default).unwrap().path,
        path
    );

    let mut session = other_window
        .resume(&path, default.clone(), Handling::default())
        .unwrap()
        .session;
    assert_eq!(user_data.find_unfinished_game(&*default), None);
    play_moves(&mut session, "hard_drop*40");
    assert!(!session.is_practice());
    drop(session);
    assert_eq!(other_window.find_unfinished_game(&*default), None);
    assert_eq!(
        list_directory(&data_directory.path().join("replays")),
        [path]
    );
    assert_eq!(
        other_window.load_leaderboards().unwrap().entries[0]
            .scores
            .len(),
        1
    );
}

/// Records a game of `default` whose built-in main script ends with `suffix`, and resumes it under today's scripts.
fn resume_after_builtin_change(suffix: &str) -> luamino_replay::Session {
    let (_storage, user_data) = create_memory_user_data();
    let game = luamino_script::Game::load(builtin_sources("default")).unwrap();
    let mut scripts = luamino_script::ScriptBundle::clone(game.bundle());
    scripts
        .scripts
        .get_mut(&scripts.main)
        .unwrap()
        .push_str(suffix);
    let (mut session, path) = start_recorded_session(&user_data, Arc::new(scripts));
    play_moves(&mut session, "hard_drop");
    drop(session);
    let resumed = user_data.resume(&path, builtin_sources("default"), Handling::default());
    resumed.unwrap().session
}

#[test]
fn resumed_game_ranks_unless_a_builtin_script_was_edited() {
    assert!(!resume_after_builtin_change("-- another comment").is_practice());
    assert!(resume_after_builtin_change(";").is_practice());
}

#[test]
fn upgrade_that_keeps_script_versions_is_no_edit_to_a_resumed_game() {
    let (storage, user_data) = create_memory_user_data();
    let path = std::path::Path::new("replays/old.replay");
    // The code of `parts/bomb.lua` in this replay differs from today's, but its version is the same.
    let replay = include_bytes!("../data/default-with-0.1.0-scripts.replay");
    storage.put_file(path, replay.to_vec());
    let resumed = user_data
        .resume(path, builtin_sources("default"), Handling::default())
        .unwrap();
    assert_eq!(resumed.reload_result, Ok(ReloadResult::Unchanged));
    assert!(!resumed.session.is_practice());
}

#[test]
fn legacy_replays_without_input_do_not_supersede_unfinished_game() {
    let (storage, user_data) = create_memory_user_data();
    let (mut session, path) = start_recorded_session(&user_data, builtin_sources("default"));
    play_moves(&mut session, "hard_drop wait:1800");
    drop(session);
    // These are abandoned, unfinished and lost, in that order.
    for tick_count in [120, 1900, 20000] {
        let mut idle = start_session(builtin_sources("default"));
        play_moves(&mut idle, &format!("wait:{tick_count}"));
        assert_eq!(
            idle.game().engine().outcome().is_some(),
            tick_count == 20000
        );
        let name = format!("replays/2026-01-01-000000-default-{tick_count:08}.replay");
        storage.put_file(name, idle.export_replay().unwrap());
        assert_eq!(
            user_data
                .find_unfinished_game(&*builtin_sources("default"))
                .unwrap()
                .path,
            path
        );
    }
}

#[test]
fn first_input_writes_preceding_idle_ticks() {
    let (_data_directory, user_data) = create_temp_user_data();
    let (mut session, path) = start_recorded_session(&user_data, builtin_sources("default"));
    play_moves(&mut session, "wait:100 +left");
    user_data.wait_for_writes();
    assert_eq!(load_final_snapshot(&path), take_snapshot(&session));
}

#[test]
fn concurrent_game_does_not_supersede_unfinished_game() {
    let (data_directory, user_data) = create_temp_user_data();
    let (mut paused, path) = start_recorded_session(&user_data, builtin_sources("default"));
    play_moves(&mut paused, "hard_drop wait:1800");
    user_data.wait_for_writes();
    play_moves(
        &mut start_recorded_session(
            &open_disk_user_data(data_directory.path()),
            builtin_sources("default"),
        )
        .0,
        "hard_drop*40",
    );
    drop(paused);
    assert_eq!(
        user_data
            .find_unfinished_game(&*builtin_sources("default"))
            .unwrap()
            .path,
        path
    );
    user_data.delete_replay(&path).unwrap();
    assert_eq!(
        list_directory(&data_directory.path().join("replays")).len(),
        1
    );
}

#[test]
fn resumed_truncated_file_records_current_scripts_and_handling_after_input() {
    let (_data_directory, user_data) = create_temp_user_data();
    let (mut session, path) = start_recorded_session(&user_data, variant_sources("default", ""));
    play_moves(&mut session, "hard_drop +left wait:95");
    drop(session);
    user_data.wait_for_writes();
    let complete_bytes = fs::read(&path).unwrap();
    let truncated = &complete_bytes[..complete_bytes.len() - 3];
    fs::write(&path, truncated).unwrap();

    let handling = Handling {
        arr: Some(0.0),
        ..Handling::default()
    };
    let resume = |edit| {
        user_data
            .resume(&path, variant_sources("default", edit), handling)
            .unwrap()
    };
    assert!(resume("oops(").reload_result.is_err());
    assert_eq!(
        resume("rules.state.bombs = 9").reload_result,
        Ok(ReloadResult::Applied)
    );
    user_data.wait_for_writes();
    assert_eq!(
        fs::read(&path).unwrap(),
        truncated,
        "an offer that was turned down changed the file"
    );

    let mut session = resume("rules.state.bombs = 9").session;
    assert!(session.game().engine().ticks() == 90 && !session.game().engine().is_action_held(0));
    play_moves(&mut session, "wait:5");
    drop(session);
    user_data.wait_for_writes();
    let end = load_final_snapshot(&path);
    assert_eq!(
        (end.engine().ticks(), end.engine().handling),
        (95, handling)
    );
    assert_eq!(end.state().get("bombs"), &Data::Integer(9));
    assert!(!open_replay_file(&path).unwrap().is_truncated());
}

/// Wraps sources so that every script has the given path as its label.
struct LabelledSources(Arc<dyn Sources>, String);

impl Sources for LabelledSources {
    fn main_script_id(&self) -> ScriptId {
        self.0.main_script_id()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        self.0.read_script(id)
    }

    fn label(&self, _: &ScriptId) -> String {
        self.1.clone()
    }
}

#[test]
fn mods_with_same_name_have_separate_games_and_labels() {
    let (data_directory, user_data) = create_temp_user_data();
    let [first_mod, second_mod] = ["mine.lua", "yours.lua"].map(|name| {
        fs::write(data_directory.path().join(name), "").unwrap();
        let sources = variant_sources("default", "rules:on('move', function() error('no') end)");
        Arc::new(LabelledSources(
            sources,
            data_directory.path().join(name).display().to_string(),
        ))
    });
    play_moves(
        &mut start_recorded_session(&user_data, first_mod.clone()).0,
        "hard_drop wait:1800",
    );
    assert_eq!(user_data.find_unfinished_game(&*second_mod), None);
    let path = user_data.find_unfinished_game(&*first_mod).unwrap().path;
    let mut resumed = user_data
        .resume(&path, first_mod.clone(), Handling::default())
        .unwrap();
    assert_eq!(resumed.reload_result, Ok(ReloadResult::Unchanged));
    assert_eq!(
        try_play_moves(&mut resumed.session, "left")
            .unwrap_err()
            .file(),
        first_mod.1
    );
}

#[test]
fn unwritable_data_directory_is_reported_once_and_retried() {
    let directory = tempdir().unwrap();
    let data_directory = directory.path().join("home");
    fs::write(&data_directory, "a file is in the way").unwrap();
    let user_data = open_disk_user_data(&data_directory);
    let (mut session, path) = start_recorded_session(&user_data, builtin_sources("default"));
    play_moves(&mut session, "wait:200 hard_drop*40");
    user_data.wait_for_writes();
    let errors: Vec<String> = std::iter::from_fn(|| user_data.take_write_error()).collect();
    assert!(
        matches!(&errors[..], [game, score] if game.contains("not being saved") && score.contains("high score"))
    );
    assert_eq!(session.rank_result().unwrap().rank_index, Some(0));

    fs::remove_file(&data_directory).unwrap();
    let end = take_snapshot(&session);
    drop((session, user_data));
    assert_eq!(load_final_snapshot(&path), end);
    assert_eq!(
        open_disk_user_data(&data_directory)
            .load_leaderboards()
            .unwrap()
            .entries[0]
            .scores
            .len(),
        1
    );
}

#[test]
fn ruleset_name_is_sanitized_in_path_and_summary() {
    let (data_directory, user_data) = create_temp_user_data();
    let script = "local rules = require('default'); rules.name = 'Größe'; return rules";
    let (mut session, path) = start_recorded_session(
        &user_data,
        sources_from_files(&[("../\u{1b}[2J größe:*.lua", script)]),
    );
    play_moves(&mut session, "left");
    assert_eq!(
        path.parent().unwrap(),
        data_directory.path().join("replays")
    );
    assert!(
        path.to_str().unwrap().contains("-_____2J_größe__-"),
        "{path:?}"
    );
    assert!(
        !user_data
            .list_replays()
            .next()
            .unwrap()
            .unwrap()
            .ruleset
            .contains('\u{1b}')
    );
}

#[test]
fn full_storage_loses_no_input_after_recovery() {
    let (storage, user_data) = create_memory_user_data();
    storage.set_time(1_773_480_413);
    let (mut session, path) = start_recorded_session(&user_data, builtin_sources("default"));
    assert!(path.ends_with("2026-03-14-092653-default-00000001.replay"));
    play_moves(&mut session, "wait:1 left wait:39");
    storage.set_full(true);
    play_moves(&mut session, "hard_drop wait:100");
    assert_eq!(user_data.open_replay(&path).unwrap().length(), 31);
    storage.set_full(false);
    play_moves(&mut session, "wait:11");
    assert_eq!(user_data.open_replay(&path).unwrap().length(), 151);
    let messages = Vec::from_iter(std::iter::from_fn(|| user_data.take_write_error()));
    assert!(
        matches!(&messages[..], [failure, recovery] if failure.contains("not being") && recovery.contains("again"))
    );
}
