//! The [`Room`] trait: the interface that the host and the guest of a room have in common.

use std::time::Duration;

use luamino_script::Input;

use super::lobby::Lobby;
use crate::controller::Controller;
use crate::match_state::Match;
use crate::rules::RulesetPackage;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RoomStatus {
    Connecting,
    Connected,
    /// The guest has lost its connection and is trying to restore it. Its board is paused.
    Reconnecting,
    /// The room is closed permanently, for this reason. The last match keeps its current state.
    Closed(String),
}

/// A session in a room. Dropping it leaves the room or, for the host, closes the room.
pub trait Room {
    /// Handles network events, simulates the local board up to `now`, and sends updates. Call this once per frame.
    /// If a bot plays the local board, `controller` is polled before each of its ticks. A controller that fails forfeits
    /// the board, and the player keeps their seat.
    fn advance(&mut self, now: Duration, controller: Option<&mut dyn Controller>);

    /// Applies `input` to the local board immediately. During the countdown, only `Input::Handling` is accepted.
    fn apply_input(&mut self, input: Input);

    /// Sets whether the local player is ready. A match starts when every seat has a ready player, and resets the flags.
    fn set_ready(&mut self, is_ready: bool);

    /// Requests a free seat for a spectator. This has an effect only between matches.
    fn request_seat(&mut self);

    fn status(&self) -> RoomStatus;

    /// Returns the lobby, which is empty until the host has accepted this guest.
    fn lobby(&self) -> &Lobby;

    /// Returns the local player's seat, or `None` for a spectator.
    fn seat(&self) -> Option<usize>;

    fn rules(&self) -> Option<&RulesetPackage>;

    /// Returns the current or most recent match. A guest that reconnects gets a new copy, with all inputs released.
    fn match_state(&self) -> Option<&Match>;

    /// Returns the match so that the caller can take its presentation events and delivered messages.
    fn match_state_mut(&mut self) -> Option<&mut Match>;

    /// Returns the number of matches that the room has started.
    fn round(&self) -> u64;

    /// Returns the number of ticks until the current match starts, or 0 if no countdown is running.
    fn countdown_ticks(&self) -> u64;

    /// Returns whether this machine can leave without preventing any guest from receiving the last result.
    fn is_result_acknowledged(&self) -> bool;
}
