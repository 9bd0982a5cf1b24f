//! Bit sets of piece positions on a field of any size, and a flood fill over them.

use super::rules::{Position, SearchRules};
use crate::{Grid, MAX_SIDE, Pose, low_bit_mask, set_bit_indices};

/// A set of positions: one word for each rotation state and row, in which bit `x` is column `x`.
#[derive(Clone, Debug)]
pub(super) struct PositionSet([[u64; MAX_SIDE as usize]; 4]);

impl PositionSet {
    pub(super) const EMPTY: Self = Self([[0; MAX_SIDE as usize]; 4]);

    /// Returns every position at which the piece fits on `grid`. Each of its cells excludes a shifted copy of the
    /// stack.
    pub(super) fn from_fitting_positions(rules: &SearchRules, grid: &Grid) -> Self {
        let mut valid_positions = Self::EMPTY;
        for (shape, rows) in rules.shapes.iter().zip(&mut valid_positions.0) {
            let columns = grid.width() - shape.width() + 1;
            let height = grid.height() - shape.height() + 1;
            if columns > 0 && height > 0 {
                let rows = &mut rows[..height as usize];
                rows.fill(low_bit_mask(columns));
                for (x, y) in shape.normalized_cells() {
                    for (row, filled) in rows
                        .iter_mut()
                        .zip(grid.stack_rows().iter().skip(y as usize))
                    {
                        *row &= !(filled >> x);
                    }
                }
            }
        }
        valid_positions
    }

    /// Returns row `y` of the state `rotation`, or 0 if it lies outside the field.
    #[inline]
    fn row(&self, rotation: usize, y: i32) -> u64 {
        self.0[rotation].get(y as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn contains(&self, position: Position) -> bool {
        self.row(position.rotation, position.y)
            .unbounded_shr(position.x as u32)
            & 1
            != 0
    }

    /// Adds `position`, which must be inside the field. Returns whether it was new.
    #[inline]
    pub(super) fn insert(&mut self, position: Position) -> bool {
        let row = &mut self.0[position.rotation][position.y as usize];
        let is_new = *row >> position.x & 1 == 0;
        *row |= 1 << position.x;
        is_new
    }

    /// Returns where a piece lands if it falls from `position` through this set.
    #[inline]
    pub(super) fn get_landing_position(&self, mut position: Position) -> Position {
        while self.contains(Position {
            y: position.y - 1,
            ..position
        }) {
            position.y -= 1;
        }
        position
    }

    /// Returns the subset that a piece moving one cell at a time can reach from `start`, which must be in this set.
    ///
    /// Each sweep goes from the top down, so it moves a piece all the way to the floor. Only the positions that
    /// are new to a row are rotated. Another sweep follows if there were any.
    pub(super) fn flood_fill(&self, rules: &SearchRules, start: Position, height: i32) -> Self {
        let mut reached = Self::EMPTY;
        let mut expanded = Self::EMPTY;
        reached.insert(start);
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for rotation in 0..4 {
                let mut above = 0;
                for y in (0..height as usize).rev() {
                    let valid_positions = self.0[rotation][y];
                    let mut row = reached.0[rotation][y] | above & valid_positions;
                    if row != expanded.0[rotation][y] {
                        row = spread_sideways(rules, row, valid_positions);
                        let new_positions = row & !expanded.0[rotation][y];
                        reached.0[rotation][y] = row;
                        expanded.0[rotation][y] = row;
                        self.rotate_row(rules, rotation, y as i32, new_positions, &mut reached);
                        is_growing = true;
                    }
                    above = row;
                }
            }
        }
        reached
    }

    /// Rotates all the positions in `row` at once. Each kick applies to those at which no earlier kick fits.
    fn rotate_row(&self, rules: &SearchRules, from: usize, y: i32, row: u64, reached: &mut Self) {
        for rotation_kicks in &rules.rotations {
            let to = rotation_kicks.target_state(from);
            let mut pending = row;
            for &(dx, dy) in &rotation_kicks.kicks[from] {
                let moved = shift_row(pending, dx) & self.row(to, y + dy);
                if moved != 0 {
                    reached.0[to][(y + dy) as usize] |= moved;
                    pending &= !shift_row(moved, -dx);
                    if pending == 0 {
                        break;
                    }
                }
            }
        }
    }

    /// Appends the positions with none of `valid_positions` directly below them to `placements`. Skips those that
    /// cover the same cells as an earlier rotation state.
    pub(super) fn list_resting(
        &self,
        rules: &SearchRules,
        valid_positions: &Self,
        height: i32,
        placements: &mut Vec<Pose>,
    ) {
        for rotation in 0..4 {
            for y in 0..height {
                let mut row = self.row(rotation, y) & !valid_positions.row(rotation, y - 1);
                if row != 0 {
                    for earlier in
                        (0..rotation).filter(|&other| rules.has_same_shape(other, rotation))
                    {
                        row &= !self.row(earlier, y);
                    }
                    placements.extend(set_bit_indices(row).map(|x| {
                        rules.to_pose(Position {
                            x: x as i32,
                            y,
                            rotation,
                        })
                    }));
                }
            }
        }
    }
}

/// Extends the positions in `row` sideways as far as `valid_positions` allows.
fn spread_sideways(rules: &SearchRules, mut row: u64, valid_positions: u64) -> u64 {
    let left = u32::from(rules.moves.left);
    let right = u32::from(rules.moves.right);
    loop {
        let wider = row | (row >> left | row << right) & valid_positions;
        if wider == row {
            return row;
        }
        row = wider;
    }
}

fn shift_row(row: u64, dx: i32) -> u64 {
    if dx < 0 {
        row.unbounded_shr(dx.unsigned_abs())
    } else {
        row.unbounded_shl(dx as u32)
    }
}
