//! Formats Unix times as text.

use std::time::{Duration, UNIX_EPOCH};

/// Formats Unix `seconds` like `2026-03-14T09:26:53Z`.
pub(crate) fn format_timestamp(seconds: u64) -> String {
    const END_OF_9999: u64 = 253_402_300_799;
    let time = UNIX_EPOCH + Duration::from_secs(seconds.min(END_OF_9999));
    humantime::format_rfc3339_seconds(time).to_string()
}

/// Formats Unix `seconds` like `2026-03-14 09:26`, in UTC.
pub fn format_date(seconds: u64) -> String {
    format!("{:.16}", format_timestamp(seconds).replace('T', " "))
}
