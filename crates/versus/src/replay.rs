//! The file format of a match replay: a magic string, a version, a summary and a zlib-compressed body.
//! `docs/formats.md` specifies it.

use luamino_engine::escape_control_characters;
use luamino_script::MAX_SEATS;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::board_log::BoardLog;
use crate::config::MatchConfig;
use crate::display_name::DisplayName;
use crate::error::MatchReplayError;
use crate::match_state::Match;
use crate::result::MatchResult;

const MAGIC: &[u8] = b"luamino match\n";
pub(crate) const FORMAT_VERSION: u32 = 1;
/// The size limit of a replay, both compressed and decompressed.
pub const MAX_FILE_BYTES: usize = 64 << 20;
const COMPRESSION_LEVEL: u8 = 6;

/// The metadata that a replay list shows. It can be read without decompressing the body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchSummary {
    /// The start time in seconds since 1970, or 0 if it is unknown.
    pub start_time: u64,
    /// The `rules.name` of the first seat.
    pub title: String,
    pub names: Vec<DisplayName>,
    /// The seat of the player who recorded the match.
    pub local_seat: Option<usize>,
    pub ticks: u64,
    /// The result, or `None` if the match was not finished.
    pub result: Option<MatchResult>,
}

/// A match, finished or not, with everything that is needed to replay it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchReplay {
    pub summary: MatchSummary,
    pub(crate) config: MatchConfig,
    pub(crate) logs: Vec<BoardLog>,
}

/// Returns whether `bytes` starts like a match replay. The file may still be truncated or damaged.
pub fn is_match_replay(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl MatchSummary {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MatchReplayError> {
        parse_header(bytes).map(|(summary, _)| summary)
    }

    /// Sanitises the title, and checks that the seat count and the seat indexes are in range.
    fn into_validated(mut self) -> Result<Self, MatchReplayError> {
        let seats = [
            self.local_seat,
            self.result.and_then(|result| result.winner),
        ];
        let is_valid = self.names.len() <= MAX_SEATS
            && seats.iter().flatten().all(|seat| *seat < self.names.len());
        self.title = escape_control_characters(&format!("{:.200}", self.title)).replace('\n', " ");
        if is_valid {
            Ok(self)
        } else {
            Err(MatchReplayError::Corrupt)
        }
    }
}

/// Returns the summary in the header, and the compressed body that follows it.
fn parse_header(bytes: &[u8]) -> Result<(MatchSummary, &[u8]), MatchReplayError> {
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or(MatchReplayError::InvalidSignature)?;
    let (version, rest) =
        postcard::take_from_bytes::<u32>(rest).map_err(|_| MatchReplayError::Corrupt)?;
    if version != FORMAT_VERSION {
        return Err(MatchReplayError::UnsupportedVersion(version));
    }
    let (summary, compressed) =
        postcard::take_from_bytes::<MatchSummary>(rest).map_err(|_| MatchReplayError::Corrupt)?;
    Ok((summary.into_validated()?, compressed))
}

impl MatchReplay {
    /// Captures `match_state`. The caller sets `start_time` and `local_seat` in the summary.
    pub fn from_match(match_state: &Match) -> Self {
        let config = match_state.config().clone();
        let summary = MatchSummary {
            start_time: 0,
            title: match_state.boards()[0].game().rules().name.clone(),
            names: config
                .seats
                .iter()
                .map(|seat_config| seat_config.name.clone())
                .collect(),
            local_seat: None,
            ticks: match_state.clock(),
            result: match_state.result(),
        };
        Self {
            summary,
            config,
            logs: match_state.logs_since(&[0; MAX_SEATS]),
        }
    }

    /// Serialises the replay. The output is deterministic.
    pub fn to_bytes(&self) -> Result<Vec<u8>, MatchReplayError> {
        let body = postcard::to_vec(self)
            .map_err(|error| MatchReplayError::Serialize(error.to_string()))?;
        if body.len() > MAX_FILE_BYTES {
            return Err(MatchReplayError::TooLarge);
        }
        let mut bytes = MAGIC.to_vec();
        postcard::to_extend(&(FORMAT_VERSION, &self.summary), &mut bytes)
            .map_err(|error| MatchReplayError::Serialize(error.to_string()))?;
        bytes.extend(compress_to_vec_zlib(&body, COMPRESSION_LEVEL));
        Ok(bytes)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, MatchReplayError> {
        let (header_summary, compressed) = parse_header(bytes)?;
        let body =
            decompress_to_vec_zlib_with_limit(compressed, MAX_FILE_BYTES).map_err(|error| {
                match error.status {
                    TINFLStatus::HasMoreOutput => MatchReplayError::TooLarge,
                    _ => MatchReplayError::Corrupt,
                }
            })?;
        let mut replay: Self =
            postcard::from_bytes(&body).map_err(|_| MatchReplayError::Corrupt)?;
        replay.summary = replay.summary.into_validated()?;
        // Only the summary in the compressed body is covered by a checksum.
        let seat_count = replay.config.seats.len();
        if replay.summary != header_summary
            || replay.logs.len() != seat_count
            || header_summary.names.len() != seat_count
        {
            return Err(MatchReplayError::Corrupt);
        }
        Ok(replay)
    }
}
