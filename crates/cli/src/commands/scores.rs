//! `luamino scores`: prints the high-score leaderboards as tables or as JSON.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use luamino_engine::escape_control_characters;
use luamino_mods::{data_directory, rulesets};
use luamino_replay::format_ticks;
use luamino_script::{Game, LoadOptions, Sources};
use luamino_storage::{DiskStorage, Leaderboard, Leaderboards, UserData, format_date};
use luamino_tools::set_args::SetArgs;
use luamino_tools::stdio::{stderr, stdout};
use luamino_tools::{CommandError, CommandResult};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

const DEFAULT_ROW_LIMIT: usize = 10;

#[derive(clap::Args)]
#[command(mut_arg("set", |set| set.requires("ruleset")))]
pub(crate) struct ScoresArgs {
    /// Only this ruleset's tables
    ruleset: Option<String>,
    #[command(flatten)]
    options: SetArgs,
    /// Show every score, not the best ten of each table
    #[arg(long = "all")]
    all: bool,
    /// Print a line of JSON for each table, with every score
    #[arg(long = "json")]
    json: bool,
}

struct ListedLeaderboard {
    leaderboard: Leaderboard,
    /// Whether the leaderboard is that of the ruleset's current rules. This is unknown if the ruleset is missing,
    /// fails to load, or is in a directory that was not named.
    is_current: Option<bool>,
}

pub(crate) fn run(args: &ScoresArgs) -> CommandResult {
    let create_missing_directory_error =
        || CommandError::Runtime("there is no home directory; set LUAMINO_HOME".into());
    let storage =
        DiskStorage::new(data_directory::get_path().ok_or_else(create_missing_directory_error)?);
    let user_data = UserData::new(Arc::new(storage));
    let mut leaderboards = user_data.load_leaderboards()?;
    let entries = match &args.ruleset {
        Some(ruleset) => list_for_ruleset(&mut leaderboards, ruleset, &args.options)?,
        None => list_all(&mut leaderboards),
    };
    if entries.is_empty() {
        let advice = "No high scores yet. Finish a game in the window, without undo.";
        writeln!(stderr(), "{advice}")?;
    }
    let row_limit = if args.all {
        usize::MAX
    } else {
        DEFAULT_ROW_LIMIT
    };
    for (index, listed) in entries.iter().enumerate() {
        if args.json {
            writeln!(stdout(), "{}", format_json_line(&user_data, listed))?;
        } else {
            let separator = if index > 0 { "\n" } else { "" };
            let title = format_title(listed, &entries);
            let rows = align_columns(&format_rows(&user_data, &listed.leaderboard, row_limit));
            writeln!(
                stdout(),
                "{separator}{}",
                escape_control_characters(&format!("{title}\n{rows}"))
            )?;
        }
    }
    Ok(())
}

/// Lists the leaderboards of the ruleset `name`: those that match `games` first, then by most recent play.
fn list_by_name(
    leaderboards: &mut Leaderboards,
    name: &str,
    games: &[Game],
) -> Vec<ListedLeaderboard> {
    for game in games {
        leaderboards.migrate(game.bundle());
    }
    let matching = leaderboards
        .entries
        .iter()
        .filter(|leaderboard| leaderboard.ruleset == name);
    let listed = matching.rev().map(|leaderboard| ListedLeaderboard {
        leaderboard: leaderboard.clone(),
        is_current: games
            .iter()
            .map(|game| matches_current_rules(leaderboards, leaderboard, game.sources()))
            .max(),
    });
    let mut listed: Vec<ListedLeaderboard> = listed.collect();
    listed.sort_by_key(|listed| Reverse((listed.is_current, listed.leaderboard.last_played_at())));
    listed
}

/// Returns whether a game of `sources` with the options of `leaderboard` would rank in it.
fn matches_current_rules(
    leaderboards: &Leaderboards,
    leaderboard: &Leaderboard,
    sources: Arc<dyn Sources>,
) -> bool {
    let options = leaderboard.options.iter();
    let load_options = LoadOptions {
        options: options
            .map(|option| (option.name.clone(), option.value.clone()))
            .collect(),
        ..LoadOptions::default()
    };
    let game = Game::load_with_options(sources, &load_options.with_print_disabled()).ok();
    let current = game.and_then(|game| leaderboards.find_for_game(&game));
    current.is_some_and(|current| current.key == leaderboard.key)
}

fn list_all(leaderboards: &mut Leaderboards) -> Vec<ListedLeaderboard> {
    let names = BTreeSet::from_iter(
        leaderboards
            .entries
            .iter()
            .map(|leaderboard| leaderboard.ruleset.clone()),
    );
    // A user's ruleset may hide a built-in one of its name, whose tables are still current.
    let load_games = |name: &str| -> Vec<Game> {
        let sources = rulesets::resolve_argument(name)
            .into_iter()
            .chain(rulesets::find_builtin(name));
        sources.flat_map(Game::load_with_print_disabled).collect()
    };
    let entries = names
        .iter()
        .flat_map(|name| list_by_name(leaderboards, name, &load_games(name)));
    entries.collect()
}

fn list_for_ruleset(
    leaderboards: &mut Leaderboards,
    ruleset: &str,
    options: &SetArgs,
) -> CommandResult<Vec<ListedLeaderboard>> {
    if !options.to_option_values().is_empty() {
        let game = options.load_game(
            rulesets::resolve_argument(ruleset)?,
            LoadOptions::default().with_print_disabled(),
        )?;
        // A game that overrides a setting or a state key never ranks.
        let leaderboard = leaderboards
            .find_for_game(&game)
            .filter(|_| !game.is_overridden());
        let listed = leaderboard.map(|leaderboard| ListedLeaderboard {
            leaderboard,
            is_current: Some(true),
        });
        return Ok(Vec::from_iter(listed));
    }
    match rulesets::resolve_argument(ruleset) {
        Ok(sources) => {
            let name = sources.main_script_id().module_name();
            Ok(list_by_name(
                leaderboards,
                &name,
                Game::load_with_print_disabled(sources).ok().as_slice(),
            ))
        }
        // A deleted ruleset can still be found by the name in its leaderboards.
        Err(error) => {
            let name = Path::new(ruleset).file_stem().unwrap_or_default();
            let entries = list_by_name(leaderboards, &name.to_string_lossy(), &[]);
            if entries.is_empty() {
                return Err(error.into());
            }
            Ok(entries)
        }
    }
}

fn format_json_line(user_data: &UserData, listed: &ListedLeaderboard) -> String {
    let mut line = json!(listed.leaderboard);
    line["current"] = json!(listed.is_current);
    for (index, score) in listed.leaderboard.scores.iter().enumerate() {
        line["scores"][index]["replay"] =
            Value::from(user_data.get_replay_path(score).to_string_lossy());
    }
    line.to_string()
}

fn format_title(listed: &ListedLeaderboard, all: &[ListedLeaderboard]) -> String {
    let leaderboard = &listed.leaderboard;
    let date = leaderboard.format_distinct_date(all.iter().map(|other| &other.leaderboard));
    let rules = match listed.is_current {
        Some(true) => "current rules".into(),
        Some(false) => format!("other rules, last played {date}"),
        None => format!("last played {date}"),
    };
    let order = if leaderboard.lowest_first {
        "lowest"
    } else {
        "highest"
    };
    let label = leaderboard.label.to_lowercase();
    format!(
        "{} ({}, {rules}), {order} {label} first",
        leaderboard.format_title(),
        leaderboard.ruleset
    )
}

fn format_rows(
    user_data: &UserData,
    leaderboard: &Leaderboard,
    row_limit: usize,
) -> Vec<Vec<String>> {
    let headers = [
        "#",
        &leaderboard.label,
        "Score",
        "Lines",
        "Pieces",
        "Time",
        "Finished (UTC)",
        "Replay",
    ];
    let mut rows: Vec<Vec<String>> = vec![headers.map(String::from).into()];
    for (index, score) in leaderboard.scores.iter().take(row_limit).enumerate() {
        rows.push(vec![
            (index + 1).to_string(),
            leaderboard.format_value(score),
            score.score.to_string(),
            score.lines.to_string(),
            score.placed.to_string(),
            format_ticks(score.tick),
            format_date(score.finished_at),
            user_data.get_replay_path(score).display().to_string(),
        ]);
    }
    // The ranking stat is already in the second column.
    let stat_keys = ["score", "lines", "placed", "tick"];
    if let Some(duplicate_index) = stat_keys
        .iter()
        .position(|stat_key| *stat_key == leaderboard.stat_key)
    {
        for row in &mut rows {
            row.remove(2 + duplicate_index);
        }
    }
    rows
}

/// Joins `rows` into lines, with all columns but the last right-aligned.
fn align_columns(rows: &[Vec<String>]) -> String {
    let measure_column = |column: usize| rows.iter().map(|row| row[column].width()).max();
    let mut widths: Vec<usize> = (0..rows[0].len() - 1).filter_map(measure_column).collect();
    widths.push(0);
    let pad_cell = |(cell, width): (&String, &usize)| {
        " ".repeat(2 + width.saturating_sub(cell.width())) + cell
    };
    let format_row = |row: &Vec<String>| row.iter().zip(&widths).map(pad_cell).collect::<String>();
    rows.iter().map(format_row).collect::<Vec<_>>().join("\n")
}
