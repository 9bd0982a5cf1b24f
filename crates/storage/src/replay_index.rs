//! Builds the list of replays that the replay menu shows, and keeps or deletes its entries.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_engine::Rules;
use luamino_replay::{
    FileError, Replay, ReplaySummary, compute_fingerprint, load_with_print_disabled,
};
use luamino_script::OptionValues;

use crate::paths::{
    get_keep_marker_path, get_replay_directory, get_resume_marker_path, is_replay,
    parse_ruleset_name,
};
use crate::user_data::UserData;

/// The metadata that the replay index reads from a file. Other crates implement it for their own replay formats.
pub trait ReplayMetadata: Sized {
    /// Parses the metadata in `bytes` without simulating the game. `path` is used in error messages.
    fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError>;

    /// Returns whether the replay is too short to list. `is_open` returns whether a window is recording to the file.
    fn is_hidden(&self, is_open: impl FnOnce() -> bool) -> bool;
}

impl ReplayMetadata for ReplaySummary {
    fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        let (header, options, last_block) =
            Replay::parse_metadata(bytes).map_err(|message| FileError::new(path, message))?;
        Ok(Self::new(path, &header, options, last_block))
    }

    /// Hides abandoned games. A game that is open in a window is listed once it has placed a piece.
    fn is_hidden(&self, is_open: impl FnOnce() -> bool) -> bool {
        self.is_abandoned() && (self.last_block.placed == 0 || !is_open())
    }
}

/// An entry of the replay index. `S` is the metadata type.
pub struct IndexedReplay<S> {
    pub path: PathBuf,
    pub summary: Result<S, FileError>,
    /// The player has protected the replay from deletion.
    pub is_kept: bool,
    /// The game's index in its leaderboard and the value of its ranking stat, if it has a high score.
    pub rank: Option<(usize, f64)>,
}

/// Caches the rules that replays began with, keyed by script fingerprint and option values.
#[derive(Default)]
pub struct RulesCache(HashMap<(String, OptionValues), Option<Arc<Rules>>>);

impl RulesCache {
    /// Returns the initial rules of the replay at `path` without simulating it, or `None` if it fails to load.
    pub fn get_or_load(&mut self, user_data: &UserData, path: &Path) -> Option<Arc<Rules>> {
        let initial_log = Replay::parse_initial_log(&user_data.read_file(path).ok()?).ok()?;
        let key = (
            compute_fingerprint(&initial_log.scripts),
            initial_log.load_options.options.clone(),
        );
        let load = || {
            Some(
                load_with_print_disabled(&initial_log.scripts, &initial_log.load_options)
                    .ok()?
                    .rules()
                    .clone(),
            )
        };
        self.0.entry(key).or_insert_with(load).clone()
    }
}

impl UserData {
    /// Lists up to `max_count` replays that were not abandoned, plus all kept replays, most recently played first.
    pub fn build_replay_index<S: ReplayMetadata>(&self, max_count: usize) -> Vec<IndexedReplay<S>> {
        let scores = self.load_leaderboards().unwrap_or_default();
        let mut ranks = HashMap::new();
        for (rank_index, score) in scores
            .entries
            .iter()
            .flat_map(|leaderboard| leaderboard.scores.iter().enumerate())
        {
            ranks.insert(
                self.get_replay_path(score),
                (rank_index, score.value.as_f64().unwrap_or(0.0)),
            );
        }
        let storage = self.storage();
        let files = storage.list_files(&get_replay_directory(storage));
        let existing_paths: HashSet<&PathBuf> = files.iter().collect();
        let mut entries = Vec::new();
        for path in files.iter().filter(|path| is_replay(path)) {
            let is_kept = existing_paths.contains(&get_keep_marker_path(path));
            if entries.len() >= max_count && !is_kept {
                continue;
            }
            let summary = self
                .read_file(path)
                .and_then(|bytes| S::from_bytes(path, &bytes));
            let is_hidden = summary
                .as_ref()
                .is_ok_and(|summary| summary.is_hidden(|| storage.is_file_locked(path)));
            if is_kept || !is_hidden {
                entries.push(IndexedReplay {
                    path: path.clone(),
                    summary,
                    is_kept,
                    rank: ranks.get(path).copied(),
                });
            }
        }
        entries
    }

    /// Lists the last game of each ruleset, most recently played first. Reads one file per ruleset.
    pub fn list_last_games(&self) -> impl Iterator<Item = ReplaySummary> {
        let mut seen_rulesets = HashSet::new();
        let files = self.list_replay_paths().into_iter();
        files
            .filter(move |path| {
                parse_ruleset_name(path).is_some_and(|ruleset| seen_rulesets.insert(ruleset))
            })
            .filter_map(|path| self.read_summary(&path).ok())
    }

    /// Creates or removes the keep marker of `replay`. A kept replay is always listed, and cannot be deleted.
    pub fn set_replay_kept(&self, replay: &Path, is_kept: bool) -> Result<(), FileError> {
        let marker_path = get_keep_marker_path(replay);
        let result = match (is_kept, self.exists(&marker_path)) {
            (true, false) => self.storage().replace(&marker_path, &[]),
            (false, true) => self.storage().remove(&marker_path),
            _ => Ok(()),
        };
        result.map_err(|error| FileError::new(&marker_path, error))
    }

    /// Returns whether any window holds the lock on `replay`, as it does while recording and just after the game ends.
    pub fn is_replay_open(&self, replay: &Path) -> bool {
        self.storage().is_file_locked(replay)
    }

    /// Deletes `replay`, unless it is kept or open in a window. The game's high score, if any, is not removed.
    pub fn delete_replay(&self, replay: &Path) -> Result<(), FileError> {
        self.wait_for_writes();
        if self.exists(&get_keep_marker_path(replay)) {
            return Err(FileError::new(replay, "this replay is kept"));
        }
        // The lock stops another window from resuming the game meanwhile. Locking can fail on a full disk.
        let lock = self.storage().try_lock_file(replay);
        if lock.is_err() && self.is_replay_open(replay) {
            return Err(FileError::new(replay, "this game is open in a window"));
        }
        // Most replays have no marker.
        let _ = self.storage().remove(&get_resume_marker_path(replay));
        match self.storage().remove(replay) {
            Err(error) if self.exists(replay) => Err(FileError::new(replay, error)),
            _ => Ok(()),
        }
    }
}
