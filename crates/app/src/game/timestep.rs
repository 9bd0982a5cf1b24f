//! A fixed timestep: converts elapsed time into 60 ticks per second, however often the window wakes up.

use std::time::Duration;

use luamino_engine::TICKS_PER_SECOND;

/// The most ticks that are run to catch up after a slow frame. A longer gap is a stall, and yields only one tick.
const MAX_CATCH_UP_TICKS: u64 = 4;

#[derive(Default)]
pub(crate) struct FixedTimestep {
    /// The ticks elapsed since the window opened, including those that were skipped.
    elapsed_ticks: u64,
}

impl FixedTimestep {
    /// Returns the number of ticks to run at time `now`, and marks them as consumed.
    pub(crate) fn take_due_ticks(&mut self, now: Duration) -> u32 {
        let elapsed_ticks = (now * TICKS_PER_SECOND).as_secs();
        let due_ticks = elapsed_ticks.saturating_sub(self.elapsed_ticks);
        self.elapsed_ticks = elapsed_ticks;
        if due_ticks > MAX_CATCH_UP_TICKS {
            1
        } else {
            due_ticks as u32
        }
    }

    pub(crate) fn get_next_tick_time(&self) -> Duration {
        // The division rounds down to just before the tick, so one nanosecond is added.
        Duration::from_secs(self.elapsed_ticks + 1) / TICKS_PER_SECOND + Duration::from_nanos(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tick_rate_is_60_hz_at_every_refresh_rate() {
        for refresh_rate in [24, 30, 59, 60, 75, 144, 360] {
            let mut timestep = FixedTimestep::default();
            let frame_times = (1..=10 * refresh_rate)
                .map(|frame| Duration::from_secs(frame) / refresh_rate as u32);
            assert_eq!(
                frame_times
                    .map(|now| timestep.take_due_ticks(now))
                    .sum::<u32>(),
                600,
                "at {refresh_rate} Hz"
            );
        }
    }

    #[test]
    fn long_stall_yields_only_one_tick() {
        let mut timestep = FixedTimestep::default();
        assert_eq!(timestep.take_due_ticks(Duration::from_secs(3)), 1);
        assert_eq!(timestep.take_due_ticks(timestep.get_next_tick_time()), 1);
    }
}
