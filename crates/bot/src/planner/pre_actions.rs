//! Enumerates pre-action sequences: actions before a placement that only a rollout can model, such as hold, a bomb or a
//! rotation written in Lua.

use luamino_engine::{Engine, Outcome};

use super::candidate::Candidate;
use super::plan::PlannedTap;
use super::ranking::{PlacementRanker, RankingParams};
use crate::action_probe::get_piece_signature;
use crate::column_board::ColumnBoard;
use crate::eval::weights::TERMINAL_VALUE;
use crate::simulator::{RolloutStart, Simulator};
use crate::{ActionSet, iterate_set_bits};

/// The maximum number of taps that one decision simulates.
const MAX_TAPS: usize = 200;
/// The value that a routine action must gain to be worth using.
const ROUTINE_ACTION_PENALTY: i32 = 1;
/// The value that an emergency action must gain to be worth using.
pub(super) const EMERGENCY_ACTION_PENALTY: i32 = 80;

/// A sequence of taps before a placement, and the state that it leads to.
pub(super) struct PreActionSequence {
    pub end_state: RolloutStart,
    pub taps: Vec<PlannedTap>,
    /// The value of the points that the sequence scored, minus the penalties of its actions.
    pub bonus: i32,
    /// Whether the sequence only moved or recoloured the piece, so that another action may follow.
    is_extendable: bool,
    /// Whether the sequence locked the piece or ended the game.
    ends_turn: bool,
}

impl PreActionSequence {
    pub(super) fn empty(end_state: RolloutStart) -> Self {
        Self {
            end_state,
            taps: Vec::new(),
            bonus: 0,
            is_extendable: true,
            ends_turn: false,
        }
    }

    pub(super) fn engine(&self) -> &Engine {
        self.end_state.snapshot.engine()
    }

    /// Appends the moves that can follow this sequence, whose index is `index`, to `candidates`.
    pub(super) fn add_candidates(
        &self,
        index: usize,
        ranker: &mut PlacementRanker,
        ranking_params: RankingParams,
        candidates: &mut Vec<Candidate>,
    ) {
        let engine = self.engine();
        let mut add_candidate = |pose, value: i32| {
            candidates.push(Candidate {
                sequence_index: index,
                pose,
                value: value + self.bonus,
                is_simulated: self.ends_turn,
                objective_value: None,
            });
        };
        match engine.outcome() {
            Some(Outcome::Won) => add_candidate(None, TERMINAL_VALUE),
            Some(Outcome::Lost) => {}
            // There is no placement to evaluate, so this sequence is a last resort.
            None if self.ends_turn => {
                add_candidate(None, ranker.evaluate_stack(engine) - TERMINAL_VALUE / 200)
            }
            None => {
                let board = &mut ColumnBoard::from_grid(engine.field().grid());
                ranker.evaluate_placements(engine, board, ranking_params, |pose, value| {
                    add_candidate(Some(pose), value)
                });
            }
        }
    }

    /// Returns whether `engine` has the same piece, field, score, hold and outcome as the end of this sequence.
    fn has_same_state(&self, engine: &Engine) -> bool {
        let end_engine = self.engine();
        get_piece_signature(end_engine) == get_piece_signature(engine)
            && (end_engine.score, &end_engine.held, end_engine.outcome())
                == (engine.score, &engine.held, engine.outcome())
            && end_engine.field() == engine.field()
    }
}

/// Extends `sequences` breadth first with every distinct sequence of `actions`, starting from its first entry.
pub(super) fn generate_sequences(
    simulator: &mut Simulator,
    ranker: &PlacementRanker,
    sequences: &mut Vec<PreActionSequence>,
    actions: ActionSet,
    may_edit_field: bool,
) {
    let (mut next_index, mut tap_count) = (0, 0);
    while next_index < sequences.len() && tap_count < MAX_TAPS {
        // Emergency actions are simulated only from the current state. The next decision can add another.
        let usable_actions = match &sequences[next_index] {
            _ if next_index == 0 => actions,
            sequence if sequence.is_extendable => actions & !ranker.profile.emergency_actions,
            _ => 0,
        };
        for action in iterate_set_bits(usable_actions) {
            tap_count += 1;
            let sequence = extend_sequence(
                simulator,
                ranker,
                sequences,
                next_index,
                action,
                may_edit_field,
            );
            sequences.extend(sequence);
        }
        next_index += 1;
    }
}

/// Returns the sequence at `parent_index` followed by `action`, if that is allowed and leads to a new state.
fn extend_sequence(
    simulator: &mut Simulator,
    ranker: &PlacementRanker,
    sequences: &[PreActionSequence],
    parent_index: usize,
    action: usize,
    may_edit_field: bool,
) -> Option<PreActionSequence> {
    let parent = &sequences[parent_index];
    let is_emergency_action = ranker.profile.emergency_actions >> action & 1 == 1;
    let before = parent.engine();
    simulator.restore_start(&parent.end_state)?;
    simulator.run_tick(Some(action))?;
    simulator.advance_to_next_piece()?;
    let after = simulator.game.engine();
    let has_locked = after.lock_count() != before.lock_count();
    let has_restarted = after.queue_spawn_count() != before.queue_spawn_count()
        && !has_locked
        && after.outcome().is_none();
    let has_edited_field = after.field() != before.field();
    if has_restarted
        || (is_emergency_action && has_edited_field && !may_edit_field)
        || sequences
            .iter()
            .any(|sequence| sequence.has_same_state(&after))
    {
        return None;
    }
    let ends_turn = has_locked || !after.is_falling();
    let get_kind = |engine: &Engine| engine.piece().map(|piece| piece.queued_piece.kind);
    let is_same_piece = get_kind(&after) == get_kind(before) && after.held == before.held;
    let is_extendable = is_same_piece
        && !ends_turn
        && !has_edited_field
        && !is_emergency_action
        && after.score == before.score;
    let mut taps = parent.taps.clone();
    taps.push(PlannedTap::ExpectPiece(action, after.piece().cloned()));
    drop(after);
    let penalty = if is_emergency_action {
        EMERGENCY_ACTION_PENALTY
    } else {
        ROUTINE_ACTION_PENALTY
    };
    let bonus =
        parent.bonus + ranker.evaluate_gain(&parent.end_state.snapshot, &simulator.game) - penalty;
    Some(PreActionSequence {
        end_state: simulator.capture_start()?,
        taps,
        bonus,
        is_extendable,
        ends_turn,
    })
}
