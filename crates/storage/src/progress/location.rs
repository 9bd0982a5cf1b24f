//! The location of a mod's main script, which determines the progress and unfinished games that belong to the mod.

use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use luamino_replay::{RulesetId, hash_bytes};
use luamino_script::{Origin, ScriptId, Sources};
use serde::{Deserialize, Serialize};

use crate::paths::get_location_record_path;
use crate::storage::Storage;

const VERSION: u32 = 1;
const MAX_RECORD_BYTES: usize = 1 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ModLocation {
    pub main: ScriptId,
    /// The script's path: relative to the data directory if the mod is inside it, and absolute otherwise.
    pub path: PathBuf,
    pub is_in_data_directory: bool,
    pub path_hash: u64,
    /// The hash of the absolute path, which releases before 0.2.0 used inside the data directory too.
    pub legacy_hash: u64,
}

impl ModLocation {
    /// Returns `None` for a built-in ruleset, and for a script that has no file.
    pub(crate) fn find(storage: &dyn Storage, sources: &dyn Sources) -> Option<Self> {
        let main = Some(sources.main_script_id()).filter(|main| main.origin == Origin::User)?;
        let absolute = storage.canonicalize(Path::new(&sources.label(&main)))?;
        let data_directory = storage.canonicalize(storage.data_directory());
        let relative =
            data_directory.and_then(|data_directory| absolute.strip_prefix(data_directory).ok());
        // Forward slashes keep the hash the same when the data directory moves to another platform.
        let path = match relative.map(|relative| (relative, relative.to_str())) {
            Some((_, Some(text))) => text.replace(MAIN_SEPARATOR, "/").into(),
            Some((relative, None)) => relative.into(),
            None => absolute.clone(),
        };
        let hash_path = |path: &Path| hash_bytes(path.as_os_str().as_encoded_bytes());
        Some(Self {
            main,
            is_in_data_directory: relative.is_some(),
            path_hash: hash_path(&path),
            legacy_hash: hash_path(&absolute),
            path,
        })
    }

    /// Returns the ID of a mod with this main script and `path_hash`.
    pub(crate) fn to_ruleset_id(&self, path_hash: u64) -> RulesetId {
        RulesetId {
            main: self.main.clone(),
            path_hash,
        }
    }
}

/// A JSON file with the path behind a path hash. It distinguishes a moved mod from another mod of the same name.
#[derive(Serialize, Deserialize)]
pub(crate) struct LocationRecord {
    #[serde(rename = "version")]
    version: u32,
    #[serde(rename = "path")]
    path: PathBuf,
    /// The path hashes that the mod had before, which its older replays carry.
    #[serde(rename = "former_hashes")]
    pub former_hashes: Vec<u64>,
}

impl LocationRecord {
    /// Returns `None` if the record is missing, damaged or of another version.
    pub(crate) fn read(storage: &dyn Storage, ruleset_id: &RulesetId) -> Option<Self> {
        let bytes = storage.read(
            &get_location_record_path(storage, ruleset_id),
            MAX_RECORD_BYTES,
        );
        let record: Self = serde_json::from_slice(&bytes.ok()?).ok()?;
        (record.version == VERSION).then_some(record)
    }

    /// Writes the record of `location`, unless that file exists.
    pub(crate) fn create(
        storage: &dyn Storage,
        location: &ModLocation,
        former_hashes: &[u64],
    ) -> io::Result<()> {
        let path = get_location_record_path(storage, &location.to_ruleset_id(location.path_hash));
        if storage.exists(&path) {
            return Ok(());
        }
        let record = Self {
            version: VERSION,
            path: location.path.clone(),
            former_hashes: former_hashes.into(),
        };
        storage.replace(&path, &serde_json::to_vec(&record)?)
    }

    /// Returns whether the mod's file is gone from the recorded path.
    pub(crate) fn is_stale(&self, storage: &dyn Storage) -> bool {
        storage
            .canonicalize(&storage.data_directory().join(&self.path))
            .is_none()
    }
}
