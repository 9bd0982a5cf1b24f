//! A job that decodes sound files, which the shell runs off the UI thread.

use std::fmt;
use std::panic::catch_unwind;
use std::sync::{Arc, OnceLock};

use luamino_script::Asset;

use super::clip::Clip;
use crate::platform::codec::{decode, encode};

/// One version of a sound file, and the result of decoding it.
pub(super) struct SoundFile {
    pub asset: Arc<Asset>,
    /// The decode result, which is unset until the job finishes. An error message includes the file's name.
    pub clip: OnceLock<Result<Arc<Clip>, String>>,
}

/// A batch of sound files to decode. Jobs are compared by identity.
#[derive(Clone)]
pub struct DecodeJob {
    pub(super) files: Arc<[Arc<SoundFile>]>,
    /// The maximum total number of frames that `files` may decode to.
    pub(super) frame_budget: usize,
}

impl DecodeJob {
    /// Decodes the files, which can take seconds. The app picks up each result in its next `App::take_requests`.
    pub fn run(&self) {
        self.store_results(decode_clips(self.list_file_bytes(), self.frame_budget));
    }

    /// Serialises the job for [`Self::run_serialized`], for a worker that does not share this memory.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(&(self.list_file_bytes(), self.frame_budget))
    }

    /// Runs a job that [`Self::to_bytes`] serialised, and returns the response for [`Self::complete`].
    pub fn run_serialized(job_bytes: &[u8]) -> Vec<u8> {
        let (files, frame_budget) = decode(job_bytes);
        // Samples are sent as raw bytes, so that millions of them deserialise within a video frame or two.
        let pack_clip = |clip: Clip| {
            let samples = clip.frames.into_flattened().into_iter();
            (
                clip.sample_rate,
                Vec::from_iter(samples.flat_map(i16::to_le_bytes)),
            )
        };
        let clips = decode_clips(files, frame_budget).map(|clip| clip.map(pack_clip));
        encode(&Vec::from_iter(clips))
    }

    /// Stores the clips in `response_bytes`, which [`Self::run_serialized`] returned.
    pub fn complete(&self, response_bytes: &[u8]) {
        let clips: Vec<Result<(u32, &[u8]), String>> = decode(response_bytes);
        let to_frame = |[a, b, c, d]: &[u8; 4]| [[*a, *b], [*c, *d]].map(i16::from_le_bytes);
        let unpack_clip = |(sample_rate, bytes): (u32, &[u8])| Clip {
            sample_rate,
            frames: bytes.as_chunks().0.iter().map(to_frame).collect(),
        };
        self.store_results(clips.into_iter().map(|clip| clip.map(unpack_clip)));
    }

    fn list_file_bytes(&self) -> Vec<&[u8]> {
        self.files.iter().map(|file| &*file.asset.bytes).collect()
    }

    fn store_results(&self, clips: impl Iterator<Item = Result<Clip, String>>) {
        for (file, clip) in self.files.iter().zip(clips) {
            let prefix_label = |message| format!("{}: {message}", file.asset.label);
            file.clip
                .get_or_init(|| clip.map(Arc::new).map_err(prefix_label));
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.files.iter().all(|file| file.clip.get().is_some())
    }
}

fn decode_clips(
    files: Vec<&[u8]>,
    mut frame_budget: usize,
) -> impl Iterator<Item = Result<Clip, String>> {
    files.into_iter().map(move |bytes| {
        // A decoder panic on a corrupt file must not leave the remaining files undecoded.
        let clip = catch_unwind(|| Clip::decode(bytes, frame_budget))
            .unwrap_or_else(|_| Err("the sound cannot be decoded: the file is corrupt".into()));
        frame_budget -= clip.as_ref().map_or(0, |clip| clip.frames.len());
        clip
    })
}

impl PartialEq for DecodeJob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
    }
}

impl Eq for DecodeJob {}

impl fmt::Debug for DecodeJob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = self.files.iter().map(|file| &file.asset.label);
        formatter.debug_list().entries(labels).finish()
    }
}
