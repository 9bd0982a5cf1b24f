//! Tests of `TbpFrontend`, with a mock bot.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use luamino_engine::Stat;
use luamino_script::{Game, Input};
use luamino_versus::{BotFailure, Controller, ForfeitReason};
use serde_json::{Value, json};

use super::{T_SPIN_DOUBLE_SLOT, parse_move, start_versus_game};
use crate::{BotConnection, FrontendMessage, Move, TbpFrontend};

/// A bot with scripted responses. Each response is a comma-separated list of moves.
struct MockBot {
    responses: VecDeque<&'static str>,
    received: Rc<RefCell<Vec<Value>>>,
    /// The number of ticks before each response.
    delay_ticks: u32,
    ticks_left: u32,
}

impl BotConnection for MockBot {
    fn request_moves(&mut self, messages: Vec<FrontendMessage>) {
        let as_json = messages.iter().map(|message| json!(message));
        self.received.borrow_mut().extend(as_json);
        self.ticks_left = self.delay_ticks;
    }

    fn poll_moves(&mut self) -> Option<Result<Vec<Move>, BotFailure>> {
        if self.ticks_left > 0 {
            self.ticks_left -= 1;
            return None;
        }
        let moves = self.responses.pop_front()?.split_terminator(", ");
        let to_move =
            |text| serde_json::from_str(&parse_move(text).to_string().to_lowercase()).unwrap();
        Some(Ok(moves.map(to_move).collect()))
    }
}

struct TestGame {
    game: Game,
    frontend: TbpFrontend,
    received: Rc<RefCell<Vec<Value>>>,
}

impl TestGame {
    fn new(game: Game, responses: &[&'static str]) -> Self {
        Self::with_timing(game, responses, None, 0)
    }

    fn with_timing(
        game: Game,
        responses: &[&'static str],
        pps: Option<f64>,
        delay_ticks: u32,
    ) -> Self {
        let received = Rc::<RefCell<_>>::default();
        let mock = MockBot {
            responses: responses.iter().copied().collect(),
            received: received.clone(),
            delay_ticks,
            ticks_left: 0,
        };
        let frontend = TbpFrontend::new(Box::new(mock), pps);
        Self {
            game,
            frontend,
            received,
        }
    }

    fn run_ticks(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            let inputs = self.frontend.next_inputs(&self.game);
            for input in inputs.into_iter().chain([Input::Tick]) {
                self.game.apply_input(input).unwrap();
            }
        }
        self
    }

    fn get_message_types(&self) -> String {
        let received = self.received.borrow();
        Vec::from_iter(
            received
                .iter()
                .map(|message| message["type"].as_str().unwrap()),
        )
        .join(" ")
    }

    fn get_last_start(&self) -> Value {
        let received = self.received.borrow();
        let start = received.iter().rfind(|message| message["type"] == "start");
        start.unwrap().clone()
    }

    fn get_field_picture(&self) -> Vec<String> {
        self.game.engine().field().to_picture_rows()
    }
}

#[test]
fn move_with_second_piece_implies_hold() {
    let game = start_versus_game("", "I O T", "");
    let mut test_game = TestGame::new(game, &["O north 0 0", "I north 7 0"]);
    test_game.run_ticks(40);
    assert_eq!(test_game.get_field_picture(), ["OO........", "OO....IIII"]);
    assert_eq!(test_game.game.engine().lock_count(), 2);
    assert_eq!(
        test_game.received.borrow()[1]["queue"]
            .as_array()
            .unwrap()
            .len(),
        6
    );
}

#[test]
fn predicted_position_is_sent_incrementally_without_restart() {
    let game = start_versus_game("", "", "");
    let second = game
        .engine()
        .previews()
        .next()
        .unwrap()
        .to_notation(game.rules());
    let y = u32::from(second == "O");
    let response = format!("{second} north 4 0, {second} south 4 {y}").leak();
    let mut test_game = TestGame::new(game, &[response]);
    test_game.run_ticks(20);
    assert_eq!(
        test_game.get_message_types(),
        "rules start play new_piece new_piece"
    );
    assert_eq!(test_game.received.borrow()[0]["randomizer"], "seven_bag");
    let start = test_game.get_last_start();
    let remaining_bag = start["randomizer"]["bag_state"].as_array().unwrap();
    assert_eq!(remaining_bag.len(), 1);
    assert!(
        !start["queue"]
            .as_array()
            .unwrap()
            .contains(&remaining_bag[0])
    );
    assert_eq!(test_game.received.borrow()[3]["piece"], remaining_bag[0]);
}

#[test]
fn spin_move_ends_with_rotation_even_if_reachable_by_drop() {
    let was_difficult_clear = |board, response| {
        let mut test_game = TestGame::new(start_versus_game("", "T", board), &[response]);
        test_game.run_ticks(60);
        assert!(test_game.game.engine().lines() > 0);
        test_game
            .game
            .get_stat(&Stat::State("attack_was_hard".into()))
    };
    let (after_single, after_spin) = (
        was_difficult_clear(".#########", "T east 0 1"),
        was_difficult_clear(T_SPIN_DOUBLE_SLOT, "T south 4 1 full"),
    );
    assert_ne!(after_single, after_spin);
    assert_eq!(
        was_difficult_clear(".#########", "T east 0 1 mini"),
        after_spin
    );
}

#[test]
fn garbage_restarts_bot_with_combo_and_back_to_back() {
    let garbage_script = "rules:on('settle', function(game) game.field:push('.#########') end)";
    let mut test_game = TestGame::new(
        start_versus_game(garbage_script, "T", T_SPIN_DOUBLE_SLOT),
        &["T south 4 1 full"],
    );
    test_game.run_ticks(60);
    assert_eq!(test_game.get_message_types(), "rules start stop start");
    let start = test_game.get_last_start();
    assert_eq!(start["board"].as_array().unwrap().len(), 40);
    assert_eq!(start["board"][0][0], Value::Null);
    assert_eq!(start["board"][0][1], "G");
    assert_eq!(start["combo"], 1);
    assert_eq!(start["back_to_back"], true);
}

#[test]
fn restart_after_hold_reports_falling_piece_as_held() {
    let garbage_script = "rules:on('hold', function(game) game.field:push('.#########') end)";
    let mut test_game = TestGame::new(
        start_versus_game(garbage_script, "I O", ""),
        &["O north 4 0", "O north 4 1"],
    );
    test_game.run_ticks(2);
    let start = test_game.get_last_start();
    assert_eq!([&start["hold"], &start["queue"][0]], ["O", "O"]);
    assert_eq!(test_game.run_ticks(20).get_field_picture()[0], "....OO....");
}

#[test]
fn bot_forfeits_only_if_no_suggested_move_is_valid() {
    let enclosed_board = "##########\n....######";
    let invalid_responses = [
        ("", "it suggested none"),
        (
            "Z north 4 2",
            "the piece is unavailable for its first move, Z",
        ),
        ("I north 4 9", "I facing north at x 4, y 9"),
        ("I north 1 0", "no inputs lead to its first move"),
        ("I north 2147483647 -2147483648", "no inputs lead"),
    ];
    for (response, expected_text) in invalid_responses {
        let mut test_game =
            TestGame::new(start_versus_game("", "I O", enclosed_board), &[response]);
        let failure = test_game.run_ticks(1).frontend.failure().unwrap();
        assert_eq!(failure.reason, ForfeitReason::NoValidMove);
        assert!(failure.detail.contains(expected_text), "{failure}");
    }
    let response = "Z north 4 1, I north 4 9, I north 7 0, I north 1 0";
    let mut test_game = TestGame::new(start_versus_game("", "I O", ""), &[response]);
    assert_eq!(test_game.run_ticks(20).get_field_picture(), ["......IIII"]);
}

#[test]
fn frontend_limits_pieces_per_second() {
    let responses = ["O north 0 0", "O north 2 0", "O north 4 0", "O north 6 0"];
    let mut test_game = TestGame::with_timing(
        start_versus_game("", "O O O O", ""),
        &responses,
        Some(2.0),
        0,
    );
    assert_eq!(test_game.run_ticks(85).game.engine().lock_count(), 2);
    assert_eq!(test_game.run_ticks(10).game.engine().lock_count(), 3);
}

#[test]
fn response_after_piece_locks_is_not_a_failure() {
    let game = start_versus_game(
        "rules:on('tick', function(game) game.fall_delay = 1 end)",
        "I O",
        "",
    );
    let mut test_game = TestGame::with_timing(game, &["I north 1 0"], None, 70);
    test_game.run_ticks(80);
    assert_eq!(test_game.get_field_picture(), ["...IIII..."]);
    assert_eq!(test_game.get_message_types(), "rules start stop start");
    assert_eq!(test_game.frontend.failure(), None);
}

#[test]
fn moves_are_played_with_left_and_right_swapped() {
    let edits = "rules.actions.left.run = function(game) return game:move(1, 0) end
        rules.actions.right.run = function(game) return game:move(-1, 0) end";
    let mut test_game = TestGame::new(
        start_versus_game(edits, "I O", ""),
        &["I north 1 0", "O north 8 0"],
    );
    assert_eq!(
        test_game.run_ticks(40).get_field_picture(),
        ["........OO", "IIII....OO"]
    );
}

#[test]
fn bag_with_two_copies_is_announced_as_general_bag() {
    let all_moves =
        "I north 1 0, O north 1 0, T north 1 0, L north 1 0, J north 1 0, S north 1 0, Z north 1 0";
    for edits in [
        "require('parts.bag')(rules, { copies = 2 })",
        "rules.state.bag_copies = 2",
    ] {
        let mut test_game = TestGame::new(start_versus_game(edits, "", ""), &[all_moves]);
        test_game.run_ticks(20);
        assert!(
            test_game
                .get_message_types()
                .starts_with("rules start play new_piece")
        );
        assert_eq!(test_game.received.borrow()[0]["randomizer"], "general_bag");
        let start = test_game.get_last_start();
        let (randomizer, queue) = (&start["randomizer"], start["queue"].as_array().unwrap());
        assert_eq!(randomizer["type"], "general_bag");
        for letter in ["I", "O", "T", "L", "J", "S", "Z"] {
            let dealt_count = queue.iter().filter(|piece| *piece == letter).count();
            assert_eq!(randomizer["filled_bag"][letter], 2);
            assert_eq!(randomizer["current_bag"][letter], 2 - dealt_count);
        }
    }
}

#[test]
fn dealer_that_ignores_the_bag_is_announced_as_unknown() {
    let edits = "function rules.next_piece() return 'T' end";
    let mut test_game = TestGame::new(start_versus_game(edits, "", ""), &[]);
    assert_eq!(
        test_game.run_ticks(1).received.borrow()[0]["randomizer"],
        "unknown"
    );
    assert_eq!(test_game.get_last_start()["randomizer"], Value::Null);
}
