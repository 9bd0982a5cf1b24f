//! Mixes the synthesised effects, clips and music into stereo frames, through a soft limiter.

use std::sync::Arc;

use super::clip::Clip;
use super::clip_player::ClipPlayer;
use super::presets::SoundEffect;
use super::synth::Oscillator;
use crate::settings::MAX_PERCENT;

/// The polyphony limit. Beyond it a new sound is dropped, because cutting an old one short would click.
const MAX_NOTES: usize = 128;
const MAX_CLIPS: usize = 32;
/// The minimum time between two starts of the same sound. A faster retrigger would buzz.
const RETRIGGER_INTERVAL_SECONDS: f32 = 0.03;
/// The time that a gain takes to ramp across its whole range.
const GAIN_RAMP_SECONDS: f32 = 0.03;
/// Samples up to this magnitude are unchanged; louder ones are compressed towards [`LIMITER_CEILING`].
const LIMITER_KNEE: f32 = 0.65;
const LIMITER_CEILING: f32 = 0.98;

/// Music to loop. At volume 0 it is paused, and keeps its position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MusicTrack {
    pub clip: Arc<Clip>,
    pub volume: u8,
}

pub struct Mixer {
    sample_rate: f32,
    oscillators: Vec<Oscillator>,
    /// The effects that have just started, each with the number of frames until it may start again.
    cooldowns: Vec<(SoundEffect, u32)>,
    gain: f32,
    /// The clips that are playing, each with the number of output frames played so far.
    clips: Vec<(ClipPlayer, u32)>,
    track: Option<MusicTrack>,
    /// The player of the current track, and those of earlier tracks that are still fading out.
    music_players: Vec<ClipPlayer>,
}

impl Mixer {
    pub fn new(sample_rate: u32, volume: u8) -> Self {
        let oscillators = Vec::with_capacity(MAX_NOTES);
        Self {
            sample_rate: sample_rate as f32,
            oscillators,
            cooldowns: Vec::new(),
            gain: volume_to_gain(volume),
            clips: Vec::with_capacity(MAX_CLIPS),
            track: None,
            music_players: Vec::new(),
        }
    }

    pub fn start_effect(&mut self, effect: SoundEffect) {
        let is_in_cooldown = self.cooldowns.iter().any(|(other, _)| *other == effect);
        if !is_in_cooldown && self.oscillators.len() + effect.len() <= MAX_NOTES {
            self.oscillators.extend(
                effect
                    .iter()
                    .map(|note| note.to_oscillator(self.sample_rate)),
            );
            self.cooldowns.push((
                effect,
                (RETRIGGER_INTERVAL_SECONDS * self.sample_rate) as u32,
            ));
        }
    }

    pub fn start_clip(&mut self, clip: Arc<Clip>) {
        let cooldown_frames = (RETRIGGER_INTERVAL_SECONDS * self.sample_rate) as u32;
        let is_in_cooldown = self
            .clips
            .iter()
            .any(|(player, played_frames)| player.clip == clip && *played_frames < cooldown_frames);
        if !is_in_cooldown && self.clips.len() < MAX_CLIPS {
            self.clips
                .push((ClipPlayer::new_one_shot(clip, self.sample_rate), 0));
        }
    }

    /// Cross-fades to `track`, or fades out if it is `None`. A clip that is already playing keeps its position.
    pub fn set_music(&mut self, track: Option<MusicTrack>) {
        if let Some(MusicTrack { clip, .. }) = &track
            && self.music_players.iter().all(|player| player.clip != *clip)
        {
            self.music_players
                .push(ClipPlayer::new_looping(clip.clone(), self.sample_rate));
        }
        self.track = track;
    }

    /// Returns whether a clip or unmuted music is playing, even if its current samples are silent.
    pub fn is_busy(&self) -> bool {
        !self.clips.is_empty() || self.track.as_ref().is_some_and(|track| track.volume > 0)
    }

    /// Returns whether every further frame is silent until another sound is started.
    pub fn is_silent(&self) -> bool {
        let is_music_off = self.music_players.iter().all(|player| player.gain == 0.0);
        !self.is_busy() && is_music_off && self.oscillators.is_empty() && self.cooldowns.is_empty()
    }

    /// Returns the next left and right samples, strictly between -1 and 1. `volume` applies to everything but the
    /// music.
    pub fn render_frame(&mut self, volume: u8) -> [f32; 2] {
        let max_gain_step = 1.0 / (GAIN_RAMP_SECONDS * self.sample_rate);
        let ramp_gain = |gain: f32, volume| {
            volume_to_gain(volume).clamp(gain - max_gain_step, gain + max_gain_step)
        };
        let mut sum = [self.mix_oscillators(); 2];
        self.clips.retain_mut(|(player, played_frames)| {
            *played_frames = played_frames.saturating_add(1);
            player.mix_next_frame(&mut sum)
        });
        self.gain = ramp_gain(self.gain, volume);
        sum = sum.map(|sample| sample * self.gain);
        self.music_players.retain_mut(|player| {
            let track = self
                .track
                .as_ref()
                .filter(|track| track.clip == player.clip);
            player.gain = ramp_gain(player.gain, track.map_or(0, |track| track.volume));
            if player.gain > 0.0 {
                player.mix_next_frame(&mut sum);
            }
            track.is_some() || player.gain > 0.0
        });
        sum.map(apply_soft_limiter)
    }

    fn mix_oscillators(&mut self) -> f32 {
        let mut sum = 0.0;
        self.oscillators.retain_mut(|oscillator| {
            let sample = oscillator.next();
            sum += sample.unwrap_or(0.0);
            sample.is_some()
        });
        self.cooldowns
            .retain(|(_, remaining_frames)| *remaining_frames > 0);
        for (_, remaining_frames) in &mut self.cooldowns {
            *remaining_frames -= 1;
        }
        sum
    }
}

/// Converts a `volume` from 0 to 100 to a gain. The curve is quadratic, so that equal steps sound about equal.
fn volume_to_gain(volume: u8) -> f32 {
    (f32::from(volume.min(MAX_PERCENT)) / f32::from(MAX_PERCENT)).powi(2)
}

fn apply_soft_limiter(sample: f32) -> f32 {
    if sample.abs() <= LIMITER_KNEE {
        return sample;
    }
    let excess = sample.abs() - LIMITER_KNEE;
    let headroom = LIMITER_CEILING - LIMITER_KNEE;
    (LIMITER_KNEE + headroom * excess / (headroom + excess)).copysign(sample)
}
