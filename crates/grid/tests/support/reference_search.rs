//! Reference implementations of `Searcher` and `perft`: a naive breadth-first search of the reference grid.

use super::reference::{Cells, ReferenceGrid, ReferencePiece};
use luamino_grid::{Input, Moves, Pose};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub struct ReferenceSearch<'a> {
    pub field: &'a ReferenceGrid,
    pub piece: &'a ReferencePiece,
    pub moves: Moves,
}

/// The reachable placements, with the minimum number of inputs for each.
#[derive(Default)]
pub struct ReachablePlacements {
    pub resting_poses: BTreeSet<Pose>,
    pub by_drop: BTreeMap<Cells, usize>,
    pub by_spin: BTreeMap<Cells, usize>,
}

pub const ROTATION_INPUTS: [Input; 3] = [Input::Clockwise, Input::Anticlockwise, Input::HalfTurn];

impl ReferenceSearch<'_> {
    fn fits(&self, pose: Pose) -> bool {
        self.field.fits(self.piece.shape(pose), pose.x, pose.y)
    }

    pub fn get_landing_pose(&self, pose: Pose) -> Pose {
        let rows = self
            .field
            .drop_distance(self.piece.shape(pose), pose.x, pose.y);
        Pose {
            y: pose.y - rows,
            ..pose
        }
    }

    pub fn apply_gravity(&self, pose: Pose) -> Pose {
        if self.moves.instant_gravity {
            self.get_landing_pose(pose)
        } else {
            pose
        }
    }

    /// Returns the pose after `input`, before gravity, or `None` if the input is blocked or not allowed.
    pub fn apply_input(&self, pose: Pose, input: Input) -> Option<Pose> {
        let shift = |dx, dy| {
            Some(Pose {
                x: pose.x + dx,
                y: pose.y + dy,
                ..pose
            })
            .filter(|&to| self.fits(to))
        };
        let rotate = |quarter_turns| {
            self.field
                .turn(self.piece, pose, quarter_turns)
                .map(|(to, _)| to)
        };
        match input {
            Input::Left if self.moves.left => shift(-1, 0),
            Input::Right if self.moves.right => shift(1, 0),
            Input::Down if self.moves.down => shift(0, -1),
            Input::Clockwise if self.moves.clockwise => rotate(1),
            Input::Anticlockwise if self.moves.anticlockwise => rotate(-1),
            Input::HalfTurn if self.moves.half_turn => rotate(2),
            _ => None,
        }
    }

    pub fn search(&self, start: Pose) -> ReachablePlacements {
        let mut result = ReachablePlacements::default();
        let mut visited = BTreeSet::new();
        let mut queue = VecDeque::from_iter(self.fits(start).then_some((start, 0)));
        while let Some((pose, input_count)) = queue.pop_front() {
            let pose = self.apply_gravity(pose);
            if !visited.insert(pose) {
                continue;
            }
            let landing_pose = self.get_landing_pose(pose);
            if result.resting_poses.insert(landing_pose) {
                result
                    .by_drop
                    .entry(self.piece.covered_cells(landing_pose))
                    .or_insert(input_count);
            }
            for input in ROTATION_INPUTS
                .into_iter()
                .chain([Input::Left, Input::Right, Input::Down])
            {
                let Some(next) = self.apply_input(pose, input) else {
                    continue;
                };
                if ROTATION_INPUTS.contains(&input)
                    && !self.fits(Pose {
                        y: next.y - 1,
                        ..next
                    })
                {
                    result
                        .by_spin
                        .entry(self.piece.covered_cells(next))
                        .or_insert(input_count + 1);
                }
                queue.push_back((next, input_count + 1));
            }
        }
        result
    }
}

pub fn perft(field: &ReferenceGrid, queue: &[(ReferencePiece, Pose)], moves: Moves) -> u64 {
    let Some(((piece, entry), rest)) = queue.split_first() else {
        return 1;
    };
    let placements = ReferenceSearch {
        field,
        piece,
        moves,
    }
    .search(*entry)
    .by_drop;
    let counts = placements.keys().map(|cells| {
        let mut next = field.clone();
        next.lock(cells, 0, 0);
        next.remove_rows(next.full_rows());
        perft(&next, rest, moves)
    });
    counts.sum()
}
