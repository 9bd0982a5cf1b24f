//! The data behind the Replays screen: the list of replays, and the text that describes each one.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use luamino_engine::{Outcome, Rules, Stat, escape_control_characters};
use luamino_render::{Language, TextBlock, format_integer};
use luamino_replay::{ReplaySummary, format_ticks};
use luamino_storage::{IndexedReplay, RulesCache, UserData, format_date};

use super::replay_info::{ReplayInfo, format_match_result, format_player_names};
use crate::ui::menu::Menu;
use crate::ui::screens::score_format::{build_stats_block, format_option_line};

/// The maximum number of replays in the list, which is limited because each file is read. An older replay can still be
/// opened by dropping it on the window or from the command line.
const MAX_LISTED_REPLAYS: usize = 300;
const MAX_OPTIONS_SHOWN: usize = 4;

pub(super) struct ReplayListItem {
    pub replay: IndexedReplay<ReplayInfo>,
    /// The case-folded text that the search filter matches against.
    pub search_text: String,
    /// The replay's rules, which are loaded on first use. The value is `None` if they fail to load.
    rules: OnceCell<Option<Arc<Rules>>>,
}

#[derive(Default)]
pub(super) struct ReplayList {
    pub replays: Vec<ReplayListItem>,
    pub user_data: Option<UserData>,
    rules_cache: RefCell<RulesCache>,
}

impl ReplayListItem {
    /// Returns the replay's metadata, or `None` if the file is unreadable.
    pub(super) fn info(&self) -> Option<&ReplayInfo> {
        self.replay.summary.as_ref().ok()
    }
}

impl ReplayList {
    pub(super) fn from_user_data(user_data: &UserData) -> Self {
        let create_item = |replay: IndexedReplay<ReplayInfo>| {
            let search_text = replay.summary.as_ref().map(ReplayInfo::build_search_text);
            ReplayListItem {
                search_text: search_text.unwrap_or_default(),
                replay,
                rules: OnceCell::new(),
            }
        };
        Self {
            replays: user_data
                .build_replay_index(MAX_LISTED_REPLAYS)
                .into_iter()
                .map(create_item)
                .collect(),
            user_data: Some(user_data.clone()),
            rules_cache: RefCell::default(),
        }
    }

    fn get_or_load_rules<'a>(&self, item: &'a ReplayListItem) -> Option<&'a Rules> {
        let load = || {
            self.rules_cache
                .borrow_mut()
                .get_or_load(self.user_data.as_ref()?, &item.replay.path)
        };
        item.rules.get_or_init(load).as_deref()
    }

    /// Returns a short description of the result of `item`. For a single-player game, this loads the replay's scripts.
    pub(super) fn format_result(
        &self,
        item: &ReplayListItem,
        language: Language,
    ) -> Option<String> {
        if let ReplayInfo::Match(match_summary) = item.info()? {
            return Some(format_match_result(match_summary, language));
        }
        let (label, value) = self.format_primary_stat(item, language)?;
        Some(format!("{label} {value}"))
    }

    /// Returns the label and value of the statistic that heads a single-player game's results, or `None` for a match.
    fn format_primary_stat(
        &self,
        item: &ReplayListItem,
        language: Language,
    ) -> Option<(String, String)> {
        let ReplayInfo::Game(ReplaySummary {
            last_block: block_summary,
            ..
        }) = item.info()?
        else {
            return None;
        };
        let Some(rules) = self.get_or_load_rules(item) else {
            return Some((
                language.get_text("score").into(),
                format_integer(block_summary.score),
            ));
        };
        let is_won = block_summary.outcome == Some(Outcome::Won);
        // Only the first statistic can be a key of `game.state`. Replay format 1 does not store its value, so fall back
        // to the replay's high score.
        let mut state_value = block_summary
            .stat()
            .or(item.replay.rank.map(|(_, value)| value));
        rules.summary_stats(is_won).find_map(|stat| {
            let value = match (stat, state_value.take()) {
                (Stat::Score, _) => block_summary.score as f64,
                (Stat::Lines, _) => block_summary.lines as f64,
                (Stat::Placed, _) => block_summary.placed as f64,
                (Stat::Tick, _) => block_summary.tick as f64,
                (Stat::State(_), value) => value?,
            };
            Some(language.format_stat(rules, stat, value))
        })
    }

    /// Adds the details of `item` to `menu`: its title, result, date and path.
    pub(super) fn add_details(&self, item: &ReplayListItem, menu: &mut Menu, language: Language) {
        let info = match &item.replay.summary {
            Ok(info) => info,
            Err(error) => return menu.add_text_block(TextBlock::Warning(error.to_string())),
        };
        menu.add_text_block(TextBlock::Heading(info.format_title(language)));
        match info {
            ReplayInfo::Game(game) => self.add_game_details(item, game, menu, language),
            ReplayInfo::Match(match_summary) => {
                menu.add_text_block(TextBlock::Text(format_player_names(match_summary)));
                menu.add_text_block(TextBlock::Highlight(format_match_result(
                    match_summary,
                    language,
                )));
                menu.add_text_block(TextBlock::Stats(vec![(
                    language.get_text("time").into(),
                    format_ticks(match_summary.ticks),
                )]));
            }
        }
        if item.replay.is_kept {
            menu.add_translated_text(TextBlock::Highlight, "kept_about");
        }
        if let Some(start_time) = info.start_time() {
            menu.add_text_block(TextBlock::Note(format!("{} UTC", format_date(start_time))));
        }
        menu.add_text_block(TextBlock::Note(escape_control_characters(
            &item.replay.path.display().to_string(),
        )));
    }

    fn add_game_details(
        &self,
        item: &ReplayListItem,
        game: &ReplaySummary,
        menu: &mut Menu,
        language: Language,
    ) {
        let block_summary = &game.last_block;
        if let Some((label, value)) = self.format_primary_stat(item, language) {
            menu.add_text_block(TextBlock::Headline(label, value));
        }
        menu.add_text_block(build_stats_block(
            language,
            block_summary.tick,
            block_summary.lines,
            block_summary.placed,
        ));
        let options = self
            .get_or_load_rules(item)
            .into_iter()
            .flat_map(|rules| &rules.options);
        let non_default_options = options.filter(|option| option.value != option.default);
        for option in non_default_options.take(MAX_OPTIONS_SHOWN) {
            menu.add_text_block(TextBlock::Note(format_option_line(option, language)));
        }
        let outcome_key = match block_summary.outcome {
            Some(Outcome::Won) => "was_won",
            Some(Outcome::Lost) => "game_over",
            None => "unfinished",
        };
        menu.add_translated_text(TextBlock::Text, outcome_key);
        if block_summary.is_practice {
            menu.add_translated_text(TextBlock::Highlight, "practice");
        }
        if let Some((rank_index, _)) = item.replay.rank {
            menu.add_text_block(TextBlock::Highlight(
                language.format_text("ranked_at", rank_index + 1),
            ));
        }
    }
}
