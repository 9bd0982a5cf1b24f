//! Separates the base reward of each line count from the bonuses that user scripts add to it.
//!
//! The bot optimises the base reward, so it makes the same moves with and without a bonus, and a bonus can only raise
//! its result.

use luamino_engine::GREY_TILE;
use luamino_script::Game;

use super::{RulesProfile, drop_active_piece, drop_first_piece, favours_large_clears};
use crate::action_map::ActionMap;
use crate::simulator::Simulator;

/// The events whose handlers may add a bonus to the reward of a clear.
const BONUS_EVENTS: [&str; 4] = ["lock", "remove", "clear", "settle"];
/// The maximum number of forks that are loaded to separate a handler's bonus from the base reward.
const MAX_FORK_COUNT: usize = 6;
/// The number of largest clears that a test game makes before its late rewards are measured.
const LATE_STAGE_CLEAR_COUNT: usize = 25;
/// The fraction of the largest clear's reward that a fixed bonus must exceed to be separated from the base reward.
const MIN_BONUS_FRACTION: f64 = 0.01;

/// Returns the base reward for each line count. Returns `None` if no base reward that favours large clears is a lower
/// bound of the actual reward.
///
/// The base reward is that of a fork without as many user handlers as possible. If there is no such fork, one handler
/// may award both terms, and the base reward is the term that grows during a game.
pub(super) fn probe_base_rewards(
    profile: &RulesProfile,
    game: &Game,
    action_map: &mut ActionMap,
) -> Option<Vec<f64>> {
    let handler_count = game.count_user_handlers(&BONUS_EVENTS);
    if handler_count == 0 {
        return None;
    }
    let mut probe = RewardProbe {
        profile,
        action_map,
        full_row: GREY_TILE.to_string().repeat(game.rules().width as usize) + "\n",
    };
    // A separate simulator discards script errors, which may be caused by a stage that no real game reaches.
    let late_rewards = probe.measure_late_rewards(&mut Simulator::new(game).ok()?);
    let removed_counts = (1..=handler_count).rev().take(MAX_FORK_COUNT);
    removed_counts
        .filter_map(|count| game.fork_without_handlers(&BONUS_EVENTS, count).ok())
        .find_map(|fork| probe.measure_lower_bound(fork, late_rewards.as_deref()))
        .or_else(|| extract_growing_term(&profile.line_rewards, late_rewards.as_deref()?))
}

/// Measures the reward of each line count, starting at one line, by dropping pieces on full rows.
struct RewardProbe<'a> {
    profile: &'a RulesProfile,
    action_map: &'a mut ActionMap,
    /// One line of a board diagram.
    full_row: String,
}

impl RewardProbe<'_> {
    /// Returns the initial rewards of `fork`, if they favour large clears, and its rewards exceed neither the actual
    /// initial rewards nor `actual_late_rewards`.
    fn measure_lower_bound(
        &mut self,
        fork: Game,
        actual_late_rewards: Option<&[f64]>,
    ) -> Option<Vec<f64>> {
        let mut simulator = Simulator::from_fork(fork);
        let rewards = self.measure_initial_rewards(&mut simulator)?;
        if !favours_large_clears(&rewards, rewards.len())
            || !is_lower_bound(&rewards, &self.profile.line_rewards, 0.0)
        {
            return None;
        }
        let is_late_lower_bound = actual_late_rewards.is_none_or(|actual| {
            self.measure_late_rewards(&mut simulator)
                .is_none_or(|late| is_lower_bound(&late, actual, self.profile.drop_reward))
        });
        is_late_lower_bound.then_some(rewards)
    }

    /// Returns the rewards for the first piece of a game, or `None` if a script failed.
    fn measure_initial_rewards(&mut self, simulator: &mut Simulator) -> Option<Vec<f64>> {
        let profile = self.profile;
        tabulate_rewards(profile.line_rewards.len(), |row_count| {
            let board = self.full_row.repeat(row_count);
            let result =
                drop_first_piece(simulator, self.action_map, board, 0, &profile.target_stat);
            Some(result?.reward)
        })
    }

    /// Returns the rewards after `LATE_STAGE_CLEAR_COUNT` largest clears, or before the clear that precedes the end of
    /// the game. Returns `None` if a script failed or full rows did not clear.
    fn measure_late_rewards(&mut self, simulator: &mut Simulator) -> Option<Vec<f64>> {
        let max_line_count = self.profile.line_rewards.len();
        simulator.start_test_game(None)?;
        simulator.advance_to_next_piece()?;
        let mut late_stage = None;
        // The last iteration only verifies that a clear at `late_stage` does not end the game.
        for _ in 0..=LATE_STAGE_CLEAR_COUNT {
            let stage = simulator.capture_start()?;
            // The second piece clears nothing, so that no combo accumulates.
            let is_playing = [max_line_count, 0].into_iter().all(|row_count| {
                self.drop_on_rows(simulator, row_count).is_some()
                    && simulator.game.engine().is_falling()
            });
            if !is_playing {
                break;
            }
            late_stage = Some(stage);
        }
        let late_stage = late_stage?;
        tabulate_rewards(max_line_count, |row_count| {
            simulator.restore_start(&late_stage)?;
            self.drop_on_rows(simulator, row_count)
        })
    }

    /// Replaces the stack with `row_count` full rows, drops the active piece, and returns the reward. Returns `None` if a
    /// script failed or the rows did not clear.
    fn drop_on_rows(&mut self, simulator: &mut Simulator, row_count: usize) -> Option<f64> {
        let board = self.full_row.repeat(row_count);
        let expected_lines = simulator.game.engine().lines() + row_count as u64;
        if !simulator.run_guarded(|game| game.load_board(&board))? {
            return None;
        }
        let result = drop_active_piece(simulator, self.action_map, 0, &self.profile.target_stat)?;
        (simulator.game.engine().lines() >= expected_lines).then_some(result.reward)
    }
}

/// Returns `measure_reward` of 1 to `max_line_count` rows, minus that of 0 rows, which is the reward of the drop.
fn tabulate_rewards(
    max_line_count: usize,
    mut measure_reward: impl FnMut(usize) -> Option<f64>,
) -> Option<Vec<f64>> {
    let drop_reward = measure_reward(0)?;
    (1..=max_line_count)
        .map(|row_count| Some(measure_reward(row_count)? - drop_reward))
        .collect()
}

fn is_lower_bound(rewards: &[f64], actual_rewards: &[f64], tolerance: f64) -> bool {
    (rewards.iter().zip(actual_rewards)).all(|(reward, actual)| *reward <= actual + tolerance)
}

/// Returns the term of `initial_rewards` that is proportional to their growth up to `late_rewards`. The remainder is a
/// fixed bonus. Returns `None` unless every reward grows, the term favours large clears, and there is such a bonus.
fn extract_growing_term(initial_rewards: &[f64], late_rewards: &[f64]) -> Option<Vec<f64>> {
    let growth = Vec::from_iter(
        (late_rewards.iter().zip(initial_rewards)).map(|(late, initial)| late - initial),
    );
    if growth
        .iter()
        .chain(initial_rewards)
        .any(|value| *value <= 0.0)
    {
        return None;
    }
    let scale = (initial_rewards.iter().zip(&growth))
        .map(|(initial, increase)| initial / increase)
        .reduce(f64::min)?;
    let term = Vec::from_iter(growth.iter().map(|increase| increase * scale));
    let has_bonus = !is_lower_bound(initial_rewards, &term, MIN_BONUS_FRACTION * term.last()?);
    (has_bonus && favours_large_clears(&term, term.len())).then_some(term)
}
