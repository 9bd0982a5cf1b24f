//! Counts the placements on many stacks at once, which is nearly all of the work of `perft`.
//!
//! Whether a search needs another step is unpredictable, and a branch misprediction costs as much as the step.
//! So each step runs for a whole batch of stacks, and a bit mask, not a branch, records which of them need
//! another.

use super::PackedSearch;
use super::flood::{Flood, SuspendedFlood};
use super::lanes::{LaneJob, Lanes, U64x4};
use super::layout::{MAX_WORDS, Stack};
use super::plan::ShiftPlan;
use crate::{Grid, Pose, Shape, set_bit_indices};

/// The maximum number of stacks in a batch: one for each bit of a mask.
pub(in crate::search) const BATCH_SIZE: usize = 64;

/// The scratch buffers for one batch.
pub(in crate::search) struct StackBatch {
    stacks: [Stack; BATCH_SIZE],
    floods: [SuspendedFlood; BATCH_SIZE],
}

impl StackBatch {
    pub(in crate::search) fn new() -> Self {
        Self {
            stacks: [Stack::default(); BATCH_SIZE],
            floods: [SuspendedFlood::default(); BATCH_SIZE],
        }
    }

    /// Returns the total number of placements on the stacks in `selected_mask`.
    #[inline(always)]
    fn count_placements<L: Lanes, const N: usize>(
        &mut self,
        plan: &ShiftPlan,
        bound: &[U64x4; MAX_WORDS],
        selected_mask: u64,
    ) -> u64 {
        let mut unfinished_mask = 0;
        for index in set_bit_indices(selected_mask) {
            let mut flood = Flood::<L, N>::from_open_space(plan, &self.stacks[index]);
            flood.restrict_to_bound(bound);
            unfinished_mask |= u64::from(flood.has_unreached_resting_position(plan)) << index;
            flood.suspend(&mut self.floods[index]);
        }
        while unfinished_mask != 0 {
            for index in set_bit_indices(std::mem::take(&mut unfinished_mask)) {
                let mut flood = Flood::<L, N>::resume(&self.floods[index]);
                unfinished_mask |= u64::from(flood.advance(plan)) << index;
                flood.suspend(&mut self.floods[index]);
            }
        }
        let mut totals = U64x4::default();
        for index in set_bit_indices(selected_mask) {
            for word in Flood::<L, N>::resume(&self.floods[index]).collect_placements(plan) {
                totals =
                    totals.wrapping_add(U64x4::from_fn(|lane| word.0[lane].count_ones().into()));
            }
        }
        totals.0.iter().sum()
    }
}

impl PackedSearch {
    /// Sums this piece's placements over the fields that result from locking the previous piece, whose states are
    /// `shapes`, at each of `poses`. There may be up to [`BATCH_SIZE`] poses.
    ///
    /// Also returns a mask of the poses counted. It excludes those that fill a row or make the stack too high.
    pub(in crate::search) fn count_after_poses(
        &self,
        grid: &Grid,
        shapes: &[Shape; 4],
        poses: &[Pose],
        batch: &mut StackBatch,
    ) -> (u64, u64) {
        if shapes
            .iter()
            .any(|shape| shape.height() > self.layout.rows_per_word)
        {
            return (0, 0);
        }
        self.simd_level.run(CountJob {
            packed: self,
            grid,
            shapes,
            poses,
            batch,
        })
    }
}

/// Locks the previous piece at each of its `poses` in turn, and counts the placements that follow.
struct CountJob<'a> {
    packed: &'a PackedSearch,
    grid: &'a Grid,
    shapes: &'a [Shape; 4],
    poses: &'a [Pose],
    batch: &'a mut StackBatch,
}

impl LaneJob for CountJob<'_> {
    /// The count, and a mask of the poses that it covers.
    type Output = (u64, u64);

    #[inline(always)]
    fn run<L: Lanes>(self) -> (u64, u64) {
        let Self {
            packed,
            grid,
            shapes,
            poses,
            batch,
        } = self;
        let PackedSearch { layout, plan, .. } = packed;
        let stack_before = L::load(&layout.pack_grid(grid));
        let cells: [_; 4] = std::array::from_fn(|rotation| layout.pack_shape(&shapes[rotation]));
        // `masks_by_word_count[n]` selects the stacks that can be searched in `n + 1` words.
        let max_heights: [_; MAX_WORDS] =
            std::array::from_fn(|n| packed.max_stack_height_for(n + 1));
        let mut masks_by_word_count = [0; MAX_WORDS];
        let mut clearing_mask = 0;
        for (index, (pose, stack)) in poses.iter().zip(&mut batch.stacks).enumerate() {
            let rotation = usize::from(pose.rotation % 4);
            let shape = &shapes[rotation];
            let bit_offset = layout.bit_offset((pose.x + shape.left(), pose.y + shape.bottom()));
            let stack_after = stack_before | layout.position_shape(cells[rotation], bit_offset);
            *stack = stack_after.store();
            clearing_mask |= u64::from(layout.has_full_row(stack_after)) << index;
            let height = grid.stack_height().max(pose.y + shape.top() + 1);
            for (mask, max_height) in masks_by_word_count.iter_mut().zip(max_heights) {
                *mask |= u64::from(height <= max_height) << index;
            }
        }
        let [
            fits_one_word,
            fits_two_words,
            fits_three_words,
            fits_four_words,
        ] = masks_by_word_count.map(|mask| mask & !clearing_mask);
        // Most holes are unreachable after every pose, and each would otherwise cost a round of rotations.
        let bound =
            &match packed.required_word_count(grid.stack_height() + packed.rules.max_kick_rows) {
                1 => Flood::<L, 1>::compute_reachable_bound(plan, &stack_before.store()),
                2 => Flood::<L, 2>::compute_reachable_bound(plan, &stack_before.store()),
                3 => Flood::<L, 3>::compute_reachable_bound(plan, &stack_before.store()),
                _ => Flood::<L, 4>::compute_reachable_bound(plan, &stack_before.store()),
            };
        let total = batch.count_placements::<L, 1>(plan, bound, fits_one_word)
            + batch.count_placements::<L, 2>(plan, bound, fits_two_words & !fits_one_word)
            + batch.count_placements::<L, 3>(plan, bound, fits_three_words & !fits_two_words)
            + batch.count_placements::<L, 4>(plan, bound, fits_four_words & !fits_three_words);
        (total, fits_four_words)
    }
}
