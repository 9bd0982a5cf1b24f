-- Tests of the `pentomino` ruleset: its piece set, wall kicks and scoring.
local support = require("support")
local t = require("luamino.test")

-- Returns a string that identifies the active piece's shape and orientation, regardless of its position.
local function get_shape_key(game)
  local cells, offsets = game.piece.cells, {}
  for index, cell in ipairs(cells) do
    offsets[index] = cell.x - cells[1].x .. "," .. cell.y - cells[1].y
  end
  return table.concat(offsets, " ")
end

t.case("a bag contains the 18 one-sided pentominoes, which rotate into all 63 fixed ones", function()
  local game, name_by_shape, shape_count = t.game("pentomino"), {}, 0
  for name, occurrences in pairs(support.tally(support.dealt(game, 18), 1, 18)) do
    game:swap_piece(name)
    t.equal({ occurrences, game.piece.cells[1].y }, { 1, 22 }, name)
    for _ = 1, 4 do
      local shape = get_shape_key(game)
      t.equal(name_by_shape[shape] or name, name, "two pieces are the same")
      shape_count, name_by_shape[shape] = shape_count + (name_by_shape[shape] and 0 or 1), name
      game:play("rotate_cw")
    end
    game.field:clear()
    game:play("hard_drop")
    t.equal(#game.field:groups(5), 1, name .. " is five joined cells")
    game.field:clear()
  end
  t.equal(shape_count, 63)
end)

t.case("every piece rotates in both directions at each wall and on the floor", function()
  local game = t.game("pentomino")
  for name in pairs(support.tally(support.dealt(game, 18))) do
    for _, moves in ipairs({ "left*9", "right*9", "soft_drop*25" }) do
      for state = 0, 3 do
        for _, turns in ipairs({ 1, -1 }) do
          game:swap_piece(name)
          game:rotate(state)
          game:play(moves)
          assert(game:rotate(turns), ("%s in state %d after %s"):format(name, state, moves))
        end
      end
    end
  end
end)

t.case("a five-line clear scores 1,200", function()
  local game = t.game("pentomino")
  t.equal(support.clear(game, 5), 1200)
  t.equal(game:said(), { "Five lines" })
end)
