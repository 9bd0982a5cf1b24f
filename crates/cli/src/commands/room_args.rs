//! The flags that `host` and `join` share, which say who plays on this machine.

use std::path::PathBuf;

use luamino_frontend::DesktopPlatform;
use luamino_tools::{CommandError, CommandResult};
use luamino_versus::{DisplayName, SeatSpec};

use super::bot_args::BotArgs;
use super::bot_player::BotSpec;

/// The hint that is appended to the error when there is no display.
pub(super) const NO_DISPLAY_HINT: &str = "with `--as bot`, a bot plays without one";

#[derive(clap::Args)]
pub(super) struct RoomArgs {
    /// Who plays here: player, or without a window bot, bot:1 to bot:10 or tbp:COMMAND. Add @RULESET for other rules
    #[arg(long = "as", value_name = "SEAT", default_value = "player")]
    pub seat_spec: SeatSpec,
    /// The name that others see [default: the name in your settings, or the bot's level or program]
    #[arg(long = "name")]
    name: Option<String>,
    /// With a bot, print the result of each match as one line of JSON
    #[arg(long = "json")]
    pub json: bool,
    /// With a bot, save the last match as a replay
    #[arg(long = "save", value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    bot_args: BotArgs,
}

impl RoomArgs {
    /// Returns the bot that `--as` names, or `None` for a human player. Fails if a player uses a flag meant for bots.
    pub(super) fn to_bot_spec(&self) -> CommandResult<Option<BotSpec>> {
        match BotSpec::from_player_kind(&self.seat_spec.kind, &self.bot_args) {
            None if self.json || self.save.is_some() => Err(CommandError::Usage(
                "--json and --save need `--as bot`; the window keeps each match among your replays"
                    .into(),
            )),
            None if self.bot_args.is_any_set() => Err(CommandError::Usage(
                "--pps, --nodes and --think-ms need a bot, as with `--as bot`".into(),
            )),
            bot_spec => Ok(bot_spec),
        }
    }

    pub(super) fn resolve_bot_name(&self, bot: &BotSpec) -> DisplayName {
        self.name
            .as_deref()
            .map_or_else(|| bot.name(), DisplayName::new)
    }

    pub(super) fn resolve_player_name(&self, desktop: &DesktopPlatform) -> DisplayName {
        let explicit_name = self.name.as_deref().map(DisplayName::new);
        explicit_name.unwrap_or_else(|| luamino_app::load_player_name(desktop))
    }
}
