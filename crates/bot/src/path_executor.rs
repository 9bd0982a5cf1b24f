//! Moves the active piece along a path to a placement, one tap per tick, and checks the effect of each tap.
//!
//! Rollouts and real play share this code, so a placement that worked in a rollout works in the game.

use luamino_engine::{BuiltinAction, Engine};
use luamino_grid::{Input as Movement, Pose};

use crate::ActionSet;
use crate::action_map::{ActionMap, apply_movement, get_builtin_action, is_instant_gravity};

/// The executor's output for one tick.
pub(crate) enum PathStep {
    Tap(usize),
    Wait,
    /// The placement can no longer be reached.
    Unreachable,
}

/// The tap of the previous tick, and the pose of the piece before it.
#[derive(Clone, Copy)]
struct SentTap {
    action: usize,
    start_pose: Pose,
    is_movement: bool,
}

#[derive(Default)]
pub(crate) struct PathExecutor {
    /// The pose to lock the piece in. With `None`, the piece is dropped from its current position.
    target: Option<Pose>,
    /// Whether the last movement must be a rotation, as for a spin. `set_target` resets it.
    pub requires_final_rotation: bool,
    /// The remaining movements, in reverse order.
    remaining_path: Vec<Movement>,
    /// The pose at which `remaining_path` starts, if there is a path.
    expected_pose: Option<Pose>,
    last_tap: Option<SentTap>,
    /// The actions that have failed once.
    suspect_actions: ActionSet,
    /// The actions not to use: those passed to `set_target`, and those that failed twice for this piece.
    pub disabled_actions: ActionSet,
    /// The movements that had an effect other than their standard one.
    pub anomalous_actions: ActionSet,
    /// Whether the last step found that it only remains to lock the piece.
    pub is_at_target: bool,
}

impl PathExecutor {
    pub(crate) fn set_target(&mut self, target: Option<Pose>, disabled_actions: ActionSet) {
        self.remaining_path.clear();
        self.target = target;
        self.requires_final_rotation = false;
        self.expected_pose = None;
        self.last_tap = None;
        self.disabled_actions = disabled_actions;
        self.suspect_actions = 0;
        self.anomalous_actions = 0;
    }

    /// Returns the step for this tick. The piece and the stack must be those that the target was chosen for.
    #[inline]
    pub(crate) fn next_step(&mut self, engine: &Engine, action_map: &mut ActionMap) -> PathStep {
        self.is_at_target = false;
        let Some(piece) = engine.piece() else {
            return PathStep::Wait;
        };
        let pose = piece.pose;
        let kind = piece.queued_piece.kind;
        let grid = engine.field().grid();
        if let Some(tap) = self.last_tap.take() {
            self.check_tap_effect(tap, pose);
        }
        let settings = engine.settings();
        if is_instant_gravity(settings) && engine.fits(0, -1) {
            return PathStep::Wait;
        }
        self.skip_fallen_rows(pose);
        let has_arrived = |end: Pose| {
            self.remaining_path.is_empty() && is_vertically_aligned(end, pose) && end.y >= pose.y
        };
        if let Some(target) = self.target
            && !self
                .expected_pose
                .is_some_and(|expected_pose| expected_pose == pose || has_arrived(expected_pose))
        {
            let searcher = action_map.get_searcher(kind, settings, self.disabled_actions);
            let path = if self.requires_final_rotation {
                searcher.spin_path(grid, pose, target)
            } else {
                searcher.path(grid, pose, target)
            };
            let Some(path) = path else {
                return PathStep::Unreachable;
            };
            self.remaining_path.clear();
            self.remaining_path.extend(path.iter().rev());
        }
        let movement = self.remaining_path.pop();
        self.is_at_target = movement.is_none();
        let masks = &action_map.rules.pieces[kind].masks;
        self.expected_pose = Some(movement.map_or(pose, |movement| {
            apply_movement(grid, masks, pose, movement, action_map.stride)
        }));
        let action = match movement {
            Some(movement) => action_map.get_action(get_builtin_action(movement), 0),
            None => self.find_lock_action(engine, action_map),
        };
        self.last_tap = action.map(|action| SentTap {
            action,
            start_pose: pose,
            is_movement: movement.is_some(),
        });
        action.map_or(PathStep::Wait, PathStep::Tap)
    }

    /// Removes the next downward movements from the path for the rows that gravity has already moved the piece.
    #[inline]
    fn skip_fallen_rows(&mut self, pose: Pose) {
        while let Some(expected_pose) = &mut self.expected_pose
            && is_vertically_aligned(*expected_pose, pose)
            && expected_pose.y > pose.y
            && self
                .remaining_path
                .pop_if(|next| *next == Movement::Down)
                .is_some()
        {
            expected_pose.y -= 1;
        }
    }

    /// Records that the tap which `next_step` just returned will not be sent.
    pub(crate) fn cancel_last_tap(&mut self) {
        self.last_tap = None;
    }

    /// Checks that `tap` had its expected effect, and disables its action after a second failure. The row is not
    /// compared with the expected one, because gravity may have changed it.
    #[inline]
    fn check_tap_effect(&mut self, tap: SentTap, pose: Pose) {
        let expected_pose = self.expected_pose.unwrap_or(pose);
        let has_diverged = tap.is_movement && !is_vertically_aligned(pose, expected_pose);
        if pose == tap.start_pose || has_diverged {
            // One failure may be caused by a human's key press. A second is attributed to the rules.
            let repeated_failure = self.suspect_actions & 1 << tap.action;
            self.suspect_actions |= 1 << tap.action;
            self.disabled_actions |= repeated_failure;
            if !is_vertically_aligned(pose, tap.start_pose) {
                self.anomalous_actions |= repeated_failure;
            }
            if tap.is_movement {
                self.expected_pose = None;
            }
        }
    }

    /// Returns the action that locks the piece: hard drop, or else soft drop. Without those, it returns `None` if a
    /// timer will lock the piece, and otherwise the first enabled custom action that has no cost.
    #[inline]
    fn find_lock_action(&self, engine: &Engine, action_map: &ActionMap) -> Option<usize> {
        let get_action = |builtin| action_map.get_action(builtin, self.disabled_actions);
        get_action(BuiltinAction::HardDrop)
            .or_else(|| get_action(BuiltinAction::SoftDrop))
            .or_else(|| {
                let settings = engine.settings();
                let will_lock = settings.fall_delay.is_some()
                    || (settings.lock_delay.is_some() && !engine.fits(0, -1));
                let mut actions = action_map
                    .rules
                    .actions
                    .iter()
                    .enumerate()
                    .filter(|_| !will_lock);
                let is_enabled = |index: usize| self.disabled_actions >> index & 1 == 0;
                let custom_action = actions.find(|(index, action)| {
                    action.builtin.is_none() && action.cost.is_none() && is_enabled(*index)
                });
                custom_action.map(|(index, _)| index)
            })
    }
}

/// Returns whether two poses have the same column and rotation.
#[inline]
fn is_vertically_aligned(first: Pose, second: Pose) -> bool {
    first.x == second.x && first.rotation == second.rotation
}
