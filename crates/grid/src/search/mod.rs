//! Move generation: reachable placements, and the inputs that lead to them.
//!
//! Three algorithms give the same placements, and each search uses the fastest that applies: `packed` for a low
//! stack on a narrow field, the flood fill of `position_set` for any other piece that moves one cell at a time,
//! and `bfs`, which also finds paths, for the rest.

mod bfs;
mod packed;
mod perft;
mod position_set;
mod rules;
#[cfg(test)]
mod tests;

pub use perft::perft;

use crate::{Grid, Input, MAX_SIDE, Moves, Piece, Pose};
use bfs::PathSearch;
use packed::PackedSearch;
use position_set::PositionSet;
use rules::{Position, SearchRules};

/// Finds the reachable placements of one piece, and the inputs that lead to them.
///
/// Reuse one searcher for each piece. It builds its tables and buffers the first time that it is given a field
/// of some size, and allocates nothing more until the size changes.
///
/// ```
/// # use luamino_grid::{Grid, Input, Moves, Piece, Pose, Searcher, Shape};
/// let square = Shape::new([(0, 0), (1, 0), (0, 1), (1, 1)])?;
/// let mut searcher = Searcher::new(&Piece::new([square; 4]), Moves::default());
/// let mut grid = Grid::new(4, 8)?;
/// grid.set(0, 2, true); // a ledge to tuck under
///
/// let start = Pose { x: 1, y: 1, rotation: 0 };
/// let tucked = Pose { x: 0, y: 0, rotation: 0 };
/// assert!(searcher.placements(&grid, start).contains(&tucked));
/// assert_eq!(searcher.path(&grid, start, tucked), Some(&[Input::Down, Input::Left][..]));
/// # Ok::<(), luamino_grid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Searcher {
    rules: SearchRules,
    tables: Option<Box<SearchTables>>,
}

/// The tables and buffers that depend on the size of the field.
#[derive(Clone, Debug)]
struct SearchTables {
    size: (i32, i32),
    packed: Option<PackedSearch>,
    /// The search of the caller's field.
    path_search: PathSearch,
    /// The search of an empty field, which is reused while the start position stays the same.
    empty_field_search: PathSearch,
    /// For each column and rotation state requested so far, the first node of `empty_field_search` that has them.
    cached_paths: Vec<[Option<CachedPath>; 4]>,
    placements: Vec<Pose>,
    path: Vec<Input>,
}

#[derive(Clone, Copy, Debug)]
struct CachedPath {
    /// The index of the node in the search, or `None` if the target is unreachable.
    index: Option<usize>,
    /// The lowest row that the search had visited when it found the node.
    lowest_row: i32,
}

impl Searcher {
    /// Creates a searcher for `piece` that uses only `moves`.
    pub fn new(piece: &Piece, moves: Moves) -> Self {
        Self {
            rules: SearchRules::new(piece, moves),
            tables: None,
        }
    }

    /// Creates a searcher in which each shift moves `piece` by `stride` columns, clamped to 1..=64.
    ///
    /// The piece must fit only at the destination of a shift, not in the columns between.
    pub fn with_stride(piece: &Piece, moves: Moves, stride: i32) -> Self {
        let mut searcher = Self::new(piece, moves);
        searcher.rules.stride = stride.clamp(1, MAX_SIDE);
        searcher
    }

    /// Returns every resting pose that the piece can reach from `start`, or none if it does not fit at `start`.
    ///
    /// Each set of cells appears once, in one of the rotation states that can reach it. The
    /// result and its order depend only on the arguments, on every machine.
    pub fn placements(&mut self, grid: &Grid, start: Pose) -> &[Pose] {
        let (rules, tables) = self.prepare_tables(grid);
        let start = rules.to_position(start);
        let placements = &mut tables.placements;
        placements.clear();
        if let Some(packed) = &mut tables.packed
            && packed.list_placements(grid, start, placements)
        {
            return placements;
        }
        let path_search = &mut tables.path_search;
        path_search.set_grid(rules, grid);
        let mut reached = PositionSet::EMPTY;
        if !rules.moves_cell_by_cell() {
            path_search.restart(rules, start);
            path_search.find(rules, |position, valid_positions| {
                reached.insert(valid_positions.get_landing_position(position));
                false
            });
        } else if path_search.valid_positions.contains(start) {
            reached = path_search
                .valid_positions
                .flood_fill(rules, start, grid.height());
        }
        reached.list_resting(
            rules,
            &path_search.valid_positions,
            grid.height(),
            placements,
        );
        placements
    }

    /// Returns a shortest input sequence from `start` after which a hard drop leaves the piece on `target`'s cells.
    ///
    /// The hard drop is not included. Returns `None` if `target` is not a reachable placement.
    pub fn path(&mut self, grid: &Grid, start: Pose, target: Pose) -> Option<&[Input]> {
        let (rules, tables) = self.prepare_tables(grid);
        let start = rules.to_position(start);
        let target = rules.to_position(target);
        if !tables.find_cached_path(rules, grid, start, target) {
            let index = tables.find_nearest(rules, grid, start, |position, valid_positions| {
                position.x == target.x
                    && rules
                        .covers_same_cells(valid_positions.get_landing_position(position), target)
            })?;
            tables.path_search.trace_path(index, &mut tables.path);
        }
        Some(&tables.path)
    }

    /// Returns a shortest input sequence from `start` whose last input rotates the piece onto `target`'s cells.
    ///
    /// Returns `None` if no rotation ends there, or if the piece could still fall from there.
    pub fn spin_path(&mut self, grid: &Grid, start: Pose, target: Pose) -> Option<&[Input]> {
        let (rules, tables) = self.prepare_tables(grid);
        let start = rules.to_position(start);
        let target = rules.to_position(target);
        let mut last_rotation = None;
        let index = tables.find_nearest(rules, grid, start, |from, valid_positions| {
            last_rotation = rules.rotations.iter().find(|rotation_kicks| {
                rules.has_same_shape(rotation_kicks.target_state(from.rotation), target.rotation)
                    && rotation_kicks
                        .apply(from, |position| valid_positions.contains(position))
                        .is_some_and(|position| {
                            rules.covers_same_cells(position, target)
                                && valid_positions.get_landing_position(position) == position
                        })
            });
            last_rotation.is_some()
        })?;
        tables.path_search.trace_path(index, &mut tables.path);
        tables.path.push(last_rotation?.input);
        Some(&tables.path)
    }

    #[inline]
    fn prepare_tables(&mut self, grid: &Grid) -> (&SearchRules, &mut SearchTables) {
        self.tables
            .take_if(|tables| tables.size != (grid.width(), grid.height()));
        let tables = self
            .tables
            .get_or_insert_with(|| SearchTables::new(&self.rules, grid));
        (&self.rules, tables)
    }
}

impl SearchTables {
    #[cold]
    fn new(rules: &SearchRules, grid: &Grid) -> Box<Self> {
        let mut empty_grid = grid.clone();
        empty_grid.remove_rows(u64::MAX);
        let position_count = 4 * (grid.width() * grid.height()) as usize;
        Box::new(Self {
            size: (grid.width(), grid.height()),
            packed: PackedSearch::new(rules, grid.width(), grid.height()),
            path_search: PathSearch::new(rules, grid),
            empty_field_search: PathSearch::new(rules, &empty_grid),
            cached_paths: vec![[None; 4]; grid.width() as usize],
            placements: Vec::with_capacity(position_count),
            path: Vec::with_capacity(position_count),
        })
    }

    /// Returns the index in `path_search` of the position nearest to `start` that satisfies `predicate`.
    fn find_nearest(
        &mut self,
        rules: &SearchRules,
        grid: &Grid,
        start: Position,
        predicate: impl FnMut(Position, &PositionSet) -> bool,
    ) -> Option<usize> {
        self.path_search.set_grid(rules, grid);
        self.path_search.restart(rules, start);
        self.path_search.find(rules, predicate)
    }

    /// Tries to reuse a path from the search of an empty field. Returns whether `path` now leads to `target`.
    ///
    /// Until a search first goes below the top of the stack, it is identical to the search of an empty field.
    /// So a path found by then is a shortest path, and needs no new search.
    fn find_cached_path(
        &mut self,
        rules: &SearchRules,
        grid: &Grid,
        start: Position,
        target: Position,
    ) -> bool {
        if rules.moves.instant_gravity {
            return false;
        }
        let empty_search = &mut self.empty_field_search;
        if empty_search.root() != Some(start) {
            empty_search.restart(rules, start);
            self.cached_paths.fill([None; 4]);
        }
        let Some(column_paths) = self.cached_paths.get_mut(target.x as usize) else {
            return false;
        };
        let cached_path = *column_paths[target.rotation].get_or_insert_with(|| {
            let mut lowest_row = start.y;
            let index = empty_search.find(rules, |position, _| {
                lowest_row = lowest_row.min(position.y);
                position.x == target.x && rules.has_same_shape(position.rotation, target.rotation)
            });
            CachedPath { index, lowest_row }
        });
        let Some(index) = cached_path
            .index
            .filter(|_| cached_path.lowest_row >= grid.stack_height())
        else {
            return false;
        };
        empty_search.trace_path(index, &mut self.path);
        let position = empty_search.get_position(index);
        let Pose { x, y, .. } = rules.to_pose(position);
        position.y - grid.drop_distance(&rules.shapes[position.rotation], x, y) == target.y
    }
}
