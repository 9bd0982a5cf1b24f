//! Tests that batches of games are deterministic, report errors consistently, and reuse Lua states safely.

use std::sync::Arc;

use luamino_bot::{Batch, Bot, Skill, play_game};
use luamino_script::{OptionValues, StartOptions};
use luamino_testkit::{FakeSources, builtin_sources, start_game, variant_sources};

const BATCH: Batch = Batch {
    seed: 40,
    game_count: 6,
    max_pieces: 80,
    options: OptionValues::new(),
    skill: Skill::PERFECT,
    metrics: Vec::new(),
    thread_count: 1,
};

#[test]
fn results_are_independent_of_thread_count_and_first_seed() {
    let leaking_edits = "local locks = 0
        rules:on('lock', function(game, lock)
          locks = locks + 1
          game.score = game.score + locks * lock.piece.x % 997
        end)";
    for sources in [
        builtin_sources("default"),
        builtin_sources("rogue"),
        variant_sources("default", leaking_edits),
    ] {
        let single_thread_results = BATCH.run(&sources, || ()).unwrap();
        assert_ne!(single_thread_results[0], single_thread_results[1]);
        assert_eq!(
            Batch {
                thread_count: 4,
                ..BATCH
            }
            .run(&sources, || ())
            .unwrap(),
            single_thread_results
        );
        assert_eq!(
            Batch {
                seed: 43,
                game_count: 3,
                ..BATCH
            }
            .run(&sources, || ())
            .unwrap(),
            single_thread_results[3..]
        );
        let mut last_game = start_game(sources, &StartOptions::from_seed(45));
        assert_eq!(
            play_game(&mut last_game, &mut Bot::new(45), 80).unwrap(),
            single_thread_results[5]
        );
    }
}

#[test]
fn batch_reports_lowest_failing_seed() {
    let edits = "rules:on('lock', function(game, lock)
          if game.placed == 30 and lock.piece.name == 'O' then error('bad luck') end
        end)";
    let sources = variant_sources("default", edits);
    let find_failing_seed = |batch: Batch| batch.run(&sources, || ()).err().map(|(seed, _)| seed);
    let lowest_seed = (40..).find(|seed| {
        find_failing_seed(Batch {
            seed: *seed,
            game_count: 1,
            ..BATCH
        })
        .is_some()
    });
    for thread_count in [1, 8] {
        assert_eq!(
            find_failing_seed(Batch {
                game_count: 200,
                thread_count,
                ..BATCH
            }),
            lowest_seed
        );
    }
}

#[test]
fn lua_state_is_reused_unless_a_game_leaks_state() {
    let count_loads = |edits| {
        let sources = Arc::new(FakeSources::from_sources(variant_sources("default", edits)));
        BATCH.run(&(sources.clone() as _), || ()).unwrap();
        sources.main_read_count()
    };
    assert_eq!(count_loads("require('parts.bag')(rules)"), 1);
    let leaking_edits = "local locks = 0 rules:on('lock', function() locks = locks + 1 end)";
    assert_eq!(count_loads(leaking_edits), 6);
}
