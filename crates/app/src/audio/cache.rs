//! Caches the decoded sound files that a game uses, and replaces them when they change on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use luamino_script::Sources;

use super::clip::{Clip, MAX_TOTAL_FRAMES};
use super::decode::{DecodeJob, SoundFile};

#[derive(Default)]
pub(crate) struct ClipCache {
    /// Each file by its path, or the error that prevents reading it.
    files: BTreeMap<String, Result<Arc<SoundFile>, String>>,
    /// The running decode job. Only one runs at a time, so that its frame budget is exact.
    active_job: Option<DecodeJob>,
    reported_errors: BTreeSet<String>,
}

impl ClipCache {
    /// Makes the cache hold the current version of each file in `paths`, and evicts all others.
    pub(crate) fn sync_files<'a>(
        &mut self,
        paths: impl Iterator<Item = &'a str>,
        sources: &dyn Sources,
    ) {
        let old_files = std::mem::take(&mut self.files);
        for path in BTreeSet::from_iter(paths) {
            let Some(asset_result) = sources.load_asset(path).transpose() else {
                continue;
            };
            let file = asset_result.map(|asset| match old_files.get(path) {
                Some(Ok(cached)) if Arc::ptr_eq(&cached.asset, &asset) => cached.clone(),
                _ => Arc::new(SoundFile {
                    asset,
                    clip: OnceLock::new(),
                }),
            });
            self.files
                .insert(path.into(), file.map_err(|error| error.to_string()));
        }
    }

    /// Returns the clip at `path`, or `None` if the file is missing, corrupt or not decoded yet.
    pub(crate) fn get_clip(&self, path: &str) -> Option<Arc<Clip>> {
        let file = self.files.get(path)?.as_ref().ok()?;
        file.clip.get()?.as_ref().ok().cloned()
    }

    /// Returns a job for the files that are not decoded yet, unless there are none or a job is already running.
    pub(crate) fn start_decode_job(&mut self) -> Option<DecodeJob> {
        self.active_job.take_if(|job| job.is_done());
        let files = self.files.values().flatten();
        let mut undecoded_files: Vec<_> = files
            .filter(|file| file.clip.get().is_none())
            .cloned()
            .collect();
        if self.active_job.is_some() || undecoded_files.is_empty() {
            return None;
        }
        // Decode the smallest files first, so that effects do not wait for the music.
        undecoded_files.sort_by_key(|file| file.asset.bytes.len());
        let clips = self.files.keys().filter_map(|path| self.get_clip(path));
        let used_frames: usize = clips.map(|clip| clip.frames.len()).sum();
        self.active_job = Some(DecodeJob {
            files: undecoded_files.into(),
            frame_budget: MAX_TOTAL_FRAMES.saturating_sub(used_frames),
        });
        self.active_job.clone()
    }

    /// Returns the read and decode errors that have appeared since the last call.
    pub(crate) fn take_new_errors(&mut self) -> Vec<String> {
        let errors = self.files.values().filter_map(|file| match file {
            Ok(file) => file.clip.get()?.as_ref().err(),
            Err(message) => Some(message),
        });
        let errors: BTreeSet<String> = errors.cloned().collect();
        let new_errors = errors.difference(&self.reported_errors).cloned().collect();
        self.reported_errors = errors;
        new_errors
    }
}
