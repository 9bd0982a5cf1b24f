//! The user's replays, high scores and progress, behind a file-system trait.
//!
//! Internal to luamino: this API may change in any release. `docs/formats.md` describes the files.
//!
//! - [`UserData`] holds the player's replays, scores and progress. A session that it
//!   [records](UserData::record) writes them automatically, until the session is dropped.
//! - A [`MatchRecorder`] saves the replay of a match.
//! - [`write_atomically`] is the program's one way to replace a file.
//! - [`Storage`] is the only interface from `UserData` to the platform. [`DiskStorage`] implements it
//!   with files, a clock and a thread.
//!
//! ```
//! # use std::sync::Arc;
//! # use luamino_replay::Session;
//! # use luamino_storage::{MemoryStorage, SessionRanking, UserData};
//! # use luamino_engine::Handling;
//! # use luamino_script::{Input, StartOptions};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let sources = luamino_testkit::builtin_sources("default");
//! let user_data = UserData::new(Arc::new(MemoryStorage::default()));
//! let mut session = Session::start(sources.clone(), &StartOptions::from_seed(7))?;
//! user_data.record(&mut session);
//!
//! // The first player input creates the replay file. A game of a few seconds would count as abandoned.
//! session.apply(Input::Press(0))?;
//! session.apply(Input::Release(0))?;
//! for _frame in 0..2_000 {
//!     session.apply(Input::Tick)?;
//!     if let Some(message) = user_data.take_write_error() { /* show it, and continue */ }
//!     if let Some(result) = session.rank_result() { /* the game is over: show its leaderboard */ }
//! }
//! drop(session);
//!
//! // At the next launch. The file changes only if the resumed game receives input.
//! let unfinished = user_data.find_unfinished_game(&*sources).expect("the game was left unfinished");
//! let resumed = user_data.resume(&unfinished.path, sources, Handling::default())?;
//! assert_eq!(resumed.session.game().engine().ticks(), 2_000);
//!
//! // With a path from `user_data.list_replays()` or `user_data.get_replay_path(score)`:
//! let mut player = user_data.open_replay(&unfinished.path)?;
//! player.seek(player.length() / 2)?;
//! while player.step()? { /* draw player.game(), and play player.take_presentation_events() */ }
//! let mut session = player.take_over(Handling::default())?;
//! user_data.record(&mut session);
//! # Ok(()) }
//! ```

mod atomic_write;
mod date;
mod disk;
mod memory;
mod paths;
mod progress;
mod recording;
mod replay_index;
mod scores;
mod storage;
mod user_data;

pub use atomic_write::{check_writable, write_atomically};
pub use date::format_date;
pub use disk::DiskStorage;
pub use memory::MemoryStorage;
pub use progress::decode_progress;
pub use recording::{MatchRecorder, SessionRanking};
pub use replay_index::{IndexedReplay, ReplayMetadata, RulesCache};
pub use scores::{
    Leaderboard, LeaderboardOption, LeaderboardTieBreak, Leaderboards, RankResult, Score,
    merge_scores, parse_scores,
};
pub use storage::{IoJob, LockGuard, OpenFile, Storage};
pub use user_data::{ResumedGame, UserData};
