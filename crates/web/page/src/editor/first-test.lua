-- The tests of this ruleset. The Test button runs every file whose name ends in _test.lua.
local t = require("luamino.test")

t.case("a new game is not over", function()
  -- Also takes { seed = 1, pieces = "T J", board = "####.#####" }.
  local game = t.game("NAME")
  -- Moves are written as "left*2 hard_drop wait:60".
  game:play(game:choice() and "choose:1" or "wait:1")
  t.equal(game.over, false)
end)
