//! The root of the view model: a game or a match, with the dialog, banner, footer and toast around it.

use luamino_engine::Key;
use luamino_script::Game;
use luamino_versus::Match;

use super::appearance::Appearance;
use super::dialog::{Dialog, Row, TextBlock};
use super::effects::Effects;
use super::game_view::GameView;
use super::keys::KeyHint;
use super::match_effects::{AttackAnimation, MatchEffects};
use super::seat::SeatView;

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The game. In a match it supplies only what the boards share: the title, badge, countdown, backdrop,
    /// confetti and errors.
    pub game_view: GameView,
    /// The boards of a match, by seat. A single game has none.
    pub seats: Vec<SeatView>,
    pub attack_animations: Vec<AttackAnimation>,
    /// A dialog to draw over the game.
    pub dialog: Option<Dialog>,
    /// A script error that does not stop play. It is drawn below the game, which shrinks to make space.
    pub banner: Vec<TextBlock>,
    pub seek_bar: Option<SeekBar>,
    /// The key hints in the footer.
    pub hints: Vec<KeyHint>,
    /// A notification that temporarily replaces the key hints or, if it is long, is drawn beside the field.
    pub toast: Option<Toast>,
    /// The number of frame pixels per logical pixel.
    pub pixel_ratio: f32,
}

/// The seek bar of the replay viewer.
#[derive(Clone, Debug, PartialEq)]
pub struct SeekBar {
    /// The playback position, from 0 to 1.
    pub progress: f32,
    pub state: String,
    pub time: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Toast {
    pub text: String,
    pub is_error: bool,
}

impl View {
    pub fn from_game_view(game_view: GameView) -> Self {
        Self {
            game_view,
            seats: Vec::new(),
            attack_animations: Vec::new(),
            dialog: None,
            banner: Vec::new(),
            seek_bar: None,
            hints: Vec::new(),
            toast: None,
            pixel_ratio: 1.0,
        }
    }

    /// Builds the view of a match. `local_seats` are enlarged: one, two that share a keyboard, or none for a
    /// spectator. `get_keys` receives a local seat and an action's index, and returns the bound keys.
    pub fn from_match(
        match_state: &Match,
        effects: &MatchEffects,
        local_seats: &[usize],
        appearance: Appearance,
        get_keys: impl Fn(usize, usize) -> Vec<Key>,
    ) -> Self {
        let seat_view = |(seat, effects)| {
            let get_keys = |action| get_keys(seat, action);
            SeatView::from_match(
                match_state,
                seat,
                local_seats.contains(&seat),
                effects,
                appearance,
                get_keys,
            )
        };
        let seats: Vec<SeatView> = effects.seats.iter().enumerate().map(seat_view).collect();
        let mut game_view = seats[local_seats.first().copied().unwrap_or(0)]
            .game_view
            .clone();
        let winner = seats.iter().find(|seat| {
            seat.game_view.playfield.is_won && (seat.is_local || local_seats.is_empty())
        });
        game_view.effects = winner.map_or(Vec::new(), |seat| seat.game_view.effects.clone());
        Self {
            seats,
            attack_animations: effects.attack_animations.clone(),
            ..Self::from_game_view(game_view)
        }
    }

    /// Removes everything that a player could study while paused, on every board.
    pub fn hide_game_state(&mut self) {
        self.game_view.hide_game_state();
        self.attack_animations.clear();
        for seat in &mut self.seats {
            seat.game_view.hide_game_state();
            seat.choice_dialog = None;
        }
    }

    /// Returns the text for the window's title bar.
    pub fn title(&self) -> &str {
        &self.game_view.title
    }

    /// Builds the view that a window with default settings shows while `game` is being played.
    pub fn from_live_game(game: &Game, effects: &Effects) -> Self {
        let appearance = Appearance::default();
        let mut view = Self::from_game(game, effects, appearance);
        match &mut view.dialog {
            None => view.hints = KeyHint::list_global_shortcuts(appearance.language),
            Some(dialog) if dialog.rows.is_empty() => {
                dialog.rows.push(
                    Row::new(appearance.language.get_text("play_again")).with_keycap("Enter"),
                );
            }
            Some(_) => {}
        }
        view
    }

    /// Builds the view of a game that accepts no input, with its ruleset's default keys.
    pub fn from_game(game: &Game, effects: &Effects, appearance: Appearance) -> Self {
        let game_view = GameView::from_game(game, effects, appearance, |action| {
            game.rules().actions[action].default_keys.clone()
        });
        let engine = game.engine();
        let dialog = match (engine.outcome(), engine.pending_choice()) {
            (Some(_), _) => Some(Dialog::from_finished_game(game, appearance.language)),
            (_, Some(choice)) => Some(Dialog::from_choice(choice, appearance.language)),
            _ => None,
        };
        Self {
            dialog,
            ..Self::from_game_view(game_view)
        }
    }
}
