//! Changes that a script makes to the field, and the top-outs that can follow.

use super::Engine;
use super::state::{PendingTopOut, StackSize};
use crate::{Collapse, FieldError, Outcome, Picture, Scalar, TopOutCause};

impl Engine {
    pub fn set_cell(&mut self, x: i32, y: i32, tile: Option<char>) -> Result<(), FieldError> {
        if !self.field.contains(x, y) {
            let (width, height) = (self.rules.width, self.rules.total_height());
            return Err(FieldError::CellOutOfBounds {
                x,
                y,
                width,
                height,
            });
        }
        let tile = tile
            .map(|tile| self.rules.validate_tile(tile))
            .transpose()?;
        self.field.set(x, y, tile, self.tick);
        self.handle_field_change(false);
        Ok(())
    }

    pub fn set_cell_data(
        &mut self,
        x: i32,
        y: i32,
        value: Option<Scalar>,
    ) -> Result<(), FieldError> {
        let is_erasure = value.is_none();
        if self.field.set_data(x, y, value) || is_erasure {
            return Ok(());
        }
        Err(FieldError::DataOnEmptyCell { x, y })
    }

    pub fn clear_field(&mut self) {
        self.field.clear();
    }

    /// Replaces the whole field with `picture`, aligned with the floor.
    pub fn load_field(&mut self, picture: &Picture) -> Result<(), FieldError> {
        self.rules.validate_picture(picture)?;
        self.field.clear();
        self.push_rows(picture)
    }

    /// Inserts the rows of `picture` at the bottom of the field, and pushes the stack up.
    pub fn push_rows(&mut self, picture: &Picture) -> Result<(), FieldError> {
        self.rules.validate_picture(picture)?;
        let has_overflowed = self.field.push_rows(picture, self.tick);
        self.handle_field_change(has_overflowed);
        Ok(())
    }

    /// Removes the rows in the bit mask `rows` (bit 0 is the bottom row). The rows above move down.
    pub fn remove_rows(&mut self, rows: u64) {
        self.field.remove_rows(&self.rules, rows);
        self.handle_field_change(false);
    }

    pub fn collapse_stack(&mut self, mode: Collapse) {
        self.field.collapse(&self.rules, mode, u64::MAX);
        self.handle_field_change(false);
    }

    /// Moves the active piece out of the changed stack. Begins a top-out if it cannot, or if `has_overflowed`.
    pub(super) fn handle_field_change(&mut self, has_overflowed: bool) {
        let is_safe = self.raise_piece_to_fit() && !has_overflowed;
        if is_safe || self.outcome.is_some() {
            return;
        }
        self.begin_top_out(TopOutCause::Pushed).has_overflowed |= has_overflowed;
    }

    /// Ends the game as lost, unless the `top_out` handlers lower the stack or remove tiles from it.
    pub fn trigger_top_out(&mut self, cause: &str) {
        if self.outcome.is_none() {
            let stack_size = self.measure_stack();
            self.begin_top_out(TopOutCause::Script(cause.into()))
                .stack_size_to_reduce
                .get_or_insert(stack_size);
        }
    }

    /// Returns the pending top-out, and emits `top_out` only if there was none. One event covers every cause
    /// that occurs before the top-out is resolved.
    fn begin_top_out(&mut self, cause: TopOutCause) -> &mut PendingTopOut {
        if self.pending_top_out.is_none() {
            self.emit_top_out(cause);
        }
        self.pending_top_out.get_or_insert_default()
    }

    fn measure_stack(&self) -> StackSize {
        StackSize {
            height: self.field.grid().stack_height(),
            tile_count: self.field.cells().count(),
        }
    }

    /// Ends the game unless the `top_out` handlers made enough space.
    pub(super) fn resolve_top_out(&mut self, pending_top_out: PendingTopOut) {
        let current_size = self.measure_stack();
        let overflows =
            pending_top_out.has_overflowed && current_size.height == self.rules.total_height();
        let has_not_shrunk = |original_size: StackSize| {
            current_size.height >= original_size.height
                && current_size.tile_count >= original_size.tile_count
        };
        if !self.raise_piece_to_fit()
            || overflows
            || pending_top_out
                .stack_size_to_reduce
                .is_some_and(has_not_shrunk)
        {
            self.finish(Outcome::Lost);
        }
    }

    /// Moves the active piece up until it no longer overlaps the stack. Returns false if it fits in no row.
    pub(super) fn raise_piece_to_fit(&mut self) -> bool {
        if self.piece.is_none() {
            return true;
        }
        let row_offset =
            (0..self.rules.total_height()).find(|row_offset| self.fits(0, *row_offset));
        if let (Some(row_offset), Some(piece)) = (row_offset, &mut self.piece) {
            piece.pose.y += row_offset;
            self.timers.lowest_row += row_offset;
        }
        row_offset.is_some()
    }
}
