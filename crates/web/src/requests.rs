//! The requests that JavaScript sends to the WebAssembly modules. They are deserialized from JSON by name, so
//! `page/src/messages.ts` must declare the same variants and fields. A request can have bytes attached; see `ffi.rs`.

use std::path::PathBuf;

use luamino_versus::ConnectionId;
use serde::Deserialize;

use crate::gamepad::BrowserGamepad;
use crate::input::InputEvent;
use crate::launch::LaunchTarget;
use crate::validation::FileKind;

/// Any request to the page's module.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Request {
    App(AppRequest),
    Page(PageRequest),
}

/// A request that does not need a running app.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub(crate) enum PageRequest {
    /// Starts the app with the launch target `opening`, replacing any running app.
    Start {
        opening: LaunchTarget,
        locale: String,
    },
    /// Closes the app, which writes the rest of its game.
    Close,
    /// Runs the queued I/O jobs. The page sends it while it holds the cross-tab write lock.
    Chores,
    /// Reports the `paths` of the replays that other tabs have locked.
    Claimed { paths: Vec<PathBuf> },
    /// Loads the fallback font from the attached bytes.
    Glyphs,
    /// Completes the worker job with the ID `job`. The worker's response is attached.
    Done { job: u32 },
    /// Reports that a WebSocket has connected.
    Opened { socket: ConnectionId },
    /// Delivers the attached WebSocket message.
    Received { socket: ConnectionId },
    /// Reports that a WebSocket has closed, for the reason `cause`.
    Closed { socket: ConnectionId, cause: String },
    /// Returns the paths of the built-in scripts.
    BuiltIns,
    /// Returns the contents of the built-in file at `path`.
    BuiltIn { path: String },
    /// Returns the mod in the directory `folder` as a zip archive.
    Pack { folder: PathBuf },
    /// Installs a pack without starting it.
    Install { zip: PathBuf, may_replace: bool },
    /// Fails unless the attached bytes parse as a file of this `kind`. The error starts with `name`.
    ValidateFile { kind: FileKind, name: String },
    /// Merges two attached copies of `scores.json`, the first of `first_length` bytes.
    MergeScores { first_length: usize },
}

/// A request to the running app.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub(crate) enum AppRequest {
    /// Delivers a keyboard, pointer or window event.
    Input { input: InputEvent },
    /// Reports the state of the gamepad at `index` at the time `now`, in milliseconds. `None` means disconnected.
    Pad {
        index: usize,
        pad: Option<BrowserGamepad>,
        now: f64,
    },
    /// Advances the app to the time `now`, in milliseconds, and renders a frame. `screen` is `None` while the page is
    /// hidden.
    Turn { now: f64, screen: Option<Viewport> },
    /// Returns the next `frames` audio frames at the sample rate `rate`, or no bytes if they would be silent.
    Sound { rate: u32, frames: usize },
    /// Returns the path of the current ruleset's main script. Unless it is the user's, it is first copied to an
    /// editable draft.
    Draft,
    /// Hot-reloads the ruleset at `main` after an edit, and returns its path, which changes if it was a draft.
    Edited { main: PathBuf },
    /// Returns the current game's non-default options that the ruleset at `main` accepts.
    GetOptions { main: PathBuf },
    /// Returns the images and sounds that the current rules name, but that a link or a pack would lack.
    FindMissingAssets,
    /// Returns a share link for the current ruleset, or null if it is too large.
    LinkRules,
    /// Returns a share link for the current replay, or null if it is too large.
    LinkReplay,
    /// Returns the path of the replay file of the current game, or of the replay being watched.
    Replay,
}

/// The properties of the canvas that a frame is rendered for. `density` is frame pixels per CSS pixel.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(crate) struct Viewport {
    pub width: u32,
    pub height: u32,
    pub density: f32,
    pub has_keyboard: bool,
}

/// A request to a Web Worker's module.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub(crate) enum WorkerRequest {
    /// Runs the attached job on the bot worker with the ID `brain`. If `brain` is `None`, the job decodes a sound.
    Work { brain: Option<u32> },
    /// Drops the bot worker with the ID `brain`.
    Forget { brain: u32 },
    /// Loads the fallback font from the attached bytes.
    Glyphs,
}
