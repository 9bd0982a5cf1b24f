//! Installs a zipped mod into the rules directory atomically, and backs up any copy that it replaces.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_engine::is_same_name;
use luamino_script::Game;

use crate::error::{ModError, ModResult};
use crate::loader::DiskSources;
use crate::pack::Pack;
use crate::{data_directory, mod_layout, mod_scan};

/// A mod that has been read and loads successfully. Nothing has been written yet.
pub struct PendingInstall {
    pack: Arc<Pack>,
    /// The name of the directory to install it in.
    name: String,
    /// The mod's name, followed by its version if it has one.
    pub title: String,
    rules_directory: PathBuf,
}

pub struct InstalledPaths {
    /// The path of the installed ruleset file.
    pub main_script: PathBuf,
    /// The directory that the replaced copy was moved to, if there was one.
    pub backup_directory: Option<PathBuf>,
}

impl PendingInstall {
    pub fn open(zip: &Path) -> ModResult<Self> {
        Self::from_pack(zip, Pack::read_zip(zip)?)
    }

    /// Verifies that `pack` loads. `zip` is the path that error messages show.
    pub fn from_pack(zip: &Path, pack: Pack) -> ModResult<Self> {
        let pack = Arc::new(pack);
        let game =
            Game::load_with_print_disabled(Arc::new(DiskSources::from_pack(zip, pack.clone())))?;

        let name = choose_name(zip, &pack);
        Ok(Self {
            title: format_title(&name, Some(&game)),
            name,
            pack,
            rules_directory: data_directory::get_rules_directory()
                .ok_or_else(|| ModError::NoRulesDirectory(zip.into()))?,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the name and version of the mod that installing would replace, if any.
    pub fn find_existing_title(&self) -> Option<String> {
        let existing = self.list_conflicting_entries().into_iter().next()?;
        let main = mod_layout::find_main_script(&existing).unwrap_or(existing);
        let game = Game::load_with_print_disabled(Arc::new(DiskSources::from_path(&main)));
        Some(format_title(self.name(), game.ok().as_ref()))
    }

    /// Lists the installed mods of the same name, and any other entry at the target path.
    fn list_conflicting_entries(&self) -> Vec<PathBuf> {
        let is_same = |name: &str| is_same_name(name, self.name());
        let occupies_target =
            |path: &Path| is_same(&path.file_name().unwrap_or_default().to_string_lossy());
        let scan_result = mod_scan::scan_rules_directory();
        let mods = scan_result.mods.into_iter();
        let mods =
            mods.filter(|existing| is_same(&existing.name) || occupies_target(&existing.entry));
        let others = scan_result
            .invalid_entries
            .into_iter()
            .map(|invalid_entry| invalid_entry.path);
        mods.map(|existing| existing.entry)
            .chain(others.filter(|path| occupies_target(path)))
            .collect()
    }

    /// Installs the mod. An existing copy is moved to a backup directory, because it may contain the user's edits.
    pub fn install(&self) -> ModResult<InstalledPaths> {
        let directory = self.rules_directory.join(self.name());
        let backup_directory = self.unpack_and_replace(&directory);
        Ok(InstalledPaths {
            backup_directory: backup_directory.map_err(|cause| ModError::Io {
                path: directory.clone(),
                cause,
            })?,
            main_script: directory.join(&self.pack.main_script),
        })
    }

    fn unpack_and_replace(&self, directory: &Path) -> io::Result<Option<PathBuf>> {
        fs::create_dir_all(&self.rules_directory)?;
        let staging = tempfile::Builder::new()
            .prefix(".installing-")
            .tempdir_in(&self.rules_directory)?;
        let staged_mod = staging.path().join("mod");
        self.pack.unpack_into(&staged_mod)?;
        let mut renames = Vec::new();
        let mut backup_directory = None;
        let existing = self.list_conflicting_entries();
        if !existing.is_empty() {
            let backup_root = self.create_backup_directory()?;
            for copy in existing {
                let backup_path = backup_root.join(copy.file_name().unwrap_or_default());
                renames.push((copy, backup_path));
            }
            backup_directory = Some(backup_root);
        }
        renames.push((staged_mod, directory.into()));
        rename_all(&renames).map(|()| backup_directory)
    }

    /// Creates the directory `replaced/NAME-N`, with the lowest free `N`.
    fn create_backup_directory(&self) -> io::Result<PathBuf> {
        let replaced = self.rules_directory.with_file_name("replaced");
        let get_candidate_path = |number: u32| replaced.join(format!("{}-{number}", self.name()));
        let mut number = 1;
        while get_candidate_path(number).exists() {
            number += 1;
        }
        fs::create_dir_all(get_candidate_path(number)).map(|()| get_candidate_path(number))
    }
}

/// Returns the name of `pack`, unless `zip` is named after a mod with the same main script that is
/// listed under its directory's name: `doctor-2.zip` replaces the mod listed as `doctor-2`.
fn choose_name(zip: &Path, pack: &Pack) -> String {
    let zip_stem = zip.file_stem().unwrap_or_default().to_string_lossy();
    let mut mods = mod_scan::scan_rules_directory().mods.into_iter();
    let duplicate = mods.find(|installed| {
        !is_same_name(&installed.name, pack.name())
            && is_same_name(&installed.name, &zip_stem)
            && installed.main_script.ends_with(&pack.main_script)
    });
    duplicate.map_or_else(|| pack.name().into(), |installed| installed.name)
}

/// Performs each of `renames`. If one fails, the earlier ones are reverted.
fn rename_all(renames: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (index, (from, to)) in renames.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            for (from, to) in &renames[..index] {
                fs::rename(to, from)?;
            }
            return Err(error);
        }
    }
    Ok(())
}

fn format_title(name: &str, game: Option<&Game>) -> String {
    match game.and_then(|game| game.rules().version.as_ref()) {
        Some(version) => format!("{name} {version}"),
        None => name.into(),
    }
}
