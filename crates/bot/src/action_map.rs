//! Maps a ruleset's built-in actions to the movements of the `grid` crate's placement search.

use std::sync::Arc;

use luamino_engine::{BuiltinAction, Rules, Settings};
use luamino_grid::{Grid, Input as Movement, Moves, Piece, Pose, Searcher};
use luamino_script::Game;

use crate::ActionSet;

/// Gravity of this many rows a tick, or more, is planned for as if it were instant.
const INSTANT_GRAVITY_ROWS: f64 = 8.0;

/// The index of the action that has each built-in effect, indexed by [`Builtin`].
pub(crate) type ActionsByEffect = [Option<usize>; BuiltinAction::NAMED.len()];

/// The action for each built-in effect, and the cached placement searchers that use those actions.
pub(crate) struct ActionMap {
    pub rules: Arc<Rules>,
    /// The number of columns that a shift moves.
    pub stride: i32,
    pub mapping: ActionsByEffect,
    /// For each piece kind, a cached searcher for each set of movements used so far.
    searchers: Vec<Vec<(Moves, Searcher)>>,
}

impl ActionMap {
    /// Creates the map for `game`. Its copy of the rules omits the wall kicks listed in `rules.bot.no_kicks`.
    pub(crate) fn from_game(game: &Game) -> Self {
        let mut rules = game.rules().clone();
        for &(kind, from) in &game.bot_hints().no_kicks {
            let masks = &mut Arc::make_mut(&mut rules).pieces[kind].masks;
            for to in (0..4).filter(|to| *to != from) {
                let first_kick = Vec::from_iter(masks.kicks(from, to).first().copied());
                masks
                    .set_kicks(from, to, &first_kick)
                    .expect("the first kick was already valid");
            }
        }
        Self::new(rules)
    }

    pub(crate) fn new(rules: Arc<Rules>) -> Self {
        let mut mapping = [None; BuiltinAction::NAMED.len()];
        for (_, builtin) in BuiltinAction::NAMED {
            mapping[builtin as usize] = rules.find_builtin_action(builtin);
        }
        Self {
            mapping,
            stride: 1,
            searchers: vec![Vec::new(); rules.pieces.len()],
            rules,
        }
    }

    /// Returns the action that has the effect `builtin`, unless there is none or it is in `disabled_actions`.
    #[inline]
    pub(crate) fn get_action(
        &self,
        builtin: BuiltinAction,
        disabled_actions: ActionSet,
    ) -> Option<usize> {
        self.mapping[builtin as usize].filter(|action| disabled_actions >> action & 1 == 0)
    }

    /// Returns the built-in effect that `action` is pressed for, if there is one.
    pub(crate) fn find_effect(&self, action: usize) -> Option<BuiltinAction> {
        let mut effects = BuiltinAction::NAMED.into_iter().map(|(_, builtin)| builtin);
        effects.find(|effect| self.mapping[*effect as usize] == Some(action))
    }

    /// Returns `unmodelled_actions`, plus the rotations if the set contains a shift, because a rotation must often
    /// precede a shift.
    #[inline]
    pub(crate) fn include_rotations_if_shifting(&self, unmodelled_actions: ActionSet) -> ActionSet {
        let has_shift = unmodelled_actions != 0
            && unmodelled_actions
                & self.get_action_set(&[BuiltinAction::Left, BuiltinAction::Right])
                != 0;
        if has_shift {
            unmodelled_actions | self.get_rotation_actions()
        } else {
            unmodelled_actions
        }
    }

    pub(crate) fn get_rotation_actions(&self) -> ActionSet {
        self.get_action_set(&[
            BuiltinAction::RotateCw,
            BuiltinAction::RotateCcw,
            BuiltinAction::Rotate180,
        ])
    }

    /// Returns the shortest sequence of taps that rotates a piece clockwise by `quarter_turns`.
    pub(crate) fn find_rotation_taps(
        &self,
        quarter_turns: u8,
        disabled_actions: ActionSet,
    ) -> Vec<usize> {
        let alternatives = [
            (BuiltinAction::RotateCw, Some(quarter_turns)),
            (BuiltinAction::RotateCcw, Some((4 - quarter_turns) % 4)),
            (BuiltinAction::Rotate180, (quarter_turns == 2).then_some(1)),
        ];
        let taps = |(builtin, count): (BuiltinAction, Option<u8>)| {
            Some(vec![
                self.get_action(builtin, disabled_actions)?;
                count?.into()
            ])
        };
        alternatives
            .into_iter()
            .filter_map(taps)
            .min_by_key(Vec::len)
            .unwrap_or_default()
    }

    pub(crate) fn set_stride(&mut self, stride: i32) {
        self.stride = stride;
        self.searchers.fill(Vec::new());
    }

    /// Returns the set of the actions that have the effects in `builtins`.
    pub(crate) fn get_action_set(&self, builtins: &[BuiltinAction]) -> ActionSet {
        builtins
            .iter()
            .filter_map(|builtin| self.get_action(*builtin, 0))
            .fold(0, |set, action| set | 1 << action)
    }

    /// Returns the movements that are available under `settings` without `disabled_actions`.
    #[inline]
    pub(crate) fn get_moves(&self, settings: &Settings, disabled_actions: ActionSet) -> Moves {
        let has_action = |builtin| self.get_action(builtin, disabled_actions).is_some();
        Moves {
            left: has_action(BuiltinAction::Left),
            right: has_action(BuiltinAction::Right),
            clockwise: has_action(BuiltinAction::RotateCw),
            anticlockwise: has_action(BuiltinAction::RotateCcw),
            half_turn: has_action(BuiltinAction::Rotate180),
            down: has_action(BuiltinAction::SoftDrop),
            instant_gravity: is_instant_gravity(settings),
        }
    }

    /// Returns the placement searcher for the piece `kind` and the available movements, creating it if necessary.
    #[inline]
    pub(crate) fn get_searcher(
        &mut self,
        kind: usize,
        settings: &Settings,
        disabled_actions: ActionSet,
    ) -> &mut Searcher {
        let moves = self.get_moves(settings, disabled_actions);
        let cached_searchers = &mut self.searchers[kind];
        let index = cached_searchers
            .iter()
            .position(|(cached_moves, _)| *cached_moves == moves)
            .unwrap_or_else(|| {
                let masks = &self.rules.pieces[kind].masks;
                cached_searchers.push((moves, Searcher::with_stride(masks, moves, self.stride)));
                cached_searchers.len() - 1
            });
        &mut cached_searchers[index].1
    }
}

/// Returns whether to plan as for 20G. Fast gravity counts only with a lock delay, because without one a piece must be
/// moved before it lands, however soon that is.
#[inline]
pub(crate) fn is_instant_gravity(settings: &Settings) -> bool {
    let is_fast = |delay| delay * INSTANT_GRAVITY_ROWS <= 1.0 && settings.lock_delay.is_some();
    settings
        .fall_delay
        .is_some_and(|delay| delay == 0.0 || is_fast(delay))
}

#[inline]
pub(crate) fn get_builtin_action(movement: Movement) -> BuiltinAction {
    match movement {
        Movement::Left => BuiltinAction::Left,
        Movement::Right => BuiltinAction::Right,
        Movement::Clockwise => BuiltinAction::RotateCw,
        Movement::Anticlockwise => BuiltinAction::RotateCcw,
        Movement::HalfTurn => BuiltinAction::Rotate180,
        Movement::Down => BuiltinAction::SoftDrop,
    }
}

/// Returns the pose after `movement`, which must be possible from `pose`. Gravity is not applied.
#[inline]
pub(crate) fn apply_movement(
    grid: &Grid,
    piece: &Piece,
    pose: Pose,
    movement: Movement,
    stride: i32,
) -> Pose {
    let rotate = |quarter_turns| {
        grid.turn(piece, pose, quarter_turns)
            .map_or(pose, |(pose, _)| pose)
    };
    match movement {
        Movement::Left => Pose {
            x: pose.x - stride,
            ..pose
        },
        Movement::Right => Pose {
            x: pose.x + stride,
            ..pose
        },
        Movement::Down => Pose {
            y: pose.y - 1,
            ..pose
        },
        Movement::Clockwise => rotate(1),
        Movement::Anticlockwise => rotate(-1),
        Movement::HalfTurn => rotate(2),
    }
}

#[cfg(test)]
mod tests {
    use luamino_script::Game;
    use luamino_testkit::variant_sources;

    use super::ActionMap;

    #[test]
    fn no_kicks_hint_removes_wall_kicks_from_planning() {
        let count_t_kicks = |edits| {
            let action_map =
                ActionMap::from_game(&Game::load(variant_sources("master", edits)).unwrap());
            let masks = &action_map.rules.pieces[action_map.rules.find_piece("T").unwrap()].masks;
            [0, 1].map(|from| masks.kicks(from, from + 1).len())
        };
        assert_eq!(count_t_kicks(""), [1, 3]);
        assert_eq!(count_t_kicks("require('parts.srs')(rules)"), [5, 5]);
    }
}
