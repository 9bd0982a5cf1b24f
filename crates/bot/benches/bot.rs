//! Benchmarks the bot's throughput on one core, in pieces per second, including the time spent in the Lua rules.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use luamino_bot::{Batch, Bot, Skill};
use luamino_script::{Game, OptionValues, StartOptions};
use luamino_testkit::{builtin_sources, list_builtin_names, start_game};

/// Measures complete games as `sim` plays them, so the time includes loading the scripts.
fn bench_games(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("games");
    group.sample_size(10);
    let mut add_benchmark = |label: &str, name: &str, game_count, max_pieces| {
        let sources = Game::load(builtin_sources(name)).unwrap().freeze_sources();
        let run_batch = || {
            Batch {
                seed: 0,
                game_count,
                max_pieces,
                options: OptionValues::new(),
                skill: Skill::PERFECT.with_node_budget(Skill::QUICK_NODE_BUDGET),
                metrics: Vec::new(),
                thread_count: 1,
            }
            .run(&sources, || ())
            .unwrap()
        };
        group.throughput(Throughput::Elements(
            run_batch().iter().map(|result| result.placed).sum(),
        ));
        group.bench_function(label, |bencher| bencher.iter(run_batch));
    };
    add_benchmark("default, 1000 pieces", "default", 50, 1_000);
    add_benchmark("default, 10000 pieces", "default", 10, 10_000);
    for name in list_builtin_names()
        .iter()
        .filter(|name| *name != "default")
    {
        add_benchmark(name, name, 10, 300);
    }
}

/// Measures the first hint, which is the slowest because the bot must also probe the rules.
fn bench_first_hint(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("first hint");
    group.sample_size(10);
    for name in list_builtin_names() {
        let game = start_game(builtin_sources(&name), &StartOptions::default());
        group.bench_function(name, |bencher| {
            bencher.iter(|| Bot::new(0).get_hint(&game).unwrap())
        });
    }
}

criterion_group!(benches, bench_games, bench_first_hint);
criterion_main!(benches);
