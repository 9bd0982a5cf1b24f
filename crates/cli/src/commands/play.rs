//! `luamino [RULESET]`: plays a game, or a local match, in the window.

use clap::value_parser;
use luamino_app::{App, GameConfig, MatchLaunch, RivalConfig};
use luamino_mods::rulesets;
use luamino_script::{Game, LoadOptions, MAX_SEATS};
use luamino_tbp::PieceMapping;
use luamino_tools::bot_flags::parse_pps;
use luamino_tools::{CommandError, CommandResult};
use luamino_versus::{MAX_FIRST_TO, PlayerKind, SeatSpec};

use super::start_args::StartArgs;
use crate::window;

#[derive(clap::Args)]
pub(crate) struct PlayArgs {
    /// The rules to play
    #[arg(default_value = rulesets::DEFAULT)]
    ruleset: String,
    #[command(flatten)]
    start: StartArgs,
    /// Play a match against bot, bot:1 to bot:10, tbp:COMMAND or player, optionally with @RULESET; repeatable
    #[arg(long = "rival", value_name = "SEAT")]
    rivals: Vec<SeatSpec>,
    /// The number of wins that decides a series against the rivals
    #[arg(long = "first-to", value_name = "N", default_value_t = 1, requires = "rivals", value_parser = value_parser!(u32).range(1..=i64::from(MAX_FIRST_TO)))]
    first_to: u32,
    /// Pieces a second for each tbp: rival [default: a tap every tick]
    #[arg(long = "pps", value_name = "N", requires = "rivals", value_parser = parse_pps, allow_negative_numbers = true)]
    pps: Option<f64>,
}

pub(crate) fn run(args: &PlayArgs) -> CommandResult {
    let (sources, start) = (
        rulesets::resolve_argument(&args.ruleset)?,
        args.start.to_start_options(0)?,
    );
    // The game is started once before the window opens, so that a script error is reported even without a display.
    let mut test_game = args.start.options.load_game(
        sources.clone(),
        LoadOptions::default().with_print_disabled(),
    )?;
    test_game.set_print_disabled(true);
    test_game
        .begin(&start)
        .map_err(|error| args.start.to_command_error(error))?;
    let rivals = resolve_rivals(&args.rivals, &test_game)?;
    drop(test_game);
    let is_external = |rival: &RivalConfig| matches!(rival.kind, PlayerKind::External(_));
    if args.pps.is_some() && !rivals.iter().any(is_external) {
        let message = "--pps is for a tbp: rival; the pace of `bot` is its level, as in bot:7";
        return Err(CommandError::Usage(message.into()));
    }

    let game_config = GameConfig {
        seed: args.start.seed,
        pieces: start.pieces,
        board: start.board,
        options: args.start.options.to_option_values(),
    };
    if !rivals.is_empty() {
        let launch = MatchLaunch::Local {
            rivals,
            first_to: args.first_to,
        };
        return window::run_app(
            "`luamino match` lets bots play without one",
            |mut desktop| {
                desktop.external_bot_config.pps = args.pps;
                App::from_match_launch(desktop, sources, game_config, launch)
                    .map_err(|error| CommandError::Runtime(error.to_string()))
            },
        );
    }
    window::run_app("`luamino run` plays without one", |desktop| {
        App::from_ruleset(desktop, sources, game_config)
            .map_err(|error| args.start.to_command_error(error))
    })
}

/// Resolves the `--rival` flags. `shared_game` has the rules for rivals that name no ruleset.
fn resolve_rivals(seat_specs: &[SeatSpec], shared_game: &Game) -> CommandResult<Vec<RivalConfig>> {
    if seat_specs.len() >= MAX_SEATS {
        let message = format!(
            "a match has {MAX_SEATS} seats, so --rival goes up to {} times",
            MAX_SEATS - 1
        );
        return Err(CommandError::Usage(message));
    }
    let resolve_rival = |seat_spec: &SeatSpec| {
        let rules = seat_spec
            .ruleset
            .as_deref()
            .map(rulesets::resolve_argument)
            .transpose()?;
        let rival_game = rules
            .clone()
            .map(Game::load_with_print_disabled)
            .transpose()?;
        if let PlayerKind::External(_) = seat_spec.kind {
            PieceMapping::from_game(rival_game.as_ref().unwrap_or(shared_game))
                .map_err(|error| CommandError::Usage(error.to_string()))?;
        }
        Ok(RivalConfig {
            kind: seat_spec.kind.clone(),
            sources: rules,
        })
    };
    seat_specs.iter().map(resolve_rival).collect()
}
