//! Image and sound files, with a cache of their decoded form. Assets never affect game logic.

use std::any::Any;
use std::io;
use std::sync::{Arc, OnceLock};

type DecodeResult = Result<Arc<dyn Any + Send + Sync>, String>;

/// The reason why an image or a sound cannot be used. `label` is the file's name in messages.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AssetError {
    #[error("{label}: there is no such file")]
    NotFound { label: String },
    #[error("{label}: {cause}")]
    Read {
        label: String,
        cause: Arc<io::Error>,
    },
    #[error("{path}: a ruleset may use at most {limit} images and sounds")]
    TooManyFiles { path: String, limit: usize },
    #[error("{label}: the file is too large: the limit is {} MB", .limit_bytes >> 20)]
    FileTooLarge { label: String, limit_bytes: usize },
    #[error("{label}: the sum of the ruleset's images and sounds is too large: the limit is {} MB", .limit_bytes >> 20)]
    TotalTooLarge {
        label: String,
        total_bytes: usize,
        limit_bytes: usize,
    },
    /// `reason` is the message of the decoder that was passed to [`Asset::get_or_decode`].
    #[error("{label}: {reason}")]
    Decode { label: String, reason: String },
    /// The file was already decoded to another type.
    #[error("{label}: one file cannot be both an image and a sound")]
    TypeMismatch { label: String },
}

/// One version of an image or sound file. `Sources` return the same `Asset` until the file changes.
pub struct Asset {
    /// The file's name in error messages.
    pub label: String,
    pub bytes: Arc<[u8]>,
    decoded: OnceLock<DecodeResult>,
}

impl Asset {
    /// Returns whether `name` has the extension of a supported image or sound format.
    pub fn has_asset_extension(name: &str) -> bool {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        ["png", "wav", "ogg"]
            .iter()
            .any(|supported| supported.eq_ignore_ascii_case(extension))
    }

    pub fn new(label: String, bytes: impl Into<Arc<[u8]>>) -> Arc<Self> {
        Arc::new(Self {
            label,
            bytes: bytes.into(),
            decoded: OnceLock::new(),
        })
    }

    /// Returns the result of `decode` on the bytes, which is computed once and cached. An error names the file.
    pub fn get_or_decode<T: Any + Send + Sync>(
        &self,
        decode: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<Arc<T>, AssetError> {
        let decoded = self
            .decoded
            .get_or_init(|| Ok(Arc::new(decode(&self.bytes)?)));
        let label = || self.label.clone();
        let value = decoded.clone().map_err(|reason| AssetError::Decode {
            label: label(),
            reason,
        })?;
        value
            .downcast()
            .map_err(|_| AssetError::TypeMismatch { label: label() })
    }
}
