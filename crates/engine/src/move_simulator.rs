//! Simulates the built-in actions on a pose, without changing the game.

use luamino_grid::{Grid, Piece, Pose};

use crate::BuiltinAction;

pub(crate) struct MoveSimulator<'a> {
    pub grid: &'a Grid,
    pub masks: &'a Piece,
    /// Whether the piece drops to the ground after each move (20G).
    pub has_instant_gravity: bool,
}

impl MoveSimulator<'_> {
    pub(crate) fn get_landing_pose(&self, pose: Pose) -> Pose {
        let shape = self.masks.shape(pose.rotation);
        let y = pose.y - self.grid.drop_distance(shape, pose.x, pose.y);
        Pose { y, ..pose }
    }

    /// Returns the pose after `action` is tapped, or held until the piece stops if `is_held`.
    /// Returns `None` if the action has no effect.
    pub(crate) fn apply_input(
        &self,
        pose: Pose,
        action: BuiltinAction,
        is_held: bool,
    ) -> Option<Pose> {
        let tap = |pose: &Pose| {
            let moved = self.apply_tap(*pose, action)?;
            Some(if self.has_instant_gravity {
                self.get_landing_pose(moved)
            } else {
                moved
            })
        };
        if is_held {
            std::iter::successors(tap(&pose), tap).last()
        } else {
            tap(&pose)
        }
    }

    fn apply_tap(&self, pose: Pose, action: BuiltinAction) -> Option<Pose> {
        let try_shift = |dx, dy| {
            let moved = Pose {
                x: pose.x + dx,
                y: pose.y + dy,
                ..pose
            };
            let shape = self.masks.shape(pose.rotation);
            self.grid.fits(shape, moved.x, moved.y).then_some(moved)
        };
        let try_rotate = |quarter_turns| Some(self.grid.turn(self.masks, pose, quarter_turns)?.0);
        match action {
            BuiltinAction::Left => try_shift(-1, 0),
            BuiltinAction::Right => try_shift(1, 0),
            BuiltinAction::SoftDrop => try_shift(0, -1),
            BuiltinAction::RotateCw => try_rotate(1),
            BuiltinAction::RotateCcw => try_rotate(-1),
            BuiltinAction::Rotate180 => try_rotate(2),
            BuiltinAction::HardDrop | BuiltinAction::Hold => None,
        }
    }
}
