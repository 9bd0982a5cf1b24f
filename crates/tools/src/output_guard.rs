//! Guards every file that a command writes.
//!
//! A command registers its inputs, and reserves its outputs before it does any work. A reservation fails if it
//! would overwrite a script, an input or another output, or if the file is not writable.

mod resolved_path;

use std::path::{Path, PathBuf};

use luamino_engine::is_same_name;
use luamino_mods::mod_layout;
use luamino_script::{Game, Sources};
use same_file::Handle;

use crate::error::{CommandError, CommandResult};
use resolved_path::ResolvedPath;

const SCRIPT_DESCRIPTION: &str = "a script";

#[derive(Default)]
pub struct OutputGuard {
    /// The files that the command reads, each with a description for error messages.
    inputs: Vec<(Handle, &'static str)>,
    /// The outputs reserved so far, each with the flag that named it.
    reserved: Vec<(ResolvedPath, &'static str)>,
}

/// An output file that has passed the guard's checks.
pub struct OutputFile {
    /// The path as given on the command line.
    path: PathBuf,
    resolved_path: ResolvedPath,
}

impl OutputGuard {
    /// Registers `path` as an input. `-` is standard input, which may be redirected from a file.
    pub fn protect_input(&mut self, path: &Path, description: &'static str) {
        let handle = match path.to_str() {
            Some("-") => Handle::stdin().ok(),
            _ => open_handle(path),
        };
        self.protect_handle(handle, description);
    }

    /// Registers the scripts of `game` as inputs, because a script or a link to it need not end with `.lua`.
    pub fn protect_scripts(&mut self, game: &Game, sources: &dyn Sources) {
        for id in game.bundle().scripts.keys() {
            // The label of a script on disk is its path, which may have a zip file as an ancestor.
            let label = PathBuf::from(sources.label(id));
            self.protect_handle(label.ancestors().find_map(open_handle), SCRIPT_DESCRIPTION);
        }
    }

    fn protect_handle(&mut self, handle: Option<Handle>, description: &'static str) {
        self.inputs
            .extend(handle.map(|handle| (handle, description)));
    }

    /// Reserves `path` as the output of `flag`, if the flag was given.
    pub fn reserve_optional(
        &mut self,
        flag: &'static str,
        path: Option<&Path>,
    ) -> CommandResult<Option<OutputFile>> {
        path.map(|path| self.reserve(flag, path)).transpose()
    }

    pub fn reserve(&mut self, flag: &'static str, path: &Path) -> CommandResult<OutputFile> {
        let to_command_error = |error| CommandError::from_file(path, error);
        let resolved_path = ResolvedPath::resolve(path).map_err(to_command_error)?;
        if let Some(description) = self.find_overwritten_input(path, &resolved_path) {
            let message = format!("{flag} would overwrite {description}; name another file");
            return Err(CommandError::from_file(path, message));
        }
        let mut reserved = self.reserved.iter();
        if let Some((_, other)) = reserved.find(|(other, _)| is_same_file(other, &resolved_path)) {
            return Err(CommandError::Usage(format!(
                "{other} and {flag} name the same file"
            )));
        }
        resolved_path.check_writable().map_err(to_command_error)?;
        self.reserved.push((resolved_path.clone(), flag));
        Ok(OutputFile {
            path: path.into(),
            resolved_path,
        })
    }

    /// Returns the description of the script or input that writing to `path` would overwrite, if any.
    fn find_overwritten_input(
        &self,
        path: &Path,
        resolved_path: &ResolvedPath,
    ) -> Option<&'static str> {
        if mod_layout::is_lua(path) || mod_layout::is_lua(resolved_path.path()) {
            return Some(SCRIPT_DESCRIPTION);
        }
        let handle = open_handle(path)?;
        let input = self.inputs.iter().find(|(input, _)| *input == handle);
        input.map(|(_, description)| *description)
    }
}

impl OutputFile {
    /// Writes `bytes` atomically, where the kind of file allows it.
    pub fn write(&self, bytes: &[u8]) -> CommandResult {
        self.resolved_path
            .write(bytes)
            .map_err(|error| self.to_command_error(error))
    }

    pub fn to_command_error(&self, message: impl std::fmt::Display) -> CommandError {
        CommandError::from_file(&self.path, message)
    }
}

/// Opens `path` if it is a regular file. Opening a pipe would block until its other end is opened.
fn open_handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn is_same_file(first: &ResolvedPath, other: &ResolvedPath) -> bool {
    if let (ResolvedPath::Stream(_), ResolvedPath::Stream(_)) = (first, other) {
        return false;
    }
    let (first, other) = (first.path(), other.path());
    match open_handle(first).zip(open_handle(other)) {
        Some((first, other)) => first == other,
        // These platforms' file systems are usually case-insensitive, and a missing file has no handle to compare.
        None if cfg!(any(windows, target_os = "macos")) => {
            is_same_name(&first.to_string_lossy(), &other.to_string_lossy())
        }
        None => first == other,
    }
}
