//! Tests undo, hot reload, and rollback after a script error.

use std::rc::Rc;
use std::sync::Arc;

use luamino_engine::{Event, Handling};
use luamino_replay::{ReloadResult, Session};
use luamino_script::{
    Data, Game, Input, LoadOptions, Move, PresentationEvent, Sources, StartOptions, TestHost,
    TestTarget, run_tests,
};
use luamino_testkit::{builtin_sources, sources_from_files, variant_sources};
use tempfile::tempdir;

use crate::support::{
    load_final_snapshot, open_replay_file, play_moves, save_replay, start_session, take_snapshot,
    try_play_moves,
};

#[test]
fn undo_restores_spawn_before_hold() {
    let mut session = start_session(builtin_sources("modern"));
    play_moves(&mut session, "wait:5 hard_drop");
    let after_spawn = take_snapshot(&session);
    assert!(!session.is_practice());
    play_moves(
        &mut session,
        "wait:90 hold +left wait:20 hard_drop wait:3 undo",
    );
    assert_eq!(take_snapshot(&session), after_spawn);
    assert!(session.is_practice());
}

#[test]
fn undo_without_placed_piece_has_no_effect() {
    let mut session = start_session(builtin_sources("default"));
    play_moves(&mut session, "left wait:70");
    let before = take_snapshot(&session);
    assert!(!session.undo().unwrap() && !session.is_practice());
    assert_eq!(take_snapshot(&session), before);
}

#[test]
fn undo_reverts_game_over_with_or_without_placed_piece() {
    let mut session = start_session(builtin_sources("default"));
    play_moves(&mut session, "hard_drop*40");
    let placed = session.game().engine().placed_count();
    play_moves(&mut session, "undo");
    assert_eq!(session.game().engine().placed_count(), placed - 1);
    assert!(session.game().engine().is_falling());

    let mut session = start_session(variant_sources(
        "default",
        "rules:on('tick', function(g) g:finish('lost') end)",
    ));
    let start = take_snapshot(&session);
    play_moves(&mut session, "wait:9 undo");
    assert_eq!(take_snapshot(&session), start);
}

#[test]
fn undo_past_an_edit_keeps_the_new_rules_and_handling() {
    let mut session = start_session(builtin_sources("default"));
    play_moves(&mut session, "bomb hard_drop hard_drop");
    let edited = variant_sources("default", "rules.state.changes = 50; rules.previews = 3");
    assert_eq!(session.reload(edited), Ok(ReloadResult::Applied));
    let handling = Handling {
        das: Some(3.0),
        ..Handling::default()
    };
    session.apply(Input::Handling(handling)).unwrap();
    play_moves(&mut session, "undo undo");
    let snapshot_after_undo = take_snapshot(&session);
    assert_eq!(
        [
            snapshot_after_undo.state().get("bombs"),
            snapshot_after_undo.state().get("changes")
        ],
        [3, 50].map(Data::Integer).each_ref()
    );
    assert_eq!(
        (
            snapshot_after_undo.engine().previews().count(),
            snapshot_after_undo.engine().handling
        ),
        (3, handling)
    );
}

#[test]
fn undo_fails_when_stack_does_not_fit_edited_field() {
    let mut session = start_session(builtin_sources("default"));
    play_moves(&mut session, "right*9 hard_drop hard_drop bomb");
    assert_eq!(
        session.reload(variant_sources("default", "rules.field.width = 6")),
        Ok(ReloadResult::Applied)
    );
    let before = take_snapshot(&session);
    assert!(
        session
            .undo()
            .unwrap_err()
            .message()
            .contains("does not fit")
    );
    assert_eq!(take_snapshot(&session), before);
}

#[test]
fn unchanged_or_failed_reload_is_not_an_edit() {
    let mut session = start_session(variant_sources("default", ""));
    play_moves(&mut session, "right*9 hard_drop wait:7");
    let before = take_snapshot(&session);
    let crlf = "\u{feff}local rules = require(\"default\")\r\n\r\nreturn rules\r\n";
    assert_eq!(
        session.reload(sources_from_files(&[("variant.lua", crlf)])),
        Ok(ReloadResult::Unchanged)
    );
    assert_eq!(
        session.reload(variant_sources("default", "rules.field.width = 6")),
        Ok(ReloadResult::DoesNotFit)
    );
    assert_eq!(
        session
            .reload(variant_sources("default", "oops("))
            .unwrap_err()
            .file(),
        "variant.lua"
    );
    let fails_on_entry = "rules.previews = 2; rules.next_piece = function() error('no') end";
    assert_eq!(
        session
            .reload(variant_sources("default", fails_on_entry))
            .unwrap_err()
            .line(),
        Some(2)
    );
    assert!(take_snapshot(&session) == before && !session.is_practice());
}

#[test]
fn script_error_rolls_back_one_tick_and_reload_continues() {
    let failing_statements = [
        "error('no')",
        "game.state.bad = print",
        "game.state.bad = game.state",
        "game.state.bad = ('x'):rep(2000000)",
    ];
    for statement in failing_statements {
        let edit = format!(
            "rules:on('tick', function(game) if game.tick == 777 then game.score = 5; {statement} end end)"
        );
        let (mut session, mut reference) = (
            start_session(variant_sources("default", &edit)),
            start_session(builtin_sources("default")),
        );
        let error = try_play_moves(&mut session, "hard_drop wait:770 left wait:2000").unwrap_err();
        assert_eq!(error.format_location(), "variant.lua:2");
        play_moves(&mut reference, "hard_drop wait:770 left wait:6");
        assert_eq!(take_snapshot(&session), take_snapshot(&reference));

        session.reload(variant_sources("default", "")).unwrap();
        [&mut session, &mut reference]
            .into_iter()
            .for_each(|session| play_moves(session, "wait:100 hard_drop"));
        let directory = tempdir().unwrap();
        save_replay(&session, &directory.path().join("game"));
        assert_eq!(
            load_final_snapshot(&directory.path().join("game")),
            take_snapshot(&reference)
        );
    }
}

#[test]
fn practice_flag_survives_rollback() {
    let mut session = start_session(variant_sources(
        "default",
        "rules:on('move', function(g) g.state.bad = print end)",
    ));
    play_moves(&mut session, "wait:3 left");
    session.mark_practice();
    assert!(try_play_moves(&mut session, "hard_drop").is_err());
    let directory = tempdir().unwrap();
    save_replay(&session, &directory.path().join("game"));
    assert!(
        open_replay_file(&directory.path().join("game"))
            .unwrap()
            .summary()
            .last_block
            .is_practice
    );
}

#[test]
fn resimulation_emits_no_presentation_events() {
    let count_locks = |events: Vec<PresentationEvent>| {
        events
            .iter()
            .filter(|event| matches!(event, PresentationEvent::Event(Event::Lock { .. })))
            .count()
    };
    let mut session = start_session(builtin_sources("default"));
    session.game_mut().enable_presentation_events(true);
    play_moves(&mut session, "hard_drop");
    session.reload(variant_sources("default", "")).unwrap();
    play_moves(&mut session, &"hard_drop bomb wait:2 ".repeat(3));
    assert_eq!(count_locks(session.take_presentation_events()), 4);
    play_moves(&mut session, "undo*4");
    assert_eq!(session.take_presentation_events(), []);

    let directory = tempdir().unwrap();
    save_replay(&session, &directory.path().join("game"));
    let mut player = open_replay_file(&directory.path().join("game")).unwrap();
    [5, 0]
        .into_iter()
        .for_each(|position| player.seek(position).unwrap());
    assert_eq!(player.take_presentation_events(), []);
    assert!(player.step_input().unwrap());
    assert_eq!(count_locks(player.take_presentation_events()), 1);
    while player.step().unwrap() {}
    assert_eq!(count_locks(player.take_presentation_events()), 3);
}

struct SessionTarget(Session);

impl TestTarget for SessionTarget {
    fn game(&mut self) -> &mut Game {
        self.0.game_mut()
    }

    fn play_move(&mut self, step: Move) -> Result<(), String> {
        self.0.play_move(step).map_err(|error| error.to_string())
    }

    fn get_bot_moves(&mut self) -> Result<Vec<Move>, String> {
        Err("there is no bot here".into())
    }
}

struct SessionTestHost;

impl TestHost for SessionTestHost {
    fn find_ruleset(&self, ruleset: &str) -> Result<Arc<dyn Sources>, String> {
        Ok(builtin_sources(ruleset))
    }

    fn begin_game(
        &self,
        sources: Arc<dyn Sources>,
        _: LoadOptions,
        start: &StartOptions,
    ) -> Result<Box<dyn TestTarget>, String> {
        Ok(Box::new(SessionTarget(
            Session::start(sources, start).unwrap(),
        )))
    }

    fn should_run_case(&self, _: &str) -> bool {
        true
    }
}

#[test]
fn undo_preserves_lua_test_mutations_from_earlier_turns() {
    let test = "local t = require('luamino.test')
        t.case('pokes', function()
          local game = t.game('default')
          game.score = 7
          game:move(0, -8)
          game:lock()
          game.score = 8
          for _ = 1, 100 do game:play('hard_drop'); game.field:clear() end
          game:play('undo*99')
          t.equal({ game.score, game.placed }, { 8, 2 })
          game:play('undo')
          t.equal({ game.score, game.placed }, { 7, 1 })
          game:play('undo')
          t.equal({ game.score, game.placed }, { 0, 0 })
        end)";
    let results = run_tests(
        sources_from_files(&[("undo_test.lua", test)]),
        Rc::new(SessionTestHost),
    )
    .unwrap();
    assert_eq!(results[0].failure, None);
}
