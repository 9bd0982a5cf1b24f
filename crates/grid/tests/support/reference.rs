//! A naive, cell-by-cell reference implementation of `Grid`.

use luamino_grid::{Grid, Piece, Pose};

pub type Cells = Vec<(i32, i32)>;

/// A piece with its shapes as lists of cells.
pub struct ReferencePiece {
    pub cells: [Cells; 4],
    pub piece: Piece,
}

impl ReferencePiece {
    pub fn new(piece: &Piece) -> Self {
        let cells = [0, 1, 2, 3].map(|rotation| piece.shape(rotation).cells().collect());
        Self {
            cells,
            piece: piece.clone(),
        }
    }

    pub fn shape(&self, pose: Pose) -> &Cells {
        &self.cells[usize::from(pose.rotation)]
    }

    /// Returns the cells of the field that the piece covers at `pose`, in order.
    pub fn covered_cells(&self, pose: Pose) -> Cells {
        self.shape(pose)
            .iter()
            .map(|(x, y)| (pose.x + x, pose.y + y))
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReferenceGrid {
    pub width: i32,
    pub height: i32,
    /// The cells in row-major order, from the floor up.
    cells: Vec<bool>,
}

impl ReferenceGrid {
    pub fn new(grid: &Grid) -> Self {
        let (width, height) = (grid.width(), grid.height());
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| grid.get(x, y)));
        Self {
            width,
            height,
            cells: cells.collect(),
        }
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        is_inside.then(|| (y * self.width + x) as usize)
    }

    pub fn get(&self, x: i32, y: i32) -> bool {
        self.index(x, y).is_none_or(|index| self.cells[index])
    }

    pub fn set(&mut self, x: i32, y: i32, filled: bool) {
        if let Some(index) = self.index(x, y) {
            self.cells[index] = filled;
        }
    }

    pub fn column_height(&self, x: i32) -> i32 {
        (0..self.height)
            .rfind(|&y| self.get(x, y))
            .map_or(0, |y| y + 1)
    }

    pub fn fits(&self, cells: &Cells, x: i32, y: i32) -> bool {
        cells.iter().all(|(dx, dy)| !self.get(x + dx, y + dy))
    }

    pub fn drop_distance(&self, cells: &Cells, x: i32, y: i32) -> i32 {
        let free_distances = (0..).take_while(|rows| self.fits(cells, x, y - rows));
        free_distances.last().unwrap_or(0)
    }

    pub fn lock(&mut self, cells: &Cells, x: i32, y: i32) {
        for (dx, dy) in cells {
            self.set(x + dx, y + dy, true);
        }
    }

    pub fn turn(
        &self,
        piece: &ReferencePiece,
        pose: Pose,
        quarter_turns: i32,
    ) -> Option<(Pose, (i32, i32))> {
        let rotation = (i32::from(pose.rotation) + quarter_turns).rem_euclid(4) as u8;
        for &(dx, dy) in piece.piece.kicks(pose.rotation, rotation) {
            let rotated = Pose {
                x: pose.x + dx,
                y: pose.y + dy,
                rotation,
            };
            if self.fits(piece.shape(rotated), rotated.x, rotated.y) {
                return Some((rotated, (dx, dy)));
            }
        }
        None
    }

    pub fn full_rows(&self) -> u64 {
        let full = (0..self.height).filter(|&y| (0..self.width).all(|x| self.get(x, y)));
        full.map(|y| 1 << y).sum()
    }

    pub fn remove_rows(&mut self, mask: u64) {
        let mut remaining_rows = (0..self.height).filter(|y| mask >> y & 1 == 0);
        for y in 0..self.height {
            let source = remaining_rows.next();
            for x in 0..self.width {
                self.set(x, y, source.is_some_and(|source| self.get(x, source)));
            }
        }
    }
}
