//! An unrecorded game on which the player previews settings such as handling.

use luamino_script::{Input, OptionValues, ScriptError};

use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::{GameConfig, SoloGame};
use crate::settings::PlayerSettings;

pub(crate) struct PreviewGame {
    pub solo_game: SoloGame,
    settings: PlayerSettings,
    /// The index of the local player whose handling is previewed.
    pub player_index: usize,
}

impl PreviewGame {
    /// Starts a preview with the running scripts and options of `solo_game`. Returns `None` if it fails to start.
    pub(crate) fn from_game(
        solo_game: &SoloGame,
        settings: &PlayerSettings,
        random_seed: u64,
    ) -> Option<Self> {
        let mut ruleset = solo_game.ruleset.clone();
        ruleset.sources = ruleset.create_pinned_sources(solo_game.game().bundle().clone());
        Self::from_ruleset(
            ruleset,
            solo_game.game().load_options().options,
            settings,
            random_seed,
        )
    }

    pub(crate) fn from_ruleset(
        ruleset: RulesetRef,
        options: OptionValues,
        settings: &PlayerSettings,
        random_seed: u64,
    ) -> Option<Self> {
        let config = GameConfig {
            options,
            ..GameConfig::default()
        };
        let mut preview_game = Self {
            solo_game: SoloGame::start(ruleset, config, random_seed, None).ok()?,
            settings: PlayerSettings::default(),
            player_index: 0,
        };
        preview_game.apply_settings(settings);
        Some(preview_game)
    }

    pub(crate) fn apply_settings(&mut self, settings: &PlayerSettings) {
        self.settings = settings.clone();
        self.settings.countdown = Some(0.0);
        self.settings.handling_overrides[0] = settings.handling_overrides[self.player_index];
        // The active game has the same rules, and reports their script errors.
        let _ = self.solo_game.apply_settings(&self.settings);
        let _ = self.update_game(|_| Ok(()));
    }

    /// Applies `update`, and keeps the game running: a choice gets its first answer, and a game over starts a new game.
    pub(crate) fn update_game(
        &mut self,
        update: impl FnOnce(&mut SoloGame) -> Result<(), ScriptError>,
    ) -> Result<(), ScriptError> {
        update(&mut self.solo_game)?;
        self.solo_game.session.apply(Input::Choose(0))?;
        let next_seed = self.solo_game.session.start_options().seed + 1;
        if self.solo_game.is_over()
            && let Ok(solo_game) = self.solo_game.start_next_game(next_seed, None)
        {
            self.solo_game = solo_game;
            self.solo_game.apply_settings(&self.settings)?;
        }
        Ok(())
    }
}
