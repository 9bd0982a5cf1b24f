//! `luamino host`: opens a room on the network, and plays in it in the window or with a headless bot.

use std::io::Write;
use std::path::PathBuf;

use clap::value_parser;
use luamino_app::{App, GameConfig, MatchLaunch};
use luamino_mods::rulesets;
use luamino_script::{Game, LoadOptions, MAX_SEATS};
use luamino_tools::output_guard::OutputGuard;
use luamino_tools::set_args::SetArgs;
use luamino_tools::stdio::stdout;
use luamino_tools::{CommandError, CommandResult};
use luamino_versus::{
    DisplayName, Invitation, MAX_FIRST_TO, RoomConfig, RoomHost, RulesetPackage, RulesetSnapshot,
};

use super::headless_client::HeadlessClient;
use super::room_args::{NO_DISPLAY_HINT, RoomArgs};
use crate::site::Site;
use crate::window;

#[derive(clap::Args)]
pub(crate) struct HostArgs {
    /// The room's rules, which the guests need not have
    ruleset: String,
    /// The number of players, including the host
    #[arg(long = "seats", value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(2..=MAX_SEATS as i64))]
    seats: u8,
    /// HOST:PORT, or one of the two; port 0 is any free port [default: every interface]
    #[arg(long = "listen", value_name = "ADDRESS")]
    listen: Option<String>,
    /// Also serve this build of the page, and print a link for guests who have only a browser
    #[arg(long = "web", value_name = "BUILD")]
    web: Option<PathBuf>,
    /// The number of wins that decides a series
    #[arg(long = "first-to", value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=i64::from(MAX_FIRST_TO)))]
    first_to: u32,
    /// The first match's seed; each later match uses the next [default: random]
    #[arg(long = "seed", value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    options: SetArgs,
    #[command(flatten)]
    room_args: RoomArgs,
}

pub(crate) fn run(args: &HostArgs) -> CommandResult {
    let bot = args.room_args.to_bot_spec()?;
    let site = args.web.as_deref().map(Site::read).transpose()?;
    let sources = rulesets::resolve_argument(&args.ruleset)?;
    let game = args.options.load_game(
        sources.clone(),
        LoadOptions::default().with_print_disabled(),
    )?;
    let mut output_guard = OutputGuard::default();
    output_guard.protect_scripts(&game, &*sources);
    let local_ruleset = args.room_args.seat_spec.ruleset.as_deref();
    let local_game = local_ruleset
        .map(|ruleset| load_local_game(ruleset, &mut output_guard))
        .transpose()?;
    if let Some(bot) = &bot {
        bot.check_compatibility(
            local_game
                .as_ref()
                .map_or(&game, |(_, local_game)| local_game),
        )?;
    }
    let local_rules =
        local_game.map(|(name, local_game)| (name, RulesetSnapshot::from_game(&local_game)));
    let replay_file = output_guard.reserve_optional("--save", args.room_args.save.as_deref())?;
    let create_room_config = |name| RoomConfig {
        rules: RulesetPackage::from_game(&game),
        seat_count: args.seats.into(),
        first_to: args.first_to,
        name,
        host_rules: local_rules,
        seed: args.seed,
        resolve_ruleset: Box::new(rulesets::find_builtin),
        generate_random: Box::new(luamino_net::generate_secret),
    };

    if let Some(bot) = bot {
        let name = args.room_args.resolve_bot_name(&bot);
        let client = HeadlessClient::new(bot, args.room_args.json, replay_file)?;
        let (mut host, _) = args.open_room(create_room_config(name), site)?;
        return client.run(&mut host, |_| Ok(()));
    }
    window::run_app(NO_DISPLAY_HINT, |desktop| {
        let (host, invitation) = args.open_room(
            create_room_config(args.room_args.resolve_player_name(&desktop)),
            site,
        )?;
        let launch = MatchLaunch::Network {
            room: Box::new(host),
            invitation: Some(invitation),
        };
        let game_config = GameConfig {
            options: args.options.to_option_values(),
            ..GameConfig::default()
        };
        App::from_match_launch(desktop, sources, game_config, launch)
            .map_err(|error| CommandError::Runtime(error.to_string()))
    })
}

impl HostArgs {
    /// Opens the room, and prints its invitation.
    fn open_room(
        &self,
        config: RoomConfig,
        site: Option<Site>,
    ) -> CommandResult<(RoomHost, Invitation)> {
        let static_files = site.map(Site::into_files).unwrap_or_default();
        let (transport, address) =
            luamino_net::listen_with_files(self.listen.as_deref(), static_files)
                .map_err(|error| CommandError::Runtime(error.to_string()))?;
        let invitation = Invitation::new(&address, luamino_net::generate_secret());
        let host = RoomHost::open(transport, invitation.code(), config)
            .map_err(|error| CommandError::Runtime(error.to_string()))?;
        let mut output = stdout();
        writeln!(output, "{invitation}")?;
        if self.web.is_some() {
            writeln!(output, "http://{address}/#join={}", invitation.code())?;
        }
        output.flush()?;
        Ok((host, invitation))
    }
}

fn load_local_game(
    ruleset: &str,
    output_guard: &mut OutputGuard,
) -> CommandResult<(DisplayName, Game)> {
    let sources = rulesets::resolve_argument(ruleset)?;
    let game = Game::load_with_print_disabled(sources.clone())?;
    output_guard.protect_scripts(&game, &*sources);
    // Only the module name is sent, so that guests do not see a local path.
    Ok((
        DisplayName::new(&sources.main_script_id().module_name()),
        game,
    ))
}
