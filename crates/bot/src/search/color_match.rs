//! The search model for colour-match games, in which matching tiles clear and the rest fall, possibly causing chains.

mod bitplanes;
mod chain;
mod eval;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use luamino_engine::{Collapse, QueuedPiece, Rules};
use luamino_grid::{Grid, Pose};
use luamino_script::RewardTable;

use super::driver::{Search, SearchDriver};
use super::model::{
    Model, PackedMove, PiecePlacement, Prediction, SearchRequest, Spin, hash_words,
};
use super::weights::{NamedWeights, TileWeights};
use bitplanes::{ColorBitboards, GREY, MAX_HEIGHT, MAX_WIDTH, MatchRule, get_cell_mask};
use chain::{ChainResult, ChainSimulator};
use eval::{SpawnCell, evaluate_position};

/// The maximum number of cells in a piece.
const MAX_CELLS: usize = 4;

/// The rules that a colour-match model is built from.
pub(crate) struct ColorMatchConfig<'a> {
    pub rules: &'a Arc<Rules>,
    /// `None` if connected groups clear. If straight runs clear, it holds whether they may be diagonal.
    pub diagonals: Option<bool>,
    pub rewards: &'a RewardTable,
    /// The number of incoming garbage cells that one unit of reward cancels.
    pub cells_cancelled_per_reward: f64,
    pub can_cycle: bool,
    /// Whether the node budget is large enough to build long chains.
    pub may_build_chains: bool,
    pub weights: &'a [(String, i32)],
}

/// Creates a search for `config`. Returns `None` if the field, colours, pieces or gravity exceed the model's limits.
pub(crate) fn create_color_match_search(config: &ColorMatchConfig) -> Option<Box<dyn Search>> {
    Some(Box::new(SearchDriver::new(ColorMatchModel::new(config)?)))
}

#[derive(Clone, Copy, PartialEq)]
struct Piece {
    kind: usize,
    /// The colour of each tile, in the reading order of rotation state 0.
    colors: [u8; MAX_CELLS],
}

struct PieceData {
    spawn_pose: Pose,
    /// The cells of each rotation state, from the bottom up, as column, row and index into the piece's colours.
    rotation_states: [Vec<(i32, i32, usize)>; 4],
}

#[derive(Clone, Copy)]
struct Position {
    bitboards: ColorBitboards,
    incoming_garbage: u16,
}

struct ColorMatchModel {
    rules: Arc<Rules>,
    kinds: Vec<PieceData>,
    /// The tile of each colour, starting at colour 1.
    palette: Vec<char>,
    chain_simulator: ChainSimulator,
    /// Whether the tiles of a piece stay connected until one of them is cleared.
    stays_joined: bool,
    /// The number of rows that are modelled. The field may have more.
    height: i32,
    cells_cancelled_per_reward: f64,
    can_cycle: bool,
    /// The cells that pieces occupy when they spawn.
    spawn_cells: u128,
    spawn_cell: SpawnCell,
    builds_chains: bool,
    configured_weights: TileWeights,
    /// The weights in use: `configured_weights`, or the survival weights in survival mode.
    weights: TileWeights,
    garbage_cap: u16,
    can_rotate: bool,
    start_pose: Option<Pose>,
}

impl ColorMatchModel {
    fn new(config: &ColorMatchConfig) -> Option<Self> {
        let rules = config.rules;
        let is_color = |tile: &char| {
            *tile != luamino_engine::GREY_TILE && rules.get_matching_tile(*tile) == *tile
        };
        let palette = Vec::from_iter(rules.tiles.keys().copied().filter(is_color));
        let stays_joined = rules.settings.collapse == Collapse::Pieces;
        let max_cells = if stays_joined { 2 } else { MAX_CELLS };
        let is_small = |kind: &luamino_engine::PieceKind| {
            (0..4).all(|state| kind.cell_count(state) == kind.cell_count(0))
                && kind.cell_count(0) <= max_cells
        };
        let is_supported = rules.width <= MAX_WIDTH
            && rules.height <= MAX_HEIGHT
            && palette.len() < usize::from(GREY)
            && (stays_joined || rules.settings.collapse == Collapse::Cells)
            && rules.pieces.iter().all(is_small);
        if !is_supported {
            return None;
        }
        let kinds = Vec::from_iter(rules.pieces.iter().enumerate().map(|(index, kind)| {
            // Numbering the tiles shows where each one moves when the piece rotates.
            let numbered = QueuedPiece {
                kind: index,
                tiles: Some((0..MAX_CELLS as u8).map(char::from).collect()),
            };
            let cells = |rotation| {
                let cells = numbered.cells(
                    rules,
                    Pose {
                        x: 0,
                        y: 0,
                        rotation,
                    },
                );
                let mut cells =
                    Vec::from_iter(cells.map(|cell| (cell.x - 1, cell.y - 1, cell.tile as usize)));
                cells.reverse();
                cells
            };
            PieceData {
                spawn_pose: kind.entry_pose(rules, 0),
                rotation_states: [0, 1, 2, 3].map(cells),
            }
        }));
        let spawn_cells = kinds.iter().flat_map(|kind| {
            let cells = kind.rotation_states[0].iter();
            cells.map(|(x, y, _)| (kind.spawn_pose.x + x, kind.spawn_pose.y + y))
        });
        let is_inside =
            |(x, y): &(i32, i32)| (0..rules.width).contains(x) && (0..MAX_HEIGHT).contains(y);
        let chain_step_rewards = &config.rewards.chain_steps;
        let builds_chains = config.may_build_chains
            && config.diagonals.is_none()
            && chain_step_rewards.last() > chain_step_rewards.first();
        let (column, row) = spawn_cells.clone().min_by_key(|(x, y)| (*y, *x))?;
        let weights = TileWeights::new(builds_chains, config.weights);
        Some(Self {
            spawn_cell: SpawnCell {
                column: column.clamp(0, rules.width - 1) as usize,
                row: row.min(MAX_HEIGHT),
            },
            spawn_cells: spawn_cells
                .filter(is_inside)
                .fold(0, |all, (x, y)| all | get_cell_mask(x, y)),
            rules: rules.clone(),
            kinds,
            palette,
            chain_simulator: ChainSimulator {
                match_rule: config
                    .diagonals
                    .map_or(MatchRule::Groups, |diagonals| MatchRule::Runs { diagonals }),
                min_match_size: 0,
                step_rewards: chain_step_rewards.clone(),
            },
            stays_joined,
            height: rules.total_height().min(MAX_HEIGHT),
            cells_cancelled_per_reward: config.cells_cancelled_per_reward,
            can_cycle: config.can_cycle,
            builds_chains,
            configured_weights: weights,
            weights,
            garbage_cap: 0,
            can_rotate: false,
            start_pose: None,
        })
    }

    fn get_color(&self, tile: char) -> u8 {
        let tile = self.rules.get_matching_tile(tile);
        let palette_index = self.palette.iter().position(|existing| *existing == tile);
        palette_index.map_or(GREY, |palette_index| palette_index as u8 + 1)
    }

    /// Returns the column, row and colour of each cell of `piece` in `rotation`, after `cycle_count` cycles.
    #[inline(always)]
    fn get_colored_cells(
        &self,
        piece: Piece,
        rotation: u8,
        cycle_count: u8,
    ) -> impl Iterator<Item = (i32, i32, u8)> + Clone {
        let cells = &self.kinds[piece.kind].rotation_states[usize::from(rotation % 4)];
        let cycle_offset = cells.len() - usize::from(cycle_count);
        let color =
            move |tile_index: usize| piece.colors[(tile_index + cycle_offset) % cells.len()];
        cells
            .iter()
            .map(move |&(x, y, tile_index)| (x, y, color(tile_index)))
    }

    /// Returns the position after locking `piece` and resolving any chain, and the result of that chain.
    #[inline(always)]
    fn lock_piece(
        &self,
        before: &Position,
        piece: Piece,
        packed_move: PackedMove,
    ) -> (Position, ChainResult) {
        let (mut position, pose) = (*before, packed_move.pose());
        let mut heights = position.bitboards.compute_heights();
        let mut added = 0;
        for (x, y, color) in self.get_colored_cells(piece, pose.rotation, packed_move.variant) {
            let height = &mut heights[(pose.x + x) as usize];
            let cell_mask = get_cell_mask(
                pose.x + x,
                if self.stays_joined {
                    pose.y + y
                } else {
                    *height
                },
            );
            position.bitboards.add_cells(cell_mask, color);
            added |= cell_mask;
            *height += 1;
        }
        if self.stays_joined {
            position.bitboards.joined |= added & added >> 16;
        }
        let matched = self.chain_simulator.find_matches(&position.bitboards);
        let chain = self
            .chain_simulator
            .resolve_chain(&mut position.bitboards, matched);
        (position, chain)
    }

    /// Cancels incoming garbage if `chain` cleared anything, and otherwise drops the garbage on `position`. Returns the
    /// evaluator's reward for the move.
    #[inline(always)]
    fn apply_garbage(&self, position: &mut Position, chain: ChainResult) -> i32 {
        let weights = &self.weights;
        if chain.length > 0 {
            let cancelled = position
                .incoming_garbage
                .min((chain.clear_reward * self.cells_cancelled_per_reward) as u16);
            position.incoming_garbage -= cancelled;
            return weights.chain_length * chain.length
                + weights.chain_length_squared * chain.length * chain.length
                + weights.cleared_tiles * chain.tile_count
                + weights.cancelled_garbage * i32::from(cancelled);
        }
        let arriving_cells = position.incoming_garbage.min(self.garbage_cap);
        position.incoming_garbage -= arriving_cells;
        // The columns of a partial row are unpredictable, so round to whole rows.
        let rows = (i32::from(arriving_cells) + self.rules.width / 2) / self.rules.width;
        if rows > 0 {
            let heights = position.bitboards.compute_heights();
            for (x, height) in (0..self.rules.width).zip(heights) {
                let rows = height..(height + rows).min(self.height);
                position
                    .bitboards
                    .add_cells(rows.fold(0, |cells, y| cells | get_cell_mask(x, y)), GREY);
            }
        }
        weights.received_garbage * i32::from(arriving_cells)
    }

    /// Returns each distinct orientation of `piece`, as a rotation state and a cycle count.
    fn list_orientations(&self, piece: Piece, start_pose: Pose) -> Vec<(u8, u8)> {
        let size = self.kinds[piece.kind].rotation_states[0].len() as u8;
        let normalize_cells = |(rotation, cycle_count): (u8, u8)| {
            let cells = self.get_colored_cells(piece, rotation, cycle_count);
            let (left, bottom, _) = cells.clone().next().unwrap_or_default();
            cells.map(move |(x, y, color)| (x - left, y - bottom, color))
        };
        let mut orientations = Vec::new();
        for quarter_turns in 0..if self.can_rotate { 4 } else { 1 } {
            // Tiles are cycled in reading order, which the model knows only for rotation state 0.
            for cycle_count in 0..if self.can_cycle && start_pose.rotation == 0 {
                size
            } else {
                1
            } {
                let orientation = ((start_pose.rotation + quarter_turns) % 4, cycle_count);
                if !orientations
                    .iter()
                    .any(|existing| normalize_cells(*existing).eq(normalize_cells(orientation)))
                {
                    orientations.push(orientation);
                }
            }
        }
        orientations
    }

    #[inline(always)]
    fn expand_portable(
        &self,
        position: &Position,
        piece: Piece,
        is_root: bool,
        moves: &mut Vec<(PackedMove, i32)>,
    ) -> u64 {
        let kind = &self.kinds[piece.kind];
        let start_pose = self
            .start_pose
            .filter(|_| is_root)
            .unwrap_or(kind.spawn_pose);
        let (heights, width) = (
            position.bitboards.compute_heights(),
            self.rules.width as usize,
        );
        let mut node_count = 1;
        for (rotation, cycle_count) in self.list_orientations(piece, start_pose) {
            let cells = &kind.rotation_states[usize::from(rotation)];
            // Returns the landing pose and the top row at `x`, if the piece can pass over that column.
            let find_landing = |x: i32| {
                let mut rows = cells.iter().map(|(dx, dy, _)| {
                    let is_inside = (0..self.rules.width).contains(&(x + dx));
                    is_inside.then(|| heights[(x + dx) as usize] - dy)
                });
                let y = rows.try_fold(i32::MIN, |y, row| Some(y.max(row?)))?;
                let top = cells.last().map_or(0, |(_, dy, _)| y + dy);
                (y <= start_pose.y).then_some((Pose { x, y, rotation }, top))
            };
            let leftwards = (start_pose.x - MAX_WIDTH..=start_pose.x)
                .rev()
                .map_while(find_landing);
            let rightwards = (start_pose.x..start_pose.x + MAX_WIDTH)
                .map_while(find_landing)
                .skip(1);
            for (pose, _) in leftwards
                .chain(rightwards)
                .filter(|(_, top)| *top < self.height)
            {
                let packed_move = PackedMove::new(pose, cycle_count);
                let (mut after, chain) = self.lock_piece(position, piece, packed_move);
                let reward = self.apply_garbage(&mut after, chain);
                node_count += 1;
                if after.bitboards.filled() & self.spawn_cells == 0 {
                    let (value, simulated_chain_count) = evaluate_position(
                        &self.weights,
                        &self.chain_simulator,
                        &after.bitboards,
                        width,
                        self.spawn_cell,
                    );
                    node_count += simulated_chain_count;
                    moves.push((packed_move, reward + value));
                }
            }
        }
        node_count
    }

    /// Runs `expand_portable`, compiled with AVX2 and the bit-counting instructions.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    fn expand_avx2(
        &self,
        position: &Position,
        piece: Piece,
        is_root: bool,
        moves: &mut Vec<(PackedMove, i32)>,
    ) -> u64 {
        self.expand_portable(position, piece, is_root, moves)
    }
}

impl Model for ColorMatchModel {
    type Position = Position;
    type Piece = Piece;
    const HORIZON: usize = 7;

    fn create_root(&mut self, request: &SearchRequest) -> Option<(Position, usize)> {
        let params = request.params;
        self.chain_simulator.min_match_size = params.min_match_size.clamp(2, 64);
        self.garbage_cap = params.garbage_cap.min(1_000) as u16;
        self.can_rotate = params.moves.clockwise || params.moves.anticlockwise;
        self.start_pose = request.start_pose;
        self.weights = if params.is_survival_mode && self.builds_chains {
            TileWeights::SURVIVING
        } else {
            self.configured_weights
        };
        let mut bitboards = ColorBitboards::default();
        let field = request
            .field
            .filter(|field| field.grid().stack_height() <= self.height)?;
        for tile in field.cells() {
            let cell_mask = get_cell_mask(tile.x - 1, tile.y - 1);
            bitboards.add_cells(cell_mask, self.get_color(tile.tile));
            if self.rules.is_fixed(tile.tile) {
                bitboards.fixed |= cell_mask;
            }
            if self.stays_joined && field.connections(tile.x, tile.y).is_connected(1, 0) {
                bitboards.joined |= cell_mask;
            }
        }
        let incoming_garbage = request.observation.incoming_garbage.min(10_000) as u16;
        (bitboards.find_unsupported() == 0).then_some((
            Position {
                bitboards,
                incoming_garbage,
            },
            0,
        ))
    }

    fn convert_piece(&self, queued_piece: &QueuedPiece) -> Option<Piece> {
        let mut colors = [0; MAX_CELLS];
        for (color, cell) in colors
            .iter_mut()
            .zip(queued_piece.cells(&self.rules, Pose::default()))
        {
            *color = self.get_color(cell.tile);
        }
        Some(Piece {
            kind: queued_piece.kind,
            colors,
        })
    }

    fn hash_position(&self, position: &Position) -> u64 {
        let ColorBitboards {
            colors,
            fixed,
            joined,
        } = position.bitboards;
        let bitboards = colors.into_iter().chain([fixed, joined]);
        let words = bitboards.flat_map(|plane| [plane as u64, (plane >> 64) as u64]);
        hash_words(words.chain([position.incoming_garbage.into()]))
    }

    fn expand(
        &mut self,
        position: &Position,
        piece: Piece,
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
        position: &Position,
        piece: Piece,
        packed_move: PackedMove,
    ) -> (Position, i32) {
        let (mut after, chain) = self.lock_piece(position, piece, packed_move);
        let reward = self.apply_garbage(&mut after, chain);
        (after, reward)
    }

    fn predict_move(
        &self,
        position: &Position,
        piece: Piece,
        packed_move: PackedMove,
    ) -> Option<Prediction> {
        let (Position { bitboards, .. }, chain) = self.lock_piece(position, piece, packed_move);
        let colored = bitboards.filled() & !bitboards.get_color_mask(GREY);
        let mut resulting_stack = Grid::new(self.rules.width, self.rules.total_height()).ok()?;
        for y in 0..self.height {
            let is_set = |x: &i32| colored & get_cell_mask(*x, y) != 0;
            resulting_stack.set_row(
                y,
                (0..resulting_stack.width())
                    .filter(is_set)
                    .fold(0, |row, x| row | 1 << x),
            );
        }
        Some(Prediction {
            placement: PiecePlacement {
                kind: piece.kind,
                pose: packed_move.pose(),
                spin: Spin::None,
            },
            cycle_count: packed_move.variant,
            resulting_stack,
            cleared_rows: 0,
            chain_length: chain.length as u32,
            clear_reward: Some(chain.clear_reward),
        })
    }

    fn weights(&self) -> NamedWeights {
        self.configured_weights.to_named_weights()
    }
}
