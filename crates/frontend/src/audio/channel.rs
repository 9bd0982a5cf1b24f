//! The commands and shared state through which the window's thread controls the audio thread.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use luamino_app::{Clip, Mixer, MusicTrack, SoundEffect};

pub(super) enum AudioCommand {
    PlayEffect(SoundEffect),
    PlayClip(Arc<Clip>),
    /// Wakes the audio thread after the music has changed.
    Wake,
}

/// The settings that are shared directly, because a command is dropped when the queue is full.
#[derive(Default)]
pub(super) struct SharedControls {
    pub volume: AtomicU8,
    pub music: Mutex<Option<MusicTrack>>,
}

pub(super) struct AudioReceiver {
    pub commands: Receiver<AudioCommand>,
    pub controls: Arc<SharedControls>,
}

impl AudioReceiver {
    pub(super) fn volume(&self) -> u8 {
        self.controls.volume.load(Ordering::Relaxed)
    }

    /// Gives the current music to `mixer`. Does not block: if the lock is held, the next call applies the change.
    pub(super) fn sync_music(&self, mixer: &mut Mixer) {
        if let Ok(music) = self.controls.music.try_lock() {
            mixer.set_music(music.clone());
        }
    }
}

impl AudioCommand {
    pub(super) fn apply_to(self, mixer: &mut Mixer) {
        match self {
            Self::PlayEffect(effect) => mixer.start_effect(effect),
            Self::PlayClip(clip) => mixer.start_clip(clip),
            Self::Wake => {}
        }
    }
}
