//! Persists `game.save` between games. Each ruleset has one file, into which only a game's changes are merged.

mod diff;
mod format;
mod location;
mod lock;
mod migration;
mod store;

pub(crate) use diff::{SaveDiff, SaveTracker};
pub use format::decode_progress;
pub(crate) use location::ModLocation;
pub(crate) use lock::{ProgressLock, ProgressLocks};
pub(crate) use migration::ResolvedMod;
pub(crate) use store::ProgressStore;
