//! A small test ruleset, and helpers that create and inspect games of it.

use std::sync::Arc;

use luamino_script::{Game, Sources, StartOptions};
pub(crate) use luamino_testkit::play_moves;

/// A ruleset with a 6 by 8 field, no gravity, every built-in action, and a few small pieces. `log(game, ...)`
/// appends a line to `game.state.log`, and `on_go(run)` defines the action `go`.
const FIXTURE_RULES: &str = "
local rules = require('luamino').ruleset({ field = { width = 6, height = 8 }, fall_delay = false })
rules.pieces = {
  D = { shape = '#' },
  I = { shape = '###' },
  L = { shape = { '#.', '##' } },
  P = { shapes = { '##', '#\\n#' } },
}
rules.tiles = { R = { color = '#f00' }, G = { color = '#0f0', mark = 'g' }, B = { color = '#00f' } }
for name in ('left right soft_drop hard_drop rotate_cw rotate_ccw rotate_180 hold'):gmatch('%S+') do
  rules.actions[name] = {}
end
function show(value)
  if type(value) ~= 'table' then return tostring(value) end
  if value.tile and value.x then return value.tile .. value.x .. ',' .. value.y end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (type(key) == 'string' and key .. '=' or '') .. show(item)
  end
  return '{' .. table.concat(parts, ' ') .. '}'
end
function log(game, ...)
  local values = table.pack(...)
  for index = 1, values.n do values[index] = show(values[index]) end
  game.state.log = game.state.log or {}
  table.insert(game.state.log, table.concat(values, ' '))
end
function log_events(names)
  for name in names:gmatch('%S+') do
    rules:on(name, function(game, event) log(game, name, event) end)
  end
end
function on_go(run) rules.actions.go = { run = run } end
return rules";

/// Returns the sources of the test ruleset, with `edits` from line 2 of `main.lua` on.
pub(crate) fn create_sources(edits: &str) -> Arc<dyn Sources> {
    let main = format!("local rules = require('bench')\n{edits}\nreturn rules");
    luamino_testkit::sources_from_files(&[("main.lua", &main), ("bench.lua", FIXTURE_RULES)])
}

/// Starts a game of the test ruleset and plays `moves`. The rows of `board` are separated by spaces.
pub(crate) fn create_game(edits: &str, pieces: &str, board: &str, moves: &str) -> Game {
    let board = (!board.is_empty()).then(|| board.replace(' ', "\n"));
    let mut game = luamino_testkit::start_game(
        create_sources(edits),
        &StartOptions {
            seed: 0,
            pieces: pieces.into(),
            board,
            ..StartOptions::default()
        },
    );
    play_moves(&mut game, moves);
    game
}

/// Runs the Lua `code` as an action while the piece L is falling, and returns the lines that it logs.
pub(crate) fn run_and_read_log(code: &str, board: &str) -> Vec<String> {
    read_log(&create_game(
        &format!("on_go(function(game)\n{code}\nend)"),
        "L D",
        board,
        "go",
    ))
}

pub(crate) fn read_log(game: &Game) -> Vec<String> {
    game.copy_state()
        .unwrap()
        .get("log")
        .entries()
        .iter()
        .map(|(_, line)| line.to_string())
        .collect()
}

pub(crate) fn format_board(game: &Game) -> String {
    game.engine().field().to_picture_rows().join(" ")
}

/// Returns the top-left cell of the active piece's bounding box.
pub(crate) fn get_piece_corner(game: &Game) -> Option<(i32, i32)> {
    game.engine()
        .piece()
        .map(|piece| piece.box_top_left(game.rules()))
}

/// Returns the names of the active piece and the previews, separated by spaces.
pub(crate) fn format_upcoming_pieces(game: &Game) -> String {
    let engine = game.engine();
    let pieces = engine
        .piece()
        .map(|piece| &piece.queued_piece)
        .into_iter()
        .chain(engine.previews());
    pieces
        .map(|queued_piece| queued_piece.to_notation(game.rules()))
        .collect::<Vec<_>>()
        .join(" ")
}
