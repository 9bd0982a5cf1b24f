//! Detects which action has each built-in effect, by pressing it in a simulation. A `run` callback can give one action
//! the effect of another, such as a `left` that moves right.

use luamino_engine::{BuiltinAction, Engine, GREY_TILE, QueuedPiece, Rules};
use luamino_grid::MAX_BOX;
use luamino_script::Input;

use crate::action_map::{ActionMap, ActionsByEffect};
use crate::simulator::{RolloutStart, Simulator};

/// The engine before and after one press of an action.
struct PressObservation {
    action: usize,
    before: Engine,
    after: Engine,
}

/// Returns the indices of the built-in actions that have a `run` callback.
pub(crate) fn list_overridden_actions(rules: &Rules) -> Vec<usize> {
    let actions = rules.actions.iter().enumerate();
    let overridden =
        actions.filter(|(_, action)| action.builtin.is_some() && action.has_run_callback);
    overridden.map(|(index, _)| index).collect()
}

/// Sets the stride and the mapping of `action_map` from the effect of each action on the first piece of a game.
pub(crate) fn detect_initial_mapping(simulator: &mut Simulator, action_map: &mut ActionMap) {
    let observations = observe_actions(&action_map.rules, |action| {
        probe_first_piece(simulator, action)
    });
    action_map.set_stride(detect_stride(&observations));
    action_map.mapping = compute_mapping(action_map, &observations);
}

/// Updates the mapping of `action_map` if actions have swapped their effects in the state `rollout_start`. Returns
/// whether the mapping changed.
pub(crate) fn update_mapping(
    simulator: &mut Simulator,
    action_map: &mut ActionMap,
    rollout_start: &RolloutStart,
) -> bool {
    let observations = observe_actions(&action_map.rules, |action| {
        simulator.restore_start(rollout_start)?;
        press_action(simulator, action)
    });
    let mapping = compute_mapping(action_map, &observations);
    // An action that is dropped from the mapping is never pressed again, so its recovery could not be detected.
    let count_actions = |mapping: &ActionsByEffect| mapping.iter().flatten().count();
    let is_swap = mapping != action_map.mapping
        && count_actions(&mapping) == count_actions(&action_map.mapping);
    if is_swap {
        action_map.mapping = mapping;
    }
    is_swap
}

/// Returns the identity, column and rotation of the active piece. The row is omitted because gravity changes it.
pub(crate) fn get_piece_signature(engine: &Engine) -> Option<(&QueuedPiece, i32, u8)> {
    engine
        .piece()
        .map(|piece| (&piece.queued_piece, piece.pose.x, piece.pose.rotation))
}

/// Starts a test game, presses `action` on its first piece, and returns the engine before and after the press.
pub(crate) fn probe_first_piece(
    simulator: &mut Simulator,
    action: usize,
) -> Option<(Engine, Engine)> {
    let rules = simulator.game.rules();
    let row = format!(
        ".{}",
        GREY_TILE.to_string().repeat(rules.width as usize - 1)
    );
    simulator.start_test_game((rules.height > MAX_BOX).then_some(row))?;
    simulator.advance_to_next_piece()?;
    press_action(simulator, action)
}

/// Presses `action`, and returns the engine before and after that.
fn press_action(simulator: &mut Simulator, action: usize) -> Option<(Engine, Engine)> {
    let before = simulator.game.engine().clone();
    simulator.apply_input(Input::Press(action))?;
    Some((before, simulator.game.engine().clone()))
}

/// Calls `press` for each overridden action, and collects the observations of the presses that succeeded.
fn observe_actions(
    rules: &Rules,
    mut press: impl FnMut(usize) -> Option<(Engine, Engine)>,
) -> Vec<PressObservation> {
    let observe_action = |action| {
        press(action).map(|(before, after)| PressObservation {
            action,
            before,
            after,
        })
    };
    let actions = list_overridden_actions(rules).into_iter();
    actions.filter_map(observe_action).collect()
}

/// Returns the number of columns that a shift moves: 1, unless two actions move equally far in opposite directions.
fn detect_stride(observations: &[PressObservation]) -> i32 {
    let offsets = Vec::from_iter(observations.iter().filter_map(|observation| {
        let (before, after) = (observation.before.piece()?, observation.after.piece()?);
        (before.pose.rotation == after.pose.rotation).then_some(after.pose.x - before.pose.x)
    }));
    let is_stride = |offset: &i32| *offset > 0 && offsets.contains(&-offset);
    offsets.iter().copied().find(is_stride).unwrap_or(1)
}

/// Returns the mapping of `action_map`, with each action reassigned to the effect that it was observed to have.
fn compute_mapping(action_map: &ActionMap, observations: &[PressObservation]) -> ActionsByEffect {
    let effects = Vec::from_iter(observations.iter().filter_map(|observation| {
        let expected = action_map.find_effect(observation.action);
        let mut candidates = expected
            .into_iter()
            .chain(BuiltinAction::NAMED.map(|(_, builtin)| builtin));
        let effect =
            candidates.find(|effect| observation.has_effect(*effect, action_map.stride))?;
        Some((observation.action, effect))
    }));
    let is_confirmed = |action: usize, effect: BuiltinAction| {
        !action_map.rules.actions[action].has_run_callback || effects.contains(&(action, effect))
    };
    let mut mapping = action_map.mapping;
    for &(action, effect) in &effects {
        let mapped_action = mapping[effect as usize];
        if mapped_action == Some(action) {
            continue;
        }
        let is_duplicate =
            mapped_action.is_some_and(|mapped_action| is_confirmed(mapped_action, effect));
        // If `mapped_action` is unconfirmed (a wall may have blocked it), assume that it has swapped with `action`.
        if let Some(entry) = mapping.iter_mut().find(|entry| **entry == Some(action)) {
            *entry = mapped_action.filter(|_| !is_duplicate);
        }
        if !is_duplicate {
            mapping[effect as usize] = Some(action);
        }
    }
    mapping
}

impl PressObservation {
    /// Returns whether the press did what the built-in `effect` does, where a shift moves `stride` columns.
    fn has_effect(&self, effect: BuiltinAction, stride: i32) -> bool {
        let Self { before, after, .. } = self;
        let Some(piece) = before.piece() else {
            return false;
        };
        let drop_distance = before.drop_distance();
        if after.lock_count() != before.lock_count() {
            let grid = after.field().grid();
            let is_on_stack = after.lines() != before.lines()
                || (piece.cells(before.rules()))
                    .all(|cell| grid.get(cell.x - 1, cell.y - 1 - drop_distance));
            // A soft drop may lock a piece that is already on the stack.
            let is_drop = effect == BuiltinAction::HardDrop
                || (effect == BuiltinAction::SoftDrop && drop_distance == 0);
            return is_drop && is_on_stack;
        }
        match effect {
            BuiltinAction::HardDrop => false,
            BuiltinAction::Hold => after.held != before.held,
            BuiltinAction::SoftDrop => {
                let row = after.piece().map(|piece| piece.pose.y);
                get_piece_signature(after) == get_piece_signature(before)
                    && row == Some(piece.pose.y - 1)
            }
            _ => {
                let is_shift = matches!(effect, BuiltinAction::Left | BuiltinAction::Right);
                let mut expected = before.clone();
                for _ in 0..if is_shift { stride } else { 1 } {
                    expected.perform_action(effect);
                }
                get_piece_signature(after) != get_piece_signature(before)
                    && get_piece_signature(after) == get_piece_signature(&expected)
            }
        }
    }
}
