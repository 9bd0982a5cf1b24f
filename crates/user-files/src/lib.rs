//! Implements the app's `UserFiles` on a file system: settings, rulesets, installs and replays.
//!
//! Internal to luamino: this API may change in any release.
//!
//! The desktop uses it on the disk, and the web page on Emscripten's in-memory file system. It is a crate of its own
//! because `luamino-app` does no I/O and `luamino-mods` does not depend on the app.

mod text_file;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_app::{InstallResult, ListedRuleset, TextFile, UserFiles};
use luamino_mods::mod_scan::{self};
use luamino_mods::{
    DiskSources, PendingInstall, RoomInstallResult, data_directory, install_room_rules, mod_layout,
    rulesets,
};
use luamino_replay::FileError;
use luamino_script::Sources;
use luamino_storage::DiskStorage;
use luamino_versus::RulesetPackage;

use crate::text_file::DiskTextFile;
use luamino_mods::ModError;

/// The user's files in a data directory.
pub struct DiskUserFiles {
    /// The user data directory. If it is `None`, nothing is saved.
    pub data_directory: Option<PathBuf>,
    /// A directory of unpacked mods, as from a share link, that are listed but not installed.
    pub shared_mods_directory: Option<PathBuf>,
}

impl DiskUserFiles {
    pub fn from_environment() -> Self {
        Self {
            data_directory: data_directory::get_path(),
            shared_mods_directory: None,
        }
    }

    fn list_shared_mods(&self) -> impl Iterator<Item = ListedRuleset> {
        let directories = self
            .shared_mods_directory
            .iter()
            .flat_map(|parent| mod_layout::list_entries(parent).unwrap_or_default());
        directories.filter_map(|directory| {
            // The suffix distinguishes it from the player's edited copy, which has the plain name.
            let name = format!("{} (shared)", directory.file_name()?.display());
            let main = mod_layout::find_main_script(&directory).ok()?;
            Some(ListedRuleset {
                name,
                is_user_ruleset: true,
                sources: Arc::new(DiskSources::from_path(&main)),
            })
        })
    }
}

impl UserFiles for DiskUserFiles {
    fn open_text_file(&self, name: &str) -> Option<Box<dyn TextFile>> {
        Some(Box::new(DiskTextFile(
            self.data_directory.as_ref()?.join(name),
        )))
    }

    fn list_rulesets(&self) -> Vec<ListedRuleset> {
        let to_listed_ruleset = |ruleset: rulesets::RulesetEntry| ListedRuleset {
            sources: ruleset.sources(),
            is_user_ruleset: ruleset.path.is_some(),
            name: ruleset.name,
        };
        let invalid_entries = mod_scan::scan_rules_directory().invalid_entries.into_iter();
        let invalid_rulesets = invalid_entries
            .filter(|invalid_entry| !invalid_entry.is_companion)
            .map(|invalid_entry| ListedRuleset {
                name: invalid_entry.main_script_id().path,
                is_user_ruleset: true,
                sources: Arc::new(invalid_entry),
            });
        rulesets::list_all()
            .into_iter()
            .map(to_listed_ruleset)
            .chain(self.list_shared_mods())
            .chain(invalid_rulesets)
            .collect()
    }

    fn open_ruleset_file(&self, path: &Path) -> Arc<dyn Sources> {
        Arc::new(DiskSources::from_path(path))
    }

    /// Returns a relative path for a file inside the data directory, so that the directory can be moved.
    fn get_canonical_path(&self, path: &Path) -> String {
        let canonicalize_or_keep =
            |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let path = canonicalize_or_keep(path);
        let relative_path = self.data_directory.as_ref().and_then(|data_directory| {
            path.strip_prefix(canonicalize_or_keep(data_directory)).ok()
        });
        relative_path.unwrap_or(&path).display().to_string()
    }

    fn install_mod(&self, zip: &Path, may_replace: bool) -> Result<InstallResult, String> {
        Ok(install_zip(zip, may_replace)?)
    }

    fn install_room_ruleset(&self, rules: &RulesetPackage) -> Result<String, String> {
        match install_room_rules(rules, false)? {
            RoomInstallResult::Installed { title, .. } => Ok(title),
            RoomInstallResult::AlreadyAvailable(message) => Err(message),
            RoomInstallResult::NameConflict(message) => {
                Err(format!("{message}, so these rules were not kept"))
            }
        }
    }

    fn read_replay(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        DiskStorage::read_replay(path)
    }

    fn get_test_directory(&self, builtin: &str) -> Option<PathBuf> {
        let rules_directory = self.data_directory.as_ref()?.join("rules");
        // A test that is next to a user's ruleset of that name would start that one instead of the built-in.
        if rules_directory.join(format!("{builtin}.lua")).exists() {
            return Some(rules_directory.join("built-in"));
        }
        Some(rules_directory)
    }

    fn create_file(&self, path: &Path, text: &str) -> io::Result<bool> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let result = match File::create_new(path) {
            Ok(mut file) => file.write_all(text.as_bytes()),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            Err(error) => return Err(error),
        };
        if result.is_err() {
            let _ = fs::remove_file(path);
        }
        result.map(|()| true)
    }
}

fn install_zip(zip: &Path, may_replace: bool) -> Result<InstallResult, ModError> {
    let pending = PendingInstall::open(zip)?;
    if let Some(existing_title) = pending.find_existing_title().filter(|_| !may_replace) {
        return Ok(InstallResult::WouldReplace {
            old_title: existing_title,
            new_title: pending.title,
        });
    }
    Ok(InstallResult::Installed {
        sources: Arc::new(DiskSources::from_path(&pending.install()?.main_script)),
        title: pending.title,
    })
}
