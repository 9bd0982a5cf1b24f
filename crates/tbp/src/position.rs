//! The game state that the protocol models. The frontend and the bot each have a copy, synchronised by messages.

use luamino_grid::Grid;

use crate::bag::Bag;
use crate::error::MessageError;
use crate::messages::{Randomizer, StartMessage};
use crate::moves::{Move, PieceType, SpinType};

pub(crate) const WIDTH: i32 = 10;
pub(crate) const HEIGHT: i32 = 40;
pub(crate) const MAX_QUEUE_LENGTH: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Position {
    pub grid: Grid,
    /// The piece queue, starting with the falling piece.
    pub queue: Vec<PieceType>,
    pub hold: Option<PieceType>,
    pub combo: u32,
    pub back_to_back: bool,
    /// The state of the bag after the last queued piece, or `None` without a bag randomizer.
    pub bag: Option<Bag>,
}

impl Position {
    pub(crate) fn from_start(start: &StartMessage) -> Result<Self, MessageError> {
        let row_count = start.board.len();
        if row_count != HEIGHT as usize {
            return Err(MessageError::WrongRowCount { row_count });
        }
        let mut grid =
            Grid::new(WIDTH, HEIGHT).expect("WIDTH and HEIGHT are within the grid's limits");
        for (row, y) in start.board.iter().zip(0..) {
            let cell_count = row.len();
            if cell_count != WIDTH as usize {
                return Err(MessageError::WrongCellCount { y, cell_count });
            }
            for (cell, x) in row.iter().zip(0..) {
                grid.set(x, y, cell.is_some());
            }
        }
        let mut position = Self {
            grid,
            queue: Vec::new(),
            hold: start.hold,
            combo: start.combo,
            back_to_back: start.back_to_back,
            bag: None,
        };
        for piece in &start.queue {
            position.push_piece(*piece)?;
        }
        position.bag = start.randomizer.as_ref().and_then(Randomizer::to_bag);
        Ok(position)
    }

    pub(crate) fn push_piece(&mut self, piece: PieceType) -> Result<(), MessageError> {
        if self.queue.len() == MAX_QUEUE_LENGTH {
            return Err(MessageError::QueueFull);
        }
        self.queue.push(piece);
        // A piece that was not in the bag proves that the randomizer is not a 7-bag.
        self.bag = self.bag.take().and_then(|bag| bag.remove_piece(piece));
        Ok(())
    }

    /// Returns whether `piece_type` is the falling piece, or the piece that a hold would make the falling piece.
    pub(crate) fn can_play(&self, piece_type: PieceType) -> bool {
        let hold_piece = self.hold.or(self.queue.get(1).copied());
        let falling = self.queue.first();
        falling.is_some_and(|falling| *falling == piece_type || hold_piece == Some(piece_type))
    }

    pub(crate) fn apply_move(&mut self, tbp_move: Move) -> Result<(), MessageError> {
        let piece_type = tbp_move.location.piece_type;
        if !self.can_play(piece_type) {
            return Err(MessageError::UnavailablePiece(piece_type));
        }
        let cells = tbp_move.location.cells();
        let is_free = |(x, y): (i32, i32)| {
            (0..WIDTH).contains(&x) && (0..HEIGHT).contains(&y) && !self.grid.get(x, y)
        };
        if !cells.into_iter().all(is_free) {
            return Err(MessageError::Collision(tbp_move));
        }
        let falling = self.queue.remove(0);
        if falling != piece_type && self.hold.replace(falling).is_none() {
            self.queue.remove(0);
        }
        for (x, y) in cells {
            self.grid.set(x, y, true);
        }
        let full_rows = self.grid.full_rows();
        self.grid.remove_rows(full_rows);
        // These are the protocol's definitions of the two fields, regardless of how the ruleset scores them.
        if full_rows == 0 {
            self.combo = 0;
        } else {
            self.combo = self.combo.saturating_add(1);
            self.back_to_back = full_rows.count_ones() >= 4 || tbp_move.spin != SpinType::None;
        }
        Ok(())
    }
}
