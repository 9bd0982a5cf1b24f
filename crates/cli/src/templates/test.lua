-- Tests for this ruleset. Run them with `luamino test`.
local t = require("luamino.test")

t.case("a new game has no clears", function()
  -- An optional second argument sets up the game: { seed = 1, pieces = "T J", board = "####.#####" }.
  local game = t.game("NAME")
  -- Moves use the syntax of `luamino run --moves`, such as "left*2 hard_drop wait:60".
  game:play(game:choice() and "choose:1" or "wait:1")
  t.equal(game.over, false)
  t.equal(game.state.clears, 0)
end)
