//! Keyboard and gamepad input: the shell's events, the held inputs, and their mapping to game actions and shortcuts.

pub(crate) mod action_mapper;
pub(crate) mod event;
pub(crate) mod gamepad;
mod key_names;
pub(crate) mod shortcuts;
pub(crate) mod state;
