//! Reads a child process's output on background threads, so that every wait for it can have a timeout.

use std::io::{BufReader, Read};
use std::process::{ChildStderr, ChildStdout};
use std::sync::mpsc::{Receiver, channel, sync_channel};
use std::thread;
use std::time::Duration;

use luamino_tbp::{InputLine, read_line};

/// The number of bytes retained from the end of standard error.
const STDERR_TAIL_BYTES: usize = 300;
const STDERR_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct OutputReader {
    /// The lines of standard output. The channel buffers only one line.
    pub lines: Receiver<InputLine>,
    stderr_tail: Receiver<Vec<u8>>,
}

impl OutputReader {
    pub(super) fn from_pipes(stdout: ChildStdout, mut stderr: ChildStderr) -> Self {
        let (line_sender, lines) = sync_channel(1);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while let Ok(Some(line)) = read_line(&mut stdout)
                && line_sender.send(line).is_ok()
            {}
        });
        let (tail_sender, stderr_tail) = channel();
        thread::spawn(move || {
            let (mut tail, mut chunk) = (Vec::new(), [0; 4096]);
            while let Ok(count @ 1..) = stderr.read(&mut chunk) {
                tail.extend(&chunk[..count]);
                tail.drain(..tail.len().saturating_sub(STDERR_TAIL_BYTES));
            }
            tail_sender.send(tail)
        });
        Self { lines, stderr_tail }
    }

    /// Returns the end of standard error as one line. Waits up to `STDERR_TIMEOUT` for the stream to close.
    pub(super) fn read_stderr_tail(&self) -> String {
        let bytes = self.stderr_tail.recv_timeout(STDERR_TIMEOUT);
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        Vec::from_iter(text.split_whitespace()).join(" ")
    }
}
