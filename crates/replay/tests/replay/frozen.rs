//! Tests replay files as each release wrote them. They must always open: add samples, but never change one.

use std::path::PathBuf;

use luamino_engine::{BuiltinAction, Edition, Event};
use luamino_replay::GameReplayPlayer;
use luamino_script::{Data, PresentationEvent};
use luamino_testkit::list_builtin_names;

use crate::support::{get_frozen_path, list_directory, open_replay_file, seek_final_snapshot};

fn open_frozen_replay(name: &str) -> GameReplayPlayer {
    let player = open_replay_file(&get_frozen_path(name)).unwrap();
    assert_eq!((player.mismatch(), player.is_truncated()), (None, false));
    player
}

#[test]
fn frozen_replays_reproduce_recorded_results() {
    let mut replays = list_directory(&get_frozen_path(""));
    // The first edition left the sign of a NaN to the machine.
    if cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        replays.extend(list_directory(&get_frozen_path("x86_64-linux")));
    }
    replays.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "replay")
    });
    let read_ruleset_name = |path: &PathBuf| {
        open_frozen_replay(path.to_str().unwrap())
            .summary()
            .ruleset
            .clone()
    };
    let rulesets: Vec<String> = replays.iter().map(read_ruleset_name).collect();
    for name in list_builtin_names() {
        assert!(
            rulesets.contains(&name),
            "{name} has no frozen replay; see docs/formats.md"
        );
    }
}

#[test]
fn replay_records_ranking_stat_from_game_state() {
    let read_stat = |name| open_frozen_replay(name).summary().last_block.stat();
    assert_eq!(read_stat("figure.replay"), Some(7.0));
    assert_eq!(read_stat("dig-game.replay"), None);
}

/// Counts of the mechanics that a replay exercises.
#[derive(Debug, Default)]
struct Coverage {
    clears: u32,
    undos: u32,
    choices: u32,
    /// The ticks in which left or right had been down for long enough to repeat.
    repeating_ticks: u32,
    instant_locks: u32,
    level: i64,
}

fn measure_coverage(player: &mut GameReplayPlayer) -> Coverage {
    let mut coverage = Coverage::default();
    let sides = [BuiltinAction::Left, BuiltinAction::Right]
        .map(|side| player.game().rules().find_builtin_action(side));
    let (mut tick, mut held_ticks, mut had_choice) = (0, 0, false);
    while player.step_input().unwrap() {
        let events = player.take_presentation_events();
        let engine = player.game().engine();
        for event in events {
            match event {
                PresentationEvent::Event(Event::Clear { .. }) => coverage.clears += 1,
                PresentationEvent::Event(Event::Lock { .. })
                    if engine.settings().fall_delay == Some(0.0) =>
                {
                    coverage.instant_locks += 1;
                }
                _ => {}
            }
        }
        let is_held = sides
            .iter()
            .flatten()
            .any(|side| engine.is_action_held(*side));
        held_ticks = if is_held { held_ticks + 1 } else { 0 };
        coverage.repeating_ticks += u32::from(held_ticks > 10);
        coverage.undos += u32::from(engine.ticks() < tick);
        tick = engine.ticks();
        coverage.choices += u32::from(had_choice && engine.pending_choice().is_none());
        had_choice = engine.pending_choice().is_some();
    }
    if let Data::Integer(level) = player.game().copy_state().unwrap().get("level") {
        coverage.level = *level;
    }
    coverage
}

#[test]
fn v1_replays_cover_realistic_play() {
    let min_levels = [
        ("blast", 7),
        ("chains", 13),
        ("default", 0),
        ("dig", 1),
        ("invisible", 11),
        ("jewels", 17),
        ("master", 999),
        ("modern", 15),
        ("pentomino", 10),
        ("puzzles", 0),
        ("retro", 16),
        ("rogue", 0),
        ("sprint", 1),
    ];
    for (name, level) in min_levels {
        let mut player = open_frozen_replay(&format!("{name}-game.replay"));
        let coverage = measure_coverage(&mut player);
        let end = player.summary().last_block;
        println!("{name}: {end}: {coverage:?}");
        assert_eq!(player.game().load_options().edition, Edition::FIRST);
        assert!(end.placed >= 200 || end.outcome.is_some());
        assert!(end.tick > 60 * 60 && coverage.clears >= 20 && coverage.undos > 0);
        assert!(coverage.level >= level);
        assert!(coverage.repeating_ticks > 50 || ["chains", "jewels", "puzzles"].contains(&name));
        assert!(coverage.instant_locks > 300 || name != "master");
        assert!(coverage.choices > 20 || name != "rogue");
    }
}

#[test]
fn first_edition_preserves_bugs_fixed_in_later_editions() {
    let load_end_state =
        |name: &str| seek_final_snapshot(open_frozen_replay(&format!("edition-1-{name}.replay")));
    for gap in ["gap-soft-drop", "gap-gravity"] {
        assert_eq!(
            load_end_state(gap).engine().field().to_picture_rows()[0],
            "........OO"
        );
    }
    assert!(load_end_state("lock-out").engine().outcome().is_some());
    assert_eq!(load_end_state("fall-delay").engine().placed_count(), 1);
    assert_eq!(load_end_state("nan").state().get("text").to_string(), "nan");
}

#[test]
fn a_kicked_piece_falls_early_only_in_the_second_edition() {
    // In both files, a level 8 T rests for 8 ticks, is kicked up one row, and waits for a tick.
    for (edition, expected_distance) in [(Edition::SECOND, 0), (Edition::THIRD, 1)] {
        let player = open_frozen_replay(&format!("edition-{}-kick.replay", edition.number()));
        assert_eq!(player.game().load_options().edition, edition);
        assert_eq!(
            seek_final_snapshot(player).engine().drop_distance(),
            expected_distance
        );
    }
}

#[test]
fn an_edit_that_caused_a_top_out_in_the_second_edition_still_does() {
    let end = seek_final_snapshot(open_frozen_replay("edition-2-resize.replay"));
    assert_eq!(end.engine().rules().height, 4);
    assert!(end.engine().outcome().is_some());
}
