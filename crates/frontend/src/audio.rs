//! Audio output. A background thread mixes the sounds and writes them to the device.

#[cfg(target_os = "linux")]
mod alsa;
mod channel;
#[cfg(not(target_os = "linux"))]
mod cpal_backend;
#[cfg(any(test, not(target_os = "linux")))]
mod supervisor;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use luamino_app::{Clip, MAX_QUEUED_SOUNDS, MusicTrack, create_sound_effect};

#[cfg(target_os = "linux")]
use alsa::run;
use channel::{AudioCommand, AudioReceiver, SharedControls};
#[cfg(not(target_os = "linux"))]
use cpal_backend::run;

/// A handle to the audio thread. No method blocks or fails. Without a device it is silent, and prints nothing.
pub(crate) struct AudioOutput {
    commands: SyncSender<AudioCommand>,
    controls: Arc<SharedControls>,
}

impl AudioOutput {
    /// Opens the default device on a new thread. The volume is 0 until `set_volume` is called.
    pub(crate) fn open() -> Self {
        Self::with_thread().0
    }

    /// Returns the output and its thread, which exits some time after the output is dropped.
    fn with_thread() -> (Self, JoinHandle<()>) {
        let (sender, command_receiver) = mpsc::sync_channel(MAX_QUEUED_SOUNDS);
        let controls = Arc::new(SharedControls::default());
        let receiver = AudioReceiver {
            commands: command_receiver,
            controls: controls.clone(),
        };
        (
            Self {
                commands: sender,
                controls,
            },
            thread::spawn(move || run(receiver)),
        )
    }

    pub(crate) fn set_volume(&self, volume: u8) {
        self.controls.volume.store(volume, Ordering::Relaxed);
    }

    pub(crate) fn set_music(&self, track: Option<MusicTrack>) {
        if let Ok(mut music) = self.controls.music.lock() {
            *music = track;
        }
        let _ = self.commands.try_send(AudioCommand::Wake);
    }

    pub(crate) fn play_sound(&self, name: &str) {
        self.send_command(AudioCommand::PlayEffect(create_sound_effect(name)));
    }

    pub(crate) fn play_clip(&self, clip: Arc<Clip>) {
        self.send_command(AudioCommand::PlayClip(clip));
    }

    /// Queues `command`, unless the volume is 0 or the queue is full.
    fn send_command(&self, command: AudioCommand) {
        if self.controls.volume.load(Ordering::Relaxed) > 0 {
            let _ = self.commands.try_send(command);
        }
    }
}

impl Drop for AudioOutput {
    /// Stops the music, which would otherwise keep the thread running indefinitely.
    fn drop(&mut self) {
        if let Ok(mut music) = self.controls.music.lock() {
            *music = None;
        }
    }
}
