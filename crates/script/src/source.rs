//! The `Sources` trait, through which scripts and assets are read from the disk, the binary or a replay.

mod asset;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use asset::{Asset, AssetError};

/// The maximum size of one script.
pub const MAX_SCRIPT_BYTES: usize = 1 << 20;

/// The directory, among a ruleset's own files, that has a subdirectory for each required mod. The dot prevents
/// `require` from naming it. Replays and packs store this name.
pub const REQUIRED_MODS: &str = "required.mods/";

/// The most directory levels between a variant or a test and the root directory of its mod.
pub const MAX_PARENT_DEPTH: usize = 6;

/// The path prefixes of the files in the parent directories of a variant or a test, the nearest first. They are stored as
/// required mods, whose scripts see only their own files, under names that `require` cannot spell.
const PARENT_PREFIXES: [&str; MAX_PARENT_DEPTH] = [
    "required.mods/parent.1/",
    "required.mods/parent.2/",
    "required.mods/parent.3/",
    "required.mods/parent.4/",
    "required.mods/parent.5/",
    "required.mods/parent.6/",
];

/// Returns the path prefix of each parent directory, the nearest first.
pub fn list_parent_prefixes() -> impl Iterator<Item = String> {
    PARENT_PREFIXES.into_iter().map(String::from)
}

/// If `path` is in a parent directory, returns that directory's index, from 0, and the path within it.
pub fn split_parent_prefix(path: &str) -> Option<(usize, &str)> {
    let mut prefixes = PARENT_PREFIXES.iter().enumerate();
    prefixes.find_map(|(index, prefix)| Some((index, path.strip_prefix(prefix)?)))
}

/// Implements [`Sources::list_directory`] for a list of file `paths`.
pub fn list_children<'a>(paths: impl Iterator<Item = &'a str>, directory: &str) -> Vec<String> {
    let names = paths.filter_map(|path| path.strip_prefix(directory)?.split_inclusive('/').next());
    Vec::from_iter(BTreeSet::from_iter(names).into_iter().map(String::from))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// The script is in the directory of the user's ruleset.
    User,
    Builtin,
}

/// Identifies a script independently of the machine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ScriptId {
    pub origin: Origin,
    /// The path relative to the origin's directory, with `/` separators, such as `parts/bomb.lua`.
    pub path: String,
}

impl ScriptId {
    pub fn new(origin: Origin, path: impl Into<String>) -> Self {
        Self {
            origin,
            path: path.into(),
        }
    }

    /// Returns the directory of the required mod that contains this script, including the trailing `/`.
    pub fn mod_directory(&self) -> Option<&str> {
        let name_start = self.path.rfind(REQUIRED_MODS)? + REQUIRED_MODS.len();
        Some(&self.path[..=name_start + self.path[name_start..].find('/')?])
    }

    /// Returns the name that is passed to `require` for this script.
    pub fn module_name(&self) -> String {
        self.path
            .rsplit_once('.')
            .map_or(&*self.path, |(stem, _)| stem)
            .replace('/', ".")
    }
}

pub trait Sources: Send + Sync {
    /// Returns the id of the script that returns the rules.
    fn main_script_id(&self) -> ScriptId;

    /// Returns the bytes of the script `id`, or `None` if it does not exist.
    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>>;

    /// Returns the image or sound at `path`, or `None` if these sources never contain assets, as in a replay.
    /// An error names the file. [`Self::poll_changes`] ignores changes to assets.
    fn load_asset(&self, _path: &str) -> Result<Option<Arc<Asset>>, AssetError> {
        Ok(None)
    }

    /// Returns the name of the script `id` in error messages.
    fn label(&self, id: &ScriptId) -> String {
        id.path.clone()
    }

    /// Returns the existing scripts, for suggesting a module name.
    fn list_scripts(&self) -> Vec<ScriptId> {
        Vec::new()
    }

    /// Returns the names in one of the ruleset's own directories. `directory` is empty or ends with `/`, as do the names
    /// of subdirectories.
    fn list_directory(&self, _directory: &str) -> Vec<String> {
        Vec::new()
    }

    /// Returns whether any script that was requested, found or not, has changed since. Reports each change once.
    fn poll_changes(&self) -> bool {
        false
    }
}

/// The text of every script that a ruleset loaded, without byte-order marks and with LF line endings.
/// Match replays and network messages serialise it field by field, so its layout must not change.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ScriptBundle {
    pub main: ScriptId,
    pub scripts: BTreeMap<ScriptId, String>,
}

impl Sources for ScriptBundle {
    fn main_script_id(&self) -> ScriptId {
        self.main.clone()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        Ok(self.scripts.get(id).map(|text| text.clone().into_bytes()))
    }
}

/// Serves the script text that was loaded, regardless of later file changes, with the original labels and assets.
struct FrozenSources {
    bundle: Arc<ScriptBundle>,
    original: Arc<dyn Sources>,
}

impl Sources for FrozenSources {
    fn main_script_id(&self) -> ScriptId {
        self.bundle.main_script_id()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        self.bundle.read_script(id)
    }

    fn load_asset(&self, path: &str) -> Result<Option<Arc<Asset>>, AssetError> {
        self.original.load_asset(path)
    }

    fn label(&self, id: &ScriptId) -> String {
        self.original.label(id)
    }
}

impl ScriptBundle {
    /// Returns sources that have these scripts, and the images, sounds and file labels of `original`.
    pub fn with_assets_of(self: Arc<Self>, original: Arc<dyn Sources>) -> Arc<dyn Sources> {
        Arc::new(FrozenSources {
            bundle: self,
            original,
        })
    }
}
