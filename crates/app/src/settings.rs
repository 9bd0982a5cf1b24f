//! The player's settings, which apply in the window only.
//!
//! [`SettingsFile::load`] returns [`PlayerSettings`], which are plain data: modify them, then pass them to
//! [`SettingsFile::save`]. [`Bindings`] maps keys and buttons to a ruleset's actions and to shortcuts.

mod binding_scope;
mod bindings;
mod fields;
mod file;
mod handling;
mod input;
mod manager;
mod model;
mod parse;
mod serialize;
mod shortcut;
#[cfg(test)]
mod tests;
mod two_player_defaults;
mod validation;

pub(crate) use binding_scope::{BindingProfile, BindingScope, BindingTable};
pub(crate) use bindings::{BindingTarget, Bindings};
pub(crate) use fields::{HandlingField, SettingField};
pub use file::SettingsError;
pub(crate) use file::{MissingFilePolicy, SettingsFile};
pub(crate) use input::{BoundInput, Device};
pub(crate) use manager::SettingsManager;
pub(crate) use model::{MAX_PERCENT, PlayerSettings};
pub(crate) use shortcut::Shortcut;
pub(crate) use two_player_defaults::MAX_LOCAL_PLAYERS;
pub use validation::validate_settings;
