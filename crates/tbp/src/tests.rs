//! Helpers that the tests of this crate share.

mod bot_server;
mod compatibility;
mod frontend;

use luamino_script::{Game, StartOptions};
use luamino_testkit::{start_game, variant_sources};
use serde_json::{Value, json};

/// A field with a T-spin double slot whose overhang is on the left.
const T_SPIN_DOUBLE_SLOT: &str = "####......\n###...####\n####.#####";

fn start_versus_game(edits: &str, pieces: &str, board: &str) -> Game {
    let start_options = StartOptions {
        pieces: pieces.into(),
        board: (!board.is_empty()).then(|| board.into()),
        ..StartOptions::default()
    };
    start_game(variant_sources("versus", edits), &start_options)
}

/// Converts text such as `T south 4 1 full` to the JSON of a move.
fn parse_move(text: &str) -> Value {
    let tokens = Vec::from_iter(text.split(' '));
    let [x, y] = [tokens[2], tokens[3]].map(|token| token.parse::<i32>().unwrap());
    json!({
        "location": { "type": tokens[0], "orientation": tokens[1], "x": x, "y": y },
        "spin": tokens.get(4).unwrap_or(&"none"),
    })
}
