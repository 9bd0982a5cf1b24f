//! Executes placements that an external bot has chosen, with a player's inputs and the built-in bot's rate limit.

use std::sync::Arc;

use luamino_engine::{ActivePiece, BuiltinAction, Engine};
use luamino_script::{Game, Input};

use crate::action_map::ActionMap;
use crate::action_probe::{detect_initial_mapping, list_overridden_actions};
use crate::path_executor::{PathExecutor, PathStep};
use crate::simulator::Simulator;
use crate::skill::{InputLimiter, Skill};
use crate::{PiecePlacement, Spin};

/// After this many ticks on one move, the piece is dropped from its current position.
const MOVE_TIMEOUT_TICKS: u32 = 600;

/// The move that is being executed.
struct PendingMove {
    /// The number of pieces that had locked when the move was started.
    lock_count: u64,
    kind: usize,
    needs_hold: bool,
    elapsed_ticks: u32,
}

/// Converts placements into one input per tick.
pub struct MoveExecutor {
    action_map: Option<ActionMap>,
    path_executor: PathExecutor,
    input_limiter: Option<InputLimiter>,
    pending_move: Option<PendingMove>,
}

/// Returns the action map in `cache`, rebuilding it if an edit has changed the rules of `engine`.
fn refresh_action_map<'a>(cache: &'a mut Option<ActionMap>, engine: &Engine) -> &'a mut ActionMap {
    cache.take_if(|action_map| !Arc::ptr_eq(&action_map.rules, engine.rules()));
    cache.get_or_insert_with(|| ActionMap::new(engine.rules().clone()))
}

impl MoveExecutor {
    /// Creates an executor that places `pps` pieces per second, or makes one tap per tick if that is `None`. It never
    /// misdrops.
    pub fn new(pps: Option<f64>) -> Self {
        let skill = Skill {
            pps,
            ..Skill::PERFECT
        };
        Self {
            action_map: None,
            path_executor: PathExecutor::default(),
            input_limiter: InputLimiter::new(skill, 0),
            pending_move: None,
        }
    }

    /// Detects which action has each built-in effect under the rules of `game`. Call it when the rules change.
    pub fn map_actions(&mut self, game: &Game) {
        let action_map = refresh_action_map(&mut self.action_map, &game.engine());
        if !list_overridden_actions(game.rules()).is_empty()
            && let Ok(mut simulator) = Simulator::new(game)
        {
            detect_initial_mapping(&mut simulator, action_map);
        }
    }

    /// Returns whether inputs can move `piece` to `placement`. If `placement` is for another kind, the path starts at
    /// that kind's spawn pose, as after a hold. The last input of a spin must be a rotation.
    pub fn can_reach(
        &mut self,
        engine: &Engine,
        piece: &ActivePiece,
        placement: PiecePlacement,
    ) -> bool {
        let PiecePlacement { kind, pose, spin } = placement;
        let (rules, grid) = (engine.rules(), engine.field().grid());
        let start_pose = if kind == piece.queued_piece.kind {
            piece.pose
        } else {
            rules.pieces[kind].entry_pose(rules, 0)
        };
        let shape = rules.pieces[kind].masks.shape(pose.rotation);
        if !grid.fits(shape, pose.x, pose.y) {
            return false;
        }
        let action_map = refresh_action_map(&mut self.action_map, engine);
        let searcher = action_map.get_searcher(kind, engine.settings(), 0);
        match spin {
            Spin::None => searcher.path(grid, start_pose, pose).is_some(),
            Spin::Mini | Spin::Full => searcher.spin_path(grid, start_pose, pose).is_some(),
        }
    }

    /// Starts moving the active piece to `placement`. If `placement` is for another kind, it presses hold first.
    pub fn start_move(&mut self, engine: &Engine, placement: PiecePlacement) {
        self.path_executor.set_target(Some(placement.pose), 0);
        self.path_executor.requires_final_rotation = !matches!(placement.spin, Spin::None);
        self.pending_move = engine.piece().map(|piece| PendingMove {
            lock_count: engine.lock_count(),
            kind: placement.kind,
            needs_hold: piece.queued_piece.kind != placement.kind,
            elapsed_ticks: 0,
        });
    }

    /// Cancels the current move. No inputs are sent for the piece until the next move starts.
    pub fn cancel_move(&mut self) {
        self.pending_move = None;
    }

    /// Returns the inputs to apply before the next tick. Call it once per tick. In a choice, it selects the first
    /// entry.
    pub fn next_inputs(&mut self, engine: &Engine) -> Vec<Input> {
        if let Some(input_limiter) = &mut self.input_limiter {
            input_limiter.observe_tick(engine);
        }
        if engine.pending_choice().is_some() {
            return vec![Input::Choose(0)];
        }
        match self.next_tap(engine) {
            Some(action) => vec![Input::Press(action), Input::Release(action)],
            None => Vec::new(),
        }
    }

    fn next_tap(&mut self, engine: &Engine) -> Option<usize> {
        let piece = engine.piece().filter(|_| engine.is_falling())?;
        self.pending_move
            .take_if(|pending_move| pending_move.lock_count != engine.lock_count());
        let pending_move = self.pending_move.as_mut()?;
        if self
            .input_limiter
            .as_ref()
            .is_some_and(|input_limiter| !input_limiter.may_tap())
        {
            return None;
        }
        let action_map = refresh_action_map(&mut self.action_map, engine);
        if std::mem::take(&mut pending_move.needs_hold) {
            return action_map.get_action(BuiltinAction::Hold, 0);
        }
        pending_move.elapsed_ticks += 1;
        let extra_timeout_ticks = self
            .input_limiter
            .as_ref()
            .map_or(0, InputLimiter::get_extra_timeout_ticks);
        // The rules may have rejected the hold, or may prevent the piece from reaching its target.
        if piece.queued_piece.kind != pending_move.kind
            || pending_move.elapsed_ticks == MOVE_TIMEOUT_TICKS + extra_timeout_ticks
        {
            pending_move.kind = piece.queued_piece.kind;
            self.path_executor.set_target(None, 0);
        }
        let tap = match self.path_executor.next_step(engine, action_map) {
            PathStep::Tap(action) => action,
            PathStep::Wait => return None,
            PathStep::Unreachable => {
                self.path_executor.set_target(None, 0);
                return None;
            }
        };
        if let Some(input_limiter) = &mut self.input_limiter {
            if self.path_executor.is_at_target && !input_limiter.may_drop() {
                self.path_executor.cancel_last_tap();
                return None;
            }
            input_limiter.record_tap(action_map.find_effect(tap));
        }
        Some(tap)
    }
}
