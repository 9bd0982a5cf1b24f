//! The replay viewer: playback, seeking, speed and single-stepping. It never writes a file.

use luamino_engine::{Key, TICKS_PER_SECOND};
use luamino_render::{Appearance, KeyHint, Playback, SeekBar, View};
use luamino_replay::{FileError, format_ticks};
use luamino_script::{Game, ScriptError};
use luamino_versus::Match;

use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::{GameConfig, SoloGame};
use crate::input::event::MenuInput;
use crate::ui::notifications::Notifications;

const SPEEDS: [f32; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const DEFAULT_SPEED_INDEX: usize = 2;
const SKIP_SECONDS: i32 = 5;
const STEP_BACK_KEY: Key = Key::Character(',');
const STEP_FORWARD_KEY: Key = Key::Character('.');

/// Creates the game that is behind the viewer when the window opens on `replay`: the replay's initial position or, for
/// a match, a new game of its ruleset.
pub(crate) fn create_background_game(
    replay: &Playback,
    random_seed: u64,
) -> Result<SoloGame, FileError> {
    if let Some(replay_player) = replay.player() {
        return SoloGame::from_replay_position(replay_player);
    }
    let start_game = |game: &Game| {
        let config = GameConfig {
            options: game.load_options().options,
            ..GameConfig::default()
        };
        SoloGame::start(
            RulesetRef::from_replay_scripts(game.bundle().clone()),
            config,
            random_seed,
            None,
        )
    };
    // A seat may have lost because its ruleset fails to start, so try the other seats.
    start_game(replay.game()).or_else(|error| {
        let mut boards = replay.match_state().into_iter().flat_map(Match::boards);
        let fallback_game = boards.find_map(|board| start_game(board.game()).ok());
        fallback_game.ok_or_else(|| FileError::new(replay.path(), error))
    })
}

#[derive(Clone, Copy)]
pub(crate) enum PlaybackCommand {
    /// One frame, a sixtieth of a second, has elapsed.
    PlayFrame,
    TogglePause,
    Faster,
    Slower,
    /// Seeks to this fraction of the replay's length.
    Seek(f32),
    /// Seeks by this many seconds. Negative values go back.
    Skip(i32),
    StepBack,
    StepForward,
    /// Enlarges this seat's board or, if it is already enlarged, draws all boards at the same size.
    Enlarge(usize),
    /// Enlarges the next seat's board. After the last seat, all boards are drawn at the same size.
    EnlargeNext,
}

impl PlaybackCommand {
    pub(crate) fn from_menu_input(menu_input: MenuInput) -> Option<Self> {
        Some(match menu_input {
            MenuInput::Key(Key::Space) | MenuInput::Accept => Self::TogglePause,
            MenuInput::Key(Key::Up) => Self::Faster,
            MenuInput::Key(Key::Down) => Self::Slower,
            MenuInput::Key(Key::Left) => Self::Skip(-SKIP_SECONDS),
            MenuInput::Key(Key::Right) => Self::Skip(SKIP_SECONDS),
            MenuInput::Key(Key::Home) => Self::Seek(0.0),
            MenuInput::Key(Key::End) => Self::Seek(1.0),
            MenuInput::Key(STEP_BACK_KEY) => Self::StepBack,
            MenuInput::Key(STEP_FORWARD_KEY) => Self::StepForward,
            MenuInput::Key(Key::Tab) => Self::EnlargeNext,
            MenuInput::Key(Key::Character(digit @ '1'..='8')) => {
                Self::Enlarge(digit as usize - '1' as usize)
            }
            _ => return None,
        })
    }
}

pub(crate) struct ReplayViewer {
    pub playback: Playback,
    is_paused: bool,
    /// An index into [`SPEEDS`].
    speed_index: usize,
    /// The fraction of a frame that has accumulated at a slow speed but has not been played yet.
    frame_accumulator: f32,
}

impl ReplayViewer {
    pub(crate) fn new(playback: Playback) -> Self {
        Self {
            playback,
            is_paused: false,
            speed_index: DEFAULT_SPEED_INDEX,
            frame_accumulator: 0.0,
        }
    }

    fn is_running(&self) -> bool {
        !self.is_paused && !self.playback.is_at_end()
    }

    pub(crate) fn is_idle(&self) -> bool {
        !self.is_running() && !self.playback.has_effects()
    }

    /// A script's fault pauses the replay. One that ends in an error shows it on reaching the end.
    pub(crate) fn execute(&mut self, command: PlaybackCommand, notifications: &mut Notifications) {
        let was_at_end = self.playback.is_at_end();
        if let Err(error) = self.try_execute(command, notifications) {
            self.is_paused = true;
            notifications.show_error(error);
        } else if !was_at_end
            && self.playback.is_at_end()
            && let Some(error) = self.playback.mismatch()
        {
            notifications.show_error(error);
        }
    }

    fn try_execute(
        &mut self,
        command: PlaybackCommand,
        notifications: &mut Notifications,
    ) -> Result<(), ScriptError> {
        match command {
            PlaybackCommand::PlayFrame if self.is_running() => {
                self.frame_accumulator += SPEEDS[self.speed_index];
                while self.frame_accumulator >= 1.0 {
                    self.frame_accumulator -= 1.0;
                    notifications.queue_event_sounds(self.playback.play_frame()?);
                }
            }
            PlaybackCommand::PlayFrame => self.playback.advance_effects(),
            PlaybackCommand::TogglePause if self.playback.is_at_end() => {
                self.is_paused = false;
                self.playback.seek(0)?;
            }
            PlaybackCommand::TogglePause => self.is_paused = !self.is_paused,
            PlaybackCommand::Faster => {
                self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1)
            }
            PlaybackCommand::Slower => self.speed_index = self.speed_index.saturating_sub(1),
            PlaybackCommand::Seek(fraction) => {
                let position = self.playback.length() as f64 * f64::from(fraction);
                self.playback.seek(position.round() as u64)?;
            }
            PlaybackCommand::Skip(seconds) => {
                self.seek_relative(i64::from(seconds) * i64::from(TICKS_PER_SECOND))?
            }
            PlaybackCommand::StepBack => {
                self.is_paused = true;
                self.seek_relative(-1)?;
            }
            PlaybackCommand::StepForward => {
                self.is_paused = true;
                notifications.queue_event_sounds(self.playback.step()?);
            }
            PlaybackCommand::Enlarge(seat) => {
                let is_enlarged = self.playback.enlarged_seat() == Some(seat);
                self.playback
                    .set_enlarged_seat((!is_enlarged).then_some(seat));
            }
            PlaybackCommand::EnlargeNext => {
                let next = self.playback.enlarged_seat().map_or(0, |seat| seat + 1);
                self.playback.set_enlarged_seat(Some(next));
            }
        }
        Ok(())
    }

    fn seek_relative(&mut self, ticks: i64) -> Result<(), ScriptError> {
        let position = self.playback.position().saturating_add_signed(ticks);
        self.playback.seek(position)
    }

    pub(crate) fn build_view(&self, appearance: Appearance) -> View {
        let language = appearance.language;
        let position = self.playback.position();
        let length = self.playback.length();
        let mut view = self.playback.build_view(appearance);
        view.game_view.badge = Some(language.get_text("replay").into());
        let status_icon = if self.is_running() { "▶" } else { "■" };
        view.seek_bar = Some(SeekBar {
            progress: position as f32 / length.max(1) as f32,
            state: format!("{status_icon}  {}×", SPEEDS[self.speed_index]),
            time: format!("{} / {}", format_ticks(position), format_ticks(length)),
        });
        let create_hint =
            |keys: &[Key], translation_key| KeyHint::new(keys, language.get_text(translation_key));
        view.hints = vec![
            create_hint(
                &[Key::Space],
                if self.is_running() { "pause" } else { "play" },
            ),
            create_hint(&[Key::Left, Key::Right], "seek"),
            create_hint(&[Key::Up, Key::Down], "speed"),
            create_hint(&[STEP_BACK_KEY, STEP_FORWARD_KEY], "step"),
            match self.playback.match_state() {
                Some(_) => create_hint(&[Key::Tab], "large_board"),
                None => create_hint(&[Key::Enter], "take_over"),
            },
            create_hint(&[Key::Escape], "back"),
        ];
        view
    }
}

#[cfg(test)]
mod tests {
    use luamino_replay::Session;
    use luamino_script::{Move, StartOptions};
    use luamino_testkit::variant_sources;

    use super::*;

    #[test]
    fn recorded_script_error_is_shown_at_the_end() {
        let edits = "rules:on('tick', function(game) assert(game.tick < 5, 'boom') end)";
        let mut session =
            Session::start(variant_sources("default", edits), &StartOptions::default()).unwrap();
        session.play_move(Move::Wait(10)).unwrap_err();
        let bytes = session.export_replay_with_failed_input().unwrap();
        let playback = Playback::from_bytes("fault.replay".as_ref(), &bytes).unwrap();
        let (mut viewer, mut notifications) =
            (ReplayViewer::new(playback), Notifications::default());
        while !viewer.playback.is_at_end() {
            assert!(notifications.get_combined_toast().is_none());
            viewer.execute(PlaybackCommand::PlayFrame, &mut notifications);
        }
        let translation_key = notifications.get_combined_toast().unwrap().text;
        assert!(
            translation_key.contains("recorded script error")
                && translation_key.contains("variant.lua:2: boom"),
            "{translation_key}"
        );
        assert!(
            !translation_key.contains("likely causes"),
            "{translation_key}"
        );
    }
}
