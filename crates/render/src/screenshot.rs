//! Renders a game that is played from a list of moves as a PNG image.

use luamino_replay::Session;
use luamino_script::{Game, Input, Move, ScriptError};

use crate::layout::{DEFAULT_WINDOW_SIZE, Renderer};
use crate::raster::Frame;
use crate::view::{Effects, View};

/// Tracks a game's effects as the window would, so that each effect's age is the number of ticks since its event.
/// The game must be collecting presentation events.
pub struct ScreenshotRecorder {
    effects: Effects,
}

impl ScreenshotRecorder {
    /// Creates a recorder, and processes the events from the start of the game in `session`.
    pub fn new(session: &mut Session) -> Self {
        let mut recorder = Self {
            effects: Effects::default(),
        };
        recorder.process_events(session);
        recorder
    }

    /// Plays `step` like `Session::play`, and updates the effects after each input.
    pub fn play_move(&mut self, session: &mut Session, step: Move) -> Result<(), ScriptError> {
        if step == Move::Undo {
            if session.undo()? {
                self.effects = Effects::default();
            }
            self.process_events(session);
            return Ok(());
        }
        for input in step.to_inputs() {
            if matches!(input, Input::Tick) {
                self.effects.advance(1);
            }
            session.apply(input)?;
            self.process_events(session);
        }
        Ok(())
    }

    fn process_events(&mut self, session: &mut Session) {
        let events = session.take_presentation_events();
        self.effects
            .process_events(&events, &session.game().engine());
    }

    pub fn build_view(&self, game: &Game) -> View {
        View::from_live_game(game, &self.effects)
    }

    /// Renders `game` at the default window size, and returns the PNG file's contents.
    pub fn render_png(&self, game: &Game) -> Vec<u8> {
        let (width, height) = DEFAULT_WINDOW_SIZE;
        let mut frame = Frame::new(width, height);
        Renderer::default().render(&self.build_view(game), &mut frame);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(frame.pixels().as_flattened()))
            .expect("encoding a valid frame into memory cannot fail");
        bytes
    }
}
