//! Optional instrumentation of a running game, for `check` and tests. It is disabled in normal play.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Instrumentation {
    /// Whether every event is recorded, including those without a handler.
    pub(crate) traces_events: bool,
    /// Whether the work of each handler is measured.
    pub(crate) profiles_handlers: bool,
    pub coverage: Option<Coverage>,
}

/// Maps the label of each user script to its executable lines, and whether each line has run.
pub type LineCoverage = BTreeMap<String, BTreeMap<usize, bool>>;

/// A line coverage collector. Clones share the same data, so that several games can add to it.
#[derive(Clone, Debug, Default)]
pub struct Coverage(Arc<Mutex<LineCoverage>>);

impl PartialEq for Coverage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Coverage {}

impl Coverage {
    pub fn lock_lines(&self) -> MutexGuard<'_, LineCoverage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn register_lines(&self, file: String, lines: BTreeSet<usize>) {
        let mut line_coverage = self.lock_lines();
        let file_lines = line_coverage.entry(file).or_default();
        for line in lines {
            file_lines.entry(line).or_default();
        }
    }

    pub(crate) fn mark_executed(&self, file: &str, line: usize) {
        if let Some(has_run) = self
            .lock_lines()
            .get_mut(file)
            .and_then(|lines| lines.get_mut(&line))
        {
            *has_run = true;
        }
    }
}
