//! Presses, releases and auto-repeat: delayed auto shift (DAS), auto repeat rate (ARR) and soft drop.

use super::Engine;
use super::auto_shift::{AutoRepeat, HeldActions, MAX_REPEATS_PER_TICK};
use super::state::Task;
use crate::{BuiltinAction, DropCause, Edition, EffectiveHandling, Event, StepResult};

impl Engine {
    pub fn is_action_held(&self, action: usize) -> bool {
        action < self.rules.actions.len() && self.held_actions.held_mask >> action & 1 == 1
    }

    /// Presses the action at index `action`. Does nothing if the index is out of range.
    pub fn press(&mut self, action: usize) {
        let Some(definition) = self
            .rules
            .actions
            .get(action)
            .filter(|_| self.outcome.is_none())
        else {
            return;
        };
        self.held_actions.held_mask |= 1 << action;
        if self.rules.has_key_handlers {
            self.events.push_back(Event::Press { action });
        }
        let handling = self.effective_handling();
        let is_instant = match definition.builtin {
            Some(BuiltinAction::Left | BuiltinAction::Right) => {
                self.held_actions.shift = Some(AutoRepeat {
                    action,
                    remaining_ticks: handling.das,
                });
                handling.das == 0.0 && handling.arr == 0.0
            }
            Some(BuiltinAction::SoftDrop) => {
                self.held_actions.soft_drop = Some(AutoRepeat {
                    action,
                    remaining_ticks: handling.soft_drop,
                });
                handling.soft_drop == 0.0
            }
            Some(BuiltinAction::HardDrop) if self.is_hard_drop_guarded() => return,
            _ => false,
        };
        if self.accepts_action(action) {
            let repeat_count = if is_instant { MAX_REPEATS_PER_TICK } else { 1 };
            self.task_stack.push(Task::RunAction {
                action,
                repeat_count,
                is_repeat: false,
            });
        }
    }

    pub fn release(&mut self, action: usize) {
        if !self.is_action_held(action) {
            return;
        }
        self.held_actions.held_mask &= !(1 << action);
        self.emit_release(action);
        self.held_actions
            .soft_drop
            .take_if(|auto_repeat| auto_repeat.action == action);
        if self
            .held_actions
            .shift
            .is_some_and(|auto_repeat| auto_repeat.action == action)
        {
            let directions = [BuiltinAction::Left, BuiltinAction::Right].into_iter();
            let other_direction = directions
                .filter_map(|direction| self.rules.find_builtin_action(direction))
                .find(|action| self.is_action_held(*action));
            self.held_actions.shift = other_direction.map(|action| AutoRepeat {
                action,
                remaining_ticks: self.effective_handling().das,
            });
        }
    }

    fn emit_release(&mut self, action: usize) {
        if self.rules.has_key_handlers && self.outcome.is_none() {
            self.events.push_back(Event::Release { action });
        }
    }

    /// Returns whether `action` can run in the current state.
    fn accepts_action(&self, action: usize) -> bool {
        self.is_falling() || (self.rules.actions[action].is_anytime && self.choices.is_empty())
    }

    pub fn release_all(&mut self) {
        for action in 0..self.rules.actions.len() {
            if self.is_action_held(action) {
                self.emit_release(action);
            }
        }
        self.held_actions = HeldActions {
            auto_lock_tick: self.held_actions.auto_lock_tick,
            ..HeldActions::default()
        };
    }

    /// Selects the 0-based option `index` of the pending choice. Returns false if there is no such option.
    pub fn select_choice(&mut self, index: usize) -> bool {
        let is_valid = self
            .choices
            .pop_front_if(|choice| index < choice.labels.len())
            .is_some();
        if is_valid {
            self.events.push_back(Event::Choice { index });
        }
        is_valid
    }

    /// Applies the built-in effect of `builtin`. Returns whether it had any effect.
    pub fn perform_action(&mut self, builtin: BuiltinAction) -> bool {
        match builtin {
            BuiltinAction::Left => self.move_piece(-1, 0, DropCause::Script),
            BuiltinAction::Right => self.move_piece(1, 0, DropCause::Script),
            BuiltinAction::SoftDrop => self.soft_drop(),
            BuiltinAction::HardDrop => {
                self.drop_to_ground(DropCause::Hard);
                self.request_lock();
                self.held_actions.is_hard_dropped = self.requests.lock;
                self.requests.lock
            }
            BuiltinAction::RotateCw => self.rotate_piece(1),
            BuiltinAction::RotateCcw => self.rotate_piece(-1),
            BuiltinAction::Rotate180 => self.rotate_piece(2),
            BuiltinAction::Hold => self.hold_piece(),
        }
    }

    /// Responds to [`StepResult::RunAction`]. Unless `has_succeeded`, the action stops repeating in this tick.
    pub fn provide_action_result(&mut self, action: usize, has_succeeded: bool) {
        self.held_actions.is_repeating = false;
        if !has_succeeded {
            self.task_stack.retain(|task| task.action() != Some(action));
        }
    }

    pub(super) fn run_action(
        &mut self,
        action: usize,
        repeat_count: u32,
        is_repeat: bool,
    ) -> Option<StepResult> {
        if !self.accepts_action(action) {
            return None;
        }
        let definition = &self.rules.actions[action];
        let (builtin, is_scripted) = (definition.builtin, definition.is_scripted());
        if builtin == Some(BuiltinAction::Hold) && self.hold_needs_piece() {
            self.task_stack.push(Task::RunAction {
                action,
                repeat_count,
                is_repeat,
            });
            return Some(StepResult::NextPiece);
        }
        self.held_actions.is_repeating = is_repeat;
        // A fast soft drop stops when the piece lands; only a later soft drop may lock it.
        let is_last_repeat = builtin == Some(BuiltinAction::SoftDrop)
            && repeat_count > 1
            && self.drop_distance() <= 1;
        self.schedule_repeats(action, if is_last_repeat { 0 } else { repeat_count - 1 });
        match builtin {
            Some(builtin) if !is_scripted => {
                let has_succeeded = self.perform_action(builtin);
                self.provide_action_result(action, has_succeeded);
                None
            }
            _ => Some(StepResult::RunAction(action)),
        }
    }

    pub(super) fn repeat_shift(&mut self) {
        let interval = self.effective_handling().arr;
        let has_piece = self.is_falling();
        let Some(auto_repeat) = &mut self.held_actions.shift else {
            return;
        };
        let action = auto_repeat.action;
        let repeat_count = auto_repeat.advance_tick(interval, has_piece);
        // Only an instant repeat (ARR 0) takes no time, and so carries the piece over a gap.
        if interval > 0.0 && self.edition > Edition::FIRST {
            self.run_interleaved_shift(action, repeat_count);
        } else {
            self.schedule_repeats(action, repeat_count);
        }
    }

    /// Schedules one of `repeat_count` shifts, then soft drop and gravity, then the remaining shifts.
    pub(super) fn run_interleaved_shift(&mut self, action: usize, repeat_count: u32) {
        if repeat_count > 1 {
            let remaining_shifts = Task::InterleavedShift {
                action,
                repeat_count: repeat_count - 1,
            };
            self.task_stack
                .extend([remaining_shifts, Task::EarlyGravity, Task::EarlySoftDrop]);
        }
        self.schedule_repeats(action, repeat_count.min(1));
    }

    /// Returns whether another shift will follow in this tick.
    pub(super) fn has_pending_shifts(&self) -> bool {
        self.is_falling()
            && self
                .task_stack
                .iter()
                .any(|task| matches!(task, Task::InterleavedShift { .. }))
    }

    /// Applies, between two shifts, the soft drop repeats that are due in this tick.
    pub(super) fn apply_early_soft_drop(&mut self) {
        let interval = self.effective_handling().soft_drop;
        let free_row_count = if self.has_pending_shifts() {
            self.drop_distance()
        } else {
            0
        };
        let Some(auto_repeat) = &mut self.held_actions.soft_drop else {
            return;
        };
        let action = auto_repeat.action;
        let repeat_count = auto_repeat.take_early_repeats(interval, free_row_count as u32);
        self.held_actions.has_early_soft_drop |= repeat_count > 0;
        self.schedule_repeats(action, repeat_count);
    }

    pub(super) fn repeat_soft_drop(&mut self) {
        let interval = self.effective_handling().soft_drop;
        let has_piece = self.is_falling();
        // As in `run_action`, the tick that lands a piece does not also lock it.
        let has_landed =
            std::mem::take(&mut self.held_actions.has_early_soft_drop) && !self.fits(0, -1);
        let Some(auto_repeat) = &mut self.held_actions.soft_drop else {
            return;
        };
        let action = auto_repeat.action;
        let repeat_count = auto_repeat.advance_tick(interval, has_piece);
        if !has_landed {
            self.schedule_repeats(action, repeat_count);
        }
    }

    /// Makes `repeat_count` repeats of `action` the next task.
    fn schedule_repeats(&mut self, action: usize, repeat_count: u32) {
        if repeat_count > 0 {
            self.task_stack.push(Task::RunAction {
                action,
                repeat_count,
                is_repeat: true,
            });
        }
    }

    /// Returns the ruleset's handling settings with the player's overrides applied.
    #[inline]
    pub fn effective_handling(&self) -> EffectiveHandling {
        self.settings.resolve_handling(&self.handling)
    }

    /// Pre-charges DAS, as if the held direction had been down for `ticks` more ticks.
    pub fn charge_das(&mut self, ticks: u32) {
        if let Some(auto_repeat) = &mut self.held_actions.shift {
            auto_repeat.remaining_ticks = (auto_repeat.remaining_ticks - f64::from(ticks))
                .max(auto_repeat.remaining_ticks.min(1.0));
        }
    }

    /// Applies the DAS cut delay (DCD): delays the next auto shift by at least `repeat_pause` ticks.
    pub(super) fn apply_repeat_pause(&mut self) {
        let pause = self.effective_handling().repeat_pause;
        if let Some(auto_repeat) = &mut self.held_actions.shift {
            auto_repeat.remaining_ticks = auto_repeat.remaining_ticks.max(pause);
        }
    }

    /// Returns whether a hard drop must be ignored because the previous piece has just locked without one.
    fn is_hard_drop_guarded(&self) -> bool {
        let is_recent = |tick| ((self.tick - tick) as f64) < self.handling.drop_guard;
        self.held_actions.auto_lock_tick.is_some_and(is_recent)
    }
}
