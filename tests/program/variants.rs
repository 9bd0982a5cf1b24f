//! Tests of the rulesets in `tests/variants/`. To add a ruleset, add its file there and a test here.

use serde_json::{Value, json};

use crate::support::{Sandbox, get_repository_root};

const WELL_BOARD: &str = "######.###\n######.###\n######.###\n######.###";

fn play_variant(variant: &str, pieces: &str, board: &str, moves: &str) -> Value {
    let path = get_repository_root().join(format!("tests/variants/{variant}.lua"));
    Sandbox::new().play_moves(path.to_str().unwrap(), pieces, board, moves)
}

#[test]
fn variant_replaces_scoring() {
    assert_eq!(
        play_variant("flat_score", "I", WELL_BOARD, "hard_drop")["score"],
        1000
    );
}

#[test]
fn variant_replaces_bomb_action() {
    let game = play_variant(
        "floor_bomb",
        "T",
        "#.........\n##........\n###.......",
        "bomb bomb",
    );
    assert_eq!(
        (&game["board"], &game["state"]["bombs"]),
        (&json!(["#........."]), &json!(0))
    );
}

#[test]
fn variant_adds_piece_shapes() {
    let game = play_variant("new_shapes", "Plus Pip", "", "hard_drop left*4 hard_drop");
    assert_eq!(
        game["board"],
        json!(["....l.....", "...lll....", "P...l....."])
    );
}

#[test]
fn variant_supports_4_by_16_field() {
    let game = play_variant("narrow", "I O", "", "left*3 right rotate_ccw hard_drop");
    assert_eq!(
        (&game["lines"], &game["board"]),
        (&json!(0), &json!([".I..", ".I..", ".I..", ".I.."]))
    );
    let game = play_variant("narrow", "I O", "", "left*3 right*2 rotate_ccw hard_drop");
    assert_eq!((&game["lines"], &game["board"]), (&json!(1), &json!([])));
}

#[test]
fn variant_supports_64_by_64_field() {
    let game = play_variant("vast", "I", &("#".repeat(63) + "."), "right*64 hard_drop");
    assert_eq!(
        (&game["lines"], &game["board"]),
        (&json!(1), &json!(vec![".".repeat(63) + "I"; 3]))
    );
}

#[test]
fn variant_awards_bomb_for_four_line_clear() {
    assert_eq!(
        play_variant("bomb_for_four", "I", WELL_BOARD, "hard_drop")["state"]["bombs"],
        4
    );
    assert_eq!(
        Sandbox::new().play_moves("default", "I", WELL_BOARD, "hard_drop")["state"]["bombs"],
        3
    );
}

#[test]
fn variant_disables_gravity() {
    assert_eq!(
        play_variant("no_gravity", "T", "", "wait:9000")["piece"],
        play_variant("no_gravity", "T", "", "")["piece"]
    );
}
