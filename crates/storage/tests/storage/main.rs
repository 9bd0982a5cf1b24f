//! Integration tests of recorded games, scores and progress, with real games under the checkout's scripts.

mod corruption;
mod editions;
mod frozen;
mod large_state;
mod migration;
mod options;
mod progress;
mod prompts;
mod properties;
mod relocation;
mod scores;
mod snapshot_cost;
mod support;
mod user_data;
