//! Integration tests of local matches, match replays, and rooms on a simulated network.

mod attacks;
mod controller;
mod fault_injection;
mod local;
mod network;
mod replays;
mod support;
