//! Lists the placements on one stack.

use super::PackedSearch;
use super::flood::Flood;
use super::lanes::{LaneJob, Lanes, U64x4};
use super::layout::MAX_WORDS;
use crate::search::rules::Position;
use crate::{Grid, Pose};

impl PackedSearch {
    /// Appends the placements to `poses`. Returns false if the stack or the piece is too high for a packed search.
    pub(in crate::search) fn list_placements(
        &mut self,
        grid: &Grid,
        start: Position,
        poses: &mut Vec<Pose>,
    ) -> bool {
        self.set_start(start);
        self.simd_level.run(ListJob {
            packed: self,
            grid,
            start,
            poses,
        })
    }
}

struct ListJob<'a> {
    packed: &'a PackedSearch,
    grid: &'a Grid,
    start: Position,
    poses: &'a mut Vec<Pose>,
}

impl LaneJob for ListJob<'_> {
    /// Whether the packed search was applicable.
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        if self.grid.stack_height() > self.packed.max_stack_height {
            return self.search_from_start::<L>();
        }
        match self.packed.required_word_count(self.grid.stack_height()) {
            1 => self.search_from_open_space::<L, 1>(),
            2 => self.search_from_open_space::<L, 2>(),
            3 => self.search_from_open_space::<L, 3>(),
            _ => self.search_from_open_space::<L, MAX_WORDS>(),
        }
        true
    }
}

impl ListJob<'_> {
    #[inline(always)]
    fn search_from_open_space<L: Lanes, const N: usize>(self) {
        let PackedSearch { layout, plan, .. } = self.packed;
        let mut flood = Flood::<L, N>::from_open_space(plan, &layout.pack_grid(self.grid));
        if flood.has_unreached_resting_position(plan) {
            while flood.advance(plan) {}
        }
        self.append_poses(flood.collect_placements(plan));
    }

    #[inline(always)]
    fn search_from_start<L: Lanes>(self) -> bool {
        let PackedSearch {
            layout,
            plan,
            open_space,
            ..
        } = self.packed;
        let Position { x, y, rotation } = self.start;
        let rows = 0..layout.total_rows();
        if !(rows.contains(&self.grid.stack_height())
            && rows.contains(&y)
            && (0..layout.width).contains(&x))
        {
            return false;
        }
        let mut start = [U64x4::default(); MAX_WORDS];
        start[(y / layout.rows_per_word) as usize].0[rotation] =
            1 << layout.bit_offset((x, y % layout.rows_per_word));
        let stack = layout.pack_grid(self.grid);
        let Some(flood) =
            Flood::<L, MAX_WORDS>::from_position(plan, &stack, &start, &open_space.upper_bounds)
        else {
            return false;
        };
        self.append_poses(flood.collect_placements(plan));
        true
    }

    #[inline(always)]
    fn append_poses<const N: usize>(self, found: [U64x4; N]) {
        let PackedSearch { rules, layout, .. } = self.packed;
        for rotation in 0..4 {
            let mut origin = rules.to_pose(Position {
                x: 0,
                y: 0,
                rotation,
            });
            for word in &found {
                // A range has a known length, so `extend` skips a capacity check for each pose.
                let mut positions = word.0[rotation];
                self.poses.extend((0..positions.count_ones()).map(move |_| {
                    let (x, y) = layout.cell_of_bit[positions.trailing_zeros() as usize % 64];
                    positions &= positions - 1;
                    Pose {
                        x: origin.x + i32::from(x),
                        y: origin.y + i32::from(y),
                        ..origin
                    }
                }));
                origin.y += layout.rows_per_word;
            }
        }
    }
}
