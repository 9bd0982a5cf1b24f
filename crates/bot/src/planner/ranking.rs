//! Ranks placements statically, without Lua, on the assumption that the rules have no unusual effects.

use std::cmp::Reverse;

use luamino_engine::{Collapse, Engine, Settings, Stat};
use luamino_grid::{Grid, Pose};
use luamino_script::{Data, Game, ScriptError, Snapshot};

use super::candidate::Candidate;
use crate::ActionSet;
use crate::action_map::ActionMap;
use crate::column_board::{ColumnBoard, simulate_lock};
use crate::eval::color_match::ColorBoard;
use crate::eval::line_clear::{FieldGeometry, RowEvaluator};
use crate::eval::weights::TERMINAL_VALUE;
use crate::probe::{ClearKind, RulesProfile};

/// Below this fall delay, in ticks per row, gravity can break a path, so the path is verified by rollout.
pub(super) const FAST_FALL_DELAY: f64 = 6.0;
/// The number of top placements that are re-evaluated with the next piece.
const LOOKAHEAD_WIDTH: usize = 8;
/// The lookahead widths in the endgame (when the last piece is visible): for the first piece, and for each later one.
const ENDGAME_LOOKAHEAD_WIDTHS: (usize, usize) = (16, 3);
/// The maximum number of previews that are searched in the endgame.
const ENDGAME_DEPTH: usize = 4;
/// The value of a line in the endgame, where it outweighs the shape of the stack.
const ENDGAME_LINE_VALUE: i32 = 2_000;
/// The number of free rows needed to build for a large clear, with and without a fallback (a preview or an emergency
/// action).
const HEADROOM_WITH_FALLBACK: i32 = 5;
const HEADROOM_WITHOUT_FALLBACK: i32 = 10;
/// The value of the score of one small clear. The value grows with the square root of the score.
const SMALL_CLEAR_VALUE: f64 = 120.0;

/// The evaluation parameters of one decision, which are fixed so that its candidates are comparable.
#[derive(Clone, Copy)]
pub(super) struct RankingParams {
    pub disabled_actions: ActionSet,
    /// Whether to build for large clears rather than play for survival.
    is_building: bool,
    /// Whether only the best placement matters, because no rollout or lookahead will follow.
    allows_pruning: bool,
    /// Whether the piece sequence ends within the previews.
    pub is_endgame: bool,
    pub has_previews: bool,
}

/// The use that will be made of a ranking.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RankingGoal {
    /// The best placement is played without a rollout.
    DirectPlay,
    /// The best placements are then simulated.
    RolloutSelection,
    /// The best placement continues the simulation of a choice's entry.
    ChoiceRollout,
}

/// Evaluates placements and stacks for one ruleset.
pub(super) struct PlacementRanker {
    pub action_map: ActionMap,
    pub geometry: FieldGeometry,
    pub profile: RulesProfile,
    /// The largest difference in objective value between two candidates of one decision in this game.
    pub max_objective_spread: f64,
}

pub(super) fn is_falling_fast(engine: &Engine) -> bool {
    let fall_delay = engine.settings().fall_delay;
    fall_delay.is_some_and(|delay| delay < FAST_FALL_DELAY)
}

fn create_evaluator(geometry: &FieldGeometry, params: RankingParams) -> RowEvaluator<'_> {
    let evaluator = if params.is_building {
        RowEvaluator::for_building(geometry)
    } else {
        RowEvaluator::for_survival(geometry)
    };
    if params.allows_pruning {
        evaluator.with_pruning()
    } else {
        evaluator
    }
}

impl PlacementRanker {
    pub(super) fn new(game: &Game) -> Result<Self, ScriptError> {
        let mut action_map = ActionMap::from_game(game);
        let geometry = FieldGeometry::from_rules(game.rules());
        let profile = RulesProfile::probe_rules(game, &mut action_map, &geometry)?;
        Ok(Self {
            action_map,
            geometry,
            profile,
            max_objective_spread: 0.0,
        })
    }

    /// Chooses and returns ranking parameters for `engine`, and appends the active piece's placements to `candidates`.
    pub(super) fn evaluate_active_piece(
        &mut self,
        engine: &Engine,
        disabled_actions: ActionSet,
        goal: RankingGoal,
        candidates: &mut Vec<Candidate>,
    ) -> RankingParams {
        let mut board = ColumnBoard::from_grid(engine.field().grid());
        let settings = engine.settings();
        let is_endgame = engine.previews().count() < settings.previews;
        let has_fallback = settings.previews > 0 || self.profile.emergency_actions != 0;
        let headroom = if has_fallback {
            HEADROOM_WITH_FALLBACK
        } else {
            HEADROOM_WITHOUT_FALLBACK
        };
        let is_building = goal != RankingGoal::ChoiceRollout
            && self.profile.rewards_large_clears
            && !is_endgame
            && board.height()
                <= (self.geometry.safe_height - headroom).min(self.geometry.safe_height * 3 / 5)
            && !board.has_holes()
            && settings
                .fall_delay
                .is_none_or(|delay| delay >= FAST_FALL_DELAY / 2.0);
        let has_previews = settings.previews > 0;
        let allows_pruning = goal == RankingGoal::ChoiceRollout
            || (goal == RankingGoal::DirectPlay && !has_previews);
        let params = RankingParams {
            disabled_actions,
            is_building,
            allows_pruning,
            is_endgame,
            has_previews,
        };
        self.evaluate_placements(engine, &mut board, params, |pose, value| {
            candidates.push(Candidate {
                sequence_index: 0,
                pose: Some(pose),
                value,
                is_simulated: false,
                objective_value: None,
            });
        });
        params
    }

    /// Calls `on_placement` with each placement of the active piece and its value.
    #[inline]
    pub(super) fn evaluate_placements(
        &mut self,
        engine: &Engine,
        board: &mut ColumnBoard,
        params: RankingParams,
        mut on_placement: impl FnMut(Pose, i32),
    ) {
        let Some(piece) = engine.piece() else { return };
        let kind = piece.queued_piece.kind;
        let settings = engine.settings();
        let searcher = self
            .action_map
            .get_searcher(kind, settings, params.disabled_actions);
        let placements = searcher.placements(engine.field().grid(), piece.pose);
        let ClearKind::Colors { has_diagonals } = self.profile.clear_kind else {
            return create_evaluator(&self.geometry, params).evaluate_placements(
                board,
                kind,
                placements,
                on_placement,
            );
        };
        let mut color_board = ColorBoard::from_engine(engine, &self.geometry, has_diagonals);
        let mut cells = Vec::new();
        for &pose in placements {
            cells.clear();
            cells.extend(piece.queued_piece.cells(engine.rules(), pose));
            on_placement(
                pose,
                -color_board.compute_cost_with(&mut cells, settings.collapse == Collapse::Cells),
            );
        }
    }

    /// Re-evaluates the best `candidates` by the best continuation with the previews, and ranks the others below them.
    /// `get_start` returns the engine that a candidate starts from, and its bonus.
    pub(super) fn apply_lookahead<'a>(
        &mut self,
        candidates: &mut [Candidate],
        params: RankingParams,
        get_start: impl Fn(&Candidate) -> (&'a Engine, i32),
    ) {
        if !params.has_previews || matches!(self.profile.clear_kind, ClearKind::Colors { .. }) {
            return;
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.value));
        let lookahead_width = if params.is_endgame {
            ENDGAME_LOOKAHEAD_WIDTHS.0
        } else {
            LOOKAHEAD_WIDTH
        };
        let mut worst_value = i32::MAX;
        for (index, candidate) in candidates.iter_mut().enumerate() {
            let (engine, bonus) = get_start(candidate);
            let (Some(piece), Some(pose)) = (engine.piece(), candidate.pose) else {
                continue;
            };
            if index >= lookahead_width {
                worst_value = worst_value.saturating_sub(1);
                candidate.value = worst_value;
                continue;
            }
            let shape = piece.kind(engine.rules()).masks.shape(pose.rotation);
            let (after, line_count) = simulate_lock(engine.field().grid(), shape, pose);
            candidate.value = bonus + self.evaluate_lock(engine, params, pose, &after, line_count);
            worst_value = worst_value.min(candidate.value);
        }
    }

    /// Returns the value of locking the piece of `before` at `pose`, which clears `line_count` lines and leaves
    /// `after`.
    pub(super) fn evaluate_lock(
        &mut self,
        before: &Engine,
        params: RankingParams,
        pose: Pose,
        after: &Grid,
        line_count: u32,
    ) -> i32 {
        let depth = if params.is_endgame { ENDGAME_DEPTH } else { 1 };
        let upcoming_kinds: Vec<usize> = before
            .previews()
            .take(depth)
            .map(|queued_piece| queued_piece.kind)
            .collect();
        let reward = before.piece().map_or(0, |piece| {
            self.compute_reward(params, piece.queued_piece.kind, pose, line_count)
        });
        reward + self.evaluate_continuation(after, &upcoming_kinds, before.settings(), params)
    }

    fn compute_reward(
        &self,
        params: RankingParams,
        kind: usize,
        pose: Pose,
        line_count: u32,
    ) -> i32 {
        let endgame_bonus = if params.is_endgame {
            ENDGAME_LINE_VALUE * line_count.min(64) as i32
        } else {
            0
        };
        create_evaluator(&self.geometry, params).compute_reward(kind, pose, line_count)
            + endgame_bonus
    }

    /// Returns the value of the best placements of `upcoming_kinds` on `grid`.
    fn evaluate_continuation(
        &mut self,
        grid: &Grid,
        upcoming_kinds: &[usize],
        settings: &Settings,
        params: RankingParams,
    ) -> i32 {
        let evaluator = create_evaluator(&self.geometry, params);
        let mut board = ColumnBoard::from_grid(grid);
        let Some((&kind, later_kinds)) = upcoming_kinds.split_first() else {
            return -evaluator.compute_cost(&board);
        };
        let rules = self.action_map.rules.clone();
        let piece = &rules.pieces[kind];
        let searcher = self.action_map.get_searcher(kind, settings, 0);
        let placements = searcher.placements(grid, piece.entry_pose(&rules, 0));
        let mut best_value = -evaluator.compute_cost(&board) - TERMINAL_VALUE / 100;
        if !params.is_endgame {
            evaluator.with_pruning().evaluate_placements(
                &mut board,
                kind,
                placements,
                |_, value| best_value = best_value.max(value),
            );
            return best_value;
        }
        let mut ranked = Vec::new();
        evaluator.evaluate_placements(&mut board, kind, placements, |pose, value| {
            ranked.push((Reverse(value), pose))
        });
        ranked.sort_unstable();
        for (_, pose) in ranked.into_iter().take(ENDGAME_LOOKAHEAD_WIDTHS.1) {
            let (after, line_count) = simulate_lock(grid, piece.masks.shape(pose.rotation), pose);
            let reward = self.compute_reward(params, kind, pose, line_count);
            best_value = best_value
                .max(reward + self.evaluate_continuation(&after, later_kinds, settings, params));
        }
        best_value
    }

    /// Returns the mean value of the best placement of an unknown piece, assuming that all kinds are equally likely.
    pub(super) fn evaluate_average_piece(&mut self, engine: &Engine, params: RankingParams) -> i32 {
        let grid = engine.field().grid();
        let kind_count = engine.rules().pieces.len();
        let values = (0..kind_count)
            .map(|kind| self.evaluate_continuation(grid, &[kind], engine.settings(), params));
        (values.map(i64::from).sum::<i64>() / kind_count as i64) as i32
    }

    /// Returns the value of the current stack of `engine`.
    pub(super) fn evaluate_stack(&self, engine: &Engine) -> i32 {
        match self.profile.clear_kind {
            ClearKind::Colors { has_diagonals } => {
                -ColorBoard::from_engine(engine, &self.geometry, has_diagonals).cost
            }
            _ => -RowEvaluator::for_survival(&self.geometry)
                .compute_cost(&ColumnBoard::from_grid(engine.field().grid())),
        }
    }

    /// Returns the value of the points that `game` has scored since `before`, plus its progress in the ranking stat.
    pub(super) fn evaluate_gain(&self, before: &Snapshot, game: &Game) -> i32 {
        let score = (game.engine().score as f64 - before.engine().score as f64)
            / self.profile.small_clear_score;
        let clear_equivalents = score + self.compute_rank_progress(before, game);
        (SMALL_CLEAR_VALUE
            * clear_equivalents
                .abs()
                .min(1e6)
                .sqrt()
                .copysign(clear_equivalents)) as i32
    }

    /// Returns the improvement in the ranking stat since `before`, or 0 if that stat is not a key of `game.state`.
    pub(super) fn compute_rank_progress(&self, before: &Snapshot, game: &Game) -> f64 {
        let rank = &self.action_map.rules.rank;
        let Stat::State(key) = &rank.by else {
            return 0.0;
        };
        let to_number = |data: &Data| data.as_number().unwrap_or(0.0);
        let increase = to_number(&game.get_stat(&rank.by)) - to_number(before.state().get(key));
        if rank.lowest_first {
            -increase
        } else {
            increase
        }
    }
}
