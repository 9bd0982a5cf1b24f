//! One tab's storage for replays, scores and progress. It uses ordinary files, but the page implements its locks.
//!
//! I/O jobs are queued until the page holds the cross-tab write lock and has fetched the other tabs' changes, so that
//! two tabs that each add a score do not overwrite each other's.

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use luamino_storage::{DiskStorage, IoJob, LockGuard, OpenFile, Storage};

pub(crate) struct TabStorage {
    files: DiskStorage,
    coordinator: WriteCoordinator,
}

/// The queued I/O jobs and the replay locks, which the page coordinates with other tabs. Clones share the state.
#[derive(Clone, Default)]
pub(crate) struct WriteCoordinator(Arc<Mutex<CoordinatorState>>);

#[derive(Default)]
struct CoordinatorState {
    jobs: VecDeque<IoJob>,
    has_write_lock: bool,
    locked_by_this_tab: BTreeSet<PathBuf>,
    locked_by_other_tabs: Vec<PathBuf>,
}

impl WriteCoordinator {
    fn lock_state(&self) -> MutexGuard<'_, CoordinatorState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn has_pending_jobs(&self) -> bool {
        !self.lock_state().jobs.is_empty()
    }

    /// Runs the queued jobs with permission to write scores and progress. The page must hold the cross-tab write lock.
    pub(crate) fn run_jobs_with_write_lock(&self) {
        self.lock_state().has_write_lock = true;
        self.run_pending_jobs();
        self.lock_state().has_write_lock = false;
    }

    /// Runs the jobs that are queued now. Any jobs that they enqueue are left for the next call.
    pub(crate) fn run_pending_jobs(&self) {
        let job_count = self.lock_state().jobs.len();
        let jobs = std::iter::from_fn(|| self.lock_state().jobs.pop_front());
        jobs.take(job_count).for_each(|job| job());
    }

    pub(crate) fn list_locked_replays(&self) -> Vec<PathBuf> {
        self.lock_state()
            .locked_by_this_tab
            .iter()
            .cloned()
            .collect()
    }

    pub(crate) fn set_locked_by_other_tabs(&self, replays: Vec<PathBuf>) {
        self.lock_state().locked_by_other_tabs = replays;
    }
}

impl TabStorage {
    pub(crate) fn new(data_directory: &Path, coordinator: WriteCoordinator) -> Self {
        Self {
            files: DiskStorage::new(data_directory),
            coordinator,
        }
    }
}

impl Storage for TabStorage {
    fn data_directory(&self) -> &Path {
        self.files.data_directory()
    }

    fn get_unix_time(&self) -> u64 {
        self.files.get_unix_time()
    }

    fn generate_unique_id(&self) -> u32 {
        self.files.generate_unique_id()
    }

    fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        self.files.canonicalize(path)
    }

    fn list_files(&self, directory: &Path) -> Vec<PathBuf> {
        self.files.list_files(directory)
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.files.read(path, limit)
    }

    fn create(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        self.files.create(path)
    }

    fn reopen(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        self.files.reopen(path)
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.files.replace(path, bytes)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.files.rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.files.remove(path)
    }

    fn try_lock_file(&self, replay: &Path) -> io::Result<LockGuard> {
        if self.is_file_locked(replay) {
            return Err(ErrorKind::WouldBlock.into());
        }
        self.coordinator
            .lock_state()
            .locked_by_this_tab
            .insert(replay.into());
        Ok(Box::new(ReplayLockGuard(
            self.coordinator.clone(),
            replay.into(),
        )))
    }

    fn is_file_locked(&self, replay: &Path) -> bool {
        let state = self.coordinator.lock_state();
        let mut locked_paths = state
            .locked_by_this_tab
            .iter()
            .chain(&state.locked_by_other_tabs);
        locked_paths.any(|other| other == replay)
    }

    fn has_write_lock(&self) -> bool {
        self.coordinator.lock_state().has_write_lock
    }

    fn enqueue_job(&self, job: IoJob) {
        self.coordinator.lock_state().jobs.push_back(job);
    }

    fn wait_for_jobs(&self) {
        self.coordinator.run_pending_jobs();
    }
}

/// Releases this tab's lock on a replay when it is dropped.
struct ReplayLockGuard(WriteCoordinator, PathBuf);

impl Drop for ReplayLockGuard {
    fn drop(&mut self) {
        self.0.lock_state().locked_by_this_tab.remove(&self.1);
    }
}
