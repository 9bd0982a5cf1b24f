//! Plays one clip, resampled to the output device's rate by linear interpolation.

use std::sync::Arc;

use super::clip::Clip;

pub(super) struct ClipPlayer {
    pub clip: Arc<Clip>,
    pub gain: f32,
    is_looped: bool,
    /// The playback position, in frames of the clip.
    position: f64,
    frames_per_output_frame: f64,
}

impl ClipPlayer {
    pub(super) fn new_one_shot(clip: Arc<Clip>, output_rate: f32) -> Self {
        Self {
            frames_per_output_frame: f64::from(clip.sample_rate) / f64::from(output_rate),
            clip,
            gain: 1.0,
            is_looped: false,
            position: 0.0,
        }
    }

    /// Creates a looping player whose gain starts at 0, so that it can be faded in.
    pub(super) fn new_looping(clip: Arc<Clip>, output_rate: f32) -> Self {
        Self {
            gain: 0.0,
            is_looped: true,
            ..Self::new_one_shot(clip, output_rate)
        }
    }

    /// Adds the next output frame to `sum`. Returns false once the clip has ended.
    pub(super) fn mix_next_frame(&mut self, sum: &mut [f32; 2]) -> bool {
        let frames = &self.clip.frames;
        let index = self.position as usize;
        let Some(current_frame) = frames.get(index) else {
            return false;
        };
        let frame_after_end = if self.is_looped { frames[0] } else { [0; 2] };
        let next_frame = frames.get(index + 1).unwrap_or(&frame_after_end);
        let fraction = self.position.fract() as f32;
        for (channel, sum) in sum.iter_mut().enumerate() {
            let sample = f32::from(current_frame[channel]) * (1.0 - fraction)
                + f32::from(next_frame[channel]) * fraction;
            *sum += self.gain * sample / 32768.0;
        }
        self.position += self.frames_per_output_frame;
        if self.is_looped {
            self.position %= frames.len() as f64;
        }
        true
    }
}
