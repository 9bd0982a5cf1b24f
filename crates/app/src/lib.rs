//! Screens, menus, bindings and settings, as a state machine: events in, a view and requests out.
//!
//! The crate uses no files, clocks, threads or devices. A shell (the desktop window or the web page) supplies a
//! [`Platform`], and then repeats these steps:
//!
//! 1. Pass each [`AppEvent`] to [`App::handle_event`].
//! 2. Pass the current time to [`App::advance`], which returns the next wake-up time.
//! 3. Execute the requests from [`App::take_requests`], and draw [`App::build_view`].
//!
//! Internal to luamino: this API may change in any release.

mod app;
mod audio;
mod bot_worker;
mod commands;
mod game;
mod input;
mod platform;
mod settings;
#[cfg(test)]
mod tests;
mod ui;

pub use app::{ActionButton, ActiveRuleset, App};
pub use audio::{
    Clip, DecodeJob, MAX_QUEUED_SOUNDS, Mixer, MusicTrack, SoundEffect, create_sound_effect,
};
pub use bot_worker::{BotChannel, BotJob, BotWorker};
pub use game::solo::GameConfig;
pub use game::versus::{LaunchError, MatchLaunch, RivalConfig, load_player_name};
pub use input::event::{AppEvent, KeyPress};
pub use input::gamepad::{
    Button, GamepadMapping, GamepadState, GamepadUpdate, MappingDb, MappingError, MappingFile,
    MappingSyntaxError, RawGamepadState, RawInput,
};
pub use platform::{
    InstallResult, ListedRuleset, Platform, PlatformError, PlatformRequest, TextFile, UserFiles,
};
pub use settings::{SettingsError, validate_settings};
