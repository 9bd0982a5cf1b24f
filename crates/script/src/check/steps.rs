//! The operations that `check` applies to a game: inputs, and direct edits that create the situations that random
//! inputs would not reach.

use luamino_engine::{BuiltinAction, Engine, GREY_TILE, Outcome, Picture};

use crate::{Game, Input, Message, ScriptError};

#[derive(Clone)]
pub(super) enum CheckStep {
    Input(Input),
    /// Performs a built-in action directly, for rules that bind no action to it.
    Perform(BuiltinAction),
    /// Replaces the stack with this number of full rows, which the next lock clears.
    FillRows(usize),
    /// Builds a stack that encloses the piece exactly, and whose rows are full or one cell short.
    EnclosePiece {
        are_rows_full: bool,
    },
    Finish(Outcome),
    /// Delivers a message from the given seat.
    Receive(usize, Message),
    RivalOut(usize),
}

impl CheckStep {
    pub(super) fn apply_to(&self, game: &mut Game) -> Result<(), ScriptError> {
        match *self {
            Self::Input(input) => game.apply_input(input),
            Self::Perform(builtin) => game
                .modify_engine(|engine| engine.perform_action(builtin))
                .map(drop),
            Self::FillRows(row_count) => game.modify_engine(|engine| fill_rows(engine, row_count)),
            Self::EnclosePiece { are_rows_full } => {
                game.modify_engine(|engine| enclose_piece(engine, are_rows_full))
            }
            Self::Finish(outcome) => game.modify_engine(|engine| engine.finish(outcome)),
            Self::Receive(from, ref message) => game.receive_message(from, message),
            Self::RivalOut(seat) => game.notify_rival_out(seat),
        }
    }
}

/// Fills `row_count` rows with a tile of the active piece, so that they clear under both row and colour rules.
fn fill_rows(engine: &mut Engine, row_count: usize) {
    let rules = engine.rules().clone();
    let tile = engine.piece().and_then(|piece| piece.cells(&rules).next());
    let tile = tile.map_or(GREY_TILE, |cell| cell.tile);
    let row = String::from_iter(std::iter::repeat_n(tile, rules.width as usize)) + "\n";
    load_picture(
        engine,
        &row.repeat(row_count.min(rules.height as usize / 2)),
    );
}

fn enclose_piece(engine: &mut Engine, are_rows_full: bool) {
    let rules = engine.rules().clone();
    let cells = engine
        .piece()
        .into_iter()
        .flat_map(|piece| piece.cells(&rules));
    let piece_cells: Vec<(i32, i32)> = cells.map(|cell| (cell.x, cell.y)).collect();
    let top = piece_cells.iter().map(|(_, y)| *y).max().unwrap_or(0);
    let mut picture = String::new();
    for y in (1..=top).rev() {
        let is_full = are_rows_full && piece_cells.iter().any(|(_, row)| *row == y);
        let is_empty_cell = |x| piece_cells.contains(&(x, y)) || (x == 1 && !is_full);
        picture.extend((1..=rules.width).map(|x| if is_empty_cell(x) { '.' } else { GREY_TILE }));
        picture.push('\n');
    }
    load_picture(engine, &picture);
}

fn load_picture(engine: &mut Engine, text: &str) {
    if let Ok(picture) = Picture::parse(text) {
        let result = engine.load_field(&picture);
        result.expect("the rows fit the field and hold known tiles");
    }
}
