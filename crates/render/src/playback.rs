//! Plays a game replay or a match replay frame by frame, for the replay viewer and for GIF export.

mod game;
mod versus;

use std::ops::{Deref, DerefMut};
use std::path::Path;

use luamino_replay::{FileError, GameReplayPlayer};
use luamino_script::{Game, PresentationEvent, ScriptError};
use luamino_versus::{Match, is_match_replay};

use crate::view::{Appearance, View};
use game::GamePlayback;
use versus::MatchPlayback;

/// A replay of either file format, with a playback position and the visual effects at that position.
pub trait ReplayPlayer {
    /// Returns the path that identifies the replay.
    fn path(&self) -> &Path;

    /// Returns the game. For a match, it is the game of the enlarged seat, or else of the first seat.
    fn game(&self) -> &Game;

    /// Returns an error if playback differs from what the file recorded.
    fn mismatch(&self) -> Option<FileError>;

    /// Returns the playback position in ticks, from 0 to [`Self::length`].
    fn position(&self) -> u64;

    /// Returns the position of the replay's end.
    fn length(&self) -> u64;

    fn is_at_end(&self) -> bool;

    /// Plays a sixtieth of a second, effects included, and returns its presentation events.
    fn play_frame(&mut self) -> Result<Vec<PresentationEvent>, ScriptError>;

    /// Plays the smallest step, which is one input of a game or one tick of a match, and returns its events.
    fn step(&mut self) -> Result<Vec<PresentationEvent>, ScriptError>;

    /// Moves to `position`, clamped to the end, and clears the visual effects.
    fn seek(&mut self, position: u64) -> Result<(), ScriptError>;

    /// Advances the visual effects by one frame.
    fn advance_effects(&mut self);

    /// Returns whether any visual effect is still running.
    fn has_effects(&self) -> bool;

    fn build_view(&self, appearance: Appearance) -> View;

    /// Returns whether the file is truncated. A truncated replay plays up to its last complete block.
    fn is_truncated(&self) -> bool {
        false
    }

    /// Returns the replay player of a single game, or `None` for a match.
    fn player(&self) -> Option<&GameReplayPlayer> {
        None
    }

    /// Returns the state of a match, or `None` for a single game.
    fn match_state(&self) -> Option<&Match> {
        None
    }

    /// Returns the seat of a match whose board is enlarged.
    fn enlarged_seat(&self) -> Option<usize> {
        None
    }

    /// Enlarges the board of a seat of a match. With `None` or a seat out of range, all boards have the same size.
    fn set_enlarged_seat(&mut self, _seat: Option<usize>) {}
}

/// An owned [`ReplayPlayer`] of either kind.
pub struct Playback(Box<dyn ReplayPlayer>);

impl Playback {
    /// Parses a game or match replay, whose kind is detected from `bytes`. `path` is used only to identify it.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        if is_match_replay(bytes) {
            Ok(Self(Box::new(MatchPlayback::from_bytes(path, bytes)?)))
        } else {
            GameReplayPlayer::from_bytes(path, bytes).map(Self::from)
        }
    }

    /// Calls [`ReplayPlayer::seek`]. Unlike a call through `DerefMut`, this lets `position` be computed from `self`.
    pub fn seek(&mut self, position: u64) -> Result<(), ScriptError> {
        self.0.seek(position)
    }
}

impl From<GameReplayPlayer> for Playback {
    fn from(player: GameReplayPlayer) -> Self {
        Self(Box::new(GamePlayback::new(player)))
    }
}

impl Deref for Playback {
    type Target = dyn ReplayPlayer;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl DerefMut for Playback {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.0
    }
}
