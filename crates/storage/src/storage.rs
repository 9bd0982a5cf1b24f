//! The platform interface of this crate: files, locks, the date, and a queue of background jobs.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// File I/O that no frame should wait for.
pub type IoJob = Box<dyn FnOnce() + Send>;

/// A lock that is released on drop.
pub type LockGuard = Box<dyn Send>;

/// The platform's user data store. Paths are only keys: an implementation need not have a file system.
pub trait Storage: Send + Sync {
    /// Returns the user data directory.
    fn data_directory(&self) -> &Path;

    /// Returns the current time in seconds since the Unix epoch.
    fn get_unix_time(&self) -> u64;

    /// Returns a number that another call, in any window, is unlikely to return.
    fn generate_unique_id(&self) -> u32;

    /// Returns the canonical form of `path`, or `None` if there is no such file.
    fn canonicalize(&self, path: &Path) -> Option<PathBuf>;

    /// Lists the files in `directory`, most recently written first.
    fn list_files(&self, directory: &Path) -> Vec<PathBuf>;

    /// Reads a whole file. Fails with `FileTooLarge` if it has more than `limit` bytes.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;

    /// Returns false only if there is known to be no file at `path`.
    fn exists(&self, path: &Path) -> bool {
        let result = self.read(path, 0);
        !result.is_err_and(|error| {
            matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        })
    }

    /// Creates an empty file and its parent directory. Fails if the file exists.
    fn create(&self, path: &Path) -> io::Result<Box<dyn OpenFile>>;

    /// Opens an existing file for writing, without modifying it.
    fn reopen(&self, path: &Path) -> io::Result<Box<dyn OpenFile>>;

    /// Atomically replaces a file, creating its parent directory if needed.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    fn remove(&self, path: &Path) -> io::Result<()>;

    /// Locks a replay that is being recorded, or the lock path of a ruleset's progress.
    /// Fails with `WouldBlock` if the path is already locked.
    fn try_lock_file(&self, replay: &Path) -> io::Result<LockGuard>;

    fn is_file_locked(&self, replay: &Path) -> bool;

    /// Lists the replays in `directory` that any window has locked.
    fn list_locked_replays(&self, directory: &Path) -> Vec<PathBuf> {
        let mut replays = self.list_files(directory);
        replays.retain(|replay| self.is_file_locked(replay));
        replays
    }

    /// Stops other windows from changing the scores or any progress. The default, for a single window, does nothing.
    fn lock_scores_and_progress(&self) -> io::Result<LockGuard> {
        Ok(Box::new(()))
    }

    /// Returns whether scores and progress may be written now. A browser tab cannot block on a lock, so a job that
    /// runs without the write lock only buffers its change, and a later job writes it.
    fn has_write_lock(&self) -> bool {
        true
    }

    /// Queues `job`. Jobs run in order. The default, for platforms without threads, runs it immediately.
    fn enqueue_job(&self, job: IoJob) {
        job();
    }

    /// Blocks until all queued jobs have run.
    fn wait_for_jobs(&self) {}
}

pub trait OpenFile: Send {
    /// Truncates the file to `offset` bytes and appends `bytes`. After a failure the file may hold any prefix of
    /// that result, but at least `offset` bytes.
    fn write_at(&mut self, offset: usize, bytes: &[u8]) -> io::Result<()>;

    /// Blocks until the file's contents would survive a power failure.
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn create_too_large_error(limit: usize) -> io::Error {
    let message = format!("too large: the limit is {} MB", limit >> 20);
    io::Error::new(ErrorKind::FileTooLarge, message)
}
