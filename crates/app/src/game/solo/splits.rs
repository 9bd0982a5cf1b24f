//! Compares the current game's split times with the player's personal best.

use std::sync::{Arc, OnceLock};

use luamino_engine::Splits;
use luamino_render::{Gauge, HudStat, Language};
use luamino_replay::format_tick_difference;
use luamino_script::Game;
use luamino_storage::{RankResult, Score, UserData};

#[derive(Default)]
pub(crate) struct SplitComparison {
    /// The game's leaderboard as of its start. It is loaded in the background, so that starting a game never blocks.
    ranking: Option<Arc<OnceLock<RankResult>>>,
}

impl SplitComparison {
    pub(crate) fn from_game(game: &Game, user_data: Option<&UserData>) -> Self {
        let user_data = user_data.filter(|_| game.rules().splits.is_some());
        Self {
            ranking: user_data.map(|user_data| user_data.request_leaderboard(game)),
        }
    }

    pub(crate) fn build_hud_stats(&self, game: &Game, language: Language) -> Vec<HudStat> {
        let rules = game.rules();
        let (Some(splits), Some(best_score)) = (&rules.splits, self.get_best_score()) else {
            return Vec::new();
        };
        let value = best_score.value.as_f64().unwrap_or(0.0);
        let (_, best_text) = language.format_stat(rules, &rules.rank.by, value);
        vec![HudStat {
            label: language.format_text("against_best", best_text),
            gauge: Gauge::Number(
                compute_tick_delta(game, splits, best_score)
                    .map_or_else(|| "–".into(), format_tick_difference),
            ),
        }]
    }

    fn get_best_score(&self) -> Option<&Score> {
        self.ranking.as_ref()?.get()?.leaderboard.scores.first()
    }
}

/// Returns how many ticks `game` is behind `best_score`: the difference at the last split, or the difference already
/// accumulated towards the next split if that is larger. A negative result means that it is ahead.
fn compute_tick_delta(game: &Game, splits: &Splits, best_score: &Score) -> Option<i64> {
    let split_ticks = &game.result_stats().splits;
    let delta_at = |index: usize, tick: u64| {
        Some(tick as i64 - best_score.find_split_tick(&splits.by, splits.threshold(index))? as i64)
    };
    let last_delta = split_ticks
        .last()
        .and_then(|tick| delta_at(split_ticks.len() - 1, *tick));
    let next_delta = delta_at(split_ticks.len(), game.engine().ticks());
    next_delta
        .filter(|next_delta| *next_delta > last_delta.unwrap_or(0))
        .or(last_delta)
}
