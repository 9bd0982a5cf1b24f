//! Moves, rotates and drops the active piece.

use luamino_grid::Pose;

use super::Engine;
use crate::{ActivePiece, Cell, DropCause, Event, Movement, PieceError};

impl Engine {
    /// Returns whether the active piece would fit at the offset (`dx`, `dy`) from its position.
    #[inline]
    pub fn fits(&self, dx: i32, dy: i32) -> bool {
        self.piece.as_ref().is_some_and(|piece| {
            let (x, y) = (
                piece.pose.x.saturating_add(dx),
                piece.pose.y.saturating_add(dy),
            );
            self.field.grid().fits(piece.shape(&self.rules), x, y)
        })
    }

    /// Returns the number of rows that the active piece can fall.
    pub fn drop_distance(&self) -> i32 {
        self.piece.as_ref().map_or(0, |piece| {
            self.field
                .grid()
                .drop_distance(piece.shape(&self.rules), piece.pose.x, piece.pose.y)
        })
    }

    /// Moves the active piece by (`dx`, `dy`) if it fits there, and returns whether it did. A downward move is
    /// reported with `cause`.
    pub fn move_piece(&mut self, dx: i32, dy: i32, cause: DropCause) -> bool {
        if !self.fits(dx, dy) {
            return false;
        }
        if dx != 0 || dy > 0 {
            self.events.push_back(Event::Move {
                dx,
                dy: dy.max(0),
                is_repeated: self.held_actions.is_repeating,
            });
            self.apply_movement(Movement::Move, |pose| Pose {
                x: pose.x + dx,
                y: pose.y + dy.max(0),
                ..pose
            });
        }
        if dy < 0 {
            self.lower_piece(-dy, cause);
        }
        self.apply_instant_gravity();
        true
    }

    /// Rotates the active piece clockwise by `quarter_turns`, with the first wall kick that fits.
    /// Returns whether it succeeded.
    pub fn rotate_piece(&mut self, quarter_turns: i32) -> bool {
        let Some(piece) = &self.piece else {
            return false;
        };
        if quarter_turns % 4 == 0 {
            return true;
        }
        let masks = &piece.kind(&self.rules).masks;
        let Some((pose, kick)) = self.field.grid().turn(masks, piece.pose, quarter_turns % 4)
        else {
            return false;
        };
        self.events.push_back(Event::Rotate {
            from: piece.pose.rotation,
            to: pose.rotation,
            kick,
        });
        self.apply_movement(Movement::Rotate, |_| pose);
        self.timers.last_kick = Some(kick);
        self.apply_repeat_pause();
        self.apply_instant_gravity();
        true
    }

    /// Returns the cells that the active piece would cover after `quarter_turns` clockwise, without a wall kick.
    pub fn get_rotated_cells(&self, quarter_turns: i32) -> Option<Vec<Cell>> {
        let ActivePiece { queued_piece, pose } = self.piece.as_ref()?;
        let rotation = (pose.rotation + quarter_turns.rem_euclid(4) as u8) % 4;
        Some(
            queued_piece
                .cells(&self.rules, Pose { rotation, ..*pose })
                .collect(),
        )
    }

    /// Assigns `tiles` to the active piece's cells, in reading order. Returns whether there was an active piece.
    pub fn paint_piece(&mut self, tiles: &str) -> Result<bool, PieceError> {
        let Some(piece) = &mut self.piece else {
            return Ok(false);
        };
        piece
            .queued_piece
            .paint(&self.rules, piece.pose.rotation, tiles)
            .map(|()| true)
    }

    pub(super) fn soft_drop(&mut self) -> bool {
        if self.move_piece(0, -1, DropCause::Soft) {
            self.restart_gravity_after_soft_drop();
            return true;
        }
        if self.settings.soft_drop_locks {
            self.request_lock();
        }
        self.requests.lock
    }

    pub(super) fn drop_to_ground(&mut self, cause: DropCause) {
        self.lower_piece(self.drop_distance(), cause);
    }

    /// Moves the active piece down by `rows`, which the caller has checked to be free.
    pub(super) fn lower_piece(&mut self, rows: i32, cause: DropCause) {
        if let Some(piece) = self.piece.as_mut().filter(|_| rows > 0) {
            piece.pose.y -= rows;
            self.timers.last_movement = Some(Movement::Drop);
            self.timers.last_kick = None;
            self.events.push_back(Event::Drop { rows, cause });
            self.update_lowest_row();
        }
    }

    fn apply_movement(&mut self, movement: Movement, transform: impl FnOnce(Pose) -> Pose) {
        self.consume_lock_reset();
        if let Some(piece) = &mut self.piece {
            piece.pose = transform(piece.pose);
        }
        self.timers.last_movement = Some(movement);
        self.timers.last_kick = None;
        self.update_lowest_row();
    }

    fn apply_instant_gravity(&mut self) {
        if self.needs_instant_drop() {
            self.drop_to_ground(DropCause::Gravity);
        }
    }
}
