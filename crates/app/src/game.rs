//! What the window plays or shows: a single-player game, a match or a replay, and the parts that they share.

mod countdown;
pub(crate) mod disabled_actions;
pub(crate) mod hot_reload;
mod local_player;
pub(crate) mod mode;
pub(crate) mod preview;
pub(crate) mod replay_viewer;
pub(crate) mod ruleset_ref;
pub(crate) mod solo;
pub(crate) mod timestep;
pub(crate) mod versus;
