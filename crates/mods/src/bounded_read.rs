//! Reads untrusted input with a limit on its size.

use std::io::{self, Read};

/// Reads up to `limit + 1` bytes, so that the caller can detect input that exceeds `limit`.
pub fn read_bounded(limit: usize, reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map(|_| bytes)
}
