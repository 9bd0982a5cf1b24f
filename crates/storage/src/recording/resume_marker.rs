//! Marks games that were open at the same time as another game of their ruleset.
//!
//! A later game normally supersedes an unfinished one. A game in another window does not show
//! that the player abandoned this one, so a marked game is offered until it ends or is retried.

use std::path::Path;

use crate::paths::{get_replay_directory, get_resume_marker_path, parse_ruleset_name};
use crate::storage::Storage;

/// Marks `replay` and the other open games of its ruleset, if there are any.
pub(super) fn mark_concurrent_games(storage: &dyn Storage, replay: &Path) {
    let mut others = storage.list_locked_replays(&get_replay_directory(storage));
    others
        .retain(|other| other != replay && parse_ruleset_name(other) == parse_ruleset_name(replay));
    for other in &others {
        set_resume_marker(storage, other, true);
    }
    if !others.is_empty() {
        set_resume_marker(storage, replay, true);
    }
}

/// Creates or removes the marker. Errors are ignored: the replay is intact, and its writer reports storage failures.
pub(super) fn set_resume_marker(storage: &dyn Storage, replay: &Path, is_marked: bool) {
    let marker = get_resume_marker_path(replay);
    let _ = if is_marked {
        storage.create(&marker).map(drop)
    } else {
        storage.remove(&marker)
    };
}
