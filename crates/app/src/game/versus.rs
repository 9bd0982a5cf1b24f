//! Multiplayer in the window: local series, network rooms, and the humans and bots who play their seats.

mod backend;
mod bot_player;
mod config;
mod error;
mod game;
mod human_seat;
mod launch;
mod request;
mod series;

pub(crate) use backend::MatchBackend;
pub(crate) use config::{LocalMatchConfig, LocalSeatConfig};
pub use error::LaunchError;
pub(crate) use game::VersusGame;
pub use launch::{MatchLaunch, load_player_name};
pub(crate) use launch::{format_seat_name, get_player_name};
pub(crate) use request::MatchRequest;
pub use request::RivalConfig;
pub(crate) use series::LocalSeries;
