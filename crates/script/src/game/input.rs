//! The inputs of a game, and the presentation events that it outputs.

use luamino_engine::{Event, Handling};
use serde::{Deserialize, Serialize};

/// An external input to a game. An action is identified by its index in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Press(usize),
    Release(usize),
    ReleaseAll,
    /// Pre-charges DAS: adds this many ticks to the time that the left or right action has been held.
    Charge(u32),
    Tick,
    /// Selects an option of the open choice by its 0-based index. Does nothing if there is no such option.
    Choose(usize),
    Handling(Handling),
}

/// A request to display or play something. It does not affect the game.
#[derive(Clone, Debug, PartialEq)]
pub enum PresentationEvent {
    Say(String),
    Flash(Vec<(i32, i32)>),
    Sound(String),
    /// Any engine event except `tick`, `press` and `release`.
    Event(Event),
}
