//! A lock that lets only one window at a time play a game that changes a ruleset's progress.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::storage::{LockGuard, Storage};

/// The games of one window share the lock, so a retry never releases it. The mutex only makes it `Sync`.
pub(crate) type ProgressLock = Arc<Mutex<Option<LockGuard>>>;

/// The locks that this window holds, by the path of the progress file.
#[derive(Default)]
pub(crate) struct ProgressLocks(Mutex<HashMap<PathBuf, Weak<Mutex<Option<LockGuard>>>>>);

/// Returns the path to lock for `progress_path`. A browser tab ignores other tabs' writes to a path that it has
/// locked, so the progress file itself cannot be used.
fn get_lock_path(progress_path: &Path) -> PathBuf {
    progress_path.with_extension("lock")
}

impl ProgressLocks {
    /// Returns `None` if another window holds the lock.
    pub(crate) fn acquire(
        &self,
        storage: &dyn Storage,
        progress_path: &Path,
    ) -> Option<ProgressLock> {
        let mut held_locks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(previous) = held_locks.remove(progress_path) {
            if let Some(lock) = previous.upgrade() {
                held_locks.insert(progress_path.into(), previous);
                return Some(lock);
            }
            // The background writer may still be releasing this window's own lock.
            storage.wait_for_jobs();
        }
        let guard = match storage.try_lock_file(&get_lock_path(progress_path)) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return None,
            // Locking fails in a read-only data directory. Writing the progress reports that error.
            guard => guard.ok(),
        };
        let lock = Arc::new(Mutex::new(guard));
        held_locks.insert(progress_path.into(), Arc::downgrade(&lock));
        Some(lock)
    }

    /// Returns whether any window holds the lock, this one included.
    pub(crate) fn is_held(storage: &dyn Storage, progress_path: &Path) -> bool {
        storage.is_file_locked(&get_lock_path(progress_path))
    }
}
