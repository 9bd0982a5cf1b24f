//! The metadata of a single-player replay, for lists and menus.

use std::path::{Path, PathBuf};

use luamino_engine::{TICKS_PER_SECOND, escape_control_characters};
use luamino_script::{OptionValues, Origin};

use crate::format::{BlockSummary, ReplayHeader};

const ABANDONED_PIECE_LIMIT: u64 = 10;
/// The piece count alone is not enough: `game:restart` resets it, so a long game may have few pieces.
const ABANDONED_TICK_LIMIT: u64 = 30 * TICKS_PER_SECOND as u64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplaySummary {
    pub path: PathBuf,
    /// The ruleset's name as given on the command line, such as `sprint`.
    pub ruleset: String,
    /// The ruleset is one of the user's files, not a built-in one.
    pub is_user_script: bool,
    /// The value of `rules.name`.
    pub name: String,
    /// The option values that were set for the game.
    pub options: OptionValues,
    /// The start time in Unix seconds. A file from `run --save` has none.
    pub started_at: Option<u64>,
    /// The game's result and statistics at the end of the file.
    pub last_block: BlockSummary,
}

impl ReplaySummary {
    /// Returns whether the game was left unfinished after only a few pieces and seconds.
    pub fn is_abandoned(&self) -> bool {
        let last_block = &self.last_block;
        last_block.outcome.is_none()
            && last_block.placed < ABANDONED_PIECE_LIMIT
            && last_block.tick < ABANDONED_TICK_LIMIT
    }

    pub fn new(
        path: &Path,
        header: &ReplayHeader,
        options: OptionValues,
        last_block: BlockSummary,
    ) -> Self {
        let sanitize_label =
            |text: &str| escape_control_characters(&format!("{text:.200}")).replace('\n', " ");
        Self {
            path: path.into(),
            ruleset: sanitize_label(&header.ruleset_id.main.module_name()),
            is_user_script: header.ruleset_id.main.origin == Origin::User,
            name: sanitize_label(&header.name),
            options,
            started_at: Some(header.started_at).filter(|seconds| *seconds > 0),
            last_block,
        }
    }
}
