//! Runs a luamino engine under sandboxed Lua rules.
//!
//! Internal to luamino: this API may change in any release.
//!
//! [`Game::load`] reads scripts only through [`Sources`], and opens no file. [`Game::begin`] starts a game,
//! [`Game::apply_input`] advances it, and a [`Snapshot`] captures it between inputs.

mod check;
mod data;
mod definitions;
mod dependencies;
mod diagnostics;
mod drawing;
mod game;
mod parse;
mod ruleset;
mod source;
mod test_runner;
mod vm;

pub use check::{CheckOptions, CheckReport, check_ruleset};
pub use data::{Data, OrderedFloat};
pub use definitions::DEFINITIONS;
pub use dependencies::{Dependencies, list_option_variants};
pub use diagnostics::{Coverage, Instrumentation, LeakDetector, LineCoverage, ScriptError};
pub use drawing::{Align, DrawShape, Drawing, PanelDrawing, Point, Rgba, ScriptDrawCommand};
pub use game::{
    BoardError, Game, Input, MAX_SEATS, Message, PiecesError, PresentationEvent, ResultStats,
    SeatInfo, Snapshot, StartError, StartOptions, parse_board, parse_pieces,
};
pub use parse::{Move, MoveParseError, StaticMetadata, normalize_source, parse_moves};
pub use ruleset::{
    AttackHints, BotHints, ClearRule, Goal, LoadOptions, NumberSource, OptionValues, RewardTable,
    SpinRule,
};
pub use source::{
    Asset, AssetError, MAX_PARENT_DEPTH, MAX_SCRIPT_BYTES, Origin, REQUIRED_MODS, ScriptBundle,
    ScriptId, Sources, list_children, list_parent_prefixes, split_parent_prefix,
};
pub use test_runner::{
    CaseResult, EDIT_LABEL, MatchStatus, TestGameConfig, TestHost, TestTarget, run_tests,
};
