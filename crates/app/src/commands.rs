//! The commands that shortcuts and screens send, and the dispatcher that executes them.
//!
//! [`CommandDispatcher::execute`] only routes. The handlers are methods of the dispatcher, in one module for each area.

mod bindings;
mod command;
mod dispatcher;
mod edits;
mod replay_rules;
mod replays;
mod rulesets;
mod screens;
mod settings;
mod solo;
mod startup;
mod versus;

pub(crate) use command::AppCommand;
pub(crate) use dispatcher::CommandDispatcher;
pub(crate) use startup::ResumePolicy;
