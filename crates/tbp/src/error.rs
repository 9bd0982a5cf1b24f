//! The errors of parsing a message, of applying it to a position, and of a ruleset that the protocol cannot model.

use luamino_bot::SearchEngineError;
use luamino_engine::BuiltinAction;

use crate::compatibility::VISIBLE_ROWS;
use crate::moves::{Move, PieceType};
use crate::position::{HEIGHT, MAX_QUEUE_LENGTH, WIDTH};

/// The reason why a line is not a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("this is not JSON: {line:.60}")]
    InvalidJson { line: String },
    #[error("this has no \"type\": {line:.60}")]
    MissingType { line: String },
    /// `message_type` is a JSON string with its quotes, and `reason` is the deserialiser's error message.
    #[error("invalid {message_type} message: {reason:.200}")]
    InvalidFields {
        message_type: String,
        reason: String,
    },
}

/// The reason why a frontend's message was rejected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MessageError {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error("there is no position; send \"start\" first")]
    NoPosition,
    #[error("the board must have {HEIGHT} rows, not {row_count}")]
    WrongRowCount { row_count: usize },
    #[error("row {y} of the board must have {WIDTH} cells, not {cell_count}")]
    WrongCellCount { y: i32, cell_count: usize },
    #[error("the board has a cell above these rules' {row_count} rows")]
    StackTooHigh { stack_height: i32, row_count: i32 },
    #[error("the queue may hold {MAX_QUEUE_LENGTH} pieces at most")]
    QueueFull,
    #[error("{0:?} is neither the falling piece, nor the one that a hold would bring")]
    UnavailablePiece(PieceType),
    /// The move covers a filled cell or one outside the board.
    #[error("the board has no room for {0}")]
    Collision(Move),
}

/// One way in which a ruleset differs from the game that the protocol models.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Incompatibility {
    #[error("the field is {width} wide and {height} high, not {WIDTH} and {VISIBLE_ROWS}")]
    FieldSize { width: i32, height: i32 },
    #[error("the field has {row_count} hidden rows, but the limit is {limit}")]
    TooManyHiddenRows { row_count: i32, limit: i32 },
    #[error("the number of pieces is {count}, not {expected_count}")]
    PieceCount { count: usize, expected_count: usize },
    #[error("the piece {name:.40} does not have the shapes of a tetromino that turns clockwise")]
    NotTetromino { name: String },
    #[error("no piece has the shape of {0:?}")]
    MissingPiece(PieceType),
    #[error("there is no {} action", .0.name())]
    MissingAction(BuiltinAction),
    #[error("the rules define find_clears, but the protocol clears only full rows")]
    CustomClears,
    #[error("the stack does not collapse by rows")]
    CustomCollapse,
}

/// The reason why a ruleset cannot be played through the protocol.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesetError {
    #[error(
        "the rules \"{ruleset_name:.60}\" do not fit the Tetris Bot Protocol: {}",
        Vec::from_iter(.incompatibilities.iter().map(ToString::to_string)).join("; ")
    )]
    Incompatible {
        ruleset_name: String,
        incompatibilities: Vec<Incompatibility>,
    },
    #[error("the bot cannot search under the rules \"{ruleset_name:.60}\": {cause}")]
    Search {
        ruleset_name: String,
        cause: SearchEngineError,
    },
    #[error(transparent)]
    Grid(#[from] luamino_grid::Error),
}
