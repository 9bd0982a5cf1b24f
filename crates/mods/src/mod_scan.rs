//! Scans the user's rules directory for installed mods.

use std::io;
use std::path::{Path, PathBuf};

use luamino_engine::is_same_name;
use luamino_script::{Origin, ScriptId, Sources};

use crate::error::EntryError;
use crate::{builtin, data_directory, mod_layout};

pub struct InstalledMod {
    pub name: String,
    /// The path of the mod's ruleset file.
    pub main_script: PathBuf,
    /// The mod's entry in the rules directory: its own directory, or `main_script` itself.
    pub entry: PathBuf,
}

impl InstalledMod {
    /// Returns whether the mod is at `NAME.lua` or `NAME/NAME.lua`, which takes precedence over any other copy of it.
    fn is_at_canonical_path(&self) -> bool {
        self.main_script == self.entry
            || (self.entry.file_name() == self.main_script.file_stem()
                && self.main_script.parent() == Some(&self.entry))
    }
}

/// An entry of the rules directory that is not a ruleset.
pub struct InvalidEntry {
    pub path: PathBuf,
    pub reason: EntryError,
    /// The entry is a test, a part, an image or a sound, which a ruleset next to it may use.
    pub is_companion: bool,
}

/// The menu shows an invalid entry as a ruleset that fails to load, with `reason` as its error.
impl Sources for InvalidEntry {
    fn main_script_id(&self) -> ScriptId {
        let name = self.path.file_name().unwrap_or_default();
        ScriptId::new(Origin::User, name.to_string_lossy())
    }

    fn read_script(&self, _id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        Err(io::Error::other(self.reason.to_string()))
    }
}

#[derive(Default)]
pub struct ScanResult {
    /// The mods in order of precedence: a name that several mods have refers to the first.
    pub mods: Vec<InstalledMod>,
    pub invalid_entries: Vec<InvalidEntry>,
}

pub fn scan_rules_directory() -> ScanResult {
    let mut result = ScanResult::default();
    let entries = data_directory::get_rules_directory()
        .and_then(|directory| mod_layout::list_entries(&directory).ok());
    for entry in entries.unwrap_or_default() {
        match parse_entry(&entry) {
            Ok(installed) => result.mods.push(installed),
            Err(reason) => result.invalid_entries.push(InvalidEntry {
                is_companion: is_companion(&entry),
                path: entry,
                reason,
            }),
        }
    }
    let get_sort_key = |installed: &InstalledMod| {
        (
            !installed.is_at_canonical_path(),
            installed.main_script.clone().into_os_string(),
        )
    };
    result.mods.sort_by_cached_key(get_sort_key);
    rename_duplicates(&mut result.mods);
    result
}

/// Gives a mod the name of its directory if an earlier mod has its name, unless that is taken too.
fn rename_duplicates(mods: &mut [InstalledMod]) {
    for index in 0..mods.len() {
        let contains_name = |mods: &[InstalledMod], name: &str| {
            mods.iter().any(|other| is_same_name(&other.name, name))
        };
        let installed = &mods[index];
        if contains_name(&mods[..index], &installed.name)
            && installed.main_script != installed.entry
            && let Some(name) = installed.entry.file_name().and_then(|name| name.to_str())
            && !contains_name(mods, name)
        {
            mods[index].name = name.into();
        }
    }
}

/// Finds the installed mod that `require(name)` refers to. A built-in name never refers to a mod.
pub(crate) fn find_requirable_mod(name: &str) -> Option<InstalledMod> {
    if builtin::is_builtin_name(name) {
        return None;
    }
    scan_rules_directory()
        .mods
        .into_iter()
        .find(|installed| installed.name == name)
}

fn parse_entry(entry: &Path) -> Result<InstalledMod, EntryError> {
    let main_script = find_entry_script(entry)?;
    let file_name = main_script.file_name().and_then(|name| name.to_str());
    let file_name = file_name.ok_or(EntryError::NonUnicodeName)?;
    let installed = InstalledMod {
        name: mod_layout::strip_extension(file_name).into(),
        main_script,
        entry: entry.into(),
    };
    if entry.ends_with("parts") && !installed.is_at_canonical_path() {
        return Err(EntryError::PartsDirectory);
    }
    Ok(installed)
}

fn find_entry_script(entry: &Path) -> Result<PathBuf, EntryError> {
    if entry.is_dir() {
        Ok(mod_layout::find_main_script(entry)?)
    } else if mod_layout::is_test(entry) {
        Err(EntryError::IsTest)
    } else if mod_layout::is_lua(entry) {
        Ok(entry.into())
    } else if mod_layout::is_zip(entry) {
        Err(EntryError::IsZip)
    } else if !entry.exists() {
        Err(EntryError::BrokenLink)
    } else {
        Err(EntryError::NotLua)
    }
}

fn is_companion(entry: &Path) -> bool {
    let is_media = luamino_script::Asset::has_asset_extension(&entry.to_string_lossy());
    is_media || mod_layout::is_test(entry) || entry.ends_with("parts")
}
