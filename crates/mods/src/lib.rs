//! Finds, loads, packs and installs rulesets.
//!
//! Internal to luamino: this API may change in any release.
//!
//! [`rulesets`] resolves a name or a path to the [`DiskSources`] that a game loads its scripts from. A [`Pack`] is a
//! mod's files in memory, and a [`PendingInstall`] writes one to the rules directory. A program must call
//! [`register_builtin_scripts!`] before it uses any of them.

mod assets;
mod bounded_read;
pub mod builtin;
pub mod data_directory;
mod error;
mod install;
mod install_from_room;
mod loader;
pub mod mod_layout;
mod mod_root;
pub mod mod_scan;
mod pack;
pub mod rulesets;

pub use bounded_read::read_bounded;
pub use error::{EntryError, IncludeError, LayoutError, ModError, PackError};
pub use install::{InstalledPaths, PendingInstall};
pub use install_from_room::{RoomInstallResult, install_room_rules};
pub use loader::DiskSources;
pub use pack::{BuiltPack, FileSelection, Pack, PackBuilder};
