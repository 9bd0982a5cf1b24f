//! A falling-block game as plain, cloneable data that is stepped forward.
//!
//! Internal to luamino: this API may change in any release.
//!
//! The [`Engine`] has no callbacks. The caller gives it an input, then calls [`Engine::step`] until that
//! returns `None`, handling each event and responding to each request.
//! Cell coordinates are 1-based, as in Lua; a grid `Pose` is 0-based.

mod action;
mod clear_stats;
mod edition;
mod engine;
mod event;
mod field;
mod finesse;
mod fumen;
mod key;
mod move_simulator;
mod option;
mod picture;
mod piece;
mod piece_instance;
mod random;
mod rules;
mod scalar;
mod serde_grid;
mod settings;
mod stat;
mod string_enum;
mod suggest;
mod theme;
mod tile;

pub use action::{Action, BuiltinAction, MAX_ACTIONS};
pub use clear_stats::ClearStats;
pub use edition::Edition;
pub use engine::{
    Choice, Engine, FinesseInput, InitialPosition, MAX_NAMED_STREAMS, MAX_QUEUE_LENGTH, Placement,
};
pub use event::{
    Clear, ClearSelection, DropCause, Event, Movement, Outcome, SpawnCause, StepResult, TopOutCause,
};
pub use field::{Connections, Field, FieldError};
pub use finesse::Finesse;
pub use fumen::{FumenError, MalformedFumen, is_fumen, parse_fumen};
pub use key::{Key, KeyError};
pub use option::{GameOption, OptionDomain, OptionValueError};
pub use picture::{Picture, PictureError};
pub use piece::{PieceKind, ShapeError};
pub use piece_instance::{ActivePiece, PieceError, QueuedPiece};
pub use random::{Random, RngStream};
pub use rules::Rules;
pub use scalar::Scalar;
pub use settings::{Collapse, EffectiveHandling, Handling, Settings, Visibility};
pub use stat::{GaugeMax, PanelEntry, PanelStyle, RankingRule, Splits, Stat, TieBreak};
pub use suggest::{
    UnknownNameError, escape_control_characters, find_closest_name, format_unknown_name,
    is_same_name,
};
pub use theme::{Background, Music, Theme, ThemeOverrides};
pub use tile::{Cell, Color, GREY_TILE, Tile};

/// The number of ticks in one second of play.
pub const TICKS_PER_SECOND: u32 = 60;
