//! Breadth-first search over positions. Unlike a flood fill, it stores parent links, and so can return paths.

use std::ops::Range;

use super::position_set::PositionSet;
use super::rules::{Position, SearchRules};
use crate::{Grid, Input};

/// A node of the search. It is compact, because a 64x64 field can have 16,384 of them.
#[derive(Clone, Copy, Debug)]
struct SearchNode {
    x: u8,
    y: u8,
    rotation: u8,
    /// The input that leads here from `parent`, or `None` at the root.
    input: Option<Input>,
    parent: u16,
}

/// A lazy breadth-first search: the positions found so far, nearest first. Nodes are expanded on demand.
#[derive(Clone, Debug)]
pub(super) struct PathSearch {
    pub valid_positions: PositionSet,
    /// The rows from which, and from one row above which, no movement can hit the stack or the ceiling.
    open_rows: Range<i32>,
    visited: PositionSet,
    nodes: Vec<SearchNode>,
    /// The number of nodes whose movements have been tried.
    expanded_count: usize,
}

impl PathSearch {
    /// Creates a search of `grid`, with the capacity to search any field of its size without allocating.
    pub(super) fn new(rules: &SearchRules, grid: &Grid) -> Self {
        Self {
            valid_positions: PositionSet::from_fitting_positions(rules, grid),
            open_rows: 0..0,
            visited: PositionSet::EMPTY,
            nodes: Vec::with_capacity(4 * (grid.width() * grid.height()) as usize),
            expanded_count: 0,
        }
    }

    /// Switches to `grid`, which must have the same size as the previous field.
    pub(super) fn set_grid(&mut self, rules: &SearchRules, grid: &Grid) {
        self.valid_positions = PositionSet::from_fitting_positions(rules, grid);
        let heights = rules
            .shapes
            .iter()
            .map(|shape| shape.top() - shape.bottom() + 1);
        let max_shape_height = heights.max().unwrap_or(0);
        self.open_rows = grid.stack_height() + rules.max_kick_rows
            ..grid.height() - rules.max_kick_rows - max_shape_height;
    }

    /// Restarts the search from `root`. The search stays empty if the piece does not fit there.
    pub(super) fn restart(&mut self, rules: &SearchRules, root: Position) {
        self.visited = PositionSet::EMPTY;
        self.nodes.clear();
        self.expanded_count = 0;
        if self.valid_positions.contains(root) {
            self.visit(rules, root, None);
        }
    }

    pub(super) fn root(&self) -> Option<Position> {
        (!self.nodes.is_empty()).then(|| self.get_position(0))
    }

    /// Expands the search until it has a node at `index`, in order of distance from the root. Returns its position.
    #[inline]
    pub(super) fn expand_until(&mut self, rules: &SearchRules, index: usize) -> Option<Position> {
        while index >= self.nodes.len() {
            if self.expanded_count == self.nodes.len() {
                return None;
            }
            self.expand(rules);
        }
        Some(self.get_position(index))
    }

    /// Returns the index of the nearest position that satisfies `predicate`, which also receives the valid positions.
    #[inline]
    pub(super) fn find(
        &mut self,
        rules: &SearchRules,
        mut predicate: impl FnMut(Position, &PositionSet) -> bool,
    ) -> Option<usize> {
        let mut index = 0;
        while !predicate(self.expand_until(rules, index)?, &self.valid_positions) {
            index += 1;
        }
        Some(index)
    }

    /// Replaces `path` with the inputs that lead from the root to the node at `index`.
    pub(super) fn trace_path(&self, index: usize, path: &mut Vec<Input>) {
        path.clear();
        let mut node = self.nodes[index];
        while let Some(input) = node.input {
            path.push(input);
            node = self.nodes[usize::from(node.parent)];
        }
        path.reverse();
    }

    #[inline]
    pub(super) fn get_position(&self, index: usize) -> Position {
        let node = self.nodes[index];
        Position {
            x: node.x.into(),
            y: node.y.into(),
            rotation: node.rotation.into(),
        }
    }

    /// Expands the next node. Among equally short paths, the order prefers those that rotate first and drop last.
    #[inline(never)]
    fn expand(&mut self, rules: &SearchRules) {
        let from = self.get_position(self.expanded_count);
        // In open rows, every movement that can follow a step down was already found by making it before that step.
        let only_moves_down = self.nodes[self.expanded_count].input == Some(Input::Down)
            && self.open_rows.contains(&from.y);
        for rotation_kicks in rules.rotations.iter().filter(|_| !only_moves_down) {
            if let Some(position) =
                rotation_kicks.apply(from, |position| self.valid_positions.contains(position))
            {
                self.visit(rules, position, Some(rotation_kicks.input));
            }
        }
        for (is_allowed, input, dx, dy) in [
            (
                rules.moves.left && !only_moves_down,
                Input::Left,
                -rules.stride,
                0,
            ),
            (
                rules.moves.right && !only_moves_down,
                Input::Right,
                rules.stride,
                0,
            ),
            (rules.moves.down, Input::Down, 0, -1),
        ] {
            let position = Position {
                x: from.x + dx,
                y: from.y + dy,
                ..from
            };
            if is_allowed && self.valid_positions.contains(position) {
                self.visit(rules, position, Some(input));
            }
        }
        self.expanded_count += 1;
    }

    #[inline]
    fn visit(&mut self, rules: &SearchRules, mut position: Position, input: Option<Input>) {
        if rules.moves.instant_gravity {
            position = self.valid_positions.get_landing_position(position);
        }
        if self.visited.insert(position) {
            self.nodes.push(SearchNode {
                x: position.x as u8,
                y: position.y as u8,
                rotation: position.rotation as u8,
                input,
                parent: self.expanded_count as u16,
            });
        }
    }
}
