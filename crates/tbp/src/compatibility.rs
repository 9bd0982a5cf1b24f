//! Checks that a ruleset is compatible with the protocol, and maps its pieces and poses to the protocol's. Pieces are
//! matched by their cells, so their names and bounding boxes do not matter.

use luamino_bot::PiecePlacement;
use luamino_engine::{BuiltinAction, Collapse, PieceKind, Rules};
use luamino_grid::{Pose, Shape};
use luamino_script::Game;

use crate::error::{Incompatibility, RulesetError};
use crate::moves::{Location, Move, Orientation, PieceType};
use crate::position::{HEIGHT, WIDTH};

/// Bots assume that pieces spawn just above this many rows.
pub(crate) const VISIBLE_ROWS: i32 = 20;
const REQUIRED_ACTIONS: [BuiltinAction; 6] = [
    BuiltinAction::Left,
    BuiltinAction::Right,
    BuiltinAction::SoftDrop,
    BuiltinAction::RotateCw,
    BuiltinAction::RotateCcw,
    BuiltinAction::Hold,
];

/// The mapping between the pieces of a compatible ruleset and the protocol's tetrominoes.
pub struct PieceMapping {
    /// The tetromino of each piece kind.
    pieces: Vec<Tetromino>,
}

struct Tetromino {
    piece_type: PieceType,
    /// For each rotation, the location of the piece when its bounding box is at the origin.
    locations: Vec<Location>,
}

/// Returns the location of `piece_type` in `orientation` that covers the cells of `shape`, if there is one.
fn find_location(
    shape: &Shape,
    piece_type: PieceType,
    orientation: Orientation,
) -> Option<Location> {
    let mut cells = Vec::from_iter(shape.cells());
    cells.sort_unstable();
    let (first_cell, expected_first) = (cells[0], piece_type.cells(orientation)[0]);
    let location = Location {
        piece_type,
        orientation,
        x: first_cell.0 - expected_first.0,
        y: first_cell.1 - expected_first.1,
    };
    (cells == location.cells()).then_some(location)
}

impl Tetromino {
    /// Returns `None` unless `kind` is a tetromino whose rotations go clockwise from its spawn orientation.
    fn from_piece_kind(kind: &PieceKind) -> Option<Self> {
        let shapes = [0, 1, 2, 3].map(|rotation| *kind.masks.shape(rotation));
        let match_spawn_orientation = |piece_type, spawn_index: usize| {
            let orientations = Orientation::CLOCKWISE.into_iter().cycle().skip(spawn_index);
            let states = shapes.iter().zip(orientations);
            let locations =
                states.map(|(shape, orientation)| find_location(shape, piece_type, orientation));
            Some(Self {
                piece_type,
                locations: locations.collect::<Option<_>>()?,
            })
        };
        let mut piece_types = PieceType::ALL.into_iter();
        piece_types.find_map(|piece_type| {
            (0..4).find_map(|spawn_index| match_spawn_orientation(piece_type, spawn_index))
        })
    }
}

fn find_field_incompatibility(rules: &Rules) -> Option<Incompatibility> {
    let (width, height, buffer) = (rules.width, rules.height, rules.buffer);
    let max_hidden_rows = HEIGHT - VISIBLE_ROWS;
    if (width, height) != (WIDTH, VISIBLE_ROWS) {
        return Some(Incompatibility::FieldSize { width, height });
    }
    (buffer > max_hidden_rows).then_some(Incompatibility::TooManyHiddenRows {
        row_count: buffer,
        limit: max_hidden_rows,
    })
}

fn find_piece_incompatibilities(
    rules: &Rules,
    tetrominoes: &[Option<Tetromino>],
) -> Vec<Incompatibility> {
    let mut incompatibilities = Vec::new();
    let (count, expected_count) = (tetrominoes.len(), PieceType::ALL.len());
    if count != expected_count {
        incompatibilities.push(Incompatibility::PieceCount {
            count,
            expected_count,
        });
    }
    if let Some(invalid_index) = tetrominoes.iter().position(Option::is_none) {
        let name = rules.pieces[invalid_index].name.clone();
        incompatibilities.push(Incompatibility::NotTetromino { name });
    } else {
        let has_piece_type = |piece_type| {
            tetrominoes
                .iter()
                .flatten()
                .any(|piece| piece.piece_type == piece_type)
        };
        let missing = PieceType::ALL
            .into_iter()
            .filter(|piece_type| !has_piece_type(*piece_type));
        incompatibilities.extend(missing.map(Incompatibility::MissingPiece));
    }
    incompatibilities
}

impl PieceMapping {
    /// Builds the mapping for the rules of `game`. The error lists every incompatibility.
    pub fn from_game(game: &Game) -> Result<Self, RulesetError> {
        let rules = game.rules();
        let tetrominoes = Vec::from_iter(rules.pieces.iter().map(Tetromino::from_piece_kind));
        let mut incompatibilities = Vec::from_iter(find_field_incompatibility(rules));
        incompatibilities.extend(find_piece_incompatibilities(rules, &tetrominoes));
        for action in REQUIRED_ACTIONS {
            if rules.find_builtin_action(action).is_none() {
                incompatibilities.push(Incompatibility::MissingAction(action));
            }
        }
        if game.has_callback("find_clears") {
            incompatibilities.push(Incompatibility::CustomClears);
        }
        if rules.settings.collapse != Collapse::Rows {
            incompatibilities.push(Incompatibility::CustomCollapse);
        }
        if !incompatibilities.is_empty() {
            return Err(RulesetError::Incompatible {
                ruleset_name: rules.name.clone(),
                incompatibilities,
            });
        }
        Ok(Self {
            pieces: tetrominoes.into_iter().flatten().collect(),
        })
    }

    pub(crate) fn get_piece_type(&self, kind: usize) -> PieceType {
        self.pieces[kind].piece_type
    }

    pub(crate) fn get_kind(&self, piece_type: PieceType) -> usize {
        let kind = self
            .pieces
            .iter()
            .position(|piece| piece.piece_type == piece_type);
        kind.expect("a compatible ruleset has every piece type")
    }

    pub(crate) fn to_move(&self, placement: PiecePlacement) -> Move {
        let Pose { x, y, rotation } = placement.pose;
        let at_origin = self.pieces[placement.kind].locations[usize::from(rotation % 4)];
        Move {
            location: Location {
                x: at_origin.x + x,
                y: at_origin.y + y,
                ..at_origin
            },
            spin: placement.spin.into(),
        }
    }

    pub(crate) fn to_placement(&self, tbp_move: Move) -> PiecePlacement {
        let location = tbp_move.location;
        let kind = self.get_kind(location.piece_type);
        let mut states = self.pieces[kind].locations.iter().zip(0..);
        let (at_origin, rotation) = states
            .find(|(at_origin, _)| at_origin.orientation == location.orientation)
            .expect("a tetromino has all four orientations");
        PiecePlacement {
            kind,
            pose: Pose {
                x: location.x.saturating_sub(at_origin.x),
                y: location.y.saturating_sub(at_origin.y),
                rotation,
            },
            spin: tbp_move.spin.into(),
        }
    }
}
