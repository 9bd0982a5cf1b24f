//! Tests the migration of version 1 high scores to the current keys.
//!
//! `home-1` has one leaderboard of `modern`, and three of a mod: with one preview, with two, and with two
//! and a comment.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use luamino_script::Sources;
use luamino_storage::{Leaderboards, MemoryStorage, SessionRanking, UserData};
use luamino_testkit::{builtin_sources, sources_from_files};

use crate::support::{
    create_memory_user_data, get_frozen_path, list_directory, play_moves, start_recorded_session,
    start_session,
};

const BONUS: &str = "return function(game)\n  game.score = game.score + 1000\nend\n";
const COMMENT: &str = "-- A comment.\n";

fn create_mod(previews: u32, suffix: &str) -> Arc<dyn Sources> {
    let main = format!(
        "local rules = require(\"modern\")\nrequire(\"parts.bomb\")(rules)\nrules:on(\"lock\", require(\"bonus\"))\nrules.previews = {previews}\nreturn rules\n{suffix}"
    );
    sources_from_files(&[("mine.lua", &main), ("bonus.lua", BONUS)])
}

fn load_v1_scores_without_replays() -> (MemoryStorage, UserData) {
    let (storage, user_data) = create_memory_user_data();
    storage.put_file(
        "scores.json",
        fs::read(get_frozen_path("home-1/scores.json")).unwrap(),
    );
    (storage, user_data)
}

fn list_score_values(scores: &Leaderboards, sources: Arc<dyn Sources>) -> Vec<i64> {
    let leaderboard = scores.find_for_game(start_session(sources).game());
    let scores = leaderboard
        .into_iter()
        .flat_map(|leaderboard| leaderboard.scores);
    scores.map(|score| score.value.as_i64().unwrap()).collect()
}

#[test]
fn leaderboards_migrate_by_replays_and_merge_when_only_comments_differ() {
    let (storage, user_data) = load_v1_scores_without_replays();
    for path in list_directory(&get_frozen_path("home-1/replays")) {
        let name = Path::new("replays").join(path.file_name().unwrap());
        storage.put_file(name, fs::read(&path).unwrap());
    }
    let before = storage.get_file("scores.json");
    let scores = user_data.load_leaderboards().unwrap();
    assert_eq!(scores.entries.len(), 3);
    assert_eq!(list_score_values(&scores, builtin_sources("modern")), [208]);
    assert_eq!(
        list_score_values(&scores, create_mod(1, "-- New.")),
        [12218]
    );
    assert_eq!(
        list_score_values(&scores, create_mod(2, "-- New.")),
        [13238, 12216, 11208]
    );
    assert_eq!(list_score_values(&scores, create_mod(3, "")), [0; 0]);
    assert_eq!(storage.get_file("scores.json"), before, "reading wrote");

    // Any game stores the new keys, so the replays are not needed again.
    play_moves(
        &mut start_recorded_session(&user_data, builtin_sources("default")).0,
        "wait:1",
    );
    let (new_storage, new_user_data) = create_memory_user_data();
    new_storage.put_file("scores.json", storage.get_file("scores.json").unwrap());
    assert_eq!(new_user_data.load_leaderboards().unwrap(), scores);
}

#[test]
fn leaderboards_without_replays_migrate_by_user_scripts() {
    let (_, user_data) = load_v1_scores_without_replays();
    let scores = user_data.load_leaderboards().unwrap();
    assert_eq!(list_score_values(&scores, builtin_sources("modern")), [208]);
    assert_eq!(
        list_score_values(&scores, create_mod(2, "")),
        [13238, 11208]
    );

    // Once a mod has been played, adding a comment no longer changes its key.
    play_moves(
        &mut start_recorded_session(&user_data, create_mod(2, "")).0,
        "wait:1",
    );
    let scores = user_data.load_leaderboards().unwrap();
    assert_eq!(
        list_score_values(&scores, create_mod(2, "-- New.")),
        [13238, 11208]
    );
    // The other leaderboards keep their old keys, in the new format, until their scripts are seen again.
    assert_eq!(list_score_values(&scores, create_mod(1, "")), [12218]);
    assert_eq!(
        list_score_values(&scores, create_mod(2, COMMENT)),
        [13238, 12216, 11208]
    );
}

#[test]
fn new_score_is_added_to_migrated_leaderboard() {
    let (_, user_data) = load_v1_scores_without_replays();
    let (mut session, _) = start_recorded_session(&user_data, builtin_sources("modern"));
    play_moves(&mut session, "hard_drop*40");
    assert_eq!(session.rank_result().unwrap().leaderboard.scores.len(), 2);
    assert_eq!(user_data.load_leaderboards().unwrap().entries.len(), 4);
}
