//! Tests that the same scripts, seed and inputs give the same game, whenever a snapshot is restored.

use std::sync::Arc;

use luamino_engine::{Random, RngStream};
use luamino_script::{Game, Input, Sources, StartOptions};
use luamino_testkit::{builtin_sources, list_builtin_names, start_game, variant_sources};

/// Depends on everything that a copy could change: key order, aliased tables, sort ties and both random streams.
const ORDER_SENSITIVE_EDITS: &str = "
rules.state.counts, rules.previews = {}, 2
rules:on('start', function(game) game.state.again = game.state.counts end)
rules:on('move', function(game)
  game.state.again['k' .. math.random(30)] = math.random(3) > 1 and math.random(4) or nil
  local keys = {}
  for key in pairs(game.state.counts) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return game.state.counts[a] < game.state.counts[b] end)
  game.state.order = table.concat(keys) .. tostring(next(game.state.counts))
end)";

fn generate_random_input(game: &Game, random: &mut Random) -> Input {
    let action = random.next_integer_up_to(game.rules().actions.len() as u64 - 1) as usize;
    match random.next_integer_up_to(9) {
        0 | 1 => Input::Press(action),
        2..=4 => Input::Release(action),
        5 => Input::Choose(random.next_integer_up_to(2) as usize),
        _ => Input::Tick,
    }
}

fn assert_restores_change_nothing(name: &str, sources: Arc<dyn Sources>) {
    for seed in 0..3 {
        let mut random = Random::new(seed, RngStream::Rules);
        let mut reference_game = start_game(sources.clone(), &StartOptions::from_seed(seed));
        let mut restored_game = start_game(sources.clone(), &StartOptions::from_seed(seed));
        for step in 0..1500 {
            let input = generate_random_input(&reference_game, &mut random);
            reference_game.apply_input(input).unwrap();
            restored_game.apply_input(input).unwrap();
            if random.next_integer_up_to(40) > 0 {
                continue;
            }
            let snapshot = restored_game.create_snapshot().unwrap();
            assert!(
                snapshot == reference_game.create_snapshot().unwrap(),
                "{name}, seed {seed}, step {step}"
            );
            for _ in 0..30 {
                restored_game
                    .apply_input(generate_random_input(&restored_game, &mut random))
                    .unwrap();
            }
            if random.next_integer_up_to(7) == 0 {
                restored_game = Game::load(sources.clone()).unwrap();
            }
            assert!(restored_game.restore(&snapshot).unwrap());
        }
    }
}

#[test]
fn restore_preserves_determinism_for_every_builtin_ruleset() {
    list_builtin_names()
        .iter()
        .for_each(|name| assert_restores_change_nothing(name, builtin_sources(name)));
}

#[test]
fn restore_preserves_determinism_for_order_sensitive_rules() {
    assert_restores_change_nothing(
        "order-sensitive",
        variant_sources("default", ORDER_SENSITIVE_EDITS),
    );
}

#[test]
fn table_sort_orders_ties_deterministically() {
    // Stock Lua seeds its pivot from the clock once a partition is very unbalanced, as it is here.
    let code = "local list, sum = {}, 0
        for i = 1, 4000 do list[i] = { key = math.min(i, 4001 - i) // 2, id = i } end
        table.sort(list, function(a, b) return a.key < b.key end)
        for i, item in ipairs(list) do sum = (sum * 31 + item.id * i) % 1000003 end
        log(game, sum)";
    assert_eq!(crate::support::run_and_read_log(code, ""), ["686731"]);
}
