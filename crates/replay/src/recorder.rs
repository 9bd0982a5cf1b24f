//! The interface through which a session is saved during play, so that this crate does not depend on any storage.

use std::any::Any;
use std::path::Path;

use luamino_script::{Input, ScriptError};

use crate::timeline::Timeline;

/// Observes the timeline of a [`Session`](crate::Session), and saves it.
pub trait SessionRecorder: Any + Send {
    /// Returns the path of the replay file.
    fn path(&self) -> &Path;

    /// Returns whether the game has had the player input that creates its replay file.
    fn has_input(&self) -> bool;

    /// Acquires the progress lock if the ruleset is known to have progress. Returns false if another window holds it.
    fn try_lock_progress(&mut self, timeline: &Timeline) -> bool;

    /// Handles a player input that is not passed to [`Self::record_input`], such as an undo.
    fn handle_player_input(&mut self, timeline: &Timeline);

    /// Writes a block if one is due after `input`. Fails if the snapshot for it finds `game.state` to be invalid.
    fn record_input(&mut self, timeline: &mut Timeline, input: Input) -> Result<(), ScriptError>;

    /// Writes all input of `timeline`, which must just have been committed, whether or not a block is due.
    fn flush(&mut self, timeline: &Timeline);
}
