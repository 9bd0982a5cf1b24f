//! The movements of a piece, and the set of them that a search may use.

/// One movement of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// One column to the left.
    Left,
    /// One column to the right.
    Right,
    /// A quarter turn clockwise, with kicks.
    Clockwise,
    /// A quarter turn anticlockwise, with kicks.
    Anticlockwise,
    /// A half turn, with kicks.
    HalfTurn,
    /// One row down.
    Down,
}

/// The movements a search may use. A final hard drop is always allowed.
///
/// The default has shifts, quarter turns and one-row drops, and no gravity.
///
/// ```
/// # use luamino_grid::Moves;
/// let twenty_g = Moves { instant_gravity: true, ..Moves::default() };
/// assert!(twenty_g.left && !twenty_g.half_turn);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moves {
    /// Allows [`Input::Left`].
    pub left: bool,
    /// Allows [`Input::Right`].
    pub right: bool,
    /// Allows [`Input::Clockwise`].
    pub clockwise: bool,
    /// Allows [`Input::Anticlockwise`].
    pub anticlockwise: bool,
    /// Allows [`Input::HalfTurn`].
    pub half_turn: bool,
    /// Allows [`Input::Down`].
    pub down: bool,
    /// Whether the piece falls as far as it can at the start and after every movement (20G).
    pub instant_gravity: bool,
}

impl Default for Moves {
    fn default() -> Self {
        Self {
            left: true,
            right: true,
            clockwise: true,
            anticlockwise: true,
            half_turn: false,
            down: true,
            instant_gravity: false,
        }
    }
}
