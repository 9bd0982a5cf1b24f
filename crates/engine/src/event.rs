//! The events and requests that the engine returns to its caller, and the response to a request for clears.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::string_enum::string_enum;
use crate::{ActivePiece, Cell};

string_enum!(SpawnCause { Queue = "queue", Hold = "hold", Swap = "swap" });
string_enum!(DropCause { Gravity = "gravity", Soft = "soft", Hard = "hard", Script = "script" });
string_enum!(Outcome { Won = "won", Lost = "lost" });
string_enum!(
    /// The kind of a piece's most recent movement.
    Movement { Move = "move", Rotate = "rotate", Drop = "drop" }
);

/// The reason for a top-out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TopOutCause {
    Blocked,
    Pushed,
    Empty,
    /// A script requested the top-out, with this cause.
    Script(Arc<str>),
}

impl TopOutCause {
    pub fn name(&self) -> &str {
        match self {
            Self::Blocked => "blocked",
            Self::Pushed => "pushed",
            Self::Empty => "empty",
            Self::Script(cause) => cause,
        }
    }
}

/// The rows and cells that a ruleset selects for removal. All of them lie inside the field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClearSelection {
    /// A bit mask of rows, in which bit 0 is the bottom row.
    pub rows: u64,
    pub cells: Vec<(i32, i32)>,
    /// The number of lines that the clear counts as. `None` counts one for each row.
    pub lines: Option<u32>,
}

/// One removal of rows or cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clear {
    pub lines: u32,
    /// A bit mask of the removed rows, in which bit 0 is the bottom row.
    pub rows: u64,
    /// The removed cells at their positions before the collapse, in reading order.
    pub cells: Vec<Cell>,
    /// For each of `cells`, the ticks from its placement to its removal.
    pub ages: Vec<u32>,
    /// The position in the chain: 1 for a lock's first clear, 2 for the clear that it causes, and so on.
    pub chain: u32,
}

/// A game event. `docs/lua-api.md` says when each is emitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Start,
    Tick,
    Spawn {
        piece: ActivePiece,
        cause: SpawnCause,
    },
    Move {
        dx: i32,
        dy: i32,
        /// Whether the move is an auto-repeat of a held key.
        is_repeated: bool,
    },
    Rotate {
        from: u8,
        to: u8,
        kick: (i32, i32),
    },
    Drop {
        rows: i32,
        cause: DropCause,
    },
    Hold {
        piece: ActivePiece,
    },
    Lock {
        piece: ActivePiece,
        last_movement: Option<Movement>,
        kick: Option<(i32, i32)>,
    },
    Remove(Arc<Clear>),
    Clear(Arc<Clear>),
    Settle {
        lines: u32,
        chain: u32,
    },
    /// The player selected the option at the 0-based `index`.
    Choice {
        index: usize,
    },
    TopOut {
        cause: TopOutCause,
    },
    Finish {
        result: Outcome,
    },
    Press {
        action: usize,
    },
    Release {
        action: usize,
    },
    /// The rival in the 0-based `seat` was eliminated.
    RivalOut {
        seat: usize,
    },
    /// The script's next custom event. The script runtime stores its name and fields.
    Custom,
}

impl Event {
    /// The Lua names of all events except [`Event::Custom`], in the order of [`Event::index`].
    pub const NAMES: [&'static str; 17] = [
        "start",
        "tick",
        "spawn",
        "move",
        "rotate",
        "drop",
        "hold",
        "lock",
        "remove",
        "clear",
        "settle",
        "choice",
        "top_out",
        "finish",
        "press",
        "release",
        "rival_out",
    ];

    /// Returns the event's index in [`Self::NAMES`], which is also its bit in an event mask.
    #[inline]
    pub fn index(&self) -> usize {
        match self {
            Self::Start => 0,
            Self::Tick => 1,
            Self::Spawn { .. } => 2,
            Self::Move { .. } => 3,
            Self::Rotate { .. } => 4,
            Self::Drop { .. } => 5,
            Self::Hold { .. } => 6,
            Self::Lock { .. } => 7,
            Self::Remove(_) => 8,
            Self::Clear(_) => 9,
            Self::Settle { .. } => 10,
            Self::Choice { .. } => 11,
            Self::TopOut { .. } => 12,
            Self::Finish { .. } => 13,
            Self::Press { .. } => 14,
            Self::Release { .. } => 15,
            Self::RivalOut { .. } => 16,
            Self::Custom => 17,
        }
    }
}

/// An event or a request that the caller of [`crate::Engine::step`] must handle.
#[derive(Clone, Debug, PartialEq)]
pub enum StepResult {
    Event(Event),
    /// The game restarted, so the caller must reset `game.state` too.
    Restarted,
    /// The engine needs another piece. Respond with [`crate::Engine::provide_next_piece`].
    NextPiece,
    /// The engine needs the spawn rotation. Respond with [`crate::Engine::provide_entry_rotation`].
    EntryRotation,
    /// The engine needs the cells to clear. Respond with [`crate::Engine::provide_clears`].
    FindClears,
    /// The scripted action at this index must run. Respond with [`crate::Engine::provide_action_result`].
    RunAction(usize),
}
