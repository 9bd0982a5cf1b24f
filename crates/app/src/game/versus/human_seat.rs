//! A seat of a match that a human on this machine plays, and the navigation of its in-game choices.

use luamino_engine::{BuiltinAction, Key};
use luamino_script::Input;
use luamino_versus::{Board, CHOICE_TIMEOUT_TICKS};

use crate::game::local_player::LocalPlayer;
use crate::input::event::MenuInput;
use crate::input::state::InputPress;
use crate::settings::BindingTarget;

/// For this many ticks after a choice opens, a key that is also a game action cannot confirm an answer.
const CHOICE_INPUT_GUARD_TICKS: u32 = 24;

pub(super) struct HumanSeat {
    pub seat: usize,
    pub player: LocalPlayer,
    /// The index of the highlighted answer while the board has an open choice.
    pub selected_answer: usize,
}

impl HumanSeat {
    pub(super) fn from_seat(seat: usize) -> Self {
        Self {
            seat,
            player: LocalPlayer::default(),
            selected_answer: 0,
        }
    }

    /// Navigates the open choice of `board` with a menu key or a game action key.
    /// Returns whether `press` was consumed, and the `Input::Choose` to play if it confirmed an answer.
    pub(super) fn navigate_choice(
        &mut self,
        press: InputPress,
        board: &Board,
    ) -> (bool, Option<Input>) {
        let answer_count = board
            .game()
            .engine()
            .pending_choice()
            .map_or(1, |choice| choice.labels.len());
        let action = match self.player.action_mapper.get_target(press) {
            Some(BindingTarget::Action(action)) => board
                .game()
                .rules()
                .actions
                .get(action)
                .and_then(|action| action.builtin),
            _ => None,
        };
        let has_guard_elapsed =
            CHOICE_TIMEOUT_TICKS - board.choice_ticks_remaining() >= CHOICE_INPUT_GUARD_TICKS;
        let (step, answer) = match (self.player.action_mapper.get_menu_input(press), action) {
            (Some(MenuInput::Key(Key::Character(digit @ '1'..='9'))), None) => {
                (0, Some(digit as usize - '1' as usize))
            }
            (Some(MenuInput::Key(Key::Enter)), _) => (0, Some(self.selected_answer)),
            (Some(MenuInput::Key(Key::Up | Key::Left)), _) | (_, Some(BuiltinAction::Left)) => {
                (answer_count - 1, None)
            }
            (Some(MenuInput::Key(Key::Down | Key::Right)), _)
            | (_, Some(BuiltinAction::Right | BuiltinAction::SoftDrop)) => (1, None),
            (Some(MenuInput::Accept), _) | (_, Some(_)) => {
                (0, has_guard_elapsed.then_some(self.selected_answer))
            }
            _ => return (false, None),
        };
        self.selected_answer = (self.selected_answer + step) % answer_count;
        (true, answer.map(Input::Choose))
    }
}
