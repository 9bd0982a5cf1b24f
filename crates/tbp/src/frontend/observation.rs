//! Converts a game to protocol messages. An external bot receives only the state that a player can see.

use std::sync::Arc;

use luamino_bot::{BagProbe, SearchEngine};
use luamino_engine::{Engine, Rules};
use luamino_script::Game;

use crate::bag::{Bag, count_pieces};
use crate::compatibility::PieceMapping;
use crate::error::RulesetError;
use crate::messages::{FrontendMessage, Randomizer, StartMessage};
use crate::position::{HEIGHT, Position, WIDTH};

const SEVEN_BAG: &str = "seven_bag";
const GENERAL_BAG: &str = "general_bag";

pub(super) struct StateObserver {
    pub piece_mapping: PieceMapping,
    rules: Arc<Rules>,
    /// It reads the combo and back to back, if the rules describe them.
    search_engine: Option<SearchEngine>,
    /// `None` unless the rules describe a bag.
    bag_probe: Option<BagProbe>,
    /// The randomizer that the `rules` message names. That of every `start` must be of this type.
    randomizer_type: &'static str,
}

impl StateObserver {
    pub(super) fn new(game: &Game) -> Result<Self, RulesetError> {
        let mut observer = Self {
            piece_mapping: PieceMapping::from_game(game)?,
            rules: game.rules().clone(),
            search_engine: SearchEngine::new(game).ok(),
            bag_probe: BagProbe::new(game),
            randomizer_type: "unknown",
        };
        if let Some(bag) = observer.read_bag(game) {
            observer.randomizer_type = if bag.is_seven_bag() {
                SEVEN_BAG
            } else {
                GENERAL_BAG
            };
        }
        Ok(observer)
    }

    /// Returns whether `game` still has the observed rules. A hot reload replaces them.
    pub(super) fn has_rules_of(&self, game: &Game) -> bool {
        Arc::ptr_eq(&self.rules, game.rules())
    }

    fn read_bag(&mut self, game: &Game) -> Option<Bag> {
        let contents = self.bag_probe.as_mut()?.read_contents(game)?;
        let [current, filled] = [contents.current, contents.filled].map(|kinds| {
            count_pieces(
                kinds
                    .into_iter()
                    .map(|kind| self.piece_mapping.get_piece_type(kind)),
            )
        });
        Bag::new(current, filled)
    }

    fn describe_randomizer(&mut self, game: &Game) -> Option<Randomizer> {
        let bag = self.read_bag(game)?;
        match self.randomizer_type {
            SEVEN_BAG if bag.is_seven_bag() => Some(Randomizer::SevenBag {
                bag_state: bag.list_pieces().collect(),
            }),
            GENERAL_BAG => Some(Randomizer::GeneralBag {
                current_bag: bag.current,
                filled_bag: bag.filled,
            }),
            _ => None,
        }
    }

    pub(super) fn build_rules_message(&self) -> FrontendMessage {
        FrontendMessage::Rules {
            randomizer: self.randomizer_type,
        }
    }

    /// Builds the `start` message for `game`. State that the rules do not describe is taken from `predicted`.
    pub(super) fn build_start_message(
        &mut self,
        game: &Game,
        predicted: Option<&Position>,
    ) -> StartMessage {
        let engine = game.engine();
        let falling = engine.piece().map(|piece| &piece.queued_piece);
        let pieces = falling.into_iter().chain(engine.previews());
        // The protocol cannot disable hold, so the falling piece is reported as held, which makes a hold a no-op.
        let held = if engine.can_hold {
            engine.held.as_ref()
        } else {
            falling
        };
        let mut start = StartMessage {
            hold: held.map(|piece| self.piece_mapping.get_piece_type(piece.kind)),
            queue: Vec::from_iter(
                pieces.map(|piece| self.piece_mapping.get_piece_type(piece.kind)),
            ),
            combo: predicted.map_or(0, |position| position.combo),
            back_to_back: predicted.is_some_and(|position| position.back_to_back),
            board: self.build_board(&engine),
            randomizer: self.describe_randomizer(game),
        };
        if let Some(search_engine) = &self.search_engine {
            let observation = search_engine.observe_game(game);
            start.combo = observation.combo;
            start.back_to_back = observation.back_to_back;
        }
        start
    }

    fn build_board(&self, engine: &Engine) -> Vec<Vec<Option<char>>> {
        let mut board = vec![vec![None; WIDTH as usize]; HEIGHT as usize];
        for cell in engine.field().cells() {
            let mut kinds = self.rules.pieces.iter();
            let kind = kinds.position(|kind| kind.tile == cell.tile);
            let symbol = kind.map_or('G', |kind| {
                self.piece_mapping.get_piece_type(kind).as_char()
            });
            board[cell.y as usize - 1][cell.x as usize - 1] = Some(symbol);
        }
        board
    }
}
