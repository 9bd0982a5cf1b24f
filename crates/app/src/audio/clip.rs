//! Decodes a ruleset's WAV or Ogg Vorbis file into 16-bit stereo frames.

use std::fmt::{self, Display};
use std::io::Cursor;

use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;

/// The maximum number of frames in one file, which is nearly seven minutes at 48 kHz.
pub(crate) const MAX_FRAMES: usize = 20_000_000;
/// The maximum total number of frames in all the files that a ruleset has loaded.
pub(crate) const MAX_TOTAL_FRAMES: usize = 3 * MAX_FRAMES;
const MAX_VORBIS_BLOCK_FRAMES: u64 = 8192;
const SAMPLE_RATE_RANGE: std::ops::RangeInclusive<u32> = 1_000..=384_000;

/// Decoded audio. A clip is never empty, and is compared by identity.
pub struct Clip {
    pub(super) sample_rate: u32,
    /// The left and right sample of each frame.
    pub(super) frames: Vec<[i16; 2]>,
}

impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Clip {}

impl fmt::Debug for Clip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} frames at {} Hz",
            self.frames.len(),
            self.sample_rate
        )
    }
}

fn format_decode_error(error: impl Display) -> String {
    format!("the sound cannot be decoded: {error}")
}

impl Clip {
    /// Decodes a sound file's `bytes`. `frame_budget` is what the ruleset's other sounds leave of [`MAX_TOTAL_FRAMES`].
    pub(crate) fn decode(bytes: &[u8], frame_budget: usize) -> Result<Self, String> {
        let clip = match bytes.first_chunk() {
            Some(b"RIFF") => Self::from_wav(bytes, frame_budget)?,
            Some(b"OggS") => Self::from_ogg(bytes, frame_budget)?,
            _ => return Err("the file is not WAV or Ogg Vorbis".into()),
        };
        if clip.frames.is_empty() {
            return Err("the sound has no samples".into());
        }
        Ok(clip)
    }

    fn from_wav(bytes: &[u8], frame_budget: usize) -> Result<Self, String> {
        let reader = WavReader::new(bytes).map_err(format_decode_error)?;
        let spec = reader.spec();
        let channel_count = usize::from(spec.channels);
        let mut clip = Self::create_empty(spec.sample_rate, channel_count)?;
        let scale = 2f32.powi(16 - i32::from(spec.bits_per_sample));
        let samples: Result<Vec<i16>, _> = match spec.sample_format {
            SampleFormat::Int => reader
                .into_samples::<i32>()
                .map(|sample| sample.map(|int_sample| (int_sample as f32 * scale) as i16))
                .collect(),
            SampleFormat::Float => reader
                .into_samples::<f32>()
                .map(|sample| sample.map(|float_sample| (float_sample * 32768.0) as i16))
                .collect(),
        };
        clip.append_samples(
            &samples.map_err(format_decode_error)?,
            channel_count,
            frame_budget,
        )?;
        Ok(clip)
    }

    fn from_ogg(bytes: &[u8], frame_budget: usize) -> Result<Self, String> {
        let mut reader = OggStreamReader::new(Cursor::new(bytes)).map_err(format_decode_error)?;
        let sample_rate = reader.ident_hdr.audio_sample_rate;
        let channel_count = reader.ident_hdr.audio_channels;
        let mut clip = Self::create_empty(sample_rate, channel_count.into())?;
        while let Some(samples) = reader.read_dec_packet_itl().map_err(format_decode_error)? {
            let header = &reader.ident_hdr;
            if (header.audio_sample_rate, header.audio_channels) != (sample_rate, channel_count) {
                return Err("the sound's sample rate or channel count changes mid-stream".into());
            }
            clip.append_samples(&samples, channel_count.into(), frame_budget)?;
        }
        // lewton keeps the last block's padding in a short file, which would cause a gap when it loops.
        let declared_frame_count = reader.get_last_absgp().unwrap_or(u64::MAX);
        if (clip.frames.len() as u64).saturating_sub(declared_frame_count) < MAX_VORBIS_BLOCK_FRAMES
        {
            clip.frames.truncate(declared_frame_count as usize);
        }
        clip.frames.shrink_to_fit();
        Ok(clip)
    }

    fn create_empty(sample_rate: u32, channel_count: usize) -> Result<Self, String> {
        if !(1..=2).contains(&channel_count) {
            return Err(format!(
                "the sound has {channel_count} channels; save it as mono or stereo"
            ));
        }
        if !SAMPLE_RATE_RANGE.contains(&sample_rate) {
            let (min_rate, max_rate) = SAMPLE_RATE_RANGE.into_inner();
            return Err(format!(
                "the sound's rate is {sample_rate} Hz; it must be from {min_rate} to {max_rate}"
            ));
        }
        Ok(Self {
            sample_rate,
            frames: Vec::new(),
        })
    }

    fn append_samples(
        &mut self,
        samples: &[i16],
        channel_count: usize,
        frame_budget: usize,
    ) -> Result<(), String> {
        let frames = samples.chunks_exact(channel_count);
        let frame_count = self.frames.len() + frames.len();
        if frame_count > MAX_FRAMES {
            let millions = MAX_FRAMES / 1_000_000;
            return Err(format!(
                "the sound is too long: the limit is {millions} million samples a channel"
            ));
        }
        if frame_count > frame_budget {
            let millions = MAX_TOTAL_FRAMES / 1_000_000;
            return Err(format!(
                "the ruleset's sounds are too long: the limit is {millions} million samples a channel in all"
            ));
        }
        self.frames
            .extend(frames.map(|frame| [frame[0], frame[channel_count - 1]]));
        Ok(())
    }
}
