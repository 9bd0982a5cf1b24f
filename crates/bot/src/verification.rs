//! Simulates a move of the search under the real rules, and compares the result with the search's prediction.

use luamino_engine::{BuiltinAction, Engine, GREY_TILE, Outcome};
use luamino_grid::Grid;
use luamino_script::Game;

use crate::ActionSet;
use crate::action_map::ActionMap;
use crate::column_board::matches_ignoring_garbage;
use crate::objective::read_stat;
use crate::search::Prediction;
use crate::search_engine::SearchEngine;
use crate::simulator::Simulator;

/// The tolerance of reward comparisons, because rules may round their rewards.
const ROUNDING_TOLERANCE: f64 = 0.99;

/// The inputs that execute a predicted move.
pub(crate) struct InputPath {
    /// The actions that hold, cycle or rotate the piece before the path executor takes over.
    pub taps: Vec<usize>,
    pub disabled_actions: ActionSet,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum VerificationResult {
    AsPredicted,
    /// The game was won or restarted, so there is nothing to compare.
    NotComparable,
    /// The piece did not reach its placement, or the game was lost.
    MoveFailed,
    StackMismatch,
    RewardMismatch {
        predicted: f64,
        actual: f64,
    },
}

impl InputPath {
    /// Returns the inputs for the move in `prediction`. The active piece of `game` must be falling.
    pub(crate) fn from_prediction(
        prediction: &Prediction,
        search_engine: &SearchEngine,
        game: &Game,
        action_map: &ActionMap,
        disabled_actions: ActionSet,
    ) -> Self {
        let engine = game.engine();
        let mut input_path = Self {
            taps: Vec::new(),
            disabled_actions,
        };
        let Some(piece) = engine.piece() else {
            return input_path;
        };
        if piece.queued_piece.kind != prediction.placement.kind {
            input_path
                .taps
                .extend(action_map.get_action(BuiltinAction::Hold, disabled_actions));
        }
        if search_engine.is_color_match {
            let cycle_action = game.bot_hints().cycle_action;
            input_path
                .taps
                .extend((0..prediction.cycle_count).filter_map(|_| cycle_action));
            // The path executor treats rotation states that cover the same cells as equal, whatever their tiles.
            let quarter_turns = (prediction.placement.pose.rotation + 4 - piece.pose.rotation) % 4;
            input_path
                .taps
                .extend(action_map.find_rotation_taps(quarter_turns, disabled_actions));
            input_path.disabled_actions |= action_map.get_rotation_actions();
        }
        input_path
    }
}

/// Executes `input_path` in `simulator`, and compares the stack and the reward with `prediction`. Returns `None` if a
/// script failed.
pub(crate) fn verify_move(
    simulator: &mut Simulator,
    action_map: &mut ActionMap,
    search_engine: &SearchEngine,
    prediction: &Prediction,
    input_path: &InputPath,
) -> Option<VerificationResult> {
    let read_target_stat = |game: &Game| read_stat(game, &search_engine.target_stat);
    let read_counts = |game: &Game| (game.engine().lock_count(), game.engine().placed_count());
    let multiplier = search_engine.read_multiplier(&simulator.game);
    // An attack that cancels another is not sent.
    let attack = simulator.game.bot_hints().attack.as_ref();
    let may_cancel = attack
        .is_some_and(|attack| simulator.game.get_stat(&attack.incoming).as_number() > Some(0.0));
    let (stat_before, (locks, placed)) = (
        read_target_stat(&simulator.game),
        read_counts(&simulator.game),
    );

    for action in &input_path.taps {
        simulator.run_tick(Some(*action))?;
        simulator.advance_to_next_piece()?;
    }
    let expected_placement = prediction.placement;
    let pose = simulator.place_piece(
        action_map,
        Some(expected_placement.pose),
        input_path.disabled_actions,
    )?;

    let engine = simulator.game.engine();
    let masks = &action_map.rules.pieces[expected_placement.kind].masks;
    let cells = |pose: luamino_grid::Pose| {
        let cells = masks.shape(pose.rotation).cells();
        cells.map(move |(x, y)| (pose.x + x, pose.y + y))
    };
    let actual = read_target_stat(&simulator.game) - stat_before;
    let expected_reward = prediction.clear_reward.filter(|_| {
        !may_cancel && (search_engine.uses_declared_rewards || prediction.chain_length == 0)
    });
    Some(
        match (
            engine.outcome(),
            expected_reward.map(|reward| reward * multiplier),
        ) {
            (Some(Outcome::Lost), _) => VerificationResult::MoveFailed,
            (Some(Outcome::Won), _) => VerificationResult::NotComparable,
            _ if engine.lock_count() - engine.placed_count() != locks - placed => {
                VerificationResult::NotComparable
            }
            _ if engine.lock_count() != locks + 1
                || !cells(pose).eq(cells(expected_placement.pose)) =>
            {
                VerificationResult::MoveFailed
            }
            _ if !has_predicted_stack(&engine, prediction, search_engine.is_color_match) => {
                VerificationResult::StackMismatch
            }
            (_, Some(expected_reward))
                if !(-ROUNDING_TOLERANCE
                    ..=search_engine.rewards.max_extra + ROUNDING_TOLERANCE)
                    .contains(&(actual - expected_reward)) =>
            {
                VerificationResult::RewardMismatch {
                    predicted: expected_reward,
                    actual,
                }
            }
            _ => VerificationResult::AsPredicted,
        },
    )
}

/// Returns whether the field matches `prediction`, ignoring garbage rows or, in a colour-match game, grey tiles.
fn has_predicted_stack(engine: &Engine, prediction: &Prediction, is_color_match: bool) -> bool {
    if !is_color_match {
        return matches_ignoring_garbage(&prediction.resulting_stack, engine.field().grid());
    }
    let mut colored: Grid = engine.field().grid().clone();
    for cell in engine.field().cells().filter(|cell| cell.tile == GREY_TILE) {
        colored.set(cell.x - 1, cell.y - 1, false);
    }
    colored == prediction.resulting_stack
}
