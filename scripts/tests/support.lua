-- Assertions and helpers shared by the ruleset tests.
local t = require("luamino.test")

local support = {}

support.RULESETS = {
  "default",
  "modern",
  "sprint",
  "retro",
  "master",
  "blast",
  "jewels",
  "chains",
  "dig",
  "pentomino",
  "invisible",
  "puzzles",
  "rogue",
  "pills",
  "sweep",
  "zone",
  "ultra",
  "zen",
  "finesse",
  "openers",
  "campaign",
  "versus",
  "versus_chains",
  "versus_bombs",
}

-- Asserts that `actual` is within `tolerance` of `expected`.
function support.near(actual, expected, tolerance, description)
  assert(
    math.abs(actual - expected) <= tolerance,
    ("%s: wanted about %s, but got %s"):format(description, expected, actual)
  )
end

-- Advances the game until it has an active piece, shows a menu or is over. Returns the ticks elapsed.
function support.await(game)
  local start_tick = game.tick
  while not (game.piece or game.over or game:choice()) do
    game:play("wait:1")
  end
  return game.tick - start_tick
end

-- Moves the active piece down and locks it, without scoring drop points.
function support.land(game)
  repeat
  until not game:move(0, -1)
  game:lock()
end

-- Locks the active piece on `lines` full rows, and waits for the clear to finish. Returns the points scored.
function support.clear(game, lines)
  local score_before = game.score
  game.field:load((game.piece.cells[1].tile:rep(game.field.width) .. "\n"):rep(lines))
  support.land(game)
  support.await(game)
  return game.score - score_before
end

-- Returns the active piece's shape in a `size` by `size` box, as rows separated by slashes.
function support.shape(game, size)
  local piece, rows = game.piece, {}
  for row = 1, size do
    rows[row] = ("."):rep(size)
  end
  for _, cell in ipairs(piece.cells) do
    local row, column = piece.y - cell.y + 1, cell.x - piece.x + 1
    rows[row] = rows[row]:sub(1, column - 1) .. "#" .. rows[row]:sub(column + 1)
  end
  return table.concat(rows, "/")
end

-- Checks each piece's spawn position and shapes through a full rotation in each direction. `expectations` maps a
-- piece name to { x, y, shape of state 0, shape of state 1, ... }.
function support.check_pieces(ruleset, expectations)
  for name, expectation in pairs(expectations) do
    local game = t.game(ruleset, { pieces = name })
    local state_count, size = #expectation - 2, #expectation[3]:match("[^/]+")
    t.equal({ game.piece.x, game.piece.y }, { expectation[1], expectation[2] }, name .. " enters at")
    for turns = 0, 7 do
      local state = (turns <= 4 and turns or 8 - turns) % state_count
      t.equal(support.shape(game, size), expectation[3 + state], name .. " in state " .. state)
      t.equal({ game.piece.x, game.piece.y }, { expectation[1], expectation[2] }, name .. " stays at")
      game:play(turns < 4 and "rotate_cw" or "rotate_ccw")
    end
  end
end

-- Consumes the queue, and returns at least `count` pieces in order, starting with the active piece.
function support.dealt(game, count)
  local pieces = { { name = game.piece.name } }
  game.previews = 64
  while #pieces < count do
    table.move(game.queue, 1, 64, #pieces + 1, pieces)
    game:set_queue({})
  end
  return pieces
end

-- Returns the number of occurrences of each name in `pieces`, from index `first` to `last`.
function support.tally(pieces, first, last)
  local counts = {}
  for index = first or 1, last or #pieces do
    counts[pieces[index].name] = (counts[pieces[index].name] or 0) + 1
  end
  return counts
end

-- Sets `state.level` and raises `level:changed`.
function support.set_level(game, level)
  local from = game.state.level
  game.state.level = level
  game:emit("level:changed", { from = from, to = level })
end

return support
