//! The screen that edits a ruleset's options and resets its progress. It shows the high scores for the selected values.

use std::rc::Rc;

use luamino_engine::Key;
use luamino_render::{DialogLayout, Row, RowKind, TextBlock};
use luamino_storage::Leaderboards;

use super::ruleset_info::RulesetInfoCache;
use super::score_format::{build_top_scores_block, format_option_line, format_option_value};
use crate::commands::AppCommand;
use crate::game::ruleset_ref::RulesetRef;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

const TOP_SCORE_COUNT: usize = 5;

pub(crate) struct OptionsScreen {
    info_cache: RulesetInfoCache,
    has_stored_progress: bool,
    /// Whether the options are for a match. A match has no high scores or progress, and the parent screen starts it.
    is_for_match: bool,
}

impl OptionsScreen {
    pub(crate) fn new(
        ruleset: RulesetRef,
        leaderboards: Leaderboards,
        has_stored_progress: bool,
    ) -> Self {
        Self {
            has_stored_progress,
            info_cache: RulesetInfoCache::new(ruleset, Rc::new(leaderboards)),
            is_for_match: false,
        }
    }

    pub(crate) fn for_match(ruleset: RulesetRef) -> Self {
        Self {
            is_for_match: true,
            ..Self::new(ruleset, Leaderboards::default(), false)
        }
    }
}

impl Screen for OptionsScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let language = context.language;
        let ruleset = &self.info_cache.ruleset;
        let info = self.info_cache.get_or_load(context);
        let mut menu = Menu::new(language, "options", DialogLayout::Split);
        let is_single_player = !self.is_for_match;
        match is_single_player {
            true => menu.add_button("start", None, AppCommand::PlayRuleset(ruleset.clone())),
            false => menu.add_button("back", None, AppCommand::Back),
        }
        for option in &info.options {
            let mut row = Row::new(language.translate_phrase(&option.label));
            row.value = format_option_value(option, language);
            row.kind = RowKind::Stepper;
            let command = AppCommand::AdjustOption(ruleset.clone(), option.clone(), Some(1));
            menu.add_row(row, command);
        }
        if is_single_player && (info.has_progress || self.has_stored_progress) {
            let command = AppCommand::ConfirmResetProgress(ruleset.clone());
            menu.add_button("reset_progress", None, command);
        }
        match &info.rules {
            Ok(rules) => {
                menu.dialog.title = language.translate_phrase(&rules.name);
                menu.add_text_block(TextBlock::Text(
                    language.translate_phrase(&rules.description),
                ));
                if is_single_player {
                    menu.add_translated_text(TextBlock::Heading, "high_scores");
                    match &info.leaderboard {
                        Some(leaderboard) => menu.add_text_block(build_top_scores_block(
                            leaderboard,
                            TOP_SCORE_COUNT,
                            None,
                        )),
                        None => menu.add_translated_text(TextBlock::Note, "none_yet"),
                    }
                }
            }
            Err(error) => menu.add_text_block(TextBlock::ScriptError(error.clone())),
        }
        let index = selected.checked_sub(1);
        if let Some(option) = index.and_then(|index| info.options.get(index)) {
            let description_key = if option.is_ranked {
                "option_ranked"
            } else {
                "option_unranked"
            };
            // Repeat the value as a heading, because a long value is drawn too small to read in its row.
            menu.add_text_block(TextBlock::Heading(format_option_line(option, language)));
            if is_single_player {
                menu.add_translated_text(TextBlock::Note, description_key);
            }
            menu.hints.pop();
            menu.add_key_hint(&[Key::Left, Key::Right], "change");
            menu.add_key_hint(&[Key::Backspace], "reset");
        }
        menu
    }
}
