//! Tests of the Lua API, driven through `Game`.

mod cells;
mod definitions;
mod determinism;
mod drawing;
mod editions;
mod events;
mod field;
mod game_flow;
mod inputs;
mod invalid_arguments;
mod limits;
mod module_resolution;
mod options;
mod parts;
mod pieces;
mod reload;
mod result_stats;
mod save_data;
mod snapshots;
mod stdlib;
mod support;
mod timing;
mod top_out;
