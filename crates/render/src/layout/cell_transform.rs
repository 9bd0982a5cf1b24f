//! Converts cell coordinates to pixel coordinates.

use crate::raster::Rect;

/// Maps the cells of a field or of a script panel to pixels in the frame.
#[derive(Clone, Copy)]
pub(super) struct CellTransform {
    /// The rectangle that covers all visible rows.
    pub rect: Rect,
    pub tile_size: f32,
}

impl CellTransform {
    pub(super) fn new(column_count: f32, rect: Rect) -> Self {
        Self {
            rect,
            tile_size: rect.width / column_count,
        }
    }

    /// Returns the pixel position of the cell coordinates `x` and `y`. Integers are cell centres.
    pub(super) fn to_pixels(self, x: f32, y: f32) -> (f32, f32) {
        (
            self.rect.x + (x - 0.5) * self.tile_size,
            self.rect.bottom() - (y - 0.5) * self.tile_size,
        )
    }

    /// Returns the rectangle of a cell, or `None` if the cell is above the visible rows.
    pub(super) fn get_cell_rect(self, x: i32, y: i32) -> Option<Rect> {
        let centre = self.to_pixels(x as f32, y as f32);
        (centre.1 > self.rect.y).then(|| Rect::from_centre(centre, self.tile_size, self.tile_size))
    }
}
