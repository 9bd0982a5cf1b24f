//! The set of all leaderboards, and the lookup of the one that a game belongs to.

use luamino_replay::compute_fingerprint;
use luamino_script::{Game, ScriptBundle};

use super::finished::FinishedGame;
use super::key::{compute_game_key, compute_leaderboard_key};
use super::leaderboard::Leaderboard;
use super::migration_v1;

/// All leaderboards, in order of creation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Leaderboards {
    pub entries: Vec<Leaderboard>,
}

/// The leaderboard of a finished game, and the game's position in it.
#[derive(Clone, Debug, PartialEq)]
pub struct RankResult {
    pub leaderboard: Leaderboard,
    /// The game's index in the leaderboard. `None` for a practice game, and for a loss if only wins are ranked.
    pub rank_index: Option<usize>,
}

impl Leaderboards {
    /// Returns the leaderboard that `game` would rank in, if it exists.
    pub fn find_for_game(&self, game: &Game) -> Option<Leaderboard> {
        let ruleset = game.bundle().main.module_name();
        let related = self
            .entries
            .iter()
            .filter(|leaderboard| leaderboard.ruleset == ruleset);
        let mut related = Self {
            entries: related.cloned().collect(),
        };
        related.migrate(game.bundle());
        let index = related.find_index(&compute_game_key(game))?;
        Some(related.entries.swap_remove(index))
    }

    /// Rekeys the version 1 leaderboards that were played with the same user scripts as `scripts` has.
    /// Returns whether there were any.
    pub fn migrate(&mut self, scripts: &ScriptBundle) -> bool {
        let ruleset = scripts.main.module_name();
        let needs_migration =
            |leaderboard: &Leaderboard| leaderboard.keyed_by_text && leaderboard.ruleset == ruleset;
        if !self.entries.iter().any(needs_migration) {
            return false;
        }
        let matches_current = self.rekey(scripts);
        let matches_v1 = migration_v1::reconstruct_bundle(scripts)
            .is_some_and(|v1_scripts| self.rekey(&v1_scripts));
        matches_current || matches_v1
    }

    /// Gives the version 1 leaderboard of exactly `scripts` its current key. Returns whether there was one.
    pub(super) fn rekey(&mut self, scripts: &ScriptBundle) -> bool {
        let old_key = compute_fingerprint(scripts);
        let is_old =
            |leaderboard: &Leaderboard| leaderboard.keyed_by_text && leaderboard.key == old_key;
        let Some(old_index) = self.entries.iter().position(is_old) else {
            return false;
        };
        // The first release had no `score_version` and no options.
        let key = compute_leaderboard_key(scripts, None, &[]);
        if let Some(existing_index) = self.find_index(&key) {
            let scores = std::mem::take(&mut self.entries[old_index].scores);
            self.entries[existing_index].merge(scores);
            self.entries.remove(old_index);
        } else {
            self.entries[old_index].key = key;
            self.entries[old_index].keyed_by_text = false;
        }
        true
    }

    pub(super) fn add_game(&mut self, game: &FinishedGame) -> RankResult {
        self.migrate(&game.scripts);
        let mut leaderboard = game.create_empty_leaderboard();
        let existing_index = self.find_index(&leaderboard.key);
        if let Some(index) = existing_index {
            // Under one `score_version` the names may change, and the newest are kept.
            leaderboard.scores = self.entries[index].scores.clone();
        }
        let rank_index = game
            .score
            .as_ref()
            .map(|score| leaderboard.insert_score(score));
        match existing_index {
            _ if rank_index.is_none() => {}
            Some(index) => self.entries[index] = leaderboard.clone(),
            None => self.entries.push(leaderboard.clone()),
        }
        RankResult {
            leaderboard,
            rank_index,
        }
    }

    fn find_index(&self, key: &str) -> Option<usize> {
        self.entries
            .iter()
            .position(|leaderboard| leaderboard.key == key)
    }
}
