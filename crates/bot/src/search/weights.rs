//! The evaluator weights of the beam search: the amount that each feature of a move or a stack adds to its value.
//!
//! Each entry has the form `field = "key": building, surviving;`. The key is the weight's name in `rules.bot.weights`
//! and in the output of `luamino tune`, so it must not change. The first number applies when building for large clears,
//! if those are rewarded and gravity allows it. The second applies when playing for survival. `docs/bot.md` lists the
//! rulesets that they were tuned on.

/// A list of weights by Lua key, as in `rules.bot.weights`.
pub type NamedWeights = Vec<(String, i32)>;

/// Defines a struct of weights, with its two sets of defaults and its conversions from and to [`NamedWeights`].
macro_rules! weights {
    ($table:ident { $($(#[$about:meta])* $name:ident = $key:literal: $building:literal, $surviving:literal;)* }) => {
        #[derive(Clone, Copy)]
        pub(super) struct $table {
            $($(#[$about])* pub $name: i32,)*
        }

        impl $table {
            const BUILDING: Self = Self { $($name: $building,)* };
            pub(super) const SURVIVING: Self = Self { $($name: $surviving,)* };

            /// Returns the building or the survival defaults, with `weight_overrides` applied. Unknown keys are
            /// ignored, because they may belong to the other struct.
            pub(super) fn new(uses_building_defaults: bool, weight_overrides: &[(String, i32)]) -> Self {
                let mut table = if uses_building_defaults { Self::BUILDING } else { Self::SURVIVING };
                for (name, weight) in weight_overrides {
                    match name.as_str() {
                        $($key => table.$name = *weight,)*
                        _ => {}
                    }
                }
                table
            }

            pub(super) fn to_named_weights(self) -> NamedWeights {
                vec![$(($key.into(), self.$name),)*]
            }
        }
    };
}

weights!(RowWeights {
    /// Applies to the score or attack of a clear, per line equivalent.
    clear_reward = "pay": 140, 8;
    /// Applies to a clear of one line without a spin.
    clear_single = "single": -291, -7;
    /// Applies to a clear of two lines without a spin.
    clear_double = "double": -659, -25;
    /// Applies to a clear of three or more lines without a spin, unless it is the largest possible.
    clear_triple = "triple": -721, 4;
    /// Applies to a clear without a spin of as many lines as one piece can fill.
    clear_largest = "largest": 11, 1;
    /// Applies to a clear of one line with a full spin.
    spin_single = "spin_single": -150, 0;
    /// Applies to a clear of two lines with a full spin.
    spin_double = "spin_double": 0, 0;
    /// Applies to a clear of three or more lines with a full spin.
    spin_triple = "spin_triple": 0, 0;
    /// Applies to a clear with a mini spin.
    spin_mini = "mini": -150, 0;
    /// Applies to placing the piece that can spin without making a spin clear.
    wasted_spin_piece = "wasted_spinner": -200, 0;
    /// Applies to placing a piece under an overhang, which takes time.
    tuck = "tuck": -20, -36;
    /// Applies per row between the floor and the placed piece.
    landing_height = "landing": -44, -18;
    /// Applies per row of garbage received.
    garbage_rows = "risen": -40, -40;

    /// Applies per row of the highest column.
    max_height = "height": -42, 15;
    /// Applies to the square of the stack's height above half of the safe height (the rows below the spawn cells).
    height_upper_half = "high": -7, 13;
    /// Applies to the square of the stack's height above three quarters of the safe height.
    height_upper_quarter = "peril": -138, -77;
    /// Applies to the sum of all column heights.
    height_sum = "bulk": 8, 14;
    /// Applies per hole: an empty cell with a filled cell anywhere above it.
    holes = "hole": -453, -178;
    /// Applies per row that contains a hole.
    rows_with_holes = "holed_row": -456, -873;
    /// Applies per hole that can be reached from the side.
    open_holes = "nook": 53, 169;
    /// Applies per cell above the highest hole of a column, up to six per column.
    cell_coveredness = "cover": -65, -31;
    /// Applies per boundary between a filled and an empty cell in a row.
    row_transitions = "side": -18, -98;
    /// Applies per pair of adjacent columns whose heights differ by 1.
    bumpiness_1 = "step_1": 6, 6;
    /// Applies per pair of adjacent columns whose heights differ by 2.
    bumpiness_2 = "step_2": -39, 5;
    /// Applies per pair of adjacent columns whose heights differ by 3 or more.
    bumpiness_3 = "step_3": -19, -21;
    /// Applies per row by which the height difference of adjacent columns exceeds 3.
    bumpiness_excess = "steep": -27, -30;
    /// Applies to the squared depth of each column that is lower than both neighbours, except the well.
    pit_depth_squared = "pit": -70, -124;
    /// Applies per row that is complete except for the well, which is the lowest column.
    well_ready_rows = "well_rows": 122, 11;
    /// Applies per row of the well's depth.
    well_depth = "well_depth": -29, -168;
    /// Applies to a well that has ready rows and is 1 column away from a wall.
    well_distance_1 = "well_at_1": -75, -17;
    /// Applies to a well that has ready rows and is 2 columns away from a wall.
    well_distance_2 = "well_at_2": 24, 0;
    /// Applies to a well that has ready rows and is 3 columns away from a wall.
    well_distance_3 = "well_at_3": 127, -34;
    /// Applies to a well that has ready rows and is 4 or more columns away from a wall.
    well_distance_4 = "well_at_4": 27, 9;
    /// Applies to a T-slot that would clear no line.
    tslot_0_lines = "slot_0": 0, 0;
    /// Applies to a T-slot that would clear one line.
    tslot_1_line = "slot_1": 150, 150;
    /// Applies to a T-slot that would clear two lines.
    tslot_2_lines = "slot_2": 450, 450;
    /// Applies to each T-slot after the first.
    additional_tslot = "next_slot": -150, 0;
    /// Applies to a T-slot while the piece that can spin is in hold.
    tslot_with_held_piece = "ready_slot": 50, 0;
    /// Applies while back-to-back is active.
    back_to_back = "back_to_back": 150, 0;
    /// Applies per clear of the current combo.
    combo = "combo": 0, 0;
    /// Applies while the piece that can spin is in hold.
    held_spin_piece = "held_spinner": 50, 0;
    /// Applies while the longest piece is in hold.
    held_longest_piece = "held_longest": 30, 30;
});

weights!(TileWeights {
    /// Applies per step of a chain that the move triggers.
    chain_length = "fired": -200, 150;
    /// Applies to the squared length of a chain that the move triggers.
    chain_length_squared = "fired_squared": 60, 20;
    /// Applies per tile that the chain clears.
    cleared_tiles = "spent": -20, 0;
    /// Applies per incoming garbage cell that the chain cancels.
    cancelled_garbage = "cancelled": 20, 20;
    /// Applies per garbage cell received.
    received_garbage = "fallen": -20, -20;
    /// Applies per step of the best potential chain, which a few more tiles in one column would trigger.
    potential_chain_length = "primed": 400, 0;
    /// Applies to the squared length of the best potential chain.
    potential_chain_length_squared = "primed_squared": 20, 0;
    /// Applies per tile needed to trigger the best potential chain.
    trigger_tiles = "primer": -150, 0;
    /// Applies per row of the column in which the best potential chain is triggered.
    trigger_height = "primer_row": 20, 0;
    /// Applies per pair of matching tiles that are vertically adjacent.
    vertical_pairs = "upright_pair": 50, 45;
    /// Applies per pair of matching tiles that are horizontally adjacent.
    horizontal_pairs = "level_pair": 60, 45;
    /// Applies per pair of matching tiles that are diagonally adjacent.
    diagonal_pairs = "slant_pair": 0, 20;
    /// Applies per coloured tile.
    colored_tiles = "tile": 0, -100;
    /// Applies per grey tile.
    grey_tiles = "grey": -100, -150;
    /// Applies per mismatch: a tile whose next tile below has another colour.
    mismatches = "clash": 0, -20;
    /// Applies per fixed tile, which never falls.
    fixed_tiles = "fixed": 0, -600;
    /// Applies per covering tile: a movable tile anywhere above a fixed tile.
    covering_tiles = "burying": 0, -40;
    /// Applies per covering tile that is a mismatch.
    covering_mismatches = "buried_clash": 0, -200;
    /// Applies per covering tile that is directly on top of a tile of the same colour.
    covering_pairs = "buried_pair": 0, 100;
    /// Applies per covering mismatch that is too high to complete a vertical run from it.
    unclearable_mismatches = "sealed": 0, -3000;
    /// Applies per tile of an unbroken vertical run that starts on a fixed tile of the same colour.
    run_on_fixed = "fixed_run": 0, 150;
    /// Applies per horizontal pair of matching tiles that includes a fixed tile.
    pairs_with_fixed = "fixed_pair": 0, 40;
    /// Applies per hole: an empty cell with a tile anywhere above it.
    holes = "gap": 0, -10;
    /// Applies to the squared height difference of each pair of adjacent columns.
    bumpiness_squared = "bump": -8, -5;
    /// Applies to the squared height of each column.
    height_squared = "tower": 0, -5;
    /// Applies to the square of each column's height above the row that is four below the spawn cell.
    danger_height_squared = "spire": -40, -40;
    /// Applies to the square of the spawn column's height above half of the spawn row.
    spawn_column_height = "choke": -20, -40;
    /// Applies per row by which each edge column is higher than the spawn column.
    edge_height = "bowl": 10, 5;
});

/// Returns the Lua keys of all the weights of both models.
pub(crate) fn list_weight_keys() -> Vec<String> {
    let tables = [
        RowWeights::SURVIVING.to_named_weights(),
        TileWeights::SURVIVING.to_named_weights(),
    ];
    Vec::from_iter(tables.into_iter().flatten().map(|(name, _)| name))
}
