//! Integration tests of the bot under the built-in rulesets, and under variants that it has no special code for.

mod actions;
mod batches;
mod bonuses;
mod fairness;
mod hints;
mod modes;
mod objectives;
mod remapping;
mod replanning;
mod rulesets;
mod search;
mod support;
mod validation;
