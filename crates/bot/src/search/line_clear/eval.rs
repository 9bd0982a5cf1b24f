//! Evaluates the height and the T-slots of a line-clear stack. `eval_simd` evaluates the other features.

use super::stack::Stack;
use crate::column_board::get_column_height;
use crate::iterate_set_bits;
use crate::search::weights::RowWeights;

/// The value of each column in which the stack reaches a spawn cell.
const BLOCKED_SPAWN_VALUE: i32 = -5_000;
const MAX_TSLOTS: usize = 2;

/// The dimensions of one ruleset's pieces and field that evaluation depends on.
pub(super) struct FieldConstants<const N: usize> {
    /// Every cell that some piece occupies when it spawns, by padded column.
    pub spawn_cells: [u64; N],
    /// The greatest stack height that reaches no spawn cell.
    pub safe_height: i32,
    /// The maximum number of rows that one piece can occupy.
    pub max_piece_height: i32,
    pub evaluates_tslots: bool,
}

#[inline(always)]
fn count_cells(cells: u64) -> i32 {
    cells.count_ones() as i32
}

#[inline(always)]
fn square_if_positive(value: i32) -> i32 {
    value.max(0) * value.max(0)
}

/// Returns the ledges of `column`: the filled cells with exactly one empty cell between them and the next filled cell.
#[inline(always)]
fn find_ledges(column: u64) -> u64 {
    column & !(column >> 1) & column >> 2
}

/// Returns the filled cells of `column` that have two empty cells directly above them.
#[inline(always)]
fn find_open_tops(column: u64) -> u64 {
    column & !(column >> 1) & !(column >> 2)
}

/// Returns a bit mask of the columns that have a ledge. It is empty unless some ledge faces an open top across an empty
/// column, which is rare and can be tested without branches.
#[inline(always)]
fn find_overhang_columns<const N: usize>(stack: &Stack<N>) -> u64 {
    let mut slot_rows = 0;
    for center_index in 2..stack.width() {
        let [left, center, right] = [center_index - 1, center_index, center_index + 1]
            .map(|column_index| stack.padded_columns[column_index]);
        let pairs =
            find_ledges(left) & find_open_tops(right) | find_ledges(right) & find_open_tops(left);
        slot_rows |= pairs & !(center | center >> 1 | center >> 2);
    }
    let mut overhang_columns = 0;
    if slot_rows != 0 {
        for (x, column) in stack.columns().iter().enumerate() {
            overhang_columns |= if find_ledges(*column) == 0 { 0 } else { 1 << x };
        }
    }
    overhang_columns
}

/// Returns the padded column index and the row of a T-slot: a one-cell notch below a three-cell gap that has an
/// overhang at one end.
#[inline(always)]
fn find_tslot<const N: usize>(stack: &Stack<N>, overhang_columns: u64) -> Option<(usize, i32)> {
    let (padded_columns, width) = (&stack.padded_columns, stack.width());
    for overhang_index in iterate_set_bits(overhang_columns).map(|column| column + 1) {
        let ledges = find_ledges(padded_columns[overhang_index]);
        let sides = [
            (overhang_index + 1, overhang_index + 2),
            (overhang_index - 1, overhang_index.wrapping_sub(2)),
        ];
        for (center_index, open_side_index) in sides
            .into_iter()
            .filter(|(_, open_side_index)| (1..=width).contains(open_side_index))
        {
            let row = get_column_height(padded_columns[open_side_index]) - 1;
            if row >= 0 && ledges >> row & 1 == 1 && padded_columns[center_index] >> row == 0 {
                return Some((center_index, row));
            }
        }
    }
    None
}

impl<const N: usize> FieldConstants<N> {
    /// Returns the value of the height and the T-slots of `stack`, which is raised by `garbage_height` rows, and its
    /// original height without the garbage. The T-slots in `stack` are filled and their lines cleared.
    #[inline(always)]
    pub(super) fn evaluate_height_and_tslots(
        &self,
        weights: &RowWeights,
        stack: &mut Stack<N>,
        garbage_height: i32,
        holds_spin_piece: bool,
    ) -> (i32, i32) {
        let total_height = stack.height() + garbage_height;
        let mut value = weights.max_height * total_height
            + weights.height_upper_half * square_if_positive(total_height - self.safe_height / 2)
            + weights.height_upper_quarter
                * square_if_positive(total_height - self.safe_height * 3 / 4);
        if total_height > self.safe_height {
            for (column, spawn_cells) in stack.columns().iter().zip(&self.spawn_cells[1..]) {
                let column_height = get_column_height(*column) + garbage_height;
                value += BLOCKED_SPAWN_VALUE
                    * i32::from(
                        *spawn_cells != 0 && column_height > spawn_cells.trailing_zeros() as i32,
                    );
            }
        }
        // A T-slot is evaluated by the stack that would remain after it is used.
        for slot_index in 0..if self.evaluates_tslots { MAX_TSLOTS } else { 0 } {
            let Some((center_index, row)) = find_tslot(stack, find_overhang_columns(stack)) else {
                break;
            };
            stack.padded_columns[center_index - 1] |= 2 << row;
            stack.padded_columns[center_index] |= 3 << row;
            stack.padded_columns[center_index + 1] |= 2 << row;
            let full_rows = stack.full_rows();
            stack.remove_rows(full_rows);
            value += [
                weights.tslot_0_lines,
                weights.tslot_1_line,
                weights.tslot_2_lines,
            ][count_cells(full_rows).min(2) as usize];
            value += match slot_index {
                0 => weights.tslot_with_held_piece * i32::from(holds_spin_piece),
                _ => weights.additional_tslot,
            };
            if count_cells(full_rows) < 2 {
                break;
            }
        }
        (value, total_height - garbage_height)
    }
}
