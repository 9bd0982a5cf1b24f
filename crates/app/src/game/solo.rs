//! A single-player game with its input handling, countdown, bot assistance and hot reload.

mod bot_assist;
mod splits;
mod test_export;

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use luamino_bot::MoveHint;
use luamino_engine::{Cell, Handling, is_same_name};
use luamino_render::{Appearance, Effects, GameView};
use luamino_replay::{FileError, GameReplayPlayer, ReloadResult, Session};
use luamino_script::{
    Data, Game, Input, LoadOptions, OptionValues, PresentationEvent, ScriptError, Sources,
    StartError, StartOptions,
};
use luamino_storage::UserData;

use self::bot_assist::BotAssist;
use crate::game::countdown::Countdown;
use crate::game::disabled_actions::{DisabledAction, find_disabled_actions};
use crate::game::hot_reload::HotReload;
use crate::game::local_player::LocalPlayer;
use crate::game::ruleset_ref::RulesetRef;
use crate::input::state::{InputId, InputPress, InputState};
use crate::platform::Platform;
use crate::settings::{BindingProfile, BindingTarget, Device, PlayerSettings};

pub(crate) use splits::SplitComparison;
pub(crate) use test_export::export_test;

/// The start parameters of new games, from the command line or a menu.
#[derive(Clone, Default)]
pub struct GameConfig {
    /// A fixed seed. With `None`, each game gets a random one.
    pub seed: Option<u64>,
    /// The pieces at the front of the next queue. It is empty for a normal start.
    pub pieces: String,
    /// A picture of the initial playfield.
    pub board: Option<String>,
    pub options: OptionValues,
}

impl GameConfig {
    /// Returns whether no seed, pieces or board are specified.
    pub(crate) fn has_default_start(&self) -> bool {
        self.seed.is_none() && !self.build_start_options(0, Data::Nil).is_prepared()
    }

    /// Returns the fixed seed, or else a seed derived from `random_seed`.
    pub(crate) fn resolve_seed(&self, random_seed: u64) -> u64 {
        self.seed.unwrap_or(StartOptions::shorten_seed(random_seed))
    }

    fn build_start_options(&self, random_seed: u64, save: Data) -> StartOptions {
        let mut start_options = StartOptions::from_seed(self.resolve_seed(random_seed));
        start_options.pieces = self.pieces.clone();
        start_options.board = self.board.clone();
        start_options.save = save;
        start_options
    }
}

pub(crate) struct SoloGame {
    pub session: Session,
    pub effects: Effects,
    pub bot_assist: BotAssist,
    pub split_comparison: SplitComparison,
    /// Set after undoing a game over. The game does not tick until the next input, or it would be lost again at once.
    pub is_waiting_for_input: bool,
    pub hot_reload: HotReload,
    pub ruleset: RulesetRef,
    /// The player has been told that another window holds the progress lock.
    pub has_reported_lockout: bool,
    /// The configuration of the next game, which can differ from what this game started with.
    pub config: GameConfig,
    pub player: LocalPlayer,
    pub countdown: Countdown,
    /// The countdown's sounds that have not been returned by [`Self::process_presentation_events`] yet.
    countdown_sounds: Vec<PresentationEvent>,
    disabled_actions: OnceCell<Vec<DisabledAction>>,
}

fn start_session(
    sources: Arc<dyn Sources>,
    options: &OptionValues,
    start_options: &StartOptions,
) -> Result<Session, StartError> {
    let load_options = LoadOptions {
        options: options.clone(),
        ..LoadOptions::default()
    };
    let mut game = Game::load_with_options(sources, &load_options)?;
    game.enable_presentation_events(true);
    Session::begin(game, start_options)
}

fn load_progress(ruleset: &RulesetRef, user_data: Option<&UserData>) -> Data {
    match user_data {
        Some(user_data) if !ruleset.is_from_replay() => user_data.load_progress(&*ruleset.sources),
        _ => Data::Nil,
    }
}

/// Returns whether the ruleset of `game` carries data between games in `game.save`.
pub(crate) fn uses_saved_progress(game: &Game) -> bool {
    let has_keys = |save: &Data| !save.entries().is_empty();
    has_keys(game.initial_save()) || game.copy_save().is_ok_and(|save| has_keys(&save))
}

impl SoloGame {
    /// Starts a new game. `random_seed` is used if `config` has no seed, and `user_data` supplies the saved progress.
    pub(crate) fn start(
        ruleset: RulesetRef,
        config: GameConfig,
        random_seed: u64,
        user_data: Option<&UserData>,
    ) -> Result<Self, StartError> {
        // Discard changes that predate this load, so that they do not trigger a hot reload.
        ruleset.sources.poll_changes();
        let start_options =
            config.build_start_options(random_seed, load_progress(&ruleset, user_data));
        let session = start_session(ruleset.sources.clone(), &config.options, &start_options)?;
        Ok(Self::from_session(session, ruleset, config))
    }

    /// Creates a game that continues from the position of `replay_player`, under the replay's scripts and options.
    pub(crate) fn from_replay_position(
        replay_player: &GameReplayPlayer,
    ) -> Result<Self, FileError> {
        let session = replay_player.take_over(Handling::default())?;
        let ruleset = RulesetRef::from_replay_scripts(session.game().bundle().clone());
        Ok(Self::from_session(session, ruleset, GameConfig::default()))
    }

    pub(crate) fn from_session(
        mut session: Session,
        ruleset: RulesetRef,
        mut config: GameConfig,
    ) -> Self {
        // A fixed seed can be memorised, so such a game is not ranked.
        if config.seed.is_some() {
            session.mark_practice();
        }
        // A replay's options carry over to the next game. Its overrides of settings and state keys
        // do not, as they would make every later game practice.
        if ruleset.is_from_replay() {
            let declared_options = &session.game().rules().options;
            config.options = session.game().load_options().options;
            config.options.retain(|name, _| {
                declared_options
                    .iter()
                    .any(|option| is_same_name(&option.name, name))
            });
        }
        let mut effects = Effects::default();
        effects.process_events(
            &session.take_presentation_events(),
            &session.game().engine(),
        );
        session.game_mut().enable_presentation_events(true);
        Self {
            session,
            effects,
            bot_assist: BotAssist::default(),
            split_comparison: SplitComparison::default(),
            is_waiting_for_input: false,
            hot_reload: HotReload::new(1),
            ruleset,
            has_reported_lockout: false,
            config,
            player: LocalPlayer::default(),
            countdown: Countdown::default(),
            countdown_sounds: Vec::new(),
            disabled_actions: OnceCell::new(),
        }
    }

    /// Starts a new game of the same ruleset. It reuses the running scripts if the files fail to load or an editor is
    /// still saving them.
    pub(crate) fn start_next_game(
        &self,
        random_seed: u64,
        user_data: Option<&UserData>,
    ) -> Result<Self, StartError> {
        let sources: Arc<dyn Sources> = if self.hot_reload.are_files_loadable() {
            self.ruleset.sources.clone()
        } else {
            self.ruleset
                .create_pinned_sources(self.game().bundle().clone())
        };
        // Reading the progress blocks on disk I/O, so a retry skips it unless the ruleset can have any.
        let user_data = user_data.filter(|user_data| {
            uses_saved_progress(self.game())
                || (!self.ruleset.is_from_replay()
                    && user_data.has_progress_file(&*self.ruleset.sources))
        });
        let start_options = self
            .config
            .build_start_options(random_seed, load_progress(&self.ruleset, user_data));
        let options = &self.config.options;
        let session = match start_session(sources.clone(), options, &start_options) {
            Ok(session) => session,
            Err(error @ StartError::Script(_)) => return Err(error),
            // After an edit, the configured board or pieces may no longer be valid. Start without them.
            Err(_) => {
                let fallback_options = StartOptions {
                    pieces: String::new(),
                    board: None,
                    ..start_options
                };
                start_session(sources, options, &fallback_options)?
            }
        };
        let mut solo_game = Self::from_session(session, self.ruleset.clone(), self.config.clone());
        solo_game.hot_reload = self.hot_reload.clone();
        solo_game.hot_reload.clear_pending_edit();
        Ok(solo_game)
    }

    /// Starts recording to `user_data`. Under a replay's scripts, which are untrusted, no progress is saved.
    pub(crate) fn start_recording(&mut self, user_data: &UserData) {
        if self.ruleset.is_from_replay() {
            user_data.record_detached(&mut self.session);
        } else {
            user_data.record(&mut self.session);
        }
    }

    /// Returns the option values that the next game of `ruleset` would have.
    pub(crate) fn get_next_options(
        &self,
        ruleset: &RulesetRef,
        settings: &PlayerSettings,
    ) -> OptionValues {
        if ruleset.settings_key == self.ruleset.settings_key {
            self.config.options.clone()
        } else {
            settings.get_saved_options(ruleset.settings_key.as_deref())
        }
    }

    pub(crate) fn game(&self) -> &Game {
        self.session.game()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.game().engine().outcome().is_some()
    }

    /// Returns the number of answers in the open choice, or 0 if there is no choice.
    pub(crate) fn count_choice_answers(&self) -> usize {
        let engine = self.game().engine();
        engine
            .pending_choice()
            .map_or(0, |choice| choice.labels.len())
    }

    pub(crate) fn get_disabled_actions(&self, platform: &dyn Platform) -> &[DisabledAction] {
        self.disabled_actions
            .get_or_init(|| find_disabled_actions(self.game(), platform))
    }

    /// Applies the player's key bindings, countdown and handling. Call it again when the settings or the ruleset
    /// change.
    pub(crate) fn apply_settings(&mut self, settings: &PlayerSettings) -> Result<(), ScriptError> {
        let rules = self.session.game().rules();
        self.player.action_mapper.rebuild_bindings(
            settings,
            rules,
            &BindingProfile::SinglePlayer(self.ruleset.settings_key.clone()),
        );
        self.countdown
            .set_length(rules.countdown, settings.countdown);
        self.session
            .apply(Input::Handling(settings.get_single_player_handling()))
    }

    /// Applies the player's `inputs`. Any input stops autoplay.
    fn apply_player_inputs(
        &mut self,
        inputs: impl IntoIterator<Item = Input>,
    ) -> Result<(), ScriptError> {
        for input in inputs {
            self.bot_assist.is_autoplay_enabled = false;
            self.is_waiting_for_input = false;
            self.session.apply(input)?;
        }
        Ok(())
    }

    pub(crate) fn handle_press(&mut self, press: InputPress) -> Result<(), ScriptError> {
        if !self.countdown.poll_finished() {
            return Ok(());
        }
        let input = self
            .player
            .action_mapper
            .handle_press(press, self.session.game().rules());
        self.apply_player_inputs(input)
    }

    pub(crate) fn handle_release(&mut self, input_id: InputId) -> Result<(), ScriptError> {
        match self
            .player
            .action_mapper
            .handle_release(input_id, self.session.game().rules())
        {
            Some(input) => self.session.apply(input),
            None => Ok(()),
        }
    }

    /// Returns whether [`Self::apply_held_inputs`] is due: the game has started or resumed, and the countdown is over.
    pub(crate) fn should_apply_held_inputs(&self) -> bool {
        self.player.is_suspended() && self.countdown.seconds_left().is_none()
    }

    /// Presses the shift and soft-drop inputs held in `input_state`, and pre-charges DAS.
    pub(crate) fn apply_held_inputs(
        &mut self,
        input_state: &InputState,
    ) -> Result<(), ScriptError> {
        if !self.countdown.poll_finished() {
            return Ok(());
        }
        let inputs = self
            .player
            .resume(input_state.list_held_inputs(), self.session.game().rules());
        self.apply_player_inputs(inputs)
    }

    pub(crate) fn release_all(&mut self) -> Result<(), ScriptError> {
        self.player.action_mapper.clear_held_actions();
        self.session.apply(Input::ReleaseAll)
    }

    /// Releases every input, restarts the countdown, and flushes the recording.
    pub(crate) fn suspend(&mut self) {
        self.countdown.restart();
        self.player.suspend();
        // A script error here rolls the game back to just before it, so it is raised again when play resumes.
        let _ = self.release_all().and_then(|()| self.session.flush());
    }

    pub(crate) fn toggle_autoplay(&mut self, platform: &dyn Platform) -> Result<(), ScriptError> {
        self.bot_assist.start_worker(platform);
        self.session.mark_practice();
        self.session.disable_progress_saving();
        self.bot_assist.is_autoplay_enabled = !self.bot_assist.is_autoplay_enabled;
        self.is_waiting_for_input = false;
        self.release_all()
    }

    pub(crate) fn toggle_hints(&mut self, platform: &dyn Platform) -> Result<(), ScriptError> {
        self.bot_assist.start_worker(platform);
        self.session.mark_practice();
        self.bot_assist.are_hints_enabled = !self.bot_assist.are_hints_enabled;
        Ok(())
    }

    pub(crate) fn tick(&mut self) -> Result<(), ScriptError> {
        if !self.countdown.poll_finished() {
            let sound = self.countdown.advance_frame();
            self.countdown_sounds
                .extend(sound.map(|name| PresentationEvent::Sound(name.into())));
            return Ok(());
        }
        if self.is_waiting_for_input {
            return Ok(());
        }
        if self.bot_assist.is_autoplay_enabled {
            return self.tick_autoplay();
        }
        self.session.apply(Input::Tick)
    }

    /// Applies the bot's inputs and one tick. Does nothing if those inputs have not arrived yet.
    fn tick_autoplay(&mut self) -> Result<(), ScriptError> {
        self.poll_bot()?;
        let Some(inputs) = self
            .bot_assist
            .take_next_inputs(&self.session.game().engine())
        else {
            return Ok(());
        };
        let mut inputs = inputs.into_iter().chain([Input::Tick]);
        let result = inputs.try_for_each(|input| self.session.apply(input));
        self.bot_assist.is_autoplay_enabled = result.is_ok();
        result
    }

    /// Undoes the last move. Returns whether there was anything to undo.
    pub(crate) fn undo(&mut self) -> Result<bool, ScriptError> {
        let was_over = self.is_over();
        let has_undone = self.session.undo()?;
        if has_undone {
            self.is_waiting_for_input |= was_over;
            self.player.resume_without_held_inputs();
            self.countdown.finish();
            self.effects = Effects::default();
            self.bot_assist.is_autoplay_enabled = false;
        }
        Ok(has_undone)
    }

    /// Receives the bot's hint or planned inputs, and requests more if needed. Does not block.
    pub(crate) fn poll_bot(&mut self) -> Result<(), ScriptError> {
        self.bot_assist.poll_bot(&self.session)
    }

    /// Returns whether a debounced script edit is ready to be reloaded.
    pub(crate) fn poll_reload(&mut self, now: Duration) -> bool {
        let watched = (&*self.ruleset.sources, &**self.session.game().bundle());
        self.hot_reload.poll_reload(now, [watched])
    }

    /// Hot-reloads the scripts. Returns `None` if a script changed during the load; the game is then unchanged, and
    /// another reload becomes due.
    pub(crate) fn reload_scripts(&mut self) -> Option<Result<ReloadResult, ScriptError>> {
        let sources = &self.ruleset.sources;
        let load_result = self
            .hot_reload
            .load_if_stable(&[&**sources], || self.session.load_scripts(sources.clone()))?;
        let result = load_result.and_then(|game| self.session.apply_reload(game));
        self.hot_reload.record_result(&result);
        self.disabled_actions.take();
        Some(result)
    }

    /// Starts the visual effects for the game's new presentation events, and returns those events and the countdown
    /// sounds.
    pub(crate) fn process_presentation_events(&mut self) -> Vec<PresentationEvent> {
        let mut events = self.session.take_presentation_events();
        self.effects
            .process_events(&events, &self.session.game().engine());
        events.append(&mut self.countdown_sounds);
        events
    }

    pub(crate) fn build_game_view(&self, appearance: Appearance) -> GameView {
        let language = appearance.language;
        let bindings = self.player.action_mapper.bindings(Device::Keyboard);
        let mut game_view = GameView::from_game(self.game(), &self.effects, appearance, |action| {
            bindings.list_keys(BindingTarget::Action(action))
        });
        game_view
            .stats
            .extend(self.split_comparison.build_hud_stats(self.game(), language));
        if self.session.is_practice() {
            let badge_key = if self.bot_assist.is_autoplay_enabled {
                "bot"
            } else {
                "practice"
            };
            game_view.badge = Some(language.get_text(badge_key).into());
        }
        let Some(hint) = self.bot_assist.get_hint(&self.game().engine()) else {
            return game_view;
        };
        let to_coordinates =
            |cells: &Vec<Cell>| cells.iter().map(|cell| (cell.x, cell.y)).collect();
        game_view.playfield.planned_cells = hint
            .upcoming_placements
            .iter()
            .map(to_coordinates)
            .collect();
        match &hint.suggestion {
            Some(MoveHint::Placement(cells)) => {
                game_view.playfield.hint_cells = to_coordinates(cells)
            }
            Some(MoveHint::Action(index)) => {
                if let Some(action) = self.game().rules().actions.get(*index) {
                    let text = language
                        .format_text("hint_action", language.translate_phrase(&action.label));
                    game_view.messages.push((text, 1.0));
                }
            }
            Some(MoveHint::Choice(_)) | None => {}
        }
        game_view
    }
}
