//! Reads the CPU time of a process and its descendants from Linux's `/proc`.

use std::fs::{read_dir, read_to_string};
use std::path::Path;
use std::time::Duration;

/// The unit of the times in `/proc`, which does not depend on the kernel's timer frequency.
const CLOCK_TICK: Duration = Duration::from_millis(10);

pub(super) struct CpuUsage {
    pub time: Duration,
    /// Whether any thread is running or waiting for a CPU.
    pub is_runnable: bool,
}

/// Returns the fields of `directory/stat` after the command name, which may contain spaces. The first is the state.
fn read_stat_fields(directory: &Path) -> Option<Vec<String>> {
    let text = read_to_string(directory.join("stat")).ok()?;
    let (_, fields) = text.rsplit_once(')')?;
    Some(Vec::from_iter(fields.split_whitespace().map(String::from)))
}

impl CpuUsage {
    /// The maximum amount by which a reading is too low, as user and system time are each rounded down.
    pub(super) const MAX_ROUNDING_ERROR: Duration = CLOCK_TICK.saturating_mul(2);

    pub(super) fn from_pid(pid: u32) -> Option<Self> {
        if !cfg!(target_os = "linux") {
            return None;
        }
        let directory = Path::new("/proc").join(pid.to_string());
        // These are the user and system times of the process, and of its children that have exited.
        let fields = read_stat_fields(&directory)?;
        let ticks = fields
            .get(11..15)?
            .iter()
            .map(|field| field.parse::<u32>().ok());
        let mut usage = Self {
            time: CLOCK_TICK * ticks.sum::<Option<u32>>()?,
            is_runnable: false,
        };
        for thread in read_dir(directory.join("task")).ok()?.flatten() {
            let fields = read_stat_fields(&thread.path()).unwrap_or_default();
            usage.is_runnable |= fields.first().is_some_and(|state| state == "R");
            let children = read_to_string(thread.path().join("children")).unwrap_or_default();
            let ids = children.split_whitespace().filter_map(|id| id.parse().ok());
            for child in ids.filter_map(Self::from_pid) {
                usage.time += child.time;
                usage.is_runnable |= child.is_runnable;
            }
        }
        Some(usage)
    }
}
