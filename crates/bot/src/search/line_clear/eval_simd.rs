//! Evaluates the surface, holes and well of line-clear stacks, eight stacks at a time. Every operation is branch-free
//! and identical for each stack, so the compiler vectorises it.

use super::stack::Stack;
use crate::search::weights::RowWeights;

pub(super) const BATCH_SIZE: usize = 8;
/// The maximum number of rows that are evaluated. Lower rows of a taller stack are ignored.
const MAX_EVALUATED_ROWS: i32 = 30;
const WALL_HEIGHT: i32 = 64;
const MAX_COVER_DEPTH: i32 = 6;

/// One number for each stack in a batch.
type BatchValues = [i32; BATCH_SIZE];

/// A batch of stacks in structure-of-arrays layout.
pub(super) struct SurfaceEvaluator<const N: usize> {
    /// The columns of all the stacks, by padded column index.
    columns: [BatchValues; N],
}

#[inline(always)]
fn map_batch(compute_value: impl Fn(usize) -> i32) -> BatchValues {
    let mut values = [0; BATCH_SIZE];
    for (index, value) in values.iter_mut().enumerate() {
        *value = compute_value(index);
    }
    values
}

/// Returns the height of `column` from the exponent of a float, because AVX2 cannot count leading zeros. Clearing the
/// bit below the highest one prevents the conversion from rounding up.
#[inline(always)]
fn get_column_height(column: i32) -> i32 {
    let exponent = ((column & !(column >> 1)) as f32).to_bits() >> 23;
    (exponent as i32 - 126).max(0)
}

#[inline(always)]
fn count_cells(cells: i32) -> i32 {
    cells.count_ones() as i32
}

/// Returns a bit mask of the rows below `height`.
#[inline(always)]
fn get_mask_below(height: i32) -> i32 {
    (1 << height.clamp(0, MAX_EVALUATED_ROWS)) - 1
}

#[inline(always)]
fn select_or_zero(condition: bool, value: i32) -> i32 {
    if condition { value } else { 0 }
}

impl<const N: usize> SurfaceEvaluator<N> {
    pub(super) fn new() -> Self {
        Self {
            columns: [[0; BATCH_SIZE]; N],
        }
    }

    /// Stores `stack`, whose height is `height`, in the batch at `index` modulo the batch size.
    #[inline(always)]
    pub(super) fn set_stack(&mut self, index: usize, stack: &Stack<N>, height: i32) {
        let skipped_rows = (height - MAX_EVALUATED_ROWS).max(0);
        for (batch_column, column) in self.columns[1..].iter_mut().zip(stack.columns()) {
            batch_column[index % BATCH_SIZE] = (column >> skipped_rows) as i32;
        }
    }

    /// Returns the value of each stack. `max_piece_height` is the maximum number of rows that one piece can occupy.
    #[inline(always)]
    pub(super) fn evaluate_batch(
        &self,
        weights: &RowWeights,
        width: usize,
        max_piece_height: i32,
    ) -> BatchValues {
        let columns = &self.columns;
        let mut heights = [[WALL_HEIGHT; BATCH_SIZE]; N];
        let [
            mut max_height,
            mut height_sum,
            mut filled_count,
            mut row_transitions,
        ] = [[0; BATCH_SIZE]; 4];
        let mut lowest_column_key = [i32::MAX; BATCH_SIZE];
        for column_index in 1..width + 1 {
            let height = map_batch(|i| get_column_height(columns[column_index][i]));
            heights[column_index] = height;
            max_height = map_batch(|i| max_height[i].max(height[i]));
            height_sum = map_batch(|i| height_sum[i] + height[i]);
            filled_count = map_batch(|i| filled_count[i] + count_cells(columns[column_index][i]));
            // The key orders by height, and a tie goes to the rightmost column.
            lowest_column_key = map_batch(|i| {
                lowest_column_key[i].min(height[i] << 8 | (255 - column_index as i32))
            });
        }
        for column_index in 1..width {
            row_transitions = map_batch(|i| {
                row_transitions[i]
                    + count_cells(columns[column_index][i] ^ columns[column_index + 1][i])
            });
        }
        row_transitions = map_batch(|i| {
            row_transitions[i] + 2 * max_height[i]
                - count_cells(columns[1][i])
                - count_cells(columns[width][i])
        });
        let (well_index, well_floor) = (
            map_batch(|i| 255 - (lowest_column_key[i] & 255)),
            map_batch(|i| lowest_column_key[i] >> 8),
        );

        let [
            mut rows_with_holes,
            mut open_holes,
            mut cell_coveredness,
            mut well_rim,
            mut incomplete_rows,
        ] = [[0; BATCH_SIZE]; 5];
        // The surface is evaluated as if the well were filled.
        let mut surface = heights;
        for column_index in 1..width + 1 {
            let (column, height) = (columns[column_index], heights[column_index]);
            let neighbour_height =
                map_batch(|i| heights[column_index - 1][i].min(heights[column_index + 1][i]));
            let holes = map_batch(|i| !column[i] & get_mask_below(height[i]));
            rows_with_holes = map_batch(|i| rows_with_holes[i] | holes[i]);
            open_holes = map_batch(|i| {
                open_holes[i] + count_cells(holes[i] & !get_mask_below(neighbour_height[i]))
            });
            let cover_depth =
                map_batch(|i| (height[i] - get_column_height(holes[i])).min(MAX_COVER_DEPTH));
            cell_coveredness =
                map_batch(|i| cell_coveredness[i] + select_or_zero(holes[i] != 0, cover_depth[i]));
            let is_well = |i: usize| well_index[i] == column_index as i32;
            well_rim = map_batch(|i| well_rim[i] | select_or_zero(is_well(i), neighbour_height[i]));
            incomplete_rows =
                map_batch(|i| incomplete_rows[i] | select_or_zero(!is_well(i), !column[i]));
            surface[column_index] =
                map_batch(|i| height[i].max(select_or_zero(is_well(i), neighbour_height[i])));
        }

        let [
            mut bumpiness_value,
            mut bumpiness_excess,
            mut pit_depth_squared,
        ] = [[0; BATCH_SIZE]; 3];
        for column_index in 1..width + 1 {
            let neighbour_height =
                map_batch(|i| surface[column_index - 1][i].min(surface[column_index + 1][i]));
            pit_depth_squared = map_batch(|i| {
                pit_depth_squared[i]
                    + (neighbour_height[i] - surface[column_index][i])
                        .max(0)
                        .pow(2)
            });
        }
        for column_index in 1..width {
            let height_difference =
                map_batch(|i| (surface[column_index][i] - surface[column_index + 1][i]).abs());
            let small_step_value = map_batch(|i| {
                select_or_zero(height_difference[i] == 1, weights.bumpiness_1)
                    + select_or_zero(height_difference[i] == 2, weights.bumpiness_2)
            });
            bumpiness_value = map_batch(|i| {
                bumpiness_value[i]
                    + small_step_value[i]
                    + select_or_zero(height_difference[i] > 2, weights.bumpiness_3)
            });
            bumpiness_excess =
                map_batch(|i| bumpiness_excess[i] + (height_difference[i] - 3).max(0));
        }

        map_batch(
            #[inline(always)]
            |i| {
                // Count the consecutive rows above the well's floor that are complete except for the well.
                let incomplete_rows = incomplete_rows[i] >> (well_floor[i] & 31);
                let ready_rows = count_cells(!incomplete_rows & incomplete_rows.wrapping_sub(1))
                    .min(max_piece_height);
                let wall_distance = (well_index[i] - 1).min(width as i32 - well_index[i]);
                let well_position_value =
                    select_or_zero(wall_distance == 1, weights.well_distance_1)
                        + select_or_zero(wall_distance == 2, weights.well_distance_2)
                        + select_or_zero(wall_distance == 3, weights.well_distance_3)
                        + select_or_zero(wall_distance > 3, weights.well_distance_4);
                weights.height_sum * height_sum[i]
                    + weights.row_transitions * row_transitions[i]
                    + weights.holes * (height_sum[i] - filled_count[i])
                    + weights.rows_with_holes * count_cells(rows_with_holes[i])
                    + weights.open_holes * open_holes[i]
                    + weights.cell_coveredness * cell_coveredness[i]
                    + weights.well_ready_rows * ready_rows
                    + weights.well_depth * (well_rim[i] - well_floor[i])
                    + select_or_zero(ready_rows > 0, well_position_value)
                    + weights.pit_depth_squared * pit_depth_squared[i]
                    + weights.bumpiness_excess * bumpiness_excess[i]
                    + bumpiness_value[i]
            },
        )
    }
}
