//! Formats tick counts as text.

use luamino_engine::TICKS_PER_SECOND;

/// Formats `ticks` as a duration like `1:23.45`.
pub fn format_ticks(ticks: u64) -> String {
    let ticks_per_second = u64::from(TICKS_PER_SECOND);
    let (seconds, hundredths) = (
        ticks / ticks_per_second,
        ticks % ticks_per_second * 100 / ticks_per_second,
    );
    format!("{}:{:02}.{hundredths:02}", seconds / 60, seconds % 60)
}

/// Formats a signed difference in `ticks` like `+1.35` or `−1:02.50`.
pub fn format_tick_difference(ticks: i64) -> String {
    let sign = ["−", "±", "+"][(ticks.signum() + 1) as usize];
    let time = format_ticks(ticks.unsigned_abs());
    let seconds = time.strip_prefix("0:0").or(time.strip_prefix("0:"));
    format!("{sign}{}", seconds.unwrap_or(&time))
}
