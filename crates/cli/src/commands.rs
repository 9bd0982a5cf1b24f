//! Declares the subcommands and dispatches to them. Each has its own module, here or in `luamino-tools`.

#[cfg(feature = "desktop")]
mod bot_args;
#[cfg(feature = "desktop")]
mod bot_player;
mod export;
#[cfg(feature = "desktop")]
mod headless_client;
#[cfg(feature = "desktop")]
mod host;
mod install;
#[cfg(feature = "desktop")]
mod join;
mod list;
#[cfg(feature = "desktop")]
mod matches;
mod new;
mod pack;
mod perft;
#[cfg(feature = "desktop")]
pub(crate) mod play;
mod publishing;
mod replay;
#[cfg(feature = "desktop")]
mod room_args;
mod run;
mod scores;
mod start_args;
#[cfg(feature = "desktop")]
mod tbp;
#[cfg(not(feature = "desktop"))]
mod unavailable;

use luamino_tools::{CommandResult, check, sim, test, tune};

#[cfg(not(feature = "desktop"))]
pub(crate) use unavailable::{BUILD_NOTE, host, join, matches, play, tbp};

#[derive(clap::Subcommand)]
enum Command {
    /// Play a ruleset in a window, as with no command
    Play(play::PlayArgs),
    /// List the built-in rulesets and your own, or the options of one
    List(list::ListArgs),
    /// Create a directory with a ruleset to edit, a test and editor settings
    New(new::NewArgs),
    /// Load and briefly play rulesets, and report their errors
    Check(check::CheckArgs),
    /// Run *_test.lua files
    Test(test::TestArgs),
    /// Play moves without a window and print the result
    Run(run::RunArgs),
    /// Watch a replay, or check it without a window
    Replay(replay::ReplayArgs),
    /// Show the high scores, each with its replay
    Scores(scores::ScoresArgs),
    /// Let the bot play many games, and compare rulesets
    Sim(sim::SimArgs),
    /// Find better weights for the bot under a ruleset, and print them as Lua
    Tune(tune::TuneArgs),
    /// Let bots play matches against each other, and report their win rates
    Match(matches::MatchArgs),
    /// Open a room for a match over the network, and print its invitation
    Host(host::HostArgs),
    /// Take a seat in a room, or spectate if none is free
    Join(join::JoinArgs),
    /// Serve the bot to another frontend, using the Tetris Bot Protocol on standard input and output
    Tbp(tbp::TbpArgs),
    /// Count the ways to place a queue of pieces
    Perft(perft::PerftArgs),
    /// Check a mod and pack it into one zip file
    Pack(pack::PackArgs),
    /// Install a mod from a zip file into your rules directory
    Install(install::InstallArgs),
    /// Export a web site that starts with a ruleset
    Export(export::ExportArgs),
}

pub(crate) fn run_from_arguments() -> CommandResult {
    let arguments = crate::arguments::parse_arguments::<Command>(std::env::args_os().collect())?;
    match arguments.command {
        Some(command) => command.run(),
        None => play::run(&arguments.play),
    }
}

impl Command {
    fn run(self) -> CommandResult {
        match self {
            Self::Play(args) => play::run(&args),
            Self::List(args) => list::run(&args),
            Self::New(args) => new::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Test(args) => test::run(&args),
            Self::Run(args) => run::run(&args),
            Self::Replay(args) => replay::run(&args),
            Self::Scores(args) => scores::run(&args),
            Self::Sim(args) => sim::run(&args),
            Self::Tune(args) => tune::run(&args),
            Self::Match(args) => matches::run(&args),
            Self::Host(args) => host::run(&args),
            Self::Join(args) => join::run(&args),
            Self::Tbp(args) => tbp::run(&args),
            Self::Perft(args) => perft::run(&args),
            Self::Pack(args) => pack::run(&args),
            Self::Install(args) => install::run(&args),
            Self::Export(args) => export::run(&args),
        }
    }
}
