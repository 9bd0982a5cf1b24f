//! The hot-reload state of a single-player game or a local match: when to reload, and the result of the last reload.
//!
//! It watches a fixed number of script sources. Each method must be given the same sources, in the same order.

mod debouncer;

use std::time::Duration;

use luamino_replay::ReloadResult;
use luamino_script::{ScriptBundle, ScriptError, Sources};

use debouncer::ReloadDebouncer;

#[derive(Clone)]
pub(crate) struct HotReload {
    /// One debouncer for each of the watched sources.
    debouncers: Vec<ReloadDebouncer>,
    load_error: Option<ScriptError>,
    has_pending_edit: bool,
}

impl HotReload {
    /// Creates the state for `sources_count` watched sources, which must be at least 1.
    pub(crate) fn new(sources_count: usize) -> Self {
        Self {
            debouncers: vec![ReloadDebouncer::default(); sources_count],
            load_error: None,
            has_pending_edit: false,
        }
    }

    /// Returns the error that prevents the edited scripts from loading, while the previous scripts keep running.
    pub(crate) fn load_error(&self) -> Option<&ScriptError> {
        self.load_error.as_ref()
    }

    /// Returns whether a stack does not fit the edited scripts, so that they apply from the next game.
    pub(crate) fn has_pending_edit(&self) -> bool {
        self.has_pending_edit
    }

    /// Records that a new game has started, which applies any pending edit.
    pub(crate) fn clear_pending_edit(&mut self) {
        self.has_pending_edit = false;
    }

    /// Returns whether the last load succeeded and no editor is still saving, so that a new game may read the files.
    pub(crate) fn are_files_loadable(&self) -> bool {
        self.load_error.is_none()
            && !self
                .debouncers
                .iter()
                .any(ReloadDebouncer::is_save_in_progress)
    }

    /// Returns the time at which to call [`Self::poll_reload`] again.
    pub(crate) fn next_poll_time(&self) -> Duration {
        let poll_times = self.debouncers.iter().map(ReloadDebouncer::next_poll_time);
        poll_times.min().unwrap_or_default()
    }

    /// Returns whether a debounced edit is ready to be reloaded. `watched` pairs each of the sources with the scripts
    /// from it that are running.
    pub(crate) fn poll_reload<'a>(
        &mut self,
        now: Duration,
        watched: impl IntoIterator<Item = (&'a dyn Sources, &'a ScriptBundle)>,
    ) -> bool {
        let mut is_due = false;
        for (debouncer, (sources, running_scripts)) in self.debouncers.iter_mut().zip(watched) {
            is_due |= debouncer.poll_reload(now, sources, running_scripts);
        }
        is_due
    }

    /// Calls `load`, which reads `watched_sources`. Returns `None` if a script changed meanwhile, as the result may
    /// then come from a partial save. Another reload becomes due in that case.
    pub(crate) fn load_if_stable<T>(
        &mut self,
        watched_sources: &[&dyn Sources],
        load: impl FnOnce() -> T,
    ) -> Option<T> {
        for (debouncer, sources) in self.debouncers.iter_mut().zip(watched_sources) {
            debouncer.discard_pending_changes(*sources);
        }
        let loaded = load();
        let mut has_changed = false;
        for (debouncer, sources) in self.debouncers.iter_mut().zip(watched_sources) {
            has_changed |= debouncer.check_changed_during_load(*sources);
        }
        (!has_changed).then_some(loaded)
    }

    /// Records the `result` of a reload, for [`Self::load_error`] and [`Self::has_pending_edit`].
    pub(crate) fn record_result(&mut self, result: &Result<ReloadResult, ScriptError>) {
        self.load_error = result.as_ref().err().cloned();
        self.has_pending_edit = *result == Ok(ReloadResult::DoesNotFit);
    }
}
