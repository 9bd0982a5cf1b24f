//! Tests of the compatibility check and of the conversion between moves and placements.

use luamino_script::Game;
use luamino_testkit::{builtin_sources, variant_sources};

use crate::PieceMapping;
use crate::moves::{Location, Move, Orientation, PieceType, SpinType};

#[test]
fn move_conversion_preserves_cells_in_srs_and_ars() {
    for system in ["srs", "ars"] {
        let edits = format!("require('parts.{system}')(rules)");
        let game = Game::load(variant_sources("versus", &edits)).unwrap();
        let piece_mapping = PieceMapping::from_game(&game).unwrap();
        for piece_type in PieceType::ALL {
            for orientation in Orientation::CLOCKWISE {
                let location = Location {
                    piece_type,
                    orientation,
                    x: 4,
                    y: 7,
                };
                let spin = SpinType::Mini;
                let placement = piece_mapping.to_placement(Move { location, spin });
                let (kind, pose) = (&game.rules().pieces[placement.kind], placement.pose);
                let cells = kind.masks.shape(pose.rotation).cells();
                let mut cells = Vec::from_iter(cells.map(|(x, y)| (pose.x + x, pose.y + y)));
                cells.sort_unstable();
                assert_eq!(kind.name, piece_type.as_char().to_string());
                assert_eq!(cells, location.cells());
                assert_eq!(piece_mapping.to_move(placement), Move { location, spin });
            }
        }
    }
}

#[test]
fn error_lists_every_incompatibility() {
    let get_error = |sources| {
        PieceMapping::from_game(&Game::load(sources).unwrap())
            .err()
            .unwrap()
            .to_string()
    };
    for (edits, expected_text) in [
        (
            "rules.field.width = 12",
            "12 wide and 20 high, not 10 and 20",
        ),
        ("rules.field.buffer = 30", "30 hidden rows"),
        (
            "rules.pieces.S = nil",
            "pieces is 6, not 7; no piece has the shape of S",
        ),
        (
            "rules.pieces.S = rules.pieces.Z",
            "no piece has the shape of S",
        ),
        (
            "rules.pieces.T.shape = { '###' }",
            "the piece T does not have the shapes",
        ),
        ("rules.actions.hold = nil", "there is no hold action"),
        ("rules.collapse = 'cells'", "does not collapse by rows"),
    ] {
        let message = get_error(variant_sources("versus", edits));
        assert!(message.contains(expected_text), "{message}");
    }
    let message = get_error(builtin_sources("chains"));
    assert!(
        message.contains("6 wide") && message.contains("find_clears"),
        "{message}"
    );
}
