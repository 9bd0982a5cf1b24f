//! A game's input log, with checkpoints, undo, seeking and the replay file format. This crate does no I/O.
//!
//! Internal to luamino: this API may change in any release. `docs/formats.md` describes the format.
//!
//! - A [`Session`] is a game in progress. It logs every input, and provides undo, hot reload and recovery from
//!   script errors.
//! - A [`GameReplayPlayer`] plays a replay file back.
//! - A [`SessionRecorder`] observes a session's [`Timeline`], and can save it block by block with a
//!   [`ReplayEncoder`]. `luamino-storage` implements one.
//!
//! ```
//! # use std::path::Path;
//! # use luamino_engine::Handling;
//! # use luamino_replay::{GameReplayPlayer, Session};
//! # use luamino_script::{Input, StartOptions};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let sources = luamino_testkit::builtin_sources("default");
//! let mut session = Session::start(sources, &StartOptions::from_seed(7))?;
//! session.apply(Input::Tick)?;
//!
//! let mut player = GameReplayPlayer::from_bytes(Path::new("game.replay"), &session.export_replay()?)?;
//! while player.step()? { /* draw player.game(), and play player.take_presentation_events() */ }
//! let practice_session = player.take_over(Handling::default())?;
//! assert_eq!(practice_session.game().engine().ticks(), 1);
//! # Ok(()) }
//! ```

mod error;
mod export;
mod format;
mod input_log;
mod recorder;
mod replay_player;
mod resimulate;
mod session;
mod summary;
mod test_export;
mod time;
mod timeline;

pub use error::{FileError, ReplayError};
pub use format::{
    BlockEnd, BlockSummary, MAX_FILE_BYTES, MAX_SAVE_BYTES, Replay, ReplayEncoder, ReplayHeader,
    RulesetId, compute_digest, compute_fingerprint, decompress_scripts, hash_bytes, read_save,
    write_bytes, write_data,
};
pub use input_log::{InputLog, LogEvent, LogPosition, TimedEvent};
pub use recorder::SessionRecorder;
pub use replay_player::GameReplayPlayer;
pub use resimulate::{Resimulation, resimulate};
pub use session::Session;
pub use summary::ReplaySummary;
pub use test_export::TestExportError;
pub use time::{format_tick_difference, format_ticks};
pub use timeline::{Checkpoint, Checkpoints, ReloadResult, Timeline, load_with_print_disabled};
