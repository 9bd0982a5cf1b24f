//! The API for a shell that embeds the game view in its own UI, such as the web page's editor, links and touch buttons.

use std::path::PathBuf;
use std::sync::Arc;

use luamino_engine::{BuiltinAction, Key};
use luamino_script::{Game, OptionValues, Sources};

use crate::app::App;
use crate::game::mode::GameMode;
use crate::game::versus::VersusGame;
use crate::input::state::InputPress;
use crate::settings::{BindingTarget, Device};
use crate::ui::screen::ScreenKind;

/// The ruleset that is on display.
pub struct ActiveRuleset<'a> {
    pub sources: Arc<dyn Sources>,
    /// The running game, or `None` if the ruleset failed to start.
    pub game: Option<&'a Game>,
    /// Whether the scripts came from a replay or a room's host, and so are not in any directory.
    pub is_embedded: bool,
    /// Whether edits cannot be applied, which is the case in a network room.
    pub is_read_only: bool,
}

/// A touch button for one of the ruleset's actions, with a key that triggers that action.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionButton {
    pub label: String,
    pub builtin: Option<BuiltinAction>,
    pub key: Key,
}

impl App {
    pub fn get_active_ruleset(&self) -> ActiveRuleset<'_> {
        let screen_stack = &self.dispatcher.screen_stack;
        let (sources, game, is_embedded) =
            match (&self.dispatcher.viewer, screen_stack.get_failed_ruleset()) {
                (Some(viewer), _) => {
                    let game = viewer.playback.game();
                    (game.sources(), Some(game), true)
                }
                (None, Some(ruleset)) => (ruleset.sources.clone(), None, ruleset.is_from_replay()),
                (None, None) => {
                    let ruleset = &screen_stack.solo_game.ruleset;
                    let game = Some(screen_stack.solo_game.game());
                    (ruleset.sources.clone(), game, ruleset.is_from_replay())
                }
            };
        let is_network_room = |versus_game: &VersusGame| versus_game.backend.as_room().is_some();
        ActiveRuleset {
            sources,
            game,
            is_embedded,
            is_read_only: screen_stack
                .versus_game
                .as_ref()
                .is_some_and(is_network_room),
        }
    }

    /// Applies an edit immediately. `sources` are those of [`Self::get_active_ruleset`], or a copy of them under which
    /// the current game is to continue.
    pub fn apply_edit(&mut self, sources: Arc<dyn Sources>) {
        self.dispatcher.apply_edit(sources);
    }

    /// Saves `options` in the settings as the options of the ruleset in `sources`, in place of any it had.
    pub fn save_options(&mut self, sources: Arc<dyn Sources>, options: &OptionValues) {
        self.dispatcher.save_options(sources, options);
    }

    /// Returns the replay path of the displayed replay, match or game. The file may not exist yet. A single-player game
    /// is flushed first, and becomes practice if it is unfinished.
    pub fn flush_current_replay(&mut self) -> Option<PathBuf> {
        let dispatcher = &mut self.dispatcher;
        match dispatcher.game_mode() {
            GameMode::Replay(viewer) => return Some(viewer.playback.path().into()),
            GameMode::Versus(versus_game) => return versus_game.get_replay_path().map(Into::into),
            GameMode::Solo(_) => {}
        }
        let solo_game = &mut dispatcher.screen_stack.solo_game;
        // The replay reveals the playfield that pausing hides.
        if !solo_game.is_over() {
            solo_game.session.mark_practice();
        }
        solo_game.suspend();
        solo_game.session.replay_path().map(Into::into)
    }

    /// Returns a button for each action that has a key bound, in the ruleset's order.
    pub fn list_action_buttons(&self) -> Vec<ActionButton> {
        let solo_game = &self.dispatcher.screen_stack.solo_game;
        let bindings = solo_game.player.action_mapper.bindings(Device::Keyboard);
        let language = self.dispatcher.settings_manager.language();
        let actions = solo_game.game().rules().actions.iter().enumerate();
        let buttons = actions.filter_map(|(index, action)| {
            Some(ActionButton {
                label: language.translate_phrase(&action.label),
                builtin: action.builtin,
                key: *bindings.list_keys(BindingTarget::Action(index)).first()?,
            })
        });
        buttons.collect()
    }

    /// Returns whether the app currently uses `key`, such as Tab, which the web page would otherwise handle.
    pub fn should_capture_key(&self, key: Key) -> bool {
        let screen_stack = &self.dispatcher.screen_stack;
        match (&self.dispatcher.viewer, screen_stack.top_screen_kind()) {
            (Some(viewer), _) => key == Key::Tab && viewer.playback.match_state().is_some(),
            (None, Some(ScreenKind::BindingCapture(_))) => true,
            (None, None | Some(ScreenKind::Preview)) => screen_stack
                .solo_game
                .player
                .action_mapper
                .get_target(InputPress::from_synthetic_key(key))
                .is_some(),
            (None, Some(_)) => false,
        }
    }
}
