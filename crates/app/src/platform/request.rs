//! The side effects that the app asks its shell to perform.

use std::sync::Arc;

use crate::audio::{Clip, DecodeJob, MusicTrack};
use crate::input::gamepad::GamepadMapping;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlatformRequest {
    /// Play the built-in sound effect with this name.
    PlaySound(String),
    /// Play this clip once, at the sound effect volume.
    PlayClip(Arc<Clip>),
    /// Loop this track from now on, or stop the music if it is `None`.
    SetMusic(Option<MusicTrack>),
    /// Run this decode job off the UI thread.
    DecodeAudio(DecodeJob),
    /// Set the sound effect volume, from 0 to 100. It is sent before any sound, and again whenever it changes.
    SetVolume(u8),
    SetFullScreen(bool),
    /// Use this mapping for gamepads of its model, and save it for later launches.
    SaveGamepadMapping(GamepadMapping),
    /// Put this text on the clipboard.
    Copy(String),
    /// Send the clipboard's contents as [`crate::AppEvent::Text`].
    Paste,
    /// Write this text where it can be copied, such as to the terminal.
    Print(String),
    Quit,
}
