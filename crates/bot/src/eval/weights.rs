//! The weights of the one-ply row evaluator. The value of a move is its reward minus the cost of the resulting stack.
//!
//! The numbers come from a cross-entropy search with the seven tetrominoes on a field of 10 by 16.

/// The value of a win, and the negated value of a loss. It exceeds the value of any stack.
pub(crate) const TERMINAL_VALUE: i32 = 100_000_000;
/// The cost of each column in which the stack reaches a spawn cell.
pub(crate) const BLOCKED_SPAWN_COST: i32 = 5_000;
/// The height difference between adjacent columns above which the bumpiness cost stops changing.
pub(crate) const MAX_HEIGHT_DIFFERENCE: i32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct GreedyWeights {
    /// The cost per half row between the floor and the centre of the piece.
    pub landing_height: i32,
    /// The reward per cleared line.
    pub cleared_lines: i32,
    /// The reward for a clear of as many lines as one piece can fill.
    pub largest_clear: i32,
    /// The cost per boundary between a filled and an empty cell in a row.
    pub row_transitions: i32,
    /// The cost per hole: an empty cell with a filled cell anywhere above it.
    pub holes: i32,
    /// The cost per filled cell that has an empty cell directly below it.
    pub overhangs: i32,
    /// The cost per row that contains a hole.
    pub rows_with_holes: i32,
    /// The cost of a height difference between adjacent columns of 0, 1, 2, and [`MAX_HEIGHT_DIFFERENCE`] or more.
    pub bumpiness: [i32; MAX_HEIGHT_DIFFERENCE as usize + 1],
    /// The reward per row of a column that is next to a wall.
    pub edge_height: i32,
    /// The cost of a column that is at least two rows lower than both neighbours.
    pub deep_wells: i32,
    /// The cost of a column that is lower than both neighbours, multiplied by 1, 3, 6 and so on as it deepens.
    pub cumulative_well_depth: i32,
    /// The cost of a column that is near the spawn height, multiplied by 1, 4, 9 and so on as it rises.
    pub danger_height_squared: i32,
    /// The cost per filled cell in the column that is kept open.
    pub well_cells: i32,
}

/// The weights for playing to survive.
pub(crate) const SURVIVAL_WEIGHTS: GreedyWeights = GreedyWeights {
    landing_height: 60,
    cleared_lines: 45,
    largest_clear: 0,
    row_transitions: 66,
    holes: 107,
    overhangs: 328,
    rows_with_holes: 248,
    bumpiness: [0, -27, -9, -18],
    edge_height: 54,
    deep_wells: 0,
    cumulative_well_depth: 73,
    danger_height_squared: 8,
    well_cells: 0,
};

/// The weights for keeping the rightmost column open for a large clear.
pub(crate) const BUILDING_WEIGHTS: GreedyWeights = GreedyWeights {
    landing_height: 78,
    cleared_lines: -284,
    largest_clear: 2301,
    row_transitions: 51,
    holes: 98,
    overhangs: 361,
    rows_with_holes: 220,
    bumpiness: [0, -36, -29, 5],
    edge_height: -2,
    deep_wells: 24,
    cumulative_well_depth: 50,
    danger_height_squared: 12,
    well_cells: 282,
};
