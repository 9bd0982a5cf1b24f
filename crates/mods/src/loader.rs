//! Loads a ruleset's scripts and assets from its directory or zip, from the mods that it requires and from the
//! built-in scripts. It also polls the scripts for changes, for hot reload.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use luamino_script::{
    Asset, AssetError, Game, MAX_SCRIPT_BYTES, Origin, REQUIRED_MODS, ScriptId, Sources,
    list_children, list_parent_prefixes, split_parent_prefix,
};

use crate::assets::{self, AssetCache};
use crate::bounded_read::read_bounded;
use crate::pack::Pack;
use crate::{builtin, mod_layout, mod_root, mod_scan};

/// A file's size, modification time and creation time, or `None` if the file is missing.
type FileVersion = Option<(u64, Option<SystemTime>, Option<SystemTime>)>;

#[derive(Default)]
struct WatchState {
    /// The version of each path that was requested. Polling by path detects editors that save by renaming or deleting.
    versions: HashMap<PathBuf, FileVersion>,
    /// A read or a poll has detected a change that has not been reported yet.
    has_changed: bool,
    /// The directories of the required mods that scripts were read from.
    mod_directories: BTreeSet<String>,
}

impl WatchState {
    fn record_version(&mut self, path: &Path, version: FileVersion) {
        let previous_version = self.versions.insert(path.into(), version);
        self.has_changed |=
            previous_version.is_some_and(|previous_version| previous_version != version);
    }
}

/// The `Sources` of a ruleset on disk, in a zip, or built in.
pub struct DiskSources {
    main: ScriptId,
    /// The main script's directory as given on the command line, or its zip. `None` for a built-in ruleset.
    main_directory: Option<PathBuf>,
    pack: Option<Arc<Pack>>,
    /// For a variant or a test, the directories above `main_directory`, up to the root of its mod.
    parent_directories: Vec<PathBuf>,
    /// The path prefix of each parent directory, or of each copy of one that is bundled with the ruleset.
    parent_prefixes: Vec<String>,
    watch_state: Mutex<WatchState>,
    assets: Mutex<AssetCache<Vec<FileVersion>>>,
}

/// A file's path, and the directory that it must be inside after symbolic links are resolved.
struct FileLocation {
    root_directory: PathBuf,
    path: PathBuf,
    /// The file is a ruleset's main script, which may be a symbolic link to any location.
    is_main: bool,
}

impl DiskSources {
    fn new(
        main: ScriptId,
        main_directory: Option<&Path>,
        pack: Option<Arc<Pack>>,
        mut parent_directories: Vec<PathBuf>,
    ) -> Self {
        let mut sources = Self {
            main,
            main_directory: main_directory.map(Into::into),
            pack,
            parent_directories: Vec::new(),
            parent_prefixes: Vec::new(),
            watch_state: Mutex::default(),
            assets: Mutex::default(),
        };
        let mut prefixes: Vec<String> = list_parent_prefixes()
            .filter(|prefix| sources.contains_subdirectory(prefix))
            .collect();
        if prefixes.is_empty() {
            prefixes.extend(list_parent_prefixes().take(parent_directories.len()));
        } else {
            parent_directories.clear();
        }
        (sources.parent_directories, sources.parent_prefixes) = (parent_directories, prefixes);
        sources
    }

    pub(crate) fn from_builtin(name: &str) -> Self {
        Self::new(
            ScriptId::new(Origin::Builtin, format!("{name}.lua")),
            None,
            None,
            Vec::new(),
        )
    }

    /// Returns the sources of the ruleset or the test at `path`.
    pub fn from_path(path: &Path) -> Self {
        let is_ruleset = |script: &Path| {
            Game::load_with_print_disabled(Arc::new(Self::from_path(script))).is_ok()
        };
        let parent_directories = if mod_layout::is_test(path) {
            mod_root::list_test_parents(path, is_ruleset)
        } else {
            mod_root::list_ruleset_parents(path)
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let directory = path.parent().unwrap_or(path);
        Self::new(
            ScriptId::new(Origin::User, name),
            Some(directory),
            None,
            parent_directories,
        )
    }

    pub fn from_pack(zip: &Path, pack: Arc<Pack>) -> Self {
        Self::new(
            ScriptId::new(Origin::User, &pack.main_script),
            Some(zip),
            Some(pack),
            Vec::new(),
        )
    }

    /// Returns the directory of the main script, or its zip.
    pub fn directory(&self) -> PathBuf {
        let directory = self
            .main_directory
            .as_deref()
            .filter(|directory| !directory.as_os_str().is_empty());
        directory.unwrap_or(".".as_ref()).into()
    }

    /// Returns the directory of the main script and those above it, up to the root of its mod.
    pub fn search_directories(&self) -> impl Iterator<Item = &PathBuf> {
        self.main_directory.iter().chain(&self.parent_directories)
    }

    pub fn pack(&self) -> Option<&Pack> {
        self.pack.as_deref()
    }

    /// Returns whether the ruleset's own directory or zip has the subdirectory `prefix`, which ends with `/`.
    pub(crate) fn contains_subdirectory(&self, prefix: &str) -> bool {
        match &self.pack {
            Some(pack) => pack.files().keys().any(|path| path.starts_with(prefix)),
            None => self
                .main_directory
                .as_ref()
                .is_some_and(|main_directory| main_directory.join(prefix).is_dir()),
        }
    }

    fn locate(&self, id: &ScriptId) -> Option<FileLocation> {
        let directory = match id.origin {
            Origin::User => self.main_directory.clone()?,
            Origin::Builtin => builtin::get_override_directory()?,
        };
        let in_own_directory = FileLocation {
            path: directory.join(&id.path),
            root_directory: directory,
            is_main: *id == self.main,
        };
        let Some((index, relative_path)) = split_parent_prefix(&id.path) else {
            return self.locate_installed(id).or(Some(in_own_directory));
        };
        if let Some(directory) = self.parent_directories.get(index) {
            return Some(FileLocation {
                path: directory.join(relative_path),
                root_directory: directory.clone(),
                is_main: false,
            });
        }
        let is_bundled = self
            .parent_prefixes
            .iter()
            .any(|prefix| id.path.starts_with(prefix));
        is_bundled.then_some(in_own_directory)
    }

    /// Locates a file of an installed mod that the ruleset requires but does not bundle.
    fn locate_installed(&self, id: &ScriptId) -> Option<FileLocation> {
        let (name, relative_path) = id.path.strip_prefix(REQUIRED_MODS)?.split_once('/')?;
        let prefix = format!("{REQUIRED_MODS}{name}/");
        if self.main_directory.is_none() || self.contains_subdirectory(&prefix) {
            return None;
        }
        let main = mod_scan::find_requirable_mod(name)?.main_script;
        let directory = main.parent()?.to_path_buf();
        let is_main = relative_path == format!("{name}.lua");
        Some(FileLocation {
            path: if is_main {
                main
            } else {
                directory.join(relative_path)
            },
            root_directory: directory,
            is_main,
        })
    }

    /// Lists the locations at which the image or sound `path` is looked for, in order.
    fn list_asset_candidates(&self, path: &str) -> Vec<ScriptId> {
        let mut candidates = vec![ScriptId::new(Origin::User, path)];
        for directory in self
            .parent_prefixes
            .iter()
            .chain(&self.lock_watch_state().mod_directories)
        {
            candidates.push(ScriptId::new(Origin::User, format!("{directory}{path}")));
        }
        candidates.push(ScriptId::new(Origin::Builtin, path));
        candidates
    }

    /// Returns the file that the image or sound `path` is read from, if there is one on the disk or in the zip.
    pub(crate) fn find_asset(&self, path: &str) -> Option<ScriptId> {
        let exists = |id: &ScriptId| {
            self.pack().is_some_and(|pack| pack.contains(&id.path))
                || self.get_path(id).is_some_and(|path| path.exists())
        };
        self.list_asset_candidates(path).into_iter().find(exists)
    }

    /// Reads a file of any kind, up to one byte past the size limit of a packed file.
    pub(crate) fn read_file(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        self.read_with_limit(id, assets::MAX_FILE_BYTES)
    }

    fn lock_watch_state(&self) -> MutexGuard<'_, WatchState> {
        self.watch_state
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads the file `id`, or returns `None` if it is missing. A file on disk is read up to `limit + 1` bytes.
    fn read_with_limit(&self, id: &ScriptId, limit: usize) -> io::Result<Option<Vec<u8>>> {
        let pack = self.pack.as_ref().filter(|_| id.origin == Origin::User);
        if let Some(bytes) = pack.and_then(|pack| pack.get_file(&id.path)) {
            return Ok(Some(bytes.into()));
        }
        let Some(location) = self.locate(id) else {
            return Ok(builtin::read_embedded(&id.path).filter(|_| id.origin == Origin::Builtin));
        };
        match location.read(limit) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Returns the path of `id` on disk. For a file in a zip, the zip is an ancestor in that path.
    pub(crate) fn get_path(&self, id: &ScriptId) -> Option<PathBuf> {
        Some(self.locate(id)?.path)
    }
}

impl FileLocation {
    fn read(&self, limit: usize) -> io::Result<Vec<u8>> {
        let canonical_path = self.path.canonicalize()?;
        if !self.is_main
            && !canonical_path.starts_with(self.root_directory.join(".").canonicalize()?)
        {
            return Err(io::Error::other(
                "this is a link, and require cannot leave the ruleset's directory",
            ));
        }
        if !canonical_path.is_file() {
            return Err(io::Error::other("this is not an ordinary file"));
        }
        read_bounded(limit, File::open(canonical_path)?)
    }
}

fn read_file_version(path: &Path) -> FileVersion {
    fs::metadata(path).ok().map(|metadata| {
        (
            metadata.len(),
            metadata.modified().ok(),
            metadata.created().ok(),
        )
    })
}

impl Sources for DiskSources {
    fn main_script_id(&self) -> ScriptId {
        self.main.clone()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        let read_contents = || self.read_with_limit(id, MAX_SCRIPT_BYTES);
        let Some(path) = self.get_path(id) else {
            return read_contents();
        };
        self.lock_watch_state()
            .record_version(&path, read_file_version(&path));
        let contents = read_contents()?;
        if contents.is_none() {
            // The file may have been removed since its version was read, and be back by the next poll.
            self.lock_watch_state().record_version(&path, None);
        } else if let Some(directory) = id.mod_directory() {
            self.lock_watch_state()
                .mod_directories
                .insert(directory.into());
        }
        Ok(contents)
    }

    fn load_asset(&self, path: &str) -> Result<Option<Arc<Asset>>, AssetError> {
        let candidates = self.list_asset_candidates(path);
        let versions = candidates
            .iter()
            .map(|id| read_file_version(&self.get_path(id)?))
            .collect();
        let read = || {
            for id in &candidates {
                match self.read_with_limit(id, assets::MAX_FILE_BYTES) {
                    Ok(Some(bytes)) => return Ok(Asset::new(self.label(id), bytes)),
                    Ok(None) => {}
                    Err(error) => {
                        return Err(AssetError::Read {
                            label: self.label(id),
                            cause: error.into(),
                        });
                    }
                }
            }
            let expected_id = ScriptId::new(self.main.origin, path);
            Err(AssetError::NotFound {
                label: self.label(&expected_id),
            })
        };
        let mut cache = self.assets.lock().unwrap_or_else(PoisonError::into_inner);
        cache.get_or_load(path, versions, read).map(Some)
    }

    fn label(&self, id: &ScriptId) -> String {
        let Some(path) = self.get_path(id) else {
            return format!("(built in) {}", id.path);
        };
        let working_directory = std::env::current_dir().unwrap_or_default();
        let is_user_script = id.origin == Origin::User;
        path.strip_prefix(working_directory)
            .ok()
            .filter(|_| !is_user_script)
            .unwrap_or(&path)
            .display()
            .to_string()
    }

    fn list_scripts(&self) -> Vec<ScriptId> {
        let user_scripts = self
            .search_directories()
            .flat_map(|directory| mod_layout::list_scripts_in(&directory.join(".")));
        let packed_paths = self
            .pack
            .iter()
            .flat_map(|pack| pack.files().keys().cloned());
        let packed_paths = packed_paths.filter(|path| mod_layout::is_lua(path.as_ref()));
        let mods = mod_scan::scan_rules_directory().mods.into_iter();
        let user_scripts = user_scripts
            .chain(packed_paths)
            .chain(mods.map(|installed| installed.name + ".lua"))
            .map(|path| ScriptId::new(Origin::User, path))
            .filter(|id| *id != self.main);
        builtin::list_paths()
            .into_iter()
            .map(|path| ScriptId::new(Origin::Builtin, path))
            .chain(user_scripts)
            .collect()
    }

    fn list_directory(&self, directory: &str) -> Vec<String> {
        if let Some(pack) = &self.pack {
            return list_children(pack.files().keys().map(String::as_str), directory);
        }
        let Some(path) = self.get_path(&ScriptId::new(Origin::User, directory)) else {
            return Vec::new();
        };
        let get_name = |entry: &PathBuf| {
            let suffix = if entry.is_dir() { "/" } else { "" };
            Some(format!("{}{suffix}", entry.file_name()?.to_str()?))
        };
        let entries = mod_layout::list_entries(&path.join(".")).unwrap_or_default();
        entries.iter().filter_map(get_name).collect()
    }

    fn poll_changes(&self) -> bool {
        let mut watch_state = self.lock_watch_state();
        let paths: Vec<PathBuf> = watch_state.versions.keys().cloned().collect();
        for path in paths {
            watch_state.record_version(&path, read_file_version(&path));
        }
        std::mem::take(&mut watch_state.has_changed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn change_detected_by_read_is_reported_once() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("mine.lua");
        let backup = directory.path().join("mine.lua~");
        fs::write(&path, "one").unwrap();
        let sources = DiskSources::from_path(&path);
        let read = || sources.read_script(&sources.main_script_id()).unwrap();
        assert_eq!(read().unwrap(), b"one");
        assert!(!sources.poll_changes());

        fs::write(&path, "another").unwrap();
        assert_eq!(read().unwrap(), b"another");
        assert_eq!(
            [sources.poll_changes(), sources.poll_changes()],
            [true, false]
        );

        fs::rename(&path, &backup).unwrap();
        assert_eq!(read(), None);
        fs::rename(&backup, &path).unwrap();
        assert_eq!(
            [sources.poll_changes(), sources.poll_changes()],
            [true, false]
        );
    }

    #[test]
    fn changed_asset_is_reread_without_triggering_reload() {
        builtin::register_scripts(builtin::BuiltinScripts {
            files: &[],
            checkout_directory: None,
        });
        let directory = tempfile::tempdir().unwrap();
        let sources = DiskSources::from_path(&directory.path().join("mine.lua"));
        let path = directory.path().join("germ.png");
        let load_asset = || sources.load_asset("germ.png").map(Option::unwrap);
        assert!(
            load_asset()
                .err()
                .unwrap()
                .to_string()
                .ends_with("germ.png: there is no such file")
        );

        fs::write(&path, "one").unwrap();
        assert!(Arc::ptr_eq(&load_asset().unwrap(), &load_asset().unwrap()));
        fs::write(&path, "another").unwrap();
        assert_eq!(&*load_asset().unwrap().bytes, b"another");
        assert!(!sources.poll_changes());

        File::create(&path).unwrap().set_len(1 << 30).unwrap();
        assert!(
            load_asset()
                .err()
                .unwrap()
                .to_string()
                .ends_with("too large: the limit is 16 MB")
        );
    }
}
