//! `luamino match`: plays a tournament between bots without a window, and reports their win rates.

mod report;
mod tournament;

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use luamino_mods::rulesets;
use luamino_script::{LoadOptions, MAX_SEATS};
use luamino_tools::bot_flags::resolve_thread_count;
use luamino_tools::output_guard::OutputGuard;
use luamino_tools::set_args::{SetArgs, load_game_strictly};
use luamino_tools::stdio::{stderr, stdout};
use luamino_tools::{CommandError, CommandResult};
use luamino_versus::{MAX_MATCH_TICKS, SeatSpec};

use super::bot_args::BotArgs;
use super::bot_player::BotSpec;
use tournament::{Tournament, TournamentEntry};

#[derive(clap::Args)]
pub(crate) struct MatchArgs {
    /// A built-in name, a ruleset in your rules directory, or the path of a .lua file
    ruleset: String,
    /// bot, bot:1 to bot:10 or tbp:COMMAND, optionally with its own ruleset, as in bot:5@chains; 2 to 8 times
    #[arg(long = "seat", value_name = "SEAT", required = true)]
    seats: Vec<SeatSpec>,
    #[command(flatten)]
    options: SetArgs,
    #[command(flatten)]
    bot_args: BotArgs,
    /// The number of matches. The seats rotate by one after each
    #[arg(long = "games", value_name = "N", default_value_t = 10, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The first match's seed; each later match uses the next
    #[arg(long = "seed", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A match is a draw at this tick; there are 60 ticks a second
    #[arg(long = "max-ticks", value_name = "N", default_value_t = 108_000, value_parser = value_parser!(u64).range(1..=MAX_MATCH_TICKS))]
    max_ticks: u64,
    /// Matches played in parallel, which does not affect results [default: one for each core]
    #[arg(long = "jobs", value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Save the first match as a replay
    #[arg(long = "save", value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the result as one line of JSON
    #[arg(long = "json")]
    json: bool,
}

pub(crate) fn run(args: &MatchArgs) -> CommandResult {
    let mut output_guard = OutputGuard::default();
    let tournament = args.create_tournament(&mut output_guard)?;
    let replay_file = output_guard.reserve_optional("--save", args.save.as_deref())?;

    // The bar shows only on a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left");
    let bar = ProgressBar::new(args.games).with_style(style.expect("the template is valid"));

    let result = tournament.play_all(resolve_thread_count(args.jobs), || bar.inc(1));
    bar.finish_and_clear();
    let results = result.map_err(CommandError::Runtime)?;

    let text = if args.json {
        report::format_json(&tournament, &results)
    } else {
        report::format_table(&tournament, &results)
    };
    let print_result = writeln!(stdout(), "{text}");
    if let (Some(replay_file), Some(replay)) = (replay_file, &results[0].replay) {
        replay_file.write(
            &replay
                .to_bytes()
                .map_err(|message| replay_file.to_command_error(message))?,
        )?;
    }
    print_result?;
    write!(
        stderr(),
        "{}",
        report::format_forfeits(&tournament, &results)
    )?;
    report::format_first_error(&tournament, &results)
        .map_or(Ok(()), |text| Err(CommandError::Runtime(text)))
}

impl MatchArgs {
    fn create_tournament(&self, output_guard: &mut OutputGuard) -> CommandResult<Tournament> {
        let seat_count = self.seats.len();
        if !(2..=MAX_SEATS).contains(&seat_count) {
            let message = format!("a match takes --seat 2 to {MAX_SEATS} times, not {seat_count}");
            return Err(CommandError::Usage(message));
        }
        if self.seed.checked_add(self.games - 1).is_none() {
            let message = format!("--seed plus --games passes the largest seed, {}", u64::MAX);
            return Err(CommandError::Usage(message));
        }
        let mut load_ruleset = |ruleset: &str, options| {
            let sources = rulesets::resolve_argument(ruleset)?;
            let load_options = LoadOptions {
                options,
                ..LoadOptions::default().with_print_disabled()
            };
            let game = load_game_strictly(sources.clone(), &load_options)?;
            output_guard.protect_scripts(&game, &*sources);
            CommandResult::Ok((sources, load_options.options, Rc::new(game)))
        };
        let shared_ruleset = load_ruleset(&self.ruleset, self.options.to_option_values())?;
        let mut entries = Vec::new();
        for seat_spec in &self.seats {
            let Some(bot) = BotSpec::from_player_kind(&seat_spec.kind, &self.bot_args) else {
                return Err(CommandError::Usage(format!(
                    "`match` has no window, so its seats are bots; to play yourself, use `luamino {} --rival bot`",
                    self.ruleset
                )));
            };
            let (sources, options, game) = match &seat_spec.ruleset {
                Some(ruleset) => load_ruleset(ruleset, Default::default())?,
                None => shared_ruleset.clone(),
            };
            bot.check_compatibility(&game)?;
            entries.push(TournamentEntry {
                label: seat_spec.to_string(),
                bot,
                sources,
                options,
            });
        }
        Ok(Tournament {
            entries,
            match_count: self.games,
            seed: self.seed,
            max_ticks: self.max_ticks,
        })
    }
}
