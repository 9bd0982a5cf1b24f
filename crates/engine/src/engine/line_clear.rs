//! Locking and the line clear pipeline: find clears, remove them, wait for the clear delay, collapse the stack,
//! and repeat until nothing clears.

use std::sync::Arc;

use super::Engine;
use super::state::{Cascade, ClearStage, Phase};
use crate::{Clear, ClearSelection, ClearStats, DropCause, Event, StepResult};

impl Engine {
    pub fn clear_stats(&self) -> ClearStats {
        self.clear_stats
    }

    /// Returns the clear whose clear delay is running, and the tick in which that delay ends.
    pub fn pending_clear(&self) -> Option<(&Clear, u64)> {
        match &self.cascade.as_ref()?.stage {
            ClearStage::ClearDelay(clear, end_tick) => Some((clear, *end_tick)),
            _ => None,
        }
    }

    /// Returns the default clear selection: every full row.
    pub fn select_full_rows(&self) -> ClearSelection {
        ClearSelection {
            rows: self.field.grid().full_rows(),
            ..ClearSelection::default()
        }
    }

    /// Responds to [`StepResult::FindClears`] with the rows and cells to remove.
    pub fn provide_clears(&mut self, selection: &ClearSelection) {
        let Some(mut cascade) = self.cascade.take() else {
            return;
        };
        self.requests.resolve = false;
        let is_empty_selection = selection.rows == 0 && selection.cells.is_empty();
        let (cells, ages) = if is_empty_selection {
            Default::default()
        } else {
            self.field
                .remove_cells(selection.rows, &selection.cells, self.tick)
        };
        if cells.is_empty() {
            if cascade.emits_settle {
                self.events.push_back(Event::Settle {
                    lines: cascade.lines,
                    chain: cascade.chain,
                });
            }
            return;
        }
        let lines = selection.lines.unwrap_or(selection.rows.count_ones());
        cascade.lines = cascade.lines.saturating_add(lines);
        cascade.chain = cascade.chain.saturating_add(1);
        let clear = Arc::new(Clear {
            lines,
            rows: selection.rows,
            cells,
            ages,
            chain: cascade.chain,
        });
        self.events.push_back(Event::Remove(clear.clone()));
        self.cascade = Some(Cascade {
            stage: ClearStage::Removed(clear),
            ..cascade
        });
    }

    pub(super) fn lock_piece(&mut self) {
        self.finish_collapse_immediately();
        let Some(piece) = self.piece.take() else {
            return;
        };
        for cell in piece.cells(&self.rules) {
            self.field
                .lock_cell(cell, piece.connections(&self.rules, cell), self.tick);
        }
        self.placed_count += 1;
        self.lock_count += 1;
        self.can_hold = true;
        self.requests.lock = false;
        let soft_drop_carries = self.effective_handling().soft_drop_carries;
        self.held_actions.record_lock(self.tick, soft_drop_carries);
        self.cancel_repeats();
        self.phase = Phase::Locked;
        match &mut self.cascade {
            Some(cascade) => cascade.is_interrupted = true,
            None => self.cascade = Some(Cascade::new(true)),
        }
        self.events.push_back(Event::Lock {
            piece,
            last_movement: self.timers.last_movement,
            kick: self.timers.last_kick,
        });
    }

    /// Completes any collapse in progress, so that a piece never locks on a stack that is still falling.
    /// A piece that was resting on the stack falls with it.
    fn finish_collapse_immediately(&mut self) {
        if self.cascade.is_some() && self.field.has_falling_blocks() {
            let was_grounded = !self.fits(0, -1);
            self.field.advance_collapse(u8::MAX);
            self.handle_field_change(false);
            if was_grounded {
                self.drop_to_ground(DropCause::Gravity);
            }
        }
    }

    #[inline]
    pub(super) fn is_cascade_due(&self) -> bool {
        match &self.cascade {
            Some(cascade) => !cascade.is_waiting(),
            None => self.requests.resolve && self.phase != Phase::Starting,
        }
    }

    pub(super) fn advance_cascade(&mut self) -> Option<StepResult> {
        let cascade = self.cascade.get_or_insert_with(|| Cascade::new(false));
        let allows_delay = !cascade.is_interrupted;
        let mode = self.settings.collapse;
        match std::mem::replace(&mut cascade.stage, ClearStage::Find) {
            ClearStage::Find => return Some(StepResult::FindClears),
            ClearStage::Removed(clear) if self.settings.clear_delay > 0 => {
                cascade.stage =
                    ClearStage::ClearDelay(clear, self.tick + u64::from(self.settings.clear_delay));
            }
            ClearStage::Removed(clear)
            | ClearStage::ClearDelay(clear, _)
            | ClearStage::Collapse(clear) => {
                let emptied_rows = self.field.take_emptied_rows();
                if allows_delay && self.settings.collapse_delay > 0 {
                    self.field.plan_collapse(&self.rules, mode, emptied_rows);
                    self.schedule_or_end_collapse(clear);
                } else {
                    self.field.collapse(&self.rules, mode, emptied_rows);
                    self.end_collapse(clear);
                }
            }
            ClearStage::CollapseRow(clear) if allows_delay => {
                self.field.advance_collapse(1);
                self.handle_field_change(false);
                self.schedule_or_end_collapse(clear);
            }
            ClearStage::CollapseRow(clear) | ClearStage::CollapseDelay(clear, _) => {
                self.field.advance_collapse(u8::MAX);
                self.end_collapse(clear);
            }
        }
        None
    }

    fn schedule_or_end_collapse(&mut self, clear: Arc<Clear>) {
        let end_tick = self.tick + u64::from(self.settings.collapse_delay);
        match &mut self.cascade {
            Some(cascade) if self.field.has_falling_blocks() => {
                cascade.stage = ClearStage::CollapseDelay(clear, end_tick)
            }
            _ => self.end_collapse(clear),
        }
    }

    fn end_collapse(&mut self, clear: Arc<Clear>) {
        if self
            .cascade
            .as_ref()
            .is_some_and(|cascade| cascade.is_interrupted)
        {
            self.cascade = Some(Cascade::new(true));
        }
        self.lines += u64::from(clear.lines);
        self.clear_stats.record_clear(&clear);
        self.events.push_back(Event::Clear(clear));
        self.handle_field_change(false);
    }
}
