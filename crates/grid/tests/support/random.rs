//! Seeded random generators of fields, shapes, kicks and movement sets.

use luamino_grid::{Grid, Moves, Piece, Pose, Shape};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::ops::RangeInclusive;

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn next_int(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0.random_range(range)
    }

    pub fn next_word(&mut self) -> u64 {
        self.0.random()
    }

    pub fn next_bool(&mut self, percent: i32) -> bool {
        self.next_int(0..=99) < percent
    }

    /// Generates a field with scattered cells and a few full or nearly full rows, up to `stack_height` rows high.
    pub fn generate_grid(&mut self, width: i32, height: i32, stack_height: i32) -> Grid {
        let mut grid = Grid::new(width, height).unwrap();
        let density = self.next_int(2..=45);
        for y in 0..stack_height {
            let density = if self.next_bool(8) {
                self.next_int(80..=110)
            } else {
                density
            };
            for x in 0..width {
                grid.set(x, y, self.next_bool(density));
            }
        }
        grid
    }

    /// Generates up to `count` cells in a square of `box_size`. They need not be adjacent.
    pub fn generate_cells(&mut self, box_size: i32, count: i32) -> Vec<(i32, i32)> {
        (0..count)
            .map(|_| {
                (
                    self.next_int(0..=box_size - 1),
                    self.next_int(0..=box_size - 1),
                )
            })
            .collect()
    }

    /// Generates a piece whose states are true rotations, duplicates of one another, or unrelated.
    pub fn generate_piece(&mut self, box_size: i32, max_kick_distance: i32) -> Piece {
        let count = if self.next_bool(90) {
            self.next_int(1..=6)
        } else {
            self.next_int(1..=64)
        };
        let mut states = vec![self.generate_cells(box_size, count)];
        let is_true_rotation = self.next_bool(60);
        for state_index in 1..4 {
            states.push(if is_true_rotation {
                states[state_index - 1]
                    .iter()
                    .map(|&(x, y)| (y, box_size - 1 - x))
                    .collect()
            } else if self.next_bool(50) {
                states[self.next_int(0..=state_index as i32 - 1) as usize].clone()
            } else {
                self.generate_cells(box_size, count)
            });
        }
        let mut piece =
            Piece::new([0, 1, 2, 3].map(|state| Shape::new(states[state].clone()).unwrap()));
        for (from, quarter_turns) in
            (0..4).flat_map(|from| [1, 2, 3].map(|quarter_turns| (from, quarter_turns)))
        {
            let mut kicks = Vec::from_iter(self.next_bool(70).then_some((0, 0)));
            for _ in 0..self.next_int(0..=5) {
                kicks.push((
                    self.next_int(-max_kick_distance..=max_kick_distance),
                    self.next_int(-max_kick_distance..=max_kick_distance),
                ));
            }
            piece
                .set_kicks(from, (from + quarter_turns) % 4, &kicks)
                .unwrap();
        }
        piece
    }

    pub fn generate_moves(&mut self) -> Moves {
        Moves {
            left: self.next_bool(93),
            right: self.next_bool(93),
            clockwise: self.next_bool(85),
            anticlockwise: self.next_bool(75),
            half_turn: self.next_bool(40),
            down: self.next_bool(88),
            instant_gravity: self.next_bool(12),
        }
    }

    /// Generates a pose between the walls, if there is one, usually near the ceiling.
    pub fn generate_start(&mut self, grid: &Grid, piece: &Piece) -> Pose {
        let rotation = self.next_int(0..=3) as u8;
        let shape = piece.shape(rotation);
        let x = self.next_int(-shape.left()..=(grid.width() - 1 - shape.right()).max(0));
        let below_ceiling = if self.next_bool(60) {
            self.next_int(0..=2)
        } else {
            self.next_int(0..=grid.height())
        };
        Pose {
            x,
            y: grid.height() - 1 - shape.top() - below_ceiling,
            rotation,
        }
    }
}
