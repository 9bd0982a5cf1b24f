//! The commands that open a replay in the viewer, and that continue it as a playable game.

use std::path::Path;

use luamino_render::Playback;

use super::{AppCommand, CommandDispatcher};
use crate::game::replay_viewer::ReplayViewer;
use crate::game::solo::SoloGame;
use crate::ui::screens::UnfocusedScreen;

impl CommandDispatcher {
    pub(super) fn open_replay_file(&mut self, path: &Path) {
        // `path` may be the current game's replay, whose latest inputs must be flushed before it is read.
        let solo_game = &mut self.screen_stack.solo_game;
        // The replay reveals the playfield that pausing hides, so an unfinished game becomes practice.
        if solo_game.session.replay_path() == Some(path) && !solo_game.is_over() {
            solo_game.session.mark_practice();
        }
        solo_game.suspend();
        let read_result = match &self.user_data {
            Some(user_data) => user_data.read_replay(path),
            None => self.platform.user_files().read_replay(path),
        };
        match read_result.and_then(|bytes| Playback::from_bytes(path, &bytes)) {
            Ok(replay) => self.open_replay(replay),
            Err(error) => self.notifications.show_error(error),
        }
    }

    pub(crate) fn open_replay(&mut self, replay: Playback) {
        if let Some(mismatch) = replay.mismatch() {
            self.notifications.show_error(mismatch);
        } else if replay.is_truncated() {
            self.notify_info("replay_cut");
        }
        if !self.screen_stack.has_open_screen() {
            self.execute(AppCommand::Pause);
        }
        self.viewer = Some(ReplayViewer::new(replay));
    }

    pub(super) fn take_over_replay(&mut self) {
        let Some(viewer) = &self.viewer else { return };
        // A match cannot be taken over.
        let Some(replay_player) = viewer.playback.player() else {
            return;
        };
        match SoloGame::from_replay_position(replay_player) {
            Ok(solo_game) => {
                self.record_and_activate_game(solo_game);
                // Wait for a key press, so that the player has time to reach this ruleset's keys.
                if !self.screen_stack.has_open_screen() {
                    self.screen_stack.open_screen(UnfocusedScreen);
                }
            }
            Err(error) => self.notifications.show_error(error),
        }
    }
}
