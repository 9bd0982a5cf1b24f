//! The built program, run as a user would run it.

mod checking;
mod docs;
mod fumen;
mod history;
mod matches;
mod mistakes;
mod modding;
mod names;
mod options;
mod original_games;
mod outputs;
mod overrides;
mod perft;
mod pictures;
mod pipes;
mod rooms;
mod rulesets;
mod run;
mod saved_tests;
mod sharing;
mod sim;
mod structure;
mod support;
mod sweeps;
mod testing;
mod variants;
