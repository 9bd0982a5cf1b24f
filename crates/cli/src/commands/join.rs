//! `luamino join`: joins a room, and plays in it in the window or with a headless bot.

use std::io::Write;

use luamino_app::{App, GameConfig, MatchLaunch};
use luamino_engine::escape_control_characters;
use luamino_mods::{RoomInstallResult, install_room_rules, rulesets};
use luamino_tools::output_guard::OutputGuard;
use luamino_tools::stdio::stderr;
use luamino_tools::{CommandError, CommandResult};
use luamino_versus::{DisplayName, Invitation, JoinRequest, RoomClient, RulesetPackage};

use super::headless_client::HeadlessClient;
use super::room_args::{NO_DISPLAY_HINT, RoomArgs};
use crate::window;

#[derive(clap::Args)]
pub(crate) struct JoinArgs {
    /// As the host printed it: ws://HOST:PORT/CODE, or wss:// behind a proxy
    invitation: Invitation,
    #[command(flatten)]
    room_args: RoomArgs,
    /// With a bot, install the room's rules into your rules directory
    #[arg(long = "keep")]
    keep: bool,
    /// With --keep, replace a ruleset of the same name
    #[arg(long = "force", requires = "keep")]
    force: bool,
}

pub(crate) fn run(args: &JoinArgs) -> CommandResult {
    let room_args = &args.room_args;
    if let Some(bot) = room_args.to_bot_spec()? {
        let replay_file =
            OutputGuard::default().reserve_optional("--save", room_args.save.as_deref())?;
        let mut client = args.connect(room_args.resolve_bot_name(&bot));
        return HeadlessClient::new(bot, room_args.json, replay_file)?
            .run(&mut client, |rules| args.install_if_requested(rules));
    }
    if args.keep {
        let reason = "--keep needs `--as bot`; in the window, the room's menu keeps the rules";
        return Err(CommandError::Usage(reason.into()));
    }
    let sources = rulesets::resolve_argument(&format!(
        "{}{}",
        rulesets::BUILTIN_PREFIX,
        rulesets::DEFAULT
    ))?;
    window::run_app(NO_DISPLAY_HINT, |desktop| {
        let launch = MatchLaunch::Network {
            room: Box::new(args.connect(room_args.resolve_player_name(&desktop))),
            invitation: None,
        };
        App::from_match_launch(desktop, sources, GameConfig::default(), launch)
            .map_err(|error| CommandError::Runtime(error.to_string()))
    })
}

impl JoinArgs {
    fn connect(&self, name: DisplayName) -> RoomClient {
        let request = JoinRequest {
            code: self.invitation.code().into(),
            name,
            ruleset: self
                .room_args
                .seat_spec
                .ruleset
                .as_deref()
                .map(DisplayName::new),
        };
        RoomClient::new(luamino_net::create_client(self.invitation.url()), request)
    }

    fn install_if_requested(&self, rules: &RulesetPackage) -> CommandResult {
        if !self.keep {
            return Ok(());
        }
        let message = match install_room_rules(rules, self.force)? {
            RoomInstallResult::Installed {
                title,
                main_script: main,
            } => format!("Installed {title} as {}", main.display()),
            RoomInstallResult::AlreadyAvailable(reason) => format!("note: {reason}"),
            RoomInstallResult::NameConflict(reason) => {
                return Err(CommandError::Runtime(format!(
                    "{reason}; use --force to keep the room's rules in its place"
                )));
            }
        };
        Ok(writeln!(
            stderr(),
            "{}",
            escape_control_characters(&message)
        )?)
    }
}
