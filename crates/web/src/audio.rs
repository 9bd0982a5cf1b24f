//! Mixes audio on demand. The page requests each buffer slightly ahead of playback.

use std::sync::Arc;

use luamino_app::{Clip, Mixer, MusicTrack, create_sound_effect};

/// The audio mixer. Browsers block audio until the first user gesture, so sounds that are played before the first
/// `mix_frames` call are discarded.
#[derive(Default)]
pub(crate) struct AudioOutput {
    mixer: Option<Mixer>,
    pub volume: u8,
    pub music: Option<MusicTrack>,
}

impl AudioOutput {
    pub(crate) fn play_sound(&mut self, name: &str) {
        if let Some(mixer) = &mut self.mixer {
            mixer.start_effect(create_sound_effect(name));
        }
    }

    pub(crate) fn play_clip(&mut self, clip: Arc<Clip>) {
        if let Some(mixer) = &mut self.mixer {
            mixer.start_clip(clip);
        }
    }

    /// Mixes `frame_count` frames, and returns them as planar little-endian `f32` samples: the left channel, then the
    /// right. Returns no bytes if the output is silent.
    pub(crate) fn mix_frames(&mut self, sample_rate: u32, frame_count: usize) -> Vec<u8> {
        let mixer = self
            .mixer
            .get_or_insert_with(|| Mixer::new(sample_rate, self.volume));
        mixer.set_music(self.music.clone());
        if mixer.is_silent() {
            return Vec::new();
        }
        let mixed_frames =
            Vec::from_iter((0..frame_count).map(|_| mixer.render_frame(self.volume)));
        let encode_channel = |channel: usize| {
            mixed_frames
                .iter()
                .flat_map(move |frame| frame[channel].to_le_bytes())
        };
        encode_channel(0).chain(encode_channel(1)).collect()
    }
}
