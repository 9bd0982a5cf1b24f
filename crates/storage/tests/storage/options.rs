//! Tests option values across edits, undo, resuming and replays, and their effect on leaderboards.

use std::sync::Arc;

use luamino_engine::Handling;
use luamino_replay::{ReloadResult, Session};
use luamino_script::{Game, Sources, StartOptions};
use luamino_storage::{Leaderboard, SessionRanking, UserData};
use luamino_testkit::variant_sources;

use crate::support::{
    create_memory_user_data, load_with_options, open_exported_replay, play_moves,
    seek_final_snapshot, take_snapshot,
};

fn create_ruleset(extra_script: &str) -> Arc<dyn Sources> {
    let options = "
        rules.field.width = rules:option('width', { label = 'Columns', min = 6, max = 14, default = 10 })
        rules:option('pace', { choices = { 'slow', 'fast' } })
        rules:option('plain', { default = false, ranked = false })
    ";
    variant_sources("default", &format!("{options}{extra_script}"))
}

fn start_with_options(sources: Arc<dyn Sources>, options: &[(&str, &str)]) -> Session {
    Session::begin(
        load_with_options(sources, options),
        &StartOptions::from_seed(1),
    )
    .unwrap()
}

#[test]
fn options_persist_through_edit_undo_replay_and_take_over() {
    let mut session = start_with_options(create_ruleset(""), &[("width", "12")]);
    play_moves(&mut session, "right*9 hard_drop right*9 hard_drop");
    let create_edited_ruleset = || create_ruleset("rules.previews = 2");
    let without_options = Game::load(create_edited_ruleset()).unwrap();
    assert_eq!(
        session.apply_reload(without_options),
        Ok(ReloadResult::Applied)
    );
    assert_eq!(
        session.reload(create_edited_ruleset()),
        Ok(ReloadResult::Unchanged)
    );
    play_moves(&mut session, "undo wait:5");
    assert_eq!(
        session.game().engine().field().to_picture_rows()[0].len(),
        12
    );

    let player = open_exported_replay(&session);
    assert_eq!(player.summary().options["width"], "12");
    let taken_over = player.take_over(Handling::default()).unwrap();
    assert_eq!(open_exported_replay(&taken_over).game().rules().width, 12);
    assert_eq!(seek_final_snapshot(player), take_snapshot(&session));
}

#[test]
fn resumed_game_keeps_original_options() {
    let (_, user_data) = create_memory_user_data();
    let mut session = start_with_options(create_ruleset(""), &[("width", "7")]);
    user_data.record(&mut session);
    play_moves(&mut session, "hard_drop wait:1800");
    drop(session);
    let unfinished = user_data
        .find_unfinished_game(&*create_ruleset(""))
        .unwrap();
    assert_eq!(unfinished.options["width"], "7");
    let resumed = user_data
        .resume(&unfinished.path, create_ruleset(""), Handling::default())
        .unwrap();
    assert_eq!(resumed.reload_result, Ok(ReloadResult::Unchanged));
    assert_eq!(resumed.session.game().rules().width, 7);
}

fn finish_game(user_data: &UserData, mut session: Session, moves: &str) -> Leaderboard {
    user_data.record(&mut session);
    play_moves(&mut session, moves);
    session.rank_result().unwrap().leaderboard.clone()
}

#[test]
fn each_combination_of_ranked_options_has_a_leaderboard() {
    let (_, user_data) = create_memory_user_data();
    let play_and_describe = |options: &[(&str, &str)]| {
        let leaderboard = finish_game(
            &user_data,
            start_with_options(create_ruleset(""), options),
            "hard_drop*40",
        );
        let found = user_data
            .load_leaderboards()
            .unwrap()
            .find_for_game(&load_with_options(create_ruleset(""), options));
        assert_eq!(found.as_ref(), Some(&leaderboard));
        (
            leaderboard.format_title().replace(&leaderboard.name, ""),
            leaderboard.scores.len(),
        )
    };
    assert_eq!(play_and_describe(&[]), ("".into(), 1));
    assert_eq!(
        play_and_describe(&[("width", "10"), ("plain", "true")]),
        ("".into(), 2)
    );
    assert_eq!(
        play_and_describe(&[("width", "8")]),
        (" (Columns 8)".into(), 1)
    );
    assert_eq!(
        play_and_describe(&[("WIDTH", "08"), ("plain", "on")]),
        (" (Columns 8)".into(), 2)
    );
    assert_eq!(
        play_and_describe(&[("width", "8"), ("pace", "Fast")]),
        (" (Pace fast, Columns 8)".into(), 1)
    );
}

#[test]
fn adding_options_keeps_leaderboard_for_default_values() {
    let (_, user_data) = create_memory_user_data();
    let version = "rules.score_version = 1";
    finish_game(
        &user_data,
        start_with_options(variant_sources("default", version), &[]),
        "hard_drop*40",
    );
    let leaderboard = finish_game(
        &user_data,
        start_with_options(create_ruleset(version), &[]),
        "hard_drop*40",
    );
    assert_eq!(leaderboard.scores.len(), 2);
}

#[test]
fn tie_breaks_apply_in_order_with_missing_stat_last() {
    let (_, user_data) = create_memory_user_data();
    let sources = create_ruleset(
        "rules.rank = { by = { 'lines', 'taps', '-tick' } }
        rules:on('move', function(game, move)
          if move.dx ~= 0 then game.state.taps = (game.state.taps or 0) + 1 end
        end)",
    );
    for moves in [
        "wait:1",
        "left wait:9",
        "left wait:4",
        "left right wait:20",
        "left wait:6",
    ] {
        let moves = format!("{moves} hard_drop*40");
        finish_game(&user_data, start_with_options(sources.clone(), &[]), &moves);
    }
    let scores = user_data
        .load_leaderboards()
        .unwrap()
        .entries
        .remove(0)
        .scores;
    assert_eq!(
        Vec::from_iter(scores.iter().map(|score| score.tick)),
        [20, 4, 6, 9, 1]
    );
}
