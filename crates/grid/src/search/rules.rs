//! A piece and its allowed movements, converted to the form that the searches use.
//!
//! A search locates a piece by the bottom-left corner of its cells, not of its bounding box. Coordinates are then
//! never negative, and rotation states with the same shape cover the same cells at the same coordinates.

use crate::{Input, Moves, Piece, Pose, Shape};

/// A rotation state, with the minimum column and row of the piece's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub x: i32,
    pub y: i32,
    pub rotation: usize,
}

/// The wall kicks of one rotation direction: clockwise, anticlockwise or half turn.
#[derive(Clone, Debug)]
pub(super) struct RotationKicks {
    pub input: Input,
    pub quarter_turns: usize,
    /// For each source state, the offset by which each kick moves the position.
    pub kicks: [Vec<(i32, i32)>; 4],
}

impl RotationKicks {
    #[inline]
    pub(super) fn target_state(&self, from: usize) -> usize {
        (from + self.quarter_turns) % 4
    }

    /// Returns the position after rotating `from` with the first kick that `fits`.
    #[inline]
    pub(super) fn apply(
        &self,
        from: Position,
        fits: impl Fn(Position) -> bool,
    ) -> Option<Position> {
        let rotation = self.target_state(from.rotation);
        let offsets = self.kicks[from.rotation].iter();
        offsets
            .map(|(dx, dy)| Position {
                x: from.x + dx,
                y: from.y + dy,
                rotation,
            })
            .find(|&position| fits(position))
    }
}

#[derive(Clone, Debug)]
pub(super) struct SearchRules {
    pub shapes: [Shape; 4],
    pub moves: Moves,
    /// The number of columns that one shift moves.
    pub stride: i32,
    pub rotations: Vec<RotationKicks>,
    /// The maximum number of rows that a rotation moves a position, up or down.
    pub max_kick_rows: i32,
}

impl SearchRules {
    pub(super) fn new(piece: &Piece, moves: Moves) -> Self {
        let create_kicks = |input, quarter_turns: u8| RotationKicks {
            input,
            quarter_turns: quarter_turns.into(),
            kicks: [0, 1, 2, 3].map(|from| {
                let old_shape = piece.shape(from);
                let new_shape = piece.shape(from + quarter_turns);
                let x = new_shape.left() - old_shape.left();
                let y = new_shape.bottom() - old_shape.bottom();
                let kicks = piece.kicks(from, from + quarter_turns).iter();
                kicks.map(|(dx, dy)| (x + dx, y + dy)).collect()
            }),
        };
        let rotations = [
            moves.clockwise.then(|| create_kicks(Input::Clockwise, 1)),
            moves
                .anticlockwise
                .then(|| create_kicks(Input::Anticlockwise, 3)),
            moves.half_turn.then(|| create_kicks(Input::HalfTurn, 2)),
        ];
        let rotations = Vec::from_iter(rotations.into_iter().flatten());
        let kicks = rotations
            .iter()
            .flat_map(|rotation_kicks| rotation_kicks.kicks.iter().flatten());
        Self {
            shapes: [0, 1, 2, 3].map(|rotation| *piece.shape(rotation)),
            moves,
            stride: 1,
            max_kick_rows: kicks.map(|(_, dy)| dy.abs()).max().unwrap_or(0),
            rotations,
        }
    }

    /// Returns whether the rotation states `a` and `b` cover the same cells at the same position.
    #[inline]
    pub(super) fn has_same_shape(&self, a: usize, b: usize) -> bool {
        self.shapes[a].bits == self.shapes[b].bits
    }

    #[inline]
    pub(super) fn covers_same_cells(&self, a: Position, b: Position) -> bool {
        a.x == b.x && a.y == b.y && self.has_same_shape(a.rotation, b.rotation)
    }

    /// Returns whether the piece covers the same cells after every rotation as before it.
    pub(super) fn is_rotation_invariant(&self) -> bool {
        let mut first_kicks = self
            .rotations
            .iter()
            .flat_map(|rotation_kicks| &rotation_kicks.kicks)
            .flat_map(|kicks| kicks.first());
        (1..4).all(|state| self.has_same_shape(0, state)) && first_kicks.all(|&kick| kick == (0, 0))
    }

    /// Returns, for each rotation state, whether rotations can lead to it from the state `start`.
    pub(super) fn find_reachable_states(&self, start: usize) -> [bool; 4] {
        let mut is_reachable = [false; 4];
        is_reachable[start] = true;
        for from in (0..4).cycle().take(12) {
            for rotation_kicks in &self.rotations {
                is_reachable[rotation_kicks.target_state(from)] |=
                    is_reachable[from] && !rotation_kicks.kicks[from].is_empty();
            }
        }
        is_reachable
    }

    /// Returns whether the piece moves one cell at a time, and so can stop at every position on its path.
    #[inline]
    pub(super) fn moves_cell_by_cell(&self) -> bool {
        self.moves.down && !self.moves.instant_gravity && self.stride == 1
    }

    #[inline]
    pub(super) fn to_position(&self, pose: Pose) -> Position {
        let rotation = usize::from(pose.rotation % 4);
        let shape = &self.shapes[rotation];
        Position {
            x: pose.x.saturating_add(shape.left()),
            y: pose.y.saturating_add(shape.bottom()),
            rotation,
        }
    }

    #[inline]
    pub(super) fn to_pose(&self, position: Position) -> Pose {
        let shape = &self.shapes[position.rotation];
        Pose {
            x: position.x - shape.left(),
            y: position.y - shape.bottom(),
            rotation: position.rotation as u8,
        }
    }
}
