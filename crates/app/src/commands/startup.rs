//! Creates the dispatcher when the window opens, on a ruleset or on a replay.

use std::rc::Rc;
use std::sync::Arc;

use luamino_render::Playback;
use luamino_replay::FileError;
use luamino_script::{Sources, StartError};
use luamino_storage::UserData;

use super::CommandDispatcher;
use super::solo::OptionMismatchPolicy;
use crate::game::replay_viewer::create_background_game;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::{GameConfig, SoloGame, SplitComparison};
use crate::platform::Platform;
use crate::settings::{MissingFilePolicy, SettingsManager};
use crate::ui::notifications::Notifications;
use crate::ui::screen_stack::ScreenStack;

/// Whether to offer to resume the ruleset's last unfinished game at launch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ResumePolicy {
    Offer,
    Skip,
}

impl CommandDispatcher {
    /// Starts a game. The options in `requested_config` take precedence over those saved in the settings.
    pub(crate) fn from_ruleset(
        platform: Rc<dyn Platform>,
        sources: Arc<dyn Sources>,
        requested_config: GameConfig,
        resume_policy: ResumePolicy,
    ) -> Result<Self, StartError> {
        let mut notifications = Notifications::default();
        let settings_manager =
            SettingsManager::load(&*platform, MissingFilePolicy::Create, &mut notifications);
        let user_data = platform.open_user_data();
        let ruleset = RulesetRef::new(sources, &*platform);
        let mut config = requested_config.clone();
        config.options = settings_manager
            .settings()
            .get_saved_options(ruleset.settings_key.as_deref());
        for (name, raw_value) in &requested_config.options {
            config
                .options
                .insert(name.to_lowercase(), raw_value.clone());
        }
        let random_seed = platform.generate_random_u64();
        let (solo_game, start_error) = match SoloGame::start(
            ruleset.clone(),
            config.clone(),
            random_seed,
            user_data.as_ref(),
        ) {
            Ok(solo_game) => (solo_game, None),
            // The saved options may be the cause, and the player needs the window to fix them. Retry without them.
            Err(error) => {
                let mut solo_game =
                    SoloGame::start(ruleset, requested_config.clone(), random_seed, None)?;
                solo_game.config = config;
                (solo_game, Some(error))
            }
        };
        let mut dispatcher = Self::new(
            platform,
            solo_game,
            settings_manager,
            user_data,
            notifications,
        );
        if dispatcher.settings_manager.is_first_launch() {
            let tip = dispatcher
                .settings_manager
                .language()
                .get_text("more_games");
            dispatcher.notifications.show_tip(tip);
        }
        if let Some(error) = start_error {
            dispatcher
                .screen_stack
                .solo_game
                .session
                .disable_progress_saving();
            let language = dispatcher.settings_manager.language();
            dispatcher
                .notifications
                .show_error(language.format_text("started_afresh", error));
        } else if resume_policy == ResumePolicy::Offer && requested_config.has_default_start() {
            if requested_config.options.is_empty() {
                dispatcher.offer_resume(OptionMismatchPolicy::Offer);
            } else if !dispatcher.screen_stack.solo_game.game().is_overridden() {
                dispatcher.offer_resume(OptionMismatchPolicy::Skip);
            }
        }
        Ok(dispatcher)
    }

    /// Opens `replay` in the viewer. Behind it is a paused game with the same start, which is not saved until played.
    pub(crate) fn from_replay(
        platform: Rc<dyn Platform>,
        replay: Playback,
    ) -> Result<Self, FileError> {
        let solo_game = create_background_game(&replay, platform.generate_random_u64())?;
        let mut notifications = Notifications::default();
        let settings_manager =
            SettingsManager::load(&*platform, MissingFilePolicy::Skip, &mut notifications);
        let user_data = platform.open_user_data();
        let mut dispatcher = Self::new(
            platform,
            solo_game,
            settings_manager,
            user_data,
            notifications,
        );
        dispatcher.notifications.clear_event_sounds();
        dispatcher.open_replay(replay);
        Ok(dispatcher)
    }

    pub(super) fn new(
        platform: Rc<dyn Platform>,
        mut solo_game: SoloGame,
        settings_manager: SettingsManager,
        user_data: Option<UserData>,
        mut notifications: Notifications,
    ) -> Self {
        match &user_data {
            Some(user_data) => solo_game.start_recording(user_data),
            None => notifications.show_error(settings_manager.language().get_text("no_home")),
        }
        solo_game.split_comparison =
            SplitComparison::from_game(solo_game.game(), user_data.as_ref());
        let mut dispatcher = Self {
            screen_stack: ScreenStack::new(solo_game),
            viewer: None,
            settings_manager,
            notifications,
            user_data,
            platform,
            invitation_text: String::new(),
            last_local_ruleset: None,
        };
        dispatcher.apply_settings();
        dispatcher
    }
}
