//! Plays many games of one ruleset in parallel.
//!
//! A Lua state is reused only if the previous game leaked no data into it. Therefore no script data passes from one
//! game to the next, and no result depends on which thread played the game.

use std::sync::Arc;

use luamino_engine::Stat;
use luamino_script::{
    Data, Game, LeakDetector, LoadOptions, OptionValues, ScriptError, Sources, StartError,
    StartOptions,
};

use crate::{Bot, GameResult, Skill, play_game, run_in_parallel};

/// The configuration of a series of bot games with consecutive seeds.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The first seed. Game `i` and its bot both use the seed `seed + i`.
    pub seed: u64,
    pub game_count: u64,
    pub max_pieces: u64,
    pub options: OptionValues,
    pub skill: Skill,
    /// The paths in `game.state` to read at the end of each game.
    pub metrics: Vec<String>,
    pub thread_count: usize,
}

impl Batch {
    /// Returns the result of every game in seed order, or else the first seed that failed and its error. `on_game` is
    /// called at the end of each game, from any thread.
    pub fn run(
        &self,
        sources: &Arc<dyn Sources>,
        on_game: impl Fn() + Sync,
    ) -> Result<Vec<GameResult>, (u64, StartError)> {
        self.run_with_weights(sources, &[], on_game)
    }

    /// Runs the batch like [`Self::run`], with `weights` overriding those in `rules.bot.weights`.
    pub(crate) fn run_with_weights(
        &self,
        sources: &Arc<dyn Sources>,
        weights: &[(String, i32)],
        on_game: impl Fn() + Sync,
    ) -> Result<Vec<GameResult>, (u64, StartError)> {
        let on_game = &on_game;
        run_in_parallel(self.game_count, self.thread_count, || {
            let mut bot = Bot::with_skill(0, self.skill).with_weights(weights.to_vec());
            let mut reusable_game = None;
            move |index| {
                let seed = self.seed.wrapping_add(index);
                let result = self.play_seed(sources, &mut bot, &mut reusable_game, seed);
                on_game();
                result.map_err(|error| (seed, error))
            }
        })
    }

    /// Loads the rules with the batch's options, without starting a game.
    pub fn load_game(&self, sources: Arc<dyn Sources>) -> Result<Game, ScriptError> {
        let load_options = LoadOptions {
            options: self.options.clone(),
            ..LoadOptions::default()
        };
        Game::load_with_options(sources, &load_options.with_print_disabled())
    }

    /// Plays the game with `seed`. It reuses `reusable_game` if that has leaked no state, and stores the game there.
    fn play_seed(
        &self,
        sources: &Arc<dyn Sources>,
        bot: &mut Bot,
        reusable_game: &mut Option<(Game, LeakDetector)>,
        seed: u64,
    ) -> Result<GameResult, StartError> {
        reusable_game.take_if(|(game, leak_detector)| !leak_detector.is_clean(game));
        let (mut game, leak_detector) = match reusable_game.take() {
            Some((game, leak_detector)) => (game, Some(leak_detector)),
            None => {
                let game = self.load_game(sources.clone())?;
                // Scripts with too much data for the leak detector are reloaded for each game.
                let leak_detector = LeakDetector::new(&game).ok();
                (game, leak_detector)
            }
        };
        game.enable_headless_mode();
        game.begin(&StartOptions::from_seed(seed))?;
        bot.reset(seed);
        let mut result = play_game(&mut game, bot, self.max_pieces)?;
        if !self.metrics.is_empty() {
            let state = game.copy_state()?;
            let read_path = |path: &String| read_metric(&game, &state, path);
            result.metrics = self.metrics.iter().map(read_path).collect();
        }
        *reusable_game = leak_detector.map(|leak_detector| (game, leak_detector));
        Ok(result)
    }
}

/// Returns the number at `path` in `state`, or else the built-in stat of that name. A boolean counts as 0 or 1.
fn read_metric(game: &Game, state: &Data, path: &str) -> Option<f64> {
    let found = state
        .find_by_path(path)
        .or_else(|| state.find_by_path(path.strip_prefix("state.")?));
    let value = match found {
        Some((_, value)) => value.clone(),
        None => game.get_stat(&Stat::from_name(&path.to_lowercase())),
    };
    match value {
        Data::Boolean(flag) => Some(f64::from(u8::from(flag))),
        other => other.as_number().filter(|number| number.is_finite()),
    }
}
