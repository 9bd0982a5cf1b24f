//! The browser frontend: the counterpart of `luamino-frontend` for the web page in `page/`.
//!
//! This crate never calls JavaScript. The page passes one request at a time to [`Page::handle_request`], and executes
//! the commands in the response. Files are in Emscripten's in-memory file system, which the page synchronizes with
//! IndexedDB.
//!
//! Internal to luamino: this API may change in any release.

mod adapter;
mod audio;
mod bridge;
mod commands;
mod editable_copy;
mod ffi;
mod gamepad;
mod input;
mod launch;
mod options;
mod page;
mod platform;
mod replay_mod;
mod requests;
mod share_link;
mod status;
mod storage;
mod tool_commands;
mod validation;
mod worker;

pub use page::Page;
pub use tool_commands::run_tool_command;
pub use worker::Worker;

/// Makes the embedded scripts available to `luamino-mods`. Each entry point that can load a ruleset calls it.
fn register_builtin_scripts() {
    luamino_mods::register_builtin_scripts!();
}
