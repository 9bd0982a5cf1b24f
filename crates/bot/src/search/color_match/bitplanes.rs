//! Bitboards for colour-match fields. A set of cells is one 128-bit word, with 16 bits per column, bottom row first.

pub(super) const MAX_WIDTH: i32 = 8;
pub(super) const MAX_HEIGHT: i32 = 16;
/// The colour of grey (garbage) tiles. The matchable colours are 1 to 6, and 0 is an empty cell.
pub(super) const GREY: u8 = 7;
const BOTTOM_ROW: u128 = u128::MAX / 0xffff;
const TOP_ROW: u128 = BOTTOM_ROW << 15;

/// The arrangement of equal tiles that clears: connected groups or straight runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MatchRule {
    Groups,
    Runs { diagonals: bool },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ColorBitboards {
    /// The three bit planes of each cell's colour.
    pub colors: [u128; 3],
    /// The tiles that never fall.
    pub fixed: u128,
    /// The tiles that are connected to the tile on their right.
    pub joined: u128,
}

#[inline(always)]
pub(super) fn get_cell_mask(x: i32, y: i32) -> u128 {
    1 << (16 * x + y)
}

#[inline(always)]
pub(super) fn shift_up(cells: u128) -> u128 {
    cells << 1 & !BOTTOM_ROW
}

#[inline(always)]
pub(super) fn shift_down(cells: u128) -> u128 {
    cells >> 1 & !TOP_ROW
}

#[inline(always)]
fn get_neighbours(cells: u128) -> u128 {
    shift_up(cells) | shift_down(cells) | cells << 16 | cells >> 16
}

/// Returns the cells in connected groups of four or more. Such a group has a cell with three neighbours, or two
/// adjacent cells with two neighbours each.
#[inline(always)]
pub(super) fn find_groups_of_four(cells: u128) -> u128 {
    let (up, down) = (cells & shift_down(cells), cells & shift_up(cells));
    let (right, left) = (cells & cells >> 16, cells & cells << 16);
    let (both_vertical, both_horizontal) = (up & down, left & right);
    let (any_vertical, any_horizontal) = (up | down, left | right);
    let three_neighbours = both_vertical & any_horizontal | both_horizontal & any_vertical;
    let two_neighbours = both_vertical | both_horizontal | any_vertical & any_horizontal;
    let cores = three_neighbours | two_neighbours & get_neighbours(two_neighbours);
    cores | get_neighbours(cores) & cells
}

/// Returns the cells in connected groups of at least `min_size`.
pub(super) fn find_groups_by_flood_fill(mut cells: u128, min_size: u32) -> u128 {
    let mut found = 0;
    while cells != 0 {
        let (mut group, mut previous_group) = (cells.isolate_lowest_one(), 0);
        while group != previous_group {
            (group, previous_group) = (group | get_neighbours(group) & cells, group);
        }
        found |= if group.count_ones() >= min_size {
            group
        } else {
            0
        };
        cells &= !group;
    }
    found
}

/// Returns the cells in straight runs of at least `min_size`, along the axis of `shift_backward` and `shift_forward`.
#[inline(always)]
fn find_runs(
    cells: u128,
    min_size: u32,
    shift_backward: fn(u128) -> u128,
    shift_forward: fn(u128) -> u128,
) -> u128 {
    let starts = (1..min_size).fold(cells, |starts, _| cells & shift_backward(starts));
    (1..min_size).fold(starts, |run, _| run | shift_forward(run))
}

impl MatchRule {
    /// Returns the subset of `cells`, which all have one colour, that clears.
    #[inline(always)]
    pub(super) fn find_matches(self, cells: u128, min_size: u32) -> u128 {
        match self {
            Self::Groups if min_size == 4 => find_groups_of_four(cells),
            Self::Groups => find_groups_by_flood_fill(cells, min_size),
            Self::Runs { diagonals } => {
                let straight = find_runs(cells, min_size, shift_down, shift_up)
                    | find_runs(cells, min_size, |set| set >> 16, |set| set << 16);
                if !diagonals {
                    return straight;
                }
                straight
                    | find_runs(
                        cells,
                        min_size,
                        |set| shift_down(set >> 16),
                        |set| shift_up(set << 16),
                    )
                    | find_runs(
                        cells,
                        min_size,
                        |set| shift_up(set >> 16),
                        |set| shift_down(set << 16),
                    )
            }
        }
    }
}

/// Returns the cells of `through` that are reached from `seeds` by moving up within `through`. `seeds` must be a subset
/// of `through`.
#[inline(always)]
pub(super) fn fill_upward(seeds: u128, through: u128) -> u128 {
    // A carry propagates up from each seed. The top row is added separately, so that no carry leaves its column.
    let sum = ((seeds & !TOP_ROW) + (through & !TOP_ROW)) ^ (seeds ^ through) & TOP_ROW;
    sum & through ^ through | seeds
}

/// Returns every cell that is above one of `cells` in the same column.
#[inline(always)]
pub(super) fn get_cells_above(cells: u128) -> u128 {
    fill_upward(shift_up(cells), u128::MAX)
}

/// Returns every cell in `row` or higher.
#[inline(always)]
pub(super) fn get_rows_from(row: i32) -> u128 {
    BOTTOM_ROW * (0xffff << row.clamp(0, MAX_HEIGHT) & 0xffff)
}

impl ColorBitboards {
    #[inline(always)]
    pub(super) fn filled(&self) -> u128 {
        self.colors[0] | self.colors[1] | self.colors[2]
    }

    #[inline(always)]
    pub(super) fn get_color_mask(&self, color: u8) -> u128 {
        let match_plane = |bit: usize| {
            if color >> bit & 1 == 1 {
                self.colors[bit]
            } else {
                !self.colors[bit]
            }
        };
        match_plane(0) & match_plane(1) & match_plane(2)
    }

    /// Fills `cells`, which must be empty, with `color`.
    #[inline(always)]
    pub(super) fn add_cells(&mut self, cells: u128, color: u8) {
        for (bit, plane) in self.colors.iter_mut().enumerate() {
            *plane |= if color >> bit & 1 == 1 { cells } else { 0 };
        }
    }

    #[inline(always)]
    pub(super) fn compute_heights(&self) -> [i32; MAX_WIDTH as usize] {
        let filled = self.filled();
        std::array::from_fn(|x| ((filled >> (16 * x)) as u16).bit_width() as i32)
    }

    /// Returns the next tile above each of `cells`, skipping empty cells.
    #[inline(always)]
    pub(super) fn find_next_tiles_above(&self, cells: u128) -> u128 {
        let filled = self.filled();
        shift_up(cells | fill_upward(shift_up(cells) & !filled, !filled)) & filled
    }

    /// Returns the tiles that would fall: those not supported by the floor, a fixed tile or a connected tile.
    #[inline(always)]
    pub(super) fn find_unsupported(&self) -> u128 {
        let filled = self.filled();
        let mut supported = fill_upward(filled & BOTTOM_ROW | self.fixed, filled);
        loop {
            let partners =
                ((supported & self.joined) << 16 | supported >> 16 & self.joined) & !supported;
            if partners == 0 {
                return filled & !supported;
            }
            supported = fill_upward(supported | partners, filled);
        }
    }

    /// Removes `cells` and the grey tiles adjacent to them, and applies gravity.
    #[inline(always)]
    pub(super) fn clear_cells(&mut self, cells: u128) {
        let removed = cells | get_neighbours(cells) & self.get_color_mask(GREY);
        self.colors = self.colors.map(|plane| plane & !removed);
        self.fixed &= !removed;
        self.joined &= !(removed | removed >> 16);
        loop {
            let unsupported = self.find_unsupported();
            if unsupported == 0 {
                return;
            }
            let drop_one_row = |plane: u128| plane & !unsupported | (plane & unsupported) >> 1;
            self.colors = self.colors.map(drop_one_row);
            self.joined = drop_one_row(self.joined);
        }
    }
}
