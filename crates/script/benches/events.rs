//! Benchmarks the cost of Lua calls, with every resource limit enabled.

use criterion::{Criterion, criterion_group, criterion_main};
use luamino_script::{Game, Input, StartOptions};
use luamino_testkit::{builtin_sources, start_game, variant_sources};

/// Each case emits one event per iteration. The time includes the input that causes the event.
fn bench_events(criterion: &mut Criterion) {
    let create_game = |edits: &str| {
        let mut game = start_game(
            variant_sources("default", &format!("rules.fall_delay = false\n{edits}")),
            &StartOptions::default(),
        );
        game.set_print_disabled(true);
        game
    };
    let mut run_benchmark = |name: &str, edits: &str, action: Option<&str>| {
        let mut game = create_game(edits);
        let input = action.map_or(Input::Tick, |action| {
            Input::Press(game.rules().find_action(action).unwrap())
        });
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| game.apply_input(input).unwrap())
        });
    };
    run_benchmark("tick, no handler", "", None);
    run_benchmark(
        "tick, counting in game.state",
        "rules:on('tick', function(game) game.state.last = game.state.last + 1 end)",
        None,
    );
    run_benchmark(
        "rotate, adding to the score",
        "rules:on('rotate', function(game, turn) game.score = game.score + turn.to end)",
        Some("rotate_ccw"),
    );

    // The handler re-enables hold, so each press emits one `hold` event.
    let create_hold_edits = |expression: &str| {
        format!(
            "rules.actions.hold = {{}}\nrules:on('hold', function(game, hold) game.can_hold = {expression} ~= nil end)"
        )
    };
    run_benchmark(
        "hold, reading the piece's name",
        &create_hold_edits("hold.piece.name"),
        Some("hold"),
    );
    run_benchmark(
        "hold, reading the piece's cells",
        &create_hold_edits("hold.piece.cells"),
        Some("hold"),
    );
}

fn bench_load_and_snapshot(criterion: &mut Criterion) {
    criterion.bench_function("load default", |bencher| {
        bencher.iter(|| Game::load(builtin_sources("default")).unwrap())
    });
    let mut game = start_game(builtin_sources("default"), &StartOptions::default());
    criterion.bench_function("snapshot and restore default", |bencher| {
        bencher.iter(|| game.restore(&game.create_snapshot().unwrap()).unwrap());
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().measurement_time(std::time::Duration::from_secs(2)).warm_up_time(std::time::Duration::from_millis(500));
    targets = bench_events, bench_load_and_snapshot
}
criterion_main!(benches);
