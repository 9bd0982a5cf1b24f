//! Starts a new game after one that ran under the scripts embedded in a replay or sent by a room's host.

use luamino_script::{Game, LoadOptions};
use luamino_storage::SessionRanking;

use super::CommandDispatcher;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::{SoloGame, uses_saved_progress};

impl CommandDispatcher {
    /// Starts the player's own copy of the current game's rules, if the game runs under a replay's
    /// scripts. The copy has the player's progress, keys, images and sounds, and follows edits.
    pub(super) fn start_local_copy(&mut self, random_seed: u64) -> Option<SoloGame> {
        let current_game = &self.screen_stack.solo_game;
        if !current_game.ruleset.is_from_replay() {
            return None;
        }
        let solo_game = self.find_local_copy().and_then(|ruleset| {
            SoloGame::start(
                ruleset,
                current_game.config.clone(),
                random_seed,
                self.user_data.as_ref(),
            )
            .ok()
        });
        if solo_game.is_none() && uses_saved_progress(current_game.game()) {
            self.notify_info("replay_rules_no_progress");
        }
        solo_game
    }

    /// Finds a ruleset whose games rank in the same high-score table as the current game.
    fn find_local_copy(&self) -> Option<RulesetRef> {
        let session = &self.screen_stack.solo_game.session;
        let load_options = LoadOptions {
            options: session.game().load_options().options,
            ..LoadOptions::default().with_print_disabled()
        };
        let previous_sources = self
            .last_local_ruleset
            .iter()
            .map(|ruleset| ruleset.sources.clone());
        let listed_sources = self
            .platform
            .user_files()
            .list_rulesets()
            .into_iter()
            .map(|ruleset| ruleset.sources);
        previous_sources
            .chain(listed_sources)
            .filter(|sources| sources.main_script_id() == session.game().bundle().main)
            .find(|sources| {
                Game::load_with_options(sources.clone(), &load_options)
                    .is_ok_and(|game| session.shares_leaderboard(&game))
            })
            .map(|sources| RulesetRef::new(sources, &*self.platform))
    }
}
