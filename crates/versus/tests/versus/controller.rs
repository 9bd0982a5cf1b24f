//! Tests of `Match::poll_controller`.

use luamino_script::{Input, parse_moves};
use luamino_versus::{Board, BotFailure, Controller, EliminationCause, ForfeitReason, Match};

use crate::support::start_test_match;

/// A controller that hard-drops on every poll.
#[derive(Default)]
pub(crate) struct HardDropBot {
    poll_count: u32,
    failure: Option<BotFailure>,
}

impl HardDropBot {
    pub(crate) fn with_failure(reason: ForfeitReason) -> Self {
        Self {
            poll_count: 0,
            failure: Some(BotFailure::new(reason, "injected by the test")),
        }
    }
}

impl Controller for HardDropBot {
    fn poll_inputs(&mut self, board: &Board) -> Vec<Input> {
        self.poll_count += 1;
        let moves = parse_moves(board.game().rules(), "hard_drop").unwrap();
        moves
            .into_iter()
            .flat_map(|step| step.to_inputs())
            .collect()
    }

    fn failure(&self) -> Option<&BotFailure> {
        self.failure.as_ref()
    }
}

fn count_placed_pieces(match_state: &Match) -> [u64; 2] {
    [0, 1].map(|seat| match_state.boards()[seat].game().engine().lock_count())
}

#[test]
fn inputs_apply_only_to_polled_seat() {
    let mut match_state = start_test_match(2, "");
    assert_eq!(
        match_state.poll_controller(1, &mut HardDropBot::default()),
        None
    );
    assert_eq!(count_placed_pieces(&match_state), [0, 1]);
    assert!(match_state.is_active(1));
}

#[test]
fn failed_controller_forfeits_after_its_inputs_apply() {
    let mut match_state = start_test_match(2, "");
    let mut bot = HardDropBot::with_failure(ForfeitReason::Crashed);
    let failure = match_state.poll_controller(1, &mut bot).unwrap();
    assert_eq!(failure.reason, ForfeitReason::Crashed);
    assert_eq!(count_placed_pieces(&match_state), [0, 1]);
    assert_eq!(
        match_state.boards()[1].elimination().unwrap().cause,
        EliminationCause::Forfeit(ForfeitReason::Crashed)
    );
}

#[test]
fn controller_of_eliminated_board_is_not_polled() {
    let mut match_state = start_test_match(3, "");
    match_state.forfeit(1, ForfeitReason::Left);
    let mut bot = HardDropBot::with_failure(ForfeitReason::Crashed);
    assert_eq!(match_state.poll_controller(1, &mut bot), None);
    assert_eq!(bot.poll_count, 0);
}
