//! Runs the bot off the UI thread: for a seat in a match, for autoplay and hints, and for a ruleset's thumbnail.
//! The worker receives a [`GameSnapshot`], and operates on its own copy of that game.
//!
//! Requests and responses are serialised, because a Web Worker shares no memory with its page.

mod client;
mod context;
mod fingerprint;
mod messages;
mod worker;

pub use client::{BotChannel, BotJob};
pub(crate) use client::{GameSnapshot, PendingResponse};
pub(crate) use context::BotConfig;
pub(crate) use fingerprint::StateFingerprint;
pub(crate) use messages::{BotOutput, HintResult, PlannedTick, RequestKind};
pub use worker::BotWorker;
