//! Caches a ruleset's images and sounds. Each is read on first use, and again when its file changes.

use std::collections::HashMap;
use std::sync::Arc;

use luamino_script::{Asset, AssetError};

const MAX_FILES: usize = 256;
pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;
const MAX_TOTAL_BYTES: usize = 64 << 20;

type AssetResult = Result<Arc<Asset>, AssetError>;

/// The result of loading each asset path, with the `Version` that the file had at the time.
pub(crate) struct AssetCache<Version> {
    files: HashMap<String, (Version, AssetResult)>,
}

impl<Version> Default for AssetCache<Version> {
    fn default() -> Self {
        Self {
            files: HashMap::new(),
        }
    }
}

impl<Version: PartialEq> AssetCache<Version> {
    pub(crate) fn get_or_load(
        &mut self,
        path: &str,
        version: Version,
        read: impl FnOnce() -> AssetResult,
    ) -> AssetResult {
        match self.files.get(path) {
            Some((cached_version, result)) if *cached_version == version => return result.clone(),
            _ => self.files.remove(path),
        };
        if self.files.len() >= MAX_FILES {
            return Err(AssetError::TooManyFiles {
                path: path.into(),
                limit: MAX_FILES,
            });
        }
        let result = read().and_then(|asset| self.check_size_limits(asset));
        self.files.insert(path.into(), (version, result.clone()));
        result
    }

    fn check_size_limits(&self, asset: Arc<Asset>) -> AssetResult {
        let cached_assets = self.files.values().flat_map(|(_, result)| result);
        let total_bytes: usize = cached_assets
            .chain([&asset])
            .map(|asset| asset.bytes.len())
            .sum();
        if asset.bytes.len() > MAX_FILE_BYTES {
            return Err(AssetError::FileTooLarge {
                label: asset.label.clone(),
                limit_bytes: MAX_FILE_BYTES,
            });
        }
        if total_bytes > MAX_TOTAL_BYTES {
            return Err(AssetError::TotalTooLarge {
                label: asset.label.clone(),
                total_bytes,
                limit_bytes: MAX_TOTAL_BYTES,
            });
        }
        Ok(asset)
    }
}
