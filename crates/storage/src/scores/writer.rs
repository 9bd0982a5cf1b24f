//! Adds scores to `scores.json`. Scores that could not be written are retried with the next one.

use std::io::{self, ErrorKind};

use luamino_replay::FileError;
use luamino_script::ScriptBundle;

use super::file::{
    back_up_corrupt_file, get_scores_path, load_scores_file, read_scores, write_scores_file,
};
use super::finished::FinishedGame;
use super::leaderboards::{Leaderboards, RankResult};
use crate::storage::Storage;

#[derive(Default)]
pub(crate) struct ScoreWriter {
    pending_games: Vec<FinishedGame>,
}

impl ScoreWriter {
    /// Adds the score of `game`, if it has one, and returns its rank. Appends warnings for the player to `messages`.
    pub(crate) fn add_game(
        &mut self,
        storage: &dyn Storage,
        game: FinishedGame,
        messages: &mut Vec<String>,
    ) -> RankResult {
        if game.score.is_none() {
            return self.load_with_pending(storage).add_game(&game);
        }
        if storage.has_write_lock() {
            match self.write_game(storage, &game, messages) {
                Ok(rank_result) => return rank_result,
                Err(error) => {
                    let error = FileError::new(&get_scores_path(storage), error);
                    messages.push(format!("The high score is not saved. {error}"));
                }
            }
        }
        let rank_result = self.load_with_pending(storage).add_game(&game);
        self.pending_games.push(game);
        rank_result
    }

    pub(crate) fn retry_pending_writes(
        &mut self,
        storage: &dyn Storage,
        messages: &mut Vec<String>,
    ) {
        if let Some(game) = self.pending_games.pop() {
            self.add_game(storage, game, messages);
        }
    }

    /// Stores the new keys of version 1 leaderboards, while the replays or `scripts` that yield them still exist.
    /// A failure is ignored, because the next load computes the keys again.
    pub(crate) fn migrate(&self, storage: &dyn Storage, scripts: &ScriptBundle) {
        let load_if_migrated = || {
            let mut loaded = load_scores_file(storage).ok()?;
            let is_migrated_by_scripts = loaded.scores.migrate(scripts);
            (is_migrated_by_scripts || loaded.is_migrated).then_some(loaded.scores)
        };
        // The first check takes no lock, so that it creates no file.
        if load_if_migrated().is_some()
            && let Ok(_lock) = storage.lock_scores_and_progress()
            && let Some(scores) = load_if_migrated()
        {
            let _ = write_scores_file(storage, &scores);
        }
    }

    fn load_with_pending(&self, storage: &dyn Storage) -> Leaderboards {
        let mut scores = read_scores(storage).unwrap_or_default();
        self.add_pending_games(&mut scores);
        scores
    }

    fn add_pending_games(&self, scores: &mut Leaderboards) {
        for game in &self.pending_games {
            scores.add_game(game);
        }
    }

    fn write_game(
        &mut self,
        storage: &dyn Storage,
        game: &FinishedGame,
        messages: &mut Vec<String>,
    ) -> io::Result<RankResult> {
        let _lock = storage.lock_scores_and_progress()?;
        let mut scores = match load_scores_file(storage) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                let backup_name = back_up_corrupt_file(storage)?;
                messages.push(format!(
                    "The old scores were damaged, and are set aside as {backup_name}"
                ));
                Leaderboards::default()
            }
            loaded => loaded?.scores,
        };
        self.add_pending_games(&mut scores);
        let rank_result = scores.add_game(game);
        write_scores_file(storage, &scores)?;
        self.pending_games.clear();
        Ok(rank_result)
    }
}
