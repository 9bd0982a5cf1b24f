//! The search model for line-clear games, including hold, spins, combos, back-to-back and garbage rows.

mod eval;
mod eval_simd;
mod spins;
mod stack;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use luamino_engine::{QueuedPiece, Rules};
use luamino_grid::{Grid, MAX_SIDE, Moves, Pose, Searcher};
use luamino_script::{Goal, RewardTable, SpinRule};

use super::driver::{Search, SearchDriver};
use super::model::{
    Model, PackedMove, PiecePlacement, Prediction, SearchParams, SearchRequest, Spin, WIN_VALUE,
    hash_words,
};
use super::reward::{ComboState, compute_line_clear_reward, get_table_entry};
use super::weights::{NamedWeights, RowWeights};
use crate::column_board::PieceMask;
use crate::eval::line_clear::FieldGeometry;
use eval::FieldConstants;
use eval_simd::{BATCH_SIZE, SurfaceEvaluator};
use spins::SpinPiece;
use stack::{PaddedMask, STANDARD_PADDED_COLUMNS, Stack};

/// The maximum reward of one clear, in line equivalents. It keeps values in range.
const MAX_REWARD_LINES: f64 = 100.0;

/// The rules that a line-clear model is built from.
pub(crate) struct LineClearConfig<'a> {
    pub rules: &'a Arc<Rules>,
    pub rewards: &'a RewardTable,
    pub spins: Option<&'a SpinRule>,
    pub has_hold: bool,
    /// Whether the reward of large clears justifies the risk of building for them.
    pub builds_large_clears: bool,
    /// The number of columns that a shift moves.
    pub stride: i32,
    pub weights: &'a [(String, i32)],
}

/// Creates a search whose model is specialised for the field width in `config`.
pub(crate) fn create_line_clear_search(config: &LineClearConfig) -> Box<dyn Search> {
    const MEDIUM_PADDED_COLUMNS: usize = 18;
    match config.rules.width as usize + 2 {
        STANDARD_PADDED_COLUMNS => Box::new(SearchDriver::new(LineClearModel::<
            STANDARD_PADDED_COLUMNS,
        >::new(config))),
        ..=MEDIUM_PADDED_COLUMNS => Box::new(SearchDriver::new(LineClearModel::<
            MEDIUM_PADDED_COLUMNS,
        >::new(config))),
        _ => Box::new(SearchDriver::new(
            LineClearModel::<{ MAX_SIDE as usize + 2 }>::new(config),
        )),
    }
}

/// The precomputed data of one piece kind, for a stack of `N` padded columns.
struct PieceData<const N: usize> {
    masks: [PieceMask; 4],
    padded_masks: [PaddedMask<N>; 4],
    spawn_pose: Pose,
    cell_count: u32,
    spin_piece: Option<SpinPiece>,
    is_longest: bool,
}

#[derive(Clone, Copy)]
struct Position<const N: usize> {
    stack: Stack<N>,
    /// The piece in hold. While hold is empty, the active piece is treated as held.
    held_piece: Option<u16>,
    combo_state: ComboState,
    incoming_garbage: u8,
    /// The number of garbage rows below the stack. Their holes are unknown, so they only raise the stack.
    garbage_height: u8,
    goal_state: GoalState,
    /// The total number of cells in the pieces that remain for reaching a goal.
    remaining_cells: u8,
}

/// The progress towards the goal from `rules.bot.goal`.
#[derive(Clone, Copy, PartialEq)]
enum GoalState {
    NoGoal,
    /// The field must be emptied, which takes this many more lines.
    PerfectClear(u8),
    /// This many more lines must be cleared.
    Lines(u8),
    /// At least this many lines must be cleared at once with a full spin.
    Spin(u8),
    Reached,
}

/// The result of locking a piece.
struct LockResult {
    /// The evaluator's reward for the move.
    reward: i32,
    cleared_rows: u64,
    spin: Spin,
    /// The score or attack that the rules award for the move.
    clear_reward: f64,
}

/// The line-clear model for a stack of `N` padded columns.
struct LineClearModel<const N: usize> {
    rules: Arc<Rules>,
    kinds: Vec<PieceData<N>>,
    field_constants: FieldConstants<N>,
    rewards: RewardTable,
    /// The reward of the largest clear, divided by its number of lines.
    reward_per_line: f64,
    has_hold: bool,
    builds_large_clears: bool,
    configured_weights: RowWeights,
    /// The weights in use: `configured_weights`, or the survival weights in survival mode.
    weights: RowWeights,
    garbage_cap: u8,
    /// The piece of the first move, and its pose unless the search starts at the spawn pose.
    active_piece: Option<(u16, Option<Pose>)>,
    /// Whether the active piece cannot be held.
    is_hold_locked: bool,
    searchers: Vec<Option<Searcher>>,
    moves: Moves,
    stride: i32,
    grid: Grid,
    poses: Vec<Pose>,
}

impl<const N: usize> LineClearModel<N> {
    fn new(config: &LineClearConfig) -> Self {
        let rules = config.rules;
        let geometry = FieldGeometry::from_rules(rules);
        let kinds = Vec::from_iter(rules.pieces.iter().map(|kind| {
            let masks = [0, 1, 2, 3].map(|state| PieceMask::from_shape(kind.masks.shape(state)));
            PieceData {
                spawn_pose: kind.entry_pose(rules, 0),
                cell_count: kind.cell_count(0) as u32,
                spin_piece: config
                    .spins
                    .and_then(|spins| SpinPiece::from_rule(kind, spins)),
                is_longest: masks
                    .iter()
                    .any(|state| state.height as u32 == geometry.max_piece_height),
                padded_masks: masks.each_ref().map(PaddedMask::from_mask),
                masks,
            }
        }));
        let largest_clear_reward =
            get_table_entry(&config.rewards.lines, geometry.max_piece_height)
                .filter(|reward| *reward > 0.0);
        let weights = RowWeights::new(config.builds_large_clears, config.weights);
        Self {
            rules: rules.clone(),
            field_constants: FieldConstants {
                spawn_cells: std::array::from_fn(|column_index| {
                    geometry.spawn_cells.padded_columns[column_index]
                }),
                safe_height: geometry.safe_height,
                max_piece_height: geometry.max_piece_height as i32,
                evaluates_tslots: false,
            },
            searchers: vec![None; kinds.len()],
            kinds,
            rewards: config.rewards.clone(),
            reward_per_line: largest_clear_reward
                .map_or(1.0, |reward| reward / f64::from(geometry.max_piece_height)),
            has_hold: config.has_hold,
            builds_large_clears: config.builds_large_clears,
            configured_weights: weights,
            weights,
            garbage_cap: 0,
            active_piece: None,
            is_hold_locked: false,
            moves: Moves::default(),
            stride: config.stride,
            grid: Grid::new(rules.width, rules.total_height())
                .expect("the field size was validated at load"),
            poses: Vec::new(),
        }
    }

    fn set_params(&mut self, params: SearchParams) {
        if self.moves != params.moves {
            self.moves = params.moves;
            self.searchers.fill(None);
        }
        self.garbage_cap = params.garbage_cap.min(255) as u8;
        self.weights = if params.is_survival_mode && self.builds_large_clears {
            RowWeights::SURVIVING
        } else {
            self.configured_weights
        };
    }

    /// Returns the piece that a move with `variant` places, and the piece that it leaves in hold.
    #[inline(always)]
    fn resolve_hold(position: &Position<N>, piece: u16, variant: u8) -> (u16, Option<u16>) {
        match position.held_piece {
            Some(held_piece) if variant == 1 => (held_piece, Some(piece)),
            held_piece => (piece, held_piece),
        }
    }

    /// Locks the piece of `packed_move` into `position`, which must start as a copy of `before`.
    #[inline(always)]
    fn lock_piece(
        &self,
        before: &Position<N>,
        piece: u16,
        packed_move: PackedMove,
        position: &mut Position<N>,
    ) -> LockResult {
        let (weights, pose) = (&self.weights, packed_move.pose());
        let (piece, held_piece) = Self::resolve_hold(before, piece, packed_move.variant);
        let kind = &self.kinds[usize::from(piece)];
        let mask = &kind.masks[usize::from(pose.rotation % 4)];
        position.held_piece = held_piece;
        position.remaining_cells = before.remaining_cells.saturating_sub(kind.cell_count as u8);
        let is_tucked = position.stack.add_piece(
            mask,
            &kind.padded_masks[usize::from(pose.rotation % 4)],
            pose,
        );
        let cleared_rows = position.stack.full_rows();
        let mut lock_result = LockResult {
            reward: weights.landing_height * mask.lowest_row(pose)
                + weights.tuck * i32::from(is_tucked)
                + weights.wasted_spin_piece * i32::from(kind.spin_piece.is_some()),
            cleared_rows,
            spin: Spin::None,
            clear_reward: 0.0,
        };
        if cleared_rows == 0 {
            let arriving_rows = before.incoming_garbage.min(self.garbage_cap);
            position.combo_state.combo = 0;
            position.incoming_garbage -= arriving_rows;
            position.garbage_height = before.garbage_height.saturating_add(arriving_rows);
            lock_result.reward += weights.garbage_rows * i32::from(arriving_rows);
            return lock_result;
        }
        // A piece that can neither shift nor drop into its placement must have rotated into it.
        if let Some(spin_piece) = &kind.spin_piece
            && !before.stack.is_mobile(mask, pose)
        {
            lock_result.spin = spin_piece.classify_spin(&before.stack, pose);
        }
        self.clear_lines(&mut lock_result, position);
        lock_result
    }

    /// Removes the full rows from `position`, updates its combo and goal state, and adds the rewards to `lock_result`.
    #[inline(always)]
    fn clear_lines(&self, lock_result: &mut LockResult, position: &mut Position<N>) {
        let weights = &self.weights;
        let lines = lock_result.cleared_rows.count_ones();
        position.stack.remove_rows(lock_result.cleared_rows);
        let is_perfect_clear = position.stack.height() == 0 && position.garbage_height == 0;
        (lock_result.clear_reward, position.combo_state) = compute_line_clear_reward(
            &self.rewards,
            position.combo_state,
            lines,
            lock_result.spin,
            is_perfect_clear,
        );
        position.incoming_garbage = position
            .incoming_garbage
            .saturating_sub(lock_result.clear_reward as u8);
        let reward_lines = (lock_result.clear_reward / self.reward_per_line)
            .clamp(-MAX_REWARD_LINES, MAX_REWARD_LINES);
        lock_result.reward += (f64::from(weights.clear_reward) * reward_lines) as i32;
        lock_result.reward += match (lock_result.spin, lines) {
            (Spin::None, _) if lines as i32 >= self.field_constants.max_piece_height => {
                weights.clear_largest
            }
            (Spin::None, 1) => weights.clear_single,
            (Spin::None, 2) => weights.clear_double,
            (Spin::None, _) => weights.clear_triple,
            (Spin::Mini, _) => weights.spin_mini - weights.wasted_spin_piece,
            (Spin::Full, 1) => weights.spin_single - weights.wasted_spin_piece,
            (Spin::Full, 2) => weights.spin_double - weights.wasted_spin_piece,
            (Spin::Full, _) => weights.spin_triple - weights.wasted_spin_piece,
        };
        let lines = lines as u8;
        position.goal_state = match position.goal_state {
            GoalState::PerfectClear(_) if is_perfect_clear => GoalState::Reached,
            GoalState::PerfectClear(remaining_lines) => {
                GoalState::PerfectClear(remaining_lines.saturating_sub(lines))
            }
            GoalState::Lines(remaining_lines) if remaining_lines > lines => {
                GoalState::Lines(remaining_lines - lines)
            }
            GoalState::Lines(_) => GoalState::Reached,
            GoalState::Spin(min_lines) if lock_result.spin == Spin::Full && lines >= min_lines => {
                GoalState::Reached
            }
            goal_state => goal_state,
        };
    }

    /// Returns the value of `position` excluding its surface, which is queued at `index` in `surface_evaluator`.
    /// Returns `None` if the goal is unreachable.
    #[inline(always)]
    fn evaluate_position(
        &self,
        position: &mut Position<N>,
        surface_evaluator: &mut SurfaceEvaluator<N>,
        index: usize,
    ) -> Option<i32> {
        if let GoalState::Lines(rows) | GoalState::Spin(rows) = position.goal_state
            && position.stack.count_cells_to_fill(rows) > position.remaining_cells.into()
        {
            return None;
        }
        let weights = &self.weights;
        let held_piece = position
            .held_piece
            .map(|held_piece| &self.kinds[usize::from(held_piece)]);
        let holds_spin_piece = held_piece.is_some_and(|kind| kind.spin_piece.is_some());
        let garbage_height = i32::from(position.garbage_height);
        let (stack_value, height) = self.field_constants.evaluate_height_and_tslots(
            weights,
            &mut position.stack,
            garbage_height,
            holds_spin_piece,
        );
        surface_evaluator.set_stack(index, &position.stack, height);
        match position.goal_state {
            GoalState::Reached => Some(WIN_VALUE),
            GoalState::PerfectClear(remaining_lines) if height > remaining_lines.into() => None,
            _ => Some(
                stack_value
                    + weights.back_to_back * i32::from(position.combo_state.back_to_back)
                    + weights.combo * i32::from(position.combo_state.combo)
                    + weights.held_spin_piece * i32::from(holds_spin_piece)
                    + weights.held_longest_piece
                        * i32::from(held_piece.is_some_and(|kind| kind.is_longest)),
            ),
        }
    }

    /// Evaluates the queued surfaces, and adds their values to the last batch of `moves`.
    #[inline(always)]
    fn add_surface_values(
        &self,
        surface_evaluator: &SurfaceEvaluator<N>,
        width: usize,
        moves: &mut [(PackedMove, i32)],
    ) {
        let last_batch = moves.chunks_mut(BATCH_SIZE).last().unwrap_or_default();
        for ((_, value), surface_value) in
            last_batch.iter_mut().zip(surface_evaluator.evaluate_batch(
                &self.weights,
                width,
                self.field_constants.max_piece_height,
            ))
        {
            *value += surface_value;
        }
    }

    /// Returns whether `piece` can spawn after the stack is raised by `garbage_height` rows.
    fn can_spawn(&self, piece: u16, garbage_height: u8) -> bool {
        let spawn_pose = self.kinds[usize::from(piece)].spawn_pose;
        let shape = self.rules.pieces[usize::from(piece)].masks.shape(0);
        self.grid.fits(
            shape,
            spawn_pose.x,
            spawn_pose.y - i32::from(garbage_height),
        )
    }

    #[inline(always)]
    fn expand_portable(
        &mut self,
        position: &Position<N>,
        piece: u16,
        is_root: bool,
        moves: &mut Vec<(PackedMove, i32)>,
    ) -> u64 {
        if position.goal_state == GoalState::Reached {
            moves.push((PackedMove::default(), WIN_VALUE));
            return 1;
        }
        position.stack.write_to(&mut self.grid);
        if !is_root && !self.can_spawn(piece, position.garbage_height) {
            return 1;
        }
        let garbage_height = i32::from(position.garbage_height);
        let can_swap = position
            .held_piece
            .is_some_and(|held_piece| held_piece != piece);
        let (mut node_count, mut surface_evaluator, width) =
            (1, SurfaceEvaluator::new(), position.stack.width());
        for variant in 0..=u8::from(can_swap) {
            let placed_piece = Self::resolve_hold(position, piece, variant).0;
            let index = usize::from(placed_piece);
            let mut start_pose = self.kinds[index].spawn_pose;
            start_pose.y -= garbage_height;
            match self.active_piece.filter(|_| is_root) {
                Some((active_piece, Some(pose))) if active_piece == placed_piece => {
                    start_pose = pose
                }
                Some((active_piece, _)) if active_piece != placed_piece && self.is_hold_locked => {
                    continue;
                }
                _ => {}
            }
            let searcher = self.searchers[index].get_or_insert_with(|| {
                Searcher::with_stride(&self.rules.pieces[index].masks, self.moves, self.stride)
            });
            self.poses.clear();
            self.poses
                .extend_from_slice(searcher.placements(&self.grid, start_pose));
            node_count += self.poses.len() as u64;
            for &pose in &self.poses {
                let mask = &self.kinds[index].masks[usize::from(pose.rotation % 4)];
                // Many rulesets end the game when a piece locks above the visible field (lock out).
                if mask.lowest_row(pose) + garbage_height >= self.rules.height {
                    continue;
                }
                let packed_move = PackedMove::new(pose, variant);
                let mut after = *position;
                let reward = self
                    .lock_piece(position, piece, packed_move, &mut after)
                    .reward;
                if let Some(value) =
                    self.evaluate_position(&mut after, &mut surface_evaluator, moves.len())
                {
                    moves.push((packed_move, reward + value));
                    if moves.len().is_multiple_of(BATCH_SIZE) {
                        self.add_surface_values(&surface_evaluator, width, moves);
                    }
                }
            }
        }
        if !moves.len().is_multiple_of(BATCH_SIZE) {
            self.add_surface_values(&surface_evaluator, width, moves);
        }
        node_count
    }

    /// Runs `expand_portable`, compiled with AVX2 and the bit-counting instructions.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    fn expand_avx2(
        &mut self,
        position: &Position<N>,
        piece: u16,
        is_root: bool,
        moves: &mut Vec<(PackedMove, i32)>,
    ) -> u64 {
        self.expand_portable(position, piece, is_root, moves)
    }
}

impl<const N: usize> Model for LineClearModel<N> {
    type Position = Position<N>;
    type Piece = u16;
    const HORIZON: usize = 5;

    fn create_root(&mut self, request: &SearchRequest) -> Option<(Position<N>, usize)> {
        let observation = request.observation;
        let get_size = |grid: &Grid| (grid.width(), grid.height());
        let active_piece = self.convert_piece(observation.pieces.first()?)?;
        if get_size(&observation.grid) != get_size(&self.grid) || observation.grid.full_rows() != 0
        {
            return None;
        }
        self.set_params(request.params);
        let needs_spins = match request.goal {
            Some(goal) => matches!(goal, Goal::Spin(_)),
            None => self.builds_large_clears && !request.params.is_survival_mode,
        };
        let mut spin_pieces = self.kinds.iter().flat_map(|kind| &kind.spin_piece);
        self.field_constants.evaluates_tslots =
            needs_spins && spin_pieces.any(|spin_piece| spin_piece.is_t_shaped);
        self.active_piece = Some((active_piece, request.start_pose));
        self.is_hold_locked = !observation.can_hold;
        let (held_piece, consumed_count) = match &observation.held {
            _ if !self.has_hold => (None, 0),
            Some(held) => (Some(self.convert_piece(held)?), 0),
            None if observation.pieces.len() > 1 => (Some(active_piece), 1),
            None => (None, 0),
        };
        let saturate_to_u8 = |number: u32| number.min(255) as u8;
        let available_pieces = observation.pieces.iter().chain(&observation.held);
        let available_cells: u32 = available_pieces
            .map(|queued_piece| self.kinds[queued_piece.kind].cell_count)
            .sum();
        let goal_state = match request.goal {
            None => GoalState::NoGoal,
            Some(Goal::Lines(lines)) => GoalState::Lines(saturate_to_u8(lines)),
            Some(Goal::Spin(lines)) => GoalState::Spin(saturate_to_u8(lines)),
            Some(Goal::Empty) => {
                let filled_cells: u32 = observation
                    .grid
                    .rows()
                    .iter()
                    .map(|row| row.count_ones())
                    .sum();
                GoalState::PerfectClear(saturate_to_u8(
                    (filled_cells + available_cells) / observation.grid.width() as u32,
                ))
            }
        };
        let position = Position {
            stack: Stack::from_grid(&observation.grid),
            held_piece,
            combo_state: ComboState {
                combo: saturate_to_u8(observation.combo),
                back_to_back: observation.back_to_back,
            },
            incoming_garbage: saturate_to_u8(observation.incoming_garbage),
            garbage_height: 0,
            goal_state,
            remaining_cells: request.goal.map_or(0, |_| saturate_to_u8(available_cells)),
        };
        Some((position, consumed_count))
    }

    fn convert_piece(&self, queued_piece: &QueuedPiece) -> Option<u16> {
        u16::try_from(queued_piece.kind)
            .ok()
            .filter(|_| queued_piece.kind < self.kinds.len())
    }

    fn hash_position(&self, position: &Position<N>) -> u64 {
        let [held_low, held_high] = position.held_piece.unwrap_or(u16::MAX).to_le_bytes();
        let goal_state = match position.goal_state {
            GoalState::NoGoal => [0, 0],
            GoalState::PerfectClear(lines) => [1, lines],
            GoalState::Lines(lines) => [2, lines],
            GoalState::Spin(lines) => [3, lines],
            GoalState::Reached => [4, 0],
        };
        let packed_fields = u64::from_le_bytes([
            held_low,
            held_high,
            position.combo_state.combo,
            position.remaining_cells,
            position.incoming_garbage,
            position.garbage_height,
            goal_state[0] << 1 | u8::from(position.combo_state.back_to_back),
            goal_state[1],
        ]);
        hash_words(
            position
                .stack
                .columns()
                .iter()
                .copied()
                .chain([packed_fields]),
        )
    }

    fn expand(
        &mut self,
        position: &Position<N>,
        piece: u16,
        is_root: bool,
        moves: &mut Vec<(PackedMove, i32)>,
    ) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if crate::has_avx2_features() {
            #[expect(
                unsafe_code,
                reason = "a portable build must choose its instructions at run time"
            )]
            // SAFETY: `has_avx2_features` has confirmed that the processor supports the enabled target features.
            return unsafe { self.expand_avx2(position, piece, is_root, moves) };
        }
        self.expand_portable(position, piece, is_root, moves)
    }

    fn apply_move(
        &self,
        position: &Position<N>,
        piece: u16,
        packed_move: PackedMove,
    ) -> (Position<N>, i32) {
        if position.goal_state == GoalState::Reached {
            return (*position, 0);
        }
        let mut after = *position;
        let reward = self
            .lock_piece(position, piece, packed_move, &mut after)
            .reward;
        (after, reward)
    }

    fn predict_move(
        &self,
        position: &Position<N>,
        piece: u16,
        packed_move: PackedMove,
    ) -> Option<Prediction> {
        if position.goal_state == GoalState::Reached {
            return None;
        }
        let mut next_position = *position;
        let lock_result = self.lock_piece(position, piece, packed_move, &mut next_position);
        let kind = usize::from(Self::resolve_hold(position, piece, packed_move.variant).0);
        let mut resulting_stack = self.grid.clone();
        next_position.stack.write_to(&mut resulting_stack);
        // The last movement into the corners can turn a placement into a spin, or a mini spin into a full one.
        let spin_piece = self.kinds[kind].spin_piece.as_ref();
        let corner_spin = spin_piece.map_or(Spin::None, |spin_piece| {
            spin_piece.classify_spin(&position.stack, packed_move.pose())
        });
        let is_certain = corner_spin == lock_result.spin
            && lock_result.spin != Spin::Mini
            && !resulting_stack.is_empty();
        Some(Prediction {
            placement: PiecePlacement {
                kind,
                pose: packed_move.pose(),
                spin: lock_result.spin,
            },
            cycle_count: 0,
            resulting_stack,
            cleared_rows: lock_result.cleared_rows,
            chain_length: u32::from(lock_result.cleared_rows != 0),
            clear_reward: is_certain.then_some(lock_result.clear_reward),
        })
    }

    fn weights(&self) -> NamedWeights {
        self.configured_weights.to_named_weights()
    }
}
