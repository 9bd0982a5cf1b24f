//! The input and the output of one planning decision.

use luamino_engine::{ActivePiece, Engine};
use luamino_grid::Pose;

use crate::ActionSet;

/// After this many decisions for one piece, it is placed without rollouts.
const MAX_DECISIONS: u32 = 12;

/// The observations from play that affect a decision about the active piece.
#[derive(Clone, Copy, Default)]
pub(crate) struct DecisionContext {
    /// The seed of this decision's rollouts.
    pub seed: u64,
    /// The actions that had no effect on this piece.
    pub ineffective_actions: ActionSet,
    /// The built-in movements that recently had an effect other than their standard one.
    pub anomalous_actions: ActionSet,
    /// Whether a recent result was unexpected, so that moves must be verified by rollout.
    pub needs_verification: bool,
    /// The number of plans already made for this piece.
    pub decision_count: u32,
    /// Whether the game has restarted, in which case repeating the same moves may fail again.
    pub is_retrying: bool,
}

impl DecisionContext {
    pub(super) fn to_wary(self) -> Self {
        Self {
            needs_verification: true,
            ..self
        }
    }

    pub(super) fn is_over_decision_limit(self) -> bool {
        self.decision_count >= MAX_DECISIONS
    }
}

/// An action index, and the result that the action must have for the plan to remain valid.
#[derive(Clone)]
pub(crate) enum PlannedTap {
    /// The action must leave exactly this active piece, as it did in a rollout.
    ExpectPiece(usize, Option<ActivePiece>),
    /// The action must leave an active piece of this kind.
    ExpectKind(usize, usize),
    /// The result is unknown, so a new plan follows.
    ThenReplan(usize),
}

impl PlannedTap {
    pub(crate) fn action(&self) -> usize {
        match self {
            Self::ExpectPiece(action, _)
            | Self::ExpectKind(action, _)
            | Self::ThenReplan(action) => *action,
        }
    }

    pub(crate) fn has_expected_result(&self, engine: &Engine) -> bool {
        match self {
            Self::ExpectPiece(_, piece) => engine.piece() == piece.as_ref(),
            Self::ExpectKind(_, kind) => engine
                .piece()
                .is_some_and(|piece| piece.queued_piece.kind == *kind),
            Self::ThenReplan(_) => false,
        }
    }
}

/// The actions and the placement chosen for one piece.
#[derive(Default)]
pub(crate) struct Plan {
    /// The actions to press before the piece is moved to `target`.
    pub taps: Vec<PlannedTap>,
    pub target: Option<Pose>,
    /// The actions that the path executor must not use.
    pub disabled_actions: ActionSet,
    /// Whether rollouts found a better move than the static ranking did.
    pub contradicts_ranking: bool,
    /// Whether the plan was simulated in a rollout.
    pub is_simulated: bool,
    /// Whether the plan is the first move of the search's principal variation.
    pub is_from_search: bool,
    /// The objective's value at the end of the plan's rollout.
    pub objective_value: Option<f64>,
}

impl Plan {
    pub(super) fn from_action(action: usize) -> Self {
        Self {
            taps: vec![PlannedTap::ThenReplan(action)],
            ..Self::default()
        }
    }
}
