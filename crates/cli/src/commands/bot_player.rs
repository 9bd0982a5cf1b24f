//! Starts and drives a built-in or external bot in one seat of a match that has no window.

use luamino_bot::{Bot, Skill};
use luamino_frontend::ExternalBotConfig;
use luamino_script::{Game, Input, ScriptError};
use luamino_tbp::{PieceMapping, TbpFrontend};
use luamino_tools::{CommandError, CommandResult};
use luamino_versus::{Board, BotCommand, BotFailure, Controller, DisplayName, PlayerKind};

use super::bot_args::BotArgs;

/// The bot to start for a seat, and its configuration.
#[derive(Clone)]
pub(super) enum BotSpec {
    Builtin { level: usize, skill: Skill },
    External(BotCommand, ExternalBotConfig),
}

/// Whether a match waits for an external bot's response, or keeps running in real time.
#[derive(Clone, Copy)]
pub(super) enum TimingMode {
    Blocking,
    RealTime,
}

/// A running bot.
pub(super) enum HeadlessBot {
    Builtin {
        bot: Box<Bot>,
        /// The first error that stopped the bot from planning, because the game's state could not be copied.
        error: Option<ScriptError>,
    },
    External(Box<TbpFrontend>),
}

impl BotSpec {
    /// Returns the bot that `kind` names, configured by `bot_args`, or `None` for a human player.
    pub(super) fn from_player_kind(kind: &PlayerKind, bot_args: &BotArgs) -> Option<Self> {
        match kind {
            PlayerKind::Player => None,
            PlayerKind::Bot(level) => Some(Self::Builtin {
                level: *level,
                skill: bot_args.override_skill(Skill::LEVELS[level - 1]),
            }),
            PlayerKind::External(command) => Some(Self::External(
                command.clone(),
                bot_args.to_external_config(),
            )),
        }
    }

    pub(super) fn name(&self) -> DisplayName {
        match self {
            Self::Builtin { level, .. } => DisplayName::new(&format!("bot:{level}")),
            Self::External(command, _) => command.display_name(),
        }
    }

    pub(super) fn is_external(&self) -> bool {
        matches!(self, Self::External(..))
    }

    /// Fails if the bot is external and the rules of `game` cannot be expressed in the Tetris Bot Protocol.
    pub(super) fn check_compatibility(&self, game: &Game) -> CommandResult {
        if self.is_external() {
            PieceMapping::from_game(game)
                .map_err(|error| CommandError::Usage(error.to_string()))?;
        }
        Ok(())
    }

    /// Starts the bot for one match.
    pub(super) fn start(&self, seed: u64, timing_mode: TimingMode) -> Result<HeadlessBot, String> {
        let frontend = match (self, timing_mode) {
            (Self::Builtin { skill, .. }, _) => {
                let bot = Box::new(Bot::with_skill(seed, *skill));
                return Ok(HeadlessBot::Builtin { bot, error: None });
            }
            (Self::External(command, config), TimingMode::Blocking) => config
                .start_blocking(command)
                .map_err(|error| error.to_string())?,
            (Self::External(command, config), TimingMode::RealTime) => config
                .start_threaded(command)
                .map_err(|error| error.to_string())?,
        };
        Ok(HeadlessBot::External(Box::new(frontend)))
    }
}

impl HeadlessBot {
    pub(super) fn error(&self) -> Option<&ScriptError> {
        match self {
            Self::Builtin { error, .. } => error.as_ref(),
            Self::External(_) => None,
        }
    }
}

impl Controller for HeadlessBot {
    fn poll_inputs(&mut self, board: &Board) -> Vec<Input> {
        match self {
            Self::Builtin { bot, error } => match bot.next_inputs(board.game()) {
                Ok(inputs) => inputs.collect(),
                Err(new_error) => {
                    error.get_or_insert(new_error);
                    Vec::new()
                }
            },
            Self::External(frontend) => frontend.poll_inputs(board),
        }
    }

    fn failure(&self) -> Option<&BotFailure> {
        match self {
            Self::Builtin { .. } => None,
            Self::External(frontend) => frontend.failure(),
        }
    }
}
