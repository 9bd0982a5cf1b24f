//! Runs seeded matches of the versus rulesets with injected network faults, and measures the speed of local matches.
//! It stops at the first match on which the machines disagree. A numeric argument sets the match count (default 1,000).

#![expect(
    dead_code,
    reason = "the tests use the rest of the modules that it shares"
)]

#[path = "../tests/versus/fault_injection.rs"]
mod fault_injection;
#[path = "../tests/versus/support.rs"]
mod support;

use std::time::Instant;

use luamino_engine::TICKS_PER_SECOND;
use luamino_testkit::builtin_sources;

use fault_injection::play_match_with_faults;
use support::play_bot_match;

const RULESETS: [&str; 3] = ["versus", "versus_chains", "versus_bombs"];
const LOCAL_MATCH_COUNT: u64 = 20;

fn ticks_to_seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}

fn run_matches_with_faults(match_count: u64) {
    let (mut stall_count, mut disconnect_count) = (0, 0);
    let (mut played_seconds, mut seat_seconds, mut total_bytes) = (0.0, 0.0, 0.0);
    let mut max_byte_rate = 0.0_f64;
    for seed in 0..match_count {
        let name = RULESETS[seed as usize % RULESETS.len()];
        let outcome =
            std::panic::catch_unwind(|| play_match_with_faults(builtin_sources(name), seed));
        let (test_room, faults) =
            outcome.unwrap_or_else(|_| panic!("{name} failed with seed {seed}"));
        stall_count += faults.stall_count;
        disconnect_count += faults.disconnect_count;
        let match_seconds = ticks_to_seconds(test_room.get_match_state(0).clock());
        let seat_count = test_room.get_match_state(0).boards().len() as f64;
        // Link 0 belongs to a seated guest, so it carries the log of every seat in one direction or the other.
        let link_bytes = test_room.network.with_link(0, |link| link.byte_count) as f64;
        played_seconds += match_seconds;
        seat_seconds += match_seconds * seat_count;
        total_bytes += link_bytes;
        max_byte_rate = max_byte_rate.max(link_bytes / match_seconds / seat_count);
    }
    println!(
        "{match_count} matches agree: {:.1} hours of play, {stall_count} stalls, {disconnect_count} disconnections",
        played_seconds / 3600.0
    );
    println!(
        "a guest's link, in both directions and including the rules: {:.0} bytes a second for each seat, at most {max_byte_rate:.0}",
        total_bytes / seat_seconds
    );
}

fn measure_local_speed(name: &str) {
    let start_time = Instant::now();
    let ticks = (0..LOCAL_MATCH_COUNT).map(|seed| play_bot_match([name; 2], 5, seed).clock());
    let played_seconds = ticks_to_seconds(ticks.sum());
    println!(
        "{name}, bot:5 against bot:5: {:.0} s a match, {:.0} times as fast as real time",
        played_seconds / LOCAL_MATCH_COUNT as f64,
        played_seconds / start_time.elapsed().as_secs_f64()
    );
}

fn main() {
    let match_count = std::env::args().find_map(|argument| argument.parse().ok());
    for name in RULESETS {
        measure_local_speed(name);
    }
    run_matches_with_faults(match_count.unwrap_or(1000));
}
