//! The metadata of a replay file, which holds either a single-player game or a match.

use std::path::Path;

use luamino_engine::{Outcome, TICKS_PER_SECOND};
use luamino_render::Language;
use luamino_replay::{FileError, ReplaySummary};
use luamino_storage::{ReplayMetadata, format_date};
use luamino_versus::{DisplayName, MatchSummary, is_match_replay};

use crate::ui::search_filter::{fold_case, translate_to_all_languages};

/// An unfinished match that is shorter than this counts as abandoned, and is not listed.
const MIN_UNFINISHED_MATCH_TICKS: u64 = 10 * TICKS_PER_SECOND as u64;

#[derive(Clone)]
pub(super) enum ReplayInfo {
    Game(ReplaySummary),
    Match(MatchSummary),
}

impl ReplayMetadata for ReplayInfo {
    fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        if is_match_replay(bytes) {
            let summary = MatchSummary::from_bytes(bytes);
            summary
                .map(Self::Match)
                .map_err(|error| FileError::new(path, error))
        } else {
            ReplaySummary::from_bytes(path, bytes).map(Self::Game)
        }
    }

    fn is_hidden(&self, is_open: impl FnOnce() -> bool) -> bool {
        match self {
            Self::Game(game) => game.is_hidden(is_open),
            Self::Match(match_summary) => {
                match_summary.result.is_none() && match_summary.ticks < MIN_UNFINISHED_MATCH_TICKS
            }
        }
    }
}

pub(super) fn format_player_names(match_summary: &MatchSummary) -> String {
    Vec::from_iter(match_summary.names.iter().map(DisplayName::as_str)).join(" · ")
}

/// Returns a short text that names the winner, or says that the match is drawn or unfinished.
pub(super) fn format_match_result(match_summary: &MatchSummary, language: Language) -> String {
    match match_summary.result.map(|match_result| match_result.winner) {
        None => language.get_text("unfinished").into(),
        Some(None) => language.get_text("match_drawn").into(),
        Some(Some(seat)) => language.format_text("match_won_by", &match_summary.names[seat]),
    }
}

impl ReplayInfo {
    /// Returns the translated title. A mod often inherits the name of its base ruleset, so its file name is appended.
    pub(super) fn format_title(&self, language: Language) -> String {
        match self {
            Self::Game(game)
                if game.is_user_script && fold_case(&game.name) != fold_case(&game.ruleset) =>
            {
                format!(
                    "{} ({})",
                    language.translate_phrase(&game.name),
                    game.ruleset
                )
            }
            Self::Game(game) => language.translate_phrase(&game.name),
            Self::Match(match_summary) => language.format_text(
                "match_title_listed",
                language.translate_phrase(&match_summary.title),
            ),
        }
    }

    /// Returns the label of the replay's row. A match shows two player names, and the number of other players.
    pub(super) fn format_row_label(&self, language: Language) -> String {
        match self {
            Self::Game(_) => self.format_title(language),
            Self::Match(match_summary) => match &match_summary.names[..] {
                [first, second, others @ ..] if !others.is_empty() => {
                    format!("{first} · {second} +{}", others.len())
                }
                _ => format_player_names(match_summary),
            },
        }
    }

    /// Returns a value that is equal for replays of the same ruleset: its file name and title. A match has no
    /// file name.
    pub(super) fn ruleset_id(&self) -> (Option<&str>, &str) {
        match self {
            Self::Game(game) => (Some(&game.ruleset), &game.name),
            Self::Match(match_summary) => (None, &match_summary.title),
        }
    }

    /// Returns the start time in seconds since the Unix epoch, if it was recorded.
    pub(super) fn start_time(&self) -> Option<u64> {
        match self {
            Self::Game(game) => game.started_at,
            Self::Match(match_summary) => {
                Some(match_summary.start_time).filter(|seconds| *seconds > 0)
            }
        }
    }

    /// Returns whether the game was won. A match counts as won if the player who recorded it won.
    pub(super) fn is_won(&self) -> bool {
        match self {
            Self::Game(game) => game.last_block.outcome == Some(Outcome::Won),
            Self::Match(match_summary) => {
                let winner = match_summary
                    .result
                    .and_then(|match_result| match_result.winner);
                winner.is_some() && winner == match_summary.local_seat
            }
        }
    }

    /// Returns the case-folded text that the search filter matches against: titles in every language, names and date.
    pub(super) fn build_search_text(&self) -> String {
        let details = match self {
            Self::Game(game) => game.ruleset.clone(),
            Self::Match(match_summary) => {
                let titles =
                    Vec::from_iter(Language::all().map(|language| self.format_title(language)));
                format!(
                    "{}\n{}",
                    titles.join("\n"),
                    format_player_names(match_summary)
                )
            }
        };
        let (_, name) = self.ruleset_id();
        let start_time = self.start_time().map(format_date).unwrap_or_default();
        fold_case(&format!(
            "{}\n{details}\n{start_time}",
            translate_to_all_languages(name)
        ))
    }
}
