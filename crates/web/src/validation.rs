//! Checks that an imported file parses, before the page stores it.

use std::path::Path;

use luamino_app::{MappingDb, validate_settings};
use luamino_replay::{FileError, ReplaySummary};
use luamino_storage::{ReplayMetadata, decode_progress, parse_scores};
use luamino_versus::{MatchSummary, is_match_replay};
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FileKind {
    Settings,
    Scores,
    PadLayouts,
    Progress,
    Replay,
}

/// Parses `bytes` as a file of this `kind`. The error starts with `name`, and the line if it has one.
pub(crate) fn validate_file(kind: FileKind, name: &str, bytes: &[u8]) -> Result<(), String> {
    let path = Path::new(name);
    let format_error = |error: &dyn std::fmt::Display| FileError::new(path, error).to_string();
    match kind {
        FileKind::Settings => validate_settings(name, bytes).map_err(|error| error.to_string()),
        FileKind::Scores => parse_scores(bytes)
            .map(drop)
            .map_err(|error| format_error(&error)),
        FileKind::PadLayouts => {
            let text = str::from_utf8(bytes).map_err(|error| format_error(&error))?;
            MappingDb::default()
                .load_from_text(name, text)
                .map_err(|error| error.to_string())
        }
        FileKind::Progress => decode_progress(bytes)
            .map(drop)
            .map_err(|error| format_error(&error)),
        FileKind::Replay if is_match_replay(bytes) => MatchSummary::from_bytes(bytes)
            .map(drop)
            .map_err(|error| format_error(&error)),
        FileKind::Replay => ReplaySummary::from_bytes(path, bytes)
            .map(drop)
            .map_err(|error| error.to_string()),
    }
}
