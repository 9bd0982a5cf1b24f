//! The paths of replays, progress files and marker files within the user data directory.

use std::path::{Path, PathBuf};

use luamino_replay::RulesetId;
use luamino_script::Origin;

use crate::date::format_timestamp;
use crate::storage::Storage;

const REPLAY_EXTENSION: &str = "replay";
const MAX_RULESET_NAME_LENGTH: usize = 32;

pub(crate) fn get_replay_directory(storage: &dyn Storage) -> PathBuf {
    storage.data_directory().join("replays")
}

/// Returns a path such as `replays/2026-03-14-092653-sprint-5f3a9c01.replay`. The random suffix prevents collisions.
pub(crate) fn create_replay_path(storage: &dyn Storage, started_at: u64, ruleset: &str) -> PathBuf {
    let time = format_timestamp(started_at)
        .replace([':', 'Z'], "")
        .replace('T', "-");
    let ruleset = sanitize_name(ruleset);
    let unique_id = storage.generate_unique_id();
    get_replay_directory(storage).join(format!(
        "{time}-{ruleset}-{unique_id:08x}.{REPLAY_EXTENSION}"
    ))
}

/// Returns a path such as `progress/campaign.progress`, or `progress/mine-9c1e4b7a02d3f658.progress` for a mod.
pub(crate) fn get_progress_path(storage: &dyn Storage, ruleset_id: &RulesetId) -> PathBuf {
    let ruleset = sanitize_name(&ruleset_id.main.module_name());
    let name = match ruleset_id.main.origin {
        Origin::Builtin => format!("{ruleset}.progress"),
        Origin::User => format!("{ruleset}-{:016x}.progress", ruleset_id.path_hash),
    };
    storage.data_directory().join("progress").join(name)
}

/// Returns a path such as `locations/mine-9c1e4b7a02d3f658.json`.
pub(crate) fn get_location_record_path(storage: &dyn Storage, ruleset_id: &RulesetId) -> PathBuf {
    let name = format!(
        "{}-{:016x}.json",
        sanitize_name(&ruleset_id.main.module_name()),
        ruleset_id.path_hash
    );
    storage.data_directory().join("locations").join(name)
}

/// Lists the hashes of the files whose path differs from `example`, a mod's progress file or
/// location record, in the hash alone.
pub(crate) fn list_path_hashes(storage: &dyn Storage, example: &Path) -> Vec<u64> {
    fn split_name(path: &Path) -> Option<(&str, &str)> {
        path.file_stem()?.to_str()?.rsplit_once('-')
    }
    let parse_hash = |path: &PathBuf| {
        let (ruleset, digits) = split_name(path)?;
        let is_match = ruleset == split_name(example)?.0 && path.extension() == example.extension();
        u64::from_str_radix(digits, 16).ok().filter(|_| is_match)
    };
    let files = example
        .parent()
        .map(|directory| storage.list_files(directory));
    files.iter().flatten().filter_map(parse_hash).collect()
}

pub(crate) fn is_replay(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(REPLAY_EXTENSION))
}

/// Returns the path of the empty file that protects `replay` from deletion.
pub(crate) fn get_keep_marker_path(replay: &Path) -> PathBuf {
    replay.with_extension("keep")
}

/// Returns the path of the empty file that keeps later games from superseding `replay`.
pub(crate) fn get_resume_marker_path(replay: &Path) -> PathBuf {
    replay.with_extension("resume")
}

/// Returns the ruleset component of a path from [`create_replay_path`].
pub(crate) fn parse_ruleset_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_str()?.split('-').nth(4)?.into())
}

/// Returns whether the file name of `path` is consistent with a game of `ruleset`. Does not read the file.
pub(crate) fn may_belong_to_ruleset(path: &Path, ruleset: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.contains(&format!("-{}-", sanitize_name(ruleset)))
}

fn sanitize_name(ruleset: &str) -> String {
    let truncated: String = ruleset.chars().take(MAX_RULESET_NAME_LENGTH).collect();
    truncated.replace(|character: char| !character.is_alphanumeric(), "_")
}
