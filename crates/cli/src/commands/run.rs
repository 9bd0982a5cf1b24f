//! `luamino run`: plays a list of moves without a window, and prints the resulting state.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use luamino_mods::rulesets;
use luamino_render::ScreenshotRecorder;
use luamino_replay::Session;
use luamino_script::{Game, LoadOptions, Move, parse_moves};
use luamino_tools::game_report;
use luamino_tools::output_guard::OutputGuard;
use luamino_tools::stdio::stdout;
use luamino_tools::{CommandError, CommandResult};

use super::start_args::StartArgs;
use crate::text_input::read_text;

const MAX_MOVES_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// A built-in name, a ruleset in your rules directory, or the path of a .lua file
    ruleset: String,
    #[command(flatten)]
    start: StartArgs,
    /// Such as "left*3 +soft_drop wait:61 -soft_drop bomb choose:2 undo", or @FILE
    #[arg(
        long = "moves",
        default_value = "",
        hide_default_value = true,
        allow_hyphen_values = true
    )]
    moves: String,
    /// Print the result as one line of JSON
    #[arg(long = "json")]
    json: bool,
    /// Print that line after every move, and nothing else
    #[arg(long = "trace")]
    trace: bool,
    /// Save the frame that the window would show
    #[arg(long = "screenshot", value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Save the game as a replay
    #[arg(long = "save", value_name = "FILE")]
    save: Option<PathBuf>,
}

pub(crate) fn run(args: &RunArgs) -> CommandResult {
    let sources = rulesets::resolve_argument(&args.ruleset)?;
    let start = args.start.to_start_options(0)?;
    let mut game = args
        .start
        .options
        .load_game(sources.clone(), LoadOptions::default())?;

    let moves_file = args.moves.strip_prefix('@').map(Path::new);
    let mut output_guard = OutputGuard::default();
    output_guard.protect_scripts(&game, &*sources);
    if let Some(path) = &args.start.board {
        output_guard.protect_input(path, "the board");
    }
    if let Some(path) = moves_file {
        output_guard.protect_input(path, "the moves");
    }
    let screenshot = output_guard.reserve_optional("--screenshot", args.screenshot.as_deref())?;
    let replay = output_guard.reserve_optional("--save", args.save.as_deref())?;

    game.enable_presentation_events(screenshot.is_some());
    let mut session =
        Session::begin(game, &start).map_err(|error| args.start.to_command_error(error))?;
    let mut screenshot_recorder = screenshot
        .as_ref()
        .map(|_| ScreenshotRecorder::new(&mut session));
    let text = match moves_file {
        Some(path) => read_text(path, MAX_MOVES_BYTES)?,
        None => args.moves.clone(),
    };
    let moves = parse_moves(session.game().rules(), &text)
        .map_err(|error| CommandError::Usage(error.to_string()))?;

    let mut output = BufWriter::new(stdout());
    for next_move in moves {
        check_choice(session.game(), next_move)?;
        match &mut screenshot_recorder {
            Some(screenshot_recorder) => screenshot_recorder.play_move(&mut session, next_move)?,
            None => session.play_move(next_move)?,
        }
        if args.trace && !output.get_ref().is_closed() {
            writeln!(output, "{}", game_report::format_game_json(session.game())?)?;
        }
    }
    session.flush()?;
    if let (Some(file), Some(screenshot_recorder)) = (screenshot, &mut screenshot_recorder) {
        file.write(&screenshot_recorder.render_png(session.game()))?;
    }
    if !args.trace {
        let format_report = if args.json {
            game_report::format_game_json
        } else {
            game_report::format_game_text
        };
        writeln!(output, "{}", format_report(session.game())?)?;
    }
    if let Some(file) = replay {
        file.write(
            &session
                .export_replay()
                .map_err(|message| file.to_command_error(message))?,
        )?;
    }
    Ok(output.flush()?)
}

/// Fails if `next_move` is a `choose:N` for which the open choice, if any, has no answer.
fn check_choice(game: &Game, next_move: Move) -> CommandResult {
    let Move::Choose(index) = next_move else {
        return Ok(());
    };
    let engine = game.engine();
    let answer_count = engine
        .pending_choice()
        .map_or(0, |choice| choice.labels.len());
    if index < answer_count || engine.outcome().is_some() {
        return Ok(());
    }
    let message = match answer_count {
        0 => "no choice is open".into(),
        _ => format!("the open choice has {answer_count} answers"),
    };
    Err(CommandError::Usage(format!(
        "the move \"choose:{}\": {message}",
        index + 1
    )))
}
