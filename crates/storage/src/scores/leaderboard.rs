//! A leaderboard: the high scores of one set of rules. The serialised names are the keys of `scores.json`.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use luamino_engine::Stat;
use luamino_replay::format_ticks;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use crate::date::format_timestamp;
use crate::paths::get_replay_directory;
use crate::storage::Storage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leaderboard {
    /// The ruleset's name as given on the command line, such as `sprint`.
    #[serde(rename = "ruleset")]
    pub ruleset: String,
    /// The value of `rules.name`.
    #[serde(rename = "name")]
    pub name: String,
    /// The hash that identifies the rules. To distinguish leaderboards for the user, see [`Self::format_distinct_date`].
    #[serde(rename = "scripts")]
    pub key: String,
    /// The ranked options that differ from their defaults, sorted by name.
    #[serde(rename = "options", default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<LeaderboardOption>,
    /// `key` is still a version 1 hash of the scripts' exact text, because no scripts with that hash have been seen.
    #[serde(
        rename = "keyed_by_text",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub(super) keyed_by_text: bool,
    /// The key of the stat that games are ranked by.
    #[serde(rename = "by")]
    pub stat_key: String,
    /// The label of the ranking stat in the ruleset's panel.
    #[serde(rename = "label")]
    pub label: String,
    #[serde(rename = "lowest_first")]
    pub lowest_first: bool,
    /// The ranking stat is a duration in ticks.
    #[serde(rename = "is_time")]
    pub is_time: bool,
    /// The stats that break ties, in order of priority.
    #[serde(rename = "tie_breaks", default, skip_serializing_if = "Vec::is_empty")]
    pub tie_breaks: Vec<LeaderboardTieBreak>,
    /// All ranked games, best first. Of equal games, the earlier comes first.
    #[serde(rename = "scores")]
    pub scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeaderboardOption {
    #[serde(rename = "name")]
    pub name: String,
    #[serde(rename = "label")]
    pub label: String,
    /// The value in the syntax of `--set`.
    #[serde(rename = "value")]
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeaderboardTieBreak {
    #[serde(rename = "by")]
    pub stat_key: String,
    #[serde(rename = "lowest_first")]
    pub lowest_first: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The value of the ranking stat; see [`Leaderboard::format_value`].
    #[serde(rename = "value")]
    pub value: Number,
    /// The values of `game.state` that break ties.
    #[serde(rename = "state", default, skip_serializing_if = "BTreeMap::is_empty")]
    pub state: BTreeMap<String, Number>,
    #[serde(rename = "score")]
    pub score: i64,
    #[serde(rename = "lines")]
    pub lines: u64,
    #[serde(rename = "placed")]
    pub placed: u64,
    #[serde(rename = "tick")]
    pub tick: u64,
    /// Each milestone of `rules.splits` that the game reached, with the tick at which it did.
    #[serde(rename = "splits", default, skip_serializing_if = "Vec::is_empty")]
    pub splits: Vec<(u64, u64)>,
    #[serde(rename = "won")]
    pub won: bool,
    /// The time at which the game ended, in Unix seconds.
    #[serde(rename = "finished")]
    pub finished_at: u64,
    /// The file name of the game's replay; see [`crate::UserData::get_replay_path`].
    #[serde(rename = "replay")]
    pub replay_file_name: String,
}

impl Score {
    /// Returns the tick at which `stat` reached `milestone`. For a score without recorded splits, the tick is
    /// interpolated linearly.
    pub fn find_split_tick(&self, stat: &Stat, milestone: u64) -> Option<u64> {
        if !self.splits.is_empty() {
            return Some(
                self.splits
                    .iter()
                    .find(|(split_milestone, _)| *split_milestone == milestone)?
                    .1,
            );
        }
        let total = match stat {
            Stat::Lines => self.lines,
            Stat::Placed => self.placed,
            _ => return None,
        };
        self.tick
            .checked_mul(milestone)?
            .checked_div(total)
            .filter(|_| milestone <= total)
    }

    fn get_stat(&self, key: &str) -> Option<Number> {
        match Stat::from_name(key) {
            Stat::Score => Some(self.score.into()),
            Stat::Lines => Some(self.lines.into()),
            Stat::Placed => Some(self.placed.into()),
            Stat::Tick => Some(self.tick.into()),
            Stat::State(key) => self.state.get(&key).cloned(),
        }
    }

    pub(crate) fn get_replay_path(&self, storage: &dyn Storage) -> PathBuf {
        let name = Path::new(&self.replay_file_name).file_name();
        get_replay_directory(storage).join(name.unwrap_or_default())
    }
}

impl Leaderboard {
    /// Returns the name followed by any non-default options, such as `Sprint (Lines 20)`.
    pub fn format_title(&self) -> String {
        let format_option =
            |option: &LeaderboardOption| format!("{} {}", option.label, option.value);
        let options: Vec<String> = self.options.iter().map(format_option).collect();
        if options.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, options.join(", "))
        }
    }

    /// Formats the ranking stat of `score`: `12400`, or `1:23.45` for a time.
    pub fn format_value(&self, score: &Score) -> String {
        match score.value.as_f64() {
            Some(ticks) if self.is_time && ticks >= 0.0 => format_ticks(ticks as u64),
            _ => score.value.to_string(),
        }
    }

    /// Returns the time at which the most recent game ended, in Unix seconds.
    pub fn last_played_at(&self) -> u64 {
        let times = self.scores.iter().map(|score| score.finished_at);
        times.max().unwrap_or(0)
    }

    /// Formats the UTC date of the most recent game, with as much of the time as distinguishes this leaderboard
    /// from those of `leaderboards` that have the same title.
    pub fn format_distinct_date<'a>(
        &self,
        leaderboards: impl IntoIterator<Item = &'a Self>,
    ) -> String {
        const DAY: usize = "2026-03-14".len();
        const MINUTE: usize = "2026-03-14 09:26".len();
        const SECOND: usize = "2026-03-14 09:26:53".len();
        let format_time =
            |leaderboard: &Self| format_timestamp(leaderboard.last_played_at()).replace('T', " ");
        let has_same_title =
            |other: &&Self| other.format_title() == self.format_title() && other.key != self.key;
        let other_times = Vec::from_iter(
            leaderboards
                .into_iter()
                .filter(has_same_title)
                .map(format_time),
        );
        let own_time = format_time(self);
        let is_distinct = |length: &usize| {
            other_times
                .iter()
                .all(|time| time[..*length] != own_time[..*length])
        };
        let length = [DAY, MINUTE].into_iter().find(is_distinct);
        own_time[..length.unwrap_or(SECOND)].into()
    }

    /// Inserts `score` after all better or equal scores, and returns its index.
    pub(super) fn insert_score(&mut self, score: &Score) -> usize {
        // A game whose replay was truncated after it had ranked can be resumed and end a second time.
        self.scores
            .retain(|other| other.replay_file_name != score.replay_file_name);
        let is_ahead = |other: &&Score| self.compare_scores(other, score).is_le();
        let rank_index = self.scores.iter().take_while(is_ahead).count();
        self.scores.insert(rank_index, score.clone());
        rank_index
    }

    pub(super) fn merge(&mut self, mut scores: Vec<Score>) {
        scores.append(&mut self.scores);
        scores.sort_by(|a, b| {
            self.compare_scores(a, b)
                .then(a.finished_at.cmp(&b.finished_at))
        });
        self.scores = scores;
    }

    /// Compares two scores. The better score is the lesser.
    fn compare_scores(&self, a: &Score, b: &Score) -> Ordering {
        let break_tie = |tie_break: &LeaderboardTieBreak| match (
            a.get_stat(&tie_break.stat_key),
            b.get_stat(&tie_break.stat_key),
        ) {
            (Some(a), Some(b)) => compare_values(&a, &b, tie_break.lowest_first),
            (a, b) => a.is_none().cmp(&b.is_none()),
        };
        let primary_order = compare_values(&a.value, &b.value, self.lowest_first);
        let tie_breaks = self.tie_breaks.iter();
        tie_breaks.fold(primary_order, |order, tie_break| {
            order.then_with(|| break_tie(tie_break))
        })
    }
}

fn compare_values(a: &Number, b: &Number, lowest_first: bool) -> Ordering {
    // Integers that round to the same float are compared exactly.
    let key = |number: &Number| (number.as_f64(), number.as_i64().unwrap_or(0));
    let ascending = key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal);
    if lowest_first {
        ascending
    } else {
        ascending.reverse()
    }
}
