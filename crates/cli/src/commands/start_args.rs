//! The flags that configure the start of a game: seed, pieces, board and option values.

use std::path::{Path, PathBuf};

use luamino_engine::is_fumen;
use luamino_script::{StartError, StartOptions};
use luamino_tools::set_args::SetArgs;
use luamino_tools::{CommandError, CommandResult};

use crate::text_input::read_text;

const MAX_BOARD_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub(crate) struct StartArgs {
    /// The seed for the piece order and all other randomness [default: 0, or random in a window]
    #[arg(long = "seed", value_name = "N")]
    pub seed: Option<u64>,
    /// The first pieces dealt: "T J L", TJL, or Pair:RG for a painted one
    #[arg(long = "pieces")]
    pub pieces: Option<String>,
    /// A picture of the starting field, or a fumen string or URL; - is standard input
    #[arg(long = "board", value_name = "FILE|FUMEN")]
    pub board: Option<PathBuf>,
    #[command(flatten)]
    pub options: SetArgs,
}

impl StartArgs {
    /// Reads the board and builds the start options. `default_seed` applies if `--seed` was not given.
    pub(crate) fn to_start_options(&self, default_seed: u64) -> CommandResult<StartOptions> {
        Ok(StartOptions {
            seed: self.seed.unwrap_or(default_seed),
            pieces: self.pieces.clone().unwrap_or_default(),
            board: read_board(self.board.as_deref())?,
            ..StartOptions::default()
        })
    }

    /// Converts `error` to one that names the flag or file that caused it.
    pub(crate) fn to_command_error(&self, error: StartError) -> CommandError {
        convert_start_error(error, self.board.as_deref())
    }
}

pub(super) fn read_board(path: Option<&Path>) -> CommandResult<Option<String>> {
    let read = |path| match as_inline_fumen(path) {
        Some(fumen) => Ok(fumen.into()),
        None => read_text(path, MAX_BOARD_BYTES),
    };
    path.map(read).transpose()
}

/// Returns the argument of `--board` if it is a fumen string and not the name of a file.
fn as_inline_fumen(board: &Path) -> Option<&str> {
    board
        .to_str()
        .filter(|text| is_fumen(text) && !board.exists())
}

pub(super) fn convert_start_error(error: StartError, board: Option<&Path>) -> CommandError {
    match (error, board) {
        (StartError::Script(script_error), _) => script_error.into(),
        (StartError::Pieces(message), _) => CommandError::Usage(format!("--pieces: {message}")),
        (StartError::Board(message), Some(path)) if as_inline_fumen(path).is_some() => {
            CommandError::Usage(format!("--board: {message}"))
        }
        (StartError::Board(message), Some(path)) if path != "-" => {
            CommandError::from_file(path, message)
        }
        (StartError::Board(message), _) => {
            CommandError::Runtime(format!("the board on standard input: {message}"))
        }
    }
}
