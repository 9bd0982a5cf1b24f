//! A dialog, with a command for each of its rows.

use luamino_engine::Key;
use luamino_render::{Dialog, DialogLayout, KeyHint, Language, Row, TextBlock, format_keycap};

use crate::commands::AppCommand;

/// The step that is passed to a row's command to open that row's additional actions.
pub(crate) const MORE_ACTIONS_STEP: i32 = 0;
/// A row that is more than this many rows from the selected one is never on the visible page.
pub(crate) const MAX_VISIBLE_ROW_DISTANCE: usize = 14;

/// The content of one screen. Its builder methods take translation keys instead of text.
pub(crate) struct Menu {
    pub dialog: Dialog,
    /// The command of each row, by row index.
    pub commands: Vec<AppCommand>,
    pub hints: Vec<KeyHint>,
    /// The keys that run a command regardless of which row is selected.
    pub shortcuts: Vec<(Key, AppCommand)>,
    /// The command of the stepper beside the search filter.
    pub filter_command: Option<AppCommand>,
    /// The command to run when the player goes back.
    pub back_command: AppCommand,
    /// The index of the row that is labelled with the Enter key.
    enter_hint_row: Option<usize>,
    language: Language,
}

impl Menu {
    pub(crate) fn new(language: Language, title_key: &'static str, layout: DialogLayout) -> Self {
        let dialog = Dialog {
            title: language.get_text(title_key).into(),
            layout,
            ..Dialog::default()
        };
        Self::from_dialog(language, dialog)
    }

    pub(crate) fn from_dialog(language: Language, dialog: Dialog) -> Self {
        let mut menu = Self {
            dialog,
            commands: Vec::new(),
            hints: Vec::new(),
            shortcuts: Vec::new(),
            filter_command: None,
            back_command: AppCommand::Back,
            enter_hint_row: None,
            language,
        };
        menu.add_key_hint(&[Key::Up, Key::Down], "select");
        menu.add_key_hint(&[Key::Enter], "confirm");
        menu
    }

    pub(crate) fn add_row(&mut self, new_row: Row, command: AppCommand) {
        self.dialog.rows.push(new_row);
        self.commands.push(command);
    }

    /// Adds a row that runs `command`. It is labelled with the text for `translation_key`, and with `key` if given.
    pub(crate) fn add_button(
        &mut self,
        translation_key: &'static str,
        key: Option<Key>,
        command: AppCommand,
    ) {
        let mut row = Row::new(self.language.get_text(translation_key));
        row.keycaps.extend(key.map(format_keycap));
        if key == Some(Key::Enter) {
            self.enter_hint_row = Some(self.commands.len());
        }
        self.add_row(row, command);
    }

    /// Selects `row_index`, and removes the Enter label from any other row, because Enter activates the selected row.
    pub(crate) fn select_row(&mut self, row_index: usize) {
        self.dialog.selected = row_index.min(self.commands.len().saturating_sub(1));
        if let Some(hint_row) = self
            .enter_hint_row
            .filter(|row_index| *row_index != self.dialog.selected)
        {
            self.dialog.rows[hint_row].keycaps.clear();
        }
    }

    pub(crate) fn add_text_block(&mut self, text_block: TextBlock) {
        self.dialog.text_blocks.push(text_block);
    }

    pub(crate) fn add_translated_text(
        &mut self,
        create_block: fn(String) -> TextBlock,
        translation_key: &'static str,
    ) {
        self.add_text_block(create_block(self.language.get_text(translation_key).into()));
    }

    pub(crate) fn add_shortcut(
        &mut self,
        key: Key,
        translation_key: &'static str,
        command: AppCommand,
    ) {
        self.add_key_hint(&[key], translation_key);
        self.shortcuts.push((key, command));
    }

    pub(crate) fn add_key_hint(&mut self, keys: &[Key], translation_key: &'static str) {
        self.hints
            .push(KeyHint::new(keys, self.language.get_text(translation_key)));
    }
}
