//! The Rulesets screen: a searchable list with a thumbnail of the selected ruleset. A ruleset is loaded only when its
//! row becomes visible.

mod list;

use std::rc::Rc;
use std::time::Duration;

use luamino_render::{DialogLayout, PlayfieldView, Row, TextBlock};
use luamino_storage::{Leaderboards, UserData};

use super::score_format::{format_best_score, format_option_line};
use super::thumbnail::ThumbnailLoader;
use crate::commands::AppCommand;
use crate::input::event::AppEvent;
use crate::platform::Platform;
use crate::ui::menu::{MAX_VISIBLE_ROW_DISTANCE, Menu};
use crate::ui::notifications::Notifications;
use crate::ui::screen::{EventResult, Screen, ScreenContext};
use crate::ui::screen_action::ScreenAction;
use crate::ui::search_filter::SearchFilter;
use list::RulesetList;

/// The maximum number of options in the details panel. The options screen lists all of them.
const MAX_OPTIONS_SHOWN: usize = 5;
/// The time per frame for loading rulesets. The remaining rows are loaded, and get their best scores, in later frames.
const LOAD_BUDGET_PER_FRAME: Duration = Duration::from_millis(4);

pub(crate) struct RulesetsScreen {
    ruleset_list: RulesetList,
    thumbnail_loader: ThumbnailLoader,
    filter: SearchFilter,
    /// For each row, the index of its ruleset in `ruleset_list`.
    filtered_indices: Vec<usize>,
}

impl RulesetsScreen {
    pub(crate) fn new(
        platform: Rc<dyn Platform>,
        leaderboards: Leaderboards,
        user_data: Option<&UserData>,
    ) -> Self {
        let mut screen = Self {
            thumbnail_loader: ThumbnailLoader::new(platform.create_bot_channel()),
            ruleset_list: RulesetList::new(platform, leaderboards, user_data),
            filter: SearchFilter::default(),
            filtered_indices: Vec::new(),
        };
        screen.apply_filter();
        screen
    }

    /// Returns the indices of the rulesets in the "Recent" group, which is hidden during a search.
    fn get_recent_indices(&self) -> &[usize] {
        if self.filter.is_empty() {
            &self.ruleset_list.recent_indices
        } else {
            &[]
        }
    }

    fn apply_filter(&mut self) {
        let rulesets = &self.ruleset_list.rulesets;
        let matching_indices = (0..rulesets.len())
            .filter(|index| self.filter.matches_text(&rulesets[*index].search_text));
        self.filtered_indices = self
            .get_recent_indices()
            .iter()
            .copied()
            .chain(matching_indices)
            .collect();
    }

    /// Loads the ruleset of the `selected` row, then those of the nearest rows until `LOAD_BUDGET_PER_FRAME` is spent.
    fn load_visible_rulesets(&self, context: &ScreenContext<'_>, selected: usize) {
        let platform = &self.ruleset_list.platform;
        let deadline = platform.uptime() + LOAD_BUDGET_PER_FRAME;
        let rows = (0..MAX_VISIBLE_ROW_DISTANCE)
            .flat_map(|distance| [selected + distance, selected.saturating_sub(distance)]);
        for index in rows.filter_map(|row| self.filtered_indices.get(row)) {
            self.ruleset_list
                .get_info_cache(*index)
                .get_or_load(context);
            if platform.uptime() >= deadline {
                break;
            }
        }
    }

    fn add_row(
        &self,
        menu: &mut Menu,
        context: &ScreenContext<'_>,
        row_index: usize,
        selected: usize,
    ) {
        let language = context.language;
        let index = self.filtered_indices[row_index];
        let item = &self.ruleset_list.rulesets[index];
        let mut row = Row::new(item.format_label(language));
        let mut command = ScreenAction::OpenRulesetOptions(index).into();
        if row_index.abs_diff(selected) < MAX_VISIBLE_ROW_DISTANCE
            && let info_cache = self.ruleset_list.get_info_cache(index)
            && info_cache.is_loaded()
        {
            let info = info_cache.get_or_load(context);
            row.value = info
                .leaderboard
                .as_ref()
                .and_then(format_best_score)
                .unwrap_or_default();
            if info.rules.is_err() {
                row = row.with_warning(language.get_text("broken"));
            }
            if info.options.is_empty() && !info.has_progress {
                command = AppCommand::PlayRuleset(info_cache.ruleset.clone());
            }
        }
        row.group = if row_index < self.get_recent_indices().len() {
            language.get_text("recent").into()
        } else {
            item.format_group_heading(language)
        };
        menu.add_row(row, command);
    }

    /// Adds the thumbnail, description, metadata, options and best score of the ruleset at `index` to `menu`.
    fn add_details(&self, menu: &mut Menu, context: &ScreenContext<'_>, index: usize) {
        let language = context.language;
        let info = self.ruleset_list.get_info_cache(index).get_or_load(context);
        match &info.rules {
            Ok(rules) => {
                if let Some(thumbnail) = &info.thumbnail {
                    menu.add_text_block(match self.thumbnail_loader.poll_thumbnail(thumbnail) {
                        Ok(engine) => TextBlock::Thumbnail(PlayfieldView::from_engine(
                            engine,
                            context.appearance,
                        )),
                        Err(error) => TextBlock::ScriptError(error.clone()),
                    });
                }
                menu.add_text_block(TextBlock::Heading(language.translate_phrase(&rules.name)));
                menu.add_text_block(TextBlock::Text(
                    language.translate_phrase(&rules.description),
                ));
                let metadata = [
                    ("mod_version", &rules.version),
                    ("mod_author", &rules.author),
                    ("mod_needs", &rules.min_version),
                ];
                for (label_key, value) in metadata {
                    if let Some(value) = value {
                        menu.add_text_block(TextBlock::Note(
                            language.format_text(label_key, value),
                        ));
                    }
                }
                if !info.options.is_empty() {
                    let listed_options = info.options.iter().take(MAX_OPTIONS_SHOWN);
                    let lines: Vec<_> = listed_options
                        .map(|option| format_option_line(option, language))
                        .collect();
                    menu.add_text_block(TextBlock::Note(lines.join("\n")));
                }
                if let Some(best_score) = info.leaderboard.as_ref().and_then(format_best_score) {
                    menu.add_text_block(TextBlock::Highlight(
                        language.format_text("best", best_score),
                    ));
                }
            }
            Err(error) => menu.add_text_block(TextBlock::ScriptError(error.clone())),
        }
        if self.ruleset_list.rulesets[index].entry.is_user_ruleset {
            menu.add_translated_text(TextBlock::Note, "own_ruleset");
        }
    }
}

impl Screen for RulesetsScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let mut menu = Menu::new(context.language, "rulesets", DialogLayout::Split);
        menu.dialog.filter = Some(self.filter.build_view(context.language));
        if !self.filter.is_empty() {
            menu.back_command = ScreenAction::ClearFilter.into();
        }
        self.load_visible_rulesets(context, selected);
        for row_index in 0..self.filtered_indices.len() {
            self.add_row(&mut menu, context, row_index, selected);
        }
        match self.filtered_indices.get(selected) {
            Some(index) => self.add_details(&mut menu, context, *index),
            None => menu.add_translated_text(TextBlock::Text, "no_match"),
        }
        menu
    }

    fn handle_event(
        &mut self,
        event: &AppEvent,
        selected: &mut usize,
        _notifications: &mut Notifications,
    ) -> EventResult {
        let previous_terms = self.filter.terms().to_vec();
        let result = self.filter.handle_event(event);
        if self.filter.terms() != previous_terms {
            self.apply_filter();
            *selected = 0;
        }
        result
    }

    fn run_action(
        &mut self,
        action: ScreenAction,
        selected: &mut usize,
        _notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        match action {
            ScreenAction::ClearFilter => {
                self.filter = SearchFilter::default();
                self.apply_filter();
                *selected = 0;
                None
            }
            ScreenAction::OpenRulesetOptions(index) => Some(AppCommand::OpenOptions(
                self.ruleset_list.get_info_cache(index).ruleset.clone(),
            )),
            _ => None,
        }
    }

    fn accepts_text_input(&self) -> bool {
        true
    }
}
