-- Tests of the `campaign` ruleset: unlocking, star ratings and stage mechanics.
local support = require("support")
local t = require("luamino.test")

local STAGE_NAMES = "First steps,The cellar,Four at once,Gem mine,Landslide,The twist,Rising tide,Silhouette,Strangers,"
  .. "Chain gang,Colour theory,Lights out,Free fall"

local function start_stage(stage)
  local save = {}
  for name in STAGE_NAMES:gmatch("[^,]+") do
    save[name] = 1
  end
  local game = t.game("campaign", { save = save })
  game:play("choose:" .. stage)
  support.await(game)
  return game
end

t.case("completing a stage unlocks the next", function()
  t.equal(t.game("campaign"):choice().labels, { "☆☆☆  First steps" })
  local labels = t.game("campaign", { save = { ["First steps"] = 2 } }):choice().labels
  t.equal(labels, { "★★☆  First steps", "☆☆☆  The cellar" })
end)

t.case("stars depend on the piece count, and the best result is saved", function()
  for piece_count, stars in pairs({ [18] = 3, [27] = 2, [28] = 1 }) do
    local game = t.game("campaign", { save = { ["First steps"] = 2 } })
    game:play("choose:1")
    for _ = 1, piece_count - 1 do
      support.clear(game, 0)
    end
    support.clear(game, 6)
    t.equal({ game.result, game.state.stars, game.save["First steps"] }, { "won", stars, math.max(2, stars) })
  end
end)

t.case("a clear that does not meet the stage's goal adds no progress", function()
  for _, stage in ipairs({ 2, 3, 4, 6 }) do
    local game = start_stage(stage)
    support.clear(game, 2)
    t.equal(game.state.done, 0, game.state.title)
  end
end)

t.case("combo progress resets after a lock that clears nothing", function()
  local game = start_stage(10)
  for _, lines in ipairs({ 1, 1, 0, 1 }) do
    support.clear(game, lines)
  end
  t.equal(game.state.done, 1)
end)

t.case("each stage enables only its own mechanics", function()
  t.equal(start_stage(5).collapse, "cells")
  t.equal(start_stage(8).stack_visible, "outline")
  t.equal(start_stage(13).fall_delay, 0)
  assert(support.tally(support.dealt(start_stage(9), 30)).Plus)
  assert(not support.tally(support.dealt(start_stage(1), 30)).Plus)
  local game = start_stage(11)
  game.field:load("OOO.......\nOOO......T")
  game:resolve()
  game:play("wait:30")
  t.equal(game.state.done, 6)
end)
