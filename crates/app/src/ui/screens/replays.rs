//! The Replays screen, which lists the player's recent games and matches to watch, keep or delete.

mod list;
mod replay_info;

use std::collections::HashSet;

use luamino_engine::Key;
use luamino_render::{DialogLayout, Language, Row, TextBlock};
use luamino_storage::UserData;

use super::score_format::format_day;
use crate::commands::AppCommand;
use crate::input::event::AppEvent;
use crate::ui::menu::{MAX_VISIBLE_ROW_DISTANCE, Menu};
use crate::ui::notifications::Notifications;
use crate::ui::screen::{EventResult, Screen, ScreenContext};
use crate::ui::screen_action::{ReplayAction, ScreenAction};
use crate::ui::search_filter::SearchFilter;
use list::{ReplayList, ReplayListItem};
use replay_info::ReplayInfo;

/// A filter on the list, which is applied in addition to the search text.
enum ReplayCategory {
    All,
    /// The replays that the player has protected from deletion.
    Kept,
    Won,
    /// The replays of the same ruleset as this replay.
    SameRuleset(ReplayInfo),
}

/// The page that the screen shows. A `usize` is the replay's row in the filtered list.
#[derive(Clone, Copy)]
enum Page {
    List,
    Actions(usize),
    ConfirmDelete(usize),
}

pub(crate) struct ReplaysScreen {
    replay_list: ReplayList,
    filter: SearchFilter,
    categories: Vec<ReplayCategory>,
    category_index: usize,
    /// For each row, the index of its replay in `replay_list`.
    filtered_indices: Vec<usize>,
    page: Page,
    /// Whether a window has the replay of the `ConfirmDelete` page open, which prevents its deletion.
    is_replay_open: bool,
}

impl ReplayCategory {
    fn includes_replay(&self, item: &ReplayListItem) -> bool {
        let info = item.info();
        match self {
            Self::All => true,
            Self::Kept => item.replay.is_kept,
            Self::Won => info.is_some_and(ReplayInfo::is_won),
            Self::SameRuleset(other) => {
                info.is_some_and(|info| info.ruleset_id() == other.ruleset_id())
            }
        }
    }

    fn label(&self, language: Language) -> String {
        match self {
            Self::All => language.get_text("all_games").into(),
            Self::Kept => language.get_text("kept").into(),
            Self::Won => language.get_text("was_won").into(),
            Self::SameRuleset(info) => info.format_title(language),
        }
    }
}

impl ReplaysScreen {
    pub(crate) fn new(user_data: Option<&UserData>) -> Self {
        let replay_list = user_data
            .map(ReplayList::from_user_data)
            .unwrap_or_default();
        let mut categories = vec![
            ReplayCategory::All,
            ReplayCategory::Kept,
            ReplayCategory::Won,
        ];
        let mut seen_rulesets = HashSet::new();
        for info in replay_list.replays.iter().filter_map(ReplayListItem::info) {
            if seen_rulesets.insert(info.ruleset_id()) {
                categories.push(ReplayCategory::SameRuleset(info.clone()));
            }
        }
        Self {
            filtered_indices: (0..replay_list.replays.len()).collect(),
            replay_list,
            filter: SearchFilter::default(),
            categories,
            category_index: 0,
            page: Page::List,
            is_replay_open: false,
        }
    }

    fn apply_filters(&mut self) {
        let replays = &self.replay_list.replays;
        let is_included = |index: &usize| {
            let item = &replays[*index];
            self.categories[self.category_index].includes_replay(item)
                && self.filter.matches_text(&item.search_text)
        };
        self.filtered_indices = (0..replays.len()).filter(is_included).collect();
    }

    fn get_item_at_row(&self, row: usize) -> Option<&ReplayListItem> {
        Some(&self.replay_list.replays[*self.filtered_indices.get(row)?])
    }

    fn build_list_menu(&self, language: Language, selected: usize) -> Menu {
        let mut menu = Menu::new(language, "replays", DialogLayout::Split);
        let mut filter = self.filter.build_view(language);
        filter.choice = Some(self.categories[self.category_index].label(language));
        menu.dialog.filter = Some(filter);
        menu.filter_command = Some(ScreenAction::CycleReplayCategory(1).into());
        if !self.filter.is_empty() {
            menu.back_command = ScreenAction::ClearFilter.into();
        }
        for (row, index) in self.filtered_indices.iter().enumerate() {
            let is_visible = row.abs_diff(selected) < MAX_VISIBLE_ROW_DISTANCE;
            let item = &self.replay_list.replays[*index];
            menu.add_row(
                self.build_row(item, is_visible, language),
                ReplayAction::Watch.into(),
            );
        }
        menu.hints.clear();
        menu.add_key_hint(&[Key::Left, Key::Right], "show_which");
        match self.get_item_at_row(selected) {
            Some(item) => {
                self.replay_list.add_details(item, &mut menu, language);
                menu.add_key_hint(&[Key::Enter], "watch");
                menu.add_shortcut(
                    Key::Tab,
                    get_keep_label_key(item),
                    ReplayAction::ToggleKept.into(),
                );
                menu.add_shortcut(Key::Delete, "delete", ReplayAction::ConfirmDelete.into());
            }
            None if self.replay_list.replays.is_empty() => {
                menu.add_translated_text(TextBlock::Text, "no_replays")
            }
            None => menu.add_translated_text(TextBlock::Text, "no_match"),
        }
        menu
    }

    /// Builds the row of `item`. Its result is computed only if `is_visible`, because that loads the replay's scripts.
    fn build_row(&self, item: &ReplayListItem, is_visible: bool, language: Language) -> Row {
        let mut row = match item.info() {
            Some(info) => Row {
                group: info
                    .start_time()
                    .map_or_else(|| language.get_text("undated").into(), format_day),
                ..Row::new(info.format_row_label(language))
            },
            None => Row {
                group: language.get_text("undated").into(),
                ..Row::new(language.get_text("replay"))
                    .with_warning(language.get_text("unreadable"))
            },
        };
        if is_visible && let Some(result_text) = self.replay_list.format_result(item, language) {
            row.value = result_text;
        }
        if item.replay.is_kept {
            row.label = format!("★ {}", row.label);
        }
        row.has_more_button = true;
        row
    }

    fn build_actions_menu(&self, item: &ReplayListItem, language: Language) -> Menu {
        let mut menu = Menu::new(language, "replay", DialogLayout::Split);
        self.replay_list.add_details(item, &mut menu, language);
        menu.add_button("watch", None, ReplayAction::Watch.into());
        menu.add_button(
            get_keep_label_key(item),
            None,
            ReplayAction::ToggleKept.into(),
        );
        menu.add_button("delete", None, ReplayAction::ConfirmDelete.into());
        menu.back_command = ReplayAction::ShowList.into();
        menu
    }

    fn build_delete_prompt(&self, item: &ReplayListItem, language: Language) -> Menu {
        let mut menu = Menu::new(language, "delete_replay", DialogLayout::Narrow);
        if let Some(info) = item.info() {
            let result_text = self
                .replay_list
                .format_result(item, language)
                .unwrap_or_default();
            let name = info.format_row_label(language);
            menu.add_text_block(TextBlock::Heading(format!("{name}   {result_text}")));
        }
        menu.add_button(
            "leave_replay",
            Some(Key::Escape),
            ReplayAction::ShowList.into(),
        );
        if item.replay.is_kept {
            menu.add_translated_text(TextBlock::Warning, "kept_not_deleted");
        } else if self.is_replay_open {
            menu.add_translated_text(TextBlock::Warning, "open_not_deleted");
        } else {
            menu.add_translated_text(TextBlock::Text, "delete_about");
            if let Some((rank_index, _)) = item.replay.rank {
                menu.add_text_block(TextBlock::Warning(
                    language.format_text("delete_ranked", rank_index + 1),
                ));
            }
            menu.add_button("delete", None, ReplayAction::Delete.into());
        }
        menu.back_command = ReplayAction::ShowList.into();
        menu
    }

    /// Runs `action` on the replay of the current page, which on the list page is that of the `selected` row.
    fn run_replay_action(
        &mut self,
        action: ReplayAction,
        selected: &mut usize,
        notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        let row = match self.page {
            Page::List => *selected,
            Page::Actions(row) | Page::ConfirmDelete(row) => row,
        };
        let index = *self.filtered_indices.get(row)?;
        let user_data = self.replay_list.user_data.clone()?;
        let replay = &mut self.replay_list.replays[index].replay;
        match action {
            ReplayAction::ShowActions => {
                self.page = Page::Actions(row);
                *selected = 0;
                return None;
            }
            ReplayAction::ConfirmDelete => {
                self.is_replay_open = user_data.is_replay_open(&replay.path);
                self.page = Page::ConfirmDelete(row);
                *selected = 0;
                return None;
            }
            ReplayAction::Watch => {
                let command = AppCommand::ViewReplay(replay.path.clone());
                self.show_list(row, selected);
                return Some(command);
            }
            ReplayAction::ToggleKept => {
                match user_data.set_replay_kept(&replay.path, !replay.is_kept) {
                    Ok(()) => replay.is_kept = !replay.is_kept,
                    Err(error) => notifications.show_error(error),
                }
            }
            ReplayAction::Delete => match user_data.delete_replay(&replay.path) {
                Ok(()) => drop(self.replay_list.replays.remove(index)),
                Err(error) => notifications.show_error(error),
            },
            ReplayAction::ShowList => {}
        }
        self.show_list(row, selected);
        None
    }

    /// Shows the list page again and selects `row`, or the last row if the list is now shorter.
    fn show_list(&mut self, row: usize, selected: &mut usize) {
        self.apply_filters();
        self.page = Page::List;
        *selected = row.min(self.filtered_indices.len().saturating_sub(1));
    }
}

/// Returns the translation key of the button that toggles whether `item` is kept.
fn get_keep_label_key(item: &ReplayListItem) -> &'static str {
    if item.replay.is_kept {
        "unkeep"
    } else {
        "keep"
    }
}

impl Screen for ReplaysScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let language = context.language;
        match self.page {
            Page::Actions(row) if let Some(item) = self.get_item_at_row(row) => {
                self.build_actions_menu(item, language)
            }
            Page::ConfirmDelete(row) if let Some(item) = self.get_item_at_row(row) => {
                self.build_delete_prompt(item, language)
            }
            _ => self.build_list_menu(language, selected),
        }
    }

    fn handle_event(
        &mut self,
        event: &AppEvent,
        selected: &mut usize,
        _notifications: &mut Notifications,
    ) -> EventResult {
        if !matches!(self.page, Page::List) {
            return EventResult::Ignored;
        }
        let previous_terms = self.filter.terms().to_vec();
        let result = self.filter.handle_event(event);
        if self.filter.terms() != previous_terms {
            self.show_list(0, selected);
        }
        result
    }

    fn run_action(
        &mut self,
        action: ScreenAction,
        selected: &mut usize,
        notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        match action {
            ScreenAction::CycleReplayCategory(step) => {
                let category_count = self.categories.len() as i32;
                self.category_index =
                    (self.category_index as i32 + step).rem_euclid(category_count) as usize;
            }
            ScreenAction::ClearFilter => self.filter = SearchFilter::default(),
            ScreenAction::Replay(action) => {
                return self.run_replay_action(action, selected, notifications);
            }
            _ => return None,
        }
        self.show_list(0, selected);
        None
    }

    fn accepts_text_input(&self) -> bool {
        true
    }
}
