//! A child process that runs concurrently with a test, and is killed when it is dropped.

use std::fs::{File, read_to_string};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::support::ProcessOutput;

const TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) struct BackgroundProcess {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

#[track_caller]
pub(crate) fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let start_time = Instant::now();
    while !condition() {
        assert!(
            start_time.elapsed() < TIMEOUT,
            "timed out waiting for {description}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl BackgroundProcess {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let [stdout_file, stderr_file] = [&stdout, &stderr].map(|file| File::create(file).unwrap());
        let command = command
            .stdin(Stdio::null())
            .stdout(stdout_file)
            .stderr(stderr_file);
        let child = command.spawn().unwrap();
        Self {
            child,
            stdout,
            stderr,
        }
    }

    pub(crate) fn wait_for_first_line(&mut self) -> String {
        let read_output = || read_to_string(&self.stdout).unwrap();
        wait_until("a line", || {
            read_output().contains('\n') || self.child.try_wait().unwrap().is_some()
        });
        let line = read_output().lines().next().map(String::from);
        line.unwrap_or_else(|| panic!("{}", read_to_string(&self.stderr).unwrap()))
    }

    /// Waits until standard error contains `expected_text`. Panics if the process exits without printing it.
    #[track_caller]
    pub(crate) fn wait_for_stderr(&mut self, expected_text: &str) {
        let read_output = || read_to_string(&self.stderr).unwrap();
        wait_until(expected_text, || {
            read_output().contains(expected_text) || self.child.try_wait().unwrap().is_some()
        });
        assert!(read_output().contains(expected_text), "{}", read_output());
    }

    pub(crate) fn wait_for_exit(mut self) -> ProcessOutput {
        wait_until("the process to exit", || {
            self.child.try_wait().unwrap().is_some()
        });
        ProcessOutput {
            exit_code: self.child.wait().unwrap().code().unwrap_or(-1),
            stdout: read_to_string(&self.stdout).unwrap(),
            stderr: read_to_string(&self.stderr).unwrap(),
        }
    }
}

impl Drop for BackgroundProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
