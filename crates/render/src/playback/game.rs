//! Plays the replay of a single game frame by frame.

use std::path::Path;

use luamino_replay::{FileError, GameReplayPlayer};
use luamino_script::{Game, PresentationEvent, ScriptError};

use super::ReplayPlayer;
use crate::view::{Appearance, Effects, View};

/// The frames to pause for at a choice, which takes no ticks and would otherwise not be seen.
const CHOICE_FRAMES: u32 = 60;
/// The frames to pause for after a move that takes no ticks, such as those of `luamino run`.
const MOVE_FRAMES: u32 = 6;

pub(super) struct GamePlayback {
    player: GameReplayPlayer,
    effects: Effects,
    /// The number of frames for which playback remains paused.
    pause_frames: u32,
}

impl GamePlayback {
    pub(super) fn new(player: GameReplayPlayer) -> Self {
        Self {
            player,
            effects: Effects::default(),
            pause_frames: 0,
        }
    }

    /// Calls `step` on the player, starts the effects of its presentation events, and returns those events.
    fn apply_step(
        &mut self,
        step: fn(&mut GameReplayPlayer) -> Result<bool, ScriptError>,
    ) -> Result<Vec<PresentationEvent>, ScriptError> {
        step(&mut self.player)?;
        let events = self.player.take_presentation_events();
        self.effects
            .process_events(&events, &self.player.game().engine());
        Ok(events)
    }
}

impl ReplayPlayer for GamePlayback {
    fn path(&self) -> &Path {
        &self.player.summary().path
    }

    fn game(&self) -> &Game {
        self.player.game()
    }

    fn mismatch(&self) -> Option<FileError> {
        self.player.mismatch().cloned()
    }

    fn position(&self) -> u64 {
        self.player.position()
    }

    fn length(&self) -> u64 {
        self.player.length()
    }

    fn is_at_end(&self) -> bool {
        self.player.is_at_end()
    }

    fn play_frame(&mut self) -> Result<Vec<PresentationEvent>, ScriptError> {
        self.advance_effects();
        if self.pause_frames > 0 {
            self.pause_frames -= 1;
            return Ok(Vec::new());
        }
        let was_played_live = self.player.summary().started_at.is_some();
        let ticks = self.player.game().engine().ticks();
        let events = self.apply_step(if was_played_live {
            GameReplayPlayer::step
        } else {
            GameReplayPlayer::step_input
        })?;
        let engine = self.player.game().engine();
        self.pause_frames = match engine.pending_choice() {
            Some(_) => CHOICE_FRAMES,
            None if engine.ticks() == ticks => MOVE_FRAMES,
            None => 0,
        };
        Ok(events)
    }

    fn step(&mut self) -> Result<Vec<PresentationEvent>, ScriptError> {
        self.apply_step(GameReplayPlayer::step_input)
    }

    fn seek(&mut self, position: u64) -> Result<(), ScriptError> {
        self.effects = Effects::default();
        self.pause_frames = 0;
        self.player.seek(position)
    }

    fn advance_effects(&mut self) {
        self.effects.advance(1);
    }

    fn has_effects(&self) -> bool {
        !self.effects.is_idle()
    }

    fn build_view(&self, appearance: Appearance) -> View {
        View::from_game(self.player.game(), &self.effects, appearance)
    }

    fn is_truncated(&self) -> bool {
        self.player.is_truncated()
    }

    fn player(&self) -> Option<&GameReplayPlayer> {
        Some(&self.player)
    }
}
