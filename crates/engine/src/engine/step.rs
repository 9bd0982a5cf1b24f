//! The engine's main loop, which defines the order of execution.
//!
//! Each iteration handles the first of these that is pending: an event, a request, the clears of a lock, the
//! spawn of a piece, and last the next task of the current input or tick. So every consequence of a task is
//! complete before the next task begins.

use super::Engine;
use super::state::Task;
use crate::{Event, StepResult};

impl Engine {
    /// Starts the next tick, unless the game is over or a choice is pending.
    #[inline]
    pub fn begin_tick(&mut self) {
        use Task::{EndDelays, Gravity, LockDelay, RepeatShift, RepeatSoftDrop, TickEvent};
        if self.outcome.is_some() || !self.choices.is_empty() {
            return;
        }
        self.tick += 1;
        self.begin_timer_tick();
        self.task_stack
            .extend([TickEvent, EndDelays, LockDelay, Gravity]);
        if self.held_actions.is_any_held() {
            self.task_stack.extend([RepeatSoftDrop, RepeatShift]);
        }
    }

    /// Runs until the caller must handle an event or a request. Returns `None` when the input or tick is complete.
    /// Discards each event whose [`Event::index`] is not a set bit of `event_mask`.
    #[inline]
    pub fn step(&mut self, event_mask: u32) -> Option<StepResult> {
        let is_subscribed = |event: &Event| event_mask >> event.index() & 1 == 1;
        loop {
            while let Some(event) = self.events.front() {
                if is_subscribed(event) {
                    return self.events.pop_front().map(StepResult::Event);
                }
                self.events.pop_front();
            }
            if self.outcome.is_some() {
                self.task_stack.clear();
                return None;
            }
            if !self.choices.is_empty() {
                return None;
            }
            let step = if self.requests.restart {
                self.restart();
                Some(StepResult::Restarted)
            } else if let Some(pending_top_out) = self.pending_top_out.take() {
                self.resolve_top_out(pending_top_out);
                None
            } else if self.is_cascade_due() {
                self.advance_cascade()
            } else if !self.is_paused_by_cascade() && self.is_spawn_due() {
                self.advance_spawn()
            } else if self.is_falling() && (self.needs_instant_drop() || self.must_lock()) {
                self.land_or_lock();
                None
            } else {
                let task = self.task_stack.pop()?;
                match self.run_task(task) {
                    // Nothing has changed since this iteration found no work of higher priority.
                    Some(StepResult::Event(Event::Tick)) if !is_subscribed(&Event::Tick) => {
                        if self.task_stack.is_empty() {
                            return None;
                        }
                        None
                    }
                    step => step,
                }
            };
            if step.is_some() {
                return step;
            }
        }
    }

    #[inline]
    fn run_task(&mut self, task: Task) -> Option<StepResult> {
        match task {
            Task::RunAction {
                action,
                repeat_count,
                is_repeat,
            } => return self.run_action(action, repeat_count, is_repeat),
            Task::InterleavedShift {
                action,
                repeat_count,
            } => self.run_interleaved_shift(action, repeat_count),
            Task::EarlySoftDrop => self.apply_early_soft_drop(),
            Task::EarlyGravity => self.apply_early_gravity(),
            Task::RepeatShift => self.repeat_shift(),
            Task::RepeatSoftDrop => self.repeat_soft_drop(),
            Task::Gravity => return self.apply_gravity_with_fast_path(),
            Task::LockDelay => self.advance_lock_delay(),
            Task::EndDelays => self.end_delays(),
            Task::TickEvent => return Some(StepResult::Event(Event::Tick)),
        }
        None
    }

    /// Applies gravity. In most ticks the piece is idle, so no work of higher priority can arise before the `tick`
    /// event; the remaining tasks then run here, which saves the loop iterations that would check for it.
    #[inline]
    fn apply_gravity_with_fast_path(&mut self) -> Option<StepResult> {
        self.apply_gravity();
        let is_idle = self.events.is_empty()
            && !self.requests.lock
            && self.cascade.is_none()
            && self.is_falling();
        if !is_idle
            || !self
                .task_stack
                .ends_with(&[Task::TickEvent, Task::EndDelays, Task::LockDelay])
        {
            return None;
        }
        self.task_stack.pop();
        self.advance_lock_delay();
        if self.requests.lock {
            return None;
        }
        // With a piece in play and no cascade, no delay is running.
        self.task_stack.truncate(self.task_stack.len() - 2);
        Some(StepResult::Event(Event::Tick))
    }

    fn end_delays(&mut self) {
        if let Some(cascade) = &mut self.cascade {
            cascade.end_delay_if_due(self.tick);
        }
        self.end_entry_delay();
    }

    /// Cancels the scheduled actions, so that repeats meant for one piece do not affect the next.
    pub(super) fn cancel_repeats(&mut self) {
        self.task_stack.retain(|task| task.action().is_none());
    }
}
