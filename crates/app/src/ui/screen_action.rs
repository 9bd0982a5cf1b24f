//! The actions that a screen performs on its own state. A menu row holds one, and the topmost screen receives it.

use crate::commands::AppCommand;
use crate::ui::menu::MORE_ACTIONS_STEP;

#[derive(Clone, Copy)]
pub(crate) enum ScreenAction {
    /// Empties the search filter of the Rulesets or Replays screen.
    ClearFilter,
    /// Opens the options of the ruleset at this index in the Rulesets screen's unfiltered list.
    OpenRulesetOptions(usize),
    /// Moves the Replays screen's category by this step.
    CycleReplayCategory(i32),
    Replay(ReplayAction),
    /// Adjusts a field of the Versus screen by this step.
    AdjustMatch(MatchField, i32),
    /// Switches the bindings screen between editing all rulesets and editing the current one.
    ToggleBindingScope,
    GamepadSetup(GamepadSetupAction),
    /// Replaces the text field's contents with the clipboard's.
    PasteText,
    ClearText,
}

/// An action on the replay that is selected in the Replays screen.
#[derive(Clone, Copy)]
pub(crate) enum ReplayAction {
    Watch,
    /// Opens the page that lists the other actions.
    ShowActions,
    ToggleKept,
    ConfirmDelete,
    Delete,
    ShowList,
}

/// An adjustable row of the Versus screen. A `usize` is the index of a rival.
#[derive(Clone, Copy)]
pub(crate) enum MatchField {
    Ruleset,
    FirstTo,
    RivalCount,
    RivalKind(usize),
    RivalRuleset(usize),
}

/// A button of the gamepad mapping wizard.
#[derive(Clone, Copy)]
pub(crate) enum GamepadSetupAction {
    SkipPrompt,
    UndoPrompt,
    Save,
}

impl ScreenAction {
    /// Returns the action of a row that holds this one and is activated with `step`.
    pub(crate) fn with_step(self, step: i32) -> Self {
        match self {
            Self::CycleReplayCategory(_) => Self::CycleReplayCategory(step),
            Self::AdjustMatch(field, _) => Self::AdjustMatch(field, step),
            Self::Replay(ReplayAction::Watch) if step == MORE_ACTIONS_STEP => {
                Self::Replay(ReplayAction::ShowActions)
            }
            other => other,
        }
    }
}

impl From<ScreenAction> for AppCommand {
    fn from(action: ScreenAction) -> Self {
        Self::ScreenAction(action)
    }
}

impl From<ReplayAction> for AppCommand {
    fn from(action: ReplayAction) -> Self {
        ScreenAction::Replay(action).into()
    }
}

impl From<GamepadSetupAction> for AppCommand {
    fn from(action: GamepadSetupAction) -> Self {
        ScreenAction::GamepadSetup(action).into()
    }
}
