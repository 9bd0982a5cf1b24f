//! The members of a room as the host tracks them: the accepted guests, and the host itself.

use super::limits::{MAX_SPECTATORS, RateLimiter};
use super::lobby::{Lobby, LobbyPlayer};
use super::transport::ConnectionId;
use crate::display_name::DisplayName;
use crate::rules::RulesetSnapshot;

pub(super) enum ConnectionState {
    /// The member is the host.
    Local,
    Connected(ConnectionId),
    /// The member has been disconnected since this time.
    Disconnected(i64),
}

pub(super) struct Member {
    pub token: u64,
    pub seat: Option<usize>,
    pub connection_state: ConnectionState,
    pub name: DisplayName,
    /// The name and rules of the member's board, or `None` if it uses the room's rules.
    pub rules: Option<(DisplayName, RulesetSnapshot)>,
    pub is_ready: bool,
    /// Whether a match has started whose result this member has not acknowledged.
    pub is_awaiting_result: bool,
    pub last_received_at: i64,
    pub rate_limiter: RateLimiter,
}

impl Member {
    pub(super) fn new(
        token: u64,
        name: DisplayName,
        rules: Option<(DisplayName, RulesetSnapshot)>,
    ) -> Self {
        Self {
            token,
            seat: None,
            connection_state: ConnectionState::Local,
            name,
            rules,
            is_ready: false,
            is_awaiting_result: false,
            last_received_at: 0,
            rate_limiter: RateLimiter::default(),
        }
    }

    pub(super) fn connection(&self) -> Option<ConnectionId> {
        match self.connection_state {
            ConnectionState::Connected(connection) => Some(connection),
            ConnectionState::Local | ConnectionState::Disconnected(_) => None,
        }
    }
}

pub(super) struct Members {
    /// The players and spectators. The host is at index 0.
    pub members: Vec<Member>,
    pub seat_count: usize,
    /// The wins of each seat in this series.
    pub wins: Vec<u32>,
}

impl Members {
    pub(super) fn find_by_seat(&self, seat: usize) -> Option<&Member> {
        self.members.iter().find(|member| member.seat == Some(seat))
    }

    pub(super) fn find_index(&self, connection: ConnectionId) -> Option<usize> {
        self.members
            .iter()
            .position(|member| member.connection() == Some(connection))
    }

    pub(super) fn find_free_seat(&self) -> Option<usize> {
        (0..self.seat_count).find(|seat| self.find_by_seat(*seat).is_none())
    }

    /// Assigns a free seat, if there is one, to the spectator at `index`. Doing so starts a new series.
    pub(super) fn assign_free_seat(&mut self, index: usize) {
        if let Some(seat) = self.find_free_seat() {
            self.members[index].seat = Some(seat);
            self.wins.fill(0);
        }
    }

    fn count_spectators(&self) -> usize {
        self.members
            .iter()
            .filter(|member| member.seat.is_none())
            .count()
    }

    pub(super) fn can_add_spectator(&self) -> bool {
        self.count_spectators() < MAX_SPECTATORS
    }

    /// Returns the players in seat order, or `None` if any seat is free or any player is not ready.
    pub(super) fn get_players_if_all_ready(&self) -> Option<Vec<&Member>> {
        (0..self.seat_count)
            .map(|seat| self.find_by_seat(seat).filter(|member| member.is_ready))
            .collect()
    }

    pub(super) fn to_lobby(&self, first_to: u32) -> Lobby {
        let to_lobby_player = |member: &Member| LobbyPlayer {
            name: member.name.clone(),
            ruleset: member.rules.as_ref().map(|(name, _)| name.clone()),
            is_ready: member.is_ready,
            is_disconnected: matches!(member.connection_state, ConnectionState::Disconnected(_)),
        };
        Lobby {
            seats: (0..self.seat_count)
                .map(|seat| self.find_by_seat(seat).map(to_lobby_player))
                .collect(),
            wins: self.wins.clone(),
            spectator_count: self.count_spectators(),
            first_to,
        }
    }
}
