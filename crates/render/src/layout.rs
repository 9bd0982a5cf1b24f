//! Renders a view in two passes. Layout produces a display list, so a part that is too tall can be laid out again
//! at a smaller scale. The display list is then rasterised.

mod assertions;
mod attack_effects;
mod canvas;
mod cell_transform;
mod colors;
mod dialog;
mod effects;
mod field;
mod footer;
mod game_layout;
mod hit_test;
mod match_board;
mod match_layout;
#[cfg(test)]
mod match_tests;
mod nameplate;
#[cfg(test)]
mod occlusion_tests;
mod panel;
mod playfield;
mod popups;
mod queue;
mod renderer;
mod script_shapes;
#[cfg(test)]
mod tests;
mod text_blocks;
mod toast;
#[cfg(test)]
mod visibility_tests;

pub use assertions::assert_fits;
pub use hit_test::HitTarget;
pub use renderer::{DEFAULT_WINDOW_SIZE, Renderer};
