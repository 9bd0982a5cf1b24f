//! One interface over the two ways to run a match: a series on this machine, or a network room.

use luamino_engine::TICKS_PER_SECOND;
use luamino_script::Input;
use luamino_versus::{Invitation, Match, PlayerKind, Room, RoomStatus};

use super::series::LocalSeries;

pub(crate) enum MatchBackend {
    Local(Box<LocalSeries>),
    /// A network room, with its invitation if this machine is the host.
    Network(Box<dyn Room>, Option<Invitation>),
}

impl MatchBackend {
    pub(crate) fn as_room(&self) -> Option<&dyn Room> {
        match self {
            Self::Local(_) => None,
            Self::Network(room, _) => Some(&**room),
        }
    }

    /// Returns the match in progress, or else the previous one. Returns `None` before a room's first match.
    pub(crate) fn match_state(&self) -> Option<&Match> {
        match self {
            Self::Local(series) => Some(&series.match_state),
            Self::Network(room, _) => room.match_state(),
        }
    }

    pub(super) fn match_state_mut(&mut self) -> Option<&mut Match> {
        match self {
            Self::Local(series) => Some(&mut series.match_state),
            Self::Network(room, _) => room.match_state_mut(),
        }
    }

    pub(crate) fn round(&self) -> u64 {
        match self {
            Self::Local(series) => series.round,
            Self::Network(room, _) => room.round(),
        }
    }

    /// Returns whether a match has started, has no result yet, and is not in a closed room.
    pub(crate) fn is_in_progress(&self) -> bool {
        let is_closed = self
            .as_room()
            .is_some_and(|room| matches!(room.status(), RoomStatus::Closed(_)));
        !is_closed
            && self
                .match_state()
                .is_some_and(|match_state| match_state.result().is_none())
    }

    /// Returns the seats of the human players on this machine.
    pub(crate) fn list_local_seats(&self) -> Vec<usize> {
        match self {
            Self::Local(series) => {
                let seat_configs = series.config.seats.iter().enumerate();
                seat_configs
                    .filter(|(_, seat_config)| seat_config.kind == PlayerKind::Player)
                    .map(|(seat, _)| seat)
                    .collect()
            }
            Self::Network(room, _) => Vec::from_iter(room.seat()),
        }
    }

    pub(super) fn apply_input(&mut self, seat: usize, input: Input) {
        match self {
            Self::Local(series) => series.match_state.apply_input(seat, input),
            Self::Network(room, _) => room.apply_input(input),
        }
    }

    /// Returns the seconds left before play starts, rounded up, or `None` if no countdown is running.
    pub(crate) fn get_countdown_seconds(&self) -> Option<u32> {
        match self {
            Self::Local(series) => series.countdown.seconds_left(),
            Self::Network(room, _) => {
                Some((room.countdown_ticks() as u32).div_ceil(TICKS_PER_SECOND))
                    .filter(|seconds| *seconds > 0)
            }
        }
    }

    /// Returns the number of match wins that decides the series.
    pub(crate) fn first_to(&self) -> u32 {
        match self {
            Self::Local(series) => series.config.first_to,
            Self::Network(room, _) => room.lobby().first_to,
        }
    }

    /// Returns the number of wins of `seat` in the current series.
    pub(crate) fn count_wins(&self, seat: usize) -> u32 {
        match self {
            Self::Local(series) => series.count_wins(seat),
            Self::Network(room, _) => room.lobby().wins.get(seat).copied().unwrap_or(0),
        }
    }

    /// Returns the translation key of the status label for `seat` if it is disconnected or reconnecting.
    pub(super) fn get_connection_status_key(&self, seat: usize) -> Option<&'static str> {
        let room = self.as_room()?;
        if room.status() == RoomStatus::Reconnecting && room.seat() == Some(seat) {
            return Some("reconnecting");
        }
        let lobby_player = room.lobby().seats.get(seat)?.as_ref()?;
        lobby_player.is_disconnected.then_some("cut_off")
    }
}
