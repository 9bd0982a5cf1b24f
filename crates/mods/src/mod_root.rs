//! Finds the directories between a variant or a test and the root directory of its mod.
//!
//! A ruleset is inside a mod only by the name of a directory above it, since the answer decides which files a sandboxed script can
//! read. A test can be in any subdirectory, so the search goes up to the nearest directory that has a ruleset.

use std::path::{Path, PathBuf};

use luamino_script::MAX_PARENT_DEPTH;

use crate::{builtin, data_directory, mod_layout};

/// The names of directories that are part of the mod in the directory above them.
const SUBDIRECTORY_NAMES: [&str; 4] = ["variants", "tests", "test", "spec"];
/// Entries that mark the root directory of a project.
const ROOT_MARKERS: [&str; 2] = [".git", ".luarc.json"];

/// Returns the directories above that of the ruleset at `script_path`, up to its mod's root, the nearest first.
pub(crate) fn list_ruleset_parents(script_path: &Path) -> Vec<PathBuf> {
    let directories = list_candidate_directories(script_path);
    let stem = script_path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    // `variants/variants.lua` is a mod of that name, as `install` writes it.
    if is_mod_subdirectory(&directories[0])
        && get_name(&directories[0]) == Some(stem.to_lowercase())
    {
        return Vec::new();
    }
    select_parents(&directories, find_depth_by_name(&directories))
}

/// Returns the directories above that of the test at `test_path`, up to its mod's root, the nearest first.
///
/// If `is_ruleset` accepts no script, as when the mod has a syntax error, the root is the nearest directory with a script.
pub(crate) fn list_test_parents(
    test_path: &Path,
    is_ruleset: impl Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let directories = list_candidate_directories(test_path);
    let min_depth = find_depth_by_name(&directories);
    let find_depth = |accepts: &dyn Fn(&Path) -> bool| {
        (min_depth..directories.len()).find(|depth| {
            list_scripts(&directories[*depth])
                .iter()
                .any(|path| accepts(path))
        })
    };
    let depth = find_depth(&is_ruleset).or_else(|| find_depth(&|_| true));
    select_parents(&directories, depth.unwrap_or(min_depth))
}

/// Returns the directory of `file` and those above it that can be the root of its mod, the nearest first.
fn list_candidate_directories(file: &Path) -> Vec<PathBuf> {
    let get_next = |directory: &PathBuf| {
        let parent = get_parent(directory);
        // The rules directory holds unrelated mods, and tests of the built-in rulesets in a subdirectory.
        let is_outermost = !is_mod_subdirectory(directory)
            && (has_root_marker(directory)
                || is_same_directory(&parent, data_directory::get_rules_directory()));
        (!is_outermost).then_some(parent)
    };
    let directories = std::iter::successors(Some(get_directory(file)), get_next);
    directories.take(MAX_PARENT_DEPTH + 1).collect()
}

/// Returns the index in `directories` of the one that holds the nearest `tests/` or `variants/`, or 0 if there is none.
fn find_depth_by_name(directories: &[PathBuf]) -> usize {
    let Some(first) = directories
        .iter()
        .position(|directory| is_mod_subdirectory(directory))
    else {
        return 0;
    };
    let mut depths = first..directories.len();
    let depth = depths.find(|depth| !is_mod_subdirectory(&directories[*depth]));
    // A distant directory of such a name may be unrelated, so it must also have a script beside it.
    let is_mod_root = |depth: &usize| first == 0 || !list_scripts(&directories[*depth]).is_empty();
    depth.filter(is_mod_root).unwrap_or(0)
}

/// Returns the scripts directly in `directory`, without tests.
fn list_scripts(directory: &Path) -> Vec<PathBuf> {
    let mut scripts = mod_layout::list_entries(&directory.join(".")).unwrap_or_default();
    scripts.retain(|path| mod_layout::is_lua(path) && !mod_layout::is_test(path));
    scripts
}

/// Returns the parents among `directories`, up to the root at index `root_depth`.
fn select_parents(directories: &[PathBuf], root_depth: usize) -> Vec<PathBuf> {
    let mut parents = directories[1..=root_depth].to_vec();
    // The tests of the built-in scripts load those as built in, not as a mod's own files.
    parents.pop_if(|root| is_same_directory(root, builtin::get_override_directory()));
    parents
}

fn is_same_directory(directory: &Path, other: Option<PathBuf>) -> bool {
    other.is_some_and(|other| same_file::is_same_file(directory.join("."), other).unwrap_or(false))
}

fn is_mod_subdirectory(directory: &Path) -> bool {
    get_name(directory).is_some_and(|name| SUBDIRECTORY_NAMES.contains(&name.as_str()))
        && !directory.join(".git").exists()
}

fn has_root_marker(directory: &Path) -> bool {
    ROOT_MARKERS
        .iter()
        .any(|name| directory.join(name).exists())
}

/// Returns the real name of `directory`, in lower case.
fn get_name(directory: &Path) -> Option<String> {
    let real_path = directory.join(".").canonicalize().ok()?;
    Some(real_path.file_name()?.to_string_lossy().to_lowercase())
}

fn get_directory(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).into()
}

/// Returns the parent of `directory`, with no `..` unless that is needed, as the path appears in messages.
fn get_parent(directory: &Path) -> PathBuf {
    if directory.file_name().is_some() && !directory.is_symlink() {
        get_directory(directory)
    } else {
        directory.join("..")
    }
}
