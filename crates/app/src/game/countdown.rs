//! The countdown before play starts or resumes. It is not part of the game state or of the replay.

use luamino_engine::TICKS_PER_SECOND;

#[derive(Default)]
pub(crate) struct Countdown {
    length_frames: u32,
    elapsed_frames: u32,
}

impl Countdown {
    /// Sets the length to `ruleset_seconds`, capped at `max_seconds` from the player's settings.
    pub(crate) fn set_length(&mut self, ruleset_seconds: f64, max_seconds: Option<f64>) {
        let seconds = ruleset_seconds.min(max_seconds.unwrap_or(ruleset_seconds));
        self.length_frames = (seconds * f64::from(TICKS_PER_SECOND)).round() as u32;
    }

    pub(crate) fn restart(&mut self) {
        self.elapsed_frames = 0;
    }

    /// Ends the countdown. A later [`Self::set_length`] cannot revive it; only [`Self::restart`] can.
    pub(crate) fn finish(&mut self) {
        self.elapsed_frames = u32::MAX;
    }

    /// Returns whether the countdown has ended, and if so calls [`Self::finish`] so that a new length cannot revive it.
    pub(crate) fn poll_finished(&mut self) -> bool {
        let is_finished = self.seconds_left().is_none();
        if is_finished {
            self.finish();
        }
        is_finished
    }

    /// Returns the remaining seconds, rounded up, or `None` once the countdown has ended.
    pub(crate) fn seconds_left(&self) -> Option<u32> {
        let remaining_frames = self.length_frames.saturating_sub(self.elapsed_frames);
        (remaining_frames > 0).then(|| remaining_frames.div_ceil(TICKS_PER_SECOND))
    }

    /// Advances by one frame, and returns the name of the sound to play for it, if any.
    pub(crate) fn advance_frame(&mut self) -> Option<&'static str> {
        let seconds_before = self.seconds_left();
        self.elapsed_frames += 1;
        match self.seconds_left() {
            None => Some("rotate"),
            seconds_after => {
                (seconds_after != seconds_before || self.elapsed_frames == 1).then_some("move")
            }
        }
    }
}
