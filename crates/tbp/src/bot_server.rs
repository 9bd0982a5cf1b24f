//! The built-in bot as a TBP bot for another frontend. It searches only on `suggest`, when it has the most information.

use std::sync::Arc;
use std::time::Duration;

use luamino_bot::{Observation, PiecePlacement, SearchEngine};
use luamino_engine::{QueuedPiece, Rules};
use luamino_grid::Grid;
use luamino_script::Game;

use crate::bag::Bag;
use crate::compatibility::PieceMapping;
use crate::error::{MessageError, RulesetError};
use crate::framing::{deserialize_message, parse_object};
use crate::messages::{BotMessage, FrontendMessage, MoveInfo};
use crate::moves::{Move, PieceType};
use crate::position::Position;
use crate::spin::classify_spin;

/// The number of nodes to search between two reads of the clock.
const NODES_PER_SLICE: u64 = 2_000;
/// A longer lookahead would cost time without changing any move.
const MAX_LOOKAHEAD_PIECES: usize = 16;
/// A frontend with the same wall kicks needs only the first move.
const MAX_SUGGESTED_MOVES: usize = 16;
/// The part of each piece's time budget that is reserved for writing the response.
const RESPONSE_TIME_RESERVE: Duration = Duration::from_micros(200);

/// What the caller must do after a line has been handled.
#[derive(Debug, PartialEq)]
pub enum Reply {
    Nothing,
    Send(BotMessage),
    Quit,
}

pub struct TbpBotServer {
    piece_mapping: PieceMapping,
    search_engine: SearchEngine,
    rules: Arc<Rules>,
    /// Whether `rules.bot` describes spins.
    has_spins: bool,
    /// An empty grid with the size of the ruleset's field.
    empty_grid: Grid,
    position: Option<Position>,
    /// The statistics of the search of `position`, or `None` if it has not been searched yet.
    search_info: Option<MoveInfo>,
    think_time: Duration,
    clock: Box<dyn Fn() -> Duration>,
    /// The value of `clock` at the last response. All CPU time since then counts against the next piece's budget.
    last_response_at: Duration,
}

impl TbpBotServer {
    /// Creates a server for the rules of `game`. `clock` returns the CPU time used so far, and `think_time` is the CPU
    /// time budget for each piece.
    pub fn new(
        game: &Game,
        think_time: Duration,
        clock: Box<dyn Fn() -> Duration>,
    ) -> Result<Self, RulesetError> {
        let rules = game.rules();
        let piece_mapping = PieceMapping::from_game(game)?;
        let search_engine = SearchEngine::new(game).map_err(|cause| RulesetError::Search {
            ruleset_name: rules.name.clone(),
            cause,
        })?;
        Ok(Self {
            piece_mapping,
            search_engine,
            rules: rules.clone(),
            has_spins: game.bot_hints().spins.is_some(),
            empty_grid: Grid::new(rules.width, rules.total_height())?,
            position: None,
            search_info: None,
            think_time,
            last_response_at: clock(),
            clock,
        })
    }

    /// Returns the `info` message, which a bot sends first.
    pub fn build_info_message() -> BotMessage {
        BotMessage::Info {
            name: "luamino",
            version: env!("CARGO_PKG_VERSION"),
            author: "the luamino project",
            features: Vec::new(),
        }
    }

    /// Handles one line from the frontend. An invalid message clears the position until the next `start`.
    pub fn handle_line(&mut self, line: &str) -> Result<Reply, MessageError> {
        let Some(object) = parse_object(line)? else {
            return Ok(Reply::Nothing);
        };
        let reply = deserialize_message(&object)
            .map_err(MessageError::Parse)
            .and_then(|message| self.handle_message(message));
        reply.inspect_err(|_| self.position = None)
    }

    fn handle_message(&mut self, message: FrontendMessage) -> Result<Reply, MessageError> {
        match (message, &mut self.position) {
            (FrontendMessage::Rules { .. }, _) => return Ok(Reply::Send(BotMessage::Ready)),
            (FrontendMessage::Suggest, _) => return Ok(Reply::Send(self.build_suggestion())),
            (FrontendMessage::Quit, _) => return Ok(Reply::Quit),
            (FrontendMessage::Unknown, _) => return Ok(Reply::Nothing),
            (FrontendMessage::Stop, position) => *position = None,
            (FrontendMessage::Start(start), position) => {
                *position = Some(Position::from_start(&start)?)
            }
            (FrontendMessage::Play { tbp_move }, Some(position)) => {
                position.apply_move(tbp_move)?
            }
            (FrontendMessage::NewPiece { piece }, Some(position)) => position.push_piece(piece)?,
            (FrontendMessage::Play { .. } | FrontendMessage::NewPiece { .. }, None) => {
                return Err(MessageError::NoPosition);
            }
        }
        self.search_info = None;
        let row_count = self.empty_grid.height();
        match &self.position {
            Some(position) if position.grid.stack_height() > row_count => {
                Err(MessageError::StackTooHigh {
                    stack_height: position.grid.stack_height(),
                    row_count,
                })
            }
            _ => Ok(Reply::Nothing),
        }
    }

    fn build_suggestion(&mut self) -> BotMessage {
        let Some(observation) = self.build_observation() else {
            return BotMessage::Suggestion {
                moves: Vec::new(),
                move_info: MoveInfo::default(),
            };
        };
        let move_info = self
            .search_info
            .unwrap_or_else(|| self.run_search(&observation));
        self.search_info = Some(move_info);
        let best_moves = self
            .search_engine
            .list_moves()
            .into_iter()
            .take(MAX_SUGGESTED_MOVES);
        let moves = Vec::from_iter(
            best_moves.map(|placement| self.describe_move(&observation.grid, placement)),
        );
        self.last_response_at = (self.clock)();
        BotMessage::Suggestion { moves, move_info }
    }

    /// Returns `placement` as a move, with the spin that a host expects on `grid`.
    fn describe_move(&self, grid: &Grid, placement: PiecePlacement) -> Move {
        let mut tbp_move = self.piece_mapping.to_move(placement);
        if self.has_spins {
            tbp_move.spin =
                classify_spin(&self.rules, grid, placement.kind, placement.pose, tbp_move);
        }
        tbp_move
    }

    /// Searches in slices, and stops when a slice as long as the longest so far would pass the deadline.
    fn run_search(&mut self, observation: &Observation) -> MoveInfo {
        let deadline =
            self.last_response_at + self.think_time.saturating_sub(RESPONSE_TIME_RESERVE);
        self.search_engine.set_observation(observation);
        let start_time = (self.clock)();
        let (mut now, mut longest_slice, mut nodes) = (start_time, Duration::ZERO, 0);
        loop {
            let slice_nodes = self.search_engine.expand_nodes(NODES_PER_SLICE);
            nodes += slice_nodes;
            let slice_start = std::mem::replace(&mut now, (self.clock)());
            longest_slice = longest_slice.max(now - slice_start);
            if slice_nodes == 0 || now + longest_slice > deadline {
                break;
            }
        }
        let elapsed = (now - start_time).max(Duration::from_micros(1));
        MoveInfo {
            nodes,
            nps: (nodes as f64 / elapsed.as_secs_f64()) as u64,
            depth: self.search_engine.plan_depth(),
        }
    }

    /// Converts the position to the search's input. Returns `None` if there is no position or its queue is empty.
    fn build_observation(&self) -> Option<Observation> {
        let position = self.position.as_ref();
        let position = position.filter(|position| !position.queue.is_empty())?;
        let mut grid = self.empty_grid.clone();
        for y in 0..position.grid.stack_height() {
            grid.set_row(y, position.grid.row(y));
        }
        // A frontend may leave full rows on the board, but the search assumes that there are none.
        grid.remove_rows(grid.full_rows());
        let to_queued_piece = |piece_type: &PieceType| {
            QueuedPiece::from_kind(self.piece_mapping.get_kind(*piece_type))
        };
        let is_queue_complete = position.queue.len() <= MAX_LOOKAHEAD_PIECES;
        let remaining_bag =
            (position.bag.iter()).filter(|bag| is_queue_complete && bag.current != bag.filled);
        let remaining_bag = remaining_bag.flat_map(Bag::list_pieces);
        let mut bag =
            Vec::from_iter(remaining_bag.map(|piece_type| self.piece_mapping.get_kind(piece_type)));
        bag.sort_unstable();
        Some(Observation {
            grid,
            pieces: Vec::from_iter(
                position
                    .queue
                    .iter()
                    .take(MAX_LOOKAHEAD_PIECES)
                    .map(to_queued_piece),
            ),
            held: position.hold.as_ref().map(to_queued_piece),
            can_hold: true,
            combo: position.combo,
            back_to_back: position.back_to_back,
            bag,
            incoming_garbage: 0,
        })
    }
}
