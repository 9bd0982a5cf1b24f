//! Reads and writes `scores.json`. It is updated under a lock and replaced atomically, so a reader needs no lock.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use luamino_replay::{FileError, MAX_FILE_BYTES, Replay};
use serde::{Deserialize, Serialize};

use super::leaderboard::Leaderboard;
use super::leaderboards::Leaderboards;
use crate::storage::Storage;

const VERSION: u64 = 2;
const MAX_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
struct StoredScores<Tables> {
    #[serde(rename = "version")]
    version: u64,
    #[serde(rename = "tables")]
    tables: Tables,
}

#[derive(Deserialize)]
struct VersionOnly {
    #[serde(rename = "version")]
    version: u64,
}

#[derive(Default)]
pub(super) struct LoadedScores {
    pub scores: Leaderboards,
    /// At least one leaderboard got a new key on loading, so the file should be rewritten.
    pub is_migrated: bool,
}

pub(super) fn get_scores_path(storage: &dyn Storage) -> PathBuf {
    storage.data_directory().join("scores.json")
}

pub(crate) fn read_scores(storage: &dyn Storage) -> Result<Leaderboards, FileError> {
    let path = get_scores_path(storage);
    match load_scores_file(storage) {
        Ok(loaded) => Ok(loaded.scores),
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            let message = format!("{error}; the next high score will set the file aside");
            Err(FileError::new(&path, message))
        }
        Err(error) => Err(FileError::new(&path, error)),
    }
}

/// Loads the file, and migrates version 1 keys in memory. A corrupt file gives an error of kind `InvalidData`.
pub(super) fn load_scores_file(storage: &dyn Storage) -> io::Result<LoadedScores> {
    let bytes = match storage.read(&get_scores_path(storage), MAX_BYTES) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(LoadedScores::default());
        }
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            return Err(create_corruption_error(error));
        }
        bytes => bytes?,
    };
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let VersionOnly { version } = serde_json::from_slice(json).map_err(create_corruption_error)?;
    if version > VERSION {
        return Err(io::Error::other(format!(
            "these scores are from a newer version of luamino: their format is {version}, and this one reads up to {VERSION}"
        )));
    }
    let stored: StoredScores<Vec<Leaderboard>> =
        serde_json::from_slice(json).map_err(create_corruption_error)?;
    let mut scores = Leaderboards {
        entries: stored.tables,
    };
    if version < 2 {
        for leaderboard in &mut scores.entries {
            leaderboard.keyed_by_text = true;
        }
    }
    let is_migrated = migrate_by_replays(storage, &mut scores);
    Ok(LoadedScores {
        scores,
        is_migrated,
    })
}

/// Rekeys version 1 leaderboards using the scripts stored in their replays. Returns whether any was rekeyed.
fn migrate_by_replays(storage: &dyn Storage, scores: &mut Leaderboards) -> bool {
    let unmigrated = scores
        .entries
        .iter()
        .filter(|leaderboard| leaderboard.keyed_by_text);
    let unmigrated: Vec<Leaderboard> = unmigrated.cloned().collect();
    let mut is_migrated = false;
    for leaderboard in unmigrated {
        for score in &leaderboard.scores {
            if let Ok(file) = storage.read(&score.get_replay_path(storage), MAX_FILE_BYTES)
                && let Ok(initial_log) = Replay::parse_initial_log(&file)
                && scores.rekey(&initial_log.scripts)
            {
                is_migrated = true;
                break;
            }
        }
    }
    is_migrated
}

pub(super) fn write_scores_file(storage: &dyn Storage, scores: &Leaderboards) -> io::Result<()> {
    let stored = StoredScores {
        version: VERSION,
        tables: &scores.entries,
    };
    storage.replace(
        &get_scores_path(storage),
        &serde_json::to_vec_pretty(&stored)?,
    )
}

/// Renames the file to `scores.damaged-N.json`, and returns that name.
pub(super) fn back_up_corrupt_file(storage: &dyn Storage) -> io::Result<String> {
    let existing_paths = storage.list_files(storage.data_directory());
    let mut names = (1u64..).map(|number| format!("scores.damaged-{number}.json"));
    let backup_name = names.find(|name| !existing_paths.iter().any(|path| path.ends_with(name)));
    let backup_name = backup_name.unwrap_or_default();
    storage.rename(
        &get_scores_path(storage),
        &storage.data_directory().join(&backup_name),
    )?;
    Ok(backup_name)
}

fn create_corruption_error(reason: impl Display) -> io::Error {
    let message = format!("the scores are damaged ({reason})");
    io::Error::new(ErrorKind::InvalidData, message)
}
