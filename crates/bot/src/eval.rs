//! The one-ply evaluators, which rank the placements of one piece before rollouts simulate the best of them.
//!
//! The beam search has separate evaluators and weights, next to each of its models in `search/`.

pub(crate) mod color_match;
pub(crate) mod line_clear;
pub(crate) mod weights;
