//! An external bot's child process, which is terminated when its handle is dropped.

use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use luamino_tbp::FrontendMessage;
use luamino_versus::BotCommand;

use super::output_reader::OutputReader;
use super::process_group::ProcessGroup;

/// The time between sending `quit` and killing the process.
const QUIT_TIMEOUT: Duration = Duration::from_millis(250);

/// A failure to start the process of an external bot.
#[derive(Debug, thiserror::Error)]
#[error("cannot start the bot \"{program}\": {cause}")]
pub struct BotSpawnError {
    pub program: String,
    pub cause: io::Error,
}

struct RunningProcess {
    child: Child,
    group: ProcessGroup,
    /// The text for standard input. A thread writes it, because a bot that does not read would block the write.
    input: Sender<String>,
}

pub(super) struct Process {
    pub id: u32,
    running: Mutex<Option<RunningProcess>>,
}

impl Process {
    pub(super) fn spawn(command: &BotCommand) -> Result<(Self, OutputReader), BotSpawnError> {
        let program = command.program();
        let spawned = ProcessGroup::spawn(
            Command::new(program)
                .args(command.arguments())
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped()),
        );
        let (mut child, group) = spawned.map_err(|cause| BotSpawnError {
            program: program.into(),
            cause,
        })?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((mut stdin, stdout), stderr) = pipes
            .zip(child.stderr.take())
            .expect("stdin, stdout and stderr are piped");
        let (input, texts) = channel::<String>();
        thread::spawn(move || (texts.iter()).try_for_each(|text| stdin.write_all(text.as_bytes())));
        let process = Self {
            id: child.id(),
            running: Mutex::new(Some(RunningProcess {
                child,
                group,
                input,
            })),
        };
        Ok((process, OutputReader::from_pipes(stdout, stderr)))
    }

    fn lock_running(&self) -> MutexGuard<'_, Option<RunningProcess>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn send(&self, messages: &[FrontendMessage]) {
        if let Some(running) = &*self.lock_running() {
            let lines = messages.iter().map(|message| format!("{message}\n"));
            // A bot that has closed its input will not respond, and that is reported instead.
            let _ = running.input.send(lines.collect());
        }
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        if let Some(running) = &*self.lock_running() {
            running.group.set_paused(is_paused);
        }
    }

    /// Sends `quit`, and kills the process group after at most `QUIT_TIMEOUT`. Returns the exit status, or `None` if the
    /// process had to be killed or was terminated earlier.
    pub(super) fn terminate(&self) -> Option<ExitStatus> {
        self.send(&[FrontendMessage::Quit]);
        let mut running = self.lock_running();
        let RunningProcess {
            mut child,
            group,
            input,
        } = running.take()?;
        drop(input);
        group.set_paused(false);
        let quit_time = Instant::now();
        let status = loop {
            match child.try_wait() {
                Ok(None) if quit_time.elapsed() < QUIT_TIMEOUT => {
                    thread::sleep(Duration::from_millis(1));
                }
                status => break status.ok().flatten(),
            }
        };
        drop(group);
        let _ = child.kill();
        let _ = child.wait();
        status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.terminate();
    }
}
