//! `luamino sim`: lets the bot play many games under each ruleset and `--set` combination, and compares the results.

mod best_worst;
mod chart;
mod csv;
mod distribution_chart;
mod error_report;
mod fail_if;
mod json;
mod results;
mod sweep;
mod sweep_chart;
mod table;
mod variant;
mod warnings;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use luamino_bot::{Batch, Skill};
use luamino_mods::rulesets;
use luamino_script::{LoadOptions, OptionValues};

use crate::bot_flags::{parse_pps, parse_probability, resolve_thread_count};
use crate::error::{CommandError, CommandResult};
use crate::output_guard::{OutputFile, OutputGuard};
use crate::set_args::{SetArgs, load_game_strictly};
use crate::stdio::{stderr, stdout};
use best_worst::SavedRank;
use fail_if::FailCondition;
use results::{VariantResults, sanitize_line};
use sweep::Sweep;
use variant::Variant;

#[derive(clap::Args)]
#[command(
    after_help = "A list sweeps: --set state.bombs=0,1,3,5 gives a row for each value, and several lists one for each combination."
)]
pub struct SimArgs {
    /// Built-in names, rulesets in your rules directory, or paths of .lua files. The others are
    /// compared with the first
    #[arg(required = true, value_name = "RULESET")]
    rulesets: Vec<String>,
    #[command(flatten)]
    options: SetArgs,
    /// Games for each row
    #[arg(long = "games", value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Stop a game once it has placed this many pieces
    #[arg(long = "max-pieces", value_name = "N", default_value_t = 1_000, value_parser = value_parser!(u64).range(1..))]
    max_pieces: u64,
    /// The first game's seed; each later game uses the next
    #[arg(long = "seed", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Games played in parallel, which does not affect results [default: one for each core]
    #[arg(long = "jobs", value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Also report this key of game.state, as each game ends; repeatable
    #[arg(long = "metric", value_name = "KEY", value_delimiter = ',')]
    metric: Vec<String>,
    /// Play this many pieces a second, as a person would [default: a tap every tick]
    #[arg(long = "pps", value_name = "N", value_parser = parse_pps, allow_negative_numbers = true)]
    pps: Option<f64>,
    /// Misdrop each piece with this probability: 0.02, or 2%
    #[arg(long = "mistakes", value_name = "P", default_value = "0", value_parser = parse_probability, allow_negative_numbers = true)]
    mistakes: f64,
    /// Evaluate about this many positions for each piece; more plays better, and takes longer
    #[arg(long = "nodes", value_name = "N", default_value_t = Skill::QUICK_NODE_BUDGET, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Exit with 1 if this holds for any row, as in "topped_out > 10"; repeatable
    #[arg(long = "fail-if", value_name = "CONDITION")]
    fail_if: Vec<String>,
    /// Save the worst game as a replay
    #[arg(long = "save-worst", value_name = "FILE")]
    save_worst: Option<PathBuf>,
    /// Save the best game as a replay
    #[arg(long = "save-best", value_name = "FILE")]
    save_best: Option<PathBuf>,
    /// Save a row for each game
    #[arg(long = "csv", value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save a chart of the scores and game lengths, or of each metric against a swept value
    #[arg(long = "plot", value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Print a line of JSON for each row
    #[arg(long = "json")]
    json: bool,
}

pub fn run(args: &SimArgs) -> CommandResult {
    let batch = args.create_batch()?;
    args.check_plot_extension()?;
    let mut output_guard = OutputGuard::default();
    let variants = args.load_variants(&batch, &mut output_guard)?;
    let parse_condition = |text: &String| FailCondition::parse(text, &batch.metrics, &variants);
    let conditions: Vec<FailCondition> = args
        .fail_if
        .iter()
        .map(parse_condition)
        .collect::<CommandResult<_>>()?;
    let csv_file = output_guard.reserve_optional("--csv", args.csv.as_deref())?;
    let plot_file = output_guard.reserve_optional("--plot", args.plot.as_deref())?;
    let worst_file = output_guard.reserve_optional("--save-worst", args.save_worst.as_deref())?;
    let best_file = output_guard.reserve_optional("--save-best", args.save_best.as_deref())?;

    let mut all_results = Vec::new();
    let mut result = Ok(());
    for variant in variants {
        match simulate(variant, &mut output_guard) {
            Ok(results) => all_results.push(results),
            Err(error) => {
                writeln!(stderr(), "{}", error.message().unwrap_or_default())?;
                result = Err(CommandError::Reported);
            }
        }
    }
    let Some(first) = all_results.first() else {
        return result;
    };
    for warning in all_results.iter().flat_map(warnings::list_warnings) {
        writeln!(stderr(), "{warning}")?;
    }
    let render_chart = if first.variant.swept_values.is_empty() {
        distribution_chart::render_svg
    } else {
        sweep_chart::render_svg
    };
    // Each output is attempted even if another fails, because the games may have taken a long time.
    let save_results = [
        save_output(csv_file, || csv::format_csv(&all_results, &batch)),
        save_output(plot_file, || render_chart(&all_results, &batch)),
        best_worst::save_replay(worst_file, &all_results, SavedRank::Worst),
        best_worst::save_replay(best_file, &all_results, SavedRank::Best),
    ];
    let text = if args.json {
        json::format_lines(&all_results)
    } else {
        table::format_report(&all_results, &batch)
    };
    let print_result = writeln!(stdout(), "{text}").map_err(CommandError::from);
    let condition_result = check_conditions(&all_results, &conditions);
    let metric_result = warnings::check_metrics(&all_results, &batch.metrics);
    save_results
        .into_iter()
        .chain([metric_result, result, print_result, condition_result])
        .collect()
}

/// Prints an error for each row that meets a condition of `--fail-if`, and fails if there is any.
fn check_conditions(all_results: &[VariantResults], conditions: &[FailCondition]) -> CommandResult {
    let mut result = Ok(());
    for results in all_results {
        let line = json::to_json(results);
        for violation in conditions
            .iter()
            .filter_map(|condition| condition.describe_violation(&line))
        {
            let message = format!("{} fails {violation}", results.variant.label());
            writeln!(stderr(), "{}", sanitize_line(&message))?;
            result = Err(CommandError::Reported);
        }
    }
    result
}

impl SimArgs {
    fn create_batch(&self) -> CommandResult<Batch> {
        let Self {
            seed,
            games,
            max_pieces,
            ..
        } = *self;
        if seed.checked_add(games - 1).is_none() {
            let message = format!("--seed plus --games passes the largest seed, {}", u64::MAX);
            return Err(CommandError::Usage(message));
        }
        let mut metrics = Vec::new();
        for key in self.metric.iter().map(|key| key.trim().to_string()) {
            if !metrics.contains(&key) {
                metrics.push(key);
            }
        }

        Ok(Batch {
            seed,
            game_count: games,
            max_pieces,
            options: OptionValues::new(),
            skill: Skill {
                pps: self.pps,
                misdrop_rate: self.mistakes,
                node_budget: self.nodes,
            },
            metrics,
            thread_count: resolve_thread_count(self.jobs),
        })
    }

    /// Loads every row before any game is played, so that a mistake in the last row is reported immediately.
    fn load_variants(
        &self,
        batch: &Batch,
        output_guard: &mut OutputGuard,
    ) -> CommandResult<Vec<Variant>> {
        let sweep = Sweep::new(self.options.list_assignments())?;
        let mut variants = Vec::new();
        for name in &self.rulesets {
            let sources = rulesets::resolve_argument(name)?;
            let mut protected_bundle = None;
            for (options, row_number) in sweep.list_combinations().into_iter().zip(1..) {
                let load_options = LoadOptions {
                    options: options.clone(),
                    ..LoadOptions::default()
                };
                let game =
                    load_game_strictly(sources.clone(), &load_options.with_print_disabled())?;
                // An option may load other scripts. Each protected script holds a file handle, so repeats are skipped.
                if protected_bundle.as_ref() != Some(game.bundle()) {
                    output_guard.protect_scripts(&game, &*sources);
                    protected_bundle = Some(game.bundle().clone());
                }
                let swept_values = sweep
                    .list_swept_names()
                    .map(|name| (name.clone(), options[name].clone()));
                let swept_values = swept_values.collect();
                let batch = Batch {
                    options,
                    ..batch.clone()
                };
                variants.push(Variant::new(name, row_number, swept_values, &game, batch));
            }
        }
        Ok(variants)
    }

    fn check_plot_extension(&self) -> CommandResult {
        let is_svg = |path: &Path| {
            path.extension()
                .unwrap_or_default()
                .eq_ignore_ascii_case("svg")
        };
        if self.plot.as_deref().is_some_and(|path| !is_svg(path)) {
            return Err(CommandError::Usage(
                "--plot writes SVG, so its file must end in .svg".into(),
            ));
        }
        Ok(())
    }
}

fn simulate(variant: Variant, output_guard: &mut OutputGuard) -> CommandResult<VariantResults> {
    let batch = &variant.batch;
    // The bar shows only on a terminal.
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} games, {eta} left");
    let bar = ProgressBar::new(batch.game_count).with_style(style.expect("the template is valid"));
    bar.set_message(sanitize_line(&variant.label()));
    let start_time = Instant::now();
    let batch_result = batch.run(&variant.sources, || {
        bar.inc(1);
        // The web page has its own progress bar, which advances at each of these lines.
        if cfg!(target_family = "wasm") {
            let _ = writeln!(stderr(), "played a game");
        }
    });
    let seconds = start_time.elapsed().as_secs_f64();
    bar.finish_and_clear();

    let records = batch_result.map_err(|(seed, error)| {
        error_report::report_error(&variant, seed, &error, output_guard)
    })?;
    Ok(VariantResults {
        variant,
        records,
        seconds,
    })
}

fn save_output(
    file: Option<OutputFile>,
    generate: impl FnOnce() -> Result<Vec<u8>, String>,
) -> CommandResult {
    let Some(file) = file else { return Ok(()) };
    file.write(&generate().map_err(|message| file.to_command_error(message))?)
}
