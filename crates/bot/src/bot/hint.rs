//! Converts the bot's plan into a hint for a human player, and caches it.

use luamino_engine::{BuiltinAction, Cell, Engine};
use luamino_grid::Pose;
use luamino_script::{Game, ScriptError};
use serde::{Deserialize, Serialize};

use super::plan_key::PlanKey;
use super::{Bot, refresh_planner};
use crate::action_map::ActionMap;
use crate::planner::{DecisionContext, Plan, PlannedTap, Planner};

/// The maximum number of later pieces whose placements accompany a hint.
const PLANNED_PLACEMENT_COUNT: usize = 3;

/// The move that the bot recommends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MoveHint {
    /// Put the piece on these cells.
    Placement(Vec<Cell>),
    /// Use the action with this index.
    Action(usize),
    /// Select the entry with this zero-based index in the open choice.
    Choice(usize),
}

/// A hint that is cached while it remains valid, so that it neither flickers nor is recomputed in every frame.
pub(super) struct CachedHint {
    plan_key: PlanKey,
    choice: Option<luamino_engine::Choice>,
    /// The pose of the piece when the hint was last validated.
    validated_pose: Option<Pose>,
    target: Option<Pose>,
    can_hold: bool,
    hint: Option<MoveHint>,
    /// The planned cells of each of the next few pieces.
    planned_placements: Vec<Vec<Cell>>,
}

impl Bot {
    /// Returns the move that the bot recommends, or `None` while there is nothing to decide. The result is cached, so
    /// this is cheap to call in every frame, and it does not change how the bot plays. It fails in the same cases as
    /// [`Self::next_inputs`].
    pub fn get_hint(&mut self, game: &Game) -> Result<Option<MoveHint>, ScriptError> {
        if refresh_planner(&mut self.hint_planner, game, self.skill, &self.weights)? {
            self.cached_hint = None;
        }
        let engine = game.engine();
        let has_decision = engine.is_falling() || engine.pending_choice().is_some();
        let Some((planner, _)) = self.hint_planner.as_mut().filter(|_| has_decision) else {
            self.cached_hint = None;
            return Ok(None);
        };
        if let Some(cached_hint) = &mut self.cached_hint
            && cached_hint.revalidate(&engine, planner.action_map())
        {
            return Ok(cached_hint.hint.clone());
        }
        let context = DecisionContext {
            seed: self.state.create_context(engine.lock_count()).seed,
            ..DecisionContext::default()
        };
        let cached_hint = self
            .cached_hint
            .insert(CachedHint::new(planner, game, context)?);
        Ok(cached_hint.hint.clone())
    }

    /// Returns the cells that the last hint's plan assigns to each of the next few pieces, in current field
    /// coordinates.
    pub fn planned_placements(&self) -> &[Vec<Cell>] {
        self.cached_hint
            .as_ref()
            .map_or(&[], |cached_hint| &cached_hint.planned_placements)
    }
}

/// Returns the hint for `plan`, and its target pose if it is a placement. Taps that only rotate or shift the piece are
/// skipped.
fn extract_hint(plan: &Plan, engine: &Engine) -> (Option<MoveHint>, Option<Pose>) {
    let rules = engine.rules();
    let Some(piece) = engine.piece() else {
        return (None, None);
    };
    let is_movement = |tap: &PlannedTap| {
        let keeps_piece = match tap {
            PlannedTap::ExpectPiece(_, after) => after
                .as_ref()
                .is_some_and(|after| after.queued_piece == piece.queued_piece),
            PlannedTap::ExpectKind(..) => true,
            PlannedTap::ThenReplan(_) => false,
        };
        let builtin = rules.actions[tap.action()].builtin;
        keeps_piece && builtin.is_some_and(|builtin| builtin != BuiltinAction::Hold)
    };
    match plan.taps.iter().find(|tap| !is_movement(tap)) {
        Some(tap) => (Some(MoveHint::Action(tap.action())), None),
        None => {
            let cells = |pose| MoveHint::Placement(piece.queued_piece.cells(rules, pose).collect());
            (plan.target.map(cells), plan.target)
        }
    }
}

impl CachedHint {
    /// Computes a hint for `game`, which must have a falling piece or an open choice.
    fn new(
        planner: &mut Planner,
        game: &Game,
        context: DecisionContext,
    ) -> Result<Self, ScriptError> {
        let engine = game.engine();
        let mut planned_placements = Vec::new();
        let (hint, target) = match engine.pending_choice() {
            Some(_) => (
                Some(MoveHint::Choice(planner.select_choice(game, context)?)),
                None,
            ),
            None => {
                let plan = planner.plan_move(game, context)?;
                let (hint, target) = extract_hint(&plan, &engine);
                if plan.is_from_search && target.is_some() {
                    planned_placements =
                        planner.list_planned_placements(&engine, PLANNED_PLACEMENT_COUNT);
                }
                (hint, target)
            }
        };
        Ok(Self {
            plan_key: PlanKey::from_engine(&engine),
            choice: engine.pending_choice().cloned(),
            validated_pose: engine.piece().map(|piece| piece.pose),
            target,
            can_hold: engine.can_hold,
            hint,
            planned_placements,
        })
    }

    /// Returns whether the hint is still valid and its target reachable, and records the current pose of the piece.
    fn revalidate(&mut self, engine: &Engine, action_map: &mut ActionMap) -> bool {
        let is_same = self.plan_key.is_current(engine) && self.can_hold == engine.can_hold;
        if !is_same || self.choice.as_ref() != engine.pending_choice() {
            return false;
        }
        let Some(piece) = engine
            .piece()
            .filter(|piece| self.validated_pose != Some(piece.pose))
        else {
            return true;
        };
        let previous_pose = self.validated_pose.replace(piece.pose);
        match self.target {
            Some(target) => {
                let searcher =
                    action_map.get_searcher(piece.queued_piece.kind, engine.settings(), 0);
                searcher
                    .path(engine.field().grid(), piece.pose, target)
                    .is_some()
            }
            // The action may have been one that moves the piece.
            None => previous_pose.is_some_and(|previous_pose| {
                (previous_pose.x, previous_pose.rotation) == (piece.pose.x, piece.pose.rotation)
            }),
        }
    }
}
