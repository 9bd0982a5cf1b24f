//! `luamino tune`: optimises the bot's evaluation weights for a ruleset with an evolution strategy.

use std::io::Write;

use clap::value_parser;
use luamino_bot::{Batch, EndReason, GameResult, NamedWeights, Skill, WeightTuner};
use luamino_engine::{escape_control_characters, format_unknown_name};
use luamino_mods::rulesets;
use luamino_script::{LoadOptions, StartError};

use crate::bot_flags::resolve_thread_count;
use crate::error::{CommandError, CommandResult};
use crate::set_args::{SetArgs, load_game_strictly};
use crate::stdio::{stderr, stdout};

/// The number of mirrored pairs of weight perturbations that each round evaluates.
const PAIRS_PER_ROUND: u32 = 8;
/// The default seed is far from that of `sim`, so that `sim` validates the result on other games.
const FIRST_SEED: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct TuneArgs {
    /// A built-in name, a ruleset in your rules directory, or the path of a .lua file
    ruleset: String,
    #[command(flatten)]
    options: SetArgs,
    /// The key of game.state to maximise [default: the stat that the rules rank by]
    #[arg(long = "metric", value_name = "KEY")]
    metric: Option<String>,
    /// Rounds, each of which tries 16 sets of weights
    #[arg(long = "rounds", value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// Games for each set
    #[arg(long = "games", value_name = "N", default_value_t = 4, value_parser = value_parser!(u64).range(1..=10_000))]
    games: u64,
    /// Stop a game once it has placed this many pieces
    #[arg(long = "max-pieces", value_name = "N", default_value_t = 300, value_parser = value_parser!(u64).range(1..))]
    max_pieces: u64,
    /// The node budget to tune for, as in sim
    #[arg(long = "nodes", value_name = "N", default_value_t = Skill::QUICK_NODE_BUDGET, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The first game's seed
    #[arg(long = "seed", value_name = "N", default_value_t = FIRST_SEED)]
    seed: u64,
    /// Games played in parallel, which does not affect results [default: one for each core]
    #[arg(long = "jobs", value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

/// Reduces `value` by three quarters of its magnitude if `game` was lost, to penalise risky play.
fn apply_loss_penalty(value: f64, game: &GameResult) -> f64 {
    match game.end_reason {
        EndReason::Lost => value - 0.75 * value.abs(),
        _ => value,
    }
}

pub fn run(args: &TuneArgs) -> CommandResult {
    let load_options = LoadOptions {
        options: args.options.to_option_values(),
        ..LoadOptions::default().with_print_disabled()
    };
    let game = load_game_strictly(rulesets::resolve_argument(&args.ruleset)?, &load_options)?;
    let (sources, rank) = (game.freeze_sources(), game.rules().rank.clone());
    let metric = args.metric.as_deref().map(str::trim);

    let tuner = WeightTuner {
        batch: Batch {
            seed: args.seed,
            game_count: args.games,
            max_pieces: args.max_pieces,
            options: load_options.options,
            skill: Skill::PERFECT.with_node_budget(args.nodes),
            metrics: Vec::from_iter(metric.map(String::from)),
            thread_count: resolve_thread_count(args.jobs),
        },
        round_count: args.rounds,
        pair_count: PAIRS_PER_ROUND,
    };
    let to_command_error = |(seed, error): (u64, StartError)| {
        CommandError::Runtime(format!("{error}\nin the game with seed {seed}"))
    };
    let initial_weights = tuner
        .load_initial_weights(&sources)
        .map_err(|error| to_command_error((0, error)))?;
    let initial_weights = initial_weights.ok_or_else(|| {
        CommandError::Usage(format!(
            "the search does not play {}, so no weight matters; it needs clears that rules.bot describes, and for colours a field of at most 8 by 16 and six colours",
            escape_control_characters(&args.ruleset)
        ))
    })?;
    if Skill::is_budget_too_small_to_search(args.nodes, &game) {
        return Err(CommandError::Usage(format!(
            "{} has no previews, so weights matter only with --nodes over {}, here and in sim",
            escape_control_characters(&args.ruleset),
            Skill::DEFAULT_NODE_BUDGET
        )));
    }
    if let Some(key) = metric {
        let games = tuner.batch.run(&sources, || ()).map_err(to_command_error)?;
        if games.iter().all(|game| game.metrics[0].is_none()) {
            let known_keys = game.initial_state().list_scalar_paths();
            return Err(CommandError::Usage(format!(
                "--metric: {}",
                format_unknown_name("number in game.state", key, known_keys)
            )));
        }
    }

    let sign = if rank.lowest_first && metric.is_none() {
        -1.0
    } else {
        1.0
    };
    let compute_fitness = |game: &GameResult| match (game.metrics.first(), game.rank) {
        (Some(metric), _) => apply_loss_penalty(metric.unwrap_or(0.0), game),
        (None, Some(rank)) => apply_loss_penalty(sign * rank, game),
        // Among games that do not rank, an unfinished one is better than a lost one.
        (None, None) => -1e9 * f64::from(1 + u8::from(game.end_reason == EndReason::Lost)),
    };
    let mut round = 0;
    let report_round = |mean: f64, _: &NamedWeights| {
        round += 1;
        let summary = if mean < -1e7 {
            "some games did not rank; a higher --max-pieces may help".into()
        } else {
            format!("{:.2}", sign * mean)
        };
        let _ = writeln!(stderr(), "round {round} of {}: {summary}", args.rounds);
    };
    let weights = tuner
        .run(&sources, &initial_weights, compute_fitness, report_round)
        .map_err(to_command_error)?;
    let lines = String::from_iter(
        weights
            .iter()
            .map(|(name, weight)| format!("  {name} = {weight},\n")),
    );
    Ok(writeln!(stdout(), "rules.bot.weights = {{\n{lines}}}")?)
}
