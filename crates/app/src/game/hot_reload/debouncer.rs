//! Debounces hot reload. A save is rarely atomic: an editor may rename a file, truncate and rewrite it, or save
//! several files in sequence, and the intermediate states must not be loaded.

use std::collections::BTreeSet;
use std::time::Duration;

use luamino_script::{ScriptBundle, ScriptId, Sources};

/// How often the scripts are polled: normally, and while a save is in progress.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const FAST_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A reload is due once no script has changed for this long.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(120);
/// How long a reload waits for a missing or empty script to reappear.
const MISSING_SCRIPT_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub(super) struct ReloadDebouncer {
    next_poll_time: Duration,
    /// The time of the last detected change, while it has not been loaded yet.
    changed_at: Option<Duration>,
    /// Whether a change was detected during a load. It is debounced from the next poll.
    has_changed_during_load: bool,
    /// The scripts that were still missing at the timeout, and therefore do not delay later reloads.
    timed_out_scripts: BTreeSet<ScriptId>,
}

impl ReloadDebouncer {
    pub(super) fn next_poll_time(&self) -> Duration {
        self.next_poll_time
    }

    pub(super) fn is_save_in_progress(&self) -> bool {
        self.changed_at.is_some() || self.has_changed_during_load
    }

    /// Polls `sources`, and returns true once for each edit, when its debounce delay has elapsed.
    pub(super) fn poll_reload(
        &mut self,
        now: Duration,
        sources: &dyn Sources,
        running_scripts: &ScriptBundle,
    ) -> bool {
        if now < self.next_poll_time {
            return false;
        }
        self.next_poll_time = now + POLL_INTERVAL;
        if sources.poll_changes() || self.has_changed_during_load {
            self.changed_at = Some(now);
            self.has_changed_during_load = false;
        }
        let Some(changed_at) = self.changed_at else {
            return false;
        };
        if now < changed_at + DEBOUNCE_DELAY {
            self.next_poll_time = now + FAST_POLL_INTERVAL;
            return false;
        }
        let missing_scripts = find_missing_scripts(sources, running_scripts);
        if !missing_scripts.is_subset(&self.timed_out_scripts)
            && now < changed_at + MISSING_SCRIPT_TIMEOUT
        {
            return false;
        }
        self.timed_out_scripts = missing_scripts;
        self.changed_at = None;
        true
    }

    /// Discards the changes so far. Call it just before loading the scripts, as that load includes them.
    pub(super) fn discard_pending_changes(&mut self, sources: &dyn Sources) {
        sources.poll_changes();
        self.changed_at = None;
    }

    /// Returns whether a script changed during the load that has just finished. If so, the caller must discard the
    /// result, which may be a partial save, and another reload becomes due.
    pub(super) fn check_changed_during_load(&mut self, sources: &dyn Sources) -> bool {
        self.has_changed_during_load = sources.poll_changes();
        self.has_changed_during_load
    }
}

/// Returns the scripts that are not empty in `running_scripts`, but are now missing or empty in `sources`.
fn find_missing_scripts(
    sources: &dyn Sources,
    running_scripts: &ScriptBundle,
) -> BTreeSet<ScriptId> {
    let has_text = |id| matches!(sources.read_script(id), Ok(Some(bytes)) if !bytes.is_empty());
    let scripts = running_scripts.scripts.iter();
    scripts
        .filter(|(id, text)| !text.is_empty() && !has_text(id))
        .map(|(id, _)| id.clone())
        .collect()
}
