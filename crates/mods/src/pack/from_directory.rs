//! Fills a pack with the files of a mod that are to be published, and lists the others.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use luamino_script::{Dependencies, Game, Origin, REQUIRED_MODS, ScriptId, Sources};
use walkdir::WalkDir;

use super::archive::{PACK_MANIFEST, Pack};
use super::selection::{FileSelection, is_within};
use crate::error::{ModError, ModResult, PackError};
use crate::loader::DiskSources;
use crate::{mod_layout, mod_scan};

impl Pack {
    /// Packs the mod in `directory`, whether or not it loads.
    pub fn from_directory(directory: &Path) -> ModResult<Self> {
        let main =
            mod_layout::find_main_script(directory).map_err(|error| error.with_path(directory))?;
        let sources = Arc::new(DiskSources::from_path(&main));
        let mut builder = PackBuilder::new(&sources, FileSelection::default());
        builder.add_mod_directory()?;
        if let Ok(game) = Game::load_with_print_disabled(sources.clone()) {
            builder.add_dependencies(&Dependencies::find(&game))?;
        }
        Ok(builder.finish()?.pack)
    }
}

/// A pack, and the paths that were omitted from it.
pub struct BuiltPack {
    pub pack: Pack,
    /// Paths within the mod. A directory of which nothing was packed is one entry, which ends with `/`.
    pub omitted_paths: BTreeSet<String>,
}

pub struct PackBuilder<'a> {
    sources: &'a DiskSources,
    selection: FileSelection,
    pack: Pack,
    omitted_paths: Vec<String>,
}

impl<'a> PackBuilder<'a> {
    pub fn new(sources: &'a DiskSources, selection: FileSelection) -> Self {
        let mut pack = Pack::default();
        pack.main_script = sources.main_script_id().path;
        Self {
            sources,
            selection,
            pack,
            omitted_paths: Vec::new(),
        }
    }

    /// Adds the selected files of the ruleset's directory, or of its zip.
    pub fn add_mod_directory(&mut self) -> ModResult {
        let Some(source_pack) = self.sources.pack() else {
            return self.add_directory("", &self.sources.directory());
        };
        for path in source_pack.files().keys() {
            if self.selection.contains_file(path) {
                self.add_user_file(&ScriptId::new(Origin::User, path))?;
            } else {
                self.omitted_paths.push(path.clone());
            }
        }
        Ok(())
    }

    /// Adds the scripts, images and sounds in `dependencies`, and each installed mod that one of those scripts is part of.
    pub fn add_dependencies(&mut self, dependencies: &Dependencies) -> ModResult {
        let paths = dependencies.scripts.keys().map(|id| &id.path);
        let mod_names: BTreeSet<&str> = paths
            .filter(|path| !self.pack.contains(path))
            .filter_map(|path| path.strip_prefix(REQUIRED_MODS)?.split('/').next())
            .collect();
        for required_mod in mod_names
            .into_iter()
            .filter_map(mod_scan::find_requirable_mod)
        {
            let prefix = format!("{REQUIRED_MODS}{}/", required_mod.name);
            if required_mod.entry.is_dir() && !self.sources.contains_subdirectory(&prefix) {
                self.add_directory(
                    &prefix,
                    &DiskSources::from_path(&required_mod.main_script).directory(),
                )?;
            }
        }
        let assets = (dependencies.assets.iter()).filter_map(|path| self.sources.find_asset(path));
        let ids: Vec<ScriptId> = dependencies.scripts.keys().cloned().chain(assets).collect();
        ids.iter().try_for_each(|id| self.add_user_file(id))
    }

    /// Adds the included paths that are still missing, and fails if one names no file.
    pub fn finish(mut self) -> ModResult<BuiltPack> {
        let included_paths: Vec<String> =
            self.selection.included_paths().map(String::from).collect();
        for path in included_paths {
            let disk_path = self.sources.directory().join(&path);
            if disk_path.is_dir() && !disk_path.is_symlink() {
                self.add_directory(&format!("{path}/"), &disk_path)?;
            } else if disk_path.exists() {
                self.add_user_file(&ScriptId::new(Origin::User, &path))?;
            }
            if !self.has_file_within(&path) {
                return Err(ModError::EmptyInclude(disk_path));
            }
        }
        let summarize = |path: &String| {
            let directories = path.match_indices('/').map(|(index, _)| &path[..=index]);
            let mut candidates = directories.chain([path.as_str()]);
            candidates
                .find(|path| !self.has_file_within(path))
                .map(String::from)
        };
        Ok(BuiltPack {
            omitted_paths: self.omitted_paths.iter().filter_map(summarize).collect(),
            pack: self.pack,
        })
    }

    fn has_file_within(&self, directory: &str) -> bool {
        self.pack
            .files()
            .keys()
            .any(|path| is_within(path, directory))
    }

    /// Adds the selected files of `directory`, with `prefix` before each path.
    fn add_directory(&mut self, prefix: &str, directory: &Path) -> ModResult {
        let mut entries = WalkDir::new(directory)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| ModError::Io {
                path: directory.into(),
                cause: io::Error::other(error),
            })?;
            let disk_path = entry.path();
            let relative_path = disk_path.strip_prefix(directory).unwrap_or(disk_path);
            let path = format!("{prefix}{}", relative_path.display())
                .replace(std::path::MAIN_SEPARATOR, "/");
            if entry.file_type().is_dir() {
                if !self.selection.should_enter_directory(&path, disk_path) {
                    entries.skip_current_dir();
                    self.omitted_paths.push(path + "/");
                }
            } else if !self.selection.contains_file(&path) || entry.file_name() == PACK_MANIFEST {
                self.omitted_paths.push(path);
            } else if relative_path.to_str().is_none() {
                return Err(PackError::NonUnicodeName.with_path(disk_path));
            } else {
                self.add_disk_file(&path, disk_path)?;
            }
        }
        Ok(())
    }

    /// Adds the file `id` from wherever the ruleset reads it, unless it is built in.
    fn add_user_file(&mut self, id: &ScriptId) -> ModResult {
        if id.origin == Origin::Builtin || self.pack.contains(&id.path) {
            return Ok(());
        }
        let disk_path = PathBuf::from(self.sources.label(id));
        reject_link(&disk_path)?;
        let bytes = match self.sources.read_file(id) {
            Ok(Some(bytes)) => bytes,
            Ok(None) => return Err(ModError::NotFound(disk_path)),
            Err(cause) => {
                return Err(ModError::Io {
                    path: disk_path,
                    cause,
                });
            }
        };
        let result = self.pack.add_file(&id.path, &*bytes);
        result.map_err(|error| error.with_path(&disk_path))
    }

    fn add_disk_file(&mut self, path: &str, disk_path: &Path) -> ModResult {
        if self.pack.contains(path) {
            return Ok(());
        }
        reject_link(disk_path)?;
        if !disk_path.is_file() {
            return Err(PackError::NotRegularFile.with_path(disk_path));
        }
        let file = File::open(disk_path).map_err(PackError::Io);
        let result = file.and_then(|file| self.pack.add_file(path, file));
        result.map_err(|error| error.with_path(disk_path))
    }
}

fn reject_link(disk_path: &Path) -> ModResult {
    if disk_path.is_symlink() {
        return Err(PackError::LinkOnDisk.with_path(disk_path));
    }
    Ok(())
}
