//! The view model of one board of a match.

use luamino_engine::{Key, TICKS_PER_SECOND};
use luamino_versus::Match;

use super::appearance::Appearance;
use super::dialog::{Dialog, TextBlock};
use super::effects::Effects;
use super::game_view::GameView;

/// The opacity of the tiles of an eliminated board.
const ELIMINATED_OPACITY: f32 = 0.35;

#[derive(Clone, Debug, PartialEq)]
pub struct SeatView {
    pub name: String,
    pub game_view: GameView,
    /// Whether the board is enlarged and shows its key hints and its complete choice dialog.
    pub is_local: bool,
    /// The label to show if the board is eliminated.
    pub eliminated_label: Option<&'static str>,
    /// The number of earlier matches that this seat has won.
    pub wins: Option<u32>,
    /// A short status text below the name.
    pub note: Option<String>,
    /// The board's open choice. Its rows have `HitTarget::ChoiceRow` targets.
    pub choice_dialog: Option<Dialog>,
    /// The time left until the open choice is answered automatically, as text.
    pub(crate) choice_time_label: String,
}

impl SeatView {
    pub(super) fn from_match(
        match_state: &Match,
        seat: usize,
        is_local: bool,
        effects: &Effects,
        appearance: Appearance,
        get_keys: impl Fn(usize) -> Vec<Key>,
    ) -> Self {
        let language = appearance.language;
        let board = &match_state.boards()[seat];
        let appearance = Appearance {
            shows_keys: appearance.shows_keys && is_local,
            ..appearance
        };
        let get_keys = |action| {
            if is_local {
                get_keys(action)
            } else {
                Vec::new()
            }
        };
        let mut game_view = GameView::from_game(board.game(), effects, appearance, get_keys);
        let winner = match_state.result().and_then(|result| result.winner);
        // The last board to be eliminated may still win by its rank, and a board that finished may lose by it.
        let has_won = winner == Some(seat);
        let is_out = !has_won && (board.elimination().is_some() || winner.is_some());
        game_view.playfield.is_won = has_won;
        game_view.win_label = has_won.then(|| language.get_text("seat_winner"));
        if is_out {
            game_view.playfield.ghost.clear();
            for tile in &mut game_view.playfield.tiles {
                tile.opacity *= ELIMINATED_OPACITY;
            }
        }
        let engine = board.game().engine();
        let choice = engine
            .pending_choice()
            .filter(|_| match_state.is_active(seat));
        let seconds = board.choice_ticks_remaining().div_ceil(TICKS_PER_SECOND);
        let choice_time_label = choice.map_or(String::new(), |_| {
            language.format_text("seat_seconds", seconds)
        });
        let choice_dialog = choice.map(|choice| Dialog {
            text_blocks: vec![TextBlock::Highlight(choice_time_label.clone())],
            ..Dialog::from_choice(choice, language)
        });
        Self {
            name: match_state.config().seats[seat].name.to_string(),
            game_view,
            is_local,
            eliminated_label: is_out.then(|| language.get_text("seat_out")),
            wins: None,
            note: None,
            choice_dialog,
            choice_time_label,
        }
    }
}
