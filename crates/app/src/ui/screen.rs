//! The `Screen` trait. A screen holds its own state, and rebuilds its menu from that state whenever one is needed.

use luamino_engine::Rules;
use luamino_render::{Appearance, Language};

use crate::commands::AppCommand;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::SoloGame;
use crate::game::versus::VersusGame;
use crate::input::event::AppEvent;
use crate::settings::{BoundInput, Device, PlayerSettings};
use crate::ui::menu::Menu;
use crate::ui::notifications::Notifications;
use crate::ui::screen_action::ScreenAction;

/// The read-only state from which a screen builds its menu. A screen changes the game only by returning commands.
pub(crate) struct ScreenContext<'a> {
    pub language: Language,
    pub appearance: Appearance,
    pub settings: &'a PlayerSettings,
    pub solo_game: &'a SoloGame,
    /// The active match. While it is set, `solo_game` only supplies the ruleset.
    pub versus_game: Option<&'a VersusGame>,
    /// The game on which settings are previewed while their screens are open.
    pub preview_game: Option<&'a SoloGame>,
}

impl ScreenContext<'_> {
    /// Returns the rules whose actions are being bound. If `is_two_player`, these are the rules of the upcoming match,
    /// which `preview_game` holds.
    pub(crate) fn get_rules_for_binding(&self, is_two_player: bool) -> &Rules {
        self.preview_game
            .filter(|_| is_two_player)
            .unwrap_or(self.solo_game)
            .game()
            .rules()
    }
}

/// The category of a screen, which decides when it closes and which keys reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScreenKind {
    Menu,
    /// The main menu of a match, which is the only screen of a match that the quit key quits from.
    MatchMenu,
    /// A menu with a text field, in which no character key acts as a shortcut.
    TextInput,
    /// A screen whose keys control the preview game.
    Preview,
    /// A screen that stays open while the game or match is over.
    GameOver,
    /// A screen that stays open while the game has an open choice.
    Choice,
    /// A screen that shows a runtime script error. A hot reload closes it.
    ScriptError,
    /// A screen that shows why a ruleset failed to start. A hot reload closes it.
    LoadError,
    /// A screen that captures the next press of any key or button on this device.
    BindingCapture(Device),
}

impl ScreenKind {
    /// Returns whether the screen is open because of the game's state, so that Back cannot close it.
    pub(crate) fn reflects_game_state(self) -> bool {
        matches!(self, Self::GameOver | Self::Choice)
    }

    /// Returns whether the game opens the screen by itself, while the player may still be pressing gameplay keys.
    pub(crate) fn interrupts_gameplay(self) -> bool {
        matches!(self, Self::GameOver | Self::Choice | Self::ScriptError)
    }
}

/// The result of offering an event to a screen.
pub(crate) enum EventResult {
    /// The screen did not use the event, so it is routed normally.
    Ignored,
    Consumed,
    Command(AppCommand),
}

pub(crate) trait Screen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected_row: usize) -> Menu;

    fn kind(&self) -> ScreenKind {
        ScreenKind::Menu
    }

    /// Handles an event before anything else sees it, while this screen is topmost. It may change the selected row.
    fn handle_event(
        &mut self,
        _event: &AppEvent,
        _selected_row: &mut usize,
        _notifications: &mut Notifications,
    ) -> EventResult {
        EventResult::Ignored
    }

    /// Runs an action from this screen's menu, and returns any follow-up command. Other screens' actions are ignored.
    fn run_action(
        &mut self,
        _action: ScreenAction,
        _selected_row: &mut usize,
        _notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        None
    }

    /// Returns whether the screen takes typed text, in which case no character key acts as a shortcut.
    fn accepts_text_input(&self) -> bool {
        false
    }

    /// Returns the ruleset that failed to start, if this screen reports such a failure.
    fn get_failed_ruleset(&self) -> Option<&RulesetRef> {
        None
    }

    /// Returns the command that a key or button runs on this screen instead of navigating the menu.
    fn get_command_for_input(&self, _bound_input: BoundInput) -> Option<AppCommand> {
        None
    }
}
