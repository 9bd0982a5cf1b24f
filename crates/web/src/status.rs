//! The state that the page needs for its interface around the canvas. It is sent whenever it changes, and serialized to
//! JSON by name, so `page/src/messages.ts` must declare the same fields.

use std::path::PathBuf;

use luamino_app::{ActionButton, App};
use luamino_engine::Key;
use luamino_render::{TextBlock, View};
use luamino_script::{Origin, ScriptError};
use serde::Serialize;

use crate::storage::WriteCoordinator;

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct PageStatus {
    title: String,
    /// The built-in name or the path of the current ruleset.
    ruleset: String,
    /// Whether the scripts came from a replay or a room instead of from the user's files.
    is_carried: bool,
    /// Whether edits cannot be applied, which is the case in a network room.
    is_fixed: bool,
    /// The script errors that are displayed.
    faults: Vec<ErrorInfo>,
    /// The on-screen buttons for touch devices.
    buttons: Vec<TouchButton>,
    /// Whether the app uses the Tab key, so that the browser must not handle it.
    uses_tab: bool,
    /// Whether the app uses a Ctrl key.
    uses_ctrl: bool,
    /// The text of the dialog, the toast and the banner, for a screen reader.
    speech: String,
    /// Whether I/O jobs are waiting for the cross-tab write lock.
    has_chores: bool,
    /// The paths of the replays that this tab has locked.
    claims: Vec<PathBuf>,
}

#[derive(Clone, PartialEq, Serialize)]
struct ErrorInfo {
    file: String,
    line: Option<usize>,
    message: String,
    notes: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize)]
struct TouchButton {
    label: String,
    /// The name of the built-in action, or `None` for an action that the ruleset defines.
    builtin: Option<&'static str>,
    /// The name of the key that the button emulates.
    key: String,
}

impl PageStatus {
    pub(crate) fn from_app(app: &App, view: &View, write_coordinator: &WriteCoordinator) -> Self {
        let active_ruleset = app.get_active_ruleset();
        let main = active_ruleset.sources.main_script_id();
        let dialog_blocks = view.dialog.iter().flat_map(|dialog| &dialog.text_blocks);
        let text_blocks = dialog_blocks
            .chain(&view.banner)
            .chain(&view.game_view.errors);
        let errors = text_blocks.filter_map(|block| match block {
            TextBlock::ScriptError(error) => Some(ErrorInfo::from_script_error(error)),
            _ => None,
        });
        let ctrl_keys = [Key::Ctrl, Key::LeftCtrl, Key::RightCtrl];
        Self {
            title: view.title().into(),
            ruleset: match main.origin {
                Origin::Builtin => main.module_name(),
                Origin::User => active_ruleset.sources.label(&main),
            },
            is_carried: active_ruleset.is_embedded,
            is_fixed: active_ruleset.is_read_only,
            faults: errors.collect(),
            buttons: app
                .list_action_buttons()
                .into_iter()
                .map(TouchButton::from_action_button)
                .collect(),
            uses_tab: app.should_capture_key(Key::Tab),
            uses_ctrl: ctrl_keys.into_iter().any(|key| app.should_capture_key(key)),
            speech: build_announcement(view),
            has_chores: write_coordinator.has_pending_jobs(),
            claims: write_coordinator.list_locked_replays(),
        }
    }
}

impl ErrorInfo {
    fn from_script_error(error: &ScriptError) -> Self {
        Self {
            file: error.file().into(),
            line: error.line(),
            message: error.message().into(),
            notes: error.notes().into(),
        }
    }
}

impl TouchButton {
    fn from_action_button(action_button: ActionButton) -> Self {
        Self {
            label: action_button.label,
            builtin: action_button.builtin.map(|builtin| builtin.name()),
            key: action_button.key.to_string(),
        }
    }
}

fn build_announcement(view: &View) -> String {
    let mut parts = Vec::new();
    if let Some(dialog) = &view.dialog {
        parts.push(dialog.title.clone());
        let row = dialog.rows.get(dialog.selected);
        parts.extend(row.map(|row| format!("{} {}", row.label, row.value).trim().into()));
    }
    parts.extend(view.toast.iter().map(|toast| toast.text.clone()));
    parts.extend(view.banner.iter().filter_map(|block| match block {
        TextBlock::Note(text) => Some(text.clone()),
        _ => None,
    }));
    parts.join(". ")
}
