//! Runs the built-in bot's jobs on a background thread.

use std::sync::mpsc::{Sender, channel};
use std::thread;

use luamino_app::{BotChannel, BotJob, BotWorker};

/// A handle to the bot's thread, which exits when the handle is dropped.
pub(crate) struct BotThread(Sender<BotJob>);

impl BotThread {
    pub(crate) fn spawn() -> Self {
        let (sender, receiver) = channel();
        thread::spawn(move || {
            let mut worker = BotWorker::default();
            for job in receiver {
                worker.run_job(job);
            }
        });
        Self(sender)
    }
}

impl BotChannel for BotThread {
    fn submit(&self, job: BotJob) {
        // If the thread has exited, the bot stops playing.
        let _ = self.0.send(job);
    }
}
