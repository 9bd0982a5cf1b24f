//! A one-ply evaluator for line-clear games.
//!
//! The cost of a stack is a sum over its columns, and each term depends only on the column and its two neighbours. A
//! placement that clears nothing is therefore evaluated from prefix and suffix sums and the few columns around it.

use std::ops::Range;

use luamino_engine::Rules;
use luamino_grid::Pose;

use super::weights::{
    BLOCKED_SPAWN_COST, BUILDING_WEIGHTS, GreedyWeights, MAX_HEIGHT_DIFFERENCE, SURVIVAL_WEIGHTS,
};
use crate::column_board::{ColumnBoard, MAX_PADDED_COLUMNS, PieceMask, WALL, get_column_height};
use crate::iterate_set_bits;

/// The number of rows below the spawn cells at which a column starts to incur the danger penalty.
const DANGER_MARGIN_ROWS: i32 = 6;
/// An approximate upper bound on the value that a placement which leaves a gap gains by smoothing the surface.
const MAX_SMOOTHING_GAIN: i32 = 100;
/// The table size for narrow fields, for which the evaluator is compiled separately.
const NARROW_PADDED_COLUMNS: usize = 14;

/// The dimensions of one ruleset's pieces and field that evaluation depends on.
pub(crate) struct FieldGeometry {
    piece_masks: Vec<[PieceMask; 4]>,
    /// Every cell that some piece occupies when it spawns.
    pub spawn_cells: ColumnBoard,
    /// The greatest stack height that reaches no spawn cell.
    pub safe_height: i32,
    /// The maximum number of rows that one piece can occupy.
    pub max_piece_height: u32,
}

impl FieldGeometry {
    pub(crate) fn from_rules(rules: &Rules) -> Self {
        let states = rules
            .pieces
            .iter()
            .map(|kind| [0, 1, 2, 3].map(|state| kind.masks.shape(state)));
        let piece_masks: Vec<_> = states
            .map(|shapes| shapes.map(PieceMask::from_shape))
            .collect();
        let mut spawn_cells = ColumnBoard::empty(rules.width as usize);
        let mut safe_height = rules.height;
        for kind in &rules.pieces {
            let pose = kind.entry_pose(rules, 0);
            let cells = kind
                .masks
                .shape(0)
                .cells()
                .map(|(x, y)| (pose.x + x, pose.y + y));
            for (x, y) in cells.filter(|(x, y)| (0..rules.width).contains(x) && (0..64).contains(y))
            {
                spawn_cells.padded_columns[x as usize + 1] |= 1 << y;
                safe_height = safe_height.min(y);
            }
        }
        let max_piece_height = piece_masks
            .iter()
            .flatten()
            .map(|mask| mask.height as u32)
            .max()
            .unwrap_or(1);
        Self {
            piece_masks,
            spawn_cells,
            safe_height,
            max_piece_height,
        }
    }

    #[inline]
    pub(crate) fn get_piece_mask(&self, kind: usize, pose: Pose) -> &PieceMask {
        &self.piece_masks[kind][usize::from(pose.rotation % 4)]
    }
}

/// Evaluates placements with one set of weights.
#[derive(Clone, Copy)]
pub(crate) struct RowEvaluator<'a> {
    geometry: &'a FieldGeometry,
    weights: &'a GreedyWeights,
    /// The index of the column that is kept open, which its neighbour treats as a wall. `MAX_PADDED_COLUMNS` means
    /// none.
    well_index: usize,
    /// Whether every placement is evaluated, rather than only those that may be the best.
    is_exhaustive: bool,
}

impl<'a> RowEvaluator<'a> {
    pub(crate) fn for_survival(geometry: &'a FieldGeometry) -> Self {
        Self {
            geometry,
            weights: &SURVIVAL_WEIGHTS,
            well_index: MAX_PADDED_COLUMNS,
            is_exhaustive: true,
        }
    }

    pub(crate) fn for_building(geometry: &'a FieldGeometry) -> Self {
        Self {
            geometry,
            weights: &BUILDING_WEIGHTS,
            well_index: geometry.spawn_cells.width,
            is_exhaustive: true,
        }
    }

    /// Returns an evaluator that skips a placement if the gap it leaves is enough to rank it well below the best.
    pub(crate) fn with_pruning(self) -> Self {
        Self {
            is_exhaustive: false,
            ..self
        }
    }

    /// Returns the value of the move itself (cleared lines and landing height), excluding the resulting stack.
    #[inline(always)]
    pub(crate) fn compute_reward(&self, kind: usize, pose: Pose, line_count: u32) -> i32 {
        let weights = self.weights;
        let mask = self.geometry.get_piece_mask(kind, pose);
        let is_largest_clear = line_count >= self.geometry.max_piece_height;
        weights.cleared_lines * line_count.min(64) as i32
            + if is_largest_clear {
                weights.largest_clear
            } else {
                0
            }
            - weights.landing_height * (2 * mask.lowest_row(pose) + mask.height)
    }

    #[inline(always)]
    pub(crate) fn compute_cost(&self, board: &ColumnBoard) -> i32 {
        self.compute_total_cost(self.compute_range_cost(board, 1..board.width + 1))
    }

    /// Calls `on_placement` with each of `placements` and its value. `board` is modified temporarily and then restored.
    #[inline]
    pub(crate) fn evaluate_placements(
        &self,
        board: &mut ColumnBoard,
        kind: usize,
        placements: &[Pose],
        on_placement: impl FnMut(Pose, i32),
    ) {
        #[cfg(target_arch = "x86_64")]
        if crate::has_avx2_features() {
            #[expect(
                unsafe_code,
                reason = "a portable build must choose its instructions at run time"
            )]
            // SAFETY: `has_avx2_features` has confirmed that the processor supports the enabled target features.
            return unsafe { self.rank_placements_avx2(board, kind, placements, on_placement) };
        }
        self.rank_placements_portable(board, kind, placements, on_placement);
    }

    /// Runs `rank_placements_portable`, compiled with AVX2 and the bit-counting instructions that dominate its run
    /// time.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    fn rank_placements_avx2(
        &self,
        board: &mut ColumnBoard,
        kind: usize,
        placements: &[Pose],
        on_placement: impl FnMut(Pose, i32),
    ) {
        self.rank_placements_portable(board, kind, placements, on_placement);
    }

    #[inline(always)]
    fn rank_placements_portable(
        &self,
        board: &mut ColumnBoard,
        kind: usize,
        placements: &[Pose],
        on_placement: impl FnMut(Pose, i32),
    ) {
        if board.width < NARROW_PADDED_COLUMNS - 1 {
            self.rank_placements_sized::<NARROW_PADDED_COLUMNS>(
                board,
                kind,
                placements,
                on_placement,
            );
        } else {
            self.rank_placements_sized::<MAX_PADDED_COLUMNS>(board, kind, placements, on_placement);
        }
    }

    /// Evaluates `placements` with tables of `N` entries. They are initialised for every piece, so a small `N` is
    /// faster.
    #[inline(always)]
    fn rank_placements_sized<const N: usize>(
        &self,
        board: &mut ColumnBoard,
        kind: usize,
        placements: &[Pose],
        mut on_placement: impl FnMut(Pose, i32),
    ) {
        let width = board.width;
        // `prefix_costs[i]` covers the columns before `i`, and `suffix_costs[i]` covers the columns from `i` on.
        let (mut prefix_costs, mut suffix_costs) = ([PartialCost::NONE; N], [PartialCost::NONE; N]);
        for column_index in 1..=width {
            suffix_costs[column_index] = self.compute_column_cost(board, column_index);
            prefix_costs[column_index + 1] =
                prefix_costs[column_index].combine(suffix_costs[column_index]);
        }
        for column_index in (1..width).rev() {
            suffix_costs[column_index] =
                suffix_costs[column_index].combine(suffix_costs[column_index + 1]);
        }
        let gap_cost =
            self.compute_total_cost(suffix_costs[1]) + self.weights.holes + self.weights.overhangs;
        let mut best_value = i32::MIN;
        for placements in placements.chunks(64) {
            let (mut gapless_set, mut gap_set) = (0, 0);
            for (index, &pose) in placements.iter().enumerate() {
                let mask = self.geometry.get_piece_mask(kind, pose);
                let covered_columns = mask.get_column_range(pose);
                let nearly_full = prefix_costs[covered_columns.start].full_rows
                    & suffix_costs[covered_columns.end].full_rows;
                let may_clear = nearly_full >> mask.lowest_row(pose) & !(WALL << mask.height) != 0;
                let is_prunable = !self.is_exhaustive & !may_clear & board.leaves_gap(mask, pose);
                gapless_set |= u64::from(!is_prunable) << index;
                gap_set |= u64::from(is_prunable) << index;
            }
            for (set, is_prunable) in [(gapless_set, false), (gap_set, true)] {
                for index in iterate_set_bits(set) {
                    let pose = placements[index];
                    let reward = self.compute_reward(kind, pose, 0);
                    if is_prunable && reward - gap_cost + MAX_SMOOTHING_GAIN < best_value {
                        continue;
                    }
                    let mask = self.geometry.get_piece_mask(kind, pose);
                    let covered_columns = mask.get_column_range(pose);
                    let affected_columns = (covered_columns.start - 1).max(1)
                        ..(covered_columns.end + 1).min(width + 1);
                    board.toggle_piece(mask, pose);
                    let partial_cost = prefix_costs[affected_columns.start]
                        .combine(suffix_costs[affected_columns.end])
                        .combine(self.compute_range_cost(board, affected_columns));
                    let value = match partial_cost.full_rows {
                        0 => reward - self.compute_total_cost(partial_cost),
                        full_rows => {
                            let mut cleared = board.clone();
                            cleared.remove_rows(full_rows);
                            self.compute_reward(kind, pose, full_rows.count_ones())
                                - self.compute_cost(&cleared)
                        }
                    };
                    board.toggle_piece(mask, pose);
                    best_value = best_value.max(value);
                    on_placement(pose, value);
                }
            }
        }
    }

    #[inline(always)]
    fn compute_total_cost(&self, partial_cost: PartialCost) -> i32 {
        partial_cost.cost + self.weights.rows_with_holes * count_cells(partial_cost.rows_with_holes)
    }

    #[inline(always)]
    fn compute_range_cost(&self, board: &ColumnBoard, column_range: Range<usize>) -> PartialCost {
        let mut partial_cost = PartialCost::NONE;
        for column_index in column_range {
            partial_cost = partial_cost.combine(self.compute_column_cost(board, column_index));
        }
        partial_cost
    }

    #[inline(always)]
    fn compute_column_cost(&self, board: &ColumnBoard, column_index: usize) -> PartialCost {
        let weights = self.weights;
        let column = board.padded_columns[column_index];
        let height = get_column_height(column);
        let (mut cost, mut rows_with_holes) = (0, 0);
        if column & column.wrapping_add(1) != 0 {
            rows_with_holes = !column & WALL >> column.leading_zeros();
            cost += weights.holes * count_cells(rows_with_holes)
                + weights.overhangs * count_cells(column >> 1 & !column);
        }
        let danger_height = (height - (self.geometry.safe_height - DANGER_MARGIN_ROWS)).max(0);
        let blocks_spawn = column & self.geometry.spawn_cells.padded_columns[column_index] != 0;
        cost += weights.danger_height_squared * danger_height * danger_height
            + BLOCKED_SPAWN_COST * i32::from(blocks_spawn);
        if column_index == self.well_index {
            return PartialCost {
                cost: cost + weights.well_cells * count_cells(column),
                rows_with_holes,
                full_rows: column,
            };
        }
        let left = board.padded_columns[column_index - 1];
        let right = if column_index + 1 == self.well_index {
            WALL
        } else {
            board.padded_columns[column_index + 1]
        };
        let well_depth = (get_column_height(left.min(right)) - height).max(0);
        cost += weights.cumulative_well_depth * (well_depth * (well_depth + 1) / 2)
            + weights.deep_wells * i32::from(well_depth > 1);
        cost += match right {
            WALL => -weights.edge_height * height,
            _ => {
                weights.bumpiness[(get_column_height(right) - height)
                    .abs()
                    .min(MAX_HEIGHT_DIFFERENCE) as usize]
                    + weights.row_transitions * count_cells(column ^ right)
            }
        };
        cost -= if column_index == 1 {
            weights.edge_height * height
        } else {
            0
        };
        PartialCost {
            cost,
            rows_with_holes,
            full_rows: column,
        }
    }
}

/// The contribution of a range of columns to the cost of a stack.
#[derive(Clone, Copy)]
struct PartialCost {
    cost: i32,
    rows_with_holes: u64,
    /// The rows that are filled in every column of the range.
    full_rows: u64,
}

impl PartialCost {
    const NONE: Self = Self {
        cost: 0,
        rows_with_holes: 0,
        full_rows: WALL,
    };

    #[inline(always)]
    fn combine(self, other: Self) -> Self {
        Self {
            cost: self.cost + other.cost,
            rows_with_holes: self.rows_with_holes | other.rows_with_holes,
            full_rows: self.full_rows & other.full_rows,
        }
    }
}

#[inline(always)]
fn count_cells(cells: u64) -> i32 {
    cells.count_ones() as i32
}

#[cfg(test)]
mod tests;
