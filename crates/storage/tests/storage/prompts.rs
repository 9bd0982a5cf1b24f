//! Tests that a game that waits for a choice keeps its pending requests through a reload, a resume and a seek.

use luamino_engine::Handling;
use luamino_replay::{ReloadResult, Session};
use luamino_script::{Data, StartOptions};
use luamino_testkit::variant_sources;

use crate::support::{
    create_memory_user_data, open_exported_replay, play_moves, seek_final_snapshot,
    start_recorded_session, take_snapshot,
};

const STAGES: &str = "rules.state.stage = 1
rules:on('lock', function(game)
  game:choose('Go on?', { 'Yes', 'No' })
  game:restart({ stage = game.state.stage + 1 })
end)";

fn get_stage(session: &Session) -> Data {
    take_snapshot(session).state().get("stage").clone()
}

#[test]
fn reload_at_prompt_preserves_pending_restart_state() {
    for (edit, expected) in [
        ("", ReloadResult::Unchanged),
        (" rules.previews = 2", ReloadResult::Applied),
    ] {
        let (_, user_data) = create_memory_user_data();
        let (mut session, path) =
            start_recorded_session(&user_data, variant_sources("default", STAGES));
        play_moves(&mut session, "hard_drop");
        let edited = variant_sources("default", &format!("{STAGES}{edit}"));
        assert_eq!(session.reload(edited), Ok(expected));
        play_moves(&mut session, "choose:1");
        session.flush().unwrap();
        assert_eq!(get_stage(&session), Data::Integer(2));
        assert_eq!(
            seek_final_snapshot(user_data.open_replay(&path).unwrap()),
            take_snapshot(&session)
        );
    }
}

#[test]
fn resume_at_prompt_preserves_pending_restart_state() {
    let (_, user_data) = create_memory_user_data();
    let (mut session, path) =
        start_recorded_session(&user_data, variant_sources("default", STAGES));
    play_moves(&mut session, "hard_drop");
    drop(session);
    let resumed = user_data.resume(
        &path,
        variant_sources("default", STAGES),
        Handling::default(),
    );
    let mut session = resumed.unwrap().session;
    play_moves(&mut session, "choose:1");
    session.flush().unwrap();
    assert_eq!(get_stage(&session), Data::Integer(2));
    assert_eq!(
        seek_final_snapshot(user_data.open_replay(&path).unwrap()),
        take_snapshot(&session)
    );
}

#[test]
fn playback_preserves_prepared_board_and_queue_across_initial_prompt() {
    let rules = "rules:on('start', function(game) game:choose('Ready?', { 'Yes', 'No' }) end)";
    let start = StartOptions {
        seed: 1,
        pieces: "I I O".into(),
        board: Some("##......##\n".into()),
        ..StartOptions::default()
    };
    let mut session = Session::start(variant_sources("default", rules), &start).unwrap();
    play_moves(&mut session, "choose:1 wait:1");
    let after_spawn = take_snapshot(&session);
    assert_eq!(
        after_spawn.engine().field().to_picture_rows(),
        ["##......##"]
    );
    let piece = after_spawn.engine().piece().unwrap();
    assert_eq!(piece.queued_piece.to_notation(session.game().rules()), "I");
    play_moves(&mut session, "hard_drop wait:5 hard_drop");

    let mut player = open_exported_replay(&session);
    for _ in 0..2 {
        player.step().unwrap();
        assert_eq!(player.game().create_snapshot().unwrap(), after_spawn);
        while player.step().unwrap() {}
        assert_eq!(
            player.game().create_snapshot().unwrap(),
            take_snapshot(&session)
        );
        player.seek(0).unwrap();
    }
}
