//! The screen that lists the scores of one leaderboard. Activating a score opens its replay.

use std::path::PathBuf;
use std::sync::Arc;

use luamino_engine::escape_control_characters;
use luamino_render::{DialogLayout, Row, TextBlock};
use luamino_storage::{Leaderboard, UserData, format_date};

use super::score_format::{build_stats_block, format_day, format_leaderboard_title, format_score};
use crate::commands::AppCommand;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext};

const MAX_LISTED_SCORES: usize = 100;

pub(crate) struct LeaderboardScreen {
    leaderboard: Arc<Leaderboard>,
    /// For each listed score, the path of its replay and whether that file still exists.
    replays: Vec<(PathBuf, bool)>,
}

impl LeaderboardScreen {
    pub(crate) fn new(leaderboard: Arc<Leaderboard>, user_data: &UserData) -> Self {
        let listed_scores = leaderboard.scores.iter().take(MAX_LISTED_SCORES);
        let paths = listed_scores.map(|score| user_data.get_replay_path(score));
        let replays = paths
            .map(|path| (path.clone(), user_data.exists(&path)))
            .collect();
        Self {
            leaderboard,
            replays,
        }
    }
}

impl Screen for LeaderboardScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let language = context.language;
        let leaderboard = &*self.leaderboard;
        let mut menu = Menu::new(language, "high_scores", DialogLayout::Split);
        menu.dialog.title = format_leaderboard_title(leaderboard, language);
        for (index, (score, (replay_path, _))) in
            leaderboard.scores.iter().zip(&self.replays).enumerate()
        {
            let label = format!("{}.   {}", index + 1, format_score(leaderboard, score));
            let row = Row::new(label).with_value(format_day(score.finished_at));
            menu.add_row(row, AppCommand::ViewReplay(replay_path.clone()));
        }
        if let Some(score) = leaderboard.scores.get(selected) {
            let label = language.translate_phrase(&escape_control_characters(&leaderboard.label));
            menu.add_text_block(TextBlock::Headline(label, format_score(leaderboard, score)));
            menu.add_text_block(build_stats_block(
                language,
                score.tick,
                score.lines,
                score.placed,
            ));
            menu.add_text_block(TextBlock::Note(format!(
                "{} UTC",
                format_date(score.finished_at)
            )));
            match self.replays.get(selected) {
                Some((_, false)) => menu.add_translated_text(TextBlock::Warning, "replay_deleted"),
                _ => menu.add_translated_text(TextBlock::Text, "score_about"),
            }
        }
        menu
    }
}
