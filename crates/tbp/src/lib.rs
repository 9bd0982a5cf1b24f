//! The Tetris Bot Protocol (TBP), as state machines over messages. This crate starts no process and reads no clock.
//!
//! Internal to luamino: this API may change in any release.
//!
//! A [`TbpFrontend`] drives an external bot in a luamino seat, and a [`TbpBotServer`] offers the built-in bot to
//! another frontend. Both require a ruleset that has a [`PieceMapping`].

mod bag;
mod bot_server;
mod compatibility;
mod connection;
mod error;
mod framing;
mod frontend;
mod messages;
mod moves;
mod position;
mod spin;
#[cfg(test)]
mod tests;

pub use bot_server::{Reply, TbpBotServer};
pub use compatibility::PieceMapping;
pub use connection::BotConnection;
pub use error::{Incompatibility, MessageError, ParseError, RulesetError};
pub use framing::{InputLine, MAX_LINE_BYTES, read_line};
pub use frontend::TbpFrontend;
pub use messages::{BotMessage, FrontendMessage};
pub use moves::{Move, PieceType};
