//! Resolves an output path through symbolic links to a regular file or a stream.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf, is_separator};

use crate::stdio::BrokenPipeWriter;
use luamino_storage::{check_writable, write_atomically};

/// The limit on symbolic links that are followed, which equals that of Linux.
const MAX_LINKS: usize = 40;

#[derive(Clone)]
pub(super) enum ResolvedPath {
    /// A regular file, which need not exist yet. No component of the path is a symbolic link.
    File(PathBuf),
    /// A device, a pipe or an open descriptor such as `/dev/stdout`, which cannot be replaced.
    Stream(PathBuf),
}

impl ResolvedPath {
    pub(super) fn resolve(raw_path: &Path) -> io::Result<Self> {
        if raw_path.is_dir() || raw_path.to_string_lossy().ends_with(is_separator) {
            return Err(io::Error::other("this is a directory; name a file"));
        }
        let mut path = std::path::absolute(raw_path)?;
        // Windows devices and pipes have this prefix, including `NUL` once it is made absolute.
        if path.to_string_lossy().starts_with(r"\\.\") {
            return Ok(Self::Stream(raw_path.into()));
        }
        for _ in 0..=MAX_LINKS {
            let directory = path
                .parent()
                .and_then(|directory| directory.canonicalize().ok());
            let (Some(directory), Some(name)) = (
                directory.filter(|directory| directory.is_dir()),
                path.file_name(),
            ) else {
                return Err(io::Error::other("there is no such directory"));
            };
            path = directory.join(name);
            let is_descriptor = directory.starts_with("/proc") || directory.starts_with("/dev/fd");
            if is_descriptor || (path.exists() && !path.is_file()) {
                return Ok(Self::Stream(raw_path.into()));
            }
            match fs::read_link(&path) {
                Ok(target) => path = directory.join(target),
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other(format!(
            "too many levels of symbolic links: the limit is {MAX_LINKS}"
        )))
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Stream(path) => path,
        }
    }

    pub(super) fn check_writable(&self) -> io::Result<()> {
        match self {
            Self::File(path) => check_writable(path),
            Self::Stream(_) => Ok(()),
        }
    }

    pub(super) fn write(&self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::File(path) => write_atomically(path, bytes),
            Self::Stream(path) => {
                // A descriptor may refer to a regular file, which must be truncated. A device may reject truncation.
                let is_file = path.is_file();
                let stream = File::options().write(true).truncate(is_file).open(path)?;
                BrokenPipeWriter::new(stream).write_all(bytes)
            }
        }
    }
}
