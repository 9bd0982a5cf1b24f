//! A child process and its descendants, which Unix can suspend and kill together as a process group.

#[cfg(not(unix))]
pub(super) use portable::ProcessGroup;
#[cfg(unix)]
pub(super) use unix::ProcessGroup;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process_group};

    /// Kills the group at the end of its standard input, which closes when this process exits, even if no `Drop` runs.
    const WATCHDOG_SCRIPT: &str = r#"read line; kill -s KILL -- "-$0""#;

    pub(crate) struct ProcessGroup {
        leader: Pid,
        /// The process that runs `WATCHDOG_SCRIPT`, or `None` if the system has no shell.
        watchdog: Option<Child>,
    }

    impl ProcessGroup {
        pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let child = command.process_group(0).spawn()?;
            // The watchdog has its own process group, so a Ctrl+C that ends this process does not reach it.
            let watchdog = Command::new("/bin/sh")
                .args(["-c", WATCHDOG_SCRIPT, &child.id().to_string()])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn();
            let group = Self {
                leader: Pid::from_child(&child),
                watchdog: watchdog.ok(),
            };
            Ok((child, group))
        }

        pub(crate) fn set_paused(&self, is_paused: bool) {
            self.send_signal(if is_paused {
                Signal::STOP
            } else {
                Signal::CONT
            });
        }

        fn send_signal(&self, signal: Signal) {
            // If the group has exited, its output closes, and that is reported instead.
            let _ = kill_process_group(self.leader, signal);
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            self.send_signal(Signal::KILL);
            if let Some(watchdog) = &mut self.watchdog {
                let _ = watchdog.kill();
                let _ = watchdog.wait();
            }
        }
    }
}

#[cfg(not(unix))]
mod portable {
    use std::io;
    use std::process::{Child, Command};

    pub(crate) struct ProcessGroup;

    impl ProcessGroup {
        pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            Ok((command.spawn()?, Self))
        }

        pub(crate) fn set_paused(&self, _is_paused: bool) {}
    }
}
