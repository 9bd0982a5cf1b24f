//! The interface between the beam search and a game model, and the types that both use.

use luamino_engine::{Field, QueuedPiece};
use luamino_grid::{Grid, Moves, Pose};
use luamino_script::Goal;

use super::weights::NamedWeights;

/// The game state that a player can see.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    pub grid: Grid,
    /// The active piece, followed by the previews.
    pub pieces: Vec<QueuedPiece>,
    pub held: Option<QueuedPiece>,
    pub can_hold: bool,
    /// The number of consecutive pieces that have cleared.
    pub combo: u32,
    pub back_to_back: bool,
    /// The piece kinds that remain in the bag after `pieces`.
    pub bag: Vec<usize>,
    /// The pending garbage: rows in a line-clear game, or cells in a colour-match game.
    pub incoming_garbage: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spin {
    None,
    Mini,
    Full,
}

/// The kind, final pose and spin of a placed piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PiecePlacement {
    pub kind: usize,
    pub pose: Pose,
    pub spin: Spin,
}

/// The rule parameters that can change during play. A search tree is valid only for those that it was built with.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct SearchParams {
    pub moves: Moves,
    /// Whether to play for survival instead of building, as when pieces fall too fast.
    pub is_survival_mode: bool,
    /// The maximum amount of pending garbage that arrives after one lock.
    pub garbage_cap: u32,
    /// The number of matching tiles that clear.
    pub min_match_size: u32,
}

/// The state and the constraints from which a search starts.
pub(crate) struct SearchRequest<'a> {
    pub observation: &'a Observation,
    /// The field with its tile colours, which `observation` does not include.
    pub field: Option<&'a Field>,
    /// The pose of the active piece, or `None` to search from the spawn pose.
    pub start_pose: Option<Pose>,
    pub goal: Option<Goal>,
    pub params: SearchParams,
}

/// One move, packed into four bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PackedMove {
    x: i8,
    y: i8,
    rotation: u8,
    /// The action before the placement: in a line-clear game, 1 to use the held piece; in a colour-match game, the
    /// number of times that the tiles are cycled.
    pub variant: u8,
}

impl PackedMove {
    #[inline(always)]
    pub(crate) fn new(pose: Pose, variant: u8) -> Self {
        Self {
            x: pose.x as i8,
            y: pose.y as i8,
            rotation: pose.rotation,
            variant,
        }
    }

    #[inline(always)]
    pub(crate) fn to_bits(self) -> u32 {
        u32::from_le_bytes([self.x as u8, self.y as u8, self.rotation, self.variant])
    }

    #[inline(always)]
    pub(crate) fn pose(self) -> Pose {
        Pose {
            x: self.x.into(),
            y: self.y.into(),
            rotation: self.rotation,
        }
    }
}

/// A move and its predicted result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Prediction {
    pub placement: PiecePlacement,
    pub cycle_count: u8,
    /// The stack after the move. In a colour-match game it excludes the grey tiles.
    pub resulting_stack: Grid,
    /// A bit mask of the rows that the move clears.
    pub cleared_rows: u64,
    /// The number of steps in the chain that the move triggers. A line clear counts as one.
    pub chain_length: u32,
    /// The score or attack that the move yields, or `None` if the model cannot determine it.
    pub clear_reward: Option<f64>,
}

/// The value of reaching the goal. It exceeds the value of any stack.
pub(crate) const WIN_VALUE: i32 = 500_000_000;

/// The move generator and evaluator of one kind of game.
pub(crate) trait Model {
    type Position: Copy;
    type Piece: Copy + PartialEq;
    /// The number of pieces, known or sampled, that are worth searching ahead.
    const HORIZON: usize;

    /// Returns the root position for `request`, and the number of the observation's pieces that it already includes.
    /// Returns `None` if the model cannot represent the state.
    fn create_root(&mut self, request: &SearchRequest) -> Option<(Self::Position, usize)>;

    /// Returns the model's representation of `queued_piece`, or `None` if it has none.
    fn convert_piece(&self, queued_piece: &QueuedPiece) -> Option<Self::Piece>;

    /// Returns a hash that is the same for equal positions on every machine.
    fn hash_position(&self, position: &Self::Position) -> u64;

    /// Appends each non-losing move to `moves`, which must be empty, with its reward plus the value of the resulting
    /// position. Returns the number of nodes evaluated.
    fn expand(
        &mut self,
        position: &Self::Position,
        piece: Self::Piece,
        is_root: bool,
        moves: &mut Vec<(PackedMove, i32)>,
    ) -> u64;

    /// Returns the position after `packed_move`, and the evaluator's reward for the move.
    fn apply_move(
        &self,
        position: &Self::Position,
        piece: Self::Piece,
        packed_move: PackedMove,
    ) -> (Self::Position, i32);

    /// Returns the predicted result of `packed_move`, or `None` if `position` has already reached the goal.
    fn predict_move(
        &self,
        position: &Self::Position,
        piece: Self::Piece,
        packed_move: PackedMove,
    ) -> Option<Prediction>;

    fn weights(&self) -> NamedWeights;
}

/// Combines `words` into a 64-bit hash.
#[inline]
pub(crate) fn hash_words(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |hash: u64, word| {
        let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}
