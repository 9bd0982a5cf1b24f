//! Menu navigation by keyboard, gamepad or mouse.

use std::time::Duration;

use luamino_engine::Key;
use luamino_render::{HitTarget, RowKind};

use crate::commands::AppCommand;
use crate::input::event::MenuInput;
use crate::ui::menu::{MORE_ACTIONS_STEP, Menu};
use crate::ui::notifications::Notifications;
use crate::ui::screen::{Screen, ScreenContext};

/// A screen that interrupts gameplay ignores navigation inputs other than Enter for this long after it opens.
const INPUT_GUARD_DURATION: Duration = Duration::from_millis(400);
const ROWS_PER_PAGE: usize = 10;

#[derive(Clone, Copy)]
pub(crate) enum NavigationEvent {
    Input(MenuInput),
    Hover(HitTarget),
    Click(HitTarget),
    /// A scroll by this many rows. Down is positive.
    Scroll(i32),
}

/// What a navigation event does in a particular menu.
enum MenuAction {
    Select(usize),
    /// Activates the row at this index, with the step to apply if it is a stepper.
    Activate(usize, i32),
    Reset(usize),
    /// Runs a command that does not belong to a row.
    Run(AppCommand),
    Back,
}

/// An open screen, with its selected row and the time at which it opened.
pub(crate) struct ScreenState {
    pub screen: Box<dyn Screen>,
    pub selected_row: usize,
    opened_at: Duration,
}

impl ScreenState {
    pub(crate) fn new(screen: Box<dyn Screen>, now: Duration) -> Self {
        Self {
            screen,
            selected_row: 0,
            opened_at: now,
        }
    }

    pub(crate) fn build_menu(&self, context: &ScreenContext<'_>) -> Menu {
        let mut menu = self.screen.build_menu(context, self.selected_row);
        if self.screen.kind().reflects_game_state() {
            menu.add_key_hint(&[Key::Escape], "menu");
        } else if menu
            .dialog
            .filter
            .as_ref()
            .is_some_and(|filter| !filter.query.is_empty())
        {
            menu.add_key_hint(&[Key::Escape], "clear_filter");
        } else {
            menu.add_key_hint(&[Key::Escape], "back");
        }

        menu.select_row(self.selected_row);
        menu
    }

    /// Applies `event` to `menu`, which must be this screen's current menu, and returns the command that it activates.
    pub(crate) fn navigate(
        &mut self,
        event: NavigationEvent,
        menu: &Menu,
        now: Duration,
        notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        let selected_row = menu.dialog.selected;
        let action = match event {
            NavigationEvent::Input(menu_input) => self.resolve_menu_input(menu_input, menu, now)?,
            NavigationEvent::Scroll(row_delta) => {
                MenuAction::Select(selected_row.saturating_add_signed(row_delta as isize))
            }
            NavigationEvent::Click(HitTarget::Stepper(row, step)) if row == menu.commands.len() => {
                MenuAction::Run(menu.filter_command.clone()?.with_step(step))
            }
            NavigationEvent::Hover(HitTarget::Stepper(row, _)) if row == menu.commands.len() => {
                return None;
            }
            NavigationEvent::Hover(HitTarget::Row(row) | HitTarget::Stepper(row, _)) => {
                MenuAction::Select(row)
            }
            NavigationEvent::Click(HitTarget::Page(row)) => MenuAction::Select(row),
            NavigationEvent::Click(HitTarget::Row(row)) => MenuAction::Activate(row, 1),
            NavigationEvent::Click(HitTarget::Stepper(row, step)) => {
                MenuAction::Activate(row, step)
            }
            NavigationEvent::Click(HitTarget::Back) => MenuAction::Back,
            NavigationEvent::Hover(_) | NavigationEvent::Click(_) => return None,
        };
        match action {
            MenuAction::Select(row) => {
                self.select_row(row, menu, notifications);
                None
            }
            MenuAction::Activate(row, step) => {
                self.select_row(row, menu, notifications);
                let command = menu.commands.get(self.selected_row)?;
                notifications.play_menu_sound("rotate");
                Some(command.clone().with_step(step))
            }
            MenuAction::Reset(row) => menu.commands.get(row)?.clone().into_reset_command(),
            MenuAction::Run(command) => {
                notifications.play_menu_sound("rotate");
                Some(command)
            }
            MenuAction::Back => Some(menu.back_command.clone()),
        }
    }

    fn resolve_menu_input(
        &self,
        menu_input: MenuInput,
        menu: &Menu,
        now: Duration,
    ) -> Option<MenuAction> {
        let interrupts_gameplay = self.screen.kind().interrupts_gameplay();
        let row = menu.dialog.selected;
        let row_count = menu.commands.len().max(1);
        let current_row = menu.dialog.rows.get(row);
        let is_stepper = current_row.is_some_and(|row| row.kind == RowKind::Stepper);
        let mut shortcuts = menu.shortcuts.iter();
        if let Some((_, command)) = shortcuts.find(|(key, _)| menu_input == MenuInput::Key(*key)) {
            return Some(MenuAction::Run(command.clone()));
        }
        let has_pages = row_count > ROWS_PER_PAGE;
        Some(match menu_input {
            MenuInput::Key(Key::Enter) => MenuAction::Activate(row, 1),
            _ if interrupts_gameplay && now < self.opened_at + INPUT_GUARD_DURATION => return None,
            MenuInput::Key(Key::Space) if !interrupts_gameplay => MenuAction::Activate(row, 1),
            // A gamepad has no shortcut keys for a row's additional actions, so Accept opens them.
            MenuInput::Accept if current_row.is_some_and(|row| row.has_more_button) => {
                MenuAction::Activate(row, MORE_ACTIONS_STEP)
            }
            MenuInput::Accept => MenuAction::Activate(row, 1),
            MenuInput::Back if !interrupts_gameplay => MenuAction::Back,
            MenuInput::Key(Key::Up) => MenuAction::Select((row + row_count - 1) % row_count),
            MenuInput::Key(Key::Down) => MenuAction::Select((row + 1) % row_count),
            MenuInput::Key(Key::Left) if is_stepper => MenuAction::Activate(row, -1),
            MenuInput::Key(Key::Right) if is_stepper => MenuAction::Activate(row, 1),
            MenuInput::Key(key @ (Key::Left | Key::Right))
                if let Some(filter_command) = &menu.filter_command =>
            {
                MenuAction::Run(filter_command.clone().with_step(if key == Key::Left {
                    -1
                } else {
                    1
                }))
            }
            MenuInput::Key(Key::Left | Key::PageUp) if has_pages => {
                MenuAction::Select(row.saturating_sub(ROWS_PER_PAGE))
            }
            MenuInput::Key(Key::Right | Key::PageDown) if has_pages => {
                MenuAction::Select(row + ROWS_PER_PAGE)
            }
            MenuInput::Key(Key::Home) => MenuAction::Select(0),
            MenuInput::Key(Key::End) => MenuAction::Select(row_count - 1),
            MenuInput::Key(Key::Backspace | Key::Delete) => MenuAction::Reset(row),
            _ => return None,
        })
    }

    fn select_row(&mut self, row: usize, menu: &Menu, notifications: &mut Notifications) {
        let row = row.min(menu.commands.len().saturating_sub(1));
        if row != self.selected_row {
            self.selected_row = row;
            notifications.play_menu_sound("move");
        }
    }
}
