//! The fast search, for the common case of a low stack on a narrow field.
//!
//! Several rows are packed into each word (`layout`), so that moving every position by the same
//! offset is a shift. The four rotation states occupy the four lanes of a vector (`lanes`), each
//! with its own shift counts (`plan`), which is why shapes and kicks are cheap as run-time
//! data. The flood fill (`flood`) covers only the stack and a few rows above it (`open_space`), and is used
//! both to `list` placements and to `count` them.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod count;
mod dispatch;
mod flood;
mod lanes;
mod layout;
mod list;
mod open_space;
mod plan;

use super::rules::{Position, SearchRules};
pub(super) use count::{BATCH_SIZE, StackBatch};
pub(super) use dispatch::SimdLevel;
use layout::{MAX_WORDS, PackedLayout};
use open_space::OpenSpace;
use plan::ShiftPlan;

#[derive(Clone, Debug)]
pub(super) struct PackedSearch {
    pub simd_level: SimdLevel,
    rules: SearchRules,
    layout: PackedLayout,
    plan: ShiftPlan,
    open_space: OpenSpace,
    start: Option<Position>,
    /// The maximum stack height at which all open space is reachable from `start`, or negative if there is none.
    pub max_stack_height: i32,
}

impl PackedSearch {
    /// Returns `None` if a packed search does not support the piece, its movements or the field size.
    pub(super) fn new(rules: &SearchRules, width: i32, height: i32) -> Option<Self> {
        if !(rules.moves_cell_by_cell() && rules.moves.left && rules.moves.right) {
            return None;
        }
        let mut rules = rules.clone();
        if rules.is_rotation_invariant() {
            rules.rotations.clear();
        }
        let layout = PackedLayout::new(width);
        Some(Self {
            simd_level: SimdLevel::detect(),
            plan: ShiftPlan::new(&rules, &layout)?,
            open_space: OpenSpace::new(&rules, &layout, height),
            rules,
            layout,
            start: None,
            max_stack_height: -1,
        })
    }

    /// Sets the start position of the following searches.
    #[inline]
    pub(super) fn set_start(&mut self, start: Position) {
        if self.start.replace(start) != Some(start) {
            let rotations = self.rules.find_reachable_states(start.rotation);
            self.plan
                .restrict_rotations(&self.rules, &self.layout, rotations);
            self.max_stack_height = self
                .open_space
                .compute_max_stack_height(&self.rules, start, rotations)
                .unwrap_or(-1);
            self.max_stack_height = self.max_stack_height_for(MAX_WORDS);
        }
    }

    /// Returns the minimum number of words that hold a stack of `stack_height`, the row above it and the headroom.
    #[inline]
    fn required_word_count(&self, stack_height: i32) -> usize {
        ((stack_height + self.open_space.headroom) / self.layout.rows_per_word + 1) as usize
    }

    /// Returns the maximum stack height that can be searched in `word_count` words.
    #[inline]
    fn max_stack_height_for(&self, word_count: usize) -> i32 {
        self.max_stack_height
            .min(word_count as i32 * self.layout.rows_per_word - 1 - self.open_space.headroom)
    }
}
