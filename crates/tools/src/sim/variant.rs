//! The configuration of one row of `sim`: a ruleset with one combination of `--set` values.

use std::sync::Arc;

use luamino_bot::{Batch, Bot, InputSink, play_game};
use luamino_engine::Rules;
use luamino_replay::Session;
use luamino_script::{
    Data, Game, Input, Origin, ScriptError, ScriptId, Sources, StartError, StartOptions,
    normalize_source,
};

pub(super) struct Variant {
    /// The ruleset as given on the command line.
    pub name: String,
    /// The 1-based index of this variant among the combinations of a sweep.
    pub row_number: usize,
    /// The swept names with this variant's values, as given on the command line.
    pub swept_values: Vec<(String, String)>,
    /// All values of `--set`, as the ruleset parsed them.
    pub set_values: Vec<(String, Data)>,
    pub sources: Arc<dyn Sources>,
    pub rules: Arc<Rules>,
    /// The value of `rules.state`.
    pub initial_state: Data,
    pub can_be_won: bool,
    pub batch: Batch,
}

/// Sends the bot's inputs to a session, so that they are logged.
struct RecordedGame(Session);

impl InputSink for RecordedGame {
    fn game(&self) -> &Game {
        self.0.game()
    }

    fn apply(&mut self, input: Input) -> Result<(), ScriptError> {
        self.0.apply(input)
    }
}

impl Variant {
    /// Creates a variant from `game`, which must have been loaded with the option values of `batch`.
    pub(super) fn new(
        name: &str,
        row_number: usize,
        swept_values: Vec<(String, String)>,
        game: &Game,
        batch: Batch,
    ) -> Self {
        Self {
            name: name.into(),
            row_number,
            swept_values,
            set_values: game.list_applied_values(),
            sources: game.freeze_sources(),
            rules: game.rules().clone(),
            initial_state: game.initial_state().clone(),
            can_be_won: detect_win_condition(game),
            batch,
        }
    }

    /// Returns the ruleset's name followed by the swept values that distinguish this row.
    pub(super) fn label(&self) -> String {
        self.label_without(0)
    }

    /// Returns the label without its first `skipped_count` swept values.
    pub(super) fn label_without(&self, skipped_count: usize) -> String {
        let mut label = self.name.clone();
        for (name, value) in self.swept_values.iter().skip(skipped_count) {
            label += &format!(" {name}={value}");
        }
        label
    }

    /// Plays the game with `seed` again in a session, because batch games keep no input log. It ends exactly where
    /// it did in the batch, including at a script error.
    pub(super) fn replay_game(&self, seed: u64) -> Result<Session, StartError> {
        let game = self.batch.load_game(self.sources.clone())?;
        let mut recorded_game = RecordedGame(Session::begin(game, &StartOptions::from_seed(seed))?);
        let mut bot = Bot::with_skill(seed, self.batch.skill);
        // The batch has already reported any error.
        let _ = play_game(&mut recorded_game, &mut bot, self.batch.max_pieces);
        // An invalid `game.state` is only detected when it is copied.
        let _ = recorded_game.0.flush();
        Ok(recorded_game.0)
    }
}

/// Guesses whether `game` can be won. Rulesets declare no goal, so this inspects the ranking rule and the code.
fn detect_win_condition(game: &Game) -> bool {
    let has_win_call = |(id, text): (&ScriptId, &String)| {
        let code = normalize_source(text);
        let is_switched_off = game.is_endless() && id.origin == Origin::Builtin;
        code.contains("\"won\"") && code.contains("finish") && !is_switched_off
    };
    game.rules().rank.won_only || game.bundle().scripts.iter().any(has_win_call)
}
