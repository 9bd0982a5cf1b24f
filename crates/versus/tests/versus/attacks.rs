//! Tests of the built-in versus rulesets, between bots and across a simulated network.

use std::time::Duration;

use luamino_testkit::{builtin_sources, variant_sources};
use luamino_versus::Match;

use crate::fault_injection::{TestRoom, play_match_with_faults};
use crate::support::play_bot_match;

const RULESETS: [&str; 3] = ["versus", "versus_chains", "versus_bombs"];

fn get_state_numbers(match_state: &Match, key: &str) -> Vec<f64> {
    let states = match_state
        .boards()
        .iter()
        .map(|board| board.game().copy_state().unwrap());
    states
        .map(|state| state.get(key).as_number().unwrap())
        .collect()
}

#[test]
fn attacks_that_cross_in_transit_cancel() {
    // The host attacks while the guest's attack is in transit.
    let edits = "local attacks = require('parts.support.attacks')
        rules:on('start', function(game) game:after(66 - 8 * game.seat, 'test:fire') end)
        rules:on('test:fire', function(game)
          assert(game.state.incoming == 0)
          attacks.launch(game, game.seat == 1 and 5 or 3)
        end)";
    for name in RULESETS {
        let mut test_room = TestRoom::open(variant_sources(name, edits), 2, 1);
        test_room.start_match(Duration::from_millis(300));
        test_room.advance_frames(200);
        for machine in 0..2 {
            let match_state = test_room.get_match_state(machine);
            assert_eq!(
                get_state_numbers(match_state, "attack_sent"),
                [5.0, 3.0],
                "{name}"
            );
            assert_eq!(
                get_state_numbers(match_state, "incoming"),
                [0.0, 2.0],
                "{name}"
            );
        }
    }
}

#[test]
fn machines_agree_under_network_faults_in_each_ruleset() {
    for (seed, name) in (0..).zip(RULESETS) {
        let (test_room, _) = play_match_with_faults(builtin_sources(name), seed);
        let sent = get_state_numbers(test_room.get_match_state(0), "attack_sent");
        assert!(sent.iter().sum::<f64>() > 0.0, "{name}");
    }
}

#[test]
fn match_between_level_10_bots_ends_within_six_minutes() {
    for name in RULESETS {
        let match_state = play_bot_match([name; 2], 10, 1);
        assert!(
            match_state.clock() < 6 * 3600,
            "{name}: {}",
            match_state.clock()
        );
    }
}
