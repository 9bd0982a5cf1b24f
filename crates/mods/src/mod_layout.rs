//! The layout of a mod's directory, on disk or in a zip: which file is the main script, and which files are ignored.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::LayoutError;

/// The file name of the manifest that lists the files of a web page build or an exported site.
pub const SITE_MANIFEST: &str = "luamino-site.json";

pub fn strip_extension(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

pub fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

pub fn is_site(directory: &Path) -> bool {
    directory.join(SITE_MANIFEST).is_file()
}

/// Returns whether `name` is a hidden file, or metadata that a file manager creates.
pub(crate) fn is_ignored_name(name: &str) -> bool {
    let is_named = |ignored_name: &&str| ignored_name.eq_ignore_ascii_case(name);
    name.starts_with('.')
        || ["__MACOSX", "Thumbs.db", "desktop.ini"]
            .iter()
            .any(is_named)
}

/// Selects the ruleset among the top-level `files` of the directory named `directory`: the script whose name is a
/// prefix of the directory's, as `doctor.lua` is for `doctor-1.0`, or else the only script.
pub(crate) fn select_main_script<'a>(
    directory: &str,
    files: &[&'a str],
) -> Result<&'a str, LayoutError> {
    let is_script = |file: &&str| is_lua(file.as_ref()) && !is_test(file.as_ref());
    let scripts: Vec<&str> = files.iter().copied().filter(is_script).collect();
    let lowercase = directory.to_lowercase();
    let is_name_prefix = |script: &&str| {
        let rest = lowercase.strip_prefix(&strip_extension(script).to_lowercase());
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let best_match = scripts.iter().copied().filter(is_name_prefix);
    let best_match =
        best_match.max_by_key(|script| (script.len(), strip_extension(script) == directory));
    match (best_match, &scripts[..]) {
        (Some(main), _) | (None, &[main]) => Ok(main),
        (None, []) => Err(LayoutError::NoScript),
        (None, [first, second, ..]) => Err(LayoutError::AmbiguousScripts {
            first: first.to_string(),
            second: second.to_string(),
            directory: directory.into(),
        }),
    }
}

/// Lists the paths in `directory`, sorted, without ignored names.
pub fn list_entries(directory: &Path) -> std::io::Result<Vec<PathBuf>> {
    const MAX_ENTRIES: usize = 10_000;
    let entries = directory.read_dir()?.take(MAX_ENTRIES).flatten();
    let visible_entries =
        entries.filter(|entry| !is_ignored_name(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<PathBuf> = visible_entries.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// Finds the ruleset file in a mod's `directory`, or in its only subdirectory, which unzipping often creates.
pub fn find_main_script(directory: &Path) -> Result<PathBuf, LayoutError> {
    find_top_level_main_script(directory).or_else(|error| {
        match list_entries(directory).as_deref() {
            Ok([only_entry]) if only_entry.is_dir() => find_top_level_main_script(only_entry),
            _ => Err(error),
        }
    })
}

fn find_top_level_main_script(directory: &Path) -> Result<PathBuf, LayoutError> {
    let paths = list_entries(directory)?;
    let files: Vec<&str> = paths
        .iter()
        .filter_map(|path| path.file_name()?.to_str())
        .collect();
    let canonical_path = directory.canonicalize()?;
    let name = directory
        .file_name()
        .or(canonical_path.file_name())
        .unwrap_or_default();
    Ok(directory.join(select_main_script(&name.to_string_lossy(), &files)?))
}

/// Lists the scripts in `directory` and in its immediate subdirectories, excluding tests.
pub fn list_scripts_in(directory: &Path) -> Vec<String> {
    const MAX_ENTRIES: usize = 10_000;
    let entries = WalkDir::new(directory)
        .max_depth(2)
        // On Emscripten, walkdir 3 yields no entry when it follows links. The page's files have none.
        .follow_links(cfg!(not(target_family = "wasm")))
        .into_iter()
        .take(MAX_ENTRIES);
    collect_sorted_scripts(
        entries
            .flatten()
            .filter_map(|entry| Some(entry.path().strip_prefix(directory).ok()?.into())),
    )
}

/// Returns the visible scripts among `paths` that are not tests, sorted and with `/` as the separator.
pub(super) fn collect_sorted_scripts(paths: impl Iterator<Item = PathBuf>) -> Vec<String> {
    let paths = paths.filter(|path| is_lua(path) && !is_test(path));
    let paths = paths.filter_map(|path| Some(path.to_str()?.replace('\\', "/")));
    let mut paths: Vec<String> = paths.filter(|path| !path.starts_with('.')).collect();
    paths.sort();
    paths
}

pub fn is_lua(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

pub fn is_test(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().ends_with("_test.lua")
}
