//! Decides which files of a mod are published.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use luamino_script::Asset;

use super::archive::normalize_nfc;
use crate::error::{IncludeError, ModError, ModResult};
use crate::mod_layout;

/// The prefixes of the names of README and licence files, in lower case.
const DOCUMENT_NAMES: [&str; 6] = [
    "readme",
    "license",
    "licence",
    "copying",
    "notice",
    "unlicense",
];
const DOCUMENT_EXTENSIONS: [&str; 4] = ["md", "markdown", "txt", "rst"];

/// The files to publish: scripts, images, sounds, README and licence files, and those named with `--include`.
#[derive(Default)]
pub struct FileSelection {
    /// Paths of files and directories within the mod, with `/` between components.
    included_paths: BTreeSet<String>,
}

impl FileSelection {
    /// Each of `arguments` is relative to `mod_directory` or, failing that, to the working directory.
    pub fn with_included(arguments: &[PathBuf], mod_directory: &Path) -> ModResult<Self> {
        let resolve = |argument: &PathBuf| {
            let relative_path = strip_directory(argument, mod_directory);
            let relative_path = relative_path
                .filter(|_| !mod_directory.join(argument).exists() || argument.is_absolute());
            to_pack_path(relative_path.as_ref().unwrap_or(argument)).map_err(|cause| {
                ModError::InvalidInclude {
                    path: argument.clone(),
                    cause,
                }
            })
        };
        let included_paths = arguments.iter().map(resolve).collect::<ModResult<_>>()?;
        Ok(Self { included_paths })
    }

    pub(super) fn included_paths(&self) -> impl Iterator<Item = &str> {
        self.included_paths.iter().map(String::as_str)
    }

    /// Returns whether the file at `path` within the mod is published.
    pub(super) fn contains_file(&self, path: &str) -> bool {
        let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_mod_content = mod_layout::is_lua(name.as_ref())
            || Asset::has_asset_extension(name)
            || is_document(name);
        let is_dependency = directory.split('/').any(is_dependency_directory);
        !mod_layout::is_ignored_name(name)
            && ((is_mod_content && !is_dependency) || self.is_included(path))
    }

    /// Returns whether the directory at `path` within the mod, and at `disk_path` on disk, can hold a published file.
    pub(super) fn should_enter_directory(&self, path: &str, disk_path: &Path) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_generated = is_dependency_directory(name)
            || mod_layout::is_site(disk_path)
            || ["CACHEDIR.TAG", "pyvenv.cfg"]
                .iter()
                .any(|marker| disk_path.join(marker).exists());
        let leads_to_included = self
            .included_paths()
            .any(|included| is_within(included, path));
        !mod_layout::is_ignored_name(name)
            && (!is_generated || leads_to_included || self.is_included(path))
    }

    fn is_included(&self, path: &str) -> bool {
        self.included_paths()
            .any(|included| is_within(path, included))
    }
}

/// Returns whether `path` is `directory`, or is inside it.
pub(super) fn is_within(path: &str, directory: &str) -> bool {
    Path::new(path).starts_with(directory)
}

fn is_dependency_directory(name: &str) -> bool {
    name == "node_modules"
}

/// Accepts `README`, `README.ja.md` and `LICENSE-MIT`, but not `README.md.bak` or `licence-keys.txt`.
fn is_document(name: &str) -> bool {
    let name = name.to_lowercase();
    let first_word = name.split(['.', '-']).next().unwrap_or_default();
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    DOCUMENT_NAMES.contains(&first_word)
        && !name.ends_with('~')
        && !name.contains("key")
        && extension.is_none_or(|extension| DOCUMENT_EXTENSIONS.contains(&extension))
}

/// Returns the part of `path` after `directory`, if it is inside that.
fn strip_directory(path: &Path, directory: &Path) -> Option<PathBuf> {
    let (path, directory) = (
        std::path::absolute(path).ok()?,
        std::path::absolute(directory).ok()?,
    );
    Some(path.strip_prefix(directory).ok()?.into())
}

fn to_pack_path(path: &Path) -> Result<String, IncludeError> {
    let mut names = Vec::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::Normal(name) => names.push(name.to_string_lossy()),
            _ => return Err(IncludeError::OutsideMod),
        }
    }
    if names.is_empty() {
        return Err(IncludeError::WholeMod);
    }
    if names.iter().any(|name| mod_layout::is_ignored_name(name)) {
        return Err(IncludeError::Hidden);
    }
    Ok(normalize_nfc(&names.join("/")))
}
