//! The `spin` of a T move, as hosts validate it: by the three-corner rule and the last input.
//!
//! The search labels only spins that clear rows and leave the piece immobile, as no other changes
//! its evaluation. A host also rejects `none` for a position that only a rotation reaches.

use std::collections::BTreeSet;

use luamino_engine::{BuiltinAction, Rules};
use luamino_grid::{Grid, Pose};

use crate::moves::{Location, Move, Orientation, PieceType, SpinType};

/// The columns and rows of the wall kick that makes a mini spin a full one.
const UPGRADING_KICK: (i32, i32) = (1, 2);
const ROTATIONS: [(BuiltinAction, i32); 3] = [
    (BuiltinAction::RotateCw, 1),
    (BuiltinAction::RotateCcw, -1),
    (BuiltinAction::Rotate180, 2),
];

/// The last inputs with which a piece can reach one pose.
#[derive(Default)]
struct FinalInputs {
    by_translation: bool,
    by_rotation: bool,
    by_upgrading_kick: bool,
}

/// Returns a spin with which `tbp_move` is valid. `kind` and `pose` are the same move under `rules`.
pub(crate) fn classify_spin(
    rules: &Rules,
    grid: &Grid,
    kind: usize,
    pose: Pose,
    tbp_move: Move,
) -> SpinType {
    let corner_spin = classify_corners(grid, tbp_move.location);
    if corner_spin == SpinType::None {
        return tbp_move.spin;
    }
    let final_inputs = find_final_inputs(rules, grid, kind, pose);
    if !final_inputs.by_rotation || (final_inputs.by_translation && tbp_move.spin == SpinType::None)
    {
        SpinType::None
    } else if final_inputs.by_upgrading_kick {
        SpinType::Full
    } else {
        corner_spin
    }
}

/// Returns the spin that the corners around `location` give to a T that rotates into it.
fn classify_corners(grid: &Grid, location: Location) -> SpinType {
    let is_blocked = |(dx, dy): &&(i32, i32)| {
        let (x, y) = (location.x + dx, location.y + dy);
        !(0..grid.width()).contains(&x) || y < 0 || (y < grid.height() && grid.get(x, y))
    };
    let front_corners = match location.orientation {
        Orientation::North => [(-1, 1), (1, 1)],
        Orientation::East => [(1, 1), (1, -1)],
        Orientation::South => [(-1, -1), (1, -1)],
        Orientation::West => [(-1, 1), (-1, -1)],
    };
    let back_corners = front_corners.map(|(dx, dy)| (-dx, -dy));
    let [front_count, back_count] =
        [front_corners, back_corners].map(|corners| corners.iter().filter(is_blocked).count());
    match (location.piece_type, front_count, back_count) {
        (PieceType::T, 2, 1..) => SpinType::Full,
        (PieceType::T, 1, 2) => SpinType::Mini,
        _ => SpinType::None,
    }
}

/// Searches every pose that a piece of `kind` can reach from its entry, for the inputs that end in `target`.
fn find_final_inputs(rules: &Rules, grid: &Grid, kind: usize, target: Pose) -> FinalInputs {
    let piece = &rules.pieces[kind].masks;
    let entry = rules.pieces[kind].entry_pose(rules, 0);
    let mut final_inputs = FinalInputs::default();
    let mut visited = BTreeSet::from([entry]);
    let mut frontier = vec![entry];
    while let Some(pose) = frontier.pop() {
        let mut visit = |next: Pose| {
            frontier.extend(visited.insert(next).then_some(next));
            next == target
        };
        for (dx, dy) in [(-1, 0), (1, 0), (0, -1)] {
            let (x, y) = (pose.x + dx, pose.y + dy);
            if grid.fits(piece.shape(pose.rotation), x, y) {
                final_inputs.by_translation |= visit(Pose { x, y, ..pose });
            }
        }
        for (action, quarter_turns) in ROTATIONS {
            if rules.find_builtin_action(action).is_some()
                && let Some((next, (dx, dy))) = grid.turn(piece, pose, quarter_turns)
                && visit(next)
            {
                final_inputs.by_rotation = true;
                final_inputs.by_upgrading_kick |= (dx.abs(), dy.abs()) == UPGRADING_KICK;
            }
        }
    }
    final_inputs
}
