//! A small synthesiser: each note is a sum of harmonics or filtered noise, with a pitch glide and a decaying envelope.

use std::f32::consts::TAU;

/// The fade-in time of a note, which prevents a click.
const ATTACK_SECONDS: f32 = 0.004;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Waveform {
    /// A sine wave.
    Sine,
    /// A sine wave with second and third harmonics, which decay faster than the fundamental.
    Bell,
    /// A sine wave with odd harmonics, like a softened square wave.
    Reed,
    /// White noise that is low-pass filtered at the note's pitch.
    Noise,
}

/// One synthesised note. Times are in seconds, and pitches are MIDI note numbers: 69 is 440 Hz, and an octave is 12.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    waveform: Waveform,
    pitch: f32,
    end_pitch: f32,
    start_time: f32,
    duration: f32,
    gain: f32,
}

impl Waveform {
    pub(super) fn create_note(self, pitch: u8, duration: f32, gain: f32) -> Note {
        let pitch = pitch.into();
        Note {
            waveform: self,
            pitch,
            end_pitch: pitch,
            start_time: 0.0,
            duration,
            gain,
        }
    }
}

impl Note {
    pub(super) fn with_start_time(self, start_time: f32) -> Self {
        Self { start_time, ..self }
    }

    pub(super) fn with_end_pitch(self, pitch: u8) -> Self {
        Self {
            end_pitch: pitch.into(),
            ..self
        }
    }

    /// Returns the note's samples at `sample_rate`, from the start of the sound effect that it belongs to.
    pub(super) fn to_oscillator(self, sample_rate: f32) -> Oscillator {
        Oscillator {
            note: self,
            sample_rate,
            sample_index: 0,
            phase: 0.0,
            noise_state: 1,
            filter_state: [0.0; 2],
        }
    }
}

pub(super) struct Oscillator {
    note: Note,
    sample_rate: f32,
    sample_index: u32,
    phase: f32,
    noise_state: u32,
    filter_state: [f32; 2],
}

impl Iterator for Oscillator {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let note = self.note;
        let time = self.sample_index as f32 / self.sample_rate - note.start_time;
        let remaining_fraction = 1.0 - time / note.duration;
        self.sample_index += 1;
        if time < 0.0 || remaining_fraction <= 0.0 {
            return (time < 0.0).then_some(0.0);
        }
        let pitch = note.end_pitch
            + (note.pitch - note.end_pitch) * remaining_fraction * remaining_fraction;
        let phase_step = TAU * 440.0 * ((pitch - 69.0) / 12.0).exp2() / self.sample_rate;
        self.phase = (self.phase + phase_step) % TAU;
        let harmonic = |harmonic_number: f32| (self.phase * harmonic_number).sin();
        let wave = match note.waveform {
            Waveform::Sine => harmonic(1.0),
            Waveform::Bell => {
                harmonic(1.0) + (0.3 * harmonic(2.0) + 0.07 * harmonic(3.0)) * remaining_fraction
            }
            Waveform::Reed => harmonic(1.0) + 0.25 * harmonic(3.0) + 0.08 * harmonic(5.0),
            Waveform::Noise => self.generate_filtered_noise(phase_step.min(1.0)),
        };
        Some(
            wave * note.gain
                * (time / ATTACK_SECONDS).min(1.0)
                * remaining_fraction
                * remaining_fraction
                * remaining_fraction,
        )
    }
}

impl Oscillator {
    fn generate_filtered_noise(&mut self, cutoff: f32) -> f32 {
        self.noise_state = self
            .noise_state
            .wrapping_mul(1_664_525)
            .wrapping_add(1_013_904_223);
        let white_noise = self.noise_state as i32 as f32 / i32::MAX as f32;
        let [first, second] = &mut self.filter_state;
        *first += (white_noise - *first) * cutoff;
        *second += (*first - *second) * cutoff;
        // A narrower band has less power, so this keeps the loudness constant.
        *second / cutoff.sqrt()
    }
}
