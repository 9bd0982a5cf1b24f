//! The commands `check`, `test`, `sim`, `tune` and `replay --json`: their flags, their implementation and their reports.
//!
//! Internal to luamino: this API may change in any release.
//!
//! The `luamino` program and the web page's worker both run these commands from an argument list. The program's other
//! commands share this crate's error type, `--set` flag, output guard and standard streams.

pub mod bot_flags;
pub mod check;
mod error;
pub mod game_report;
pub mod json;
pub mod output_guard;
pub mod replay;
pub mod set_args;
pub mod sim;
pub mod statistics;
pub mod stdio;
pub mod test;
pub mod tune;

pub use error::{CommandError, CommandResult, report_result};
