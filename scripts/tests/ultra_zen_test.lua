-- Tests of the `ultra` and `zen` rulesets.
local support = require("support")
local t = require("luamino.test")

t.case("ultra is won at its time limit", function()
  for _, case in ipairs({ { {}, 7200 }, { { minutes = 1 }, 3600 } }) do
    local game = t.game("ultra", { set = case[1] })
    game.fall_delay = false
    game:play("wait:" .. case[2] - 1)
    t.equal(game.over, false)
    game:play("wait:1")
    t.equal(game.result, "won")
  end
end)

t.case("zen does not end at a top out", function()
  local game = t.game("zen")
  game:play("hard_drop*200")
  t.equal({ game.over, game.placed }, { false, 200 })
end)

t.case("zen accumulates saved lines at constant gravity", function()
  local game = t.game("zen", { save = { lines = 95 } })
  for _ = 1, 40 do
    support.clear(game, 4)
  end
  t.equal({ game.save.lines, game.fall_delay, game.over }, { 255, 60, false })
end)
