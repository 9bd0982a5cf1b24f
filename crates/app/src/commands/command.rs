//! The commands that shortcuts and screens send to the `CommandDispatcher`.

use std::path::PathBuf;
use std::sync::Arc;

use luamino_engine::GameOption;
use luamino_storage::Leaderboard;

use crate::game::ruleset_ref::RulesetRef;
use crate::game::versus::MatchRequest;
use crate::settings::{BindingTable, BoundInput, Device, SettingField};
use crate::ui::screen_action::ScreenAction;

/// A request to change the app's state. In the binding variants, a `String` is the name of an action or a shortcut.
#[derive(Clone)]
pub(crate) enum AppCommand {
    Back,
    /// Closes every screen.
    CloseAllScreens,
    Quit,
    Pause,
    OpenHelp,
    OpenReplays,
    OpenLeaderboardList,
    OpenLeaderboard(Arc<Leaderboard>),
    /// An action that the topmost screen handles itself.
    ScreenAction(ScreenAction),

    OpenRulesets,
    OpenOptions(RulesetRef),
    OpenMatchOptions(RulesetRef),
    /// Adjusts one of a ruleset's options by a step. `None` resets it to its default.
    AdjustOption(RulesetRef, GameOption, Option<i32>),
    ConfirmResetProgress(RulesetRef),
    /// Deletes a ruleset's saved progress, and starts a game of it.
    ResetProgress(RulesetRef),
    Install {
        zip_path: PathBuf,
        may_replace: bool,
    },

    OpenSettings,
    /// Opens the handling settings of the player with this index.
    OpenHandling(usize),
    /// Opens a preview game with the handling of the player with this index.
    PreviewHandling(usize),
    /// Adjusts a setting by a step. `None` resets it to its default.
    AdjustSetting(SettingField, Option<i32>),
    /// Toggles full screen without saving, because the replay viewer never writes the settings.
    ToggleFullScreenUnsaved,
    PromptForName,
    SetName(String),

    OpenBindings(Device),
    /// Opens the bindings of this ruleset's actions on a device, for one of two local players.
    OpenTwoPlayerBindings(RulesetRef, Device, usize),
    OpenGamepadSetup,
    /// Waits for a key or button to bind to the named action or shortcut.
    CaptureBinding(BindingTable, String),
    /// Ends a binding capture: binds this key or button to the named action, or unbinds it if it is already bound.
    ToggleBinding(BindingTable, String, BoundInput),
    /// Ends a binding capture in which a key was pressed that cannot be bound.
    RejectReservedKey,
    ResetBindings(Vec<(BindingTable, String)>),

    NewGame,
    PlayRuleset(RulesetRef),
    Undo,
    /// Answers the game's open choice with this index.
    Choose(usize),
    ToggleAutoplay,
    ToggleHints,
    ExportTest,

    Reload,

    OpenVersus,
    StartLocalMatch(MatchRequest),
    /// Hosts a room that has one guest seat for each rival in the request.
    HostRoom(MatchRequest),
    PromptForInvitation,
    JoinRoom(String),
    SetReady(bool),
    RequestSeat,
    InstallRoomRuleset,
    CopyToClipboard(String),
    LeaveMatch,

    ViewReplay(PathBuf),
    CloseReplay,
    /// Continues the viewed replay from its current position as a playable game.
    TakeOverReplay,
}

impl AppCommand {
    /// Returns this command with its step set to `step`. A command that has no step is returned unchanged.
    pub(crate) fn with_step(self, step: i32) -> Self {
        match self {
            Self::AdjustSetting(field, _) => Self::AdjustSetting(field, Some(step)),
            Self::AdjustOption(ruleset, option, _) => {
                Self::AdjustOption(ruleset, option, Some(step))
            }
            Self::ScreenAction(action) => Self::ScreenAction(action.with_step(step)),
            other => other,
        }
    }

    /// Returns the command that resets this command's setting, option or binding to its default, if there is one.
    pub(crate) fn into_reset_command(self) -> Option<Self> {
        match self {
            Self::AdjustSetting(field, _) => Some(Self::AdjustSetting(field, None)),
            Self::AdjustOption(ruleset, option, _) => {
                Some(Self::AdjustOption(ruleset, option, None))
            }
            Self::CaptureBinding(table, name) => Some(Self::ResetBindings(vec![(table, name)])),
            _ => None,
        }
    }
}
