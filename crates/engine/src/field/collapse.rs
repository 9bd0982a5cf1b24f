//! Line clear gravity: how the stack collapses into the space beneath it, and the groups in which it falls.
//!
//! A collapse first assigns each block its fall distance. The blocks then fall all at once or one row at a
//! time, and end in the same position either way.

use super::Field;
use super::block::{Block, Connections};
use crate::{Cell, Collapse, Rules};

/// The result of connected-component labelling: the group of each block, by its index in the field.
struct GroupLabels {
    group_by_block: Vec<usize>,
    group_count: usize,
}

impl Field {
    /// Returns each group of orthogonally adjacent cells that count as the same tile.
    pub fn find_groups(&self, rules: &Rules) -> Vec<Vec<Cell>> {
        let labels = self.label_groups(|from, _, to| {
            from.tile == to.tile
                || rules.get_matching_tile(from.tile) == rules.get_matching_tile(to.tile)
        });
        let mut groups = vec![Vec::new(); labels.group_count];
        for cell in self.cells() {
            groups[labels.group_by_block[self.coordinates_to_index(cell.x, cell.y)]].push(cell);
        }
        for cells in &mut groups {
            cells.sort_by_key(|cell| (-cell.y, cell.x));
        }
        groups
    }

    /// Collapses the stack immediately. In `Rows` mode, only the empty rows in the bit mask `rows` are removed.
    pub(crate) fn collapse(&mut self, rules: &Rules, mode: Collapse, rows: u64) {
        if mode == Collapse::Rows && !rules.has_fixed_tiles() {
            self.remove_empty_rows(rows & self.empty_rows());
        } else {
            self.plan_collapse(rules, mode, rows);
            self.advance_collapse(u8::MAX);
        }
    }

    /// Removes the rows in the bit mask `rows` (bit 0 is the bottom row). The rows above move down.
    pub(crate) fn remove_rows(&mut self, rules: &Rules, rows: u64) {
        let emptied_rows = self.emptied_rows;
        self.remove_cells(rows, &[], 0);
        self.emptied_rows = emptied_rows;
        self.collapse(rules, Collapse::Rows, rows);
    }

    /// Computes the fall distances of [`Self::collapse`], but moves nothing until [`Self::advance_collapse`].
    pub(crate) fn plan_collapse(&mut self, rules: &Rules, mode: Collapse, rows: u64) {
        let is_movable = |block: Block| !rules.is_fixed(block.tile);
        let labels = match mode {
            Collapse::None => return,
            Collapse::Rows => return self.plan_row_collapse(rules, rows & self.empty_rows()),
            Collapse::Cells => self.label_groups(|_, _, _| false),
            Collapse::Groups => self.label_groups(|from, _, to| is_movable(from) && is_movable(to)),
            Collapse::Pieces => {
                self.label_groups(|from, (dx, dy), _| from.connections.is_connected(dx, dy))
            }
        };
        self.plan_group_collapse(rules, &labels);
    }

    pub(crate) fn has_falling_blocks(&self) -> bool {
        self.blocks
            .iter()
            .flatten()
            .any(|block| block.remaining_fall > 0)
    }

    /// Moves each block down by its remaining fall distance, or by `max_rows` if that is less.
    pub(crate) fn advance_collapse(&mut self, max_rows: u8) {
        for index in 0..self.blocks.len() {
            let Some(mut block) = self.blocks[index].filter(|block| block.remaining_fall > 0)
            else {
                continue;
            };
            let (x, y) = self.index_to_coordinates(index);
            let requested_rows = i32::from(block.remaining_fall.min(max_rows));
            // A script may have filled cells below the block since the collapse was planned.
            let rows = (1..=requested_rows)
                .take_while(|rows| self.get(x, y - rows).is_none())
                .count() as u8;
            block.remaining_fall = if i32::from(rows) < requested_rows {
                0
            } else {
                block.remaining_fall - rows
            };
            self.set_block(x, y, None);
            self.set_block(x, y - i32::from(rows), Some(block));
        }
    }

    fn empty_rows(&self) -> u64 {
        let rows = self.grid.rows().iter().enumerate();
        rows.fold(0, |empty, (row, bits)| empty | u64::from(*bits == 0) << row)
    }

    /// Labels the connected components by flood fill. `are_connected` receives a block, the offset of a neighbour,
    /// and that neighbour.
    fn label_groups(
        &self,
        are_connected: impl Fn(Block, (i32, i32), Block) -> bool,
    ) -> GroupLabels {
        const UNLABELED: usize = usize::MAX;
        let mut labels = GroupLabels {
            group_by_block: vec![UNLABELED; self.blocks.len()],
            group_count: 0,
        };
        let mut frontier = Vec::new();
        for (start_index, block) in self.blocks.iter().enumerate() {
            let Some(block) = block.filter(|_| labels.group_by_block[start_index] == UNLABELED)
            else {
                continue;
            };
            labels.group_by_block[start_index] = labels.group_count;
            frontier.push((self.index_to_coordinates(start_index), block));
            while let Some(((x, y), from)) = frontier.pop() {
                for (dx, dy) in Connections::SIDES {
                    let Some(to) = self.get_block(x + dx, y + dy) else {
                        continue;
                    };
                    let label =
                        &mut labels.group_by_block[self.coordinates_to_index(x + dx, y + dy)];
                    if *label == UNLABELED && are_connected(from, (dx, dy), to) {
                        *label = labels.group_count;
                        frontier.push(((x + dx, y + dy), to));
                    }
                }
            }
            labels.group_count += 1;
        }
        labels
    }

    /// Makes each block fall by the number of `rows` between it and the nearest fixed tile below it, or the floor.
    fn plan_row_collapse(&mut self, rules: &Rules, rows: u64) {
        let mut removed_row_counts = vec![0; self.stride()];
        let mut fall_distances = Vec::with_capacity(self.blocks.len());
        for (index, block) in self.blocks.iter().enumerate() {
            let removed_below = &mut removed_row_counts[index % self.stride()];
            *removed_below += (rows >> (index / self.stride()) & 1) as u8;
            if block.is_some_and(|block| rules.is_fixed(block.tile)) {
                *removed_below = 0;
            }
            fall_distances.push(*removed_below);
        }
        self.set_fall_distances(|index| fall_distances[index]);
    }

    /// Makes each group fall by the minimum over its cells of the gap below the cell plus the fall distance of
    /// the block under that gap. Groups can interlock, so the computation iterates to a fixed point.
    fn plan_group_collapse(&mut self, rules: &Rules, labels: &GroupLabels) {
        let cells: Vec<Cell> = self.cells().collect();
        let get_group =
            |cell: &Cell| labels.group_by_block[self.coordinates_to_index(cell.x, cell.y)];
        let mut fall_distances = vec![self.grid.height(); labels.group_count];
        if rules.has_fixed_tiles() {
            for cell in cells.iter().filter(|cell| rules.is_fixed(cell.tile)) {
                fall_distances[get_group(cell)] = 0;
            }
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let mut landing_rows = [1; 64];
            for cell in &cells {
                let fall_distance = &mut fall_distances[get_group(cell)];
                let landing_row = &mut landing_rows[cell.x as usize - 1];
                changed |= cell.y - *landing_row < *fall_distance;
                *fall_distance = (*fall_distance).min(cell.y - *landing_row);
                *landing_row = cell.y - *fall_distance + 1;
            }
        }
        self.set_fall_distances(|index| fall_distances[labels.group_by_block[index]] as u8);
    }

    /// Stores each block's fall distance, and disconnects neighbours whose distances differ.
    fn set_fall_distances(&mut self, get_fall_distance: impl Fn(usize) -> u8) {
        for index in 0..self.blocks.len() {
            let Some(mut block) = self.blocks[index] else {
                continue;
            };
            block.remaining_fall = get_fall_distance(index);
            if block.connections != Connections::default() {
                let (x, y) = self.index_to_coordinates(index);
                let falls_same_distance = |x, y| {
                    self.get_block(x, y).is_some()
                        && get_fall_distance(self.coordinates_to_index(x, y))
                            == block.remaining_fall
                };
                block.connections = Connections::from_fn(|dx, dy| {
                    block.connections.is_connected(dx, dy) && falls_same_distance(x + dx, y + dy)
                });
            }
            self.blocks[index] = Some(block);
        }
    }
}
