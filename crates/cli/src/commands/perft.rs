//! `luamino perft`: counts and times the placement sequences of a queue, to verify and benchmark move generation.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use luamino_engine::{BuiltinAction, Engine};
use luamino_grid::{Moves, perft};
use luamino_mods::rulesets;
use luamino_script::{LoadOptions, StartError, parse_board, parse_pieces};
use luamino_tools::set_args::SetArgs;
use luamino_tools::stdio::stdout;
use luamino_tools::{CommandError, CommandResult};

use super::start_args::{convert_start_error, read_board};

#[derive(clap::Args)]
pub(crate) struct PerftArgs {
    /// The rules whose field, shapes and kicks are used
    ruleset: String,
    /// The queue: "T J L" or TJL. Each piece multiplies the time by about 20
    #[arg(long = "pieces")]
    pieces: String,
    /// A picture of the starting field, or a fumen string or URL; - is standard input
    #[arg(long = "board", value_name = "FILE|FUMEN")]
    board: Option<PathBuf>,
    #[command(flatten)]
    options: SetArgs,
    /// Print {"nodes": N, "seconds": S}
    #[arg(long = "json")]
    json: bool,
}

pub(crate) fn run(args: &PerftArgs) -> CommandResult {
    let sources = rulesets::resolve_argument(&args.ruleset)?;
    let rules = args
        .options
        .load_game(sources, LoadOptions::default())?
        .rules()
        .clone();
    let to_command_error = |error| convert_start_error(error, args.board.as_deref());
    let pieces = parse_pieces(&rules, &args.pieces)
        .map_err(StartError::Pieces)
        .map_err(to_command_error)?;
    let mut engine = Engine::new(rules.clone(), 0);
    let board = parse_board(
        &rules,
        &read_board(args.board.as_deref())?.unwrap_or_default(),
    );
    board
        .and_then(|board| Ok(engine.load_field(&board)?))
        .map_err(StartError::Board)
        .map_err(to_command_error)?;

    let has_action = |action| rules.find_builtin_action(action).is_some();
    let moves = Moves {
        clockwise: has_action(BuiltinAction::RotateCw),
        anticlockwise: has_action(BuiltinAction::RotateCcw),
        half_turn: has_action(BuiltinAction::Rotate180),
        ..Moves::default()
    };
    let queue = pieces
        .iter()
        .map(|queued_piece| &rules.pieces[queued_piece.kind])
        .map(|kind| (&kind.masks, kind.entry_pose(&rules, 0)));
    let start_time = Instant::now();
    let nodes = perft(engine.field().grid(), queue, moves);
    let nodes = nodes.map_err(|error| CommandError::Usage(format!("--pieces: {error}")))?;
    let seconds = start_time.elapsed().as_secs_f64();
    let line = match args.json {
        true => serde_json::json!({ "nodes": nodes, "seconds": seconds }).to_string(),
        false => format!(
            "{nodes} placement sequences in {seconds:.3} s ({:.1} million a second)",
            nodes as f64 / seconds / 1e6
        ),
    };
    Ok(writeln!(stdout(), "{line}")?)
}
