//! `luamino export`: copies a build of the web page, and configures it to start with one ruleset.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_engine::escape_control_characters;
use luamino_mods::{DiskSources, Pack, mod_layout, mod_scan, rulesets};
use luamino_script::{Game, LoadOptions, Origin};
use luamino_tools::output_guard::OutputGuard;
use luamino_tools::set_args::SetArgs;
use luamino_tools::stdio::stdout;
use luamino_tools::{CommandError, CommandResult};

use super::publishing::{IncludeArgs, PackExtent, build_pack, check_ruleset, print_paths};
use crate::site::{PreviousExport, Site, SiteEntryPoint};
use crate::site_id::SiteId;

const NOTHING_EXPORTED: &str = "Nothing was exported.";

#[derive(clap::Args)]
pub(crate) struct ExportArgs {
    /// The ruleset that the site starts with. A mod is packed as by `luamino pack`
    ruleset: String,
    /// The directory of a build of the web page
    #[arg(long = "web", value_name = "BUILD")]
    web: PathBuf,
    /// A new or empty directory, or an earlier export
    #[arg(short = 'o', long = "output", value_name = "DIRECTORY")]
    output: PathBuf,
    /// The key of the visitors' saved data [default: that of the earlier export, or one from the ruleset's name and author]
    #[arg(long = "id", value_name = "ID")]
    id: Option<SiteId>,
    #[command(flatten)]
    include_args: IncludeArgs,
    #[command(flatten)]
    options: SetArgs,
}

pub(crate) fn run(args: &ExportArgs) -> CommandResult {
    let directory = &args.output;
    let mut site = Site::read(&args.web)?;
    check_output_directory(directory, &args.web)?;
    let previous = PreviousExport::read(directory)?;
    let sources = rulesets::resolve_argument(&args.ruleset)?;
    let game = args.options.load_game(
        sources.clone(),
        LoadOptions::default().with_print_disabled(),
    )?;
    let name = mod_layout::strip_extension(&sources.main_script_id().path).to_string();
    let entry_point = match sources.main_script_id().origin {
        Origin::Builtin if !args.include_args.include.is_empty() => {
            return Err(CommandError::Usage(format!(
                "--include needs a mod, and {name} is built in"
            )));
        }
        Origin::Builtin => {
            check_ruleset(sources, NOTHING_EXPORTED)?;
            SiteEntryPoint::Builtin(name.clone())
        }
        Origin::User => {
            let zip = pack_mod(args, &game)?.to_zip();
            SiteEntryPoint::Mod(zip.map_err(|error| CommandError::from_file(directory, error))?)
        }
    };
    let previous_id = previous
        .id
        .filter(|_| previous.ruleset_name.as_ref() == Some(&name));
    let author_or_title = game.rules().author.as_ref().unwrap_or(&game.rules().name);
    let id = (args.id.clone().or(previous_id))
        .unwrap_or_else(|| SiteId::from_ruleset(&name, author_or_title));
    site.set_entry_point(entry_point, args.options.to_option_values(), id.clone());

    let files = site.into_files();
    let is_new = !directory.exists();
    if let Err(error) = write_files(directory, &files) {
        if is_new {
            // The write error is more informative than a cleanup error would be.
            let _ = fs::remove_dir_all(directory);
        }
        return Err(error);
    }
    for stale_path in previous
        .file_paths
        .iter()
        .filter(|path| !files.contains_key(*path))
    {
        remove_file(&directory.join(stale_path))?;
    }
    let unrelated_names = list_unrelated_names(directory, &files);
    if !unrelated_names.is_empty() {
        print_paths(
            "these are in the directory, but are no part of the site",
            unrelated_names.iter(),
        )?;
    }
    let message = format!(
        "Exported {name} to {}, with the id {id}; upload all that is in it",
        directory.display()
    );
    Ok(writeln!(
        stdout(),
        "{}",
        escape_control_characters(&message)
    )?)
}

/// Returns the names in `directory` that are not hidden, and are neither one of `site_files` nor a directory of one.
fn list_unrelated_names(directory: &Path, site_files: &BTreeMap<String, Arc<[u8]>>) -> Vec<String> {
    let entries = mod_layout::list_entries(directory).unwrap_or_default();
    let names = entries.iter().filter_map(|path| path.file_name());
    names
        .filter(|name| {
            !site_files
                .keys()
                .any(|path| Path::new(path).starts_with(name))
        })
        .map(|name| name.display().to_string())
        .collect()
}

fn remove_file(path: &Path) -> CommandResult {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(CommandError::from_file(path, error))
        }
        _ => Ok(()),
    }
}

fn check_output_directory(directory: &Path, build_directory: &Path) -> CommandResult {
    let message = match mod_layout::list_entries(directory) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) => error.to_string(),
        Ok(_) if same_file::is_same_file(directory, build_directory).unwrap_or(false) => {
            "-o would overwrite the build; name another directory".into()
        }
        Ok(entries) if entries.is_empty() || mod_layout::is_site(directory) => return Ok(()),
        Ok(_) => "this directory has other files in it; name a new or empty one".into(),
    };
    Err(CommandError::from_file(directory, message))
}

/// Checks and packs the mod that `game` was loaded from.
fn pack_mod(args: &ExportArgs, game: &Game) -> CommandResult<Pack> {
    let main = PathBuf::from(game.sources().label(&game.bundle().main));
    let zip = main.parent().filter(|parent| parent.is_file());
    let sources = Arc::new(match zip {
        Some(zip) => DiskSources::from_pack(zip, Arc::new(Pack::read_zip(zip)?)),
        None => DiskSources::from_path(&main),
    });
    let mods = mod_scan::scan_rules_directory().mods;
    let contains_main = |directory: &Path| directory.is_dir() && main.starts_with(directory);
    let has_own_directory = zip.is_some()
        || contains_main(args.ruleset.as_ref())
        || mods.iter().any(|installed| contains_main(&installed.entry));
    let extent = if has_own_directory {
        PackExtent::WholeDirectory
    } else {
        PackExtent::DependenciesOnly
    };
    let game = Game::load_with_options(sources.clone(), &game.load_options())?;
    build_pack(
        &sources,
        &game,
        extent,
        &args.include_args,
        NOTHING_EXPORTED,
    )
}

fn write_files(directory: &Path, files: &BTreeMap<String, Arc<[u8]>>) -> CommandResult {
    let mut output_guard = OutputGuard::default();
    let mut output_files = Vec::new();
    for (name, bytes) in files {
        let path = directory.join(name);
        let result = fs::create_dir_all(path.parent().unwrap_or(directory));
        result.map_err(|error| CommandError::from_file(&path, error))?;
        output_files.push((output_guard.reserve("-o", &path)?, bytes));
    }
    output_files
        .iter()
        .try_for_each(|(file, bytes)| file.write(bytes))
}
