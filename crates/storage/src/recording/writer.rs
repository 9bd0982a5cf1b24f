//! Performs all writes to the user data directory as background jobs, so that no frame waits for I/O.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use luamino_replay::{FileError, RulesetId};
use luamino_script::{Data, ScriptBundle, Sources};

use super::replay_file::ReplayFileWriter;
use super::resume_marker::{mark_concurrent_games, set_resume_marker};
use crate::paths::get_progress_path;
use crate::progress::{
    ModLocation, ProgressLock, ProgressLocks, ProgressStore, ResolvedMod, SaveDiff,
};
use crate::scores::{FinishedGame, RankResult, ScoreWriter};
use crate::storage::Storage;

/// Queues writes on a `Storage`. Dropping it blocks until all writes are complete.
pub(crate) struct BackgroundWriter {
    pub storage: Arc<dyn Storage>,
    state: Arc<Mutex<WriterState>>,
    /// Messages for the player. They are outside `state`, so that reading them never waits for a job.
    error_queue: Arc<Mutex<VecDeque<String>>>,
    progress_locks: ProgressLocks,
    /// Caches the migrations, so that a retry neither waits nor searches.
    resolved_mods: Mutex<HashMap<ModLocation, Arc<ResolvedMod>>>,
}

/// The state that jobs operate on.
#[derive(Default)]
struct WriterState {
    open_files: HashMap<PathBuf, ReplayFileWriter>,
    /// The files whose last replacement failed.
    failed_paths: HashSet<PathBuf>,
    score_writer: ScoreWriter,
    progress_store: ProgressStore,
    /// The messages for the player that the current job has produced.
    messages: Vec<String>,
}

impl WriterState {
    /// Writes the scores and progress that are not yet written.
    fn retry_pending_writes(&mut self, storage: &dyn Storage) {
        if storage.has_write_lock() {
            self.score_writer
                .retry_pending_writes(storage, &mut self.messages);
            self.progress_store
                .retry_pending_writes(storage, &mut self.messages);
        }
    }
}

fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl BackgroundWriter {
    pub(crate) fn new(storage: Arc<dyn Storage>) -> Self {
        Self {
            storage,
            state: Arc::default(),
            error_queue: Arc::default(),
            progress_locks: ProgressLocks::default(),
            resolved_mods: Mutex::default(),
        }
    }

    pub(crate) fn take_write_error(&self) -> Option<String> {
        lock_mutex(&self.error_queue).pop_front()
    }

    pub(super) fn push_write_error(&self, message: String) {
        lock_mutex(&self.error_queue).push_back(message);
    }

    pub(super) fn add_replay_file(&self, file_writer: ReplayFileWriter) {
        self.enqueue_job(|state, _| {
            state
                .open_files
                .insert(file_writer.path.clone(), file_writer);
        });
    }

    pub(super) fn write_at(&self, path: &Path, offset: usize, bytes: Vec<u8>) {
        let path = path.to_owned();
        self.enqueue_job(move |state, storage| {
            if let Some(file_writer) = state.open_files.get_mut(&path) {
                let was_open = file_writer.is_open();
                state
                    .messages
                    .extend(file_writer.write_at(storage, offset, &bytes));
                if !was_open && file_writer.is_open() {
                    mark_concurrent_games(storage, &path);
                }
            }
        });
    }

    pub(super) fn close_replay_file(&self, path: &Path) {
        let path = path.to_owned();
        self.enqueue_job(move |state, storage| {
            if let Some(mut file_writer) = state.open_files.remove(&path) {
                state.messages.extend(file_writer.close(storage));
            }
        });
    }

    pub(crate) fn set_resume_marker(&self, replay: &Path, is_marked: bool) {
        let replay = replay.to_owned();
        self.enqueue_job(move |_, storage| set_resume_marker(storage, &replay, is_marked));
    }

    /// Queues an atomic replacement of `path`. Consecutive failures of one file are reported once.
    pub(crate) fn replace_file(&self, path: &Path, bytes: Vec<u8>) {
        let path = path.to_owned();
        self.enqueue_job(move |state, storage| match storage.replace(&path, &bytes) {
            Ok(()) => _ = state.failed_paths.remove(&path),
            Err(error) if state.failed_paths.insert(path.clone()) => {
                let message = format!("this replay cannot be saved: {error}");
                state
                    .messages
                    .push(FileError::new(&path, message).to_string());
            }
            Err(_) => {}
        });
    }

    /// Queues adding `game` to its leaderboard. The returned cell is set once that is done.
    pub(crate) fn submit_score(&self, game: FinishedGame) -> Arc<OnceLock<RankResult>> {
        let rank_result = Arc::new(OnceLock::new());
        let result_cell = rank_result.clone();
        self.enqueue_job(move |state, storage| {
            let _ = result_cell.set(state.score_writer.add_game(
                storage,
                game,
                &mut state.messages,
            ));
        });
        rank_result
    }

    /// Queues migrating version 1 leaderboards, while `scripts` may still have the text that their keys were made from.
    pub(super) fn migrate_scores(&self, scripts: Arc<ScriptBundle>) {
        self.enqueue_job(move |state, storage| state.score_writer.migrate(storage, &scripts));
    }

    /// Returns `None` unless `sources` are a mod's files. The first call for a mod waits for the
    /// pending writes, and migrates its files if they are under another path hash.
    pub(crate) fn resolve_mod(&self, sources: &dyn Sources) -> Option<Arc<ResolvedMod>> {
        let location = ModLocation::find(&*self.storage, sources)?;
        let mut resolved_mods = lock_mutex(&self.resolved_mods);
        let resolved = resolved_mods
            .entry(location)
            .or_insert_with_key(|location| {
                self.storage.wait_for_jobs();
                let mut messages = Vec::new();
                let resolved =
                    ResolvedMod::resolve(&*self.storage, location.clone(), sources, &mut messages);
                lock_mutex(&self.error_queue).extend(messages);
                Arc::new(resolved)
            });
        Some(resolved.clone())
    }

    /// Writes the location record of `ruleset_id`, if that is a mod. Every game tries again after a
    /// failure, which the replay's writer reports.
    pub(super) fn record_location(&self, ruleset_id: &RulesetId) {
        let resolved_mods = lock_mutex(&self.resolved_mods);
        if let Some(resolved) = resolved_mods
            .values()
            .find(|resolved| resolved.ruleset_id == *ruleset_id)
            .cloned()
        {
            self.enqueue_job(move |_, storage| drop(resolved.record_location(storage)));
        }
    }

    /// Loads the progress of `ruleset_id`. Waits for pending jobs first, as they may hold changes.
    pub(crate) fn load_progress(&self, ruleset_id: &RulesetId) -> Data {
        self.storage.wait_for_jobs();
        let path = get_progress_path(&*self.storage, ruleset_id);
        let mut messages = Vec::new();
        let save =
            lock_mutex(&self.state)
                .progress_store
                .read(&*self.storage, &path, &mut messages);
        lock_mutex(&self.error_queue).extend(messages);
        save
    }

    /// Returns `None` if another window holds the lock.
    pub(crate) fn lock_progress(&self, ruleset_id: &RulesetId) -> Option<ProgressLock> {
        let path = get_progress_path(&*self.storage, ruleset_id);
        self.progress_locks.acquire(&*self.storage, &path)
    }

    pub(super) fn is_progress_locked(&self, ruleset_id: &RulesetId) -> bool {
        ProgressLocks::is_held(
            &*self.storage,
            &get_progress_path(&*self.storage, ruleset_id),
        )
    }

    /// Drops `lock` after the pending writes.
    pub(crate) fn unlock_progress(&self, lock: ProgressLock) {
        self.enqueue_job(move |_, _| drop(lock));
    }

    pub(super) fn store_progress_diff(&self, ruleset_id: RulesetId, diff: SaveDiff) {
        self.enqueue_job(move |state, storage| {
            let path = get_progress_path(storage, &ruleset_id);
            state
                .progress_store
                .store_diff(storage, &path, diff, &mut state.messages);
        });
    }

    pub(crate) fn reset_progress(&self, ruleset_id: RulesetId) {
        self.enqueue_job(move |state, storage| {
            let path = get_progress_path(storage, &ruleset_id);
            state
                .progress_store
                .reset(storage, &path, &mut state.messages);
        });
    }

    fn enqueue_job(&self, job: impl FnOnce(&mut WriterState, &dyn Storage) + Send + 'static) {
        enqueue_with_retry(
            self.storage.clone(),
            self.state.clone(),
            self.error_queue.clone(),
            job,
        );
    }
}

/// Queues `job`. If it runs without the storage's write lock, queues a retry of the writes that it had to defer.
fn enqueue_with_retry(
    storage: Arc<dyn Storage>,
    state: Arc<Mutex<WriterState>>,
    error_queue: Arc<Mutex<VecDeque<String>>>,
    job: impl FnOnce(&mut WriterState, &dyn Storage) + Send + 'static,
) {
    storage.clone().enqueue_job(Box::new(move || {
        let mut state_guard = lock_mutex(&state);
        job(&mut state_guard, &*storage);
        lock_mutex(&error_queue).extend(state_guard.messages.drain(..));
        drop(state_guard);
        if !storage.has_write_lock() {
            enqueue_with_retry(
                storage,
                state,
                error_queue,
                WriterState::retry_pending_writes,
            );
        }
    }));
}

impl Drop for BackgroundWriter {
    fn drop(&mut self) {
        self.enqueue_job(WriterState::retry_pending_writes);
        self.storage.wait_for_jobs();
    }
}
