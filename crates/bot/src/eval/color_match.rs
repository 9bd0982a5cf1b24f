//! A one-ply evaluator for colour-match games. It prefers a low stack in which equal colours are adjacent.
//!
//! It does not simulate clears; rollouts do that. The placements that connect the most tiles rank first, and those are
//! the ones that can clear.

use luamino_engine::{Cell, Engine, GREY_TILE, Rules};

use super::line_clear::FieldGeometry;
use super::weights::BLOCKED_SPAWN_COST;

/// The cost of each tile.
const TILE_COST: i32 = 100;
/// The cost of each row between the floor and a tile.
const ROW_COST: i32 = 9;
/// The bonus for two matching tiles that are adjacent, including diagonally if the rules clear diagonals.
const ADJACENCY_BONUS: i32 = 45;
/// The bonus for four matching tiles in a square.
const SQUARE_BONUS: i32 = 150;
const EMPTY: char = '\0';

/// The field's tiles in row-major order, with an empty border.
pub(crate) struct ColorBoard<'a> {
    rules: &'a Rules,
    geometry: &'a FieldGeometry,
    /// The tile that each cell counts as for matching.
    tiles: Vec<char>,
    stride: usize,
    has_diagonals: bool,
    pub cost: i32,
}

impl<'a> ColorBoard<'a> {
    pub(crate) fn from_engine(
        engine: &'a Engine,
        geometry: &'a FieldGeometry,
        has_diagonals: bool,
    ) -> Self {
        let field = engine.field();
        let stride = field.grid().width() as usize + 2;
        let tiles = vec![EMPTY; stride * (field.grid().height() as usize + 2)];
        let mut board = Self {
            rules: engine.rules(),
            geometry,
            tiles,
            stride,
            has_diagonals,
            cost: 0,
        };
        board.cost = field.cells().map(|cell| board.add_tile(cell)).sum();
        board
    }

    /// Returns the cost of the board with a piece's `cells` added, leaving the board unchanged. `cells` must be in
    /// reading order. If `fall_separately` is true, each cell is first moved down onto the stack.
    pub(crate) fn compute_cost_with(&mut self, cells: &mut [Cell], fall_separately: bool) -> i32 {
        let mut cost = self.cost;
        for cell in cells.iter_mut().rev() {
            while fall_separately
                && cell.y > 1
                && self.tiles[self.get_index(cell) - self.stride] == EMPTY
            {
                cell.y -= 1;
            }
            cost += self.add_tile(*cell);
        }
        for cell in cells {
            let index = self.get_index(cell);
            self.tiles[index] = EMPTY;
        }
        cost
    }

    fn get_index(&self, cell: &Cell) -> usize {
        cell.y as usize * self.stride + cell.x as usize
    }

    /// Adds the tile of `cell`, and returns the increase in cost.
    fn add_tile(&mut self, cell: Cell) -> i32 {
        let index = self.get_index(&cell);
        let stride = self.stride;
        let tile = self.rules.get_matching_tile(cell.tile);
        self.tiles[index] = tile;
        let offsets =
            &[1, stride, stride - 1, stride + 1][..if self.has_diagonals { 4 } else { 2 }];
        let neighbours = offsets
            .iter()
            .flat_map(|offset| [index - offset, index + offset]);
        let is_match = |other: usize| self.tiles[other] == tile && tile != GREY_TILE;
        let matching_neighbours = neighbours.filter(|neighbour| is_match(*neighbour));
        let blocks_spawn =
            self.geometry.spawn_cells.padded_columns[cell.x as usize] >> (cell.y - 1) & 1 == 1;
        let corners = [index - stride, index + stride]
            .into_iter()
            .flat_map(|row| [(row, row - 1, index - 1), (row, row + 1, index + 1)]);
        let squares = corners.filter(|(vertical, diagonal, horizontal)| {
            is_match(*vertical) && is_match(*diagonal) && is_match(*horizontal)
        });
        TILE_COST + ROW_COST * cell.y
            - ADJACENCY_BONUS * matching_neighbours.count() as i32
            - SQUARE_BONUS * squares.count() as i32
            + BLOCKED_SPAWN_COST * i32::from(blocks_spawn)
    }
}
