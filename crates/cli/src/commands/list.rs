//! `luamino list`: prints the available rulesets, or the options of one.

use std::io::Write;

use luamino_engine::{GameOption, Rules, escape_control_characters, is_same_name};
use luamino_mods::{data_directory, mod_scan, rulesets};
use luamino_script::{Game, LoadOptions};
use luamino_tools::CommandResult;
use luamino_tools::set_args::SetArgs;
use luamino_tools::stdio::{stderr, stdout};
use unicode_width::UnicodeWidthStr;

#[derive(clap::Args)]
#[command(mut_arg("set", |set| set.requires("ruleset")))]
pub(crate) struct ListArgs {
    /// List this ruleset's options instead
    ruleset: Option<String>,
    #[command(flatten)]
    options: SetArgs,
}

pub(crate) fn run(args: &ListArgs) -> CommandResult {
    let Some(ruleset) = &args.ruleset else {
        return print_rulesets();
    };
    let sources = rulesets::resolve_argument(ruleset)?;
    print_options(
        &args
            .options
            .load_game(sources, LoadOptions::default().with_print_disabled())?,
    )
}

fn print_options(game: &Game) -> CommandResult {
    let options = &game.rules().options;
    if options.is_empty() {
        writeln!(stderr(), "This ruleset has no options.")?;
    }
    let format_assignment = |option: &GameOption| format!("{}={}", option.name, option.value);
    let widths = options
        .iter()
        .map(|option| format_assignment(option).width());
    let width = widths.max().unwrap_or(0);
    for option in options {
        let assignment = format_assignment(option);
        let padding = " ".repeat(width - assignment.width());
        let domain = option.domain.describe();
        let note = if option.is_ranked {
            ""
        } else {
            "; all share a score table"
        };
        let line = format!("{assignment}{padding}  {}: {domain}{note}", option.label);
        writeln!(
            stdout(),
            "{}",
            escape_control_characters(&line).replace('\n', " ")
        )?;
    }
    Ok(())
}

fn format_description(rules: &Rules) -> String {
    let description = if rules.description.is_empty() {
        &rules.name
    } else {
        &rules.description
    };
    let credits = [
        ("version", &rules.version),
        ("by", &rules.author),
        ("needs luamino", &rules.min_version),
    ];
    let format_credit =
        |(label, value): (&str, &Option<String>)| Some(format!("{label} {}", value.as_ref()?));
    let credits: Vec<String> = credits.into_iter().filter_map(format_credit).collect();
    if credits.is_empty() {
        return description.clone();
    }
    format!("{description} ({})", credits.join(", "))
}

fn print_rulesets() -> CommandResult {
    let all_rulesets = rulesets::list_all();
    let format_row = |entry: &rulesets::RulesetEntry| {
        let hides_entry = |other: &rulesets::RulesetEntry| {
            other.path.is_some() && is_same_name(&other.name, &entry.name)
        };
        let is_hidden = entry.path.is_none() && all_rulesets.iter().any(hides_entry);
        let prefix = if is_hidden {
            rulesets::BUILTIN_PREFIX
        } else {
            ""
        };
        let name = format!("{prefix}{}", entry.name);
        let description = match Game::load(entry.sources()) {
            Ok(game) => format_description(game.rules()),
            Err(error) => format!("broken: {}: {}", error.format_location(), error.message()),
        };
        let source = entry
            .path
            .as_ref()
            .map_or("built-in".into(), |path| path.display().to_string());
        [name, source, description].map(|text| escape_control_characters(&text).replace('\n', " "))
    };
    let rows: Vec<[String; 3]> = all_rulesets.iter().map(format_row).collect();
    let width = rows
        .iter()
        .map(|[name, ..]| name.chars().count())
        .max()
        .unwrap_or(0);
    for [name, source, description] in rows {
        writeln!(stdout(), "{name:width$}  {source}  {description}")?;
    }
    for invalid_entry in mod_scan::scan_rules_directory().invalid_entries {
        let line = format!(
            "not listed: {}: {}",
            invalid_entry.path.display(),
            invalid_entry.reason
        );
        writeln!(stderr(), "{}", escape_control_characters(&line))?;
    }
    if let Some(directory) = data_directory::get_rules_directory() {
        writeln!(
            stderr(),
            "\nYour own rulesets go in {}",
            escape_control_characters(&directory.display().to_string())
        )?;
    }
    Ok(())
}
