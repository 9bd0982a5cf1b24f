//! `luamino pack`: checks a mod and writes it to one zip file.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use luamino_engine::escape_control_characters;
use luamino_mods::{DiskSources, mod_layout};
use luamino_script::{Game, Sources};
use luamino_tools::output_guard::OutputGuard;
use luamino_tools::stdio::stdout;
use luamino_tools::{CommandError, CommandResult};

use super::publishing::{IncludeArgs, PackExtent, build_pack};

#[derive(clap::Args)]
pub(crate) struct PackArgs {
    /// The mod's directory, or a .lua file to pack with only the files that it can use
    #[arg(value_name = "MOD")]
    mod_path: PathBuf,
    /// Where to save it [default: NAME.zip]
    #[arg(short = 'o', long = "output", value_name = "FILE.zip")]
    output: Option<PathBuf>,
    #[command(flatten)]
    include_args: IncludeArgs,
}

pub(crate) fn run(args: &PackArgs) -> CommandResult {
    let is_single_script = mod_layout::is_lua(&args.mod_path) && !args.mod_path.is_dir();
    let main = if is_single_script {
        args.mod_path.clone()
    } else {
        mod_layout::find_main_script(&args.mod_path)
            .map_err(|error| error.with_path(&args.mod_path))?
    };
    let sources = Arc::new(DiskSources::from_path(&main));
    let name = mod_layout::strip_extension(&sources.main_script_id().path).to_string();
    let get_default_path = || format!("{name}.zip").into();
    let path: PathBuf = args.output.clone().unwrap_or_else(get_default_path);
    if !mod_layout::is_zip(&path) {
        return Err(CommandError::Usage(format!(
            "-o {}: the name must end with .zip",
            path.display()
        )));
    }
    let game = Game::load_with_print_disabled(sources.clone())?;
    let mut output_guard = OutputGuard::default();
    output_guard.protect_scripts(&game, &*sources);
    let output = output_guard.reserve("-o", &path)?;

    let extent = if is_single_script {
        PackExtent::DependenciesOnly
    } else {
        PackExtent::WholeDirectory
    };
    let pack = build_pack(
        &sources,
        &game,
        extent,
        &args.include_args,
        "Nothing was packed.",
    )?;
    output.write(
        &pack
            .to_zip()
            .map_err(|error| output.to_command_error(error))?,
    )?;
    let message = format!("Packed {} into {}", pack.name(), path.display());
    Ok(writeln!(
        stdout(),
        "{}",
        escape_control_characters(&message)
    )?)
}
