-- Tests of the `zone` ruleset: the meter, banked rows and top out.
local support = require("support")
local t = require("luamino.test")

local function start_in_zone(board, pieces)
  local game = t.game("zone", { board = board, pieces = pieces })
  game.state.meter = 5
  game:play("zone")
  return game
end

t.case("the zone cannot be activated with a meter below five", function()
  local game = t.game("zone")
  support.clear(game, 4)
  game:play("zone")
  t.equal({ game.state.meter, game.state.zone }, { 4 })
end)

t.case("the zone suspends gravity and banks full rows until the meter is empty", function()
  local game = start_in_zone("####..####\n####..####\n#.########", "O T")
  game:play("hard_drop")
  local y = game.piece.y
  game:play("wait:299")
  t.board(game, "#.########\n==========\n==========")
  t.equal({ game.piece.y, game.lines }, { y, 0 })
  local score_before = game.score
  game:play("wait:1")
  t.board(game, "#.########")
  t.equal({ game.lines, game.score - score_before, game.state.best_zone, game.fall_delay }, { 2, 300 + 200, 2, 60 })
  t.equal(game.state.meter, 0)
end)

t.case("a top out in the zone discards the banked rows and continues the game", function()
  local game = start_in_zone(("##########\n"):rep(16), "O O O O O")
  game:play("hard_drop*3")
  t.equal({ game.over, game.state.banked, game.lines }, { false, 0, 0 })
  game:play("wait:60")
  t.equal(game.state.zone, nil)
end)
