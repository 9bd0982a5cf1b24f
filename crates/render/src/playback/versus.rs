//! Plays the replay of a match frame by frame.

use std::path::{Path, PathBuf};

use luamino_replay::FileError;
use luamino_script::{Game, PresentationEvent, ScriptError};
use luamino_versus::{Match, MatchReplayPlayer};

use super::ReplayPlayer;
use crate::view::{Appearance, Dialog, MatchEffects, View};

pub(super) struct MatchPlayback {
    path: PathBuf,
    player: MatchReplayPlayer,
    effects: MatchEffects,
    /// The seat whose board is enlarged. If it is `None`, all boards have the same size.
    enlarged_seat: Option<usize>,
}

impl MatchPlayback {
    pub(super) fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        let player =
            MatchReplayPlayer::from_bytes(bytes).map_err(|error| FileError::new(path, error))?;
        Ok(Self {
            path: path.into(),
            effects: MatchEffects::new(player.match_state().boards().len()),
            enlarged_seat: player.summary().local_seat,
            player,
        })
    }

    /// Returns the seat whose events are played as sounds: the enlarged seat, or else the first.
    fn primary_seat(&self) -> usize {
        self.enlarged_seat.unwrap_or(0)
    }
}

impl ReplayPlayer for MatchPlayback {
    fn path(&self) -> &Path {
        &self.path
    }

    fn game(&self) -> &Game {
        self.player.match_state().boards()[self.primary_seat()].game()
    }

    fn mismatch(&self) -> Option<FileError> {
        Some(FileError::new(&self.path, self.player.mismatch()?))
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
        self.step()
    }

    fn step(&mut self) -> Result<Vec<PresentationEvent>, ScriptError> {
        self.player.step();
        let mut events = self.effects.process_events(self.player.match_state_mut());
        Ok(events.swap_remove(self.primary_seat()))
    }

    fn seek(&mut self, position: u64) -> Result<(), ScriptError> {
        self.player.seek(position);
        let match_state = self.player.match_state_mut();
        let seat_count = match_state.boards().len();
        // Seeking to the end computes the result again and emits its events, which are discarded here.
        self.effects.process_events(match_state);
        self.effects = MatchEffects::new(seat_count);
        self.effects.process_events(match_state);
        Ok(())
    }

    fn advance_effects(&mut self) {
        self.effects.advance(1);
    }

    fn has_effects(&self) -> bool {
        !self.effects.is_idle()
    }

    fn build_view(&self, appearance: Appearance) -> View {
        let match_state = self.player.match_state();
        let enlarged_seats = self.enlarged_seat.as_slice();
        let mut view = View::from_match(
            match_state,
            &self.effects,
            enlarged_seats,
            appearance,
            |_, _| Vec::new(),
        );
        if match_state.result().is_some() {
            view.dialog = Some(Dialog::from_match_result(
                match_state,
                &[],
                appearance.language,
            ));
        }
        view
    }

    fn match_state(&self) -> Option<&Match> {
        Some(self.player.match_state())
    }

    fn enlarged_seat(&self) -> Option<usize> {
        self.enlarged_seat
    }

    fn set_enlarged_seat(&mut self, seat: Option<usize>) {
        let seat_count = self.player.match_state().boards().len();
        self.enlarged_seat = seat.filter(|seat| *seat < seat_count);
    }
}
