//! High scores: one leaderboard for each distinct set of rules.

mod file;
mod finished;
mod key;
mod leaderboard;
mod leaderboards;
mod merge;
mod migration_v1;
mod writer;

pub(crate) use file::read_scores;
pub(crate) use finished::FinishedGame;
pub(crate) use key::have_same_versions;
pub use leaderboard::{Leaderboard, LeaderboardOption, LeaderboardTieBreak, Score};
pub use leaderboards::{Leaderboards, RankResult};
pub use merge::{merge_scores, parse_scores};
pub(crate) use writer::ScoreWriter;
