//! The error types of this crate. [`ModError`] names the file or argument; the others are its causes.

use std::io;
use std::path::{Path, PathBuf};

use luamino_engine::{escape_control_characters, format_unknown_name};
use luamino_script::ScriptError;
use thiserror::Error;
use zip::result::ZipError;

pub(crate) type ModResult<T = ()> = Result<T, ModError>;

/// A failure to find, load, pack or install a ruleset.
#[derive(Debug, Error)]
pub enum ModError {
    #[error("{}", format_unknown_name("ruleset", .name, .known_names))]
    UnknownRuleset {
        name: String,
        known_names: Vec<String>,
    },
    #[error("{}", format_unknown_name("built-in ruleset", .name, .known_names))]
    UnknownBuiltin {
        name: String,
        known_names: Vec<String>,
    },
    #[error("--include {path}: {cause}")]
    InvalidInclude { path: PathBuf, cause: IncludeError },
    #[error("{0}: --include names no file")]
    EmptyInclude(PathBuf),
    #[error("{0}: this is a test, not a ruleset; use `luamino test`")]
    IsTest(PathBuf),
    #[error("{0}: this is a replay, not a ruleset; use `luamino replay`")]
    IsReplay(PathBuf),
    #[error("{0}: this is an invitation, not a ruleset; use `luamino join`")]
    IsInvitation(String),
    #[error("{0}: this is a directory; name the .lua file in it")]
    IsDirectory(PathBuf),
    #[error("{0}: there is no such file")]
    NotFound(PathBuf),
    #[error("{0}: LUAMINO_SCRIPTS names this directory, but the built-in scripts are not in it")]
    MissingBuiltinScripts(PathBuf),
    /// The zip at this path cannot be installed, because the user has no home directory.
    #[error("{0}: there is no rules directory; set LUAMINO_HOME")]
    NoRulesDirectory(PathBuf),
    #[error("{path}: {cause}")]
    Layout { path: PathBuf, cause: LayoutError },
    #[error("{path}: {cause}")]
    Pack { path: PathBuf, cause: PackError },
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Script(#[from] ScriptError),
}

impl ModError {
    /// Returns whether a command-line argument is invalid, as opposed to the file that it names.
    pub fn is_usage_error(&self) -> bool {
        matches!(
            self,
            Self::UnknownRuleset { .. } | Self::UnknownBuiltin { .. } | Self::InvalidInclude { .. }
        )
    }
}

/// Formats an error for a screen or a dialog. A file name in it may contain control characters, which are escaped.
impl From<ModError> for String {
    fn from(error: ModError) -> Self {
        escape_control_characters(&error.to_string())
    }
}

/// The reason that a directory or a zip has no main script.
#[derive(Debug, Error)]
pub enum LayoutError {
    #[error("there is no ruleset's .lua file in it")]
    NoScript,
    #[error(
        "it has several scripts, such as {first} and {second}; call the ruleset {directory}.lua, or name the directory after it"
    )]
    AmbiguousScripts {
        first: String,
        second: String,
        directory: String,
    },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl LayoutError {
    /// Attributes this error to the directory at `path`.
    pub fn with_path(self, path: &Path) -> ModError {
        ModError::Layout {
            path: path.into(),
            cause: self,
        }
    }
}

/// The reason that an entry of the rules directory is not a ruleset.
#[derive(Debug, Error)]
pub enum EntryError {
    #[error("its name is not Unicode text; rename it")]
    NonUnicodeName,
    #[error("this directory is for parts, not for a ruleset")]
    PartsDirectory,
    #[error("this is a test, not a ruleset")]
    IsTest,
    #[error("a zip must be installed: use `luamino install`, or drop it on the window")]
    IsZip,
    #[error("this is a link to something that is not there")]
    BrokenLink,
    #[error("its name does not end with .lua")]
    NotLua,
    #[error(transparent)]
    Layout(#[from] LayoutError),
}

/// The reason that the path of an `--include` flag is invalid.
#[derive(Debug, Error)]
pub enum IncludeError {
    #[error("the path is outside the mod's directory")]
    OutsideMod,
    #[error("name a file or a subdirectory, not the whole mod")]
    WholeMod,
    #[error("a pack cannot hold a hidden file")]
    Hidden,
}

/// The reason that a file cannot be added to a pack, or that a zip is not a valid pack.
#[derive(Debug, Error)]
pub enum PackError {
    /// An error in the file `path` of the pack.
    #[error("{path}: {cause}")]
    InEntry { path: String, cause: Box<PackError> },
    #[error("a mod may have at most {limit} files")]
    TooManyFiles { limit: usize },
    #[error("too large: the limit is {limit} entries")]
    TooManyEntries { limit: usize },
    #[error("too large: the limit for a file is {} MB", .limit_bytes >> 20)]
    FileTooLarge { limit_bytes: usize },
    #[error("too large: the limit for a whole mod is {} MB", .limit_bytes >> 20)]
    ModTooLarge { limit_bytes: usize },
    #[error("too large: the limit is {} MB", .limit_bytes >> 20)]
    ZipTooLarge { limit_bytes: u64 },
    #[error("its path is longer than {limit_bytes} bytes")]
    PathTooLong { limit_bytes: usize },
    #[error("its name clashes with {other_path}")]
    NameCollision { other_path: String },
    #[error("Windows cannot store a file of this name; rename it")]
    NonPortableName,
    #[error("its name is not Unicode text")]
    NonUnicodeName,
    #[error("a ruleset cannot have this name")]
    InvalidMainScript,
    #[error("this is hidden, or points outside the mod's directory")]
    HiddenOrOutsideMod,
    #[error("this points outside the mod's directory")]
    OutsideMod,
    #[error("this is a link, which a mod may not hold")]
    LinkInZip,
    #[error("this is a link, which a mod may not hold; copy the file in")]
    LinkOnDisk,
    #[error("this is not an ordinary file")]
    NotRegularFile,
    #[error("this is not a zip file")]
    NotZip,
    #[error("this is not a zip file, or it is damaged ({0})")]
    InvalidZip(ZipError),
    #[error(
        "this pack is of format {format}, and this luamino reads up to {max_format}; upgrade luamino"
    )]
    UnsupportedFormat { format: u64, max_format: u64 },
    #[error(transparent)]
    Manifest(#[from] serde_json::Error),
    #[error(transparent)]
    Layout(#[from] LayoutError),
    #[error(transparent)]
    Zip(#[from] ZipError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl PackError {
    /// Attributes this error to the zip or the file at `path` on disk.
    pub(crate) fn with_path(self, path: &Path) -> ModError {
        ModError::Pack {
            path: path.into(),
            cause: self,
        }
    }

    /// Attributes this error to the file `path` within the pack.
    pub(crate) fn in_entry(self, path: impl Into<String>) -> Self {
        Self::InEntry {
            path: path.into(),
            cause: Box::new(self),
        }
    }
}
