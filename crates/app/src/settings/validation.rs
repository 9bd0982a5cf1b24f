//! Checks the contents of a settings file that is not stored yet.

use std::io::{self, ErrorKind};

use super::file::{SettingsError, SettingsFile};
use crate::platform::TextFile;

struct ReadOnlyStore {
    name: String,
    bytes: Vec<u8>,
}

impl TextFile for ReadOnlyStore {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn read(&self, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(self.bytes.iter().copied().take(max_bytes).collect()))
    }

    fn replace(&self, _text: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}

/// Fails with `name:line: cause` if `bytes` would not load as `settings.toml`. Warnings are ignored.
pub fn validate_settings(name: &str, bytes: &[u8]) -> Result<(), SettingsError> {
    let store = ReadOnlyStore {
        name: name.into(),
        bytes: bytes.into(),
    };
    SettingsFile::new(Box::new(store)).validate()
}
