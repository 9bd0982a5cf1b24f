//! Tests high scores and leaderboard keys.

use std::fs;
use std::sync::Arc;

use luamino_replay::Session;
use luamino_script::{Origin, ScriptId, Sources, StartOptions};
use luamino_storage::{RankResult, SessionRanking, UserData};
use luamino_testkit::{builtin_sources, sources_from_files, variant_sources};

use crate::support::{
    create_memory_user_data, load_final_snapshot, open_disk_user_data, open_replay_file,
    play_moves, start_recorded_session, start_session,
};
use crate::user_data::create_temp_user_data;

/// The score is the tick. A move to the left wins, and one to the right loses.
const INSTANT_FINISH_RULES: &str = "rules:on('move', function(game, move)
  game.score, game.state.half = game.tick, game.tick / 2
  game:finish(move.dx < 0 and 'won' or 'lost')
end);";

fn finish_game(user_data: &UserData, rank_script: &str, moves: &str) -> RankResult {
    let (mut session, _) = start_recorded_session(
        user_data,
        variant_sources("default", &format!("{INSTANT_FINISH_RULES}{rank_script}")),
    );
    play_moves(&mut session, moves);
    user_data.wait_for_writes();
    session.rank_result().unwrap().clone()
}

fn format_scores(rank_result: &RankResult) -> Vec<String> {
    rank_result
        .leaderboard
        .scores
        .iter()
        .map(|score| rank_result.leaderboard.format_value(score))
        .collect()
}

#[test]
fn each_ranking_rule_orders_its_own_leaderboard() {
    let (_data_directory, user_data) = create_temp_user_data();
    let games = [
        "wait:20 left",
        "wait:45 right",
        "wait:3 right",
        "wait:9 left",
        "wait:20 left",
    ];
    let rank_games = |rank_games| games.map(|moves| finish_game(&user_data, rank_games, moves));

    let by_score = rank_games("");
    assert_eq!(
        by_score
            .each_ref()
            .map(|rank_result| rank_result.rank_index),
        [0, 0, 2, 2, 2].map(Some)
    );
    assert_eq!(format_scores(&by_score[4]), ["45", "20", "20", "9", "3"]);
    let by_time = rank_games("rules.rank = { by = 'tick', lowest = true, won = true }");
    assert_eq!(
        by_time.each_ref().map(|rank_result| rank_result.rank_index),
        [Some(0), None, None, Some(0), Some(2)]
    );
    assert_eq!(
        format_scores(&by_time[4]),
        ["0:00.15", "0:00.33", "0:00.33"]
    );
    assert_eq!(
        format_scores(&rank_games("rules.rank = { by = 'half' }")[4]),
        ["22.5", "10", "10", "4.5", "1.5"]
    );

    let scores = user_data.load_leaderboards().unwrap();
    assert_eq!(
        (scores.entries.len(), &scores.entries[0]),
        (3, &by_score[4].leaderboard)
    );
    assert_eq!(
        load_final_snapshot(&user_data.get_replay_path(&scores.entries[0].scores[0]))
            .engine()
            .score,
        45
    );
    let format_best_score = |sources| {
        let leaderboard = scores.find_for_game(start_session(sources).game())?;
        Some(leaderboard.format_value(&leaderboard.scores[0]))
    };
    assert_eq!(
        [
            format_best_score(variant_sources("default", INSTANT_FINISH_RULES)),
            format_best_score(builtin_sources("default"))
        ],
        [Some("45".into()), None]
    );
}

#[test]
fn practice_neither_adds_nor_removes_scores() {
    let (_data_directory, user_data) = create_temp_user_data();
    let (mut session, _) =
        start_recorded_session(&user_data, variant_sources("default", INSTANT_FINISH_RULES));
    play_moves(&mut session, "wait:5 left undo");
    assert_eq!(session.rank_result(), None);
    play_moves(&mut session, "wait:50 left");
    user_data.wait_for_writes();
    assert_eq!(
        (
            session.rank_result().unwrap().rank_index,
            format_scores(session.rank_result().unwrap())
        ),
        (None, vec!["5".into()])
    );

    let prepared = StartOptions {
        pieces: "T".into(),
        ..StartOptions::default()
    };
    let mut sessions = [
        prepared,
        StartOptions::from_seed(0),
        StartOptions::from_seed(0),
    ]
    .map(|start| Session::start(variant_sources("default", INSTANT_FINISH_RULES), &start).unwrap());
    sessions[1].mark_practice();
    sessions[2]
        .reload(variant_sources(
            "default",
            &format!("{INSTANT_FINISH_RULES} -- edited"),
        ))
        .unwrap();
    for mut session in sessions {
        user_data.record(&mut session);
        play_moves(&mut session, "wait:9 left");
    }
    let leaderboards = user_data.load_leaderboards().unwrap().entries;
    assert_eq!((leaderboards.len(), leaderboards[0].scores.len()), (1, 1));
}

#[test]
fn ranked_replay_is_unchanged_by_later_undo_or_edit() {
    for is_edit_first in [false, true] {
        let (_data_directory, user_data) = create_temp_user_data();
        let (mut session, path) =
            start_recorded_session(&user_data, variant_sources("default", INSTANT_FINISH_RULES));
        play_moves(&mut session, "wait:5 left");
        user_data.wait_for_writes();
        let ranked_bytes = std::fs::read(&path).unwrap();
        if is_edit_first {
            session
                .reload(variant_sources(
                    "default",
                    &format!("{INSTANT_FINISH_RULES} -- edited"),
                ))
                .unwrap();
        }
        play_moves(&mut session, "undo wait:50");
        session.flush().unwrap();
        assert_eq!(user_data.list_replays().count(), 2);
        assert_eq!(std::fs::read(&path).unwrap(), ranked_bytes);
        let branch = open_replay_file(session.replay_path().unwrap()).unwrap();
        assert_eq!(branch.mismatch(), None);
    }
}

#[test]
fn concurrent_windows_lose_no_replays_or_scores() {
    let (data_directory, user_data) = create_temp_user_data();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let window = open_disk_user_data(data_directory.path());
                (0..8).for_each(|_| drop(finish_game(&window, "", "wait:1 left")));
                assert_eq!(window.take_write_error(), None);
            });
        }
    });
    assert_eq!(
        user_data.load_leaderboards().unwrap().entries[0]
            .scores
            .len(),
        32
    );
    assert_eq!(user_data.list_replays().count(), 32);
}

#[test]
fn corrupt_scores_are_backed_up_and_newer_format_is_preserved() {
    let (data_directory, user_data) = create_temp_user_data();
    let path = data_directory.path().join("scores.json");
    for (corrupt_bytes, number) in [&b""[..], b"{\"version\":1,\"tables\":[{}]}", b"\xff\0"]
        .into_iter()
        .zip(1..)
    {
        fs::write(&path, corrupt_bytes).unwrap();
        assert!(
            user_data
                .load_leaderboards()
                .unwrap_err()
                .message
                .contains("damaged")
        );
        assert_eq!(
            format_scores(&finish_game(&user_data, "", "wait:4 left")),
            ["4"]
        );
        let backup_name = format!("scores.damaged-{number}.json");
        assert!(user_data.take_write_error().unwrap().contains(&backup_name));
        assert_eq!(
            fs::read(data_directory.path().join(backup_name)).unwrap(),
            corrupt_bytes
        );
    }
    fs::write(&path, "{\"version\":3}").unwrap();
    finish_game(&user_data, "", "left");
    assert!(
        user_data
            .take_write_error()
            .unwrap()
            .contains("newer version")
    );
    drop(user_data);
    assert_eq!(fs::read(&path).unwrap(), b"{\"version\":3}");
}

#[test]
fn scores_load_with_bom_and_crlf() {
    let (data_directory, user_data) = create_temp_user_data();
    finish_game(&user_data, "", "left");
    let (path, scores) = (
        data_directory.path().join("scores.json"),
        user_data.load_leaderboards().unwrap(),
    );
    fs::write(
        &path,
        format!(
            "\u{feff}{}\r\n",
            fs::read_to_string(&path).unwrap().replace('\n', " \r\n")
        ),
    )
    .unwrap();
    assert_eq!(user_data.load_leaderboards().unwrap(), scores);
}

/// Plays a game of `sources` to its end, and returns the key of its leaderboard.
fn get_leaderboard_key(sources: Arc<dyn Sources>) -> String {
    let (_, user_data) = create_memory_user_data();
    let (mut session, _) = start_recorded_session(&user_data, sources);
    play_moves(&mut session, "hard_drop*60");
    let leaderboard = &session.rank_result().unwrap().leaderboard;
    let found = user_data
        .load_leaderboards()
        .unwrap()
        .find_for_game(session.game());
    assert_eq!(found.as_ref(), Some(leaderboard));
    leaderboard.key.clone()
}

#[test]
fn leaderboard_key_ignores_comments_and_whitespace() {
    let get_key = |main: &str, part: &str| {
        let main = format!(
            "local rules = require('default')\nrequire('part')(rules)\n{main}\nreturn rules"
        );
        get_leaderboard_key(sources_from_files(&[
            ("mine.lua", &main),
            ("part.lua", part),
        ]))
    };
    let part = "return function(rules) rules.state.note = '-- a  b' end";
    let original_key = get_key("rules.previews = 1", part);
    assert_eq!(
        get_key("-- Why.\r\n\trules.previews=1 --[[ one ]]", part),
        original_key
    );
    assert_eq!(
        get_key("rules.previews = 1", &format!("--[=[\n]=] {part}\n\n")),
        original_key
    );
    assert_ne!(get_key("rules.previews = 2", part), original_key);
    assert_ne!(
        get_key("rules.previews = 1", &part.replace("a  b", "a b")),
        original_key
    );
}

#[test]
fn score_version_replaces_user_scripts_in_key_and_is_not_inherited() {
    let get_key = |lines: &str| get_leaderboard_key(variant_sources("default", lines));
    let original_key = get_key("rules.score_version = 1");
    assert_eq!(
        get_key("rules.score_version = 1; rules.previews = 3"),
        original_key
    );
    assert_ne!(get_key("rules.score_version = 2"), original_key);
    assert_ne!(
        get_key("rules.score_version = 1; rules.rank = { by = 'tick' }"),
        original_key
    );

    let base = "local rules = require('default'); rules.score_version = 1; return rules";
    let get_derived_key = |previews: u32| {
        let main =
            format!("local rules = require('base'); rules.previews = {previews}; return rules");
        get_leaderboard_key(sources_from_files(&[
            ("heir.lua", &main),
            ("base.lua", base),
        ]))
    };
    assert_ne!(get_derived_key(1), get_derived_key(2));
}

#[test]
fn editing_builtin_script_changes_leaderboard_key() {
    let get_key_with_prefix = |line: &str| {
        let mut scripts = (**start_session(builtin_sources("default")).game().bundle()).clone();
        let bomb = ScriptId::new(Origin::Builtin, "parts/bomb.lua");
        scripts.scripts.get_mut(&bomb).unwrap().insert_str(0, line);
        get_leaderboard_key(Arc::new(scripts))
    };
    assert_eq!(
        get_key_with_prefix("-- A comment.\n"),
        get_leaderboard_key(builtin_sources("default"))
    );
    assert_ne!(
        get_key_with_prefix("local more = 1\n"),
        get_leaderboard_key(builtin_sources("default"))
    );
}

#[test]
fn leaderboards_with_same_title_have_distinct_dates() {
    let (storage, user_data) = create_memory_user_data();
    for (seconds, previews) in [0, 86_400, 90_000, 90_001].into_iter().zip(1..) {
        storage.set_time(1_773_480_413 + seconds);
        finish_game(&user_data, &format!("rules.previews = {previews}"), "left");
    }
    let leaderboards = user_data.load_leaderboards().unwrap().entries;
    assert_eq!(
        Vec::from_iter(
            leaderboards
                .iter()
                .map(|leaderboard| leaderboard.format_distinct_date(&leaderboards))
        ),
        [
            "2026-03-14",
            "2026-03-15 09:26",
            "2026-03-15 10:26:53",
            "2026-03-15 10:26:54"
        ]
    );
}
