//! The built-in sound effects, by name. The pitched effects share a pentatonic scale, so that any combination of them
//! is consonant.

use super::synth::Note;
use super::synth::Waveform::{self, Bell, Noise, Reed, Sine};

pub type SoundEffect = Vec<Note>;

const MAX_CLEAR_LINES: u8 = 6;
const MAX_CHAIN_DEPTH: u8 = 12;

/// Returns the effect for `name`. `docs/settings.md` lists the presets; any other name gets an effect from its hash.
pub fn create_sound_effect(name: &str) -> SoundEffect {
    let name = name.trim().to_lowercase();
    let numbered = name
        .rsplit_once('_')
        .and_then(|(prefix, suffix)| Some((prefix, suffix.parse::<u32>().ok()?)));
    let clamp_count = |number: u32, max_count: u8| number.clamp(1, max_count.into()) as u8;
    match (name.as_str(), numbered) {
        ("move", _) => vec![Sine.create_note(79, 0.035, 0.12)],
        ("rotate", _) => vec![Reed.create_note(72, 0.07, 0.12).with_end_pitch(79)],
        ("hold", _) => vec![
            Sine.create_note(76, 0.08, 0.2),
            Sine.create_note(69, 0.12, 0.2).with_start_time(0.05),
        ],
        ("swap", _) => create_melody(Reed, &[74, 69, 81], 0.04, 0.09, 0.14),
        ("lock", _) => vec![
            Bell.create_note(57, 0.08, 0.24).with_end_pitch(50),
            Noise.create_note(84, 0.03, 0.12),
        ],
        ("drop", _) => vec![
            Reed.create_note(57, 0.17, 0.42).with_end_pitch(34),
            Noise.create_note(96, 0.09, 0.25),
        ],
        ("clear", _) => create_clear_effect(1),
        (_, Some(("clear", line_count))) => {
            create_clear_effect(clamp_count(line_count, MAX_CLEAR_LINES))
        }
        ("chain", _) => create_chain_effect(2),
        (_, Some(("chain", depth))) => create_chain_effect(clamp_count(depth, MAX_CHAIN_DEPTH)),
        ("bomb", _) => {
            vec![
                Noise.create_note(100, 0.9, 0.45).with_end_pitch(45),
                Reed.create_note(50, 0.7, 0.36).with_end_pitch(26),
            ]
        }
        ("spin", _) => {
            vec![
                Reed.create_note(64, 0.2, 0.15).with_end_pitch(88),
                Bell.create_note(91, 0.22, 0.14).with_start_time(0.09),
            ]
        }
        ("level", _) => create_melody(Reed, &[67, 72, 76, 79, 84], 0.075, 0.22, 0.16),
        ("choice", _) => create_melody(Bell, &[81, 88], 0.06, 0.16, 0.17),
        ("win", _) => {
            let chord = [60, 76, 79, 84]
                .map(|pitch| Bell.create_note(pitch, 1.0, 0.13).with_start_time(0.44));
            [
                create_melody(Reed, &[67, 72, 76, 79], 0.11, 0.25, 0.2),
                chord.into(),
            ]
            .concat()
        }
        ("lose", _) => {
            let final_note = Reed
                .create_note(57, 0.8, 0.24)
                .with_end_pitch(52)
                .with_start_time(0.54);
            [
                create_melody(Reed, &[69, 64, 60], 0.18, 0.4, 0.2),
                vec![final_note],
            ]
            .concat()
        }
        _ => create_fallback_effect(&name),
    }
}

/// Returns the MIDI pitch that is `step` degrees above middle C on the pentatonic scale.
fn get_scale_pitch(step: u8) -> u8 {
    60 + step / 5 * 12 + [0, 2, 4, 7, 9][usize::from(step % 5)]
}

/// Returns one note for each of `pitches`, started `note_interval` seconds apart.
fn create_melody(
    waveform: Waveform,
    pitches: &[u8],
    note_interval: f32,
    duration: f32,
    gain: f32,
) -> SoundEffect {
    let create_note = |(index, pitch)| {
        waveform
            .create_note(pitch, duration, gain)
            .with_start_time(index as f32 * note_interval)
    };
    pitches
        .iter()
        .copied()
        .enumerate()
        .map(create_note)
        .collect()
}

/// Returns an arpeggio that lengthens with `line_count`. Four or more lines add a bass note and high-pitched noise.
fn create_clear_effect(line_count: u8) -> SoundEffect {
    let pitches = &[72, 76, 79, 84, 88, 91, 96][..=usize::from(line_count)];
    let mut notes = create_melody(
        Bell,
        pitches,
        0.045,
        0.22 + 0.07 * f32::from(line_count),
        0.16,
    );
    if line_count >= 4 {
        notes.extend([
            Reed.create_note(48, 0.6, 0.2),
            Noise.create_note(105, 0.45, 0.06).with_start_time(0.05),
        ]);
    }
    notes
}

fn create_chain_effect(depth: u8) -> SoundEffect {
    // High notes are perceived as louder, so the gain falls with `depth`.
    let gain = 0.19 - 0.004 * f32::from(depth);
    create_melody(
        Bell,
        &[0, 3, 5].map(|step| get_scale_pitch(step + depth)),
        0.04,
        0.32,
        gain,
    )
}

/// Returns four short notes that are derived from a hash of `name`, identically on every platform.
fn create_fallback_effect(name: &str) -> SoundEffect {
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte))
            .wrapping_mul(0x0100_0193)
            .rotate_left(13)
    });
    let pitches = hash.to_le_bytes().map(|byte| get_scale_pitch(4 + byte % 9));
    create_melody(
        [Sine, Bell, Reed][hash as usize % 3],
        &pitches,
        0.05,
        0.2,
        0.15,
    )
}
