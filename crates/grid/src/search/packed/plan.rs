//! A piece's cells and kicks, compiled to shift counts and masks for one packed layout.

use super::lanes::U64x4;
use super::layout::PackedLayout;
use crate::search::rules::{RotationKicks, SearchRules};
use std::array::from_fn;

/// A shift of a multi-word bitmap by up to one word, with a separate distance in each lane.
#[derive(Clone, Debug)]
pub(super) struct Shift {
    /// The shift count for the bits that stay in their word.
    pub within_word: U64x4,
    /// The shift count, in the opposite direction, for the bits that cross into the adjacent word.
    pub across_words: U64x4,
}

impl Shift {
    /// Creates a shift of `distance(lane)` bits in each lane. A lane whose distance is `None` is cleared.
    fn new(layout: &PackedLayout, distance: impl Fn(usize) -> Option<i32>) -> Self {
        let count = |bits: Option<i32>| bits.map_or(64, |bits| bits as u64);
        Self {
            within_word: U64x4::from_fn(|lane| count(distance(lane))),
            across_words: U64x4::from_fn(|lane| {
                count(distance(lane).map(|bits| layout.bits_per_word - bits))
            }),
        }
    }
}

/// The n-th kick of a rotation, into all four states at once.
#[derive(Clone, Debug)]
pub(super) struct Kick {
    /// The kick's bit offset plus [`ShiftPlan::kick_bias`].
    pub shift: Shift,
    /// The positions from which the kick stays between the walls, and so does not wrap into another row.
    pub sources: U64x4,
}

#[derive(Clone, Debug)]
pub(super) struct PackedRotation {
    /// The permutation that moves the positions of each state to the lane of the state that it rotates into.
    pub order: U64x4,
    pub kicks: Vec<Kick>,
}

/// A rotational symmetry: pairs each lane with the one a fixed number of steps later, if their shapes are equal.
#[derive(Clone, Debug)]
pub(super) struct Symmetry {
    pub order: U64x4,
    pub same_shape: U64x4,
    /// The lanes that are discarded when their partner lane reaches the same position.
    pub duplicate_lanes: U64x4,
}

#[derive(Clone, Debug)]
pub(super) struct ShiftPlan {
    /// The shifts from a position to each of the piece's cells.
    pub cells: Vec<Shift>,
    /// The positions between the walls. It is empty in the states that the piece cannot reach from its start.
    pub between_walls: U64x4,
    /// The mask of the bits that are used in a word.
    pub word_mask: U64x4,
    pub last_column: U64x4,
    pub row: Shift,
    pub two_rows: U64x4,
    pub four_rows: U64x4,
    /// The largest downward offset of the kicks into each state. Adding it to every kick makes all offsets
    /// non-negative, which halves the number of shifts.
    pub kick_bias: Shift,
    pub rotations: Vec<PackedRotation>,
    pub symmetries: Vec<Symmetry>,
}

impl ShiftPlan {
    /// Returns `None` if a shape, or the range of the kick offsets, spans more than a word.
    pub(super) fn new(rules: &SearchRules, layout: &PackedLayout) -> Option<Self> {
        let mut kick_bias = [0; 4];
        for (state, shape) in rules.shapes.iter().enumerate() {
            let kicks = rules
                .rotations
                .iter()
                .flat_map(|rotation| get_kicks_into(rotation, state));
            let distances = kicks.map(|&kick| layout.bit_offset(kick)).chain([0]);
            kick_bias[state] = -distances.clone().min()?;
            let spread = kick_bias[state] + distances.max()?;
            if spread > layout.bits_per_word
                || shape.height() > layout.rows_per_word
                || shape.width() > layout.width
            {
                return None;
            }
        }
        let cell = |lane: usize, index| rules.shapes[lane].normalized_cells().nth(index);
        let cells = (0..)
            .take_while(|&index| (0..4).any(|lane| cell(lane, index).is_some()))
            .map(|index| Shift::new(layout, |lane| Some(layout.bit_offset(cell(lane, index)?))));
        let splat = |word| U64x4([word; 4]);
        Some(Self {
            cells: cells.collect(),
            between_walls: U64x4::default(),
            word_mask: splat(layout.column_mask(|_| true)),
            last_column: splat(layout.last_column),
            row: Shift::new(layout, |_| Some(layout.width)),
            two_rows: splat(2 * layout.width as u64),
            four_rows: splat(4 * layout.width as u64),
            kick_bias: Shift::new(layout, |lane| Some(kick_bias[lane])),
            rotations: Vec::from_iter(
                rules
                    .rotations
                    .iter()
                    .map(|rotation| pack_rotation(rules, layout, rotation, kick_bias)),
            ),
            symmetries: find_symmetries(rules),
        })
    }

    /// Restricts searches to the rotation states for which `allowed_states` is true.
    pub(super) fn restrict_rotations(
        &mut self,
        rules: &SearchRules,
        layout: &PackedLayout,
        allowed_states: [bool; 4],
    ) {
        self.between_walls = U64x4::from_fn(|lane| {
            layout.column_mask(|x| {
                allowed_states[lane] && x + rules.shapes[lane].width() <= layout.width
            })
        });
    }
}

fn get_kicks_into(rotation: &RotationKicks, state: usize) -> &[(i32, i32)] {
    &rotation.kicks[(state + 4 - rotation.quarter_turns) % 4]
}

fn pack_rotation(
    rules: &SearchRules,
    layout: &PackedLayout,
    rotation: &RotationKicks,
    kick_bias: [i32; 4],
) -> PackedRotation {
    let kicks_by_index = (0..)
        .map(|index| from_fn::<_, 4, _>(|lane| get_kicks_into(rotation, lane).get(index).copied()));
    let kicks = kicks_by_index
        .take_while(|lanes| *lanes != [None; 4])
        .map(|lanes| Kick {
            shift: Shift::new(layout, |lane| {
                Some(kick_bias[lane] + layout.bit_offset(lanes[lane]?))
            }),
            sources: U64x4::from_fn(|lane| {
                let columns = 0..=layout.width - rules.shapes[lane].width();
                layout
                    .column_mask(|x| lanes[lane].is_some_and(|(dx, _)| columns.contains(&(x + dx))))
            }),
        });
    PackedRotation {
        order: U64x4::permutation_order(4 - rotation.quarter_turns),
        kicks: kicks.collect(),
    }
}

fn find_symmetries(rules: &SearchRules) -> Vec<Symmetry> {
    let pairings = (1..4).filter_map(|step| {
        let same_shape = |lane| rules.has_same_shape(lane, (lane + step) % 4);
        // A piece that never turns stays in one lane.
        (!rules.rotations.is_empty() && (0..4).any(same_shape)).then(|| Symmetry {
            order: U64x4::permutation_order(step),
            same_shape: U64x4::from_predicate(same_shape),
            duplicate_lanes: U64x4::from_predicate(|lane| same_shape(lane) && lane + step >= 4),
        })
    });
    pairings.collect()
}
