//! `luamino install`: installs a zipped mod into the rules directory.

use std::io::Write;
use std::path::PathBuf;

use luamino_engine::escape_control_characters;
use luamino_mods::PendingInstall;
use luamino_mods::rulesets::{self, BUILTIN_PREFIX};
use luamino_tools::stdio::{stderr, stdout};
use luamino_tools::{CommandError, CommandResult};

#[derive(clap::Args)]
pub(crate) struct InstallArgs {
    /// A mod, made by `luamino pack` or zipped in any other way
    #[arg(value_name = "FILE.zip")]
    file: PathBuf,
    /// Replace a mod of the same name
    #[arg(long = "force")]
    force: bool,
}

pub(crate) fn run(args: &InstallArgs) -> CommandResult {
    let pending = PendingInstall::open(&args.file)?;
    if let Some(existing_title) = pending.find_existing_title().filter(|_| !args.force) {
        let message = format!(
            "{existing_title} is already installed; use --force to replace it with {}",
            pending.title
        );
        return Err(CommandError::from_file(&args.file, message));
    }
    let installed = pending.install()?;
    let message = format!(
        "Installed {} as {}",
        pending.title,
        installed.main_script.display()
    );
    writeln!(stdout(), "{}", escape_control_characters(&message))?;
    if let Some(backup_directory) = installed.backup_directory {
        let note = format!(
            "note: the copy that it replaces is now in {}",
            backup_directory.display()
        );
        writeln!(stderr(), "{}", escape_control_characters(&note))?;
    }
    let name = pending.name();
    if rulesets::find_builtin(name).is_some() {
        writeln!(
            stderr(),
            "note: \"{name}\" now means this mod; the built-in ruleset is {BUILTIN_PREFIX}{name}"
        )?;
    }
    Ok(())
}
