//! Helpers shared by the tests and benchmarks. Each of them uses only a subset.
#![allow(dead_code, unreachable_pub)]

pub mod pieces;
pub mod random;
pub mod reference;
pub mod reference_search;
