//! Decides how to recover from a lost surface: rebuild it, fall back to software rendering, or fail.

use std::time::{Duration, Instant};

use super::surface::RenderBackend;

const MAX_REBUILDS: usize = 2;
/// Only the losses within this interval are counted, so that one at each resume from sleep is harmless.
const LOSS_WINDOW: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RecoveryAction {
    Rebuild,
    /// Continues with softbuffer.
    FallBack,
    Fail,
}

#[derive(Default)]
pub(super) struct Recovery {
    losses: Vec<Instant>,
}

impl Recovery {
    pub(super) fn record_loss(&mut self, backend: RenderBackend, now: Instant) -> RecoveryAction {
        self.losses.retain(|loss| now - *loss < LOSS_WINDOW);
        self.losses.push(now);
        if self.losses.len() <= MAX_REBUILDS {
            return RecoveryAction::Rebuild;
        }
        self.losses.clear();
        match backend {
            RenderBackend::Pixels => RecoveryAction::FallBack,
            RenderBackend::Softbuffer => RecoveryAction::Fail,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RecoveryAction::{Fail, FallBack, Rebuild};
    use super::*;

    #[test]
    fn only_losses_within_window_abandon_backend() {
        let start_time = Instant::now();
        let mut recovery = Recovery::default();
        let mut lose_surface = |backend, second| {
            recovery.record_loss(backend, start_time + Duration::from_secs(second))
        };
        let gpu_actions =
            [0, 60, 120, 121, 122].map(|second| lose_surface(RenderBackend::Pixels, second));
        assert_eq!(gpu_actions, [Rebuild, Rebuild, Rebuild, Rebuild, FallBack]);
        let software_actions =
            [123, 124, 125].map(|second| lose_surface(RenderBackend::Softbuffer, second));
        assert_eq!(software_actions, [Rebuild, Rebuild, Fail]);
    }
}
