//! The `luamino` program: its command line, and each command that is not in `luamino-tools`.
//!
//! Internal to luamino: this API may change in any release.
//!
//! The feature `desktop` adds the commands that need a window, a socket or a child process.

mod arguments;
mod commands;
mod site;
mod site_id;
mod text_input;
#[cfg(feature = "desktop")]
mod window;

use std::process::ExitCode;

/// Makes the embedded scripts available to `luamino-mods`. [`run`] calls it, as must a test that loads a ruleset in
/// its own process.
pub fn register_builtin_scripts() {
    luamino_mods::register_builtin_scripts!();
}

/// Runs the command in the process's arguments, prints any error, and returns the exit status.
pub fn run() -> ExitCode {
    register_builtin_scripts();
    luamino_tools::report_result(commands::run_from_arguments())
}
