//! The `Storage` implementation for the file system, with its locks, its clock and its background thread.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use luamino_replay::{FileError, MAX_FILE_BYTES};

use crate::atomic_write::write_atomically;
use crate::storage::{IoJob, LockGuard, OpenFile, Storage, create_too_large_error};

const LOCK_DIRECTORY: &str = "locks";
const MAX_LOCK_ATTEMPTS: u32 = 1_000;
const LOCK_RETRY_DELAY: Duration = Duration::from_millis(5);

/// Stores user data in a directory, which is not created until the first write. Jobs run on a background thread.
pub struct DiskStorage {
    data_directory: PathBuf,
    /// The queue of the background thread, which is spawned for the first job.
    job_sender: OnceLock<Sender<IoJob>>,
}

impl DiskStorage {
    pub fn new(data_directory: impl Into<PathBuf>) -> Self {
        Self {
            data_directory: data_directory.into(),
            job_sender: OnceLock::new(),
        }
    }

    /// Reads a game or match replay from any `path`, up to the size limit of the format.
    pub fn read_replay(path: &Path) -> Result<Vec<u8>, FileError> {
        read_bounded(path, MAX_FILE_BYTES).map_err(|error| FileError::new(path, error))
    }

    /// Returns the path of the lock file for `file`. On Windows, locking the replay itself would prevent its playback.
    fn get_lock_path(&self, file: &Path) -> PathBuf {
        let name = file.file_name().unwrap_or_default();
        self.data_directory
            .join(LOCK_DIRECTORY)
            .join(name)
            .with_extension("lock")
    }
}

impl Storage for DiskStorage {
    fn data_directory(&self) -> &Path {
        &self.data_directory
    }

    fn get_unix_time(&self) -> u64 {
        let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
        elapsed.map_or(0, |time| time.as_secs())
    }

    fn generate_unique_id(&self) -> u32 {
        RandomState::new().hash_one(std::process::id()) as u32
    }

    fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        // The path of a script in a zipped ruleset has the zip file as an ancestor.
        match path.ancestors().skip(1).find(|ancestor| ancestor.is_file()) {
            Some(zip) => zip.canonicalize().ok(),
            None => path.canonicalize().ok(),
        }
    }

    fn list_files(&self, directory: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(directory).into_iter().flatten().flatten();
        let to_sort_key = |path: PathBuf| {
            let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(Reverse((file.modified().ok(), path)))
        };
        let mut files: Vec<_> = entries
            .filter_map(|entry| to_sort_key(entry.path()))
            .collect();
        files.sort_unstable();
        files.into_iter().map(|Reverse((_, path))| path).collect()
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        read_bounded(path, limit)
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        create_parent_directory(path)?;
        Ok(Box::new(File::create_new(path)?))
    }

    fn reopen(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(File::options().write(true).open(path)?))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        create_parent_directory(path)?;
        write_atomically(path, bytes)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn try_lock_file(&self, replay: &Path) -> io::Result<LockGuard> {
        let path = self.get_lock_path(replay);
        create_parent_directory(&path)?;
        let lock = File::create(&path)?;
        // A file system without lock support must not prevent recording. If the lock file is gone, its
        // previous holder has just deleted it, and a lock on the deleted file would exclude nobody.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
            return Err(ErrorKind::WouldBlock.into());
        }
        Ok(Box::new(LockFile { path, _lock: lock }))
    }

    fn is_file_locked(&self, replay: &Path) -> bool {
        let lock = File::open(self.get_lock_path(replay));
        lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Lists the lock files, which are far fewer than the replays.
    fn list_locked_replays(&self, directory: &Path) -> Vec<PathBuf> {
        let locks = self.list_files(&self.data_directory.join(LOCK_DIRECTORY));
        locks
            .iter()
            .filter_map(|lock| Some(directory.join(lock.file_name()?).with_extension("replay")))
            .filter(|replay| replay.exists() && self.is_file_locked(replay))
            .collect()
    }

    /// Waits for another window to release the lock, with a timeout in case that process is suspended.
    fn lock_scores_and_progress(&self) -> io::Result<LockGuard> {
        let path = self.get_lock_path(Path::new("scores"));
        create_parent_directory(&path)?;
        let lock = File::create(path)?;
        for _ in 0..MAX_LOCK_ATTEMPTS {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_RETRY_DELAY),
                // A file system without lock support must not prevent saving scores.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Box::new(lock)),
            }
        }
        Err(io::Error::other(
            "timed out: another window keeps the scores locked",
        ))
    }

    fn enqueue_job(&self, job: IoJob) {
        let spawn_worker = || {
            let (job_sender, job_receiver) = channel::<IoJob>();
            std::thread::spawn(move || job_receiver.iter().for_each(|job| job()));
            job_sender
        };
        let _ = self.job_sender.get_or_init(spawn_worker).send(job);
    }

    fn wait_for_jobs(&self) {
        let (barrier, barrier_receiver) = channel::<()>();
        self.enqueue_job(Box::new(move || drop(barrier)));
        let _ = barrier_receiver.recv();
    }
}

impl OpenFile for File {
    fn write_at(&mut self, offset: usize, bytes: &[u8]) -> io::Result<()> {
        let offset = offset as u64;
        let size = self.metadata()?.len();
        if size < offset {
            return Err(io::Error::other(format!(
                "the file was truncated externally: it has {size} bytes, expected at least {offset}"
            )));
        }
        if size > offset {
            self.set_len(offset)?;
        }
        self.seek(SeekFrom::Start(offset))?;
        self.write_all(bytes)
    }

    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }
}

/// A locked file that is deleted on drop. The operating system releases the lock if the process dies.
struct LockFile {
    path: PathBuf,
    _lock: File,
}

impl Drop for LockFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn create_parent_directory(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn read_bounded(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > limit as u64 {
        return Err(create_too_large_error(limit));
    }
    // The metadata of a pipe or a device has no size, so the read is limited too.
    let mut bytes = Vec::new();
    if file.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(create_too_large_error(limit));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replace_succeeds_while_file_is_open_for_reading() {
        let data_directory = tempfile::tempdir().unwrap();
        let path = data_directory.path().join("scores.json");
        fs::write(&path, "old").unwrap();
        let _reader = File::open(&path).unwrap();
        DiskStorage::new(data_directory.path())
            .replace(&path, b"new")
            .unwrap();
        assert_eq!(fs::read(path).unwrap(), b"new");
    }

    #[test]
    fn failed_replace_leaves_no_temp_file() {
        let data_directory = tempfile::tempdir().unwrap();
        let path = data_directory.path().join("scores.json");
        fs::create_dir_all(path.join("inner")).unwrap();
        assert!(
            DiskStorage::new(data_directory.path())
                .replace(&path, b"new")
                .is_err()
        );
        assert_eq!(fs::read_dir(data_directory.path()).unwrap().count(), 1);
    }
}
