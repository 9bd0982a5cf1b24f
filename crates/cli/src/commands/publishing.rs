//! The code that `pack` and `export` share: checking a mod, packing it, and reporting which files were packed.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use luamino_engine::escape_control_characters;
use luamino_mods::{BuiltPack, DiskSources, FileSelection, Pack, PackBuilder};
use luamino_script::{CheckOptions, CheckReport, Dependencies, Game, LoadOptions, Sources};
use luamino_tools::stdio::stderr;
use luamino_tools::{CommandError, CommandResult};

#[derive(clap::Args)]
pub(crate) struct IncludeArgs {
    /// Also publish this file or directory of the mod; repeatable
    #[arg(long = "include", value_name = "PATH")]
    pub include: Vec<PathBuf>,
}

/// Which files of a ruleset's directory are candidates for its pack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PackExtent {
    /// The directory is the mod's own.
    WholeDirectory,
    /// The directory may hold unrelated files.
    DependenciesOnly,
}

/// Checks and packs the ruleset `game`, which was loaded from `sources`. `consequence` ends the report of a failed check.
pub(super) fn build_pack(
    sources: &Arc<DiskSources>,
    game: &Game,
    extent: PackExtent,
    include_args: &IncludeArgs,
    consequence: &str,
) -> CommandResult<Pack> {
    let selection = FileSelection::with_included(&include_args.include, &sources.directory())?;
    let mut builder = PackBuilder::new(sources, selection);
    if extent == PackExtent::WholeDirectory {
        builder.add_mod_directory()?;
    }
    let mut report = check_ruleset(sources.clone(), consequence)?;
    let mut dependencies = Dependencies::find(game);
    dependencies.assets.append(&mut report.drawn_images);
    builder.add_dependencies(&dependencies)?;
    let BuiltPack {
        pack,
        mut omitted_paths,
    } = builder.finish()?;
    (pack.verify_scripts(game))
        .map_err(|error| CommandError::Runtime(format!("{error}\n{consequence}")))?;

    if extent == PackExtent::DependenciesOnly {
        print_paths("the pack holds", pack.files().keys())?;
        let possible_assets = dependencies.possible_assets.into_iter();
        omitted_paths.extend(possible_assets.filter(|path| !pack.files().contains_key(path)));
    }
    if !omitted_paths.is_empty() {
        print_paths("left out (--include PATH adds one)", omitted_paths.iter())?;
    }
    Ok(pack)
}

pub(super) fn print_paths<'a>(
    heading: &str,
    paths: impl Iterator<Item = &'a String>,
) -> CommandResult {
    let lines = paths.map(|path| format!("\n  {}", path.escape_debug()));
    let note = format!("note: {heading}:{}", String::from_iter(lines));
    Ok(writeln!(stderr(), "{}", escape_control_characters(&note))?)
}

/// Runs `check` and prints its warnings and errors. If there is an error, fails with the message `consequence`.
pub(super) fn check_ruleset(
    sources: Arc<dyn Sources>,
    consequence: &str,
) -> CommandResult<CheckReport> {
    let check_options = CheckOptions {
        has_glyph: luamino_render::has_glyph,
        ..Default::default()
    };
    let report = luamino_script::check_ruleset(
        sources,
        &LoadOptions::default().with_print_disabled(),
        check_options,
    );
    for warning in &report.warnings {
        writeln!(stderr(), "warning: {warning}")?;
    }
    for error in &report.errors {
        writeln!(stderr(), "{error}")?;
    }
    if report.errors.is_empty() {
        return Ok(report);
    }
    Err(CommandError::Runtime(consequence.into()))
}
