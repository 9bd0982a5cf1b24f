//! The commands that open and close menus, and that pass an action to the topmost screen.

use std::sync::Arc;

use luamino_render::HitTarget;
use luamino_storage::{Leaderboard, Leaderboards, UserData};

use super::{AppCommand, CommandDispatcher};
use crate::platform::PlatformRequest;
use crate::ui::navigation::NavigationEvent;
use crate::ui::screen_action::ScreenAction;
use crate::ui::screens::{
    LeaderboardListScreen, LeaderboardScreen, MatchMenuScreen, PauseScreen, ReplaysScreen,
};

impl CommandDispatcher {
    /// Closes the topmost screen, unless that screen handles Back itself, such as by returning to its previous step.
    pub(super) fn navigate_back(&mut self) {
        let back_event = NavigationEvent::Click(HitTarget::Back);
        match self.screen_stack.navigate_menu(
            back_event,
            &self.settings_manager,
            &mut self.notifications,
        ) {
            Some(command @ AppCommand::ScreenAction(..)) => self.execute(command),
            _ => self.screen_stack.close_top_screen(),
        }
    }

    /// Asks the shell to quit. During a match, it may open the match menu instead.
    pub(super) fn quit(&mut self) {
        if self.screen_stack.versus_game.is_some() {
            self.quit_from_match();
        } else {
            self.notifications.push_request(PlatformRequest::Quit);
        }
    }

    pub(super) fn open_pause_menu(&mut self) {
        if self.screen_stack.versus_game.is_some() {
            self.screen_stack.open_screen(MatchMenuScreen);
        } else {
            self.screen_stack.open_screen(PauseScreen);
        }
    }

    /// Passes `action` to the topmost screen, and executes the command that it returns, if any.
    pub(super) fn run_screen_action(&mut self, action: ScreenAction) {
        if let Some(command) = self
            .screen_stack
            .run_screen_action(action, &mut self.notifications)
        {
            self.execute(command);
        }
    }

    pub(super) fn open_replay_list(&mut self) {
        self.screen_stack
            .open_screen(ReplaysScreen::new(self.user_data.as_ref()));
    }

    pub(super) fn open_leaderboard_list(&mut self) {
        let leaderboards = self.load_leaderboards();
        let screen = LeaderboardListScreen::new(leaderboards, self.screen_stack.solo_game.game());
        self.screen_stack.open_screen(screen);
    }

    pub(super) fn open_leaderboard(&mut self, leaderboard: Arc<Leaderboard>) {
        if let Some(user_data) = &self.user_data {
            self.screen_stack
                .open_screen(LeaderboardScreen::new(leaderboard, user_data));
        }
    }

    pub(super) fn load_leaderboards(&mut self) -> Leaderboards {
        match self.user_data.as_ref().map(UserData::load_leaderboards) {
            Some(Ok(leaderboards)) => return leaderboards,
            Some(Err(error)) => self.notifications.show_error(error),
            None => {}
        }
        Leaderboards::default()
    }
}
