//! The game-over screen: the game's results and its rank on the leaderboard.

use luamino_engine::Key;
use luamino_render::{Dialog, TextBlock};
use luamino_storage::{RankResult, SessionRanking};

use super::score_format::build_top_scores_block;
use crate::commands::AppCommand;
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext, ScreenKind};

const TOP_SCORE_COUNT: usize = 3;

pub(crate) struct GameOverScreen;

impl Screen for GameOverScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        let session = &context.solo_game.session;
        let ranking = session.rank_result();
        let previous_best = ranking.and_then(|ranking| {
            ranking
                .leaderboard
                .scores
                .get(usize::from(ranking.rank_index == Some(0)))
        });
        let dialog = Dialog::from_results(session.game(), previous_best, context.language);
        let mut menu = Menu::from_dialog(context.language, dialog);
        let is_new_best = |ranking: &RankResult| {
            ranking.rank_index == Some(0) && ranking.leaderboard.scores.len() > 1
        };
        if session.is_locked_out() {
            menu.add_translated_text(TextBlock::Note, "progress_locked");
        } else if session.is_practice() {
            menu.add_translated_text(TextBlock::Note, "practice_about");
        } else if ranking.is_some_and(is_new_best) {
            menu.add_translated_text(TextBlock::Highlight, "new_best");
        }
        if let Some(RankResult {
            leaderboard,
            rank_index,
        }) = ranking
            && !leaderboard.scores.is_empty()
        {
            menu.add_text_block(build_top_scores_block(
                leaderboard,
                TOP_SCORE_COUNT,
                *rank_index,
            ));
        }
        menu.add_button("play_again", Some(Key::Enter), AppCommand::NewGame);
        menu.add_button("undo", None, AppCommand::Undo);
        if let Some(path) = session.replay_path().filter(|_| session.has_replay()) {
            menu.add_button("watch_replay", None, AppCommand::ViewReplay(path.into()));
        }
        menu.add_button("menu", Some(Key::Escape), AppCommand::Pause);
        menu
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::GameOver
    }
}
