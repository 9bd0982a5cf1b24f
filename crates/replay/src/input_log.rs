//! The input log: every input, undo and script edit of a game, in order. Undone input stays in the log.

use std::sync::Arc;

use luamino_engine::Handling;
use luamino_script::{Input, LoadOptions, ScriptBundle, StartOptions};

/// An event between two ticks. The type is kept small, because a long game has millions of them.
#[derive(Clone, Debug, PartialEq)]
pub enum LogEvent {
    Press(usize),
    Release(usize),
    ReleaseAll,
    Charge(u32),
    Choose(usize),
    Handling(Box<Handling>),
    Undo,
    /// A hot reload of the scripts.
    Edit(Arc<ScriptBundle>),
    /// From here on, the game is practice and gets no high score.
    Practice,
    /// From here on, the game is practice and its changes to `game.save` are not stored.
    DisableProgressSaving,
}

/// An event, and the number of ticks that precede it.
#[derive(Clone, Debug, PartialEq)]
pub struct TimedEvent {
    pub ticks: u64,
    pub event: LogEvent,
}

/// The transition from one log position to the next: an event or a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LogStep<'a> {
    Input(Input),
    Undo,
    Edit(&'a Arc<ScriptBundle>),
    Practice,
    DisableProgressSaving,
}

/// A position in an input log: the numbers of ticks and events that precede it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogPosition {
    pub ticks: u64,
    pub event_count: usize,
}

impl LogPosition {
    pub(crate) fn after_event(self) -> Self {
        Self {
            event_count: self.event_count + 1,
            ..self
        }
    }

    /// Estimates the cost of simulating from `earlier` to this position, in ticks.
    pub(crate) fn distance_from(self, earlier: Self) -> u64 {
        self.ticks - earlier.ticks + 4 * (self.event_count - earlier.event_count) as u64
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct InputLog {
    /// The edition and the option values, which no edit changes.
    pub load_options: LoadOptions,
    /// The scripts that the game began with.
    pub scripts: Arc<ScriptBundle>,
    pub start: StartOptions,
    pub events: Vec<TimedEvent>,
    pub ticks: u64,
}

impl InputLog {
    pub(crate) fn new(
        load_options: LoadOptions,
        scripts: Arc<ScriptBundle>,
        start: StartOptions,
    ) -> Self {
        Self {
            load_options: load_options.with_print_disabled(),
            scripts,
            start,
            events: Vec::new(),
            ticks: 0,
        }
    }

    pub fn end(&self) -> LogPosition {
        LogPosition {
            ticks: self.ticks,
            event_count: self.events.len(),
        }
    }

    /// Returns whether the player pressed a key, answered a choice or undid a piece.
    pub fn has_player_input(&self) -> bool {
        let mut events = self.events.iter();
        events.any(|timed_event| {
            matches!(
                timed_event.event,
                LogEvent::Press(_) | LogEvent::Choose(_) | LogEvent::Undo
            )
        })
    }

    pub(crate) fn push(&mut self, event: LogEvent) {
        self.events.push(TimedEvent {
            ticks: self.ticks,
            event,
        });
    }

    #[inline]
    pub(crate) fn push_input(&mut self, input: Input) {
        match input {
            Input::Tick => self.ticks += 1,
            Input::Press(action) => self.push(LogEvent::Press(action)),
            Input::Release(action) => self.push(LogEvent::Release(action)),
            Input::ReleaseAll => self.push(LogEvent::ReleaseAll),
            Input::Charge(ticks) => self.push(LogEvent::Charge(ticks)),
            Input::Choose(index) => self.push(LogEvent::Choose(index)),
            Input::Handling(handling) => self.push(LogEvent::Handling(Box::new(handling))),
        }
    }

    /// Removes everything after `end`, except that `Practice` and `DisableProgressSaving` events are appended again.
    pub(crate) fn truncate(&mut self, end: LogPosition) {
        self.ticks = end.ticks;
        let removed = self.events.split_off(end.event_count);
        for marker in [LogEvent::Practice, LogEvent::DisableProgressSaving] {
            if removed
                .iter()
                .any(|timed_event| timed_event.event == marker)
            {
                self.push(marker);
            }
        }
    }

    /// Iterates over the steps from `position` to `end`, each with the position that follows it.
    pub(crate) fn iter_steps(
        &self,
        mut position: LogPosition,
        end: LogPosition,
    ) -> impl Iterator<Item = (LogStep<'_>, LogPosition)> {
        std::iter::from_fn(move || {
            if position >= end {
                return None;
            }
            match self.events.get(position.event_count) {
                Some(timed_event) if timed_event.ticks == position.ticks => {
                    position.event_count += 1;
                    Some((timed_event.event.to_step(), position))
                }
                _ => {
                    position.ticks += 1;
                    Some((LogStep::Input(Input::Tick), position))
                }
            }
        })
    }
}

impl LogEvent {
    fn to_step(&self) -> LogStep<'_> {
        match self {
            Self::Press(action) => LogStep::Input(Input::Press(*action)),
            Self::Release(action) => LogStep::Input(Input::Release(*action)),
            Self::ReleaseAll => LogStep::Input(Input::ReleaseAll),
            Self::Charge(ticks) => LogStep::Input(Input::Charge(*ticks)),
            Self::Choose(index) => LogStep::Input(Input::Choose(*index)),
            Self::Handling(handling) => LogStep::Input(Input::Handling(**handling)),
            Self::Undo => LogStep::Undo,
            Self::Edit(scripts) => LogStep::Edit(scripts),
            Self::Practice => LogStep::Practice,
            Self::DisableProgressSaving => LogStep::DisableProgressSaving,
        }
    }
}

impl LogStep<'_> {
    pub(crate) fn as_input(self) -> Option<Input> {
        match self {
            Self::Input(input) => Some(input),
            Self::Undo | Self::Edit(_) | Self::Practice | Self::DisableProgressSaving => None,
        }
    }
}
