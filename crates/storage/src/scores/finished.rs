//! The data of a finished game that its leaderboard needs, in a form that can be sent to the background writer.

use std::path::Path;
use std::sync::Arc;

use luamino_engine::{Outcome, PanelStyle, Rules, Stat};
use luamino_script::{Data, Game, ScriptBundle};
use serde_json::Number;

use super::key::{
    compute_game_key, compute_leaderboard_key, format_declared_version, get_stat_key,
    list_ranked_options,
};
use super::leaderboard::{Leaderboard, LeaderboardOption, LeaderboardTieBreak, Score};

pub(crate) struct FinishedGame {
    pub(super) scripts: Arc<ScriptBundle>,
    rules: Arc<Rules>,
    version: Option<String>,
    /// The game's score, or `None` if the game does not rank.
    pub(super) score: Option<Score>,
}

impl FinishedGame {
    pub(crate) fn new(game: &Game, is_practice: bool, replay: &Path, finished_at: u64) -> Self {
        let rank = &game.rules().rank;
        let value = to_json_number(&game.get_stat(&rank.by));
        let tie_break_values = rank
            .tie_breaks
            .iter()
            .filter_map(|tie_break| match &tie_break.by {
                Stat::State(key) => {
                    Some((key.clone(), to_json_number(&game.get_stat(&tie_break.by))?))
                }
                _ => None,
            });
        let engine = game.engine();
        let won = engine.outcome() == Some(Outcome::Won);
        let is_ranked = !is_practice && (won || !rank.won_only);
        let replay = replay.file_name().unwrap_or_default().to_string_lossy();
        let result_stats = game.result_stats();
        let splits = game.rules().splits.iter().flat_map(|splits| {
            let ticks = result_stats.splits.iter().enumerate();
            ticks.map(|(index, tick)| (splits.threshold(index), *tick))
        });
        let score = value.filter(|_| is_ranked).map(|value| Score {
            value,
            state: tie_break_values.collect(),
            score: engine.score,
            lines: engine.lines(),
            placed: engine.placed_count(),
            tick: engine.ticks(),
            splits: splits.collect(),
            won,
            finished_at,
            replay_file_name: replay.into(),
        });
        Self {
            scripts: game.bundle().clone(),
            rules: game.rules().clone(),
            version: format_declared_version(game),
            score,
        }
    }

    /// Returns whether `first` and `second` would rank in the same leaderboard.
    pub(crate) fn share_leaderboard(first: &Game, second: &Game) -> bool {
        compute_game_key(first) == compute_game_key(second)
    }

    /// Creates the game's leaderboard, with no scores. Call it in a background job: computing the key reads every script.
    pub(super) fn create_empty_leaderboard(&self) -> Leaderboard {
        let rank = &self.rules.rank;
        let stat_key = get_stat_key(&rank.by);
        let panel_entry = self.rules.find_panel_entry(&rank.by);
        let options = list_ranked_options(&self.rules);
        let leaderboard_options = options.iter().map(|option| LeaderboardOption {
            name: option.name.clone(),
            label: option.label.clone(),
            value: option.value.to_string(),
        });
        let tie_breaks = rank.tie_breaks.iter().map(|tie_break| LeaderboardTieBreak {
            stat_key: get_stat_key(&tie_break.by).into(),
            lowest_first: tie_break.lowest_first,
        });
        Leaderboard {
            ruleset: self.scripts.main.module_name(),
            name: self.rules.name.clone(),
            key: compute_leaderboard_key(&self.scripts, self.version.as_deref(), &options),
            options: leaderboard_options.collect(),
            keyed_by_text: false,
            stat_key: stat_key.into(),
            label: panel_entry.map_or(stat_key, |entry| &entry.label).into(),
            lowest_first: rank.lowest_first,
            is_time: match panel_entry {
                Some(entry) => entry.style == PanelStyle::Time,
                None => rank.by == Stat::Tick,
            },
            tie_breaks: tie_breaks.collect(),
            scores: Vec::new(),
        }
    }
}

fn to_json_number(data: &Data) -> Option<Number> {
    match data {
        Data::Integer(number) => Some((*number).into()),
        Data::Float(number) if number.0 == number.0 as i64 as f64 => Some((number.0 as i64).into()),
        other => Number::from_f64(other.as_number()?),
    }
}
