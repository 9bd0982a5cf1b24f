//! A mod's files in memory, with size limits and with names that are valid on every platform.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::assets::MAX_FILE_BYTES;
use crate::bounded_read::read_bounded;
use crate::error::PackError;
use crate::mod_layout;

pub(super) const PACK_MANIFEST: &str = "luamino-pack.json";
pub(super) const MAX_TOTAL_BYTES: usize = 64 << 20;
const MAX_FILES: usize = 1000;
const MAX_PATH_BYTES: usize = 200;

#[derive(Clone, Default)]
pub struct Pack {
    /// The path of the ruleset file within the pack.
    pub main_script: String,
    /// The contents of each file, by its `/`-separated path within the mod's directory.
    files: BTreeMap<String, Vec<u8>>,
    /// The path of each file and directory (with a trailing `/`), keyed by its lower case without the trailing `/`.
    paths_by_lowercase: HashMap<String, String>,
    total_bytes: usize,
}

impl Pack {
    pub fn name(&self) -> &str {
        mod_layout::strip_extension(&self.main_script)
    }

    pub fn files(&self) -> &BTreeMap<String, Vec<u8>> {
        &self.files
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        self.get_file(path).is_some()
    }

    /// Returns the contents of the file at `path`, which may be in any Unicode normalization form.
    pub(crate) fn get_file(&self, path: &str) -> Option<&[u8]> {
        self.files.get(&normalize_nfc(path)).map(Vec::as_slice)
    }

    pub fn unpack_into(&self, directory: &Path) -> io::Result<()> {
        for (path, bytes) in &self.files {
            let file = directory.join(path);
            fs::create_dir_all(file.parent().unwrap_or(directory))?;
            fs::write(file, bytes)?;
        }
        Ok(())
    }

    /// Adds the file `path`. Fails if its name is invalid or a limit is exceeded; the message does not name the file.
    pub(super) fn add_file(&mut self, path: &str, contents: impl Read) -> Result<(), PackError> {
        let path = normalize_nfc(path);
        check_portable(&path)?;
        if self.files.len() >= MAX_FILES {
            return Err(PackError::TooManyFiles { limit: MAX_FILES });
        }
        self.reserve_path(&path)?;
        let bytes = read_bounded(MAX_FILE_BYTES, contents)?;
        self.total_bytes += bytes.len();
        if bytes.len() > MAX_FILE_BYTES {
            return Err(PackError::FileTooLarge {
                limit_bytes: MAX_FILE_BYTES,
            });
        }
        if self.total_bytes > MAX_TOTAL_BYTES {
            return Err(PackError::ModTooLarge {
                limit_bytes: MAX_TOTAL_BYTES,
            });
        }
        self.files.insert(path, bytes);
        Ok(())
    }

    /// Registers `path`. Fails if it would collide with another path on a case-insensitive file system.
    fn reserve_path(&mut self, path: &str) -> Result<(), PackError> {
        let directories = path.match_indices('/').map(|(end, _)| &path[..=end]);
        for path_prefix in directories.chain([path]) {
            let key = path_prefix.trim_end_matches('/').to_lowercase();
            if let Some(other) = self.paths_by_lowercase.insert(key, path_prefix.into())
                && (other != path_prefix || path_prefix == path)
            {
                return Err(PackError::NameCollision { other_path: other });
            }
        }
        Ok(())
    }
}

/// Converts `name` to Unicode NFC. macOS decomposes accents in file names, but scripts use the composed form.
pub(super) fn normalize_nfc(name: &str) -> String {
    name.nfc().collect()
}

pub(super) fn check_portable(path: &str) -> Result<(), PackError> {
    if path.len() > MAX_PATH_BYTES {
        return Err(PackError::PathTooLong {
            limit_bytes: MAX_PATH_BYTES,
        });
    }
    let is_reserved_character =
        |character: char| character.is_control() || "<>:\"\\|?*".contains(character);
    let is_invalid_component = |component: &str| {
        component.contains(is_reserved_character)
            || component.ends_with(['.', ' '])
            || is_windows_device_name(component)
    };
    if path.split('/').any(is_invalid_component) {
        return Err(PackError::NonPortableName);
    }
    Ok(())
}

fn is_windows_device_name(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or(name)
        .trim_end()
        .to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'1'..=b'9']
            | [b'L', b'P', b'T', b'1'..=b'9']
    )
}
