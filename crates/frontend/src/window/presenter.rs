//! Presents frames on a separate thread, so that input and ticks never wait for the display.
//!
//! winit's `pre_present_notify` is not used. It suppresses redraws until a frame is presented, which never happens
//! after a failed frame.

#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use luamino_render::Frame;

const RETRY_INTERVAL: Duration = Duration::from_millis(15);
/// A surface that is still out of date after this many retries is treated as lost.
const MAX_RETRIES: u32 = 20;
/// A driver may block while the window is hidden, which must not prevent the window from closing.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);

/// The result of presenting a frame.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum PresentResult {
    Presented,
    /// The display cannot accept a frame at the moment, as when the window is hidden.
    Busy,
    /// The window has changed since the surface was configured.
    OutOfDate,
    Lost(String),
}

/// The information about a frame that is needed to measure latency.
#[derive(Clone, Copy, Debug)]
pub struct FrameTiming {
    /// The time at which the oldest change in the frame was due.
    pub due_time: Instant,
    /// The number of key presses that the app had received when the frame was rendered.
    pub press_count: usize,
}

/// Receives each frame's timing, and the time at which the display accepted the frame.
pub type FrameLog = Sender<(FrameTiming, Instant)>;

#[derive(Default)]
struct Slots {
    /// The newest frame that has not been presented. It replaces any older one.
    pending: Option<(Frame, FrameTiming)>,
    spare: Option<Frame>,
    is_closed: bool,
}

#[derive(Default)]
struct Mailbox {
    slots: Mutex<Slots>,
    changed: Condvar,
}

impl Mailbox {
    fn lock_slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a frame. Returns `None` once the mailbox is closed.
    fn wait_for_frame(&self) -> Option<(Frame, FrameTiming)> {
        let is_idle = |slots: &mut Slots| slots.pending.is_none() && !slots.is_closed;
        let mut slots = self.changed.wait_while(self.lock_slots(), is_idle).ok()?;
        slots.pending.take().filter(|_| !slots.is_closed)
    }

    fn requeue_frame(&self, frame: Frame, timing: FrameTiming) {
        let mut slots = self.lock_slots();
        match &mut slots.pending {
            Some((_, newer)) => newer.due_time = timing.due_time,
            None => slots.pending = Some((frame, timing)),
        }
    }
}

pub(super) struct Presenter {
    mailbox: Arc<Mailbox>,
    /// Disconnects when the thread has released the surface.
    finished: Receiver<()>,
}

impl Presenter {
    /// Starts the thread. If the surface fails permanently, `present` is dropped and then `on_lost` is called.
    pub(super) fn start(
        present: impl FnMut(&Frame) -> PresentResult + Send + 'static,
        on_lost: impl FnOnce(String) + Send + 'static,
        frame_log: Option<FrameLog>,
    ) -> Self {
        let mailbox = Arc::new(Mailbox::default());
        let (running, finished) = mpsc::channel();
        let thread_mailbox = mailbox.clone();
        thread::spawn(move || {
            // wgpu panics on some driver failures.
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                run_present_loop(&thread_mailbox, present, frame_log)
            }));
            drop(running);
            if let Err(reason) = outcome.unwrap_or_else(|_| Err("the renderer panicked".into())) {
                on_lost(reason);
            }
        });
        Self { mailbox, finished }
    }

    /// Returns a frame of `size` to render into, reusing a spare one if possible.
    pub(super) fn acquire_frame(&self, size: (u32, u32)) -> Frame {
        let spare = self.mailbox.lock_slots().spare.take();
        let spare = spare.filter(|frame| frame.size() == size);
        spare.unwrap_or_else(|| Frame::new(size.0, size.1))
    }

    pub(super) fn submit_frame(&self, frame: Frame, mut timing: FrameTiming) {
        let mut slots = self.mailbox.lock_slots();
        if let Some((replaced_frame, older)) = slots.pending.take() {
            slots.spare = Some(replaced_frame);
            timing.due_time = older.due_time;
        }
        slots.pending = Some((frame, timing));
        drop(slots);
        self.mailbox.changed.notify_one();
    }
}

impl Drop for Presenter {
    fn drop(&mut self) {
        self.mailbox.lock_slots().is_closed = true;
        self.mailbox.changed.notify_one();
        let _ = self.finished.recv_timeout(SHUTDOWN_TIMEOUT);
    }
}

fn run_present_loop(
    mailbox: &Mailbox,
    mut present: impl FnMut(&Frame) -> PresentResult,
    frame_log: Option<FrameLog>,
) -> Result<(), String> {
    let mut retry_count = 0;
    while let Some((frame, timing)) = mailbox.wait_for_frame() {
        match present(&frame) {
            PresentResult::Presented => {
                if let Some(frame_log) = &frame_log {
                    let _ = frame_log.send((timing, Instant::now()));
                }
                retry_count = 0;
                mailbox.lock_slots().spare = Some(frame);
                continue;
            }
            PresentResult::Busy => {}
            PresentResult::OutOfDate if retry_count < MAX_RETRIES => retry_count += 1,
            PresentResult::OutOfDate => return Err("the surface stays out of date".into()),
            PresentResult::Lost(reason) => return Err(reason),
        }
        // The frame is retried, because a static menu may never submit another.
        mailbox.requeue_frame(frame, timing);
        thread::sleep(RETRY_INTERVAL);
    }
    Ok(())
}
