//! What the window displays, and the queries whose answers differ between a single-player game, a match and a replay.

use luamino_script::Game;

use super::hot_reload::HotReload;
use super::replay_viewer::ReplayViewer;
use super::solo::SoloGame;
use super::versus::{MatchBackend, VersusGame};

/// A reference to the displayed game. The modes are layered: a match suspends the single-player game, and the replay
/// viewer suspends either. Closing a layer returns to the one beneath it.
#[derive(Clone, Copy)]
pub(crate) enum GameMode<'a> {
    Solo(&'a SoloGame),
    Versus(&'a VersusGame),
    Replay(&'a ReplayViewer),
}

impl<'a> GameMode<'a> {
    /// Returns the game whose sounds and music are played. Returns `None` before a room's first match.
    pub(crate) fn get_primary_game(self) -> Option<&'a Game> {
        match self {
            Self::Solo(solo_game) => Some(solo_game.game()),
            Self::Versus(versus_game) => versus_game.get_primary_game(),
            Self::Replay(viewer) => Some(viewer.playback.game()),
        }
    }

    /// Returns whether there is nothing left to play. A room is also over before its first match.
    pub(crate) fn is_over(self) -> bool {
        match self {
            Self::Solo(solo_game) => solo_game.is_over(),
            Self::Versus(versus_game) => !versus_game.backend.is_in_progress(),
            Self::Replay(viewer) => viewer.playback.is_at_end(),
        }
    }

    /// Returns the seconds left before play starts, rounded up, or `None` if no countdown is running.
    pub(crate) fn get_countdown_seconds(self) -> Option<u32> {
        match self {
            Self::Solo(solo_game) => solo_game.countdown.seconds_left(),
            Self::Versus(versus_game) => versus_game.backend.get_countdown_seconds(),
            Self::Replay(_) => None,
        }
    }

    /// Returns the hot-reload state. A network room and a replay have none, as their scripts cannot be edited.
    pub(crate) fn hot_reload(self) -> Option<&'a HotReload> {
        match self {
            Self::Solo(solo_game) => Some(&solo_game.hot_reload),
            Self::Versus(versus_game) => match &versus_game.backend {
                MatchBackend::Local(series) => Some(&series.hot_reload),
                MatchBackend::Network(..) => None,
            },
            Self::Replay(_) => None,
        }
    }
}
