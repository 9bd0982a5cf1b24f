//! Reads a text file or standard input that a flag names, with a limit on its size.

use std::fs::File;
use std::io;
use std::path::Path;

use luamino_mods::read_bounded;
use luamino_tools::{CommandError, CommandResult};

/// Reads the UTF-8 file at `path`, or standard input for `-`. Fails if it has more than `limit` bytes.
pub(crate) fn read_text(path: &Path, limit: usize) -> CommandResult<String> {
    let bytes = match path.to_str() {
        Some("-") => read_bounded(limit, io::stdin()),
        _ => File::open(path).and_then(|file| read_bounded(limit, file)),
    };
    let bytes = bytes.map_err(|error| CommandError::from_file(path, error))?;
    if bytes.len() > limit {
        return Err(CommandError::from_file(
            path,
            format!("too large: the limit is {} MB", limit >> 20),
        ));
    }
    let text = String::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\0'));
    text.ok_or_else(|| {
        CommandError::from_file(path, "this file is not UTF-8 text; save it as UTF-8")
    })
}
