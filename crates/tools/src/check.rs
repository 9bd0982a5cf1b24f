//! `luamino check`: loads and briefly plays rulesets, validates their bot hints, and reports errors and warnings.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use luamino_engine::escape_control_characters;
use luamino_mods::{mod_layout, rulesets};
use luamino_script::{CheckOptions, CheckReport, Game, LoadOptions, ScriptError};
use serde_json::json;

use crate::error::{CommandError, CommandResult};
use crate::json::error_to_json;
use crate::set_args::SetArgs;
use crate::stdio::{stderr, stdout};

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Built-in names, rulesets in your rules directory, paths of .lua files, or directories of them
    #[arg(required = true, value_name = "RULESET")]
    rulesets: Vec<String>,
    #[command(flatten)]
    options: SetArgs,
    /// The number of short games to play; removes the time limit [default: 3]
    #[arg(long = "seeds", value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    seeds: Option<u64>,
    /// The length of the long game in ticks; removes the time limit [default: 36000]
    #[arg(long = "ticks", value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000_000))]
    ticks: Option<u64>,
    /// Fail on a warning too
    #[arg(long = "strict")]
    strict: bool,
    /// Print a line of JSON for each ruleset
    #[arg(long = "json")]
    json: bool,
}

pub fn run(args: &CheckArgs) -> CommandResult {
    let mut result = Ok(());
    for argument in &args.rulesets {
        for ruleset in expand_ruleset_argument(argument)? {
            let report = check_ruleset(args, &ruleset)?;
            let is_ok = report.errors.is_empty() && (report.warnings.is_empty() || !args.strict);
            let print_report = if args.json {
                print_json_report
            } else {
                print_text_report
            };
            print_report(&ruleset, &report, is_ok)?;
            if !is_ok {
                result = Err(CommandError::Reported);
            }
        }
    }
    result
}

/// If `argument` is a directory, lists its scripts except the modules that others require. Otherwise returns `argument`.
fn expand_ruleset_argument(argument: &str) -> CommandResult<Vec<String>> {
    let directory = Path::new(argument);
    if !directory.is_dir() {
        return Ok(vec![argument.into()]);
    }
    let mut scripts = mod_layout::list_scripts_in(directory);
    scripts.retain(|path| !path.contains('/'));
    // As in any command, an installed mod hides a directory, and a directory of scripts hides a built-in ruleset.
    let hides_directory = |entry: &rulesets::RulesetEntry| {
        entry.name == argument && (entry.path.is_some() || scripts.is_empty())
    };
    if rulesets::list_all().iter().any(hides_directory) {
        return Ok(vec![argument.into()]);
    }
    let mut parts = BTreeSet::new();
    let mut candidates = Vec::new();
    for script in scripts {
        let path = directory.join(&script).display().to_string();
        let loaded_game = rulesets::resolve_argument(&path)
            .ok()
            .and_then(|sources| Game::load_with_print_disabled(sources).ok());
        if let Some(game) = &loaded_game {
            parts.extend(game.bundle().scripts.keys().map(|id| id.path.clone()));
        }
        candidates.push((script, path, loaded_game.is_some()));
    }
    candidates.retain(|(script, _, is_ruleset)| *is_ruleset || !parts.contains(script));
    if candidates.is_empty() {
        return Err(CommandError::from_file(
            directory,
            "there is no ruleset in this directory",
        ));
    }
    Ok(candidates.into_iter().map(|(_, path, _)| path).collect())
}

fn check_ruleset(args: &CheckArgs, ruleset: &str) -> CommandResult<CheckReport> {
    let sources = match rulesets::resolve_argument(ruleset) {
        Ok(sources) => sources,
        Err(error) if error.is_usage_error() => return Err(error.into()),
        Err(error) => {
            let message = escape_control_characters(&error.to_string());
            let reason = message
                .strip_prefix(&format!("{ruleset}: "))
                .unwrap_or(&message);
            let errors = vec![ScriptError::from_file(ruleset, reason)];
            return Ok(CheckReport {
                errors,
                ..CheckReport::default()
            });
        }
    };
    let load_options = LoadOptions {
        options: args.options.to_option_values(),
        ..LoadOptions::default()
    };
    // Only an invalid `--set` fails here. A load error goes into the report.
    if !load_options.options.is_empty()
        && let Err(usage @ CommandError::Usage(_)) = args.options.load_game(
            sources.clone(),
            LoadOptions::default().with_print_disabled(),
        )
    {
        return Err(usage);
    }
    let defaults = CheckOptions::default();
    let check_options = CheckOptions {
        seed_count: args.seeds.unwrap_or(defaults.seed_count),
        long_game_ticks: args.ticks.unwrap_or(defaults.long_game_ticks),
        time_limit: defaults
            .time_limit
            .filter(|_| args.seeds.or(args.ticks).is_none()),
        has_glyph: luamino_render::has_glyph,
    };
    let mut report = luamino_script::check_ruleset(sources.clone(), &load_options, check_options);
    if report.errors.is_empty() {
        let game = Game::load_with_options(sources, &load_options.with_print_disabled());
        match game.and_then(|game| luamino_bot::validate_bot_hints(&game)) {
            Ok(validation) => {
                report.errors = validation.errors;
                report.outdated_bot_hints = validation.inherited_mismatches;
            }
            Err(error) => report.errors.push(error),
        }
    }
    Ok(report)
}

fn print_text_report(ruleset: &str, report: &CheckReport, is_ok: bool) -> CommandResult {
    let name = escape_control_characters(ruleset);
    for error in &report.errors {
        writeln!(stderr(), "{error}")?;
    }
    for warning in &report.warnings {
        writeln!(stderr(), "warning: {warning}")?;
    }
    for handler in &report.unreached_handlers {
        writeln!(
            stderr(),
            "note: {}: {}",
            handler.format_location(),
            handler.message()
        )?;
    }
    for dropped in &report.outdated_bot_hints {
        writeln!(
            stderr(),
            "note: {name}: {}, so {}",
            dropped.message(),
            dropped.notes().last().map_or("", String::as_str)
        )?;
    }
    if report.timed_out {
        writeln!(
            stderr(),
            "note: {name}: time ran out before all was tried; --seeds 3 lifts the limit"
        )?;
    }
    if is_ok {
        writeln!(stdout(), "{name}: ok")?;
    }
    Ok(())
}

fn print_json_report(ruleset: &str, report: &CheckReport, is_ok: bool) -> CommandResult {
    let to_json_list = |errors: &[ScriptError]| Vec::from_iter(errors.iter().map(error_to_json));
    let line = json!({
        "ruleset": ruleset,
        "ok": is_ok,
        "faults": to_json_list(&report.errors),
        "warnings": to_json_list(&report.warnings),
        "never_ran": to_json_list(&report.unreached_handlers),
        "dropped": to_json_list(&report.outdated_bot_hints),
        "cut_short": report.timed_out,
    });
    Ok(writeln!(stdout(), "{line}")?)
}
