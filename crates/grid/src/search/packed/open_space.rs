//! Determines when a search may skip the empty rows above the stack.
//!
//! The open space is every position at or above the top of the stack. If the piece can reach each
//! rotation state there, it can shift to every column in each, and the search can start with all of those
//! positions marked as reached. This module computes the maximum stack height for which that holds,
//! for any shapes and kicks.

use super::lanes::U64x4;
use super::layout::{MAX_WORDS, PackedLayout};
use crate::search::rules::{Position, SearchRules};

/// The limits of the open space, which depend on the piece's kicks and the field's size.
#[derive(Clone, Debug)]
pub(super) struct OpenSpace {
    width: i32,
    height: i32,
    /// A rotation from more than this many rows above the stack always ends in the open space.
    pub headroom: i32,
    /// Up to this stack height, no rotation that the ceiling affects can end below the open space.
    ceiling_height_limit: i32,
    pub upper_bounds: UpperBounds,
}

/// The upper limits, as position sets, of a search that cannot start from the open space.
#[derive(Clone, Debug)]
pub(super) struct UpperBounds {
    pub under_ceiling: [U64x4; MAX_WORDS],
    /// The positions from which no kick leads above the last word.
    pub kick_safe_positions: [U64x4; MAX_WORDS],
}

impl OpenSpace {
    pub(super) fn new(rules: &SearchRules, layout: &PackedLayout, height: i32) -> Self {
        let width = layout.width;
        let mut headroom = 0;
        let mut max_rise = 0;
        let mut max_fall = 1;
        for rotation in &rules.rotations {
            for (from, kicks) in rotation.kicks.iter().enumerate() {
                for &(_, dy) in kicks {
                    max_rise = max_rise.max(dy);
                    max_fall = max_fall.max(-dy);
                }
                let columns = 0..=width - rules.shapes[rotation.target_state(from)].width();
                for x in 0..=width - rules.shapes[from].width() {
                    // From high enough, the first kick between the walls ends in the open space, and so fits.
                    if let Some((_, dy)) = kicks.iter().find(|(dx, _)| columns.contains(&(x + dx)))
                    {
                        headroom = headroom.max(-dy - 1);
                    }
                }
            }
        }
        let max_shape_height = rules
            .shapes
            .iter()
            .fold(0, |max_height, shape| max_height.max(shape.height()));
        let ceiling_height_limit = height - max_shape_height - max_rise + 1 - max_fall;
        let rows_below = |limits: [i32; 4]| {
            std::array::from_fn(|word| {
                U64x4::from_fn(|lane| layout.mask_rows_below(limits[lane], word))
            })
        };
        let upper_bounds = UpperBounds {
            under_ceiling: rows_below(rules.shapes.map(|shape| height - shape.height() + 1)),
            kick_safe_positions: rows_below([layout.total_rows() - max_rise; 4]),
        };
        Self {
            width,
            height,
            headroom,
            ceiling_height_limit,
            upper_bounds,
        }
    }

    /// Returns the maximum stack height at which the piece can reach all of the headroom from `start`.
    ///
    /// Returns `None` if rotating in the middle of the field does not reach all of `reachable_states`.
    pub(super) fn compute_max_stack_height(
        &self,
        rules: &SearchRules,
        start: Position,
        reachable_states: [bool; 4],
    ) -> Option<i32> {
        if !self.is_inside(rules, start) {
            return None;
        }
        // Directly under the ceiling there may be no space to rotate, so lower rows are tried too.
        let x = (self.width - rules.shapes[start.rotation].width()) / 2;
        (0..=start.y).rev().find_map(|y| {
            let positions = self.find_rotated_positions(rules, Position { x, y, ..start });
            let lowest_row = positions
                .iter()
                .flatten()
                .map(|position| position.y)
                .min()?;
            let max_stack_height = (lowest_row - self.headroom).min(self.ceiling_height_limit);
            (positions.map(|position| position.is_some()) == reachable_states)
                .then_some(max_stack_height)
        })
    }

    /// Returns, for each rotation state, a position that rotations alone reach from `start` on an empty field.
    fn find_rotated_positions(
        &self,
        rules: &SearchRules,
        start: Position,
    ) -> [Option<Position>; 4] {
        let mut positions = [None; 4];
        positions[start.rotation] = Some(start);
        for from in (0..4).cycle().take(12) {
            for rotation in &rules.rotations {
                if let (Some(position), None) =
                    (positions[from], positions[rotation.target_state(from)])
                {
                    positions[rotation.target_state(from)] =
                        rotation.apply(position, |position| self.is_inside(rules, position));
                }
            }
        }
        positions
    }

    fn is_inside(&self, rules: &SearchRules, position: Position) -> bool {
        let shape = &rules.shapes[position.rotation];
        (0..=self.width - shape.width()).contains(&position.x)
            && (0..=self.height - shape.height()).contains(&position.y)
    }
}
