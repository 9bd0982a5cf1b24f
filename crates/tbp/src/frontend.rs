//! The frontend side of the protocol, which drives an external bot in a luamino seat.
//!
//! The bot is informed of its last move only when the next move is requested. If the game is in the state that the
//! protocol predicts, the frontend sends `play` and `new_piece`. After garbage or any other change, it sends `stop` and
//! a new `start`.

mod observation;

use std::time::Duration;

use luamino_bot::MoveExecutor;
use luamino_engine::{ActivePiece, Engine};
use luamino_script::{Game, Input};
use luamino_versus::{Board, BotFailure, Controller, ForfeitReason};

use crate::compatibility::PieceMapping;
use crate::connection::BotConnection;
use crate::messages::FrontendMessage;
use crate::moves::Move;
use crate::position::Position;
use observation::StateObserver;

/// The state for which a move has been requested.
#[derive(Clone)]
struct MoveRequest {
    position: Position,
    /// The piece at the time of the request. Reachability is tested from there, so that gravity during the bot's
    /// thinking time cannot make a valid move a reason to forfeit.
    piece: ActivePiece,
    fingerprint: StateFingerprint,
}

/// The part of the game state that must be unchanged for a move to remain valid.
#[derive(Clone)]
struct StateFingerprint {
    lock_count: u64,
    rows: Vec<u64>,
}

impl StateFingerprint {
    fn from_engine(engine: &Engine) -> Self {
        Self {
            lock_count: engine.lock_count(),
            rows: engine.field().grid().rows().into(),
        }
    }

    fn matches_engine(&self, engine: &Engine) -> bool {
        self.lock_count == engine.lock_count() && self.rows == engine.field().grid().rows()
    }
}

enum RequestState {
    /// Nothing has been sent to the bot.
    Initial,
    Pending(MoveRequest),
    /// The bot has responded. The move is `None` if the response arrived after the state had changed.
    Answered(MoveRequest, Option<Move>),
}

/// Converts the moves of an external bot to game inputs.
pub struct TbpFrontend {
    connection: Box<dyn BotConnection>,
    move_executor: MoveExecutor,
    observer: Option<StateObserver>,
    request_state: RequestState,
    failure: Option<BotFailure>,
}

impl TbpFrontend {
    /// Creates a frontend that plays `pps` pieces per second, or one input per tick if `pps` is `None`. It never
    /// misdrops.
    pub fn new(connection: Box<dyn BotConnection>, pps: Option<f64>) -> Self {
        Self {
            connection,
            move_executor: MoveExecutor::new(pps),
            observer: None,
            request_state: RequestState::Initial,
            failure: None,
        }
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        self.connection.cpu_time()
    }

    /// Returns the inputs to apply before the next tick. Call this once per tick. After a failure there are none.
    pub fn next_inputs(&mut self, game: &Game) -> Vec<Input> {
        if self.failure.is_none() {
            self.failure = self.update_move(game).err();
        }
        match self.failure {
            Some(_) => Vec::new(),
            None => self.move_executor.next_inputs(&game.engine()),
        }
    }

    /// Requests a move when one is needed, and passes the bot's response to the move executor when it arrives.
    fn update_move(&mut self, game: &Game) -> Result<(), BotFailure> {
        let engine = game.engine();
        let mut observer = match self
            .observer
            .take()
            .filter(|observer| observer.has_rules_of(game))
        {
            Some(observer) => observer,
            None => {
                self.move_executor.map_actions(game);
                StateObserver::new(game)
                    .map_err(|error| BotFailure::new(ForfeitReason::Left, error.to_string()))?
            }
        };
        let is_due = match &self.request_state {
            RequestState::Initial | RequestState::Answered(_, None) => true,
            RequestState::Pending(_) => false,
            RequestState::Answered(request, Some(_)) => {
                !request.fingerprint.matches_engine(&engine)
            }
        };
        if is_due && let Some(piece) = engine.piece().filter(|_| engine.is_falling()) {
            self.send_request(game, piece, &mut observer);
        }
        if let RequestState::Pending(request) = &self.request_state
            && let Some(moves) = self.connection.poll_moves().transpose()?
        {
            let request = request.clone();
            let tbp_move = (request.fingerprint.matches_engine(&engine)).then(|| {
                self.execute_first_valid_move(&moves, &request, &engine, &observer.piece_mapping)
            });
            self.request_state = RequestState::Answered(request, tbp_move.transpose()?);
        }
        self.observer = Some(observer);
        Ok(())
    }

    fn send_request(&mut self, game: &Game, piece: &ActivePiece, observer: &mut StateObserver) {
        let predicted = match &self.request_state {
            RequestState::Answered(request, Some(tbp_move)) => {
                let mut position = request.position.clone();
                position
                    .apply_move(*tbp_move)
                    .ok()
                    .map(|()| (position, *tbp_move))
            }
            _ => None,
        };
        let start = observer.build_start_message(
            game,
            predicted
                .as_ref()
                .map(|(predicted_position, _)| predicted_position),
        );
        let position = Position::from_start(&start)
            .expect("the observer builds a board of the protocol's size");
        let updates = predicted.and_then(|(predicted_position, tbp_move)| {
            build_incremental_update(predicted_position, tbp_move, &position)
        });
        let first_message = match self.request_state {
            RequestState::Initial => observer.build_rules_message(),
            _ => FrontendMessage::Stop,
        };
        self.connection.request_moves(
            updates.unwrap_or_else(|| vec![first_message, FrontendMessage::Start(start)]),
        );
        self.move_executor.cancel_move();
        self.request_state = RequestState::Pending(MoveRequest {
            position,
            piece: piece.clone(),
            fingerprint: StateFingerprint::from_engine(&game.engine()),
        });
    }

    fn execute_first_valid_move(
        &mut self,
        moves: &[Move],
        request: &MoveRequest,
        engine: &Engine,
        piece_mapping: &PieceMapping,
    ) -> Result<Move, BotFailure> {
        let has_piece = |tbp_move: &Move| request.position.can_play(tbp_move.location.piece_type);
        for tbp_move in moves.iter().filter(|tbp_move| has_piece(tbp_move)) {
            let placement = piece_mapping.to_placement(*tbp_move);
            if self
                .move_executor
                .can_reach(engine, &request.piece, placement)
            {
                self.move_executor.start_move(engine, placement);
                return Ok(*tbp_move);
            }
        }
        let detail = match moves.first() {
            None => "it suggested none".into(),
            Some(first) if has_piece(first) => format!("no inputs lead to its first move, {first}"),
            Some(first) => format!("the piece is unavailable for its first move, {first}"),
        };
        Err(BotFailure::new(ForfeitReason::NoValidMove, detail))
    }
}

impl Controller for TbpFrontend {
    fn poll_inputs(&mut self, board: &Board) -> Vec<Input> {
        self.next_inputs(board.game())
    }

    fn failure(&self) -> Option<&BotFailure> {
        self.failure.as_ref()
    }
}

/// Returns the `play` and `new_piece` messages that lead to `current_position`, or `None` if adding pieces to
/// `predicted_position`, the result of `tbp_move`, does not produce it.
fn build_incremental_update(
    mut predicted_position: Position,
    tbp_move: Move,
    current_position: &Position,
) -> Option<Vec<FrontendMessage>> {
    let mut messages = vec![FrontendMessage::Play { tbp_move }];
    for &piece in current_position
        .queue
        .get(predicted_position.queue.len()..)?
    {
        predicted_position.push_piece(piece).ok()?;
        messages.push(FrontendMessage::NewPiece { piece });
    }
    (predicted_position == *current_position).then_some(messages)
}
