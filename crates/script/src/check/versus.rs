//! Plays the matches of `check`. The boards take turns, and messages are delivered between turns.

use luamino_engine::Outcome;

use super::runner::{CheckRunner, StopReason};
use super::steps::CheckStep;
use crate::parse::tokenize;
use crate::{Game, ScriptError, SeatInfo};

const MAX_CHECKED_SEATS: usize = 3;
const ROUND_COUNT: u64 = 50;
/// The fields and methods of `game` that behave differently in a match.
const MATCH_API_NAMES: [&str; 4] = ["send", "seat", "seats", "rivals"];

/// The rivals of the checked board. Empty if the rules do not use the match API.
pub(super) struct RivalBoards(Vec<CheckRunner>);

impl RivalBoards {
    pub(super) fn from_game(game: &Game) -> Result<Self, ScriptError> {
        let uses_match_api =
            |text: &str| tokenize(text).any(|(_, token)| MATCH_API_NAMES.contains(&token));
        let mut scripts = game.bundle().scripts.values();
        if !game.has_callback("rival_out") && !scripts.any(|text| uses_match_api(text)) {
            return Ok(Self(Vec::new()));
        }
        let create_runner = |_| {
            CheckRunner::new(Game::load_with_options(
                game.sources(),
                &game.load_options().with_print_disabled(),
            )?)
        };
        Ok(Self(
            (1..MAX_CHECKED_SEATS)
                .map(create_runner)
                .collect::<Result<_, _>>()?,
        ))
    }

    /// Plays two matches: `checked_board` has the first of two seats, then the last of three.
    pub(super) fn play_matches(
        &mut self,
        checked_board: &mut CheckRunner,
    ) -> Result<(), StopReason> {
        for rival_count in 1..=self.0.len() {
            let mut boards = Vec::from_iter(&mut self.0[..rival_count]);
            boards.insert(
                if rival_count == 1 { 0 } else { rival_count },
                checked_board,
            );
            play_match(&mut boards).map_err(|stop_reason| match stop_reason {
                StopReason::ScriptError(error) => StopReason::ScriptError(
                    error.with_note(&format!("in a match of {} seats", rival_count + 1)),
                ),
                other => other,
            })?;
        }
        Ok(())
    }
}

/// Plays one match. After `ROUND_COUNT` rounds, every board but the first is forced to lose, in seat order.
fn play_match(boards: &mut [&mut CheckRunner]) -> Result<(), StopReason> {
    let seat_count = boards.len();
    for (seat, board) in boards.iter_mut().enumerate() {
        board.begin_match(seat_count as u64, SeatInfo::new(seat, seat_count))?;
    }
    let mut active_seats = Vec::from_iter(0..seat_count);
    for round in 0.. {
        for seat in active_seats.clone() {
            if let [winner] = active_seats[..] {
                return boards[winner].apply_step(CheckStep::Finish(Outcome::Won));
            }
            boards[seat].play_match_turn(round + 2 * seat as u64)?;
            if seat > 0 && round >= ROUND_COUNT + 7 * seat as u64 {
                boards[seat].apply_step(CheckStep::Finish(Outcome::Lost))?;
            }
            for (recipient, message) in boards[seat].game.take_sent_messages() {
                if !boards[recipient].is_over() {
                    boards[recipient].apply_step(CheckStep::Receive(seat, message))?;
                }
            }
            if boards[seat].is_over() {
                active_seats.retain(|other| *other != seat);
                for other in &active_seats {
                    boards[*other].apply_step(CheckStep::RivalOut(seat))?;
                }
            }
        }
    }
    Ok(())
}
