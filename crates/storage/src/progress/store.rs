//! Reads and writes progress files. Each is updated under a lock and replaced atomically.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use luamino_replay::{FileError, MAX_FILE_BYTES};
use luamino_script::Data;

use super::diff::SaveDiff;
use super::format::{decode_progress, encode_progress};
use crate::storage::Storage;

/// Merges diffs into progress files. Its methods append warnings for the player to `messages`.
#[derive(Default)]
pub(crate) struct ProgressStore {
    /// The diffs that are not yet written, by file. Reads include them, and the next write retries them.
    pending_diffs: BTreeMap<PathBuf, Vec<SaveDiff>>,
}

impl ProgressStore {
    pub(crate) fn read(
        &self,
        storage: &dyn Storage,
        path: &Path,
        messages: &mut Vec<String>,
    ) -> Data {
        let stored = load_progress_file(storage, path).unwrap_or_else(|error| {
            let error = FileError::new(path, error);
            messages.push(format!("This game starts with no progress. {error}"));
            Data::Nil
        });
        if !self.pending_diffs.contains_key(path) {
            return stored;
        }
        // Encoding and decoding duplicates shared tables, as storing the value in a replay header will.
        let file = encode_progress(&self.apply_pending_diffs(path, stored.clone()));
        file.and_then(|file| decode_progress(&file))
            .unwrap_or(stored)
    }

    pub(crate) fn store_diff(
        &mut self,
        storage: &dyn Storage,
        path: &Path,
        diff: SaveDiff,
        messages: &mut Vec<String>,
    ) {
        let pending = self.pending_diffs.entry(path.into()).or_default();
        let has_failed_before = !pending.is_empty();
        let unmerged = match pending.last_mut() {
            Some(last_diff) => last_diff.try_merge(diff),
            None => Some(diff),
        };
        pending.extend(unmerged);
        if !storage.has_write_lock() {
            return;
        }
        match self.write(storage, path, messages) {
            Ok(()) => drop(self.pending_diffs.remove(path)),
            Err(_) if has_failed_before => {}
            Err(error) => {
                let error = FileError::new(path, error);
                messages.push(format!("The progress is not saved. {error}"));
            }
        }
    }

    /// Resets progress by renaming the file to `.old`, so that an accidental reset can be reverted.
    pub(crate) fn reset(&mut self, storage: &dyn Storage, path: &Path, messages: &mut Vec<String>) {
        self.pending_diffs.remove(path);
        let result = storage
            .lock_scores_and_progress()
            .and_then(|_lock| storage.rename(path, &path.with_extension("old")));
        if let Err(error) = result
            && error.kind() != ErrorKind::NotFound
        {
            let error = FileError::new(path, error);
            messages.push(format!("The progress is not reset. {error}"));
        }
    }

    pub(crate) fn retry_pending_writes(
        &mut self,
        storage: &dyn Storage,
        messages: &mut Vec<String>,
    ) {
        for path in Vec::from_iter(self.pending_diffs.keys().cloned()) {
            if self.write(storage, &path, messages).is_ok() {
                self.pending_diffs.remove(&path);
            }
        }
    }

    fn apply_pending_diffs(&self, path: &Path, stored: Data) -> Data {
        let diffs = self.pending_diffs.get(path).into_iter().flatten();
        diffs.fold(stored, |save, diff| diff.apply_to(&save))
    }

    fn write(
        &self,
        storage: &dyn Storage,
        path: &Path,
        messages: &mut Vec<String>,
    ) -> io::Result<()> {
        let _lock = storage.lock_scores_and_progress()?;
        let stored = match load_progress_file(storage, path) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                let backup_path =
                    path.with_extension(format!("damaged-{:08x}", storage.generate_unique_id()));
                storage.rename(path, &backup_path)?;
                let notice = FileError::new(&backup_path, "the damaged progress is set aside here");
                messages.push(notice.to_string());
                Data::Nil
            }
            stored => stored?,
        };
        let mut merged = stored.clone();
        let mut has_conflict = false;
        for diff in self.pending_diffs.get(path).into_iter().flatten() {
            has_conflict |= diff.conflicts_with(&merged);
            merged = diff.apply_to(&merged);
        }
        let bytes = encode_progress(&merged)?;
        if has_conflict {
            let backup =
                path.with_extension(format!("conflict-{:08x}", storage.generate_unique_id()));
            storage.replace(&backup, &encode_progress(&stored)?)?;
            let notice = FileError::new(&backup, "the previous progress is backed up here");
            messages.push(format!(
                "This game overwrote progress that another game made. {notice}"
            ));
        }
        storage.replace(path, &bytes)
    }
}

fn load_progress_file(storage: &dyn Storage, path: &Path) -> io::Result<Data> {
    match storage.read(path, MAX_FILE_BYTES) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Data::Nil)
        }
        file => decode_progress(&file?),
    }
}
