//! Finds test files, and detects changes to the scripts that they can load.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use luamino_mods::{DiskSources, builtin, mod_layout};
use walkdir::{DirEntry, WalkDir};

use crate::error::{CommandError, CommandResult};

/// The path, size and modification time of each script.
pub(super) type FileVersions = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub(super) fn find_tests(path: &Path) -> CommandResult<Vec<PathBuf>> {
    if path.is_file() {
        let advice =
            "this is not a *_test.lua file; name one or its directory, or use `luamino check`";
        let tests = mod_layout::is_test(path).then(|| vec![path.into()]);
        return tests.ok_or_else(|| CommandError::from_file(path, advice));
    }
    path.metadata()
        .map_err(|error| CommandError::from_file(path, error))?;
    let mut files = Vec::new();
    for entry in walk_directory(path) {
        let entry = entry.map_err(|error| CommandError::from_file(path, error))?;
        if mod_layout::is_test(entry.path()) {
            files.push(
                entry
                    .path()
                    .strip_prefix(".")
                    .unwrap_or(entry.path())
                    .into(),
            );
        }
    }
    if files.is_empty() {
        return Err(CommandError::from_file(
            path,
            "there is no *_test.lua file here",
        ));
    }
    Ok(files)
}

/// Returns the directories that hold every script that the tests at `paths` can reach.
pub(super) fn list_watched_directories(paths: &[PathBuf]) -> BTreeSet<PathBuf> {
    let tests = paths
        .iter()
        .flat_map(|path| find_tests(path).unwrap_or_default());
    let mod_roots = tests.filter_map(|test| {
        Some(
            DiskSources::from_path(&test)
                .search_directories()
                .last()?
                .join("."),
        )
    });
    mod_roots
        .chain(paths.iter().cloned())
        .chain(builtin::get_override_directory())
        .collect()
}

/// Returns the versions of all scripts in `directories`.
pub(super) fn read_file_versions(directories: &BTreeSet<PathBuf>) -> FileVersions {
    let read_version = |entry: DirEntry| {
        let metadata = entry.path().metadata().ok()?;
        Some((entry.into_path(), metadata.len(), metadata.modified().ok()))
    };
    let entries = directories
        .iter()
        .flat_map(|directory| walk_directory(directory))
        .flatten();
    entries
        .filter(|entry| mod_layout::is_lua(entry.path()))
        .filter_map(read_version)
        .collect()
}

fn walk_directory(
    directory: &Path,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    let is_hidden = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let is_cache =
        |entry: &DirEntry| entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    let entries = WalkDir::new(directory).sort_by_file_name().into_iter();
    entries.filter_entry(move |entry| !is_hidden(entry) && !is_cache(entry))
}
