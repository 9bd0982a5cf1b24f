//! Parses the command line. The first argument is a command if it can be one, and otherwise a ruleset to play.

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use luamino_engine::{find_closest_name, format_unknown_name};
use luamino_mods::rulesets;
use luamino_tools::{CommandError, CommandResult};

use crate::commands::play::PlayArgs;

/// A falling-block game whose rules are Lua scripts that you edit while it runs.
///
/// With no command, it plays RULESET in a window. A RULESET is a ruleset in your rules directory, the path of a .lua
/// file, a mod's directory or a zipped mod, or a built-in name. `builtin:NAME` is always the built-in one.
#[derive(Parser)]
#[command(name = "luamino", version, args_conflicts_with_subcommands = true)]
#[cfg_attr(not(feature = "desktop"), command(after_help = crate::commands::BUILD_NOTE))]
pub(crate) struct Arguments<C: Subcommand> {
    #[command(subcommand)]
    pub command: Option<C>,
    #[command(flatten)]
    pub play: PlayArgs,
}

/// Parses `arguments`, which begin with the program's name. Invalid flags, `--help` and `--version` exit the process.
pub(crate) fn parse_arguments<C: Subcommand>(
    arguments: Vec<OsString>,
) -> CommandResult<Arguments<C>> {
    let get_argument = |index: usize| Some(arguments.get(index)?.to_string_lossy());
    let first = get_argument(1).unwrap_or_default();
    match diagnose_misspelled_command(
        &first,
        get_argument(2).as_deref(),
        &list_command_names::<C>(),
    ) {
        Some(message) => Err(CommandError::Usage(message)),
        None => Ok(Arguments::parse_from(arguments)),
    }
}

fn list_command_names<C: Subcommand>() -> Vec<String> {
    let mut root_command = C::augment_subcommands(clap::Command::default());
    // Building adds the `help` command.
    root_command.build();
    root_command
        .get_subcommands()
        .map(|command| command.get_name().into())
        .collect()
}

/// Returns an error message if the argument `first` is neither a command nor a ruleset, and resembles a command.
fn diagnose_misspelled_command(
    first: &str,
    second: Option<&str>,
    commands: &[String],
) -> Option<String> {
    let is_positional = |argument: &str| !argument.is_empty() && !argument.starts_with('-');
    if !is_positional(first)
        || commands.iter().any(|command| command == first)
        || !rulesets::resolve_argument(first).is_err_and(|error| error.is_usage_error())
    {
        return None;
    }
    // Only a command takes a second positional argument.
    if second.is_some_and(is_positional) {
        return Some(format_unknown_name("command", first, commands));
    }
    let rulesets = rulesets::list_all();
    let names = rulesets.iter().map(|entry| &entry.name).chain(commands);
    let suggestion = find_closest_name(first, names).filter(|name| commands.contains(name))?;
    Some(format_unknown_name(
        "command or ruleset",
        first,
        [suggestion],
    ))
}
