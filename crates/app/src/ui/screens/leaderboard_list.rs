//! The High scores screen, which lists all non-empty leaderboards.

use std::sync::Arc;

use luamino_engine::escape_control_characters;
use luamino_render::{DialogLayout, Row, TextBlock};
use luamino_script::Game;
use luamino_storage::{Leaderboard, Leaderboards};

use super::score_format::{build_top_scores_block, format_best_score, format_leaderboard_title};
use crate::commands::AppCommand;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

const TOP_SCORE_COUNT: usize = 10;

pub(crate) struct LeaderboardListScreen {
    /// The current game's leaderboard, then the others sorted by title. For equal titles, the newest is first.
    leaderboards: Vec<Arc<Leaderboard>>,
}

impl LeaderboardListScreen {
    pub(crate) fn new(mut scores: Leaderboards, game: &Game) -> Self {
        scores.migrate(game.bundle());
        let current_key = scores
            .find_for_game(game)
            .map(|leaderboard| leaderboard.key);
        let mut leaderboards: Vec<_> = scores.entries.into_iter().rev().map(Arc::new).collect();
        leaderboards.retain(|leaderboard| !leaderboard.scores.is_empty());
        leaderboards.sort_by_cached_key(|leaderboard| {
            (
                Some(&leaderboard.key) != current_key.as_ref(),
                leaderboard.format_title(),
            )
        });
        Self { leaderboards }
    }
}

impl Screen for LeaderboardListScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let language = context.language;
        let mut menu = Menu::new(language, "high_scores", DialogLayout::Split);
        for leaderboard in &self.leaderboards {
            let mut name = format_leaderboard_title(leaderboard, language);
            let same_title = self.leaderboards.iter().filter(|other| {
                other.name == leaderboard.name && other.options == leaderboard.options
            });
            if same_title.clone().count() > 1 {
                name = format!(
                    "{name} ({})",
                    leaderboard.format_distinct_date(same_title.map(Arc::as_ref))
                );
            }
            let row = Row::new(name).with_value(format_best_score(leaderboard).unwrap_or_default());
            menu.add_row(row, AppCommand::OpenLeaderboard(leaderboard.clone()));
        }
        match self.leaderboards.get(selected) {
            None => menu.add_translated_text(TextBlock::Text, "no_scores"),
            Some(leaderboard) => {
                menu.add_text_block(TextBlock::Heading(
                    language.translate_phrase(&escape_control_characters(&leaderboard.label)),
                ));
                menu.add_text_block(build_top_scores_block(leaderboard, TOP_SCORE_COUNT, None));
                menu.add_translated_text(TextBlock::Note, "tables_about");
            }
        }
        menu
    }
}
