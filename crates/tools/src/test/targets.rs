//! The targets that a Lua test can drive: a single game, or a match.

use luamino_bot::Bot;
use luamino_replay::Session;
use luamino_script::{Game, Input, MatchStatus, Move, TestTarget};
use luamino_versus::Match;

pub(super) struct TestGame {
    pub session: Session,
    pub bot: Bot,
}

impl TestTarget for TestGame {
    fn game(&mut self) -> &mut Game {
        self.session.game_mut()
    }

    fn play_move(&mut self, step: Move) -> Result<(), String> {
        self.session
            .play_move(step)
            .map_err(|error| error.to_string())
    }

    fn get_bot_moves(&mut self) -> Result<Vec<Move>, String> {
        get_bot_moves(&mut self.bot, self.session.game())
    }
}

pub(super) struct TestMatch {
    match_state: Match,
    bots: Vec<Bot>,
    active_seat: usize,
}

impl TestMatch {
    pub(super) fn new(match_state: Match) -> Result<Self, String> {
        // These seeds differ from `SharedStart::derive_bot_seed`. They determine the bots' moves in users' Lua tests, so
        // changing them could change a test's result.
        let seed = match_state.config().shared_start.seed;
        let bots = (0..match_state.boards().len() as u64).map(|seat| Bot::new(seed + seat));
        let test_match = Self {
            bots: bots.collect(),
            match_state,
            active_seat: 0,
        };
        test_match.check_script_errors().map(|()| test_match)
    }

    /// Fails if any board has a script error. In real play that only eliminates the board, but it must fail a test.
    fn check_script_errors(&self) -> Result<(), String> {
        for (seat, board) in self.match_state.boards().iter().enumerate() {
            if let Some(error) = board.script_error() {
                let note = format!("at seat {}", seat + 1);
                return Err(error.clone().with_note(&note).to_string());
            }
        }
        Ok(())
    }
}

impl TestTarget for TestMatch {
    fn game(&mut self) -> &mut Game {
        self.match_state.board_mut(self.active_seat).game_mut()
    }

    fn play_move(&mut self, step: Move) -> Result<(), String> {
        if step == Move::Undo {
            return Err("a match has no undo".into());
        }
        for input in step.to_inputs() {
            match input {
                _ if self.match_state.result().is_some() => break,
                Input::Tick => self.match_state.tick(),
                _ => self.match_state.apply_input(self.active_seat, input),
            }
        }
        self.check_script_errors()
    }

    fn get_bot_moves(&mut self) -> Result<Vec<Move>, String> {
        get_bot_moves(
            &mut self.bots[self.active_seat],
            self.match_state.boards()[self.active_seat].game(),
        )
    }

    fn seat_count(&self) -> usize {
        self.bots.len()
    }

    fn select_seat(&mut self, seat: usize) {
        self.active_seat = seat;
    }

    fn get_match_status(&mut self) -> Result<MatchStatus, String> {
        self.match_state.finish_if_decided();
        self.check_script_errors()?;
        let match_result = self.match_state.result();
        Ok(MatchStatus {
            is_over: match_result.is_some(),
            winner: match_result.and_then(|match_result| match_result.winner),
        })
    }
}

fn get_bot_moves(bot: &mut Bot, game: &Game) -> Result<Vec<Move>, String> {
    let inputs = bot.next_inputs(game);
    let inputs = inputs.map_err(|error| error.to_string())?;
    // The bot avoids a move that fails in its rollouts, but a test should play that move to expose the error.
    let inputs: Vec<Input> = match bot.take_rollout_error() {
        Some(rollout) if !rollout.inputs.is_empty() => rollout.inputs.into_iter().collect(),
        _ => inputs.into_iter().chain([Input::Tick]).collect(),
    };
    let mut moves = Vec::new();
    for input in inputs {
        match (input, moves.last_mut()) {
            (Input::Release(action), Some(last)) if *last == Move::Press(action) => {
                *last = Move::Tap(action)
            }
            (Input::Release(action), _) => moves.push(Move::Release(action)),
            (Input::Press(action), _) => moves.push(Move::Press(action)),
            (Input::Choose(index), _) => moves.push(Move::Choose(index)),
            (Input::Tick, _) => moves.push(Move::Wait(1)),
            (Input::Charge(ticks), _) => moves.push(Move::Charge(ticks)),
            (Input::ReleaseAll | Input::Handling(_), _) => {}
        }
    }
    Ok(moves)
}
