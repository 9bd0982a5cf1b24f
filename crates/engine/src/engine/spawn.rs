//! The next queue, and the three ways in which a piece spawns: from the queue, from hold, or by a swap.

use super::Engine;
use super::state::Phase;
use crate::{
    ActivePiece, Event, Outcome, QueuedPiece, RngStream, SpawnCause, StepResult, TopOutCause,
};

/// The maximum number of pieces that may be put in the queue at once.
pub const MAX_QUEUE_LENGTH: usize = 100_000;

impl Engine {
    /// Returns a uniformly random piece. This is the default randomizer.
    pub fn generate_random_piece(&mut self) -> QueuedPiece {
        let last_index = self.rules.pieces.len() as u64 - 1;
        QueuedPiece::from_kind(
            self.random_mut(RngStream::Pieces)
                .next_integer_up_to(last_index) as usize,
        )
    }

    /// Responds to [`StepResult::NextPiece`]. `None` means that the rules have no more pieces.
    pub fn provide_next_piece(&mut self, queued_piece: Option<QueuedPiece>) {
        self.is_out_of_pieces = queued_piece.is_none();
        self.queue.extend(queued_piece);
    }

    /// Responds to [`StepResult::EntryRotation`]: spawns the piece in the state `rotation`, or in state 0 if that is
    /// blocked.
    pub fn provide_entry_rotation(&mut self, rotation: u8) {
        let Phase::Spawning {
            queued_piece,
            cause,
            is_last_attempt,
        } = &mut self.phase
        else {
            return;
        };
        let (queued_piece, cause, was_last_attempt) =
            (queued_piece.clone(), *cause, *is_last_attempt);
        *is_last_attempt = true;
        match self
            .try_position_at_entry(&queued_piece, rotation % 4)
            .or_else(|| self.try_position_at_entry(&queued_piece, 0))
        {
            Some(piece) => self.spawn_piece(piece, cause),
            None => self.handle_spawn_failure(TopOutCause::Blocked, was_last_attempt),
        }
    }

    /// Replaces the whole next queue with `pieces`.
    pub fn set_queue(&mut self, pieces: Vec<QueuedPiece>) {
        self.queue = pieces.into();
        self.is_out_of_pieces = false;
    }

    fn apply_initial_position(&mut self) {
        self.phase = Phase::NEXT_PIECE;
        let Some(initial_position) = self.initial_position.take() else {
            return;
        };
        self.queue = initial_position
            .pieces
            .iter()
            .cloned()
            .chain(self.queue.drain(..))
            .collect();
        if let Some(board) = &initial_position.board {
            self.load_field(board)
                .expect("the board was checked against these rules");
        }
    }

    /// Returns whether [`Self::swap_piece`] without a `replacement` would find the queue empty.
    pub fn swap_needs_piece(&self) -> bool {
        self.piece.is_some() && self.queue.is_empty()
    }

    /// Replaces the active piece with `replacement`, or else with the first piece of the queue, if it fits.
    /// Returns whether the piece was replaced.
    pub fn swap_piece(&mut self, replacement: Option<QueuedPiece>) -> bool {
        let candidate = replacement
            .as_ref()
            .or(self.queue.front())
            .filter(|_| self.piece.is_some());
        let Some(piece) =
            candidate.and_then(|queued_piece| self.try_position_at_entry(queued_piece, 0))
        else {
            return false;
        };
        if replacement.is_none() {
            self.take_from_queue();
        }
        let gravity_accumulator = self.timers.gravity_accumulator;
        self.spawn_piece(piece, SpawnCause::Swap);
        self.timers.gravity_accumulator = gravity_accumulator;
        true
    }

    /// Returns whether a hold would find the queue empty.
    pub fn hold_needs_piece(&self) -> bool {
        self.can_hold && self.held.is_none() && self.queue.is_empty() && !self.is_out_of_pieces
    }

    pub(super) fn hold_piece(&mut self) -> bool {
        let has_replacement = self.held.is_some() || !self.queue.is_empty();
        let Some(piece) = self.piece.take_if(|_| self.can_hold && has_replacement) else {
            return false;
        };
        let cause = SpawnCause::Hold;
        self.phase = match self.held.replace(piece.queued_piece.clone()) {
            Some(queued_piece) => Phase::Spawning {
                queued_piece,
                cause,
                is_last_attempt: false,
            },
            None => Phase::Dequeuing {
                cause,
                is_last_attempt: false,
            },
        };
        self.can_hold = false;
        self.events.push_back(Event::Hold { piece });
        true
    }

    pub(super) fn end_entry_delay(&mut self) {
        if matches!(self.phase, Phase::EntryDelay { end_tick } if self.tick >= end_tick) {
            self.phase = Phase::NEXT_PIECE;
            self.is_out_of_pieces = false;
        }
    }

    fn needs_preview_piece(&self) -> bool {
        self.queue.len() < self.settings.previews && !self.is_out_of_pieces
    }

    #[inline]
    pub(super) fn is_spawn_due(&self) -> bool {
        !matches!(self.phase, Phase::InPlay | Phase::EntryDelay { .. })
            || self.needs_preview_piece()
    }

    pub(super) fn advance_spawn(&mut self) -> Option<StepResult> {
        match self.phase {
            Phase::Starting => self.apply_initial_position(),
            Phase::Locked => {
                self.is_out_of_pieces = false;
                self.phase = match self.settings.entry_delay {
                    0 => Phase::NEXT_PIECE,
                    delay => Phase::EntryDelay {
                        end_tick: self.tick + u64::from(delay),
                    },
                };
            }
            Phase::Dequeuing { .. } if self.queue.is_empty() && !self.is_out_of_pieces => {
                return Some(StepResult::NextPiece);
            }
            Phase::Dequeuing {
                cause,
                is_last_attempt,
            } => match self.take_from_queue() {
                Some(queued_piece) => {
                    self.phase = Phase::Spawning {
                        queued_piece,
                        cause,
                        is_last_attempt: false,
                    }
                }
                None => {
                    self.is_out_of_pieces = false;
                    self.phase = Phase::Dequeuing {
                        cause,
                        is_last_attempt: true,
                    };
                    self.handle_spawn_failure(TopOutCause::Empty, is_last_attempt);
                }
            },
            Phase::Spawning { .. } if !self.needs_preview_piece() => {
                return Some(StepResult::EntryRotation);
            }
            Phase::Spawning { .. } | Phase::InPlay | Phase::EntryDelay { .. } => {
                return Some(StepResult::NextPiece);
            }
        }
        None
    }

    fn take_from_queue(&mut self) -> Option<QueuedPiece> {
        self.is_out_of_pieces = false;
        self.queue.pop_front()
    }

    /// Emits `top_out` so that its handlers can make room, or ends the game if they have already had that attempt.
    fn handle_spawn_failure(&mut self, cause: TopOutCause, was_last_attempt: bool) {
        if was_last_attempt {
            self.finish(Outcome::Lost)
        } else {
            self.emit_top_out(cause)
        }
    }

    /// Returns `queued_piece` at its spawn pose for `rotation`, or `None` if it does not fit there.
    pub(super) fn try_position_at_entry(
        &self,
        queued_piece: &QueuedPiece,
        rotation: u8,
    ) -> Option<ActivePiece> {
        let kind = &self.rules.pieces[queued_piece.kind];
        let pose = kind.entry_pose(&self.rules, rotation);
        let fits = self
            .field
            .grid()
            .fits(kind.masks.shape(rotation), pose.x, pose.y);
        fits.then(|| ActivePiece {
            queued_piece: queued_piece.clone(),
            pose,
        })
    }

    fn spawn_piece(&mut self, piece: ActivePiece, cause: SpawnCause) {
        self.piece = Some(piece.clone());
        self.phase = Phase::InPlay;
        self.queue_spawn_count += u64::from(cause == SpawnCause::Queue);
        self.requests.lock = false;
        self.reset_timers();
        self.apply_repeat_pause();
        self.events.push_back(Event::Spawn { piece, cause });
    }
}
