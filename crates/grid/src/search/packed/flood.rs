//! The bit-parallel flood fill. A set of positions is `N` words in each of four lanes.
//!
//! Loops use indices rather than closures: they are unrolled either way, and a closure that
//! was not inlined would be compiled without the vector instructions.
#![allow(clippy::needless_range_loop)]

use super::lanes::{Lanes, U64x4};
use super::layout::{MAX_WORDS, Stack};
use super::open_space::UpperBounds;
use super::plan::{Shift, ShiftPlan};

/// A set of positions in the first `N` words, plus one word for the bits that are shifted out of the top.
/// The compiler eliminates the unused words.
type Words<L> = [L; MAX_WORDS + 1];

/// A flood fill in progress, on a stack that fits in `N` words together with its headroom.
///
/// No step branches on the stack, so the processor can overlap the steps of different searches.
pub(super) struct Flood<L, const N: usize> {
    /// The positions at which the piece fits.
    valid_positions: Words<L>,
    reached: Words<L>,
}

/// The state of a [`Flood`], stored in memory between steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SuspendedFlood([[U64x4; 2]; MAX_WORDS]);

impl<L: Lanes, const N: usize> Flood<L, N> {
    /// Starts a search by dropping the piece from every position above the stack, and sliding it under overhangs.
    #[inline(always)]
    pub(super) fn from_open_space(plan: &ShiftPlan, stack: &Stack) -> Self {
        let between_walls = L::load(&plan.between_walls);
        let word_mask = L::load(&plan.word_mask);
        let blocked = Self::compute_blocked(plan, stack);
        // A position is reachable by a straight drop unless there is a blocked position above it.
        let mut flood = Self {
            valid_positions: Self::empty_words(),
            reached: Self::empty_words(),
        };
        let mut shadow = L::splat(0);
        for i in (0..N).rev() {
            shadow = if i + 1 < N {
                blocked[i] | shadow.shl(&plan.row.across_words)
            } else {
                blocked[i]
            } & word_mask;
            shadow = shadow | shadow.shr(&plan.row.within_word);
            shadow = shadow | shadow.shr(&plan.two_rows);
            shadow = shadow | shadow.shr(&plan.four_rows);
            flood.valid_positions[i] = between_walls.and_not(blocked[i]);
            flood.reached[i] = between_walls.and_not(shadow);
        }
        // Two passes find most tucks, and cost much less than the rotation step that would otherwise follow.
        flood.propagate_sideways(plan);
        flood.propagate_sideways(plan);
        flood
    }

    /// Runs a complete search from `start`, for a stack that is too high for the open-space optimisation.
    ///
    /// Returns `None` if the piece gets so high that a kick might move it out of the `N` words.
    #[inline(always)]
    pub(super) fn from_position(
        plan: &ShiftPlan,
        stack: &Stack,
        start: &[U64x4; N],
        upper_bounds: &UpperBounds,
    ) -> Option<Self> {
        let blocked = Self::compute_blocked(plan, stack);
        let mut flood = Self {
            valid_positions: Self::empty_words(),
            reached: Self::empty_words(),
        };
        for i in 0..N {
            flood.valid_positions[i] = L::load(&plan.between_walls).and_not(blocked[i])
                & L::load(&upper_bounds.under_ceiling[i]);
            flood.reached[i] = L::load(&start[i]) & flood.valid_positions[i];
        }
        loop {
            flood.propagate_sideways(plan);
            flood.propagate_down(plan);
            if !flood.advance(plan) {
                break;
            }
        }
        let mut too_high = L::splat(0);
        for i in 0..N {
            too_high =
                too_high | flood.reached[i].and_not(L::load(&upper_bounds.kick_safe_positions[i]));
        }
        too_high.is_zero().then_some(flood)
    }

    /// Returns a superset of the positions reachable on `stack`, or on it with cells added, by allowing every kick.
    /// The `N` words must hold every position from which a kick can end below the top of the stack.
    #[inline(always)]
    pub(super) fn compute_reachable_bound(plan: &ShiftPlan, stack: &Stack) -> [U64x4; MAX_WORDS] {
        let mut flood = Self::from_open_space(plan, stack);
        while flood.has_unreached_resting_position(plan) {
            let before = flood.reached;
            flood.rotate_and_slide::<true>(plan);
            flood.propagate_down(plan);
            flood.propagate_sideways(plan);
            if !flood.has_grown(&before) {
                let mut words = [plan.between_walls; MAX_WORDS];
                for i in 0..N {
                    words[i] = flood.reached[i].store();
                }
                return words;
            }
        }
        [plan.between_walls; MAX_WORDS]
    }

    /// Removes the valid positions outside `bound`, a result of [`Self::compute_reachable_bound`].
    /// This changes no placement.
    #[inline(always)]
    pub(super) fn restrict_to_bound(&mut self, bound: &[U64x4; MAX_WORDS]) {
        for i in 0..N {
            self.valid_positions[i] = self.valid_positions[i] & L::load(&bound[i]);
        }
    }

    #[inline(always)]
    fn has_grown(&self, before: &Words<L>) -> bool {
        let mut added = L::splat(0);
        for i in 0..N {
            added = added | self.reached[i].and_not(before[i]);
        }
        !added.is_zero()
    }

    /// Returns whether some resting position has not been reached. If all have, rotations can add nothing.
    #[inline(always)]
    pub(super) fn has_unreached_resting_position(&self, plan: &ShiftPlan) -> bool {
        self.has_resting_position_outside(plan, &self.reached)
    }

    /// Rotates and slides once more. Returns whether another step might find another placement.
    #[inline(always)]
    pub(super) fn advance(&mut self, plan: &ShiftPlan) -> bool {
        let before = self.reached;
        if plan.rotations.is_empty() {
            self.propagate_sideways(plan);
        } else {
            self.rotate_and_slide::<false>(plan);
        }
        let mut covered = self.reached;
        for symmetry in &plan.symmetries {
            for i in 0..N {
                covered[i] = covered[i]
                    | self.reached[i].permute(&symmetry.order) & L::load(&symmetry.same_shape);
            }
        }
        self.has_grown(&before) & self.has_resting_position_outside(plan, &covered)
    }

    /// Returns the resting positions reached so far, with each set of cells in only one lane.
    #[inline(always)]
    pub(super) fn collect_placements(&self, plan: &ShiftPlan) -> [U64x4; N] {
        let mut found = self.reached;
        for symmetry in &plan.symmetries {
            for i in 0..N {
                found[i] = found[i].and_not(
                    self.reached[i].permute(&symmetry.order) & L::load(&symmetry.duplicate_lanes),
                );
            }
        }
        let mut words = [U64x4::default(); N];
        for i in 0..N {
            words[i] = found[i]
                .and_not(shift_up(&self.valid_positions, i, N, &plan.row))
                .store();
        }
        words
    }

    #[inline(always)]
    pub(super) fn suspend(&self, suspended: &mut SuspendedFlood) {
        for i in 0..N {
            suspended.0[i] = [self.valid_positions[i].store(), self.reached[i].store()];
        }
    }

    #[inline(always)]
    pub(super) fn resume(suspended: &SuspendedFlood) -> Self {
        let mut valid_positions = Self::empty_words();
        let mut reached = Self::empty_words();
        for i in 0..N {
            valid_positions[i] = L::load(&suspended.0[i][0]);
            reached[i] = L::load(&suspended.0[i][1]);
        }
        Self {
            valid_positions,
            reached,
        }
    }

    /// Returns the positions at which the piece overlaps `stack`: one shifted copy of the stack for each of its cells.
    #[inline(always)]
    fn compute_blocked(plan: &ShiftPlan, stack: &Stack) -> Words<L> {
        let mut filled = Self::empty_words();
        let mut blocked = Self::empty_words();
        for i in 0..N {
            filled[i] = L::splat(stack.0[i]);
        }
        for cell in &plan.cells {
            for i in 0..N {
                blocked[i] = blocked[i] | shift_down(&filled, i, N, cell);
            }
        }
        blocked
    }

    /// Extends every reached position down as far as possible, in strides that double.
    #[inline(always)]
    fn propagate_down(&mut self, plan: &ShiftPlan) {
        for i in (0..N).rev() {
            let mut valid_positions = self.valid_positions[i];
            let mut positions =
                self.reached[i] | shift_down(&self.reached, i, N, &plan.row) & valid_positions;
            for stride in [&plan.row.within_word, &plan.two_rows, &plan.four_rows] {
                positions = positions | positions.shr(stride) & valid_positions;
                valid_positions = valid_positions & valid_positions.shr(stride);
            }
            self.reached[i] = positions;
        }
    }

    /// Extends every reached position right as far as possible, up to three columns left, and then one row down.
    #[inline(always)]
    fn propagate_sideways(&mut self, plan: &ShiftPlan) {
        const ONE: U64x4 = U64x4([1; 4]);
        const TWO: U64x4 = U64x4([2; 4]);
        for i in 0..N {
            let valid_positions = self.valid_positions[i];
            let mut positions = self.reached[i];
            // With the last column masked out, no run of valid positions continues into the next row.
            let runs = valid_positions.and_not(L::load(&plan.last_column));
            // Adding a position's bit to its run propagates a carry to the run's end, flipping each bit on the way.
            let right = ((positions & runs).wrapping_add(runs) ^ runs) & valid_positions;
            positions = positions | positions.shr(&ONE) & runs;
            positions = positions | positions.shr(&TWO) & (runs & runs.shr(&ONE));
            self.reached[i] = positions | right;
        }
        for i in (0..N).rev() {
            self.reached[i] = self.reached[i]
                | shift_down(&self.reached, i, N, &plan.row) & self.valid_positions[i];
        }
    }

    /// Rotates every reached position in each direction. Each kick applies to the positions at which no earlier
    /// kick fits. Each direction starts from the previous one's result, which saves iterations in narrow holes.
    #[inline(always)]
    fn rotate_and_slide<const ANY_KICK: bool>(&mut self, plan: &ShiftPlan) {
        // In this function, the valid positions and the results are offset by `plan.kick_bias`.
        let mut with_open_space = self.valid_positions;
        let mut valid_positions = Self::empty_words();
        with_open_space[N] = L::load(&plan.between_walls);
        for i in 0..N + 1 {
            valid_positions[i] =
                shift_up(&with_open_space, i, N + 1, &plan.kick_bias) & L::load(&plan.word_mask);
        }
        for rotation in &plan.rotations {
            let mut pending = Self::empty_words();
            let mut moving = Self::empty_words();
            let mut rotated = Self::empty_words();
            for i in 0..N {
                pending[i] = self.reached[i].permute(&rotation.order);
            }
            for kick in &rotation.kicks {
                for i in 0..N {
                    let fitting = shift_down(&valid_positions, i, N + 1, &kick.shift)
                        & L::load(&kick.sources);
                    moving[i] = pending[i] & fitting;
                    if !ANY_KICK {
                        pending[i] = pending[i].and_not(fitting);
                    }
                }
                for i in 0..N + 1 {
                    rotated[i] = rotated[i] | shift_up(&moving, i, N, &kick.shift);
                }
            }
            for i in 0..N + 1 {
                rotated[i] = rotated[i] & valid_positions[i];
            }
            for i in 0..N {
                self.reached[i] = self.reached[i]
                    | shift_down(&rotated, i, N + 1, &plan.kick_bias) & self.valid_positions[i];
            }
            self.propagate_sideways(plan);
        }
    }

    /// Returns whether some resting position (a valid position with none below it) is not in `set`.
    #[inline(always)]
    fn has_resting_position_outside(&self, plan: &ShiftPlan, set: &Words<L>) -> bool {
        let mut outside = L::splat(0);
        for i in 0..N {
            outside = outside
                | self.valid_positions[i]
                    .and_not(shift_up(&self.valid_positions, i, N, &plan.row))
                    .and_not(set[i]);
        }
        !outside.is_zero()
    }

    #[inline(always)]
    fn empty_words() -> Words<L> {
        [L::splat(0); MAX_WORDS + 1]
    }
}

/// Returns word `i` of a bitmap of `len` words after a shift towards bit 0.
/// The unused top bits of each input word must be clear, and are not clear in the result.
#[inline(always)]
fn shift_down<L: Lanes>(words: &Words<L>, i: usize, len: usize, shift: &Shift) -> L {
    let same_word_bits = words[i].shr(&shift.within_word);
    if i + 1 < len {
        same_word_bits | words[i + 1].shl(&shift.across_words)
    } else {
        same_word_bits
    }
}

/// Returns word `i` of a bitmap of `len` words after a shift away from bit 0. `i` may be `len`, for the bits
/// that are shifted out of the top.
#[inline(always)]
fn shift_up<L: Lanes>(words: &Words<L>, i: usize, len: usize, shift: &Shift) -> L {
    let same_word_bits = if i < len {
        words[i].shl(&shift.within_word)
    } else {
        L::splat(0)
    };
    if i > 0 {
        same_word_bits | words[i - 1].shr(&shift.across_words)
    } else {
        same_word_bits
    }
}
