//! The test double for [`Sources`].

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use luamino_script::{Asset, AssetError, Origin, ScriptId, Sources};

use crate::get_scripts_directory;

/// Serves the checkout's built-in scripts together with a test's user scripts and assets, and counts loads.
pub struct FakeSources {
    main: ScriptId,
    script_store: ScriptStore,
    /// The images and sounds, or `None` for sources that never contain any, like those of a replay.
    assets: Option<Vec<Arc<Asset>>>,
    main_read_count: AtomicU32,
}

/// Where a [`FakeSources`] reads its scripts.
enum ScriptStore {
    /// The user scripts, as pairs of path and text.
    Memory(Vec<(String, String)>),
    /// The directory that contains the user scripts.
    Directory(PathBuf),
    /// Other sources, which supply both user scripts and built-in scripts.
    Delegate(Arc<dyn Sources>),
}

impl FakeSources {
    fn new(main: ScriptId, script_store: ScriptStore) -> Self {
        Self {
            main,
            script_store,
            assets: None,
            main_read_count: AtomicU32::new(0),
        }
    }

    /// Creates the sources of the built-in ruleset called `name`.
    pub fn from_builtin(name: &str) -> Self {
        let main = ScriptId::new(Origin::Builtin, format!("{name}.lua"));
        Self::new(main, ScriptStore::Memory(Vec::new()))
    }

    /// Creates sources from the user's `scripts`, as pairs of path and text. The first is the ruleset.
    pub fn from_files(scripts: &[(&str, &str)]) -> Self {
        let files = scripts
            .iter()
            .map(|(path, text)| (path.to_string(), text.to_string()));
        let main = ScriptId::new(Origin::User, scripts[0].0);
        Self::new(main, ScriptStore::Memory(files.collect()))
    }

    /// Creates sources for the ruleset in the file `main_path`. Each load reads the user scripts from disk again.
    pub fn from_path(main_path: &Path) -> Self {
        let file_name = main_path.file_name().unwrap().to_str().unwrap();
        let directory = main_path.parent().unwrap().into();
        Self::new(
            ScriptId::new(Origin::User, file_name),
            ScriptStore::Directory(directory),
        )
    }

    /// Creates sources that serve the scripts of `sources`, but not its assets.
    pub fn from_sources(sources: Arc<dyn Sources>) -> Self {
        Self::new(sources.main_script_id(), ScriptStore::Delegate(sources))
    }

    /// Sets the images and sounds, as pairs of path and bytes. Loading any other asset is then an error.
    pub fn with_assets(self, assets: &[(&str, &[u8])]) -> Self {
        let assets = assets
            .iter()
            .map(|(path, bytes)| Asset::new(path.to_string(), *bytes));
        Self {
            assets: Some(assets.collect()),
            ..self
        }
    }

    /// Returns the number of times that the main script has been read.
    pub fn main_read_count(&self) -> u32 {
        self.main_read_count.load(Relaxed)
    }
}

impl Sources for FakeSources {
    fn main_script_id(&self) -> ScriptId {
        self.main.clone()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        self.main_read_count
            .fetch_add(u32::from(*id == self.main), Relaxed);
        Ok(match (&self.script_store, id.origin) {
            (ScriptStore::Delegate(sources), _) => sources.read_script(id)?,
            (_, Origin::Builtin) => std::fs::read(get_scripts_directory().join(&id.path)).ok(),
            (ScriptStore::Directory(directory), Origin::User) => {
                std::fs::read(directory.join(&id.path)).ok()
            }
            (ScriptStore::Memory(files), Origin::User) => files
                .iter()
                .find(|(path, _)| *path == id.path)
                .map(|(_, text)| text.clone().into()),
        })
    }

    fn load_asset(&self, path: &str) -> Result<Option<Arc<Asset>>, AssetError> {
        let Some(assets) = &self.assets else {
            return Ok(None);
        };
        match assets.iter().find(|asset| asset.label == path) {
            Some(asset) => Ok(Some(asset.clone())),
            None => Err(AssetError::NotFound { label: path.into() }),
        }
    }

    fn label(&self, id: &ScriptId) -> String {
        match (&self.script_store, id.origin) {
            (ScriptStore::Directory(directory), Origin::User) => {
                directory.join(&id.path).display().to_string()
            }
            _ => id.path.clone(),
        }
    }
}
