//! An in-memory `Storage` for tests, which uses no file, clock or thread.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::storage::{LockGuard, OpenFile, Storage, create_too_large_error};

/// An in-memory storage whose data directory is the empty path. Clones share their files, like windows on one machine.
#[derive(Clone, Default)]
pub struct MemoryStorage(Arc<Mutex<MemoryState>>);

#[derive(Default)]
struct MemoryState {
    /// The path and contents of each file, least recently written first.
    files: Vec<(PathBuf, Vec<u8>)>,
    locked_paths: HashSet<PathBuf>,
    unix_time: u64,
    last_unique_id: u32,
    is_full: bool,
}

impl MemoryState {
    fn remove(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let index = self
            .files
            .iter()
            .position(|(file_path, _)| file_path == path);
        Ok(self.files.remove(index.ok_or(ErrorKind::NotFound)?).1)
    }
}

impl MemoryStorage {
    pub fn put_file(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        let path = path.as_ref();
        let files = &mut self.lock_state().files;
        files.retain(|(file_path, _)| file_path != path);
        files.push((path.into(), bytes.into()));
    }

    pub fn get_file(&self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        let files = &self.lock_state().files;
        let (_, bytes) = files
            .iter()
            .find(|(file_path, _)| file_path == path.as_ref())?;
        Some(bytes.clone())
    }

    /// Lists the paths of all files, most recently written first.
    pub fn list_paths(&self) -> Vec<PathBuf> {
        let files = &self.lock_state().files;
        files
            .iter()
            .rev()
            .map(|(file_path, _)| file_path.clone())
            .collect()
    }

    /// Sets the clock to `seconds` since the Unix epoch. The clock does not advance by itself.
    pub fn set_time(&self, seconds: u64) {
        self.lock_state().unix_time = seconds;
    }

    /// Simulates a full disk: while `is_full` is true, every write through `Storage` fails.
    pub fn set_full(&self, is_full: bool) {
        self.lock_state().is_full = is_full;
    }

    fn lock_state(&self) -> MutexGuard<'_, MemoryState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check_not_full(&self) -> io::Result<()> {
        if self.lock_state().is_full {
            return Err(ErrorKind::StorageFull.into());
        }
        Ok(())
    }
}

impl Storage for MemoryStorage {
    fn data_directory(&self) -> &Path {
        Path::new("")
    }

    fn get_unix_time(&self) -> u64 {
        self.lock_state().unix_time
    }

    fn generate_unique_id(&self) -> u32 {
        let mut state = self.lock_state();
        state.last_unique_id += 1;
        state.last_unique_id
    }

    fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        Some(path.into())
    }

    fn list_files(&self, directory: &Path) -> Vec<PathBuf> {
        let mut paths = self.list_paths();
        paths.retain(|path| path.parent() == Some(directory));
        paths
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.get_file(path).ok_or(ErrorKind::NotFound)?;
        if bytes.len() > limit {
            return Err(create_too_large_error(limit));
        }
        Ok(bytes)
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        if self.get_file(path).is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.replace(path, &[])?;
        self.reopen(path)
    }

    fn reopen(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        self.get_file(path).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(MemoryFile {
            storage: self.clone(),
            path: path.into(),
        }))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.check_not_full()?;
        self.put_file(path, bytes);
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let bytes = self.lock_state().remove(from)?;
        self.put_file(to, bytes);
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.lock_state().remove(path).map(drop)
    }

    fn try_lock_file(&self, replay: &Path) -> io::Result<LockGuard> {
        if !self.lock_state().locked_paths.insert(replay.into()) {
            return Err(ErrorKind::WouldBlock.into());
        }
        Ok(Box::new(MemoryLock {
            storage: self.clone(),
            path: replay.into(),
        }))
    }

    fn is_file_locked(&self, replay: &Path) -> bool {
        self.lock_state().locked_paths.contains(replay)
    }
}

struct MemoryFile {
    storage: MemoryStorage,
    path: PathBuf,
}

impl OpenFile for MemoryFile {
    fn write_at(&mut self, offset: usize, bytes: &[u8]) -> io::Result<()> {
        self.storage.check_not_full()?;
        let mut file = self.storage.lock_state().remove(&self.path)?;
        file.truncate(offset);
        file.extend(bytes);
        self.storage.put_file(&self.path, file);
        Ok(())
    }
}

struct MemoryLock {
    storage: MemoryStorage,
    path: PathBuf,
}

impl Drop for MemoryLock {
    fn drop(&mut self) {
        self.storage.lock_state().locked_paths.remove(&self.path);
    }
}
