//! Runs the commands behind the editor's Check, Test and Simulate buttons, which the page passes as argument lists.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use luamino_tools::{check, replay, report_result, sim, test};

#[derive(Parser)]
#[command(name = "luamino")]
enum ToolCommand {
    Check(check::CheckArgs),
    Test(test::TestArgs),
    Sim(sim::SimArgs),
    /// Prints a replay's result as JSON, which shows whether the browser simulates as the desktop does.
    Replay {
        file: PathBuf,
    },
}

/// Runs the command in the process's arguments, prints any error, and returns the exit status.
pub fn run_tool_command() -> ExitCode {
    crate::register_builtin_scripts();
    report_result(match ToolCommand::parse() {
        ToolCommand::Check(args) => check::run(&args),
        ToolCommand::Test(args) => test::run(&args),
        ToolCommand::Sim(args) => sim::run(&args),
        ToolCommand::Replay { file } => replay::load_playback(&file).and_then(replay::print_result),
    })
}
