//! The worker's cached state: a bot and its private copy of a game.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use luamino_bot::{Bot, Skill};
use luamino_script::{
    Game, LoadOptions, ScriptBundle, ScriptError, ScriptId, Sources, StartOptions,
};
use serde::{Deserialize, Serialize};

/// The seed and skill level from which a bot is created.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct BotConfig {
    pub seed: u64,
    pub skill: Skill,
}

impl BotConfig {
    fn create_bot(self) -> Bot {
        Bot::with_skill(self.seed, self.skill)
    }
}

/// The scripts and load options from which the worker opens its copy of a game.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct WorkerSources {
    scripts: Arc<ScriptBundle>,
    /// The name of each script in error messages.
    labels: BTreeMap<ScriptId, String>,
    load_options: LoadOptions,
}

impl WorkerSources {
    pub(super) fn from_game(game: &Game) -> Self {
        let (scripts, sources) = (game.bundle().clone(), game.sources());
        let with_label = |id: &ScriptId| (id.clone(), sources.label(id));
        Self {
            labels: scripts.scripts.keys().map(with_label).collect(),
            scripts,
            load_options: game.load_options().with_print_disabled(),
        }
    }
}

impl Sources for WorkerSources {
    fn main_script_id(&self) -> ScriptId {
        self.scripts.main_script_id()
    }

    fn read_script(&self, id: &ScriptId) -> io::Result<Option<Vec<u8>>> {
        self.scripts.read_script(id)
    }

    fn label(&self, id: &ScriptId) -> String {
        self.labels.get(id).unwrap_or(&id.path).clone()
    }
}

pub(super) struct BotContext {
    pub game: Game,
    pub bot: Bot,
    rules: Arc<WorkerSources>,
    config: BotConfig,
    rollout_error: Option<ScriptError>,
}

impl BotContext {
    pub(super) fn open(rules: Arc<WorkerSources>, config: BotConfig) -> Result<Self, ScriptError> {
        let mut game = Game::load_with_options(rules.clone(), &rules.load_options)?;
        // The `start` handlers may initialise data that snapshots do not contain. Their errors are ignored, because
        // this start is not that of the player's game.
        let _ = game.begin(&StartOptions::default());
        Ok(Self {
            game,
            bot: config.create_bot(),
            rules,
            config,
            rollout_error: None,
        })
    }

    pub(super) fn uses_rules(&self, rules: &WorkerSources) -> bool {
        *self.rules == *rules
    }

    /// Replaces the bot if `config` differs from the current configuration.
    pub(super) fn set_config(&mut self, config: BotConfig) {
        if self.config != config {
            self.bot = config.create_bot();
            self.config = config;
        }
    }

    /// Collects any script error from the bot's rollouts. Returns whether there is one, in which case the response
    /// should be sent without further planning.
    pub(super) fn poll_rollout_error(&mut self) -> bool {
        if let Some(rollout) = self.bot.take_rollout_error() {
            let annotated_error = rollout
                .error
                .with_note("met in a move that the bot only tried");
            self.rollout_error.get_or_insert(annotated_error);
        }
        self.rollout_error.is_some()
    }

    pub(super) fn take_rollout_error(&mut self) -> Option<ScriptError> {
        self.poll_rollout_error();
        self.rollout_error.take()
    }
}
