//! Caches a game with other scripts than the current ones, and suppresses output while input is resimulated.

use std::sync::Arc;

use luamino_script::{Game, LoadOptions, ScriptBundle, ScriptError};

/// A game with other scripts than the current ones, for restoring positions on the other side of an edit.
#[derive(Default)]
pub(super) struct CachedGame {
    game: Option<Game>,
    /// The total work of the games that were cached earlier.
    evicted_work: u64,
}

impl CachedGame {
    pub(super) fn store(&mut self, game: Game) {
        self.evicted_work = self.total_work();
        self.game = Some(game);
    }

    /// Returns a game with `scripts`, loading one unless the cached game has them.
    pub(super) fn get_or_load(
        &mut self,
        scripts: &Arc<ScriptBundle>,
        load_options: &LoadOptions,
    ) -> Result<&mut Game, ScriptError> {
        if self.game.as_ref().map(Game::bundle) != Some(scripts) {
            self.store(load_with_print_disabled(scripts, load_options)?);
        }
        Ok(self.game.as_mut().expect("it was just loaded"))
    }

    pub(super) fn total_work(&self) -> u64 {
        self.evicted_work + self.game.as_ref().map_or(0, Game::total_work)
    }
}

pub fn load_with_print_disabled(
    scripts: &Arc<ScriptBundle>,
    load_options: &LoadOptions,
) -> Result<Game, ScriptError> {
    Game::load_with_options(scripts.clone(), &load_options.clone().with_print_disabled())
}

/// Runs `operation` with printing and presentation events disabled, as resimulated input was already presented.
pub(super) fn run_without_output<T>(game: &mut Game, operation: impl FnOnce(&mut Game) -> T) -> T {
    let was_print_disabled = game.set_print_disabled(true);
    let presentation_events = game.replace_presentation_events(None);
    let result = operation(game);
    game.set_print_disabled(was_print_disabled);
    game.replace_presentation_events(presentation_events);
    result
}

/// Moves the presentation event queue and the print setting from `from` to `to`, and disables printing in `from`.
pub(super) fn transfer_output_settings(from: &mut Game, to: &mut Game) {
    to.replace_presentation_events(from.replace_presentation_events(None));
    to.set_print_disabled(from.set_print_disabled(true));
}
