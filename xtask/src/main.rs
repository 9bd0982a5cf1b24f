//! Generates the files that are checked in to the repository. Run it as `cargo xtask TASK`.

mod freeze;
mod versions;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const USAGE: &str = "usage: cargo xtask TASK

tasks:
  refresh-versions  update the hashes of the built-in scripts in crates/storage/data/builtin-versions.txt
  freeze            write the missing frozen replays of built-in rulesets, and the missing results of frozen replays";

type TaskResult<T = ()> = Result<T, Box<dyn Error>>;

fn get_repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Writes `bytes` to `path`, and prints the path.
fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> TaskResult {
    std::fs::write(path, bytes).map_err(|error| format!("{}: {error}", path.display()))?;
    println!("wrote {}", path.canonicalize()?.display());
    Ok(())
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let result = match arguments.as_slice() {
        [task] if task == "refresh-versions" => versions::refresh_versions(),
        [task] if task == "freeze" => freeze::freeze_missing_samples(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
