//! Counts the contents of a replay file, so that the writer and the reader enforce the same limits.

use luamino_engine::TICKS_PER_SECOND;
use luamino_script::ScriptBundle;

use super::bytes::FormatResult;
use super::scripts::{MAX_SCRIPT_BYTES, compute_bundle_size};
use crate::error::ReplayError;
use crate::input_log::LogEvent;

const MAX_HOURS: u64 = 100;
const MAX_EVENTS: u64 = 20_000_000;
/// Undos and edits are limited because each one retains a snapshot.
const MAX_UNDOS: u64 = 100_000;
const MAX_EDITS: u64 = 2_000;

#[derive(Clone, Default)]
pub(super) struct FileTotals {
    tick_count: u64,
    event_count: u64,
    undo_count: u64,
    edit_count: u64,
    script_bytes: u64,
}

impl FileTotals {
    pub(super) fn add_scripts(&mut self, scripts: &ScriptBundle) -> FormatResult<()> {
        self.script_bytes += compute_bundle_size(scripts);
        if self.script_bytes > MAX_SCRIPT_BYTES {
            return Err(ReplayError::ScriptsTooLarge);
        }
        Ok(())
    }

    pub(super) fn add_ticks(&mut self, ticks: u64) -> FormatResult<()> {
        self.tick_count = self.tick_count.saturating_add(ticks);
        if self.tick_count > MAX_HOURS * 3600 * u64::from(TICKS_PER_SECOND) {
            return Err(ReplayError::TooLong {
                limit: MAX_HOURS,
                unit: "hours",
            });
        }
        Ok(())
    }

    pub(super) fn add_event(&mut self, event: &LogEvent) -> FormatResult<()> {
        increment_within_limit(&mut self.event_count, MAX_EVENTS, "inputs")?;
        match event {
            LogEvent::Undo => increment_within_limit(&mut self.undo_count, MAX_UNDOS, "undos"),
            LogEvent::Edit(scripts) => {
                increment_within_limit(&mut self.edit_count, MAX_EDITS, "edits")?;
                self.add_scripts(scripts)
            }
            _ => Ok(()),
        }
    }
}

fn increment_within_limit(total: &mut u64, limit: u64, unit: &'static str) -> FormatResult<()> {
    *total += 1;
    if *total > limit {
        return Err(ReplayError::TooLong { limit, unit });
    }
    Ok(())
}
